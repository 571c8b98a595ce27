// How the scheduler learns whose `this` a routine lists, so that the routine does not outlive that object.
#ifndef MOVENEXT_SCHEDULER_OWNERS_LISTED_THIS_HPP
#define MOVENEXT_SCHEDULER_OWNERS_LISTED_THIS_HPP

#include <movenext/machine/machine_node.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {

class Owner;

namespace detail {

struct ListedThis {
    const void* address;  // null if the routine lists none
    size_t size;
    const Owner* owner;  // if the object is one
    // Which owner had that address when the routine was made, or 0. A routine may be kept unstarted for longer than its
    // owner lives, so `owner` is not read until this has been checked.
    uint64_t stamp;
};

uint64_t StampOf(const Owner& owner);

// For a CO_YIELD_FROM in the running routine. Refuses the child if its owner is gone.
void NoteDelegate(const ListedThis& listed);

// The extension of a routine that lists `this`.
template <class T>
struct ThisFunctions {
    static constexpr Extension kExtension = ExtensionNamed("This");
    ListedThis (*read)(Node<T>* node);
};

template <class T>
ListedThis ThisOf(Node<T>& node) {
    const auto* functions = node.template Find<ThisFunctions<T>>();
    return functions != nullptr && node.state != kFinished ? functions->read(&node) : ListedThis();
}

// The children of a routine's CO_YIELD_FROM, innermost first, whatever its yield type.
class Delegates {
public:
    template <class T>
    explicit Delegates(Node<T>& node) : operations_(&Of<T>::kOperations), chain_(static_cast<void*>(ChainOf(node))) {}

    // The three below take a child, which is null past the outermost.
    void* Innermost() const { return chain_ != nullptr ? operations_->innermost(chain_) : nullptr; }
    void* ParentOf(void* child) const { return operations_->parent(child); }
    ListedThis ListedBy(void* child) const { return operations_->listed(child); }
    // Disposes and destroys the innermost. What a finally block throws comes back in `failure`.
    void Pop(PendingException& failure) const { operations_->pop(chain_, failure); }

private:
    struct Operations {
        void* (*innermost)(void* chain);
        void* (*parent)(void* child);
        ListedThis (*listed)(void* child);
        void (*pop)(void* chain, PendingException& failure);
    };

    template <class T>
    struct Of {
        static void* Innermost(void* chain) { return *static_cast<Node<T>**>(chain); }
        static void* Parent(void* child) { return static_cast<Node<T>*>(child)->parent; }
        static ListedThis Listed(void* child) { return ThisOf(*static_cast<Node<T>*>(child)); }
        static void Pop(void* chain, PendingException& failure) { PopNode(*static_cast<Node<T>**>(chain), failure); }
        MOVENEXT_DETAIL_PER_MODULE static const Operations kOperations;
    };

    const Operations* operations_;
    void* chain_;
};

template <class T>
const Delegates::Operations Delegates::Of<T>::kOperations = {Innermost, Parent, Listed, Pop};

// The extension of a routine that wraps one of another yield type.
template <class T>
struct WrappedDelegates {
    static constexpr Extension kExtension = ExtensionNamed("WrappedDelegates");
    Delegates (*get)(Node<T>* node);
};

inline const Owner* AsOwner(const Owner* owner) { return owner; }
template <class T, Require<!is_convertible<T*, const Owner*>::value> = 0>
const Owner* AsOwner(T* /*other*/) {
    return nullptr;
}

// The macros keep `this` in a field of this name. A class from movenext-lower chooses its own, and has a function.
template <class Fields>
MOVENEXT_DETAIL_INLINE auto TypedThis(Fields& fields) -> decltype(fields.movenext_this.target) {
    return fields.movenext_this.target;
}
template <class Fields>
auto TypedThis(Fields& fields) -> decltype(fields.movenext_self()) {
    return fields.movenext_self();
}

// For a yield type that carries a Request. Until the first yield that is free, so it holds the stamp.
template <class T, class Fields>
struct ThisWatcher<
    T, Fields, decltype(void(YieldTraits<T>::RequestIn(declval<T&>())), void(detail::TypedThis(declval<Fields&>())))> {
    static constexpr bool kWatches = true;

    template <class AnyNode>
    MOVENEXT_DETAIL_INLINE static void NoteMade(AnyNode* node) {
        const Owner* const owner = node->state == kUnstarted ? AsOwner(detail::TypedThis(node->GetFields())) : nullptr;
        if (owner != nullptr) YieldTraits<T>::RequestIn(node->current.value).SetStamp(StampOf(*owner));
    }

    template <class AnyNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* Find(Extension extension) {
        static const ThisFunctions<T> functions = {Read<AnyNode>};
        return Offer(functions, extension);
    }

private:
    template <class AnyNode>
    static ListedThis Read(Node<T>* node) {
        auto* const self = detail::TypedThis(static_cast<AnyNode*>(node)->GetFields());
        const uint64_t stamp = node->state == kUnstarted ? YieldTraits<T>::RequestIn(node->current.value).Stamp() : 0;
        return {RawAddressOf(*self), sizeof *self, AsOwner(self), stamp};
    }
};

}  // namespace detail
}  // namespace movenext

#endif

#endif
