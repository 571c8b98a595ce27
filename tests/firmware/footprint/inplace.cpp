// The same machine behind an InplaceEnumerator, whose type can be written down.
#include <movenext/iterators.hpp>

#include "hardware.hpp"

static movenext::InplaceEnumerator<bool, 8> Blink() {
    uint16_t since = 0;
    CO_BEGIN(bool, since)
    for (;;) {
        led = !led;
        while (static_cast<uint16_t>(uptime_ms - since) < 500) CO_YIELD(true);
        since = static_cast<uint16_t>(since + 500);
    }
    CO_END
}

auto blink = Blink();

void Loop() { blink.MoveNext(); }
