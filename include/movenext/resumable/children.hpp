// The loop behind CO_CALL, CO_RUN and CO_RACE, which steps children and tests conditions until one of them ends.
#ifndef MOVENEXT_RESUMABLE_CHILDREN_HPP
#define MOVENEXT_RESUMABLE_CHILDREN_HPP

#include <movenext/resumable/checks.hpp>
#include <movenext/resumable/macros.hpp>
#include <movenext/resumable/parts.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

// Steps each part in order. If a part ends, this stops the others and returns false.
template <int Label, class Machine, class Inputs, class List, class Winner>
MOVENEXT_DETAIL_INLINE bool StepParts(StepContext& context, Machine& machine, const Inputs& inputs, const List& parts,
                                      Winner&& winner) {
    constexpr bool kYields = List::template Yields<Inputs>::value;
    static_assert(!kYields || List::kChildren == 1, "in a race of several children, each Step returns void");
    context.call_label = Label;
    const bool has_ended = parts.StepUntilOneEnds(machine, inputs, winner);
    context.call_label = 0;
    if (!has_ended) {
        if (List::kIsShared) NoteNeedsStop(machine.head);
        return context.NotePolling();
    }
    if (List::kIsShared) ClearWaitFlags(machine.head);
    if (kYields && List::kCount > 1) machine.current = {};
    parts.End(List::kCount > 1);
    return false;
}

// Discards the winner's index.
struct AnyWinner {
    MOVENEXT_DETAIL_INLINE explicit AnyWinner(int /*index*/ = 0) {}
};

}  // namespace detail
}  // namespace movenext

// clang-format off

// A stop has no inputs or locals, so the child is read by a lambda that captures only `this`.
#define MOVENEXT_DETAIL_CHILD(child) \
    ::movenext::detail::AsChild<MOVENEXT_DETAIL_CHILD_TEXT(child), decltype(child)>( \
        [this]() MOVENEXT_DETAIL_INLINE_BODY { return (void)this, ::movenext::detail::AddressOf(child); }(), \
        [&] { (void)(child); })
#define MOVENEXT_DETAIL_CHILD_TEXT(child) \
    ::movenext::detail::ChildText< ::movenext::detail::HasSideEffect(#child), ::movenext::detail::IsName(#child)>

// `parts` makes the list, and `start` readies its children. While another caller has a child locked, only the
// conditions are tested. `break` ends the wait.
#define MOVENEXT_DETAIL_AWAIT(macro, winner, parts, start) \
    MOVENEXT_DETAIL_IN_STEP_ONLY(macro, "elsewhere, use CO_YIELD_FROM or yield the routine") \
    movenext_children.Use(); \
    if (parts.MayQueue() && MOVENEXT_DETAIL_UNLIKELY(!parts.AreFree(false))) { \
        movenext_context.NoteActivity(); \
        for (movenext_context.has_waited = false; !movenext_context.has_waited && !parts.AnyConditionHolds(winner); \
             movenext_context.has_waited = parts.AreFree(true)) { \
            MOVENEXT_DETAIL_POLL; \
            if (!parts.MayQueue()) MOVENEXT_DETAIL_UNREACHABLE(); \
        } \
        if (!movenext_context.has_waited) break; \
    } \
    MOVENEXT_DETAIL_AWAIT_PARTS(macro, winner, parts, start)

#define MOVENEXT_DETAIL_AWAIT_PARTS(macro, winner, parts, start) \
    MOVENEXT_DETAIL_DECLARE_STATE(MOVENEXT_DETAIL_NEXT_NUMBER, macro) \
    start; \
    parts.Lock(); \
    MOVENEXT_DETAIL_STEP_TO_END( \
        ::movenext::detail::StepParts<movenext_state>( \
            movenext_context, movenext_machine, movenext_inputs, parts, winner), \
        MOVENEXT_DETAIL_RETURN_AND_LABEL(Yielded) \
        parts.Check(MOVENEXT_DETAIL_LINE); \
        if (movenext_context.stopping) return parts.End(true), movenext_context.Leave();)

// A separate first step is optimised for a child that is known to be new. A single loop is less code.
#if MOVENEXT_DETAIL_FOR_SPEED
#define MOVENEXT_DETAIL_STEP_TO_END(step, ...) if (step) do { __VA_ARGS__ } while (step);
#else
#define MOVENEXT_DETAIL_STEP_TO_END(step, ...) while (step) { __VA_ARGS__ }
#endif

// clang-format on

#endif
