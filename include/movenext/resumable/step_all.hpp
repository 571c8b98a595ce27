// StepAll: one pass over a set of routines, which says how long the program may sleep.
#ifndef MOVENEXT_RESUMABLE_STEP_ALL_HPP
#define MOVENEXT_RESUMABLE_STEP_ALL_HPP

#include <movenext/support/meta.hpp>

#if MOVENEXT_FREESTANDING
#define MOVENEXT_DETAIL_PER_THREAD
#else
#define MOVENEXT_DETAIL_PER_THREAD thread_local
#endif

namespace movenext {
namespace detail {

// Cleared by a routine that does any work, since that may end another routine's wait. Only StepAll reads this flag or
// sets `is_tracked`, so a linker can drop both from other programs.
MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_INLINE bool& MaySleep() {
    static MOVENEXT_DETAIL_PER_THREAD bool may_sleep;
    return may_sleep;
}

template <class Clock>
using TicksOf = Bare<decltype(Clock::Now())>;

template <class Clock>
struct MOVENEXT_DETAIL_PER_MODULE NearestDeadline {
    static MOVENEXT_DETAIL_PER_THREAD bool is_tracked;  // a StepAll of this clock is under way
    static MOVENEXT_DETAIL_PER_THREAD TicksOf<Clock> ticks_left;
};
template <class Clock>
MOVENEXT_DETAIL_PER_THREAD bool NearestDeadline<Clock>::is_tracked = false;
template <class Clock>
MOVENEXT_DETAIL_PER_THREAD TicksOf<Clock> NearestDeadline<Clock>::ticks_left;

// A deadline on another clock than StepAll's cannot be converted, so it keeps the program awake.
template <class Clock>
MOVENEXT_DETAIL_INLINE void NoteDeadline(TicksOf<Clock> ticks_left) {
    if (!NearestDeadline<Clock>::is_tracked) {
        MaySleep() = false;
    } else if (ticks_left < NearestDeadline<Clock>::ticks_left) {
        NearestDeadline<Clock>::ticks_left = ticks_left;
    }
}

template <class Clock>
struct ClockTraits;  // timer.hpp

template <class Routine, class = decltype(declval<Routine&>().Step())>
MOVENEXT_DETAIL_INLINE void StepEach(Rank<2> /*rank*/, Routine& routine) {
    (void)routine.Step();
}
template <class Pointer, class = decltype(declval<Pointer&>()->Step()), Require<!is_array<Pointer>::value> = 0>
MOVENEXT_DETAIL_INLINE void StepEach(Rank<1> /*rank*/, Pointer& routine) {
    if (routine) (void)routine->Step();
}
template <class Routines>
void StepEach(Rank<0> /*rank*/, Routines& routines) {
    for (auto& routine : routines) detail::StepEach(Rank<2>(), routine);
}

// A routine may call StepAll for routines of its own, whose deadlines then count for the pass around it too.
template <class Clock>
struct Pass {
    MOVENEXT_DETAIL_INLINE Pass() {
        if (!is_outermost) return;
        NearestDeadline<Clock>::ticks_left = ClockTraits<Clock>::kHalfRange;
        MaySleep() = true;
    }
    MOVENEXT_DETAIL_INLINE ~Pass() { NearestDeadline<Clock>::is_tracked = !is_outermost; }

    const bool is_outermost = !Exchange<bool>(NearestDeadline<Clock>::is_tracked, true);
};

}  // namespace detail

// Steps each routine once, in order; an argument may also be an array or container of routines or of pointers to them.
// Returns the ticks until the first deadline, or 0 if another pass is needed now. A condition has no deadline, so
// whatever changes one from outside the routines must end the sleep.
template <class Clock, class... Routines>
MOVENEXT_DETAIL_INLINE detail::TicksOf<Clock> StepAll(Routines&&... routines) {
    const detail::Pass<Clock> pass;
    const bool in_order[] = {false, (detail::StepEach(detail::Rank<2>(), routines), false)...};
    (void)in_order;
    return detail::MaySleep() ? detail::NearestDeadline<Clock>::ticks_left : 0;
}

}  // namespace movenext

#endif
