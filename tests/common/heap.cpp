// Replaces the global operator new in order to count its calls, and to fail one.
#include <cstdlib>
#include <new>

#include "common/testing.hpp"

namespace {
thread_local std::size_t allocations = 0;
thread_local std::size_t to_fail = 0;
}  // namespace

std::size_t testing::HeapAllocations() { return allocations; }

void testing::FailHeapAllocation(std::size_t nth) { to_fail = nth != 0 ? allocations + nth : 0; }

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return ++allocations != to_fail ? std::malloc(bytes == 0 ? 1 : bytes) : nullptr;
}

void* operator new(std::size_t bytes) {
    void* block = operator new(bytes, std::nothrow);
#if MOVENEXT_DETAIL_EXCEPTIONS
    if (block == nullptr) throw std::bad_alloc();
#endif
    if (block == nullptr) std::abort();
    return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
