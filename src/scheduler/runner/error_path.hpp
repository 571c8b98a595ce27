// The error path: the routines that a failure has passed through, for its report. The path is gathered on the way,
// since the failure destroys those routines. With no memory, the path is shorter.
#ifndef MOVENEXT_SCHEDULER_RUNNER_ERROR_PATH_HPP
#define MOVENEXT_SCHEDULER_RUNNER_ERROR_PATH_HPP

#include <movenext/scheduler/runner.hpp>

#if !MOVENEXT_FREESTANDING

#include <string>

namespace movenext {
namespace detail {

// The coroutine's wait, which it still holds, has failed.
void NoteFailedWait(Record& record, const PendingError& error) noexcept;
// The failure is about to be thrown at the innermost routine's yield.
void NoteThrowing(Record& record, const PendingException& exception) noexcept;
// The failure has ended this routine.
void NoteLeaving(Record& record, const RoutinePlace& routine, const PendingException& exception) noexcept;
// The failure ends the coroutine. The path is kept for the coroutine's joiners.
void NoteFailure(Record& record, const PendingError& error) noexcept;
// Lets go of an exception that has been handled.
void DropErrorPath(Record& record) noexcept;

// One line for each routine. `from` is a coroutine that has ended with the failure, or null.
std::string PathOf(const Record& record, const PendingError& error, const Record* from = nullptr) noexcept;

// A number for the code that is running, which a coroutine keeps to say who started it.
uint16_t NumberOfStarter(Core& core) noexcept;
enum : uint16_t { kStarterUnknown = 1, kStartedByHost = 2 };  // a new machine's `place` is 0 or 1

}  // namespace detail
}  // namespace movenext

#endif

#endif
