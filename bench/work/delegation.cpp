// The one-yield sequence, read through a chain of coroutines that each delegate to the next.
// Building and unwinding the chain is part of the time.
#include "rivals/recursive_generator.hpp"
#include "work/readers.hpp"
#include "work/sequences.hpp"

namespace bench {
namespace {

movenext::Enumerator<uint32_t> Chain(Input input, int depth) {
    CO_BEGIN(uint32_t, input, depth)
    if (depth == 1) {
        CO_YIELD_FROM(one_yield::Machine(input));
    } else {
        CO_YIELD_FROM(Chain(input, depth - 1));
    }
    CO_END
}

using Recursive = RecursiveGenerator<PooledFrames>;

Recursive NativeChain(Input input, int depth) {
    if (depth == 1) {
        co_yield one_yield::Coroutine<Recursive>(input);
    } else {
        co_yield NativeChain(input, depth - 1);
    }
}

#ifdef __cpp_lib_generator
Standard StandardChain(Input input, int depth) {
    co_yield std::ranges::elements_of(depth == 1 ? one_yield::Coroutine<Standard>(input)
                                                 : StandardChain(input, depth - 1));
}
#endif

template <auto MakeChain, int Depth>
auto At(Input input) {
    return MakeChain(input, Depth);
}

const std::vector<Case> delegation_cases = {
    {"depth-1", ByMoveNext<At<Chain, 1>>},
    {"depth-1000", ByMoveNext<At<Chain, 1000>>},
    {"native-depth-1", ByMoveNext<At<NativeChain, 1>>},
    {"native-depth-1000", ByMoveNext<At<NativeChain, 1000>>},
#ifdef __cpp_lib_generator
    {"std-generator-depth-1000", ByRangeFor<At<StandardChain, 1000>>},
#endif
};
const Declare delegation({"delegation", 500000, 1, delegation_cases});

}  // namespace
}  // namespace bench
