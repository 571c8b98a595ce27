// Everything that CO_BEGIN ... CO_END says about a coroutine, as one type.
#ifndef MOVENEXT_MACHINE_PROGRAM_HPP
#define MOVENEXT_MACHINE_PROGRAM_HPP

#include <movenext/machine/assumptions.hpp>
#include <movenext/machine/features.hpp>
#include <movenext/machine/fields.hpp>
#include <movenext/machine/ties.hpp>

namespace movenext {
namespace detail {

template <class Fields>
MOVENEXT_DETAIL_INLINE auto ThisIn(Fields* fields) -> decltype(fields->movenext_this.target) {
    return fields->movenext_this.target;
}
MOVENEXT_DETAIL_INLINE void* ThisIn(const void* /*fields_without_this*/) { return nullptr; }

template <class Types>
struct CountSlots : integral_constant<size_t, 0> {};
template <class First, class... Rest>
struct CountSlots<TypeList<First, Rest...>> : CountSlots<TypeList<Rest...>> {};
template <class T, class... Rest>
struct CountSlots<TypeList<Slot<T>, Rest...>> : integral_constant<size_t, 1 + CountSlots<TypeList<Rest...>>::value> {};

// `Captured` is the marks that the body's lambda holds.
template <class Yielded, class TheFields, class Body, class TheFeatures, size_t Captured>
struct Program {
    using T = Yielded;
    using Fields = TheFields;
    using Features = TheFeatures;
    using Observer = decltype(ObserverFor(declval<Features*>()));
    using TheClosure = Closure<Body, WordsIn(sizeof(Body)) == Captured + 1 ? Captured + 1 : 0>;
    static constexpr size_t kMarks =
        YieldTraits<T>::kIsRoutine && (Captured & kHasTry) != 0 ? Captured : Captured & ~size_t{kWaitsInHandler};
    static constexpr size_t kSlots = CountSlots<If<(kMarks & kHasSwitches) != 0, FieldTypes<Fields>, void>>::value;
    static constexpr bool kAllocates = (kMarks & (kHasLoops | kHasUsing | kDelegates)) != 0;
    // A routine that lists an enumerator may come to refer to another owner in any step.
    static constexpr bool kRoutineHasEnumerator =
        TiesOfFields<If<YieldTraits<T>::kIsRoutine, FieldTypes<Fields>, TypeList<void>>>::kHasEnumerator;
};

}  // namespace detail
}  // namespace movenext

#endif
