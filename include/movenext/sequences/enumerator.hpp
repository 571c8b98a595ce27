// Enumerator<T>: owns any machine or hand-written enumerator, at an address that never changes.
#ifndef MOVENEXT_SEQUENCES_ENUMERATOR_HPP
#define MOVENEXT_SEQUENCES_ENUMERATOR_HPP

#include <movenext/sequences/erased.hpp>
#include <movenext/sequences/owned_node.hpp>

namespace movenext {
namespace detail {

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

}  // namespace detail
}  // namespace movenext

#endif
