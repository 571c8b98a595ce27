// The stack grows downwards on every target with a scheduler. Where it does not, or locals lie elsewhere, nothing is
// refused.
#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/routines.hpp>
#include <movenext/scheduler/thread.hpp>
#include <movenext/scheduler/waits/race.hpp>

#if !MOVENEXT_FREESTANDING

#if MOVENEXT_DETAIL_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace movenext {
namespace detail {
namespace {

// AddressSanitizer may keep a function's locals away from the stack, and can say where the function's frame is.
uintptr_t StackAddress(const void* variable) {
#if MOVENEXT_DETAIL_ASAN
    void* const frame =
        __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), const_cast<void*>(variable), nullptr, nullptr);
    if (frame != nullptr) variable = frame;
#endif
    return reinterpret_cast<uintptr_t>(variable);
}

// 0 if no routine is running on this thread.
uintptr_t SchedulersFrame() {
    const Core* const core = Running().core;
    return core != nullptr ? StackAddress(core->runner.InnermostCall()) : 0;
}

// The stack between the caller and the scheduler that runs the caller's routine.
class BodyFrames {
public:
    MOVENEXT_DETAIL_NOINLINE BodyFrames() {
        constexpr uintptr_t kLargest = 1U << 20U;  // further than this, the body has switched to a fiber
        const char here = 0;
        const uintptr_t top = SchedulersFrame();
        bottom_ = StackAddress(&here);
        size_ = top > bottom_ && top - bottom_ <= kLargest ? top - bottom_ : 0;
    }

    bool Holds(const void* variable) const { return StackAddress(variable) - bottom_ < size_; }

private:
    uintptr_t bottom_;
    uintptr_t size_;
};

}  // namespace

Record* RunningRecord() {
    const Core* const core = Running().core;
    const Runner::Call* const call = core != nullptr ? core->runner.InnermostCall() : nullptr;
    return call != nullptr && call->record != nullptr && call->record->Alive() ? call->record : nullptr;
}

bool MayBeListed(const void* variable) {
    const Record* const record = RunningRecord();
    return record != nullptr && YieldingRoutine(*record).Holds(variable);
}

bool IsBelowScheduler(const void* variable) { return StackAddress(variable) < SchedulersFrame(); }

bool IsInRunningBody(const void* variable) { return BodyFrames().Holds(variable); }

Cause CheckYieldedTies(void* routine, void (*visit)(void* routine, TieVisitor& visitor)) {
    struct LocalFinder final : TieVisitor {
        void See(const Tie& tie) override {
            found = found || frames.Holds(reinterpret_cast<const void*>(tie.address));  // NOLINT(*-int-to-ptr)
        }

        BodyFrames frames;
        bool found = false;
    } finder;
    visit(routine, finder);
    return finder.found ? Cause::RefersToLocal : Cause();
}

}  // namespace detail
}  // namespace movenext

#endif
