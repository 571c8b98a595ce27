// A routine that yields every kind of wait that firmware has, and no floating point.
#ifndef MOVENEXT_TESTS_EMBEDDING_EVERY_WAIT_HPP
#define MOVENEXT_TESTS_EMBEDDING_EVERY_WAIT_HPP

#include <movenext/movenext.hpp>

namespace every_wait {

using namespace movenext;

inline Routine Nap(int milliseconds) {
    CO_BEGIN(Yield, milliseconds)
    CO_YIELD(WaitForMilliseconds(milliseconds));
    CO_END
}

inline Task<int> Answer() {
    CO_BEGIN(Returns<int>)
    CO_YIELD(nullptr);
    CO_YIELD(Return(42));
    CO_END
}

// Sets `passed` to whether each wait gave what it should.
inline Routine Tour(Scheduler& scheduler, bool& passed) {
    int answer = 0, polls = 0;
    std::size_t winner = 0;
    bool timed_out = false;
    CO_BEGIN(Yield, CO_REF(scheduler), CO_REF(passed), answer, polls, winner, timed_out, CO_LOCAL(Event, never),
             CO_LOCAL(Periodic, beat, 1))
    CO_YIELD(nullptr);
    CO_YIELD(WaitForFixedUpdate());
    CO_YIELD(WaitForEndOfFrame());
    CO_YIELD(WaitForSeconds(1));
    CO_YIELD(WaitForSecondsRealtime(1));
    CO_YIELD(beat);
    CO_YIELD(Nap(10));
    CO_YIELD(scheduler.StartCoroutine(Nap(10)));
    CO_WAIT_UNTIL(++polls == 2);
    CO_YIELD(WaitUntil([&polls] { return ++polls == 5; }));
    CO_YIELD(WhenAll(Nap(10), Answer().Into(answer)));
    CO_YIELD(WhenAny(Nap(500), Nap(20)).Into(winner));
    CO_YIELD(WithTimeout(never, WaitForMilliseconds(30)).Into(timed_out));
    passed = answer == 42 && polls == 5 && winner == 1 && timed_out;
    CO_END
}

}  // namespace every_wait

#endif
