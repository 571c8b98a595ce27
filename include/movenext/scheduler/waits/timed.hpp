// Waiting for a time or for a part of the frame. These are plain values: cache, reuse and share them freely.
#ifndef MOVENEXT_SCHEDULER_WAITS_TIMED_HPP
#define MOVENEXT_SCHEDULER_WAITS_TIMED_HPP

#include <movenext/scheduler/yield.hpp>

namespace movenext {
namespace detail {

template <Kind Clock>
class Timer {
public:
    constexpr explicit Timer(Nanoseconds length) : inside_(length) {}

private:
    friend struct Access;
    Nanoseconds inside_;
};

template <Kind Clock>
MOVENEXT_DETAIL_INLINE Request AsRequest(const Timer<Clock>& timer, AsYield /*tag*/) {
    return {Clock, Access::Inside(timer)};
}

}  // namespace detail

// Game time, as a number of seconds or a std::chrono duration.
// Negative counts as zero, which means next frame; infinity means never; NaN fails the coroutine.
class MOVENEXT_DETAIL_WAIT WaitForSeconds : public detail::Timer<detail::Kind::GameTimer> {
public:
    MOVENEXT_DETAIL_MUST_YIELD constexpr explicit WaitForSeconds(detail::Length seconds) : Timer(seconds.nanoseconds) {}
};

// The same in whole milliseconds, for a target without floating point.
class MOVENEXT_DETAIL_WAIT WaitForMilliseconds : public detail::Timer<detail::Kind::GameTimer> {
public:
    template <class Count>
    MOVENEXT_DETAIL_MUST_YIELD constexpr explicit WaitForMilliseconds(Count milliseconds)
        : Timer(detail::Rounded(detail::InNanoseconds<1, 1000>(milliseconds))) {}
};

// Real time, which no time scale or maximum delta touches.
class MOVENEXT_DETAIL_WAIT WaitForSecondsRealtime : public detail::Timer<detail::Kind::RealTimer> {
public:
    MOVENEXT_DETAIL_MUST_YIELD constexpr explicit WaitForSecondsRealtime(detail::Length seconds)
        : Timer(seconds.nanoseconds) {}
};

// Resumes in the next fixed step, after its FixedUpdate hooks.
struct MOVENEXT_DETAIL_WAIT WaitForFixedUpdate{
    MOVENEXT_DETAIL_MUST_YIELD constexpr WaitForFixedUpdate(){}  // NOLINT(*-equals-default): trivial ones never warn
};

// Resumes at the end of a frame, after its LateUpdate hooks.
struct MOVENEXT_DETAIL_WAIT WaitForEndOfFrame{
    MOVENEXT_DETAIL_MUST_YIELD constexpr WaitForEndOfFrame(){}  // NOLINT(*-equals-default)
};

// As in Unity, a subclass waits one frame. To choose how long, derive from CustomYieldInstruction.
struct YieldInstruction {};

namespace detail {

MOVENEXT_DETAIL_INLINE Request AsRequest(WaitForFixedUpdate /*wait*/, AsYield /*tag*/) {
    return Request(Kind::FixedUpdate);
}
MOVENEXT_DETAIL_INLINE Request AsRequest(WaitForEndOfFrame /*wait*/, AsYield /*tag*/) {
    return Request(Kind::EndOfFrame);
}
inline Request AsRequest(const YieldInstruction& /*wait*/, AsYield /*tag*/) { return Request(); }

}  // namespace detail
}  // namespace movenext

#endif
