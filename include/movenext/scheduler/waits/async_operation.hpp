// Work that ends on any thread, for which a coroutine waits on its scheduler's.
#ifndef MOVENEXT_SCHEDULER_WAITS_ASYNC_OPERATION_HPP
#define MOVENEXT_SCHEDULER_WAITS_ASYNC_OPERATION_HPP

#include <atomic>
#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/step_observer.hpp>
#include <movenext/scheduler/waits/polled.hpp>
#include <movenext/support/type_id.hpp>
#include <string>

namespace movenext {
namespace detail {

// The state that copies of an operation share. Workers touch only this and inboxes, never a scheduler, so either
// side may be destroyed first and no lock is needed.
class AsyncState : public Counted<AsyncState, std::atomic<size_t>> {
public:
    enum : int { kPending, kEnding, kCompleted, kFailed, kAbandoned };

    virtual ~AsyncState();
    virtual void Destroy() noexcept { Delete(this); }
    // Overridden by a state that must poll its source, such as a std::future.
    virtual void Refresh() {}
    virtual std::string ResultText() { return {}; }
    virtual bool MustBePolled() const { return false; }

    // Arranges for the waiter's scheduler to be told of the end. False if there is no memory, or the operation may
    // already have ended.
    bool Subscribe(Subscription::Waiter& waiter);

    // `write` fills in the outcome, which no reader sees until it is whole.
    template <class Write>
    void End(int how, Write write) {
        int expected = kPending;
        if (!stage.compare_exchange_strong(expected, kEnding)) {
            if (expected != kAbandoned) Refuse(Cause::OperationEndedTwice);
            return;
        }
        MOVENEXT_DETAIL_TRY {
            write();
        } MOVENEXT_DETAIL_CATCH_ALL {
            failure.Catch();
            how = kFailed;
        }
        author = RunningAuthor();
        Publish(how);
    }

    Cause Outcome() const;
    // Fails the operation if it is waited for, and no copy is left that could end it: see OperationCopy.
    void FailIfAbandoned() noexcept;

    std::atomic<size_t> free_copies{1};  // the copies that no waiter has claimed
    std::atomic<size_t> waits{0};
    std::atomic<const void*> yielded_variable{nullptr};  // a free copy that has been yielded
    std::atomic<bool> was_copied{false};
    std::atomic<bool> dropped_by_worker{false};  // a copy was made on one thread and destroyed on another
    std::atomic<int> stage{kPending};
    std::atomic<float> progress{0};
    PendingException failure;
    std::string error;
    StepObserver::Author author = StepObserver::kUnseen;  // who ended the operation
    const char* name = "AsyncOperation";                  // for messages; set before any other thread has a copy

private:
    void Publish(int how) noexcept;

    std::atomic<Subscription*> subscriptions_{nullptr};  // one for each scheduler; they are only ever added
};

template <class T>
class AsyncValue : public AsyncState {
public:
    void Destroy() noexcept override { Delete(this); }
    std::string ResultText() override {
        return result.Full() ? ", with " + TextOfValue(detail::AddressOf(result.Get()), ForObserver()) : "";
    }

    Slot<T> result;
};

// One copy of an operation. All copies are alike to users, so the waiter's are told apart by use: a wait claims its
// own, and the listed name that was yielded. When only claimed copies are left, nothing can end the operation. A
// variable that is not listed, such as a member, may yet be used to end it, so such a variable counts as the waiter's
// only if a worker has had a copy.
class OperationCopy {
public:
    explicit OperationCopy(AsyncState* adopted) : state_(NotNull(adopted)) {}
    OperationCopy(const OperationCopy& other) noexcept : state_(other.Share()) { state_->was_copied = true; }
    OperationCopy(OperationCopy&& other) noexcept : state_(other.Share()), thread_(other.thread_) {}
    OperationCopy& operator=(const OperationCopy& other) noexcept { return *this = OperationCopy(other); }
    OperationCopy& operator=(OperationCopy&& other) noexcept;
    ~OperationCopy() { Drop(); }

    AsyncState* operator->() const { return state_; }
    AsyncState* Get() const { return state_; }

    // The copy for a wait, when this one is yielded.
    OperationCopy(const OperationCopy& yielded, Rank<0> for_a_wait) noexcept;

    Watched watched;

private:
    AsyncState* Share() const;
    void Drop() noexcept;

    AsyncState* state_;
    const void* thread_ = &ThisThread();
    mutable bool claimed_ = false;
};

}  // namespace detail

// Copies share one operation: give one to the worker, and yield another. A failure surfaces at the yield, and
// so does OperationAbandoned if the worker drops its copy without ending the operation.
// A subclass may override IsDone() and Progress(), which the scheduler calls on its own thread.
class AsyncOperation {
public:
    // Tells clones and saves to refuse this type.
    using SharedWithThreads = detail::Rank<0>;

    AsyncOperation() : AsyncOperation(detail::New<detail::AsyncState>()) {}
    explicit AsyncOperation(detail::AsyncState* adopted) : inside_(adopted) {}
    // A move shares the operation too.
    AsyncOperation(const AsyncOperation&) = default;
    AsyncOperation(AsyncOperation&&) = default;
    AsyncOperation& operator=(const AsyncOperation&) = default;
    AsyncOperation& operator=(AsyncOperation&&) = default;
    virtual ~AsyncOperation() = default;

    // True once the operation has completed or failed.
    virtual bool IsDone() const;
    // From 0 to 1.
    virtual float Progress() const;
    // True if Fail() has ended the operation, or its worker has dropped it.
    bool Failed() const { return AsyncOperation::IsDone() && inside_->stage >= detail::AsyncState::kFailed; }
    // Empty unless the operation failed.
    std::string ErrorMessage() const;

    // For the worker, on any thread: what Progress() is to give.
    void SetProgress(float progress) const;
    // For the worker, on any thread: ends the operation, and wakes its waiters. A second end is refused.
    void Complete() const;
    // The same, but the waiters get a failure at their yields.
    void Fail(std::string message) const;
#if MOVENEXT_DETAIL_EXCEPTIONS
    void Fail(std::exception_ptr exception) const;
#endif

private:
    friend struct detail::Access;
    detail::OperationCopy inside_;
};

// An AsyncOperation with a result.
template <class T>
class AsyncResult : public AsyncOperation {
public:
    AsyncResult() : AsyncOperation(detail::New<detail::AsyncValue<T>>()) {}
    explicit AsyncResult(detail::AsyncValue<T>* adopted) : AsyncOperation(adopted) {}

    // For the worker, on any thread: ends the operation with this result.
    void Complete(T result) const {
        State().End(detail::AsyncState::kCompleted, [&] { State().result.Emplace(std::move(result)); });
    }

    // The result. This throws what the operation failed with, and is refused before the operation is done.
    T& Result() const {
        const Cause cause = AsyncOperation::IsDone() ? State().Outcome() : Cause::NoResult;
        if (cause != Cause()) detail::Refuse(cause);
        if (!State().result.Full()) detail::Refuse(Cause::NoResult);
        return State().result.Get();
    }

private:
    detail::AsyncValue<T>& State() const {
        return *static_cast<detail::AsyncValue<T>*>(detail::Access::Inside<const AsyncOperation>(*this).Get());
    }
};

namespace detail {

// The wait for an operation that only its state can end, so that it need not be polled.
class AsyncWait final : public Wait {
public:
    explicit AsyncWait(const OperationCopy& yielded) : operation_(yielded, Rank<0>()) {}
    ~AsyncWait() {
        if (waiter_.record != nullptr) --operation_->waits;
    }

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {operation_->name}; }
    Place Begin(Record& waiter) override;
    bool KeepWaiting() override;
    Cause Conclude() override;

    OperationCopy operation_;
    Subscription::Waiter waiter_;  // last, so that it leaves its list while the operation is still held
};

// The wait for a subclass, or for an operation that is yielded through a pointer. Either may override IsDone().
template <class Given>
class PolledAsyncWait final : public Wait {
public:
    template <class From>
    PolledAsyncWait(From&& given, Rank<0> rank) : kept_(static_cast<From&&>(given), rank) {}

private:
    void Destroy() override { Delete(this); }
    const AsyncOperation& Operation() { return Instance<AsyncOperation>(kept_.Get()); }

    WaitDescription Describe() const override { return {"AsyncOperation"}; }
    Place Begin(Record& /*waiter*/) override {
        watcher_.Watch(Access::Inside(Operation()).watched);
        return KeepWaiting() ? Place::Async : Place::Over;
    }
    bool KeepWaiting() override { return watcher_.IsAlive() && !Operation().IsDone(); }
    Cause Conclude() override {
        return watcher_.IsAlive() ? Access::Inside(Operation())->Outcome() : Cause::WaitDestroyed;
    }

    OwnedOrBorrowed<Given> kept_;
    Watcher watcher_;
};

// True if a plain copy does all that the operation does, so that the waiter need not borrow it.
template <class Operation>
bool IsPlain(const Operation& /*subclass_or_pointer*/) {
    return false;
}
template <class Operation>
bool IsExactly(const Operation& operation) {
#if MOVENEXT_DETAIL_RTTI
    return typeid(operation) == typeid(Operation);
#else
    // In every ABI an object like this begins with the address of its class's virtual table.
    const Operation sliced(std::move(const_cast<Operation&>(operation)));  // a move only shares the state
    return std::memcmp(static_cast<const void*>(&operation), static_cast<const void*>(&sliced), sizeof(void*)) == 0;
#endif
}
inline bool IsPlain(const AsyncOperation& operation) { return IsExactly(operation); }
template <class T>
bool IsPlain(const AsyncResult<T>& operation) {
    return IsExactly(operation);
}

template <class Given, class = decltype(Instance<AsyncOperation>(declval<Given&>())), class = void, class = void>
Request AsRequest(Given&& operation, AsYield /*tag*/) {
    if (IsPlain(operation)) {
        return Request::Owning(
            New<AsyncWait>(Access::Inside<const AsyncOperation>(Instance<AsyncOperation>(operation))));
    }
    return Request::Owning(New<PolledAsyncWait<Given>>(static_cast<Given&&>(operation), Rank<0>()));
}

}  // namespace detail
}  // namespace movenext

#endif
