// How each kind of name in CO_BEGIN's list is stored.
#ifndef MOVENEXT_MACHINE_FIELDS_HPP
#define MOVENEXT_MACHINE_FIELDS_HPP

#include <movenext/support/slot.hpp>

namespace movenext {
namespace detail {

template <class T>
struct RefField {
    MOVENEXT_DETAIL_INLINE operator T&() const { return *target; }
    T* target;
};

// `this`. It is copied and saved as a reference is.
template <class T>
struct ThisField {
    MOVENEXT_DETAIL_INLINE operator T*() const { return target; }
    T* target;
};

// A CO_LOCAL that is a scalar has no destructor to skip, so unlike a Slot it needs no flag.
template <class T>
struct ScalarLocal {
    MOVENEXT_DETAIL_INLINE At Address() { return At{RawAddressOf(value)}; }
    MOVENEXT_DETAIL_INLINE void Filled() {}
    MOVENEXT_DETAIL_INLINE T& Get() { return value; }
    Bare<T> value;
};

template <class T>
using LocalField = If<is_scalar<T>::value, ScalarLocal<T>, Slot<T>>;

template <class Array>
struct Innermost {
    using Type = Array;
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is an element of an array, never a temporary
    MOVENEXT_DETAIL_INLINE static Type& At(Array& element, size_t /*index*/) { return element; }
};
template <class Row, size_t N>
struct Innermost<Row[N]> {
    using Type = typename Innermost<Row>::Type;
    enum : size_t { kPerRow = sizeof(Row) / sizeof(Type), kCount = N * kPerRow };  // NOLINT(bugprone-sizeof-*)
    static Type& At(Row (&rows)[N], size_t index) { return Innermost<Row>::At(rows[index / kPerRow], index % kPerRow); }
};

// An array cannot be initialised from another, but a struct that holds one can.
template <class Array>
struct ArrayField {
    MOVENEXT_DETAIL_INLINE operator Array&() { return items; }
    Array items;
};

// A std::string, known by its members so that its header is not needed.
template <class T>
using StringMembers = decltype(declval<typename T::traits_type&>(), declval<typename T::allocator_type&>(),
                               declval<const T&>().c_str(), void());

// A `const std::string&` is copied, as a C# string is a value. Copying any other reference could hide a bug.
template <class Declared>
struct CanBeListedBare : BoolConstant<!is_reference<Declared>::value> {};
template <class T>
struct CanBeListedBare<const T&> : Has<StringMembers, T> {};
// The caller has given up what an rvalue reference refers to, so it is moved in, unless that could slice it.
template <class T>
struct CanBeListedBare<T&&> : BoolConstant<!__is_polymorphic(T)> {};

// Field<Declared> is the field for a name listed bare, and Take(name) is its first value.
template <class Declared, bool IsArray = is_array<Declared>::value>
struct Listed {
    using Field = Bare<Declared>;
    MOVENEXT_DETAIL_INLINE static Unreferenced<Declared>&& Take(Declared& name) {
        return static_cast<Unreferenced<Declared>&&>(name);
    }
};

template <class Declared>
struct Listed<Declared, true> {
    using Field = ArrayField<Bare<Declared>>;
    static Field Take(Declared& name) { return Take(name, is_scalar<typename From::Type>()); }

private:
    using From = Innermost<Declared>;

    static Field Take(Declared& name, true_type /*scalars*/) {
        Field field;
        for (size_t i = 0; i < From::kCount; ++i) Innermost<Bare<Declared>>::At(field.items, i) = From::At(name, i);
        return field;
    }
    static Field Take(Declared& name, false_type /*scalars*/) {
        return TakeEach(name, typename IndicesBelow<From::kCount>::Type());
    }

#if MOVENEXT_DETAIL_GNU
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#endif
    template <size_t... Indices>
    static Field TakeEach(Declared& name, IndexList<Indices...> /*indices*/) {
        Field field{{detail::move(From::At(name, Indices))...}};  // named, for g++ before 10 to undo if one throws
        return field;
    }
#if MOVENEXT_DETAIL_GNU
#pragma GCC diagnostic pop
#endif
};

// True for a type that cannot hold an address inside its own machine.
template <class T>
struct IsRelocatable : BoolConstant<is_arithmetic<T>::value || is_enum<T>::value> {};
template <class T>
struct IsRelocatable<RefField<T>> : true_type {};
template <class T>
struct IsRelocatable<ThisField<T>> : true_type {};
template <class T>
struct IsRelocatable<ScalarLocal<T>> : IsRelocatable<Bare<T>> {};
template <class Array>
struct IsRelocatable<ArrayField<Array>> : IsRelocatable<typename Innermost<Array>::Type> {};
template <class... Types>
struct IsRelocatable<TypeList<void, Types...>> : All<IsRelocatable<Types>::value...> {};

// A local class cannot have a member template, so its movenext_list() writes out each field's name and address, and
// has their types in its return type. reflect/visit.hpp puts the two together.
struct FieldEntry {
    const char* name;
    void* address;
};

template <class Fields>
using FieldTypes = Bare<decltype(*declval<Fields&>().movenext_list(nullptr))>;

// Tells a name from what a stray comma or a parameter pack leaves in the list.
constexpr bool IsIdentifier(const char* text) {
    return *text == '\0' ||
           ((*text == '_' || *text == '$' || *text == '\\' || static_cast<unsigned char>(*text) > 127 ||
             (*text >= '0' && *text <= '9') || (*text >= 'a' && *text <= 'z') || (*text >= 'A' && *text <= 'Z')) &&
            IsIdentifier(text + 1));
}

// Inside a template, clang puts off a static_assert until after the syntax errors, but not one in a class it needs.
template <bool IsPlain>
struct PlainName {
    static_assert(IsPlain,
                  "CO_BEGIN lists plain names: put a type with commas in parentheses, and a parameter "
                  "pack in a tuple");
};

}  // namespace detail
}  // namespace movenext

#endif
