// A delayed call and a repeating one, in place of Unity's Invoke and InvokeRepeating.
#ifndef MOVENEXT_CALLS_INVOKE_HPP
#define MOVENEXT_CALLS_INVOKE_HPP

#include <movenext/machine/helper_feature.hpp>
#include <movenext/scheduler/scheduler.hpp>
#include <movenext/scheduler/waits/periodic.hpp>
#include <movenext/scheduler/waits/timed.hpp>

namespace movenext {
namespace detail {

enum : size_t { kLongestMethodName = 64 };

template <size_t N>
constexpr char CharacterAt(const char (&text)[N], size_t index) {
    static_assert(N <= kLongestMethodName + 1, "CO_METHOD takes a name of at most 64 characters");
    return index < N ? text[index] : '\0';
}

// A member function with its object. The function and its name are in the type, so only the object is state.
template <class Object, class Function, Function Member, char... Spelling>
struct BoundMethod {
    using Class = Bare<Object>;
    static const char* Name() {
        static const char name[] = {Spelling..., '\0'};
        return name;
    }
    auto operator()() const -> decltype((declval<Object*>()->*Member)()) { return (target->*Member)(); }
    template <class Keep>
    void Members(Keep& keep) {
        keep("object", target);
    }
    Object* target;
};

#if !MOVENEXT_FREESTANDING
template <class Object, class Function, Function Member, char... Spelling>
struct Ties<BoundMethod<Object, Function, Member, Spelling...>> : TiesOfPointer<Object, true> {};
#endif

struct InvokeAdvice {
    static const char* Text() {
        return "it calls a closure or a function: call a member function, with CO_METHOD(Name)";
    }
};

template <class Call>
struct RequireCall : true_type {
    static_assert(!std::is_member_pointer<Call>::value && !is_convertible<Call, const char*>::value,
                  "to call a member function, pass CO_METHOD(Name)");
    static_assert(!is_same<decltype(declval<Call&>()()), Routine>::value,
                  "calling a routine does not run it: start one that yields WaitForSeconds first");
};

template <class Feature, class Call>
Routine Invoke(Call call, WaitForSeconds delay) {
    MOVENEXT_BEGIN_WITH(Feature, Yield, call, delay)
    MOVENEXT_YIELD_AS("delay", delay);
    call();
    MOVENEXT_END
}

template <class Feature, class Call>
Routine InvokeRepeating(Call call, WaitForSeconds delay, Periodic period) {
    MOVENEXT_BEGIN_WITH(Feature, Yield, call, delay, period)
    MOVENEXT_YIELD_AS("delay", delay);
    for (;;) {
        call();
        MOVENEXT_YIELD_AS("period", period);
    }
    MOVENEXT_END
}

}  // namespace detail

// Makes `call()` after this much game time, as a coroutine of `owner`, which is an owner or a scheduler. The handle's
// Stop() cancels it. `call` is a CO_METHOD, a lambda or a function.
template <class Starter, class Call, class Feature = detail::HelperFeature<detail::InvokeAdvice, Call>>
Coroutine Invoke(Starter& owner, Call call, detail::Length seconds) {
    static_assert(detail::RequireCall<Call>::value, "");
    return owner.StartCoroutine(detail::Invoke<Feature>(detail::move(call), WaitForSeconds(seconds)));
}

// The same, and then again at each period, with no drift, until it is stopped.
template <class Starter, class Call, class Feature = detail::HelperFeature<detail::InvokeAdvice, Call>>
Coroutine InvokeRepeating(Starter& owner, Call call, detail::Length seconds, detail::Length period) {
    static_assert(detail::RequireCall<Call>::value, "");
    return owner.StartCoroutine(
        detail::InvokeRepeating<Feature>(detail::move(call), WaitForSeconds(seconds), Periodic(period)));
}

}  // namespace movenext

// clang-format off
// In a member function: this object's member function `name`, for Invoke. Unlike a lambda, it can be saved.
#define MOVENEXT_METHOD(name) MOVENEXT_DETAIL_METHOD(::movenext::detail::Unreferenced<decltype(*this)>, name, #name)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_METHOD MOVENEXT_METHOD
#endif

// The rest is private. C++11 takes a text as a template's argument only one character at a time.
#define MOVENEXT_DETAIL_METHOD(type, name, text) \
    (::movenext::detail::BoundMethod<type, decltype(&type::name), &type::name, \
        MOVENEXT_DETAIL_16_OF(text, 0), MOVENEXT_DETAIL_16_OF(text, 16), \
        MOVENEXT_DETAIL_16_OF(text, 32), MOVENEXT_DETAIL_16_OF(text, 48)>{this})
#define MOVENEXT_DETAIL_16_OF(text, at) \
    MOVENEXT_DETAIL_4_OF(text, at), MOVENEXT_DETAIL_4_OF(text, (at) + 4), \
    MOVENEXT_DETAIL_4_OF(text, (at) + 8), MOVENEXT_DETAIL_4_OF(text, (at) + 12)
#define MOVENEXT_DETAIL_4_OF(text, at) \
    ::movenext::detail::CharacterAt(text, at), ::movenext::detail::CharacterAt(text, (at) + 1), \
    ::movenext::detail::CharacterAt(text, (at) + 2), ::movenext::detail::CharacterAt(text, (at) + 3)
// clang-format on

#endif
