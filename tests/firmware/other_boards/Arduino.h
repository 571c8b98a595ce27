// Stands in for the core of a 32-bit board: what the examples call, and the macros that get in a library's way.
#ifndef MOVENEXT_TESTS_FIRMWARE_ARDUINO_H
#define MOVENEXT_TESTS_FIRMWARE_ARDUINO_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef ARDUINO_ARCH_SAM
#define true 0x1
#define false 0x0
#endif
#if defined(ARDUINO_ARCH_SAM) || defined(ARDUINO_ARCH_SAMD)
#define min(a, b) ((b) < (a) ? (b) : (a))
#define max(a, b) ((b) > (a) ? (b) : (a))
#define abs(x) ((x) < 0 ? -(x) : (x))
#define round(x) static_cast<long>((x) + 0.5)
#endif
#define bit(n) (1UL << (n))
#define LOW 0
#define HIGH 1
#define OUTPUT 1
#define INPUT_PULLUP 2
#define CHANGE 2
#define RISING 4
#define DEFAULT 1
#define digitalPinToInterrupt(pin) (pin)
#define PSTR(text) (text)
#define F(text) reinterpret_cast<const __FlashStringHelper*>(text)
#define strcmp_P strcmp
#define strncmp_P strncmp

typedef uint8_t byte;
typedef unsigned word;
class __FlashStringHelper;
const uint8_t A0 = 14;

unsigned long millis();
unsigned long micros();
void delay(unsigned long ms);
void pinMode(uint32_t pin, uint32_t mode);
void digitalWrite(uint32_t pin, uint32_t level);
int digitalRead(uint32_t pin);
int analogRead(uint32_t pin);
void attachInterrupt(uint32_t pin, void (*handler)(), uint32_t mode);

extern struct SerialPort {
    void begin(unsigned long baud);
    explicit operator bool();
    int available();
    int read();
    size_t write(uint8_t data);
    size_t print(const __FlashStringHelper* text);
    size_t println(const __FlashStringHelper* text);
    size_t println(unsigned number);
} Serial;

#endif
