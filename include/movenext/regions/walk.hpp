// One pass over each kind of source, behind MoveNext() and Current(), and Dispose() if there is anything to dispose.
// `Source` is a reference for a source that is borrowed, and a plain type for one that the walk owns.
#ifndef MOVENEXT_REGIONS_WALK_HPP
#define MOVENEXT_REGIONS_WALK_HPP

#include <movenext/machine/ties.hpp>
#include <movenext/regions/container_walk.hpp>
#include <movenext/regions/vector_walk.hpp>

namespace movenext {

template <class T>
class Enumerable;

namespace detail {

// The base of a walk that cannot tell whether its source has changed. VectorWalk says what these are for.
struct Unwatched {
    MOVENEXT_DETAIL_INLINE static bool EndMoved() { return false; }
    MOVENEXT_DETAIL_INLINE static bool ElementMayBeGone() { return false; }
    MOVENEXT_DETAIL_INLINE static bool FollowChange(bool /*in_region*/) { return true; }
    MOVENEXT_DETAIL_INLINE static void NoteChangeByTheBody() {}
};

// The library's enumerators are stepped through their node, which is less code than their MoveNext().
template <class Source>
MOVENEXT_DETAIL_INLINE auto StepInBody(Source& source, Rank<1> /*rank*/)
    -> decltype(Access::Inside(source).Get()->MoveNext()) {
    return Access::Inside(source).Get()->MoveNext();
}
template <class Source>
MOVENEXT_DETAIL_INLINE bool StepInBody(Source& source, Rank<0> /*rank*/) {
    return source.MoveNext();
}

template <class Source>
struct EnumeratorWalk : ElementCache<ElementOf<Source>>, Unwatched {
    template <class From>
    EnumeratorWalk(From&& from, bool /*literal*/) : kept(static_cast<From&&>(from), Rank<0>()) {}
    template <class From>
    EnumeratorWalk(FromParts /*tag*/, From&& from) : kept(static_cast<From&&>(from), Rank<0>()) {}

    MOVENEXT_DETAIL_INLINE bool Advance() {
        return detail::StepInBody(detail::Pointee(kept.Get(), Rank<1>()), Rank<1>());
    }
    MOVENEXT_DETAIL_INLINE ElementOf<Source> Read() { return detail::Pointee(kept.Get(), Rank<1>()).Current(); }
    void Dispose() { DisposeIfAble(detail::Pointee(kept.Get(), Rank<1>()), Rank<1>()); }

    OwnedOrBorrowed<Source> kept;
};

template <class Source>
using EnumeratorOf = decltype(declval<Source&>().GetEnumerator());

// The collection comes first, since its enumerator may point at it.
template <class Source>
struct CollectionWalk : OwnedOrBorrowed<Source>, EnumeratorWalk<EnumeratorOf<Source>> {
    template <class From>
    CollectionWalk(From&& from, bool literal)
        : OwnedOrBorrowed<Source>(static_cast<From&&>(from), Rank<0>()),
          EnumeratorWalk<EnumeratorOf<Source>>(OwnedOrBorrowed<Source>::Get().GetEnumerator(), literal) {}
    template <class From, class Pass>
    CollectionWalk(FromParts tag, From&& from, Pass&& pass)
        : OwnedOrBorrowed<Source>(static_cast<From&&>(from), Rank<0>()),
          EnumeratorWalk<EnumeratorOf<Source>>(tag, static_cast<Pass&&>(pass)) {}
    using EnumeratorWalk<EnumeratorOf<Source>>::Get;
};

template <class Source, class Enumerator = Bare<decltype(detail::Pointee(declval<Source&>(), Rank<1>()))>>
struct TiesOfWalk : Ties<Enumerator> {
    static void Visit(EnumeratorWalk<Source>& walk, TieVisitor& visitor) {
        Ties<Enumerator>::Visit(const_cast<Enumerator&>(detail::Pointee(walk.kept.Get(), Rank<1>())), visitor);
    }
};
template <class Source>
TiesOfWalk<Source> TiesOfBase(EnumeratorWalk<Source>* walk);

// What is borrowed counts as a reference, and what is kept as a field.
template <class Source>
struct Ties<OwnedOrBorrowed<Source&>> : TiesOfPointer<Source, false> {};
template <class Source>
struct Ties<OwnedOrBorrowed<Source>> : Ties<decltype(OwnedOrBorrowed<Source>::source)> {
    static void Visit(OwnedOrBorrowed<Source>& kept, TieVisitor& visitor) {
        Ties<decltype(kept.source)>::Visit(kept.source, visitor);
    }
};

struct NoTies : Ties<Rank<0>> {
    template <class Walk>
    static void Visit(Walk& /*walk*/, TieVisitor& /*visitor*/) {}
};
NoTies TiesOfBase(const void* walk_of_a_container);

// A pass over an Enumerable does not need the Enumerable.
template <class Source>
struct EnumerableWalk : EnumeratorWalk<EnumeratorOf<Source>> {
    template <class From>
    EnumerableWalk(From&& from, bool literal)
        : EnumeratorWalk<EnumeratorOf<Source>>(static_cast<From&&>(from).GetEnumerator(), literal) {}
    EnumerableWalk(FromParts tag, EnumeratorOf<Source> pass)
        : EnumeratorWalk<EnumeratorOf<Source>>(tag, detail::move(pass)) {}
};

// Counts its steps, so that a clone or a load can find the same position in a copy.
template <class Source>
struct RangeWalk : ElementCache<decltype(*declval<IteratorOf<Source>&>())>, Unwatched {
    template <class From>
    RangeWalk(From&& from, bool literal)
        : kept(static_cast<From&&>(from), Rank<0>()),
          position(detail::BeginOf(kept.Get(), Rank<2>())),
          last(detail::EndOf(kept.Get(), Rank<2>())) {
        DropTerminator(literal, is_array<Bare<Source>>());
    }

    // Does not touch the source, which may not be in place yet.
    template <class From>
    RangeWalk(FromParts /*tag*/, From&& from, const RangeWalk& like)
        : kept(static_cast<From&&>(from), Rank<0>()), position(like.position), last(like.last), steps(like.steps) {}

    MOVENEXT_DETAIL_INLINE bool Advance() {
        if (steps++ != 0) ++position;
        return position != last;
    }
    MOVENEXT_DETAIL_INLINE decltype(*declval<IteratorOf<Source>&>()) Read() { return *position; }

    // True for a string literal, whose terminator is left out, and for a range that has grown.
    bool EndsEarly() { return last != detail::EndOf(kept.Get(), Rank<2>()); }

    // Counted afresh, since a list may have gained or lost elements before this one.
    size_t Index() {
        size_t index = 0;
        for (auto each = detail::BeginOf(kept.Get(), Rank<2>()); each != position; ++each) ++index;
        return index;
    }

    // Goes back to before the first element of the source as it is now.
    void Restart() {
        position = detail::BeginOf(kept.Get(), Rank<2>());
        last = detail::EndOf(kept.Get(), Rank<2>());
        steps = 0;
    }

    // Goes to the position of `other`, in `source`. False if that is too short.
    // If `other` is in a snapshot, its iterators are not used.
    bool SeekToPositionOf(RangeWalk& other, Source& source, bool in_snapshot) {
        const size_t wanted = in_snapshot ? other.steps : other.Index() + 1;
        position = detail::BeginOf(source, Rank<2>());
        last = detail::EndOf(source, Rank<2>());
        DropTerminator(is_array<Bare<Source>>::value && other.EndsEarly(), is_array<Bare<Source>>());
        for (steps = 0; steps < wanted;) {
            if (!Advance()) return false;
        }
        return true;
    }

    void DropTerminator(bool literal, true_type /*array*/) { last -= literal ? 1 : 0; }
    void DropTerminator(bool /*literal*/, false_type /*array*/) {}

    OwnedOrBorrowed<Source> kept;
    IteratorOf<Source> position;
    decltype(detail::EndOf(declval<Source&>(), Rank<2>())) last;
    size_t steps = 0;
};

template <class Source>
struct IsEnumerable : false_type {};
template <class T>
struct IsEnumerable<Enumerable<T>> : true_type {};

template <class Source>
struct IsTemporaryList : false_type {};
template <class T>
struct IsTemporaryList<initializer_list<T>> : true_type {};

template <class Source, class = ElementOf<Source>, Require<!is_array<Bare<Source>>::value> = 0>
EnumeratorWalk<Source>* ChooseWalk(Rank<5>);
template <class Source, Require<IsEnumerable<Bare<Source>>::value> = 0>
EnumerableWalk<Source>* ChooseWalk(Rank<4>);
template <class Source, class = EnumeratorOf<Source>>
CollectionWalk<Source>* ChooseWalk(Rank<3>);
template <class Source, class = VectorLike<Source>>
VectorWalk<Source>* ChooseWalk(Rank<2>);
template <class Source, class = StandardContainer<Source>>
ContainerWalk<Source>* ChooseWalk(Rank<1>);
template <class Source, class = IteratorOf<Source>>
RangeWalk<Source>* ChooseWalk(Rank<0>);

template <class Source, class = decltype(ChooseWalk<Source>(Rank<5>()))>
true_type CanWalk(Rank<1>);
template <class Source>
false_type CanWalk(Rank<0>);

template <class Source>
struct WalkChoice {
    static_assert(decltype(CanWalk<Source>(Rank<1>()))::value,
                  "a sequence has begin() and end(), or GetEnumerator(), or MoveNext() and Current()");
    static_assert(!IsTemporaryList<Source>::value,
                  "the elements of a temporary initializer_list are gone at the first yield: use a container");
    using Type = Bare<decltype(*ChooseWalk<Source>(Rank<5>()))>;
};

}  // namespace detail

// The state of one CO_FOREACH, named only to make room for it: CO_SLOT(Foreach<std::vector<int>&>, slot).
// `Source` is a reference to walk a variable where it stands, and a plain type to keep a temporary.
template <class Source>
class Foreach : public detail::WalkChoice<Source>::Type {
public:
    template <class From>
    Foreach(From&& from, bool literal) : detail::WalkChoice<Source>::Type(static_cast<From&&>(from), literal) {
        static_assert(!detail::is_reference<Source>::value || detail::is_lvalue_reference<From>::value,
                      "the source is a temporary, so its slot must keep it: drop the & in Foreach<Source&>");
    }
    template <class... Parts>
    explicit Foreach(detail::FromParts tag, Parts&&... parts)
        : detail::WalkChoice<Source>::Type(tag, static_cast<Parts&&>(parts)...) {}
    Foreach(const Foreach&) = delete;
    Foreach& operator=(const Foreach&) = delete;

    // Goes to the next element. It is refused with CollectionChanged if the source has changed.
    MOVENEXT_DETAIL_INLINE bool MoveNext() {
        if (MOVENEXT_DETAIL_UNLIKELY(this->EndMoved())) detail::Refuse(Cause::CollectionChanged);
        return MoveNextUnchecked();
    }
    // The same, for a loop that has checked its source already.
    MOVENEXT_DETAIL_INLINE bool MoveNextUnchecked() {
        if (!this->Advance()) return false;
        this->Update(*this);
        return true;
    }
    // The element that MoveNext() has reached.
    MOVENEXT_DETAIL_INLINE auto Current()
        -> decltype(detail::declval<typename detail::WalkChoice<Source>::Type&>().Read())& {
        return this->Get(*this);
    }
};

namespace detail {

template <class Source>
struct Ties<Foreach<Source>> : decltype(detail::TiesOfBase(declval<Foreach<Source>*>())){};

}  // namespace detail
}  // namespace movenext

#endif
