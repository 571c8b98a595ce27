// For random programs and every frame, the run that is restored is the run that was never interrupted.
#include "play.hpp"

#include <movenext/save.hpp>
#include <movenext/snapshot.hpp>

#include "common/refusal.hpp"
#include "forge.hpp"
#include "scratch.hpp"

using namespace movenext;
using testing::Play;

namespace {

constexpr int kFrames = 24;

// MOVENEXT_SEEDS asks for a longer run.
std::uint32_t Seeds(std::uint32_t usual) {
    const char* given = std::getenv("MOVENEXT_SEEDS");  // NOLINT(concurrency-mt-unsafe): one thread
    return given != nullptr ? static_cast<std::uint32_t>(std::stoul(given)) : usual;
}

// Element k is all that happens from frame k on.
std::vector<std::string> Futures(std::uint32_t seed) {
    Play play;
    play.Start(seed);
    std::vector<std::string> futures(kFrames + 1);
    for (std::size_t frame = 0; frame < kFrames; ++frame) {
        const std::string trace = play.Run(1);
        for (std::size_t k = 0; k <= frame; ++k) futures[k] += trace;
    }
    return futures;
}

struct SavedPlay : Play {
    SavedPlay() { AddTo(save); }
    SaveRegistry save{scheduler};
};

}  // namespace

TEST_CASE("a run restored from a snapshot of any frame is the same run") {
    for (std::uint32_t seed = 0; seed < Seeds(60); ++seed) {
        CAPTURE(seed);
        const std::vector<std::string> futures = Futures(seed);
        Play play;
        play.Start(seed);
        std::vector<Snapshot> snapshots;
        std::vector<Play::State> states;
        std::string watched;
        for (int frame = 0; frame < kFrames; ++frame) {
            snapshots.emplace_back(play.scheduler);
            states.push_back(play.state);
            watched += play.Run(1);
        }
        REQUIRE(watched == futures[0]);
        // Forwards and backwards, since 7 and 24 have no common factor.
        for (std::size_t i = 0; i < kFrames; ++i) {
            const std::size_t k = 7 * i % kFrames;
            CAPTURE(k);
            play.state = Play::State(states[k]);
            snapshots[k].Restore(play.scheduler);
            REQUIRE(play.Run(kFrames - static_cast<int>(k)) == futures[k]);
        }
    }
}

TEST_CASE("a run loaded from a file of any frame is the same run") {
    const testing::Scratch folder;
    for (std::uint32_t seed = 0; seed < Seeds(8); ++seed) {
        CAPTURE(seed);
        const std::vector<std::string> futures = Futures(seed);
        SavedPlay saved;
        saved.Start(seed);
        for (int k = 0; k < kFrames; ++k, saved.Run(1)) {
            CAPTURE(k);
            saved.save.Save(folder.Path("game"));
            SavedPlay loaded;
            if (k % 2 == 0) loaded.Start(seed + 1);
            loaded.save.Load(folder.Path("game"));
            REQUIRE(loaded.Run(kFrames - k) == futures[static_cast<std::size_t>(k)]);
        }
    }
}

TEST_CASE("a save that release 0.1.0 wrote loads whole, and runs") {
    SavedPlay play;
    play.save.Load(FIXTURES "/version1.json");
    CHECK(testing::Unseal(play.save.SaveText()) == testing::Unseal(testing::Contents(FIXTURES "/version1.json")));
    CHECK(play.Run(kFrames) == testing::Contents(FIXTURES "/version1.txt"));
}

// This shows that any two builds write the same save.
TEST_CASE("a save of formats 2 and 3 with every kind of wait loads, and goes on as the game that was saved") {
    const char* file = FIXTURES "/version2.json";
    SUBCASE("2") {}
    SUBCASE("3") { file = FIXTURES "/version3.json"; }
    SavedPlay unbroken;
    for (std::uint32_t seed = 186; seed < 194; ++seed) {
        unbroken.Start(seed);
        unbroken.Run(2);
    }
    SavedPlay loaded;
    loaded.save.LoadText(testing::Contents(file));
    CHECK(loaded.Run(20) == unbroken.Run(20));
}

// These seeds leave a coroutine in every kind of wait.
TEST_CASE("this build writes the very save that is kept") {
    SavedPlay play;
    for (std::uint32_t seed = 186; seed < 194; ++seed) {
        play.Start(seed);
        play.Run(2);
    }
    CHECK(nlohmann::json::parse(play.save.SaveText()) ==
          nlohmann::json::parse(testing::Contents(FIXTURES "/written.json")));
}

// A checksum stops damage, so this reseals each change: the loader's own checks must then hold.
TEST_CASE("a save with any one value replaced is refused whole, or runs") {
    SavedPlay play;
    play.Start(3);
    play.Run(5);
    const std::string before = play.save.SaveText();
    const nlohmann::json game = testing::Unseal(before);
    const nlohmann::json leaves = game.flatten();
    const nlohmann::json replacements[] = {0, 1, -1, nullptr, "Woken", 1U << 30U, false};
    std::size_t next = 0;
    std::size_t refused = 0;
    for (const auto& leaf : leaves.items()) {
        if (leaf.key().find("/routines") == 0) continue;
        CAPTURE(leaf.key());
        nlohmann::json forged = game;
        forged[nlohmann::json::json_pointer(leaf.key())] = replacements[next++ % 7];
        const Cause cause = testing::RefusalOf([&] { play.save.LoadText(testing::Seal(forged)); });
        if (cause == Cause::None) {
            play.Run(2);
            play.save.LoadText(before);
        } else {
            ++refused;
            REQUIRE((cause == Cause::BadSave || cause == Cause::SaveOutOfDate || cause == Cause::NotAdded));
            REQUIRE(play.save.SaveText() == before);
        }
    }
    CHECK(refused > next / 3);
}
