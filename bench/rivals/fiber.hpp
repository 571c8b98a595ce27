// A stackful generator straight on Boost.Context, which is Coroutine2 without its checks.
#ifndef MOVENEXT_BENCH_RIVALS_FIBER_HPP
#define MOVENEXT_BENCH_RIVALS_FIBER_HPP

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstdint>
#include <utility>

namespace bench {

class Fiber {
public:
    // `body` takes the Fiber, and returns when Yield gives false. That spares it the exception
    // with which Boost.Context unwinds an unfinished fiber, which costs microseconds.
    template <class Body>
    explicit Fiber(Body body)
        : producer_(std::allocator_arg, Stacks(), [this, body](boost::context::fiber&& reader) {
              reader_ = std::move(reader);
              if (wanted_) body(*this);
              return std::move(reader_);
          }) {}

    Fiber(const Fiber&) = delete;
    ~Fiber() {
        wanted_ = false;
        if (producer_) MoveNext();
    }

    bool Yield(std::uint32_t value) {
        current_ = value;
        reader_ = std::move(reader_).resume();
        return wanted_;
    }

    bool MoveNext() {
        producer_ = std::move(producer_).resume();
        return static_cast<bool>(producer_);
    }
    std::uint32_t Current() const { return current_; }

private:
    static boost::context::pooled_fixedsize_stack& Stacks() {
        static boost::context::pooled_fixedsize_stack stacks;
        return stacks;
    }

    bool wanted_ = true;
    std::uint32_t current_ = 0;
    boost::context::fiber reader_;
    boost::context::fiber producer_;
};

}  // namespace bench

#endif
