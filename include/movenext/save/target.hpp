// What a saved reference may lead to, and what it wants to find there.
#ifndef MOVENEXT_SAVE_TARGET_HPP
#define MOVENEXT_SAVE_TARGET_HPP

#include <movenext/reflect/parts.hpp>
#include <movenext/save/json.hpp>

namespace movenext {
namespace detail {

class ChannelState;
class EventState;
class PartFinder;
class Reader;
class Writer;
struct Item;
struct Items;

// The type of a reference.
struct Wanted {
    TypeId (*type)();
    // To a base; null if this type is no base of the target.
    void* (*convert)(void* address, void (*throw_pointer)(void* address));
    size_t bytes;
    Json (*number)(const void* address);  // null unless it is a number, a bool or an enum
};

// How to reach an event or a channel. Whatever does not apply is null.
struct SignalType {
    EventState* (*event)(void* signal);
    ChannelState* (*channel)(void* signal);
    Wanted (*value)();
    Json (*write_item)(const Item& item, Writer& writer);
    void (*read_item)(Items& to, const Json& saved, Reader& reader);
};

struct TargetType {
    size_t bytes;
    TypeId (*type)();
    void (*throw_pointer)(void* address);
    void (*parts)(void* value, PartFinder& finder);  // null if the type has no known parts
    const char* (*class_name)();                     // null unless it has a Members()
    Json (*to_json)(const void* value);              // null unless it is trivially copyable, and saved by that
    const SignalType* signal;
    bool is_opaque;  // it is state, and may have parts that are not known
};

struct Target {
    void* address;  // null when there is no object
    const TargetType* type;
};

// One step of a path: a name, an index, or the key in a hashed container.
struct PathStep {
    std::string Text() const;

    const char* name;
    size_t index;
    const void* key;
    Json (*write_key)(const void* key);
};

class PartFinder {
public:
    virtual void Part(const PathStep& step, const Target& part) = 0;
    // The elements of an array, which need not be visited one by one.
    virtual void Elements(const Target& first, size_t count) = 0;
    // What a smart pointer leads to.
    virtual void Pointee(const WholeObject& whole, const TargetType& type) = 0;

protected:
    ~PartFinder() = default;
};

// NOLINTBEGIN(*-throw-by-value-catch-by-reference, cert-err09-cpp, cert-err61-cpp): a handler is the one place
// where C++ converts to a base class when the derived class is known only at run time
template <class T>
void ThrowPointer(void* address) {
    throw static_cast<T*>(address);
}

template <class T>
void* CatchPointer(void* address, void (*throw_pointer)(void* address)) {
    try {
        throw_pointer(address);
    } catch (T* converted) {
        return RawAddressOf(*converted);
    } catch (...) {  // NOLINT(bugprone-empty-catch): it is of another type
    }
    return nullptr;
}
// NOLINTEND(*-throw-by-value-catch-by-reference, cert-err09-cpp, cert-err61-cpp)

template <class T, bool = is_enum<T>::value>
struct NumberOf {
    using Type = T;
};
template <class T>
struct NumberOf<T, true> : std::underlying_type<T> {
    using Type = typename NumberOf::type;
};

template <class T, class Number = typename NumberOf<T>::Type, Require<is_arithmetic<Number>::value> = 0>
auto NumberFunction(Rank<1> /*number*/) -> Json (*)(const void*) {
    return [](const void* address) -> Json {
        If<is_same<Number, bool>::value, unsigned char, Number> number;  // the bytes may be any
        std::memcpy(&number, address, sizeof number);
        return is_same<Number, bool>::value ? Json(number > 0) : Json(number);
    };
}
template <class T>
auto NumberFunction(Rank<0> /*other*/) -> Json (*)(const void*) {
    return nullptr;
}

template <class T>
Wanted Want() {
    return {TypeIdOf<Bare<T>>, CatchPointer<T>, sizeof(T), NumberFunction<Bare<T>>(Rank<1>())};  // NOLINT(*-sizeof-*)
}

// The target as the wanted type, or null if it is not of that type.
inline void* Convert(const Target& target, const Wanted& wanted) {
    if (target.address == nullptr || target.type->type() == wanted.type()) return target.address;
    return wanted.convert(target.address, target.type->throw_pointer);
}

// For an object whose parts are not state.
template <class T>
MOVENEXT_DETAIL_PER_MODULE Target WholeTarget(T& object) {
    static const TargetType type = {sizeof(T), TypeIdOf<Bare<T>>, ThrowPointer<T>, nullptr,
                                    nullptr,   nullptr,           nullptr,         false};
    return {RawAddressOf(object), &type};
}

}  // namespace detail
}  // namespace movenext

#endif
