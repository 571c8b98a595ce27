// std::exit destroys a global scheduler without unwinding the stack, so a call from that scheduler may still seem to be
// under way. This tells that case from the mistake of deleting a scheduler, or an owner, inside its own call.
#ifndef MOVENEXT_SCHEDULER_EXIT_HPP
#define MOVENEXT_SCHEDULER_EXIT_HPP

#include <movenext/support/allocator.hpp>

namespace movenext {
namespace detail {

#if MOVENEXT_FREESTANDING

inline void WatchForExit() {}
constexpr bool IsExiting() { return false; }

#else

// std::exit destroys the thread's own variables before any global. As with the pools, only the module that holds the
// shared state registers such a destructor, since it must stay loaded until the thread ends.
MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_COLD inline void BeginWatchingForExit() {
    struct AtExit {
        ~AtExit() { OwnThreadState().exiting = true; }
    };
    ThisThread().watching_for_exit = true;
    if (&SharedRuntime() != &OwnRuntime()) return;
    static thread_local const AtExit at_exit{};
    (void)at_exit;
}

// Called on the way to users' code.
inline void WatchForExit(const ThreadState& thread = ThisThread()) {
    if (MOVENEXT_DETAIL_UNLIKELY(!thread.watching_for_exit)) BeginWatchingForExit();
}
inline bool IsExiting() { return ThisThread().exiting; }

#endif

}  // namespace detail
}  // namespace movenext

#endif
