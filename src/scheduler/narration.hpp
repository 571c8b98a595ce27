// Tells the thread's StepObserver why routines are woken and stopped. Call these only if IsObserved().
#ifndef MOVENEXT_SCHEDULER_NARRATION_HPP
#define MOVENEXT_SCHEDULER_NARRATION_HPP

#include <movenext/scheduler/record.hpp>
#include <movenext/scheduler/step_observer.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {

// The innermost routine of the user's that the coroutine's wait is for.
const void* MachineOf(const Record& record);

// `SUBJECT was VERB by AUTHOR DETAIL.`
void TellWoken(const Record& record, const std::string& subject, const char* verb, StepObserver::Author author,
               const std::string& detail);
void TellStopped(const Record& record);
void TellPartBegins(Branch& branch);
void TellRaceResult(const Branch& winner, bool failed);

}  // namespace detail
}  // namespace movenext

#endif

#endif
