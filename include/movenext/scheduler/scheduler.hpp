// Scheduler: runs routines in Unity's phases. docs/scheduler.md is its contract.
#ifndef MOVENEXT_SCHEDULER_SCHEDULER_HPP
#define MOVENEXT_SCHEDULER_SCHEDULER_HPP

#include <movenext/scheduler/owners/names.hpp>
#include <movenext/scheduler/waits/polled.hpp>
#include <movenext/scheduler/waits/timed.hpp>

namespace movenext {
namespace detail {

inline Group& GroupIn(Group& group) { return group; }
inline Group& GroupIn(Core& core) { return core.owners.ownerless; }

// The calls that a Scheduler and an Owner share.
template <class Derived>
class Starter {
public:
    // Runs the routine to its first yield. A refused start gives a finished handle that says why.
    Coroutine StartCoroutine(Routine routine) {
        Group& group = GetGroup();
        if (group.core == nullptr) return RefuseUnattached(group);
        return group.core->runner.Start(group, Access::Inside(routine));
    }

    // Runs the coroutine's pending finally blocks and destructors. Stopping a coroutine that has ended does nothing.
    void StopCoroutine(const Coroutine& coroutine) { coroutine.Stop(); }
    void StopCoroutine(decltype(nullptr) /*null*/) {}

#if !MOVENEXT_FREESTANDING
    // Starts a routine that is no part of the game's state, such as music. Snapshots and saves leave it out, and
    // restores and loads leave it running.
    Coroutine StartTransient(Routine routine) {
        Group& group = GetGroup();
        if (group.core == nullptr) return RefuseUnattached(group);
        return group.core->runner.Start(group, Access::Inside(routine), nullptr, true);
    }

    // `factory` is a function or a lambda that takes one argument or none, and returns a Routine.
    template <class Factory>
    void RegisterRoutine(const std::string& name, Factory factory) {
        RegisterName(GetGroup(), name, std::move(factory));
    }

    Coroutine StartCoroutine(const std::string& name) { return StartByName(GetGroup(), name, nullptr); }
    template <class Argument>
    Coroutine StartCoroutine(const std::string& name, Argument argument) {
        return StartByName(GetGroup(), name, argument, is_arithmetic<Argument>());
    }
    Coroutine StartCoroutine(const std::string& name, const char* text) {
        return StartCoroutine(name, std::string(text));
    }

    // Stops all the coroutines that were started here under that name.
    void StopCoroutine(const std::string& name) { StopByName(GetGroup(), name); }
#endif

private:
    Group& GetGroup() { return GroupIn(Access::Inside(*static_cast<Derived*>(this))); }
};

template <class Function>
class ErrorHandlerOf final : public ErrorHandler {
public:
    explicit ErrorHandlerOf(Function function) : function_(detail::move(function)) {}

private:
    void Handle(const ErrorReport& report) override { function_(report); }
    void Destroy() noexcept override { Delete(this); }

    Function function_;
};

template <class Function>
class TimeSourceOf final : public TimeSource {
public:
    explicit TimeSourceOf(Function function) : function_(detail::move(function)) {}

private:
    Nanoseconds Read() override { return Length(function_()).nanoseconds; }
    void Destroy() noexcept override { Delete(this); }

    Function function_;
};

template <class T>
class Created;

}  // namespace detail

// Runs coroutines and hooks, one frame at each Tick. It reads no clock unless it is given one, and starts no thread.
// A length of time is a number of seconds or a std::chrono duration.
class Scheduler : public detail::Starter<Scheduler> {
public:
    Scheduler() = default;
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    // Stops every coroutine that is alive at the call, whoever owns it.
    void StopAllCoroutines() { inside_.owners.StopAll(inside_.runner); }

#if !MOVENEXT_FREESTANDING
    // Stops every coroutine, and gives their finally blocks this much real time to wait, after which they are cut
    // short. Tick until the handle has ended.
    Coroutine StopGracefully(detail::Length limit);
#endif

    // Builds a Behaviour that lives until its Destroy() or the end of the scheduler. See behaviour.hpp.
    template <class T, class... Arguments>
    T& Create(Arguments&&... arguments) {
        return detail::Created<T>::Make(*this, static_cast<Arguments&&>(arguments)...);
    }

    // Runs one frame.
    template <class Time>
    void Tick(Time seconds) {
        TickFor(detail::LengthOf(seconds));
    }

#if !MOVENEXT_FREESTANDING
    // Gives the scheduler a clock, such as std::chrono::steady_clock(). A timer then counts from its yield, and not
    // from the tick.
    template <class AnyClock, class = decltype(AnyClock::now())>
    void SetClock(AnyClock /*clock*/) {
        const auto origin = AnyClock::now();
        SetClock([origin] { return AnyClock::now() - origin; });
    }
    // The same for a function that gives the time since any fixed moment, and does not throw.
    template <class Function, class = decltype(detail::Length(detail::declval<Function&>()())), class = void>
    void SetClock(Function now) {
        inside_.clock.SetSource(detail::NotNull(detail::New<detail::TimeSourceOf<Function>>(detail::move(now))));
    }
    // Runs one frame, which is as long as the clock from SetClock says.
    void Tick();
#endif

    // Runs one frame from a millisecond counter that may wrap. The first call only sets the origin: its frame is 0
    // long.
    void TickMilliseconds(detail::uint32_t now);

    // Tick in parts, for a host with a loop of its own. Each is refused out of this order.
    template <class Time>
    void BeginFrame(Time seconds) {
        Begin(detail::LengthOf(seconds));
    }
    // After BeginFrame: posted work, Start hooks, and the fixed steps that are due.
    void RunFixedUpdate() { inside_.RunPhase(Phase::FixedUpdate); }
    // Then the Update hooks.
    void RunUpdate() { inside_.RunPhase(Phase::Update); }
    // Then the coroutines that wait for a frame, a timer, a condition or one another.
    void RunAfterUpdate() { inside_.RunPhase(Phase::AfterUpdate); }
    // Then the LateUpdate hooks.
    void RunLateUpdate() { inside_.RunPhase(Phase::LateUpdate); }
    // Last, the coroutines that wait for the end of the frame, and the checkpoints.
    void RunEndOfFrame() { inside_.RunPhase(Phase::EndOfFrame); }

    // How many frames have begun.
    std::uint64_t FrameCount() const { return inside_.clock.frames; }
    // The phase that is running, or last ran.
    Phase CurrentPhase() const { return inside_.CurrentPhase(); }

    // Game time, in seconds. In a fixed step it is FixedTime().
    double Time() const { return detail::InSeconds(inside_.Time()); }
    // The game time of the latest fixed step.
    double FixedTime() const { return detail::InSeconds(inside_.clock.FixedTime()); }
    // The game time of this frame, or in a fixed step the step's length.
    double DeltaTime() const { return inside_.InFixedSteps() ? FixedDeltaTime() : FrameDelta(); }
    // Real time, in seconds: the sum of the ticks, which no scale or maximum affects.
    double UnscaledTime() const { return detail::InSeconds(inside_.clock.real); }
    // The real length of this frame.
    double UnscaledDeltaTime() const { return detail::InSeconds(inside_.clock.real_delta); }

    // What SetTimeScale has set. Game time runs at EffectiveTimeScale(), which is that times each HeldTimeScale.
#if MOVENEXT_FREESTANDING
    double TimeScale() const { return inside_.clock.scale; }
#else
    double TimeScale() const { return inside_.clock.base_scale; }
#endif
    // TimeScale() times each HeldTimeScale.
    double EffectiveTimeScale() const { return inside_.clock.scale; }
    // Sets how fast game time runs. At 0, timers stand still and frames go on.
    void SetTimeScale(double scale);
    // The length of a fixed step: 0.02 s unless it is set.
    double FixedDeltaTime() const { return detail::InSeconds(inside_.clock.fixed_step); }
    // Sets the length of a fixed step, which must be at least 10 microseconds.
    void SetFixedDeltaTime(detail::Length seconds);
    // The most real time that one frame counts as game time: a third of a second unless it is set.
    double MaximumDeltaTime() const { return detail::InSeconds(inside_.clock.maximum_delta); }
    // Sets MaximumDeltaTime(), which keeps a stall from making the game jump.
    void SetMaximumDeltaTime(detail::Length seconds);

    // How long the host may sleep before its next Tick: 0 if something runs every frame, and infinity
    // (or the largest count) if nothing is due.
    double TimeToNextDeadline();
    // The same in whole milliseconds, for a host without floating point.
    detail::uint32_t MillisecondsToNextDeadline();

#if !MOVENEXT_FREESTANDING
    // Brings the clocks up to date between frames, and runs nothing, so that a timer which a callback then begins
    // counts from now. The next tick is the time since this call, and its frame's DeltaTime() covers both.
    template <class Time>
    void AdvanceClock(Time seconds) {
        Advance(detail::LengthOf(seconds));
    }
    // The same from the counter that TickMilliseconds takes.
    void AdvanceClockMilliseconds(detail::uint32_t now);

    // Says, between frames, whether the frames that follow have been played before, as after a rollback. Transient
    // routines skip such frames, and the game can ask IsReplaying() before it plays a sound or sends a packet.
    void SetReplaying(bool replaying);
    // Whether this frame has been played before.
    bool IsReplaying() const { return inside_.runner.replaying; }

    // For a routine or a hook that wants the game saved, or rewound: `take()` is called when this frame has ended, or
    // between frames the next. It may make and restore snapshots, and save and load.
    template <class Function>
    void RequestCheckpoint(Function take) {
        inside_.checkpoints.Add(detail::NewJob(detail::move(take)));
        inside_.queues.WakeHost();
    }

    // The only call that any thread may make: `work()` runs on the scheduler's thread, at the start of the next frame.
    template <class Work>
    void Post(Work work) {
        detail::Inbox& inbox = inside_.inbox.Get();
        inbox.Send(detail::NewJob(detail::move(work)));
    }

    // `handler()` is called when something happens between frames that needs a frame sooner than the host may expect.
    // It runs on the thread that caused this, must only signal the host, and must not throw. With a handler set, the
    // host may sleep through waits for other threads.
    template <class Handler>
    void SetWakeHandler(Handler handler) {
        detail::Inbox& inbox = inside_.inbox.Get();
        inbox.SetWakeHandler(&detail::NewJob(detail::move(handler)));
        inside_.NoteHostMaySleep();
    }
    // Once this returns, the handler is not running and is not called again.
    void SetWakeHandler(decltype(nullptr) /*none*/) {
        if (detail::Inbox* inbox = inside_.inbox.Find()) inbox->SetWakeHandler(nullptr);
    }
#endif

    // How many routines one coroutine may nest. Past that, the yield fails with NestedTooDeep.
    void SetNestingLimit(detail::size_t routines) { inside_.runner.nesting_limit = routines; }
    // How many StartCoroutine calls may be on the stack. Past that, starts are refused with StartsTooDeep.
    void SetStartDepthLimit(detail::size_t calls) { inside_.runner.call_limit = calls; }

    // `handler(const ErrorReport&)` hears of each failure and refused start. The default prints to stderr.
    template <class Handler>
    void SetErrorHandler(Handler handler) {
        Install(detail::New<detail::ErrorHandlerOf<Handler>>(detail::move(handler)));
    }

private:
    // A double is a length that has yet to be rounded.
    void TickFor(detail::Nanoseconds length) { inside_.Tick(length); }
    void TickFor(double nanoseconds);
    void Begin(detail::Nanoseconds length) { inside_.BeginFrame(length); }
    void Begin(double nanoseconds);
#if !MOVENEXT_FREESTANDING
    void Advance(detail::Nanoseconds length);
    void Advance(double nanoseconds);
#endif
    double FrameDelta() const { return detail::InSeconds(inside_.clock.game_delta); }
    void Install(detail::ErrorHandler* handler);

    friend struct detail::Access;
    detail::Core inside_;
};

}  // namespace movenext

#endif
