// The ways to read a sequence. Each only adds up, since any heavier reader would hide the cost of a yield.
#ifndef MOVENEXT_BENCH_WORK_READERS_HPP
#define MOVENEXT_BENCH_WORK_READERS_HPP

#include <cstddef>

#include "harness/work.hpp"

namespace bench {

constexpr std::size_t kBatch = 256;

// The first two are for a fixed and a variable number of elements: g++ 12 vectorises only the former at -O2.
inline uint32_t SumOfBatch(const uint32_t* batch) {
    uint32_t sum = 0;
    for (std::size_t i = 0; i < kBatch; ++i) sum += batch[i];
    return sum;
}

inline uint32_t SumOf(const uint32_t* elements, std::size_t count) {
    if (count == kBatch) return SumOfBatch(elements);
    uint32_t sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += elements[i];
    return sum;
}

template <auto Produce>
uint32_t ByMoveNext(Input input) {
    uint32_t sum = 0;
    for (auto sequence = Produce(input); sequence.MoveNext();) sum += sequence.Current();
    return sum;
}

template <auto Produce>
uint32_t ByRangeFor(Input input) {
    uint32_t sum = 0;
    for (const uint32_t element : Produce(input)) sum += element;
    return sum;
}

template <auto Produce>
uint32_t ByFill(Input input) {
    uint32_t sum = 0;
    uint32_t batch[kBatch];
    auto sequence = Produce(input);
    while (const std::size_t count = sequence.Fill(batch)) sum += SumOf(batch, count);
    return sum;
}

}  // namespace bench

#endif
