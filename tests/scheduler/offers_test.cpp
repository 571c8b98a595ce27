// A wait takes effect only if its routine resumes with that result.
#include <vector>

#include "world.hpp"

using namespace movenext;
using namespace testing;

namespace {

using Letter = std::unique_ptr<int>;

Routine Posting(World& world, Letter letter, Channel<Letter>& courier, Yield rival, bool rival_first) {
    bool sent = true;
    CO_BEGIN(Yield, CO_REF(world), letter, CO_REF(courier), rival, rival_first, sent)
    CO_TRY {
        // NOLINTBEGIN(bugprone-use-after-move): the item comes back
        if (rival_first) CO_YIELD(WhenAny(std::move(rival), courier.Send(std::move(letter), sent)));
        if (!rival_first) CO_YIELD(WhenAny(courier.Send(std::move(letter), sent), std::move(rival)));
    } CO_FINALLY {
        world.log(std::string(sent ? "sent" : "kept") + (letter ? std::to_string(*letter) : ""));
        // NOLINTEND(bugprone-use-after-move)
    } CO_END_TRY
    CO_END
}

Routine HearingBoth(World& world, ValueEvent<int>& first, ValueEvent<int>& second, std::function<Yield()> third) {
    int value = 0;
    std::size_t winner = 0;
    CO_BEGIN(Yield, CO_REF(world), CO_REF(first), CO_REF(second), third, value, winner)
    for (;;) {
        CO_YIELD(WhenAny(third(), first.Into(value), WithTimeout(second.Into(value), 99)).Into(winner));
        world.Say(winner == 0 ? "third@" : std::to_string(value) + '@');
    }
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(World, "an item that is not sent goes back to its listed name") {
    Channel<Letter> none(0);
    Channel<Letter> roomy(1);
    Event gave_up;
    const auto letter = [] { return Letter(new int(5)); };
    SUBCASE("a lost race") { Start(Posting(*this, letter(), none, gave_up, false)), gave_up.Raise(); }
    SUBCASE("a part that never began") { Start(Posting(*this, letter(), roomy, Coroutine(), true)); }
    SUBCASE("a stop after it had room") { Start(Posting(*this, letter(), roomy, Never(), false)).Stop(); }
    SUBCASE("a stop of its receiver and then itself") {
        Letter got;
        const Coroutine receiver = Start(After(none.Receive(got), "unreached"));
        const Coroutine sender = Start(Posting(*this, letter(), none, Never(), false));
        receiver.Stop();
        Run();
        sender.Stop();
    }
    CHECK(Run(2) == "kept5");
    CHECK(none.Size() + roomy.Size() == 0);
}

TEST_CASE_FIXTURE(World, "with capacity 0, a send has won as soon as its item is taken") {
    Channel<Letter> none(0);
    Event gave_up;
    const Coroutine sender = Start(Posting(*this, Letter(new int(5)), none, gave_up, false));
    Letter got;
    CHECK(none.TryReceive(got));
    gave_up.Raise();
    sender.Stop();
    CHECK(log.Take() == "sent");
    CHECK(*got == 5);
}

TEST_CASE_FIXTURE(World, "a receiver whose sender has gone waits on") {
    Channel<int> none(0);
    int got = 0;
    Start(After(WhenAny(none.Receive(got), Never()), "got"));
    Start(After(none.Send(1), "unreached")).Stop();
    CHECK(Run(2) == "");
    Start(After(none.Send(2), "sent"));
    CHECK(Run() == "sent3 got3");
    CHECK(got == 2);
}

TEST_CASE_FIXTURE(World, "reserved items and room count against the capacity") {
    Channel<int> one(1);
    int got = 0;
    for (int i = 0; i < 3; ++i) Start(After(one.Receive(got), "unreached"));
    CHECK(one.TrySend(1));
    CHECK(!one.TrySend(2));
    scheduler.StopAllCoroutines();
    CHECK(one.TryReceive(got));
    const Coroutine paused = Start(After(one.Send(3), "three"));
    CHECK(!one.TrySend(4));
    paused.Pause();
    CHECK(one.TrySend(4));
    paused.Resume();
    CHECK(Run() == "");
    CHECK((one.TryReceive(got) && got == 4));
    CHECK(Run() == "three2");
}

TEST_CASE_FIXTURE(World, "a receiver that loses leaves its item to the next at once") {
    struct Worker : Behaviour {};
    Channel<int> jobs;
    Event stunned;
    int job = 0;
    auto& worker = scheduler.Create<Worker>();
    worker.StartCoroutine(After(WhenAny(After(jobs.Receive(job), "unreached"), stunned), "stunned"));
    Start(After(jobs.Receive(job), "next"));
    CHECK(jobs.TrySend(1));
    stunned.Raise();
    worker.SetPaused(true);
    CHECK(Run() == "next1");
}

TEST_CASE_FIXTURE(World, "a loop gets every raise, in order and in that frame, whichever part wins") {
    ValueEvent<int> first;
    ValueEvent<int> second;
    Channel<int> lines;
    int line = 0;
    Start(HearingBoth(*this, first, second, [&] { return lines.Receive(line); }));
    CHECK((lines.TrySend(0) && lines.TrySend(0)));
    second.Raise(1);
    first.Raise(2);
    second.Raise(3);
    first.Raise(4);
    CHECK(Run() == "third@1 1@1 2@1 3@1 4@1 third@1");
    CHECK(Run() == "");
}

TEST_CASE_FIXTURE(World, "a part that never began listens too") {
    ValueEvent<int> event;
    bool once = true;
    SUBCASE("a wait that is over") {
        Start(HearingBoth(*this, event, event,
                          [&]() -> Yield { return detail::Exchange(once, false) ? Yield(Coroutine()) : Never(); }));
    }
    SUBCASE("a routine that ends at once") {
        Start(HearingBoth(*this, event, event,
                          [&]() -> Yield { return detail::Exchange(once, false) ? Yield(AtOnce([] {})) : Never(); }));
    }
    event.Raise(1);
    event.Raise(2);
    CHECK(Run(2) == "third@1 1@1 2@1");
}

TEST_CASE_FIXTURE(World, "raises are kept through a pause and for a nested routine, and any other wait discards them") {
    Event event;
    int turn = 0;
    const Coroutine nested = Start(Forever([&]() -> Yield { return After(event, "a"); }));
    Start(Forever([&]() -> Yield { return Say("b"), turn++ % 2 == 0 ? Yield(event) : nullptr; }));
    nested.Pause();
    for (int i = 0; i < 3; ++i) event.Raise();
    CHECK(Run(3) == "b0 b1 b2");
    nested.Resume();
    CHECK(Run() == "a4 a4 a4");
}

TEST_CASE_FIXTURE(World, "two loops that raise each other's events do not hang a frame") {
    Event ping;
    Event pong;
    int raises = 0;
    Start(Forever([&]() -> Yield { return ++raises, pong.Raise(), ping; }));
    Start(Forever([&]() -> Yield { return ++raises, ping.Raise(), pong; }));
    Run();
    CHECK(raises > 2);
    CHECK(raises < 10);
}

TEST_CASE_FIXTURE(World, "a value is not assigned for a waiter that is stopped before it resumes") {
    ValueEvent<int> event;
    int value = 0;
    const Coroutine it = Start(After(event.Into(value), "unreached"));
    event.Raise(1);
    it.Stop();
    CHECK(value == 0);
}

TEST_CASE_FIXTURE(World, "a Periodic that loses a race keeps its beat") {
    Periodic beat(0.1);
    Event event;
    std::size_t winner = 1;
    int beats = 0;
    Start(Forever([&]() -> Yield { return beats += winner == 0 ? 1 : 0, WhenAny(beat, event).Into(winner); }));
    for (int frame = 0; frame < 100; ++frame) event.Raise(), Run();
    CHECK(beats == 20);
}

TEST_CASE_FIXTURE(World, "a condition holds on the line after it, and a key of one frame is seen once") {
    bool key = false;
    int turn = 0;
    Start(Forever([&]() -> Yield {
        if (turn++ % 2 == 0) return WaitUntil([&] { return key; });
        return Say(key ? "down" : "up"), WaitForEndOfFrame();
    }));
    key = true;
    CHECK(Run() == "down1");
    key = false;
    CHECK(Run() == "");
    key = true;
    Start(After(WaitUntil([&] { return key; }), "now"));
    CHECK(log.Take() == "now2");
}

#if MOVENEXT_DETAIL_EXCEPTIONS

TEST_CASE_FIXTURE(World, "a stopped Task whose result is wanted is no success") {
    const auto slow = []() -> Task<int> {
        CO_BEGIN(Returns<int>)
        CO_YIELD(Never());
        CO_END
    };
    int result = 0;
    const Coroutine wanted = Start(slow().Into(result));
    const Coroutine discarded = Start(slow().Discard());
    const Coroutine joiner = Start(After(wanted, "unreached"));
    const Coroutine racer = Start(After(WhenAny(wanted, Never()), "unreached"));
    Start(After(discarded, "fine"));
    wanted.Stop();
    discarded.Stop();
    CHECK(Run() == "fine1");
    CHECK(wanted.Status() == CoroutineStatus::Stopped);
    CHECK(joiner.Why() == Cause::NoResult);
    CHECK(racer.Why() == Cause::NoResult);
}

TEST_CASE_FIXTURE(World, "a wait of one's own that is destroyed fails its waiter") {
    struct Animation : CustomYieldInstruction {
        bool KeepWaiting() override { return true; }
    };
    struct Download : AsyncOperation {};
    std::unique_ptr<Animation> animation(new Animation);
    std::unique_ptr<Download> download(new Download);
    const Coroutine waiters[] = {Start(After(*animation, "")), Start(After(WhenAny(animation.get(), Never()), "")),
                                 Start(After(*download, ""))};
    animation.reset();
    download.reset();
    CHECK(Run() == "");
    for (const Coroutine& each : waiters) CHECK(each.Why() == Cause::WaitDestroyed);
}

#endif

TEST_CASE("a checkpoint that cannot run is reported") {
    Cause reported = Cause::None;
    {
        Scheduler scheduler;
        scheduler.SetErrorHandler([&](const ErrorReport& report) { reported = report.cause; });
        scheduler.RequestCheckpoint([] {});
    }
    CHECK(reported == Cause::CheckpointLost);
}
