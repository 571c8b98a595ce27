// What a step costs inside each kind of region, across files.
#include "work/readers.hpp"
#include "work/regions.hpp"

namespace bench {
namespace {

template <Region Which>
Work In(const std::string& name, uint32_t elements_per_count = 1) {
    return {"in-" + name,
            300000 / elements_per_count,
            static_cast<double>(elements_per_count),
            {{"enumerator", ByMoveNext<OursIn<Which>>}, {"native", ByMoveNext<NativeIn<Which>>}}};
}

const Declare regions[] = {
    Declare(In<Region::Try>("try")),
    Declare(In<Region::ThreeTries>("three-tries")),
    Declare(In<Region::LongTry>("try-of-24")),
    Declare(In<Region::VeryLongTry>("try-of-240")),
    Declare(In<Region::Switch>("switch")),
    Declare(In<Region::Using>("using")),
    Declare(In<Region::Foreach>("foreach", 1024)),
    Declare(In<Region::TwoForeach>("two-foreach", 1024)),
    Declare(In<Region::ForeachEnumerator>("foreach-enumerator")),
    Declare(In<Region::ForeachString>("foreach-string", 1024)),
    Declare(In<Region::ForeachMap>("foreach-map", 1024)),
    Declare(In<Region::TryInLoop>("try-in-loop")),
};

}  // namespace
}  // namespace bench
