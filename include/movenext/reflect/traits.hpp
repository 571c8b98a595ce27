// What kind of thing a field is, as far as cloning and saving can tell.
#ifndef MOVENEXT_REFLECT_TRAITS_HPP
#define MOVENEXT_REFLECT_TRAITS_HPP

#include <functional>
#include <movenext/machine/node.hpp>

namespace movenext {
namespace detail {

// True if T is Template<...> itself, and not a class derived from that.
template <class T, template <class...> class Template>
struct IsInstance : false_type {};
template <template <class...> class Template, class... Parts>
struct IsInstance<Template<Parts...>, Template> : true_type {};
template <class T, template <class...> class... Templates>
struct IsInstanceOfAny : BoolConstant<!All<!IsInstance<T, Templates>::value...>::value> {};

template <class T>
using CallOperator = decltype(&T::operator());
template <class T>
using IteratorCategory = typename T::iterator_category;
template <class T>
using Hasher = typename T::hasher;
template <class T>
using ContiguousData = Require<std::is_pointer<decltype(declval<T&>().data() + declval<T&>().size())>::value>;
// A container must have a value_type and size(), since calling begin() on an enumerator would step it.
template <class T>
using ContainerParts = decltype(declval<typename T::value_type*>(), declval<const T&>().size(), declval<T&>().begin());
// A JSON value or a path is its own value_type, and counts as no container.
template <class T>
using ElementsByReference = Require<is_lvalue_reference<decltype(*declval<ContainerParts<T>&>())>::value &&
                                    !is_same<T, typename T::value_type>::value>;

template <class T>
using KeyType = typename T::key_type;

template <class T>
using MappedType = typename T::mapped_type;

template <class T>
using SizeOfComplete = BoolConstant<sizeof(T) != 0>;  // NOLINT(bugprone-sizeof-expression)

// The library's own types have one of these member types if they hold a closure, or state that a copy would share.
template <class T>
using HoldsClosure = typename T::HoldsClosure;
template <class T>
using SharedWithThreads = typename T::SharedWithThreads;

template <class T>
struct IsClosure
    : BoolConstant<Has<HoldsClosure, T>::value || IsInstance<T, std::function>::value ||
                   (Has<CallOperator, T>::value && !is_empty<T>::value && !std::is_copy_assignable<T>::value)> {};

// Detects a yield type that holds a scheduler's Request: Yield, or the Returns<T> of a Task.
template <class T>
using CarriesRequest = decltype(YieldTraits<T>::RequestIn(declval<T&>()));

}  // namespace detail
}  // namespace movenext

#endif
