// Saves of events, channels, transient routines and checkpoints.
#include "market.hpp"

#include "common/refusal.hpp"
#include "scratch.hpp"

using namespace movenext;
using testing::Market;

TEST_CASE("a game of events and channels goes on the same from a save of any frame") {
    std::string all_saves;
    for (int frame = 0; frame < 24; ++frame) {
        CAPTURE(frame);
        Market from(1);
        from.Start();
        from.Run(frame);
        const std::string saved = from.save.SaveText();
        all_saves += saved;
        Market to(1);
        to.Start();
        to.Run(23 - frame);
        CHECK(to.save.LoadText(saved).empty());
        CHECK(to.save.SaveText() == saved);
        CHECK(to.Run(12) == from.Run(12));

        Market next(2);
        CHECK(!next.save.LoadText(saved).empty());
        const std::string future = next.Run(12);
        CHECK(future.find("anew") != std::string::npos);
        CHECK(future.find("begged") == std::string::npos);
    }
    for (const char* key : {"event", "send", "receive", "destruction", "held", "member"}) {
        CAPTURE(key);
        CHECK(all_saves.find('"' + std::string(key) + "\":") != std::string::npos);
    }
}

TEST_CASE("a save of format 2 loads whole, and is migrated") {
    Market same(1);
    CHECK(same.save.Load(FIXTURES "/market.json").empty());
    const auto game = [](const std::string& text) { return text.substr(text.find("\"game\"")); };
    CHECK(game(same.save.SaveText()) == game(testing::Contents(FIXTURES "/market.json")));
    Market next(2);
    next.save.Load(FIXTURES "/market.json");
    CHECK(next.Run(8).find("tipped") != std::string::npos);
}

TEST_CASE("a checkpoint saves at the frame's end, and a load leaves a transient routine running") {
    struct Music {
        static Routine Play(int& beats) {
            CO_BEGIN(Yield, CO_REF(beats))
            for (;; ++beats) CO_YIELD(WaitForFrames(2));
            CO_END
        }
    };
    int beats = 0;
    Market market(1);
    market.Start();
    market.scheduler.StartTransient(Music::Play(beats));
    std::string saved;
    market.scheduler.RequestCheckpoint([&] { saved = market.save.SaveText(); });
    market.scheduler.Tick(0.1);
    market.Run(0);
    const std::string future = market.Run(4);
    market.save.LoadText(saved);
    CHECK(market.Run(4) == future);
    CHECK(beats == 4);
}
