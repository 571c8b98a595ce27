// How routines take turns with a shared child or a StepMutex. Either has the flags kTaken and kWanted.
//
// Whoever finds it wanted lets a pass go by first, so one routine that asks again and again cannot starve the others.
#ifndef MOVENEXT_RESUMABLE_TURN_HPP
#define MOVENEXT_RESUMABLE_TURN_HPP

#include <movenext/resumable/activity.hpp>
#include <movenext/resumable/state.hpp>

namespace movenext {
namespace detail {

MOVENEXT_DETAIL_INLINE bool IsTaken(StepFlags turn) { return (turn & kTaken) != 0; }

MOVENEXT_DETAIL_INLINE bool IsFree(StepFlags& turn, bool has_waited) {
    if (!MOVENEXT_DETAIL_UNLIKELY((turn & (kTaken | (has_waited ? 0 : int{kWanted}))) != 0)) return true;
    ChangeFlags(turn, 0, kWanted);
    return false;
}

MOVENEXT_DETAIL_INLINE void TakeTurn(StepFlags& turn) { ChangeFlags(turn, kWanted, kTaken); }
MOVENEXT_DETAIL_INLINE void EndTurn(StepFlags& turn) { ChangeFlags(turn, kTaken, 0); }

MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER bool TryTakeTurn(StepFlags& turn, bool has_waited) {
    if (!has_waited) PassIsQuiet() = false;
    if (!IsFree(turn, has_waited)) return false;
    TakeTurn(turn);
    return true;
}

}  // namespace detail
}  // namespace movenext

#endif
