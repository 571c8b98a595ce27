// Any value as one short line of text.
#ifndef MOVENEXT_INSPECT_VALUE_TEXT_HPP
#define MOVENEXT_INSPECT_VALUE_TEXT_HPP

#include <movenext/machine/state.hpp>
#include <movenext/regions/walk.hpp>

#include <limits>
#include <locale>
#include <sstream>
#include <string>

namespace movenext {

template <class T>
class Channel;

namespace detail {

// The length of the UTF-8 character at `at`, or 0 if the bytes there are not one.
inline size_t CharacterLength(const std::string& text, size_t at) {
    const auto byte = [&](size_t i) { return at + i < text.size() ? static_cast<uint8_t>(text[at + i]) : 0; };
    const int first = byte(0);
    if (first < 0x80) return 1;
    const int low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    const int high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    if (first < 0xC2 || first > 0xF4 || byte(1) < low || byte(1) > high) return 0;
    const size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; ++i) {
        if ((byte(i) & 0xC0) != 0x80) return 0;
    }
    return length;
}

// A control character or a stray byte becomes \x and two hex digits.
inline std::string Quoted(const std::string& text, char quote) {
    std::string quoted(1, quote);
    for (size_t at = 0; at < text.size();) {
        const auto byte = static_cast<uint8_t>(text[at]);
        const size_t length = CharacterLength(text, at);
        if (byte == '\n') {
            quoted += "\\n";
        } else if (length == 0 || byte < 0x20 || byte == 0x7F) {
            quoted.append("\\x").append({"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]});
        } else {
            quoted.append(byte == '\\' || text[at] == quote ? "\\" : "").append(text, at, length);
        }
        at += length == 0 ? 1 : length;
    }
    return quoted + quote;
}

// A class, so that its overloads can call each other whatever their order.
class ValueText {
public:
    template <class T>
    static std::string Of(const T& value) {
        return Text(value, Rank<6>());
    }

    // The value of a Task's Return, or nothing for any other yield.
    template <class T, class = decltype(YieldTraits<T>::ResultIn(declval<T&>()))>
    static std::string Result(const T& yielded, Rank<1> /*rank*/) {
        const auto* const result = YieldTraits<T>::ResultIn(const_cast<T&>(yielded));
        return result != nullptr ? Of(*result) : "";
    }
    template <class T>
    static std::string Result(const T& /*yielded*/, Rank<0> /*rank*/) {
        return {};
    }

private:
    enum : size_t { kMaxElements = 16, kMaxBytes = 200, kLongestCharacter = 4 };

    template <class T>
    static std::string Streamed(const T& value) {
        std::ostringstream text;
        text.imbue(std::locale::classic());
        text << std::boolalpha << value;
        return text.str();
    }

    static std::string String(const char* text, size_t room) {
        size_t length = 0;
        while (length < room && length < kMaxBytes + kLongestCharacter && text[length] != '\0') ++length;
        return Of(std::string(text, length));
    }

    template <class Range>
    static std::string Elements(const Range& range) {
        std::string text;
        size_t count = 0;
        for (const auto& element : range) {
            if (count != 0) text += ", ";
            if (count++ == kMaxElements) return "[" + text + "...]";
            text += Of(element);
        }
        return "[" + text + "]";
    }

    template <class T, class Exactly>
    using Is = Require<is_same<T, Exactly>::value>;

    // How the machine stores a name.
    template <class T>
    static std::string Text(const RefField<T>& field, Rank<6> /*rank*/) {
        return Of(*field.target);
    }
    template <class T>
    static std::string Text(const ArrayField<T>& field, Rank<6> /*rank*/) {
        return Of(field.items);
    }
    template <class T>
    static std::string Text(const Slot<T>& field, Rank<6> /*rank*/) {
        return field.Full() ? Of(field.Get()) : "<empty>";
    }
    template <class Source>
    static std::string Text(const Foreach<Source>& /*field*/, Rank<6> /*rank*/) {
        return "<walking>";
    }

    // What a routine or a Task has yielded.
    template <class T, class = decltype(YieldTraits<T>::RequestIn(declval<T&>()))>
    static std::string Text(const T& yielded, Rank<6> /*rank*/) {
        const std::string result = Result(yielded, Rank<1>());
        return result.empty() ? TextOf(YieldTraits<T>::RequestIn(const_cast<T&>(yielded))) : "Return(" + result + ")";
    }
    template <class T>
    static std::string Text(const Channel<T>& channel, Rank<6> /*rank*/) {
        auto* const state = Access::Inside(channel).state;
        return state == nullptr ? "[]" : ItemsText(*state) + (state->closed ? " closed" : "");
    }

    // Text.
    template <class T, Is<T, std::string> = 0>
    static std::string Text(const T& text, Rank<5> /*rank*/) {
        size_t kept = 0;  // whole characters
        while (kept < text.size()) {
            const size_t length = CharacterLength(text, kept);
            const size_t next = kept + (length != 0 ? length : 1);
            if (next > kMaxBytes) break;
            kept = next;
        }
        return Quoted(text.substr(0, kept), '"') + (kept < text.size() ? "..." : "");
    }
    template <class T, Is<T, const char*> = 0>
    static std::string Text(const T& text, Rank<5> /*rank*/) {
        return text == nullptr ? "nullptr" : String(text, kMaxBytes + kLongestCharacter);
    }
    template <size_t N>
    static std::string Text(const char (&text)[N], Rank<5> /*rank*/) {
        return String(text, N);
    }
    template <class T, Is<T, char> = 0>
    static std::string Text(const T& character, Rank<5> /*rank*/) {
        return Quoted(std::string(1, character), '\'');
    }

    // What a stream would print as something else.
    template <class T, Require<std::is_integral<T>::value && !is_same<T, bool>::value> = 0>
    static std::string Text(const T& number, Rank<4> /*rank*/) {
        return Streamed(+number);
    }
    // With as many digits as tell the number from its neighbours.
    template <class T, Require<std::is_floating_point<T>::value> = 0, class = void, class = void>
    static std::string Text(const T& number, Rank<4> /*rank*/) {
        for (int digits = 6;; ++digits) {
            std::stringstream text;
            text.imbue(std::locale::classic());
            text.precision(digits);
            T read = 0;
            text << number;
            if (!(text >> read) || !(read < number || number < read) || digits >= std::numeric_limits<T>::max_digits10)
                return text.str();
        }
    }
    template <class T, Require<std::is_pointer<T>::value || is_same<T, decltype(nullptr)>::value> = 0>
    static std::string Text(const T& pointer, Rank<4> /*rank*/) {
        return pointer == nullptr ? "nullptr" : Streamed((const void*)pointer);
    }
    template <class T, size_t N>
    static std::string Text(const T (&array)[N], Rank<4> /*rank*/) {
        return Elements(array);
    }
    template <class T, Require<std::is_class<T>::value && is_empty<T>::value && is_convertible<T, bool>::value> = 0>
    static std::string Text(const T& /*lambda*/, Rank<4> /*rank*/) {
        return "?";
    }
    template <class T, class = typename T::element_type, class = decltype(declval<const T&>().get())>
    static std::string Text(const T& smart_pointer, Rank<4> /*rank*/) {
        return Of(static_cast<const volatile void*>(smart_pointer.get()));
    }

    template <class T, class = decltype(declval<std::ostream&>() << declval<const T&>())>
    static std::string Text(const T& value, Rank<3> /*rank*/) {
        return Streamed(value);
    }

    // size() tells a container from a sequence that walking would run.
    template <class T, class = decltype(declval<const T&>().size(), declval<const T&>().begin())>
    static std::string Text(const T& container, Rank<2> /*rank*/) {
        return Elements(container);
    }
    template <class First, class Second>
    static std::string Text(const std::pair<First, Second>& pair, Rank<2> /*rank*/) {
        return "(" + Of(pair.first) + ", " + Of(pair.second) + ")";
    }
    template <class T, Require<is_enum<T>::value> = 0>
    static std::string Text(const T& value, Rank<2> /*rank*/) {
        return Streamed(+static_cast<typename std::underlying_type<T>::type>(value));
    }
    template <class T, class = decltype(declval<T&>().MoveNext()), Is<decltype(declval<const T&>().State()), int> = 0>
    static std::string Text(const T& enumerator, Rank<1> /*rank*/) {
        return "<state=" + Of(enumerator.State()) + ">";
    }

    template <class T>
    static std::string Text(const T& /*value*/, Rank<0> /*rank*/) {
        return "?";
    }
};

}  // namespace detail
}  // namespace movenext

#endif
