// Two LEDs blink at their own rates on an Arduino Uno, with no delay() and no heap.
// Write the single header beside this sketch: ./dev single-header examples/firmware/blink/movenext.hpp
#include "movenext.hpp"

// A lambda, because C++11 lets only a lambda deduce its return type. Each step yields whether the LED is lit.
auto Blink = [](uint16_t on_ms, uint16_t off_ms) {
    uint16_t since = 0;
    CO_BEGIN(bool, on_ms, off_ms, since)
    since = millis();
    for (;;) {
        while (uint16_t(millis() - since) < on_ms) CO_YIELD(true);
        since += on_ms;
        while (uint16_t(millis() - since) < off_ms) CO_YIELD(false);
        since += off_ms;
    }
    CO_END
};

const uint8_t kRedPin = 13;
const uint8_t kGreenPin = 12;

auto red = Blink(100, 400);
auto green = Blink(330, 330);

void setup() {
    pinMode(kRedPin, OUTPUT);
    pinMode(kGreenPin, OUTPUT);
}

void loop() {
    if (red.MoveNext()) digitalWrite(kRedPin, red.Current());
    if (green.MoveNext()) digitalWrite(kGreenPin, green.Current());
}
