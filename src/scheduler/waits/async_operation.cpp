// AsyncOperation: publishing its end across threads, and noticing that a worker has abandoned it.
#include <movenext/support/config.hpp>
#include "../describe.hpp"

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/waits/async_operation.hpp>

namespace movenext {

using detail::AsyncState;

namespace detail {

AsyncState::~AsyncState() {
    for (Subscription* next = subscriptions_; next != nullptr;) Delete(Exchange(next, next->next_of_operation));
}

// This adds the subscription and then reads the stage, and Publish does the reverse, so at least one of them sees the
// other.
bool AsyncState::Subscribe(Subscription::Waiter& waiter) {
    Inbox* const inbox = MustBePolled() ? nullptr : waiter.record->GetCore().inbox.Make();
    if (inbox == nullptr) return false;
    Subscription* subscription = subscriptions_;
    while (subscription != nullptr && subscription->inbox.Get() != inbox)
        subscription = subscription->next_of_operation;
    if (subscription == nullptr) {
        subscription = New<Subscription>(*this, *inbox);
        if (subscription == nullptr) return false;
        while (!subscriptions_.compare_exchange_weak(subscription->next_of_operation, subscription)) {
        }
    }
    if (stage >= kCompleted) return false;
    subscription->waiters.PushBack(waiter);
    return true;
}

void AsyncState::Publish(int how) noexcept {
    const Ref<AsyncState> keep_alive(
        *this);  // a waiter that sees the stage may destroy the copy that the worker is using
    stage = how;
    for (Subscription* each = subscriptions_; each != nullptr; each = each->next_of_operation) {
        Retain();
        each->inbox->Send(*each);
    }
}

// A subclass may be done by a rule of its own, while the state is still pending.
Cause AsyncState::Outcome() const {
    const int how = stage.load(std::memory_order_acquire);
    if (how != kFailed) return how == kAbandoned ? Cause::OperationAbandoned : Cause();
    PendingException(failure).RethrowIfPending();
    if (MOVENEXT_DETAIL_EXCEPTIONS) Refuse(Cause::OperationFailed, error.c_str());
    return Cause::OperationFailed;
}

void AsyncState::FailIfAbandoned() noexcept {
    const size_t left = free_copies;
    const bool abandoned =
        left == 0 ? was_copied || dropped_by_worker : left == 1 && dropped_by_worker && yielded_variable != nullptr;
    int expected = kPending;
    if (abandoned && waits != 0 && !MustBePolled() && stage.compare_exchange_strong(expected, kAbandoned))
        Publish(kAbandoned);
}

OperationCopy::OperationCopy(const OperationCopy& yielded, Rank<0> /*for_a_wait*/) noexcept
    : state_(yielded.state_->Retain()), claimed_(true) {
    if (yielded.claimed_) return;
    if (!MayBeListed(&yielded)) {
        state_->yielded_variable = &yielded;
        return;
    }
    yielded.claimed_ = true;
    --state_->free_copies;
}

OperationCopy& OperationCopy::operator=(OperationCopy&& other) noexcept {
    AsyncState* const shared = other.Share();
    const void* const thread = other.thread_;
    Drop();
    state_ = shared;
    thread_ = thread;
    claimed_ = false;
    return *this;
}

AsyncState* OperationCopy::Share() const {
    ++state_->free_copies;
    return state_->Retain();
}

void OperationCopy::Drop() noexcept {
    if (!claimed_) {
        const void* self = this;
        state_->yielded_variable.compare_exchange_strong(self, nullptr);
        if (thread_ != &ThisThread()) state_->dropped_by_worker = true;
        --state_->free_copies;
        state_->FailIfAbandoned();
    }
    state_->Release();
}

Place AsyncWait::Begin(Record& waiter) {
    waiter_.record = &waiter;
    ++operation_->waits;
    operation_->FailIfAbandoned();
    if (!KeepWaiting()) return Place::Over;
    return operation_->Subscribe(waiter_) ? Place::Pending : Place::Async;
}

Cause AsyncWait::Conclude() {
    if (IsObserved() && operation_->stage != AsyncState::kAbandoned) {
        const char* const verb = operation_->stage == AsyncState::kFailed ? "failed" : "completed";
        TellWoken(*waiter_.record, operation_->name, verb, operation_->author, operation_->ResultText());
    }
    return operation_->Outcome();
}

bool AsyncWait::KeepWaiting() {
    operation_->Refresh();
    return operation_->stage.load(std::memory_order_acquire) < AsyncState::kCompleted;
}

}  // namespace detail

bool AsyncOperation::IsDone() const {
    inside_->Refresh();
    return inside_->stage.load(std::memory_order_acquire) >= AsyncState::kCompleted;
}

float AsyncOperation::Progress() const { return IsDone() && !Failed() ? 1 : inside_->progress.load(); }

std::string AsyncOperation::ErrorMessage() const {
    if (!Failed()) return {};
    if (inside_->stage == AsyncState::kAbandoned) return Describe(Cause::OperationAbandoned);
#if MOVENEXT_DETAIL_EXCEPTIONS
    try {
        detail::PendingException(inside_->failure).RethrowIfPending();
    } catch (const std::exception& exception) {
        return exception.what();
    } catch (...) {
        return Describe(Cause::Exception);
    }
#endif
    return inside_->error;
}

void AsyncOperation::SetProgress(float progress) const {
    inside_->progress = progress >= 1 ? 1 : progress > 0 ? progress : 0;
}

void AsyncOperation::Complete() const {
    inside_->End(AsyncState::kCompleted, [] {});
}

void AsyncOperation::Fail(std::string message) const {
    inside_->End(AsyncState::kFailed, [&] { inside_->error = std::move(message); });
}

#if MOVENEXT_DETAIL_EXCEPTIONS
void AsyncOperation::Fail(std::exception_ptr exception) const {
    if (!exception) return Fail(Describe(Cause::OperationFailed));
    inside_->End(AsyncState::kFailed, [&] { inside_->failure.Set(std::move(exception)); });
}
#endif

}  // namespace movenext

#endif
