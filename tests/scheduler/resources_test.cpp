// Memory and stack: failed allocations, steady state, and a million of everything.
#include <chrono>
#include <random>
#include <set>
#include <vector>

#include "common/counting_allocator.hpp"
#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

constexpr int kMillion = 1000000;

template <class Awaited>
Routine Once(Awaited awaited, int& count) {
    CO_BEGIN(Yield, awaited, CO_REF(count))
    CO_YIELD(awaited);
    ++count;
    CO_END
}

Routine Nested(int depth, int& count) {
    CO_BEGIN(Yield, depth, CO_REF(count))
    CO_TRY {
        if (depth == 1) CO_YIELD(nullptr);
        if (depth > 1) CO_YIELD(Nested(depth - 1, count));
    } CO_FINALLY {
        ++count;
    } CO_END_TRY
    CO_END
}

Routine NestedRaces(int depth, int& count) {
    CO_BEGIN(Yield, depth, CO_REF(count))
    CO_TRY {
        if (depth % 50 == 0) CO_YIELD(nullptr);
        if (depth == 1) CO_YIELD(Never());
        CO_YIELD(WhenAll(NestedRaces(depth - 1, count)));
    } CO_FINALLY {
        if (count == depth - 1) ++count;
    } CO_END_TRY
    CO_END
}

Routine StopsOnExit(Coroutine next, int& count) {
    CO_BEGIN(Yield, next, CO_REF(count))
    CO_TRY {
        CO_YIELD(Never());
    } CO_FINALLY {
        ++count, next.Stop();
    } CO_END_TRY
    CO_END
}

Task<int> Seven() {
    CO_BEGIN(Returns<int>)
    CO_YIELD(nullptr);
    CO_YIELD(Return(7));
    CO_END
}

Routine UsesEveryWait(Scheduler& scheduler, int& count) {
    int seven = 0;
    CO_BEGIN(Yield, CO_REF(scheduler), CO_REF(count), seven)
    for (;;) {
        CO_YIELD(WaitForSeconds(0.01));
        CO_YIELD(WaitForEndOfFrame());
        CO_YIELD(WaitUntil([&] { return scheduler.FrameCount() % 2 == 0; }));
        CO_YIELD(scheduler.StartCoroutine(Then(WaitForFrames(2), [] {})));
        CO_YIELD(WithTimeout(WhenAll(Seven().Into(seven), WaitForFixedUpdate()), 5));
        ++count;
    }
    CO_END
}

}  // namespace

TEST_CASE("steady state allocates nothing" * doctest::skip(MOVENEXT_DETAIL_ASAN != 0)) {  // ASan has no pool
    Scheduler scheduler;
    int rounds = 0;
    for (int i = 0; i < 20; ++i) scheduler.StartCoroutine(UsesEveryWait(scheduler, rounds));
    for (int frame = 0; frame < 100; ++frame) scheduler.Tick(0.02);
    rounds = 0;
    const std::size_t before = HeapAllocations();
    for (int frame = 0; frame < 100; ++frame) scheduler.Tick(0.02);
    CHECK(HeapAllocations() == before);
    CHECK(rounds > 200);
}

TEST_CASE("a failed allocation at any point leaks nothing, and leaves the scheduler usable") {
    CountingAllocator memory;
    for (const bool for_good : {false, true}) {
        bool refused = true;
        for (std::size_t nth = 1; refused; ++nth) {
            {
                Scheduler scheduler;
                int out_of_memory = 0;
                scheduler.SetErrorHandler([&](const ErrorReport& report) {
                    CHECK(report.cause == Cause::OutOfMemory);
                    ++out_of_memory;
                });
                int rounds = 0;
                memory.Refuse(nth, for_good);
                const Coroutine coroutine = scheduler.StartCoroutine(UsesEveryWait(scheduler, rounds));
                while (rounds == 0 && !coroutine.IsDone()) scheduler.Tick(0.02);
                refused = memory.StopRefusing();
                CHECK((out_of_memory > 0) == coroutine.IsDone());
                CHECK((refused || rounds == 1));

                int afterwards = 0;
                scheduler.StartCoroutine(UsesEveryWait(scheduler, afterwards));
                for (int frame = 0; frame < 12; ++frame) scheduler.Tick(0.02);
                CHECK(afterwards > 0);
            }
            CHECK(memory.BytesInUse() == 0);
        }
    }
}

TEST_CASE("a sleeping coroutine with 16 bytes of variables takes at most 128 bytes") {
    CountingAllocator memory;
    Scheduler scheduler;
    int count = 0;
    for (int i = 0; i < 100000; ++i) scheduler.StartCoroutine(Once(WaitForSeconds(i), count));
    CHECK(memory.BytesInUse() <= 128 * 100000);
}

TEST_CASE("memory is flat over a million starts and stops") {
    CountingAllocator memory;
    Scheduler scheduler;
    int count = 0;
    scheduler.StartCoroutine(Once(Never(), count));
    std::size_t early = 0;
    for (int i = 0; i < kMillion; ++i) {
        scheduler.StartCoroutine(Once(WaitForSeconds(i), count)).Stop();
        if (i == 99) early = memory.BytesInUse();
    }
    CHECK(memory.BytesInUse() == early);
}

// A frame for each would overflow any usual stack.
TEST_CASE("a million on constant stack") {
    int count = 0;
    Scheduler scheduler;
    SUBCASE("live") {
        for (int i = 0; i < kMillion; ++i) scheduler.StartCoroutine(Once(nullptr, count));
    }
    SUBCASE("nested") { scheduler.StartCoroutine(Nested(kMillion, count)); }
    SUBCASE("nested and stopped") { scheduler.StartCoroutine(Nested(kMillion, count)).Stop(); }
    SUBCASE("joiners") {
        Coroutine last = scheduler.StartCoroutine(Once(nullptr, count));
        for (int i = 1; i < kMillion; ++i) last = scheduler.StartCoroutine(Once(last, count));
    }
    scheduler.Tick(0.02);
    CHECK(count == kMillion);
}

TEST_CASE("long chains of stops run on constant stack") {
    const int length = 50000;
    int count = 0;
    Scheduler scheduler;
    Coroutine head;
    SUBCASE("each finally block stops the next") {
        for (int i = 0; i < length; ++i) head = scheduler.StartCoroutine(StopsOnExit(head, count));
    }
    SUBCASE("nested races, innermost first") {
        head = scheduler.StartCoroutine(NestedRaces(length, count));
        for (int i = 0; i < length / 50; ++i) scheduler.Tick(0);
        head.Pause();
    }
    head.Stop();
    CHECK(count == length);
}

TEST_CASE("timers of every magnitude fire in order of deadline, in the first frame that reaches them") {
    std::mt19937_64 random(7);  // NOLINT(cert-msc*): repeatable on purpose
    const auto any_length = [&] { return std::chrono::nanoseconds(random() >> (20 + random() % 44)); };
    Scheduler scheduler;
    scheduler.SetMaximumDeltaTime(HUGE_VAL);
    scheduler.SetFixedDeltaTime(1e9);
    using Key = std::pair<std::int64_t, int>;
    std::set<Key> pending;
    std::vector<Key> fired;
    std::int64_t now = 0;
    for (int id = 0; id < 20000; ++id) {
        const auto length = any_length();
        const Key key(now + length.count(), id);
        pending.insert(key);
        scheduler.StartCoroutine(Then(WaitForSeconds(length), [&fired, key] { fired.push_back(key); }));
        if (id % 8 != 0) continue;
        const auto tick = any_length() / 64;
        now += tick.count();
        scheduler.Tick(tick);
        const auto later = pending.lower_bound(Key(now + 1001, 0));
        REQUIRE(fired == std::vector<Key>(pending.begin(), later));
        pending.erase(pending.begin(), later);
        fired.clear();
    }
}
