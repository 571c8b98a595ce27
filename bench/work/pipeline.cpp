// Five stages: a source, a filter, a map, a second filter and a running total. Times are per source element.
#include "work/readers.hpp"
#include "work/sequences.hpp"

namespace bench {
namespace {

using Erased = movenext::Enumerator<uint32_t>;

constexpr auto kFirstTest = [](uint32_t value) { return (value & 3U) != 0; };
constexpr auto kMap = [](uint32_t value) { return value * 3 + 1; };
constexpr auto kSecondTest = [](uint32_t value) { return (value & 7U) != 0; };

uint32_t HandLoop(Input input) {
    uint32_t sum = 0, total = 0;
    for (uint32_t i = 0; i < input.count; ++i) {
        const uint32_t element = Element(i, input.seed);
        if (kFirstTest(element) && kSecondTest(kMap(element))) sum += total += kMap(element);
    }
    return sum;
}

// Each stage steps its source itself, as the native stages do.
struct Stepping {
    template <class Source, class Test>
    static auto Where(Source source, Test test) {
        CO_BEGIN(uint32_t, source, test)
        while (source.MoveNext()) {
            if (test(source.Current())) CO_YIELD(source.Current());
        }
        CO_END
    }

    template <class Source, class Map>
    static auto Select(Source source, Map map) {
        CO_BEGIN(uint32_t, source, map)
        while (source.MoveNext()) CO_YIELD(map(source.Current()));
        CO_END
    }

    template <class Source>
    static auto Totals(Source source) {
        uint32_t total = 0;
        CO_BEGIN(uint32_t, source, total)
        while (source.MoveNext()) {
            total += source.Current();
            CO_YIELD(total);
        }
        CO_END
    }
};

// CO_FOREACH is a region: it also disposes its source, however the loop is left.
struct Foreaching {
    template <class Source, class Test>
    static auto Where(Source source, Test test) {
        CO_BEGIN(uint32_t, source, test, CO_SLOT(movenext::Foreach<Source&>, slot))
        CO_FOREACH_IN(slot, value, source) {
            if (test(value)) CO_YIELD(value);
        }
        CO_END
    }

    template <class Source, class Map>
    static auto Select(Source source, Map map) {
        CO_BEGIN(uint32_t, source, map, CO_SLOT(movenext::Foreach<Source&>, slot))
        CO_FOREACH_IN(slot, value, source) CO_YIELD(map(value));
        CO_END
    }

    template <class Source>
    static auto Totals(Source source) {
        uint32_t total = 0;
        CO_BEGIN(uint32_t, source, total, CO_SLOT(movenext::Foreach<Source&>, slot))
        CO_FOREACH_IN(slot, value, source) {
            total += value;
            CO_YIELD(total);
        }
        CO_END
    }
};

template <class Stages>
auto OfValues(Input input) {
    auto mapped = Stages::Select(Stages::Where(one_yield::Machine(input), kFirstTest), kMap);
    return Stages::Totals(Stages::Where(std::move(mapped), kSecondTest));
}

template <class Stages>
Erased OfEnumerators(Input input) {
    Erased stage = one_yield::Machine(input);
    stage = Stages::Where(std::move(stage), kFirstTest);
    stage = Stages::Select(std::move(stage), kMap);
    stage = Stages::Where(std::move(stage), kSecondTest);
    return Stages::Totals(std::move(stage));
}

struct NativeStages {
    template <class Test>
    static Native Where(Native source, Test test) {
        while (source.MoveNext()) {
            if (test(source.Current())) co_yield source.Current();
        }
    }

    template <class Map>
    static Native Select(Native source, Map map) {
        while (source.MoveNext()) co_yield map(source.Current());
    }

    static Native Totals(Native source) {
        for (uint32_t total = 0; source.MoveNext();) co_yield total += source.Current();
    }
};

#ifdef __cpp_lib_generator
struct StandardStages {
    template <class Test>
    static Standard Where(Standard source, Test test) {
        for (uint32_t value : source) {
            if (test(value)) co_yield std::move(value);
        }
    }

    template <class Map>
    static Standard Select(Standard source, Map map) {
        for (const uint32_t value : source) co_yield map(value);
    }

    static Standard Totals(Standard source) {
        for (uint32_t total = 0; const uint32_t value : source) co_yield total += value;
    }
};
#endif

template <class Stages, class AnyGenerator>
AnyGenerator OfCoroutines(Input input) {
    auto mapped = Stages::Select(Stages::Where(one_yield::Coroutine<AnyGenerator>(input), kFirstTest), kMap);
    return Stages::Totals(Stages::Where(std::move(mapped), kSecondTest));
}

const std::vector<Case> pipeline_cases = {
    {"hand-loop", HandLoop},
    {"machine", ByMoveNext<OfValues<Stepping>>},
    {"machine-foreach", ByMoveNext<OfValues<Foreaching>>},
    {"enumerator", ByMoveNext<OfEnumerators<Stepping>>},
    {"enumerator-foreach", ByMoveNext<OfEnumerators<Foreaching>>},
    {"native", ByMoveNext<OfCoroutines<NativeStages, Native>>},
#ifdef __cpp_lib_generator
    {"std-generator", ByRangeFor<OfCoroutines<StandardStages, Standard>>},
#endif
};
const Declare pipeline({"pipeline", 250000, 1, pipeline_cases});

}  // namespace
}  // namespace bench
