#include <iostream>
#include <movenext/movenext.hpp>
using namespace movenext;

Routine Blink(int times) {
    CO_BEGIN(Yield, times)
    for (; times > 0; --times) {
        std::cout << "blink\n";
        CO_YIELD(nullptr);
    }
    CO_END
}

Routine Door() {
    CO_BEGIN(Yield)
    CO_YIELD(WaitForSeconds(0.5));
    CO_YIELD(Blink(2));
    CO_YIELD(WaitForEndOfFrame());
    std::cout << "open\n";
    CO_END
}

int main() {
    Scheduler scheduler;
    scheduler.StartCoroutine(Door());
    scheduler.StartCoroutine(Blink(3));
    for (int i = 0; i < 5; ++i) {
        scheduler.Tick(0.25);
    }
}
