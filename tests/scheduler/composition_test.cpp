// WhenAll, WhenAny, timeouts, events, counted and periodic waits, and tasks.
#include <vector>

#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

Routine Beats(World& world, double seconds) {
    Periodic beat(seconds);
    CO_BEGIN(Yield, CO_REF(world), beat)
    for (;;) {
        CO_YIELD(beat);
        world.Say("");
    }
    CO_END
}

Task<std::unique_ptr<int>> Boxed(World& world, int value) {
    CO_BEGIN(Returns<std::unique_ptr<int>>, CO_REF(world), value)
    CO_TRY {
        CO_YIELD(world.After(WaitForSeconds(0.04), "child"));
        if (value != 0) CO_YIELD(Return(std::unique_ptr<int>(new int(value))));
        world.Say("no-result");
    } CO_FINALLY {
        world.Say("finally");
    } CO_END_TRY
    CO_END
}

Task<int> Sum(World& world) {
    std::unique_ptr<int> a;
    std::unique_ptr<int> b;
    CO_BEGIN(Returns<int>, CO_REF(world), a, b)
    CO_YIELD(WhenAll(Boxed(world, 2).Into(a), Boxed(world, 3).Into(b)));
    CO_YIELD(Return(*a + *b));
    CO_END
}

// The branch uses its parent's variable after stopping that parent.
Routine LendsAVariable(World& world) {
    std::string word = "a word that is too long to be kept inside the string";
    CO_BEGIN(Yield, CO_REF(world), word)
    CO_YIELD(WithTimeout(Then(nullptr, [&] { world.scheduler.StopAllCoroutines(), world.log(word.size()); }), 5));
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(World, "WhenAll waits for the last, of any kind") {
    const Coroutine started = Start(After(WaitForSeconds(0.06), "started"));
    Start(After(WhenAll(After(nullptr, "routine"), started, WaitForSeconds(0.04), nullptr), "all"));
    CHECK(Run(4) == "routine1 started3 all3");
}

TEST_CASE_FIXTURE(World, "WhenAll and WhenAny take a container") {
    std::vector<Routine> routines;
    routines.push_back(After(WaitForFrames(2), "a"));
    routines.push_back(After(WaitForFrames(1), "b"));
    Start(After(WhenAll(std::move(routines)), "all"));
    const std::vector<Coroutine> handles = {Start(Guarded(Never(), "c")), Start(After(WaitForFrames(3), "d"))};
    Start(After(WhenAny(handles), "any"));
    CHECK(Run(3) == "b1 a2 all2 d3 ~c3 any3");
    CHECK(handles[0].Status() == CoroutineStatus::Stopped);
    CHECK(Start(After(WhenAny(std::vector<Coroutine>()), "")).Why() == Cause::NothingToWaitFor);
}

TEST_CASE_FIXTURE(World, "WhenAny stops the losers and names the winner") {
    std::size_t winner = 9;
    const Coroutine watched = Start(After(WaitForFrames(3), "watched"));
    Start(After(WhenAny(Guarded(Never(), "a"), WaitForSeconds(0.04), WaitForEnd(watched)).Into(winner), "any"));
    CHECK(Run(3) == "~a2 any2 watched3");
    CHECK(winner == 1);
}

TEST_CASE_FIXTURE(World, "a branch that ends at once wins before later ones start, and the waiter loses a frame") {
    Start(After(WhenAny(Guarded(nullptr, "a"), AtOnce(Saying("b")), Guarded(nullptr, "c")), "any"));
    CHECK(Run() == "b0 ~a0 any1");
}

TEST_CASE_FIXTURE(World, "a timeout fails the waiter, or sets a flag") {
    bool late = false;
    bool prompt = true;
    const Coroutine lives_on = Start(After(WaitForFrames(3), "lives"));
    const Coroutine failed = Start(After(WithTimeout(lives_on, 0.04), "never"));
    Start(After(WithTimeout(Guarded(Never(), "a"), WaitForSecondsRealtime(0.04)).Into(late), "late"));
    Start(After(WithTimeout(nullptr, 0.04).Into(prompt), "prompt"));
    CHECK(Run(3) == "prompt1 ~a2 late2 lives3");
    CHECK(late);
    CHECK_FALSE(prompt);
    CHECK(failed.Why() == Cause::TimedOut);
}

TEST_CASE_FIXTURE(World, "stopping the waiter stops its branches first, even from inside one") {
    Start(Guarded(WhenAll(Guarded(WhenAny(Guarded(nullptr, "a")), "b"), Guarded(nullptr, "c")), "d")).Stop();
    CHECK(log.Take() == "~a0 ~b0 ~c0 ~d0");
    const Coroutine lender = Start(LendsAVariable(*this));
    CHECK(Run() == "52");
    CHECK(lender.Status() == CoroutineStatus::Stopped);
}

TEST_CASE_FIXTURE(World, "an event wakes its waiters in order, with no polling") {
    Event event;
    event.Raise();
    Start(After(event, "a"));
    Start(After(event, "stopped")).Stop();
    Start(After(WithTimeout(event, 100), "b"));
    CHECK(scheduler.TimeToNextDeadline() > 0);
    CHECK(Run().empty());
    Start(Then(nullptr, [&] { event.Raise(), Say("raised"); }));
    CHECK(Run() == "raised2 a2 b2");
}

TEST_CASE_FIXTURE(World, "two coroutines that raise each other's event cannot spin a frame") {
    Event event;
    for (const char* word : {"a", "b"})
        Start(Forever([&, word]() -> Yield { return Say(word), event.Raise(), event; }));
    CHECK(Run(1, 0) == "a0 b0 a1 b1 a1 b1");
    scheduler.StopAllCoroutines();
}

TEST_CASE_FIXTURE(World, "destroying an event fails those that still wait, but not those that it woke") {
    std::unique_ptr<Event> event(new Event);
    Start(After(*event, "woken"));
    event->Raise();
    const Coroutine abandoned = Start(After(*event, "abandoned"));
    event.reset();
    CHECK(Run() == "woken1");
    CHECK(abandoned.Why() == Cause::EventDestroyed);
}

TEST_CASE_FIXTURE(World, "WaitForFrames counts frames") {
    const WaitForFrames three(3);
    Start(After(three, "a"));
    Start(After(WaitForFrames(0), "zero"));
    Start(Then(WaitForFixedUpdate(), [&] { Start(After(three, "b")); }));
    CHECK(Run(5) == "zero1 a3 b4");
}

TEST_CASE_FIXTURE(World, "a periodic wait does not drift, and skips beats that have passed") {
    Start(Beats(*this, 0.05));
    CHECK(Run(10) == "3 5 8 10");
    CHECK(Run(1, 0.32) == "11");
    CHECK(Run(4) == "13 15");
    CHECK(Start(Beats(*this, std::nan(""))).Why() == Cause::WaitIsNaN);
}

TEST_CASE_FIXTURE(World, "a task gives its parent a typed result, after its finally blocks") {
    int sum = 0;
    Start(Then(Sum(*this).Into(sum), [&] { log(sum); }));
    CHECK(Run(2) == "child2 finally2 child2 finally2 5");
}

TEST_CASE_FIXTURE(World, "a task that is stopped, or ends with no result, gives none") {
    std::unique_ptr<int> result;
    Start(Boxed(*this, 1).Into(result)).Stop();
    const Coroutine empty = Start(Boxed(*this, 0).Into(result));
    const Coroutine discarded = Start(Boxed(*this, 0).Discard());
    CHECK(Run(2) == "finally0 child2 no-result2 finally2 child2 no-result2 finally2");
    CHECK(result == nullptr);
    CHECK(empty.Why() == Cause::NoResult);
    CHECK(discarded.Status() == CoroutineStatus::Completed);
}

#if MOVENEXT_DETAIL_EXCEPTIONS

TEST_CASE_FIXTURE(World, "a branch's failure stops the rest and surfaces at the yield") {
    Start(Catching(*this, WhenAll(Guarded(Never(), "a"), Then(nullptr, Throwing("boom")))));
    CHECK(Run() == "~a1 boom1");
    CHECK(errors.Take().empty());
}

TEST_CASE_FIXTURE(World, "a branch's failure is reported if the waiter is stopped before it hears of it") {
    const Coroutine waiter = Start(Catching(*this, WhenAll(Then(nullptr, Throwing("boom")))));
    Start(Then(nullptr, [&] { waiter.Stop(); }));
    CHECK(Run().empty());
    CHECK(errors.Take() == "Catching:boom");
}

#endif
