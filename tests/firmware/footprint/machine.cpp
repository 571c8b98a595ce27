// One blinking machine, held in a global as a sketch would hold it.
#include <movenext/iterators.hpp>

#include "hardware.hpp"

auto blink = [] {
    uint16_t since = 0;
    CO_BEGIN(bool, since)
    for (;;) {
        led = !led;
        while (static_cast<uint16_t>(uptime_ms - since) < 500) CO_YIELD(true);
        since = static_cast<uint16_t>(since + 500);
    }
    CO_END
}();

void Loop() { blink.MoveNext(); }
