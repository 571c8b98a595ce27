// Refuses a variable of a body's own as the place for a wait's result. It would be gone when the result came.
#ifndef MOVENEXT_SCHEDULER_LASTING_HPP
#define MOVENEXT_SCHEDULER_LASTING_HPP

#include <movenext/support/error.hpp>

namespace movenext {
namespace detail {

#if MOVENEXT_FREESTANDING

MOVENEXT_DETAIL_INLINE void RequireLasting(const void* /*variable*/) {}
MOVENEXT_DETAIL_INLINE bool MayBeListed(const void* /*variable*/) { return true; }

#else

// Whether it lies on the stack between the caller and the scheduler that runs the caller's routine.
bool IsInRunningBody(const void* variable);
// The same for a variable that is known to be on the stack, and whose function may have returned.
bool IsBelowScheduler(const void* variable);

// Whether it is a listed name of the routine that is running.
bool MayBeListed(const void* variable);

MOVENEXT_DETAIL_INLINE void RequireLasting(const void* variable) {
    if (IsInRunningBody(variable)) Refuse(Cause::ResultInLocal);
}

#endif

}  // namespace detail
}  // namespace movenext

#endif
