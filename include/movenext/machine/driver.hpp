// Engine: a machine's data, and the path from MoveNext() to its body. regions/driver.hpp adds what regions need.
#ifndef MOVENEXT_MACHINE_DRIVER_HPP
#define MOVENEXT_MACHINE_DRIVER_HPP

#include <movenext/machine/features.hpp>
#include <movenext/machine/program.hpp>

namespace movenext {
namespace detail {

// Drives a body without regions, which has nothing to clean up but its fields.
struct PlainDriver {
    template <class AnyEngine>
    MOVENEXT_DETAIL_INLINE static bool Step(AnyEngine& engine, Unwinding* /*unwinding*/) {
        struct FinishGuard {  // an exception ends the machine too
            MOVENEXT_DETAIL_INLINE ~FinishGuard() {
                if (MOVENEXT_DETAIL_UNLIKELY(outcome != Outcome::Yielded)) engine.Finish();
            }
            AnyEngine& engine;
            Outcome& outcome;
        };
        Outcome outcome = Outcome::Ended;
        {
            const FinishGuard guard = {engine, outcome};
            ResumeContext context(engine.state);
            MOVENEXT_DETAIL_KEEP_LABEL(context);
            outcome = engine.RunBody(context);
        }
        if (MOVENEXT_DETAIL_UNLIKELY(outcome == Outcome::StrayJump)) Refuse(Cause::StrayJump);
        return outcome == Outcome::Yielded;
    }

    template <class AnyEngine>
    MOVENEXT_DETAIL_INLINE static bool MoveNext(AnyEngine& engine) {
        return engine.StepInline(nullptr);
    }

    // What a descriptor has as `resume`.
    template <class T>
    static constexpr StepFunction<Node<T>> ResumeOfNode(StepFunction<Node<T>> step) {
        return step;
    }

    template <class AnyEngine>
    MOVENEXT_DETAIL_INLINE static bool Unwind(AnyEngine& engine, ResumeReason& /*reason*/) {
        engine.Finish();
        return false;
    }

    template <class AnyEngine>
    MOVENEXT_DETAIL_INLINE static void Destroy(AnyEngine& engine) {
        engine.Finish();
    }
};

struct RegionDriver;      // regions/driver.hpp
struct DelegatingDriver;  // sequences/delegation.hpp

// What a machine keeps for its regions: nothing, unless regions/state.hpp specialises it.
template <class Fields, size_t Marks, bool HasRegions = Marks != 0>
struct RegionState {
    HeapScope** Scopes() { return nullptr; }
    MOVENEXT_DETAIL_INLINE void CopyPlaceFrom(const RegionState& /*other*/) {}
    void Reopen(const struct SitePlace& /*place*/) {}
};

template <class Fields, bool Empty = is_empty<Fields>::value>
struct FieldStorage {
    MOVENEXT_DETAIL_INLINE Fields& GetFields() { return fields.value; }
    Manual<Fields> fields;
};
template <class Fields>
struct FieldStorage<Fields, true> : private Fields {
    MOVENEXT_DETAIL_INLINE Fields& GetFields() { return *this; }
};

// `Base` is Head<T> for a machine held as a value, and Node<T> for a type-erased one. The parts are bases so that the
// empty ones take no room. The fields are alive while the state is neither finished nor moved from.
template <class Base, class P>
struct MOVENEXT_DETAIL_DEBUGGABLE Engine : If<(P::kMarks & kDelegates) != 0, Delegator<Base, typename P::T>, Base>,
                                           RegionState<typename P::Fields, P::kMarks>,
                                           FieldStorage<typename P::Fields> {
    using T = typename P::T;
    using Fields = typename P::Fields;
    using Driver = If<P::kMarks == 0, PlainDriver, If<(P::kMarks & kDelegates) == 0, RegionDriver, DelegatingDriver>>;
    static constexpr size_t kMarks = P::kMarks;
    using TheObserver = decltype(ObserverFor(declval<typename P::Features*>()));
    enum : bool {
        kHasFields = !is_empty<Fields>::value,
        kTrivialFields = is_trivially_destructible<Fields>::value,
        kEndsTrivially = kTrivialFields && P::kMarks == 0 && !TheObserver::kObserves
    };

    // Finished, until it is given its fields.
    MOVENEXT_DETAIL_INLINE Engine() { this->state = kFinished; }

    MOVENEXT_DETAIL_INLINE bool MoveNext() { return Driver::MoveNext(*this); }

    // One call of the body. It is false after a CO_YIELD_FROM too, whose child it does not run.
    MOVENEXT_DETAIL_INLINE bool StepInline(Unwinding* unwinding) {
        // The first step shares the test for the rare states, which leaves every later step a straight path.
        if (MOVENEXT_DETAIL_UNLIKELY(this->state <= (MOVENEXT_DETAIL_FOR_SPEED ? kUnstarted : kFinished))) {
            const bool jumps = MOVENEXT_DETAIL_FOR_SPEED && is_same<Base, Node<T>>::value;
            if (this->state < 0) return jumps ? RequireFinishedOutOfLine(this->state) : RequireFinished(this->state);
        }
        return Driver::Step(*this, unwinding);
    }

    MOVENEXT_DETAIL_INLINE Outcome RunBody(ResumeContext& context) {
        if (TheObserver::kObserves) TheObserver::See(this, Moment::Entering);
        this->state = kRunning;
        const typename P::TheClosure closure(detail::ThisIn(&this->GetFields()));
        const Outcome outcome = closure.body(*this, this->GetFields(), context).outcome;
        if (TheObserver::kObserves && this->state > 0) {
            TheObserver::See(this, outcome == Outcome::Yielded ? Moment::Yielded : Moment::Delegated);
        }
        return outcome;
    }

    // It counts as running while the fields are destroyed, in case a destructor reaches back to the machine.
    MOVENEXT_DETAIL_INLINE void Finish() {
        this->state = kRunning;
        if (TheObserver::kObserves) TheObserver::See(this, Moment::Finishing);
        if (!kTrivialFields) this->GetFields().~Fields();  // g++ counts even a trivial destructor as a store
        this->current.ForgetReference();
        this->state = kFinished;
    }

    // What its owner's destructor does.
    MOVENEXT_DETAIL_INLINE void EndLife() noexcept {
        if (this->state > 0) {
            Driver::Destroy(*this);
        } else if (this->state == kUnstarted) {
            Finish();
        } else if (MOVENEXT_DETAIL_UNLIKELY(this->state == kRunning)) {
            Fatal(Cause::DestroyedWhileRunning);
        }
    }

    // These two have the forms that a descriptor holds.
    static bool Step(Base* base, Unwinding* unwinding) {
        auto* self = static_cast<Engine*>(base);  // the gdb printers read a node's type from this name
        return self->StepInline(unwinding);
    }
    static bool Unwind(Base* base, ResumeReason& reason) {
        if (base->state < 0) return RequireFinished(base->state);
        return Driver::Unwind(*static_cast<Engine*>(base), reason);
    }

    // Where it keeps the innermost child of a CO_YIELD_FROM, or null if it has none.
    MOVENEXT_DETAIL_INLINE Node<T>** Chain() { return ChainIn(this); }
    MOVENEXT_DETAIL_INLINE static Node<T>** ChainIn(Delegator<Base, T>* engine) { return &engine->chain; }
    MOVENEXT_DETAIL_INLINE static Node<T>** ChainIn(void* /*engine*/) { return nullptr; }

    // A started machine may point into itself, unless all that it holds is numbers.
    MOVENEXT_DETAIL_INLINE void RequireMovable() const {
        if (MOVENEXT_DETAIL_UNLIKELY(this->state == kRunning)) Refuse(Cause::Running);
        constexpr bool kRelocatable =
            !P::kAllocates && PointsNowhere<FieldTypes<Fields>>::value && PointsNowhere<T>::value;
        if (MOVENEXT_DETAIL_UNLIKELY(this->state > 0 && !kRelocatable)) Refuse(Cause::MovedAfterStart);
    }

    template <class OtherBase>
    MOVENEXT_DETAIL_INLINE void MoveFrom(Engine<OtherBase, P>& from) {
        from.RequireMovable();
        if (from.state != kUnstarted) this->current.MoveFrom(from.current);
        if (kHasFields && from.state >= 0) {
            ::new (At{&this->GetFields()}) Fields(static_cast<Fields&&>(from.GetFields()));
            if (!kTrivialFields) from.GetFields().~Fields();
        }
        this->CopyPlaceFrom(from);
        this->state = from.state;
        from.state = kMovedFrom;
    }

    template <class OtherBase>
    void CopyFrom(const Engine<OtherBase, P>& from) {
        if (from.state != kUnstarted) Refuse(from.state == kMovedFrom ? Cause::Empty : Cause::CopiedAfterStart);
        const Fields& first_values = const_cast<Engine<OtherBase, P>&>(from).GetFields();
        if (kHasFields) ::new (At{&this->GetFields()}) Fields(first_values);
        this->state = kUnstarted;
    }
};

}  // namespace detail
}  // namespace movenext

#endif
