// A scheduler with a clock, RunToEnd, held time scales, and workers that give up.
#include <movenext/movenext.hpp>
#include <movenext/run.hpp>
#include <movenext/snapshot.hpp>
#include <thread>

#include "common/testing.hpp"

using namespace movenext;
using namespace testing;

namespace {

Routine Yielding(Yield awaited) {
    CO_BEGIN(Yield, awaited)
    CO_YIELD(std::move(awaited));
    CO_END
}

struct Clocked {
    Clocked() {
        scheduler.SetClock([this] { return now; });
        scheduler.SetMaximumDeltaTime(3600);
    }
    bool EndsAfter(const Coroutine& coroutine, double seconds) {
        now += seconds - 0.01;
        scheduler.Tick();
        const bool early = coroutine.IsDone();
        now += 0.01;
        scheduler.Tick();
        return !early && coroutine.IsDone();
    }

    double now = 100;
    Scheduler scheduler;
};

Routine WorkingFirst(double& now, Yield awaited) {
    CO_BEGIN(Yield, CO_REF(now), awaited)
    CO_YIELD(WaitForSeconds(0));
    now += 0.3;
    CO_YIELD(std::move(awaited));
    CO_END
}

Task<int> FromAWorker(bool completes) {
    AsyncResult<int> work;
    std::thread worker;
    CO_BEGIN(Returns<int>, work, completes, worker)
    CO_YIELD(WaitForSecondsRealtime(0.01));
    worker =
        std::thread([](const AsyncResult<int>& copy, bool does) { does ? copy.Complete(7) : void(); }, work, completes);
    CO_TRY {
        CO_YIELD(work);
    } CO_FINALLY {
        worker.join();
    } CO_END_TRY
    CO_YIELD(Return(work.Result()));
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(Clocked, "with a clock, a timer counts from its yield") {
    Coroutine it;
    SUBCASE("after a sleep") { now += 60, it = scheduler.StartCoroutine(Yielding(WaitForSecondsRealtime(0.25))); }
    SUBCASE("in game time") { now += 60, it = scheduler.StartCoroutine(Yielding(WaitForSeconds(0.25))); }
    SUBCASE("after work") {
        it = scheduler.StartCoroutine(WorkingFirst(now, WaitForSecondsRealtime(0.25))), scheduler.Tick();
    }
    SUBCASE("after work, in game time") {
        it = scheduler.StartCoroutine(WorkingFirst(now, WaitForSeconds(0.25))), scheduler.Tick();
    }
    CHECK(scheduler.TimeToNextDeadline() == doctest::Approx(0.25));
    CHECK(EndsAfter(it, 0.25));
}

TEST_CASE("a wake handler that replaces itself or throws ends the program, with the cause") {
    const auto cause_of = [](const std::function<void(Scheduler&)>& handler) {
        return FatalCauseOf([&handler] {
            Scheduler scheduler;
            scheduler.SetWakeHandler([&] { handler(scheduler); });
            scheduler.Post([] {});
        });
    };
    CHECK(cause_of([](Scheduler& /*scheduler*/) {}) == Cause::None);
    CHECK(cause_of([](Scheduler& scheduler) { scheduler.SetWakeHandler(nullptr); }) == Cause::InWakeHandler);
#if MOVENEXT_DETAIL_EXCEPTIONS
    CHECK(cause_of([](Scheduler& /*scheduler*/) { throw 1; }) == Cause::InWakeHandler);
#endif
}

TEST_CASE("anything that makes a frame due wakes the host, once") {
    struct Idle : Behaviour {};
    Event event;
    Channel<int> channel;
    int item = 0;
    int wakes = 0;
    Scheduler scheduler;
    scheduler.SetWakeHandler([&] { ++wakes; });
    const Coroutine paused = scheduler.StartCoroutine(Yielding(nullptr));
    paused.Pause();
    const Coroutine endless = scheduler.StartCoroutine(Yielding(WaitForSeconds(999)));
    scheduler.StartCoroutine(Yielding(event));
    scheduler.StartCoroutine(Yielding(channel.Receive(item)));
    scheduler.StartCoroutine(Yielding(endless));
    const std::function<void()> callbacks[] = {[&] { event.Raise(); },
                                               [&] { CHECK(channel.TrySend(1)); },
                                               [&] { paused.Resume(); },
                                               [&] { scheduler.SetTimeScale(2); },
                                               [&] { endless.Stop(); },
                                               [&] { scheduler.Create<Idle>(); },
                                               [&] { scheduler.RequestCheckpoint([] {}); },
                                               [&] { scheduler.StartCoroutine(Yielding(WaitForSeconds(1))); }};
    for (const std::function<void()>& callback : callbacks) {
        scheduler.Tick(0);
        wakes = 0;
        callback();
        CHECK(wakes == 1);
        scheduler.SetTimeScale(scheduler.TimeScale());
        scheduler.Tick(0);
        CHECK(wakes == 1);
    }
}

TEST_CASE("RunToEnd sleeps until the result is there, and runs a last checkpoint") {
    Scheduler scheduler;
    CHECK(RunToEnd(scheduler, FromAWorker(true)) == 7);
    CHECK(scheduler.FrameCount() < 10);
    bool saved = false;
    scheduler.RequestCheckpoint([&] { saved = true; });
    RunToEnd(scheduler, Coroutine());
    CHECK(saved);
}

TEST_CASE("held time scales multiply, end in any order, and are no part of a snapshot") {
    Scheduler scheduler;
    scheduler.SetTimeScale(2);
    const auto hit_stop = [](Scheduler& its) -> Routine {
        CO_BEGIN(Yield, CO_REF(its), CO_LOCAL(HeldTimeScale, slow, its, 0.25))
        CO_YIELD(WaitForSecondsRealtime(9));
        CO_END
    };
    const Coroutine hit = scheduler.StartCoroutine(hit_stop(scheduler));
    scheduler.Tick(0.1);
    CHECK(scheduler.DeltaTime() == doctest::Approx(0.05));
    HeldTimeScale menu(scheduler, 0);
    hit.Stop();
    CHECK(scheduler.EffectiveTimeScale() == 0);
    const Snapshot from_the_menu(scheduler);
    from_the_menu.Restore(scheduler);
    CHECK(scheduler.EffectiveTimeScale() == 0);
    menu = HeldTimeScale();
    from_the_menu.Restore(scheduler);
    CHECK(scheduler.EffectiveTimeScale() == 2);
    CHECK(scheduler.TimeScale() == 2);
}

#if MOVENEXT_DETAIL_EXCEPTIONS

TEST_CASE("a worker that drops its copy of an operation fails the waiter") {
    int reports = 0;
    Scheduler scheduler;
    scheduler.SetErrorHandler([&](const ErrorReport& /*report*/) { ++reports; });
    CHECK(RefusalOf([&] { RunToEnd(scheduler, FromAWorker(false)); }) == Cause::OperationAbandoned);
    CHECK(reports == 0);

    const AsyncOperation member;
    const Coroutine waiter = scheduler.StartCoroutine(Yielding(member));
    CHECK(!AsyncOperation(member).IsDone());  // a copy that stays on this thread is no worker's
    scheduler.Tick();
    CHECK(!waiter.IsDone());
    std::thread([member] {}).join();
    scheduler.Tick();
    CHECK(waiter.Why() == Cause::OperationAbandoned);
    member.Complete();
    CHECK(member.Failed());
}

TEST_CASE("a tick with no length needs a clock") {
    CHECK(RefusalOf([] { Scheduler().Tick(); }) == Cause::NoClock);
}

#endif
