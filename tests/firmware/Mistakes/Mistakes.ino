// setup() calls the function that MISTAKE names. A comment marks the line that the report must give for each cause.
#include <MoveNext.h>
using namespace movenext;

struct Slow : Resumable<int>, Timed<ShortMillis> {
    volatile uint16_t length = 10;
    void Step() {
        CO_BEGIN_STEP()
        CO_DELAY(length);  // WaitTooLong
        CO_RETURN(1);
        CO_END
    }
};

struct Nested : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()  // Running
        Step();
        CO_END
    }
};

struct Fickle : Resumable<> {
    Slow children[2];
    uint8_t chosen = 0;
    void Step() {
        CO_BEGIN_STEP()
        CO_CALL(children[chosen]);  // ChildChanged
        CO_END
    }
};

struct Base : Resumable<> {
    virtual void Step() {
        CO_BEGIN_STEP()
        CO_YIELD();
        CO_END
    }
};
struct Derived : Base {
    void Step() override {
        Base::Step();
        CO_BEGIN_STEP()  // TwoBodies
        CO_YIELD();
        CO_END
    }
};

Enumerable<int> Squares(int count) {
    int i = 0;
    CO_BEGIN(int, count, i)
    for (i = 1; i <= count; ++i) CO_YIELD(i * i);
    CO_END
}

// The first has not begun the serial port, and the second has.
void MakeNoResult() { Slow().Result(); }  // NoResult
void MakeRunning() {
    Serial.begin(115200);
    Nested().Step();
}
void MakeWaitTooLong() {
    Slow slow;
    slow.length = 40000;
    slow.Step();
}
void MakeChildChanged() {
    for (Fickle fickle;; fickle.chosen = 1) fickle.Step();
}
void MakeTwoBodies() { Derived().Step(); }

void PrintSquares() {
#ifdef SETS_ALLOCATOR
    static unsigned char memory[64];
    static BufferAllocator allocator(memory);
    SetAllocator(&allocator);
#endif
    Serial.begin(115200);
    for (const int square : Squares(4)) {
        if (square != 1) Serial.print(' ');
        Serial.print(square);
    }
}

void setup() { MISTAKE(); }
void loop() {}
