// The one way in which clones, saves and Inspect() go through the fields of a machine.
// A visitor meets four kinds: a plain value, an ArrayField, a RefField or ThisField, and a Slot.
#ifndef MOVENEXT_REFLECT_VISIT_HPP
#define MOVENEXT_REFLECT_VISIT_HPP

#include <movenext/machine/fields.hpp>

namespace movenext {
namespace detail {

// A scalar CO_LOCAL is shown as the plain value that it is.
template <class Field>
struct VisitedAs {
    using Type = Field;
    template <class Value>
    MOVENEXT_DETAIL_INLINE static Value&& AsField(Value&& value) {
        return static_cast<Value&&>(value);
    }
};
template <class T>
struct VisitedAs<ScalarLocal<T>> {
    using Type = Bare<T>;
    MOVENEXT_DETAIL_INLINE static ScalarLocal<T> AsField(Type value) { return {value}; }
};

template <class... Types>
typename IndicesBelow<sizeof...(Types)>::Type IndicesOf(TypeList<void, Types...> /*types*/);

template <class Fields, class Types = FieldTypes<Fields>, class Indices = decltype(detail::IndicesOf(Types()))>
class FieldsOf;

template <class Fields, class... Types, size_t... Index>
class FieldsOf<Fields, TypeList<void, Types...>, IndexList<Index...>> {
public:
    // Only takes addresses, so the fields need not be alive.
    MOVENEXT_DETAIL_INLINE explicit FieldsOf(Fields& fields) { fields.movenext_list(entries_); }

    // Calls visit(name, field) for each field, in order.
    template <class Visitor>
    MOVENEXT_DETAIL_INLINE void Visit(Visitor&& visit) const {
        const int in_order[] = {0, (visit(entries_[Index].name, Get<Types>(Index)), 0)...};
        (void)in_order, (void)visit;
    }

    // Builds `other`, giving each of its fields the value of first(name, field).
    template <class Visitor>
    MOVENEXT_DETAIL_INLINE void Build(Fields& other, Visitor&& first) const {
        Fields first_values{VisitedAs<Types>::AsField(first(entries_[Index].name, Get<Types>(Index)))...};
        if (!is_empty<Fields>::value) ::new (At{&other}) Fields(static_cast<Fields&&>(first_values));
        (void)first;
    }

private:
    template <class Field>
    MOVENEXT_DETAIL_INLINE typename VisitedAs<Field>::Type& Get(size_t index) const {
        return *static_cast<typename VisitedAs<Field>::Type*>(entries_[index].address);
    }

    FieldEntry entries_[sizeof...(Types) + 1] = {};
};

}  // namespace detail
}  // namespace movenext

#endif
