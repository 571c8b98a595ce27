// Tells types apart, with or without RTTI, and across shared libraries that have no symbol in common.
#ifndef MOVENEXT_SUPPORT_TYPE_ID_HPP
#define MOVENEXT_SUPPORT_TYPE_ID_HPP

#include <cstring>
#include <movenext/support/runtime.hpp>
#include <typeinfo>

#if defined(__cpp_rtti) || defined(__GXX_RTTI) || defined(_CPPRTTI)
#define MOVENEXT_DETAIL_RTTI 1
#else
#define MOVENEXT_DETAIL_RTTI 0
#endif

namespace movenext {
namespace detail {

struct TypeId {
    // Within a module an address decides. Across two, only the name can, and never for a type private to a file.
    bool operator==(const TypeId& other) const {
        if (module == other.module) return address == other.address;
        const bool is_private = std::strstr(name, "anonymous") != nullptr || std::strstr(name, "_GLOBAL__N") != nullptr;
        return !is_private && std::strcmp(name, other.name) == 0;
    }
    bool operator!=(const TypeId& other) const { return !(*this == other); }

    const void* module;
    const void* address;
    const char* name;
};

// A text that has the type's name in it, with or without RTTI: see ClassNameIn.
template <class T>
const char* SignatureWith() {
    return MOVENEXT_DETAIL_SIGNATURE;
}

template <class T>
MOVENEXT_DETAIL_PER_MODULE TypeId TypeIdOf() {
    static char address;  // not const, so that no linker merges two of them
#if MOVENEXT_DETAIL_RTTI
    return {&OwnRuntime(), &address, typeid(T*).name()};
#else
    return {&OwnRuntime(), &address, MOVENEXT_DETAIL_SIGNATURE};
#endif
}

}  // namespace detail
}  // namespace movenext

#endif
