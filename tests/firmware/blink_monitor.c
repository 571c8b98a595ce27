// Linked beside the blink sketch: checks when its two pins change, from the pin-change interrupt.
#include <Arduino.h>

#include "board.h"

enum { kRed = _BV(PB5), kGreen = _BV(PB4), kSlackMs = 2 };

static const struct {
    uint16_t ms;
    uint8_t lit;
} kChanges[] = {
    {0, kRed},     {0, kRed | kGreen}, {100, kGreen}, {330, 0},  {500, kRed},    {600, 0},
    {660, kGreen}, {990, 0},           {1000, kRed},  {1100, 0}, {1320, kGreen}, {1500, kRed | kGreen},
};

// Arduino's main() calls this before setup().
void initVariant(void) {
    PCMSK0 = kRed | kGreen;
    PCICR = _BV(PCIE0);
}

ISR(PCINT0_vect) {
    static uint8_t seen, lit;
    if ((PINB & (kRed | kGreen)) == lit) return;  // simavr also interrupts when a pin's direction changes
    lit = PINB & (kRed | kGreen);
    const uint32_t now = millis();
    if (lit != kChanges[seen].lit || now - kChanges[seen].ms > kSlackMs) {
        Print("a wrong change at ms ");
        PrintNumber(now);
        Print("\n");
        Exit(1);
    }
    if (++seen == sizeof kChanges / sizeof *kChanges) Exit(0);
}
