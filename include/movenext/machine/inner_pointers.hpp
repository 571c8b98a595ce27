// Refuses a list in which one name points at another, as after `auto it = text.begin();`. The listed names move into
// the machine, so such a pointer would dangle. Lists whose types rule that out are not checked.
#ifndef MOVENEXT_MACHINE_INNER_POINTERS_HPP
#define MOVENEXT_MACHINE_INNER_POINTERS_HPP

#include <movenext/machine/fields.hpp>
#include <movenext/support/error.hpp>

namespace movenext {
namespace detail {

template <class T>
using IteratorTag = typename T::iterator_category;
template <class T>
using ElementsAddress = decltype(declval<T&>().data() + declval<T&>().size());
template <class T>
using StringViewMembers = decltype(declval<T&>().remove_prefix(0));
template <class T>
using SpanMembers = decltype(declval<T&>().subspan(0, 0));
template <class T>
using ContainerMembers = typename T::allocator_type;

// Stale padding bytes could pass for a pointer. clang can tell that there is no padding, and g++ can clear it.
#if defined(__clang__) && __clang_major__ >= 6
#define MOVENEXT_DETAIL_CAN_IGNORE_PADDING(T) __has_unique_object_representations(T)
#define MOVENEXT_DETAIL_CLEAR_PADDING(address)
#elif !defined(__clang__) && defined(__GNUC__) && __GNUC__ >= 11
#define MOVENEXT_DETAIL_CAN_IGNORE_PADDING(T) \
    (__is_trivially_constructible(T, const T&) && alignof(T) == alignof(void*))
#define MOVENEXT_DETAIL_CLEAR_PADDING(address) __builtin_clear_padding(address)
#else
#define MOVENEXT_DETAIL_CAN_IGNORE_PADDING(T) false
#define MOVENEXT_DETAIL_CLEAR_PADDING(address)
#endif

// A lambda with captures is known by having no assignment.
template <class T, bool IsClass = __is_class(T)>
struct IsPlainClosure : false_type {};
template <class T>
struct IsPlainClosure<T, true> : BoolConstant<MOVENEXT_DETAIL_CAN_IGNORE_PADDING(T) && !is_move_assignable<T>::value> {
};

// True for a class whose every word is set and may be an address: an iterator, a view, or a lambda with captures.
// In any other class, a stale word could pass for a pointer.
template <class T, bool IsClass = __is_class(T)>
struct IsMadeOfAddresses : false_type {};
template <class T>
struct IsMadeOfAddresses<T, true>
    : BoolConstant<sizeof(T) % sizeof(void*) == 0 &&
                   (Has<IteratorTag, T>::value
                        ? is_trivially_destructible<T>::value && sizeof(T) <= 4 * sizeof(void*)
                        : Has<StringViewMembers, T>::value || Has<SpanMembers, T>::value || IsPlainClosure<T>::value)> {
};

template <class Pointee, class Target>
using MayPointInto =
    BoolConstant<!is_scalar<Target>::value || is_same<Pointee, Target>::value || is_same<Pointee, void>::value ||
                 is_same<Pointee, char>::value || is_same<Pointee, unsigned char>::value>;

// How many words of a Holder may point at one of the Others.
template <class Holder, class... Others>
struct AddressWords : integral_constant<size_t, IsMadeOfAddresses<Holder>::value ? WordsIn(sizeof(Holder)) : 0> {};
template <class Pointee, class... Others>
struct AddressWords<Pointee*, Others...>
    : integral_constant<size_t, All<!MayPointInto<Bare<Pointee>, Others>::value...>::value ? 0 : 1> {};
template <class Pointee, class... Others>
struct AddressWords<RefField<Pointee>, Others...> : AddressWords<Pointee*, Others...> {};

// A name before it moves, or a field before it is copied.
struct NameExtent {
    const void* address;
    size_t size;
    size_t address_words;
    uintptr_t (*word_at)(const void* name, size_t index);
    // For a container that is copied: whether this word points at one of its elements.
    bool (*has_element_at)(const void* container, uintptr_t word);
};

inline uintptr_t WordAt(const void* object, size_t index) {
    uintptr_t word;
    for (size_t i = 0; i < sizeof word; ++i) {
        reinterpret_cast<unsigned char*>(&word)[i] = static_cast<const unsigned char*>(object)[index * sizeof word + i];
    }
    return word;
}

template <class T, bool = IsPlainClosure<T>::value>
struct WordsOf {
    static constexpr decltype(NameExtent::word_at) Reader() { return WordAt; }
};
template <class T>
struct WordsOf<T, true> {
    static uintptr_t Read(const void* closure, size_t index) {
        T copy = *static_cast<const T*>(closure);
        MOVENEXT_DETAIL_CLEAR_PADDING(&copy);
        return WordAt(RawAddressOf(copy), index);
    }
    static constexpr decltype(NameExtent::word_at) Reader() { return Read; }
};

// The end of an unlisted array may equal the address of a listed name. True if the array's start is listed too.
inline bool EndsARange(const NameExtent* names, size_t count, uintptr_t word) {
    for (const NameExtent* name = names; name != names + count; ++name) {
        for (size_t i = 0; i < name->address_words; ++i) {
            const uintptr_t other = name->word_at(name->address, i);
            bool listed = false;
            for (size_t n = 0; n < count; ++n)
                listed |= other - reinterpret_cast<uintptr_t>(names[n].address) < names[n].size;
            if (!listed && other < word && word - other <= (uintptr_t{1} << (sizeof word > 2 ? 20 : 10))) return true;
        }
    }
    return false;
}

MOVENEXT_DETAIL_NOINLINE inline void RefuseInnerPointers(const NameExtent* names, size_t count) {
    for (const NameExtent* holder = names; holder != names + count; ++holder) {
        for (size_t i = 0; i < holder->address_words; ++i) {
            const uintptr_t word = holder->word_at(holder->address, i);
            for (const NameExtent* target = names; target != names + count; ++target) {
                const uintptr_t offset = word - reinterpret_cast<uintptr_t>(target->address);
                const bool inside = offset < target->size && (offset != 0 || !EndsARange(names, count, word));
                if (target == holder) continue;
                if (inside || (target->has_element_at != nullptr && target->has_element_at(target->address, word))) {
                    Refuse(Cause::PointsAtListedName);
                }
            }
        }
    }
}

// An iterator's first word is the address of its element or of its node.
template <class Container, class = ElementsAddress<const Container>>
bool HasElementAt(const Container& all, uintptr_t word, Rank<1> /*contiguous*/) {
    return word - reinterpret_cast<uintptr_t>(all.data()) < all.size() * sizeof *all.data();
}
template <class Container>
bool HasElementAt(const Container& all, uintptr_t word, Rank<0> /*contiguous*/) {
    for (auto each = all.begin(); each != all.end(); ++each) {
        if (WordAt(RawAddressOf(each), 0) == word) return true;
    }
    return false;
}

template <class Container, bool Copied, bool = (Copied && Has<ContainerMembers, Container>::value)>
struct ElementsOfName {
    static constexpr decltype(NameExtent::has_element_at) Test() { return nullptr; }
};
template <class Container, bool Copied>
struct ElementsOfName<Container, Copied, true> {
    static bool Holds(const void* all, uintptr_t word) {
        return detail::HasElementAt(*static_cast<const Container*>(all), word, Rank<1>());
    }
    static constexpr decltype(NameExtent::has_element_at) Test() { return Holds; }
};

template <class... Names>
using MayPointAtAnother =
    BoolConstant<(sizeof...(Names) > 1) && !All<(AddressWords<Bare<Names>, Bare<Names>...>::value == 0)...>::value>;

// A const name is copied, and any other is moved, which leaves a container's elements where they are.
template <class... Names, Require<MayPointAtAnother<Names...>::value> = 0>
MOVENEXT_DETAIL_INLINE void CheckNames(Rank<1> /*rank*/, Names&&... names) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a name that is a pointer takes a pointer's bytes
    const NameExtent extents[] = {{RawAddressOf(names), sizeof names, AddressWords<Bare<Names>, Bare<Names>...>::value,
                                   WordsOf<Bare<Names>>::Reader(),
                                   ElementsOfName<Bare<Names>, is_same<const Bare<Names>&, Names>::value>::Test()}...};
    RefuseInnerPointers(extents, sizeof...(Names));
}
template <class... Names>
MOVENEXT_DETAIL_INLINE void CheckNames(Rank<0> /*rank*/, const Names&... /*names*/) {}

// CheckNames for the fields of an unstarted machine that is to be copied.
template <class Fields, class... Types,
          Require<MayPointAtAnother<Types...>::value && !All<!Has<ContainerMembers, Types>::value...>::value> = 0>
void CheckBeforeCopy(Fields& fields, TypeList<void, Types...>* /*types*/) {
    FieldEntry entries[sizeof...(Types)];
    fields.movenext_list(entries);
    const FieldEntry* entry = entries;
    const NameExtent extents[] = {{entry++->address, 0, AddressWords<Types, Types...>::value, WordsOf<Types>::Reader(),
                                   ElementsOfName<Types, true>::Test()}...};
    RefuseInnerPointers(extents, sizeof...(Types));
}
template <class Fields>
MOVENEXT_DETAIL_INLINE void CheckBeforeCopy(Fields& /*fields*/, const void* /*types*/) {}

}  // namespace detail
}  // namespace movenext

#endif
