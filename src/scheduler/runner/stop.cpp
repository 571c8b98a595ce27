// How a coroutine ends.
#include <movenext/scheduler/waits/race.hpp>
#include "../describe.hpp"
#include "error_path.hpp"

namespace movenext {
namespace detail {

#if MOVENEXT_FREESTANDING
const StopDriver* Runner::installed_stops = nullptr;
#endif

bool Runner::IsRunning(const Record& record) const {
    for (const Call* each = call_; each != nullptr; each = each->outer) {
        if (each->record == &record) return true;
    }
    return false;
}

// Adds the coroutine to `stopped`, for CleanUp. A running coroutine is instead cleaned up at its next yield. A
// coroutine that waits in a finally block is cleaned up when that block has ended.
void Runner::MarkStopped(Record& record, List<Record>& stopped) {
    MOVENEXT_DETAIL_IF_HOSTED(if (IsObserved() && record.Alive() && !record.HasOutcome()) TellStopped(record);)
    if (!record.Alive() || (Stops() != nullptr && !record.Ending() && Stops()->let_finish(record))) return;
    record.SetOutcome(CoroutineStatus::Stopped);
    if (!MOVENEXT_FREESTANDING && !CanWait(record))
        record.flags |= Record::kMustNotWait;  // even if the owner is active again
    if (IsRunning(record)) return;
    queues_.Dequeue(record);
    stopped.PushBack(record);
}

void Runner::MarkStopped(Group& group, List<Record>& stopped) {
    for (Record* record = group.first; record != nullptr; record = record->next_in_group) {
        if (Stops() == nullptr || !Stops()->serves_clean_up(*record)) MarkStopped(*record, stopped);
    }
}

void Runner::CleanUp(List<Record>& stopped) {
    WatchForExit();
    if (call_ != nullptr && call_depth_ >= call_limit) stopped.MoveAllBefore(deferred_cleanups_);
    while (Record* record = stopped.PopFront()) CleanUp(*record);
}

void Runner::RunDeferredCleanUps() {
#if MOVENEXT_FREESTANDING
    while (Record* record = deferred_cleanups_.PopFront()) CleanUp(*record);
#else
    List<Record> too_early;
    while (Record* record = deferred_cleanups_.PopFront()) {
        if (record->Alive()) {
            CleanUp(*record);
        } else if (!FinishUnwinding(*record)) {
            too_early.PushBack(*record);
        }
    }
    too_early.MoveAllBefore(deferred_cleanups_);
#endif
}

void Runner::Fail(Record& record, const PendingError& error) {
    const bool first_outcome = !record.HasOutcome();
    if (first_outcome) {
        record.SetOutcome(CoroutineStatus::Failed);
        record.cause = error.Why();
        if (error.failure.Pending() && record.MakeExtras() != nullptr) record.FindExtras()->failure = error.failure;
    }
    const RecordExtras* const extras = record.FindExtras();
    const bool handled_by_race = first_outcome && extras != nullptr && extras->branch != nullptr;
#if MOVENEXT_FREESTANDING
    if (!handled_by_race && Reports()) report_routine_.Get()(*this, record.top, nullptr, error);
#else
    if (first_outcome) NoteFailure(record, error);
    if (!handled_by_race) Report(record, error);
#endif
    CleanUp(record);
}

bool Runner::Unwind(Record& record, Node<Yield>& routine, ResumeReason& reason) {
    const bool waits = routine.Enter(reason);
    PendingError error;
    error.failure.TakeFrom(reason.failure);
    if (error.Any()) Report(record, error);
    return waits;
}

// Each routine is disposed by itself: were a finally block's exception thrown into the parent, a catch
// clause there could set a stopped coroutine running again.
void Runner::CleanUp(Record& record) {
    Call cleaning(*this, &record);
    const RunningCore running(record.GetCore());
    record.Unlink();
    record.flags = static_cast<uint8_t>(Record::kEnding | (record.flags & (Record::kMustNotWait | Record::kStopping)));
    Request& request = record.GetRequest();
    if (request.GetKind() == Kind::OwnedWait && !request.GetWait()->Cancel(record)) return ClearRunning(record);
    request = Request();

    const Coroutine keep_alive = HandleTo(record);
    const char* const name = MOVENEXT_DETAIL_EXCEPTIONS ? NameOf(record) : nullptr;
    while (record.Alive()) {
#if !MOVENEXT_FREESTANDING
        if (record.has_extras && DropIfOrphaned(record)) continue;
#endif
        if (Stops() != nullptr && Stops()->stop_top(*this, record)) return ClearRunning(record);
        PendingError error;
#if !MOVENEXT_FREESTANDING
        // A routine whose finally block throws is disposed first, so that it is still there for the path.
        ResumeReason reason(kDispose);
        if (record.top->state > 0) Unwind(record, *record.top, reason);
#endif
        PopNode(record.top, error.failure);
        if (error.failure.Pending()) Report(name, error);
    }
    MOVENEXT_DETAIL_IF_HOSTED(if (record.has_extras) DropErrorPath(record);)
    record.store = store;
    ClearRunning(record);
    if (record.has_extras && Waits() != nullptr) Waits()->tell_waiters(*this, *record.FindExtras());
    Group& group = record.GetGroup();  // only now: a routine's end may have deleted its owner
    group.NoteEnded();
    group.Unpin();
}

void WaitDriver::TellWaiters(Runner& runner, RecordExtras& extras) {
#if !MOVENEXT_FREESTANDING
    runner.CleanUpLater(extras.pending_unwinds);
#endif
    while (!extras.joiners.Empty()) runner.Wake(extras.joiners.Front());
    if (extras.branch != nullptr) runner.Races()->branch_ended(*Exchange<Branch*>(extras.branch, nullptr));
}

// Makes IsRunning() false for the coroutine, though the calls that ran it have not returned yet.
void Runner::ClearRunning(const Record& record) {
    for (Call* each = call_; each != nullptr; each = each->outer) {
        if (each->record == &record) each->record = nullptr;
    }
}

void Runner::Close() {
    if (SchedulerObserver* watching = Observer()) watching->SchedulerEnds();
    if (error_handler_ != nullptr) error_handler_->Destroy();
    Release(store);
}

}  // namespace detail

void Coroutine::Stop() const {
    detail::Record* record = detail::RecordOf(*this);
    if (record != nullptr && (!record->Ending() || record->Lost())) record->GetCore().runner.Stop(*record);
}

}  // namespace movenext
