// Hooks and waits of every kind in one frame. The coroutines start in the opposite order.
#include "timeline.hpp"

using namespace movenext;

class Hooks : public Behaviour {
    void Start() override { Print(GetScheduler(), "Start()"); }
    void FixedUpdate() override { Print(GetScheduler(), "FixedUpdate()"); }
    void Update() override { Print(GetScheduler(), "Update()"); }
    void LateUpdate() override { Print(GetScheduler(), "LateUpdate()"); }
};

Routine PrintAfter(const Scheduler& scheduler, Yield wait, const char* what) {
    CO_BEGIN(Yield, CO_REF(scheduler), wait, what)
    CO_YIELD(std::move(wait));
    Print(scheduler, what);
    CO_END
}

int main() {
    Scheduler scheduler;
    scheduler.Create<Hooks>();
    const auto start = [&](Yield wait, const char* what) {
        return scheduler.StartCoroutine(PrintAfter(scheduler, std::move(wait), what));
    };
    const AsyncOperation operation;

    start(WaitForEndOfFrame(), "WaitForEndOfFrame");
    start(operation, "AsyncOperation");
    start(WaitUntil([&] { return scheduler.FrameCount() == 1; }), "WaitUntil");
    start(WaitForSecondsRealtime(0.01), "WaitForSecondsRealtime");
    start(WaitForSeconds(0.01), "WaitForSeconds");
    start(start(nullptr, "nullptr"), "the joiner of nullptr");
    start(start(WaitForFixedUpdate(), "WaitForFixedUpdate"), "the joiner of WaitForFixedUpdate");

    operation.Complete();
    RunFrames(scheduler, 1);
}
