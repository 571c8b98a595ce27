// An exception as one short line of text.
#ifndef MOVENEXT_INSPECT_EXCEPTION_TEXT_HPP
#define MOVENEXT_INSPECT_EXCEPTION_TEXT_HPP

#include <movenext/inspect/value_text.hpp>
#include <movenext/support/pending_exception.hpp>

#if MOVENEXT_DETAIL_GNU && MOVENEXT_DETAIL_EXCEPTIONS
#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <typeinfo>
#endif

namespace movenext {
namespace detail {

#if MOVENEXT_DETAIL_EXCEPTIONS

// The name of the current exception's type. Call this inside a catch block.
inline std::string TypeOfCaught() {
#if MOVENEXT_DETAIL_GNU
    const std::type_info* const type = abi::__cxa_current_exception_type();
    int status = 0;
    const std::unique_ptr<char, void (*)(void*)> name(
        type != nullptr ? abi::__cxa_demangle(type->name(), nullptr, nullptr, &status) : nullptr, std::free);
    if (name != nullptr) return name.get();
#endif
    return "an exception";
}

// As in `std::runtime_error("no key")`.
inline std::string ExceptionText(PendingException exception) {
    try {
        exception.Rethrow();
    } catch (const std::exception& thrown) {
        return TypeOfCaught() + '(' + ValueText::Of(thrown.what()) + ')';
    } catch (...) {
        return TypeOfCaught();
    }
}

#else

inline std::string ExceptionText(PendingException /*exception*/) { return {}; }

#endif

}  // namespace detail
}  // namespace movenext

#endif
