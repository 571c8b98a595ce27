// The guard in an SDL2 window, with the hero on the arrow keys.
#ifndef MOVENEXT_EXAMPLES_GUARD_WINDOW_HPP
#define MOVENEXT_EXAMPLES_GUARD_WINDOW_HPP

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <algorithm>
#include <set>

#include "guard.hpp"

class GuardWindow {
public:
    static constexpr int kPixelsPerUnit = 25;

    GuardWindow() : guard(scheduler_, kWaypoints[0]) {
        guard.hero = &hero;
        if (SDL_Init(SDL_INIT_VIDEO) != 0) return;
        window_ = SDL_CreateWindow("MoveNext: the guard (arrow keys move the hero)", SDL_WINDOWPOS_CENTERED,
                                   SDL_WINDOWPOS_CENTERED, Pixels(kLevelWidth), Pixels(kLevelHeight), 0);
        if (window_ != nullptr) renderer = SDL_CreateRenderer(window_, -1, 0);
    }
    GuardWindow(const GuardWindow&) = delete;
    GuardWindow& operator=(const GuardWindow&) = delete;
    ~GuardWindow() {
        if (renderer != nullptr) SDL_DestroyRenderer(renderer);
        if (window_ != nullptr) SDL_DestroyWindow(window_);
        SDL_Quit();
    }

    // The phases are called one by one, so as to draw after the late update. False once the user has quit.
    bool RunFrame(double seconds) {
        if (!ReadInput()) return false;
        scheduler_.BeginFrame(seconds);
        scheduler_.RunFixedUpdate();
        MoveHero(5 * seconds);
        scheduler_.RunUpdate();
        scheduler_.RunAfterUpdate();
        scheduler_.RunLateUpdate();
        Draw();
        scheduler_.RunEndOfFrame();
        return true;
    }

    static int Pixels(double units) { return static_cast<int>(std::lround(units * kPixelsPerUnit)); }

private:
    bool ReadInput() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) return false;
            if (event.type == SDL_KEYDOWN) keys_.insert(event.key.keysym.sym);
            if (event.type == SDL_KEYUP) keys_.erase(event.key.keysym.sym);
        }
        return keys_.count(SDLK_ESCAPE) == 0;
    }

    double Held(SDL_Keycode key) const { return keys_.count(key) != 0 ? 1 : 0; }

    void MoveHero(double stride) {
        const Point goal = {hero.x + Held(SDLK_RIGHT) - Held(SDLK_LEFT), hero.y + Held(SDLK_DOWN) - Held(SDLK_UP)};
        hero = MoveTowards(hero, goal, stride);
        hero = {std::min(std::max(hero.x, 0.0), kLevelWidth), std::min(std::max(hero.y, 0.0), kLevelHeight)};
    }

    void Disc(Point centre, double radius, SDL_Color colour) const {
        SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
        const int r = Pixels(radius);
        for (int y = -r; y <= r; ++y) {
            const int half = static_cast<int>(std::sqrt(r * r - y * y));
            const SDL_Rect row = {Pixels(centre.x) - half, Pixels(centre.y) + y, 2 * half + 1, 1};
            SDL_RenderFillRect(renderer, &row);
        }
    }

    void Draw() const {
        SDL_SetRenderDrawColor(renderer, 24, 28, 36, 255);
        SDL_RenderClear(renderer);
        Disc(guard.position, kSight, {44, 52, 66, 255});
        for (int i = 0; i < kWaypointCount; ++i) {
            const Point from = kWaypoints[i];
            const Point to = kWaypoints[(i + 1) % kWaypointCount];
            Disc(from, i == guard.waypoint ? 0.35 : 0.2, {130, 140, 160, 255});
            SDL_RenderDrawLine(renderer, Pixels(from.x), Pixels(from.y), Pixels(to.x), Pixels(to.y));
        }
        const bool chasing = guard.activity == Guard::Activity::Chasing;
        Disc(guard.position, 0.6, chasing ? SDL_Color{235, 80, 70, 255} : SDL_Color{240, 200, 80, 255});
        Disc(hero, 0.5, {90, 200, 250, 255});
    }

    movenext::Scheduler scheduler_;
    SDL_Window* window_ = nullptr;
    std::set<SDL_Keycode> keys_;

public:
    SDL_Renderer* renderer = nullptr;  // null if there is no display: see SDL_GetError()
    Point hero = {28, 8};
    movenext::Attached<Guard> guard;
};

#endif
