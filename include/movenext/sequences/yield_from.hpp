// CO_YIELD_FROM(sequence): yields all of another sequence, at the same cost per element at any depth.
#ifndef MOVENEXT_SEQUENCES_YIELD_FROM_HPP
#define MOVENEXT_SEQUENCES_YIELD_FROM_HPP

#include <movenext/regions/foreach.hpp>
#include <movenext/sequences/delegation.hpp>
#include <movenext/sequences/enumerable.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

// Makes the enumerator that joins the chain. Any sequence can be walked by a machine made for it.
template <class T, class TheFeatures, class Source, class Kind = Bare<Source>>
struct Child {
    static Enumerator<T> From(Source&& source, bool literal) {
        OwnedOrBorrowed<Source> kept(static_cast<Source&&>(source), Rank<0>());
        using Walk = Foreach<Unreferenced<Source>&>;
        using Element = decltype(declval<Walk&>().Current());
        using Passed = If<is_convertible<Element, T>::value, Element, Unreferenced<Element>&&>;
        MOVENEXT_DETAIL_BEGIN(TheFeatures, T, kept, literal, MOVENEXT_SLOT(Walk, walk))
        MOVENEXT_DETAIL_FOREACH(MOVENEXT_DETAIL_COUNTER, InSlot, movenext_switches, walk, element, literal,
                                kept.Get()) {
            MOVENEXT_YIELD(static_cast<Passed>(element));
        }
        MOVENEXT_END
    }
};

// The library's sequences of the same yield type join the chain as they are.
template <class T, class TheFeatures, class Source>
struct Child<T, TheFeatures, Source, Enumerable<T>> {
    static Enumerator<T> From(Source&& source, bool /*literal*/) {
        return static_cast<Source&&>(source).GetEnumerator();
    }
};

template <class T, class Source>
struct TakenOver {
    static_assert(!is_reference<Source>::value, "CO_YIELD_FROM takes the enumerator over: pass it with std::move");
    static Enumerator<T> From(Source&& source, bool /*literal*/) {
        if (source.State() == kRunning) Refuse(Cause::Running);  // before the move, since it could not be destroyed
        return detail::move(source);
    }
};
template <class T, class TheFeatures, class Source>
struct Child<T, TheFeatures, Source, Enumerator<T>> : TakenOver<T, Source> {};
template <class T, class TheFeatures, class Source, class Fields, class Body, class ItsFeatures, size_t Marks>
struct Child<T, TheFeatures, Source, Machine<Program<T, Fields, Body, ItsFeatures, Marks>>> : TakenOver<T, Source> {};

// The node that a CO_YIELD_FROM delegates to. `parent` is any address in the machine that delegates.
template <class T, class TheFeatures, class Source>
MOVENEXT_DETAIL_INLINE Node<T>* NewChild(MaybeEvaluated<Source> source, bool literal, const void* parent) {
    Enumerator<T> child = Child<T, TheFeatures, Source>::From(static_cast<Source&&>(*source.source), literal);
    YieldTraits<T>::NoteChild(&Access::Inside(child), parent);
    return WithItsChildren(Access::Inside(child).Release());
}

}  // namespace detail
}  // namespace movenext

// clang-format off

// Yields every element of another sequence, and takes it over if it is an enumerator.
#define MOVENEXT_YIELD_FROM(...) MOVENEXT_DETAIL_YIELD_FROM(MOVENEXT_DETAIL_NEXT_NUMBER, #__VA_ARGS__, __VA_ARGS__)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_YIELD_FROM MOVENEXT_YIELD_FROM
#endif

// The rest is private.

// The body suspends once, and is resumed when the child has ended.
#define MOVENEXT_DETAIL_YIELD_FROM(number, text, ...) \
    do { \
        MOVENEXT_DETAIL_DECLARE_STATE(number, "CO_YIELD_FROM(" text ")") \
        movenext_delegation.Use(); \
        movenext_context.child = ::movenext::detail::NewChild<MoveNextYielded, MoveNextFeatures>( \
            ::movenext::detail::Evaluated(__VA_ARGS__), MOVENEXT_DETAIL_IS_LITERAL(__VA_ARGS__), &movenext_machine); \
        MOVENEXT_DETAIL_SUSPEND(Delegated) \
    } while (false)

// clang-format on

#endif
