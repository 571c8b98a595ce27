// Keeps nested operators from overflowing the stack. Stepping, copying and destroying an operator all recurse, so too
// deep a chain is refused as it is built, and a run of Concats becomes a Rope.
#ifndef MOVENEXT_SEQUENCES_NESTING_HPP
#define MOVENEXT_SEQUENCES_NESTING_HPP

#include <movenext/sequences/yield_from.hpp>

namespace movenext {
namespace detail {

constexpr int kMaxNesting = 1024;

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

// The depth of an operator over sources of these depths. Call it before moving them, so that a refusal loses nothing.
inline int DepthAbove(int first, int second = 0) {
    const int deepest = first > second ? first : second;
    if (deepest >= kMaxNesting) Refuse(Cause::ChainTooDeep);
    return deepest + 1;
}

// A long run of Concats, as a tree whose leaves are their sources. A join shares both trees, and a walk is a
// CO_YIELD_FROM for each branch, so a Concat in a loop takes constant time and constant stack.
// `Sequence` is Enumerable<T>, or Enumerator<T> for a single pass.
template <class Sequence>
class Rope {
public:
    explicit Rope(Sequence leaf) : piece_(NotNull(New<Piece>())) { piece_->leaf = detail::move(leaf); }
    Rope(Rope left, Rope right) : piece_(NotNull(New<Piece>())) {
        piece_->left = Exchange<Piece*>(left.piece_, nullptr);
        piece_->right = Exchange<Piece*>(right.piece_, nullptr);
    }
    Rope(const Rope& other) noexcept : Rope(other.piece_) {}
    Rope& operator=(const Rope&) = delete;

    // Without recursion: a dead piece waits in a list, linked by `left`, until its right branch is released.
    ~Rope() {
        Piece* waiting = nullptr;
        for (Piece* next = piece_; next != nullptr || waiting != nullptr;) {
            if (next != nullptr && --next->users == 0) {
                next = Exchange(next->left, Exchange(waiting, next));
            } else if (waiting != nullptr) {
                next = waiting->right;
                Delete(Exchange(waiting, waiting->left));
            } else {
                next = nullptr;
            }
        }
    }

    bool IsLeaf() const { return piece_->left == nullptr; }
    Sequence& Leaf() const { return piece_->leaf; }
    Rope Left() const { return Rope(piece_->left); }
    Rope Right() const { return Rope(piece_->right); }

private:
    struct Piece {
#if MOVENEXT_FREESTANDING
        size_t users = 1;
#else
        AtomicCount users{1};  // copies of an Enumerable may go to other threads
#endif
        Piece* left = nullptr;
        Piece* right = nullptr;
        Sequence leaf;
    };

    explicit Rope(Piece* shared) noexcept : piece_(shared) { ++piece_->users; }

    Piece* piece_;
};

template <class Sequence>
struct RopeFunctions {
    static constexpr Extension kExtension = ExtensionNamed(IsEnumerable<Sequence>::value ? "Rope" : "OneWalkRope");
    const Rope<Sequence>& (*rope)(void* node);
};

// The feature of a machine that lists its tree as `rope`.
template <class Sequence>
struct ExposesRope : MachineFeature {
    template <class MachineNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForMachine(Extension extension) {
        static const RopeFunctions<Sequence> functions = {[](void* node) -> const Rope<Sequence>& {
            return static_cast<MachineNode*>(static_cast<Node<typename MachineNode::T>*>(node))->GetFields().rope;
        }};
        return Offer(functions, extension);
    }
};

// The tree of a sequence that WalkRope has made and that has not started, or else null.
template <class Sequence>
const Rope<Sequence>* RopeIn(const Sequence& source, const Sequence* /*wanted*/) {
    const auto& owned = Access::Inside(source);
    if (owned.IsEmpty() || owned.Get()->state != kUnstarted) return nullptr;
    const auto* functions = owned.Get()->template Find<RopeFunctions<Sequence>>();
    return functions != nullptr ? &functions->rope(owned.Get()) : nullptr;
}
template <class Other, class Sequence, Require<!is_same<Other, Sequence>::value> = 0>
const Rope<Sequence>* RopeIn(const Other& /*source*/, const Sequence* /*wanted*/) {
    return nullptr;
}

template <class T>
Enumerator<T> PassOverLeaf(Enumerable<T>& leaf) {
    return leaf.GetEnumerator();
}
template <class T>
Enumerator<T> PassOverLeaf(Enumerator<T>& leaf) {
    return detail::move(leaf);
}

template <class T, class Sequence>
Sequence WalkRope(Rope<Sequence> rope, int depth) {
    MOVENEXT_BEGIN_WITH((CountsDepth, ExposesRope<Sequence>), T, rope, depth)
    if (rope.IsLeaf()) {
        MOVENEXT_YIELD_FROM(detail::PassOverLeaf(rope.Leaf()));
    } else {
        MOVENEXT_YIELD_FROM(detail::WalkRope<T>(rope.Left(), depth));
        MOVENEXT_YIELD_FROM(detail::WalkRope<T>(rope.Right(), depth));
    }
    MOVENEXT_END
}

}  // namespace detail
}  // namespace movenext

#endif
