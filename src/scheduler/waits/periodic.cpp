// Periodic: working out the next beat, and keeping a beat that has lost a race.
#include <movenext/scheduler/waits/periodic.hpp>

namespace movenext {
namespace detail {
namespace {

// The owner's time, less what the coroutine has spent paused. Branches come and go, so they use their waiter's time.
Nanoseconds OwnTime(Record& waiter) {
    Record* outermost = &waiter;
    while (const Branch* branch = outermost->FindBranch()) outermost = branch->race->waiter;
    const Nanoseconds now = waiter.GetGroup().clock.At(waiter.GetCore().clock.Now(Place::GameTimer));
    if (!outermost->has_periodic && outermost->MakeExtras() != nullptr) {
        outermost->has_periodic = true;
        outermost->FindExtras()->paused_time = IsOwnTimeFrozen(*outermost) ? now : 0;
    }
    if (!outermost->has_periodic) return now;
    const Nanoseconds kept = outermost->FindExtras()->paused_time;
    return IsOwnTimeFrozen(*outermost) ? kept : now - kept;
}

}  // namespace

// Replaces the request with a timer. That ends at the next multiple of the period that is still ahead, however late
// this call is, and even if the last wait was cut short.
Place PeriodicWait::Begin(Record& waiter) {
    if (period == kNotANumber) {
        waiter.GetRequest() = Request(Kind::Failed, Cause::WaitIsNaN);
        return Place::Over;
    }
    const Nanoseconds now = OwnTime(waiter);
    if (origin == kNotANumber || origin > now) origin = now;
    waiter.deadline = period <= 0 || has_missed_beat ? 0 : period;
    if (waiter.deadline > kTolerance && period != kNever)
        waiter.deadline += kTolerance - (now + kTolerance - origin) % period;
    waiter.GetRequest() = Request(Kind::GameTimer, waiter.deadline);
    if (waiter.FindBranch() != nullptr && period > 0 && period != kNever) {
        auto* const beat = New<BeatWait>(this, now + waiter.deadline);
        waiter.GetRequest() = Request::Owning(beat);
        if (beat == nullptr) return Place::Over;
        beat->Attach(waiter);
    }
    return Exchange(has_missed_beat, false) && !waiter.Paused() ? Place::AlreadySignalled : Place::GameTimer;
}

void BeatWait::Withdraw() {
    if (watcher.IsAlive() && due <= OwnTime(*waiter) + kTolerance) periodic->has_missed_beat = true;
}

}  // namespace detail
}  // namespace movenext
