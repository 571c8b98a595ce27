#include <movenext/iterators.hpp>
#include <vector>

#include "support/testing.hpp"

using namespace movenext;

namespace {

Enumerable<int> CountDown(int n) {
    CO_BEGIN(int, n)
    while (n > 0) CO_YIELD(n--);
    CO_END
}

TEST_CASE("each pass over an Enumerable starts from the original arguments") {
    const Enumerable<int> numbers = CountDown(2);
    for (int pass = 0; pass < 2; ++pass) {
        CHECK(std::vector<int>(numbers.begin(), numbers.end()) == std::vector<int>{2, 1});
    }
}

}  // namespace
