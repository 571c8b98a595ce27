// The one-yield sequence inside each kind of region, and the C++20 coroutine that does the same work.
// They are defined in another file than their readers.
#ifndef MOVENEXT_BENCH_WORK_REGIONS_HPP
#define MOVENEXT_BENCH_WORK_REGIONS_HPP

#include <movenext/iterators.hpp>

#include "harness/work.hpp"
#include "rivals/generator.hpp"

namespace bench {

enum class Region {
    Try,
    ThreeTries,
    LongTry,      // 24 yields, with yields before and after it
    VeryLongTry,  // 240
    Switch,
    Using,
    Foreach,
    TwoForeach,
    ForeachEnumerator,
    ForeachString,  // with three yields under ifs
    ForeachMap,
    TryInLoop
};

template <Region>
movenext::Enumerator<uint32_t> OursIn(Input input);
template <Region>
Native NativeIn(Input input);

}  // namespace bench

#endif
