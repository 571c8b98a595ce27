// Mistakes in routines for the scheduler. check.py describes the form of this file.
#include <movenext/movenext.hpp>

using namespace movenext;

Routine Chase();
bool Arrived();

// Mistake: a wait with no yield
// Says: ignoring (return value|temporary)|expression result unused
// Flags: -Werror
Routine DroppedWait() {
    CO_BEGIN(Yield)
#if defined(MISTAKE) && (!MOVENEXT_DETAIL_GNU || MOVENEXT_DETAIL_GCC_BEFORE(10))
#error skipped
#elif defined(MISTAKE)
    WaitForSeconds(2);
#else
    CO_YIELD(WaitForSeconds(2));
#endif
    CO_END
}

// Mistake: a routine with no yield
// Says: ignoring (returned|return) value
// Flags: -Werror
Routine DroppedRoutine() {
    CO_BEGIN(Yield)
#if defined(MISTAKE) && !MOVENEXT_DETAIL_GNU
#error skipped
#elif defined(MISTAKE)
    Chase();
#else
    CO_YIELD(Chase());
#endif
    CO_END
}

// Mistake: a number yielded as a delay
// Says: for a delay, yield WaitForSeconds\(n\)
Routine BareDelay() {
    CO_BEGIN(Yield)
#ifdef MISTAKE
    CO_YIELD(2.5);
#else
    CO_YIELD(WaitForSeconds(2.5));
#endif
    CO_END
}

// Mistake: a wait in a block that has caught by value
// Says: must catch by reference
#if MOVENEXT_DETAIL_EXCEPTIONS
Routine WaitInCatch() {
    CO_BEGIN(Yield)
    CO_TRY {
        CO_WAIT_UNTIL(Arrived());
#ifdef MISTAKE
    } CO_CATCH(int code) {
#else
    } CO_CATCH(const int& code) {
#endif
        CO_YIELD(WaitForSeconds(code));
    } CO_END_TRY
    CO_END
}
#elif defined(MISTAKE)
#error skipped
#endif

// Mistake: a Task yielded as it is
// Says: to wait for a Task, yield its Into\(result\) or Discard\(\)
Task<int> Roll();
Routine BareTask() {
    CO_BEGIN(Yield)
#ifdef MISTAKE
    CO_YIELD(Roll());
#else
    CO_YIELD(Roll().Discard());
#endif
    CO_END
}

// Mistake: the winner of a race kept in a bool
// Says: Into takes an int or a size_t after WhenAny
Routine Winner() {
#ifdef MISTAKE
    bool winner = false;
#else
    int winner = 0;
#endif
    CO_BEGIN(Yield, winner)
    CO_YIELD(WhenAny(Chase(), nullptr).Into(winner));
    CO_END
}
