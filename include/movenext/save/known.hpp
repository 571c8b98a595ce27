// What a SaveRegistry keeps of each object and class that it is given.
#ifndef MOVENEXT_SAVE_KNOWN_HPP
#define MOVENEXT_SAVE_KNOWN_HPP

#include <exception>
#include <functional>
#include <movenext/save/machine.hpp>

namespace movenext {
namespace detail {

using ListMembers = void (*)(void* object, MemberList& list);

struct KnownObject {
    Target target;
    uint64_t serial;  // of its group, or 0 if it is no owner
    ListMembers list_members;
    bool has_members;
};

inline uint64_t SerialOf(const Owner* owner) { return Access::Inside(*owner).serial; }
inline uint64_t SerialOf(const volatile void* /*other*/) { return 0; }

// A subclass may list more. An owner is checked when it is saved, since its own class is not the one that was built.
template <class T, Require<ListsMembers<T>::value && !is_base_of<Owner, ClassOrInt<T>>::value> = 0>
void RequireOwnType(T& object, Rank<1> /*has_members*/) {
    const std::type_info* const subclass = WholeOf(object).subclass;
    if (subclass != nullptr) Writer::Refuse("a Members(keep) is not virtual: add it as a " + NameOfType(*subclass));
}
template <class T>
void RequireOwnType(T& /*object*/, Rank<0> /*other*/) {}

template <class T>
KnownObject KnownObjectOf(T& object, uint64_t serial) {
    static_assert(!std::is_pointer<T>::value && !IsInstanceOfAny<Bare<T>, std::shared_ptr, std::unique_ptr>::value,
                  "AddObject takes the object itself: write *pointer");
    RequireOwnType(object, Rank<1>());
    return {WholeTarget(object), serial, MemberList::Of<T>, ListsMembers<T>::value};
}

// A class of Behaviour whose objects come and go. A save lists those that exist, and a load creates them anew.
struct KnownClass {
    using FindMember = std::function<Variable(void* object)>;

    void AddMember(const std::string& name, FindMember find);

    TypeId type;
    Target (*target)(const OwnerGroup& group);
    bool (*is_base_of)(const Behaviour& behaviour);
    std::function<Behaviour&(Scheduler& scheduler)> create;
    ListMembers list_members;
    std::vector<std::pair<std::string, FindMember>> members;
};

template <class T>
Target TargetOfCreated(const OwnerGroup& group) {
    return WholeTarget<T>(*static_cast<BehaviourGuard<T>*>(const_cast<void*>(group.object)));
}

template <class T>
bool IsA(const Behaviour& behaviour MOVENEXT_DETAIL_UNUSED) {
#if MOVENEXT_DETAIL_RTTI
    return dynamic_cast<const T*>(AddressOf(behaviour)) != nullptr;
#else
    return false;
#endif
}

template <class T>
KnownClass KnownClassOf(std::function<Behaviour&(Scheduler& scheduler)> create) {
    return {TypeIdOf<T>(), TargetOfCreated<T>, IsA<T>, std::move(create), MemberList::Of<T>, {}};
}

// A class that a pointer to a base may lead to, or an exception.
struct KnownSubclass {
    // `complete` gives a new exception its members.
    using MakeException = std::exception_ptr (*)(const std::string& message,
                                                 const std::function<void(void*)>& complete);

    const std::type_info* type;
    const ValueType* value;  // null for an exception that has no Members()
    const TargetFunctions* copy;
    std::function<void*()> create;
    MakeException make_exception;
};

template <class T>
const std::type_info* TypeInfoOf() {
#if MOVENEXT_DETAIL_RTTI
    return &typeid(T);
#else
    static_assert(Never<T>::value, "a subclass cannot be told without RTTI");
    return nullptr;
#endif
}

template <class T, class... Arguments>
KnownSubclass KnownSubclassOf(false_type /*exception*/, Arguments... arguments) {
    static_assert(
        ListsMembers<T>::value && std::is_polymorphic<T>::value,
        "AddClass takes a Behaviour, an exception, or a class that has virtual functions and a Members(keep)");
    const auto create = [arguments...]() -> void* { return new T(arguments...); };
    return {TypeInfoOf<T>(), &ValueTypeOf<T>::kType, &TargetFunctionsOf<T>::kFunctions, create, nullptr};
}

template <class T, Require<std::is_constructible<T, const char*>::value> = 0>
T ExceptionWith(const std::string& message, Rank<1> /*has_a_message*/) {
    return T(message.c_str());
}
template <class T>
T ExceptionWith(const std::string& /*message*/, Rank<0> /*has_its_own*/) {
    return T();
}

template <class T, Require<ListsMembers<T>::value> = 0>
const ValueType* ValueTypeIfListed() {
    return &ValueTypeOf<T>::kType;
}
template <class T, Require<!ListsMembers<T>::value> = 0>
const ValueType* ValueTypeIfListed() {
    return nullptr;
}

template <class T>
KnownSubclass KnownSubclassOf(true_type /*exception*/) {
    const auto make = [](const std::string& message, const std::function<void(void*)>& complete) {
        T exception = ExceptionWith<T>(message, Rank<1>());
        complete(&exception);
        return std::make_exception_ptr(exception);
    };
    return {TypeInfoOf<T>(), ValueTypeIfListed<T>(), nullptr, nullptr, make};
}

}  // namespace detail
}  // namespace movenext

#endif
