// Lich Keep: what all of the game shares.
#ifndef KEEP_WORLD_HPP
#define KEEP_WORLD_HPP

#include <cmath>
#include <functional>
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>
#include <movenext/tween.hpp>
#include <string>
#include <vector>

using namespace movenext;

struct Vec2 {
    template <class Keep>
    void Members(Keep& keep) {
        keep("x", x);
        keep("y", y);
    }
    float x;
    float y;
};
inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator*(Vec2 a, double k) { return {a.x * static_cast<float>(k), a.y * static_cast<float>(k)}; }
inline float Length(Vec2 a) { return std::sqrt(a.x * a.x + a.y * a.y); }
inline Vec2 Unit(Vec2 a) { return Length(a) > 0 ? a * (1 / Length(a)) : Vec2{1, 0}; }

// What the player does in one frame.
struct Input {
    Vec2 move = {0, 0};
    bool confirm = false;
    bool attack = false;
    bool stun = false;
    bool pause = false;
    int choice = -1;
};

struct Player;
struct Bullet;
struct Enemy;
struct Boss;

struct World {
    template <class Keep>
    void Members(Keep& keep) {
        keep("camera", camera);
        keep("zoom", zoom);
        keep("fade", fade);
        keep("text", text);
        keep("panel", panel);
        keep("menu", menu);
        keep("player", player);
        keep("pool", pool);
        keep("enemies", enemies);
        keep("boss", boss);
        keep("story", story);
    }
    Vec2 camera = {0, 0};
    float zoom = 1;
    float fade = 1;
    std::string text;
    float panel = 0;
    float menu = 0;
    Player* player = nullptr;
    std::vector<Bullet*> pool;
    std::vector<Enemy*> enemies;
    Boss* boss = nullptr;
    Coroutine story;
};

extern World world;
extern Scheduler scheduler;
extern Input input;

// Runs the loading of a level. It starts a thread, which a test replaces so that each run takes as many frames.
extern std::function<void(std::function<void()>)> executor;

// Prints a line, unless the frame has been played before.
void Log(const std::string& line);

Routine Shake(float strength, double seconds);
Routine HitStop(double scale, double seconds);
void StartGame();

#endif
