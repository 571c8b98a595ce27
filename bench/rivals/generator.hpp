// The leanest C++20 generators: no check for misuse, no exception kept, and the element held by value.
#ifndef MOVENEXT_BENCH_RIVALS_GENERATOR_HPP
#define MOVENEXT_BENCH_RIVALS_GENERATOR_HPP

#include <coroutine>
#include <cstdint>
#include <exception>
#include <utility>
#include <version>

#ifdef __cpp_lib_generator
#include <generator>
#endif

#include "rivals/frames.hpp"

namespace bench {

template <class T, class Frames = DefaultFrames>
class Generator {
public:
    struct promise_type : Frames {
        Generator get_return_object() noexcept { return Generator(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(T value) noexcept {
            current = value;
            return {};
        }
        void return_void() noexcept {}
        void unhandled_exception() noexcept { std::terminate(); }

        T current;
    };

    Generator(Generator&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    ~Generator() {
        if (handle_) handle_.destroy();
    }

    bool MoveNext() {
        handle_.resume();
        return !handle_.done();
    }
    T Current() const { return handle_.promise().current; }

private:
    using Handle = std::coroutine_handle<promise_type>;
    explicit Generator(Handle handle) : handle_(handle) {}

    Handle handle_;
};

using Native = Generator<std::uint32_t>;
using PooledNative = Generator<std::uint32_t, PooledFrames>;

#ifdef __cpp_lib_generator
using Standard = std::generator<std::uint32_t>;
#endif

}  // namespace bench

#endif
