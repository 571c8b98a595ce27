// HeldTimeScale: slow motion or a pause that lasts as long as an object does.
#ifndef MOVENEXT_SCHEDULER_HELD_TIME_SCALE_HPP
#define MOVENEXT_SCHEDULER_HELD_TIME_SCALE_HPP

#include <movenext/scheduler/scheduler.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {

// Multiplies a scheduler's time scale while it lives. Any number may overlap, and end in any order. A routine holds one
// with CO_USING or CO_LOCAL, so that its end or its stop releases it. It may outlive its scheduler.
class HeldTimeScale {
public:
    // Holds nothing.
    HeldTimeScale() = default;
    HeldTimeScale(Scheduler& scheduler, double scale);
    HeldTimeScale(HeldTimeScale&& other) noexcept { *this = detail::move(other); }
    HeldTimeScale& operator=(HeldTimeScale&& other) noexcept;
    ~HeldTimeScale() { Release(); }

    // Releases the scale early. A second call does nothing.
    void Release() noexcept;

private:
    friend struct detail::Access;
    detail::HeldScale inside_;
};

}  // namespace movenext

#endif

#endif
