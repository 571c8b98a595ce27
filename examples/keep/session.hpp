// Lich Keep: the quicksave and the killcam.
#ifndef KEEP_SESSION_HPP
#define KEEP_SESSION_HPP

#include <deque>

#include "actors.hpp"

struct Session {
    Session() {
        save.AddVariable("world", world);
        save.AddClass<Player>("player");
        save.AddClass<Bullet>("bullet");
        save.AddClass<Slime>("slime", Vec2());
        save.AddClass<Archer>("archer", Vec2());
        save.AddClass<Boss>("boss", Vec2());
    }
    void Play(const Input& pressed) {
        // Only while there is a fight: the loading of a level cannot be rewound.
        if (world.boss != nullptr && (clips.empty() || clips.back().second.size() == 60))
            clips.emplace_back(Snapshot(save), std::vector<Input>());
        if (clips.size() > 3) clips.pop_front();
        if (!clips.empty()) clips.back().second.push_back(pressed);
        input = pressed;
        scheduler.Tick(1.0 / 60);
    }
    void QuickLoad(const std::string& path) {
        save.Load(path);
        clips.clear();
    }
    // Plays the last two or three seconds again, and so ends where it began.
    void Killcam(const std::function<void()>& draw) {
        if (clips.empty()) return;
        clips.front().first.Restore(scheduler);
        scheduler.SetReplaying(true);
        for (const auto& clip : clips) {
            for (const Input& pressed : clip.second) input = pressed, scheduler.Tick(1.0 / 60), draw();
        }
        scheduler.SetReplaying(false);
    }

    SaveRegistry save{scheduler};                               // Save(path) is the quicksave
    std::deque<std::pair<Snapshot, std::vector<Input>>> clips;  // each a second long
};

#endif
