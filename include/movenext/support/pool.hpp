// A thread's free lists of heap blocks. Every block is a heap allocation of its own, so any thread
// may keep it or free it, whichever thread it came from.
#ifndef MOVENEXT_SUPPORT_POOL_HPP
#define MOVENEXT_SUPPORT_POOL_HPP

#include <movenext/support/meta.hpp>

#ifndef MOVENEXT_POOL_BYTES
// The most freed memory that each thread keeps for reuse.
#define MOVENEXT_POOL_BYTES (16UL * 1024 * 1024)
#endif

namespace movenext {
namespace detail {

class Pool {
public:
    using Release = void (*)(void* block, size_t bytes);

    // Steps of 8 bytes up to kSmall, then powers of two.
    static constexpr size_t Rounded(size_t bytes) { return bytes > kLargest ? bytes : SizeOf(ClassOf(bytes)); }

    void* Take(size_t bytes) noexcept {
        if (bytes > kLargest) return nullptr;
        Block*& list = lists_[ClassOf(bytes)];
        Block* block = list;
        if (MOVENEXT_DETAIL_UNLIKELY(block == nullptr)) return nullptr;
        list = block->next;
        room_ += Rounded(bytes);
        return block;
    }

    // False when the block is too large, or the pool is full or not yet open. Code built with ASan keeps nothing, so
    // that ASan sees each use after a free. Poisoning the block would not do: a library built without ASan might take
    // it.
    bool Keep(void* block, size_t bytes) noexcept {
        if (MOVENEXT_DETAIL_ASAN) return false;
        if (bytes > kLargest || MOVENEXT_DETAIL_UNLIKELY(room_ < Rounded(bytes))) return false;
        Block*& list = lists_[ClassOf(bytes)];
        list = ::new (At{block}) Block{list};
        room_ -= Rounded(bytes);
        return true;
    }

    void Drain(Release release) noexcept {
        for (size_t size_class = 1; size_class < kClasses; ++size_class) {
            while (void* block = Take(SizeOf(size_class))) release(block, SizeOf(size_class));
        }
    }

    // A pool has no room until its clean-up is registered, and none again after the thread's end.
    MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_COLD bool Open(Release release) noexcept {
        if (opened_ || MOVENEXT_POOL_BYTES < kLargest) return false;
#if defined(__MINGW32__) && !defined(__clang__)
        // MinGW's g++ frees a thread's variables before it runs their destructors, so no pool could be drained.
        // The first thread to ask keeps its pool for good, and the others have none.
        static bool taken = false;
        opened_ = true;
        if (__atomic_test_and_set(&taken, __ATOMIC_RELAXED)) return false;
        (void)release;
#else
        struct Closer {
            Pool* pool;
            Release release;
            ~Closer() {
                pool->Drain(release);
                pool->room_ = 0;
            }
        };
        static thread_local const Closer closer = {this, release};
        (void)closer;
        opened_ = true;
#endif
        room_ = MOVENEXT_POOL_BYTES;
        return true;
    }

private:
    struct Block {
        Block* next;
    };

    enum : size_t { kSmall = 512, kLargest = kSmall << 7U, kClasses = kSmall / 8 + 7 + 1 };

    static constexpr size_t ClassOf(size_t bytes) {
        return bytes <= kSmall ? (bytes + 7) / 8 : 1 + ClassOf(bytes <= 2 * kSmall ? size_t{kSmall} : (bytes + 1) / 2);
    }
    static constexpr size_t SizeOf(size_t size_class) {
        return size_class <= kSmall / 8 ? size_class * 8 : size_t{kSmall} << (size_class - kSmall / 8);
    }

    Block* lists_[kClasses];
    size_t room_;
    bool opened_;
};

}  // namespace detail
}  // namespace movenext

#endif
