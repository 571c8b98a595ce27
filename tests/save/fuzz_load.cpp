// libFuzzer's way into the loader. `./dev fuzz` runs it.
#include <movenext/save.hpp>
#include <random>

#include "forge.hpp"
#include "market.hpp"
#include "play.hpp"
#include "stage.hpp"

using movenext::detail::Json;

namespace {

// A refused load must change nothing, and a game that was loaded must play.
template <class Play>
void LoadAndPlay(movenext::SaveRegistry& save, const std::string& text, Play play) {
    const std::string before = save.SaveText();
    try {
        save.LoadText(text);
    } catch (const movenext::Error&) {
        if (save.SaveText() != before) std::abort();
        return;
    }
    try {
        play();
    } catch (const movenext::Error& error) {
        if (error.Why() != movenext::Cause::BadTick) std::abort();
    }
}

void Load(const std::string& text) {
    testing::Play play;
    movenext::SaveRegistry save(play.scheduler);
    play.AddTo(save);
    play.Start(1);
    try {
        save.LoadText(text);
    } catch (const movenext::Error&) {
        if (play.scheduler.FrameCount() != 0 || play.state.handles[0].IsDone()) std::abort();
        return;
    }
    try {
        play.Run(4);
    } catch (const movenext::Error& error) {
        if (error.Why() != movenext::Cause::BadTick) std::abort();
    }
}

// The second version of the market loads the first one's saves through every kind of migration.
void LoadMarket(const std::string& text, int version) {
    testing::Market market(version);
    market.Start();
    market.Run(2);
    LoadAndPlay(market.save, text, [&] { market.Run(4); });
}

void LoadStage(const std::string& text) {
    testing::Stage stage(1);
    LoadAndPlay(stage.save, text, [&] {
        for (int frame = 0; frame < 4; ++frame) stage.Play(1, frame);
    });
}

void ListValues(Json& value, std::vector<Json*>& all) {
    all.push_back(&value);
    if (!value.is_structured()) return;
    for (Json& inner : value) ListValues(inner, all);
}

// Changes one value into a near or a far number, or into another of the file's values, or drops it.
void Mutate(Json& game, std::minstd_rand& dice) {
    std::vector<Json*> all;
    for (auto part = game.begin(); part != game.end(); ++part) {
        if (part.key() != "routines" || dice() % 4 == 0) ListValues(*part, all);
    }
    if (all.empty()) return;
    Json& value = *all[dice() % all.size()];
    const auto choice = dice() % 8;
    if (value.is_number_integer() && choice < 4) {
        value =
            choice == 0 ? (std::uint64_t{1} << dice() % 64) - dice() % 2 : value.get<std::uint64_t>() + dice() % 5 - 2;
    } else if (value.is_boolean() && choice < 6) {
        value = !value.get<bool>();
    } else if (value.is_structured() && !value.empty() && choice < 3) {
        value.erase(std::next(value.begin(), static_cast<std::ptrdiff_t>(dice() % value.size())));
    } else {
        Json* other = all[dice() % all.size()];
        for (int tries = 0;
             tries < 50 && choice != 7 && (other->type() != value.type() || other->size() != value.size()); ++tries) {
            other = all[dice() % all.size()];
        }
        value = Json(*other);
    }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    if (text.find("\"stage.cue\"") != std::string::npos) {
        LoadStage(text);
    } else if (text.find("\"till\"") == std::string::npos) {
        Load(text);
    } else {
        LoadMarket(text, 1);
        LoadMarket(text, 2);
    }
    return 0;
}

// Changed bytes seldom get past the checksum, so most changes are made to values, and sealed again.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    std::minstd_rand dice(seed);
    if (dice() % 8 == 0) return LLVMFuzzerMutate(data, size, room);
    try {
        Json game = testing::Unseal(std::string(data, data + size));
        if (game.is_object()) Mutate(game, dice);
        const std::string text = testing::Seal(game);
        if (text.size() > room) return size;
        std::copy(text.begin(), text.end(), data);
        return text.size();
    } catch (const movenext::Error&) {
        return LLVMFuzzerMutate(data, size, room);
    }
}
// NOLINTEND(readability-identifier-naming)
