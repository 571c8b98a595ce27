// The scheduler with two timed routines. The RAM includes their buffer, which is just large enough.
#include <movenext/movenext.hpp>

#include "hardware.hpp"

using namespace movenext;

static Routine Blink() {
    CO_BEGIN(Yield)
    for (;;) {
        led = !led;
        CO_YIELD(WaitForMilliseconds(500));
    }
    CO_END
}

static Routine Darken() {
    CO_BEGIN(Yield)
    for (;;) {
        CO_YIELD(WaitForMilliseconds(1200));
        led = false;
    }
    CO_END
}

alignas(8) static unsigned char memory[128];
static BufferAllocator allocator(memory);
static Scheduler scheduler;
static bool started;

void Loop() {
    if (!started) {
        started = true;
        SetAllocator(&allocator);
        scheduler.StartCoroutine(Blink());
        scheduler.StartCoroutine(Darken());
    }
    scheduler.TickMilliseconds(uptime_ms);
}
