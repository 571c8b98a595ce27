// A scheduler for C++20 coroutines: a vector of handles for the next frame, and a binary heap of timers.
// It does less than the library's: no handles, stopping, nesting or phases, and no order among equal deadlines.
#ifndef MOVENEXT_BENCH_RIVALS_SCHEDULER_HPP
#define MOVENEXT_BENCH_RIVALS_SCHEDULER_HPP

#include <algorithm>
#include <chrono>
#include <coroutine>
#include <exception>
#include <vector>

namespace bench {

// Runs to its first wait when called. Whoever holds its handle destroys it.
template <class Frames>
struct NativeRoutine {
    struct promise_type : Frames {
        NativeRoutine get_return_object() noexcept {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_never initial_suspend() noexcept { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() noexcept {}
        void unhandled_exception() noexcept { std::terminate(); }
    };

    std::coroutine_handle<> handle;
};

// The floor for a frame: it resumes the same handles each time, and keeps no queue at all.
class BareLoop {
public:
    BareLoop() = default;
    BareLoop(const BareLoop&) = delete;
    ~BareLoop() {
        for (const std::coroutine_handle<> handle : handles_) handle.destroy();
    }

    template <class Frames>
    void StartCoroutine(NativeRoutine<Frames> routine) {
        handles_.push_back(routine.handle);
    }
    static std::suspend_always NextFrame() { return {}; }

    void Tick(std::chrono::nanoseconds /*length*/) {
        for (const std::coroutine_handle<> handle : handles_) handle.resume();
    }

private:
    std::vector<std::coroutine_handle<>> handles_;
};

class NativeScheduler {
public:
    NativeScheduler() = default;
    NativeScheduler(const NativeScheduler&) = delete;
    ~NativeScheduler() {
        for (const std::coroutine_handle<> handle : next_frame_) handle.destroy();
        for (const Timer& timer : timers_) timer.handle.destroy();
    }

    // Its first wait has already queued it.
    template <class Frames>
    void StartCoroutine(NativeRoutine<Frames> /*routine*/) {}

    auto NextFrame() {
        struct Wait : std::suspend_always {
            void await_suspend(std::coroutine_handle<> handle) const { scheduler->next_frame_.push_back(handle); }
            NativeScheduler* scheduler;
        };
        return Wait{{}, this};
    }

    auto Sleep(std::chrono::nanoseconds length) {
        struct Wait : std::suspend_always {
            void await_suspend(std::coroutine_handle<> handle) const {
                scheduler->timers_.push_back({deadline, handle});
                std::push_heap(scheduler->timers_.begin(), scheduler->timers_.end());
            }
            NativeScheduler* scheduler;
            std::chrono::nanoseconds deadline;
        };
        return Wait{{}, this, now_ + length};
    }

    void Tick(std::chrono::nanoseconds length) {
        now_ += length;
        running_.swap(next_frame_);
        for (const std::coroutine_handle<> handle : running_) handle.resume();
        running_.clear();
        while (!timers_.empty() && timers_.front().deadline <= now_ + kTolerance) {
            const std::coroutine_handle<> handle = timers_.front().handle;
            __builtin_prefetch(handle.address());  // the frame arrives while the heap is mended
            std::pop_heap(timers_.begin(), timers_.end());
            timers_.pop_back();
            handle.resume();
        }
    }

private:
    struct Timer {
        bool operator<(const Timer& other) const { return deadline > other.deadline; }

        std::chrono::nanoseconds deadline;
        std::coroutine_handle<> handle;
    };

    static constexpr std::chrono::microseconds kTolerance{1};  // the library's, so that both wake in the same frame

    std::chrono::nanoseconds now_{0};
    std::vector<std::coroutine_handle<>> running_, next_frame_;
    std::vector<Timer> timers_;
};

}  // namespace bench

#endif
