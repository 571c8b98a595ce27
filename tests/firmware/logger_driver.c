// Runs the Logger sketch in simavr for 70 s, past a wrap of its clock, and plays its modem, button and pulses.
// It prints what the modem sees, and fails if the sensor drifts, the bus has two users or a pulse is lost.
#include <string.h>

#include "simulated_uno.h"

enum { kButton = 1 << 2, kPulse = 1 << 3, kPower = 8, kSensor = 9, kFlash = 10, kLed = 13 };
enum { kReportUntilMs = 21500, kEndMs = 70000 };

// What the modem answers in each session, to "AT" and to "AT+CSQ". Later sessions go as the first.
static const char* const kAnswers[][2] = {
    {"OK\r\n", "+CSQ: 17\r\nOK\r\n"},
    {NULL, NULL},  // it is silent
    {NULL, NULL},  // and the button cancels this session during a command
    {NULL, NULL},  // and this one while the modem starts
    {"RING\r\nOK\r\n", "ERROR\r\n"},
};
static const unsigned kPressesMs[] = {9700, 12800};

static int sessions, samples, stores, pulses, selected;
static double first_sample_ms, worst_lateness_ms, lateness_ms;
static const char* answer;

static void Fail(const char* why) {
    Report(why);
    exit(1);
}

static void OnLine(const char* line) {
    if (NowMs() < kReportUntilMs) Report(line);
    const int session = sessions <= (int)(sizeof kAnswers / sizeof *kAnswers) ? sessions - 1 : 0;
    if (strncmp(line, "AT", 2) == 0) answer = kAnswers[session][line[2] != '\0'];
}

// simavr also tells of a write that changes nothing.
static int Changed(int* last, uint32_t level) {
    const int changed = *last != (int)level;
    *last = (int)level;
    return changed;
}

static void OnPower(avr_irq_t* irq, uint32_t level, void* unused) {
    static int last;
    if (!Changed(&last, level)) return;
    sessions += last;
    if (NowMs() < kReportUntilMs) Report(last ? "power on" : "power off");
}

static void OnLed(avr_irq_t* irq, uint32_t level, void* unused) {
    static int last;
    if (Changed(&last, level) && last) Report("LED on");
}

static void OnSelect(avr_irq_t* irq, uint32_t level, void* count) {
    static int last[2];
    if (!Changed(&last[count == &samples], level)) return;
    selected += level ? 1 : -1;
    if (selected > 1) Fail("two devices are on the bus");
    if (!level) return;
    if (count == &samples) {
        if (samples == 0) first_sample_ms = NowMs();
        lateness_ms = NowMs() - first_sample_ms - 100.0 * samples;
        if (lateness_ms > worst_lateness_ms) worst_lateness_ms = lateness_ms;
        if (lateness_ms < -2 || lateness_ms > 34) Fail("a sample is off its beat by more than one write to flash");
    }
    ++*(int*)count;
}

int main(int count, char** arguments) {
    Load(count, arguments);
    WatchPin(kPower, OnPower, NULL);
    WatchPin(kLed, OnLed, NULL);
    WatchPin(kSensor, OnSelect, &samples);
    WatchPin(kFlash, OnSelect, &stores);

    for (unsigned ms = 0; ms < kEndMs; RunUntil(++ms)) {
        uint8_t levels = kButton;
        for (size_t i = 0; i < sizeof kPressesMs / sizeof *kPressesMs; ++i) {
            if (ms - kPressesMs[i] < 60) levels = 0;
        }
        // A pulse each second, and one burst that would keep the bus from the sensor if a lock were not fair.
        if (ms % 1000 == 490 || (ms - 30000 < 24 && ms % 4 == 0)) levels |= kPulse, ++pulses;
        SetInputsOfPortD(kButton | kPulse, levels);
        if (answer != NULL && ms % 10 == 0) Send(answer), answer = NULL;
    }

    if (samples != kEndMs / 100 || lateness_ms > 2) Fail("the sensor has drifted");
    if (stores != pulses) Fail("a pulse was not stored");
    printf("the latest of %d samples was %.1f ms late, and the last %.1f\n", samples, worst_lateness_ms, lateness_ms);
    printf("asleep %u per mille\n", (unsigned)(1000 * cycles_asleep / avr->cycle));
    return 0;
}
