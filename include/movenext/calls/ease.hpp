// The usual easings.
#ifndef MOVENEXT_CALLS_EASE_HPP
#define MOVENEXT_CALLS_EASE_HPP

#include <cmath>

// clang-format off
#define MOVENEXT_DETAIL_EASE_FAMILIES(X) X(Sine) X(Quad) X(Cubic) X(Quart) X(Quint) X(Expo) X(Circ) X(Back) X(Elastic) X(Bounce)
// clang-format on

namespace movenext {

// Linear, and In, Out or InOut with one of Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic and Bounce, as in
// Ease::OutCubic. An In curve begins slowly, and an Out curve ends slowly.
enum class Ease : unsigned char {
    Linear,
#define MOVENEXT_DETAIL_EASE(family) In##family, Out##family, InOut##family,
    MOVENEXT_DETAIL_EASE_FAMILIES(MOVENEXT_DETAIL_EASE)
#undef MOVENEXT_DETAIL_EASE
};

namespace detail {

// Four parabolas, each with a quarter of the depth of the last.
inline double Bounce(double t) {
    const double x = t * 2.75;
    const double centre = x < 1 ? 0 : x < 2 ? 1.5 : x < 2.5 ? 2.25 : 2.625;
    const double depth = x < 1 ? 1 : x < 2 ? 0.25 : x < 2.5 ? 0.0625 : 0.015625;
    return (x - centre) * (x - centre) + 1 - depth;
}

// By convention, the halves of an InOut curve swing further than a whole In curve does.
inline double EaseIn(Ease in, double t, bool is_half) {
    const double pi = 3.14159265358979323846;
    const double overshoot = is_half ? 1.70158 * 1.525 : 1.70158;
    switch (in) {
    case Ease::InSine:
        return 1 - std::cos(t * pi / 2);
    case Ease::InQuad:
        return t * t;
    case Ease::InCubic:
        return t * t * t;
    case Ease::InQuart:
        return t * t * t * t;
    case Ease::InQuint:
        return t * t * t * t * t;
    case Ease::InExpo:
        return std::pow(2.0, 10 * t - 10);
    case Ease::InCirc:
        return 1 - std::sqrt(1 - t * t);
    case Ease::InBack:
        return t * t * ((overshoot + 1) * t - overshoot);
    case Ease::InElastic:
        return std::pow(2.0, 10 * t - 10) * std::cos((t - 1) * 2 * pi / (is_half ? 0.45 : 0.3));
    default:
        return 1 - Bounce(1 - t);
    }
}

enum : int { kEases = static_cast<int>(Ease::InOutBounce) + 1 };

inline const char* NameOf(Ease ease) {
#define MOVENEXT_DETAIL_EASE(family) "In" #family, "Out" #family, "InOut" #family,
    static const char* const names[] = {"Linear", MOVENEXT_DETAIL_EASE_FAMILIES(MOVENEXT_DETAIL_EASE)};
#undef MOVENEXT_DETAIL_EASE
    return names[static_cast<int>(ease) % kEases];
}

}  // namespace detail

// How far along its way a value is at the fraction `t` of its time: 0 up to t = 0, and 1 from t = 1.
inline double Eased(Ease ease, double t) {
    if (t <= 0 || t >= 1) return t <= 0 ? 0 : 1;
    if (ease == Ease::Linear) return t;
    const int form = (static_cast<int>(ease) - 1) % 3;
    const auto in = static_cast<Ease>(static_cast<int>(ease) - form);
    if (form != 2) return form == 0 ? detail::EaseIn(in, t, false) : 1 - detail::EaseIn(in, 1 - t, false);
    return t < 0.5 ? detail::EaseIn(in, 2 * t, true) / 2 : 1 - detail::EaseIn(in, 2 - 2 * t, true) / 2;
}

// A save holds an Ease by its name.
template <class Json>
void to_json(Json& json, const Ease& ease) {  // NOLINT(readability-identifier-naming): nlohmann/json's name
    json = detail::NameOf(ease);
}

// An unknown name gives Linear, which a load then refuses.
template <class Json>
void from_json(const Json& json, Ease& ease) {  // NOLINT(readability-identifier-naming)
    int number = detail::kEases - 1;
    while (number != 0 && json != detail::NameOf(static_cast<Ease>(number))) --number;
    ease = static_cast<Ease>(number);
}

}  // namespace movenext

#endif
