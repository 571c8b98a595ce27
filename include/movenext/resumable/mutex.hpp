// CO_LOCK(mutex) { ... } CO_END_LOCK: a block that admits one routine at a time, even across waits.
#ifndef MOVENEXT_RESUMABLE_MUTEX_HPP
#define MOVENEXT_RESUMABLE_MUTEX_HPP

#include <movenext/resumable/checks.hpp>
#include <movenext/resumable/macros.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER bool TryAcquireLock(StepFlags& flags, bool has_waited) {
    if (!has_waited) MaySleep() = false;
    if (!IsFree(flags, has_waited)) return false;
    AcquireLock(flags);
    return true;
}

}  // namespace detail

// What CO_LOCK locks. It is for the routines of one thread, and not for threads or interrupts.
class StepMutex {
public:
    // Whether some routine is inside a CO_LOCK of it.
    MOVENEXT_DETAIL_INLINE bool IsLocked() const { return detail::IsLocked(inside_); }

private:
    friend struct detail::Access;
    detail::StepFlags inside_ = detail::kNoFlags;
};

}  // namespace movenext

// clang-format off

// Waits for a StepMutex, and holds it until the block is left in any way, even by a stop.
#define MOVENEXT_LOCK(mutex) \
    { \
        MOVENEXT_DETAIL_WAIT_FOR_LOCK(mutex); \
        MOVENEXT_DETAIL_TRY_THEN_UNLOCK(mutex)

// Ends a CO_LOCK.
#define MOVENEXT_END_LOCK MOVENEXT_END_TRY }

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_LOCK MOVENEXT_LOCK
#define CO_END_LOCK MOVENEXT_END_LOCK
#endif

// The rest is private.

// Captures only `this`, as MOVENEXT_DETAIL_CHILD does.
#define MOVENEXT_DETAIL_FLAGS_OF(mutex) \
    ::movenext::detail::Access::Inside(*[this]() MOVENEXT_DETAIL_INLINE_BODY -> ::movenext::StepMutex* { \
        return (void)this, ::movenext::detail::AddressOf(mutex); \
    }())

#define MOVENEXT_DETAIL_WAIT_FOR_LOCK(mutex) \
    do { \
        MOVENEXT_DETAIL_IN_STEP_ONLY("CO_LOCK", "routines of a scheduler share a Channel") \
        static_assert(!::movenext::detail::HasSideEffect(#mutex), \
                      "the expression for a mutex is evaluated again at the end, so it cannot hold ++, -- or an assignment"); \
        for (movenext_context.has_waited = false; \
             !::movenext::detail::TryAcquireLock(MOVENEXT_DETAIL_FLAGS_OF(mutex), movenext_context.has_waited); \
             movenext_context.has_waited = true) MOVENEXT_DETAIL_POLL; \
    } while (false)

// A CO_TRY whose finally block is written above its try part, where the mutex's name is at hand.
#define MOVENEXT_DETAIL_TRY_THEN_UNLOCK(mutex) \
    { \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        enum : int { movenext_number = MOVENEXT_DETAIL_NEXT_NUMBER }; \
        MOVENEXT_DETAIL_WARNINGS_ON \
        MOVENEXT_DETAIL_BEFORE_REGION(movenext_number) \
        for (movenext_context.is_unlocking = false;; movenext_context.is_unlocking = true) \
        if (movenext_context.is_unlocking) { \
            if (movenext_tries.Use(), false) { \
            case MOVENEXT_DETAIL_LABEL(movenext_number): \
                ::movenext::detail::ArriveAtTry(movenext_context, 0); \
            } \
            ::movenext::detail::ReleaseLock(MOVENEXT_DETAIL_FLAGS_OF(mutex)); \
            break; \
        } else { \
            MOVENEXT_DETAIL_PART(Try)

// clang-format on

#endif
