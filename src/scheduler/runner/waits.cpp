// The parts of a frame that only waits need. Firmware reaches them through the WaitDriver, so links them only if it has
// a wait.
#include <movenext/scheduler/core.hpp>

namespace movenext {
namespace detail {
namespace {

// Coroutines that go on waiting stay in order, ahead of any that yielded in this frame.
void PollAll(Runner& runner, List<Record>& due, List<Record>& queue) {
    List<Record> still_waiting;
    while (Record* record = due.PopFront()) runner.Poll(*record, still_waiting);
    still_waiting.MoveAllBefore(*queue.next);
}

}  // namespace

// The joiner rounds of the fixed steps run only the coroutines that those steps wake.
void WaitDriver::RunFixedSteps(Core& core) {
    List<Record>& queue = core.queues.At(Place::Woken);
    List<Record> woken_before;
    queue.MoveAllBefore(woken_before);
    core.RunFixedSteps();
    woken_before.MoveAllBefore(*queue.next);
}

void WaitDriver::RunPolled(Core& core) {
    Queues& queues = core.queues;
    if (!queues.due_polled.Empty()) PollAll(core.runner, queues.due_polled, queues.At(Place::Polled));
#if !MOVENEXT_FREESTANDING
    // An operation that one of these coroutines ends is seen by the next pass.
    Inbox* const inbox = core.inbox.Find();
    if (inbox != nullptr) inbox->TakeArrivals(queues);
    while (!queues.due_async.Empty()) {
        PollAll(core.runner, queues.due_async, queues.At(Place::Async));
        if (inbox != nullptr) inbox->TakeArrivals(queues);
    }
    if (inbox != nullptr) {
        const Runner::Call releasing(core.runner, nullptr);
        inbox->ReleaseOperations();
    }
#endif
    if (queues.HasWoken()) RunJoiners(core);
}

void WaitDriver::RunJoiners(Core& core) {
    List<Record> round;
    core.queues.BeginJoinerRound(round);
    core.runner.RunWoken(round);
    if (!core.queues.due_limits.Empty()) core.runner.Races()->resolve_limits(core, round);
    core.queues.EndJoinerRound();
}

void Runner::RunWoken(List<Record>& round) {
    while (Record* record = round.PopFront()) record->Ending() ? CleanUp(*record) : Run(*record);
}

void Runner::Wake(Record& record) {
    queues_.Wake(record);
    NoteWaitEnded(record);
}

void Runner::NoteWaitEnded(Record& record) const {
    if (record.FindBranch() != nullptr) Races()->wait_ended(record);
}

}  // namespace detail
}  // namespace movenext
