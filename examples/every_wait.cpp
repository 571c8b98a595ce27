// One coroutine for each kind of wait, at half speed.
#include <fstream>
#include <thread>

#include "timeline.hpp"

using namespace movenext;

class EveryWait : public Behaviour {
public:
    explicit EveryWait(const AsyncResult<std::string>& load) : load_(load) {}

private:
    void Start() override {
        const Scheduler& scheduler = GetScheduler();
        StartCoroutine(Say(WaitUntil([&] { return scheduler.FrameCount() > 10; }), "WaitUntil(frame > 10)"));
        StartCoroutine(Say(WaitWhile([&] { return scheduler.FrameCount() <= 10; }), "WaitWhile(frame <= 10)"));
        const Coroutine scaled = StartCoroutine(Say(WaitForSeconds(2), "WaitForSeconds(2)"));
        StartCoroutine(Say(WaitForSecondsRealtime(2), "WaitForSecondsRealtime(2)"));
        StartCoroutine(Say(WaitForFixedUpdate(), "WaitForFixedUpdate"));
        StartCoroutine(Say(WaitForEndOfFrame(), "WaitForEndOfFrame"));
        StartCoroutine(Say(scaled, "the coroutine that waited for it"));
        StartCoroutine(Load());
    }

    Routine Say(Yield wait, const char* what) {
        CO_BEGIN(Yield, this, wait, what)
        CO_YIELD(std::move(wait));
        Print(GetScheduler(), what);
        CO_END
    }

    Routine Load() {
        CO_BEGIN(Yield, this)
        CO_YIELD(load_);
        Print(GetScheduler(), "AsyncOperation loaded \"" + load_.Result() + '"');
        CO_END
    }

    AsyncResult<std::string> load_;
};

void LoadFirstLine(const std::string& path, const AsyncResult<std::string>& load) {
    std::ifstream file(path);
    std::string line;
    std::getline(file, line) ? load.Complete(line) : load.Fail("cannot read " + path);
}

int main() {
    const AsyncResult<std::string> load;
    Scheduler scheduler;
    scheduler.SetTimeScale(0.5);
    scheduler.Create<EveryWait>(load);

    RunFrames(scheduler, 6);
    std::thread(LoadFirstLine, FILE_TO_LOAD, load).join();  // a game would tick on; this keeps the timeline repeatable
    RunFrames(scheduler, 200);
    return load.Failed() ? 1 : 0;
}
