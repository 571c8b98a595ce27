#include "guard_window.hpp"

#include <chrono>
#include <cstdio>

int main() {
    GuardWindow window;
    if (window.renderer == nullptr) {
        (void)std::fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
        return 1;
    }
    using Clock = std::chrono::steady_clock;
    for (Clock::time_point last = Clock::now(), now = last;; last = now, now = Clock::now()) {
        if (!window.RunFrame(std::chrono::duration<double>(now - last).count())) return 0;
        SDL_RenderPresent(window.renderer);
        SDL_Delay(10);
    }
}
