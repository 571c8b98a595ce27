// What routines tell StepAll during a pass, so that it can say how long the program may sleep.
#ifndef MOVENEXT_RESUMABLE_ACTIVITY_HPP
#define MOVENEXT_RESUMABLE_ACTIVITY_HPP

#include <movenext/support/meta.hpp>

#if MOVENEXT_FREESTANDING
#define MOVENEXT_DETAIL_PER_THREAD
#else
#define MOVENEXT_DETAIL_PER_THREAD thread_local
#endif

namespace movenext {
namespace detail {

// Cleared by a routine that does more than find that it must still wait, since that may end another's wait. Only
// StepAll reads this variable, or sets `is_tracked` below, so an optimising linker can leave both out.
MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_INLINE bool& MaySleep() {
    static MOVENEXT_DETAIL_PER_THREAD bool quiet;
    return quiet;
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

}  // namespace detail
}  // namespace movenext

#endif
