// Drives a body that has regions. A step that yields is as direct as a plain one, and unwinding.hpp does the rest.
// Step is the only function that is compiled for each body.
#ifndef MOVENEXT_REGIONS_DRIVER_HPP
#define MOVENEXT_REGIONS_DRIVER_HPP

#include <movenext/regions/handler_waits.hpp>
#include <movenext/regions/skip_finally.hpp>
#include <movenext/regions/state.hpp>

namespace movenext {
namespace detail {

// What the switch of region `number` looks for on the way to the target.
MOVENEXT_DETAIL_INLINE void ChooseLabel(ResumeContext& context, int inner_region, int number) {
    context.label = inner_region == number ? context.target : inner_region;
    if (MOVENEXT_DETAIL_FOR_SPEED && number != 0 && context.label <= 0) MOVENEXT_DETAIL_UNREACHABLE();
    MOVENEXT_DETAIL_KEEP_LABEL(context);
}

struct RegionDriver {
    // One call of the body. Also false after a CO_YIELD_FROM, whose child the caller runs. The real Base of `self` may
    // differ, so only its parts are used: see SharedBase.
    template <class Base, class P>
    static bool Step(Head<typename P::T>* head, Unwinding* unwinding) {
        auto* const self = &static_cast<Engine<Base, P>&>(*head);  // the gdb printers read its type from this name
        if (MOVENEXT_DETAIL_UNLIKELY(head->state < 0)) return RequireFinishedOutOfLine(head->state);
        constexpr bool kWaits = (P::kMarks & kWaitsInHandler) != 0;
        using Waits = HandlerWaits<typename P::T, kWaits>;
        const bool in_handler = kWaits && self->WaitsInHandler();
        if (kWaits) Waits::Enable();
        if (kWaits && in_handler) {
            if (unwinding == nullptr) return Waits::Resume(head, Step<Base, P>);
            if (!Waits::Reopen(*head, *self->Handlers(), *unwinding, P::Fields::movenext_origin)) return true;
        }
        typename P::Fields& fields = self->GetFields();
        ResumeContext context(head->state);
        context.has_regions = true;
        context.entering = false;
        context.exit = Exit::Final;
        context.jump = Jump::Break;
        context.target = context.label;
        context.clause = 0;
        context.unwinding = unwinding;
        context.jumps = 0;
        context.checks_sources = unwinding == nullptr || (kWaits && Exchange(unwinding->reason.checks_sources, false));
        context.handlers = kWaits ? self->Handlers() : nullptr;
        if (kWaits) context.yielded_in = Block::Body;
        if (kWaits && in_handler) SetTargetInHandlers(context);
        if (P::kMarks & kHasTry) context.part = PartOf(*(context.open_try = self->OpenTry()), 0);
        if (P::kMarks & kHasLoops) context.loop_rooms = self->LoopRooms();
        context.next_scope = (P::kMarks & (kHasLoops | kHasUsing)) != 0 ? self->Scopes() : nullptr;
        context.inner_region = nullptr;
        if (P::kMarks & (kHasLoops | kHasUsing | kHasSwitches)) {
            ChooseLabel(context, *(context.inner_region = self->InnerRegions()), 0);
        }

        Outcome outcome = Outcome::Ended;
        MOVENEXT_DETAIL_TRY {
            if (P::Observer::kObserves) P::Observer::See(self, Moment::Entering);
            head->state = kRunning;
            const typename P::TheClosure closure = {decltype(closure.words)(detail::ThisIn(&fields))};
            outcome = closure.body(*head, fields, context).outcome;
            if (P::Observer::kObserves && head->state > 0) {
                P::Observer::See(self, outcome == Outcome::Yielded ? Moment::Yielded : Moment::Delegated);
            }
            if (YieldTraits<typename P::T>::kIsRoutine && head->state > 0 &&
                (P::kRoutineHasEnumerator || self->ScopesHaveEnumerator())) {
                YieldTraits<typename P::T>::NoteHeldEnumerator();
            }
            if (kWaits && head->state > 0 && !Waits::AfterYield(*head, context, outcome)) return false;
            if (outcome == Outcome::Yielded) return true;
        } MOVENEXT_DETAIL_CATCH_ALL {
            context.failure.CatchUnlessReplaced();
        }

        if ((P::kMarks & kDelegates) != 0 && outcome == Outcome::Delegated) {
            ChainAfter(*head) = static_cast<Node<typename P::T>*>(context.child);
            return false;
        }
        if (outcome == Outcome::SourceChanged) {
            head->state = static_cast<int16_t>(context.target);
            if (kWaits && in_handler) Waits::Interrupt(*head, context);
            return ResumeAfterChange(head, Step<Base, P>, context.changed.walk, context.changed.follow);
        }
        if ((P::kMarks & kHasTry) == 0 || *context.open_try == 0) {
            P::Observer::kObserves ? self->Finish() : detail::Finish(*head, fields);
        }
        if (P::kMarks & kHasTry) {
            const Leaving leaving = {*context.open_try, context.jumps, context.refusal};
            return AfterLeaving(head, unwinding, Step<Base, P>, leaving, context.failure.bytes);
        }
        return (context.failure.Pending() || context.refusal != Cause()) &&
               ThrowFailure(context.failure.bytes, context.refusal);
    }

    // The Step that a value and a node of one body share, where their layouts allow.
    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static constexpr StepFunction<typename P::T> StepOf() {
        using Value = Head<typename P::T>;
        using Shared = SharedBase<Base, Value, Link<typename P::T>, Engine<Value, P>>;
        return Step<If<P::Observer::kObserves, Base, Shared>, P>;
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool MoveNext(Engine<Base, P>& engine) {
        return StepOf<Base, P>()(&engine, nullptr);
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool Unwind(Engine<Base, P>& engine, ResumeReason& reason) {
        return UnwindWith<typename P::T>(engine, StepOf<Base, P>(), reason);
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static void EndStarted(Engine<Base, P>& engine) noexcept {
        EndWith<typename Engine<Base, P>::Driver>(engine, StepOf<Base, P>());
    }

    // The rest know a body only by its Step.

    template <class T>
    MOVENEXT_DETAIL_INLINE static bool UnwindWith(Head<T>& head, StepFunction<T> step, ResumeReason& reason) {
        return head.state < 0 ? RequireFinished(head.state) : UnwindBody(&head, step, reason);
    }

    template <class T>
    static constexpr StepFunction<T> ResumeOfNode(StepFunction<T> step) {
        return step;
    }

    // Disposes a machine that is being destroyed.
    template <class Driver, class Base, class T, size_t Marks, size_t Slots>
    MOVENEXT_DETAIL_NOINLINE static void EndWith(Frame<Base, T, Marks, Slots>& frame, StepFunction<T> step) noexcept {
#if !MOVENEXT_FREESTANDING
        if (MOVENEXT_DETAIL_UNLIKELY(SkipsFinallyBlocks())) frame.DropRegions();
#endif
        MOVENEXT_DETAIL_TRY {
            ResumeReason reason(kDispose);
            Driver::template UnwindWith<T>(frame, step, reason);
            reason.failure.RethrowIfPending();
        } MOVENEXT_DETAIL_CATCH_ALL {
            Fatal(Cause::ThrowInDestructor);
        }
    }
};

}  // namespace detail
}  // namespace movenext

#endif
