// An allocator inside a buffer of the user's, for targets without a heap.
#ifndef MOVENEXT_SUPPORT_BUFFER_ALLOCATOR_HPP
#define MOVENEXT_SUPPORT_BUFFER_ALLOCATOR_HPP

#include <movenext/support/allocator.hpp>

namespace movenext {

// Hands out the lowest gap that fits, and joins a freed block to the gaps beside it. A block has no header,
// since Free() is told its size. It takes no lock: use it from one thread, and never from an interrupt.
class BufferAllocator final : public Allocator {
    using size_t = detail::size_t;

public:
    // The buffer must outlive every block. Bytes outside the first and last aligned address go unused.
    BufferAllocator(void* buffer, size_t bytes) noexcept {
        const size_t skipped = (0 - reinterpret_cast<detail::uintptr_t>(buffer)) % alignof(detail::max_align_t);
        if (buffer == nullptr || bytes < skipped + kGrain) return;
        start_ = static_cast<char*>(buffer) + skipped;
        capacity_ = (bytes - skipped) / kGrain * kGrain;
        gaps_ = ::new (detail::At{start_}) Gap{nullptr, capacity_};
    }
    template <size_t N>
    explicit BufferAllocator(unsigned char (&buffer)[N]) noexcept : BufferAllocator(buffer, N) {}

    BufferAllocator(const BufferAllocator&) = delete;
    BufferAllocator& operator=(const BufferAllocator&) = delete;

    void* Allocate(size_t bytes) noexcept override {
        if (bytes > capacity_) return nullptr;
        bytes = Rounded(bytes);
        Gap** link = &gaps_;
        while (*link != nullptr && (*link)->bytes < bytes) link = &(*link)->next;
        if (*link == nullptr) return nullptr;

        const Gap gap = **link;
        const size_t offset = OffsetOf(*link);
        *link = gap.bytes == bytes ? gap.next : NewGap(offset + bytes, gap.bytes - bytes, gap.next);
        in_use_ += bytes;
        if (offset + bytes > high_water_mark_) high_water_mark_ = offset + bytes;
        return start_ + offset;
    }

    void Free(void* block, size_t bytes) noexcept override {
        const size_t offset = OffsetOf(block);
        Gap* below = nullptr;
        Gap* above = gaps_;
        for (; above != nullptr && OffsetOf(above) < offset; above = above->next) below = above;

        const size_t floor = below != nullptr ? OffsetOf(below) + below->bytes : 0;
        const size_t ceiling = above != nullptr ? OffsetOf(above) : capacity_;
        if (offset % kGrain != 0 || offset < floor || offset >= ceiling || bytes > ceiling - offset) {
            detail::Fatal(Cause::BadFree);
        }

        bytes = Rounded(bytes);
        in_use_ -= bytes;
        Gap* gap = NewGap(offset, bytes, above);
        if (above != nullptr && offset + bytes == ceiling) Join(*gap, *above);
        (below != nullptr ? below->next : gaps_) = gap;
        if (below != nullptr && offset == floor) Join(*below, *gap);
    }

    // The usable bytes of the buffer.
    size_t Capacity() const noexcept { return capacity_; }
    // The total of the blocks that are out, with their rounding.
    size_t BytesInUse() const noexcept { return in_use_; }

    // How far into the buffer any block has reached, gaps included: the least capacity that serves the same run.
    size_t HighWaterMark() const noexcept { return high_water_mark_; }

private:
    struct Gap {
        Gap* next;  // at a higher address
        size_t bytes;
    };

    enum : size_t { kGrain = sizeof(Gap) > alignof(detail::max_align_t) ? sizeof(Gap) : alignof(detail::max_align_t) };

    static size_t Rounded(size_t bytes) noexcept {
        return bytes == 0 ? size_t{kGrain} : (bytes + kGrain - 1) / kGrain * kGrain;
    }
    static void Join(Gap& lower, const Gap& upper) noexcept { lower = Gap{upper.next, lower.bytes + upper.bytes}; }

    // An address below the buffer wraps to an offset above it.
    size_t OffsetOf(const void* address) const noexcept {
        return reinterpret_cast<detail::uintptr_t>(address) - reinterpret_cast<detail::uintptr_t>(start_);
    }
    Gap* NewGap(size_t offset, size_t bytes, Gap* next) const noexcept {
        return ::new (detail::At{start_ + offset}) Gap{next, bytes};
    }

    char* start_ = nullptr;
    Gap* gaps_ = nullptr;
    size_t capacity_ = 0;
    size_t in_use_ = 0;
    size_t high_water_mark_ = 0;
};

}  // namespace movenext

#endif
