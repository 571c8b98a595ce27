// The macros that turn a function into a state machine. docs/macros.md is their manual, and docs/lowering.md shows
// what they expand to.
//
// CO_BEGIN declares a struct of the listed names, and opens a lambda with a switch on the machine's state. A yield
// stores its value and its number, returns, and has the label at which the next step goes on.
#ifndef MOVENEXT_MACHINE_MACROS_HPP
#define MOVENEXT_MACHINE_MACROS_HPP

#include <movenext/machine/assumptions.hpp>
#include <movenext/machine/list.hpp>
#include <movenext/machine/lost_locals.hpp>
#include <movenext/machine/value.hpp>
#include <movenext/support/flash_strings.hpp>

// Older g++ reports the yields' labels under -Wswitch, and g++ 5 applies a macro's pragmas too late.
#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header
#endif

// clang-format off

// Opens the body: (yield type, names that live across yields...)
#define MOVENEXT_BEGIN(...) MOVENEXT_DETAIL_BEGIN((::movenext::detail::Features<>), __VA_ARGS__)

// The same, for a coroutine that opts in to one feature or to several in parentheses.
#define MOVENEXT_BEGIN_WITH(features, ...) \
    MOVENEXT_DETAIL_BEGIN((::movenext::detail::Features<MOVENEXT_DETAIL_TYPE(features)>), __VA_ARGS__)

// An entry of the list for a reference, whose target must outlive the machine.
#define MOVENEXT_REF(name) (FOR_REF, name, ~, ~)
// An entry for an object that is built when the body starts: (type, name, arguments...)
#define MOVENEXT_LOCAL(type, ...) \
    (FOR_LOCAL, MOVENEXT_DETAIL_FIRST(__VA_ARGS__), type, MOVENEXT_DETAIL_ARGUMENTS(__VA_ARGS__))
// An entry that makes room in the machine for a CO_USING_IN or a CO_FOREACH_IN.
#define MOVENEXT_SLOT(type, name) (FOR_SLOT, name, type, ~)

// C#'s `yield return value`.
#define MOVENEXT_YIELD(...) MOVENEXT_DETAIL_YIELD(MOVENEXT_DETAIL_NEXT_NUMBER, #__VA_ARGS__, __VA_ARGS__)
// The same, with a name in quotes by which a save knows it after its text or place has changed.
#define MOVENEXT_YIELD_AS(name, ...) \
    MOVENEXT_DETAIL_YIELD(MOVENEXT_DETAIL_NEXT_NUMBER, name "\n" #__VA_ARGS__, __VA_ARGS__)

// C#'s `yield break`.
#define MOVENEXT_BREAK \
    do { \
        static_assert(MOVENEXT_DETAIL_SCOPE::kFinallies == 0, "CO_BREAK cannot leave a CO_FINALLY block, as in C#"); \
        MOVENEXT_DETAIL_CHECK_PART \
        return movenext_context.Leave(); \
    } while (false)

// Closes the body. Only a `break` or a `continue` outside any loop gets past the `while`.
#define MOVENEXT_END \
                MOVENEXT_BREAK; \
            } while (false); \
            return movenext_context.Fail(::movenext::Cause::StrayJump); \
        }; \
    }; \
    MOVENEXT_DETAIL_BODY_WARNINGS_ON

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_BEGIN MOVENEXT_BEGIN
#define CO_BEGIN_WITH MOVENEXT_BEGIN_WITH
#define CO_REF MOVENEXT_REF
#define CO_LOCAL MOVENEXT_LOCAL
#define CO_SLOT MOVENEXT_SLOT
#define CO_YIELD MOVENEXT_YIELD
#define CO_YIELD_AS MOVENEXT_YIELD_AS
#define CO_BREAK MOVENEXT_BREAK
#define CO_END MOVENEXT_END
#endif

// The rest is private.

#define MOVENEXT_DETAIL_SCOPE decltype(movenext_scope)
#define MOVENEXT_DETAIL_LABEL(number) \
    static_cast<typename MOVENEXT_DETAIL_SCOPE::Label>(int{number} ^ MOVENEXT_DETAIL_SCOPE::kLabelXor)

// Yields and regions count from their CO_BEGIN, so they have the same numbers in every file that includes the function.
#define MOVENEXT_DETAIL_NEXT_NUMBER (MOVENEXT_DETAIL_COUNTER - movenext_base)

// g++ finds the pragmas for a yielded local at this definition, and not in the body.
#if MOVENEXT_DETAIL_GNU
#pragma GCC diagnostic push
MOVENEXT_DETAIL_REFUSE_LOST_LOCALS
#endif
#define MOVENEXT_DETAIL_YIELD(number, text, ...) \
    do { \
        MOVENEXT_DETAIL_DECLARE_STATE(number, text) \
        movenext_machine.current.Put(__VA_ARGS__); /* a local that crosses a yield goes in CO_BEGIN's list */ \
        MOVENEXT_DETAIL_SUSPEND(Yielded) \
    } while (false)
#if MOVENEXT_DETAIL_GNU
#pragma GCC diagnostic pop
#endif

// Only a Resumable is ever `stopping`. It unwinds from its yield's label, which sets `part` to the open try.
#define MOVENEXT_DETAIL_SUSPEND(outcome) \
        MOVENEXT_DETAIL_RETURN_AND_LABEL(outcome) \
        if (movenext_context.stopping) return movenext_context.Leave();

#define MOVENEXT_DETAIL_RETURN_AND_LABEL(outcome) \
        MOVENEXT_DETAIL_BEFORE_LABEL(movenext_state) \
        movenext_machine.state = movenext_state; \
        return movenext_context.Suspend(movenext_machine, movenext_scope, __LINE__, ::movenext::detail::Outcome::outcome); \
        MOVENEXT_DETAIL_RESUME_LABEL

// Compilers show the label's line, and so its comment, when a local crosses the label.
#define MOVENEXT_DETAIL_RESUME_LABEL \
    case MOVENEXT_DETAIL_LABEL(movenext_state): /* a local that crosses a yield goes in CO_BEGIN's list or a member */ \
        MOVENEXT_DETAIL_AFTER_LABEL(movenext_state) \
        movenext_context.part = MOVENEXT_DETAIL_SCOPE::kPart;

#define MOVENEXT_DETAIL_DECLARE_STATE(number, text) \
    static_assert(::movenext::detail::MayYieldIn<MOVENEXT_DETAIL_SCOPE, MoveNextYielded>::value, ""); \
    if (false) MOVENEXT_DETAIL_SCOPE::UseMark(movenext_handlers); \
    enum : ::movenext::detail::int16_t { movenext_state = number }; \
    MOVENEXT_DETAIL_NOTE(movenext_state, text) \
    MOVENEXT_DETAIL_CHECK_PART

// Only a goto or a clean-up that throws can make `part` differ from the scope's. In a body with neither, an optimiser
// removes this test.
#define MOVENEXT_DETAIL_CHECK_PART \
    if (MOVENEXT_DETAIL_UNLIKELY(movenext_context.part != MOVENEXT_DETAIL_SCOPE::kPart)) \
        return movenext_context.FailInPart();

// Describes a yield to the features that ask. It makes no code.
#define MOVENEXT_DETAIL_NOTE(state, text) \
    struct MoveNextText { static const char* Get() { return text; } }; \
    MoveNextSites::Note(static_cast< ::movenext::detail::Site< \
        MoveNextFields, state, MOVENEXT_DETAIL_SCOPE, MOVENEXT_DETAIL_CONSTANT_LINE, MoveNextText>*>(nullptr));

// movenext-lower --hoist puts these after a CO_BEGIN. The first tells a save which locals matter at which yields.
#define MOVENEXT_DETAIL_HOISTED(locals) { MOVENEXT_DETAIL_NOTE(-1, locals) }
#if MOVENEXT_DETAIL_GNU
#define MOVENEXT_DETAIL_ALLOW_SHADOWS _Pragma("GCC diagnostic ignored \"-Wshadow\"")
#define MOVENEXT_DETAIL_ALLOW_UNUSED \
    _Pragma("GCC diagnostic ignored \"-Wunused-variable\"") _Pragma("GCC diagnostic ignored \"-Wunused-local-typedefs\"")
#else
#define MOVENEXT_DETAIL_ALLOW_SHADOWS
#define MOVENEXT_DETAIL_ALLOW_UNUSED
#endif

// Two steps, so that the preprocessor expands each argument before the next macro needs it.
#define MOVENEXT_DETAIL_BEGIN(features, ...) \
    static_assert(MOVENEXT_DETAIL_FITS(__VA_ARGS__), "CO_BEGIN takes at most 60 names: group some in a struct"); \
    MOVENEXT_DETAIL_BEGIN_ENTRIES(features, MOVENEXT_DETAIL_FIRST(__VA_ARGS__), \
        MOVENEXT_DETAIL_SCAN(BOOST_PP_IIF(MOVENEXT_DETAIL_FITS(__VA_ARGS__), \
            MOVENEXT_DETAIL_ENTRIES, MOVENEXT_DETAIL_NO_ENTRIES)(__VA_ARGS__)))
#define MOVENEXT_DETAIL_BEGIN_ENTRIES(features, type, entries) \
    MOVENEXT_DETAIL_OPEN(features, type, MOVENEXT_DETAIL_EACH(MOVENEXT_DETAIL_CAPTURE, entries), entries)

// Three lambdas. The first builds the fields. The second only returns the third: it captures no variable, so a name
// left out of the list does not compile. The third is the body. assumptions.hpp explains the marks.
#define MOVENEXT_DETAIL_OPEN(features, type, capture, entries) \
    MOVENEXT_DETAIL_BODY_WARNINGS_OFF \
    MOVENEXT_DETAIL_REFUSE_LOST_LOCALS \
    MOVENEXT_DETAIL_WARNINGS_OFF \
    MOVENEXT_DETAIL_EACH(MOVENEXT_DETAIL_CHECK, entries) \
    MOVENEXT_DETAIL_FIELDS(capture, entries) \
    using MoveNextYielded = MOVENEXT_DETAIL_TYPE(type); \
    using MoveNextFeatures = MOVENEXT_DETAIL_TYPE(features); \
    using MoveNextSites MOVENEXT_DETAIL_UNUSED = ::movenext::detail::Sites<MoveNextFeatures>; \
    MOVENEXT_DETAIL_EACH_FIELD(MOVENEXT_DETAIL_NOTE_FIELD, entries) \
    ::movenext::detail::CheckNames(::movenext::detail::Rank<1>() MOVENEXT_DETAIL_EACH(MOVENEXT_DETAIL_NAME, entries)); \
    enum : int { movenext_base = MOVENEXT_DETAIL_COUNTER }; \
    return ::movenext::detail::BeginWith<MoveNextYielded, MoveNextFields, MoveNextFeatures>( \
        [&](::movenext::detail::At movenext_address) MOVENEXT_DETAIL_INLINE_BODY { \
            MOVENEXT_DETAIL_BUILD_FIELDS(MOVENEXT_DETAIL_FIRST_VALUES(capture, entries)) \
        }) << \
    [capture](MOVENEXT_DETAIL_MARK(kHasTry, movenext_tries), MOVENEXT_DETAIL_MARK(kHasLoops, movenext_loops), \
              MOVENEXT_DETAIL_MARK(kHasUsing, movenext_heap), MOVENEXT_DETAIL_MARK(kDelegates, movenext_delegation), \
              MOVENEXT_DETAIL_MARK(kHasSwitches, movenext_switches)) { \
        ::movenext::detail::HandlerMark movenext_handlers MOVENEXT_DETAIL_UNUSED = 0; \
        return [MOVENEXT_DETAIL_CAPTURE_MARKS(capture)]( \
                ::movenext::detail::Head<MoveNextYielded>& movenext_machine MOVENEXT_DETAIL_UNUSED, \
                MoveNextFields& movenext_fields MOVENEXT_DETAIL_UNUSED, \
                ::movenext::detail::ResumeContext& movenext_context) \
                MOVENEXT_DETAIL_BODY -> ::movenext::detail::BodyResult { \
            ::movenext::detail::BodyScope movenext_scope; \
            const ::movenext::detail::Level& movenext_level MOVENEXT_DETAIL_UNUSED = movenext_context; \
            MOVENEXT_DETAIL_EACH(MOVENEXT_DETAIL_ALIAS, entries) \
            MOVENEXT_DETAIL_WARNINGS_ON \
            do switch (static_cast< ::movenext::detail::CaseLabel>(movenext_context.label)) { \
            MOVENEXT_DETAIL_RARE_LABEL default: \
                if (!movenext_context.StartsAtDefault()) return movenext_context.OnDefaultLabel(); \
                if (false) { MOVENEXT_DETAIL_RARE_LABEL case MOVENEXT_DETAIL_LABEL(0): movenext_context.part = 0; }

#define MOVENEXT_DETAIL_MARK(kind, name) ::movenext::detail::Mark< ::movenext::detail::kind> name MOVENEXT_DETAIL_UNUSED

// g++ before 10 does not destroy the finished members of a half-built aggregate, unless it is a named variable.
// That has a lambda of its own, so that it takes no stack where there is nothing to destroy.
#if MOVENEXT_DETAIL_GCC_BEFORE(10) && MOVENEXT_DETAIL_EXCEPTIONS
#define MOVENEXT_DETAIL_BUILD_FIELDS(...) \
    if (::movenext::detail::IsTriviallyDestructible<MoveNextFields>::value) { \
        ::new (movenext_address) MoveNextFields __VA_ARGS__; \
    } else [&] { \
        MoveNextFields movenext_first_values __VA_ARGS__; \
        ::new (movenext_address) MoveNextFields(static_cast<MoveNextFields&&>(movenext_first_values)); \
    }();
#else
#define MOVENEXT_DETAIL_BUILD_FIELDS(...) ::new (movenext_address) MoveNextFields __VA_ARGS__;
#endif

// clang-format on

#endif
