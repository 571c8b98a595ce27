// How deeply operators are nested. Stepping, copying and destroying one all recurse through those inside it, so a chain
// that could overflow the stack is refused as it is built.
#ifndef MOVENEXT_SEQUENCES_NESTING_HPP
#define MOVENEXT_SEQUENCES_NESTING_HPP

#include <movenext/sequences/enumerable.hpp>

namespace movenext {
namespace detail {

constexpr int kMostNesting = 1024;

struct NestingFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Nesting");
    int (*depth)(void* node);
};

// The feature of an operator, which lists its own depth as `depth`.
struct CountsDepth : MachineFeature {
    template <class MachineNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForMachine(Extension extension) {
        static const NestingFunctions functions = {[](void* node) -> int {
            auto& machine = *static_cast<MachineNode*>(static_cast<Node<typename MachineNode::T>*>(node));
            return machine.state < 0 ? 0 : machine.GetFields().depth;
        }};
        return Offer(functions, extension);
    }
};

// Only these two types can hold a chain whose length is not written out in the source.
template <class Source>
struct IsErased : IsEnumerable<Source> {};
template <class T>
struct IsErased<Enumerator<T>> : true_type {};

template <class T>
int DepthOfNode(const OwnedNode<T>& owned) {
    const auto* functions = owned.IsEmpty() ? nullptr : owned.Get()->template Find<NestingFunctions>();
    return functions != nullptr ? functions->depth(owned.Get()) : 0;
}
template <class T>
int DepthOf(const Enumerable<T>& source) {
    return DepthOfNode(Access::Inside(source));
}
template <class T>
int DepthOf(const Enumerator<T>& source) {
    return DepthOfNode(Access::Inside(source));
}
template <class Other>
int DepthOf(const Other& /*source*/) {
    return 0;
}

// The depth of an operator over sources of these depths. It is asked before they are taken, so a refusal loses nothing.
inline int DepthAbove(int first, int second = 0) {
    const int deepest = first > second ? first : second;
    if (deepest >= kMostNesting) Refuse(Cause::ChainTooDeep);
    return deepest + 1;
}

}  // namespace detail
}  // namespace movenext

#endif
