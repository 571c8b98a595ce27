// CO_WAIT_UNTIL(condition): yields null until the condition holds, and not at all if it already does.
#ifndef MOVENEXT_MACHINE_WAIT_UNTIL_HPP
#define MOVENEXT_MACHINE_WAIT_UNTIL_HPP

#include <movenext/machine/macros.hpp>

// clang-format off
// Waits until the condition holds. It keeps no closure, so unlike WaitUntil it can be rewound and saved.
#define MOVENEXT_WAIT_UNTIL(...) \
    do { \
        MOVENEXT_DETAIL_NOTE_WAIT_BEGINS \
        while (!(__VA_ARGS__) MOVENEXT_DETAIL_NOTE_WAIT_GOES_ON) \
            MOVENEXT_DETAIL_YIELD(MOVENEXT_DETAIL_NEXT_NUMBER, "CO_WAIT_UNTIL(" #__VA_ARGS__ ")", nullptr); \
    } while (false)

// These tell StepAll when the program may sleep. Each is one token, which movenext-lower leaves out.
#define MOVENEXT_DETAIL_NOTE_WAIT_BEGINS movenext_context.NoteActivity();
#define MOVENEXT_DETAIL_NOTE_WAIT_GOES_ON && movenext_context.NotePolling()
// clang-format on

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_WAIT_UNTIL MOVENEXT_WAIT_UNTIL
#endif

#endif
