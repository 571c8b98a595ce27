#include "work/regions.hpp"

#include <boost/preprocessor/repetition/repeat.hpp>
#include <map>
#include <numeric>
#include <string>

#include "work/producers.hpp"
#include "work/sequences.hpp"

namespace bench {
namespace {

using Ours = movenext::Enumerator<uint32_t>;

uint32_t clean_ups = 0;

// A native coroutine has a destructor where ours has a finally block.
struct CleanUp {
    ~CleanUp() { ++clean_ups; }
};

constexpr std::size_t kRowLength = 32;
const std::vector<uint32_t> numbers = [] {
    std::vector<uint32_t> all(kRowLength * kRowLength);
    std::iota(all.begin(), all.end(), 0U);
    return all;
}();
const std::vector<std::vector<uint32_t>> rows(kRowLength, {numbers.begin(), numbers.begin() + kRowLength});
const std::string text = [] {
    std::string all;
    while (all.size() < numbers.size()) all += "The 3 quick foxes jump over 12 lazy dogs. ";
    return all.substr(0, numbers.size());
}();
const std::map<uint32_t, uint32_t> table = [] {
    std::map<uint32_t, uint32_t> all;
    for (const uint32_t n : numbers) all[n] = 3 * n;
    return all;
}();

}  // namespace

template <>
Ours OursIn<Region::Try>(Input input) {
    uint32_t i = 0;
    CO_BEGIN(uint32_t, input, i)
    CO_TRY {
        for (i = 0; i < input.count; ++i) CO_YIELD(Element(i, input.seed));
    } CO_FINALLY {
        ++clean_ups;
    } CO_END_TRY
    CO_END
}
template <>
Native NativeIn<Region::Try>(Input input) {
    const CleanUp clean_up;
    for (uint32_t i = 0; i < input.count; ++i) co_yield Element(i, input.seed);
}

template <>
Ours OursIn<Region::ThreeTries>(Input input) {
    uint32_t i = 0;
    CO_BEGIN(uint32_t, input, i)
    CO_TRY {
        CO_TRY {
            CO_TRY {
                for (i = 0; i < input.count; ++i) CO_YIELD(Element(i, input.seed));
            } CO_FINALLY {
                ++clean_ups;
            } CO_END_TRY
        } CO_FINALLY {
            ++clean_ups;
        } CO_END_TRY
    } CO_FINALLY {
        ++clean_ups;
    } CO_END_TRY
    CO_END
}
template <>
Native NativeIn<Region::ThreeTries>(Input input) {
    const CleanUp outer, middle, inner;
    for (uint32_t i = 0; i < input.count; ++i) co_yield Element(i, input.seed);
}

#define OUR_YIELD(z, n, unused) CO_YIELD(Element(i + n, input.seed));
#define NATIVE_YIELD(z, n, unused) co_yield Element(i + n, input.seed);

// clang-format off
#define LONG_TRY(region, yields) \
    template <> \
    Ours OursIn<region>(Input input) { \
        uint32_t i = 0; \
        CO_BEGIN(uint32_t, input, i) \
        BOOST_PP_REPEAT(4, OUR_YIELD, ~) \
        CO_TRY { \
            for (i = 0; i < input.count; i += yields) { BOOST_PP_REPEAT(yields, OUR_YIELD, ~) } \
        } CO_FINALLY { \
            ++clean_ups; \
        } CO_END_TRY \
        BOOST_PP_REPEAT(4, OUR_YIELD, ~) \
        CO_END \
    } \
    template <> \
    Native NativeIn<region>(Input input) { \
        uint32_t i = 0; \
        BOOST_PP_REPEAT(4, NATIVE_YIELD, ~) \
        { \
            const CleanUp clean_up; \
            for (i = 0; i < input.count; i += yields) { BOOST_PP_REPEAT(yields, NATIVE_YIELD, ~) } \
        } \
        BOOST_PP_REPEAT(4, NATIVE_YIELD, ~) \
    }
LONG_TRY(Region::LongTry, 24)
LONG_TRY(Region::VeryLongTry, 240)
// clang-format on

template <>
Ours OursIn<Region::Switch>(Input input) {
    uint32_t i = 0;
    CO_BEGIN(uint32_t, input, i)
    for (i = 0; i < input.count; ++i) {
        CO_SWITCH(i & 3U) {
        CO_CASE(0):
            CO_YIELD(input.seed);
            break;
        CO_CASE(1):
            CO_YIELD(i);
            break;
        CO_DEFAULT:
            CO_YIELD(Element(i, input.seed));
        }
    }
    CO_END
}
template <>
Native NativeIn<Region::Switch>(Input input) {
    for (uint32_t i = 0; i < input.count; ++i) {
        switch (i & 3U) {
        case 0:
            co_yield input.seed;
            break;
        case 1:
            co_yield i;
            break;
        default:
            co_yield Element(i, input.seed);
        }
    }
}

struct Key : CleanUp {
    explicit Key(uint32_t its_seed) : seed(its_seed) {}
    uint32_t seed;
};

template <>
Ours OursIn<Region::Using>(Input input) {
    uint32_t i = 0;
    CO_BEGIN(uint32_t, input, i)
    CO_USING(Key, key, input.seed) {
        for (i = 0; i < input.count; ++i) CO_YIELD(Element(i, key.seed));
    } CO_END_USING
    CO_END
}
template <>
Native NativeIn<Region::Using>(Input input) {
    const Key key(input.seed);
    for (uint32_t i = 0; i < input.count; ++i) co_yield Element(i, key.seed);
}

// For the loops over vectors, the count is of whole passes.
template <>
Ours OursIn<Region::Foreach>(Input input) {
    CO_BEGIN(uint32_t, input)
    for (; input.count > 0; --input.count) {
        CO_FOREACH(n, numbers) CO_YIELD(Element(n, input.seed));
    }
    CO_END
}
template <>
Native NativeIn<Region::Foreach>(Input input) {
    for (; input.count > 0; --input.count) {
        for (const uint32_t n : numbers) co_yield Element(n, input.seed);
    }
}

template <>
Ours OursIn<Region::TwoForeach>(Input input) {
    CO_BEGIN(uint32_t, input)
    for (; input.count > 0; --input.count) {
        CO_FOREACH(row, rows) {
            CO_FOREACH(n, row) CO_YIELD(Element(n, input.seed));
        }
    }
    CO_END
}
template <>
Native NativeIn<Region::TwoForeach>(Input input) {
    for (; input.count > 0; --input.count) {
        for (const auto& row : rows) {
            for (const uint32_t n : row) co_yield Element(n, input.seed);
        }
    }
}

template <>
Ours OursIn<Region::ForeachEnumerator>(Input input) {
    CO_BEGIN(uint32_t, input)
    CO_FOREACH(n, Producers<Yields::One>::Plain(input)) CO_YIELD(n + 1);
    CO_END
}
template <>
Native NativeIn<Region::ForeachEnumerator>(Input input) {
    for (Native source = Producers<Yields::One>::Coroutine(input); source.MoveNext();) co_yield source.Current() + 1;
}

template <>
Ours OursIn<Region::ForeachString>(Input input) {
    CO_BEGIN(uint32_t, input)
    for (; input.count > 0; --input.count) {
        CO_FOREACH(c, text) {
            if (c == ' ') {
                CO_YIELD(input.seed);
            } else if (c >= '0' && c <= '9') {
                CO_YIELD(static_cast<uint32_t>(c - '0'));
            } else {
                CO_YIELD(Element(static_cast<uint32_t>(c), input.seed));
            }
        }
    }
    CO_END
}
template <>
Native NativeIn<Region::ForeachString>(Input input) {
    for (; input.count > 0; --input.count) {
        for (const char c : text) {
            if (c == ' ') {
                co_yield input.seed;
            } else if (c >= '0' && c <= '9') {
                co_yield static_cast<uint32_t>(c - '0');
            } else {
                co_yield Element(static_cast<uint32_t>(c), input.seed);
            }
        }
    }
}

template <>
Ours OursIn<Region::ForeachMap>(Input input) {
    CO_BEGIN(uint32_t, input)
    for (; input.count > 0; --input.count) {
        CO_FOREACH(entry, table) CO_YIELD(Element(entry.second, input.seed));
    }
    CO_END
}
template <>
Native NativeIn<Region::ForeachMap>(Input input) {
    for (; input.count > 0; --input.count) {
        for (const auto& entry : table) co_yield Element(entry.second, input.seed);
    }
}

template <>
Ours OursIn<Region::TryInLoop>(Input input) {
    uint32_t i = 0;
    CO_BEGIN(uint32_t, input, i)
    for (i = 0; i < input.count; ++i) {
        CO_TRY {
            CO_YIELD(Element(i, input.seed));
        } CO_FINALLY {
            ++clean_ups;
        } CO_END_TRY
    }
    CO_END
}
template <>
Native NativeIn<Region::TryInLoop>(Input input) {
    for (uint32_t i = 0; i < input.count; ++i) {
        const CleanUp clean_up;
        co_yield Element(i, input.seed);
    }
}

}  // namespace bench
