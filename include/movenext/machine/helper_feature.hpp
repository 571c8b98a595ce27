// The feature of a ready-made routine, such as a tween. Its caller cannot opt it in to clones and saves, so it is
// Cloneable or Saveable wherever the calling file has that header, and its fields allow.
#ifndef MOVENEXT_MACHINE_HELPER_FEATURE_HPP
#define MOVENEXT_MACHINE_HELPER_FEATURE_HPP

#include <movenext/machine/features.hpp>

namespace movenext {
namespace detail {

// `Advice::Text()` says why a clone or a save may be refused. `Parts` tell the function's instantiations apart.
template <class Advice, class... Parts>
struct Helper {};

struct IncludeAdvice {
    static const char* Text() {
        return "the file that calls it must include <movenext/save.hpp>, or for snapshots alone <movenext/clone.hpp>";
    }
};

// The feature of a coroutine that the user did not write. If a clone or a save refuses it, the message is the advice.
template <class Advice>
struct AdviceFeature : MachineFeature {
    template <class MachineNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForMachine(Extension extension) {
        static const Explanation explanation = {Advice::Text()};
        return MOVENEXT_FREESTANDING ? nullptr : Offer(explanation, extension);
    }
};

// clone.hpp and save.hpp each add an overload of a higher rank.
template <class AnyHelper>
AdviceFeature<IncludeAdvice> FeatureOf(AnyHelper helper, Rank<0> neither);

// For a default template argument, so that files which include different headers call different functions.
template <class Advice, class... Parts>
using HelperFeature = decltype(FeatureOf(Helper<Advice, Parts...>(), Rank<2>()));

}  // namespace detail
}  // namespace movenext

#endif
