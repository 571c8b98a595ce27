// Plays Lich Keep with no window, from a script.
//   keep_headless                    plays it, and shows that the killcam ends where it began
//   keep_headless save FILE FRAME    plays up to that frame, and saves
//   keep_headless load FILE          plays on from there
//   keep_headless check              saves, loads and replays each frame
#include <cstdio>
#include <cstdlib>

#include "session.hpp"

namespace {

Input Scripted(long frame) {
    Input pressed;
    pressed.confirm = frame % 50 == 0;
    pressed.choice = frame % 70 == 0 ? 1 : -1;
    pressed.attack = frame % 45 == 0;
    pressed.stun = frame % 200 == 0;
    pressed.pause = frame == 700 || frame == 760;
    return pressed;
}

long NextFrame() { return static_cast<long>(scheduler.FrameCount()) + 1; }

void PlayTo(Session& session, long last) {
    while (!world.story.IsDone() && NextFrame() <= last) session.Play(Scripted(NextFrame()));
}

int Run(const std::vector<std::string>& words) {
    const std::string mode = words.empty() ? "" : words[0];
    executor = [](const std::function<void()>& job) { job(); };
    Session session;
    StartGame();
    if (mode == "save" && words.size() == 3) {
        PlayTo(session, std::stol(words[2]));
        session.save.Save(words[1]);
        return 0;
    }
    if (mode == "check") {
        for (const std::string& doubt : session.save.CheckProgram()) std::puts(doubt.c_str());
        const auto play = [](int /*frame*/) { input = Scripted(NextFrame()), scheduler.Tick(1.0 / 60); };
        // The talk and the fight. A level cannot be saved while it loads.
        PlayTo(session, 30);
        session.save.CheckReplay(300, play);
        PlayTo(session, 400);
        session.save.CheckReplay(900, play);
        return 0;
    }
    if (mode == "load" && words.size() == 2) session.QuickLoad(words[1]);
    PlayTo(session, 4000);
    const std::string before = session.save.SaveText();
    int frames = 0;
    session.Killcam([&frames] { ++frames; });
    const bool is_exact = frames > 0 && session.save.SaveText() == before;
    Log(is_exact ? "the killcam ends where it began" : "the killcam went astray");
    return is_exact ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        return Run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        (void)std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
