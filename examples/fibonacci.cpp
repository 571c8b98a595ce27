// An Enumerable starts afresh on every pass.
#include <iostream>
#include <movenext/movenext.hpp>

using namespace movenext;

Enumerable<int> Fibonacci(int count) {
    int i = 0, previous = 1, current = 1;
    CO_BEGIN(int, count, i, previous, current)
    for (i = 0; i < count; ++i) {
        CO_YIELD(previous);
        const int next = previous + current;
        previous = current;
        current = next;
    }
    CO_END
}

int main() {
    const Enumerable<int> numbers = Fibonacci(6);
    for (int pass = 1; pass <= 2; ++pass) {
        std::cout << "pass " << pass << ':';
        for (const int n : numbers) std::cout << ' ' << n;
        std::cout << '\n';
    }
}
