// CO_USING(Type, name, arguments...) { ... } CO_END_USING: an object that lives as long as a block with yields.
#ifndef MOVENEXT_REGIONS_USING_HPP
#define MOVENEXT_REGIONS_USING_HPP

#include <movenext/regions/storage.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

// What movenext-lower keeps in place of a `const auto&`. It takes no temporary.
template <class T>
MOVENEXT_DETAIL_INLINE const T* ConstAddressOf(T& object) {
    return detail::AddressOf(object);
}

// The guard of a CO_USING_AUTO, which builds the object too.
template <class Storage>
struct ValueGuard : RegionGuard<Storage> {
    template <class Source>
    MOVENEXT_DETAIL_INLINE ValueGuard(ResumeContext& context, const Level& outer, int outer_number, int number,
                                      const Mark<kHasUsing>& mark, MaybeEvaluated<Source> value)
        : RegionGuard<Storage>(context, outer, outer_number, number, mark) {
        if (context.entering) this->slot.Emplace(static_cast<Source&&>(*value.source));
    }
    MOVENEXT_DETAIL_INLINE_CLEAN_UP ~ValueGuard() = default;
};

template <class TheFeatures, class Outer, class Source>
MOVENEXT_DETAIL_INLINE ValueGuard<InScope<typename decay<Source>::type, TheFeatures>> OpenValue(
    ResumeContext& context, const Level& outer, int number, const Mark<kHasUsing>& mark, MaybeEvaluated<Source> value) {
    return {context, outer, Outer::kSwitch, number, mark, value};
}

}  // namespace detail
}  // namespace movenext

// clang-format off

// C#'s `using`: builds `name` from the arguments, and destroys it however the block is left.
#define MOVENEXT_USING(type, ...) \
    MOVENEXT_DETAIL_USING(MOVENEXT_DETAIL_NEXT_NUMBER, Using, movenext_heap, movenext_heap, \
        (::movenext::detail::InScope<MOVENEXT_DETAIL_TYPE(type), MoveNextFeatures>), \
        MOVENEXT_DETAIL_FIRST(__VA_ARGS__), MOVENEXT_DETAIL_ARGUMENTS(__VA_ARGS__))

// The same in a listed CO_SLOT(Type, slot), with no allocation.
#define MOVENEXT_USING_IN(slot, ...) \
    MOVENEXT_DETAIL_USING(MOVENEXT_DETAIL_NEXT_NUMBER, InSlot, movenext_switches, slot, \
        (decltype(::movenext::detail::StorageIn<MOVENEXT_DETAIL_SCOPE::kSlots>(slot))), \
        MOVENEXT_DETAIL_FIRST(__VA_ARGS__), MOVENEXT_DETAIL_ARGUMENTS(__VA_ARGS__))

// The same as `auto name = value`, for an object whose type has no name, such as a lambda.
#define MOVENEXT_USING_AUTO(name, ...) MOVENEXT_DETAIL_USING_AUTO(MOVENEXT_DETAIL_NEXT_NUMBER, name, __VA_ARGS__)

// An end is needed because, without one, a macro cannot tell a `continue` from the end of the block.
#define MOVENEXT_END_USING \
            MOVENEXT_DETAIL_END_BLOCK \
        } \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        const auto movenext_next = ::movenext::detail::Exchange(movenext_context.jump, ::movenext::detail::Jump::Break); \
        MOVENEXT_DETAIL_WARNINGS_ON \
        MOVENEXT_DETAIL_AFTER_REGION \
        MOVENEXT_DETAIL_REPEAT_JUMP(movenext_next) \
    }

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_USING MOVENEXT_USING
#define CO_USING_IN MOVENEXT_USING_IN
#define CO_USING_AUTO MOVENEXT_USING_AUTO
#define CO_END_USING MOVENEXT_END_USING
#endif

// The rest is private.

#define MOVENEXT_DETAIL_USING(number, kind, mark, place, storage, name, arguments) \
    MOVENEXT_DETAIL_OPEN_USING(number, mark, place) \
            const ::movenext::detail::RegionGuard<MOVENEXT_DETAIL_SCAN storage> movenext_guard( \
                movenext_context, movenext_level, MOVENEXT_DETAIL_SCOPE::kSwitch, number, place); \
            MOVENEXT_DETAIL_ENTER_USING(number, kind, name, \
                (::new (movenext_guard.slot.Address()) MoveNextUsed arguments, movenext_guard.slot.Filled()))

#define MOVENEXT_DETAIL_USING_AUTO(number, name, ...) \
    MOVENEXT_DETAIL_OPEN_USING(number, movenext_heap, movenext_heap) \
            auto&& movenext_guard = ::movenext::detail::OpenValue<MoveNextFeatures, MOVENEXT_DETAIL_SCOPE>( \
                movenext_context, movenext_level, number, movenext_heap, MOVENEXT_DETAIL_SOURCE(__VA_ARGS__)); \
            MOVENEXT_DETAIL_ENTER_USING(number, Using, name, (void)0)

#define MOVENEXT_DETAIL_OPEN_USING(number, mark, place) \
    { \
        MOVENEXT_DETAIL_NOTE_SLOT(number, place); \
        MOVENEXT_DETAIL_REGION_LABEL(number, mark.Use(), ) { \
            MOVENEXT_DETAIL_WARNINGS_OFF

#define MOVENEXT_DETAIL_ENTER_USING(number, kind, name, build) \
            const ::movenext::detail::Level movenext_level = movenext_guard; \
            using MoveNextUsed = typename ::movenext::detail::Bare<decltype(movenext_guard)>::Type; \
            MOVENEXT_DETAIL_REGION_SCOPE(number, kind) movenext_scope; \
            MOVENEXT_DETAIL_REGION_NAME(name); \
            MOVENEXT_DETAIL_WARNINGS_ON \
            if (movenext_context.entering) { \
                MOVENEXT_DETAIL_NOTE_REGION(number, movenext_guard); \
                build; \
            } \
            MoveNextUsed& name MOVENEXT_DETAIL_UNUSED = movenext_guard.slot.Get(); \
            MOVENEXT_DETAIL_BLOCK(number)

// clang-format on

#endif
