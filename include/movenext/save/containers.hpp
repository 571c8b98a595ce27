// Codecs for containers, arrays and tuples. Each is a list in the save.
#ifndef MOVENEXT_SAVE_CONTAINERS_HPP
#define MOVENEXT_SAVE_CONTAINERS_HPP

#include <algorithm>
#include <movenext/save/user_types.hpp>

namespace movenext {
namespace detail {

template <class Container>
using StatefulOrder = Require<!is_empty<typename Container::key_compare>::value>;
template <class Container>
using StatefulHash =
    Require<!is_empty<typename Container::hasher>::value || !is_empty<typename Container::key_equal>::value>;
template <class Container>
using PointerKeys = Require<std::is_pointer<KeyType<Container>>::value ||
                            IsInstanceOfAny<KeyType<Container>, std::shared_ptr, std::unique_ptr>::value>;
template <class Adapter>
using StatefulPriority = Require<!is_empty<typename Adapter::value_compare>::value>;

template <class T>
struct Codec<T, typename enable_if<IsStdContainer<T>::value>::type>
    : FilledCodec<T, Has<StatefulOrder, T>::value || Has<StatefulHash, T>::value ? Flaw::Comparator
                     : Has<PointerKeys, T>::value                                ? Flaw::PointerKey
                                                  : Codec<typename T::value_type>::kFlaw> {
    using Element = typename T::value_type;

    static std::string Kind() { return "list of " + Codec<Element>::Kind(); }

    // A hashed container is sorted, so that equal games have equal saves.
    static Json Write(const T& container, Writer& writer) {
        Document saved(Json::array());
        auto& list = saved.json.get_ref<Json::array_t&>();
        writer.Count(container.size(), 0);
        const auto* sink = Exchange<const Writer::ElementSink*>(writer.element_sink, nullptr);
        if (Has<Hasher, T>::value) sink = nullptr;
        if (sink == nullptr) list.reserve(container.size());
        const size_t is_key = Has<KeyType, T>::value && !Has<MappedType, T>::value ? 1 : 0;
        writer.key_depth += is_key;
        for (const auto& element : container) {
            Json written = WriteValue<Element>(element, writer);
            sink != nullptr ? (*sink)(std::move(written)) : list.push_back(std::move(written));
        }
        writer.key_depth -= is_key;
        if (Has<Hasher, T>::value) std::sort(list.begin(), list.end());
        return std::move(saved.json);
    }

    static void Complete(T& container, const Json& saved, Reader& reader) {
        const size_t count = reader.CountOf(saved);
        Reserve(container, count);
        for (size_t i = 0; i < count; ++i) Add<T>(container, reader.ElementOf(saved, i), reader, Rank<2>());
        if (container.size() != count) Refuse(Cause::SaveOutOfDate, "it has keys that are now equal");
    }

private:
    template <class Key>
    static Key ReadKey(const Json& saved, Reader& reader) {
        Key key = Codec<Key>::First(saved, reader);
        reader.ReadKey(RawAddressOf(key), saved, [](void* at, const Json& saved_key, Reader& same) {
            CompleteValue(*static_cast<Key*>(at), saved_key, same);
        });
        return key;
    }

    // An element is completed as soon as it is built, and must not move afterwards.
    template <class Allocator>
    static void Reserve(std::vector<Element, Allocator>& vector, size_t count) {
        vector.reserve(count);
    }
    template <class Other>
    static void Reserve(Other& /*has_stable_elements*/, size_t /*count*/) {}

    template <class Map, class Mapped = MappedType<Map>>
    static void Add(T& map, const Json& saved, Reader& reader, Rank<2> /*map*/) {
        auto key = ReadKey<KeyType<Map>>(AsList(saved, 2)[0], reader);
        const size_t size = map.size();
        auto position = map.end();
        BuildValue<Mapped>(saved[1], reader, BuildAtKey<T, KeyType<Map>>{map, key, position});
        if (map.size() != size) CompleteValue(position->second, saved[1], reader);
    }
    template <class Set, class Key = KeyType<Set>>
    static void Add(T& set, const Json& saved, Reader& reader, Rank<1> /*set*/) {
        set.insert(set.end(), ReadKey<Key>(saved, reader));
    }
    template <class Sequence>
    static void Add(T& sequence, const Json& saved, Reader& reader, Rank<0> /*sequence*/) {
        BuildValue<Element>(saved, reader, BuildAtEnd<T>{sequence});
        CompleteValue<const Element>(sequence.back(), saved, reader);  // const, for the proxy of a vector<bool>
    }
};

template <class T>
struct Codec<T, typename enable_if<IsAdapter<T>::value>::type>
    : FilledCodec<T, Has<StatefulPriority, T>::value ? Flaw::Comparator : Codec<typename T::container_type>::kFlaw> {
    static std::string Kind() { return Codec<typename T::container_type>::Kind(); }
    static Json Write(T& adapter, Writer& writer) { return WriteValue(ContainerIn(adapter), writer); }
    static void Complete(T& adapter, const Json& saved, Reader& reader) {
        CompleteValue(ContainerIn(adapter), saved, reader);
    }
};

// Lists the parts of an array or a tuple. A const part is the key of a map.
struct WritePart {
    template <class Part>
    void operator()(size_t /*index*/, Part& part, Part* /*none*/) const {
        writer.key_depth += std::is_const<Part>::value ? 1 : 0;
        list.push_back(WriteValue(part, writer));
        writer.key_depth -= std::is_const<Part>::value ? 1 : 0;
    }

    template <class T>
    static Json Each(T& value, size_t count, Writer& writer) {
        Document saved(Json::array());
        WritePart write = {saved.json.get_ref<Json::array_t&>(), writer};
        writer.Count(count, 0);
        write.list.reserve(count);
        ValueParts<T>::Each(value, nullptr, write);
        return std::move(saved.json);
    }

    Json::array_t& list;
    Writer& writer;
};

template <class T>
struct Codec<T, typename enable_if<Has<ArrayElement, T>::value>::type>
    : FilledCodec<T, Codec<Bare<ArrayElement<T>>>::kFlaw> {
    using Element = Bare<ArrayElement<T>>;
    enum : size_t { kCount = ValueParts<T>::kCount };

    static std::string Kind() { return std::to_string(size_t{kCount}) + " of " + Codec<Element>::Kind(); }
    static Json Write(T& array, Writer& writer) { return WritePart::Each(array, kCount, writer); }
    static void Complete(T& array, const Json& saved, Reader& reader) {
        AsList(saved, kCount);
        const Json* const as_added = reader.as_added;
        for (size_t i = 0; i != kCount; ++i) {
            reader.as_added = as_added != nullptr && as_added->is_array() ? &(*as_added)[i] : nullptr;
            Assignment<Element>::Run(RawAddressOf(*ValueParts<T>::At(&array, i)), saved[i], reader);
        }
    }
};

template <class T, class Indices, class... Part>
struct TupleCodec;
template <class T, size_t... Index, class... Part>
struct TupleCodec<T, IndexList<Index...>, Part...> : WithFlaw<FirstFlaw(Codec<Bare<Part>>::kFlaw...)> {
    static constexpr bool kStartsEmpty = false;

    static Json Write(T& tuple, Writer& writer) { return WritePart::Each(tuple, sizeof...(Part), writer); }
    static T First(const Json& saved, Reader& reader) {
        AsList(saved, sizeof...(Part));
        return (void)reader, T{Codec<Bare<Part>>::First(saved[Index], reader)...};
    }
    static void Complete(T& tuple, const Json& saved, Reader& reader) {
        const int in_order[] = {0, (CompleteValue(std::get<Index>(tuple), saved[Index], reader), 0)...};
        (void)in_order, (void)tuple, (void)saved, (void)reader;
    }
};

template <class A, class B>
struct Codec<std::pair<A, B>> : TupleCodec<std::pair<A, B>, IndexList<0, 1>, A, B> {
    static std::string Kind() { return "pair of (" + Codec<Bare<A>>::Kind() + ", " + Codec<Bare<B>>::Kind() + ')'; }
};

template <class... Part>
struct Codec<std::tuple<Part...>>
    : TupleCodec<std::tuple<Part...>, typename IndicesBelow<sizeof...(Part)>::Type, Part...> {
    static std::string Kind() { return "user type"; }
};

}  // namespace detail
}  // namespace movenext

#endif
