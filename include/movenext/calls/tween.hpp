// Tweens: routines that move a value over a time.
#ifndef MOVENEXT_CALLS_TWEEN_HPP
#define MOVENEXT_CALLS_TWEEN_HPP

#include <limits>
#include <movenext/calls/ease.hpp>
#include <movenext/machine/helper_feature.hpp>
#include <movenext/scheduler/this_coroutine.hpp>
#include <movenext/scheduler/waits/timed.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {

// A Lerp(from, to, t) that is declared beside the type is preferred.
template <class T>
auto Interpolate(const T& from, const T& to, double t, Rank<4> /*own_lerp*/) -> decltype(T(Lerp(from, to, float()))) {
    return Lerp(from, to, static_cast<float>(t));
}

// A whole number is rounded, and stays in its range when an easing overshoots.
template <class T, Require<std::is_integral<T>::value> = 0>
T Interpolate(T from, T to, double t, Rank<3> /*whole*/) {
    using Limits = std::numeric_limits<T>;
    const auto start = static_cast<double>(from);
    const double exact = std::round(start + (static_cast<double>(to) - start) * t);
    if (exact <= static_cast<double>((Limits::min)())) return (Limits::min)();
    return exact >= static_cast<double>((Limits::max)()) ? (Limits::max)() : static_cast<T>(exact);
}

template <class T, Require<std::is_floating_point<T>::value> = 0>
T Interpolate(T from, T to, double t, Rank<3> /*real*/) {
    return from + (to - from) * static_cast<T>(t);
}

// A vector is scaled by a float if it can be, since most vectors are made of floats.
template <class T>
auto Interpolate(const T& from, const T& to, double t, Rank<2> /*floats*/)
    -> decltype(T(from + (to - from) * float())) {
    return from + (to - from) * static_cast<float>(t);
}

template <class T>
auto Interpolate(const T& from, const T& to, double t, Rank<1> /*doubles*/) -> decltype(T(from + (to - from) * t)) {
    return from + (to - from) * t;
}

template <class T>
T Interpolate(const T& from, const T& /*to*/, double /*t*/, Rank<0> /*none*/) {
    static_assert(Never<T>::value, "a tween needs `from + (to - from) * t`, or a Lerp(from, to, t) beside the type");
    return from;
}

inline double ApplyEasing(Ease ease, double t) { return Eased(ease, t); }

template <class Easing>
double ApplyEasing(Easing& easing, double t) {
    return static_cast<double>(easing(static_cast<float>(t)));
}

struct TweenAdvice {
    static const char* Text() {
        return "its easing is a closure or a function, or its value's type is unknown: pass an Ease, and give the type "
               "a Members(keep) and a default constructor";
    }
};

// Whole nanoseconds, so that a tween ends in the same frame as a timer of its length.
template <class Feature, class T, class Easing>
Routine Tween(T& value, T to, Nanoseconds length, Easing easing, bool in_real_time) {
    if (length == kNotANumber) Refuse(Cause::WaitIsNaN);
    T from = to;
    Nanoseconds elapsed = 0;
    MOVENEXT_BEGIN_WITH(Feature, Yield, MOVENEXT_REF(value), from, to, elapsed, length, easing, in_real_time)
    from = value;
    while (elapsed < length - kTolerance) {
        if (elapsed != 0) {
            const double t = static_cast<double>(elapsed) / static_cast<double>(length);
            value = detail::Interpolate(from, to, detail::ApplyEasing(easing, t), Rank<4>());
        }
        MOVENEXT_YIELD_AS("frame", nullptr);
        elapsed += Length(in_real_time ? this_coroutine::UnscaledDeltaTime() : this_coroutine::DeltaTime()).nanoseconds;
    }
    value = to;
    MOVENEXT_END
}

}  // namespace detail

// Moves `value` to `to` over this much of its owner's game time, a little in each frame. It sets out from the value
// that is there when it is yielded or started, and a stop leaves the value where it is. `easing` is an Ease, or a
// function from the fraction of the time to the fraction of the way.
template <class T, class Easing = Ease, class Feature = detail::HelperFeature<detail::TweenAdvice, T, Easing>>
Routine Tween(T& value, detail::Bare<T> to, detail::Length seconds, Easing easing = Ease::Linear) {
    return detail::Tween<Feature>(value, detail::move(to), seconds.nanoseconds, detail::move(easing), false);
}

// The same in real time, as a pause menu needs.
template <class T, class Easing = Ease, class Feature = detail::HelperFeature<detail::TweenAdvice, T, Easing>>
Routine TweenRealtime(T& value, detail::Bare<T> to, detail::Length seconds, Easing easing = Ease::Linear) {
    return detail::Tween<Feature>(value, detail::move(to), seconds.nanoseconds, detail::move(easing), true);
}

}  // namespace movenext

#endif

#endif
