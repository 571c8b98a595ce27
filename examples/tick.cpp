// A routine is only an enumerator. It is the scheduler that does the waiting.
#include "timeline.hpp"

using namespace movenext;

Routine Tick(const Scheduler& scheduler) {
    const WaitForSeconds second(1);
    CO_BEGIN(Yield, CO_REF(scheduler), second)
    for (;;) {
        Print(scheduler, "tick");
        CO_YIELD(second);
    }
    CO_END
}

int main() {
    Scheduler scheduler;

    std::puts("called but never started:");
    const Routine unstarted = Tick(scheduler);

    std::puts("stepped five times by hand:");
    Routine by_hand = Tick(scheduler);
    for (int i = 0; i < 5; ++i) by_hand.MoveNext();

    std::puts("started:");
    scheduler.StartCoroutine(Tick(scheduler));
    RunFrames(scheduler, 150);
}
