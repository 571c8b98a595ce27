// What the others are measured against: it reads the timer and writes the pin.
#include "hardware.hpp"

void Loop() { led = static_cast<uint8_t>(milliseconds) != 0; }
