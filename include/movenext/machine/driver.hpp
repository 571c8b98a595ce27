// Engine: a machine's data, and the path from MoveNext() to its body. regions/driver.hpp adds what regions need.
#ifndef MOVENEXT_MACHINE_DRIVER_HPP
#define MOVENEXT_MACHINE_DRIVER_HPP

#include <movenext/machine/inner_pointers.hpp>
#include <movenext/machine/program.hpp>

namespace movenext {
namespace detail {

template <class Base, class P>
struct Engine;

// Ends a machine, which counts as running meanwhile, in case a field's destructor calls back into it.
template <class T, class Fields>
MOVENEXT_DETAIL_INLINE void Finish(Head<T>& head, Fields& fields) {
    head.state = kRunning;
    if (!IsTriviallyDestructible<Fields>::value) fields.~Fields();  // g++ counts even a trivial one as a store
    head.current.ForgetReference();
    head.state = kFinished;
}

// A started machine may point into itself, unless it is `relocatable`.
MOVENEXT_DETAIL_INLINE void RequireMovable(int state, bool relocatable) {
    if (MOVENEXT_DETAIL_UNLIKELY(state == kRunning)) Refuse(Cause::Running);
    if (MOVENEXT_DETAIL_UNLIKELY(state > 0 && !relocatable)) Refuse(Cause::MovedAfterStart);
}

// Drives a body without regions, which has nothing to clean up but its fields.
struct PlainDriver {
    // Calls the body directly, since a compiler optimises the body again in each function that it is inlined through.
    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE_STEP static bool Step(Head<typename P::T>* head, Unwinding* /*unwinding*/) {
        auto* const self = &static_cast<Engine<Base, P>&>(*head);  // the gdb printers read its type from this name
        // The first step shares the test for the rare states, which leaves every later step a straight path.
        if (MOVENEXT_DETAIL_UNLIKELY(head->state <= (MOVENEXT_DETAIL_FOR_SPEED ? kUnstarted : kFinished))) {
            const bool jumps = MOVENEXT_DETAIL_FOR_SPEED && is_same<Base, Node<typename P::T>>::value;
            if (head->state < 0) return jumps ? RequireFinishedOutOfLine(head->state) : RequireFinished(head->state);
        }
        ResumeContext context(head->state);
        MOVENEXT_DETAIL_KEEP_LABEL(context);
        {
            FinishGuard<typename Engine<Base, P>::Ending> guard = {self};  // an exception ends the machine too
            if (P::Observer::kObserves) P::Observer::See(self, Moment::Entering);
            head->state = kRunning;
            const typename P::TheClosure closure = {decltype(closure.words)(detail::ThisIn(&self->GetFields()))};
            const Outcome outcome = closure.body(*head, self->GetFields(), context).outcome;
            if (!MOVENEXT_DETAIL_UNLIKELY(outcome != Outcome::Yielded)) {
                if (P::Observer::kObserves) P::Observer::See(self, Moment::Yielded);
                if (P::kRoutineHasEnumerator) YieldTraits<typename P::T>::NoteHeldEnumerator();
                guard.engine = nullptr;
                return true;
            }
        }
        if (MOVENEXT_DETAIL_UNLIKELY(context.refusal != Cause())) Refuse(context.refusal);
        return false;
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool MoveNext(Engine<Base, P>& engine) {
        return Step<Base, P>(&engine, nullptr);
    }

    template <class AnyEngine>
    MOVENEXT_DETAIL_INLINE static bool Unwind(AnyEngine& engine, ResumeReason& /*reason*/) {
        if (engine.state < 0) return RequireFinished(engine.state);
        engine.Finish();
        return false;
    }

    template <class AnyEngine>
    MOVENEXT_DETAIL_INLINE static void EndStarted(AnyEngine& engine) {
        engine.Finish();
    }

private:
    template <class AnyEngine>
    struct FinishGuard {
        MOVENEXT_DETAIL_INLINE ~FinishGuard() {
            if (engine != nullptr) engine->Finish();
        }
        AnyEngine* engine;
    };
};

struct RegionDriver;      // regions/driver.hpp
struct DelegatingDriver;  // sequences/delegation.hpp

// All of a machine but its fields, so that machines of one shape can share code. regions/state.hpp specialises it.
template <class Base, class T, size_t Marks, size_t Slots, bool HasRegions = Marks != 0>
struct Frame : Base {
    Node<T>** Chain() { return nullptr; }
    HeapScope** Scopes() { return nullptr; }
    void** LoopRooms() { return nullptr; }
    SuspendedHandlers* Handlers() { return nullptr; }
    int16_t* OpenTry() { return nullptr; }
    int16_t* InnerRegions() { return nullptr; }
    void VisitScopes(TieVisitor& /*visitor*/) {}
    MOVENEXT_DETAIL_INLINE void CopyOpenRegionsFrom(const Head<T>& /*other*/) {}

    // Stand in for Engine's functions when there is nothing to destroy, and are not compiled again for each body.
    MOVENEXT_DETAIL_INLINE void Finish() {
        this->current.ForgetReference();
        this->state = kFinished;
    }
    MOVENEXT_DETAIL_INLINE void TearDown() noexcept {
        // Firmware pays for a global's destructor even though it never runs, so there it is left empty.
        if (!MOVENEXT_FREESTANDING) RequireIdle(this->state);
    }
};

// Room for the fields, which the Engine builds and destroys.
template <class Fields, bool Empty = is_empty<Fields>::value, bool Trivial = IsTrivial<Fields>::value>
struct MOVENEXT_DETAIL_DEBUGGABLE FieldStorage {
    MOVENEXT_DETAIL_INLINE FieldStorage() {}            // NOLINT(modernize-use-equals-default): that would be deleted
    MOVENEXT_DETAIL_INLINE ~FieldStorage() noexcept {}  // NOLINT(modernize-use-equals-default)
    MOVENEXT_DETAIL_INLINE Fields& GetFields() { return fields; }
    union {
        Fields fields;
    };
};
template <class Fields>
struct FieldStorage<Fields, false, true> {
    MOVENEXT_DETAIL_INLINE Fields& GetFields() { return fields; }
    Fields fields;
};
template <class Fields, bool Trivial>
struct FieldStorage<Fields, true, Trivial> : private Fields {
    MOVENEXT_DETAIL_INLINE Fields& GetFields() { return *this; }
};

// `Base` is Head<T> for a machine held as a value, and Node<T> for a type-erased one. The parts are bases so that the
// empty ones take no room. The fields are alive while the state is neither finished nor moved from.
template <class Base, class P>
struct MOVENEXT_DETAIL_DEBUGGABLE Engine : Frame<Base, typename P::T, P::kMarks, P::kSlots>,
                                           FieldStorage<typename P::Fields> {
    using T = typename P::T;
    using Fields = typename P::Fields;
    using Driver = If<P::kMarks == 0, PlainDriver, If<(P::kMarks & kDelegates) == 0, RegionDriver, DelegatingDriver>>;
    enum : bool {
        kHasFields = !is_empty<Fields>::value,
        kTrivialFields = IsTriviallyDestructible<Fields>::value,
        kEndsTrivially = kTrivialFields && P::kMarks == 0 && !P::Observer::kObserves,
        kRelocatable = !P::kAllocates && IsRelocatable<FieldTypes<Fields>>::value && IsRelocatable<T>::value
    };
    using Ending = If<kEndsTrivially, Frame<Base, T, 0, 0>, Engine>;  // supplies Finish() and TearDown()

    // Finished, until it is given its fields.
    MOVENEXT_DETAIL_INLINE Engine() { this->state = kFinished; }

    MOVENEXT_DETAIL_INLINE bool MoveNext() { return Driver::MoveNext(*this); }

    MOVENEXT_DETAIL_INLINE void Finish() {
        this->state = kRunning;
        if (P::Observer::kObserves) P::Observer::See(this, Moment::Finishing);
        detail::Finish<T>(*this, this->GetFields());
    }

    MOVENEXT_DETAIL_INLINE void VisitTies(TieVisitor& visitor) {
        if (visitor.held.enumerator == nullptr) visitor.made_at = YieldTraits<T>::MadeAt(static_cast<Head<T>*>(this));
        TiesOfFields<FieldTypes<Fields>>::Visit(this->GetFields(), this->state, visitor);
        if (this->state > 0) this->VisitScopes(visitor);
    }

    // Called by the owner's destructor.
    MOVENEXT_DETAIL_INLINE void TearDown() noexcept {
        if (this->state > 0) {
            Driver::EndStarted(*this);
        } else if (this->state == kUnstarted) {
            Finish();
        } else {
            RequireIdle(this->state);
        }
    }

    template <class OtherBase>
    MOVENEXT_DETAIL_INLINE void MoveFrom(Engine<OtherBase, P>& from) {
        RequireMovable(from.state, kRelocatable);
        if (from.state != kUnstarted) this->current.MoveFrom(from.current);
        if (kHasFields && from.state >= 0) {
            ::new (At{&this->GetFields()}) Fields(static_cast<Fields&&>(from.GetFields()));
            if (!kTrivialFields) from.GetFields().~Fields();
        }
        this->CopyOpenRegionsFrom(from);
        this->state = from.state;
        from.state = kMovedFrom;
    }

    template <class OtherBase>
    void CopyFrom(const Engine<OtherBase, P>& from) {
        if (from.state != kUnstarted) Refuse(from.state == kMovedFrom ? Cause::Empty : Cause::CopiedAfterStart);
        Fields& original = const_cast<Engine<OtherBase, P>&>(from).GetFields();
        detail::CheckBeforeCopy(original, static_cast<FieldTypes<Fields>*>(nullptr));
        const Fields& first_values = original;
        if (kHasFields) ::new (At{&this->GetFields()}) Fields(first_values);
        this->state = kUnstarted;
    }
};

}  // namespace detail
}  // namespace movenext

#endif
