// Detects a class that lists its state in `template <class Keep> void Members(Keep& keep)`.
#ifndef MOVENEXT_SUPPORT_MEMBERS_HPP
#define MOVENEXT_SUPPORT_MEMBERS_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

struct AnyKeep {
    template <class T>
    void operator()(const char* /*name*/, T& /*member*/) const {}
};

template <class T>
using MembersFunction = decltype(declval<T&>().Members(declval<AnyKeep&>()));

}  // namespace detail
}  // namespace movenext

#endif
