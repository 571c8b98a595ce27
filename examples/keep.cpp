// Lich Keep in a window. The game is in keep/, where it is written as in Unity, and is built with movenext_hoist.
#include <SDL.h>

#include <cstdio>

#include "keep/session.hpp"

namespace {

const char* const kHelp = "Arrows move, Enter talks, Space attacks, S stuns, P pauses, F5 saves, F9 loads";
const char* const kQuicksave = "keep-quicksave.json";

void Fill(SDL_Renderer* renderer, SDL_FRect area, SDL_Color colour, float alpha) {
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b,
                           static_cast<Uint8>(static_cast<float>(colour.a) * alpha));
    SDL_RenderFillRectF(renderer, &area);
}

void Draw(SDL_Window* window, SDL_Renderer* renderer) {
    const auto box = [renderer](Vec2 pos, float size, SDL_Color colour, float alpha) {
        const Vec2 at = (pos - world.camera - Vec2{320, 240}) * world.zoom + Vec2{320, 240};
        Fill(renderer, {at.x - size / 2, at.y - size / 2, size, size}, colour, alpha);
    };
    Fill(renderer, {0, 0, 640, 480}, {24, 20, 32, 255}, 1);
    if (world.boss != nullptr) box(world.boss->pos, 40 + 80 * world.boss->laser, {255, 60, 60, 90}, world.boss->laser);
    for (const Enemy* enemy : world.enemies)
        box(enemy->pos, enemy == world.boss ? 40 : 14, {255, 120, 80, 255}, enemy->alpha);
    for (const Bullet* bullet : world.pool) box(bullet->pos, 4, {255, 255, 80, 255}, bullet->IsActive() ? 1 : 0);
    box(world.player->pos, 16, {0, 255, 80, 255}, world.player->visible ? 1 : 0);
    Fill(renderer, {10, 10, 12 * static_cast<float>(world.player->health), 8}, {0, 255, 80, 255}, 1);
    Fill(renderer, {0, 480 - 60 * world.panel, 640, 60}, {60, 60, 120, 255}, 1);
    Fill(renderer, {0, 0, 640, 480}, {0, 0, 0, 255}, std::fmax(world.fade, world.menu / 2));
    SDL_SetWindowTitle(window, scheduler.IsReplaying() ? "Killcam" : world.panel > 0 ? world.text.c_str() : kHelp);
    SDL_RenderPresent(renderer);
}

// False when the player quits.
bool ReadKeys(Session& session, Input& pressed) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        const SDL_Keycode key = event.type == SDL_KEYDOWN && event.key.repeat == 0 ? event.key.keysym.sym : 0;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
        pressed.confirm |= key == SDLK_RETURN;
        pressed.attack |= key == SDLK_SPACE;
        pressed.stun |= key == SDLK_s;
        pressed.pause |= key == SDLK_p;
        if (key >= SDLK_1 && key <= SDLK_3) pressed.choice = key - SDLK_1;
        try {
            if (key == SDLK_F5) session.save.Save(kQuicksave), Log("saved");
            if (key == SDLK_F9) session.QuickLoad(kQuicksave), Log("loaded");
        } catch (const Error& error) {
            Log(error.what());
        }
    }
    const Uint8* const held = SDL_GetKeyboardState(nullptr);
    pressed.move = {static_cast<float>(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]),
                    static_cast<float>(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP])};
    return true;
}

}  // namespace

int main(int /*count*/, char** /*arguments*/) {
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(640, 480, 0, &window, &renderer) != 0) {
        (void)std::fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
        return 1;
    }
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    const auto show_for = [&](Uint32 milliseconds) {
        const Uint32 began = SDL_GetTicks();
        Draw(window, renderer);
        SDL_Delay(milliseconds - SDL_min(SDL_GetTicks() - began, milliseconds));
    };
    Session session;
    StartGame();
    for (Input pressed; !world.story.IsDone() && ReadKeys(session, pressed); pressed = Input()) {
        session.Play(pressed);
        show_for(16);
    }
    if (world.story.IsDone()) session.Killcam([&] { show_for(32); });
    SDL_Quit();
}
