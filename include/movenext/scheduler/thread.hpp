// What a thread is doing for its schedulers: which one it runs, which part of its stack is a routine's, and whether it
// is exiting.
#ifndef MOVENEXT_SCHEDULER_THREAD_HPP
#define MOVENEXT_SCHEDULER_THREAD_HPP

#include <movenext/regions/skip_finally.hpp>

namespace movenext {
namespace detail {

class Core;

#if MOVENEXT_FREESTANDING

struct RunningCore {
    explicit RunningCore(Core& /*core*/) {}
};

inline void WatchForExit() {}
constexpr bool IsExiting() { return false; }
MOVENEXT_DETAIL_INLINE void RequireNotLocal(const void* /*variable*/) {}
MOVENEXT_DETAIL_INLINE bool MayBeListed(const void* /*variable*/) { return true; }

#else

class Inbox;
class StepObserver;
struct Record;

struct SchedulerThread {
    Core* core;                   // whose routines the thread is running
    StepObserver* step_observer;  // see step_observer.hpp
    const Inbox* waking;          // whose wake handler the thread is running
    bool watching_for_exit;
    bool exiting;
};

MOVENEXT_DETAIL_INLINE SchedulerThread& Running(ThreadState& thread = ThisThread()) {
    return thread.of_schedulers.As<SchedulerThread>();
}

// The coroutine whose step is under way on this thread, if any.
Record* RunningRecord();

// std::exit destroys a global scheduler without unwinding the stack, so a call from that scheduler may still seem to be
// under way. To tell that from the mistake of deleting a scheduler inside its own call, this notes the end of the
// thread's variables, which come before any global. As with the pools, only the module that holds the shared state
// registers such a destructor, since that module stays loaded until the thread ends.
MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_COLD inline void BeginWatchingForExit() {
    struct AtExit {
        ~AtExit() { Running(OwnThreadState()).exiting = true; }
    };
    Running().watching_for_exit = true;
    if (&SharedRuntime() != &OwnRuntime()) return;
    static thread_local const AtExit at_exit{};
    (void)at_exit;
}

// Called on the way to users' code.
inline void WatchForExit(const SchedulerThread& thread = Running()) {
    if (MOVENEXT_DETAIL_UNLIKELY(!thread.watching_for_exit)) BeginWatchingForExit();
}
inline bool IsExiting() { return Running().exiting; }

// Tells code that knows nothing of schedulers, such as a CO_YIELD_FROM, which scheduler it runs under. A routine keeps
// its finally blocks even if a destructor has started it while other routines were being dropped.
class RunningCore {
public:
    explicit RunningCore(Core& core, ThreadState& thread = ThisThread())
        : thread_(Running(thread)), outer_(Exchange(thread_.core, &core)), skipping_(false, thread) {
        WatchForExit(thread_);
    }
    ~RunningCore() { thread_.core = outer_; }

private:
    SchedulerThread& thread_;
    Core* const outer_;
    const SkipFinallyBlocks skipping_;
};

// Whether the variable lies on the stack between the caller and the scheduler that runs the caller's routine.
bool IsInRunningBody(const void* variable);
// The same for a variable that is known to be on the stack, and whose function may have returned.
bool IsBelowScheduler(const void* variable);
// Whether the variable lies inside the machine of the running routine, as a listed name does.
bool MayBeListed(const void* variable);

// Refuses a body's local variable as the place for a wait's result, since it would be gone when the result came.
MOVENEXT_DETAIL_INLINE void RequireNotLocal(const void* variable) {
    if (IsInRunningBody(variable)) Refuse(Cause::ResultInLocal);
}

#endif

}  // namespace detail
}  // namespace movenext

#endif
