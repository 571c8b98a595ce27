#include <movenext/movenext.hpp>
using namespace movenext;

Event bell("bell");
Channel<int> orders("orders");

Routine Nap() {
    CO_BEGIN(Yield)
    CO_YIELD(WaitForSeconds(9));
    CO_END
}

Routine Waiter() {
    int order = 0;
    CO_BEGIN(Yield, order)
    CO_YIELD(WhenAny(bell, Nap()));
    CO_YIELD(orders.Receive(order));
    CO_END
}

Routine Ringer() {
    CO_BEGIN(Yield)
    CO_YIELD(WaitForSeconds(0.5));
    bell.Raise();
    CO_YIELD(orders.Send(7));
    CO_END
}

int main() {
    Scheduler scheduler;
    scheduler.StartCoroutine(Waiter());
    scheduler.StartCoroutine(Ringer());
    for (int i = 0; i < 5; ++i) scheduler.Tick(0.25);
}
