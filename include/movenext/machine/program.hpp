// Everything that CO_BEGIN ... CO_END says about a coroutine, as one type.
#ifndef MOVENEXT_MACHINE_PROGRAM_HPP
#define MOVENEXT_MACHINE_PROGRAM_HPP

#include <movenext/machine/assumptions.hpp>
#include <movenext/machine/context.hpp>
#include <movenext/machine/fields.hpp>

namespace movenext {
namespace detail {

template <class Fields>
MOVENEXT_DETAIL_INLINE auto ThisIn(Fields* fields) -> decltype(RawAddressOf(fields->movenext_this)) {
    return const_cast<void*>(static_cast<const volatile void*>(fields->movenext_this.target));
}
MOVENEXT_DETAIL_INLINE nullptr_t ThisIn(const void* /*fields_without_this*/) { return nullptr; }

template <class Yielded, class TheFields, class Body, class TheFeatures, size_t Marks>
struct Program {
    using T = Yielded;
    using Fields = TheFields;
    using Features = TheFeatures;
    using TheClosure = Closure<Body, sizeof(Body) / sizeof(void*) != Marks && !is_empty<Body>::value>;
    static constexpr size_t kMarks = Marks;
    static constexpr bool kAllocates = (Marks & (kHasLoops | kHasUsing | kDelegates)) != 0;
};

}  // namespace detail
}  // namespace movenext

#endif
