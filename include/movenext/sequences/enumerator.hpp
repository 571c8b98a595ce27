// Enumerator<T>: owns any machine or hand-written enumerator, at an address that never changes.
#ifndef MOVENEXT_SEQUENCES_ENUMERATOR_HPP
#define MOVENEXT_SEQUENCES_ENUMERATOR_HPP

#include <movenext/sequences/erased.hpp>
#include <movenext/support/allocator.hpp>

namespace movenext {
namespace detail {

struct OnHeap {
    template <class AnyNode>
    using For = MemoryFor<AnyNode>;
};

// Owns an allocated node, in one word. It remembers a failed allocation, so that the first use can name the cause.
template <class T>
class OwnedNode {
public:
    OwnedNode() = default;
    // Null means that there was no memory.
    MOVENEXT_DETAIL_INLINE explicit OwnedNode(Node<T>* allocated) noexcept
        : node_(allocated != nullptr ? allocated : NoMemory()) {}
    MOVENEXT_DETAIL_INLINE OwnedNode(OwnedNode&& other) noexcept : node_(other.node_) { other.node_ = nullptr; }
    OwnedNode& operator=(OwnedNode&& other) noexcept {
        OwnedNode old(static_cast<OwnedNode&&>(other));
        old.node_ = Exchange(node_, old.node_);
        return *this;
    }
    MOVENEXT_DETAIL_INLINE ~OwnedNode() {
        if (!IsEmpty()) node_->Destroy();
    }

    MOVENEXT_DETAIL_INLINE bool IsEmpty() const noexcept { return reinterpret_cast<uintptr_t>(node_) <= 1; }
    Cause WhyEmpty() const noexcept { return node_ == nullptr ? Cause::Empty : Cause::OutOfMemory; }

    MOVENEXT_DETAIL_INLINE Node<T>* Get() const {
        if (MOVENEXT_DETAIL_UNLIKELY(IsEmpty())) Refuse(WhyEmpty());
        return node_;
    }

    Node<T>* Release() {
        Node<T>* node = Get();
        node_ = nullptr;
        return node;
    }

private:
    static Node<T>* NoMemory() noexcept {
        return reinterpret_cast<Node<T>*>(uintptr_t{1});  // NOLINT(performance-no-int-to-ptr): never followed
    }

    Node<T>* node_ = nullptr;
};

// Null when there is no memory.
template <class AnyNode, class Source>
MOVENEXT_DETAIL_INLINE AnyNode* NewNode(Source&& source) {
    return New<AnyNode>(static_cast<Source&&>(source));
}
// The state is stored again after the allocator's call, so that an optimiser still knows that a new machine is
// unstarted, and leaves out all that a started one would need.
template <class AnyNode, class P>
MOVENEXT_DETAIL_INLINE AnyNode* NewNode(Machine<P>&& machine) {
    const int16_t state = Access::Inside(machine).state;
    MemoryGuard<MemoryFor<AnyNode>> guard = {MemoryFor<AnyNode>::Take()};
    Access::Inside(machine).state = state;
    if (MOVENEXT_DETAIL_UNLIKELY(guard.address == nullptr)) return nullptr;
    auto* const node = ::new (At{guard.address}) AnyNode(static_cast<Machine<P>&&>(machine));
    guard.address = nullptr;
    return node;
}

}  // namespace detail

// A sequence that is read once. It owns its machine, and disposes the machine when it is destroyed.
template <class T>
class MOVENEXT_DETAIL_NODISCARD Enumerator : public detail::Erased<Enumerator<T>, T> {
public:
    Enumerator() = default;

    // From a machine, a hand-written enumerator, or a pointer to one; a plain pointer only borrows.
    // When there is no memory the result is empty, and says so when it is used.
    template <class Source, detail::Require<!detail::is_same<detail::Bare<Source>, Enumerator>::value> = 0,
              detail::Enumerates<Source, T> = 0>
    MOVENEXT_DETAIL_INLINE Enumerator(Source&& source)
        : inside_(detail::NewNode<detail::NodeFor<T, Source, detail::OnHeap>>(static_cast<Source&&>(source))) {}

    MOVENEXT_DETAIL_INLINE explicit Enumerator(detail::OwnedNode<T> node) noexcept
        : inside_(static_cast<detail::OwnedNode<T>&&>(node)) {}

    // An independent copy, at the same yield. Its producer must be Cloneable: see clone.hpp.
    Enumerator Clone() const { return detail::Include_movenext_clone_hpp<Enumerator>::Clone(*this); }

private:
    friend struct detail::Access;
    detail::OwnedNode<T> inside_;
};

template <>
class Enumerator<void> : public detail::VoidSequence {
    using VoidSequence::VoidSequence;
};

namespace detail {

template <class T>
struct Ties<Enumerator<T>> : TiesOfNode<Enumerator<T>, T> {};

// For a range-for that starts its own pass. Copies of the iterator share the enumerator, and the last disposes it.
template <class T>
class SharedCursor : public NodeCursor<T> {
public:
    SharedCursor() : NodeCursor<T>{nullptr} {}
    explicit SharedCursor(Enumerator<T> pass) : NodeCursor<T>{Access::Inside(pass).Release()} {
        this->node->iterators = 1;
    }
    SharedCursor(const SharedCursor& other) noexcept : NodeCursor<T>{other.node} {
        if (this->node != nullptr) ++this->node->iterators;
    }
    SharedCursor(SharedCursor&& other) noexcept : NodeCursor<T>{other.node} { other.node = nullptr; }
    SharedCursor& operator=(SharedCursor other) noexcept {
        other.node = Exchange(this->node, other.node);
        return *this;
    }
    ~SharedCursor() {
        if (this->node != nullptr && --this->node->iterators == 0) this->node->Destroy();
    }
};

template <class T>
using PassIterator = Iterator<T, SharedCursor<T>>;

}  // namespace detail
}  // namespace movenext

#endif
