// What the others are measured against.
#include "hardware.hpp"

void Loop() { led = true; }
