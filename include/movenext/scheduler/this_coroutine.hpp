// this_coroutine: what a free routine can ask of the coroutine that runs it.
#ifndef MOVENEXT_SCHEDULER_THIS_COROUTINE_HPP
#define MOVENEXT_SCHEDULER_THIS_COROUTINE_HPP

#include <movenext/scheduler/owners/borrowers.hpp>
#include <movenext/scheduler/scheduler.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {

inline Group& RunningGroup() {
    Core* const core = Running().core;
    const Record* const record = core != nullptr ? core->runner.InnermostRecord() : nullptr;
    if (record == nullptr)
        Refuse(Cause::NoScheduler, "this_coroutine was asked while no scheduler was running a coroutine");
    return record->GetGroup();
}

}  // namespace detail

// For a routine, and for any function that it calls. Elsewhere each is refused with NoScheduler.
namespace this_coroutine {

// The scheduler that runs it.
inline Scheduler& GetScheduler() {
    static_assert(sizeof(Scheduler) == sizeof(detail::Core), "a Scheduler is its Core");
    return *reinterpret_cast<Scheduler*>(detail::RunningGroup().core);
}

// The game time of its owner, which that owner's pauses and time scale affect. With no owner, the scheduler's.
inline double Time() { return detail::RunningGroup().Time(); }

// How far that time has moved in this frame, or in this fixed step.
inline double DeltaTime() { return detail::RunningGroup().DeltaTime(GetScheduler().DeltaTime()); }

// Real time, which no scale or pause affects.
inline double UnscaledTime() { return GetScheduler().UnscaledTime(); }

// The real length of this frame.
inline double UnscaledDeltaTime() { return GetScheduler().UnscaledDeltaTime(); }

}  // namespace this_coroutine
}  // namespace movenext

#endif

#endif
