// Drives a body that has regions. A step that yields is as direct as a plain one, and unwinding.hpp does the rest.
#ifndef MOVENEXT_REGIONS_DRIVER_HPP
#define MOVENEXT_REGIONS_DRIVER_HPP

#include <movenext/regions/state.hpp>
#include <movenext/regions/unwinding.hpp>

namespace movenext {
namespace detail {

// What the switch of region `number` looks for on the way to the target.
MOVENEXT_DETAIL_INLINE void ChooseLabel(ResumeContext& context, int number) {
    const int inner = *context.inner_region;
    context.label = inner == number ? context.target : inner;
    MOVENEXT_DETAIL_KEEP_LABEL(context);
}

// The refusal as an exception to throw later, unless there is one already.
MOVENEXT_DETAIL_COLD inline PendingException::Bytes Refusal(Cause cause, PendingException::Unowned failure) noexcept {
    MOVENEXT_DETAIL_TRY {
        Refuse(cause);
    } MOVENEXT_DETAIL_CATCH_ALL {
        failure.CatchUnlessReplaced();
    }
    return failure.bytes;
}

struct RegionDriver {
    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool Step(Engine<Base, P>& engine, Unwinding* unwinding) {
        ResumeContext context(engine.state);
        context.has_regions = context.resuming = true;
        context.suspended = context.collection_changed = false;
        context.jump = Jump::Break;
        context.target = context.label;
        context.clause = 0;
        context.note = engine.Note();
        context.inner_region = context.inner_regions = engine.InnerRegions();
        context.loop_rooms = engine.LoopRooms();
        context.scopes = engine.Scopes();
        context.unwinding = unwinding;
        if (context.inner_region != nullptr) ChooseLabel(context, 0);

        MOVENEXT_DETAIL_TRY {
            const Outcome outcome = engine.RunBody(context);
            if (outcome == Outcome::Yielded) return true;
            if ((P::kMarks & kDelegates) != 0 && outcome == Outcome::Delegated) {
                *engine.Chain() = static_cast<Node<typename P::T>*>(context.child);
                return false;
            }
            if (outcome == Outcome::StrayJump) Refuse(Cause::StrayJump);
        } MOVENEXT_DETAIL_CATCH_ALL {
            context.failure.CatchUnlessReplaced();
        }

        if (context.collection_changed) context.failure.bytes = Refusal(Cause::CollectionChanged, context.failure);
        const int open_try = (P::kMarks & kHasTry) != 0 ? context.note->open : 0;
        if (open_try == 0) engine.Finish();
        if (open_try == 0 && !context.failure.Pending()) return false;
        return AfterLeaving<Base>(&engine, unwinding, Engine<Base, P>::Step, open_try, context.failure.bytes);
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool MoveNext(Engine<Base, P>& engine) {
        return Engine<Base, P>::Step(&engine, nullptr);
    }

    template <class T>
    static constexpr StepFunction<Node<T>> ResumeOfNode(StepFunction<Node<T>> step) {
        return step;
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool Unwind(Engine<Base, P>& engine, ResumeReason& reason) {
        return UnwindBody<Base>(&engine, Engine<Base, P>::Step, reason);
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static void Destroy(Engine<Base, P>& engine) noexcept {
#if !MOVENEXT_FREESTANDING
        if (MOVENEXT_DETAIL_UNLIKELY(ThisThread().skip_finally_blocks) &&
            IsSkipped(static_cast<Head<typename P::T>*>(&engine))) {
            if (engine.Chain() != nullptr) DestroyStack(*engine.Chain());
            if (engine.Scopes() != nullptr) DestroyScopes(*engine.Scopes());
            return engine.Finish();
        }
#endif
        DisposeInDestructor<Base>(&engine, Engine<Base, P>::Unwind);
    }

private:
    template <class Base>
    MOVENEXT_DETAIL_NOINLINE static void DisposeInDestructor(Base* machine,
                                                             bool (*unwind)(Base*, ResumeReason&)) noexcept {
        MOVENEXT_DETAIL_TRY {
            ResumeReason reason(kDispose);
            unwind(machine, reason);
            reason.failure.RethrowIfPending();
        } MOVENEXT_DETAIL_CATCH_ALL {
            Fatal(Cause::ThrowInDestructor);
        }
    }

#if !MOVENEXT_FREESTANDING
    MOVENEXT_DETAIL_NOINLINE static bool IsSkipped(const void* head) {
        const MachineSet* const only = ThisThread().skip_only;
        return only == nullptr || only->holds(*only, head);
    }

    static void DestroyScopes(HeapScope* outermost) {
        if (outermost == nullptr) return;
        DestroyScopes(outermost->inner);
        outermost->functions->destroy(outermost);
    }
#endif
};

}  // namespace detail
}  // namespace movenext

#endif
