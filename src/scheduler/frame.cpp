// The order of a frame.
#include <movenext/scheduler/scheduler.hpp>
#include <movenext/scheduler/step_observer.hpp>

namespace movenext {
namespace detail {

Core::Core(Settings /*settings*/) { MOVENEXT_DETAIL_IF_HOSTED(NoteFrame(0, 0);) }

Core::~Core() {
    if (runner.InsideCall() && !IsExiting()) Fatal(Cause::SchedulerDeletedInside);
#if !MOVENEXT_FREESTANDING
    if (in_checkpoint_ && !IsExiting()) Fatal(Cause::SchedulerDeletedInside);
#endif
    runner.closing = true;
#if !MOVENEXT_FREESTANDING
    queues.sleeping_host = nullptr;
#endif
    owners.StopAll(runner);
    const Runner::Call ending(runner, nullptr);
    owners.Close();
#if !MOVENEXT_FREESTANDING
    inbox.Close();
    // A checkpoint cannot run now, since what it would save may have gone before the scheduler.
    if (!checkpoints.Empty()) runner.Report("RequestCheckpoint", PendingError(Cause::CheckpointLost));
    checkpoints.Clear();
    extension.Reset();
    channels.UnlinkAll();
#endif
    runner.Close();
}

void Core::RequireNext(Phase next) const {
    if (runner.InsideCall()) Refuse(Cause::InsideScheduler);
    if (next != next_phase_) Refuse(Cause::PhaseOutOfOrder);
}

void Core::BeginFrame(Nanoseconds length) {
    RequireNext(Phase::BetweenFrames);
    clock.BeginFrame(length);
    OpenFrame();
}

MOVENEXT_DETAIL_INLINE void Core::OpenFrame() {
    MOVENEXT_DETAIL_IF_HOSTED(NoteFrame(clock.frames, clock.game);)
    next_phase_ = Phase::FixedUpdate;
    if (SchedulerObserver* observer = runner.Observer()) observer->FrameBegins();
    queues.BeginFrame();
}

MOVENEXT_DETAIL_HOT void Core::Run(Phase next) {
    phase_ = next;
    in_fixed_steps_ = false;
    ReadInbox();
    if (next == Phase::FixedUpdate) {
        // What was pending before the frame runs outside the fixed steps, so that it runs whether or not the frame has
        // a fixed step.
        RunPosted();
        owners.RunHooks(Hook::Start);
        in_fixed_steps_ = true;
        runner.Waits() != nullptr ? runner.Waits()->run_fixed_steps(*this) : RunFixedSteps();
    } else if (next == Phase::AfterUpdate) {
        runner.RunNextFrameQueue();
        MOVENEXT_FREESTANDING ? runner.RunAll(queues.due_timers) : runner.RunTimers();
        if (runner.Waits() != nullptr) runner.Waits()->run_polled(*this);
    } else if (next == Phase::EndOfFrame) {
        RunSlot(Place::EndOfFrame);
        phase_ = next_phase_ = Phase::BetweenFrames;
        if (SchedulerObserver* observer = runner.Observer()) observer->SpanEnds();
#if !MOVENEXT_FREESTANDING
        if (!checkpoints.Empty()) RunCheckpoints();
        NoteHostMaySleep();
#endif
        return;
    } else {
        owners.RunHooks(next == Phase::Update ? Hook::Update : Hook::LateUpdate);
    }
    next_phase_ = static_cast<Phase>(static_cast<int>(next) + 1);
}

void Core::RunPhase(Phase next) {
    RequireNext(next);
    const RunningCore running(*this);
    Run(next);
}

#if MOVENEXT_FREESTANDING

void Core::Tick(Nanoseconds length) {
    BeginFrame(length);
    while (!BetweenFrames()) Run(next_phase_);
}

#else

void Core::Tick(Nanoseconds length) {
    RequireNext(Phase::BetweenFrames);
    clock.BeginFrame(length);
    const bool idle = !queues.MayHaveDue() && !owners.HasHooks() && runner.observer == nullptr && checkpoints.Empty();
    if (!idle || (inbox.Find() != nullptr && !inbox.Find()->IsIdle(queues))) return RunFrame();
    NoteFrame(clock.frames, clock.game);
    for (size_t steps = 0; BeginFixedStep(steps);) ++steps;
    queues.sleeping_host = inbox.Find();
}

MOVENEXT_DETAIL_NOINLINE void Core::RunFrame() {
    const RunningCore running(*this);
    OpenFrame();
    Run(Phase::FixedUpdate);
    Run(Phase::Update);
    Run(Phase::AfterUpdate);
    Run(Phase::LateUpdate);
    Run(Phase::EndOfFrame);
}

#endif

#if !MOVENEXT_FREESTANDING
// Checkpoints run outside any Runner::Call, as the host's own code does. Inside one, a snapshot would be refused.
void Core::RunCheckpoints() {
    const bool outer = Exchange(in_checkpoint_, true);
    checkpoints.RunAll(runner, "RequestCheckpoint");
    in_checkpoint_ = outer;
}
#endif

// Steps past the cap are dropped: catching up later would only make the next frame slow too.
MOVENEXT_DETAIL_INLINE bool Core::BeginFixedStep(size_t steps_so_far) {
    const Nanoseconds next = clock.NextFixedStep();
    if (next - kTolerance > clock.game) return false;
    clock.fixed = steps_so_far == kMaximumFixedSteps ? clock.game : next;
    return steps_so_far != kMaximumFixedSteps;
}

void Core::RunFixedSteps() {
    for (size_t steps = 0; BeginFixedStep(steps); ++steps) {
        owners.RunHooks(Hook::FixedUpdate);
        RunSlot(Place::FixedUpdate);
    }
}

void Core::RunSlot(Place place) {
    if (!MOVENEXT_FREESTANDING && queues.At(place).Empty() && !queues.HasWoken()) return;
    List<Record> due;
    queues.At(place).MoveAllBefore(due);
    runner.RunAll(due);
    if (runner.Waits() != nullptr) runner.Waits()->run_joiners(*this);
}

}  // namespace detail

void Scheduler::TickMilliseconds(detail::uint32_t now) {
    inside_.RequireNext(Phase::BetweenFrames);
    inside_.Tick(inside_.clock.TakeReading(now));
}

#if !MOVENEXT_FREESTANDING
void Scheduler::Tick() {
    inside_.RequireNext(Phase::BetweenFrames);
    inside_.Tick(inside_.clock.TakeElapsed());
}

void Scheduler::AdvanceClockMilliseconds(detail::uint32_t now) {
    inside_.RequireNext(Phase::BetweenFrames);
    inside_.clock.Advance(inside_.clock.TakeReading(now));
}

void Scheduler::Advance(detail::Nanoseconds length) {
    inside_.RequireNext(Phase::BetweenFrames);
    inside_.clock.Advance(length);
}
#endif

void Scheduler::SetFixedDeltaTime(detail::Length seconds) {
    const detail::Nanoseconds shortest = 10000;
    if (seconds.nanoseconds < shortest || seconds.nanoseconds == detail::kNever) detail::Refuse(Cause::BadFixedStep);
    inside_.clock.fixed_step = seconds.nanoseconds;
    inside_.queues.WakeHost();
}

void Scheduler::SetMaximumDeltaTime(detail::Length seconds) {
    if (seconds.nanoseconds <= 0) detail::Refuse(Cause::BadMaximumDelta);
    inside_.clock.maximum_delta = seconds.nanoseconds;
    inside_.queues.WakeHost();
}

}  // namespace movenext
