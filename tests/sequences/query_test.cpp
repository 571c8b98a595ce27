// What queries have beyond .NET's rules, which conformance/query_test.cpp checks: C++'s kinds of source and element.
#include <algorithm>
#include <cmath>
#include <limits>
#include <list>
#include <map>
#include <movenext/query.hpp>
#include <numeric>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

struct Unit {
    std::string name;
    int team;
    std::vector<int> items;
};

std::vector<Unit> Units() { return {{"ann", 2, {1, 2}}, {"bob", 1, {}}, {"cy", 2, {3}}, {"di", 1, {4}}}; }
std::string NameOfUnit(const Unit& unit) { return unit.name; }
int TeamOf(const Unit& unit) { return unit.team; }
bool IsEvenNumber(int n) { return n % 2 == 0; }

}  // namespace

TEST_CASE("the lazy steps of a query allocate nothing, however it is read") {
    const std::vector<Unit> units = Units();
    const int more[] = {5, 6, 7};
    const std::size_t before = HeapAllocations();
    const auto query = From(units)
                           .SelectMany([](const Unit& unit) -> const std::vector<int>& { return unit.items; })
                           .Concat(more)
                           .SkipWhile([](int n) { return n < 2; })
                           .Where(IsEvenNumber)
                           .Zip(more, [](int a, int b) { return a * b; })
                           .Skip(1)
                           .Take(5);
    int sum = 0;
    for (const int n : query) sum += n;
    const int again = query.Sum();
    CHECK(HeapAllocations() == before);
    CHECK(sum == 4 * 6 + 6 * 7);
    CHECK(again == sum);
}

TEST_CASE("a query borrows a named container, and sees it as it is at each pass") {
    std::vector<int> numbers = {1, 2};
    const auto even = From(numbers).Where(IsEvenNumber);
    numbers.push_back(4);
    for (int& n : even) n *= 10;
    CHECK(Drain(even.Select([](int n) { return n + 1; })) == "21 41");
    CHECK(Drain(even) == "20 40");
    const auto grow = [&numbers](int n) { return numbers.push_back(n), n; };
    CHECK(RefusalOf([&] { (void)From(numbers).Select(grow).Count(); }) == Cause::CollectionChanged);
}

TEST_CASE("a query keeps a temporary, and converts to an Enumerable") {
    const auto build = []() -> Enumerable<std::string> {
        auto query = From(Units()).Select(NameOfUnit);
        return query.Skip(2);
    };
    const Enumerable<std::string> names = build();
    CHECK(Drain(names) == "cy di");
    CHECK(From(names).Aggregate(std::plus<std::string>()) == "cydi");
    Enumerator<int> pass = From(std::list<int>{1, 2}).GetEnumerator();
    CHECK(Drain(pass) == "1 2");
}

TEST_CASE("a query over an enumerator disposes it once, and refuses a second pass") {
    const auto query = From(Handwritten()).Take(1);
    CHECK(Drain(query) == "1 disposed");
    CHECK(RefusalOf([&] { (void)query.Count(); }) == Cause::Empty);
}

TEST_CASE("a coroutine loops over a query, and its end disposes the source") {
    const auto tens = []() -> Enumerator<int> {
        CO_BEGIN(int)
        CO_FOREACH(n, From(Noisy(9)).Where(IsEvenNumber)) CO_YIELD(10 * n);
        CO_END
    };
    CHECK(StepAndDispose(tens(), 1) == "step step 20 dispose end");
}

TEST_CASE("move-only elements pass through a query, and those of a named container stay in it") {
    const auto value = [](const std::unique_ptr<int>& box) { return *box; };
    std::vector<std::unique_ptr<int>> boxes = From(UpTo(3)).Select(Boxed).OrderByDescending(value).ToVector();
    CHECK(From(boxes).Max(value) == 3);
    CHECK(*From(std::move(boxes)).Skip(1).First() == 2);
    std::vector<std::string> words = {"a word too long to be kept inside its string"};
    CHECK(From(words).Chunk(1).First() == words);
    CHECK(From(std::vector<bool>{true, false}).OrderBy().ToVector() == std::vector<bool>{false, true});
}

TEST_CASE("groups, orders and distinct elements take any key with a hash or an order") {
    const std::vector<Unit> units = Units();
    for (const auto& team : From(units).GroupBy(TeamOf)) Say(team.Key()), Say(From(team).Sum(NameOfUnit));
    CHECK(Said() == "2 anncy 1 bobdi");
    CHECK(Drain(From(units).OrderBy(TeamOf).ThenByDescending(NameOfUnit).Select(NameOfUnit)) == "di bob cy ann");
    CHECK(Drain(From(units).Distinct(TeamOf).Select(NameOfUnit)) == "ann bob");
    const std::map<int, int> table = {{1, 2}, {3, 2}};
    CHECK(From(table).Concat(table).Distinct().Count() == 2);
    CHECK(RefusalOf([&] { (void)From(units).Chunk(0); }) == Cause::BadRange);
}

TEST_CASE("NaN is the least number of a query, as in .NET") {
    const double numbers[] = {2, std::nan(""), 1, std::nan("")};
    CHECK(std::isnan(From(numbers).Min()));
    CHECK(From(numbers).Max() == 2);
    CHECK(From(numbers).OrderBy().Skip(2).ToVector() == std::vector<double>{1, 2});
    CHECK(From(numbers).Distinct().Count() == 3);
}

TEST_CASE("a sum is exact or refused") {
    const int most = std::numeric_limits<int>::max();
    const std::int64_t widest = std::numeric_limits<std::int64_t>::max();
    CHECK(From(std::vector<int>{most, 1, -1}).Sum() == most);
    CHECK(From(std::vector<std::int64_t>{widest, 1, -2}).Sum() == widest - 1);
    CHECK(From(std::vector<unsigned char>{200, 200}).Sum() == 400);
    CHECK(From(std::vector<float>{1e8F, 1, 1, 1, 1, 1, 1, 1, 1}).Sum() == 100000008.F);
    CHECK(RefusalOf([&] { (void)From(std::vector<int>{-most, -2}).Sum(); }) == Cause::SumOverflows);
    CHECK(RefusalOf([&] { (void)From(std::vector<std::int64_t>{widest, 1}).Sum(); }) == Cause::SumOverflows);
    CHECK(RefusalOf([] { (void)From(std::vector<std::uint64_t>{~0ULL, 1}).Sum(); }) == Cause::SumOverflows);
}

TEST_CASE("a query's iterators serve the algorithms that read once, and refuse to be copied later") {
    const int numbers[] = {1, 2, 3, 4};
    const auto even = From(numbers).Where(IsEvenNumber);
    CHECK(std::accumulate(even.begin(), even.end(), 0) == 6);
    CHECK(std::vector<int>(even.begin(), even.end()) == std::vector<int>{2, 4});
    auto started = even.begin();
    CHECK(*started++ == 2);
    CHECK(*started == 4);
    CHECK(RefusalOf([&] { (void)decltype(started)(started); }) == Cause::CopiedAfterStart);
    CHECK(RefusalOf([&] { (void)*even.end(); }) == Cause::NoCurrent);
}
