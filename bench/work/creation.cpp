// Create a sequence in another file, take three elements of its ten, and destroy it.
#include "work/producers.hpp"

namespace bench {
namespace {

template <class Sequence>
uint32_t SumOfThree(Sequence&& sequence) {
    uint32_t sum = 0;
    for (int taken = 0; taken < 3 && sequence.MoveNext(); ++taken) sum += sequence.Current();
    return sum;
}

#ifdef __cpp_lib_generator
uint32_t SumOfThree(Standard&& sequence) {
    uint32_t sum = 0;
    int taken = 0;
    for (const uint32_t element : sequence) {
        sum += element;
        if (++taken == 3) break;
    }
    return sum;
}
#endif

template <auto Produce>
uint32_t CreateMany(Input input) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < input.count; ++i) sum += SumOfThree(Produce({10, input.seed + i}));
    return sum;
}

using From = Producers<Yields::One>;

const std::vector<Case> creation_cases = {
    {"enumerator", CreateMany<From::Plain>},
    {"hand-machine", CreateMany<From::ByHand>},
    {"asio", CreateMany<From::ByAsio>},
    {"fiber", CreateMany<From::OnFiber>},
    {"native", CreateMany<From::Coroutine>},
    {"native-pooled", CreateMany<From::PooledCoroutine>},
#ifdef __cpp_lib_generator
    {"std-generator", CreateMany<From::StandardCoroutine>},
#endif
};
const Declare creation({"create", 100000, 1, creation_cases});

}  // namespace
}  // namespace bench
