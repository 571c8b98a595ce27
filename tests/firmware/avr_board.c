// The console of board.h on an ATmega328P. simavr has no exit status, so the last line stands for one.
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdlib.h>

#include "board.h"

void Print(const char* text) {
    UCSR0B = _BV(TXEN0);
    for (; *text != '\0'; ++text) {
        // In this order, since simavr leaves the flag clear once Arduino's init() has turned the UART off.
        UDR0 = (uint8_t)*text;
        loop_until_bit_is_set(UCSR0A, UDRE0);
    }
}

void PrintNumber(uint32_t number) {
    char digits[11];
    Print(ultoa(number, digits, 10));
}

void Exit(int status) {
    Print("exit ");
    PrintNumber((uint32_t)status);
    Print("\n");
    cli();
    sleep_enable();
    for (;;) sleep_cpu();
}

#ifndef ARDUINO
int main(void) { Exit(Run()); }
#endif
