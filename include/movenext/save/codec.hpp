// Codec<T>: how a value is written and read, and the name of its kind, which is the same on every target. A load builds
// the First() value, and Complete() does the rest in place, once that has its address.
#ifndef MOVENEXT_SAVE_CODEC_HPP
#define MOVENEXT_SAVE_CODEC_HPP

#include <movenext/reflect/builders.hpp>
#include <movenext/reflect/type_name.hpp>
#include <movenext/save/flaws.hpp>
#include <movenext/save/reader.hpp>
#include <movenext/save/writer.hpp>

namespace movenext {

template <class T>
class Channel;
template <class T>
class ValueEvent;

namespace detail {

// user_types.hpp has the general case.
template <class T, class = void>
struct Codec;

// For a type that First() reads whole.
template <class T, Flaw TheFlaw = Flaw::NoFlaw>
struct WholeCodec : WithFlaw<TheFlaw> {
    static constexpr bool kStartsEmpty = false;

    static void Complete(T& /*value*/, const Json& /*saved*/, Reader& /*reader*/) {}
};

// For a type that is built empty, and so need not be movable.
template <class T, Flaw TheFlaw = Flaw::NoFlaw>
struct FilledCodec : WithFlaw<TheFlaw> {
    static constexpr bool kStartsEmpty = true;

    template <class Same = T>
    static Same First(const Json& /*saved*/, Reader& /*reader*/) {
        static_assert(is_default_constructible<Same>::value, "a load builds this type: give it a default constructor");
        return Same();
    }
};

template <class T>
Json WriteValue(const T& value, Writer& writer) {
    return Codec<Bare<T>>::Write(Unconst(value), writer);
}

template <class T>
void CompleteValue(T& value, const Json& saved, Reader& reader) {
    Codec<Bare<T>>::Complete(Unconst(value), saved, reader);
}

// Calls `build` with the arguments of a constructor that gives a T its first value.
template <class T, class Build, Require<Codec<Bare<T>>::kStartsEmpty> = 0>
void BuildValue(const Json& /*saved*/, Reader& /*reader*/, Build build) {
    static_assert(is_default_constructible<T>::value, "a load builds this type: give it a default constructor");
    build();
}
template <class T, class Build, Require<!Codec<Bare<T>>::kStartsEmpty> = 0>
void BuildValue(const Json& saved, Reader& reader, Build build) {
    build(Codec<Bare<T>>::First(saved, reader));
}

template <class T>
using ReadsOver = decltype(Codec<T>::ReadOver(declval<T&>(), declval<const Json&>(), declval<Reader&>()));

// Gives a saved value to a variable that exists. If the variable is part of the running game, the journal can undo the
// change.
template <class T>
class Assignment {
public:
    static void Run(void* variable, const Json& saved, Reader& reader) {
        Assign<T>(*static_cast<T*>(variable), saved, reader, Rank<1>());
    }

private:
    template <class Same, Require<ValueParts<Same>::kInPlace || IsInstanceOfAny<Same, Channel, ValueEvent>::value> = 0>
    static void Assign(T& variable, const Json& saved, Reader& reader, Rank<1> /*in_place*/) {
        Codec<T>::Complete(variable, saved, reader);
    }
    template <class Same>
    static void Assign(Same& variable, const Json& saved, Reader& reader, Rank<0> /*replaced*/) {
        Replace(variable, Fresh(variable, saved, reader, Rank<1>()), reader.journal,
                BoolConstant<std::is_trivially_copyable<T>::value>());
        const Reader::InNewValue in_new_value(reader);
        Codec<T>::Complete(variable, saved, reader);
    }

    template <class Same, class = ReadsOver<Same>>
    static Same Fresh(Same& variable, const Json& saved, Reader& reader, Rank<1> /*over*/) {
        return Codec<T>::ReadOver(variable, saved, reader);
    }
    template <class Same>
    static Same Fresh(Same& /*variable*/, const Json& saved, Reader& reader, Rank<0> /*first*/) {
        return Codec<T>::First(saved, reader);
    }

    template <class Same>
    static void Replace(Same& variable, Same&& fresh, Journal* journal, true_type /*bytes*/) {
        journal != nullptr ? journal->ReplaceBytes(RawAddressOf(variable), RawAddressOf(fresh), sizeof(T))  // NOLINT
                           : void(std::memcpy(RawAddressOf(variable), RawAddressOf(fresh), sizeof(T)));     // NOLINT
    }
    template <class Same>
    static void Replace(Same& variable, Same&& fresh, Journal* journal, false_type /*bytes*/) {
        journal != nullptr ? journal->Replace(variable, static_cast<Same&&>(fresh))
                           : void(variable = static_cast<Same&&>(fresh));
    }
};

// A type that can be saved, for code that does not know it.
struct ValueType {
    const TargetType* target;
    Json (*write)(void* value, Writer& writer);
    Reader::Step complete;
    void* (*make)(const Json& saved, Reader& reader);  // on the heap; null if the type cannot be built
    void (*destroy)(void* made);
    std::shared_ptr<void> (*share)(void* made);
};

// value_type.hpp defines these two.
template <class T>
struct TargetTypeOf;
template <class T>
struct ValueTypeOf;

template <class T>
Target TargetOf(T& value) {
    return {RawAddressOf(value), &TargetTypeOf<Bare<T>>::kType};
}

}  // namespace detail
}  // namespace movenext

#endif
