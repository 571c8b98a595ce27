// Looks at the routines inside one node of a coroutine's stack: the node's own, which may be a Task's, and the children
// of its CO_YIELD_FROM.
#ifndef MOVENEXT_SCHEDULER_ROUTINES_HPP
#define MOVENEXT_SCHEDULER_ROUTINES_HPP

#include <movenext/scheduler/yield.hpp>

namespace movenext {
namespace detail {

// One routine, whatever its yield type.
class AnyRoutine {
public:
    AnyRoutine() = default;
    template <class T>
    explicit AnyRoutine(Node<T>* node) : node_(node), operations_(&Of<T>::kOperations) {}

    explicit operator bool() const { return node_ != nullptr; }
    bool operator==(const AnyRoutine& other) const { return node_ == other.node_; }

    struct Facts {
        void* parent;
        void* innermost_child;
        size_t size;
        int state;
        bool waits_in_handlers;
        bool in_clean_up;
    };
    Facts Read() const { return operations_->read(node_); }
    bool Holds(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(node_) < Read().size;
    }

    // The children of its CO_YIELD_FROM go from InnermostChild() by Parent(), which is null past the outermost.
    AnyRoutine InnermostChild() const { return {Read().innermost_child, operations_}; }
    AnyRoutine Parent() const { return {Read().parent, operations_}; }

#if !MOVENEXT_FREESTANDING
    RoutinePlace Locate() const { return operations_->locate(node_); }
    void VisitTies(TieVisitor& visitor) const { operations_->visit_ties(node_, visitor); }
    // Disposes and destroys the innermost child. What a finally block throws comes back in `failure`.
    void PopChild(PendingException& failure) const { operations_->pop_child(node_, failure); }
#endif

private:
    struct Operations {
        Facts (*read)(void* node);
#if !MOVENEXT_FREESTANDING
        RoutinePlace (*locate)(void* node);
        void (*visit_ties)(void* node, TieVisitor& visitor);
        void (*pop_child)(void* node, PendingException& failure);
#endif
    };

    template <class T>
    struct Of {
        static Facts Read(void* any) {
            Node<T>& node = *static_cast<Node<T>*>(any);
            Node<T>** const chain = ChainOf(node);
            return {node.parent,
                    chain != nullptr ? *chain : nullptr,
                    node.descriptor->size,
                    node.state,
                    node.descriptor->waits_in_handlers,
                    node.state > 0 && YieldTraits<T>::Has(&node, RoutineFlag::InCleanUp)};
        }
#if !MOVENEXT_FREESTANDING
        static RoutinePlace Locate(void* node) { return YieldTraits<T>::PlaceOf(*static_cast<Node<T>*>(node)); }

        static void Pop(void* node, PendingException& failure) {
            PopNode(*ChainOf(*static_cast<Node<T>*>(node)), failure);
        }
#endif
        MOVENEXT_DETAIL_PER_MODULE static const Operations kOperations;
    };

    AnyRoutine(void* node, const Operations* operations) : node_(node), operations_(operations) {}

    void* node_ = nullptr;
    const Operations* operations_ = nullptr;
};

template <class T>
const AnyRoutine::Operations AnyRoutine::Of<T>::kOperations = {
    Read, MOVENEXT_DETAIL_IF_HOSTED(Locate, VisitTiesOfNode<T>, Pop)};

// The extension of the node that wraps a Task.
struct TaskFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Task");
    AnyRoutine (*routine)(Node<Yield>* node);
    bool (*owes_result)(Node<Yield>* node);   // a result is wanted, and has not been given
    void* (*destination)(Node<Yield>* node);  // the address of the pointer to the result's variable
};

inline AnyRoutine RoutineIn(Node<Yield>& node) {
    const auto* task = node.Find<TaskFunctions>();
    return task != nullptr ? task->routine(&node) : AnyRoutine(&node);
}

// Calls `visit(each)` for the children of a routine, innermost first, and then for the routine.
template <class Visitor>
void ForEachIn(AnyRoutine routine, Visitor visit) {
    for (AnyRoutine child = routine.InnermostChild(); child; child = child.Parent()) visit(child);
    visit(routine);
}

// The same for each node of a stack, from the top down. `visit` must leave the stack as it is.
template <class Visitor>
void ForEachIn(Node<Yield>* top, Visitor visit) {
    for (; top != nullptr; top = top->parent) ForEachIn(RoutineIn(*top), visit);
}

// Whether the routine, or a child of its CO_YIELD_FROM, waits in a finally block. False for a running routine.
inline bool InCleanUp(AnyRoutine routine) {
    bool found = false;
    ForEachIn(routine, [&found](AnyRoutine each) { found = found || each.Read().in_clean_up; });
    return found && routine.Read().state > 0;
}

struct Record;
// The routine of the user's that has yielded the coroutine's wait, or is running.
AnyRoutine YieldingRoutine(const Record& record);

}  // namespace detail
}  // namespace movenext

#endif
