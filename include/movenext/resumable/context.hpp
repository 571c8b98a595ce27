// What the usual macros find in a Resumable's body: a smaller form of machine/context.hpp.
#ifndef MOVENEXT_RESUMABLE_CONTEXT_HPP
#define MOVENEXT_RESUMABLE_CONTEXT_HPP

#include <movenext/regions/try.hpp>
#include <movenext/resumable/checks.hpp>
#include <movenext/resumable/resumable.hpp>

namespace movenext {
namespace detail {

// What Step returns: T() unless the body yields a value. Null counts as no value, as in C#.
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

[[noreturn]] MOVENEXT_DETAIL_COLD_UNLESS_SMALLER void RefuseStep(StepState state, uint16_t line) {
    if (state == StepState::MovedFrom) RefuseAt(Cause::Empty, line);
    if (MOVENEXT_DETAIL_DROPS_LABELS && state <= StepState::Last) RefuseAt(Cause::LocalCrossesYield, line);
    RefuseAt(Cause::Running, line);
}

// For a state at which the body has no label.
MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER StepState RequireDone(StepState state, uint16_t line) {
    if (state < StepState::Finished) RefuseStep(state, line);
    return state;
}

// The marks of a step's body: see machine/assumptions.hpp.
enum : size_t { kStepHasSwitch = 1, kStepHasTry = 2, kStepHasChildren = 4, kStepHasRace = 8, kStepHasInputs = 16 };

// The body's `movenext_context`. ResumeContext describes the functions that the usual macros call.
//
// The body is inlined twice: to step and to unwind. `stopping` is a constant in each copy, so the second copy is little
// more than the finally blocks.
struct StepContext {
    static constexpr bool kSharesLabels = true;

    MOVENEXT_DETAIL_INLINE StepContext(StepCore& its_core, int state, int outer_label, size_t body_marks,
                                       uint16_t begin_line, bool stops)
        : core(its_core), target(state), label(outer_label), marks(body_marks), line(begin_line), stopping(stops) {}

    MOVENEXT_DETAIL_INLINE BodyResult Fail(Cause cause) const { RefuseAt(cause, line); }
    MOVENEXT_DETAIL_INLINE BodyResult FailInPart() const {
        return (marks & kStepHasTry) != 0 ? Fail(Cause::GotoOutOfTry) : BodyResult(Outcome::Ended);
    }
    MOVENEXT_DETAIL_INLINE bool IsLeaving() const { return false; }
    MOVENEXT_DETAIL_INLINE void EnterRegion() { entering = true; }

    // Keeps StepAll awake. Called wherever work can end: at the start of a wait, at a plain yield and at the body's
    // end. StepAll cannot step a body that has inputs.
    MOVENEXT_DETAIL_INLINE void NoteActivity() const {
        if ((marks & kStepHasInputs) == 0 && !stopping) MaySleep() = false;
    }
    // Before a yield that is part of a wait.
    MOVENEXT_DETAIL_INLINE bool NotePolling() { return is_polling = true; }

    template <class Machine, class Scope>
    MOVENEXT_DETAIL_INLINE BodyResult Suspend(Machine& machine, Scope& /*scope*/, uint32_t /*line*/, Outcome /*why*/) {
        if ((marks & kStepHasSwitch) != 0) {
            NoteOuterLabel(machine.head, Scope::kOutermost != 0 ? int{Scope::kOutermost} : machine.state);
        }
        if (Scope::kTry != 0) NoteNeedsStop(machine.head);
        if (!is_polling) NoteActivity();
        next = static_cast<StepState>(machine.state);
        return BodyResult(Outcome::Yielded);
    }

    MOVENEXT_DETAIL_INLINE BodyResult Leave() { return Stop(StepState::Finished); }

    // `default` takes every state that is not a yield's, which saves each step a test.
    MOVENEXT_DETAIL_INLINE BodyResult OnDefaultLabel() {
        label_not_found = SearchesForLabel() && target <= static_cast<int>(StepState::Last);
        if (label_not_found || stopping) return BodyResult(Outcome::Ended);
        next = static_cast<StepState>(target);
        if (MOVENEXT_DETAIL_EXCEPTIONS) core.state = next;  // a refusal leaves the routine as it was
        is_detached = true;
        next = RequireDone(next, line);
        is_detached = false;
        if (MOVENEXT_DETAIL_EXCEPTIONS) core.state = StepState::Running;
        return BodyResult(Outcome::Ended);
    }

    MOVENEXT_DETAIL_INLINE BodyResult Stop(StepState at) {
        NoteActivity();
        next = at;
        unwind_label = InnermostOpenLabel();
        return BodyResult(Outcome::Yielded);
    }

    // Whether the body's switch may be given a label that lies inside a CO_SWITCH.
    MOVENEXT_DETAIL_INLINE bool SearchesForLabel() const {
        return (marks & kStepHasSwitch) != 0 && (stopping || !kKeepsOuterLabel);
    }

    // The label at which unwinding goes on, or 0 if nothing is open.
    MOVENEXT_DETAIL_INLINE uint8_t InnermostOpenLabel() const {
        return call_label != 0 ? call_label : static_cast<uint8_t>(part >> 16);
    }

    StepCore& core;
    int target;
    int label;
    size_t marks;
    uint16_t line;
    bool stopping;

    StepState next = StepState::Finished;  // the state after this step
    StepCore::Unwinder unwinder = nullptr;
    int32_t part = 0;
    uint8_t unwind_label = 0;  // where unwinding goes on once the body has returned
    uint8_t call_label = 0;    // of the call or race whose children are running
    Jump jump = Jump::Break;
    uint16_t jumps = 0;
    bool entering = false;
    bool label_not_found = false;
    bool is_polling = false;
    bool has_waited = false;    // for a lock
    bool is_detached = false;   // the step must not touch the object again
    bool is_unlocking = false;  // at the end of a CO_LOCK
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

// The functions of regions/try.hpp. A Resumable's finally block cannot wait, so the context holds all their state.

template <class Scope>
MOVENEXT_DETAIL_INLINE void BeginPart(StepContext& context) {
    context.part = Scope::kPart;
}

MOVENEXT_DETAIL_INLINE void ArriveAtTry(StepContext& context, int depth) {
    if (!context.stopping) MOVENEXT_DETAIL_UNREACHABLE();
    SetJump(context, depth, Jump::Leave);
}

template <class Scope>
MOVENEXT_DETAIL_INLINE Jump EndTry(StepContext& context) {
    constexpr unsigned kOwn = JumpAt(Scope::kFinallies, Jump::Leave);
    context.part = Scope::kPart;
    if (context.stopping && !Scope::kInHandler) return Jump::Leave;
    const unsigned jump = context.jumps & kOwn;
    context.jumps = static_cast<uint16_t>(context.jumps & ~kOwn);
    return static_cast<Jump>(jump / JumpAt(Scope::kFinallies, Jump::Break));
}

template <class Context, size_t = sizeof(If<is_same<Context, StepContext>::value, NoCatchInStep<Context>, char>)>
bool IsNextClause(Context& context);

}  // namespace detail
}  // namespace movenext

#endif
