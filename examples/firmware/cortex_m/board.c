// Start-up for a Cortex-M, with SysTick for a clock and the debugger's semihosting for a console.
#include "board.h"

typedef void (*Function)(void);

// From memory.ld.
extern uint32_t data_in_flash[], data_start[], data_end[], bss_end[], stack_top[];
extern const Function init_array_start[], init_array_end[];

enum { kWriteText = 0x04, kExitWithStatus = 0x20, kApplicationExit = 0x20026, kFaultStatus = 99 };

static void Semihost(int operation, const void* argument) {
    register int r0 __asm__("r0") = operation;
    register const void* r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void Print(const char* text) { Semihost(kWriteText, text); }

void PrintNumber(uint32_t number) {
    if (number >= 10) PrintNumber(number / 10);
    const char digit[] = {(char)('0' + number % 10), '\0'};
    Print(digit);
}

void Exit(int status) {
    const int reason[] = {kApplicationExit, status};
    for (;;) Semihost(kExitWithStatus, reason);
}

static volatile uint32_t milliseconds;
static void OnSysTick(void) { milliseconds = milliseconds + 1; }

void StartClock(uint32_t first) {
    volatile uint32_t* const systick = (volatile uint32_t*)0xE000E010;
    milliseconds = first;
    systick[1] = CLOCK_HZ / 1000 - 1;
    systick[2] = 0;
    systick[0] = 7;  // on, interrupting, from the core's clock
}

uint32_t NextMillisecond(void) {
    const uint32_t before = milliseconds;
    while (milliseconds == before) __asm__ volatile("wfi");
    return milliseconds;
}

void OnReset(void) {
    volatile uint32_t* word = data_start;  // volatile, or these loops become calls of memcpy and memset
    for (const uint32_t* from = data_in_flash; word != data_end;) *word++ = *from++;
    while (word != bss_end) *word++ = 0;
    for (const Function* construct = init_array_start; construct != init_array_end; ++construct) (*construct)();
    Exit(Run());
}

static void OnFault(void) { Exit(kFaultStatus); }

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t* stack;
    Function handlers[15];
} kVectors = {stack_top, {OnReset, OnFault, OnFault, [14] = OnSysTick}};
