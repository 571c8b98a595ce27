// What test_gdb.py looks at in gdb. It finds lines by the words in their comments.
#include <movenext/movenext.hpp>
#include <string>

using namespace movenext;

namespace game {

Enumerable<int> Fibonacci(int count) {
    int i = 0, previous = 1, current = 1;
    CO_BEGIN(int, count, i, previous, current)
    for (i = 0; i < count; ++i) {             // loop
        CO_YIELD(previous);                   // yield
        const int next = previous + current;  // sum
        previous = current;                   // shift
        current = next;                       // store
    }
    CO_END
}

struct Guard {
    Routine Rest() const {
        CO_BEGIN(Yield, this)
        CO_YIELD(WaitForSeconds(seconds));
        CO_END
    }
    double seconds;
};

template <class T>
InplaceEnumerator<T&, 64> Kinds(T& target) {
    int pair[2] = {3, 4};
    int state = 9;
    CO_BEGIN(T&, CO_REF(target), pair, state, CO_LOCAL(int, twice, 2 * target), CO_SLOT(int, spare))
    CO_YIELD(target);
    CO_END
}

Enumerator<int> Regions(int total) {
    CO_BEGIN(int, total, CO_LOCAL(std::string, text, "a"))
    total += 1;  // first
    CO_TRY {
        total += 2;  // in try
        CO_FOREACH(number, Fibonacci(1)) {
            total += number;  // in foreach
        }
        CO_USING(std::string, copy, text) {
            total += copy[0];  // in using
        } CO_END_USING
        CO_SWITCH(total) {
        CO_DEFAULT:
            total += 3;  // in switch
        }
    } CO_FINALLY {
        total += 4;  // in finally
    } CO_END_TRY
    CO_YIELD(total);  // last
    CO_END
}

struct Countdown {
    bool MoveNext() { return --left > 0; }
    int Current() const { return left; }
    int left;
};

}  // namespace game

int main() {
    const Enumerable<int> sequence = game::Fibonacci(6);
    Enumerator<int> numbers = sequence.GetEnumerator();
    numbers.MoveNext();  // caller
    numbers.MoveNext();  // caller
    numbers.MoveNext();  // caller
    numbers.MoveNext();

    auto value = [](int last) {
        CO_BEGIN(int, last)
        CO_YIELD(last--);
        CO_END
    }(5);
    value.MoveNext();

    const game::Guard guard = {2.5};
    Routine routine = guard.Rest();
    routine.MoveNext();

    int target = 7;
    auto inplace = game::Kinds(target);
    inplace.MoveNext();

    Enumerator<int> ended = game::Regions(0);
    ended.MoveNext();
    ended.Dispose();

    Enumerator<int> by_hand = game::Countdown{3};
    by_hand.MoveNext();

    Event noise("noise");
    const Yield awaited = WhenAny(noise, WaitForSeconds(2));

    const Enumerator<int> empty;
    return empty ? 1 : 0;  // ready
}
