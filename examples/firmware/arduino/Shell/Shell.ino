// An LED, a debounced button and a serial shell at once. The line "r100" sets the LED's rate; "f3" flashes pin 12.
// WARNING: a local variable does not survive a CO_DELAY, CO_WAIT, CO_CALL or CO_YIELD. Make it a member of the struct.
#include <MoveNext.h>
using namespace movenext;

struct Blink : Resumable<>, Timed<Millis> {
    int period = 500;
    void Step() { CO_BEGIN_STEP()
        for (;;) { digitalWrite(13, !digitalRead(13)); CO_DELAY(period); }
    CO_END }
} blink;

struct Button : Resumable<>, Timed<Millis> {
    void Step() { CO_BEGIN_STEP() for (;;) {
        do { CO_WAIT_UNTIL(digitalRead(2) == LOW); CO_DELAY(20); } while (digitalRead(2) == HIGH);
        Serial.println(F("press"));
        CO_WAIT_UNTIL(digitalRead(2) == HIGH); CO_DELAY(20);
    } CO_END }
} button;

struct ReadLine : Resumable<bool>, Timed<Millis> {  // returns false if a line begins and then stalls
    char text[16] = {}; uint8_t length = 0;
    void Step() { CO_BEGIN_STEP()
        CO_WAIT_UNTIL(Serial.available());
        for (;;) {
            CO_WAIT_FOR(200, Serial.available());
            if (TimedOut()) CO_RETURN(false);
            const char c = Serial.read();  // a local is safe here, with no wait after it in its block
            if (c == '\n') CO_RETURN(true);
            if (length < 15) text[length++] = c;
        }
    CO_END }
};

struct Flash : Resumable<>, Timed<Millis> {
    int times;
    explicit Flash(int count = 0) : times(count) {}
    void Step() { CO_BEGIN_STEP()
        while (times-- > 0) { digitalWrite(12, HIGH); CO_DELAY(50); digitalWrite(12, LOW); CO_DELAY(50); }
    CO_END }
};

struct Shell : Resumable<> {
    ReadLine line; Flash flash;  // a child is a member, and CO_CALL passes arguments to its constructor
    void Step() { CO_BEGIN_STEP() for (;;) {
        CO_CALL(line);
        if (!line.Result()) { Serial.println(F("timeout")); continue; }
        if (line.text[0] == 'r') blink.period = atoi(line.text + 1);
        if (line.text[0] == 'f') CO_CALL(flash, atoi(line.text + 1));
        Serial.println(F("ok"));
    } CO_END }
} shell;

void setup() { Serial.begin(115200); pinMode(13, OUTPUT); pinMode(12, OUTPUT); pinMode(2, INPUT_PULLUP); }
void loop() { blink.Step(); button.Step(); shell.Step(); }
