// A C++20 generator that can yield another. The reader resumes the innermost one directly, at any depth.
#ifndef MOVENEXT_BENCH_RIVALS_RECURSIVE_GENERATOR_HPP
#define MOVENEXT_BENCH_RIVALS_RECURSIVE_GENERATOR_HPP

#include "rivals/generator.hpp"

namespace bench {

template <class Frames>
class RecursiveGenerator {
public:
    struct promise_type;
    using Handle = std::coroutine_handle<promise_type>;

    struct TransferTo : std::suspend_always {
        std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*from*/) const noexcept { return next; }
        std::coroutine_handle<> next;
    };

    struct promise_type : Frames {
        RecursiveGenerator get_return_object() noexcept { return RecursiveGenerator(innermost); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        TransferTo final_suspend() noexcept {
            if (!parent) return {{}, std::noop_coroutine()};
            return {{}, root->innermost = parent};
        }
        std::suspend_always yield_value(std::uint32_t value) noexcept {
            root->current = value;
            return {};
        }
        // The child is a temporary of the co_yield expression, so it lives until its parent goes on.
        TransferTo yield_value(RecursiveGenerator&& child) noexcept {
            child.handle_.promise().root = root;
            child.handle_.promise().parent = Handle::from_promise(*this);
            return {{}, root->innermost = child.handle_};
        }
        void return_void() noexcept {}
        void unhandled_exception() noexcept { std::terminate(); }

        promise_type* root = this;
        Handle parent;
        Handle innermost = Handle::from_promise(*this);
        std::uint32_t current;
    };

    RecursiveGenerator(RecursiveGenerator&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    ~RecursiveGenerator() {
        if (handle_) handle_.destroy();
    }

    bool MoveNext() {
        handle_.promise().innermost.resume();
        return !handle_.done();
    }
    std::uint32_t Current() const { return handle_.promise().current; }

private:
    explicit RecursiveGenerator(Handle handle) : handle_(handle) {}

    Handle handle_;
};

}  // namespace bench

#endif
