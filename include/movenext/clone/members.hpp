// State that is restored in place, such as a Behaviour's or a global's. Members() is followed down to the leaves, which
// are copied and replaced one by one, so an unlisted member of such an object keeps its value. A leaf, such as a
// container or a unique_ptr, is replaced whole, with the unlisted members of any object in it.
#ifndef MOVENEXT_CLONE_MEMBERS_HPP
#define MOVENEXT_CLONE_MEMBERS_HPP

#include <movenext/clone/composites.hpp>
#include <movenext/clone/journal.hpp>

namespace movenext {
namespace detail {

class MemberVisitor {
public:
    // `name` is null for an element of an array.
    virtual void Visit(const char* name, void* member, void* counterpart, const MemberType& type) = 0;

protected:
    ~MemberVisitor() = default;
};

// With neither `list` nor `copy`, the member is plain bytes.
struct MemberType {
    const Layout* layout;
    void (*list)(void* value, void* other, MemberVisitor& visitor);  // null for a leaf
    const CopyFunctions* copy;
    // Replaces the live value with a copy that has yet to be completed. Null if the type has no assignment.
    void (*replace)(void* live, void* original, Journal& journal);
    bool copies_whole;  // `replace` alone gives an equal value, and undoing that cannot throw
    bool is_handle;     // a Coroutine or a WeakRef: nothing points into it, and it may be anywhere
};

// The scheduler specialises this.
template <class T>
struct IsHandle : false_type {};

template <class T>
using HasInPlaceParts = BoolConstant<ValueParts<T>::kInPlace && !Copier<T>::kPlain>;

template <class T, class>
struct MemberTypeOf {
    MOVENEXT_DETAIL_PER_MODULE static const MemberType kType;

private:
    struct Erase {
        template <class Key, class Member>
        void operator()(Key key, Member& member, Member* other) const {
            visitor.Visit(NameIn(key), RawAddressOf(member), static_cast<void*>(other), MemberTypeOf<Member>::kType);
        }
        static const char* NameIn(const char* name) { return name; }
        static const char* NameIn(size_t /*index*/) { return nullptr; }

        MemberVisitor& visitor;
    };

    static void List(void* value, void* other, MemberVisitor& visitor) {
        Erase erase = {visitor};
        ValueParts<T>::Each(*static_cast<T*>(value), static_cast<T*>(other), erase);
    }

    template <class Same>
    static void Replace(void* live, void* original, Journal& journal) {
        journal.Replace(*static_cast<T*>(live), Copier<T>::First(*static_cast<T*>(original)));
    }
    static void ReplaceNothing(void* /*live*/, void* /*original*/, Journal& /*journal*/) {}

    template <class Same, Require<HasInPlaceParts<Same>::value> = 0>
    static constexpr MemberType Describe(Rank<3> /*parts*/) {
        return {&LayoutOf<T>::kLayout, List, nullptr, nullptr, true, false};
    }
    template <class Same, Require<Copier<Same>::kPlain> = 0>
    static constexpr MemberType Describe(Rank<2> /*bytes*/) {
        return {&LayoutOf<T>::kLayout, nullptr, nullptr, nullptr, true, false};
    }
    template <class Same, Require<is_move_assignable<Same>::value &&
                                  (Copier<Same>::kByConstructor || is_default_constructible<Same>::value)> = 0>
    static constexpr MemberType Describe(Rank<1> /*replaced*/) {
        return {&LayoutOf<T>::kLayout,
                nullptr,
                &CopyFunctionsOf<T>::kFunctions,
                Replace<T>,
                swapping::IsSafe<T>::value && Copier<T>::kByConstructor,
                IsHandle<T>::value};
    }
    // For a channel, Complete() does all the work. Anything else that has no assignment is refused.
    template <class Same>
    static constexpr MemberType Describe(Rank<0> /*left*/) {
        return {&LayoutOf<T>::kLayout,
                nullptr,
                &CopyFunctionsOf<T>::kFunctions,
                Copier<T>::kByConstructor ? nullptr : ReplaceNothing,
                false,
                false};
    }
};
template <class T, class Void>
const MemberType MemberTypeOf<T, Void>::kType = Describe<T>(Rank<3>());

}  // namespace detail
}  // namespace movenext

#endif
