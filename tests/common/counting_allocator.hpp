// The library's allocator for as long as it lives. It counts, and refuses on demand.
#ifndef MOVENEXT_TESTS_COMMON_COUNTING_ALLOCATOR_HPP
#define MOVENEXT_TESTS_COMMON_COUNTING_ALLOCATOR_HPP

#include <cstdlib>
#include <movenext/iterators.hpp>

namespace testing {

class CountingAllocator final : public movenext::Allocator {
public:
    CountingAllocator() { movenext::SetAllocator(this); }
    CountingAllocator(const CountingAllocator&) = delete;
    CountingAllocator& operator=(const CountingAllocator&) = delete;
    ~CountingAllocator() { movenext::SetAllocator(nullptr); }

    std::size_t BytesInUse() const { return bytes_; }

    // Refuses the n-th request from now, and with `for_good` every later one too.
    void Refuse(std::size_t nth, bool for_good) {
        until_refusal_ = nth;
        for_good_ = for_good;
    }
    // True if any was refused.
    bool StopRefusing() {
        until_refusal_ = 0;
        return movenext::detail::Exchange(refused_, false);
    }

private:
    void* Allocate(std::size_t bytes) noexcept override {
        const bool is_nth = until_refusal_ == 1;
        if (until_refusal_ != 0) --until_refusal_;
        if (is_nth || (refused_ && for_good_)) {
            refused_ = true;
            return nullptr;
        }
        bytes_ += bytes;
        return std::malloc(bytes);
    }
    void Free(void* block, std::size_t bytes) noexcept override {
        bytes_ -= bytes;
        std::free(block);
    }

    std::size_t bytes_ = 0;
    std::size_t until_refusal_ = 0;
    bool for_good_ = false;
    bool refused_ = false;
};

}  // namespace testing

#endif
