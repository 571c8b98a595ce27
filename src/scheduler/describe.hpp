// A coroutine in words: what it waits for, where its routines are, and why it was woken or stopped. Lists, reports,
// traces and gdb all use these.
#ifndef MOVENEXT_SCHEDULER_DESCRIBE_HPP
#define MOVENEXT_SCHEDULER_DESCRIBE_HPP

#include <movenext/scheduler/routines.hpp>
#include <movenext/scheduler/step_observer.hpp>
#include <movenext/scheduler/waits/race.hpp>

#if !MOVENEXT_FREESTANDING

#include <string>

namespace movenext {
namespace detail {

std::string SecondsText(Nanoseconds length);

// The same as TextOf(request), but for a wait that has begun: a timer then says how long it has left.
std::string WaitingFor(const Record& record);

// Calls `visit(place)` for each of a coroutine's routines, innermost first.
template <class Visitor>
void ForEachRoutine(const Record& record, Visitor visit) {
    for (Node<Yield>* node = record.top; node != nullptr && !IsWaitingBranch(*node); node = node->parent) {
        ForEachIn(RoutineIn(*node), [&visit](AnyRoutine each) { visit(each.Locate()); });
    }
}

// The rest tell the thread's StepObserver why routines are woken and stopped. Call them only if IsObserved().

// The innermost routine of the user's that the coroutine's wait is for.
const void* MachineOf(const Record& record);

// Gives the observer the sentence `SUBJECT was VERB by AUTHOR DETAIL.`
void TellWoken(const Record& record, const std::string& subject, const char* verb, StepObserver::Author author,
               const std::string& detail);
void TellStopped(const Record& record);
void TellPartBegins(Branch& branch);
void TellRaceResult(const Branch& winner, bool failed);

}  // namespace detail
}  // namespace movenext

#endif

#endif
