// A coroutine in words: what it waits for, and where its routines are. Lists, reports, traces and gdb all use these.
#ifndef MOVENEXT_SCHEDULER_DESCRIBE_HPP
#define MOVENEXT_SCHEDULER_DESCRIBE_HPP

#include <movenext/scheduler/routines.hpp>
#include <movenext/scheduler/waits/race.hpp>

#if !MOVENEXT_FREESTANDING

#include <string>

namespace movenext {
namespace detail {

std::string SecondsText(Nanoseconds length);

// The same as TextOf(request), but for a wait that has begun: a timer then says how long it has left.
std::string WaitingFor(const Record& record);

// A timer's time left, on its owner's clock.
Nanoseconds TimeLeft(const Record& record);

// Calls `visit(place)` for each of a coroutine's routines, innermost first.
template <class Visitor>
void ForEachRoutine(const Record& record, Visitor visit) {
    for (Node<Yield>* node = record.top; node != nullptr && !IsWaitingBranch(*node); node = node->parent) {
        ForEachIn(RoutineIn(*node), [&visit](AnyRoutine each) { visit(each.Locate()); });
    }
}

}  // namespace detail
}  // namespace movenext

#endif

#endif
