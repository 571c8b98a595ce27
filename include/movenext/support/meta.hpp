// Small type utilities that C++11 lacks.
#ifndef MOVENEXT_SUPPORT_META_HPP
#define MOVENEXT_SUPPORT_META_HPP

#include <movenext/support/std.hpp>
#include <movenext/support/version.hpp>

namespace movenext {
namespace detail {

template <bool Value>
using BoolConstant = integral_constant<bool, Value>;
template <bool Condition, class Then, class Else>
using If = typename conditional<Condition, Then, Else>::type;
template <bool Condition>
using Require = typename enable_if<Condition, int>::type;
template <class T>
using Unreferenced = typename remove_reference<T>::type;
template <class T>
using Bare = typename remove_cv<Unreferenced<T>>::type;

// The standard's traits take a dozen instantiations each, which every coroutine would pay for.
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8)
template <class T>
struct IsCopyConstructible : BoolConstant<__is_constructible(T, const T&)> {};
template <class T>
struct IsTrivial : BoolConstant<__is_trivially_constructible(T) && __is_trivially_copyable(T)> {};
#else
template <class T>
struct IsCopyConstructible : is_copy_constructible<T> {};
template <class T>
struct IsTrivial : false_type {};  // only an optimisation
#endif
template <class T>
using IsTriviallyDestructible = If<IsTrivial<T>::value, true_type, is_trivially_destructible<T>>;

// Lets a static_assert wait until its template is used.
template <class...>
struct Never : false_type {};

template <class...>
struct TypeList {};

template <bool...>
struct BoolList {};
template <bool... Values>
using All = is_same<BoolList<true, Values...>, BoolList<Values..., true>>;

template <size_t... Indices>
struct IndexList {};
template <class Half, bool Odd>
struct Doubled;
template <size_t... Indices>
struct Doubled<IndexList<Indices...>, false> {
    using Type = IndexList<Indices..., (sizeof...(Indices) + Indices)...>;
};
template <size_t... Indices>
struct Doubled<IndexList<Indices...>, true> {
    using Type = IndexList<Indices..., (sizeof...(Indices) + Indices)..., 2 * sizeof...(Indices)>;
};
template <size_t N>
struct IndicesBelow : Doubled<typename IndicesBelow<N / 2>::Type, N % 2 != 0> {};
template <>
struct IndicesBelow<0> {
    using Type = IndexList<>;
};

// Orders overloads: of those that are viable, the highest rank wins.
template <int N>
struct Rank : Rank<N - 1> {};
template <>
struct Rank<0> {};

template <template <class> class Expression, class T, class = Expression<T>>
true_type TestFor(Rank<1>);
template <template <class> class Expression, class T>
false_type TestFor(Rank<0>);
// True if Expression<T> is a type.
template <template <class> class Expression, class T>
using Has = decltype(TestFor<Expression, T>(Rank<1>()));

template <class T>
MOVENEXT_DETAIL_INLINE T* AddressOf(T& object) {
    return static_cast<T*>(static_cast<void*>(const_cast<char*>(&reinterpret_cast<const volatile char&>(object))));
}

template <class T>
MOVENEXT_DETAIL_INLINE void* RawAddressOf(T& object) {
    return const_cast<char*>(&reinterpret_cast<const volatile char&>(object));
}

constexpr size_t WordsIn(size_t bytes) { return bytes / sizeof(void*); }

template <class T>
MOVENEXT_DETAIL_INLINE T Exchange(T& place, T value) {
    T old = place;
    place = value;
    return old;
}

// Gives the library the private member `inside_` of a public class, which is all that such a class holds.
struct Access {
    template <class Owner>
    MOVENEXT_DETAIL_INLINE static auto Inside(Owner& owner) -> decltype((owner.inside_)) {
        return owner.inside_;
    }
};

constexpr uint32_t HashOf(const char* name) {
    return *name == '\0' ? 0 : static_cast<unsigned char>(*name) + 16777619U * HashOf(name + 1);
}

// The argument of our own placement new: <new> may be missing, and a class may hide the usual one.
struct At {
    void* address;
};

}  // namespace detail
}  // namespace movenext

MOVENEXT_DETAIL_INLINE void* operator new(movenext::detail::size_t /*size*/, movenext::detail::At at) {
    return at.address;
}
inline void operator delete(void* /*address*/, movenext::detail::At /*at*/) noexcept {}

#endif
