// A stop whose finally blocks wait. The coroutine is then live again, with its outcome fixed, and waits as any other.
#include <movenext/scheduler/routines.hpp>
#include <movenext/scheduler/waits/race.hpp>

namespace movenext {
namespace detail {
namespace {

// Whether a routine in this node can wait in a handler. A Task's node always sets the flag, so the routines inside it
// are asked.
bool MayWait(Node<Yield>& node) {
    if (!node.descriptor->waits_in_handlers && !node.descriptor->delegates) return false;
    bool found = false;
    ForEachIn(RoutineIn(node), [&found](AnyRoutine each) { found = found || each.Read().waits_in_handlers; });
    return found;
}

// The scheduler resumes `node` as usual, and stops its parent when it has ended.
void BeginStopping(Record& record, Node<Yield>& node) {
    YieldTraits<Yield>::Set(&node, RoutineFlag::StopsAfterChild, false);
    if (node.parent != nullptr) YieldTraits<Yield>::Set(node.parent, RoutineFlag::StopsAfterChild, true);
    record.SetOutcome(CoroutineStatus::Stopped);
    record.flags = static_cast<uint8_t>((record.flags & ~Record::kEnding) | Record::kStopping);
}

}  // namespace

bool CanWait(const Record& record) {
    const Group& group = record.GetGroup();
    return group.active && !group.closed && !group.core->runner.closing && (record.flags & Record::kMustNotWait) == 0;
}

bool StopDriver::LetFinish(Record& record) {
    if (!CanWait(record)) return false;
    if (record.Stopping() && !record.Ending()) return true;
    Node<Yield>* outermost = nullptr;
    for (Node<Yield>* node = record.top; node != nullptr; node = node->parent) {
        if (MayWait(*node) && InCleanUp(RoutineIn(*node))) outermost = node;
    }
    if (outermost == nullptr) return false;
    outermost->Enter(ResumeReason().AsStop());
    BeginStopping(record, *outermost);
    HandleTo(record).Resume();
    return true;
}

bool StopDriver::ServesCleanUp(Record& record) {
    const Branch* const branch = record.Alive() && !record.Ending() ? record.FindBranch() : nullptr;
    if (branch == nullptr || !CanWait(record)) return false;
    const Record& waiter = *branch->race->waiter;
    if (waiter.Ending() || (waiter.flags & (Record::kStopping | Record::kInCleanUp)) == 0) return false;
    record.flags |= Record::kInCleanUp;
    return true;
}

bool StopDriver::StopTop(Runner& runner, Record& record) {
    Node<Yield>& top = *record.top;
    if (!top.descriptor->waits_in_handlers && !top.descriptor->delegates) return false;
    const auto* task = top.parent == nullptr && record.FindBranch() == nullptr ? top.Find<TaskFunctions>() : nullptr;
    if (task != nullptr && record.GetStatus() == CoroutineStatus::Stopped && task->owes_result(&top)) {
        record.cause = Cause::NoResult;
    }
    if (!CanWait(record) || !MayWait(top) || InCleanUp(RoutineIn(top))) return false;
    ResumeReason stop;
    if (!runner.Unwind(record, top, stop.AsStop()) || !CanWait(record)) return false;
    BeginStopping(record, top);
    record.flags = static_cast<uint8_t>(Record::kStopping | OwnerPausedFlag(record));
    runner.Dispatch(record);
    return true;
}

bool StopDriver::WillWait(const Record& record) {
    if (record.Stopping()) return true;
    if (record.GetStatus() == CoroutineStatus::Completed) return false;
    for (Node<Yield>* node = record.top; node != nullptr; node = node->parent) {
        if (MayWait(*node)) return CanWait(record);
    }
    return false;
}

const StopDriver kStopDriver = {StopDriver::LetFinish, StopDriver::ServesCleanUp, StopDriver::StopTop,
                                StopDriver::WillWait};

#if MOVENEXT_FREESTANDING
void YieldTraits<Yield>::EnableStopping() { Runner::installed_stops = &kStopDriver; }
#endif

// A routine that is disposed by hand may belong to no scheduler.
void YieldTraits<Yield>::ReportCutShort(const char* name, PendingException* in_flight, size_t count) {
    Runner::ReportAnywhere(name, PendingError(Cause::CleanUpCutShort));
    PendingError error;
    for (size_t i = 0; i < count; ++i) {
        error.failure.TakeFrom(in_flight[i]);
        if (error.Any()) Runner::ReportAnywhere(name, error);
    }
}

AnyRoutine YieldingRoutine(const Record& record) {
    const AnyRoutine routine = RoutineIn(*YielderOf(record).top);
    const AnyRoutine child = routine.InnermostChild();
    return child ? child : routine;
}

}  // namespace detail
}  // namespace movenext
