// Task<T>: a child routine with a typed result.
//
//     Task<int> Roll() {                      int dice = 0;
//         CO_BEGIN(Returns<int>)              CO_BEGIN(Yield, dice)
//         CO_YIELD(WaitForSeconds(1));        CO_YIELD(Roll().Into(dice));
//         CO_YIELD(Return(4));                ...
//         CO_END
//     }
#ifndef MOVENEXT_SCHEDULER_TASK_HPP
#define MOVENEXT_SCHEDULER_TASK_HPP

#include <movenext/scheduler/routines.hpp>

namespace movenext {
namespace detail {

template <class Value>
struct MOVENEXT_DETAIL_NODISCARD Returned {
    Value value;
};

}  // namespace detail

// Yield this to end a Task: its finally blocks run, and then its parent has the value.
template <class Value>
detail::Returned<Value> Return(Value value) {
    return {detail::move(value)};
}

// The yield type of a Task<T>: whatever a routine may yield, or Return(value).
template <class T>
class Returns {
public:
    Returns() = default;
    Returns(decltype(nullptr) /*next_frame*/) {}
    template <class Awaited, detail::Require<!detail::is_same<detail::Bare<Awaited>, Returns>::value &&
                                             detail::is_convertible<Awaited, Yield>::value> = 0>
    Returns(Awaited&& awaited) {
        inside_.awaited = static_cast<Awaited&&>(awaited);
    }
    template <class Value, detail::Require<detail::is_convertible<Value, T>::value> = 0>
    Returns(detail::Returned<Value>&& returned) {
        inside_.result.Emplace(detail::move(returned.value));
        inside_.is_return = true;
    }

    Returns(Returns&& other) { *this = detail::move(other); }  // NOLINT(*-noexcept-move-*): as T's move
    Returns& operator=(Returns&& other) {                      // NOLINT(*-noexcept-move-*)
        inside_.awaited = detail::move(other.inside_.awaited);
        inside_.is_return = detail::Exchange(other.inside_.is_return, false);
        if (inside_.is_return) inside_.result.Emplace(detail::move(other.inside_.result.Get()));
        return *this;
    }

private:
    friend struct detail::Access;
    struct Inside {
        Yield awaited;
        detail::Slot<T> result;  // kept through the waits of the finally blocks that follow a Return
        bool is_return = false;
    } inside_;
};

namespace detail {

template <class T>
class TaskNode;

template <class T>
struct YieldTraits<Returns<T>> : YieldTraits<Yield> {
    using Wrapper = TaskNode<T>;
    static const T* ResultIn(Returns<T>& yield) {
        return Access::Inside(yield).is_return ? AddressOf(Access::Inside(yield).result.Get()) : nullptr;
    }
    static Request& RequestIn(Returns<T>& yield) { return Access::Inside(Access::Inside(yield).awaited); }
    static void SetLine(Current<Returns<T>>* current, uint32_t line) { RequestIn(current->value).SetLine(line); }
};

// Wraps a task as a Routine, which is all that the scheduler runs.
template <class T>
class TaskNode final : public Node<Yield> {
public:
    using Yielded = Yield;

    TaskNode(OwnedNode<Returns<T>>&& task, T* result) : inner(detail::move(task)), destination(result) {
        descriptor = &kDescriptor;
        YieldTraits<Yield>::EnableStopping();
    }

    OwnedNode<Returns<T>> inner;
    T* destination;  // null if the result is not wanted, or has been given
    bool stopped = false;
#if !MOVENEXT_FREESTANDING
    // Into() may have been called for a scheduler of the body's own, so only the first step can tell.
    bool may_be_in_body = IsInRunningBody(destination);
#endif

private:
    static bool OnEnter(Node<Yield>* node, ResumeReason& reason) {
        auto& self = *static_cast<TaskNode*>(node);
        Node<Returns<T>>& task = *self.inner.Get();
        if (task.state == kFinished) return false;
#if !MOVENEXT_FREESTANDING
        if (Exchange(self.may_be_in_body, false) && !reason.Unwinds() && IsBelowScheduler(self.destination)) {
            Refuse(Cause::ResultInLocal);
        }
#endif
        self.stopped = self.stopped || reason.disposing;
        // The finally block's wait goes on.
        if (reason.may_wait && InCleanUp(AnyRoutine(&task))) return task.Enter(reason);
        auto& output = Access::Inside(task.current.value);
        bool yielded = task.Enter(reason);
        while (yielded && Exchange(output.is_return, false)) yielded = EndAtReturn(task, reason.failure);
        if (yielded) {
            self.state = task.state;
            self.current.value = detail::move(output.awaited);
            YieldTraits<Yield>::SetLine(&self.current, Access::Inside(output.awaited).Line());
            return true;
        }
        self.state = kFinished;
        if (self.stopped || reason.failure.Pending() || self.destination == nullptr) return false;
        if (output.result.Full()) {
            *Exchange<T*>(self.destination, nullptr) = detail::move(output.result.Get());
            return false;
        }
        if (MOVENEXT_DETAIL_EXCEPTIONS) Refuse(Cause::NoResult);
        Access::Inside(self.current.value) = Request(Kind::Failed, Cause::NoResult);  // which fails the coroutine
        return true;
    }

    // Runs the finally blocks that follow a Return. True if one of them waits. As in C#, such a block cannot return.
    static bool EndAtReturn(Node<Returns<T>>& task, PendingException& failure) {
        const bool in_finally = InCleanUp(AnyRoutine(&task));
        if (in_finally) Access::Inside(task.current.value).result.Clear();
        ResumeReason reason(kResume, FailureOf({}, in_finally ? Cause::JumpOutOfFinally : Cause()));
        const bool yielded = task.Enter(in_finally ? reason : reason.AsStop());
        failure.TakeFrom(reason.failure);
        return yielded;
    }

    static bool OnResume(Head<Yield>* head, Unwinding* /*unwinding*/) {
        ResumeReason reason;
        const bool yielded = OnEnter(static_cast<TaskNode*>(head), reason);
        reason.failure.RethrowIfPending();
        return yielded;
    }
    static void OnDestroy(Node<Yield>* node) { Delete(static_cast<TaskNode*>(node)); }
    static Origin OnOrigin() { return {"Task", nullptr}; }

    static Origin InnerOrigin(const Node<Yield>* node) {
        return static_cast<const TaskNode*>(node)->inner.Get()->descriptor->origin();
    }
    static const void* FindInside(const Node<Yield>* node, Extension extension) {
        const FindExtension find = static_cast<const TaskNode*>(node)->inner.Get()->descriptor->find;
        return find != nullptr ? find(extension) : nullptr;
    }
#if !MOVENEXT_FREESTANDING
    static void OnVisitTies(Node<Yield>* node, TieVisitor& visitor) { InnerRoutine(node).VisitTies(visitor); }
#endif
    static AnyRoutine InnerRoutine(Node<Yield>* node) { return AnyRoutine(static_cast<TaskNode*>(node)->inner.Get()); }
    static bool OwesResult(Node<Yield>* node) { return static_cast<TaskNode*>(node)->destination != nullptr; }
    static void* Destination(Node<Yield>* node) { return RawAddressOf(static_cast<TaskNode*>(node)->destination); }

    MOVENEXT_DETAIL_PER_MODULE static const void* OnFind(Extension extension) {
        static const WrapperFunctions<Yield> functions = {InnerOrigin, FindInside};
        static const TaskFunctions task = {InnerRoutine, OwesResult, Destination};
        return extension == TaskFunctions::kExtension ? &task : Offer(functions, extension);
    }

    MOVENEXT_DETAIL_PER_MODULE static const Descriptor<Yield> kDescriptor;
};

template <class T>
const Descriptor<Yield> TaskNode<T>::kDescriptor = {
    OnResume, OnEnter, OnDestroy, OnOrigin, OnFind, OnResume, false, true, 0, MOVENEXT_DETAIL_IF_HOSTED(OnVisitTies)};

}  // namespace detail

// A routine with a result. Its body begins with CO_BEGIN(Returns<T>), and ends by yielding Return(value).
template <class T>
class MOVENEXT_DETAIL_NODISCARD Task {
public:
    template <class Source, detail::Require<detail::is_same<detail::ElementOf<Source>, Returns<T>&>::value ||
                                            detail::is_same<detail::ElementOf<Source>, Returns<T>>::value> = 0>
    Task(Source source) : inside_(detail::move(source)) {}

    // A routine that runs the task and assigns its result, to yield or to start.
    // `result` must outlive it: in a parent, list it in CO_BEGIN.
    Routine Into(T& result) && { return AsRoutine(detail::AddressOf(result)); }
    // The same, dropping the result.
    Routine Discard() && { return AsRoutine(nullptr); }

private:
    Routine AsRoutine(T* result) {
        auto& task = detail::Access::Inside(inside_);
        if (task.IsEmpty() && task.WhyEmpty() == Cause::Empty) return {};
        auto* node = task.IsEmpty() ? nullptr : detail::New<detail::TaskNode<T>>(detail::move(task), result);
        return Routine(detail::OwnedNode<Yield>(node));
    }

    friend struct detail::Access;
    Enumerator<Returns<T>> inside_;
};

namespace detail {

template <class T>
Request AsRequest(const Task<T>& /*task*/, AsYield /*tag*/) {
    static_assert(Never<T>::value, "to wait for a Task, yield its Into(result) or Discard()");
    return Request();
}

}  // namespace detail

}  // namespace movenext

#endif
