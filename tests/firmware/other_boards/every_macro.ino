// Compiled for each board, after MoveNext.h. Its include guards keep the library from being read again.
#include "../../embedding/every_macro.hpp"

// Some processors' assemblers take a large number differently: see machine/label_check.hpp.
#line 5000
struct Late : movenext::Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        CO_WAIT_UNTIL(digitalRead(2) == HIGH);
        CO_END
    }
} late;
void StepLate() { late.Step(); }

// The library must leave a core's own macros in place.
#ifdef ARDUINO_ARCH_SAM
static_assert(min(1, 2) == 1 && max(1, 2) == 2 && abs(-1) == 1 && sizeof(true) == sizeof(int), "a macro is gone");
#endif
