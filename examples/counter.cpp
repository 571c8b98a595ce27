// The smallest iterator, stepped by hand to show its state.
#include <iostream>
#include <movenext/movenext.hpp>

using namespace movenext;

Enumerator<int> Counter() {
    int i = 0;
    CO_BEGIN(int, i)
    std::cout << "the body starts\n";
    for (i = 0; i < 10; ++i) CO_YIELD(i);
    CO_END
}

int main() {
    Enumerator<int> counter = Counter();
    std::cout << "state " << counter.State() << '\n';
    while (counter.MoveNext()) std::cout << "state " << counter.State() << ", current " << counter.Current() << '\n';
    std::cout << "state " << counter.State() << '\n';
}
