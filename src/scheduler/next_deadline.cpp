// How long the host may sleep.
#include <limits>
#include <movenext/scheduler/scheduler.hpp>

namespace movenext {
namespace detail {
namespace {

Nanoseconds Least(Nanoseconds a, Nanoseconds b) { return a < b ? a : b; }

Nanoseconds Until(Nanoseconds deadline, Nanoseconds now) {
    return deadline == kNever ? kNever : deadline > now + kTolerance ? deadline - now : 0;
}

bool HasWork(Core& core) {
    for (const Place place : {Place::NextFrame, Place::EndOfFrame, Place::Woken}) {
        if (!core.queues.At(place).Empty()) return true;
    }
#if !MOVENEXT_FREESTANDING
    const Inbox* const inbox = core.inbox.Find();
    if (!core.checkpoints.Empty() || (inbox != nullptr && inbox->NeedsAFrame(core.queues))) return true;
#endif
    return core.owners.AnyHas(Hook::Start);
}

bool HasPolledWork(Core& core) {
    return !core.queues.At(Place::Polled).Empty() || !core.queues.At(Place::Async).Empty() ||
           core.owners.AnyHas(Hook::Update) || core.owners.AnyHas(Hook::LateUpdate);
}

}  // namespace

// A tick advances game time by at most the maximum delta, so a sleep for a game timer is no longer than that.
Nanoseconds NextDeadline(Core& core, Nanoseconds poll_interval) {
#if !MOVENEXT_FREESTANDING
    core.NoteHostMaySleep();
#endif
    if (!core.BetweenFrames() || HasWork(core)) return 0;
    const Nanoseconds longest = HasPolledWork(core) ? poll_interval : kNever;
    if (longest == 0) return 0;
    const Clock& clock = core.clock;
    Nanoseconds game = Until(core.queues.game_timers.Earliest(), clock.game);
    if (!core.queues.At(Place::FixedUpdate).Empty() || core.owners.AnyHas(Hook::FixedUpdate)) {
        game = Least(game, Until(clock.NextFixedStep(), clock.game));
    }
    if (clock.to_real) game = clock.to_real.Get()(game, clock.scale);
    if (game != kNever) game = Least(game, clock.DeltaBudget());
    const Nanoseconds from_tick = Least(game, Until(core.queues.real_timers.Earliest(), clock.real));
    const Nanoseconds passed = clock.Now(Place::RealTimer) - clock.real;
    return Least(longest, from_tick == kNever ? kNever : from_tick - Least(from_tick, passed));
}

}  // namespace detail

double Scheduler::TimeToNextDeadline() {
    const detail::Nanoseconds length = detail::NextDeadline(inside_);
    return length == detail::kNever ? std::numeric_limits<double>::infinity() : detail::InSeconds(length);
}

detail::uint32_t Scheduler::MillisecondsToNextDeadline() {
    const detail::uint32_t most = 0xFFFFFFFF;
    const detail::Nanoseconds length = detail::Least(detail::NextDeadline(inside_), most * detail::kMillisecond);
    return static_cast<detail::uint32_t>((length + detail::kMillisecond - 1) / detail::kMillisecond);
}

}  // namespace movenext
