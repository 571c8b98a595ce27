// Names the macros that a Resumable's body cannot use. They keep objects in the machine, and a class has members for
// that. Each class here is instantiated by the first thing that such a macro names.
#ifndef MOVENEXT_RESUMABLE_NO_REGIONS_HPP
#define MOVENEXT_RESUMABLE_NO_REGIONS_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

template <class Any>
struct NoCatchInStep {
    static_assert(Never<Any>::value, "a Resumable cannot use CO_CATCH: put a plain try around what may throw");
};

template <class Any>
struct NoSlotInStep {
    static_assert(Never<Any>::value,
                  "a Resumable cannot use CO_FOREACH or CO_USING: keep the index or the object in a member");
};

struct NoDelegationInStep {
    template <class Any>
    struct Refusal {
        static_assert(Never<Any>::value,
                      "a Resumable cannot use CO_YIELD_FROM: make the child a member, and CO_CALL it");
    };
    template <class Any = void, size_t = sizeof(Refusal<Any>)>
    static void Use();
};

}  // namespace detail
}  // namespace movenext

#endif
