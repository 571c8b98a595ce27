// Runs the children of a CO_YIELD_FROM. They form one stack, the chain, which the outermost machine holds and resumes
// at its innermost end. A body that delegates only stores its child and returns false, and that child is then moved
// onto the chain. So an element costs the same at any depth, and the call stack does not grow.
#ifndef MOVENEXT_SEQUENCES_DELEGATION_HPP
#define MOVENEXT_SEQUENCES_DELEGATION_HPP

#include <movenext/regions/driver.hpp>

namespace movenext {
namespace detail {

// `root` is the outermost machine, which is not on its own chain. `body` steps that machine alone.
struct DelegatingDriver : RegionDriver {
    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool MoveNext(Engine<Base, P>& engine) {
        return MoveNextWith<typename P::T>(engine, StepOf<Base, P>());
    }

    template <class Base, class P>
    MOVENEXT_DETAIL_INLINE static bool Unwind(Engine<Base, P>& engine, ResumeReason& reason) {
        return UnwindWith<typename P::T>(engine, StepOf<Base, P>(), reason);
    }

    template <class T>
    static constexpr StepFunction<T> ResumeOfNode(StepFunction<T> /*step*/) {
        return MoveNextOfNode<T>;
    }

    template <class T>
    MOVENEXT_DETAIL_NOINLINE static bool UnwindWith(Head<T>& root, StepFunction<T> body, ResumeReason& reason) {
        if (root.state < 0) return RequireFinished(root.state);
        return (YieldTraits<T>::kIsRoutine && reason.may_wait && MarkStopped(root, body, reason)) ||
               Run(root, body, reason);
    }

    // The outermost routine of a chain that waits in a finally block, if any.
    template <class T>
    static Head<T>* OutermostInCleanUp(Head<T>& root, Node<T>* chain) {
        Head<T>* found = nullptr;
        for (; chain != nullptr; chain = chain->parent) {
            if (YieldTraits<T>::Has(static_cast<Head<T>*>(chain), RoutineFlag::InCleanUp)) found = chain;
        }
        return YieldTraits<T>::Has(&root, RoutineFlag::InCleanUp) ? &root : found;
    }

    template <class T>
    MOVENEXT_DETAIL_INLINE static bool MoveNextOfNode(Head<T>* root, Unwinding* /*unwinding*/) {
        return MoveNextWith(*root, BodyOfNode<T>);
    }

private:
    template <class T>
    static bool BodyOfNode(Head<T>* root, Unwinding* unwinding) {
        return static_cast<Node<T>&>(*root).descriptor->resume_as_child(root, unwinding);
    }

    // A stop may take many steps, so this flags each routine that is to be unwound. True if a routine is already in a
    // finally block: it and its children run on, and the stop begins when the block ends.
    template <class T>
    static bool MarkStopped(Head<T>& root, StepFunction<T> body, ResumeReason& stop) {
        Head<T>* const in_clean_up = OutermostInCleanUp(root, ChainAfter(root));
        if (in_clean_up == &root) return UnwindBody(&root, body, stop);
        bool outside = in_clean_up == nullptr;
        for (Node<T>* child = ChainAfter(root); child != nullptr; child = child->parent) {
            if (outside) YieldTraits<T>::Set(static_cast<Head<T>*>(child), RoutineFlag::StopsAfterChain, true);
            if (child == in_clean_up) outside = UnwindChild(child, stop);
        }
        YieldTraits<T>::Set(&root, RoutineFlag::StopsAfterChain, true);
        return in_clean_up != nullptr;
    }

    // Before a routine of the chain is entered. A routine that a finally block began during a stop runs as usual.
    template <class T>
    MOVENEXT_DETAIL_INLINE static void ApplyStop(Head<T>& routine, ResumeReason& reason) {
        if (!YieldTraits<T>::kIsRoutine || (reason.disposing && !reason.may_wait)) return;
        reason.disposing = YieldTraits<T>::Has(&routine, RoutineFlag::StopsAfterChain);
        if (!MOVENEXT_DETAIL_UNLIKELY(reason.disposing)) return;
        reason.AsStop();
        YieldTraits<T>::Set(&routine, RoutineFlag::StopsAfterChain, false);
    }

    // The usual step, in which the innermost child yields again.
    template <class T>
    MOVENEXT_DETAIL_INLINE static bool MoveNextWith(Head<T>& root, StepFunction<T> body) {
        Node<T>* const child = ChainAfter(root);
        const int16_t state = root.state;
        if (MOVENEXT_DETAIL_UNLIKELY(child == nullptr || state < 0)) return StepRoot(root, body);
        root.state = kRunning;
        PendingException::Unowned failure = {};
        MOVENEXT_DETAIL_TRY {
            if (!MOVENEXT_DETAIL_UNLIKELY(!child->descriptor->resume_as_child(child, nullptr))) {
                root.current.MoveFrom(ChainAfter(root)->current);  // read again, which spares the caller a register
                root.state = state;
                return true;
            }
        } MOVENEXT_DETAIL_CATCH_ALL {
            failure.CatchUnlessReplaced();
        }
        return FinishStep(root, body, state, failure.bytes);
    }

    template <class T>
    MOVENEXT_DETAIL_NOINLINE static bool StepRoot(Head<T>& root, StepFunction<T> body) {
        if (root.state < 0) return RequireFinished(root.state);
        return body(&root, nullptr) || (ChainAfter(root) != nullptr && FinishStep(root, body, root.state, {}));
    }

    // Goes on with a step whose last call did not yield. If the root is running, that call was to the innermost child.
    template <class T>
    MOVENEXT_DETAIL_NOINLINE static bool FinishStep(Head<T>& root, StepFunction<T> body, int16_t state,
                                                    PendingException::Bytes exception) {
        ResumeReason reason(kResume, exception);
        if (root.state == kRunning) AdjustChain(ChainAfter(root), reason);
        root.state = state;
        const bool yielded = Run(root, body, reason);
        reason.failure.RethrowIfPending();
        return yielded;
    }

    // Any step: goes on until a child or the root yields, or the root ends. An exception is left in `reason`.
    template <class T>
    MOVENEXT_DETAIL_INLINE static bool Run(Head<T>& root, StepFunction<T> body, ResumeReason& reason) noexcept {
        do {
            const int16_t state = Exchange(root.state, int16_t{kRunning});
            const bool yielded = RunChildren(root, reason);
            root.state = state;
            if (yielded) return true;
            ApplyStop(root, reason);
            MOVENEXT_DETAIL_TRY {
                if (reason.Unwinds() ? UnwindBody(&root, body, reason) : body(&root, nullptr)) return true;
            } MOVENEXT_DETAIL_CATCH_ALL {
                reason.failure.Catch();
            }
        } while (ChainAfter(root) != nullptr);
        return false;
    }

    template <class T>
    MOVENEXT_DETAIL_INLINE static bool RunChildren(Head<T>& root, ResumeReason& reason) {
        while (Node<T>* const child = ChainAfter(root)) {
            ApplyStop<T>(*child, reason);
            MOVENEXT_DETAIL_TRY {
                if (MOVENEXT_DETAIL_UNLIKELY(reason.Unwinds()) ? UnwindChild(child, reason)
                                                               : child->descriptor->resume_as_child(child, nullptr)) {
                    root.current.MoveFrom(child->current);
                    return true;
                }
            } MOVENEXT_DETAIL_CATCH_ALL {
                reason.failure.Catch();
            }
            AdjustChain(ChainAfter(root), reason);
        }
        return false;
    }

    template <class T>
    static bool UnwindChild(Node<T>* child, ResumeReason& reason) {
        const Descriptor<T>& descriptor = *child->descriptor;
        return descriptor.delegates ? RegionDriver::UnwindWith<T>(*child, descriptor.resume_as_child, reason)
                                    : descriptor.unwind(child, reason);
    }

    // After the innermost child has not yielded: it has ended, or delegated, or its element threw as it was passed on.
    template <class T>
    MOVENEXT_DETAIL_INLINE static void AdjustChain(Node<T>*& chain, const ResumeReason& reason) {
        Node<T>* const child = chain;
        if (child->state <= 0) {
            if (YieldTraits<T>::kIsRoutine && reason.failure.Pending())
                YieldTraits<T>::NoteFailed(child, reason.failure);
            chain = child->parent;
            child->Destroy();
        } else if (Node<T>** const own = ChainOf(*child)) {
            if (*own != nullptr) Push(chain, Exchange<Node<T>*>(*own, nullptr));
        }
    }
};

// The stack that a CO_YIELD_FROM of `child` adds to the chain: a child that has started may have children of its own.
template <class T>
MOVENEXT_DETAIL_INLINE Node<T>* WithItsChildren(Node<T>* child) {
    Node<T>** const own = child->state > 0 ? ChainOf(*child) : nullptr;
    if (MOVENEXT_DETAIL_UNLIKELY(own != nullptr && *own != nullptr)) Push(child, Exchange<Node<T>*>(*own, nullptr));
    return child;
}

}  // namespace detail
}  // namespace movenext

#endif
