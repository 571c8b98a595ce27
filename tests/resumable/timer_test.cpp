#include <cstdint>
#include <movenext/resumable.hpp>

#include "common/refusal.hpp"

using namespace movenext;

namespace {

template <class Ticks>
struct TestClock {
    static Ticks& Now() {
        static Ticks now = 0;
        return now;
    }
};

template <class Ticks>
struct Delaying : Resumable<>, Timed<TestClock<Ticks>> {
    void Step(long length) {
        CO_BEGIN_STEP(length)
        CO_DELAY(length);
        CO_END
    }
};

// How far the clock moves, by `stride` at a time, before a delay ends.
template <class Ticks>
int TicksOfDelay(long length, int stride = 1) {
    Delaying<Ticks> delaying;
    int ticks = 0;
    for (delaying.Step(length); !delaying.IsDone(); delaying.Step(length)) {
        TestClock<Ticks>::Now() = static_cast<Ticks>(TestClock<Ticks>::Now() + static_cast<Ticks>(stride));
        ticks += stride;
    }
    return ticks;
}

using ByteClock = TestClock<std::uint8_t>;

struct Waiting : Resumable<>, Timed<ByteClock> {
    void Step(bool ready) {
        CO_BEGIN_STEP(ready)
        for (;;) {
            CO_WAIT_FOR(10, ready);
            say(TimedOut() ? "late" : "ready");
            CO_YIELD();
        }
        CO_END
    }
    testing::Log say;
};

}  // namespace

TEST_CASE_TEMPLATE("a delay has its length wherever the clock wraps", Ticks, std::uint8_t, std::uint16_t, std::uint32_t,
                   std::uint64_t) {
    for (int before_wrap = 0; before_wrap < 130; ++before_wrap) {
        TestClock<Ticks>::Now() = static_cast<Ticks>(-before_wrap);
        CHECK(TicksOfDelay<Ticks>(127) == 127);
    }
    CHECK(TicksOfDelay<Ticks>(100, 30) == 120);
}

TEST_CASE("a delay of zero or less yields once") {
    CHECK(TicksOfDelay<std::uint8_t>(0) == 1);
    CHECK(TicksOfDelay<std::uint8_t>(-200) == 1);
}

TEST_CASE("a delay past half a turn of its clock is refused") {
    CHECK(testing::RefusalOf([] { TicksOfDelay<std::uint8_t>(128); }) == Cause::WaitTooLong);
    CHECK(testing::RefusalOf([] { TicksOfDelay<std::uint16_t>(65537); }) == Cause::WaitTooLong);
}

TEST_CASE("a delay to a deadline that has passed is over at once, though its length is unsigned") {
    struct Late : Resumable<>, Timed<TestClock<std::uint32_t>> {
        void Step(std::uint32_t deadline, bool constant) {
            CO_BEGIN_STEP(deadline, constant)
            if (constant) CO_DELAY(UINT32_MAX);
            CO_DELAY(deadline - TestClock<std::uint32_t>::Now());
            CO_END
        }
    } late;
    TestClock<std::uint32_t>::Now() = 420;
    for (int step = 0; step < 2; ++step) late.Step(400, false);
    CHECK(late.IsDone());
    CHECK(testing::RefusalOf([] { Late().Step(3000000000U, false); }) == Cause::WaitTooLong);
    if (MOVENEXT_DETAIL_GNU) CHECK(testing::RefusalOf([] { Late().Step(0, true); }) == Cause::WaitTooLong);
}

TEST_CASE("a delay to a deadline on a narrow clock is right across the clock's wrap") {
    using Clock = TestClock<std::uint16_t>;
    struct Until : Resumable<>, Timed<Clock> {
        void Step(std::uint16_t deadline) {
            CO_BEGIN_STEP(deadline)
            CO_DELAY(deadline - Clock::Now());
            CO_END
        }
    };
    const auto ticks_from = [](std::uint16_t now, std::uint16_t deadline) {
        Clock::Now() = now;
        int ticks = -1;
        for (Until until; !until.IsDone(); ++Clock::Now(), ++ticks) until.Step(deadline);
        return ticks;
    };
    CHECK(ticks_from(65000, 464) == 1000);
    CHECK(ticks_from(4, 65530) == 1);
    CHECK(ticks_from(30000, 10000) == 1);
}

TEST_CASE("a wait ends at its condition or its deadline, and the condition wins a tie") {
    Waiting waiting;
    const auto step_at = [&](std::uint8_t now, bool ready) {
        ByteClock::Now() = now;
        waiting.Step(ready);
        return waiting.say.Take();
    };
    CHECK(step_at(250, true) == "ready");
    CHECK(step_at(250, false).empty());
    CHECK(step_at(3, false).empty());
    CHECK(step_at(4, false) == "late");
    CHECK(step_at(4, false).empty());
    CHECK(step_at(14, true) == "ready");
}
