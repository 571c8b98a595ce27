// Codecs for numbers, enums and text.
#ifndef MOVENEXT_SAVE_VALUES_HPP
#define MOVENEXT_SAVE_VALUES_HPP

#include <limits>
#include <movenext/save/codec.hpp>
#include <movenext/save/notes.hpp>

namespace movenext {
namespace detail {

template <>
struct Codec<bool> : WholeCodec<bool> {
    static std::string Kind() { return "bool"; }
    static Json Write(bool value, Writer& /*writer*/) { return value; }
    static bool First(const Json& saved, Reader& /*reader*/) { return AsBool(saved); }
};

template <class T, class Stored>
struct IntegerCodec : WholeCodec<T, sizeof(Stored) <= sizeof(int64_t) ? Flaw::NoFlaw : Flaw::WideInteger> {
    static std::string Kind() { return "integer"; }
    static Json Write(T value, Writer& /*writer*/) { return static_cast<Wide>(static_cast<Stored>(value)); }
    static T First(const Json& saved, Reader& /*reader*/) {
        if (!IsWithin(saved, static_cast<int64_t>((Limits::min)()), static_cast<uint64_t>((Limits::max)())))
            RefuseOutdated(saved, "does not fit its type here");
        return static_cast<T>(static_cast<Stored>(saved.get<Wide>()));
    }

private:
    using Limits = std::numeric_limits<Stored>;
    using Wide = If<Limits::is_signed, int64_t, uint64_t>;
};

// Whether a plain char has a sign depends on the target.
template <class T>
using Portable = If<is_same<T, char>::value, unsigned char, T>;

template <class T>
struct Codec<T, typename enable_if<std::is_integral<T>::value>::type> : IntegerCodec<T, Portable<T>> {};

template <class T>
using JsonConversions = decltype(Json(declval<const T&>()), declval<const Json&>().template get<T>());

// An enum is saved by its number, or by its name if NLOHMANN_JSON_SERIALIZE_ENUM gives it one.
template <class T>
struct Codec<T, typename enable_if<is_enum<T>::value>::type> : WholeCodec<T> {
    using Number = IntegerCodec<T, Portable<typename std::underlying_type<T>::type>>;

    static std::string Kind() { return Number::Kind(); }
    static Json Write(T value, Writer& writer) {
        (void)&kNote;
        Json name = NameOf(value, Has<JsonConversions, T>());
        if (name.is_string() && ValueOf(name, Has<JsonConversions, T>()) == value) return name;
        return Number::Write(value, writer);
    }
    static T First(const Json& saved, Reader& reader) {
        if (!saved.is_string()) return Number::First(saved, reader);
        const T value = HasNames() ? ValueOf(saved, Has<JsonConversions, T>()) : T();
        if (NameOf(value, Has<JsonConversions, T>()) != saved) RefuseOutdated(saved, "is no longer an enumerator");
        return value;
    }

private:
    static bool HasNames() { return NameOf(T(), Has<JsonConversions, T>()).is_string(); }
    static Json NameOf(T value, true_type /*converts*/) { return Json(value); }
    static Json NameOf(T /*value*/, false_type /*converts*/) { return {}; }
    static T ValueOf(const Json& name, true_type /*converts*/) { return name.get<T>(); }
    static T ValueOf(const Json& /*name*/, false_type /*converts*/) { return T(); }

    MOVENEXT_DETAIL_PER_MODULE static const Note<EnumFacts> kNote;
};
template <class T>
const Note<EnumFacts> Codec<T, typename enable_if<is_enum<T>::value>::type>::kNote MOVENEXT_DETAIL_EARLY(
    ThisProgram().enums, {ClassName<T>, HasNames});

// A member of a struct has no kind in the save, so only its value shows that it used to be a double.
float ReadFloat(const Json& saved, const Reader& reader);

template <class T>
struct Codec<T, typename enable_if<std::is_floating_point<T>::value>::type>
    : WholeCodec<T, is_same<T, long double>::value ? Flaw::LongDouble : Flaw::NoFlaw> {
    static std::string Kind() { return is_same<T, float>::value ? "float" : "double"; }
    static Json Write(T value, Writer& /*writer*/) { return WriteReal(static_cast<double>(value)); }
    static T First(const Json& saved, Reader& reader) {
        return is_same<T, float>::value ? static_cast<T>(ReadFloat(saved, reader)) : static_cast<T>(ReadReal(saved));
    }
};

template <>
struct Codec<std::string> : WholeCodec<std::string> {
    static std::string Kind() { return "text"; }
    static Json Write(const std::string& text, Writer& writer) { return writer.Count(0, text.size()), WriteText(text); }
    static std::string First(const Json& saved, Reader& /*reader*/) { return ReadText(saved); }
};

}  // namespace detail
}  // namespace movenext

#endif
