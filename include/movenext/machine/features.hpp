// What a coroutine opts in to with CO_BEGIN_WITH. A feature is a class with two function templates, FindForMachine and
// FindForScope, which give its extensions of a machine and of what a CO_USING or CO_FOREACH allocates.
#ifndef MOVENEXT_MACHINE_FEATURES_HPP
#define MOVENEXT_MACHINE_FEATURES_HPP

#include <movenext/machine/node.hpp>

namespace movenext {
namespace detail {

template <class... Each>
struct Features {
    template <class MachineNode>
    static const void* FindForMachine(Extension extension) {
        const void* const found[] = {Each::template FindForMachine<MachineNode>(extension)..., nullptr};
        return (void)extension, FirstOf(found);
    }
    template <class ScopeNode>
    static const void* FindForScope(Extension extension) {
        const void* const found[] = {Each::template FindForScope<ScopeNode>(extension)..., nullptr};
        return (void)extension, FirstOf(found);
    }

    enum : size_t { kCount = sizeof...(Each) };

private:
    static const void* FirstOf(const void* const* found) {
        for (size_t i = 0; i != kCount && *found == nullptr; ++i) ++found;
        return *found;
    }
};

template <class Feature, class TheFeatures>
struct HasFeature;
template <class Feature, class... Each>
struct HasFeature<Feature, Features<Each...>> : BoolConstant<!All<!is_same<Each, Feature>::value...>::value> {};

// The base of a feature that has nothing to do with regions.
struct MachineFeature {
    template <class ScopeNode>
    static const void* FindForScope(Extension /*extension*/) {
        return nullptr;
    }
};

// A yield, at state 0 a CO_LOCAL, or at -1 the hoisted locals, described by a type.
// `Text::Get()` is its spelling.
template <class Fields, int State, class TheScope, int Line, class Text>
struct Site;
// A region that keeps its object in the slot whose name has this hash.
template <class Fields, int Number, uint32_t SlotName>
struct SlotSite;
// A CO_USING or a CO_FOREACH, with the guard of its storage. `Name::Get()` is its variable.
template <class Fields, int Number, class Guard, class Name>
struct RegionSite;
// A region of a lowered class, kept in an unnamed field.
template <class Fields, int Number, uint32_t Index, class Name>
struct FieldRegionSite;

// A listed variable. `Variable` is an incomplete class that is named after it, for compilers' messages.
template <class Field, class Variable>
struct FieldSite;

// A feature specialises this to learn of each site before the body has run. Otherwise it makes no code.
template <class TheFeatures, class = void>
struct Sites {
    MOVENEXT_DETAIL_INLINE static void Note(const void* /*site*/) {}
};

// A feature overloads this to learn that a CO_CATCH or a CO_FINALLY block begins.
MOVENEXT_DETAIL_INLINE void NoteHandler(const void* /*sites*/, bool /*is_catch*/, long /*line*/) {}

// A header overloads this to learn of each body and Behaviour in the files that include it.
MOVENEXT_DETAIL_INLINE void NoteType(const void* /*null*/) {}

// A feature overloads ObserverFor to see a machine before and after each call of its body, and at its end.
enum class Moment : uint8_t { Entering, Yielded, Delegated, Finishing };
struct NoObserver {
    static constexpr bool kObserves = false;
    static void See(const void* /*engine*/, Moment /*moment*/) {}
};
NoObserver ObserverFor(const void* features);

}  // namespace detail
}  // namespace movenext

#endif
