// Runs on every board.
#include <movenext/resumable.hpp>

#include "checks.hpp"

using namespace movenext;

namespace {

checks::Log say;

struct Clock {
    static uint16_t Now() { return now; }
    static uint16_t now;
};
uint16_t Clock::now = 65533;

// Returns the next letter, or '?' if none comes in time.
struct Letter : Resumable<char>, Timed<Clock> {
    explicit Letter(uint8_t ticks = 0) : patience(ticks) {}
    void Step(char input) {
        CO_BEGIN_STEP(input)
        CO_WAIT_FOR(patience, input != ' ');
        CO_RETURN(TimedOut() ? '?' : input);
        CO_END
    }
    uint8_t patience;
};

struct Echo : Resumable<>, Timed<Clock> {
    char Step(char input) {
        CO_BEGIN_STEP(input)
        for (;;) {
            CO_CALL(letter, kPatience);
            CO_SWITCH(letter.Result()) {
            CO_CASE('d'):
                CO_DELAY(2);
                CO_YIELD('!');
                break;
            CO_CASE('q'):
                CO_BREAK;
            CO_DEFAULT:
                CO_YIELD(letter.Result());
            }
        }
        CO_END
    }
    static const uint8_t kPatience = 3;  // it has no definition, so the call must not take its address
    Letter letter;
};

Echo echo;

// Says its letter when it starts, and the capital when it has cleaned up.
struct Job : Resumable<> {
    explicit Job(char its_letter = '?') : letter(its_letter) {}
    void Step() {
        CO_BEGIN_STEP()
        CO_SWITCH(letter) {
        CO_DEFAULT:
            CO_TRY {
                say(letter);
                CO_YIELD();
                CO_YIELD();
            } CO_FINALLY {
                say(static_cast<char>(letter - 'a' + 'A'));
            } CO_END_TRY
        }
        CO_END
    }
    char letter;
} shared;

StepMutex mutex;

struct Client : Resumable<>, Timed<Clock> {
    explicit Client(char its_letter) : own(its_letter) {}
    void Step() {
        CO_BEGIN_STEP()
        CO_SWITCH(0x12345678L + own.letter) {  // it has enough labels for a table of jumps
        CO_CASE(0x12345678L):
            CO_RUN(shared);
            break;
        CO_CASE(0x12345678L + 'a'):
        CO_CASE(0x12345678L + 'b'):
            CO_CALL(shared, own.letter);
            CO_LOCK(mutex) {
                CO_RUN_FOR(1, own);
                if (TimedOut()) Restart(*this);
            } CO_END_LOCK
        }
        CO_END
    }
    Job own;
};

void CheckStops() {
    Client clients[] = {Client('a'), Client('b')};
    for (int pass = 0; pass < 5; ++pass, ++Clock::now) StepAll<Clock>(clients);
    CHECK(say.Was("aAabABb") && mutex.IsLocked());
    Stop(clients[1]);
    CHECK(say.Was("B") && !mutex.IsLocked());
    StepAll<Clock>(clients);
    clients[0] = Client('c');
    CHECK(say.Was("aA") && shared.IsDone());
}

}  // namespace

int Run() {
    for (const char* input = "a    dxx bqz"; *input != '\0'; ++input, ++Clock::now) {
        const char output = echo.Step(*input);
        say(output != '\0' ? output : '.');
    }
    CHECK(say.Was("a...?..!.b.."));
    CHECK(echo.IsDone());
    CheckStops();

    SetFatalHandler([](Cause cause, const char*) { Exit(cause == Cause::NoResult ? 0 : 1); });
    Letter().Result();
    return 1;
}
