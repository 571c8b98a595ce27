#include <movenext/movenext.hpp>

static movenext::Routine Nap() {
    CO_BEGIN(movenext::Yield)
    CO_YIELD(movenext::WaitForSeconds(0.2));
    CO_END
}

int main() {
    movenext::Scheduler scheduler;
    const movenext::Coroutine nap = scheduler.StartCoroutine(Nap());
    while (!nap.IsDone()) scheduler.Tick(0.1);
    return scheduler.FrameCount() == 2 ? 0 : 1;
}
