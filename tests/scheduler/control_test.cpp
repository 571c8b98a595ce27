// Pausing, time scales per owner, the next deadline and the list of live coroutines.
#include <movenext/live_list.hpp>

#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

constexpr unsigned kInnerLine = __LINE__ + 3;
Routine Inner() {
    CO_BEGIN(Yield)
    CO_YIELD(WaitForSeconds(2));
    CO_END
}

constexpr unsigned kMiddleLine = __LINE__ + 3;
Routine Middle() {
    CO_BEGIN(Yield)
    CO_YIELD_FROM(Inner());
    CO_END
}

constexpr unsigned kOuterLine = __LINE__ + 4;
Routine Outer() {
    CO_BEGIN(Yield)
    CO_YIELD(nullptr);
    CO_YIELD(Middle());
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(World, "a pause holds every kind of wait, and a timer keeps the time that it has left") {
    const Coroutine target = Start(Then(WaitForFrames(2), [] {}));
    const Coroutine all[] = {Start(After(WaitForSeconds(0.06), "game")),
                             Start(After(WaitForSecondsRealtime(0.06), "real")),
                             Start(After(WaitForFrames(3), "frames")), Start(After(target, "joiner")),
                             Start(After(WhenAll(After(WhenAny(WaitForSeconds(0.08)), "inner")), "race"))};
    Run();
    for (const Coroutine& each : all) each.Pause(), each.Pause();
    CHECK(all[0].IsPaused());
    CHECK(Run(9).empty());
    for (const Coroutine& each : all) each.Resume(), each.Resume();
    CHECK(Run(4) == "joiner11 game12 real12 frames12 inner13 race13");
}

TEST_CASE_FIXTURE(World, "one that pauses itself goes on to its next yield, and a paused one can be stopped") {
    Coroutine self;
    self = Start(Guarded(Forever([&]() -> Yield { return self.Pause(), Say("a"), nullptr; }), "b"));
    CHECK(Run(3) == "a0 a1");
    self.Resume();
    CHECK(Run(3) == "a4");
    self.Stop();
    CHECK(log.Take() == "~b6");
    CHECK_FALSE(self.IsPaused());
}

TEST_CASE_FIXTURE(World, "an owner's time scale stretches its own game timers, also in mid-wait") {
    Attached<Behaviour> slow(scheduler);
    slow.SetTimeScale(0.5);
    slow.StartCoroutine(After(WaitForSeconds(0.02), "slow"));
    slow.StartCoroutine(After(WaitForSeconds(0.1), "changed"));
    slow.StartCoroutine(After(WaitForSecondsRealtime(0.02), "real"));
    Start(After(WaitForSeconds(0.02), "other"));
    CHECK(Run(2) == "other1 real1 slow2");
    CHECK(slow.DeltaTime() == doctest::Approx(0.01));
    slow.SetTimeScale(0);
    CHECK(Run(8).empty());
    slow.SetTimeScale(2);
    CHECK(Run(3) == "changed12");
    CHECK(slow.Time() == doctest::Approx(0.14));
    CHECK(RefusalOf([&] { slow.SetTimeScale(-1); }) == Cause::BadTimeScale);
}

TEST_CASE_FIXTURE(World, "changing an owner's scale in every frame does not starve its timers") {
    Attached<Behaviour> owner(scheduler);
    Start(Forever([&]() -> Yield { return owner.SetTimeScale(owner.TimeScale() + 1e-6), nullptr; }));
    owner.StartCoroutine(After(WaitForSeconds(0.05), "a"));
    CHECK(Run(5) == "a3");
}

TEST_CASE_FIXTURE(World, "the time to the next deadline") {
    CHECK(std::isinf(scheduler.TimeToNextDeadline()));
    CHECK(scheduler.MillisecondsToNextDeadline() == 0xFFFFFFFFU);
    Start(After(WaitForSecondsRealtime(60), "real"));
    CHECK(scheduler.TimeToNextDeadline() == doctest::Approx(60));

    const Coroutine first = Start(After(WaitForSeconds(5), "first"));
    Start(After(WaitForSeconds(5.0001), "second"));
    CHECK(scheduler.TimeToNextDeadline() == doctest::Approx(1.0 / 3));
    scheduler.SetMaximumDeltaTime(HUGE_VAL);
    CHECK(scheduler.MillisecondsToNextDeadline() == 5000);
    first.Stop();
    CHECK(scheduler.MillisecondsToNextDeadline() == 5001);
    scheduler.SetTimeScale(0.5);
    CHECK(Run(1, scheduler.TimeToNextDeadline()) == "second1");
    CHECK(Run(1, scheduler.TimeToNextDeadline()) == "real2");

    Start(After(WaitForFixedUpdate(), "fixed"));
    CHECK(Run(1, scheduler.TimeToNextDeadline()) == "fixed3");
    const Coroutine busy = Start(Repeating("a"));
    CHECK(scheduler.TimeToNextDeadline() == 0);
    busy.Pause();
    CHECK(std::isinf(scheduler.TimeToNextDeadline()));
}

TEST_CASE_FIXTURE(World, "the list of live coroutines has names, stacks, lines and waits") {
    scheduler.RegisterRoutine("by name", Outer);
    const Coroutine outer = scheduler.StartCoroutine("by name");
    Start(Then(outer, [] {}));
    Start(Then(WhenAny(Never(), WaitForFrames(9)), [] {})).Pause();
    Start(AtOnce([] {}));
    Run(2, 0.25);

    const std::vector<CoroutineInfo> list = ListCoroutines(scheduler);
    REQUIRE(list.size() == 3);
    CHECK(list[0].coroutine == outer);
    std::ostringstream text;
    text << list[0];
    const std::string at = std::string(" at ") + __FILE__ + ':';
    CHECK(text.str() == "by name waits for WaitForSeconds, 1.75 s left, since 0.25 s ago\n    in Outer" + at +
                            std::to_string(kOuterLine) + "\n    in Middle" + at + std::to_string(kMiddleLine) +
                            "\n    in Inner" + at + std::to_string(kInnerLine) + '\n');
    CHECK(list[1].waiting_for == "the end of by name");
    CHECK(list[2].waiting_for == "WhenAny, 2 of 2 still going");
    CHECK(list[2].coroutine.IsPaused());
}
