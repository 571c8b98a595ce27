// The things that can be walked, and how a machine holds one.
#ifndef MOVENEXT_REGIONS_SOURCES_HPP
#define MOVENEXT_REGIONS_SOURCES_HPP

#include <movenext/machine/fields.hpp>
#include <movenext/support/error.hpp>

namespace movenext {
namespace detail {

// An enumerator is anything with MoveNext() and Current(), or a pointer of any kind to one.
template <class Source>
auto Pointee(Source& source, Rank<1> /*rank*/) -> decltype(source.MoveNext(), source.Current(), (source)) {
    return source;
}
template <class Source>
auto Pointee(Source& source, Rank<0> /*rank*/) -> decltype(source->MoveNext(), source->Current(), *source) {
    if (!source) Refuse(Cause::Empty);
    return *source;
}

template <class Source>
using ElementOf = decltype(detail::Pointee(declval<Source&>(), Rank<1>()).Current());

template <class Source>
using Disposal = decltype(declval<Source&>().MoveNext(), declval<Source&>().Dispose(), void());

template <class Source>
Disposal<Source> DisposeIfAble(Source& source, Rank<1> /*rank*/) {
    source.Dispose();
}
template <class Source>
void DisposeIfAble(Source& /*source*/, Rank<0> /*rank*/) {}

// The two ends of a range: an array, or one with begin() and end() as members or beside it. <iterator>
// is slow to compile, and not on every target.
template <class Element, size_t N>
Element* BeginOf(Element (&array)[N], Rank<2> /*rank*/) {
    return array;
}
template <class Element, size_t N>
Element* EndOf(Element (&array)[N], Rank<2> /*rank*/) {
    return array + N;
}
template <class Range>
auto BeginOf(Range& range, Rank<0> /*rank*/) -> decltype(range.begin()) {
    return range.begin();
}
template <class Range>
auto EndOf(Range& range, Rank<0> /*rank*/) -> decltype(range.end()) {
    return range.end();
}
template <class Range>
auto BeginOf(Range& range, Rank<1> /*rank*/) -> decltype(begin(range)) {
    return begin(range);
}
template <class Range>
auto EndOf(Range& range, Rank<1> /*rank*/) -> decltype(end(range)) {
    return end(range);
}

template <class Range>
using IteratorOf = decltype(detail::BeginOf(declval<Range&>(), Rank<2>()));

// `Source` is a reference for a source that is borrowed, and otherwise a plain type.
template <class Source>
struct OwnedOrBorrowed {
    template <class From>
    explicit OwnedOrBorrowed(From&& from, Rank<0> /*not_a_copy*/) : source(static_cast<From&&>(from)) {}
    MOVENEXT_DETAIL_INLINE Source& Get() { return source; }
    Bare<Source> source;
};

template <class Source>
struct OwnedOrBorrowed<Source&> {
    explicit OwnedOrBorrowed(Source& from, Rank<0> /*not_a_copy*/) : target(detail::AddressOf(from)) {}
    MOVENEXT_DETAIL_INLINE Source& Get() { return *target; }
    Source* target;
};

template <class Element, size_t N>
struct OwnedOrBorrowed<Element[N]> {
    explicit OwnedOrBorrowed(Element (&&from)[N], Rank<0> /*not_a_copy*/) : source(Listed<Element[N]>::Take(from)) {}
    explicit OwnedOrBorrowed(const ArrayField<Bare<Element[N]>>& copy, Rank<0> /*not_a_copy*/) : source(copy) {}
    auto Get() -> Element (&)[N] { return source.items; }
    typename Listed<Element[N]>::Field source;
};

// An element that comes by value is read once and kept, as C# does, so a change to it outlasts a yield.
template <class Element>
struct ElementCache {
    template <class Reader>
    void Update(Reader& reader) {
        element.Clear();
        ::new (element.Address()) Bare<Element>(reader.Read());
        element.Filled();
    }
    template <class Reader>
    MOVENEXT_DETAIL_INLINE Bare<Element>& Get(Reader& /*reader*/) {
        return element.Get();
    }
    Slot<Bare<Element>> element;
};

template <class Element>
struct ElementCache<Element&> {
    template <class Reader>
    MOVENEXT_DETAIL_INLINE void Update(Reader& /*reader*/) {}
    template <class Reader>
    MOVENEXT_DETAIL_INLINE Element& Get(Reader& reader) {
        return reader.Read();
    }
};

// Marks the constructors that put a walk together from its parts, for a clone or a load.
struct FromParts {};

}  // namespace detail
}  // namespace movenext

#endif
