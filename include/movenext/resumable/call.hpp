// CO_CALL(child, arguments...): builds a Resumable that is a member of this one anew, and runs it to its end.
#ifndef MOVENEXT_RESUMABLE_CALL_HPP
#define MOVENEXT_RESUMABLE_CALL_HPP

#include <movenext/resumable/macros.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

template <class Result>
MOVENEXT_DETAIL_INLINE StepHead<Result>& StepHeadOf(Resumable<Result>& child) {
    return Access::Inside(child);
}

// The old child is destroyed before the new one reads its arguments, so none may be a part of it.
template <class Child, class Argument>
MOVENEXT_DETAIL_INLINE bool IsPartOf(Child& child, Argument& argument, true_type /*is_lvalue*/) {
    const auto offset = reinterpret_cast<uintptr_t>(&reinterpret_cast<const volatile char&>(argument)) -
                        reinterpret_cast<uintptr_t>(RawAddressOf(child));
    return offset < sizeof(Child);
}
template <class Child, class Argument>
MOVENEXT_DETAIL_INLINE bool IsPartOf(Child& /*child*/, Argument& /*moved_out*/, false_type /*is_lvalue*/) {
    return false;
}
#if MOVENEXT_DETAIL_GNU
// A `static const` member often has no definition, so an optimised build must not need its address.
// This one is not forced inline: inside a body, g++ would answer that nothing is constant (see lost_locals.hpp).
template <class Child, class Argument,
          Require<is_scalar<Argument>::value && !is_same<volatile Argument, Argument>::value> = 0>
inline bool IsPartOf(Child& child, const Argument& argument, true_type is_lvalue) {
    return !__builtin_constant_p(argument) && detail::IsPartOf(child, const_cast<Argument&>(argument), is_lvalue);
}
#endif

// If a child's constructor throws, its parent will still destroy it, so a default child takes its place.
template <class Child, bool MayThrow>
struct ReplacementGuard {
    MOVENEXT_DETAIL_INLINE explicit ReplacementGuard(Child& /*child*/) {}
    MOVENEXT_DETAIL_INLINE void Dismiss() {}
};

template <class Child>
struct ReplacementGuard<Child, true> {
    static_assert(is_default_constructible<Child>::value,
                  "CO_CALL needs a child to leave behind if this constructor throws: make it noexcept, or add a "
                  "default constructor");

    MOVENEXT_DETAIL_INLINE explicit ReplacementGuard(Child& child) : address(RawAddressOf(child)) {}
    MOVENEXT_DETAIL_INLINE ~ReplacementGuard() {
        if (address != nullptr) ::new (At{address}) Child();
    }
    MOVENEXT_DETAIL_INLINE void Dismiss() { address = nullptr; }

    void* address;
};

// In place, so that a child may point into itself, and needs no assignment. Rvalue arguments arrive here by value.
template <class Child, class... Arguments>
MOVENEXT_DETAIL_INLINE void RebuildChild(Child& child, Arguments... arguments) {
    bool overlaps = false;
    const bool each[] = {false, (overlaps |= detail::IsPartOf(child, arguments, is_lvalue_reference<Arguments>()))...};
    (void)each;
    if (MOVENEXT_DETAIL_UNLIKELY(overlaps)) Refuse(Cause::ArgumentInChild);

    constexpr bool kMayThrow = !noexcept(Child(declval<Arguments>()...));
    child.~Child();
    ReplacementGuard<Child, kMayThrow && MOVENEXT_DETAIL_EXCEPTIONS> guard(child);
    ::new (At{RawAddressOf(child)}) Child(static_cast<Arguments&&>(arguments)...);
    guard.Dismiss();
}

template <class Child, class... Arguments>
MOVENEXT_DETAIL_INLINE void BeginCall(Child& child, Arguments&&... arguments) {
    StepHeadOf(child).RequireIdle();
    detail::RebuildChild<Child, Arguments...>(child, static_cast<Arguments&&>(arguments)...);
}

// One step of a child. Both forms are false when it has ended, and until then the parent yields what the child does.
template <class Inputs, class Child>
struct ChildStep {
    using WithAll = typename Inputs::template StepWithAll<Child>;
    using Chosen = If<WithAll::kExists, WithAll, StepOf<Child>>;
    using Yielded = typename Chosen::Type;
    static_assert(Chosen::kExists, "CO_CALL needs a child whose public Step takes this Step's parameters, or none");

    template <class Parent>
    MOVENEXT_DETAIL_INLINE static bool Take(Parent& /*parent*/, const Inputs& inputs, Child& child,
                                            true_type /*void*/) {
        inputs.template Step<void>(child, BoolConstant<WithAll::kExists>());
        return StepHeadOf(child).state < StepState::Finished;
    }

    template <class Parent>
    MOVENEXT_DETAIL_INLINE static bool Take(StepValue<Parent>& parent, const Inputs& inputs, Child& child,
                                            false_type /*void*/) {
        static_assert(is_convertible<Yielded, Parent>::value,
                      "CO_CALL yields what its child yields: make this Step return that type");
        auto value = inputs.template Step<Yielded>(child, BoolConstant<WithAll::kExists>());
        if (StepHeadOf(child).state >= StepState::Finished) return false;
        parent.Put(detail::move(value));
        return true;
    }
};

template <class Machine, class Inputs, class Child, class Step = ChildStep<Inputs, Child>>
MOVENEXT_DETAIL_INLINE bool StepChild(Machine& parent, const Inputs& inputs, Child& child) {
    return Step::Take(parent.current, inputs, child, is_same<typename Step::Yielded, void>());
}

}  // namespace detail
}  // namespace movenext

// clang-format off

#define MOVENEXT_CALL(...) \
    MOVENEXT_DETAIL_CALL_CHILD(MOVENEXT_DETAIL_NEXT_NUMBER, MOVENEXT_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_CALL MOVENEXT_CALL
#endif

// The rest is private.

#define MOVENEXT_DETAIL_CALL_CHILD(number, child, ...) \
    do { \
        MOVENEXT_DETAIL_IN_STEP_ONLY("CO_CALL", "elsewhere, use CO_YIELD_FROM or yield the routine") \
        MOVENEXT_DETAIL_DECLARE_STATE(number, "CO_CALL") \
        ::movenext::detail::BeginCall(__VA_ARGS__); \
        MOVENEXT_DETAIL_STEP_TO_END(::movenext::detail::StepChild(movenext_machine, movenext_inputs, child)) \
    } while (false)

// A first step that stands apart is compiled for a child that is known to be new. One loop is less code.
#if MOVENEXT_DETAIL_FOR_SPEED
#define MOVENEXT_DETAIL_STEP_TO_END(step) if (step) do { MOVENEXT_DETAIL_SUSPEND(Yielded) } while (step);
#else
#define MOVENEXT_DETAIL_STEP_TO_END(step) while (step) { MOVENEXT_DETAIL_SUSPEND(Yielded) }
#endif

// clang-format on

#endif
