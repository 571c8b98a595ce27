// A program of its own, so that no optimised copy of a template can stand in for the one built at -O0.
#include <pthread.h>

#include <movenext/iterators.hpp>
#include <movenext/operators.hpp>

#include "common/testing.hpp"

using namespace movenext;

namespace {

constexpr int kDepth = 1000000;
int finally_blocks = 0;

void OnStackOf(std::size_t kibibytes, void (*action)()) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, kibibytes * 1024) == 0);
    const auto run = [](void* function) -> void* { return (*static_cast<void (**)()>(function))(), nullptr; };
    REQUIRE(pthread_create(&thread, &attributes, run, static_cast<void*>(&action)) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

void OnSmallStack(void (*action)()) { OnStackOf(256, action); }

Enumerator<int> Chain(int depth, void (*at_bottom)());

// One level in a thousand has a finally block: an exception is thrown anew at each.
Enumerator<int> Guard(int depth, void (*at_bottom)()) {
    CO_BEGIN(int, depth, at_bottom)
    CO_TRY {
        CO_YIELD_FROM(Chain(depth - 1, at_bottom));
    } CO_FINALLY {
        ++finally_blocks;
    } CO_END_TRY
    CO_END
}

Enumerator<int> Chain(int depth, void (*at_bottom)()) {
    if (depth % 1000 == 1) return Guard(depth, at_bottom);
    CO_BEGIN(int, depth, at_bottom)
    if (depth > 0) {
        CO_YIELD_FROM(Chain(depth - 1, at_bottom));
    } else {
        CO_YIELD(1);
        at_bottom();
        CO_YIELD(2);
    }
    CO_END
}

Enumerator<int> Started(void (*at_bottom)()) {
    finally_blocks = 0;
    Enumerator<int> chain = Chain(kDepth, at_bottom);
    CHECK(chain.MoveNext());
    CHECK(chain.Current() == 1);
    return chain;
}

TEST_CASE("a chain a million deep steps and finishes on a small stack") {
    OnSmallStack([] {
        Enumerator<int> chain = Started([] {});
        CHECK(chain.MoveNext());
        CHECK(chain.Current() == 2);
        CHECK_FALSE(chain.MoveNext());
    });
    CHECK(finally_blocks == kDepth / 1000);
}

TEST_CASE("a chain a million deep is destroyed on a small stack") {
    OnSmallStack([] { (void)Started([] {}); });
    CHECK(finally_blocks == kDepth / 1000);
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("a chain a million deep throws on a small stack") {
    OnSmallStack([] { CHECK_THROWS_AS(Started([] { throw 1; }).MoveNext(), int); });
    CHECK(finally_blocks == kDepth / 1000);
}
#endif

constexpr int kConcats = 20000;

template <class Sequence>
void CheckCountsFrom(int first, int count, Sequence&& all) {
    int next = first;
    for (const int number : all) next += number == next ? 1 : 0;
    CHECK(next == first + count);
}

TEST_CASE("Concat in a loop is built, copied, walked and destroyed on a small stack") {
    OnSmallStack([] {
        Enumerable<int> appended = Range(0, 0);
        Enumerable<int> prepended = Range(0, 0);
        Enumerator<int> once = Range(0, 0).GetEnumerator();
        for (int i = 0; i < kConcats; ++i) {
            appended = Concat(appended, Range(i, 1));
            prepended = Concat(std::vector<int>{-i - 1}, std::move(prepended));
            once = Concat(std::move(once), Range(i, 1));
        }
        CheckCountsFrom(0, kConcats, appended);
        CheckCountsFrom(-kConcats, 2 * kConcats, Concat(prepended, appended));
        CheckCountsFrom(0, 3, Take(appended, 3));
        CheckCountsFrom(0, kConcats, once);
    });
}

TEST_CASE("any other chain of operators fits the usual stack, or is refused with its source whole") {
    OnStackOf(8192, [] {
        Enumerable<int> rest = Range(0, 1028);
        for (int i = 0; i < 1024; ++i) rest = Skip(std::move(rest), 1);
        CHECK(testing::RefusalOf([&] { rest = Skip(std::move(rest), 1); }) == Cause::ChainTooDeep);
        CheckCountsFrom(1024, 4, rest);
    });
}

Enumerator<int> Grid() {
    char grid[3 << 20] = {1, 2};
    CO_BEGIN(int, grid)
    CO_YIELD(grid[1]);
    CO_END
}

TEST_CASE("a listed array of 3 MiB fits the usual stack of 8") {
    OnStackOf(8192, [] {
        Enumerator<int> grid = Grid();
        CHECK(grid.MoveNext());
        CHECK(grid.Current() == 2);
    });
}

}  // namespace
