// Plays the tower-defence game with a scripted player, and prints the screen after each frame.
//
//     tower_defence              the whole game
//     tower_defence save PREFIX  the same, saving every frame to PREFIX1, PREFIX2 ...
//     tower_defence load FILE    the rest of the game, from that save
//     tower_defence rewind       the whole game, going back eight frames and replaying them at every frame
//     tower_defence check        prints nothing if the game has listed all of its state
#include <deque>
#include <iostream>

#include "tower_defence/game.hpp"

using namespace tower_defence;

namespace {

constexpr std::uint64_t kFrames = 190;

// The player answers the first cutscene, lets the second time out, and skips the third.
void RunFrame(Game& game) {
    game.scheduler.Tick(0.1);
    const std::string& caption = game.level.caption;
    if (caption.find("wave 1") == 0) game.level.choice.Raise(10);
    if (caption.find("wave 3") == 0) game.level.skip.Raise();
}

void Draw(const Game& game) {
    const Level& level = game.level;
    std::string road(kRoadLength + 1, '.');
    for (const WeakRef<Enemy>& enemy : level.enemies) {
        if (enemy) road[static_cast<std::size_t>(enemy->place)] = static_cast<char>('0' + enemy->health);
    }
    std::cout << "frame " << game.scheduler.FrameCount() << ' ' << road << " gold " << level.gold << ", lives "
              << level.lives << ", curtain " << level.curtain << ' ' << level.caption << '\n';
}

void RewindAndReplay(Game& game, std::deque<Snapshot>& window) {
    window.front().Restore(game.scheduler);
    game.scheduler.SetReplaying(true);
    for (Snapshot& snapshot : window) {
        snapshot = Snapshot(game.saves);
        RunFrame(game);
    }
    game.scheduler.SetReplaying(false);
    if (window.size() == 8) window.pop_front();
}

void Play(const std::string& mode, const std::string& path) {
    Game game;
    game.saves.CheckProgram();
    if (mode == "check") return game.saves.CheckReplay(kFrames, [&](int /*frame*/) { RunFrame(game); });
    if (mode == "load") {
        for (const std::string& change : game.saves.Load(path)) std::cout << "# " << change << '\n';
    }
    std::deque<Snapshot> window;
    while (game.scheduler.FrameCount() < kFrames) {
        if (mode == "rewind") window.emplace_back(game.saves);
        RunFrame(game);
        if (mode == "rewind") RewindAndReplay(game, window);
        if (mode == "save") game.saves.Save(path + std::to_string(game.scheduler.FrameCount()));
        Draw(game);
    }
    std::cout << "# " << game.level.flashes << " flashes, " << game.bars << " bars of music\n";
}

}  // namespace

int main(int argc, char** argv) try {
    const std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "save" || mode == "load" ? argc != 3 : argc != (mode == "rewind" || mode == "check" ? 2 : 1)) {
        std::cerr << "usage: tower_defence [save PREFIX | load FILE | rewind | check]\n";
        return 2;
    }
    Play(mode, argv[argc - 1]);
} catch (const Error& error) {
    std::cerr << "tower_defence: " << error.what() << '\n';
    return 1;
}
