#include <algorithm>

#include "iterators/helpers.hpp"

#ifdef __cpp_lib_ranges
#include <ranges>

using namespace movenext;
using namespace testing;

static_assert(std::ranges::input_range<const Enumerable<int>>);
static_assert(std::ranges::input_range<Enumerator<std::unique_ptr<int>>>);
static_assert(std::ranges::input_range<InplaceEnumerator<const int&, 32>>);

TEST_CASE("C++20 views run no step ahead") {
    const Enumerable<int> numbers = Noisy(9);
    CHECK(Drain(numbers | std::views::take(2)) == "step 1 step 2 end");
    CHECK(Drain(numbers | std::views::filter([](int n) { return n > 8; }) |
                std::views::transform([](int n) { return -n; }))
              .ends_with("-9 end"));
    Enumerator<int> pass = UpTo(3).GetEnumerator();
    CHECK(std::ranges::max(pass) == 3);
}
#endif
