// The tables by which the compiled code reaches the user's types.
#ifndef MOVENEXT_SAVE_VALUE_TYPE_HPP
#define MOVENEXT_SAVE_VALUE_TYPE_HPP

#include <movenext/save/waits.hpp>
#include <movenext/snapshot/rewindable.hpp>

namespace movenext {
namespace detail {

template <class T>
using SignalOf = decltype(Codec<T>::Signal());

template <class T>
struct SignalTypeOf {
    MOVENEXT_DETAIL_PER_MODULE static const SignalType kType;
};
template <class T>
const SignalType SignalTypeOf<T>::kType = Codec<T>::Signal();

template <class T>
using HasPathsIntoIt = BoolConstant<ValueParts<T>::kInPlace || IsStdContainer<T>::value || IsAdapter<T>::value ||
                                    IsTuple<T>::value || IsInstanceOfAny<T, std::unique_ptr, std::shared_ptr>::value>;

template <class T>
struct TargetTypeOf {
    MOVENEXT_DETAIL_PER_MODULE static const TargetType kType;

private:
    using PartsFunction = void (*)(void* value, PartFinder& finder);
    using NameFunction = const char* (*)();
    using JsonFunction = Json (*)(const void* value);

    struct Erase {
        template <class Part>
        void operator()(const char* name, Part& part, Part* /*none*/) {
            finder.Part({name, 0, nullptr, nullptr}, TargetOf(part));
        }
        template <class Key, class Part>
        void operator()(Key key, Part& part, Part* /*none*/) {
            finder.Part(StepTo(key, Rank<1>()), TargetOf(part));
        }
        template <class Part>
        void operator()(ByPointer /*pointer*/, Part& part, Part* /*none*/) {
            finder.Pointee(WholeOf(part), *TargetOf(part).type);
        }

        template <class Key, class Same = T, class = Hasher<Same>, Require<Codec<Key>::kFlaw == Flaw::NoFlaw> = 0>
        static PathStep StepTo(ByKey<Key> by, Rank<1> /*hashed*/) {
            return {nullptr, 0, RawAddressOf(by.key), [](const void* key) {
                        Writer writer;
                        return WriteValue(*static_cast<const Key*>(key), writer);
                    }};
        }
        template <class Key>
        PathStep StepTo(Key /*key*/, Rank<0> /*in_order*/) {
            return {nullptr, next++, nullptr, nullptr};
        }

        PartFinder& finder;
        size_t next;
    };

    template <class Same, class Element = ArrayElement<Same>>
    static void FindParts(Same& array, PartFinder& finder, Rank<2> /*array*/) {
        finder.Elements({RawAddressOf(array), &TargetTypeOf<Bare<Element>>::kType}, ValueParts<T>::kCount);
    }
    template <class Same, Require<IsStdContainer<Same>::value> = 0, class = ContiguousData<Same>>
    static void FindParts(Same& vector, PartFinder& finder, Rank<1> /*vector*/) {
        if (!vector.empty()) finder.Elements(TargetOf(vector.front()), vector.size());
    }
    static void FindParts(T& value, PartFinder& finder, Rank<0> /*other*/) {
        Erase erase = {finder, 0};
        ValueParts<T>::Each(value, nullptr, erase);
    }
    template <class Same>
    static void Parts(void* value, PartFinder& finder) {
        FindParts(*static_cast<Same*>(value), finder, Rank<2>());
    }

    template <class Same>
    static Json ToJson(const void* value) {
        return Json(*static_cast<const Same*>(value));
    }

    static constexpr TargetType Describe(PartsFunction parts, NameFunction name, JsonFunction to_json,
                                         const SignalType* signal) {
        return {sizeof(T),
                TypeIdOf<T>,
                ThrowPointer<T>,
                parts,
                name,
                to_json,
                signal,  // NOLINT(*-sizeof-*)
                std::is_class<T>::value && !HasPathsIntoIt<T>::value};
    }
    template <class Same, class = SignalOf<Same>>
    static constexpr TargetType Describe(Rank<4> /*signal*/) {
        return Describe(nullptr, nullptr, nullptr, &SignalTypeOf<Same>::kType);
    }
    template <class Same, Require<ListsMembers<Same>::value> = 0>
    static constexpr TargetType Describe(Rank<3> /*members*/) {
        return Describe(Parts<Same>, ClassName<Same>, nullptr, nullptr);
    }
    template <class Same, Require<HasPathsIntoIt<Same>::value> = 0>
    static constexpr TargetType Describe(Rank<2> /*parts*/) {
        return Describe(Parts<Same>, nullptr, nullptr, nullptr);
    }
    template <class Same, Require<std::is_class<Same>::value && std::is_trivially_copyable<Same>::value> = 0,
              class = JsonConversions<Same>>
    static constexpr TargetType Describe(Rank<1> /*to_json*/) {
        return Describe(nullptr, nullptr, ToJson<Same>, nullptr);
    }
    template <class Same>
    static constexpr TargetType Describe(Rank<0> /*whole*/) {
        return Describe(nullptr, nullptr, nullptr, nullptr);
    }
};
template <class T>
const TargetType TargetTypeOf<T>::kType = Describe<T>(Rank<4>());

template <class T>
struct ValueTypeOf {
    MOVENEXT_DETAIL_PER_MODULE static const ValueType kType;

    static Json Write(void* value, Writer& writer) { return Codec<T>::Write(*static_cast<T*>(value), writer); }

private:
    using MakeFunction = void* (*)(const Json& saved, Reader& reader);

    static void Complete(void* value, const Json& saved, Reader& reader) {
        CompleteValue(*static_cast<T*>(value), saved, reader);
    }
    template <class Same>
    static void* Make(const Json& saved, Reader& reader) {
        void* made = nullptr;
        BuildValue<Same>(saved, reader, BuildOnHeap<T>{made});
        return made;
    }
    template <class Same, Require<!Codec<Same>::kStartsEmpty || is_default_constructible<Same>::value> = 0>
    static constexpr MakeFunction Maker(Rank<1> /*can_be_built*/) {
        return Make<Same>;
    }
    template <class Same>
    static constexpr MakeFunction Maker(Rank<0> /*cannot*/) {
        return nullptr;
    }
};
template <class T>
const ValueType ValueTypeOf<T>::kType = {
    &TargetTypeOf<T>::kType,    Write, Complete, Maker<T>(Rank<1>()), CopyFunctionsOf<T>::Destroy,
    TargetFunctionsOf<T>::Share};

// A variable that exists before a load, and gets its value in place.
struct VariableType {
    const TargetType* target;
    const MemberType* copy;
    std::string (*kind)();
    Json (*write)(void* variable, Writer& writer);
    Reader::Step assign;
};

struct Variable {
    void* address;
    const VariableType* type;
};

// With a flaw, this is only declared, so that the user sees one error.
template <class T, Require<!RequireSaveable<T, Codec<T>::kFlaw>::value> = 0>
Variable VariableOf(T& variable);

template <class T, Require<RequireSaveable<T, Codec<T>::kFlaw>::value> = 0>
MOVENEXT_DETAIL_PER_MODULE Variable VariableOf(T& variable) {
    static const VariableType type = {&TargetTypeOf<T>::kType, &MemberTypeOf<T>::kType, Codec<T>::Kind,
                                      ValueTypeOf<T>::Write, Assignment<T>::Run};
    return {RawAddressOf(variable), &type};
}

// The members of an object, each of which a save holds as a variable.
struct MemberList {
    template <class T>
    void operator()(const char* name, T& member, T* /*none*/) {
        entries.emplace_back(name, VariableOf(member));
    }

    template <class T, Require<ListsMembers<T>::value> = 0>
    static void Of(void* object, MemberList& list) {
        ValueParts<T>::Each(*static_cast<T*>(object), nullptr, list);
    }
    template <class T, Require<!ListsMembers<T>::value> = 0>
    static void Of(void* /*object*/, MemberList& /*list*/) {}

    std::vector<std::pair<std::string, Variable>> entries;
};

}  // namespace detail
}  // namespace movenext

#endif
