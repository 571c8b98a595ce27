// Where a native coroutine's frame comes from: the base of its promise.
#ifndef MOVENEXT_BENCH_RIVALS_FRAMES_HPP
#define MOVENEXT_BENCH_RIVALS_FRAMES_HPP

#include <cstddef>
#include <new>
#include <utility>

namespace bench {

struct DefaultFrames {};

// A thread's free list for each size, over slabs that pack frames with no header.
// It has no limit and gives nothing back, so it does less than the library's pool.
class PooledFrames {
public:
    // NOLINTNEXTLINE(misc-new-delete-overloads): the sized form below is its match
    static void* operator new(std::size_t bytes) {
        Block*& list = ListFor(bytes);
        if (list == nullptr) [[unlikely]] {
            return Carve(Rounded(bytes));
        }
        return std::exchange(list, list->next);
    }

    static void operator delete(void* frame, std::size_t bytes) noexcept {
        Block*& list = ListFor(bytes);
        list = ::new (frame) Block{list};
    }

private:
    struct Block {
        Block* next;
    };

    static constexpr std::size_t kStep = 8, kLargestFrame = 1024, kSlab = std::size_t{1} << 20U;

    static std::size_t Rounded(std::size_t bytes) { return (bytes + kStep - 1) / kStep * kStep; }

    static Block*& ListFor(std::size_t bytes) {
        static thread_local Block* lists[kLargestFrame / kStep + 1];
        if (bytes > kLargestFrame) __builtin_trap();
        return lists[Rounded(bytes) / kStep];
    }

    [[gnu::noinline]] static void* Carve(std::size_t bytes) {
        static thread_local std::byte *next, *end;
        if (static_cast<std::size_t>(end - next) < bytes) {
            next = new std::byte[kSlab];
            end = next + kSlab;
        }
        return std::exchange(next, next + bytes);
    }
};

}  // namespace bench

#endif
