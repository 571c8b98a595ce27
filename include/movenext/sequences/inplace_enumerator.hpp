// InplaceEnumerator<T, Bytes>: like Enumerator<T>, with the machine inside it and no allocator at all.
#ifndef MOVENEXT_SEQUENCES_INPLACE_ENUMERATOR_HPP
#define MOVENEXT_SEQUENCES_INPLACE_ENUMERATOR_HPP

#include <movenext/sequences/erased.hpp>

namespace movenext {
namespace detail {

struct InPlace {
    template <class AnyNode>
    using For = InPlace;
    static void GiveBack(void* /*node*/) {}
};

// A class of its own, so that the compiler's message shows both sizes. The extra word is for what a machine notes of
// its regions, so that `Bytes` need not allow for it.
template <size_t MachineBytes, size_t InplaceBytes>
struct MachineFits {
    static_assert(MachineBytes <= InplaceBytes + sizeof(void*),
                  "the machine does not fit: raise Bytes in InplaceEnumerator<T, Bytes> to the first of the two "
                  "sizes in MachineFits<>");
};

template <class AnyNode>
struct Allocates : false_type {};
template <class P>
struct Allocates<MachineNode<P, InPlace>> : BoolConstant<P::kAllocates> {};

template <class T, size_t Bytes>
class InplaceNode {
public:
    InplaceNode() { SetEmpty(); }
    InplaceNode(InplaceNode&& other) : InplaceNode() { MoveFrom(other); }  // NOLINT(*-noexcept-move-*): may be refused
    InplaceNode& operator=(InplaceNode&& other) {                          // NOLINT(*-noexcept-move-*)
        if (this == &other) return *this;
        InplaceNode moved(static_cast<InplaceNode&&>(other));  // first, so that a refusal loses nothing
        Clear();
        MoveFrom(moved);
        return *this;
    }
    ~InplaceNode() { Clear(); }

    template <class AnyNode, class Source>
    void Build(Source&& source) {
        (void)MachineFits<Allocates<AnyNode>::value ? 0 : sizeof(AnyNode) - sizeof(Link<T>), kRoom>();
        static_assert(alignof(AnyNode) <= alignof(max_align_t), "an over-aligned machine needs an Enumerator<T>");
        static_assert(!Allocates<AnyNode>::value,
                      "an InplaceEnumerator has no allocator: use CO_FOREACH_IN or CO_USING_IN with a CO_SLOT, "
                      "and a loop in place of CO_YIELD_FROM");
        EmptyGuard guard = {this};
        (::new (At{storage_}) AnyNode(static_cast<Source&&>(source)))->move = Move<AnyNode>;
        guard.owner = nullptr;
    }

    bool IsEmpty() const noexcept { return GetLink()->descriptor == nullptr; }

    Node<T>* Get() const {
        if (MOVENEXT_DETAIL_UNLIKELY(IsEmpty())) Refuse(Cause::Empty);
        return static_cast<Node<T>*>(GetLink());
    }

private:
    // Whatever rounding up to the alignment adds is free to use.
    enum : size_t { kRoom = (Bytes + alignof(Link<T>) - 1) / alignof(Link<T>) * alignof(Link<T>) };

    // A constructor that throws may have written a descriptor.
    struct EmptyGuard {
        ~EmptyGuard() {
            if (owner != nullptr) owner->SetEmpty();
        }
        InplaceNode* owner;
    };

    // The storage always begins with a Link: that of a node, or one with no descriptor.
    Link<T>* GetLink() const { return static_cast<Link<T>*>(RawAddressOf(storage_)); }
    void SetEmpty() { ::new (At{storage_}) Link<T>; }

    template <class AnyNode>
    static void Move(Node<T>* from, void* to) {
        (::new (At{to}) AnyNode(static_cast<AnyNode&&>(*from)))->move = from->move;
    }

    void MoveFrom(InplaceNode& other) {
        if (other.IsEmpty()) return;
        EmptyGuard guard = {this};
        other.GetLink()->move(other.Get(), storage_);
        guard.owner = nullptr;
        other.Clear();
    }

    void Clear() noexcept {
        if (IsEmpty()) return;
        Get()->Destroy();
        SetEmpty();
    }

    union {
        alignas(max_align_t) unsigned char storage_[sizeof(Link<T>) + kRoom + sizeof(void*)];
        Link<T> link_;  // for a debugger
    };
};

}  // namespace detail

// An Enumerator that stores its machine inline, and so can move only when that machine can.
template <class T, detail::size_t Bytes>
class MOVENEXT_DETAIL_NODISCARD InplaceEnumerator : public detail::Erased<InplaceEnumerator<T, Bytes>, T> {
public:
    InplaceEnumerator() = default;

    template <class Source, detail::Require<!detail::is_same<detail::Bare<Source>, InplaceEnumerator>::value> = 0,
              detail::Enumerates<Source, T> = 0>
    InplaceEnumerator(Source&& source) {
        inside_.template Build<detail::NodeFor<T, Source, detail::InPlace>>(static_cast<Source&&>(source));
    }

private:
    friend struct detail::Access;
    detail::InplaceNode<T, Bytes> inside_;
};

template <detail::size_t Bytes>
class InplaceEnumerator<void, Bytes> : public detail::VoidSequence {
    using VoidSequence::VoidSequence;
};

namespace detail {

template <class T, size_t Bytes>
struct Ties<InplaceEnumerator<T, Bytes>> : TiesOfNode<InplaceEnumerator<T, Bytes>, T> {};

}  // namespace detail
}  // namespace movenext

#endif
