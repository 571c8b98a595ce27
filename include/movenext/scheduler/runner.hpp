// Starts, resumes and ends coroutines, and reports their failures. Every call into users' code goes through it.
#ifndef MOVENEXT_SCHEDULER_RUNNER_HPP
#define MOVENEXT_SCHEDULER_RUNNER_HPP

#include <movenext/scheduler/owners/borrowers.hpp>
#include <movenext/scheduler/queues.hpp>
#include <movenext/scheduler/thread.hpp>

// The last parameter of a report. Firmware has no paths.
#if MOVENEXT_FREESTANDING
#define MOVENEXT_DETAIL_PATH(...)
#else
#define MOVENEXT_DETAIL_PATH(...) , const char* path __VA_ARGS__
#endif

// Inlined where that buys speed, and not where it only costs flash.
#if MOVENEXT_FREESTANDING
#define MOVENEXT_DETAIL_HOT inline
#else
#define MOVENEXT_DETAIL_HOT MOVENEXT_DETAIL_INLINE
#endif

namespace movenext {
namespace detail {

class ErrorHandler : public Attachment {
public:
    virtual void Handle(const ErrorReport& /*report*/) {}

protected:
#if MOVENEXT_FREESTANDING
    ~ErrorHandler();
#else
    ~ErrorHandler() = default;
#endif
};

// Receives the start and end of each step and frame. Trace implements it.
class SchedulerObserver {
public:
    virtual void StepBegins(const Record& record) noexcept = 0;
    virtual void StepYields(const Record& record) noexcept = 0;
    virtual void FrameBegins() noexcept = 0;
    virtual void SpanEnds() noexcept = 0;  // the innermost step or frame
    virtual void SchedulerEnds() noexcept = 0;

protected:
    ~SchedulerObserver() = default;
};

// Why a coroutine is about to fail: an exception, or a cause that has not been made into one.
struct PendingError {
    MOVENEXT_DETAIL_INLINE explicit PendingError(Cause its_cause = Cause()) : cause(its_cause) {}

    // Calls users' code, and keeps what that throws.
    template <class Function>
    MOVENEXT_DETAIL_INLINE void Attempt(Function function) {
        MOVENEXT_DETAIL_TRY {
            function();
        } MOVENEXT_DETAIL_CATCH_ALL {
            failure.Catch();
        }
    }

    bool Any() const { return cause != Cause() || failure.Pending(); }
    // The cause to report: Cause::Exception for an exception that is not the library's.
    Cause Why() const;

    Cause cause;
    PendingException failure;
};

// The code of races. The runner calls it through a table, so that firmware without a race links none of it.
struct RaceDriver {
    // Called when the wait of a branch is over.
    static void WaitEnded(Record& record);
    static void BranchEnded(Branch& branch);
    // Before a branch steps, gives a rival that has ended unnoticed, such as a condition that now holds, the chance to
    // win first.
    static void BeforeStep(Record& record);
    // Decides the timeouts whose limits are due. `round` is the current joiner round, which is run again after each.
    static void ResolveLimits(Core& core, List<Record>& round);

    decltype(&WaitEnded) wait_ended;
    decltype(&BranchEnded) branch_ended;
    decltype(&BeforeStep) before_step;
    decltype(&ResolveLimits) resolve_limits;
};
extern const RaceDriver kRaceDriver;

class Runner;
struct KeptRaises;

// The code for stops whose finally blocks wait, and for stopped Tasks. It is also called through a table.
struct StopDriver {
    // Called at a stop. True if the coroutine waits inside a finally block, and is to go on with that wait.
    static bool LetFinish(Record& record);
    // Called for each record of a group that is being stopped, in order of starting. True for a branch of a race that a
    // stopped coroutine's finally block waits for.
    static bool ServesCleanUp(Record& record);
    // Called before the innermost routine is disposed. True if a finally block has begun to wait, so that the clean-up
    // goes on later.
    static bool StopTop(Runner& runner, Record& record);
    // Whether the clean-up may wait. The coroutine has an outcome, and has not ended.
    static bool WillWait(const Record& record);

    decltype(&LetFinish) let_finish;
    decltype(&ServesCleanUp) serves_clean_up;
    decltype(&StopTop) stop_top;
    decltype(&WillWait) will_wait;
};
extern const StopDriver kStopDriver;
// Whether the coroutine's finally blocks may wait. False if its owner or its scheduler is ending, or cannot give it
// another step.
bool CanWait(const Record& record);

class Runner {
public:
    // One call from the scheduler into user code. `record` is the coroutine that is running, or null.
    class Call {
    public:
        MOVENEXT_DETAIL_HOT Call(Runner& runner, Record* running)
            : record(running), outer(runner.call_), runner_(runner) {
            runner.call_ = this;
            ++runner.call_depth_;
        }
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;
        MOVENEXT_DETAIL_HOT ~Call();

        Record* record;
        Call* const outer;

    private:
        Runner& runner_;
    };

    explicit Runner(Queues& queues) : queues_(queues) {}

    // Starting (start.cpp). Admit gives the routine a record, or a refused handle; Launch runs its first step.
    Coroutine Start(Group& group, OwnedNode<Yield>& routine, RoutineName* name = nullptr, bool transient = false);
    Coroutine Admit(Group& group, OwnedNode<Yield>& routine);
    Coroutine AdmitWithExtras(Group& group, OwnedNode<Yield>& routine);

    // Resuming (run.cpp).
    void Launch(Record& record);
    void Run(Record& record);
    void RunAll(List<Record>& due);
    void Poll(Record& record, List<Record>& still_waiting);
    void RunNextFrameQueue();
    void RunTimers();
    void Wake(Record& record);
    void NoteWaitEnded(Record& record) const;
    // Acts on what the innermost routine has yielded, outside any step.
    void Dispatch(Record& record);
    void RunWoken(List<Record>& round);

    // Ending (stop.cpp). Several coroutines are stopped by marking them all first, so that no finally block sees
    // another of them still running.
    void MarkStopped(Record& record, List<Record>& stopped);
    void MarkStopped(Group& group, List<Record>& stopped);
    void CleanUp(List<Record>& stopped);
    void CleanUpLater(Record& record) { deferred_cleanups_.PushBack(record); }
    void CleanUpLater(List<Record>& all) { all.MoveAllBefore(deferred_cleanups_); }
    void RunDeferredCleanUps();
    // Marks a group, or one record, and cleans up.
    template <class Stopped>
    void Stop(Stopped& which) {
        List<Record> stopped;
        MarkStopped(which, stopped);
        CleanUp(stopped);
    }
    bool IsRunning(const Record& record) const;
    const Call* InnermostCall() const { return call_; }
    // The coroutine whose code is running, or which has called the running code. Null if there is none.
    Record* InnermostRecord() const {
        const Call* call = call_;
        while (call != nullptr && call->record == nullptr) call = call->outer;
        return call != nullptr ? call->record : nullptr;
    }
    bool InsideCall() const { return call_ != nullptr; }
    // Disposes or stops one of a coroutine's routines, and reports what its finally blocks throw. True if a finally
    // block waits.
    bool Unwind(Record& record, Node<Yield>& routine, ResumeReason& reason);

    // The last step of a scheduler's destruction.
    void Close();

    // Errors (report.cpp).
    void Report(const char* name, const PendingError& error MOVENEXT_DETAIL_PATH(= "")) noexcept;
    // Reports with the name and the path of a live coroutine. See PathOf for `from`.
    void Report(const Record& record, const PendingError& error, const Record* from = nullptr) noexcept;
    // Reports to the scheduler whose code is running, or on firmware to the last one that was given a handler. With no
    // such scheduler, the report is printed.
    static void ReportAnywhere(const char* name, const PendingError& error) noexcept;
    void SetErrorHandler(ErrorHandler& handler);

    const WaitDriver* Waits() const { return MOVENEXT_FREESTANDING ? waits_ : &kWaitDriver; }
    const RaceDriver* Races() const { return MOVENEXT_FREESTANDING ? races_ : &kRaceDriver; }
    void EnableRaces() { races_ = &kRaceDriver; }

    bool closing = false;  // starts are refused
    size_t call_limit = MOVENEXT_FREESTANDING ? 8 : 128;
    size_t nesting_limit = size_t{1} << 20U;
    RecordStore* store = nullptr;
    KeptRaises* kept_raises = nullptr;       // of the innermost step that began with the end of a wait
    List<Branch>* finished_parts = nullptr;  // while a race is being decided: see Finish
    // Numbers the raises; the lower numbers are for raises loaded from a save.
    uint64_t last_raise = uint64_t{1} << 32U;
#if MOVENEXT_FREESTANDING
    static constexpr SchedulerObserver* Observer() { return nullptr; }
    static const StopDriver* Stops() { return installed_stops; }
    static const StopDriver* installed_stops;
    static constexpr bool replaying = false;  // NOLINT(readability-identifier-naming): a variable elsewhere
#else
    static const StopDriver* Stops() { return &kStopDriver; }
    SchedulerObserver* Observer() const { return observer; }
    SchedulerObserver* observer = nullptr;
    Owned<Attachment> starters;  // see runner/error_path.cpp
    bool has_had_transients = false;
    bool replaying = false;
    bool races_wait_a_frame = false;  // set once the NextFrame queue may hold a race that must be concluded
#endif

private:
    friend struct WaitDriver;
    struct StepContext;
    MOVENEXT_DETAIL_HOT bool StepTop(Record& record, StepContext& step);
    MOVENEXT_DETAIL_HOT void Resume(Record& record, StepContext& step);
    MOVENEXT_DETAIL_HOT void Continue(Record& record, StepContext& step, bool yielded);
    template <bool StopAtBranches>
    bool RunWhileYieldingNull(StepContext& step);
    bool Return(Record& record, StepContext& step);
    MOVENEXT_DETAIL_HOT bool DispatchYield(Record& record, StepContext& step);
    bool Nest(Record& record, StepContext& step);
    bool Throw(Record& record, StepContext& step);

    void Fail(Record& record, const PendingError& error);
    void CleanUp(Record& record);
    void ClearRunning(const Record& record);

    static void ReportRoutine(Runner& runner, const Node<Yield>* routine, const char* name, const PendingError& error);
    bool Reports() const { return !MOVENEXT_FREESTANDING || report_routine_; }

    Queues& queues_;
    Call* call_ = nullptr;
    size_t call_depth_ = 0;
    // A start met the depth limit. Later starts are refused until the stack unwinds, or recursion could fan out for
    // ever.
    bool refusing_starts_ = false;
    List<Record> deferred_cleanups_;  // stopped, and to be cleaned up when the outermost call ends
    ErrorHandler* error_handler_ = nullptr;
    // On firmware these are null until the first error handler is set, and the first wait and race begin.
    MOVENEXT_DETAIL_OPTIONAL(ReportRoutine) report_routine_;
    const WaitDriver* waits_ = nullptr;
    const RaceDriver* races_ = nullptr;
};

// The code for waits: see kWaitDriver in wait.hpp.
struct WaitDriver {
    static bool Begin(Runner& runner, Record& record, Runner::StepContext& step);
    static void Resume(Runner& runner, Record& record, Runner::StepContext& step);
    static void RunFixedSteps(Core& core);
    static void RunPolled(Core& core);
    static void RunJoiners(Core& core);
    static void TellWaiters(Runner& runner, RecordExtras& extras);  // of a coroutine that has ended

    decltype(&Begin) begin;
    decltype(&Resume) resume;
    decltype(&RunFixedSteps) run_fixed_steps;
    decltype(&RunPolled) run_polled;
    decltype(&RunJoiners) run_joiners;
    decltype(&TellWaiters) tell_waiters;
};

MOVENEXT_DETAIL_HOT Runner::Call::~Call() {
    if (MOVENEXT_DETAIL_UNLIKELY(!runner_.deferred_cleanups_.Empty()) && outer == nullptr) {
        record = nullptr;
        runner_.RunDeferredCleanUps();
    }
    runner_.call_ = outer;
    if (--runner_.call_depth_ <= 1) runner_.refusing_starts_ = false;
}

// Keeps an owner from being deleted by Destroy() until the end of a scope.
class Pin {
public:
    explicit Pin(Group& group) : group_(group) { ++group.pins; }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin() { group_.Unpin(); }

private:
    Group& group_;
};

const char* NameOf(const Record& record);
const char* NameOfOutermost(const Node<Yield>& routine);

}  // namespace detail
}  // namespace movenext

#endif
