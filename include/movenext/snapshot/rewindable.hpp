// How the Members() of a Behaviour reach snapshots and saves.
#ifndef MOVENEXT_SNAPSHOT_REWINDABLE_HPP
#define MOVENEXT_SNAPSHOT_REWINDABLE_HPP

#include <movenext/reflect/type_name.hpp>
#include <movenext/scheduler/owners/weak_ref.hpp>
#include <movenext/snapshot/game_cloner.hpp>

namespace movenext {

// A Behaviour whose very existence is state: a restore destroys any Rewindables that were created since, whoever
// created them. It lists what changes, as any Behaviour may:
//
//     template <class Keep>
//     void Members(Keep& keep) { keep("health", health); keep("target", target); }
class Rewindable : public Behaviour {};

namespace detail {

// An owner that is a member has a life of its own, and no more state than it lists.
template <class T>
struct ValueParts<T, typename enable_if<is_base_of<Owner, ClassOrInt<T>>::value && !ListsMembers<T>::value>::type> {
    static constexpr bool kInPlace = true;

    template <class Visitor>
    static void Each(T& /*owner*/, T* /*other*/, Visitor& /*visit*/) {}
};

// The name of a class, for a message.
std::string NameOfType(const std::type_info& type);

// The extension of a BehaviourClass.
struct StateClass {
    Origin (*origin)();         // gives the class's name
    const MemberType* members;  // null if it has no Members()
    bool rewindable;
};

template <class T>
Origin OriginOfClass() {
    return {ClassName<T>(), nullptr};
}

template <class T, Require<ListsMembers<T>::value> = 0>
constexpr const MemberType* MembersOf() {
    return &MemberTypeOf<T>::kType;
}
template <class T, Require<!ListsMembers<T>::value> = 0>
constexpr const MemberType* MembersOf() {
    return nullptr;
}

template <class T>
MOVENEXT_DETAIL_PER_MODULE const void* ExtensionOfClass(BehaviourGuard<T>* /*null*/) {
    static_assert(ListsMembers<T>::value || !is_base_of<Rewindable, T>::value,
                  "a Rewindable lists what changes in a public `template <class Keep> void Members(Keep& keep)`");
    static const StateClass state_class = {OriginOfClass<T>, MembersOf<T>(), is_base_of<Rewindable, T>::value};
    return &state_class;
}

// Null for a CoroutineScope, and for a Behaviour that was built in a file without this header.
inline const StateClass* StateClassOf(const OwnerGroup& owner) {
    return owner.class_info != nullptr ? static_cast<const StateClass*>(owner.class_info->extension()) : nullptr;
}

}  // namespace detail
}  // namespace movenext

#endif
