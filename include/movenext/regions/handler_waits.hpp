// Suspending and resuming a routine inside a CO_CATCH or a CO_FINALLY. Only a body that waits there has this code.
#ifndef MOVENEXT_REGIONS_HANDLER_WAITS_HPP
#define MOVENEXT_REGIONS_HANDLER_WAITS_HPP

#include <movenext/regions/unwinding.hpp>

namespace movenext {
namespace detail {

// Targets the outermost CO_CATCH that has yet to be entered again, or after the last CO_CATCH the yield.
MOVENEXT_DETAIL_INLINE void SetTargetInHandlers(ResumeContext& context) {
    const SuspendedHandlers& handlers = *context.handlers;
    context.jumps = context.unwinding->jumps;
    context.target = handlers.catches != 0 ? handlers.places[handlers.catches - 1].number : handlers.target;
    context.label = context.target;
    if (handlers.catches != 0) context.unwinding->clause = handlers.places[handlers.catches - 1].clause;
}

// Stubs for a body that never waits in a handler.
template <class T, bool Waits>
struct HandlerWaits {
    static void Enable() {}
    static bool Resume(Head<T>* /*machine*/, StepFunction<T> /*step*/) { return false; }
    static bool Reopen(Head<T>& /*machine*/, SuspendedHandlers& /*handlers*/, Unwinding& /*unwinding*/,
                       Origin (* /*origin*/)()) {
        return false;
    }
    static bool AfterYield(Head<T>& /*machine*/, ResumeContext& /*context*/, Outcome /*outcome*/) { return false; }
    static void Interrupt(Head<T>& /*machine*/, ResumeContext& /*context*/) {}
};

template <class T>
struct HandlerWaits<T, true> {
    using Traits = YieldTraits<T>;

    MOVENEXT_DETAIL_INLINE static void Enable() { Traits::EnableStopping(); }

    // MoveNext() in a handler. More unwinding may follow the handler, so the loop of UnwindBody makes the call.
    MOVENEXT_DETAIL_NOINLINE static bool Resume(Head<T>* machine, StepFunction<T> step) {
        ResumeReason reason;
        reason.checks_sources = true;
        const bool yielded = UnwindBody(machine, step, reason, machine->state);
        reason.failure.RethrowIfPending();
        return yielded;
    }

    // Before a call that resumes or leaves a handler. False for a stop, which must let a clean-up go on.
    MOVENEXT_DETAIL_NOINLINE static bool Reopen(Head<T>& machine, SuspendedHandlers& handlers, Unwinding& unwinding,
                                                Origin (*origin)()) {
        const bool leaves = machine.state == kLeave;
        if (leaves && unwinding.reason.disposing && handlers.in_clean_up) {
            if (unwinding.reason.may_wait) {
                handlers.tries.jumps |= kStopped;
                machine.state = static_cast<int16_t>(unwinding.from);
                return false;
            }
            machine.state = kRunning;  // in case the error handler reaches it
            Traits::ReportCutShort(origin().name, handlers.tries.exceptions, handlers.tries.count);
            machine.state = kLeave;
        }
        unwinding.TakeFrom(handlers.tries);
        unwinding.leaves_a_wait = leaves;
        handlers.suspended = false;
        handlers.target = machine.state;
        return true;
    }

    // False if the machine is being disposed and cannot wait. The next call then cuts the wait short.
    MOVENEXT_DETAIL_INLINE static bool AfterYield(Head<T>& machine, ResumeContext& context, Outcome outcome) {
        if (context.yielded_in == Block::Body) return Traits::Set(&machine, RoutineFlag::InCleanUp, false), true;
        return Suspend(machine, *context.handlers, context.unwinding, context.jumps,
                       context.yielded_in == Block::Finally,
                       outcome == Outcome::Delegated ? static_cast<Node<T>*>(context.child) : nullptr);
    }

    // A resumed loop has found its source changed, so this undoes Reopen().
    MOVENEXT_DETAIL_INLINE static void Interrupt(Head<T>& machine, ResumeContext& context) {
        machine.state = context.handlers->target;
        context.handlers->tries.TakeFrom(*context.unwinding);
        context.handlers->suspended = true;
    }

private:
    MOVENEXT_DETAIL_NOINLINE static bool Suspend(Head<T>& machine, SuspendedHandlers& handlers, Unwinding* unwinding,
                                                 uint16_t jumps, bool in_finally, Node<T>* child) {
        if (unwinding != nullptr) {
            unwinding->jumps &= kStopped;
            handlers.tries.TakeFrom(*unwinding);
        }
        handlers.tries.jumps = static_cast<uint16_t>(handlers.tries.jumps | jumps);
        handlers.suspended = true;
        handlers.in_clean_up = in_finally || (handlers.tries.jumps & kStopped) != 0;
        Traits::Set(&machine, RoutineFlag::InCleanUp, handlers.in_clean_up);
        if (unwinding == nullptr || !unwinding->reason.disposing || unwinding->reason.may_wait) return true;
        machine.state = kRunning;
        DestroyStack(child);
        machine.current.Put(T());
        unwinding->next = kLeave;
        return false;
    }
};

}  // namespace detail
}  // namespace movenext

#endif
