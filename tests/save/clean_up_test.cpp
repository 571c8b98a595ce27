// Coroutines that are in their clean-up are state like any other.
#include "keeping.hpp"

using namespace movenext;
using testing::KeptGame;

namespace {
namespace cleaning {

unsigned Mix(unsigned dice, unsigned salt) {
    dice = (dice ^ (dice >> 15U) ^ salt) * 0x9E3779B1U + 1;
    return dice ^ (dice >> 13U);
}

struct Stage;

struct Actor : Behaviour {
    explicit Actor(Stage* its_stage) : stage(*its_stage) {}
    template <class Keep>
    void Members(Keep& /*keep*/) {}

    Routine Act(unsigned dice, int depth);
    Routine Step(unsigned dice, int depth);
    Task<int> Ask(unsigned dice);
    void Say(const char* word, unsigned number);

    Stage& stage;
};

// It outlives the scheduler, whose end runs finally blocks.
struct Props {
    std::string trace;
    std::vector<WeakRef<Actor>> actors;
    std::vector<Coroutine> handles;
    Event cue;
};

struct Stage : Props, KeptGame {
    explicit Stage(unsigned seed) {
        scheduler.SetErrorHandler([this](const ErrorReport& report) { trace += report.message + std::string(" "); });
        save.AddClass<Actor>("actor", this);
        save.AddVariable("trace", trace);
        save.AddVariable("actors", actors);
        save.AddVariable("handles", handles);
        save.AddVariable("cue", cue);
        for (unsigned i = 0; i < 3; ++i) {
            actors.emplace_back(scheduler.Create<Actor>(this));
            handles.push_back(actors[i]->StartCoroutine(actors[i]->Act(Mix(seed, i), 2)));
        }
    }

    void Play(unsigned seed, int frame) {
        const unsigned dice = Mix(seed, static_cast<unsigned>(frame) + 100);
        const size_t which = dice / 16 % 3;
        if (dice % 16 < 2) handles[which].Stop();
        if (dice % 16 == 2 && actors[which]) handles[which] = actors[which]->StopGracefully(0.4);
        if (dice % 16 == 3 && actors[which]) actors[which]->DestroyGracefully(0.4);
        if (dice % 16 == 4) handles[which].IsPaused() ? handles[which].Resume() : handles[which].Pause();
        if (dice % 16 > 11) cue.Raise();
        Run(1);
        for (const Coroutine& each : handles) trace += std::to_string(static_cast<int>(each.Status()));
        trace += std::to_string(scheduler.DeltaTime()) + '\n';
    }
};

void Actor::Say(const char* word, unsigned number) { stage.trace += word + std::to_string(number % 100) + ' '; }

Task<int> Actor::Ask(unsigned dice) {
    CO_BEGIN_WITH(Saveable, Returns<int>, this, dice)
    CO_TRY {
        CO_YIELD(nullptr);
        CO_YIELD(Return(static_cast<int>(dice % 100)));
    } CO_FINALLY {
        CO_YIELD(WaitForFrames(2));
        Say("asked", dice);
    } CO_END_TRY
    CO_END
}

Routine Actor::Step(unsigned dice, int depth) {
    int answer = 0;
    size_t winner = 0;
    CO_BEGIN_WITH(Saveable, Yield, this, dice, depth, answer, winner)
    CO_SWITCH(dice % (depth > 0 ? 8U : 4U)) {
    CO_CASE(0U):
        CO_YIELD(WaitForSeconds(0.2));
        break;
    CO_CASE(1U):
        CO_YIELD(Ask(dice).Into(answer));
        break;
    CO_CASE(2U):
        CO_YIELD(WhenAny(stage.cue, WaitForFrames(3)).Into(winner));
        break;
    CO_CASE(3U):
        CO_USING(HeldTimeScale, slow, GetScheduler(), 0.5) {
            CO_YIELD(nullptr);
        } CO_END_USING
        break;
    CO_CASE(4U):
        CO_YIELD(WhenAny(Act(Mix(dice, 1), depth - 1), Act(Mix(dice, 2), depth - 1), WaitForFrames(2)).Into(winner));
        break;
    CO_CASE(5U):
        CO_YIELD(WhenAll(Act(Mix(dice, 1), depth - 1), Ask(dice).Into(answer)));
        break;
    CO_CASE(6U):
        CO_YIELD_FROM(Act(Mix(dice, 1), depth - 1));
        break;
    CO_DEFAULT:
        CO_YIELD(Act(Mix(dice, 1), depth - 1));
    }
    Say("step", static_cast<unsigned>(answer) + static_cast<unsigned>(winner));
    CO_END
}

Routine Actor::Act(unsigned dice, int depth) {
    int turn = 0;
    CO_BEGIN_WITH(Saveable, Yield, this, dice, depth, turn)
    for (turn = 0; turn < 2; ++turn) {
        dice = Mix(dice, 7);
        CO_TRY {
            CO_YIELD(Step(Mix(dice, 3), depth));
            if (dice % 5 == 0) continue;
            if (dice % 5 == 1) break;
            if (dice % 5 == 2) CO_BREAK;
        } CO_FINALLY {
            Say("leaving", dice);
            CO_TRY {
                CO_YIELD(Step(Mix(dice, 4), depth > 0 ? depth - 1 : 0));
            } CO_FINALLY {
                if (dice % 3 == 0) CO_YIELD(nullptr);
                Say("left", dice);
            } CO_END_TRY
        } CO_END_TRY
        Say("next", dice);
    }
    CO_END
}

TEST_CASE("a run that is saved or rewound at any frame of its clean-ups is the same run") {
    const char* const wanted = std::getenv("MOVENEXT_SEEDS");
    const unsigned seeds = wanted != nullptr ? static_cast<unsigned>(std::stoul(wanted)) : 12;
    const int frames = 16;
    int stopping = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        Stage unbroken(seed);
        for (int frame = 0; frame < frames; ++frame) unbroken.Play(seed, frame);

        Stage rewound(seed);
        Stage loaded(seed);
        for (int frame = 0; frame < frames; ++frame) {
            CAPTURE(frame);
            const Snapshot snapshot(rewound.save);
            for (int ahead = 0; ahead < 3; ++ahead) rewound.Play(seed + 1, frame + ahead);
            snapshot.Restore(rewound.scheduler);
            rewound.Play(seed, frame);

            const std::string saved = loaded.save.SaveText();
            stopping += saved.find("\"stopping\"") != std::string::npos ? 1 : 0;
            loaded.Play(seed + 1, frame);
            loaded.save.LoadText(saved);
            const std::string again = loaded.save.SaveText();
            if (again != saved) FAIL(nlohmann::json::diff(nlohmann::json::parse(again), nlohmann::json::parse(saved)));
            loaded.Play(seed, frame);
        }
        REQUIRE(rewound.trace == unbroken.trace);
        REQUIRE(loaded.trace == unbroken.trace);
    }
    CHECK(stopping > static_cast<int>(seeds));
}

Routine Fail(bool is_caught) {
    CO_BEGIN_WITH(Saveable, Yield, is_caught)
    CO_TRY {
        if (is_caught) throw std::invalid_argument("caught");
        throw std::runtime_error("in flight");
    } CO_CATCH(const std::invalid_argument&) {
        CO_YIELD(nullptr);
    } CO_FINALLY {
        CO_YIELD(nullptr);
    } CO_END_TRY
    CO_END
}

TEST_CASE("a save with an exception in flight is refused") {
    for (const bool is_caught : {false, true}) {
        KeptGame game;
        game.scheduler.SetErrorHandler([](const ErrorReport& /*report*/) {});
        game.Start(Fail(is_caught));
        game.CheckNotSaved("with an exception in flight: try in a later frame");
        game.Run(1);
        CHECK(game.save.CheckText(game.save.SaveText()).empty());
    }
}

}  // namespace cleaning
}  // namespace
