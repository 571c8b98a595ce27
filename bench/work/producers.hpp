// The sequences as another file sees them: by a type that says nothing of the body.
#ifndef MOVENEXT_BENCH_WORK_PRODUCERS_HPP
#define MOVENEXT_BENCH_WORK_PRODUCERS_HPP

#include <memory>
#include <movenext/iterators.hpp>
#include <span>

#include "harness/work.hpp"
#include "rivals/fiber.hpp"
#include "rivals/generator.hpp"

namespace bench {

// A hand-written machine behind an interface, with one virtual call per element.
class Virtual {
public:
    struct Interface {
        virtual ~Interface() = default;
        virtual bool MoveNext() = 0;
        const uint32_t* current = nullptr;
    };

    explicit Virtual(std::unique_ptr<Interface> machine) : machine_(std::move(machine)), current_(machine_->current) {}
    bool MoveNext() { return machine_->MoveNext(); }
    uint32_t Current() const { return *current_; }

private:
    std::unique_ptr<Interface> machine_;
    const uint32_t* current_;
};

enum class Yields { One, Three };

template <Yields>
struct Producers {
    static movenext::Enumerator<uint32_t> Plain(Input input);
    static movenext::Enumerator<uint32_t> Bulk(Input input);
    static Virtual ByHand(Input input);
    static Virtual ByAsio(Input input);
    static Fiber OnFiber(Input input);
    static Native Coroutine(Input input);
    static PooledNative PooledCoroutine(Input input);
#ifdef __cpp_lib_generator
    static Standard StandardCoroutine(Input input);
#endif
};

// The one-yield sequence, rewritten to yield a buffer at a time.
Generator<std::span<const uint32_t>> Batches(Input input);

}  // namespace bench

#endif
