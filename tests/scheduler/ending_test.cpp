// Stopping, joining and failing.
#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

struct OnDestruction {
    explicit OnDestruction(Action its_action) : action(std::move(its_action)) {}
    ~OnDestruction() { action(); }
    Action action;
};

Routine WithLocal(Yield awaited, Action on_destruction) {
    CO_BEGIN(Yield, awaited, on_destruction, CO_LOCAL(OnDestruction, local, on_destruction))
    CO_YIELD(std::move(awaited));
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(World, "rule 11: a stop cleans up once, innermost first, and started children live on") {
    const Coroutine started = Start(After(WaitForSeconds(0.04), "started"));
    const Coroutine parent = Start(Guarded(WithLocal(Guarded(started, "inner"), Saying("local")), "outer"));
    scheduler.StopCoroutine(parent);
    scheduler.StopCoroutine(parent);
    CHECK(parent.Status() == CoroutineStatus::Stopped);
    CHECK(Run(3) == "~inner0 local0 ~outer0 started2");
}

TEST_CASE_FIXTURE(World, "rule 11: stopping all reaches those alive at the call") {
    Start(WithFinally(nullptr, [&] { Start(After(nullptr, "later")); }));
    Start(Guarded(nullptr, "a"));
    scheduler.StopAllCoroutines();
    CHECK(Run() == "~a0 later1");
}

TEST_CASE_FIXTURE(World, "rule 12: a stopped coroutine never runs again, though it was due in the same phase") {
    const std::function<Yield()> waits[] = {[] { return nullptr; }, [] { return WaitForSeconds(0); },
                                            [] { return WaitForFixedUpdate{}; }, [] { return WaitForEndOfFrame{}; },
                                            [] { return WaitForFrames(1); }};
    for (const auto& wait : waits) {
        Coroutine victim;
        Start(Then(wait(), [&] { victim.Stop(); }));
        victim = Start(Then(wait(), [&] { log("victim"); }));
        Start(Then(wait(), [&] { log("third"); }));
        CHECK(Run() == "third");
    }
}

TEST_CASE_FIXTURE(World, "rule 12: one that is stopped while it runs goes on to its next yield") {
    Coroutine self;
    self = Start(WithFinally(Forever([&]() -> Yield {
                                 if (scheduler.FrameCount() == 1) Start(AtOnce([&] { self.Stop(); }));
                                 return Say("body"), nullptr;
                             }),
                             Saying("finally")));
    CHECK(Run(3) == "body0 body1 finally1");
    CHECK(self.Status() == CoroutineStatus::Stopped);
}

TEST_CASE_FIXTURE(World, "rule 13: any number may join, and none hangs after a stop") {
    const Coroutine target = Start(After(Never(), "never"));
    Start(After(target, "a"));
    Start(After(target, "b"));
    Start(After(target, "c")).Stop();
    target.Stop();
    CHECK(Run() == "a1 b1");
}

TEST_CASE_FIXTURE(World, "rule 13: joining oneself, in a cycle or across schedulers fails the joiner") {
    Coroutine first;
    SUBCASE("oneself") {
        first = Start(Forever([&]() -> Yield { return first; }));
        Run();
        CHECK(first.Why() == Cause::JoinCycle);
    }
    SUBCASE("a cycle of three") {
        Coroutine last;
        first = Start(Forever([&]() -> Yield { return last; }));
        last = Start(After(WaitForEnd(Start(After(WaitForEnd(first), "second"))), "third"));
        CHECK(Run() == "second1 third1");
        CHECK(first.Why() == Cause::JoinCycle);
    }
    SUBCASE("a cycle through WhenAll") {
        Coroutine other;
        first = Start(Forever([&]() -> Yield { return WhenAll(nullptr, other); }));
        other = Start(After(WaitForEnd(first), "other"));
        CHECK(Run(2) == "other1");
        CHECK(first.Why() == Cause::JoinCycle);
    }
    SUBCASE("another scheduler") {
        World other;
        first = Start(After(other.Start(other.Repeating("a")), "b"));
        CHECK(first.Why() == Cause::JoinAcrossSchedulers);
    }
    CHECK(first.Status() == CoroutineStatus::Failed);
}

TEST_CASE_FIXTURE(World, "rule 14: joining a refused coroutine fails the joiner, unless with WaitForEnd") {
    const Coroutine refused = Start(Routine());
    CHECK(Start(Guarded(refused, "a")).Why() == Cause::Empty);
    Start(After(WaitForEnd(refused), "b"));
    CHECK(Run() == "~a0 b1");
}

TEST_CASE("rule 15: a handle outlives its coroutine, the reuse of memory and its scheduler") {
    Coroutine completed;
    Coroutine stopped;
    {
        World world;
        completed = world.Start(AtOnce([] {}));
        stopped = world.Start(world.Repeating("a"));
        for (int i = 0; i < 100; ++i) world.Start(AtOnce([] {}));
        const Coroutine later = world.Start(world.Repeating("b"));
        completed.Stop();
        completed.Pause();
        CHECK(later.Status() == CoroutineStatus::Running);
        CHECK_FALSE(later.IsPaused());
    }
    stopped.Stop();
    stopped.Resume();
    CHECK(completed.Status() == CoroutineStatus::Completed);
    CHECK(stopped.Status() == CoroutineStatus::Stopped);
    World another;
    another.Start(another.After(stopped, "a"));
    CHECK(another.Run() == "a1");
}

TEST_CASE("rule 16: destroying the scheduler stops everything, and refuses a start meanwhile") {
    Coroutine late;
    {
        Scheduler scheduler;
        scheduler.StartCoroutine(WithLocal(nullptr, [&] { late = scheduler.StartCoroutine(AtOnce([] {})); }));
    }
    CHECK(late.Status() == CoroutineStatus::Refused);
    CHECK(late.Why() == Cause::NoScheduler);
}

TEST_CASE("rule 17: deleting a scheduler from inside its own call is fatal") {
    CHECK(FatalCauseOf([] {
              std::unique_ptr<Scheduler> scheduler(new Scheduler);
              scheduler->StartCoroutine(AtOnce([&] { scheduler.reset(); }));
          }) == Cause::SchedulerDeletedInside);
}

TEST_CASE_FIXTURE(World, "runaway recursion through StartCoroutine meets the limit, even where it branches") {
    int bodies = 0;
    Action twice = [&] {
        ++bodies;
        Start(AtOnce(twice));
        Start(AtOnce(twice));
    };
    Start(AtOnce(twice));
    CHECK(bodies == 1 + 2 * 127);
    CHECK(last_cause == Cause::StartsTooDeep);
    CHECK(Start(AtOnce([] {})).Status() == CoroutineStatus::Completed);
}

#if MOVENEXT_DETAIL_EXCEPTIONS

TEST_CASE_FIXTURE(World, "rule 14: a child's exception surfaces at its parent's yield") {
    Start(Catching(*this, Guarded(Then(nullptr, Throwing("late")), "middle")));
    Start(Catching(*this, AtOnce(Throwing("at-once"))));
    CHECK(Run() == "at-once0 ~middle1 late1");
    CHECK(errors.Take().empty());
}

TEST_CASE_FIXTURE(World, "rule 14: an uncaught exception goes to the handler by name, and the frame goes on") {
    const Coroutine failed = Start(WithFinally(Then(nullptr, Throwing("boom")), [] {}));
    Start(Catching(*this, failed));
    Start(After(WaitForEnd(failed), "whatever"));
    Start(After(nullptr, "other"));
    CHECK(Run() == "other1 boom1 whatever1");
    CHECK(errors.Take() == "WithFinally:boom");
    CHECK(failed.Status() == CoroutineStatus::Failed);
    CHECK(failed.Why() == Cause::Exception);
    Start(Catching(*this, failed));
    CHECK(log.Take() == "boom1");
}

TEST_CASE_FIXTURE(World, "rule 14: a predicate's exception goes to the handler and ends its coroutine") {
    const Coroutine waiter = Start(Guarded(WaitUntil([&] {
                                               if (scheduler.FrameCount() == 2) Throwing("boom")();
                                               return false;
                                           }),
                                           "a"));
    CHECK(Run(3) == "~a2");
    CHECK(errors.Take() == "WithFinally:boom");
    CHECK(waiter.Status() == CoroutineStatus::Failed);
}

namespace {
Routine Retries(World& world) {
    CO_BEGIN(Yield, CO_REF(world))
    for (;;) {
        CO_TRY {
            CO_YIELD(AtOnce(Throwing("x")));
        } CO_CATCH(const std::exception & error) {
            world.Say(error.what());
        } CO_END_TRY
    }
    CO_END
}
}  // namespace

TEST_CASE_FIXTURE(World, "retrying a child that fails at once cannot spin a frame") {
    Start(Retries(*this));
    CHECK(Run(2) == "x0 x1 x2");
}

TEST_CASE_FIXTURE(World, "each exception from a finally block during a stop is reported, and none is caught") {
    Start(WithFinally(Catching(*this, WithFinally(nullptr, Throwing("inner"))), Throwing("outer"))).Stop();
    CHECK(errors.Take() == "WithFinally:inner WithFinally:outer");
    CHECK(Run().empty());
}

TEST_CASE_FIXTURE(World, "the error handler may start coroutines and replace itself") {
    scheduler.SetErrorHandler([&](const ErrorReport& report) {
        scheduler.SetErrorHandler([&](const ErrorReport& next) { log(std::string("second:") + next.message); });
        Start(AtOnce(Throwing("again")));
        log(report.message);
    });
    Start(AtOnce(Throwing("boom")));
    Start(AtOnce(Throwing("later")));
    CHECK(log.Take() == "second:again boom second:later");
}

#endif
