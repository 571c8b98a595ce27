// StepPeriod: a period that does not drift.
#ifndef MOVENEXT_RESUMABLE_PERIOD_HPP
#define MOVENEXT_RESUMABLE_PERIOD_HPP

#include <movenext/resumable/timer.hpp>

namespace movenext {

// A member for `CO_WAIT_UNTIL(period.IsDue(100))`. Its beats keep to the times that its first one has set.
template <class Clock>
class StepPeriod {
    using Ticks = typename detail::ClockTraits<Clock>::Ticks;

public:
    // True at the first call, and then once for each `length` ticks. Beats that were missed entirely are skipped.
    template <class Length>
    MOVENEXT_DETAIL_INLINE bool IsDue(Length length, detail::uint16_t line = MOVENEXT_DETAIL_CALLER_LINE) {
        return AdvanceIfDue(detail::ClockTraits<Clock>::TicksIn(length, false, line));
    }

    // Makes the next call the first again.
    MOVENEXT_DETAIL_INLINE void Reset() { has_begun_ = false; }

private:
    bool AdvanceIfDue(Ticks length) {
        const Ticks now = Clock::Now();
        const auto elapsed = static_cast<Ticks>(now - period_start_);
        if (has_begun_ && elapsed < length) {
            detail::NoteDeadline<Clock>(static_cast<Ticks>(length - elapsed));
            return false;
        }
        period_start_ = has_begun_ && length != 0 ? static_cast<Ticks>(now - elapsed % length) : now;
        detail::MaySleep() = false;  // the wait may go on, and the next pass then finds the next deadline
        return has_begun_ = true;
    }

    Ticks period_start_ = 0;
    bool has_begun_ = false;
};

}  // namespace movenext

#endif
