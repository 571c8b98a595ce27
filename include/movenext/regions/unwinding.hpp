// The way out of a body with a CO_TRY, after an exception, a CO_BREAK or Dispose(). The body is called again at each
// try that is open, innermost first, until one of them goes on or none is left. All machines share this code.
#ifndef MOVENEXT_REGIONS_UNWINDING_HPP
#define MOVENEXT_REGIONS_UNWINDING_HPP

#include <movenext/machine/node.hpp>
#include <movenext/regions/handlers.hpp>

namespace movenext {
namespace detail {

// The exception that a call of a body leaves. A body refuses by returning, so that it calls no function.
MOVENEXT_DETAIL_COLD inline PendingException::Bytes FailureOf(PendingException::Bytes thrown, Cause refusal) noexcept {
    PendingException failure(thrown);
    MOVENEXT_DETAIL_TRY {
        if (!failure.Pending() && refusal != Cause()) Refuse(refusal);
    } MOVENEXT_DETAIL_CATCH_ALL {
        failure.Catch();
    }
    return failure.Take();
}

// One run of UnwindBody.
struct Unwinding : RunningHandlers {
    Unwinding(ResumeReason& its_reason, int its_from, int its_next)
        : reason(its_reason), from(its_from), next(its_next) {
        if (reason.disposing) jumps = kStopped;
    }

    // Keeps the exception while the handlers of try `number` run. Drops the tries that an exception has left.
    MOVENEXT_DETAIL_NOINLINE void Hold(int number) noexcept {
        while (count != 0 && numbers[count - 1] >= number) exceptions[--count].Clear();
        clause = reason.failure.Pending() ? (Exchange(unmatched, false) ? clause + 1 : 1) : 0;
        numbers[count] = static_cast<int16_t>(number);
        exceptions[count++].TakeFrom(reason.failure);
    }

    // After a call of the body. Unless the call threw, it has ended the innermost try above the first `outer`, whose
    // exception is then pending again.
    MOVENEXT_DETAIL_NOINLINE void Release(int outer, PendingException::Bytes thrown, Cause refusal) noexcept {
        const bool came_to_an_end = !Exchange(leaves_a_wait, false);
        PendingException failure(FailureOf(thrown, refusal));
        if (failure.Pending()) return reason.failure.TakeFrom(failure);
        const auto outer_count = static_cast<unsigned>(outer);
        if (came_to_an_end && count > outer_count) reason.failure.TakeFrom(exceptions[--count]);
    }

    // If the CO_CATCH does not match, the driver catches the exception again and tries the next clause.
    [[noreturn]] MOVENEXT_DETAIL_NOINLINE void RethrowAtCatch(const SuspendedHandlers* suspended) {
        if (suspended != nullptr && suspended->catches != 0) {
            PendingException(suspended->caught[suspended->catches - 1]).Rethrow();
        }
        unmatched = true;
        exceptions[--count].Rethrow();
        MOVENEXT_DETAIL_UNREACHABLE();
    }

    bool HasException() const { return reason.failure.Pending() || (count != 0 && exceptions[count - 1].Pending()); }

    ResumeReason& reason;  // its `failure` is the exception on its way to the next try
    int from;              // the state in which this began
    int next;              // the label of the next call, or 0
    int clause = 0;        // which CO_CATCH is to be offered the exception, from 1
    bool unmatched = false;
    bool leaves_a_wait = false;  // this call only leaves a wait in a handler
};

// True if a CO_CATCH handled the exception and the body then yielded. An unhandled exception stays in `reason`.
template <class T>
MOVENEXT_DETAIL_NOINLINE bool UnwindBody(Head<T>* machine, StepFunction<T> step, ResumeReason& reason,
                                         int label = kLeave, uint16_t jumps = 0) {
    Unwinding unwinding(reason, machine->state, label);
    unwinding.jumps |= jumps;
    bool yielded = false;
    while (unwinding.next != 0) {
        if (unwinding.next != kLeave && unwinding.next != unwinding.from) unwinding.Hold(unwinding.next);
        machine->state = static_cast<int16_t>(Exchange(unwinding.next, 0));
        MOVENEXT_DETAIL_TRY {
            yielded = step(machine, &unwinding);
        } MOVENEXT_DETAIL_CATCH_ALL {
            reason.failure.Catch();
        }
    }
    return yielded;
}

// Small enough for one register.
struct Leaving {
    int16_t open_try;
    uint16_t jumps;
    Cause refusal;
};

// The end of a call that has not yielded, for a body with a CO_TRY.
template <class T>
MOVENEXT_DETAIL_NOINLINE bool AfterLeaving(Head<T>* machine, Unwinding* unwinding, StepFunction<T> step,
                                           Leaving leaving, PendingException::Bytes thrown) {
    if (unwinding != nullptr) {
        unwinding->Release(0, thrown, leaving.refusal);
        unwinding->next = leaving.open_try;
        unwinding->jumps = static_cast<uint16_t>((unwinding->jumps & kStopped) | leaving.jumps);
        return false;
    }
    if (leaving.open_try == 0 && !PendingException::Unowned{thrown}.Pending() && leaving.refusal == Cause())
        return false;
    ResumeReason reason(kResume, FailureOf(thrown, leaving.refusal));
    const bool yielded = UnwindBody(machine, step, reason, leaving.open_try, leaving.jumps);
    reason.failure.RethrowIfPending();
    return yielded;
}

// Resumes a body again, now past the check of its loops, or throws CollectionChanged at its yield.
template <class T>
MOVENEXT_DETAIL_NOINLINE bool ResumeAfterChange(Head<T>* machine, StepFunction<T> step, void* walk,
                                                bool (*follow)(void*)) {
    const bool goes_on = follow(walk);
    ResumeReason reason(kResume, FailureOf({}, goes_on ? Cause() : Cause::CollectionChanged));
    const bool yielded = UnwindBody(machine, step, reason, goes_on ? machine->state : int16_t{kLeave});
    reason.failure.RethrowIfPending();
    return yielded;
}

// AfterLeaving for a body without a CO_TRY.
MOVENEXT_DETAIL_NOINLINE inline bool ThrowFailure(PendingException::Bytes thrown, Cause refusal) {
    PendingException(FailureOf(thrown, refusal)).RethrowIfPending();
    return false;
}

}  // namespace detail
}  // namespace movenext

#endif
