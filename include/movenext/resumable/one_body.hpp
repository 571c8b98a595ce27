// An object has one state, so two bodies would resume at each other's yields. These checks see to it that it has one.
#ifndef MOVENEXT_RESUMABLE_ONE_BODY_HPP
#define MOVENEXT_RESUMABLE_ONE_BODY_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

// A body's base classes define this function with another result type than a body of theirs would.
template <class Class>
struct HasNoBody {
    friend int A_class_and_its_base_cannot_both_have_a_CO_BEGIN_STEP_unless_Step_is_virtual(
        TypeList<Class*> /*owner*/) {
        return 0;
    }
};

// Only g++ can list the bases of a class. A virtual Step replaces its base's, and may have a body of its own.
#if defined(__GNUC__) && !defined(__clang__)
template <class Class>
struct BasesOf {
    using Type = TypeList<__bases(Class)...>;
};
template <class... Bases>
constexpr bool HaveNoBodies(TypeList<Bases...>* /*bases*/) {
    return All < sizeof(If<__is_polymorphic(Bases), char, HasNoBody<Bases>>) != 0 ... > ::value;
}

// True if each step has to check that its body is the one that ran last.
template <class Class>
struct NeedsBodyCheck
    : BoolConstant<HaveNoBodies(static_cast<typename BasesOf<Class>::Type*>(nullptr)) && __is_polymorphic(Class)> {};
#else
template <class Class>
struct NeedsBodyCheck : true_type {};
#endif

// A second body in one class defines the first function again.
template <class This, long Line>
struct OnlyBodyOf {
    friend void A_class_has_only_one_CO_BEGIN_STEP(TypeList<This> /*owner*/) {}
    friend void A_class_and_its_base_cannot_both_have_a_CO_BEGIN_STEP_unless_Step_is_virtual(TypeList<This> /*owner*/) {
    }
};

}  // namespace detail
}  // namespace movenext

#endif
