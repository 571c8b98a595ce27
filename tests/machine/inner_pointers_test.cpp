// Listed names that point at one another, and a string that is listed bare.
#include <array>
#include <list>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

template <class Result, class Container>
Result ByIterator(Container all) {
    auto each = all.begin();
    CO_BEGIN(int, all, each)
    for (; each != all.end(); ++each) CO_YIELD(static_cast<int>(*each));
    CO_END
}

Enumerator<int> IntoArray(int index) {
    int numbers[3] = {1, 2, 3};
    int* chosen = &numbers[index];
    CO_BEGIN(int, numbers, chosen)
    CO_YIELD(*chosen);
    CO_END
}

Enumerator<int> ByReference(int count) {
    int& alias = count;
    CO_BEGIN(int, count, CO_REF(alias))
    CO_YIELD(alias);
    CO_END
}

Enumerator<char> IntoCopiedString(const std::string& text) {
    const char* first = text.c_str();
    CO_BEGIN(char, text, first)
    CO_YIELD(*first);
    CO_END
}

// Its pointers lead outside, and the end of the range may be the address of `sum`.
Enumerator<int> Sums(const int* first, const int* last) {
    int sum = 0;
    CO_BEGIN(int, first, last, sum)
    for (; first != last; ++first) CO_YIELD(sum += *first);
    CO_END
}

Enumerable<char> LettersOf(const std::string& text) {
    std::size_t i = 0;
    CO_BEGIN(char, text, i)
    for (i = 0; i < text.size(); ++i) CO_YIELD(text[i]);
    CO_END
}

constexpr Cause kPointsAtName = Cause::PointsAtListedName;

}  // namespace

TEST_CASE("a pointer, an iterator or a reference into a listed name is refused at the call") {
    CHECK(RefusalOf([] { (void)IntoArray(0); }) == kPointsAtName);
    CHECK(RefusalOf([] { (void)IntoArray(2); }) == kPointsAtName);
    CHECK(RefusalOf([] { (void)ByReference(1); }) == kPointsAtName);
    CHECK(RefusalOf([] { (void)ByIterator<Enumerator<int>>(std::array<int, 2>{{1, 2}}); }) == kPointsAtName);
    CHECK(RefusalOf([] { (void)IntoCopiedString(std::string(100, 'x')); }) == kPointsAtName);
}

#if MOVENEXT_DETAIL_GNU && !MOVENEXT_DETAIL_GCC_BEFORE(11) && !(defined(__clang__) && __clang_major__ < 6)
TEST_CASE("a lambda that captures a listed name by reference is refused at the call") {
    const auto countdown = [](int n) -> Enumerator<int> {
        auto next = [&] { return n--; };
        CO_BEGIN(int, n, next)
        while (n > 0) CO_YIELD(next());
        CO_END
    };
    CHECK(RefusalOf([&] { (void)countdown(3); }) == kPointsAtName);
}
#endif

TEST_CASE("an iterator into a listed container follows its move, and is refused when the machine is copied") {
    CHECK(Drain(ByIterator<Enumerator<int>>(std::vector<int>{1, 2})) == "1 2");
    CHECK(RefusalOf([] { Drain(ByIterator<Enumerable<int>>(std::vector<int>{1, 2})); }) == kPointsAtName);
    CHECK(RefusalOf([] { Drain(ByIterator<Enumerable<int>>(std::list<int>{1, 2})); }) == kPointsAtName);
    CHECK(RefusalOf([] { Drain(ByIterator<Enumerable<int>>(std::string(100, 'x'))); }) == kPointsAtName);
}

TEST_CASE("pointers that lead outside the list are left alone") {
    const int numbers[] = {1, 2, 3};
    CHECK(Drain(Sums(numbers, numbers + 3)) == "1 3 6");

    struct {
        int range[2];
        int listed;
    } adjacent = {{1, 2}, 0};
    int* first = adjacent.range;
    int* last = first + 2;
    CHECK(RefusalOf([&] { detail::CheckNames(detail::Rank<1>(), first, last, adjacent.listed); }) == Cause::None);
}

TEST_CASE("a const std::string& that is listed bare is copied") {
    const Enumerable<char> letters = LettersOf("a literal that is too long to lie inside its string");
    CHECK(std::string(letters.begin(), letters.end()) == "a literal that is too long to lie inside its string");

    std::string text = "ab";
    const Enumerable<char> before = LettersOf(text);
    text = "changed";
    CHECK(std::string(before.begin(), before.end()) == "ab");
}
