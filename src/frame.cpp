// The order of a frame.
#include <movenext/scheduler.hpp>

namespace movenext {
namespace detail {

void Core::RequireNext(Phase next) const {
    if (call != nullptr) Refuse(Cause::InsideScheduler);
    if (next != next_phase) Refuse(Cause::PhaseOutOfOrder);
}

// What is due is set aside now, so that nothing yielded in this frame resumes in it.
void Core::BeginFrame(Nanoseconds real_delta) {
    RequireNext(Phase::BetweenFrames);
    if (real_delta < 0 || real_delta >= kEndOfTime - clocks.real) Refuse(Cause::BadTick);
    double remainder = clocks.game_remainder;
    Nanoseconds game_delta = real_delta < clocks.maximum_delta ? real_delta : clocks.maximum_delta;
    if (clocks.to_game != nullptr) game_delta = clocks.to_game(clocks, game_delta, remainder);
    if (game_delta >= kEndOfTime - clocks.game) Refuse(Cause::BadTick);

    ++clocks.frames;
    clocks.game_remainder = remainder;
    clocks.real += clocks.real_delta = real_delta;
    clocks.game += clocks.game_delta = game_delta;
    next_phase = Phase::FixedUpdate;
    if (!MOVENEXT_FREESTANDING && observer != nullptr) observer->FrameBegins();

    cursor = Queue(Place::NextFrame).next;
    game_timers.TakeDue(clocks.game + kTolerance, due_timers);
    real_timers.TakeDue(clocks.real + kTolerance, due_timers);
    Queue(Place::Polled).MoveAllBefore(due_polled);
    Queue(Place::Async).MoveAllBefore(due_async);
}

void Core::RunPhase(Phase next) {
    RequireNext(next);
    phase = next;
    if (next == Phase::FixedUpdate) {
        RunFixedSteps();
    } else if (next == Phase::AfterUpdate) {
        RunNextFrameQueue();
        RunAll(due_timers);
        RunPolled(due_polled, Place::Polled);
        RunPolled(due_async, Place::Async);
        RunJoiners();
    } else if (next == Phase::EndOfFrame) {
        RunSlot(Place::EndOfFrame);
        phase = next_phase = Phase::BetweenFrames;
        if (!MOVENEXT_FREESTANDING && observer != nullptr) observer->FrameEnds();
        return;
    } else {
        RunHooks(next == Phase::Update ? Hook::Update : Hook::LateUpdate);
    }
    next_phase = static_cast<Phase>(static_cast<int>(next) + 1);
}

void Core::RunFrame() {
    while (next_phase != Phase::BetweenFrames) RunPhase(next_phase);
}

// Steps past the cap are dropped: catching up later would only make the next frame slow too.
void Core::RunFixedSteps() {
    for (size_t steps = 0; clocks.fixed_step <= clocks.game + kTolerance - clocks.fixed; ++steps) {
        if (steps == kMaximumFixedSteps) {
            clocks.fixed = clocks.game;
            return;
        }
        clocks.fixed += clocks.fixed_step;
        RunHooks(Hook::FixedUpdate);
        RunSlot(Place::FixedUpdate);
    }
}

void Core::RunHooks(Hook hook) {
    if (run_hooks != nullptr) run_hooks(*this, hook);
}

void Core::RunAll(List<Record>& queue) {
    while (Record* record = queue.PopFront()) Run(*record);
}

void Core::RunSlot(Place place) {
    List<Record> due;
    Queue(place).MoveAllBefore(due);
    RunAll(due);
    RunJoiners();
}

// Those that go on waiting keep their places, ahead of any that yielded in this frame.
void Core::RunPolled(List<Record>& due, Place place) {
    List<Record> still_waiting;
    while (Record* record = due.PopFront()) Poll(*record, still_waiting);
    still_waiting.MoveAllBefore(*Queue(place).next);
}

void Core::RunJoiners() {
    List<Record> due;
    Queue(Place::Woken).MoveAllBefore(due);
    ++slot;
    draining = &due;
    RunAll(due);
    draining = nullptr;
}

}  // namespace detail

void Scheduler::TickMilliseconds(detail::uint32_t now) {
    const detail::uint32_t elapsed = inside_.has_milliseconds ? now - inside_.last_milliseconds : 0;
    inside_.BeginFrame(elapsed * detail::kMillisecond);
    inside_.has_milliseconds = true;
    inside_.last_milliseconds = now;
    inside_.RunFrame();
}

void Scheduler::SetFixedDeltaTime(detail::Length seconds) {
    const detail::Nanoseconds shortest = 10000;
    if (seconds.nanoseconds < shortest || seconds.nanoseconds == detail::kNever) detail::Refuse(Cause::BadFixedStep);
    inside_.clocks.fixed_step = seconds.nanoseconds;
}

void Scheduler::SetMaximumDeltaTime(detail::Length seconds) {
    if (seconds.nanoseconds <= 0) detail::Refuse(Cause::BadMaximumDelta);
    inside_.clocks.maximum_delta = seconds.nanoseconds;
}

}  // namespace movenext
