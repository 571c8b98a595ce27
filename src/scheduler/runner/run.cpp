// Stepping one coroutine: its stack of nested routines, and what each yield asks for. All on constant stack.
#include <movenext/scheduler/waits/race.hpp>
#include "../describe.hpp"
#include "../prefetch.hpp"
#include "error_path.hpp"

namespace movenext {
namespace detail {
namespace {

// Ends the wait, if the request is one. Its failure goes in `error`, to be thrown at the yield.
void EndWait(Record& record, PendingError& error) {
    Request& request = record.GetRequest();
    if (request.GetKind() == Kind::Failed) error.cause = request.As<Cause>();
    if (Wait* wait = request.GetWait()) error.Attempt([&] { error.cause = wait->Conclude(); });
#if !MOVENEXT_FREESTANDING
    if (error.Any()) {
        NoteFailedWait(record, error);
    } else if (record.has_extras && record.FindExtras()->error_path) {
        DropErrorPath(record);
    }
#endif
    request = Request();
}

// For a wait that is over as it begins, and lets its routine go on in this step. A kept raise counts as having waited,
// so a child that takes one and then ends costs no frame. A condition that holds does not count.
void NoteImmediateResume(const Runner& runner, Record& record, Place place, size_t& new_routines) {
    if (place == Place::AlreadyTrue) {
        if (runner.kept_raises != nullptr && &runner.kept_raises->record == &record) runner.kept_raises->Discard();
        return;
    }
    new_routines = 0;
    if (Branch* const branch = record.FindBranch()) branch->already_signalled = true;
}

#if !MOVENEXT_FREESTANDING
// A short cut through DispatchYield, Park and Enqueue, for a plain game timer that follows another.
MOVENEXT_DETAIL_HOT bool RestartTimer(Queues& queues, Nanoseconds now, Record& record) {
    const Request& request = record.GetRequest();
    if (record.flags != 0 || request.GetKind() != Kind::GameTimer) return false;
    const auto length = request.As<Nanoseconds>();
    if (length < 0 || length > kEndOfTime || record.GetGroup().clock.to_game || queues.clock.source.Get() != nullptr)
        return false;
    record.place = Place::GameTimer;
    record.deadline = now + length;
    queues.game_timers.Insert(record);
    return true;
}
#endif

#if MOVENEXT_DETAIL_EXCEPTIONS
class DelayedFailure final : public Wait {
public:
    explicit DelayedFailure(PendingException& failure) { failure_.TakeFrom(failure); }

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {"an exception that is about to be thrown"}; }
    Cause Conclude() override { failure_.Rethrow(); }

    PendingException failure_;
};
#endif

}  // namespace

// One coroutine's run, from its resumption until it waits or ends.
struct Runner::StepContext {
    MOVENEXT_DETAIL_INLINE StepContext(Runner& runner, Record* record) : call(runner, record) {}
    MOVENEXT_DETAIL_INLINE ~StepContext() = default;

    Call call;
    PendingError error;       // to throw in at the innermost routine's yield
    size_t new_routines = 0;  // how many of the innermost routines began in this step
    bool caught = false;      // a routine has survived an exception in this step
};

// Resumes a routine, everywhere but in the hot loop. True if the innermost routine yielded, and false if it ended.
MOVENEXT_DETAIL_HOT bool Runner::StepTop(Record& record, StepContext& step) {
    SchedulerObserver* watching = Observer();
    if (MOVENEXT_DETAIL_UNLIKELY(watching != nullptr)) watching->StepBegins(record);
    bool yielded = false;
    if (MOVENEXT_DETAIL_UNLIKELY(step.error.failure.Pending())) {
        MOVENEXT_DETAIL_IF_HOSTED(if (IsObserved() && !IsWaitingBranch(*record.top)) FindStepObserver()->NoteThrown(
            MachineOf(record), step.error.failure);)
        ResumeReason reason(kResume, step.error.failure.Take());
        yielded = record.top->Enter(reason);
        step.error.failure.TakeFrom(reason.failure);
        step.caught = step.caught || yielded;
    } else {
        MOVENEXT_DETAIL_TRY {
            yielded = record.top->MoveNext();
        } MOVENEXT_DETAIL_CATCH_ALL {
            step.error.failure.Catch();
        }
    }
    watching = Observer();  // the step may have made or destroyed the observer
    if (MOVENEXT_DETAIL_UNLIKELY(watching != nullptr)) yielded ? watching->StepYields(record) : watching->SpanEnds();
    return yielded;
}

// DispatchYield, Return, Nest and Throw return true if the innermost routine is to be stepped again at once.
MOVENEXT_DETAIL_HOT bool Runner::DispatchYield(Record& record, StepContext& step) {
#if !MOVENEXT_FREESTANDING
    if (MOVENEXT_DETAIL_UNLIKELY((record.flags & Record::kHasNewTies) != 0)) {
        step.error.cause = NoteNewTies(record);
        if (step.error.Any()) {
            if (Wait* const wait = record.GetRequest().GetWait()) wait->Cancel(record);
            record.GetRequest() = Request();
            return Throw(record, step);
        }
    }
#endif
    if (MOVENEXT_DETAIL_UNLIKELY(record.Ending()) && (Stops() == nullptr || !Stops()->let_finish(record))) {
        CleanUp(record);
        return false;
    }
    Request& request = record.GetRequest();
    Place place = Place::NextFrame;
    switch (request.GetKind()) {
    case Kind::FixedUpdate:
        place = Place::FixedUpdate;
        break;
    case Kind::EndOfFrame:
        place = Place::EndOfFrame;
        break;
    case Kind::GameTimer:
    case Kind::RealTimer: {
        const auto length = request.As<Nanoseconds>();
        if (MOVENEXT_DETAIL_UNLIKELY(length == kNotANumber)) {
            step.error.cause = Cause::WaitIsNaN;
            return Throw(record, step);
        }
        record.deadline = length < 0 ? 0 : length;
        place = request.GetKind() == Kind::GameTimer ? Place::GameTimer : Place::RealTimer;
        break;
    }
    case Kind::Failed:
        step.error.cause = request.As<Cause>();
        request.Disown();
        return Throw(record, step);
    case Kind::BorrowedWait:
    case Kind::OwnedWait:
        if (MOVENEXT_FREESTANDING) waits_ = request.As<Wait*>()->Driver();
        return Waits()->begin(*this, record, step);
    case Kind::Child:
        return Nest(record, step);
    default:
        break;
    }
    queues_.Park(record, place);
    return false;
}

MOVENEXT_DETAIL_HOT void Runner::Continue(Record& record, StepContext& step, bool yielded) {
    while (yielded ? DispatchYield(record, step) : Return(record, step)) yielded = StepTop(record, step);
}

MOVENEXT_DETAIL_HOT void Runner::Resume(Record& record, StepContext& step) {
    const bool waited = record.GetRequest().GetKind() >= Kind::Failed;
    if (MOVENEXT_DETAIL_UNLIKELY(waited || record.has_extras)) return Waits()->resume(*this, record, step);
    Continue(record, step, StepTop(record, step));
}

bool Runner::Nest(Record& record, StepContext& step) {
    Request& request = record.GetRequest();
    Node<Yield>* const outer = record.top->parent;
    const size_t depth = (outer != nullptr ? Access::Inside(outer->current.value).As<size_t>() : 0) + 1;
    auto* child = request.As<Node<Yield>*>();
    const Cause refusal = depth > nesting_limit ? Cause::NestedTooDeep : NoteRoutine(record, *child);
    if (refusal != Cause()) {
        request = Request();
        step.error.cause = refusal;
        return Throw(record, step);
    }
    request.Disown();
    request = Request(Kind::Nesting, depth);
    child->parent = Exchange(record.top, child);
    ++step.new_routines;
    return true;
}

// A wait that is over before it begins still costs a frame, so that a loop around it cannot hang the scheduler.
bool WaitDriver::Begin(Runner& runner, Record& record, Runner::StepContext& step) {
    Place place = Place::Over;
#if !MOVENEXT_FREESTANDING
    record.GetRequest().GetWait()->beginning = {static_cast<uint32_t>(runner.queues_.clock.frames),
                                                static_cast<uint32_t>(reinterpret_cast<uintptr_t>(&record))};
#endif
    step.error.Attempt([&] { place = record.GetRequest().GetWait()->Begin(record); });
    if (step.error.failure.Pending()) {
        runner.Fail(record, step.error);
        return false;
    }
    const bool resumes_now = place > Place::Over;
    const bool over = place >= Place::Over || place == Place::Woken;
    if (resumes_now && !record.Ending()) NoteImmediateResume(runner, record, place, step.new_routines);
    if (place >= Place::Over && !record.Ending()) {
        EndWait(record, step.error);
        if (step.error.Any()) return runner.Throw(record, step);
        if (resumes_now && !record.Ending()) return true;
        place = Place::NextFrame;
    }
    if (over || place == Place::NextFrame) runner.NoteWaitEnded(record);
    record.Ending() ? runner.CleanUp(record) : runner.queues_.Park(record, place);
    return false;
}

// Committing may end a rival part, and so stop this coroutine. The coroutine counts as running by then, and so still
// uses what it took.
void WaitDriver::Resume(Runner& runner, Record& record, Runner::StepContext& step) {
    if (record.has_extras && runner.Races() != nullptr) runner.Races()->before_step(record);
#if !MOVENEXT_FREESTANDING
    if (record.has_extras) runner.CleanUpLater(record.FindExtras()->pending_unwinds);
#endif
    if (record.Ending()) return runner.CleanUp(record);
    const KeptRaises kept(runner.kept_raises, record);
    Wait* const wait = record.GetRequest().GetWait();
    MOVENEXT_DETAIL_TRY {
        if (wait != nullptr && !wait->Confirm(record)) return record.Ending() ? runner.CleanUp(record) : void();
    } MOVENEXT_DETAIL_CATCH_ALL {
        step.error.failure.Catch();
        record.GetRequest() = Request();
    }
    EndWait(record, step.error);
    if (step.error.Any() && !runner.Throw(record, step)) return;
    runner.Continue(record, step, runner.StepTop(record, step));
}

const WaitDriver kWaitDriver = {WaitDriver::Begin,     WaitDriver::Resume,     WaitDriver::RunFixedSteps,
                                WaitDriver::RunPolled, WaitDriver::RunJoiners, WaitDriver::TellWaiters};

bool Runner::Return(Record& record, StepContext& step) {
    if (record.top->parent == nullptr) {
        if (step.error.Any()) {
            Fail(record, step.error);
            return false;
        }
        record.SetOutcome(CoroutineStatus::Completed);
        CleanUp(record);
        return false;
    }
    PrefetchMachine(record.top->parent);  // the parent has not run since it began the child
    MOVENEXT_DETAIL_IF_HOSTED(if (step.error.Any())
                                  NoteLeaving(record, YieldTraits<Yield>::PlaceOf(*record.top), step.error.failure);)
    PopNode(record.top, step.error.failure);
    record.GetRequest() = Request();
    const bool never_waited = step.new_routines != 0;
    if (never_waited) --step.new_routines;
    if (MOVENEXT_DETAIL_UNLIKELY(record.GetRequest().Has(RoutineFlag::StopsAfterChild)))
        record.flags |= Record::kEnding;
    if (step.error.Any()) return Throw(record, step);
    if (record.Ending()) {
        CleanUp(record);
        return false;
    }
    if (never_waited) queues_.Park(record, Place::NextFrame);
    return !never_waited;
}

// Prepares to throw the error at the yield. A routine that has already caught an exception in this step gets the new
// exception a frame later, so that a retry loop cannot hang the scheduler.
bool Runner::Throw(Record& record, StepContext& step) {
#if MOVENEXT_DETAIL_EXCEPTIONS
    if (!record.Ending()) {
        try {
            if (step.error.cause != Cause()) Refuse(Exchange(step.error.cause, Cause()));
        } catch (...) {
            step.error.failure.Catch();
        }
        MOVENEXT_DETAIL_IF_HOSTED(NoteThrowing(record, step.error.failure);)
        if (!step.caught) return true;
        waits_ = &kWaitDriver;
        record.GetRequest() = Request::Owning(New<DelayedFailure>(step.error.failure));
        queues_.Park(record, Place::Polled);
        return false;
    }
#endif
    Fail(record, step.error);
    return false;
}

void Runner::Launch(Record& record) {
    const RunningCore running(record.GetCore());
    StepContext step(*this, &record);
    Continue(record, step, StepTop(record, step));
}

void Runner::Dispatch(Record& record) {
    StepContext step(*this, &record);
    Continue(record, step, true);
}

void Runner::Run(Record& record) {
    StepContext step(*this, &record);
    Resume(record, step);
}

void Runner::RunAll(List<Record>& due) {
    while (Record* record = due.PopFront()) Run(*record);
}

void Runner::Poll(Record& record, List<Record>& still_waiting) {
    StepContext step(*this, &record);
    Wait* const wait = record.GetRequest().GetWait();
    if (record.has_extras) record.FindExtras()->polled_in_frame = static_cast<uint32_t>(queues_.clock.frames);
    bool waiting = false;
    step.error.Attempt([&] { waiting = wait != nullptr && wait->KeepWaiting(); });
    if (step.error.Any()) return Fail(record, step.error);
    if (record.Ending()) return CleanUp(record);
    if (record.Paused()) return;
    waiting ? still_waiting.PushBack(record) : Resume(record, step);
}

#if !MOVENEXT_FREESTANDING
// While one batch runs, the next is prefetched: one record and one machine for each step.
void Runner::RunTimers() {
    Queues& queues = queues_;
    const Nanoseconds now = queues.clock.game;
    while (!queues.due_timers.Empty()) {
        List<Record> batch;
        SortFirstBatch(queues.due_timers, batch);
        queues.prefetch_cursor = queues.due_timers.next;
        while (Record* const record = batch.PopFront()) {
            if (queues.prefetch_cursor != &queues.due_timers) {
                const Record& seen = *static_cast<Record*>(queues.prefetch_cursor);
                queues.prefetch_cursor = seen.next;
                PrefetchFirst(queues.prefetch_cursor, sizeof(Record));
                PrefetchMachine(seen.top);
            }
            if (MOVENEXT_DETAIL_UNLIKELY(record->GetRequest().GetKind() != Kind::GameTimer || record->has_extras)) {
                Run(*record);
                continue;
            }
            StepContext step(*this, record);
            const bool yielded = StepTop(*record, step);
            if (MOVENEXT_DETAIL_UNLIKELY(!yielded || !RestartTimer(queues, now, *record)))
                Continue(*record, step, yielded);
        }
    }
}
#endif

#if MOVENEXT_FREESTANDING

void Runner::RunNextFrameQueue() {
    while (queues_.cursor != &queues_.At(Place::NextFrame)) {
        auto* record = static_cast<Record*>(queues_.cursor);
        queues_.Dequeue(*record);
        Run(*record);
    }
}

#else

// The hot loop: a coroutine that yields nullptr again stays where it is in the queue. At the first step that does
// anything else, the loop leaves that coroutine in `step` and returns whether it yielded. If the loop ends for another
// reason, `step` has no coroutine. With `StopAtBranches` it also stops before a coroutine that may be a part of a race.
template <bool StopAtBranches>
MOVENEXT_DETAIL_NOINLINE bool Runner::RunWhileYieldingNull(StepContext& step) {
    Queues& queues = queues_;
    for (Record* record = step.call.record;; step.call.record = record) {
        Node<Yield>* const top = record->top;
        PrefetchAhead(*record, queues);
        if (MOVENEXT_DETAIL_UNLIKELY(!top->MoveNext())) return false;
        const auto kind = static_cast<uint8_t>(Access::Inside(top->current.value).GetKind());
        if (MOVENEXT_DETAIL_UNLIKELY((kind | record->flags) != 0 || !deferred_cleanups_.Empty())) return true;
        ListLink* const next = queues.cursor = record->next;
        if (MOVENEXT_DETAIL_UNLIKELY(next == &queues.At(Place::NextFrame))) break;
        record = static_cast<Record*>(next);
        if (StopAtBranches && record->has_extras) break;
    }
    step.call.record = nullptr;
    return true;
}

void Runner::RunNextFrameQueue() {
    const ListLink* const end = &queues_.At(Place::NextFrame);
    if (queues_.cursor == end) return;
    BeginPrefetching(queues_, *store);
    do {
        auto& first = *static_cast<Record*>(queues_.cursor);
        // A branch may have lost its race to one of these waits since its last step. Every branch has extras.
        const bool check_branches = !queues_.due_polled.Empty() || !queues_.due_async.Empty() ||
                                    !queues_.At(Place::Pending).Empty() || races_wait_a_frame;
        if (observer != nullptr || (check_branches && first.has_extras)) {
            queues_.Dequeue(first);
            Run(first);
            continue;
        }
        StepContext step(*this, &first);
        bool yielded = false;
        MOVENEXT_DETAIL_TRY {
            yielded = check_branches ? RunWhileYieldingNull<true>(step) : RunWhileYieldingNull<false>(step);
        } MOVENEXT_DETAIL_CATCH_ALL {
            step.error.failure.Catch();
        }
        if (Record* const record = step.call.record) {
            queues_.Dequeue(*record);
            Continue(*record, step, yielded);
        }
    } while (queues_.cursor != end);
}

#endif

}  // namespace detail
}  // namespace movenext
