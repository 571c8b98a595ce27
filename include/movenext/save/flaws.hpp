// Why a type cannot be saved. Each codec has a kFlaw, and a codec with a flaw is compiled no further, so that the user
// sees one error.
#ifndef MOVENEXT_SAVE_FLAWS_HPP
#define MOVENEXT_SAVE_FLAWS_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

enum class Flaw : uint8_t {
    NoFlaw,
    UnknownType,
    Pointer,
    OwnerInSmartPointer,
    UnlistedPolymorphic,
    LongDouble,
    WideInteger,
    Comparator,
    PointerKey,
    KeptEnumerable,
    KeptMachine,
    ForeignDelegation,
    WalkedClass,
    UnorderedWalk
};

template <Flaw TheFlaw>
struct WithFlaw {
    static constexpr Flaw kFlaw = TheFlaw;
};
using Flawless = WithFlaw<Flaw::NoFlaw>;

constexpr Flaw FirstFlaw() { return Flaw::NoFlaw; }
template <class... Rest>
constexpr Flaw FirstFlaw(Flaw first, Rest... rest) {
    return first != Flaw::NoFlaw ? first : FirstFlaw(rest...);
}

template <class Variable, bool Holds>
struct CanSave : BoolConstant<Holds> {};

// `Variable` is a type that has the variable's name in its own, which the compiler prints.
template <class Variable, Flaw F>
struct RequireSaveable : BoolConstant<F == Flaw::NoFlaw> {
    static_assert(CanSave < Variable, F != Flaw::UnknownType > ::value,
                  "a save does not know this type: give it a Members(keep), or write to_json and from_json for it");
    static_assert(CanSave < Variable, F != Flaw::Pointer > ::value,
                  "a pointer cannot be saved unless it is to a class: keep an index, or list CO_REF(name)");
    static_assert(CanSave < Variable, F != Flaw::OwnerInSmartPointer > ::value,
                  "a load cannot build an owner in a smart pointer: use Scheduler::Create and a WeakRef");
    static_assert(CanSave < Variable, F != Flaw::UnlistedPolymorphic > ::value,
                  "a smart pointer to a class with virtual functions is saved if that class has a Members(keep)");
    static_assert(CanSave < Variable, F != Flaw::LongDouble > ::value,
                  "long double differs between targets: save a double");
    static_assert(CanSave < Variable, F != Flaw::WideInteger > ::value, "a save holds integers of up to 64 bits");
    static_assert(CanSave < Variable, F != Flaw::Comparator > ::value,
                  "a save holds a container's elements, but not the state of its comparator or hash: use an empty "
                  "class");
    static_assert(CanSave < Variable, F != Flaw::PointerKey > ::value,
                  "a load changes addresses, and so the order of these keys: use a vector, or an id for a key");
    static_assert(CanSave < Variable, F != Flaw::KeptEnumerable > ::value,
                  "a Saveable coroutine cannot keep an Enumerable: keep its GetEnumerator()");
    static_assert(CanSave < Variable, F != Flaw::KeptMachine > ::value,
                  "a Saveable coroutine keeps another machine in an Enumerator<T>");
    static_assert(CanSave < Variable, F != Flaw::ForeignDelegation > ::value,
                  "a Saveable coroutine delegates only to coroutines of its own yield type: walk anything else with "
                  "CO_FOREACH");
    static_assert(CanSave < Variable, F != Flaw::WalkedClass > ::value,
                  "a Saveable coroutine cannot walk a class through its GetEnumerator(): make that Saveable, call it, "
                  "and walk the result");
    static_assert(CanSave < Variable, F != Flaw::UnorderedWalk > ::value,
                  "a Saveable coroutine cannot walk an unordered container, whose order a load may change");
};

}  // namespace detail
}  // namespace movenext

#endif
