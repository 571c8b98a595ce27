// A paused coroutine is in no queue. Resuming it counts as yielding again what it waits for.
#include <movenext/scheduler/owners/owner.hpp>
#include <movenext/scheduler/waits/channel.hpp>

namespace movenext {
namespace detail {
namespace {

// One call's pausing or resuming. Senders and receivers leave or rejoin their channels' wait queues last, since that
// may decide a race that is being walked.
class Pausing {
public:
    explicit Pausing(bool paused) : paused_(paused) {}
    Pausing(const Pausing&) = delete;
    Pausing& operator=(const Pausing&) = delete;
    ~Pausing() {
        while (Record* record = channel_waiters_.PopFront()) ChannelWait::In(record->GetRequest())->Rejoin(*record);
    }

    // Flips one of the two flags that pause a coroutine.
    void Toggle(Record& record, uint8_t flag) {
        const bool was_paused = record.Paused();
        record.flags ^= flag;
        Core& core = record.GetCore();
        if (record.Paused() == was_paused || core.runner.IsRunning(record)) return;
        const ChannelWait* const wait = ChannelWait::In(record.GetRequest());
        if (record.place == Place::Elsewhere) {
            if (wait == nullptr) return;
            return paused_ ? record.Unlink() : channel_waiters_.PushBack(record);
        }
        if (paused_) core.queues.Suspend(record);
        // A waiter that has been offered an item or room gives that back, unless it has already decided a race.
        const Branch* const part = WaitingBranchOf(record);
        if (paused_ && wait != nullptr && wait->stage != ChannelWait::Stage::Done &&
            (part == nullptr || !part->finished)) {
            core.queues.Park(record, Place::Elsewhere);
            channel_waiters_.PushBack(record);
        }
        if (paused_) return;
        if (record.has_extras) record.FindExtras()->polled_in_frame = static_cast<uint32_t>(core.clock.frames);
        core.queues.Enqueue(record);
    }

    void ApplyTo(const Coroutine& coroutine) {
        if (Race* race = ApplyTo(RecordOf(coroutine))) ApplyTo(*race);
    }
    void ApplyTo(Race& race) {
        ForEachBranch(race, [this](const Branch& branch) { return ApplyTo(RecordOf(branch.coroutine)); });
    }

private:
    // Returns the race that the coroutine waits for, if its branches must be paused or resumed too.
    Race* ApplyTo(Record* record) {
        if (record == nullptr || !IsLive(*record) || record->PausedItself() == paused_) return nullptr;
        Toggle(*record, Record::kPaused);
        if (!SkipsFrame(*record)) ToggleOwnTimeFrozen(*record);
        const bool waits = record->place == Place::Elsewhere && !record->GetCore().runner.IsRunning(*record);
        return waits ? record->GetRequest().FindWait<Race>() : nullptr;
    }

    const bool paused_;
    List<Record> channel_waiters_;
};

}  // namespace

void PauseBranches(Race& race) { Pausing(true).ApplyTo(race); }

}  // namespace detail

void Coroutine::Pause() const { detail::Pausing(true).ApplyTo(*this); }
void Coroutine::Resume() const { detail::Pausing(false).ApplyTo(*this); }

bool Coroutine::IsPaused() const {
    const detail::Record* record = detail::RecordOf(*this);
    return record != nullptr && IsLive(*record) && record->PausedItself();
}

void Owner::SetPaused(bool paused) {
    if (paused == IsPaused()) return;
    detail::LocalClock clock = inside_.clock;
    if (inside_.core != nullptr) clock.Rebase(inside_.core->clock.game);
    clock.paused = paused;
    inside_.SetClock(clock);
    if (inside_.core != nullptr) inside_.core->queues.WakeHost();
    detail::Pausing pausing(paused);
    for (detail::Record* record = inside_.first; record != nullptr; record = record->next_in_group) {
        if (!record->Ending() && !SkipsFrame(*record)) pausing.Toggle(*record, detail::Record::kOwnerPaused);
    }
}

#if !MOVENEXT_FREESTANDING
void Scheduler::SetReplaying(bool replaying) {
    inside_.RequireNext(Phase::BetweenFrames);
    if (detail::Exchange(inside_.runner.replaying, replaying) == replaying) return;
    detail::Pausing pausing(replaying);
    inside_.ForEachTransient([&pausing](detail::Record& record) {
        if (!record.PausedItself()) ToggleOwnTimeFrozen(record);
        if (!record.Ending() && !record.GetGroup().clock.paused) pausing.Toggle(record, detail::Record::kOwnerPaused);
    });
}
#endif

}  // namespace movenext
