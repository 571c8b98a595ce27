// Runs the Shell sketch in simavr, and plays its user: a bouncing button on pin 2, and lines on the serial port.
// It prints what the sketch does, with the time to the nearest 10 ms. The last line is how long an idle loop() takes.
#include "simulated_uno.h"

enum { kPinC = 0x26, kButtonBit = 2, kIdleFromMs = 10, kIdleToMs = 110, kEndMs = 1550 };
enum { kDown, kUp, kSend };

static const struct {
    unsigned ms;
    int action;
    const char* text;
} kScript[] = {
    {110, kDown, NULL},
    {113, kUp, NULL},  // too short to be a press
    {200, kDown, NULL},
    {203, kUp, NULL},
    {205, kDown, NULL},  // a press that bounces
    {300, kUp, NULL},
    {400, kSend, "r200\n"},
    {520, kSend, "f3\n"},
    {1030, kSend, "r5"},  // a line that stalls
    {1400, kSend, "a line that is longer than the buffer\n"},
};

static unsigned long loops;

static void OnLine(const char* line) { Report(line); }

static void OnPin(avr_irq_t* irq, uint32_t level, void* name) {
    char event[32];
    snprintf(event, sizeof event, "%s %s", (const char*)name, level != 0 ? "high" : "low");
    if (avr->cycle > kCyclesPerMs * kIdleFromMs) Report(event);
}

static void OnLoop(avr_t* board, avr_io_addr_t address, uint8_t value, void* unused) { ++loops; }

static void SetButton(uint8_t level) { SetInputsOfPortD(1 << kButtonBit, level << kButtonBit); }

int main(int count, char** arguments) {
    Load(count, arguments);
    WatchPin(12, OnPin, "pin 12");
    WatchPin(13, OnPin, "pin 13");
    avr_register_io_write(avr, kPinC, OnLoop, NULL);

    SetButton(1);
    RunUntil(kIdleFromMs);
    loops = 0;
    RunUntil(kIdleToMs);
    const double idle_ns = (kIdleToMs - kIdleFromMs) * 1e6 / (double)loops;

    for (size_t i = 0; i < sizeof kScript / sizeof *kScript; ++i) {
        RunUntil(kScript[i].ms);
        if (kScript[i].action != kSend) SetButton(kScript[i].action == kUp);
        if (kScript[i].action == kSend) Send(kScript[i].text);
    }
    RunUntil(kEndMs);
    printf("idle %.0f ns\n", idle_ns);
    return 0;
}
