// An assignment stops the old routine when it comes to the base Resumable. A base before that one would have its new
// values by then, and a finally block would clean up the wrong thing.
#ifndef MOVENEXT_RESUMABLE_BASE_ORDER_HPP
#define MOVENEXT_RESUMABLE_BASE_ORDER_HPP

#include <movenext/support/meta.hpp>

namespace movenext {

template <class T>
class Resumable;
template <class Clock>
class Timed;

namespace detail {

// True if no base with data of the user's comes before `Target`. Only g++ can list the bases of a class.
#if defined(__GNUC__) && !defined(__clang__)
template <class Target, class Class>
struct ComesFirstIn;

template <class Target, class... Bases>
struct ComesFirstAmong : true_type {};
template <class Target, class Clock, class... Rest>
struct ComesFirstAmong<Target, Timed<Clock>, Rest...> : ComesFirstAmong<Target, Rest...> {};
template <class Target, class First, class... Rest>
struct ComesFirstAmong<Target, First, Rest...>
    : If<is_base_of<Target, First>::value, ComesFirstIn<Target, First>,
         If<is_empty<First>::value || (__is_polymorphic(First) && sizeof(First) == sizeof(void*)),
            ComesFirstAmong<Target, Rest...>, false_type>> {};

template <class Target, class Class>
struct DirectBases {
    using Order = ComesFirstAmong<Target, __direct_bases(Class)...>;
};
template <class Target, class Class>
struct ComesFirstIn : DirectBases<Target, Class>::Order {};
#else
template <class Target, class Class>
struct ComesFirstIn : true_type {};
#endif

}  // namespace detail
}  // namespace movenext

#endif
