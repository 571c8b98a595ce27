// The loop of a tool or a server. A header of its own, since <condition_variable> is slow to compile and not
// everywhere.
#ifndef MOVENEXT_SCHEDULER_RUN_HPP
#define MOVENEXT_SCHEDULER_RUN_HPP

#include <chrono>
#include <condition_variable>
#include <movenext/regions/try.hpp>
#include <movenext/scheduler/scheduler.hpp>
#include <movenext/scheduler/task.hpp>
#include <mutex>

namespace movenext {
namespace detail {

// Sleeps between ticks. While it lives, it replaces the scheduler's wake handler.
class SleepingHost final : Job {
public:
    explicit SleepingHost(Scheduler& scheduler) : scheduler_(scheduler), core_(Access::Inside(scheduler)) {
        core_.RequireNext(Phase::BetweenFrames);
        if (core_.clock.source.Get() == nullptr) scheduler.SetClock(std::chrono::steady_clock());
        outer_ = core_.inbox.Get().ExchangeWakeHandler(this);
    }
    ~SleepingHost() {
        Job* const last = core_.inbox.Find()->ExchangeWakeHandler(outer_);
        if (last != this) core_.inbox.Find()->SetWakeHandler(last);  // a routine has set another
    }

    // Also runs the checkpoints that the coroutine's last step has asked for.
    void RunUntilDone(const Coroutine& coroutine) {
        while (!coroutine.IsDone()) {
            Sleep(NextDeadline(core_, kMillisecond));
            scheduler_.Tick();
        }
        if (!core_.checkpoints.Empty()) scheduler_.Tick();
    }

private:
    void Run() override {
        const std::lock_guard<std::mutex> lock(mutex_);
        woken_ = true;
        wake_.notify_one();
    }

    void Sleep(Nanoseconds length) {
        const Nanoseconds hour = 3600 * kSecond;  // a longer wait may overflow in the standard library
        std::unique_lock<std::mutex> lock(mutex_);
        if (length != 0)
            wake_.wait_for(lock, std::chrono::nanoseconds(length < hour ? length : hour), [this] { return woken_; });
        woken_ = false;
    }

    Scheduler& scheduler_;
    Core& core_;
    Job* outer_ = nullptr;
    std::mutex mutex_;
    std::condition_variable wake_;
    bool woken_ = false;
};

// The exception goes to the caller of RunToEnd, and so not to the error handler.
inline Routine RunToEnd(Routine routine, PendingException* failure) {
#if MOVENEXT_DETAIL_EXCEPTIONS
    MOVENEXT_BEGIN(Yield, routine, failure)
    MOVENEXT_TRY { MOVENEXT_YIELD(detail::move(routine)); }
    MOVENEXT_CATCH(...) { failure->Catch(); }
    MOVENEXT_END_TRY MOVENEXT_END
#else
    (void)failure;
    return routine;
#endif
}

inline void RequireSuccess(const Coroutine& coroutine) {
    const Cause cause = OutcomeOf(coroutine);
    if (cause != Cause()) Refuse(cause);
}

}  // namespace detail

// Ticks the scheduler until the coroutine has ended, and then throws what yielding its handle would. It sleeps between
// deadlines, and wakes for Post and for workers. A scheduler that has no clock is given std::chrono::steady_clock.
inline void RunToEnd(Scheduler& scheduler, const Coroutine& coroutine) {
    detail::SleepingHost(scheduler).RunUntilDone(Coroutine(coroutine));
    detail::RequireSuccess(coroutine);
}

// Starts the routine, and ticks until it has ended. Its exception comes out of this call. False if it was stopped.
inline bool RunToEnd(Scheduler& scheduler, Routine routine) {
    detail::SleepingHost host(scheduler);
    detail::PendingException failure;
    const Coroutine coroutine = scheduler.StartCoroutine(detail::RunToEnd(detail::move(routine), &failure));
    host.RunUntilDone(coroutine);
    failure.RethrowIfPending();
    detail::RequireSuccess(coroutine);
    return coroutine.GetStatus() == CoroutineStatus::Completed;
}

// The same for a Task, whose result it gives. If the task is stopped, it is refused with NoResult.
template <class T>
T RunToEnd(Scheduler& scheduler, Task<T> task) {
    T result = T();
    if (!RunToEnd(scheduler, detail::move(task).Into(result))) detail::Refuse(Cause::NoResult);
    return result;
}

}  // namespace movenext

#endif
