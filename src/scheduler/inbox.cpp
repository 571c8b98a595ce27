// The lock-free inbox through which other threads post work and report that operations have ended.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/waits/async_operation.hpp>
#include <movenext/scheduler/waits/race.hpp>

namespace movenext {
namespace detail {
namespace {

void DiscardAll(Message* next) {
    while (next != nullptr) {
        Message* const message = Exchange(next, next->next);
        message->is_job ? static_cast<Job*>(message)->Destroy()
                        : static_cast<Subscription*>(message)->operation.Release();
    }
}

void Arrive(Subscription& subscription, Queues& queues) {
    while (const Subscription::Waiter* waiter = subscription.waiters.PopFront()) {
        Record& record = *waiter->record;
        if (record.Ending()) continue;
        record.place = Place::Async;
        record.Unlink();
        if (!record.Paused()) queues.arrived.PushBack(record);
        if (Branch* branch = WaitingBranchOf(record))
            Finish(*branch, subscription.operation.stage >= AsyncState::kFailed);
    }
}

}  // namespace

void JobQueue::RunAll(Runner& runner, const char* name) {
    for (Message* next = TakeAll(); next != nullptr;) {
        auto* const job = static_cast<Job*>(Exchange(next, next->next));
        PendingError error;
        error.Attempt([job] { job->Run(); });
        if (error.Any()) runner.Report(name, error);
        job->Destroy();
    }
}

void JobQueue::Clear() {
    while (!Empty()) DiscardAll(TakeAll());
}

// Only a message that finds the inbox empty wakes the host: the frame that it brings about reads the later messages
// too.
void Inbox::Send(Message& message) noexcept {
    const Ref<Inbox> keep_alive(*this);  // the scheduler may read the message, and be destroyed, before this returns
    Message* older = newest_.load();
    do {
        message.next = older;
    } while (!newest_.compare_exchange_weak(older, &message));
    if (closed_) {
        DiscardAll(newest_.exchange(nullptr));
    } else if (older == nullptr) {
        Wake();
    }
}

void Inbox::Wake() noexcept {
    ++waking_;
    const auto* const outer = Exchange<const Inbox*>(Running().waking, this);
    MOVENEXT_DETAIL_TRY {
        if (Job* handler = wake_handler_) handler->Run();
    } MOVENEXT_DETAIL_CATCH_ALL {
        Fatal(Cause::InWakeHandler);
    }
    Running().waking = outer;
    --waking_;
}

void Queues::CallWakeHandler() { Exchange<Inbox*>(sleeping_host, nullptr)->Wake(); }

Job* Inbox::ExchangeWakeHandler(Job* handler) {
    if (Running().waking == this) Fatal(Cause::InWakeHandler);  // the loop below would never end
    Job* const old = wake_handler_.exchange(nullptr);
    while (waking_ != 0 && old != nullptr) {
    }
    wake_handler_ = handler;
    if (newest_ != nullptr || !jobs_.Empty()) Wake();
    return old;
}

void Inbox::SetWakeHandler(Job* handler) {
    if (Job* const old = ExchangeWakeHandler(handler)) old->Destroy();
}

// With no handler, a host can learn of an operation's end only by running frames.
bool Inbox::NeedsAFrame(Queues& queues) const {
    return HasWork(queues) || (wake_handler_ == nullptr && !queues.At(Place::Pending).Empty());
}

void Inbox::ReadAll(Queues& queues) {
    Message* oldest = nullptr;
    for (Message* next = newest_.exchange(nullptr); next != nullptr;) {
        Message* const message = Exchange(next, next->next);
        message->next = Exchange(oldest, message);
    }
    while (oldest != nullptr) {
        Message* const message = Exchange(oldest, Exchange<Message*>(oldest->next, nullptr));
        if (message->is_job) {
            jobs_.Add(*static_cast<Job*>(message));
        } else {
            Arrive(*static_cast<Subscription*>(message), queues);
            message->next = Exchange(read_subscriptions_, message);
        }
    }
}

void Inbox::TakeArrivals(Queues& queues) {
    Read(queues);
    List<Record> due;
    for (ListLink* next = queues.arrived.next; next != &queues.arrived;) {
        Record& record = *static_cast<Record*>(Exchange(next, next->next));
        if (record.deadline > queues.last_order_before_frame) continue;
        record.Unlink();
        due.PushBack(record);
    }
    if (due.Empty()) return;
    queues.due_async.MoveAllBefore(*due.next);
    while (!due.Empty()) SortFirstBatch(due, queues.due_async, kAllBits);
}

void Inbox::ReleaseOperations() { DiscardAll(Exchange<Message*>(read_subscriptions_, nullptr)); }

void Inbox::Close() {
    closed_ = true;
    SetWakeHandler(nullptr);
    jobs_.Clear();
    DiscardAll(newest_.exchange(nullptr));
    ReleaseOperations();
}

Inbox* InboxPointer::Make() noexcept {
    Inbox* found = Find();
    if (found != nullptr) return found;
    auto* const made = New<Inbox>();
    if (made == nullptr || inbox_.compare_exchange_strong(found, made)) return made;
    made->Release();
    return found;
}

// The inbox stays in place while it closes, since the destructor of a discarded job may post another.
void InboxPointer::Close() {
    if (Inbox* found = Find()) found->Close();
}

InboxPointer::~InboxPointer() {
    Close();
    if (Inbox* found = Find()) found->Release();
}

}  // namespace detail
}  // namespace movenext

#endif
