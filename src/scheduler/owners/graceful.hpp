// The routine that enforces the time limit of a StopGracefully or a DestroyGracefully. It is plain data, as the game's
// state must be.
#ifndef MOVENEXT_SCHEDULER_OWNERS_GRACEFUL_HPP
#define MOVENEXT_SCHEDULER_OWNERS_GRACEFUL_HPP

#include <movenext/scheduler/owners/weak_ref.hpp>
#include <vector>

namespace movenext {
namespace detail {

// The routine waits once, for the stopping coroutines or the limit. However it ends, it then cuts short the clean-ups
// that are left, and destroys `to_destroy`.
struct GracefulStop : Node<Yield> {
    GracefulStop();

    // Null for any other routine.
    static GracefulStop* In(Node<Yield>& node);

    std::vector<Coroutine> stopping;
    WeakRef<Behaviour> to_destroy;
    Nanoseconds limit = 0;
};

// Stops each coroutine that is alive, in order, without letting its finally blocks wait.
void StopWithoutWaiting(const std::vector<Coroutine>& coroutines);

}  // namespace detail
}  // namespace movenext

#endif
