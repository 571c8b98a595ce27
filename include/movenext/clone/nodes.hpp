// Type-erased machines, as clones, snapshots and saves handle them.
#ifndef MOVENEXT_CLONE_NODES_HPP
#define MOVENEXT_CLONE_NODES_HPP

#include <movenext/machine/node.hpp>
#include <movenext/regions/skip_finally.hpp>
#include <string>

namespace movenext {
namespace detail {

[[noreturn]] inline void RefuseWith(Cause cause, const std::string& message) { Refuse(cause, message.c_str()); }

// An extension of the node or, if the node is a wrapper, the extension that the wrapped coroutine has for its wrappers.
template <class Functions, class T>
const Functions* FindThroughWrapper(const Node<T>& node) {
    if (const auto* functions = node.template Find<Functions>()) return functions;
    const auto* wrapper = node.template Find<WrapperFunctions<T>>();
    return wrapper != nullptr ? static_cast<const Functions*>(wrapper->find(&node, Functions::kForWrapper)) : nullptr;
}

template <class T>
std::string WhyNotOptedIn(const Node<T>& node, const std::string& feature) {
    if (OriginOf(node).file == nullptr) return "it is a hand-written enumerator, and no coroutine";
    if (const auto* explanation = FindThroughWrapper<Explanation>(node)) return explanation->text;
    return "it does not begin with CO_BEGIN_WITH(" + feature + ", ...)";
}

// Owns a stack of nodes that no program runs yet. Unless Take() is called, the stack is destroyed without its finally
// blocks.
template <class T>
class DetachedStack {
public:
    explicit DetachedStack(Node<T>* its_top) : top(its_top) {}
    DetachedStack(const DetachedStack&) = delete;
    DetachedStack& operator=(const DetachedStack&) = delete;
    ~DetachedStack() {
        if (top == nullptr) return;
        const SkipFinallyBlocks skip_finally;
        DestroyStack(top);
    }

    Node<T>* Take() { return Exchange<Node<T>*>(top, nullptr); }

    Node<T>* top;
};

}  // namespace detail
}  // namespace movenext

#endif
