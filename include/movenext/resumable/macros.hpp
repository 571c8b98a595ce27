// CO_BEGIN_STEP and CO_RETURN. The body ends with the usual CO_END, and yields with the usual CO_YIELD.
#ifndef MOVENEXT_RESUMABLE_MACROS_HPP
#define MOVENEXT_RESUMABLE_MACROS_HPP

#include <movenext/machine/wait_until.hpp>
#include <movenext/resumable/driver.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

template <class Machine>
struct IsStepMachine : false_type {};
template <class Result, class Yielded>
struct IsStepMachine<StepMachine<Result, Yielded>&> : true_type {};

}  // namespace detail
}  // namespace movenext

// clang-format off

// Opens the body: (the names of Step's parameters...)
#define MOVENEXT_BEGIN_STEP(...) MOVENEXT_DETAIL_BEGIN_STEP(BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))

// Ends the body, and gives Result() its value.
#define MOVENEXT_RETURN(...) \
    do { \
        MOVENEXT_DETAIL_IN_STEP_ONLY("CO_RETURN", "a Task ends with CO_YIELD(Return(value))") \
        static_assert(MOVENEXT_DETAIL_SCOPE::kFinallies == 0, "CO_RETURN cannot leave a CO_FINALLY block, as in C#"); \
        static_assert(::movenext::detail::Bare<decltype(movenext_machine)>::kHasResult, \
                      "Resumable<> has no result: write CO_BREAK, or derive from Resumable<T>"); \
        MOVENEXT_DETAIL_CHECK_PART \
        movenext_machine.head.result.Put(__VA_ARGS__); \
        return movenext_context.Stop(::movenext::detail::StepState::Returned); \
    } while (false)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_BEGIN_STEP MOVENEXT_BEGIN_STEP
#define CO_RETURN MOVENEXT_RETURN
#endif

// The rest is private.

// A yield that only polls a wait, and so lets the program sleep.
#define MOVENEXT_DETAIL_POLL do { movenext_context.NotePolling(); MOVENEXT_YIELD(); } while (false)

#define MOVENEXT_DETAIL_LINE ::movenext::detail::PackedLine(__LINE__)

#define MOVENEXT_DETAIL_IN_STEP_ONLY(macro, instead) \
    static_assert(::movenext::detail::IsStepMachine<decltype(movenext_machine)>::value, \
                  macro " needs a body that begins with CO_BEGIN_STEP: " instead);

// pass(name) for each input. An empty list has one empty name, and `this` is there already.
#define MOVENEXT_DETAIL_EACH_INPUT(pass, names) MOVENEXT_DETAIL_MAP(MOVENEXT_DETAIL_IF_INPUT, pass, names)
#define MOVENEXT_DETAIL_IF_INPUT(pass, name) BOOST_PP_IIF(MOVENEXT_DETAIL_IS_NO_INPUT(name), MOVENEXT_DETAIL_SKIP, pass)(name)
#define MOVENEXT_DETAIL_IS_NO_INPUT(name) MOVENEXT_DETAIL_IS_PROBE(MOVENEXT_DETAIL_NO_INPUT_##name)
#define MOVENEXT_DETAIL_NO_INPUT_ ~, 1
#define MOVENEXT_DETAIL_NO_INPUT_this ~, 1
#define MOVENEXT_DETAIL_SKIP(name)

#define MOVENEXT_DETAIL_INPUT_ALIAS(name) using movenext_type_##name = ::movenext::detail::StepInput<decltype(name)>;
#define MOVENEXT_DETAIL_INPUT_TYPE(name) , decltype(name)
#define MOVENEXT_DETAIL_INPUT_VALUE(name) , name
#define MOVENEXT_DETAIL_INPUT_PARAMETER(name) , movenext_type_##name name MOVENEXT_DETAIL_UNUSED

// Two lambdas, as in CO_BEGIN. The first captures only `this`, so that the body cannot use a local of the function,
// which every step would make anew. The second is the body.
#define MOVENEXT_DETAIL_BEGIN_STEP(names) \
    MOVENEXT_DETAIL_BODY_WARNINGS_OFF \
    MOVENEXT_DETAIL_REFUSE_LOST_LOCALS \
    MOVENEXT_DETAIL_WARNINGS_OFF \
    using MoveNextTypes = ::movenext::detail::StepTypes< \
        decltype(this) MOVENEXT_DETAIL_EACH_INPUT(MOVENEXT_DETAIL_INPUT_TYPE, names)>; \
    using MoveNextMachine = decltype(MoveNextTypes::MachineOf(this)); \
    static_assert(::movenext::detail::IsStepMachine<MoveNextMachine>::value, \
                  "CO_BEGIN_STEP needs a member function that is not const, of a class derived from Resumable<>"); \
    (void)sizeof(::movenext::detail::OnlyBodyOf<decltype(this), MOVENEXT_DETAIL_CONSTANT_LINE>); \
    MOVENEXT_DETAIL_EACH_INPUT(MOVENEXT_DETAIL_INPUT_ALIAS, names) \
    using MoveNextInputs = typename MoveNextTypes::Inputs; \
    using MoveNextFields MOVENEXT_DETAIL_UNUSED = void; \
    using MoveNextSites MOVENEXT_DETAIL_UNUSED = ::movenext::detail::StepSites; \
    static constexpr ::movenext::detail::NoDelegationInStep movenext_delegation MOVENEXT_DETAIL_UNUSED = {}; \
    using MoveNextYielded MOVENEXT_DETAIL_UNUSED = void; \
    static constexpr ::movenext::detail::size_t movenext_handlers MOVENEXT_DETAIL_UNUSED = 0; \
    enum : int { movenext_base = MOVENEXT_DETAIL_COUNTER }; \
    return MoveNextTypes::template Begin<MOVENEXT_DETAIL_CONSTANT_LINE>( \
        this MOVENEXT_DETAIL_EACH_INPUT(MOVENEXT_DETAIL_INPUT_VALUE, names)) << \
    [this](MOVENEXT_DETAIL_MARK(kStepHasSwitch, movenext_switches), MOVENEXT_DETAIL_MARK(kStepHasTry, movenext_tries), \
           MOVENEXT_DETAIL_MARK(kStepHasChildren, movenext_children), MOVENEXT_DETAIL_MARK(kStepHasRace, movenext_races)) \
           MOVENEXT_DETAIL_INLINE_BODY { \
        return [MOVENEXT_DETAIL_CAPTURE_MARKS(this)]( \
                MoveNextMachine movenext_machine MOVENEXT_DETAIL_UNUSED, \
                ::movenext::detail::StepContext& movenext_context, \
                const MoveNextInputs& movenext_inputs MOVENEXT_DETAIL_UNUSED \
                MOVENEXT_DETAIL_EACH_INPUT(MOVENEXT_DETAIL_INPUT_PARAMETER, names)) \
                MOVENEXT_DETAIL_BODY -> ::movenext::detail::BodyResult { \
            ::movenext::detail::BodyScope movenext_scope; \
            const ::movenext::detail::NoLevel movenext_level MOVENEXT_DETAIL_UNUSED = {}; \
            (void)this; \
            MOVENEXT_DETAIL_WARNINGS_ON \
            do switch (static_cast< ::movenext::detail::CaseLabel>(movenext_context.label)) { \
            default: \
                return movenext_context.OnDefaultLabel(); \
            case MOVENEXT_DETAIL_LABEL(0): \
                if (movenext_context.stopping) return movenext_context.Leave(); \
                ::movenext::detail::NoteUnwinder(movenext_machine.head, movenext_context.unwinder);
// clang-format on

#endif
