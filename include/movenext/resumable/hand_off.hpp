// CO_HAND_OFF(statement): starts an operation whose completion steps this routine, or a copy of it, as Asio does.
#ifndef MOVENEXT_RESUMABLE_HAND_OFF_HPP
#define MOVENEXT_RESUMABLE_HAND_OFF_HPP

#include <movenext/resumable/macros.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

// Ends the step early. False if the body has asked for a stop or a restart, which the driver then carries out.
template <class Machine, class Scope>
MOVENEXT_DETAIL_INLINE bool HandOff(StepContext& context, Machine& machine, Scope& scope, uint16_t line) {
    StepCore& core = machine.head;
    MarkUsed<SharedChildren, Machine>();  // so that every child is locked while it runs
    if (MOVENEXT_DETAIL_UNLIKELY(IsLocked(core.flags))) RefuseAt(Cause::HandOffInChild, line);
    context.NotePolling();  // StepAll has no part in a hand-off
    context.Suspend(machine, scope, 0, Outcome::Yielded);
    if (MOVENEXT_DETAIL_UNLIKELY(core.state != StepState::Running)) return false;
    NoteHandedOff<Scope::kTry != 0>(core);
    core.state = context.next;
    return context.is_detached = true;
}

}  // namespace detail
}  // namespace movenext

// clang-format off

// Suspends the routine, and then runs the statement, which may copy or move *this. This step never touches the object
// again, so the completion may step it at once, on any thread, to go on after the statement.
#define MOVENEXT_HAND_OFF(...) \
    do { \
        MOVENEXT_DETAIL_IN_STEP_ONLY("CO_HAND_OFF", "a Routine yields an AsyncOperation") \
        MOVENEXT_DETAIL_DECLARE_STATE(MOVENEXT_DETAIL_NEXT_NUMBER, "CO_HAND_OFF") \
        MOVENEXT_DETAIL_BEFORE_LABEL(movenext_state) \
        movenext_machine.state = movenext_state; \
        if (::movenext::detail::HandOff(movenext_context, movenext_machine, movenext_scope, MOVENEXT_DETAIL_LINE)) { \
            __VA_ARGS__; \
        } \
        return ::movenext::detail::BodyResult(::movenext::detail::Outcome::Yielded); \
        MOVENEXT_DETAIL_RESUME_LABEL \
        if (movenext_context.stopping) return movenext_context.Leave(); \
    } while (false)

// clang-format on

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_HAND_OFF MOVENEXT_HAND_OFF
#endif

#endif
