// Waits in CO_FINALLY and CO_CATCH: docs/clean-up.md.
#include <movenext/live_list.hpp>
#include <movenext/snapshot.hpp>
#include <vector>

#include "common/refusal.hpp"
#include "world.hpp"

using namespace movenext;
using namespace testing;

namespace {

// Its finally block says "(word", waits, and says "word)".
Routine Fading(World& world, Yield awaited, std::string word, Yield fade = WaitForFrames(2)) {
    CO_BEGIN(Yield, CO_REF(world), awaited, word, fade)
    CO_TRY {
        CO_YIELD(std::move(awaited));  // NOLINT(bugprone-use-after-move): it takes a region for a loop
    } CO_FINALLY {
        world.Say('(' + word);
        CO_YIELD(std::move(fade));  // NOLINT(bugprone-use-after-move)
        world.Say(word + ')');
    } CO_END_TRY
    world.Say("after-" + word);
    CO_END
}

Routine Through(Routine child) {
    CO_BEGIN(Yield, child)
    CO_YIELD_FROM(std::move(child));
    CO_END
}

Routine FadingFrom(World& world, Routine child, Routine fade, std::string word) {
    CO_BEGIN(Yield, CO_REF(world), child, fade, word)
    CO_TRY {
        CO_YIELD_FROM(std::move(child));  // NOLINT(bugprone-use-after-move)
        world.Say("unreached");
    } CO_FINALLY {
        CO_YIELD_FROM(std::move(fade));  // NOLINT(bugprone-use-after-move)
        world.Say(word);
    } CO_END_TRY
    CO_END
}

struct Laser : Behaviour {};

template <class P>
bool HasHandlerState(const detail::Machine<P>& /*machine*/) {
    return (P::kMarks & detail::kWaitsInHandler) != 0;
}

}  // namespace

TEST_CASE_FIXTURE(World, "a finally block waits at a normal end, and the body then goes on") {
    const Coroutine it = Start(Fading(*this, nullptr, "a"));
    CHECK(Run(3) == "(a1 a)3 after-a3");
    CHECK(it.Status() == CoroutineStatus::Completed);
}

TEST_CASE_FIXTURE(World, "a stopped coroutine goes through its finally blocks and nothing else") {
    Coroutine it;
    SUBCASE("nested") { it = Start(Fading(*this, Then(Fading(*this, Never(), "in"), Saying("unreached")), "out")); }
    SUBCASE("delegated") { it = Start(Through(Fading(*this, Through(Through(Fading(*this, Never(), "in"))), "out"))); }
    SUBCASE("in a race") { it = Start(Fading(*this, WhenAll(Fading(*this, Never(), "in"), Never()), "out")); }
    Start(After(it, "joiner"));
    it.Stop();
    CHECK(log.Take() == "(in0");
    CHECK(it.Status() == CoroutineStatus::Stopping);
    CHECK(!it.IsDone());
    it.Stop();
    CHECK(Run(2) == "in)2 (out2");
    scheduler.StopAllCoroutines();
    CHECK(it.Status() == CoroutineStatus::Stopping);
    Start(After(it, "joiner"));
    CHECK(Run(2) == "out)4 joiner4");
    CHECK(it.Status() == CoroutineStatus::Stopped);
    CHECK(errors.Take() == "");
}

TEST_CASE_FIXTURE(World, "a stop does not disturb a finally block that is waiting, or what that waits for") {
    Coroutine it;
    SUBCASE("a timer") { it = Start(Fading(*this, nullptr, "a", WaitForSeconds(0.06))); }
    SUBCASE("a child") {
        it = Start(Fading(*this, nullptr, "a", Then(WaitForFrames(3), [] {})));
    }
    SUBCASE("a race") { it = Start(Fading(*this, nullptr, "a", WhenAny(Never(), WhenAll(WaitForFrames(3))))); }
    SUBCASE("under a parent") {
        it = Start(After(Through(Fading(*this, nullptr, "a", WaitForFrames(3))), "unreached"));
    }
    CHECK(Run(2) == "(a1");
    scheduler.StopAllCoroutines();
    CHECK(Run(3) == "a)4");
    CHECK(it.Status() == CoroutineStatus::Stopped);
}

TEST_CASE_FIXTURE(World, "a finally block may delegate during a stop") {
    Start(FadingFrom(*this, FadingFrom(*this, After(Never(), "unreached"), After(nullptr, "a"), "b"),
                     Fading(*this, nullptr, "c", nullptr), "d"))
        .Stop();
    CHECK(Run(4) == "a1 b1 (c2 c)3 after-c3 d3");
}

TEST_CASE_FIXTURE(World, "a coroutine that stops itself goes on into its finally block") {
    Coroutine it;
    it = Start(Fading(*this, Then(nullptr, [&] { it.Stop(); }), "a"));
    CHECK(Run(4) == "(a1 a)3");
    it = Start(Fading(*this, nullptr, "b", WaitUntil([&] { return it.Stop(), scheduler.FrameCount() > 6; })));
    CHECK(Run(4) == "(b5 b)7");
    CHECK(it.Status() == CoroutineStatus::Stopped);
}

TEST_CASE_FIXTURE(World, "the waiter of a race resumes when its losers have cleaned up") {
    bool late = false;
    SUBCASE("a part") { Start(After(WhenAny(Fading(*this, Never(), "a"), nullptr), "on")); }
    SUBCASE("a coroutine") { Start(After(WhenAny(Start(Fading(*this, Never(), "a")), nullptr), "on")); }
    SUBCASE("a time limit") { Start(After(WithTimeout(Fading(*this, Never(), "a"), 0.02).Into(late), "on")); }
    CHECK(Run(4) == "(a1 a)3 on3");
}

TEST_CASE_FIXTURE(World, "a stop ends a pause, and a later pause holds the clean-up") {
    auto& laser = scheduler.Create<Laser>();
    const Coroutine it = laser.StartCoroutine(Fading(*this, Never(), "a"));
    it.Pause();
    it.Stop();
    CHECK(Run() == "(a0");
    it.Pause();
    CHECK(Run(3) == "");
    laser.SetPaused(true);
    it.Resume();
    CHECK(Run(3) == "");
    laser.SetPaused(false);
    CHECK(Run() == "a)8");
}

TEST_CASE("a wait is cut short where waiting is impossible") {
    for (const bool is_stopping : {false, true}) {
        for (int way = 0; way < 3; ++way) {
            CAPTURE(way);
            World world;
            std::vector<Cause> causes;
            {
                Scheduler scheduler;
                scheduler.SetErrorHandler([&](const ErrorReport& report) { causes.push_back(report.cause); });
                auto& laser = scheduler.Create<Laser>();
                const Coroutine it =
                    laser.StartCoroutine(WithFinally(Fading(world, Never(), "a"), world.Saying("outer")));
                if (is_stopping) it.Stop();
                if (way == 0) laser.Destroy();
                if (way == 1) laser.SetActive(false);
                CHECK(it.IsDone() == (way != 2));
            }
            CHECK(world.log.Take() == "(a0 outer0");
            CHECK(causes == std::vector<Cause>{Cause::CleanUpCutShort});
        }
    }
}

TEST_CASE_FIXTURE(World, "a routine that is disposed by hand is cut short, and steps by hand as any other") {
    Routine routine = Fading(*this, nullptr, "a");
    int steps = 0;
    while (routine.MoveNext()) ++steps;
    CHECK(steps == 2);
    routine = FadingFrom(*this, Fading(*this, nullptr, "b"), After(nullptr, "unreached"), "unreached");
    CHECK(routine.MoveNext());
    Start(AtOnce([&] { routine.Dispose(); }));
    CHECK(log.Take() == "(a0 a)0 after-a0 (b0");
    CHECK(last_cause == Cause::CleanUpCutShort);
    CHECK(!routine.MoveNext());
}

TEST_CASE_FIXTURE(World, "a graceful end waits for the clean-up, up to its limit") {
    const WeakRef<Laser> laser = scheduler.Create<Laser>();
    laser->StartCoroutine(Fading(*this, Never(), "quick"));
    laser->StartCoroutine(Fading(*this, Never(), "slow", WaitForFrames(4)));
    SUBCASE("an owner, in time") {
        Start(After(laser->DestroyGracefully(1), "gone"));
        CHECK(Run(3) == "(quick0 (slow0 quick)2");
        CHECK(laser);
        CHECK(Run() == "slow)4 gone4");
        CHECK(!laser);
        CHECK(errors.Take() == "");
    }
    SUBCASE("the scheduler, late") {
        const Coroutine ending = scheduler.StopGracefully(0.06);
        CHECK(Run(3) == "(quick0 (slow0 quick)2");
        CHECK(ending.IsDone());
        CHECK(last_cause == Cause::CleanUpCutShort);
        CHECK(ListCoroutines(scheduler).empty());
    }
    SUBCASE("an owner that lives on") {
        const Coroutine ending = laser->StopGracefully(1);
        Run(4);
        CHECK(ending.IsDone());
        CHECK(laser->IsActive());
    }
}

TEST_CASE_FIXTURE(World, "a stopping coroutine is listed") {
    Start(Fading(*this, Never(), "a")).Stop();
    std::ostringstream text;
    text << ListCoroutines(scheduler).at(0);
    CHECK(text.str().find("Fading (stopping) waits for WaitForFrames, 2 left") == 0);
}

#if MOVENEXT_DETAIL_SEES_HANDLER_WAITS
TEST_CASE("only a body that waits in a handler has the state for that") {
    const auto waits = [] {
        CO_BEGIN(Yield)
        CO_TRY {
        } CO_FINALLY {
            CO_YIELD(nullptr);
        } CO_END_TRY
        CO_END
    };
    const auto does_not = [] {
        CO_BEGIN(Yield)
        CO_TRY {
            CO_YIELD(nullptr);
        } CO_FINALLY {
        } CO_END_TRY
        CO_END
    };
    CHECK(HasHandlerState(waits()));
    CHECK(!HasHandlerState(does_not()));
}
#endif

namespace {

Task<int> Flushing(World& world, Yield work) {
    CO_BEGIN(Returns<int>, CO_REF(world), work)
    CO_TRY {
        CO_YIELD(std::move(work));  // NOLINT(bugprone-use-after-move)
        CO_YIELD(Return(7));
    } CO_FINALLY {
        CO_YIELD(WaitForFrames(2));
        world.Say("flushed");
    } CO_END_TRY
    world.Say("unreached");
    CO_END
}

Routine Jumping(World& world) {
    int i = 0;
    std::vector<int> twice = {1, 2};
    CO_BEGIN(Yield, CO_REF(world), i, twice)
    for (i = 0;; ++i) {
        CO_TRY {
            if (i == 0) continue;
            if (i == 2) break;
        } CO_FINALLY {
            CO_FOREACH(n, twice) {
                CO_TRY {
                    if (n == 2) break;
                } CO_FINALLY {
                    CO_YIELD(nullptr);
                    world.log(n);
                } CO_END_TRY
            }
        } CO_END_TRY
        world.log("fell");
    }
    world.log("out");
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(World, "a Task gives its result after its finally blocks have waited, unless it is stopped") {
    int result = 0;
    Start(After(Flushing(*this, nullptr).Into(result), "parent"));
    CHECK(Run(2) == "");
    CHECK(result == 0);
    CHECK(Run() == "flushed3 parent3");
    CHECK(result == 7);

    result = 0;
    const Coroutine it = Start(Flushing(*this, nullptr).Into(result));
    Run(2);
    it.Stop();
    CHECK(Run(2) == "flushed6");
    CHECK(result == 0);
    CHECK(it.Why() == Cause::NoResult);
}

TEST_CASE_FIXTURE(World, "break and continue wait for a finally block that waits") {
    Start(Jumping(*this));
    CHECK(Run(7) == "1 2 1 2 fell 1 2 out");
}

#if MOVENEXT_DETAIL_EXCEPTIONS

namespace {

struct Attempts {
    int count;
};

Routine Retrying(World& world, Yield inner) {
    CO_BEGIN(Yield, CO_REF(world), inner)
    CO_TRY {
        throw Attempts{0};
    } CO_CATCH(const std::exception&) {
        world.Say("unreached");
    } CO_CATCH(Attempts & attempts) {
        CO_USING(Counted, held, 5) {
            while (++attempts.count < 3) CO_YIELD(nullptr);
            CO_TRY {
                CO_YIELD(std::move(inner));  // NOLINT(bugprone-use-after-move)
            } CO_CATCH(const std::exception & error) {
                CO_SWITCH(attempts.count) {
                CO_CASE(3):
                    CO_YIELD(nullptr);
                    world.Say(error.what() + std::to_string(attempts.count + held.value) + '@');
                }
            } CO_END_TRY
        } CO_END_USING
        throw;
    } CO_FINALLY {
        CO_YIELD(nullptr);
        world.Say("finally");
    } CO_END_TRY
    CO_END
}

Routine CatchingAttempts(World& world, Routine child) {
    CO_BEGIN(Yield, CO_REF(world), child)
    CO_TRY {
        CO_YIELD(std::move(child));  // NOLINT(bugprone-use-after-move)
    } CO_CATCH(const Attempts & attempts) {
        world.log(attempts.count);
    } CO_END_TRY
    CO_END
}

Routine Walking(World& world, std::vector<int>& numbers) {
    CO_BEGIN(Yield, CO_REF(world), CO_REF(numbers))
    CO_TRY {
        throw Attempts{4};
    } CO_CATCH(const Attempts & attempts) {
        CO_FOREACH(n, numbers) {
            CO_YIELD(nullptr);
            world.log(n + attempts.count);
        }
    } CO_END_TRY
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(World, "a catch block waits with its variable intact") {
    Start(CatchingAttempts(*this, Retrying(*this, Then(nullptr, Throwing("inner")))));
    CHECK(Run(6) == "inner8@4 finally5 3");
    CHECK(Counted::Alive() == 0);
}

TEST_CASE("a stop leaves a catch block at any of its waits, and goes on to the finally block") {
    for (int frames = 0; frames < 4; ++frames) {
        World world;
        const Coroutine it = world.Start(Retrying(world, Then(nullptr, Throwing("inner"))));
        world.Run(frames);
        it.Stop();
        CHECK(Counted::Alive() == 0);
        CHECK(world.Run(2) == "finally" + std::to_string(frames + 1));
        CHECK(it.Status() == CoroutineStatus::Stopped);
        CHECK(world.errors.Take() == "");
    }
}

TEST_CASE_FIXTURE(World, "a loop in a catch block sees its source change during a wait") {
    std::vector<int> numbers = {1, 2};
    const Coroutine it = Start(Walking(*this, numbers));
    CHECK(Run() == "5");
    numbers = std::vector<int>();
    CHECK(Run() == "");
    CHECK(it.Why() == Cause::CollectionChanged);
}

TEST_CASE_FIXTURE(World, "an exception goes on after a finally block has waited, unless that throws another") {
    Start(Catching(*this, Fading(*this, Then(nullptr, Throwing("first")), "a")));
    CHECK(Run(3) == "(a1 a)3 first3");
    Start(Catching(*this, Fading(*this, Then(nullptr, Throwing("first")), "b", Then(nullptr, Throwing("second")))));
    CHECK(Run(3) == "(b4 second5");
}

TEST_CASE_FIXTURE(World, "a throw during a stop is reported, and the outer blocks still wait") {
    const Coroutine it =
        Start(Fading(*this, Catching(*this, Fading(*this, Never(), "in", Then(nullptr, Throwing("oops")))), "out"));
    it.Stop();
    CHECK(Run(3) == "(in0 (out1 out)3");
    CHECK(errors.Take() == "Fading:oops");
    CHECK(it.Status() == CoroutineStatus::Stopped);
}

TEST_CASE_FIXTURE(World, "an exception that was in flight is reported when its finally block is cut short") {
    auto& laser = scheduler.Create<Laser>();
    laser.StartCoroutine(Fading(*this, Then(nullptr, Throwing("lost?")), "a"));
    Run();
    laser.Destroy();
    CHECK(errors.Take().find("Fading:lost?") != std::string::npos);
}

TEST_CASE_FIXTURE(World, "a snapshot holds a clean-up that waits") {
    const auto fading = []() -> Routine {
        CO_BEGIN_WITH(Cloneable, Yield)
        CO_TRY {
            CO_YIELD(nullptr);
        } CO_FINALLY {
            CO_YIELD(nullptr);
        } CO_END_TRY
        CO_END
    };
    const Coroutine it = Start(fading());
    Run();
    const Snapshot leaving(scheduler);
    it.Stop();
    const Snapshot stopping(scheduler);
    Run();
    stopping.Restore(scheduler);
    CHECK(it.Status() == CoroutineStatus::Stopping);
    Run();
    CHECK(it.Status() == CoroutineStatus::Stopped);
    leaving.Restore(scheduler);
    Run();
    CHECK(it.Status() == CoroutineStatus::Completed);
    CHECK(errors.Take() == "");
}

#endif
