// The order of a frame, and the rules on time.
#include <chrono>
#include <vector>

#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

Enumerable<int> Numbers(int count) {
    int i = 0;
    CO_BEGIN(int, count, i)
    for (i = 0; i < count; ++i) CO_YIELD(i);
    CO_END
}

Routine YieldsZero(Action action) {
    CO_BEGIN(Yield, action)
    CO_YIELD(0);  // NOLINT(modernize-use-nullptr): as ported code has it
    action();
    CO_END
}

Routine WaitsUntil(const bool& ready, Action action) {
    CO_BEGIN(Yield, CO_REF(ready), action)
    CO_WAIT_UNTIL(ready);
    action();
    CO_END
}

Routine Delegates(Routine inner, Action action) {
    CO_BEGIN(Yield, inner, action)
    CO_YIELD_FROM(std::move(inner));
    action();
    CO_END
}

class TwoFrames : public IEnumerator<Yield> {
public:
    bool MoveNext() override { return ++steps_ <= 2; }
    Yield Current() const override { return nullptr; }

private:
    int steps_ = 0;
};

}  // namespace

TEST_CASE_FIXTURE(World, "the worked example") {
    Start(After(WaitForEndOfFrame(), "A"));
    Start(After(Start(Then(WaitForSeconds(0.04), [] {})), "B"));
    Start(After(After(nullptr, "C"), "c"));
    Start(After(WaitForFixedUpdate(), "D"));
    CHECK(Run(2) == "D1 C1 c1 A1 B2");
}

TEST_CASE_FIXTURE(World, "the kinds of wait resume in their documented order, whatever the order of starting") {
    const AsyncOperation operation;
    bool ready = false;
    Start(After(WaitForEndOfFrame(), "end"));
    Start(After(Start(Then(nullptr, [] {})), "joiner"));
    Start(After(operation, "async"));
    Start(After(WaitUntil([&] { return ready; }), "until"));
    Start(After(WaitWhile([&] { return !ready; }), "while"));
    Start(After(WaitForSecondsRealtime(0.001), "real"));
    Start(After(WaitForSeconds(0.002), "game"));
    Start(After(nullptr, "null"));
    Start(After(Start(After(WaitForFixedUpdate(), "fixed")), "its-joiner"));
    ready = true;
    operation.Complete();
    CHECK(Run() == "fixed1 its-joiner1 null1 game1 real1 until1 while1 async1 joiner1 end1");
}

TEST_CASE_FIXTURE(World, "rule 1: a start runs to the first yield, and a refused one says why") {
    const Coroutine running = Start(Repeating("a"));
    CHECK(log.Take() == "a0");
    CHECK(running.Status() == CoroutineStatus::Running);
    CHECK(Start(AtOnce([] {})).Status() == CoroutineStatus::Completed);

    const Coroutine refused = Start(Routine());
    CHECK(refused.IsDone());
    CHECK(refused.Status() == CoroutineStatus::Refused);
    CHECK(refused.Why() == Cause::Empty);
    CHECK(last_cause == Cause::Empty);
}

TEST_CASE_FIXTURE(World, "rule 2: order of yielding, and timers by deadline with ties in that order") {
    SUBCASE("nullptr") {
        Start(Repeating("a"));
        Start(Then(WaitForFixedUpdate(), [&] { Start(Repeating("b")); }));
        CHECK(Run(2) == "a0 b1 a1 b2 a2");
    }
    SUBCASE("a polled wait keeps its place") {
        const auto second_frame = [&] { return scheduler.FrameCount() >= 2; };
        Start(After(WaitUntil(second_frame), "a"));
        Start(Then(nullptr, [&] { Start(After(WaitUntil(second_frame), "b")); }));
        CHECK(Run(2) == "a2 b2");
    }
    SUBCASE("timers that were set at different times") {
        Start(After(WaitForSeconds(100.000002), "late"));
        Start(After(WaitForSeconds(100), "a"));
        Start(Then(WaitForSeconds(99), [&] { Start(After(WaitForSeconds(1), "b")); }));
        Start(After(WaitForSeconds(99.999999999), "early"));
        scheduler.SetMaximumDeltaTime(1000);
        scheduler.SetFixedDeltaTime(1000);
        Run(1, 99);
        CHECK(Run(1, 5) == "early2 a2 b2 late2");
    }
}

TEST_CASE_FIXTURE(World, "rule 3: what is yielded early in a frame does not resume in it") {
    bool ready = false;
    Start(Then(WaitForFixedUpdate(), [&] {
        Start(After(WaitUntil([&] { return ready; }), "polled"));
        Start(After(WaitForSeconds(0), "timer"));
        Start(After(nullptr, "null"));
        ready = true;
    }));
    CHECK(Run(2) == "null2 timer2 polled2");
}

TEST_CASE_FIXTURE(World, "rule 4: a phase wait resumes in the next slot that has not begun") {
    Start(Then(nullptr, [&] { Start(After(WaitForEndOfFrame(), "same")); }));
    Start(Then(WaitForEndOfFrame(), [&] { Start(After(WaitForEndOfFrame(), "next")); }));
    Start(Then(WaitForFixedUpdate(), [&] { Start(After(WaitForFixedUpdate(), "second-step")); }));
    CHECK(Run(2, 0.04) == "second-step1 same1 next2");
}

TEST_CASE_FIXTURE(World, "rule 5: children start at once, and their parents go on in the same step") {
    Start(After(After(After(nullptr, "a"), "b"), "c"));
    Start(YieldsZero(Saying("zero")));
    Start(After(Numbers(3), "numbers"));
    Start(After(TwoFrames(), "by-hand"));
    Start(After(Numbers(0).GetEnumerator(), "none"));
    CHECK(Run(4) == "a1 b1 c1 zero1 none1 by-hand2 numbers3");
}

TEST_CASE_FIXTURE(World, "rule 6: no yield can spin a frame") {
    const Coroutine ended = Start(AtOnce([] {}));
    Start(Forever([&]() -> Yield { return AtOnce(Saying("child")); }));
    Start(Forever([&]() -> Yield { return Say("ended"), ended; }));
    Start(Forever([&]() -> Yield { return Say("default"), Coroutine(); }));
    Start(Forever([&]() -> Yield { return Say("true"), WaitUntil([] { return true; }); }));
    Start(Forever([&]() -> Yield { return Say("all"), WhenAll(); }));
    CHECK(Run() == "child0 ended0 default0 true0 true0 all0 child1 ended1 default1 all1 true1");
}

TEST_CASE_FIXTURE(World, "rule 6: CO_YIELD_FROM and CO_WAIT_UNTIL lose no frame") {
    bool ready = true;
    Start(Delegates(AtOnce([] {}), Saying("from")));
    Start(WaitsUntil(ready, Saying("until")));
    ready = false;
    Start(WaitsUntil(ready, Saying("later")));
    Start(Delegates(After(After(WaitForSeconds(0.04), "inner"), "middle"), Saying("outer")));
    CHECK(Run(2) == "from0 until0 inner2 middle2 outer2");
    ready = true;
    CHECK(Run() == "later3");
}

TEST_CASE_FIXTURE(World, "rule 6: endless nesting meets the limit") {
    int depth = 0;
    std::function<Yield()> deeper = [&]() -> Yield { return ++depth, Forever(deeper); };
    scheduler.SetNestingLimit(50);
    const Coroutine coroutine = Start(Forever(deeper));
    CHECK(coroutine.Status() == CoroutineStatus::Failed);
    CHECK(coroutine.Why() == Cause::NestedTooDeep);
    CHECK(depth == 51);
}

TEST_CASE_FIXTURE(World, "a joiner round drains in order of ending, and a join made in it waits for the next") {
    const Coroutine second = Start(Then(WaitForSeconds(0), [] {}));
    const Coroutine first = Start(Then(nullptr, [] {}));
    Start(After(second, "second"));
    Start(After(Start(After(first, "first")), "chained"));
    Start(Then(first, [&] {
        const Coroutine sleeper = Start(Then(Never(), [] {}));
        Start(After(sleeper, "next-slot"));
        sleeper.Stop();
        Start(After(WaitForEndOfFrame(), "end"));
    }));
    CHECK(Run() == "first1 second1 chained1 end1 next-slot1");
}

TEST_CASE_FIXTURE(World, "rule 7: rounding costs no frame") {
    SUBCASE("a float tenth") {
        Start(After(WaitForSeconds(0.1F), "a"));
        CHECK(Run(11, 0.01) == "a10");
    }
    SUBCASE("two minutes in thirtieths") {
        Start(After(WaitForSeconds(120), "a"));
        CHECK(Run(3601, 1.0 / 30) == "a3600");
    }
    SUBCASE("after a year") {
        scheduler.SetMaximumDeltaTime(HUGE_VAL);
        scheduler.Tick(std::chrono::hours(24 * 365));
        Start(After(WaitForSeconds(std::chrono::microseconds(50)), "a"));
        CHECK(Run(6, 0.00001) == "a6");
    }
}

TEST_CASE_FIXTURE(World, "rule 8: game time is capped and scaled, and real time is neither") {
    scheduler.SetTimeScale(0.5);
    std::vector<double> deltas;
    Start(Then(WaitForFixedUpdate(), [&] { deltas.push_back(scheduler.DeltaTime()); }));
    Start(Then(nullptr, [&] { deltas.push_back(scheduler.DeltaTime()); }));
    scheduler.Tick(2);
    REQUIRE(deltas.size() == 2);
    CHECK(deltas[0] == doctest::Approx(0.02));
    CHECK(deltas[1] == doctest::Approx(1.0 / 6));
    CHECK(scheduler.Time() == doctest::Approx(1.0 / 6));
    CHECK(scheduler.UnscaledTime() == doctest::Approx(2));

    scheduler.SetTimeScale(0);
    Start(After(WaitForSeconds(0.01), "game"));
    Start(After(WaitForSecondsRealtime(0.04), "real"));
    CHECK(Run(5) == "real3");
}

TEST_CASE_FIXTURE(World, "rule 9: timers are plain values, with rules for odd lengths") {
    const WaitForSeconds shared(0.04);
    Start(After(shared, "a"));
    Start(Then(WaitForFixedUpdate(), [&] { Start(After(shared, "b")); }));
    Start(After(WaitForSeconds(-1), "negative"));
    Start(After(Never(), "infinite"));
    Start(After(WaitForSeconds(1e30), "overflow"));
    Start(After(WaitForSeconds((std::chrono::hours::max)()), "overflow"));
    CHECK(Run(5) == "negative1 a2 b3");

    const Coroutine failed = Start(After(WaitForSeconds(std::nan("")), "nan"));
    CHECK(failed.Status() == CoroutineStatus::Failed);
    CHECK(failed.Why() == Cause::WaitIsNaN);
}

TEST_CASE_FIXTURE(World, "rule 10: bad ticks and settings are refused, and change nothing") {
    for (const double bad : {-0.1, HUGE_VAL, std::nan("")}) {
        CHECK(RefusalOf([&] { scheduler.Tick(bad); }) == Cause::BadTick);
        CHECK(RefusalOf([&] { scheduler.SetTimeScale(bad); }) == Cause::BadTimeScale);
        CHECK(RefusalOf([&] { scheduler.SetFixedDeltaTime(bad); }) == Cause::BadFixedStep);
    }
    CHECK(RefusalOf([&] { scheduler.Tick(std::chrono::seconds(-1)); }) == Cause::BadTick);
    CHECK(RefusalOf([&] { scheduler.SetFixedDeltaTime(0.000009); }) == Cause::BadFixedStep);
    CHECK(RefusalOf([&] { scheduler.SetMaximumDeltaTime(0); }) == Cause::BadMaximumDelta);
    Cause inside = Cause::None;
    Start(AtOnce([&] { inside = RefusalOf([&] { scheduler.Tick(1); }); }));
    CHECK(inside == Cause::InsideScheduler);
    CHECK(scheduler.FrameCount() == 0);
    CHECK(scheduler.TimeScale() == 1);
    Start(After(WaitForFixedUpdate(), "a"));
    CHECK(Run() == "a1");
}

TEST_CASE_FIXTURE(World, "rule 10: a frame has at most 1000 fixed steps, and the rest are dropped") {
    int steps = -1;
    Start(Forever([&]() -> Yield { return ++steps, WaitForFixedUpdate(); }));
    scheduler.SetFixedDeltaTime(0.00001);
    scheduler.Tick(0.3);
    CHECK(steps == 1000);
    scheduler.Tick(0.00002);
    CHECK(steps == 1002);
}

TEST_CASE_FIXTURE(World, "a host may run the phases one by one, in order only") {
    Start(After(WaitForFixedUpdate(), "fixed"));
    Start(After(nullptr, "null"));
    Start(After(WaitForEndOfFrame(), "end"));
    CHECK(RefusalOf([&] { scheduler.RunUpdate(); }) == Cause::PhaseOutOfOrder);
    scheduler.BeginFrame(0.02);
    CHECK(RefusalOf([&] { scheduler.Tick(0.02); }) == Cause::PhaseOutOfOrder);
    scheduler.RunFixedUpdate();
    CHECK(log.Take() == "fixed1");
    scheduler.RunUpdate();
    CHECK(RefusalOf([&] { scheduler.RunLateUpdate(); }) == Cause::PhaseOutOfOrder);
    scheduler.RunAfterUpdate();
    scheduler.RunLateUpdate();
    CHECK(log.Take() == "null1");
    scheduler.RunEndOfFrame();
    CHECK(log.Take() == "end1");
    CHECK(scheduler.CurrentPhase() == Phase::BetweenFrames);
}

TEST_CASE_FIXTURE(World, "a millisecond counter may wrap") {
    Start(After(WaitForMilliseconds(250), "a"));
    std::uint32_t now = 0xFFFFFFFFU - 120;
    for (int frame = 0; frame < 8; ++frame, now += 50) scheduler.TickMilliseconds(now);
    CHECK(log.Take() == "a6");
}
