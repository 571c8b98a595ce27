// What a restore or a load does to all that is no part of the game's state.
#include "keeping.hpp"

using namespace movenext;
using testing::KeptGame;

namespace {
namespace lasting {

Routine Music(int& beats) {
    CO_BEGIN(Yield, CO_REF(beats))
    for (;; ++beats) CO_YIELD(nullptr);
    CO_END
}

struct Level : Behaviour {
    explicit Level(int* its_beats) : beats(*its_beats) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("starts", starts);
    }
    void Start() override {
        ++starts;
        StartTransient(Music(beats));
    }
    int& beats;
    int starts = 0;
};

TEST_CASE("a transient routine that Start() began runs exactly once after a restore or a load") {
    int beats = 0;
    KeptGame game;
    WeakRef<Level> level = game.scheduler.Create<Level>(&beats);
    game.save.AddClass<Level>("level", &beats);
    game.save.AddVariable("level", level);
    const auto before_its_start = game.KeepBySnapshot();
    game.Run(1);
    const auto bring_back = game.Keep();
    const auto beats_in_a_frame = [&] { return game.Run(1), beats = 0, game.Run(1), beats; };
    bring_back();
    CHECK(beats_in_a_frame() == 1);
    level->Destroy();
    bring_back();
    CHECK(beats_in_a_frame() == 1);
    before_its_start();
    CHECK(beats_in_a_frame() == 1);
    CHECK(level->starts == 1);
}

Routine PauseMenu(Scheduler& scheduler, bool holds) {
    CO_BEGIN(Yield, CO_REF(scheduler), holds, CO_LOCAL(HeldTimeScale, pause))
    holds ? void(pause = HeldTimeScale(scheduler, 0)) : scheduler.SetTimeScale(0);
    CO_YIELD(WaitForSecondsRealtime(1));
    if (!holds) scheduler.SetTimeScale(1);
    CO_END
}

TEST_CASE("the time scale of a transient routine is not saved") {
    for (const bool holds : {false, true}) {
        KeptGame paused;
        KeptGame loaded;
        paused.scheduler.StartTransient(PauseMenu(paused.scheduler, holds));
        const std::string saved = paused.save.SaveText();
        loaded.save.LoadText(saved);
        loaded.Run(1);
        CHECK(loaded.scheduler.DeltaTime() == 0.125);
        paused.save.LoadText(saved);
        paused.Run(1);
        CHECK(paused.scheduler.DeltaTime() == 0);
        paused.Run(9);
        CHECK(paused.scheduler.DeltaTime() == 0.125);
    }
}

Routine Link(Event& packet) {
    bool silent = false;
    CO_BEGIN(Yield, CO_REF(packet), silent)
    CO_YIELD(WithTimeout(packet, WaitForSecondsRealtime(2)).Into(silent));
    CO_END
}

TEST_CASE_FIXTURE(KeptGame, "transient routines skip the frames of a replay") {
    Event packet;
    int beats = 0;
    const Coroutine link = scheduler.StartTransient(Link(packet));
    const Coroutine music = scheduler.StartTransient(Music(beats));
    int frames = 0;
    for (; !link.IsDone(); ++frames) {
        const auto bring_back = KeepBySnapshot();
        Run(1);
        bring_back();
        scheduler.SetReplaying(true);
        CHECK(scheduler.IsReplaying());
        Run(1);
        scheduler.SetReplaying(false);
    }
    CHECK(frames == 16);
    CHECK(beats == 16);
    music.Stop();
}

Routine Timed(std::string& order, char name, double limit) {
    bool late = false;
    CO_BEGIN(Yield, CO_REF(order), name, limit, late)
    CO_YIELD(WithTimeout(WaitForSeconds(9), limit).Into(late));
    order += name;
    CO_END
}

Routine Overlay(Coroutine watched) {
    bool late = false;
    CO_BEGIN(Yield, watched, late)
    CO_YIELD(WithTimeout(WaitForEnd(watched), 0.005).Into(late));
    CO_END
}

TEST_CASE_FIXTURE(KeptGame, "a transient routine does not change the game's order") {
    std::string order;
    Start(Timed(order, 'A', 0.010));
    scheduler.StartTransient(Overlay(Start(Timed(order, 'B', 0.015))));
    Run(1);
    CHECK(order == "AB");
}

struct Bullet : Behaviour {
    explicit Bullet(int* its_alive) : alive(++*its_alive) {}
    ~Bullet() override { --alive; }
    int& alive;
};

struct Gunner : Behaviour {
    explicit Gunner(int* its_alive) : alive(its_alive) {}
    void Start() override {
        RegisterRoutine("idle", [this] { return Music(beats); });
    }
    void Update() override { last = &GetScheduler().Create<Bullet>(alive); }
    int* alive;
    int beats = 0;
    Bullet* last = nullptr;
};

TEST_CASE("a restore ends what the game has created since, and its names, but not what the host has") {
    int alive = 0;
    KeptGame game;
    auto& gunner = game.scheduler.Create<Gunner>(&alive);
    const auto bring_back = game.KeepBySnapshot();
    game.Run(3);
    const WeakRef<Bullet> of_the_host = game.scheduler.Create<Bullet>(&alive);
    const WeakRef<Bullet> of_the_game = gunner.last;
    bring_back();
    CHECK((of_the_host && !of_the_game));
    gunner.last->Destroy();  // by hand, as a program that copies its own world does
    game.scheduler.SetErrorHandler([](const ErrorReport& report) { FAIL_CHECK(report.message); });
    game.Run(1);
    CHECK(alive == 2);
}

struct Captive : Rewindable {
    template <class Keep>
    void Members(Keep& /*keep*/) {}
    Event freed;
};

Routine Await(Event& event) {
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(event))
    CO_TRY {
        CO_YIELD(event);
    } CO_CATCH(const Error&) {
    } CO_END_TRY
    CO_END
}

TEST_CASE_FIXTURE(KeptGame, "a snapshot that is held leaves no waiter hanging") {
    auto& captive = scheduler.Create<Captive>();
    const Coroutine waiter = Start(Await(captive.freed));
    const Snapshot snapshot(scheduler);
    captive.Destroy();
    Run(1);
    CHECK(waiter.IsDone());
}

}  // namespace lasting
}  // namespace
