// One step of a Resumable, and the unwinding of its body.
#ifndef MOVENEXT_RESUMABLE_DRIVER_HPP
#define MOVENEXT_RESUMABLE_DRIVER_HPP

#include <movenext/machine/features.hpp>
#include <movenext/resumable/checks.hpp>
#include <movenext/resumable/context.hpp>
#include <movenext/resumable/inputs.hpp>

namespace movenext {
namespace detail {

// Takes the place of a feature's Sites, to check each yield's number.
struct StepSites {
    template <class Fields, int State, class Scope, int Line, class Text>
    MOVENEXT_DETAIL_INLINE static void Note(const Site<Fields, State, Scope, Line, Text>* /*site*/) {
        static_assert(State <= static_cast<int>(StepState::Last),
                      "a Resumable has at most 249 yields, waits, tries and switches, and a call or a lock counts "
                      "twice: move some into a child");
    }
    template <class Fields, int Number, uint32_t Name, size_t = sizeof(NoSlotInStep<Fields>)>
    static void Note(const SlotSite<Fields, Number, Name>* site);
    static void Note(const void* region);
};

// An exception ends the routine.
struct ExceptionGuard {
    MOVENEXT_DETAIL_INLINE ~ExceptionGuard() {
        if (!MOVENEXT_DETAIL_EXCEPTIONS || core == nullptr || context.is_detached) return;
        core->state = StepState::Finished;
        ChangeFlags(core->flags, kLocked, 0);  // the exception ends the caller too
    }
    StepCore* core;
    const StepContext& context;
};

// The function that a stop calls to unwind the body.
template <class Driver, class Inputs, bool Unwinds, bool HasInputs = !Inputs::kIsEmpty>
struct UnwinderOf {
    static void Nothing(StepCore& /*core*/, uint8_t /*label*/) {}
    MOVENEXT_DETAIL_INLINE static constexpr StepCore::Unwinder Get() { return &Nothing; }
};
template <class Driver, class Inputs>
struct UnwinderOf<Driver, Inputs, true, false> {
    MOVENEXT_DETAIL_INLINE static constexpr StepCore::Unwinder Get() { return &Driver::template Unwind<>; }
};
template <class Driver, class Inputs>
struct UnwinderOf<Driver, Inputs, true, true> {
    MOVENEXT_DETAIL_INLINE static constexpr StepCore::Unwinder Get() {
        return &Inputs::template UnwindWithDefaults<Driver>;
    }
};

// Runs the body of `Class`. `Outer` is the lambda that returns the body.
template <class Class, class Result, class Yielded, class Inputs, long Line, class Outer>
struct StepDriver {
    using Machine = StepMachine<Result, Yielded>;
    using Body = decltype(declval<Outer&>()({}, {}, {}, {}));
    static constexpr size_t kMarks = MarksOf<Outer, Body>::value;
    static constexpr bool kHasTry = (kMarks & kStepHasTry) != 0;
    static constexpr bool kHasSwitch = (kMarks & kStepHasSwitch) != 0;
    static constexpr bool kUnwinds = kHasTry || (kMarks & kStepHasChildren) != 0;
    static constexpr bool kStops = kHasTry || (kMarks & kStepHasRace) != 0;
    static constexpr uint16_t kLine = PackedLine(Line);
    static_assert(!kHasTry || ComesFirstIn<Resumable<Result>, Class>::value,
                  "in a class with a CO_TRY or a CO_LOCK, put Resumable before other bases: an assignment would change "
                  "them before the finally blocks run");
    static_assert(!kHasTry || Inputs::kHaveDefaults,
                  "a stop has no input, so a Step with a CO_TRY or a CO_LOCK takes values or const references whose "
                  "types have default constructors: keep other things in members");

    MOVENEXT_DETAIL_INLINE static Yielded Step(StepHead<Result>& head, const Inputs& inputs, const Body& body) {
        using Unwinder = UnwinderOf<StepDriver, Inputs, kUnwinds>;
        if (NeedsBodyCheck<Class>::value && !NoteBody<Line>(head, Unwinder())) RefuseAt(Cause::TwoBodies, kLine);
        if (kHasTry) ClearWaitFlags(head);
        const StepState state = head.state;
        const StepState label = kHasSwitch && IsSuspended(state) ? OuterLabel(head) : state;
        StepContext context(head, static_cast<int>(state), static_cast<int>(label),
                            kMarks | (Inputs::kIsEmpty ? 0U : size_t{kStepHasInputs}), kLine, false);
        if (kUnwinds) context.unwinder = Unwinder::Get();
        if (kHasTry) NoteUnwinder(head, context.unwinder);  // again, since a copy may have cleared it
        Machine machine = {head, {}, 0};
        head.state = StepState::Running;
        ExceptionGuard guard = {&head, context};
        Run(body, machine, context, inputs, BoolConstant<kStops && MOVENEXT_DETAIL_EXCEPTIONS>());
        if (kHasTry && context.unwind_label != 0) inputs.template Unwind<StepDriver>(head, context.unwind_label);
        guard.core = nullptr;
        if (context.is_detached) return machine.current.Take();

        MarkUsed<Stops, Class>(BoolConstant<kStops>());
        if (!kStops && !ProgramUses<Stops>()) {
            head.state = context.next;
        } else {
            kUnwinds ? EndStep(head, context.next, Unwinder()) : EndStep(head, context.next);
        }
        return machine.current.Take();
    }

    // Enters the body at each call and try that is open, from the inside out.
    template <class... Values>
    MOVENEXT_DETAIL_FOR_STOPS static void Unwind(StepCore& core, uint8_t label, Values&&... values) {
        const Inputs inputs(Rank<0>(), values...);
        using Self = Class*;  // a cast of this form may pass through a private base
        auto& head = static_cast<StepHead<Result>&>(core);
        using TheClosure = Closure<Body, kMarks + 1>;
        const TheClosure closure = {decltype(closure.words)(Self(static_cast<Resumable<Result>*>(RawAddressOf(head))))};
        do {
            StepContext context(core, label, label, kMarks, kLine, true);
            Machine machine = {head, {}, 0};
            Run(closure.body, machine, context, inputs, BoolConstant<kHasTry && MOVENEXT_DETAIL_EXCEPTIONS>());
            label = context.unwind_label;
        } while (kHasTry && label != 0);
    }

private:
    // The body's switch lacks the labels inside a CO_SWITCH, so this counts down to the label of that CO_SWITCH.
    MOVENEXT_DETAIL_INLINE static void Run(const Body& body, Machine& machine, StepContext& context,
                                           const Inputs& inputs, false_type /*may_throw*/) {
        for (int label = context.label;; context.label = --label, context.label_not_found = false) {
            MOVENEXT_DETAIL_KEEP_LABEL(context);
            inputs.template RunBody<BodyResult>(body, machine, context);
            if (!context.SearchesForLabel() || !context.label_not_found) return;
        }
    }

#if MOVENEXT_DETAIL_EXCEPTIONS
    // As in C#, what a finally block throws replaces the exception before it.
    MOVENEXT_DETAIL_INLINE static void Run(const Body& body, Machine& machine, StepContext& context,
                                           const Inputs& inputs, true_type /*may_throw*/) {
        try {
            Run(body, machine, context, inputs, false_type());
        } catch (...) {
            if (!context.is_detached && context.InnermostOpenLabel() != 0) {
                inputs.template Unwind<StepDriver>(machine.head, context.InnermostOpenLabel());
            }
            throw;
        }
    }
#endif
};

// The left side of the `<<` in CO_BEGIN_STEP.
template <class Class, class Result, class Yielded, class Inputs, long Line>
struct StepStart {
    template <class Outer>
    MOVENEXT_DETAIL_INLINE Yielded operator<<(Outer outer) const {
        return StepDriver<Class, Result, Yielded, Inputs, Line, Outer>::Step(head, inputs, outer({}, {}, {}, {}));
    }

    StepHead<Result>& head;
    Inputs inputs;
};

// The types of a body, from `this` and the declared types of Step's parameters.
template <class This, class... Declared>
struct StepTypes {
    using Class = Unreferenced<decltype(*declval<This>())>;
    using Own = StepOf<Class, Declared...>;
    static_assert(Own::kExists, "CO_BEGIN_STEP goes in a public function named Step, and lists all of its parameters");
    using Inputs = IndexedStepInputs<typename IndicesBelow<sizeof...(Declared)>::Type, Declared...>;

    template <class Result>
    static StepMachine<Result, typename Own::Type>& MachineOf(Resumable<Result>* self);
    static void MachineOf(const void* self);  // so that CO_BEGIN_STEP can say what is wrong

    template <long Line, class Result>
    MOVENEXT_DETAIL_INLINE static StepStart<Class, Result, typename Own::Type, Inputs, Line> Begin(
        Resumable<Result>* self, StepInput<Declared>... inputs) {
        return {Access::Inside(*self), Inputs(Rank<0>(), inputs...)};
    }
};

}  // namespace detail
}  // namespace movenext

#endif
