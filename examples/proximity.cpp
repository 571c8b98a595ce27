// A check that is too dear for every frame runs ten times a second, and allocates nothing as it goes.
#include <cmath>
#include <cstdlib>

#include "timeline.hpp"

using namespace movenext;

class Sentry : public Behaviour {
public:
    int checks = 0;

    Routine CheckProximity() {
        CO_BEGIN(Yield, this)
        for (;;) {
            ProximityCheck();
            CO_YIELD(WaitForSeconds(0.1));
        }
        CO_END
    }

private:
    void ProximityCheck() {
        ++checks;
        const double distance = std::abs(10 - 7 * Time());
        if (distance < 0.5) Print(GetScheduler(), "the enemy is near");
    }
};

// Sees every request that the library makes for memory.
struct Counting final : Allocator {
    void* Allocate(std::size_t bytes) noexcept override { return ++requests, std::malloc(bytes); }
    void Free(void* block, std::size_t /*bytes*/) noexcept override { std::free(block); }
    int requests = 0;
};

int main() {
    static Counting memory;
    SetAllocator(&memory);
    Scheduler scheduler;
    Attached<Sentry> sentry(scheduler);
    sentry.StartCoroutine(sentry.CheckProximity());
    for (int second = 0; second < 3; ++second) {
        sentry.checks = memory.requests = 0;
        RunFrames(scheduler, 50);
        Print(scheduler,
              std::to_string(sentry.checks) + " checks, " + std::to_string(memory.requests) + " allocations");
    }
}
