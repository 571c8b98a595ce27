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
    uptime_ms = 0;
    for (;;) Loop();
}
// NOLINTEND(misc-definitions-in-headers)

#endif
