// The way out of a body with a CO_TRY, after an exception, a CO_BREAK or Dispose(). The body is called again at each
// try that is open, innermost first, until one of them goes on or none is left. All machines share this code.
#ifndef MOVENEXT_REGIONS_UNWINDING_HPP
#define MOVENEXT_REGIONS_UNWINDING_HPP

#include <movenext/machine/node.hpp>

namespace movenext {
namespace detail {

// A context's `jumps` has two bits for each depth of finally blocks, and above them the bit for a stopped machine.
enum : unsigned { kMostFinallies = 7, kJumpBits = 2, kStopped = 1U << (kMostFinallies * kJumpBits) };

MOVENEXT_DETAIL_INLINE constexpr unsigned JumpAt(int depth, Jump jump) {
    return static_cast<unsigned>(jump) << (static_cast<unsigned>(depth) * kJumpBits);
}

// What a call of a body has left to be thrown. A body refuses by returning, so that it need call no function.
MOVENEXT_DETAIL_COLD inline PendingException::Bytes FailureOf(PendingException::Bytes thrown, Cause refusal) noexcept {
    PendingException failure(thrown);
    MOVENEXT_DETAIL_TRY {
        if (!failure.Pending() && refusal != Cause()) Refuse(refusal);
    } MOVENEXT_DETAIL_CATCH_ALL {
        failure.Catch();
    }
    return failure.Take();
}

// Each try whose handlers are running holds the exception that they were entered with, or none. One of those tries
// may lie in the finally block of another, so they form a stack.
struct Unwinding {
    Unwinding(ResumeReason& its_reason, int its_from, int its_next)
        : reason(its_reason), from(its_from), next(its_next), jumps(reason.disposing ? kStopped : 0U) {}

    // Before the handlers of the try `number`. Any try that is not around it has been left by an exception.
    MOVENEXT_DETAIL_NOINLINE void Hold(int number) noexcept {
        while (count != 0 && held[count - 1].number >= number) held[--count].exception.Clear();
        clause = reason.failure.Pending() ? (Exchange(unmatched, false) ? clause + 1 : 1) : 0;
        held[count].number = number;
        held[count++].exception.TakeFrom(reason.failure);
    }

    // After a call. If that has not thrown, it has come to the end of the innermost try above the first `outer`,
    // whose exception now goes on.
    MOVENEXT_DETAIL_NOINLINE void Release(int outer, PendingException::Bytes thrown, Cause refusal) noexcept {
        PendingException failure(FailureOf(thrown, refusal));
        if (failure.Pending()) return reason.failure.TakeFrom(failure);
        if (count > outer) reason.failure.TakeFrom(held[--count].exception);
    }

    // Throws the exception at a CO_CATCH. If that does not match, the driver has it again, and tries the next.
    [[noreturn]] MOVENEXT_DETAIL_NOINLINE void Offer() {
        unmatched = true;
        held[--count].exception.Rethrow();
        MOVENEXT_DETAIL_UNREACHABLE();
    }

    bool HasException() const {
        return reason.failure.Pending() || (count != 0 && held[count - 1].exception.Pending());
    }

    ResumeReason& reason;  // its `failure` is the exception on its way to the next try
    int from;              // the state in which this began
    int next;              // the label of the next call, or 0
    int clause = 0;        // which CO_CATCH is to be offered the exception, from 1
    bool unmatched = false;
    uint16_t jumps;  // kept from one call to the next
    int count = 0;
    struct {
        int number;
        PendingException exception;
    } held[kMostFinallies];
};

// True if a CO_CATCH has handled the exception and the body has then yielded. Otherwise it stays in `reason`.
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

// The end of such a call for a body without a CO_TRY, which has finished.
MOVENEXT_DETAIL_NOINLINE inline bool ThrowFailure(PendingException::Bytes thrown, Cause refusal) {
    PendingException(FailureOf(thrown, refusal)).RethrowIfPending();
    return false;
}

}  // namespace detail
}  // namespace movenext

#endif
