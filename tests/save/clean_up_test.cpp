// Coroutines that are in their clean-up are state like any other.
#include "keeping.hpp"
#include "scratch.hpp"
#include "stage.hpp"

using namespace movenext;
using testing::KeptGame;
using testing::Stage;

namespace {
namespace cleaning {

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

TEST_CASE("a save of format 4 loads whole, and goes on as the game that was saved") {
    Stage unbroken(223);
    for (int frame = 0; frame < 3; ++frame) unbroken.Play(223, frame);
    const std::string kept = testing::Contents(FIXTURES "/version4.json");
    Stage loaded(0);
    CHECK(loaded.save.LoadText(kept).empty());
    CHECK(nlohmann::json::parse(loaded.save.SaveText()) == nlohmann::json::parse(kept));
    for (Stage* stage : {&unbroken, &loaded}) {
        for (int frame = 3; frame < 16; ++frame) stage->Play(223, frame);
    }
    CHECK(loaded.trace == unbroken.trace);
}

Routine Hasty(int& steps) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(steps))
    CO_TRY {
        CO_YIELD(WaitUntil([] { return true; }));
        CO_YIELD(WaitForSeconds(10));
    } CO_FINALLY {
        CO_YIELD(WaitUntil([] { return true; }));
        ++steps;
    } CO_END_TRY
    CO_END
}

TEST_CASE_FIXTURE(KeptGame,
                  "a coroutine that a condition has just resumed waits a frame for the next, as it would have") {
    int steps = 0;
    Coroutine hasty = Start(Hasty(steps));
    save.AddVariable("steps", steps);
    save.AddVariable("hasty", hasty);
    const auto bring_back = Keep();
    Run(2);
    bring_back();
    hasty.Stop();
    CHECK(steps == 0);
    Run(1);
    CHECK(steps == 1);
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
