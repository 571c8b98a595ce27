// When an owner is deleted, a CO_REF to one of its events or channels is pointed at a stand-in, which lives as long as
// the coroutine's record. So the routine still sees the last raise or item, and then an event that is destroyed or a
// channel that is closed.
#ifndef MOVENEXT_SCHEDULER_STAND_IN_HPP
#define MOVENEXT_SCHEDULER_STAND_IN_HPP

#include <movenext/scheduler/record.hpp>

namespace movenext {
namespace detail {

template <class Signal>
struct StandInOf final : StandIn {
    void Destroy() noexcept override { Delete(this); }
    Signal signal;
};

// Null when there is no memory.
template <class Signal>
Signal* NewStandIn(StandIn*& list) {
    auto* const made = New<StandInOf<Signal>>();
    if (made == nullptr) return nullptr;
    made->next = Exchange<StandIn*>(list, made);
    return &made->signal;
}

}  // namespace detail
}  // namespace movenext

#endif
