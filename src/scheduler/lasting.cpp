// The stack grows downwards on every target with a scheduler. Where it does not, or locals lie elsewhere, nothing is
// refused.
#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/lasting.hpp>
#include <movenext/scheduler/routines.hpp>

#if !MOVENEXT_FREESTANDING

#ifdef MOVENEXT_DETAIL_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace movenext {
namespace detail {
namespace {

// AddressSanitizer may keep a function's locals away from the stack, and can say where the function's frame is.
uintptr_t StackAddress(const void* variable) {
#ifdef MOVENEXT_DETAIL_ASAN
    void* const frame =
        __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), const_cast<void*>(variable), nullptr, nullptr);
    if (frame != nullptr) variable = frame;
#endif
    return reinterpret_cast<uintptr_t>(variable);
}

// 0 if no routine is running on this thread.
uintptr_t SchedulersFrame() {
    const auto* core = static_cast<Core*>(ThisThread().running_core);
    return core != nullptr ? StackAddress(core->runner.InnermostCall()) : 0;
}

}  // namespace

bool MayBeListed(const void* variable) {
    const Record* const record = RunningRecord();
    return record != nullptr && IsListed(*record, variable);
}

bool IsBelowScheduler(const void* variable) { return StackAddress(variable) < SchedulersFrame(); }

MOVENEXT_DETAIL_NOINLINE bool IsInRunningBody(const void* variable) {
    constexpr uintptr_t kLargestFrames = 1U << 20U;  // further than this, the body has switched to a fiber
    const char here = 0;
    const auto bottom = StackAddress(&here);
    const uintptr_t top = SchedulersFrame();
    return top > bottom && top - bottom <= kLargestFrames && StackAddress(variable) - bottom < top - bottom;
}

}  // namespace detail
}  // namespace movenext

#endif
