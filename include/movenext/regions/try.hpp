// CO_TRY { ... } CO_CATCH(declaration) { ... } CO_FINALLY { ... } CO_END_TRY, whose try part may yield.
//
// A CO_TRY is no C++ try block, only a note in the machine of which try is open, so its yields are labels of the
// switch around it. An exception leaves the body, and the driver calls the body again at the label of that try.
#ifndef MOVENEXT_REGIONS_TRY_HPP
#define MOVENEXT_REGIONS_TRY_HPP

#include <movenext/regions/block.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

// Begins a part of a CO_TRY, or what follows its end.
template <class Scope>
MOVENEXT_DETAIL_INLINE void BeginPart(ResumeContext& context) {
    *context.open_try = Scope::kTry;
    context.part = Scope::kPart;
    context.clause = 0;
}

// Sets the jump that follows the handlers of a try inside `depth` finally blocks, and clears deeper tries' jumps.
template <class Context>
MOVENEXT_DETAIL_INLINE void SetJump(Context& context, int depth, Jump jump) {
    const unsigned kept = (JumpAt(depth, Jump::Break) - 1) | kStopped;
    context.jumps = static_cast<uint16_t>((context.jumps & kept) | JumpAt(depth, jump));
}

// At the label of a CO_TRY, whose try part is over. Unless a CO_CATCH takes an exception, the body leaves at its end.
MOVENEXT_DETAIL_INLINE void ArriveAtTry(ResumeContext& context, int depth) {
    context.jumps = context.unwinding->jumps;
    SetJump(context, depth, Jump::Leave);
    context.clause = context.unwinding->clause;
}

// Whether this CO_CATCH is the next to be offered the exception.
MOVENEXT_DETAIL_INLINE bool IsNextClause(ResumeContext& context) {
    if (context.clause == 0) return false;
    return --context.clause == 0;
}

// Defers a `break` or a `continue` until the finally block has run. False if the jump leaves a finally block.
template <class Scope, class Context>
MOVENEXT_DETAIL_INLINE bool EndPart(Context& context) {
    const Jump jump = Exchange(context.jump, Jump::Break);
    if (jump != Jump::ReachedEnd && Scope::kBlock != Block::Finally) SetJump(context, Scope::kFinallies, jump);
    return jump == Jump::ReachedEnd || Scope::kBlock != Block::Finally;
}

// What follows a CO_TRY. A machine that is stopped goes on leaving, even if a CO_CATCH has handled what an inner
// finally block threw.
template <class Scope>
MOVENEXT_DETAIL_INLINE Jump EndTry(ResumeContext& context) {
    constexpr unsigned kOwn = JumpAt(Scope::kFinallies, Jump::Leave);
    BeginPart<Scope>(context);
    const unsigned jump = context.jumps & (Scope::kInHandler ? kOwn : kOwn | kStopped);
    if (!MOVENEXT_DETAIL_UNLIKELY(jump != 0)) return Jump::ReachedEnd;
    context.jumps = static_cast<uint16_t>(Scope::kInHandler ? context.jumps & ~kOwn : 0);
    return jump >= kOwn ? Jump::Leave : jump == JumpAt(Scope::kFinallies, Jump::Break) ? Jump::Break : Jump::Continue;
}

// Runs a CO_CATCH block, a lambda inside a real catch clause. Like the driver, this calls the lambda again for each
// CO_TRY inside it, so the clause and its variable last to the block's end.
template <class Outer, int Number>
struct CatchClause {
    template <class Lambda>
    MOVENEXT_DETAIL_INLINE void operator<<(Lambda block) {
        has_run = true;
        Unwinding& unwinding = *context.unwinding;
        CatchPlace place = Enter(unwinding);
        const Level level = {&place.inner_region, outer.next_scope};
        for (;; context.entering = context.checks_sources = false) {
            context.part = PartOf(*context.open_try, Number);
            outcome = Outcome::Ended;
            MOVENEXT_DETAIL_TRY {
                outcome = block(level).outcome;
            } MOVENEXT_DETAIL_CATCH_ALL {
                context.failure.CatchUnlessReplaced();
            }
            if (outcome != Outcome::Ended) break;
            unwinding.Release(place.outer_tries, context.failure.Take(), Exchange(context.refusal, Cause()));
            unwinding.jumps = context.jumps;
            unwinding.Hold(context.target = *context.open_try);
            if (*context.open_try > Number) continue;
            SetJump(context, Outer::kFinallies, Jump::Leave);
            break;
        }
        // A CO_SWITCH in the block has used the number that it shares with any around this try.
        if (Outer::kSwitch != 0) place.shared_region = Exchange<int16_t>(*outer.inner_region, Outer::kSwitch);
        if (Suspends()) context.handlers->KeepCatch(place);
    }

    // Whether the body is to return `outcome`, and to come back into the block.
    MOVENEXT_DETAIL_INLINE bool Suspends() const {
        return context.handlers != nullptr && outcome != Outcome::Ended && outcome != Outcome::Handled;
    }

    MOVENEXT_DETAIL_INLINE CatchPlace Enter(Unwinding& unwinding) {
        context.entering = context.handlers == nullptr || context.handlers->catches == 0;
        if (context.entering) {
            unwinding.unmatched = false;
            SetJump(context, Outer::kFinallies, Jump::ReachedEnd);
            return {Number, Number, 0, static_cast<int16_t>(unwinding.clause), unwinding.count};
        }
        const CatchPlace place = context.handlers->TakeCatch();
        if (Outer::kSwitch != 0) *outer.inner_region = place.shared_region;
        SetTargetInHandlers(context);
        return place;
    }

    ResumeContext& context;
    const Level& outer;
    bool has_run;
    Outcome outcome;
};

// Takes the declaration of a CO_CATCH as the parameter of a function.
template <class Function>
struct CatchesByValue : false_type {};
template <class Caught>
struct CatchesByValue<void(Caught)> : BoolConstant<!is_reference<Caught>::value> {};

}  // namespace detail
}  // namespace movenext

// clang-format off

// C#'s `try`. Any number of CO_CATCH blocks and at most one CO_FINALLY follow it, and then CO_END_TRY.
#define MOVENEXT_TRY \
    { \
        static_assert(MOVENEXT_DETAIL_SCOPE::kFinallies < int{::movenext::detail::kMaxFinallies}, \
                      "a CO_TRY can be inside at most 6 CO_FINALLY blocks: move some into a function"); \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        enum : int { movenext_number = MOVENEXT_DETAIL_NEXT_NUMBER }; \
        MOVENEXT_DETAIL_WARNINGS_ON \
        MOVENEXT_DETAIL_BEFORE_REGION(movenext_number) \
        if (movenext_tries.Use(), false) { \
        MOVENEXT_DETAIL_RARE_LABEL case MOVENEXT_DETAIL_LABEL(movenext_number): \
            ::movenext::detail::ArriveAtTry(movenext_context, MOVENEXT_DETAIL_SCOPE::kFinallies); \
        } else { \
            MOVENEXT_DETAIL_CHECK_PART \
            MOVENEXT_DETAIL_PART(Try)

// C#'s `catch`. It takes what a C++ catch clause does.
#if MOVENEXT_DETAIL_EXCEPTIONS
#define MOVENEXT_CATCH(...) \
        MOVENEXT_DETAIL_NEXT_PART \
        if (::movenext::detail::IsNextClause(movenext_context)) try { \
            movenext_context.unwinding->RethrowAtCatch(movenext_context.handlers); \
        } catch (__VA_ARGS__) { \
            MOVENEXT_DETAIL_WARNINGS_OFF \
            for (::movenext::detail::CatchClause<MOVENEXT_DETAIL_SCOPE, movenext_number> movenext_clause = { \
                     movenext_context, movenext_level, false, {}};;) \
            if (movenext_clause.has_run) { \
                if (movenext_clause.Suspends()) return ::movenext::detail::BodyResult(movenext_clause.outcome); \
                break; \
            } else movenext_clause << [&](const ::movenext::detail::Level& movenext_level) MOVENEXT_DETAIL_INLINE_BODY \
                    -> ::movenext::detail::BodyResult { \
                ::movenext::detail::RegionScope<MOVENEXT_DETAIL_SCOPE, movenext_number, ::movenext::detail::Block::Catch, \
                    ::movenext::detail::CatchesByValue<void(__VA_ARGS__)>::value> movenext_scope; \
                MOVENEXT_DETAIL_WARNINGS_ON \
                MOVENEXT_DETAIL_BLOCK(movenext_number) \
                NoteHandler(static_cast<MoveNextSites*>(nullptr), true, __LINE__);
#else
#define MOVENEXT_CATCH(...) static_assert(false, "CO_CATCH needs exceptions, and they are switched off");
#endif

// C#'s `finally`. It also runs when the machine is disposed.
#define MOVENEXT_FINALLY \
        MOVENEXT_DETAIL_NEXT_PART \
        { \
            MOVENEXT_DETAIL_PART(Finally) \
            NoteHandler(static_cast<MoveNextSites*>(nullptr), false, __LINE__);

// Ends a CO_TRY.
#define MOVENEXT_END_TRY \
        MOVENEXT_DETAIL_END_PART \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        const auto movenext_next = ::movenext::detail::EndTry<MOVENEXT_DETAIL_SCOPE>(movenext_context); \
        MOVENEXT_DETAIL_WARNINGS_ON \
        if (movenext_next == ::movenext::detail::Jump::Leave) return movenext_context.Leave(); \
        MOVENEXT_DETAIL_REPEAT_JUMP(movenext_next) \
    }

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_TRY MOVENEXT_TRY
#define CO_CATCH MOVENEXT_CATCH
#define CO_FINALLY MOVENEXT_FINALLY
#define CO_END_TRY MOVENEXT_END_TRY
#endif

// The rest is private.

// The first brace matches that of a CO_CATCH's lambda, so that one macro ends every part.
#define MOVENEXT_DETAIL_PART(kind) \
            { \
                MOVENEXT_DETAIL_WARNINGS_OFF \
                MOVENEXT_DETAIL_REGION_SCOPE(movenext_number, kind) movenext_scope; \
                MOVENEXT_DETAIL_WARNINGS_ON \
                ::movenext::detail::BeginPart<MOVENEXT_DETAIL_SCOPE>(movenext_context); \
                do {

// With ASan, g++ takes a CO_CATCH that yields and then throws for a lambda that lacks a return.
#if MOVENEXT_DETAIL_ASAN && defined(__GNUC__) && !defined(__clang__)
#define MOVENEXT_DETAIL_CLOSE_PART \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wreturn-type\"") }; _Pragma("GCC diagnostic pop")
#else
#define MOVENEXT_DETAIL_CLOSE_PART };
#endif

#define MOVENEXT_DETAIL_END_PART \
                MOVENEXT_DETAIL_END_BLOCK \
                if (!::movenext::detail::EndPart<MOVENEXT_DETAIL_SCOPE>(movenext_context)) { \
                    return movenext_context.Fail(::movenext::Cause::JumpOutOfFinally); \
                } \
                MOVENEXT_DETAIL_CHECK_PART \
                if (MOVENEXT_DETAIL_SCOPE::kBlock == ::movenext::detail::Block::Catch) { \
                    return ::movenext::detail::BodyResult(::movenext::detail::Outcome::Handled); \
                } \
            MOVENEXT_DETAIL_CLOSE_PART \
        }

#define MOVENEXT_DETAIL_NEXT_PART \
        static_assert(MOVENEXT_DETAIL_SCOPE::kBlock != ::movenext::detail::Block::Finally, \
                      "CO_FINALLY is the last part: CO_END_TRY comes next"); \
        MOVENEXT_DETAIL_END_PART
// clang-format on

#endif
