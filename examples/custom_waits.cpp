// Four ways to write a wait of your own.
#include "timeline.hpp"

using namespace movenext;

// Holds its parent for as long as the waits that it yields.
class TwoHalfSeconds : public IEnumerator<Yield> {
public:
    bool MoveNext() override { return ++steps_ <= 2; }
    Yield Current() const override { return WaitForSeconds(0.5); }

private:
    int steps_ = 0;
};

class WaitForFrameNumber : public CustomYieldInstruction {
public:
    WaitForFrameNumber(const Scheduler& scheduler, unsigned frame) : scheduler_(&scheduler), frame_(frame) {}
    bool KeepWaiting() override { return scheduler_->FrameCount() < frame_; }

private:
    const Scheduler* scheduler_;
    unsigned frame_;
};

struct Blink : YieldInstruction {};

class Download : public AsyncOperation {
public:
    explicit Download(const Scheduler& scheduler) : scheduler_(&scheduler), began_(scheduler.Time()) {}
    float Progress() const override { return static_cast<float>((scheduler_->Time() - began_) / 0.49); }
    bool IsDone() const override { return Progress() >= 1; }

private:
    const Scheduler* scheduler_;
    double began_;
};

Routine CustomWaits(const Scheduler& scheduler) {
    CO_BEGIN(Yield, CO_REF(scheduler))
    CO_YIELD(TwoHalfSeconds());
    Print(scheduler, "an IEnumerator: two half seconds");
    CO_YIELD(WaitForFrameNumber(scheduler, 60));
    Print(scheduler, "a CustomYieldInstruction: until frame 60");
    CO_YIELD(Blink());
    Print(scheduler, "a YieldInstruction: one frame");
    CO_YIELD(Download(scheduler));
    Print(scheduler, "an AsyncOperation: 0.49 s");
    CO_END
}

int main() {
    Scheduler scheduler;
    scheduler.StartCoroutine(CustomWaits(scheduler));
    RunFrames(scheduler, 100);
}
