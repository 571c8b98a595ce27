// Whether a program uses a feature anywhere, so that a sketch for AVR has no code for those that it does not.
#ifndef MOVENEXT_RESUMABLE_PROGRAM_USES_HPP
#define MOVENEXT_RESUMABLE_PROGRAM_USES_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

struct Stops;           // it stops, restarts or assigns a Resumable, or has a CO_TRY
struct SharedChildren;  // it calls a child that is not a member of the caller

#ifdef __AVR__

// For a function that only a program with stops calls. g++ drops the calls too late to drop the function, and the linker
// removes only whole sections. `hot` is the one way to give a template a section of its own, and does nothing else at -Os.
#define MOVENEXT_DETAIL_FOR_STOPS __attribute__((hot, noinline, noclone))

// Only a start-up function sets the flag, and only an announcement makes that function. With -flto, as Arduino builds,
// a flag that nothing sets is a constant. `Lazy` is any type that keeps the announcement from being made too early.
template <class Feature>
struct FeatureFlag {
    static bool is_set;
    __attribute__((constructor)) static void Set();
};
template <class Feature>
bool FeatureFlag<Feature>::is_set;
template <class Feature>
void FeatureFlag<Feature>::Set() {
    is_set = true;
}

template <class Feature>
MOVENEXT_DETAIL_INLINE bool ProgramUses() {
    return FeatureFlag<Feature>::is_set;
}
template <class Feature, class Lazy>
MOVENEXT_DETAIL_INLINE void Announce(true_type /*if_so*/ = {}) {
    (void)&FeatureFlag<If<Never<Lazy>::value, void, Feature>>::Set;
}

#else

#define MOVENEXT_DETAIL_FOR_STOPS MOVENEXT_DETAIL_NOINLINE

template <class Feature>
MOVENEXT_DETAIL_INLINE constexpr bool ProgramUses() {
    return true;
}
template <class Feature, class Lazy>
MOVENEXT_DETAIL_INLINE void Announce(true_type /*if_so*/ = {}) {}

#endif

template <class Feature, class Lazy>
MOVENEXT_DETAIL_INLINE void Announce(false_type /*if_so*/) {}

}  // namespace detail
}  // namespace movenext

#endif
