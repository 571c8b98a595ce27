// How routines take turns with a shared child or a StepMutex. Either has the flags kLocked and kContended.
//
// Whoever finds it wanted lets a pass go by first, so one routine that asks again and again cannot starve the others.
#ifndef MOVENEXT_RESUMABLE_TURN_HPP
#define MOVENEXT_RESUMABLE_TURN_HPP

#include <movenext/resumable/activity.hpp>
#include <movenext/resumable/state.hpp>

namespace movenext {
namespace detail {

MOVENEXT_DETAIL_INLINE bool IsLocked(StepFlags flags) { return (flags & kLocked) != 0; }

MOVENEXT_DETAIL_INLINE bool IsFree(StepFlags& flags, bool has_waited) {
    if (!MOVENEXT_DETAIL_UNLIKELY((flags & (kLocked | (has_waited ? 0 : int{kContended}))) != 0)) return true;
    ChangeFlags(flags, 0, kContended);
    return false;
}

MOVENEXT_DETAIL_INLINE void AcquireLock(StepFlags& flags) { ChangeFlags(flags, kContended, kLocked); }
MOVENEXT_DETAIL_INLINE void ReleaseLock(StepFlags& flags) { ChangeFlags(flags, kLocked, 0); }

MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER bool TryAcquireLock(StepFlags& flags, bool has_waited) {
    if (!has_waited) MaySleep() = false;
    if (!IsFree(flags, has_waited)) return false;
    AcquireLock(flags);
    return true;
}

}  // namespace detail
}  // namespace movenext

#endif
