// A timer and a pin that the compiler cannot see through, and a main loop as Arduino has.
#ifndef MOVENEXT_TESTS_FIRMWARE_FOOTPRINT_HARDWARE_HPP
#define MOVENEXT_TESTS_FIRMWARE_FOOTPRINT_HARDWARE_HPP

#include "../../../examples/firmware/cortex_m/board.h"

// NOLINTBEGIN(misc-definitions-in-headers): each of these programs is one file
static volatile uint32_t uptime_ms;
static volatile bool led;

// Never inlined, so that what lasts from call to call must be in RAM, and is counted.
__attribute__((noinline)) static void Loop();

int Run() {
#ifdef CHANGES  // a second build, which shows that the program works
    int changes = 0;
    for (uptime_ms = 0; uptime_ms < 2000; uptime_ms = uptime_ms + 1) {
        const bool before = led;
        Loop();
        changes += led != before ? 1 : 0;
    }
    return changes == CHANGES ? 0 : 1;
#else
    uptime_ms = 0;
    for (;;) Loop();
#endif
}
// NOLINTEND(misc-definitions-in-headers)

#endif
