// The stack grows downwards on every target with a scheduler. Where it does not, or locals lie elsewhere, nothing is
// refused.
#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/lasting.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {
namespace {

// 0 if no routine is running on this thread.
uintptr_t SchedulersFrame() {
#ifdef MOVENEXT_DETAIL_ASAN  // it scatters the frames, and reports such a variable itself
    return 0;
#else
    const auto* core = static_cast<Core*>(ThisThread().running_core);
    return core != nullptr ? reinterpret_cast<uintptr_t>(core->runner.InnermostCall()) : 0;
#endif
}

}  // namespace

bool IsBelowScheduler(const void* variable) { return reinterpret_cast<uintptr_t>(variable) < SchedulersFrame(); }

MOVENEXT_DETAIL_NOINLINE bool IsInRunningBody(const void* variable) {
    constexpr uintptr_t kLargestFrames = 1U << 20U;  // further than this, the body has switched to a fiber
    const char here = 0;
    const auto bottom = reinterpret_cast<uintptr_t>(&here);
    const uintptr_t frames = SchedulersFrame() - bottom;
    return frames <= kLargestFrames && reinterpret_cast<uintptr_t>(variable) - bottom < frames;
}

}  // namespace detail
}  // namespace movenext

#endif
