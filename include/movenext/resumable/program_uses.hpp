// Whether a program uses a feature anywhere, so that an AVR sketch has no code for unused features.
#ifndef MOVENEXT_RESUMABLE_PROGRAM_USES_HPP
#define MOVENEXT_RESUMABLE_PROGRAM_USES_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

struct Stops : integral_constant<uint8_t, 1> {};           // a stop, an assignment, a try or a race
struct SharedChildren : integral_constant<uint8_t, 2> {};  // a call of a child that is not the caller's member

#ifdef __AVR__

// For a function that only a program with stops calls. g++ drops the calls too late to drop the function, and the
// linker removes only whole sections. `hot` is the one way to give a template a section of its own, and does nothing
// else at -Os.
#define MOVENEXT_DETAIL_FOR_STOPS __attribute__((hot, noinline, noclone))

// Only a start-up function clears the flag, and only MarkUsed instantiates that function. With -flto, as Arduino
// builds, a flag that nothing writes is a constant. Each flag has its own value, since g++ would merge equal flags and
// then fold neither.
template <class Feature>
struct UsageFlag {
    static uint8_t unused;
    __attribute__((constructor)) static void Clear();
};
template <class Feature>
uint8_t UsageFlag<Feature>::unused = Feature::value;
template <class Feature>
void UsageFlag<Feature>::Clear() {
    unused = 0;
}

template <class Feature>
MOVENEXT_DETAIL_INLINE bool ProgramUses() {
    return UsageFlag<Feature>::unused == 0;
}
// `Lazy` is any dependent type. It delays the effect until the calling template is instantiated.
template <class Feature, class Lazy>
MOVENEXT_DETAIL_INLINE void MarkUsed(true_type /*is_used*/ = {}) {
    (void)&UsageFlag<If<Never<Lazy>::value, void, Feature>>::Clear;
}

#else

#define MOVENEXT_DETAIL_FOR_STOPS MOVENEXT_DETAIL_NOINLINE

template <class Feature>
MOVENEXT_DETAIL_INLINE constexpr bool ProgramUses() {
    return true;
}
template <class Feature, class Lazy>
MOVENEXT_DETAIL_INLINE void MarkUsed(true_type /*is_used*/ = {}) {}

#endif

template <class Feature, class Lazy>
MOVENEXT_DETAIL_INLINE void MarkUsed(false_type /*is_used*/) {}

}  // namespace detail
}  // namespace movenext

#endif
