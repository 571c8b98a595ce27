// The state and the flags of a Resumable.
#ifndef MOVENEXT_RESUMABLE_STATE_HPP
#define MOVENEXT_RESUMABLE_STATE_HPP

#include <movenext/support/error.hpp>

namespace movenext {
namespace detail {

// A value up to Last is a yield's number. An enum, since a store of a plain byte may alias any object.
enum class StepState : uint8_t {
    Unstarted = 0,
    Last = 249,
    RunningThenStop,     // the body is running, and Stop() has been called meanwhile
    RunningThenRestart,  // the same for Restart()
    Running,
    MovedFrom,
    Finished,
    Returned  // the end, with a result
};

MOVENEXT_DETAIL_INLINE bool IsRunning(StepState state) {
    return state > StepState::Last && state <= StepState::Running;
}
MOVENEXT_DETAIL_INLINE bool IsSuspended(StepState state) {
    return state != StepState::Unstarted && state <= StepState::Last;
}

// The bits of StepCore::flags. An enum for the same reason as StepState.
enum StepFlags : uint8_t {
    kNoFlags = 0,
    kLocked = 0x80,        // a caller is running the routine as a child
    kContended = 0x40,     // another caller waits for the lock
    kNeedsStop = 0x20,     // waiting in a CO_TRY, or for a shared child
    kHandedOff = 0x10,     // waiting in a CO_HAND_OFF, so a copy takes over the finally blocks
    kUnwinderIndex = 0x3F  // on AVR, in place of the last two: see notes.hpp
};

MOVENEXT_DETAIL_INLINE void ChangeFlags(StepFlags& flags, unsigned cleared, unsigned set) {
    flags = static_cast<StepFlags>((flags & ~cleared) | set);
}

// A shared child and a StepMutex are locked in the same way. A newcomer that finds kContended set waits for one pass,
// so a routine that locks again and again cannot starve the others.

MOVENEXT_DETAIL_INLINE bool IsLocked(StepFlags flags) { return (flags & kLocked) != 0; }

MOVENEXT_DETAIL_INLINE bool IsFree(StepFlags& flags, bool has_waited) {
    if (!MOVENEXT_DETAIL_UNLIKELY((flags & (kLocked | (has_waited ? 0 : int{kContended}))) != 0)) return true;
    ChangeFlags(flags, 0, kContended);
    return false;
}

MOVENEXT_DETAIL_INLINE void AcquireLock(StepFlags& flags) { ChangeFlags(flags, kContended, kLocked); }
MOVENEXT_DETAIL_INLINE void ReleaseLock(StepFlags& flags) { ChangeFlags(flags, kLocked, 0); }

// The part of a Resumable that does not depend on its result. RAM is scarce on AVR, so there it has two bytes.
struct StepCore {
    // Stops the children of a body that waits at `label`, and runs its open finally blocks.
    using Unwinder = void (*)(StepCore& core, uint8_t label);

    StepState state = StepState::Unstarted;
    mutable StepFlags flags = kNoFlags;
#ifndef __AVR__
    StepState outer_label = StepState::Unstarted;  // the label for the body's own switch, if it has a CO_SWITCH
    uint8_t body = 0;                              // tells the bodies of a base and a derived class apart
    mutable Unwinder unwinder = nullptr;
#endif
};

}  // namespace detail
}  // namespace movenext

#endif
