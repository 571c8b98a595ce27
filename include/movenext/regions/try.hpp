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
    context.note->open = Scope::kTry;
    context.part = Scope::kPart;
    context.clause = 0;
}

// At the label of a CO_TRY, whose try part is over.
MOVENEXT_DETAIL_INLINE void ArriveAtTry(ResumeContext& context, int depth) {
    context.clause = context.unwinding->Arrive(*context.note, depth);
}

// A `break` or a `continue` waits in the note until the finally block has run.
template <class Scope>
MOVENEXT_DETAIL_INLINE void EndPart(ResumeContext& context) {
    const Jump jump = Exchange(context.jump, Jump::Break);
    context.Check(Scope::kPart, Scope::kTry);
    if (jump == Jump::FellOut) return;
    if (Scope::kBlock == Block::Finally) Refuse(Cause::JumpOutOfFinally);
    context.note->jumps = static_cast<uint16_t>(context.note->jumps | JumpAt(Scope::kFinallies, jump));
}

// What follows a CO_TRY. A machine that is stopped goes on leaving, even if a CO_CATCH has handled what an inner
// finally block threw.
template <class Scope>
MOVENEXT_DETAIL_INLINE Jump EndTry(ResumeContext& context) {
    constexpr unsigned kOwn = JumpAt(Scope::kFinallies, Jump::Leave);
    BeginPart<Scope>(context);
    const unsigned jumps = context.note->jumps;
    if (!MOVENEXT_DETAIL_UNLIKELY(jumps & (Scope::kInHandler ? kOwn : kOwn | kStopped))) return Jump::FellOut;
    context.note->jumps = static_cast<uint16_t>(jumps & ~kOwn);
    if ((jumps & kOwn) == kOwn) context.unwinding->Release(Scope::kFinallies);
    if (!Scope::kInHandler && (jumps & kStopped) != 0) return Jump::Leave;
    return static_cast<Jump>((jumps & kOwn) / JumpAt(Scope::kFinallies, Jump::Break));
}

// Runs a CO_CATCH block, which is a lambda inside a real catch clause. This calls it again for each CO_TRY inside it,
// as the driver would, so the clause is not left before its end and its variable stays as it is.
template <class Outer, int Number>
struct CatchClause {
    template <class Lambda>
    MOVENEXT_DETAIL_INLINE void operator<<(Lambda block) const {
        TryNote& note = *context.note;
        Unwinding& unwinding = *context.unwinding;
        unwinding.Caught(note, Outer::kFinallies);
        int16_t* const outer = context.inner_region;
        HeapScope** const scopes = context.scopes;
        int16_t inner_region = Number;
        context.part = -Number;
        for (context.resuming = false;; context.resuming = true) {
            context.inner_region = &inner_region;
            context.scopes = scopes;
            MOVENEXT_DETAIL_TRY {
                if (block().outcome == Outcome::Handled) break;
            } MOVENEXT_DETAIL_CATCH_ALL {
                context.failure.CatchUnlessReplaced();
            }
            unwinding.reason.failure.ReplaceWith(context.failure.Take());
            context.target = note.open;
            if (note.open > Number) continue;
            unwinding.Hold(note, Outer::kFinallies);
            break;
        }
        // A CO_SWITCH in the block has used the number that it shares with any around this try.
        if (outer != nullptr) *outer = Outer::kSwitch;
        context.inner_region = outer;
    }

    ResumeContext& context;
};

}  // namespace detail
}  // namespace movenext

// clang-format off

// C#'s `try`. Any number of CO_CATCH blocks and at most one CO_FINALLY follow it, and then CO_END_TRY.
#define MOVENEXT_TRY \
    { \
        static_assert(MOVENEXT_DETAIL_SCOPE::kFinallies < int{::movenext::detail::kMostFinallies}, \
                      "a CO_TRY can be inside at most 6 CO_FINALLY blocks: move some into a function"); \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        enum : int { movenext_number = MOVENEXT_DETAIL_NEXT_NUMBER }; \
        MOVENEXT_DETAIL_WARNINGS_ON \
        MOVENEXT_DETAIL_BEFORE_REGION(movenext_number) \
        if (movenext_tries.Use(), false) { \
        case MOVENEXT_DETAIL_LABEL(movenext_number): \
            ::movenext::detail::ArriveAtTry(movenext_context, MOVENEXT_DETAIL_SCOPE::kFinallies); \
        } else { \
            MOVENEXT_DETAIL_CHECK_PART \
            MOVENEXT_DETAIL_PART(Try)

// C#'s `catch`. It takes what a C++ catch clause does.
#if MOVENEXT_DETAIL_EXCEPTIONS
#define MOVENEXT_CATCH(...) \
        MOVENEXT_DETAIL_NEXT_PART \
        if (movenext_context.clause != 0 && --movenext_context.clause == 0) try { \
            movenext_context.unwinding->Offer(MOVENEXT_DETAIL_SCOPE::kFinallies); \
        } catch (__VA_ARGS__) { \
            ::movenext::detail::CatchClause<MOVENEXT_DETAIL_SCOPE, movenext_number>{movenext_context} << \
            [&]() MOVENEXT_DETAIL_INLINE_BODY -> ::movenext::detail::BodyResult { \
                MOVENEXT_DETAIL_WARNINGS_OFF \
                MOVENEXT_DETAIL_REGION_SCOPE(movenext_number, Catch) movenext_scope; \
                MOVENEXT_DETAIL_WARNINGS_ON \
                MOVENEXT_DETAIL_BLOCK(movenext_number)
#else
#define MOVENEXT_CATCH(...) static_assert(false, "CO_CATCH needs exceptions, and they are switched off");
#endif

// C#'s `finally`. It also runs when the machine is disposed.
#define MOVENEXT_FINALLY \
        MOVENEXT_DETAIL_NEXT_PART \
        { \
            MOVENEXT_DETAIL_PART(Finally)

// Ends a CO_TRY.
#define MOVENEXT_END_TRY \
        MOVENEXT_DETAIL_END_PART \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        const auto movenext_next = ::movenext::detail::EndTry<MOVENEXT_DETAIL_SCOPE>(movenext_context); \
        MOVENEXT_DETAIL_WARNINGS_ON \
        if (movenext_next == ::movenext::detail::Jump::Leave) return movenext_context.Leave(); \
        MOVENEXT_DETAIL_REPEAT(movenext_next) \
    }

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_TRY MOVENEXT_TRY
#define CO_CATCH MOVENEXT_CATCH
#define CO_FINALLY MOVENEXT_FINALLY
#define CO_END_TRY MOVENEXT_END_TRY
#endif

// The rest is private.

// Its first brace stands where a CO_CATCH has that of its lambda, so that one macro ends every part.
#define MOVENEXT_DETAIL_PART(kind) \
            { \
                MOVENEXT_DETAIL_WARNINGS_OFF \
                MOVENEXT_DETAIL_REGION_SCOPE(movenext_number, kind) movenext_scope; \
                MOVENEXT_DETAIL_WARNINGS_ON \
                ::movenext::detail::BeginPart<MOVENEXT_DETAIL_SCOPE>(movenext_context); \
                do {

#define MOVENEXT_DETAIL_END_PART \
                MOVENEXT_DETAIL_END_BLOCK \
                ::movenext::detail::EndPart<MOVENEXT_DETAIL_SCOPE>(movenext_context); \
                if (MOVENEXT_DETAIL_SCOPE::kBlock == ::movenext::detail::Block::Catch) { \
                    return ::movenext::detail::BodyResult(::movenext::detail::Outcome::Handled); \
                } \
            }; \
        }

#define MOVENEXT_DETAIL_NEXT_PART \
        static_assert(MOVENEXT_DETAIL_SCOPE::kBlock != ::movenext::detail::Block::Finally, \
                      "CO_FINALLY is the last part: CO_END_TRY comes next"); \
        MOVENEXT_DETAIL_END_PART
// clang-format on

#endif
