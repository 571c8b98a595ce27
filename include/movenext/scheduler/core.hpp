// The four parts of a scheduler, and the frame that drives them. Features use the parts; users see only Scheduler.
#ifndef MOVENEXT_SCHEDULER_CORE_HPP
#define MOVENEXT_SCHEDULER_CORE_HPP

#include <movenext/scheduler/inbox.hpp>
#include <movenext/scheduler/owners/owners.hpp>

namespace movenext {

// The parts of a frame, in order.
enum class Phase : unsigned char { BetweenFrames, FixedUpdate, Update, AfterUpdate, LateUpdate, EndOfFrame };

namespace detail {

// These settings change the layout of Core. The linker prints this name when a program and its library disagree.
template <bool Exceptions, bool Freestanding, bool DebugContainers = false>
struct Build_the_library_with_these_settings {};
using Settings = Build_the_library_with_these_settings<MOVENEXT_DETAIL_EXCEPTIONS != 0, MOVENEXT_FREESTANDING != 0>;

// Lists, snapshots and saves also share standard containers with the library, whose layout _GLIBCXX_DEBUG changes.
#ifdef _GLIBCXX_DEBUG
using ContainerSettings = Build_the_library_with_these_settings<MOVENEXT_DETAIL_EXCEPTIONS != 0, false, true>;
#else
using ContainerSettings = Settings;
#endif

// What a layer above attaches to a scheduler. Its Destroy() is called when the scheduler ends.
class SchedulerExtension : public Attachment {
public:
    // A coroutine has begun to wait for an event or a channel.
    virtual void NoteWait(Wait& wait) noexcept = 0;

protected:
    ~SchedulerExtension() = default;
};

class ChannelState;

class Core {
    // These members come first, where a small processor reaches them with the shortest instructions.
    Phase phase_ = Phase::BetweenFrames;       // the phase that is running, or last ran
    Phase next_phase_ = Phase::BetweenFrames;  // the only phase that may run next
    bool in_fixed_steps_ = false;              // the part of Phase::FixedUpdate after posted work and Start hooks

public:
    enum : size_t { kMaximumFixedSteps = 1000 };

    explicit Core(Settings settings = {});
    ~Core();

    void RequireNext(Phase next) const;
    void BeginFrame(Nanoseconds length);
    void RunPhase(Phase next);
    // Runs BeginFrame and every phase. The phases are skipped if nothing is due in any of them.
    void Tick(Nanoseconds length);
    void RunFixedSteps();

    Phase CurrentPhase() const { return phase_; }
    bool InFixedSteps() const { return in_fixed_steps_; }
    bool BetweenFrames() const { return next_phase_ == Phase::BetweenFrames; }
    // Game time as the running code sees it: in a fixed step, that step's.
    Nanoseconds Time() const { return in_fixed_steps_ ? clock.FixedTime() : clock.game; }

    // Reads the messages from other threads. This runs no user code.
    void ReadInbox() {
#if !MOVENEXT_FREESTANDING
        if (Inbox* found = inbox.Find()) found->Read(queues);
#endif
    }

    void NoteWait(Wait& wait MOVENEXT_DETAIL_UNUSED) const {
#if !MOVENEXT_FREESTANDING
        if (MOVENEXT_DETAIL_UNLIKELY(extension.Get() != nullptr)) extension->NoteWait(wait);
#endif
    }

#if !MOVENEXT_FREESTANDING
    // Between frames, makes the next WakeHost() call the wake handler.
    void NoteHostMaySleep() {
        if (BetweenFrames()) queues.sleeping_host = inbox.Find();
    }
    // Whether the running code is the game's: a hook, or a coroutine that is not transient.
    bool InGame() const {
        const Record* const running = runner.InnermostRecord();
        return running != nullptr ? !running->transient : owners.running_hook != nullptr;
    }
    // `visit` must run none of users' code.
    template <class Visitor>
    void ForEachTransient(Visitor visit) {
        if (!runner.has_had_transients) return;
        for (Group& group : owners.groups) {
            for (Record* record = group.first; record != nullptr; record = record->next_in_group) {
                if (record->transient && record->Alive()) visit(*record);
            }
        }
    }
    void ApplyScales() {
        clock.ApplyScales();
        queues.WakeHost();
    }
#endif

    Clock clock;
    Queues queues{clock};
    Runner runner{queues};
    Owners owners{*this};
#if !MOVENEXT_FREESTANDING
    InboxPointer inbox;
    JobQueue checkpoints;
    Owned<SchedulerExtension> extension;
    List<ChannelState> channels;  // see ChannelUse
#endif

private:
    void RunPosted() {
#if !MOVENEXT_FREESTANDING
        if (Inbox* found = inbox.Find()) found->RunPosted(runner);
#endif
    }
    MOVENEXT_DETAIL_INLINE void OpenFrame();
    MOVENEXT_DETAIL_HOT void Run(Phase next);
    MOVENEXT_DETAIL_INLINE bool BeginFixedStep(size_t steps_so_far);
    void RunSlot(Place place);

#if !MOVENEXT_FREESTANDING
    void RunFrame();
    void RunCheckpoints();
    bool in_checkpoint_ = false;
#endif
};

// A transient coroutine sits out the frames of a replay, as if its owner were paused.
inline bool SkipsFrame(const Record& record) {
    return !MOVENEXT_FREESTANDING && record.transient && record.GetCore().runner.replaying;
}

inline uint8_t OwnerPausedFlag(const Record& record) {
    return SkipsFrame(record) ? uint8_t{Record::kOwnerPaused} : record.GetGroup().initial_record_flags;
}

// Whether the coroutine's own time, in which a Periodic counts, is standing still.
inline bool IsOwnTimeFrozen(const Record& record) { return record.PausedItself() || SkipsFrame(record); }

// Call this whenever the coroutine's own time stops or starts again: see RecordExtras::paused_time.
inline void ToggleOwnTimeFrozen(Record& record) {
    if (!record.has_periodic) return;
    Nanoseconds& time = record.FindExtras()->paused_time;
    time = record.GetGroup().clock.At(record.GetCore().clock.game) - time;
}

// What RecordExtras::condition_resume_frame holds if a condition has resumed the coroutine since this frame began.
inline uint32_t ConditionFrame(const Core& core) { return static_cast<uint32_t>(core.clock.frames + 1); }

// How long the host may sleep. Work that is polled every frame is allowed to wait for `poll_interval`.
Nanoseconds NextDeadline(Core& core, Nanoseconds poll_interval = 0);

// The first waiter, or null, after reading the inbox. A waiter may have lost a race to an async operation whose end was
// still unread, and must then not be given anything, or have anything taken from it.
inline Record* FirstStillWaiting(List<Record>& waiters) {
    for (const Record* first = nullptr; !waiters.Empty() && first != &waiters.Front();) {
        first = &waiters.Front();
        first->GetCore().ReadInbox();
    }
    return waiters.Empty() ? nullptr : &waiters.Front();
}

}  // namespace detail
}  // namespace movenext

#endif
