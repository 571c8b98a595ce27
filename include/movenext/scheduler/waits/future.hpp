// Waiting for a std::future. A header of its own, since <future> is slow to compile and not everywhere.
#ifndef MOVENEXT_SCHEDULER_WAITS_FUTURE_HPP
#define MOVENEXT_SCHEDULER_WAITS_FUTURE_HPP

#include <chrono>
#include <future>
#include <movenext/scheduler/waits/async_operation.hpp>

namespace movenext {
namespace detail {

template <class T>
class FutureState final : public If<is_same<T, void>::value, AsyncState, AsyncValue<T>> {
public:
    explicit FutureState(std::future<T> future) : future_(std::move(future)) {
        if (!future_.valid()) Refuse(Cause::Empty, "FromFuture was given a future with no state");
        this->name = "std::future";
    }

private:
    void Destroy() noexcept override { Delete(this); }

    bool MustBePolled() const override { return true; }

    // A future is for one thread at a time. A deferred future runs here, since nothing else would start it.
    void Refresh() override {
        if (asking_.exchange(true, std::memory_order_acquire)) return;
        if (this->stage == AsyncState::kPending &&
            future_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout) {
            this->End(AsyncState::kCompleted, [this] { Collect(*this, is_same<T, void>()); });
        }
        asking_.store(false, std::memory_order_release);
    }

    template <class Self>
    static void Collect(Self& self, true_type /*is_void*/) {
        self.future_.get();
    }
    template <class Self>
    static void Collect(Self& self, false_type /*is_void*/) {
        self.result.Emplace(self.future_.get());
    }

    std::future<T> future_;
    std::atomic<bool> asking_{false};
};

}  // namespace detail

// As with the future itself, dropping the last copy waits for a task that std::async began.
template <class T>
AsyncResult<T> FromFuture(std::future<T> future) {
    return AsyncResult<T>(detail::New<detail::FutureState<T>>(std::move(future)));
}
inline AsyncOperation FromFuture(std::future<void> future) {
    return AsyncOperation(detail::New<detail::FutureState<void>>(std::move(future)));
}

namespace detail {

// Waits until a future is ready, and leaves its result or its exception for get().
template <class Future>
class FutureWait final : public Wait {
public:
    explicit FutureWait(Future future) : future_(static_cast<Future&&>(future)) {
        if (!future_.valid()) Refuse(Cause::Empty, "a future with no state was yielded");
    }

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {"std::future"}; }
    Place Begin(Record& /*waiter*/) override { return KeepWaiting() ? Place::Async : Place::Over; }
    bool KeepWaiting() override {
        return future_.valid() && future_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
    }

    Future future_;
};

template <class T>
Request AsRequest(const std::future<T>& future, AsYield /*tag*/) {
    return Request::Owning(New<FutureWait<const std::future<T>&>>(future));
}

template <class T>
Request AsRequest(std::shared_future<T> future, AsYield /*tag*/) {
    return Request::Owning(New<FutureWait<std::shared_future<T>>>(std::move(future)));
}

// Nobody can call get() on a temporary, so its exception is thrown at the yield.
template <class T>
Request AsRequest(std::future<T>&& future, AsYield tag) {
    return AsRequest(FromFuture(std::move(future)), tag);
}

}  // namespace detail
}  // namespace movenext

#endif
