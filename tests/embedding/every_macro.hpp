// A body that uses every macro. It needs no standard library, so any target can compile it.
#ifndef MOVENEXT_TESTS_EMBEDDING_EVERY_MACRO_HPP
#define MOVENEXT_TESTS_EMBEDDING_EVERY_MACRO_HPP

#include <movenext/iterators.hpp>
#include <movenext/resumable.hpp>

namespace every_macro {

template <class First, class Second>
struct Pair {
    Pair(First a, Second b) : first(a), second(b) {}
    First first;
    Second second;
};

inline movenext::Enumerable<int> One(int value) {
    CO_BEGIN_WITH(movenext::Bulk, int, value)
    CO_YIELD(value);
    CO_END
}

// A template, since old compilers place their warnings differently in one.
template <class T>
struct Counter {
    // Yields 1 to 9, and sets `done`.
    // clang-format off
    movenext::Enumerator<T> Count(bool& done) const {
        using Two = Pair<T, T>;
        T row[2] = {3, 4};
        CO_BEGIN(T, this, CO_REF(done), row, CO_LOCAL((Pair<T, T>), start, first, 2), CO_LOCAL(T, zero),
                 CO_SLOT(Two, room), CO_SLOT(movenext::Foreach<T(&)[2]>, walk))
        CO_TRY {
            CO_YIELD(start.first + zero);
            CO_YIELD(start.second);
            CO_FOREACH_IN(walk, n, row) { CO_YIELD(n); }
            CO_FOREACH(n, One(5)) { CO_YIELD(n); }
            CO_USING(Two, outer, 6, 7) {
                CO_USING_IN(room, inner, outer.first, outer.second) {
                    CO_YIELD(inner.first);
                    CO_YIELD(inner.second);
                } CO_END_USING
            } CO_END_USING
            CO_SWITCH(first) {
            CO_CASE(1):
                CO_YIELD(8);
                break;
            CO_DEFAULT:
                CO_BREAK;
            }
            CO_YIELD_FROM(One(9));
#if MOVENEXT_DETAIL_EXCEPTIONS
        } CO_CATCH(...) {
            CO_BREAK;
#endif
        } CO_FINALLY {
            done = true;
        } CO_END_TRY
        CO_END
    }
    // clang-format on

    T first = 1;
};

template struct Counter<int>;

struct Uptime {
    static unsigned Now() { return 0; }
};

struct Doubler : movenext::Resumable<int> {
    void Step(int input) {
        CO_BEGIN_STEP(input)
        CO_WAIT_UNTIL(input != 0);
        CO_RETURN(2 * input);
        CO_END
    }
};

template <class Clock>
struct Stepper : movenext::Resumable<>, movenext::Timed<Clock> {
    int Step(int input) {
        CO_BEGIN_STEP(input)
        CO_CALL(doubler);
        CO_DELAY(doubler.Result());
        CO_WAIT_FOR(10, input > 0);
        CO_YIELD(this->TimedOut() ? 0 : input);
        CO_HAND_OFF(queue.Push(input));
        CO_TRY {
            CO_CALL_FOR(5, doubler);
            CO_LOCK(mutex) {
                CO_RUN(rival);
                CO_RUN_FOR(5, rival);
            } CO_END_LOCK
            CO_RACE(number, doubler, rival, period.IsDue(5));
            CO_RACE_FOR(5, number, input > 0, queue.Pop(number));
        } CO_FINALLY {
            Restart(rival);
        } CO_END_TRY
        CO_END
    }
    Doubler doubler, rival;
    movenext::StepMutex mutex;
    movenext::StepPeriod<Clock> period;
    movenext::InterruptQueue<int, 3> queue;
    int number = 0;
};

template struct Stepper<Uptime>;

}  // namespace every_macro

#endif
