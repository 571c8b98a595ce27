// CO_RUN and CO_RACE: children that run as they are configured, alone or against other children and conditions.
#ifndef MOVENEXT_RESUMABLE_RACE_HPP
#define MOVENEXT_RESUMABLE_RACE_HPP

#include <movenext/resumable/children.hpp>
#include <movenext/resumable/timer.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

template <class Pointer>
using HeadOfPointee = decltype(detail::StepHeadOf(*declval<const Pointer&>()));

// What the lambda for a part of a race returns: a child's address, or whether a condition holds.
template <class Child, class = HeadOfChild<Child>>
MOVENEXT_DETAIL_INLINE Child* ReadPart(Rank<1> /*rank*/, Child& child) {
    return detail::AddressOf(child);
}
template <class Condition>
MOVENEXT_DETAIL_INLINE bool ReadPart(Rank<0> /*rank*/, const Condition& condition) {
    static_assert(!Has<HeadOfPointee, Condition>::value,
                  "a pointer to a child would be taken as a condition: write *pointer");
    return static_cast<bool>(condition);
}

// A race's conditions may read inputs, so its lambdas capture them. A child's lambda must capture only `this`.
template <class Text, class Declared, class Read, class Probe,
          Require<IsRawPointer<decltype(declval<Read>()())>::value> = 0>
MOVENEXT_DETAIL_INLINE auto AsPart(Read read, Probe probe) -> decltype(AsChild<Text, Declared>(read(), probe)) {
    static_assert(sizeof read <= sizeof(void*), "a stop has no input or local, so a child is found by members alone");
    return {read()};
}
template <class Text, class Declared, class Read, class Probe,
          Require<is_same<decltype(declval<Read>()()), bool>::value> = 0>
MOVENEXT_DETAIL_INLINE ConditionPart<Read> AsPart(Read read, Probe /*probe*/) {
    return {read};
}

template <class Winner>
MOVENEXT_DETAIL_INLINE Winner& AsWinner(Winner& winner) {
    static_assert((is_integral<Winner>::value && !is_same<Winner, bool>::value) || is_enum<Winner>::value,
                  "the first argument of a race is an integer or enum member, which gets the place of the winner");
    return winner;
}

}  // namespace detail
}  // namespace movenext

// clang-format off

// Restarts the child with the members that it has, and steps it until it ends. Its Step may be virtual.
#define MOVENEXT_RUN(child) do { MOVENEXT_DETAIL_RUN("CO_RUN", (), child) } while (false)

// The same, but after `length` ticks it stops the child, and TimedOut() is true.
#define MOVENEXT_RUN_FOR(length, child) \
    do { \
        MOVENEXT_DETAIL_START_LIMIT("CO_RUN_FOR", length) \
        MOVENEXT_DETAIL_RUN("CO_RUN_FOR", MOVENEXT_DETAIL_AND_LIMIT, child) \
    } while (false)

// (winner, parts...): runs children as CO_RUN does, and tests conditions, until one part ends. It stops the other
// children, and sets `winner` to that part's place, from 0.
#define MOVENEXT_RACE(winner, ...) do { MOVENEXT_DETAIL_RACE("CO_RACE", (), winner, __VA_ARGS__) } while (false)

// The same, for at most `length` ticks. The time limit has the place after the last part.
#define MOVENEXT_RACE_FOR(length, winner, ...) \
    do { \
        MOVENEXT_DETAIL_START_LIMIT("CO_RACE_FOR", length) \
        MOVENEXT_DETAIL_RACE("CO_RACE_FOR", MOVENEXT_DETAIL_AND_LIMIT, winner, __VA_ARGS__) \
    } while (false)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_RUN MOVENEXT_RUN
#define CO_RUN_FOR MOVENEXT_RUN_FOR
#define CO_RACE MOVENEXT_RACE
#define CO_RACE_FOR MOVENEXT_RACE_FOR
#endif

// The rest is private.

#define MOVENEXT_DETAIL_RUN(macro, and_limit, child) \
    MOVENEXT_DETAIL_RUN_PARTS(macro, ::movenext::detail::AnyWinner(), \
        ::movenext::detail::PartsOf(0, MOVENEXT_DETAIL_CHILD(child) MOVENEXT_DETAIL_SCAN and_limit))

#define MOVENEXT_DETAIL_RACE(macro, and_limit, winner, ...) \
    MOVENEXT_DETAIL_RUN_PARTS(macro, ::movenext::detail::AsWinner(winner), ::movenext::detail::PartsOf(0 \
        MOVENEXT_DETAIL_MAP(MOVENEXT_DETAIL_RACE_PART, ~, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
        MOVENEXT_DETAIL_SCAN and_limit))

#define MOVENEXT_DETAIL_RUN_PARTS(macro, winner, parts) \
    MOVENEXT_DETAIL_AWAIT(macro, winner, parts, (movenext_races.Use(), parts.Restart(MOVENEXT_DETAIL_LINE)))

#define MOVENEXT_DETAIL_RACE_PART(unused, part) MOVENEXT_DETAIL_READ_PART(part)
#define MOVENEXT_DETAIL_READ_PART(part) \
    , ::movenext::detail::AsPart<MOVENEXT_DETAIL_CHILD_TEXT(part), decltype(part)>( \
        [&]() MOVENEXT_DETAIL_INLINE_BODY { \
            return (void)this, ::movenext::detail::ReadPart(::movenext::detail::Rank<1>(), (part)); \
        }, \
        [&] { (void)(part); })

// clang-format on

#endif
