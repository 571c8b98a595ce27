// Lich Keep: the player, the bullets and the enemies. The coroutines are written as in C#, and the build hoists them.
#ifndef KEEP_ACTORS_HPP
#define KEEP_ACTORS_HPP

#include <map>
#include <movenext/query.hpp>

#include "world.hpp"

struct Player : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("pos", pos);
        keep("health", health);
        keep("inventory", inventory);
        keep("blink", blink);
        keep("visible", visible);
    }
    Vec2 pos = {100, 240};
    int health = 12;
    std::map<std::string, int> inventory = {{"bomb", 1}, {"herb", 2}, {"key", 1}};
    Coroutine blink;
    bool visible = true;

    void Update() override { pos = pos + input.move * (150 * DeltaTime()); }
    void Hurt() {
        if (!blink.IsDone()) return;
        Log("player hurt, " + std::to_string(--health) + " left");
        blink = StartCoroutine([this]() -> Routine {
            CO_BEGIN_WITH(Saveable, Yield)
            for (int i = 0; i < 6; ++i) {
                visible = !visible;
                CO_YIELD(WaitForSeconds(0.1));
            }
            CO_END
        }());
    }
    Routine ShowInventory() {
        CO_BEGIN_WITH(Saveable, Yield)
        for (auto& item : inventory) {
            const std::string line = item.first + " x" + std::to_string(item.second);
            Log("inventory: " + line);
            CO_YIELD(WaitForSecondsRealtime(0.2));
        }
        CO_END
    }
};

struct Bullet : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("pos", pos);
    }
    Vec2 pos = {0, 0};

    void Fire(Vec2 from, Vec2 velocity) {
        pos = from;
        SetActive(true);
        StartCoroutine(Fly(velocity));
    }
    Routine Fly(Vec2 velocity) {
        CO_BEGIN_WITH(Saveable, Yield)
        const double dies = Time() + 2.5;
        while (Time() < dies) {
            pos = pos + velocity * DeltaTime();
            if (Length(pos - world.player->pos) < 12) {
                world.player->Hurt();
                break;
            }
            CO_YIELD(nullptr);
        }
        SetActive(false);
        CO_END
    }
};

inline void Shoot(Vec2 from, Vec2 velocity) {
    Bullet* bullet = From(world.pool).FirstOrDefault([](const Bullet* each) { return !each->IsActive(); });
    if (bullet == nullptr) world.pool.push_back(bullet = &scheduler.Create<Bullet>());
    bullet->Fire(from, velocity);
}

struct Enemy : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("pos", pos);
        keep("health", health);
        keep("alpha", alpha);
    }
    Vec2 pos;
    int health = 2;
    float alpha = 1;

    explicit Enemy(Vec2 at) : pos(at) {}
    void Start() override { StartCoroutine(Think()); }
    virtual Routine Think() = 0;
    virtual Routine Die() {
        CO_BEGIN_WITH(Saveable, Yield)
        CO_YIELD(Tween(alpha, 0, 0.4));
        SetActive(false);
        CO_END
    }
    void Hit() {
        if (health <= 0) return;
        if (--health > 0) return;
        StopAllCoroutines();
        StartCoroutine(Die());
    }
};

struct Slime : Enemy {
    using Enemy::Enemy;
    Routine Think() override {
        CO_BEGIN_WITH(Saveable, Yield)
        while (true) {
            const Vec2 target = pos + Unit(world.player->pos - pos) * 30;
            CO_YIELD(Tween(pos, target, 0.3, Ease::OutCubic));
            CO_YIELD(WaitForSeconds(0.5));
        }
        CO_END
    }
};

struct Archer : Enemy {
    using Enemy::Enemy;
    Routine Think() override {
        CO_BEGIN_WITH(Saveable, Yield)
        while (true) {
            CO_YIELD(WaitForSeconds(1.5));
            Shoot(pos, Unit(world.player->pos - pos) * 200);
        }
        CO_END
    }
};

enum class Attack : unsigned char { Ring, Charge, Laser };
NLOHMANN_JSON_SERIALIZE_ENUM(Attack, {{Attack::Ring, "ring"}, {Attack::Charge, "charge"}, {Attack::Laser, "laser"}})

struct Boss : Enemy {
    template <class Keep>
    void Members(Keep& keep) {
        Enemy::Members(keep);
        keep("phase", phase);
        keep("laser", laser);
        keep("stunned", stunned);
    }
    int phase = 1;
    float laser = 0;
    Event stunned;

    explicit Boss(Vec2 at) : Enemy(at) { health = 12; }
    Routine Ring(int count) {
        CO_BEGIN_WITH(Saveable, Yield)
        for (int wave = 0; wave < 3; ++wave) {
            for (int i = 0; i < count; ++i) {
                const float angle = 6.2832F * static_cast<float>(i) / static_cast<float>(count);
                Shoot(pos, Vec2{std::cos(angle), std::sin(angle)} * 220);
                CO_YIELD(WaitForSeconds(0.03));
            }
            CO_YIELD(WaitForSeconds(0.3));
        }
        CO_END
    }
    Routine Charge() {
        CO_BEGIN_WITH(Saveable, Yield)
        const Vec2 home = pos;
        CO_YIELD(Tween(pos, world.player->pos, 0.5, Ease::InQuad));
        if (Length(pos - world.player->pos) < 20) world.player->Hurt();
        CO_YIELD(Tween(pos, home, 0.8, Ease::OutCubic));
        CO_END
    }
    Routine Laser() {
        CO_BEGIN_WITH(Saveable, Yield)
        CO_TRY {
            Log("laser on");
            CO_YIELD(Tween(laser, 1, 0.3));
            CO_YIELD(WaitForSeconds(2));
        } CO_FINALLY {
            CO_YIELD(Tween(laser, 0, 0.5));  // fade out, even when stunned
            Log("laser off");
        } CO_END_TRY
        CO_END
    }
    Routine Perform(Attack attack) {
        CO_BEGIN_WITH(Saveable, Yield)
        switch (attack) {
        case Attack::Ring:
            CO_YIELD(Ring(4 * phase));
            break;
        case Attack::Charge:
            CO_YIELD(Charge());
            break;
        case Attack::Laser:
            CO_YIELD(Laser());
            break;
        }
        CO_END
    }
    Routine Think() override {
        CO_BEGIN_WITH(Saveable, Yield)
        while (true) {
            std::vector<Attack> pattern = {Attack::Laser, Attack::Ring};
            if (phase > 1) pattern.push_back(Attack::Charge);
            for (const Attack attack : pattern) {
                int winner = 0;
                CO_YIELD(WhenAny(Perform(attack), stunned).Into(winner));
                if (winner == 1) {
                    Log("boss stunned");
                    CO_YIELD(WaitForSeconds(1));
                }
                if (phase == 1 && health <= 6) {
                    Log("phase " + std::to_string(++phase));
                    CO_YIELD(WhenAll(Shake(8, 0.5), Tween(world.zoom, 1.2F, 0.5, Ease::OutCubic)));
                    break;
                }
            }
        }
        CO_END
    }
    Routine Die() override {
        CO_BEGIN_WITH(Saveable, Yield)
        CO_YIELD(HitStop(0.2, 1));
        CO_YIELD(Enemy::Die());
        CO_END
    }
};

#endif
