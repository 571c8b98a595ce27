// Waits for a condition, and the rule that keeps a loop of conditions that hold from hanging the frame.
#include <movenext/scheduler/waits/polled.hpp>
#include <movenext/scheduler/waits/race.hpp>

namespace movenext {
namespace detail {
namespace {

// Notes that a condition resumes the coroutine in this frame. False if a condition already has, or there is no memory
// for the note.
bool ClaimConditionResume(Record& waiter) {
    RecordExtras* const extras = waiter.MakeExtras();
    const uint32_t frame = ConditionFrame(waiter.GetCore());
    return extras != nullptr && Exchange(extras->condition_resume_frame, frame) != frame;
}

}  // namespace

Place ConditionWait::Begin(Record& waiter) {
    if (KeepWaiting()) return Place::Polled;
    if (WaitingBranchOf(waiter) != nullptr) return Place::Over;
    return !waiter.Paused() && ClaimConditionResume(waiter) ? Place::AlreadyTrue : Place::Polled;
}

bool ConditionWait::Confirm(Record& waiter) {
    ClaimConditionResume(waiter);
    return true;
}

}  // namespace detail
}  // namespace movenext
