// The parameters of Step, kept as references for one step so that CO_CALL can pass them on.
#ifndef MOVENEXT_RESUMABLE_INPUTS_HPP
#define MOVENEXT_RESUMABLE_INPUTS_HPP

#include <movenext/resumable/program_uses.hpp>
#include <movenext/resumable/state.hpp>

namespace movenext {
namespace detail {

// A change to a by-value parameter would be lost at the next yield, so the body sees it as const.
template <class Declared>
using StepInput = If<is_reference<Declared>::value, Declared, const Declared>&;

// What `Step(Arguments...)` of a class returns, or NoSuchStep.
struct NoSuchStep {};
template <class Class, class... Arguments>
struct StepOf {
    template <class Self>
    static auto Try(Self* self) -> decltype(self->Step(declval<Arguments>()...));
    static NoSuchStep Try(...);

    using Type = decltype(Try(declval<Class*>()));
    static constexpr bool kExists = !is_same<Type, NoSuchStep>::value;
};

template <size_t Index, class Declared>
struct StepInputAt {
    StepInput<Declared> value;
};

// A stop has no input, so its finally blocks see T() in place of each.
template <class Declared, class T = Bare<Declared>>
using HasDefault =
    BoolConstant<is_default_constructible<T>::value && is_convertible<const T&, StepInput<Declared>>::value>;

template <class Declared, bool Exists>
struct DefaultInput {
    MOVENEXT_DETAIL_INLINE StepInput<Declared> Get() const { return value; }
    Bare<Declared> value = Bare<Declared>();
};
// For a body with no finally block, whose unwinding reads no input.
template <class Declared>
struct DefaultInput<Declared, false> {
    MOVENEXT_DETAIL_INLINE StepInput<Declared> Get() {
        return *static_cast<Unreferenced<StepInput<Declared>>*>(RawAddressOf(unread));
    }
    max_align_t unread;
};

template <class Indices, class... Declared>
struct IndexedStepInputs;
template <size_t... Indices, class... Declared>
struct IndexedStepInputs<IndexList<Indices...>, Declared...> : StepInputAt<Indices, Declared>... {
    template <class Child>
    using StepWithAll = StepOf<Child, StepInput<Declared>...>;

    static constexpr bool kIsEmpty = sizeof...(Declared) == 0;
    static constexpr bool kHaveDefaults = All<HasDefault<Declared>::value...>::value;

    template <class Driver>
    MOVENEXT_DETAIL_FOR_STOPS static void UnwindWithDefaults(StepCore& core, uint8_t label) {
        Driver::Unwind(core, label, DefaultInput<Declared, Driver::kHasTry && kHaveDefaults>().Get()...);
    }
    template <class Driver>
    MOVENEXT_DETAIL_INLINE void Unwind(StepCore& core, uint8_t label) const {
        Driver::Unwind(core, label, StepInputAt<Indices, Declared>::value...);
    }

    MOVENEXT_DETAIL_INLINE explicit IndexedStepInputs(Rank<0> /*tag*/, StepInput<Declared>... values)
        : StepInputAt<Indices, Declared>{values}... {}

    template <class Result, class Body, class Machine, class Context>
    MOVENEXT_DETAIL_INLINE Result RunBody(const Body& body, Machine& machine, Context& context) const {
        return body(machine, context, *this, StepInputAt<Indices, Declared>::value...);
    }

    template <class Result, class Child>
    MOVENEXT_DETAIL_INLINE Result Step(Child& child, true_type /*takes_all*/) const {
        return child.Step(StepInputAt<Indices, Declared>::value...);
    }
    template <class Result, class Child>
    MOVENEXT_DETAIL_INLINE Result Step(Child& child, false_type /*takes_all*/) const {
        return child.Step();
    }
};

}  // namespace detail
}  // namespace movenext

#endif
