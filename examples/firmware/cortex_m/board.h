// What a program needs of its board.
#ifndef MOVENEXT_EXAMPLES_FIRMWARE_BOARD_H
#define MOVENEXT_EXAMPLES_FIRMWARE_BOARD_H

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): C reads this too

#ifdef __cplusplus
extern "C" {
#endif

// The program. Its result is the emulator's exit status.
int Run(void);  // NOLINT(modernize-redundant-void-arg)

void Print(const char* text);
void PrintNumber(uint32_t number);
__attribute__((noreturn)) void Exit(int status);

// Starts a 32-bit millisecond counter at `first`.
void StartClock(uint32_t first);
// Sleeps until the counter changes, and returns it.
uint32_t NextMillisecond(void);  // NOLINT(modernize-redundant-void-arg)

#ifdef __cplusplus
}
#endif

#endif
