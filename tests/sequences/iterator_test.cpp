// The iterators read a sequence once, and refuse what needs a second look.
#include <algorithm>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

TEST_CASE("an algorithm that keeps an earlier iterator is refused") {
    const Enumerable<int> all = UpTo(4);
    const Cause left_behind = Cause::IteratorLeftBehind;
    CHECK(RefusalOf([&] { Say(*std::max_element(all.begin(), all.end())); }) == left_behind);
    CHECK(RefusalOf([&] { Say(*std::min_element(all.begin(), all.end())); }) == left_behind);
    CHECK(RefusalOf([&] { Say(std::is_sorted(all.begin(), all.end())); }) == left_behind);
    CHECK(RefusalOf([&] { Say(std::adjacent_find(all.begin(), all.end()) == all.end()); }) == left_behind);
    CHECK(Said().empty());
}

TEST_CASE("a second pass from the same iterator is refused, and not empty") {
    Enumerator<int> pass = UpTo(64).GetEnumerator();
    const auto first = pass.begin();
    CHECK(std::distance(first, pass.end()) == 64);
    CHECK(RefusalOf([&] { Say(first == pass.end()); }) == Cause::IteratorLeftBehind);
}

TEST_CASE("there is no element at the end") {
    CHECK(RefusalOf([] { Say(*UpTo(0).begin()); }) == Cause::NoCurrent);
    CHECK(RefusalOf([] { Say(*++UpTo(1).begin()); }) == Cause::NoCurrent);
}

TEST_CASE("copies that have not moved agree, and a new iterator goes on from the last") {
    Enumerator<int> pass = UpTo(40000).GetEnumerator();
    const auto first = pass.begin();
    const auto copy = first;  // NOLINT(performance-unnecessary-copy-initialization)
    CHECK(*copy == 1);
    CHECK(*first == 1);
    CHECK(*pass.begin() == 2);
    CHECK(std::count_if(pass.begin(), pass.end(), [](int n) { return n > 0; }) == 39998);
}

TEST_CASE("a loop goes on after a loop inside it has read from the same enumerator") {
    Enumerator<int> pass = UpTo(7).GetEnumerator();
    Log log;
    for (const int first : pass) {
        log(std::to_string(first));
        for (const int later : pass) {
            if (later % 3 == 0) break;
        }
    }
    CHECK(log.Take() == "1 4 7");
}
