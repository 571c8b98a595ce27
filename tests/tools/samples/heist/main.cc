#include "heist.hpp"

ValueEvent<std::string> noise("noise");
Channel<int> loot("loot");

Routine Fence(AsyncResult<int> call) {
    int item = 0;
    CO_BEGIN(Yield, call, item)
    CO_YIELD(WaitForSeconds(1));
    CO_YIELD(loot.Receive(item));
    CO_YIELD(call);
    CO_TRY {
        CO_YIELD(loot.Receive(item));
    } CO_CATCH(const Error&) {
        item = 0;
    } CO_END_TRY

    // It is still here when the program ends.

    CO_YIELD(WaitForSeconds(100));
    CO_END
}

int main() {
    Scheduler scheduler;
    AsyncResult<int> call;
    scheduler.StartCoroutine(Fence(call));
    scheduler.StartCoroutine(Guard(call));
    scheduler.StartCoroutine(Thief());
    for (int frame = 0; frame < 12; ++frame) scheduler.Tick(0.25);
}
