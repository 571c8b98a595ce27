// A data logger that sleeps: an AT modem that a button can cancel, a 100 ms sensor, pulses from an interrupt, and a
// bus that the sensor and the flash memory share. A local does not survive a wait, so variables are members.
#include <MoveNext.h>
using namespace movenext;
using Clock = ShortMillis;  // 16 bits are enough for waits of up to 32 s
const uint8_t POWER = 8, CS_SENSOR = 9, CS_FLASH = 10, LED = 13, BUTTON = 2, PULSE = 3;

enum Reply : uint8_t { Silent, Ok, Failed } reply;
int signalLevel;
struct Listener : Resumable<> {  // reads the modem's lines
    char text[24] = {}; uint8_t length = 0;
    void Step() { CO_BEGIN_STEP() for (;;) {
        CO_WAIT_UNTIL(Serial.available());
        const char c = Serial.read();
        if (c != '\n') { if (c != '\r' && length < 23) text[length++] = c; continue; }
        text[length] = 0; length = 0;
        if (!strcmp_P(text, PSTR("OK"))) reply = Ok;
        else if (!strcmp_P(text, PSTR("ERROR"))) reply = Failed;
        else if (!strcmp_P(text, PSTR("RING"))) Serial.println(F("# ring"));
        else if (!strncmp_P(text, PSTR("+CSQ:"), 5)) signalLevel = atoi(text + 5);
    } CO_END }
} listener;
struct Command : Resumable<>, Timed<Clock> {  // tries four times, and waits longer after each failure
    const __FlashStringHelper* text = nullptr; uint8_t attempt = 0;
    void Step() { CO_BEGIN_STEP() for (attempt = 0; attempt < 4; ++attempt) {
        reply = Silent;
        Serial.println(text);
        CO_WAIT_FOR(300, reply != Silent);
        if (reply == Ok) CO_BREAK;
        CO_DELAY(100 << attempt);
    } CO_END }
};
struct Session : Resumable<>, Timed<Clock> {
    Command command;
    void Step() { CO_BEGIN_STEP() CO_TRY {
        digitalWrite(POWER, HIGH); CO_DELAY(200);
        command.text = F("AT"); CO_RUN(command);
        if (reply != Ok) CO_BREAK;
        command.text = F("AT+CSQ"); CO_RUN(command);
    } CO_FINALLY { digitalWrite(POWER, LOW); } CO_END_TRY CO_END }  // also when the session loses its race
};
struct Press : Resumable<>, Timed<Clock> {
    void Step() { CO_BEGIN_STEP()
        CO_WAIT_UNTIL(digitalRead(BUTTON));
        do { CO_WAIT_UNTIL(!digitalRead(BUTTON)); CO_DELAY(20); } while (digitalRead(BUTTON));
    CO_END }
};
struct Modem : Resumable<>, Timed<Clock> {
    Session session; Press press; uint8_t winner = 0;
    void Step() { CO_BEGIN_STEP() for (;;) {
        CO_RACE(winner, session, press);
        Serial.println(winner == 1 ? F("# cancelled") : reply == Ok ? F("# session ok") : F("# session failed"));
        CO_DELAY(3000);
    } CO_END }
} modem;
StepMutex bus; InterruptQueue<uint16_t, 8> pulses;
struct Sensor : Resumable<>, Timed<Clock> {
    StepPeriod<Clock> period; unsigned count = 0;
    void Step() { CO_BEGIN_STEP() for (;;) {
        CO_WAIT_UNTIL(period.IsDue(100));
        CO_LOCK(bus) { digitalWrite(CS_SENSOR, HIGH); CO_DELAY(2); analogRead(A0); digitalWrite(CS_SENSOR, LOW); } CO_END_LOCK
        if (count++ % 50 == 0) { Serial.print(F("# sample ")); Serial.println(count - 1); }
    } CO_END }
} sensor;
struct Store : Resumable<>, Timed<Clock> {
    uint16_t stamp = 0;
    void Step() { CO_BEGIN_STEP() for (;;) {
        CO_WAIT_UNTIL(pulses.Pop(stamp));
        CO_LOCK(bus) { digitalWrite(CS_FLASH, HIGH); CO_DELAY(30); digitalWrite(CS_FLASH, LOW); } CO_END_LOCK
    } CO_END }
} store;
struct Animation : Resumable<>, Timed<Clock> {
    uint8_t i = 0;
    void Step() { CO_BEGIN_STEP() for (i = 0; i < 6; ++i) { digitalWrite(LED, i % 2 == 0); CO_DELAY(300); } CO_END }
} animation;
struct Button : Resumable<> {
    Press press;
    void Step() { CO_BEGIN_STEP() for (;;) { CO_RUN(press); Restart(animation); } CO_END }
} button;
volatile bool woken;
void setup() {
    Serial.begin(115200); for (uint8_t pin = 8; pin < 14; ++pin) pinMode(pin, OUTPUT);
    attachInterrupt(digitalPinToInterrupt(PULSE), [] { pulses.Push(millis()); woken = true; }, RISING);
    attachInterrupt(digitalPinToInterrupt(BUTTON), [] { woken = true; }, CHANGE);
}
void loop() {
    woken = false;
    const uint16_t start = Clock::Now(), idle = StepAll<Clock>(listener, modem, sensor, store, button, animation);
    while (uint16_t(Clock::Now() - start) < idle && !woken && !Serial.available()) SleepUntilInterrupt();
}
