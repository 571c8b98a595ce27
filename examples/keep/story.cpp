// Lich Keep: the effects, the dialogue and the scenes.
#include <cstdio>
#include <movenext/worker.hpp>
#include <thread>

#include "actors.hpp"

World world;
Scheduler scheduler;
Input input;
std::function<void(std::function<void()>)> executor = [](std::function<void()> job) {
    std::thread(std::move(job)).detach();
};

void Log(const std::string& line) {
    if (!scheduler.IsReplaying()) std::printf("[%6.2f] %s\n", scheduler.Time(), line.c_str());
}

Routine Shake(float strength, double seconds) {
    CO_BEGIN_WITH(Saveable, Yield)
    const Vec2 origin = world.camera;
    CO_TRY {
        // NOLINTNEXTLINE(bugprone-float-loop-counter): it counts time
        for (float t = 0; t < seconds; t += static_cast<float>(this_coroutine::UnscaledDeltaTime())) {
            const double k = strength * (1 - t / seconds);
            world.camera = origin + Vec2{std::sin(t * 90), std::cos(t * 70)} * k;
            CO_YIELD(nullptr);
        }
    } CO_FINALLY {
        world.camera = origin;
    } CO_END_TRY
    CO_END
}

Routine HitStop(double scale, double seconds) {
    CO_BEGIN_WITH(Saveable, Yield)
    const HeldTimeScale slow(scheduler, scale);
    CO_YIELD(WaitForSecondsRealtime(seconds));
    CO_END
}

namespace {

Routine Say(const std::string& line) {
    CO_BEGIN_WITH(Saveable, Yield)
    world.text.clear();
    for (const char c : line) {
        world.text += c;
        CO_YIELD(WaitForSeconds(0.03));
        if (input.confirm) break;
    }
    world.text = line;
    Log("npc: " + line);
    CO_YIELD(nullptr);
    CO_WAIT_UNTIL(input.confirm);
    CO_END
}

Task<int> Ask(const std::string& question, std::vector<std::string> options) {
    CO_BEGIN_WITH(Saveable, Returns<int>)
    CO_YIELD(Say(question));
    for (size_t i = 0; i < options.size(); ++i) world.text += "  " + std::to_string(i + 1) + ": " + options[i];
    CO_WAIT_UNTIL(input.choice >= 0 && input.choice < static_cast<int>(options.size()));
    return input.choice;
    CO_END
}

Routine Talk() {
    CO_BEGIN_WITH(Saveable, Yield)
    CO_YIELD(Tween(world.panel, 1, 0.25, Ease::OutCubic));
    CO_YIELD(Say("The lich has taken the keep, traveller."));
    int answer = 0;
    CO_YIELD(Ask("Will you help?", {"Yes", "What's in it for me?", "No"}).Into(answer));
    switch (answer) {
    case 0:
        CO_YIELD(Say("Bless you."));
        break;
    case 1:
        world.player->inventory["gold"] += 50;
        CO_YIELD(Say("Take this gold, then."));
        break;
    default:
        CO_YIELD(Say("Coward."));
        world.panel = 0;
        return;
    }
    CO_YIELD(world.player->ShowInventory());
    CO_YIELD(Tween(world.panel, 0, 0.25));
    CO_END
}

struct Level {
    template <class Keep>
    void Members(Keep& keep) {
        keep("slimes", slimes);
        keep("archers", archers);
        keep("has_boss", has_boss);
    }
    std::vector<Vec2> slimes;
    std::vector<Vec2> archers;
    bool has_boss;
};

Level ReadLevel(const std::string& name) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return name == "keep" ? Level{{{300, 100}, {320, 380}}, {{500, 60}}, true} : Level{{}, {}, false};
}

Routine LoadScene(const std::string& name) {
    CO_BEGIN_WITH(Saveable, Yield)
    CO_YIELD(TweenRealtime(world.fade, 1, 0.3));
    for (Enemy* enemy : world.enemies) enemy->Destroy();
    world.enemies.clear();
    world.boss = nullptr;
    for (Bullet* bullet : world.pool) bullet->SetActive(false);
    Level level = {};
    CO_YIELD(RunOn(executor, ReadLevel, name).Into(level));
    for (const Vec2 at : level.slimes) world.enemies.push_back(&scheduler.Create<Slime>(at));
    for (const Vec2 at : level.archers) world.enemies.push_back(&scheduler.Create<Archer>(at));
    if (level.has_boss) world.enemies.push_back(world.boss = &scheduler.Create<Boss>(Vec2{480, 240}));
    Log("scene " + name);
    CO_YIELD(TweenRealtime(world.fade, 0, 0.3));
    CO_END
}

Routine PauseMenu() {
    CO_BEGIN_WITH(Saveable, Yield)
    while (true) {
        CO_WAIT_UNTIL(input.pause);
        const HeldTimeScale paused(scheduler, 0);
        Log("paused");
        CO_YIELD(TweenRealtime(world.menu, 1, 0.2, Ease::OutCubic));
        CO_WAIT_UNTIL(input.pause);
        CO_YIELD(TweenRealtime(world.menu, 0, 0.2, Ease::OutCubic));
        Log("resumed");
    }
    CO_END
}

Routine Combat() {
    CO_BEGIN_WITH(Saveable, Yield)
    while (world.boss->IsActive() && world.player->health > 0) {
        if (input.stun) world.boss->stunned.Raise();
        Enemy* target = From(world.enemies).FirstOrDefault([](const Enemy* each) { return each->health > 0; });
        if (input.attack && target != nullptr && world.menu == 0) {
            target->Hit();
            if (target->health > 0) scheduler.StartCoroutine(HitStop(0, 0.06));
        }
        CO_YIELD(nullptr);
    }
    CO_END
}

Routine Story() {
    CO_BEGIN_WITH(Saveable, Yield)
    CO_YIELD(LoadScene("village"));
    CO_YIELD(Talk());
    CO_YIELD(LoadScene("keep"));
    CO_YIELD(Combat());
    Log(world.player->health > 0 ? "victory" : "defeat");
    CO_END
}

}  // namespace

void StartGame() {
    world.player = &scheduler.Create<Player>();
    scheduler.StartCoroutine(PauseMenu());
    world.story = scheduler.StartCoroutine(Story());
}
