// One step of a Resumable. The body is made of the usual macros, so this gives them what they name, in a smaller form.
#ifndef MOVENEXT_RESUMABLE_DRIVER_HPP
#define MOVENEXT_RESUMABLE_DRIVER_HPP

#include <movenext/machine/features.hpp>
#include <movenext/machine/program.hpp>
#include <movenext/resumable/inputs.hpp>
#include <movenext/resumable/no_regions.hpp>
#include <movenext/resumable/resumable.hpp>

namespace movenext {
namespace detail {

// What the step will return. Unless it yields a value that is T(), and null counts as no value, as in C#.
template <class T>
struct StepValue {
    static_assert(!is_reference<T>::value && is_default_constructible<T>::value,
                  "a step that yields nothing returns T(), so Step returns void, a pointer or a value with a default "
                  "constructor");

    template <class Null = nullptr_t, Require<is_same<Null, nullptr_t>::value> = 0>
    MOVENEXT_DETAIL_INLINE void Put(Null /*nothing*/ = nullptr) {}
    MOVENEXT_DETAIL_INLINE void Put(CopiedIn<T> next) { value = next; }
    MOVENEXT_DETAIL_INLINE void Put(MovedIn<T> next) { value = static_cast<T&&>(next); }
    MOVENEXT_DETAIL_INLINE T Take() { return static_cast<T&&>(value); }

    T value;
};

template <>
struct StepValue<void> {
    MOVENEXT_DETAIL_INLINE void Put(nullptr_t /*nothing*/ = nullptr) {}
    template <class Value>
    void Put(const Value& /*next*/) {
        static_assert(Never<Value>::value, "Step returns void: write CO_YIELD(), or make it return what it yields");
    }
    MOVENEXT_DETAIL_INLINE void Take() {}
};

// The body's `movenext_machine`.
template <class Result, class Yielded>
struct StepMachine {
    static constexpr bool kHasResult = !is_same<Result, void>::value;

    StepHead<Result>& head;
    StepValue<Yielded> current;
    int state;  // a yield puts its number here
};

// Why a step is refused in a state for which the body has no label.
[[noreturn]] MOVENEXT_DETAIL_COLD inline void RefuseStep(StepState state) {
    Refuse(state == StepState::Running     ? Cause::Running
           : state == StepState::MovedFrom ? Cause::Empty
                                           : Cause::LocalCrossesYield);
}

MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER void RequireDone(StepState state) {
    if (state < StepState::Finished) RefuseStep(state);
}

// The body's `movenext_context`. ResumeContext describes the functions that the macros call.
struct StepContext {
    static constexpr bool kSharesLabels = true;

    MOVENEXT_DETAIL_INLINE static BodyResult Fail(Cause cause) { Refuse(cause); }
    MOVENEXT_DETAIL_INLINE static BodyResult FailInPart() { return BodyResult(Outcome::Ended); }
    MOVENEXT_DETAIL_INLINE bool Leaves() const { return false; }
    MOVENEXT_DETAIL_INLINE void EnterRegion() { entering = true; }

    // The machine has one byte for the label of the body's switch. A CO_SWITCH looks for the state itself.
    template <class Machine, class Scope>
    MOVENEXT_DETAIL_INLINE BodyResult Suspend(Machine& machine, Scope& /*scope*/, uint32_t /*line*/, Outcome /*why*/) {
        const int outer_label = Scope::kOutermost != 0 ? int{Scope::kOutermost} : machine.state;
        if (has_switch) machine.head.outer_label = static_cast<StepState>(outer_label);
        return Stop(static_cast<StepState>(machine.state));
    }

    MOVENEXT_DETAIL_INLINE BodyResult Leave() { return Stop(StepState::Finished); }

    // At the body's `default`, which takes every state that is not a yield's. That saves each step a test.
    MOVENEXT_DETAIL_INLINE BodyResult Miss() {
        next = static_cast<StepState>(target);
        RequireDone(next);
        return BodyResult(Outcome::Ended);
    }

    MOVENEXT_DETAIL_INLINE BodyResult Stop(StepState at) {
        next = at;
        return BodyResult(Outcome::Yielded);
    }

    StepState next;  // the state after this step
    int target;
    int label;
    bool has_switch;
    bool entering;
    int32_t part;
};

// A Resumable has nothing to close when a CO_SWITCH is left.
struct NoLevel {
    MOVENEXT_DETAIL_INLINE operator int() const { return 0; }
};
MOVENEXT_DETAIL_INLINE NoLevel GuardSwitch(StepContext& context, NoLevel /*outer*/, int /*outer_number*/,
                                           int /*number*/, int /*index*/) {
    context.label = context.target;
    MOVENEXT_DETAIL_KEEP_LABEL(context);
    return {};
}

// Stands where a feature's Sites would, since that is told the number of each yield.
struct StepSites {
    template <class Fields, int State, class Scope, int Line, class Text>
    MOVENEXT_DETAIL_INLINE static void Note(const Site<Fields, State, Scope, Line, Text>* /*site*/) {
        static_assert(State <= static_cast<int>(StepState::Last),
                      "a Resumable has at most 250 yields, waits, calls and switches: move some into a child");
    }
    template <class Fields, int Number, uint32_t Name, size_t = sizeof(NoSlotInStep<Fields>)>
    static void Note(const SlotSite<Fields, Number, Name>* site);
};

// A class has one state, so two bodies would resume at each other's yields. A second defines this function again.
template <class Class, long Line>
struct OnlyBodyOf {
    friend void A_class_has_only_one_CO_BEGIN_STEP(TypeList<Class> /*owner*/) {}
};

// The one store at the end of a step, which an exception passes too. From it the compiler can tell a child's state on
// each way out, and so joins the child's step to what its parent does next.
struct StoreState {
    MOVENEXT_DETAIL_INLINE ~StoreState() { state = next; }
    StepState& state;
    const StepState& next;
};

// The left side of the `<<` in CO_BEGIN_STEP.
template <class Result, class Yielded, class Inputs>
struct StepDriver {
    template <class Outer>
    MOVENEXT_DETAIL_INLINE Yielded operator<<(Outer outer) const {
        const auto body = outer({});
        constexpr bool kHasSwitch = sizeof body > sizeof outer;
        const StepState state = head.state;
        const StepState label = kHasSwitch && state <= StepState::Last ? head.outer_label : state;
        StepContext context = {
            StepState::Finished, static_cast<int>(state), static_cast<int>(label), kHasSwitch, false, 0};
        MOVENEXT_DETAIL_KEEP_LABEL(context);
        StepMachine<Result, Yielded> machine = {head, {}, 0};
        {
            const StoreState guard = {head.state, context.next};
            head.state = StepState::Running;
            inputs.template RunBody<BodyResult>(body, machine, context);
        }
        return machine.current.Take();
    }

    StepHead<Result>& head;
    Inputs inputs;
};

// The types of a body, from `this` and the declared types of Step's parameters.
template <class This, class... Declared>
struct StepTypes {
    using Own = StepOf<Unreferenced<decltype(*declval<This>())>, Declared...>;
    static_assert(Own::kExists, "CO_BEGIN_STEP goes in a public function named Step, and lists all of its parameters");
    using Inputs = IndexedStepInputs<typename IndicesBelow<sizeof...(Declared)>::Type, Declared...>;

    template <class Result>
    static StepMachine<Result, typename Own::Type>& MachineOf(Resumable<Result>* self);
    static void MachineOf(const void* self);  // so that CO_BEGIN_STEP can say what is wrong

    template <class Result>
    MOVENEXT_DETAIL_INLINE static StepDriver<Result, typename Own::Type, Inputs> Begin(Resumable<Result>* self,
                                                                                       StepInput<Declared>... inputs) {
        return {Access::Inside(*self), Inputs(Rank<0>(), inputs...)};
    }
};

}  // namespace detail
}  // namespace movenext

#endif
