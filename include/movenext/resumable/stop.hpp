// Stops or restarts a Resumable of any class.
#ifndef MOVENEXT_RESUMABLE_STOP_HPP
#define MOVENEXT_RESUMABLE_STOP_HPP

#include <movenext/resumable/notes.hpp>
#include <movenext/resumable/step_all.hpp>

namespace movenext {
namespace detail {

// Sets the state after the finally blocks, which may have thrown, or asked for a stop or a restart themselves.
struct StopGuard {
    MOVENEXT_DETAIL_INLINE ~StopGuard() {
        core.state = core.state == StepState::RunningThenRestart ? StepState::Unstarted : StepState::Finished;
    }
    StepCore& core;
};

// `request` is RunningThenStop or RunningThenRestart. For a running body, EndStep carries it out.
MOVENEXT_DETAIL_FOR_STOPS inline void StopStep(StepCore& core, StepState request) {
    const StepState state = core.state;
    if (state >= StepState::MovedFrom && request == StepState::RunningThenStop) return;
    core.state = request;
    if (IsRunning(state)) return;
    MaySleep() = false;
    const StopGuard end = {core};
    ClearWaitFlags(core);
    if (IsSuspended(state)) CallUnwinder(core, static_cast<uint8_t>(state));
}

// Ends a step, in which the body may have asked for a stop or a restart. The second form is for a body that unwinds.
#if MOVENEXT_DETAIL_FOR_SPEED && !defined(__AVR__)

// EndStep detects a body that has moved its own object, so Asio's many moves need no check.
constexpr bool kEndOfStepFindsMoves = true;

// The address of `core` does not escape, so a routine that is a local can stay in registers.
MOVENEXT_DETAIL_INLINE void EndStep(StepCore& core, StepState next) {
    if (MOVENEXT_DETAIL_UNLIKELY(core.state != StepState::Running)) {
        if (core.state == StepState::MovedFrom) Fatal(Cause::Running);
        MaySleep() = false;
        if (next < StepState::Finished) next = StepState::Finished;
        if (core.state == StepState::RunningThenRestart) next = StepState::Unstarted;
    }
    core.state = next;
}

MOVENEXT_DETAIL_NOINLINE inline StepState StateAfterRequest(StepCore& core, StepState next) {
    if (core.state == StepState::MovedFrom) Fatal(Cause::Running);
    StopStep(core, Exchange(core.state, next));
    return core.state;
}
// A single final store lets a loop around Step jump straight from a yield to its label.
template <class Unwinder>
MOVENEXT_DETAIL_INLINE void EndStep(StepCore& core, StepState next, Unwinder /*unwinder*/) {
    if (MOVENEXT_DETAIL_UNLIKELY(core.state != StepState::Running)) next = StateAfterRequest(core, next);
    core.state = next;
}

#else

constexpr bool kEndOfStepFindsMoves = false;

MOVENEXT_DETAIL_FOR_STOPS inline void EndStep(StepCore& core, StepState next) {
    const StepState request = Exchange(core.state, next);
    if (request != StepState::Running) StopStep(core, request);
}

#ifdef __AVR__
MOVENEXT_DETAIL_FOR_STOPS inline void ListAndEndStep(StepCore& core, StepState next, ListedUnwinder& entry,
                                                     StepCore::Unwinder unwinder) {
    ListUnwinder(core, entry, unwinder);
    EndStep(core, next);
}
template <class Unwinder>
MOVENEXT_DETAIL_INLINE void EndStep(StepCore& core, StepState next, Unwinder unwinder) {
    ListAndEndStep(core, next, EntryFor(unwinder), Unwinder::Get());
}
#else
template <class Unwinder>
MOVENEXT_DETAIL_INLINE void EndStep(StepCore& core, StepState next, Unwinder /*unwinder*/) {
    EndStep(core, next);
}
#endif

#endif

}  // namespace detail
}  // namespace movenext

#endif
