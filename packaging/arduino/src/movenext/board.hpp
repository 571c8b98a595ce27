// The board's clocks, and its lightest sleep.
#ifndef MOVENEXT_ARDUINO_BOARD_HPP
#define MOVENEXT_ARDUINO_BOARD_HPP

#ifdef __AVR__
#include <avr/sleep.h>
#endif

namespace movenext {

// A clock for Timed<>, StepPeriod<> and StepAll<>: waits of up to 24 days.
struct Millis {
    static uint32_t Now() { return millis(); }
};

// The same in half the RAM and less flash: waits of up to 32 seconds.
struct ShortMillis {
    static uint16_t Now() { return static_cast<uint16_t>(millis()); }
};

// Microseconds: waits of up to 35 minutes.
struct Micros {
    static uint32_t Now() { return micros(); }
};

// Idles the processor until an interrupt. That of millis() comes within a millisecond or so.
inline void SleepUntilInterrupt() {
#if defined(__AVR__)
    set_sleep_mode(SLEEP_MODE_IDLE);
    sleep_mode();
#elif defined(ARDUINO_ARCH_SAMD) || defined(ARDUINO_ARCH_SAM) || defined(ARDUINO_ARCH_RENESAS)
    __asm__ volatile("wfi" ::: "memory");
#else
    delay(1);  // other cores have no steady tick, or a system that must run meanwhile
#endif
}

}  // namespace movenext

#endif
