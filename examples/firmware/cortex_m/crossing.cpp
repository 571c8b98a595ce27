// A pedestrian crossing on a bare Cortex-M: the desktop's Scheduler, in a buffer, on a wrapping millisecond counter.
#include <movenext/movenext.hpp>

#include "board.h"

using namespace movenext;

namespace {

constexpr uint32_t kBoot = 0xFFFFFFFF - 2000;  // two seconds before the counter wraps
uint32_t now = kBoot;

void Show(const char* signal) {
    PrintNumber(now - kBoot);
    Print(" ms: ");
    Print(signal);
    Print("\n");
}

Routine Flash(const char* signal, int times) {
    CO_BEGIN(Yield, signal, times)
    for (; times > 0; --times) {
        Show(signal);
        CO_YIELD(WaitForMilliseconds(250));
    }
    CO_END
}

Routine Lights(Event& button) {
    CO_BEGIN(Yield, CO_REF(button))
    CO_TRY {
        for (;;) {
            Show("green");
            CO_YIELD(button);
            Show("amber");
            CO_YIELD(WaitForMilliseconds(500));
            Show("walk");
            CO_YIELD(WaitForMilliseconds(1000));
            CO_YIELD(Flash("hurry", 3));
        }
    } CO_FINALLY {
        Show("lamps off");
    } CO_END_TRY
    CO_END
}

Routine Pedestrian(Event& button) {
    CO_BEGIN(Yield, CO_REF(button))
    CO_YIELD(WaitForMilliseconds(1000));
    button.Raise();
    CO_YIELD(WaitForMilliseconds(3000));
    CO_END
}

// Without a handler, firmware hears nothing of a refused start or a failed coroutine.
void Fail(const ErrorReport& report) {
    Show(Describe(report.cause));
    Exit(1);
}

alignas(8) unsigned char memory[512];  // aligned, so that all of it counts wherever the linker puts it
BufferAllocator allocator(memory);
Scheduler scheduler;

}  // namespace

int Run() {
    SetAllocator(&allocator);
    scheduler.SetErrorHandler(Fail);
    Event button;
    const Coroutine lights = scheduler.StartCoroutine(Lights(button));
    const Coroutine pedestrian = scheduler.StartCoroutine(Pedestrian(button));

    StartClock(now);
    scheduler.TickMilliseconds(now);  // the first call sets the origin
    while (!pedestrian.IsDone()) {
        now = NextMillisecond();
        scheduler.TickMilliseconds(now);
    }
    lights.Stop();

    Print("the buffer needs ");
    PrintNumber(static_cast<uint32_t>(allocator.HighWaterMark()));
    Print(" bytes\n");
    return 0;
}
