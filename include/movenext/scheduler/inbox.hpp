// What other threads send to a scheduler: posted work, and word that an operation has ended. It takes no lock, since
// some toolchains have atomics but no std::mutex.
#ifndef MOVENEXT_SCHEDULER_INBOX_HPP
#define MOVENEXT_SCHEDULER_INBOX_HPP

#include <movenext/scheduler/runner.hpp>

#if !MOVENEXT_FREESTANDING

#include <atomic>

namespace movenext {
namespace detail {

class AsyncState;
struct Subscription;

struct Message {
    explicit Message(bool job) : is_job(job) {}

    Message* next = nullptr;
    const bool is_job;  // and otherwise a Subscription
};

// A function of the user's.
class Job : public Message, public Attachment {
public:
    virtual void Run() = 0;

protected:
    Job() : Message(true) {}
    ~Job() = default;
};

template <class Function>
class JobOf final : public Job {
public:
    explicit JobOf(Function function) : function_(detail::move(function)) {}

private:
    void Run() override { function_(); }
    void Destroy() noexcept override { Delete(this); }

    Function function_;
};

template <class Function>
Job& NewJob(Function function) {
    return *NotNull(New<JobOf<Function>>(detail::move(function)));
}

// Jobs in order, for the scheduler's thread alone.
class JobQueue {
public:
    JobQueue() = default;
    JobQueue(const JobQueue&) = delete;
    JobQueue& operator=(const JobQueue&) = delete;
    ~JobQueue() { Clear(); }

    bool Empty() const { return first_ == nullptr; }
    void Add(Job& job) { *Exchange(end_, &job.next) = &job; }
    // Runs the queued jobs, and reports a failure under `name`. Jobs that are added meanwhile wait for the next call,
    // so that this call always ends.
    void RunAll(Runner& runner, const char* name);
    void Clear();

private:
    Message* TakeAll() {
        end_ = &first_;
        return Exchange<Message*>(first_, nullptr);
    }

    Message* first_ = nullptr;
    Message** end_ = &first_;
};

// An inbox is reference-counted, since an operation may end after the scheduler has gone.
class Inbox : public Counted<Inbox, std::atomic<size_t>> {
public:
    void Destroy() { Delete(this); }

    // Any thread may call this. It takes over the message, and discards it if the scheduler has gone.
    void Send(Message& message) noexcept;

    // Takes over `handler`, which may be null.
    void SetWakeHandler(Job* handler);
    // Takes over `handler`, and gives the previous handler to the caller.
    Job* ExchangeWakeHandler(Job* handler);
    void Wake() noexcept;
    // True if a frame would find nothing to do here.
    bool IsIdle(Queues& queues) const { return !HasWork(queues) && read_subscriptions_ == nullptr; }
    bool NeedsAFrame(Queues& queues) const;

    // Keeps the jobs for RunPosted, and moves the waiters of ended operations to `arrived`.
    void Read(Queues& queues) {
        if (newest_.load(std::memory_order_relaxed) != nullptr) ReadAll(queues);
    }
    void RunPosted(Runner& runner) {
        if (jobs_.Empty()) return;
        const Runner::Call calling(runner, nullptr);
        jobs_.RunAll(runner, "Post");
    }
    // Merges into `due_async`, in order of yielding, the coroutines that have arrived and did not yield in this frame.
    void TakeArrivals(Queues& queues);
    // Releases the operations whose ends have been read. Read() must not, since that may run a result's destructor.
    void ReleaseOperations();
    void Close();

private:
    bool HasWork(Queues& queues) const { return newest_ != nullptr || !jobs_.Empty() || !queues.arrived.Empty(); }
    void ReadAll(Queues& queues);

    std::atomic<Message*> newest_{nullptr};  // a stack of the unread messages
    std::atomic<bool> closed_{false};
    std::atomic<Job*> wake_handler_{nullptr};
    std::atomic<size_t> waking_{0};  // how many threads may be in the wake handler

    JobQueue jobs_;
    Message* read_subscriptions_ = nullptr;
};

// The coroutines of one scheduler that wait for one operation. The operation owns the subscription, and sends it to the
// inbox when the operation ends.
struct Subscription : Message {
    struct Waiter : ListLink {
        ~Waiter() { Unlink(); }
        Record* record = nullptr;
    };

    Subscription(AsyncState& its_operation, Inbox& its_inbox)
        : Message(false), operation(its_operation), inbox(its_inbox) {}

    AsyncState& operation;  // a reference is held while this is on its way
    const Ref<Inbox> inbox;
    Subscription* next_of_operation = nullptr;
    List<Waiter> waiters;  // for the scheduler's thread alone
};

// A scheduler's inbox, made by the first thread that needs it.
class InboxPointer {
public:
    ~InboxPointer();

    Inbox* Find() const { return inbox_.load(std::memory_order_acquire); }
    Inbox* Make() noexcept;  // null when there is no memory
    Inbox& Get() { return *NotNull(Make()); }
    void Close();

private:
    std::atomic<Inbox*> inbox_{nullptr};
};

}  // namespace detail
}  // namespace movenext

#endif

#endif
