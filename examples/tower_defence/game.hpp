// A small tower-defence game that can be saved at any frame, patched, and rewound. With TOWER_DEFENCE_PATCHED it is
// version 1.1, which loads the saves of 1.0.
#ifndef MOVENEXT_EXAMPLES_TOWER_DEFENCE_GAME_HPP
#define MOVENEXT_EXAMPLES_TOWER_DEFENCE_GAME_HPP

#include <algorithm>
#include <cstdlib>
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>
#include <random>
#include <string>
#include <vector>

namespace tower_defence {

using namespace movenext;

constexpr int kRoadLength = 30;

struct Enemy;

// The waves, the cutscenes and the score. Members() is all that a save or a snapshot needs to know of a class.
struct Level : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("random", random);
        keep("enemies", enemies);
        keep("gold", gold);
        keep("lives", lives);
        keep("flashes", flashes);
        keep("curtain", curtain);
        keep("caption", caption);
        keep("choice", choice);
        keep("skip", skip);
        keep("bounties", bounties);
    }

    void Start() override {
        StartCoroutine(Campaign());
        StartCoroutine(Treasury());
    }

    Routine Campaign() {
        CO_BEGIN_WITH(Saveable, Yield, this)
        CO_FOREACH(wave, {1, 2, 3}) {
            CO_YIELD(WhenAny(Cutscene(wave), skip));
            CO_YIELD(Wave(wave));
        }
        caption = "the end";
        CO_END
    }

    Routine Cutscene(int wave) {
        int place = 0;
        bool too_slow = false;
        CO_BEGIN_WITH(Saveable, Yield, this, wave, place, too_slow)
        CO_TRY {
            CO_YIELD(Fade(curtain, 100));
            caption = "wave " + std::to_string(wave) + ": where shall the tower stand?";
            CO_YIELD(WithTimeout(choice.Into(place), 0.8).Into(too_slow));
            Build(too_slow ? kRoadLength - 8 : place);
            CO_YIELD(Fade(curtain, 0));
        } CO_FINALLY {  // so that a skip leaves the screen clear
            curtain = 0;
            caption.clear();
        } CO_END_TRY
        CO_END
    }

    static Routine Fade(int& percent, int target) {
        CO_BEGIN_WITH(Saveable, Yield, CO_REF(percent), target)
        while (percent != target) {
            percent += percent < target ? 25 : -25;
            CO_YIELD(nullptr);
        }
        CO_END
    }

    Routine Wave(int wave) {
        int spawned = 0;
        CO_BEGIN_WITH(Saveable, Yield, this, wave, spawned)
        for (spawned = 0; spawned < 2 + wave; ++spawned) {
            Spawn(wave + static_cast<int>(random() % 3));
            CO_YIELD(WaitForFrames(2 + static_cast<int>(random() % 4)));
        }
        CO_FOREACH(enemy, enemies) CO_YIELD(WaitForDestroy(enemy));
        enemies.clear();
        CO_END
    }

    // Counts the bounties in, one at a time, as a coin animation would.
    Routine Treasury() {
        int bounty = 0;
        CO_BEGIN_WITH(Saveable, Yield, this, bounty)
        for (;; gold += bounty) {
            CO_YIELD(bounties.Receive(bounty));
            CO_YIELD(WaitForFrames(4));
        }
        CO_END
    }

    void Build(int place);
    void Spawn(int health);

    std::minstd_rand random;
    std::vector<WeakRef<Enemy>> enemies;
    int gold = 0;
    int lives = 10;
    int flashes = 0;  // of the towers' muzzles, which only version 1.1 draws
    int curtain = 0;
    std::string caption;
    ValueEvent<int> choice;
    Event skip;
    Channel<int> bounties;
};

struct Enemy : Behaviour {
    explicit Enemy(Level& its_level, int its_health = 0) : level(its_level), health(its_health) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("health", health);
        keep("place", place);
    }

    void Start() override { StartCoroutine(March()); }

    Routine March() {
        CO_BEGIN_WITH(Saveable, Yield, this)
        for (; place < kRoadLength; ++place) CO_YIELD(nullptr);
        --level.lives;
        Destroy();
        CO_END
    }

    void Hit() {
        if (--health > 0) return;
        (void)level.bounties.TrySend(5);  // it is unbounded
        Destroy();
    }

    Level& level;  // it never changes, so it is not listed
    int health;
    int place = 0;
};

struct Bullet : Behaviour {
    explicit Bullet(int from = 0, const WeakRef<Enemy>& its_target = nullptr) : place(from), target(its_target) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("place", place);
        keep("target", target);
    }

    void Update() override {
        if (!target) return Destroy();
        place += std::max(-2, std::min(2, target->place - place));
        if (place != target->place) return;
        target->Hit();
        Destroy();
    }

    int place;
    WeakRef<Enemy> target;
};

struct Tower : Behaviour {
    explicit Tower(Level& its_level, int its_place = 0) : level(its_level), place(its_place) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("place", place);
        keep("target", target);
    }

    void Start() override { StartCoroutine(Guard()); }

    bool Aim() {
        const auto in_range = [this](const WeakRef<Enemy>& enemy) {
            return enemy && std::abs(enemy->place - place) < 7;
        };
        const auto found = std::find_if(level.enemies.begin(), level.enemies.end(), in_range);
        if (!in_range(target)) target = found != level.enemies.end() ? *found : nullptr;
        return static_cast<bool>(target);
    }

    // Version 1.1 adds a yield and a variable, renames another, and shortens the reload by the time of the flash.
    Routine Guard() {
#ifndef TOWER_DEFENCE_PATCHED
        int shots = 0;
        CO_BEGIN_WITH(Saveable, Yield, this, shots)
        for (;; ++shots) {
            while (!Aim()) CO_YIELD_AS("watch", WaitForEndOfFrame());
            GetScheduler().Create<Bullet>(place, target);
            CO_YIELD_AS("reload", WaitForSeconds(0.5));
        }
#else
        int volleys = 0;
        int brightness = 1;
        CO_BEGIN_WITH(Saveable, Yield, this, volleys, brightness)
        for (;; ++volleys) {
            while (!Aim()) CO_YIELD_AS("watch", WaitForEndOfFrame());
            GetScheduler().Create<Bullet>(place, target);
            level.flashes += brightness;
            CO_YIELD_AS("flash", WaitForSeconds(0.1));
            CO_YIELD_AS("reload", WaitForSeconds(0.4));
        }
#endif
        CO_END
    }

    Level& level;
    int place;
    WeakRef<Enemy> target;
};

inline void Level::Build(int place) { GetScheduler().Create<Tower>(*this, place); }
inline void Level::Spawn(int health) { enemies.emplace_back(GetScheduler().Create<Enemy>(*this, health)); }

struct Game {
    Game() {
        saves.AddObject("level", level);
        saves.AddClass<Enemy>("enemy", std::ref(level));
        saves.AddClass<Tower>("tower", std::ref(level));
        saves.AddClass<Bullet>("bullet");
#ifdef TOWER_DEFENCE_PATCHED
        saves.Migrate("tower.Guard").Rename("shots", "volleys").Add("brightness", 1);
#endif
        scheduler.StartTransient(Music());
    }

    // It plays on through every load and rewind.
    Routine Music() {
        Periodic bar(0.4);
        CO_BEGIN(Yield, this, bar)
        for (;; ++bars) CO_YIELD(bar);
        CO_END
    }

    int bars = 0;
    Scheduler scheduler;
    SaveRegistry saves{scheduler};
    Level& level = scheduler.Create<Level>();
};

}  // namespace tower_defence

#endif
