// One pass over a std::vector or a std::string, which may change while the loop waits.
#ifndef MOVENEXT_REGIONS_VECTOR_WALK_HPP
#define MOVENEXT_REGIONS_VECTOR_WALK_HPP

#include <movenext/regions/sources.hpp>

namespace movenext {
namespace detail {

// A std::vector or a std::string, known by its members so that their headers are not needed.
template <class Source>
using VectorLike = decltype(declval<typename Bare<Source>::allocator_type&>(), declval<Bare<Source>&>().shrink_to_fit(),
                            declval<Source&>().capacity(), declval<Source&>()[0], void());

// Such a container invalidates its iterators when it grows, so this walk notices a change, and refuses to go on.
// It keeps addresses as numbers, which may still be compared once the storage is gone.
template <class Source, class Element = decltype(*declval<IteratorOf<Source>&>())>
class VectorWalk : public ElementCache<Element> {
public:
    template <class From>
    VectorWalk(From&& from, bool /*literal*/) : kept(static_cast<From&&>(from), Rank<0>()) {
        (void)kept.Get().begin();  // a string that shares its characters now takes its own
        Bind(kept.Get(), ~size_t{0});
    }
    template <class From>
    VectorWalk(FromParts /*tag*/, From&& from, const VectorWalk& like)
        : kept(static_cast<From&&>(from), Rank<0>()), first_(like.first_), last_(like.last_), at_(like.at_) {}

    MOVENEXT_DETAIL_INLINE bool Advance() { return (at_ += kStride) != last_; }
    MOVENEXT_DETAIL_INLINE Element Read() { return Read(ByReference()); }

    MOVENEXT_DETAIL_INLINE bool EndMoved() { return LastOf(kept.Get(), ByReference()) != last_; }
    MOVENEXT_DETAIL_INLINE bool Changed() {
        return EndMoved() || MOVENEXT_DETAIL_UNLIKELY(FirstOf(kept.Get(), ByReference()) != first_);
    }

    // Trivially destructible elements stay readable while their storage has not moved.
    MOVENEXT_DETAIL_INLINE bool ElementMayBeGone() {
        if (MOVENEXT_DETAIL_RARELY(FirstOf(kept.Get(), ByReference()) != first_)) return true;
        return !kPlainElements && EndMoved();
    }

    // A body that changes the container itself knows that its element may be gone, as it would in a range-for.
    MOVENEXT_DETAIL_INLINE void NoteChangeByTheBody() {
        if (MOVENEXT_DETAIL_RARELY(EndMoved()) && last_ != kChanged) last_ = kChangedByTheBody;
    }

    // After a change during a yield, the body may go on until the loop's next step, as in C#, so that it can break. The
    // loop's variable is then the element at the same index. False, which refuses the change at once, if no element is
    // safe to touch or a region inside the loop may still refer to the old element.
    bool FollowChange(bool in_region) {
        const bool by_the_body = last_ == kChangedByTheBody;
        const bool exists = Index() < kept.Get().size();
        if (exists) Bind(kept.Get(), Index());
        last_ = by_the_body ? kChangedByTheBody : kChanged;
        if (in_region || !(exists || by_the_body)) return false;
        if (exists) this->Update(*this);
        return true;
    }

    bool EndsEarly() { return Changed(); }
    MOVENEXT_DETAIL_INLINE size_t Index() const { return (at_ - first_) / kStride; }

    void Restart() { Bind(kept.Get(), ~size_t{0}); }

    // A change that `other` has yet to report carries over to this walk.
    bool SeekToPositionOf(VectorWalk& other, Source& source, bool in_snapshot) {
        const bool noted = other.last_ >= kChangedByTheBody;
        Bind(source, other.Index());
        if (!noted && (in_snapshot || !other.Changed())) return at_ < last_;
        if (at_ >= last_) {  // the copy has no such element, so it must not look as if its storage had stayed
            first_ += kStride;
            at_ += kStride;
        }
        last_ = noted ? other.last_ : uintptr_t{kChanged};
        return true;
    }

    OwnedOrBorrowed<Source> kept;

private:
    // vector<bool> has no addresses, so its elements are numbered from its capacity, which changes with its storage.
    using ByReference = is_lvalue_reference<Element>;
    using Container = Bare<Source>;
    static constexpr bool kPlainElements = is_trivially_destructible<Bare<Element>>::value;
    enum : uintptr_t { kStride = ByReference::value ? sizeof(Element) : 1 };
    enum : uintptr_t { kChanged = ~uintptr_t{0}, kChangedByTheBody = kChanged - 1 };  // in place of `last_`

    MOVENEXT_DETAIL_INLINE static uintptr_t FirstOf(const Container& source, true_type /*by_reference*/) {
        return reinterpret_cast<uintptr_t>(source.data());
    }
    MOVENEXT_DETAIL_INLINE static uintptr_t LastOf(const Container& source, true_type /*by_reference*/) {
        return reinterpret_cast<uintptr_t>(source.data() + source.size());
    }
    static uintptr_t FirstOf(const Container& bits, false_type /*by_reference*/) { return bits.capacity(); }
    static uintptr_t LastOf(const Container& bits, false_type /*by_reference*/) {
        return bits.capacity() + bits.size();
    }

    MOVENEXT_DETAIL_INLINE Element Read(true_type /*by_reference*/) {
        return *reinterpret_cast<Unreferenced<Element>*>(at_);  // NOLINT(performance-no-int-to-ptr)
    }
    Element Read(false_type /*by_reference*/) { return kept.Get()[Index()]; }

    MOVENEXT_DETAIL_INLINE void Bind(const Container& source, size_t index) {
        first_ = FirstOf(source, ByReference());
        last_ = LastOf(source, ByReference());
        at_ = first_ + index * kStride;
    }

    uintptr_t first_;
    uintptr_t last_;
    uintptr_t at_;
};

}  // namespace detail
}  // namespace movenext

#endif
