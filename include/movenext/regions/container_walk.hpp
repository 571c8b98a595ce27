// One pass over a list, a deque, a map or a set, which may change while the loop waits.
#ifndef MOVENEXT_REGIONS_CONTAINER_WALK_HPP
#define MOVENEXT_REGIONS_CONTAINER_WALK_HPP

#include <movenext/regions/sources.hpp>

namespace movenext {
namespace detail {

// A borrowed standard container that is not VectorLike. Any change may free an element, so the walk notes the size and
// the first and last addresses, and refuses to go on when they differ.
template <class Source>
using StandardContainer =
    decltype(declval<typename Bare<Source>::allocator_type&>(), declval<Source&>().max_size(),
             declval<Source&>().empty(), void(Require<is_lvalue_reference<Source>::value>()),
             void(Require<is_lvalue_reference<decltype(*declval<IteratorOf<Source>&>())>::value>()));

template <class Source>
class ContainerWalk : public ElementCache<decltype(*declval<IteratorOf<Source>&>())> {
    using Position = IteratorOf<Source>;
    using Element = decltype(*declval<Position&>());
    template <class AnyPosition>
    using Indexing = decltype(declval<AnyPosition&>()[0]);
    using ByIndex = Has<Indexing, Position>;  // a deque, whose iterators do not outlast a push and a pop

public:
    ContainerWalk(Source from, bool /*literal*/) : kept(from, Rank<0>()), position_(), steps_(0) { Watch(from); }
    ContainerWalk(FromParts /*tag*/, Source from, const ContainerWalk& like)
        : kept(from, Rank<0>()), position_(like.position_), ends_(like.ends_), size_(like.size_), steps_(like.steps_) {}

    MOVENEXT_DETAIL_INLINE bool Advance() { return Advance(kept.Get(), ByIndex()); }
    MOVENEXT_DETAIL_INLINE Element Read() { return *position_; }

    MOVENEXT_DETAIL_INLINE bool EndMoved() { return SizeOf(kept.Get(), Rank<1>()) != size_; }
    MOVENEXT_DETAIL_INLINE bool ElementMayBeGone() {
        return EndMoved() || EndsOf(kept.Get(), Rank<2>()) != ends_ || ElementMoved(ByIndex());
    }
    MOVENEXT_DETAIL_INLINE void NoteChangeByTheBody() {
        if (MOVENEXT_DETAIL_RARELY(EndMoved()) && size_ != kChanged) size_ = kChangedByTheBody;
    }
    // The element may be anywhere, so only a body that has made the change itself goes on, to break.
    bool FollowChange(bool in_region) {
        if (size_ != kChangedByTheBody) size_ = kChanged;
        return size_ == kChangedByTheBody && !in_region;
    }

    bool EndsEarly() { return ElementMayBeGone(); }
    size_t Index() const { return steps_ - 1; }
    void Restart() { Watch(kept.Get()), steps_ = 0; }

    // A change that `other` has yet to report carries over to this walk.
    bool SeekToPositionOf(ContainerWalk& other, Source source, bool in_snapshot) {
        const uint32_t wanted = other.steps_;
        const bool changed = other.size_ >= kChangedByTheBody || (!in_snapshot && other.ElementMayBeGone());
        const uint32_t change = other.size_ == kChangedByTheBody ? kChangedByTheBody : kChanged;
        Watch(source);
        bool found = true;
        for (steps_ = 0; found && steps_ < wanted;) found = Advance(source, ByIndex());
        if (changed) size_ = change;
        return found || changed;
    }

    OwnedOrBorrowed<Source> kept;

private:
    enum : uint32_t { kChanged = ~uint32_t{0}, kChangedByTheBody = kChanged - 1 };  // in place of `size_`

    void Watch(Source source) {
        size_ = SizeOf(source, Rank<1>());
        ends_ = EndsOf(source, Rank<2>());
    }

    MOVENEXT_DETAIL_INLINE bool Advance(Source source, false_type /*by_index*/) {
        steps_++ == 0 ? void(position_ = source.begin()) : void(++position_);
        return position_ != source.end();
    }
    MOVENEXT_DETAIL_INLINE bool Advance(Source source, true_type /*by_index*/) {
        if (steps_ >= source.size()) return false;
        position_ = detail::AddressOf(source[steps_++]);
        return true;
    }
    MOVENEXT_DETAIL_INLINE bool ElementMoved(false_type /*by_index*/) { return false; }
    bool ElementMoved(true_type /*by_index*/) { return position_ != detail::AddressOf(kept.Get()[steps_ - 1]); }

    // A forward_list has no size, so the address of its first element stands in.
    template <class All>
    MOVENEXT_DETAIL_INLINE static auto SizeOf(All& all, Rank<1> /*rank*/) -> decltype(all.size(), uint32_t()) {
        return static_cast<uint32_t>(all.size());
    }
    template <class All>
    static uint32_t SizeOf(All& all, Rank<0> /*rank*/) {
        return static_cast<uint32_t>(EndsOf(all, Rank<0>()));
    }

    // libstdc++ finds the last element of a map or a set by a call, which costs as much as the rest of a step.
    template <class All>
    MOVENEXT_DETAIL_INLINE static auto EndsOf(All& all, Rank<2> /*rank*/)
        -> decltype(all.end()._M_node->_M_right, uintptr_t()) {
        return reinterpret_cast<uintptr_t>(all.begin()._M_node) +
               3 * reinterpret_cast<uintptr_t>(all.end()._M_node->_M_right);
    }
    template <class All>
    MOVENEXT_DETAIL_INLINE static auto EndsOf(All& all, Rank<1> /*rank*/) -> decltype(all.rbegin(), uintptr_t()) {
        return all.empty() ? 0 : EndsOf(all, Rank<0>()) + 3 * reinterpret_cast<uintptr_t>(RawAddressOf(*all.rbegin()));
    }
    template <class All>
    MOVENEXT_DETAIL_INLINE static uintptr_t EndsOf(All& all, Rank<0> /*rank*/) {
        return all.empty() ? 0 : reinterpret_cast<uintptr_t>(RawAddressOf(*all.begin()));
    }

    If<ByIndex::value, Unreferenced<Element>*, Position> position_;
    uintptr_t ends_;
    uint32_t size_;
    uint32_t steps_;
};

}  // namespace detail
}  // namespace movenext

#endif
