// The interface that Enumerator and InplaceEnumerator share.
#ifndef MOVENEXT_SEQUENCES_ERASED_HPP
#define MOVENEXT_SEQUENCES_ERASED_HPP

#include <movenext/machine/machine_node.hpp>
#include <movenext/sequences/adapter_node.hpp>
#include <movenext/sequences/delegation.hpp>

namespace movenext {
namespace detail {

// The node that erases a Source: a machine of the same yield type directly, any other enumerator adapted.
template <class T, class Source, class Storage>
struct NodeChoice {
    using Type = AdapterNode<T, Source, Storage>;
};
template <class T, class Fields, class Body, class TheFeatures, size_t Marks, class Storage>
struct NodeChoice<T, Machine<Program<T, Fields, Body, TheFeatures, Marks>>, Storage> {
    using Type = MachineNode<Program<T, Fields, Body, TheFeatures, Marks>, Storage>;
};
template <class T, class Source, class Storage>
using NodeFor = typename NodeChoice<T, typename decay<Source>::type, Storage>::Type;

template <class Source, class T, class Element = ElementOf<typename decay<Source>::type>>
using Enumerates = Require<is_convertible<Element, T>::value || is_convertible<Unreferenced<Element>&&, T>::value>;

// The same as node.MoveNext(). In optimised code the reader calls a delegating node's innermost child itself.
template <class T>
MOVENEXT_DETAIL_INLINE bool StepFromReader(Node<T>& node) {
#if MOVENEXT_DETAIL_FOR_SPEED && !MOVENEXT_FREESTANDING
    if (MOVENEXT_DETAIL_UNLIKELY(node.descriptor->delegates))
        return DelegatingDriver::MoveNextOfNode<T>(&node, nullptr);
#endif
    return node.descriptor->resume(&node, nullptr);
}

template <class T>
struct NodeCursor {
    MOVENEXT_DETAIL_INLINE bool IsNull() const { return node == nullptr; }
    MOVENEXT_DETAIL_INLINE Head<T>& GetHead() const { return *node; }
    MOVENEXT_DETAIL_INLINE bool MoveNext() const { return StepFromReader(*node); }

    Node<T>* node;
};

// `Derived` has a member `inside_` with IsEmpty(), and with Get(), which refuses when it is.
template <class Derived, class T>
class Erased : public FillsBuffers<Derived, T> {
public:
    // The type of an element, without const or a reference.
    using value_type = Bare<T>;
    // An input iterator, which steps the sequence as it moves.
    using iterator = Iterator<T, NodeCursor<T>>;

    // Runs the body to its next yield. False once the body has ended. An exception from the body comes out here.
    MOVENEXT_DETAIL_INLINE bool MoveNext() { return StepFromReader(*GetNode()); }

    // The value that was last yielded.
    MOVENEXT_DETAIL_INLINE T& Current() { return GetNode()->current.Get(); }
    MOVENEXT_DETAIL_INLINE const T& Current() const { return GetNode()->current.Get(); }

    // 0 before the start, n while suspended at the n-th yield, and otherwise negative.
    int State() const { return *this ? PublicState(GetNode()->state) : int{kMovedFrom}; }

    // Runs the pending finally blocks and destroys the fields. It throws what a finally block throws.
    void Dispose() {
        if (!*this) return;
        ResumeReason reason(kDispose);
        GetNode()->Enter(reason);
        reason.failure.RethrowIfPending();
    }

    // Rewinds a hand-written enumerator that can. A coroutine cannot, and refuses with ResetUnsupported.
    void Reset() {
        const auto* functions = GetNode()->template Find<ResetFunctions<T>>();
        if (functions == nullptr) Refuse(Cause::ResetUnsupported);
        functions->reset(GetNode());
    }

    // Moves up to `room` elements into `buffer` and returns how many. Call it until it returns 0: if the body
    // throws, this returns what came before, and the next call throws.
    size_t Fill(value_type* buffer, size_t room) {
        Node<T>* node = GetNode();
        if (const auto* functions = node->template Find<FillFunctions<T>>()) return functions->fill(node, buffer, room);
        return FillFrom<T>(*node, buffer, room);
    }
    using FillsBuffers<Derived, T>::Fill;

    // False when default-built, moved from, or out of memory.
    explicit operator bool() const noexcept { return !Access::Inside(*static_cast<const Derived*>(this)).IsEmpty(); }

    // For a range-for. It goes on from the next element, and not from the start.
    MOVENEXT_DETAIL_INLINE iterator begin() { return iterator({GetNode()}); }
    // The iterator that any other equals once the sequence has ended.
    MOVENEXT_DETAIL_INLINE iterator end() { return iterator(); }

private:
    MOVENEXT_DETAIL_INLINE Node<T>* GetNode() const { return Access::Inside(*static_cast<const Derived*>(this)).Get(); }
};

// Stands in for Enumerator<void> and the like, so that the mistake draws one message and not one for each member.
struct VoidSequence {
    template <class Void = void, class... Anything>
    VoidSequence(const Anything&... /*source*/) {
        (void)sizeof(Current<Void>);
    }
};

}  // namespace detail
}  // namespace movenext

#endif
