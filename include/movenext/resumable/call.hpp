// CO_CALL(child, arguments...): builds a Resumable anew, and runs it to its end.
#ifndef MOVENEXT_RESUMABLE_CALL_HPP
#define MOVENEXT_RESUMABLE_CALL_HPP

#include <movenext/machine/inner_pointers.hpp>
#include <movenext/resumable/children.hpp>
#include <movenext/resumable/timer.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

// The old child is destroyed before the new child reads its arguments, so no argument may lie inside it.
template <class Child, class Argument>
MOVENEXT_DETAIL_INLINE bool IsPartOf(Child& child, Argument& argument, true_type /*is_lvalue*/) {
    return Contains(child, RawAddressOf(argument));
}
template <class Child, class Argument>
MOVENEXT_DETAIL_INLINE bool IsPartOf(Child& /*child*/, Argument& /*moved_out*/, false_type /*is_lvalue*/) {
    return false;
}
#if MOVENEXT_DETAIL_GNU
// A `static const` member often has no definition, so an optimised build must not need its address.
// Not forced inline: inside a body, g++ would answer that nothing is constant (see lost_locals.hpp).
template <class Child, class Argument,
          Require<is_scalar<Argument>::value && !is_same<volatile Argument, Argument>::value> = 0>
inline bool IsPartOf(Child& child, const Argument& argument, true_type is_lvalue) {
    return !__builtin_constant_p(argument) && detail::IsPartOf(child, const_cast<Argument&>(argument), is_lvalue);
}
#endif

// The parent destroys its child even if the child's constructor throws, so a default child then takes its place.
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
MOVENEXT_DETAIL_INLINE void RebuildChild(uint16_t line, Child& child, Arguments... arguments) {
    bool overlaps = false;
    const bool each[] = {false, (overlaps |= detail::IsPartOf(child, arguments, is_lvalue_reference<Arguments>()))...};
    (void)each;
    if (MOVENEXT_DETAIL_UNLIKELY(overlaps)) RefuseAt(Cause::ArgumentInChild, line);

    constexpr bool kMayThrow = !noexcept(Child(declval<Arguments>()...));
    child.~Child();
    ReplacementGuard<Child, kMayThrow && MOVENEXT_DETAIL_EXCEPTIONS> guard(child);
    ::new (At{RawAddressOf(child)}) Child(static_cast<Arguments&&>(arguments)...);
    guard.Dismiss();
}

// An argument that comes from the old child must be a copy that owns its contents.
template <class Argument, bool InChild, class Value = Bare<Argument>>
struct PassedToChild {
    static constexpr bool kIsNumber = is_arithmetic<Value>::value || is_enum<Value>::value;
    static_assert(!InChild || kIsNumber ||
                      !(is_reference<Argument>::value || IsRawPointer<Value>::value || IsMadeOfAddresses<Value>::value),
                  "CO_CALL destroys the old child before the new one reads its arguments, so a reference, pointer or "
                  "view that comes from the child may dangle: pass a copy, or keep the argument in a member first");
    using Type = If<InChild && kIsNumber, Value, Argument>;
};

template <class Child, class... Arguments>
struct ChildBuilder {
    template <uint32_t InChild, size_t... Indices>
    MOVENEXT_DETAIL_INLINE static void Build(IndexList<Indices...> /*indices*/, uint16_t line, Child& child,
                                             Arguments&&... arguments) {
        detail::RebuildChild<Child, typename PassedToChild<Arguments, (InChild >> Indices % 31 & 2U) != 0>::Type...>(
            line, child, static_cast<Arguments&&>(arguments)...);
    }
};

// `Declared` is a reference unless the expression names an object, whose exact class is then known.
template <class Declared, uint32_t InChild, class Child, class... Arguments>
MOVENEXT_DETAIL_INLINE void BeginCall(uint16_t line, Child& child, Arguments&&... arguments) {
    static_assert(!is_reference<Declared>::value || !__is_polymorphic(Child) || __is_final(Child),
                  "CO_CALL builds the child anew, which would slice an object of a derived class: use CO_RUN");
    StepCore& old = StepHeadOf(child);
    const bool is_idle = MOVENEXT_DETAIL_FOR_SPEED && old.state >= StepState::Finished;
    if (ProgramUses<Stops>() && MOVENEXT_DETAIL_UNLIKELY(!is_idle)) RestartChild(old, line);
    old.state = StepState::Finished;  // lets an optimiser drop the destructor's check
    ChildBuilder<Child, Arguments...>::template Build<InChild>(typename IndicesBelow<sizeof...(Arguments)>::Type(),
                                                               line, child, static_cast<Arguments&&>(arguments)...);
}

}  // namespace detail
}  // namespace movenext

// clang-format off

// (child, arguments...): builds the child anew from the arguments, and steps it until it ends.
#define MOVENEXT_CALL(...) \
    do { \
        MOVENEXT_DETAIL_CALL_CHILD("CO_CALL", (), #__VA_ARGS__, MOVENEXT_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__) \
    } while (false)

// The same, but after `length` ticks it stops the child, and TimedOut() is true.
#define MOVENEXT_CALL_FOR(length, ...) \
    do { \
        MOVENEXT_DETAIL_START_LIMIT("CO_CALL_FOR", length) \
        MOVENEXT_DETAIL_CALL_CHILD("CO_CALL_FOR", MOVENEXT_DETAIL_AND_LIMIT, #__VA_ARGS__, \
                                   MOVENEXT_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__) \
    } while (false)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_CALL MOVENEXT_CALL
#define CO_CALL_FOR MOVENEXT_CALL_FOR
#endif

// The rest is private.

#define MOVENEXT_DETAIL_CALL_CHILD(macro, and_limit, text, child, ...) \
    MOVENEXT_DETAIL_AWAIT(macro, ::movenext::detail::AnyWinner(), \
        ::movenext::detail::PartsOf(0, MOVENEXT_DETAIL_CHILD(child) MOVENEXT_DETAIL_SCAN and_limit), \
        (::movenext::detail::BeginCall<decltype(child), ::movenext::detail::ArgumentsInChild(text)>( \
            MOVENEXT_DETAIL_LINE, __VA_ARGS__)))

// clang-format on

#endif
