// CO_DELAY, CO_WAIT_FOR and StepPeriod: waits on the user's own clock, which may wrap.
#ifndef MOVENEXT_RESUMABLE_TIMER_HPP
#define MOVENEXT_RESUMABLE_TIMER_HPP

#include <movenext/resumable/macros.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

template <class Clock>
struct ClockTraits {
    using Ticks = TicksOf<Clock>;
    static_assert(is_integral<Ticks>::value && static_cast<Ticks>(-1) > 1,
                  "a Clock needs a static Now() that returns an unsigned integer");

    // On a clock that wraps, the half range before a deadline counts as earlier, and the other half as later.
    static constexpr Ticks kHalfRange = static_cast<Ticks>(-1) / 2;
    static constexpr Ticks kMaxLateness = kHalfRange / 8;

    // Inlined, so that a constant length is checked by the compiler.
    template <class Length>
    MOVENEXT_DETAIL_INLINE static Ticks TicksIn(Length length, bool may_be_late, uint16_t line) {
        static_assert(is_integral<decltype(+length)>::value,
                      "the length of a wait is a whole number of its clock's ticks");
        using Promoted = decltype(+length);
        // For a narrow clock, `deadline - now` is an int, and is off by the clock's range if the clock has wrapped.
        if (may_be_late && sizeof(Ticks) < sizeof(int) && is_same<Promoted, int>::value) {
            const auto wrapped = static_cast<Ticks>(length);
            const bool is_within_one_wrap =
                +length == Promoted(wrapped) ||
                +length == Promoted(Promoted(wrapped) - Promoted(static_cast<Ticks>(-1)) - 1);
            if (is_within_one_wrap && wrapped <= kHalfRange) return wrapped;
            if (is_within_one_wrap && static_cast<Ticks>(0 - wrapped) <= kMaxLateness) return 0;
        }
        const auto ticks = +length > 0 ? +length : 0;
        if (!MOVENEXT_DETAIL_UNLIKELY(static_cast<uint64_t>(ticks) > kHalfRange)) {
            return static_cast<Ticks>(static_cast<decltype(ticks + 0U)>(ticks));  // with no code to extend a sign
        }
        // In an unsigned type, `deadline - now` is a little below the type's end when the deadline has passed.
        if (may_be_late && static_cast<Promoted>(-1) > 0 && static_cast<uint64_t>(0 - +length) <= kMaxLateness)
            return 0;
        RefuseAt(Cause::WaitTooLong, line);
    }
};

template <class Clock>
class StepTimer {
    using Ticks = typename ClockTraits<Clock>::Ticks;

public:
    template <class Length>
    MOVENEXT_DETAIL_INLINE void Start(Length length, bool may_be_late, uint16_t line) {
        SetDeadline(ClockTraits<Clock>::TicksIn(length, may_be_late, line));
    }

    MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER bool Passed() const {
        const auto late = static_cast<Ticks>(Clock::Now() - deadline_);
        const bool passed = static_cast<uint8_t>(late >> (8 * sizeof late - 8)) < 0x80;  // AVR compares one byte
        if (!passed) NoteDeadline<Clock>(static_cast<Ticks>(0 - late));
        return passed;
    }

    // For a CO_WAIT_FOR. The condition wins if both are true.
    MOVENEXT_DETAIL_INLINE bool EndsWait(bool condition) {
        timed_out = false;
        return condition || (timed_out = Passed());
    }

    bool timed_out = false;

private:
    MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER void SetDeadline(Ticks length) {
        MaySleep() = false;
        deadline_ = static_cast<Ticks>(Clock::Now() + length);
    }

    Ticks deadline_ = 0;
};

}  // namespace detail

// A second base for a Resumable that waits for time. `Clock::Now()` counts up, and wraps at the end of its type.
template <class Clock>
class Timed {
public:
    // Whether the last CO_WAIT_FOR, CO_CALL_FOR, CO_RUN_FOR or CO_RACE_FOR ran out of time.
    MOVENEXT_DETAIL_INLINE bool TimedOut() const { return inside_.timed_out; }

private:
    friend struct detail::Access;
    detail::StepTimer<Clock> inside_;
};

// A member for `CO_WAIT_UNTIL(period.IsDue(100))`. Periods count from the first call, so they do not drift.
template <class Clock>
class StepPeriod {
    using Ticks = typename detail::ClockTraits<Clock>::Ticks;

public:
    // True at the first call, and then once for each `length` ticks. Periods that were missed entirely are skipped.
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

namespace detail {

template <class Clock>
MOVENEXT_DETAIL_INLINE StepTimer<Clock>& StepTimerOf(Timed<Clock>& self) {
    return Access::Inside(self);
}
// Chosen when `this` is not Timed, so that the macros can say so.
struct AnyClass {
    template <class Class>
    AnyClass(const Class& object);
};
void StepTimerOf(AnyClass self);

}  // namespace detail
}  // namespace movenext

// clang-format off

// Waits so many ticks from now. It always yields, so that a loop around a delay of zero cannot hang the program.
#define MOVENEXT_DELAY(...) \
    do { \
        MOVENEXT_DETAIL_START_TIMER("CO_DELAY", __VA_ARGS__) \
        do MOVENEXT_DETAIL_POLL; while (!::movenext::detail::StepTimerOf(*this).Passed()); \
    } while (false)

// As CO_WAIT_UNTIL, but for at most `length` ticks. TimedOut() then says which it was.
#define MOVENEXT_WAIT_FOR(length, ...) \
    do { \
        MOVENEXT_DETAIL_START_TIMER("CO_WAIT_FOR", length) \
        while (!::movenext::detail::StepTimerOf(*this).EndsWait(static_cast<bool>(__VA_ARGS__))) MOVENEXT_DETAIL_POLL; \
    } while (false)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_DELAY MOVENEXT_DELAY
#define CO_WAIT_FOR MOVENEXT_WAIT_FOR
#endif

// The rest is private.

#define MOVENEXT_DETAIL_START_TIMER(macro, ...) \
    MOVENEXT_DETAIL_IN_STEP_ONLY(macro, "a Routine yields WaitForSeconds or WithTimeout") \
    static_assert(::movenext::detail::is_reference<decltype(::movenext::detail::StepTimerOf(*this))>::value, \
                  macro " needs a clock: derive from Timed<Clock> as well"); \
    ::movenext::detail::StepTimerOf(*this).Start( \
        __VA_ARGS__, MOVENEXT_DETAIL_MAY_BE_LATE(__VA_ARGS__), MOVENEXT_DETAIL_LINE);

// A constant such as UINT32_MAX means a very long wait, never a missed deadline.
#if MOVENEXT_DETAIL_GNU
#define MOVENEXT_DETAIL_MAY_BE_LATE(...) !__builtin_constant_p(__VA_ARGS__)
#else
#define MOVENEXT_DETAIL_MAY_BE_LATE(...) true
#endif

// A time limit on children is the last part of their race.
#define MOVENEXT_DETAIL_START_LIMIT(macro, length) \
    MOVENEXT_DETAIL_START_TIMER(macro, length) \
    movenext_races.Use(); \
    ::movenext::detail::StepTimerOf(*this).timed_out = false;
#define MOVENEXT_DETAIL_AND_LIMIT \
    (, ::movenext::detail::AsCondition([this] { return ::movenext::detail::StepTimerOf(*this).EndsWait(false); }))

// clang-format on

#endif
