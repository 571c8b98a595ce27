// CO_FOREACH(name, source) { ... }: a loop over any sequence, whose body may yield.
#ifndef MOVENEXT_REGIONS_FOREACH_HPP
#define MOVENEXT_REGIONS_FOREACH_HPP

#include <movenext/regions/storage.hpp>
#include <movenext/regions/walk.hpp>

// Older g++ misplaces the pragmas between nested `for` statements, and reports their names under -Wshadow.
#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header
#endif

namespace movenext {
namespace detail {

// The guard of a CO_FOREACH, made again at each resumption.
template <class Storage>
class Loop : public RegionGuard<Storage> {
public:
    template <class Place, class Source>
    MOVENEXT_DETAIL_INLINE Loop(ResumeContext& context, const Level& outer, int outer_number, int number, Place& place,
                                MaybeEvaluated<Source> source, bool literal)
        : RegionGuard<Storage>(context, outer, outer_number, number, place), walk(this->slot.Get()) {
        if (context.entering) {
            ::new (this->slot.Address()) typename Storage::Type(static_cast<Source&&>(*source.source), literal);
            this->slot.Filled();
        }
    }

    MOVENEXT_DETAIL_INLINE_CLEAN_UP ~Loop() = default;

    // Leaves every region open, so that the rare check is compiled outside the body.
    MOVENEXT_DETAIL_INLINE BodyResult ReturnForSourceCheck() const {
        ResumeContext& context = this->context_;
        context.exit = Exit::Interrupted;
        context.changed = {&walk, *this->inner_region != this->number_ ? Follow<true> : Follow<false>};
        return BodyResult(Outcome::SourceChanged);
    }

    template <bool InRegion>
    static bool Follow(void* changed) {
        return static_cast<typename Storage::Type*>(changed)->FollowChange(InRegion);
    }

    typename Storage::Type& walk;
};

// A walk that owns nothing goes in the machine's own room, if it fits and the loops around it have left some.
template <class Walk>
constexpr int RoomFor(int loops_around) {
    return loops_around < int{kLoopRooms} && is_trivially_destructible<Walk>::value &&
                   sizeof(ScopeNode<Walk>) <= kLoopRoomWords * sizeof(void*) && alignof(Walk) <= alignof(void*)
               ? loops_around
               : -1;
}

// These return a braced list, which builds the result in place with no copy even in C++11.
template <class TheFeatures, class Outer, class Source,
          class Storage = InScope<Foreach<Source>, TheFeatures, RoomFor<Foreach<Source>>(Outer::kLoops)>>
MOVENEXT_DETAIL_INLINE Loop<Storage> OpenLoop(ResumeContext& context, const Level& outer, int number,
                                              const Mark<kHasLoops>& mark, MaybeEvaluated<Source> source,
                                              bool literal) {
    return {context, outer, Outer::kSwitch, number, mark, source, literal};
}

template <class TheFeatures, class Outer, class Source, class Declared,
          class Storage = InSlot<Foreach<Declared>, Outer::kSlots>>
MOVENEXT_DETAIL_INLINE Loop<Storage> OpenLoop(ResumeContext& context, const Level& outer, int number,
                                              Slot<Foreach<Declared>>& slot, MaybeEvaluated<Source> source,
                                              bool literal) {
    return {context, outer, Outer::kSwitch, number, slot, source, literal};
}

template <class TheFeatures, class Outer, class Source, class Other>
Loop<InSlot<Foreach<Source>, 0>> OpenLoop(ResumeContext& /*context*/, const Level& /*outer*/, int /*number*/,
                                          Slot<Other>& /*slot*/, MaybeEvaluated<Source> /*source*/, bool /*literal*/) {
    static_assert(Never<Other>::value, "CO_FOREACH_IN needs a CO_SLOT(Foreach<Source>, name)");
}

// Only its spelling tells a string literal from an array of char that ends in a zero.
constexpr bool EndsInQuote(const char* first, const char* last) {
    return *last == ' '                    ? EndsInQuote(first, last - 1)
           : *first == '(' && *last == ')' ? EndsInQuote(first + 1, last - 1)
                                           : *last == '"';
}
template <size_t N>
constexpr bool IsStringLiteral(const char (&spelling)[N]) {
    return EndsInQuote(spelling, spelling + N - 2);
}

}  // namespace detail
}  // namespace movenext

// clang-format off

// C#'s `foreach`. `name` is a reference to the element.
#define MOVENEXT_FOREACH(name, ...) \
    MOVENEXT_DETAIL_FOREACH(MOVENEXT_DETAIL_COUNTER, Loop, movenext_loops, movenext_loops, name, \
                            MOVENEXT_DETAIL_IS_LITERAL(__VA_ARGS__), __VA_ARGS__)

// The same in a listed CO_SLOT(Foreach<Source>, slot), with no allocation.
#define MOVENEXT_FOREACH_IN(slot, name, ...) \
    MOVENEXT_DETAIL_FOREACH(MOVENEXT_DETAIL_COUNTER, InSlot, movenext_switches, slot, name, \
                            MOVENEXT_DETAIL_IS_LITERAL(__VA_ARGS__), __VA_ARGS__)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_FOREACH MOVENEXT_FOREACH
#define CO_FOREACH_IN MOVENEXT_FOREACH_IN
#endif

// The rest is private.

#define MOVENEXT_DETAIL_IS_LITERAL(...) \
    ::movenext::detail::BoolConstant< ::movenext::detail::IsStringLiteral(#__VA_ARGS__)>::value

// A macro in front of a block cannot open a brace, so these stand for `{ declaration; ...` and `...; goto label; }`.
#define MOVENEXT_DETAIL_DECLARING(...) for (__VA_ARGS__;;)
#define MOVENEXT_DETAIL_THEN_GOTO(label) for (;;) if (true) { movenext_context.entering = true; goto label; } else

#define MOVENEXT_DETAIL_FOREACH(counter, kind, mark, storage, name, literal, ...) \
    MOVENEXT_DETAIL_LOOP((counter - movenext_base), BOOST_PP_CAT(movenext_next_, counter), \
                         BOOST_PP_CAT(movenext_element_, counter), BOOST_PP_CAT(movenext_block_, counter), \
                         BOOST_PP_CAT(movenext_after_, counter), kind, mark, storage, name, literal, __VA_ARGS__)

// Gotos join the parts, with no flags, so that an optimiser sees the loop that the user wrote. The end of the block and
// a `continue` reach the inner THEN_GOTO, and a `break` the outer.
#define MOVENEXT_DETAIL_LOOP(number, next, element, block, after, kind, mark, storage, name, literal, ...) \
    MOVENEXT_DETAIL_REGION_LABEL(number, (MOVENEXT_DETAIL_NOTE_SLOT(number, storage), mark.Use()), \
                                 after: MOVENEXT_DETAIL_AFTER_REGION) \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        MOVENEXT_DETAIL_DECLARING(auto&& movenext_loop = ::movenext::detail::OpenLoop<MoveNextFeatures, MOVENEXT_DETAIL_SCOPE>( \
            movenext_context, movenext_level, number, storage, MOVENEXT_DETAIL_SOURCE(__VA_ARGS__), literal)) \
        MOVENEXT_DETAIL_DECLARING(const ::movenext::detail::Level movenext_level = movenext_loop) \
        MOVENEXT_DETAIL_DECLARING(MOVENEXT_DETAIL_REGION_SCOPE(number, kind) movenext_scope MOVENEXT_DETAIL_UNUSED) \
        MOVENEXT_DETAIL_DECLARING(MOVENEXT_DETAIL_REGION_NAME(name) movenext_region MOVENEXT_DETAIL_UNUSED) \
        MOVENEXT_DETAIL_WARNINGS_ON \
        if (movenext_context.entering) { \
            MOVENEXT_DETAIL_NOTE_REGION(number, movenext_loop); \
        next: \
            if (MOVENEXT_DETAIL_UNLIKELY(movenext_loop.walk.EndMoved())) \
                return movenext_context.Fail(::movenext::Cause::CollectionChanged); \
            if (MOVENEXT_DETAIL_UNLIKELY(!movenext_loop.walk.MoveNextUnchecked())) goto after; \
            goto element; \
        } else if (MOVENEXT_DETAIL_RARELY(movenext_loop.walk.ElementMayBeGone()) && movenext_context.checks_sources) \
            return movenext_loop.ReturnForSourceCheck(); \
        else element: \
        MOVENEXT_DETAIL_DECLARING(auto& name MOVENEXT_DETAIL_UNUSED = movenext_loop.walk.Current()) \
        if (movenext_context.entering) goto block; else \
        switch (::movenext::detail::LabelInRegion(movenext_context, movenext_level, number)) \
        MOVENEXT_DETAIL_RARE_LABEL default: \
            if (true) return movenext_context.OnDefaultLabel(); else \
            MOVENEXT_DETAIL_THEN_GOTO(after) \
            MOVENEXT_DETAIL_THEN_GOTO(next) \
        block:

// clang-format on

#endif
