// Turns CO_BEGIN's list into declarations. Each entry becomes a tuple (KIND, name, type, arguments), and each pass over
// the list has one macro for each kind: VALUE for a bare name, REF, LOCAL, SLOT, THIS, and NONE for the yield type.
// Each kind has FOR_ before it, since <windows.h> and others define such plain words as macros.
#ifndef MOVENEXT_MACHINE_LIST_HPP
#define MOVENEXT_MACHINE_LIST_HPP

// Boost.Preprocessor before 1.75 turns variadic macros off for some compilers that have them.
#ifndef BOOST_PP_VARIADICS
#if !defined(_MSC_VER) || defined(__clang__)
#define BOOST_PP_VARIADICS 1
#endif
#endif

#include <boost/preprocessor/cat.hpp>
#include <boost/preprocessor/control/iif.hpp>
#include <boost/preprocessor/punctuation/is_begin_parens.hpp>
#include <boost/preprocessor/punctuation/remove_parens.hpp>
#include <boost/preprocessor/repetition/repeat.hpp>
#include <boost/preprocessor/seq/elem.hpp>
#include <boost/preprocessor/seq/seq.hpp>
#include <boost/preprocessor/seq/size.hpp>
#include <boost/preprocessor/variadic/elem.hpp>
#include <boost/preprocessor/variadic/size.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include <movenext/machine/inner_pointers.hpp>

// clang-format off

// The extra scan makes MSVC's traditional preprocessor split the arguments.
#define MOVENEXT_DETAIL_SCAN(...) __VA_ARGS__
#define MOVENEXT_DETAIL_CALL(macro, arguments) MOVENEXT_DETAIL_SCAN(macro arguments)
#define MOVENEXT_DETAIL_FIRST(...) BOOST_PP_VARIADIC_ELEM(0, __VA_ARGS__, ~)
#define MOVENEXT_DETAIL_TYPE(type) BOOST_PP_REMOVE_PARENS(type)

// 1 if the argument has expanded to `~, 1`, and otherwise 0.
#define MOVENEXT_DETAIL_IS_PROBE(...) BOOST_PP_VARIADIC_ELEM(1, __VA_ARGS__, 0, ~)

// `name, a, b` gives `(a, b)`, and `name` alone gives `()`: C++11 allows no empty `...`.
#define MOVENEXT_DETAIL_ARGUMENTS(...) \
    MOVENEXT_DETAIL_SCAN(BOOST_PP_IIF( \
        MOVENEXT_DETAIL_IS_PROBE(BOOST_PP_CAT(MOVENEXT_DETAIL_ALONE_, BOOST_PP_VARIADIC_SIZE(__VA_ARGS__))), \
        MOVENEXT_DETAIL_NO_ARGUMENTS, MOVENEXT_DETAIL_SOME_ARGUMENTS)(__VA_ARGS__))
#define MOVENEXT_DETAIL_ALONE_1 ~, 1
#define MOVENEXT_DETAIL_NO_ARGUMENTS(name) ()
#define MOVENEXT_DETAIL_SOME_ARGUMENTS(name, ...) (__VA_ARGS__)

// 1 if there is a yield type and at most 60 names: the 62nd argument is then padding.
#define MOVENEXT_DETAIL_FITS(...) \
    MOVENEXT_DETAIL_IS_PROBE(MOVENEXT_DETAIL_CALL(MOVENEXT_DETAIL_ELEMENT_61(__VA_ARGS__, \
        MOVENEXT_DETAIL_TIMES_8(MOVENEXT_DETAIL_TIMES_8(MOVENEXT_DETAIL_PADDING))), ()))
#define MOVENEXT_DETAIL_ELEMENT_61(...) BOOST_PP_VARIADIC_ELEM(61, __VA_ARGS__)
#define MOVENEXT_DETAIL_TIMES_8(...) \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define MOVENEXT_DETAIL_PADDING() ~, 1

// macro(data, element) for each element. BOOST_PP_SEQ_FOR_EACH does the same, in three times as long.
#define MOVENEXT_DETAIL_MAP(macro, data, sequence) \
    BOOST_PP_REPEAT(BOOST_PP_SEQ_SIZE(sequence), MOVENEXT_DETAIL_MAP_STEP, (macro, data, sequence))
#define MOVENEXT_DETAIL_MAP_STEP(z, index, all) MOVENEXT_DETAIL_MAP_SPLIT((index, MOVENEXT_DETAIL_UNPACK_3 all))
#define MOVENEXT_DETAIL_UNPACK_3(macro, data, sequence) macro, data, sequence
#define MOVENEXT_DETAIL_MAP_SPLIT(arguments) MOVENEXT_DETAIL_MAP_ONE arguments
#define MOVENEXT_DETAIL_MAP_ONE(index, macro, data, sequence) macro(data, BOOST_PP_SEQ_ELEM(index, sequence))

// The list as a sequence of entries. The yield type holds a place, since a sequence cannot be empty.
#define MOVENEXT_DETAIL_ENTRIES(...) \
    MOVENEXT_DETAIL_MAP(MOVENEXT_DETAIL_ENTRY, ~, \
        ((FOR_NONE, ~, ~, ~)) BOOST_PP_SEQ_TAIL(BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)))
#define MOVENEXT_DETAIL_NO_ENTRIES(...) ((FOR_NONE, ~, ~, ~))
#define MOVENEXT_DETAIL_ENTRY(unused, listed) \
    (BOOST_PP_IIF(BOOST_PP_IS_BEGIN_PARENS(listed), MOVENEXT_DETAIL_SCAN, MOVENEXT_DETAIL_BARE_ENTRY)(listed))
#define MOVENEXT_DETAIL_BARE_ENTRY(name) \
    BOOST_PP_IIF(MOVENEXT_DETAIL_IS_PROBE(MOVENEXT_DETAIL_PROBE_##name), (FOR_THIS, ~, ~, ~), (FOR_VALUE, name, ~, ~))
#define MOVENEXT_DETAIL_PROBE_this ~, 1

#define MOVENEXT_DETAIL_EACH(pass, entries) MOVENEXT_DETAIL_MAP(MOVENEXT_DETAIL_APPLY, pass, entries)
#define MOVENEXT_DETAIL_APPLY(pass, entry) \
    MOVENEXT_DETAIL_CALL(MOVENEXT_DETAIL_APPLY_KIND, (pass, MOVENEXT_DETAIL_UNPACK entry))
#define MOVENEXT_DETAIL_UNPACK(kind, name, type, arguments) kind, name, type, arguments
#define MOVENEXT_DETAIL_APPLY_KIND(pass, kind, name, type, arguments) pass##_##kind(name, type, arguments)
#define MOVENEXT_DETAIL_NOTHING(name, type, arguments)

// CHECK: rejects what cannot be listed, and names each field's type before a member hides the variable.
// Only a local can be captured: g++ merely warns about a static one, but leaves the closure empty.
#define MOVENEXT_DETAIL_CHECK_FOR_VALUE(name, type, arguments) \
    static_assert(::movenext::detail::IsIdentifier(#name), "CO_BEGIN lists plain names, and '" #name "' is " \
        "not one: put a type with commas in parentheses, and a parameter pack in a tuple"); \
    (void)sizeof(::movenext::detail::PlainName< ::movenext::detail::IsIdentifier(#name)>); \
    using movenext_type_##name = decltype(name); \
    static_assert(::movenext::detail::CanBeListedBare<movenext_type_##name>::value, "'" #name "' is a reference: " \
        "take it by value, or copy it to a local and list that, or list CO_REF(" #name ") if its target outlives " \
        "the coroutine"); \
    if (false) { \
        auto movenext_only_locals_are_listed = [&name] { return ::movenext::detail::RawAddressOf(name); }; \
        static_assert(sizeof movenext_only_locals_are_listed == sizeof(void*), \
            "'" #name "' is static or global: leave it out of CO_BEGIN's list, the body can use it anyway"); \
        (void)movenext_only_locals_are_listed; \
    } \
    using movenext_field_##name = typename ::movenext::detail::Listed<movenext_type_##name>::Field;
#define MOVENEXT_DETAIL_CHECK_FOR_REF(name, type, arguments) \
    static_assert(::movenext::detail::is_reference<decltype(name)>::value, "CO_REF(" #name ") needs a " \
        "reference, since a local is gone when the function returns: list '" #name "' bare"); \
    using movenext_type_##name = ::movenext::detail::Unreferenced<decltype(name)>; \
    using movenext_field_##name = ::movenext::detail::RefField<movenext_type_##name>;
#define MOVENEXT_DETAIL_CHECK_FOR_LOCAL(name, type, arguments) \
    using movenext_type_##name = MOVENEXT_DETAIL_TYPE(type); \
    using movenext_field_##name = ::movenext::detail::LocalField<movenext_type_##name>;
#define MOVENEXT_DETAIL_CHECK_FOR_SLOT(name, type, arguments) \
    using movenext_type_##name = ::movenext::detail::Slot<MOVENEXT_DETAIL_TYPE(type)>; \
    using movenext_field_##name = movenext_type_##name;
#define MOVENEXT_DETAIL_CHECK_FOR_THIS MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_CHECK_FOR_NONE MOVENEXT_DETAIL_NOTHING

// FIELD passes do the same for every kind that has a name.
#define MOVENEXT_DETAIL_EACH_FIELD(macro, entries) MOVENEXT_DETAIL_MAP(MOVENEXT_DETAIL_IF_FIELD, macro, entries)
#define MOVENEXT_DETAIL_IF_FIELD(macro, entry) \
    MOVENEXT_DETAIL_CALL(MOVENEXT_DETAIL_IF_FIELD_KIND, (macro, MOVENEXT_DETAIL_UNPACK entry))
#define MOVENEXT_DETAIL_IF_FIELD_KIND(macro, kind, name, type, arguments) \
    BOOST_PP_IIF(MOVENEXT_DETAIL_IS_PROBE(MOVENEXT_DETAIL_NO_FIELD_##kind), MOVENEXT_DETAIL_NOTHING, macro)(name, ~, ~)
#define MOVENEXT_DETAIL_NO_FIELD_FOR_THIS ~, 1
#define MOVENEXT_DETAIL_NO_FIELD_FOR_NONE ~, 1

#define MOVENEXT_DETAIL_DECLARE(name, type, arguments) movenext_field_##name name;
#define MOVENEXT_DETAIL_FIELD_TYPE(name, type, arguments) , movenext_field_##name
#define MOVENEXT_DETAIL_DESCRIBE(name, type, arguments) \
    *movenext_entry++ = {#name, ::movenext::detail::RawAddressOf(this->name)};
#define MOVENEXT_DETAIL_NOTE_FIELD(name, type, arguments) \
    MoveNextSites::Note( \
        static_cast< ::movenext::detail::FieldSite<movenext_field_##name, struct movenext_variable_##name>*>(nullptr));

// CAPTURE: gives `this` if that is listed, and otherwise nothing. IF_THIS keeps its text only in the first case.
#define MOVENEXT_DETAIL_CAPTURE_FOR_THIS(name, type, arguments) this
#define MOVENEXT_DETAIL_CAPTURE_FOR_VALUE MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_CAPTURE_FOR_REF MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_CAPTURE_FOR_LOCAL MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_CAPTURE_FOR_SLOT MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_CAPTURE_FOR_NONE MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_IF_THIS(capture, ...) MOVENEXT_DETAIL_IF_##capture(__VA_ARGS__)
#define MOVENEXT_DETAIL_IF_this(...) __VA_ARGS__
#define MOVENEXT_DETAIL_IF_(...)

// C++20 wants `this` spelled out beside `=`, and earlier standards forbid that.
#if MOVENEXT_DETAIL_STANDARD > 201703L
#define MOVENEXT_DETAIL_CAPTURE_MARKS(capture) = MOVENEXT_DETAIL_IF_THIS(capture, , this)
#else
#define MOVENEXT_DETAIL_CAPTURE_MARKS(capture) =
#endif

// The struct that holds the listed names. `this` comes first, where it needs no padding.
#define MOVENEXT_DETAIL_FIELDS(capture, entries) \
    MOVENEXT_DETAIL_IF_THIS(capture, \
        using MoveNextThis = ::movenext::detail::ThisField< ::movenext::detail::Unreferenced<decltype(*this)>>;) \
    static MOVENEXT_DETAIL_PARSED_NOW const char* const movenext_name = __func__; \
    struct MoveNextFields { \
        MOVENEXT_DETAIL_IF_THIS(capture, MoveNextThis movenext_this;) \
        MOVENEXT_DETAIL_EACH_FIELD(MOVENEXT_DETAIL_DECLARE, entries) \
        static MOVENEXT_DETAIL_PARSED_NOW ::movenext::detail::Origin movenext_origin() { \
            return {movenext_name, MOVENEXT_DETAIL_FILE}; \
        } \
        static long movenext_line() { return __LINE__; } \
        static const char* movenext_signature() { return MOVENEXT_DETAIL_SIGNATURE; } \
        ::movenext::detail::TypeList<void MOVENEXT_DETAIL_IF_THIS(capture, , MoveNextThis) \
                                     MOVENEXT_DETAIL_EACH_FIELD(MOVENEXT_DETAIL_FIELD_TYPE, entries)>* \
        movenext_list(::movenext::detail::FieldEntry* movenext_entry MOVENEXT_DETAIL_UNUSED) { \
            MOVENEXT_DETAIL_IF_THIS(capture, *movenext_entry++ = {"this", &movenext_this};) \
            MOVENEXT_DETAIL_EACH_FIELD(MOVENEXT_DETAIL_DESCRIBE, entries) \
            return nullptr; \
        } \
    };

// NAME: what CheckNames looks at.
#define MOVENEXT_DETAIL_NAME_FOR_VALUE(name, type, arguments) , name
#define MOVENEXT_DETAIL_NAME_FOR_REF(name, type, arguments) , movenext_field_##name{::movenext::detail::AddressOf(name)}
#define MOVENEXT_DETAIL_NAME_FOR_LOCAL MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_NAME_FOR_SLOT MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_NAME_FOR_THIS MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_NAME_FOR_NONE MOVENEXT_DETAIL_NOTHING

// TAKE: each field's first value.
#define MOVENEXT_DETAIL_TAKE_FOR_VALUE(name, type, arguments) \
    ::movenext::detail::Listed<movenext_type_##name>::Take(name),
#define MOVENEXT_DETAIL_TAKE_FOR_REF(name, type, arguments) movenext_field_##name{::movenext::detail::AddressOf(name)},
#define MOVENEXT_DETAIL_TAKE_FOR_LOCAL(name, type, arguments) movenext_field_##name(),
#define MOVENEXT_DETAIL_TAKE_FOR_SLOT MOVENEXT_DETAIL_TAKE_FOR_LOCAL
#define MOVENEXT_DETAIL_TAKE_FOR_THIS MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_TAKE_FOR_NONE MOVENEXT_DETAIL_NOTHING
#define MOVENEXT_DETAIL_FIRST_VALUES(capture, entries) \
    {MOVENEXT_DETAIL_IF_THIS(capture, MoveNextThis{this},) MOVENEXT_DETAIL_EACH(MOVENEXT_DETAIL_TAKE, entries)}

// ALIAS: gives the body each field under its own name. A CO_LOCAL is built here, where only earlier names exist.
#define MOVENEXT_DETAIL_ALIAS_FOR_VALUE(name, type, arguments) \
    movenext_type_##name& name MOVENEXT_DETAIL_UNUSED = movenext_fields.name;
#define MOVENEXT_DETAIL_ALIAS_FOR_REF MOVENEXT_DETAIL_ALIAS_FOR_VALUE
#define MOVENEXT_DETAIL_ALIAS_FOR_SLOT MOVENEXT_DETAIL_ALIAS_FOR_VALUE
#define MOVENEXT_DETAIL_ALIAS_FOR_LOCAL(name, type, arguments) \
    { MOVENEXT_DETAIL_NOTE(0, #name) } \
    if (movenext_context.label == 0) { \
        ::new (movenext_fields.name.Address()) movenext_type_##name arguments; \
        movenext_fields.name.Filled(); \
    } \
    movenext_type_##name& name MOVENEXT_DETAIL_UNUSED = movenext_fields.name.Get();
#define MOVENEXT_DETAIL_ALIAS_FOR_THIS(name, type, arguments) (void)this;
#define MOVENEXT_DETAIL_ALIAS_FOR_NONE MOVENEXT_DETAIL_NOTHING

// clang-format on

#endif
