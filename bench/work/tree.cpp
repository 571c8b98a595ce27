// An in-order walk of a balanced binary tree, with a coroutine for each node.
#include <movenext/iterators.hpp>

#include "harness/work.hpp"
#include "rivals/fiber.hpp"
#include "rivals/recursive_generator.hpp"

namespace bench {
namespace {

constexpr uint32_t kNodes = 4095;

struct Node {
    const Node* left;
    const Node* right;
    uint32_t value;
};

movenext::Enumerator<uint32_t> Walk(const Node* node) {
    CO_BEGIN(uint32_t, node)
    if (node->left != nullptr) CO_YIELD_FROM(Walk(node->left));
    CO_YIELD(node->value);
    if (node->right != nullptr) CO_YIELD_FROM(Walk(node->right));
    CO_END
}

template <class Frames>
RecursiveGenerator<Frames> NativeWalk(const Node* node) {
    if (node->left != nullptr) co_yield NativeWalk<Frames>(node->left);
    co_yield node->value;
    if (node->right != nullptr) co_yield NativeWalk<Frames>(node->right);
}

template <class Visit>
void Recurse(const Node* node, const Visit& visit) {
    if (node->left != nullptr) Recurse(node->left, visit);
    visit(node->value);
    if (node->right != nullptr) Recurse(node->right, visit);
}

Fiber FiberWalk(const Node* root) {
    return Fiber([root](Fiber& fiber) { Recurse(root, [&](uint32_t value) { fiber.Yield(value); }); });
}

template <auto AnyWalk>
uint32_t Stepping(const Node* root, uint32_t checksum) {
    for (auto walk = AnyWalk(root); walk.MoveNext();) checksum = Fold(checksum, walk.Current());
    return checksum;
}

uint32_t Recursing(const Node* root, uint32_t checksum) {
    Recurse(root, [&](uint32_t value) { checksum = Fold(checksum, value); });
    return checksum;
}

#ifdef __cpp_lib_generator
Standard StandardWalk(const Node* node) {
    if (node->left != nullptr) co_yield std::ranges::elements_of(StandardWalk(node->left));
    co_yield node->value;
    if (node->right != nullptr) co_yield std::ranges::elements_of(StandardWalk(node->right));
}

uint32_t Ranging(const Node* root, uint32_t checksum) {
    for (const uint32_t value : StandardWalk(root)) checksum = Fold(checksum, value);
    return checksum;
}
#endif

class Tree {
public:
    Tree(uint32_t seed, uint32_t (*walk)(const Node* root, uint32_t checksum)) : nodes_(kNodes), walk_(walk) {
        for (uint32_t i = 0; i < kNodes; ++i) nodes_[i] = {At(2 * i + 1), At(2 * i + 2), NextRandom(seed)};
    }

    uint32_t Run(Input input) const {
        uint32_t checksum = 0;
        for (uint32_t i = 0; i < input.count; ++i) checksum = walk_(At(0), checksum);
        return checksum;
    }

private:
    const Node* At(uint32_t index) const { return index < kNodes ? &nodes_[index] : nullptr; }

    std::vector<Node> nodes_;
    uint32_t (*walk_)(const Node* root, uint32_t checksum);
};

const std::vector<Case> tree_cases = {
    {"hand-loop", With<Tree>(Recursing)},
    {"enumerator", With<Tree>(Stepping<Walk>)},
    {"fiber", With<Tree>(Stepping<FiberWalk>)},
    {"native", With<Tree>(Stepping<NativeWalk<DefaultFrames>>)},
    {"native-pooled", With<Tree>(Stepping<NativeWalk<PooledFrames>>)},
#ifdef __cpp_lib_generator
    {"std-generator", With<Tree>(Ranging)},
#endif
};
const Declare tree({"tree", 32, kNodes, tree_cases});

}  // namespace
}  // namespace bench
