// The parts of a call or a race: a child, a condition, and a list of them.
#ifndef MOVENEXT_RESUMABLE_PARTS_HPP
#define MOVENEXT_RESUMABLE_PARTS_HPP

#include <movenext/resumable/context.hpp>
#include <movenext/resumable/inputs.hpp>

namespace movenext {
namespace detail {

template <class Result>
MOVENEXT_DETAIL_INLINE StepHead<Result>& StepHeadOf(Resumable<Result>& child) {
    return Access::Inside(child);
}
template <class Child>
using HeadOfChild = decltype(detail::StepHeadOf(declval<Child&>()));

template <class Object>
MOVENEXT_DETAIL_INLINE bool Contains(Object& object, const volatile void* address) {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(RawAddressOf(object)) < sizeof object;
}

// One step of a child, whose value the parent yields. Run() is false once the child has ended.
template <class Inputs, class Child>
struct ChildStep {
    using WithAll = typename Inputs::template StepWithAll<Child>;
    using Chosen = If<WithAll::kExists, WithAll, StepOf<Child>>;
    using Yielded = typename Chosen::Type;
    static_assert(Chosen::kExists, "a child needs a public Step that takes this Step's parameters, or none");

    template <class Parent>
    MOVENEXT_DETAIL_INLINE static bool Run(Parent& /*parent*/, const Inputs& inputs, Child& child, true_type /*void*/) {
        inputs.template Step<void>(child, BoolConstant<WithAll::kExists>());
        return StepHeadOf(child).state < StepState::Finished;
    }

    template <class Parent>
    MOVENEXT_DETAIL_INLINE static bool Run(StepValue<Parent>& parent, const Inputs& inputs, Child& child,
                                           false_type /*void*/) {
        static_assert(is_convertible<Yielded, Parent>::value,
                      "a parent yields what its child yields: make this Step return that type");
        auto value = inputs.template Step<Yielded>(child, BoolConstant<WithAll::kExists>());
        if (StepHeadOf(child).state >= StepState::Finished) return false;
        parent.Put(detail::move(value));
        return true;
    }
};

// Resets a child that may have been stepped by hand. Refuses a child that is locked or running.
MOVENEXT_DETAIL_FOR_STOPS inline void RestartChild(StepCore& child, uint16_t line) {
    if (ProgramUses<SharedChildren>() && (IsLocked(child.flags) || IsRunning(child.state)))
        RefuseAt(Cause::ChildInUse, line);
    StopStep(child, StepState::RunningThenRestart);
}

// The parent has no room for a child's address, so it evaluates the child's expression in every step. `IsName`: the
// expression is a plain name, so always the same child. `IsOwn`: it names a member of the parent.
template <class Child, bool IsName, bool IsOwn>
struct ChildPart {
    static_assert(Has<HeadOfChild, Child>::value,
                  "a child is an object with a public base Resumable<>: for a pointer, write *pointer");
    static constexpr int kChildren = 1;
    static constexpr bool kIsShared = IsName && !IsOwn;
    template <class Inputs>
    using Yields = BoolConstant<!is_same<typename ChildStep<Inputs, Child>::Yielded, void>::value>;

    // A parent locks its own member only to keep others out. Waiting for that lock would slow every call.
    MOVENEXT_DETAIL_INLINE static bool MayQueue() { return !IsOwn; }
    MOVENEXT_DETAIL_INLINE static bool UsesLock() {
        MarkUsed<SharedChildren, Child>(BoolConstant<!IsOwn>());
        MarkUsed<Stops, Child>(BoolConstant<!IsOwn>());
        return !IsOwn || ProgramUses<SharedChildren>();
    }
    MOVENEXT_DETAIL_INLINE bool IsFree(bool has_waited) const {
        return IsOwn || detail::IsFree(Core().flags, has_waited);
    }
    MOVENEXT_DETAIL_INLINE static bool Holds() { return false; }
    MOVENEXT_DETAIL_INLINE void Restart(uint16_t line) const { RestartChild(Core(), line); }
    MOVENEXT_DETAIL_INLINE void Lock() const {
        if (UsesLock()) AcquireLock(Core().flags);
    }
    MOVENEXT_DETAIL_INLINE void Check(uint16_t line) const {
        if (!IsName && MOVENEXT_DETAIL_UNLIKELY(!IsLocked(Core().flags))) RefuseAt(Cause::ChildChanged, line);
    }
    template <class Machine, class Inputs, class Step = ChildStep<Inputs, Child>>
    MOVENEXT_DETAIL_INLINE bool Ends(Machine& parent, const Inputs& inputs) const {
        return !Step::Run(parent.current, inputs, *child, is_same<typename Step::Yielded, void>());
    }
    // Unlocks first, since a finally block may throw. A stop does nothing to a child that has ended.
    MOVENEXT_DETAIL_INLINE void End(bool stops) const {
        // A member that has ended has no flag to keep, and a store is less code than a change of one bit.
        if (UsesLock())
            IsOwn && !stops && MOVENEXT_DETAIL_FOR_SPEED ? void(Core().flags = kNoFlags) : ReleaseLock(Core().flags);
        if (stops) StopStep(Core(), StepState::RunningThenStop);
    }

    MOVENEXT_DETAIL_INLINE StepCore& Core() const { return StepHeadOf(*child); }

    Child* child;
};

// `Test` is a lambda, so that a condition is evaluated only in its turn.
template <class Test>
struct ConditionPart {
    static constexpr int kChildren = 0;
    static constexpr bool kIsShared = false;
    template <class Inputs>
    using Yields = false_type;

    MOVENEXT_DETAIL_INLINE static bool MayQueue() { return false; }
    MOVENEXT_DETAIL_INLINE static bool IsFree(bool /*has_waited*/) { return true; }
    MOVENEXT_DETAIL_INLINE bool Holds() const { return test(); }
    MOVENEXT_DETAIL_INLINE static void Restart(uint16_t /*line*/) {}
    MOVENEXT_DETAIL_INLINE static void Lock() {}
    MOVENEXT_DETAIL_INLINE static void Check(uint16_t /*line*/) {}
    template <class Machine, class Inputs>
    MOVENEXT_DETAIL_INLINE bool Ends(Machine& /*parent*/, const Inputs& /*inputs*/) const {
        return test();
    }
    MOVENEXT_DETAIL_INLINE static void End(bool /*stops*/) {}

    Test test;
};

// `Probe` is a lambda that names the child, and so is empty unless the child is a member.
template <class Text, class Declared, class Child, class Probe>
MOVENEXT_DETAIL_INLINE
    ChildPart<Child, Text::kIsName, Text::kIsName && !is_reference<Declared>::value && !is_empty<Probe>::value>
    AsChild(Child* child, Probe /*probe*/) {
    return {child};
}
template <class Test>
MOVENEXT_DETAIL_INLINE ConditionPart<Test> AsCondition(Test test) {
    return {test};
}

// A list of parts. Each function applies the matching function of every part, in order.
template <class... Each>
struct Parts {
    static constexpr int kCount = 0, kChildren = 0;
    static constexpr bool kIsShared = false;
    template <class Inputs>
    using Yields = false_type;

    MOVENEXT_DETAIL_INLINE static bool MayQueue() { return false; }
    MOVENEXT_DETAIL_INLINE static bool AreFree(bool /*has_waited*/) { return true; }
    template <class Winner>
    MOVENEXT_DETAIL_INLINE static bool AnyConditionHolds(Winner& /*winner*/, int /*index*/) {
        return false;
    }
    MOVENEXT_DETAIL_INLINE static void Restart(uint16_t /*line*/) {}
    MOVENEXT_DETAIL_INLINE static void Lock() {}
    MOVENEXT_DETAIL_INLINE static void Check(uint16_t /*line*/) {}
    template <class Machine, class Inputs, class Winner>
    MOVENEXT_DETAIL_INLINE static bool StepUntilOneEnds(Machine& /*parent*/, const Inputs& /*inputs*/,
                                                        Winner& /*winner*/, int /*index*/) {
        return false;
    }
    MOVENEXT_DETAIL_INLINE static void End(bool /*stops*/) {}
};

template <class First, class... Rest>
struct Parts<First, Rest...> {
    static constexpr int kCount = 1 + sizeof...(Rest), kChildren = First::kChildren + Parts<Rest...>::kChildren;
    static constexpr bool kIsShared = First::kIsShared || Parts<Rest...>::kIsShared;
    template <class Inputs>
    using Yields =
        BoolConstant<First::template Yields<Inputs>::value || Parts<Rest...>::template Yields<Inputs>::value>;

    MOVENEXT_DETAIL_INLINE explicit Parts(First head, Rest... tail) : first(head), rest(tail...) {}

    MOVENEXT_DETAIL_INLINE bool MayQueue() const { return first.MayQueue() || rest.MayQueue(); }
    MOVENEXT_DETAIL_INLINE bool AreFree(bool has_waited) const {
        return first.IsFree(has_waited) && rest.AreFree(has_waited);
    }
    template <class Winner>
    MOVENEXT_DETAIL_INLINE bool AnyConditionHolds(Winner&& winner, int index = 0) const {
        if (!first.Holds()) return rest.AnyConditionHolds(winner, index + 1);
        winner = static_cast<Unreferenced<Winner>>(index);
        return true;
    }
    MOVENEXT_DETAIL_INLINE void Restart(uint16_t line) const { first.Restart(line), rest.Restart(line); }
    MOVENEXT_DETAIL_INLINE void Lock() const { first.Lock(), rest.Lock(); }
    MOVENEXT_DETAIL_INLINE void Check(uint16_t line) const { first.Check(line), rest.Check(line); }
    template <class Machine, class Inputs, class Winner>
    MOVENEXT_DETAIL_INLINE bool StepUntilOneEnds(Machine& parent, const Inputs& inputs, Winner& winner,
                                                 int index = 0) const {
        if (!first.Ends(parent, inputs)) return rest.StepUntilOneEnds(parent, inputs, winner, index + 1);
        winner = static_cast<Winner>(index);
        return true;
    }
    MOVENEXT_DETAIL_INLINE void End(bool stops) const {
        MOVENEXT_DETAIL_TRY {
            first.End(stops);
        } MOVENEXT_DETAIL_CATCH_ALL {
            rest.End(stops);
            MOVENEXT_DETAIL_RETHROW;
        }
        rest.End(stops);
    }

    First first;
    Parts<Rest...> rest;
};

// The first argument lets a macro put a comma before each part.
template <class... Each>
MOVENEXT_DETAIL_INLINE Parts<Each...> PartsOf(int /*unused*/, Each... each) {
    return Parts<Each...>(each...);
}

}  // namespace detail
}  // namespace movenext

#endif
