// The parts of a value: the members that its Members() lists, its elements, or what it owns through a pointer.
// Copies and saves both go through this, so they agree on what the state is.
#ifndef MOVENEXT_REFLECT_PARTS_HPP
#define MOVENEXT_REFLECT_PARTS_HPP

#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <movenext/machine/fields.hpp>
#include <movenext/reflect/traits.hpp>
#include <movenext/support/members.hpp>
#include <movenext/support/type_id.hpp>
#include <queue>
#include <set>
#include <stack>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace movenext {
namespace detail {

// A part is known by its name, by its index, or by a ByKey or a ByPointer.
template <class Key>
struct ByKey {
    const Key& key;
};
struct ByPointer {
    bool shared;
};

// ValueParts<T>::Each(value, other, visit) calls visit(key, part, counterpart) for each part. `other` is null or
// another T, and the counterpart is its part with the same key, or null.
template <class T, class = void>
struct ValueParts {
    // Whether a restore or a load keeps a T where it is and replaces its parts, or else replaces it whole.
    static constexpr bool kInPlace = false;

    template <class Visitor>
    static void Each(T& /*value*/, T* /*other*/, Visitor& /*visit*/) {}
};

// For is_base_of, which takes only classes.
template <class T>
using ClassOrInt = If<std::is_class<T>::value, T, int>;

template <class T>
struct ListsMembers : BoolConstant<std::is_class<T>::value && Has<MembersFunction, T>::value> {};

template <class T>
struct ValueParts<T, typename enable_if<ListsMembers<T>::value>::type> {
    static constexpr bool kInPlace = true;

    template <class Visitor>
    static void Each(T& value, T* other, Visitor& visit) {
        Keep<Visitor> keep = {value, other, visit};
        value.Members(keep);
    }

private:
    template <class Visitor>
    struct Keep {
        // A member that lies outside the object, such as `*pointer`, has no known counterpart.
        template <class Member>
        void operator()(const char* name, Member& member) const {
            static_assert(!std::is_const<Member>::value, "Members() lists what changes, and this member is const");
            const uintptr_t offset =
                reinterpret_cast<uintptr_t>(RawAddressOf(member)) - reinterpret_cast<uintptr_t>(RawAddressOf(value));
            const bool known = other != nullptr && offset < sizeof(T);
            void* const counterpart = known ? static_cast<char*>(RawAddressOf(*other)) + offset : nullptr;
            visit(name, member, static_cast<Member*>(counterpart));
        }

        T& value;
        T* other;
        Visitor& visit;
    };
};

// The parts of an array of any rank are its innermost elements, row by row.
template <class T, class Element, size_t Count>
struct PartsOfArray {
    static constexpr bool kInPlace = true;
    static constexpr size_t kCount = Count;
    using Part = Element;

    template <class Visitor>
    static void Each(T& value, T* other, Visitor& visit) {
        for (size_t i = 0; i != Count; ++i) visit(i, *At(&value, i), At(other, i));
    }
    static Element* At(T* array, size_t index) {
        void* const first = array;
        return first != nullptr
                   ? static_cast<Element*>(static_cast<void*>(static_cast<char*>(first) + index * sizeof(Element)))
                   : nullptr;
    }
};
template <class Row, size_t N>
struct ValueParts<Row[N]> : PartsOfArray<Row[N], typename Innermost<Row[N]>::Type, Innermost<Row[N]>::kCount> {};
template <class Array>
struct ValueParts<ArrayField<Array>>
    : PartsOfArray<ArrayField<Array>, typename Innermost<Array>::Type, Innermost<Array>::kCount> {};
template <class Element, size_t N>
struct ValueParts<std::array<Element, N>> : PartsOfArray<std::array<Element, N>, Element, N> {};

template <class T>
using ArrayElement = typename ValueParts<T>::Part;

template <class T>
struct IsStdArray : false_type {};
template <class Element, size_t N>
struct IsStdArray<std::array<Element, N>> : true_type {};

template <class T>
using IsContainer =
    BoolConstant<Has<ElementsByReference, T>::value && !ListsMembers<T>::value && !IsStdArray<T>::value>;

// The standard containers are listed by name, since a class that merely looks like one may hold more than its elements.
template <class T>
using IsStdContainer = IsInstanceOfAny<T, std::vector, std::deque, std::list, std::set, std::multiset, std::map,
                                       std::multimap, std::unordered_set, std::unordered_map>;

template <class T, class Element, Require<Has<MappedType, T>::value> = 0>
const typename T::key_type& KeyOf(const Element& pair) {
    return pair.first;
}
template <class T, class Element, Require<!Has<MappedType, T>::value> = 0>
const Element& KeyOf(const Element& key) {
    return key;  // NOLINT(bugprone-return-const-ref-from-parameter): it is an element of a set
}

template <class T>
struct ValueParts<T, typename enable_if<IsContainer<T>::value>::type> {
    static constexpr bool kInPlace = false;

    template <class Visitor>
    static void Each(T& value, T* other, Visitor& visit) {
        Each<T>(value, other != nullptr ? *other : value, other != nullptr, visit, Rank<2>());
    }

private:
    // A copy of a hashed container may have another order.
    template <class Hashed, class Visitor, class = Hasher<Hashed>>
    static void Each(T& value, T& other, bool has_other, Visitor& visit, Rank<2> /*hashed*/) {
        for (auto each = value.begin(); each != value.end(); ++each) {
            const auto& key = detail::KeyOf<T>(*each);
            auto same = other.equal_range(key);
            for (auto before = value.equal_range(key).first; before != each && same.first != same.second; ++before)
                ++same.first;
            visit(ByKey<KeyType<Hashed>>{key}, *each,
                  has_other && same.first != same.second ? AddressOf(*same.first) : nullptr);
        }
    }

    template <class Sorted, class Visitor, class = decltype(declval<Sorted&>().key_comp())>
    static void Each(T& value, T& other, bool has_other, Visitor& visit, Rank<1> /*sorted*/) {
        const auto less = value.key_comp();
        auto next = has_other ? other.begin() : other.end();
        for (auto& element : value) {
            const auto& key = detail::KeyOf<T>(element);
            while (next != other.end() && less(detail::KeyOf<T>(*next), key)) ++next;
            const bool found = next != other.end() && !less(key, detail::KeyOf<T>(*next));
            visit(ByKey<KeyType<Sorted>>{key}, element, found ? AddressOf(*next++) : nullptr);
        }
    }

    template <class Sequence, class Visitor>
    static void Each(T& value, T& other, bool has_other, Visitor& visit, Rank<0> /*sequence*/) {
        auto next = other.begin();
        size_t index = 0;
        for (auto& element : value) {
            auto* const counterpart = has_other && next != other.end() ? AddressOf(*next) : nullptr;
            if (counterpart != nullptr) ++next;
            visit(index++, element, counterpart);
        }
    }
};

template <class T>
using IsAdapter = IsInstanceOfAny<T, std::queue, std::priority_queue, std::stack>;

template <class Adapter>
typename Adapter::container_type& ContainerIn(Adapter& adapter) {
    struct Opened : Adapter {
        static typename Adapter::container_type Adapter::* Member() { return &Opened::c; }
    };
    return adapter.*Opened::Member();
}

template <class T>
struct ValueParts<T, typename enable_if<IsAdapter<T>::value>::type> {
    static constexpr bool kInPlace = false;

    template <class Visitor>
    static void Each(T& value, T* other, Visitor& visit) {
        visit(size_t{0}, ContainerIn(value), other != nullptr ? &ContainerIn(*other) : nullptr);
    }
};

template <class T>
using IsTuple = IsInstanceOfAny<T, std::pair, std::tuple>;

template <class T>
struct ValueParts<T, typename enable_if<IsTuple<T>::value>::type> {
    static constexpr bool kInPlace = false;

    template <class Visitor>
    static void Each(T& value, T* other, Visitor& visit) {
        Each(value, other, visit, typename IndicesBelow<std::tuple_size<T>::value>::Type());
    }

private:
    template <class Visitor, size_t... Index>
    static void Each(T& value, T* other, Visitor& visit, IndexList<Index...> /*indices*/) {
        const int in_order[] = {
            0, (visit(Index, std::get<Index>(value), other != nullptr ? AddressOf(std::get<Index>(*other)) : nullptr),
                0)...};
        (void)in_order, (void)value, (void)other, (void)visit;
    }
};

// Whether a smart pointer to this type can be followed.
template <class T>
struct IsFollowable : If<std::is_object<T>::value && !is_array<T>::value,
                         Has<SizeOfComplete, If<std::is_void<T>::value, int, T>>, false_type> {};

template <class Pointer, bool Shared>
struct PartsOfPointer {
    static constexpr bool kInPlace = false;

    template <class Visitor>
    static void Each(Pointer& value, Pointer* other, Visitor& visit) {
        if (value != nullptr) visit(ByPointer{Shared}, *value, other != nullptr ? other->get() : nullptr);
    }
};
template <class T>
struct ValueParts<std::unique_ptr<T>, typename enable_if<IsFollowable<T>::value>::type>
    : PartsOfPointer<std::unique_ptr<T>, false> {};
template <class T>
struct ValueParts<std::shared_ptr<T>, typename enable_if<IsFollowable<T>::value>::type>
    : PartsOfPointer<std::shared_ptr<T>, true> {};

// A key, or an element of a set, is const only to its container.
template <class T>
Bare<T>& Unconst(T& part) {
    return const_cast<Bare<T>&>(part);
}

// The whole of an object that a pointer to a base leads to.
struct WholeObject {
    void* address;
    const std::type_info* subclass;  // null if the object is of the pointer's own type
    bool known;                      // false without RTTI, if it may be of a subclass
};

template <class T, Require<!std::is_polymorphic<T>::value> = 0>
WholeObject WholeOf(T& object) {
    return {RawAddressOf(object), nullptr, true};
}

template <class T, Require<std::is_polymorphic<T>::value> = 0>
WholeObject WholeOf(T& object) {
#if MOVENEXT_DETAIL_RTTI
    void* const whole = dynamic_cast<void*>(AddressOf(Unconst(object)));
    return {whole, typeid(object) != typeid(T) ? &typeid(object) : nullptr, true};
#else
    return {RawAddressOf(object), nullptr, false};
#endif
}

}  // namespace detail
}  // namespace movenext

#endif
