// What each coroutine is doing now. It reads what the scheduler keeps anyway, so it costs nothing until called.
#ifndef MOVENEXT_INSPECT_LIVE_LIST_HPP
#define MOVENEXT_INSPECT_LIVE_LIST_HPP

#include <movenext/scheduler/scheduler.hpp>

#if !MOVENEXT_FREESTANDING

#include <iosfwd>
#include <string>
#include <vector>

namespace movenext {

// One routine of a coroutine's stack.
struct RoutineInfo {
    std::string name;  // of its function
    std::string file;  // empty for a hand-written enumerator
    unsigned line;     // of its latest yield; 0 if there is none
};

// What a coroutine, or a part of a race, waits for.
struct WaitInfo {
    std::string name;                // empty for a part that only waits
    std::string waiting_for;         // as in `Event "noise"`
    std::string since;               // as in "frame 12" or "0.5 s ago"; empty if it is not known
    std::string stuck;               // why the wait cannot end as things stand; empty if it can
    std::vector<RoutineInfo> stack;  // outermost first
    std::size_t depth;               // how many races are around it
};

// One live coroutine.
struct CoroutineInfo : WaitInfo {
    Coroutine coroutine;          // with which to stop, pause or resume it
    std::string owner;            // its class, and its number within that class, as in "Enemy #2"; empty if it has none
    std::vector<WaitInfo> parts;  // of the race that it waits for. Nested parts follow their parent.
};

// Every live coroutine, by owner and then in order of starting.
std::vector<CoroutineInfo> ListCoroutines(Scheduler& scheduler, detail::ContainerSettings settings = {});

// Prints the coroutine as a tree, in whole lines.
std::ostream& operator<<(std::ostream& out, const CoroutineInfo& info);

}  // namespace movenext

#endif

#endif
