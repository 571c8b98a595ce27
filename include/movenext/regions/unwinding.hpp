// The way out of a body, after an exception, a CO_BREAK or Dispose(). The body is called again at each CO_TRY that is
// open, innermost first, until one of them goes on or none is left. All machines share this code.
#ifndef MOVENEXT_REGIONS_UNWINDING_HPP
#define MOVENEXT_REGIONS_UNWINDING_HPP

#include <movenext/machine/node.hpp>

namespace movenext {
namespace detail {

// TryNote::jumps has two bits for each depth of finally blocks, and above them the bit for a stopped machine.
enum : unsigned { kMostFinallies = 7, kJumpBits = 2, kJumpMask = 3, kStopped = 1U << (kMostFinallies * kJumpBits) };

MOVENEXT_DETAIL_INLINE constexpr unsigned JumpAt(int depth, Jump jump) {
    return static_cast<unsigned>(jump) << (static_cast<unsigned>(depth) * kJumpBits);
}

// `depth` is the number of finally blocks around a CO_TRY.
struct Unwinding {
    Unwinding(ResumeReason& its_reason, int its_from, int its_next)
        : reason(its_reason), from(its_from), next(its_next) {}

    // The try holds the exception, if there is one, until its handlers have run.
    MOVENEXT_DETAIL_NOINLINE void Hold(TryNote& note, int depth) noexcept {
        const unsigned outer_jumps = note.jumps & (JumpAt(depth, Jump::Break) - 1);
        note.jumps =
            static_cast<uint16_t>(outer_jumps | JumpAt(depth, Jump::Leave) | (reason.disposing ? kStopped : 0U));
        for (int inner = depth + 1; inner < int{kMostFinallies}; ++inner) held[inner].Clear();
        held[depth].TakeFrom(reason.failure);
    }

    // The same at the try's label. Returns which of its CO_CATCH clauses is offered the exception, from 1, or 0.
    MOVENEXT_DETAIL_NOINLINE int Arrive(TryNote& note, int depth) noexcept {
        Hold(note, depth);
        return clause = held[depth].Pending() ? (Exchange(unmatched, false) ? clause + 1 : 1) : 0;
    }

    // Throws it at that clause. If the clause does not match, the driver has it again, and tries the next.
    [[noreturn]] MOVENEXT_DETAIL_NOINLINE void Offer(int depth) {
        unmatched = true;
        held[depth].Rethrow();
        MOVENEXT_DETAIL_UNREACHABLE();
    }

    // The exception cancels the jump that was under way.
    MOVENEXT_DETAIL_INLINE void Caught(TryNote& note, int depth) {
        unmatched = false;
        note.jumps = static_cast<uint16_t>(note.jumps & ~JumpAt(depth, Jump::Leave));
    }

    // After the handlers, an exception that none of them has taken goes on.
    MOVENEXT_DETAIL_NOINLINE void Release(int depth) noexcept { reason.failure.TakeFrom(held[depth]); }

    ResumeReason& reason;  // its `failure` is the exception on its way to the next try
    int from;              // the state in which this began
    int next;              // the label of the next call, or 0
    int clause = 0;
    bool unmatched = false;
    PendingException held[kMostFinallies];
};

// True if a CO_CATCH has handled the exception and the body has then yielded. Otherwise it stays in `reason`.
template <class Base>
MOVENEXT_DETAIL_NOINLINE bool UnwindBody(Base* machine, StepFunction<Base> step, ResumeReason& reason,
                                         int label = kLeave) {
    Unwinding unwinding(reason, machine->state, label);
    bool yielded = false;
    while (unwinding.next != 0) {
        machine->state = static_cast<int16_t>(Exchange(unwinding.next, 0));
        yielded = step(machine, &unwinding);
    }
    return yielded;
}

// The end of a call of the body that has left an exception, or the CO_TRY `open_try`, to be dealt with.
template <class Base>
MOVENEXT_DETAIL_NOINLINE bool AfterLeaving(Base* machine, Unwinding* unwinding, StepFunction<Base> step, int open_try,
                                           PendingException::Bytes exception) {
    if (unwinding != nullptr) {
        unwinding->next = open_try;
        unwinding->reason.failure.ReplaceWith(exception);
        return false;
    }
    ResumeReason reason(kResume, exception);
    const bool yielded = UnwindBody(machine, step, reason, open_try);
    reason.failure.RethrowIfPending();
    return yielded;
}

}  // namespace detail
}  // namespace movenext

#endif
