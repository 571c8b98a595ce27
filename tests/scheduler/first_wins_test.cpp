// A race goes to the part that ended first, whatever the frame happens to hold.
#include <vector>

#include "world.hpp"

using namespace movenext;
using namespace testing;

namespace {

// Something to wait for, and the call that ends the wait.
struct Part {
    std::function<Yield()> wait;
    Action end;
};

struct Parts : World {
    // Each kind that can be ended between two frames. The last is a condition, which ends only when it is asked.
    std::vector<Part> EveryKind() {
        const auto event = std::make_shared<Event>();
        const auto holds = std::make_shared<bool>(false);
        const Coroutine other = Start(After(Never(), "unreached"));
        std::vector<Part> parts = {{[event]() -> Yield { return *event; }, [event] { event->Raise(); }},
                                   {[other]() -> Yield { return WaitForEnd(other); }, [other] { other.Stop(); }}};
#if !MOVENEXT_FREESTANDING
        const AsyncOperation operation;
        parts.push_back({[operation]() -> Yield { return operation; }, [operation] { operation.Complete(); }});
#endif
        parts.push_back(
            {[holds]() -> Yield { return WaitUntil([holds] { return *holds; }); }, [holds] { *holds = true; }});
        return parts;
    }

    // Calls `check(part)` for each kind, alone and inside other races, with and without a fixed step in the frame.
    void ForEachPart(const std::function<void(const Part&)>& check) {
        for (std::size_t kind = 0; kind < EveryKind().size(); ++kind) {
            for (int variant = 0; variant < 8; ++variant) {
                CAPTURE(kind);
                CAPTURE(variant);
                scheduler.SetFixedDeltaTime(variant % 2 == 0 ? 0.001 : 1000);
                const Part plain = EveryKind()[kind];
                const auto wait = [plain, variant]() -> Yield {
                    if (variant / 2 == 1) return WhenAll(WhenAll(), plain.wait());
                    if (variant / 2 == 2) return WhenAny(Never(), WhenAll(plain.wait()));
                    if (variant / 2 == 3) return WithTimeout(plain.wait(), 50);
                    return plain.wait();
                };
                check({wait, plain.end});
            }
        }
        CHECK(errors.Take() == "");
    }

    std::size_t winner = 99;
    bool late = false;
};

void Nothing() {}

}  // namespace

TEST_CASE_FIXTURE(Parts, "what ends before the tick in which its limit falls is not late") {
    ForEachPart([this](const Part& part) {
        late = true;
        const Coroutine waiter = Start(Then(WithTimeout(part.wait(), 0.04).Into(late), Nothing));
        Run();
        part.end();
        Run();
        CHECK(waiter.IsDone());
        CHECK(!late);
    });
}

TEST_CASE_FIXTURE(Parts, "a routine that ends in the frame of its limit is not late") {
    ForEachPart([this](const Part& part) {
        late = true;
        Start(Then(WithTimeout(Then(part.wait(), Nothing), 0.04).Into(late), Nothing));
        Run();
        part.end();
        Run();
        CHECK(!late);
    });
}

TEST_CASE_FIXTURE(Parts, "a loser takes no further step") {
    ForEachPart([this](const Part& part) {
        const std::function<Yield()> waits[] = {[] { return nullptr; }, [] { return WaitForSeconds(0.01); },
                                                []() -> Yield { return WaitForFixedUpdate(); }};
        int steps = 0;
        std::vector<Coroutine> waiters;
        for (const auto& wait : waits) {
            const auto scene = [&steps, wait] { return Forever([&steps, wait] { return ++steps, wait(); }); };
            waiters.push_back(Start(Then(WhenAny(scene(), part.wait()), Nothing)));
            waiters.push_back(Start(Then(WhenAny(WhenAll(scene(), scene()), part.wait()), Nothing)));
            waiters.push_back(Start(Then(WhenAny(Start(scene()), part.wait()), Nothing)));
        }
        Run(2);
        part.end();
        steps = 0;
        Run();
        CHECK(steps == 0);
        for (const Coroutine& waiter : waiters) CHECK(waiter.IsDone());
    });
}

TEST_CASE_FIXTURE(Parts, "a part that has ended beats a timer that falls in the next frame") {
    ForEachPart([this](const Part& part) {
        Start(Then(WhenAny(WaitForSeconds(0.04), WaitForFrames(2), part.wait()).Into(winner), Nothing));
        Run();
        part.end();
        Run();
        CHECK(winner == 2);
    });
}

TEST_CASE_FIXTURE(Parts, "of two parts that end between the same frames, the first wins") {
    const std::size_t kinds = EveryKind().size() - 1;
    for (std::size_t pair = 0; pair < kinds * kinds; ++pair) {
        CAPTURE(pair);
        const Part second = EveryKind()[pair / kinds];
        const Part first = EveryKind()[pair % kinds];
        Start(Then(WhenAny(second.wait(), WhenAll(first.wait())).Into(winner), Nothing));
        Run();
        first.end();
        second.end();
        winner = 99;
        Run();
        CHECK(winner == 1);
    }
}

TEST_CASE_FIXTURE(Parts, "timers that fall in one frame end in order of time, on either clock and through a limit") {
    const auto winner_of = [this](Yield first, Yield second) {
        Start(Then(WhenAny(std::move(first), std::move(second)).Into(winner), Nothing));
        winner = 99;
        Run(1, 0.1);
        return winner;
    };
    CHECK(winner_of(WaitForSeconds(0.07), WaitForSecondsRealtime(0.05)) == 1);
    CHECK(winner_of(WaitForSecondsRealtime(0.07), WaitForSeconds(0.05)) == 1);
    CHECK(winner_of(WaitForSeconds(0.07), WithTimeout(Never(), 0.05).Into(late)) == 1);
    CHECK(late);
}

TEST_CASE_FIXTURE(Parts, "work has the whole of its limit's frame, and no more") {
    const auto is_late = [this](Yield work) {
        const Coroutine waiter = Start(Then(WithTimeout(std::move(work), 0.01).Into(late), Nothing));
        Run();
        CHECK(waiter.IsDone());
        return late;
    };
    bool inner_late = false;
    CHECK(!is_late(WaitForSeconds(0.02)));
    CHECK(!is_late(WaitForEndOfFrame()));
    CHECK(!is_late(Start(Then(WaitForEndOfFrame(), Nothing))));
    CHECK(!is_late(Then(WithTimeout(Never(), 0.02).Into(inner_late), Nothing)));
    CHECK(inner_late);
    CHECK(is_late(WaitForSeconds(0.03)));
    CHECK(is_late(Forever([] { return WaitForEndOfFrame(); })));
}

TEST_CASE_FIXTURE(Parts, "a condition in a race is asked once a frame") {
    int asked = 0;
    Start(Then(WhenAny(Repeating("scene"), Repeating("more"), WaitUntil([&asked] { return ++asked < 0; })), Nothing));
    Run(5);
    CHECK(asked == 6);
    scheduler.StopAllCoroutines();
}

TEST_CASE_FIXTURE(Parts, "Raise stops the losers at once, and runs none of their finally blocks") {
    Event skip;
    const Coroutine joined = Start(Guarded(Never(), "joined"));
    Start(After(WhenAny(Guarded(Never(), "part"), joined, skip), "waiter"));
    skip.Raise();
    CHECK(joined.Status() ==
          (MOVENEXT_DETAIL_SEES_HANDLER_WAITS ? CoroutineStatus::Stopped : CoroutineStatus::Stopping));
    CHECK(log.Take() == "");
    SUBCASE("the next round runs them") { CHECK(Run() == "~part1 ~joined1 waiter1"); }
    SUBCASE("a stop runs them") {
        joined.Stop();
        CHECK(log.Take() == "~joined0");
        Run();
    }
}

TEST_CASE_FIXTURE(Parts, "a waiter that was woken between frames resumes after Update, with the frame's delta") {
    for (const double step : {0.001, 1000.0}) {
        scheduler.SetFixedDeltaTime(step);
        Event pressed;
        double delta = 0;
        Phase phase = Phase::BetweenFrames;
        Start(Then(pressed, [&] {
            delta = scheduler.DeltaTime();
            phase = scheduler.CurrentPhase();
        }));
        pressed.Raise();
        Run(1, 0.007);
        CHECK(delta == 0.007);
        CHECK(phase == Phase::AfterUpdate);
    }
}
