// A type-erased enumerator: its head at a known place, and a descriptor for the rest.
#ifndef MOVENEXT_MACHINE_NODE_HPP
#define MOVENEXT_MACHINE_NODE_HPP

#include <movenext/machine/context.hpp>

namespace movenext {
namespace detail {

// Names an optional ability of an enumerator: a struct of functions, defined with its feature, that has
// `static constexpr Extension kExtension = ExtensionNamed("...")`. Unlike an address, a name holds across modules.
enum class Extension : uint32_t;
constexpr Extension ExtensionNamed(const char* name) { return static_cast<Extension>(HashOf(name)); }
using FindExtension = const void* (*)(Extension extension);

struct Origin {
    const char* name;
    const char* file;
};

template <class T>
struct Node;
class TieVisitor;

// For the last entry of a Descriptor.
#if MOVENEXT_FREESTANDING
#define MOVENEXT_DETAIL_IF_HOSTED(...)
#else
#define MOVENEXT_DETAIL_IF_HOSTED(...) __VA_ARGS__
#endif

// Runs a machine, and is true if it yielded. `unwinding` is null unless the driver of regions is calling again.
template <class T>
using StepFunction = bool (*)(Head<T>* machine, Unwinding* unwinding);

// One constant for each coroutine.
template <class T>
struct Descriptor {
    StepFunction<T> resume;
    bool (*unwind)(Node<T>* node, ResumeReason& reason);  // true if it caught the exception and yielded
    void (*destroy)(Node<T>* node);                       // disposes it first
    Origin (*origin)();
    FindExtension find;               // null without extensions
    StepFunction<T> resume_as_child;  // of a CO_YIELD_FROM: see sequences/delegation.hpp
    bool delegates;                   // the node is a Delegator
    bool waits_in_handlers;
    uint16_t size;  // of the node, or less
#if !MOVENEXT_FREESTANDING
    void (*visit_ties)(Node<T>* node, TieVisitor& visitor);  // null without ties: see ties.hpp
#endif
};

template <class T>
struct Link {
    const Descriptor<T>* descriptor = nullptr;
    union {
        Node<T>* parent = nullptr;              // the node that waits for this one to end
        size_t iterators;                       // or the iterators that share it, in a range-for
        void (*move)(Node<T>* from, void* to);  // or how an InplaceEnumerator moves it
    };
};

template <class T>
struct Node : Link<T>, Head<T> {
    MOVENEXT_DETAIL_INLINE bool MoveNext() { return this->descriptor->resume(this, nullptr); }
    void Destroy() noexcept { this->descriptor->destroy(this); }

    // Resumes or unwinds the node, as `reason` asks, and leaves any exception in `reason`.
    MOVENEXT_DETAIL_INLINE bool Enter(ResumeReason& reason) noexcept {
        MOVENEXT_DETAIL_TRY {
            if (MOVENEXT_DETAIL_UNLIKELY(reason.Unwinds())) return this->descriptor->unwind(this, reason);
            return this->descriptor->resume(this, nullptr);
        } MOVENEXT_DETAIL_CATCH_ALL {
            reason.failure.Catch();
        }
        return false;
    }

    template <class Functions>
    const Functions* Find() const {
        const FindExtension find = this->descriptor->find;
        return static_cast<const Functions*>(find != nullptr ? find(Functions::kExtension) : nullptr);
    }
};

// The answer of a FindExtension that offers one struct of functions.
template <class Functions>
const void* Offer(const Functions& functions, Extension wanted) {
    return wanted == Functions::kExtension ? &functions : nullptr;
}

// The base of a machine that has a CO_YIELD_FROM.
template <class Base, class T>
struct Delegator : Base {
    Node<T>* chain = nullptr;  // the innermost child
};

// The chain of a Delegator with either Base: see assumptions.hpp.
template <class T>
MOVENEXT_DETAIL_INLINE Node<T>*& ChainAfter(Head<T>& head) {
    return static_cast<Delegator<Head<T>, T>&>(head).chain;
}

// Null if the node has no CO_YIELD_FROM.
template <class T>
MOVENEXT_DETAIL_INLINE Node<T>** ChainOf(Node<T>& node) {
    return node.descriptor->delegates ? &ChainAfter<T>(node) : nullptr;
}

// The extension of a node that stands for another.
template <class T>
struct WrapperFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Wrapper");
    Origin (*origin)(const Node<T>* node);
    const void* (*find)(const Node<T>* node, Extension extension);  // among the other's extensions
};

// Says why one of the library's own coroutines has no other extension.
struct Explanation {
    static constexpr Extension kExtension = ExtensionNamed("Explanation");
    static constexpr Extension kForWrapper = kExtension;
    const char* text;
};

template <class T>
Origin OriginOf(const Node<T>& node) {
    const auto* wrapper = node.template Find<WrapperFunctions<T>>();
    return wrapper != nullptr ? wrapper->origin(&node) : node.descriptor->origin();
}

// Nodes that wait for one another form a stack, linked by `parent`. This pushes `top` and its parents on `stack`.
template <class T>
void Push(Node<T>*& stack, Node<T>* top) {
    Node<T>* bottom = top;
    while (bottom->parent != nullptr) bottom = bottom->parent;
    bottom->parent = stack;
    stack = top;
}

// Disposes and destroys the top node. What a finally block throws comes back in `failure`.
template <class T>
void PopNode(Node<T>*& top, PendingException& failure) noexcept {
    Node<T>* const node = top;
    ResumeReason reason(kDispose);
    node->Enter(reason);
    if (reason.failure.Pending()) failure.TakeFrom(reason.failure);
    top = node->parent;
    node->Destroy();
}

template <class T>
void DestroyStack(Node<T>* top) {
    while (top != nullptr) Exchange(top, top->parent)->Destroy();
}

}  // namespace detail
}  // namespace movenext

#endif
