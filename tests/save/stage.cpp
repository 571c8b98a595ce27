// The save in fixtures/ was made by these routines, so they must keep their yields and fields: add new ones beside.
#include "stage.hpp"

using namespace movenext;

namespace testing {

struct Actor : Behaviour {
    explicit Actor(Stage* its_stage) : stage(*its_stage) {}
    template <class Keep>
    void Members(Keep& /*keep*/) {}

    static unsigned Mix(unsigned dice, unsigned salt) {
        dice = (dice ^ (dice >> 15U) ^ salt) * 0x9E3779B1U + 1;
        return dice ^ (dice >> 13U);
    }

    Routine Act(unsigned dice, int depth);
    Routine Step(unsigned dice, int depth);
    Routine Use(unsigned& count);
    Task<int> Ask(unsigned dice);
    void Say(const char* word, unsigned number);

    Stage& stage;
};

Stage::Stage(unsigned seed) {
    scheduler.SetErrorHandler([this](const ErrorReport& report) { trace += report.name + std::string("! "); });
    save.AddClass<Actor>("actor", this);
    save.AddObject("stage", *this);
    props["hat"] = props["same hat"] = std::make_shared<Prop>();
    favourite = props["hat"].get();
    favourite->inside.reset(new unsigned(seed));
    for (unsigned i = 0; i < 3; ++i) {
        actors[i] = scheduler.Create<Actor>(this);
        handles[i] = actors[i]->StartCoroutine(actors[i]->Act(Actor::Mix(seed, i), 2));
    }
}

void Stage::Play(unsigned seed, int frame) {
    const unsigned dice = Actor::Mix(seed, static_cast<unsigned>(frame) + 100);
    const size_t which = dice / 16 % 3;
    if (dice % 16 < 2) handles[which].Stop();
    if (dice % 16 == 2 && actors[which]) handles[which] = actors[which]->StopGracefully(0.4);
    if (dice % 16 == 3 && actors[which]) actors[which]->DestroyGracefully(0.4);
    if (dice % 16 == 4) handles[which].IsPaused() ? handles[which].Resume() : handles[which].Pause();
    if (dice % 16 > 11) cue.Raise();
    scheduler.Tick(0.125);
    for (const Coroutine& each : handles) trace += std::to_string(static_cast<int>(each.Status()));
    trace += std::to_string(scheduler.DeltaTime()) + '\n';
}

void Actor::Say(const char* word, unsigned number) { stage.trace += word + std::to_string(number % 100) + ' '; }

Routine Actor::Use(unsigned& count) {
    CO_BEGIN_WITH(Saveable, Yield, this, CO_REF(count))
    CO_YIELD(WaitForSeconds(0.1));
    Say("used", ++count);
    CO_END
}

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
    depth = std::min(depth, 2);  // the fuzzer forges it
    CO_SWITCH(dice % (depth > 0 ? 8U : 4U)) {
    CO_CASE(0U):
        if (stage.favourite == nullptr) break;
        CO_FOREACH(use, stage.favourite->uses) CO_YIELD(Use(use));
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
        CO_YIELD(WhenAny(Act(Mix(dice, 1), std::max(depth, 1) - 1), Act(Mix(dice, 2), std::max(depth, 1) - 1),
                         WaitForFrames(2))
                     .Into(winner));
        break;
    CO_CASE(5U):
        CO_YIELD(WhenAll(Act(Mix(dice, 1), std::max(depth, 1) - 1), Ask(dice).Into(answer)));
        break;
    CO_CASE(6U):
        CO_YIELD_FROM(Act(Mix(dice, 1), std::max(depth, 1) - 1));
        break;
    CO_DEFAULT:
        CO_YIELD(Act(Mix(dice, 1), std::max(depth, 1) - 1));
    }
    Say("step", static_cast<unsigned>(answer) + static_cast<unsigned>(winner));
    CO_END
}

Routine Actor::Act(unsigned dice, int depth) {
    int turn = 0;
    CO_BEGIN_WITH(Saveable, Yield, this, dice, depth, turn)
    for (turn = 0; turn == 0 || turn == 1; ++turn) {
        dice = Mix(dice, 7);
        CO_TRY {
            CO_YIELD(Step(Mix(dice, 3), depth));
            if (dice % 5 == 0) continue;
            if (dice % 5 == 1) break;
            if (dice % 5 == 2) CO_BREAK;
        } CO_FINALLY {
            Say("leaving", dice);
            CO_TRY {
                CO_YIELD(Step(Mix(dice, 4), std::max(depth, 1) - 1));
            } CO_FINALLY {
                if (dice % 3 == 0) CO_YIELD(nullptr);
                Say("left", dice);
            } CO_END_TRY
        } CO_END_TRY
        Say("next", dice);
    }
    CO_END
}

}  // namespace testing
