// CheckProgram and CheckReplay. The first sees the whole program, so this is one of its own.
#include "keeping.hpp"

using namespace movenext;
using testing::CheckRefused;
using testing::KeptGame;

namespace {

enum class Mood { Idle, Fleeing };
enum class Side { Left, Right };
NLOHMANN_JSON_SERIALIZE_ENUM(Side, {{Side::Left, "left"}, {Side::Right, "right"}})

struct Walker : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("place", place);
        keep("mood", mood);
        keep("side", side);
    }
    void Start() override { StartCoroutine(Walk()); }
    Routine Walk() {
        CO_BEGIN_WITH(Saveable, Yield, this)
        for (;;) {
            CO_YIELD(nullptr);
            place += speed;
            CO_YIELD(nullptr);
            speed += acceleration;
        }
        CO_END
    }
    static Routine Hum() {
        CO_BEGIN(Yield)
        CO_YIELD(nullptr);
        CO_END
    }

    int place = 0;
    int speed = 1;
    Mood mood = Mood::Idle;
    Side side = Side::Left;
    static int acceleration;
};
int Walker::acceleration = 0;

struct Dust : Behaviour {};

TEST_CASE_FIXTURE(KeptGame, "the start-up check finds what is not running yet") {
    CheckRefused(Cause::CannotSave, "Walker has a Members(keep), and has not been added: call AddClass<Walker>(name)",
                 [&] { save.CheckProgram(); });
    save.AddClass<Walker>("walker");
    const std::vector<std::string> doubts = save.CheckProgram();
    REQUIRE(doubts.size() == 4);
    CHECK(doubts[0].find("Dust has not been added") == 0);
    CHECK(doubts[1].find("Hum at " __FILE__ ":33 is not Saveable") == 0);
    CHECK(doubts[2].find("enum Mood is saved by number") == 0);
    CHECK(doubts[3].find(R"(yields "nullptr" at lines 25, 27, which a patch could confuse)") != std::string::npos);

    scheduler.Create<Dust>().StartTransient(Walker::Hum());
    CHECK(save.CheckProgram() == doubts);
}

TEST_CASE_FIXTURE(KeptGame, "the replay check names the first member that differs") {
    save.AddClass<Walker>("walker");
    scheduler.Create<Walker>();
    int played = 0;
    const auto play = [&](int /*frame*/) { played += scheduler.IsReplaying() ? 0 : 1, Run(1); };
    save.CheckReplay(6, play);
    CHECK(played == 6);
    CHECK(scheduler.FrameCount() == 6);

    Walker::acceleration = 1;
    CheckRefused(Cause::CannotSave,
                 "frame 1 differs when it is played again after a load: variables.walker#0.place was",
                 [&] { save.CheckReplay(6, play); });
}

}  // namespace
