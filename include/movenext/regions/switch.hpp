// CO_SWITCH(value) { CO_CASE(constant): ... CO_DEFAULT: ... }: a switch whose cases may yield.
//
// A `case` belongs to the nearest switch, so the user's cases and the yields' labels share one,
// in different ranges of one wide type.
#ifndef MOVENEXT_REGIONS_SWITCH_HPP
#define MOVENEXT_REGIONS_SWITCH_HPP

#include <movenext/regions/block.hpp>

// Older g++ reports each CO_CASE under -Wswitch, and no pragma may stand between a `case` and its colon.
#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header
#endif

namespace movenext {
namespace detail {

// avr-g++ 5 crashes on a table of jumps for a 64-bit switch.
#ifdef __AVR__
using WideLabel = int32_t;
#else
using WideLabel = int64_t;
#endif

// The compiler prints this name for a plain `case` in a CO_SWITCH, and for a yield in a plain switch inside one.
enum class Use_CO_SWITCH_with_CO_CASE_for_a_switch_that_yields : WideLabel;
using SwitchLabel = Use_CO_SWITCH_with_CO_CASE_for_a_switch_that_yields;

// As in a plain switch, a case is a constant of the promoted type, so 256 never matches a zero byte.
template <class Value, Require<is_enum<Value>::value> = 0>
Value CaseType(Rank<2>);
template <class Value>
auto CaseType(Rank<1>) -> decltype(declval<Value>() % 2);
template <class Value>
void CaseType(Rank<0>);

// Yields have negative labels, beside the usual small cases. A value narrower than a label is taken as unsigned. A
// value as wide could equal a yield's label, so it is offset by an amount that only an unlikely value would undo.
template <class Value>
MOVENEXT_DETAIL_INLINE constexpr WideLabel LabelOfValue(Value value) {
    return sizeof value < sizeof(WideLabel)
               ? WideLabel{static_cast<If<sizeof(WideLabel) == 8, uint32_t, uint16_t>>(value)}
               : ~static_cast<WideLabel>(static_cast<uint64_t>(value) + 0x5A3C96E1D2780000);
}
MOVENEXT_DETAIL_INLINE constexpr bool IsReservedLabel(WideLabel label) {
    return label < 0 && label >= ~WideLabel{kLeave};
}

// Converts to int, to be declared in the condition of a switch, which unlike a `for` leaves `continue` alone.
template <class Outer, int Number, class Source>
struct SwitchScope : RegionScope<Outer, Number, Block::Switch> {
    using Label = SwitchLabel;
    enum : int { kLabelXor = ~0 };
    using Value = decltype(CaseType<Source>(Rank<2>()));
    static_assert(is_scalar<Value>::value, "CO_SWITCH takes an integer or an enum: compare others with if and else");
    static_assert(sizeof(If<is_scalar<Value>::value, Value, char>) <= (sizeof(WideLabel) == 8 ? 16 : 4),
                  "on AVR, CO_SWITCH takes at most 32 bits: compare others with if and else");

    static constexpr Label Case(Value value) {
        return IsReservedLabel(LabelOfValue(value)) ? This_CO_CASE_value_is_reserved()
                                                    : static_cast<Label>(LabelOfValue(value));
    }
    static Label This_CO_CASE_value_is_reserved() { return Label(); }

    MOVENEXT_DETAIL_INLINE operator int() const { return 0; }

    WideLabel label;
};

template <class Outer, int Number, class Context, class Source, class Scope = SwitchScope<Outer, Number, Source>>
MOVENEXT_DETAIL_INLINE Scope OpenSwitch(Context& context, MaybeEvaluated<Source> value) {
    Scope scope;
    if (context.entering) {
        scope.label = LabelOfValue<typename Scope::Value>(*value.source);
        if (IsReservedLabel(scope.label)) scope.label = ~0;
    } else {
        scope.label = ~context.label;
    }
    return scope;
}

// Nested CO_SWITCHes share one inner region, and a Resumable stores none, so a switch may be given a label from deeper
// inside. Labels are numbered in source order, so counting down finds the region that leads there.
template <class Scope, class Context>
MOVENEXT_DETAIL_INLINE bool ChooseLowerLabel(Context& context, Scope& scope) {
    if (!(Context::kSharesLabels || Scope::kSwitches > 1) || context.IsLeaving()) return false;
    scope.label = ~--context.label;
    return true;
}

// Closes a CO_SWITCH when its block is left for good.
class SwitchGuard : public RegionLevel {
public:
    MOVENEXT_DETAIL_INLINE SwitchGuard(ResumeContext& context, const Level& outer, int outer_number, int number,
                                       int index)
        : RegionLevel(context, outer, outer_number, number) {
        inner_region = context.inner_region + index;
        next_scope = outer.next_scope;
        context.entering ? NoteEntered() : ChooseLabel(context, *inner_region, number);
    }
    MOVENEXT_DETAIL_INLINE_CLEAN_UP ~SwitchGuard() { NoteLeft(); }
};

MOVENEXT_DETAIL_INLINE SwitchGuard GuardSwitch(ResumeContext& context, const Level& outer, int outer_number, int number,
                                               int index) {
    return {context, outer, outer_number, number, index};
}

// By value, so that a bit-field will do.
template <class Value>
MOVENEXT_DETAIL_INLINE Value SwitchValue(Value value) {
    return value;
}

}  // namespace detail
}  // namespace movenext

// clang-format off

// A `switch` whose cases may yield. Its labels are CO_CASE(constant): and CO_DEFAULT:.
#define MOVENEXT_SWITCH(...) MOVENEXT_DETAIL_SWITCH(MOVENEXT_DETAIL_COUNTER, __VA_ARGS__)
// A CO_SWITCH's `case`. A colon follows it.
#define MOVENEXT_CASE(...) case MOVENEXT_DETAIL_SCOPE::Case(typename MOVENEXT_DETAIL_SCOPE::Value{__VA_ARGS__})
// A CO_SWITCH's `default`. A colon follows it.
#define MOVENEXT_DEFAULT case MOVENEXT_DETAIL_LABEL(0)

#ifndef MOVENEXT_NO_SHORT_MACROS
#define CO_SWITCH MOVENEXT_SWITCH
#define CO_CASE MOVENEXT_CASE
#define CO_DEFAULT MOVENEXT_DEFAULT
#endif

// The rest is private.

// For a label that the macros' own code runs into.
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 7)
#define MOVENEXT_DETAIL_NO_FALLTHROUGH_WARNING _Pragma("GCC diagnostic ignored \"-Wimplicit-fallthrough\"")
#else
#define MOVENEXT_DETAIL_NO_FALLTHROUGH_WARNING
#endif

#define MOVENEXT_DETAIL_SWITCH(counter, ...) \
    MOVENEXT_DETAIL_SWITCH_AT((counter - movenext_base), BOOST_PP_CAT(movenext_retry_, counter), __VA_ARGS__)

// All but the last `switch` only declare a name. A value that matches no case tries again with CO_DEFAULT's label.
#define MOVENEXT_DETAIL_SWITCH_AT(number, retry, ...) \
    MOVENEXT_DETAIL_REGION_LABEL(number, movenext_switches.Use(), ) \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        switch (auto&& movenext_guard = GuardSwitch(movenext_context, movenext_level, MOVENEXT_DETAIL_SCOPE::kSwitch, number, \
                    ::movenext::detail::InnerRegionIndex<MOVENEXT_DETAIL_SCOPE>(::movenext::detail::Block::Switch))) default: \
        switch (const auto& movenext_level MOVENEXT_DETAIL_UNUSED = movenext_guard) default: \
        switch (auto movenext_switch = ::movenext::detail::OpenSwitch<MOVENEXT_DETAIL_SCOPE, number>( \
                    movenext_context, MOVENEXT_DETAIL_SOURCE(::movenext::detail::SwitchValue(__VA_ARGS__)))) default: \
        switch (auto movenext_scope = movenext_switch) default: \
        retry: \
            switch (static_cast< ::movenext::detail::SwitchLabel>(movenext_scope.label)) \
            default: \
                MOVENEXT_DETAIL_NO_FALLTHROUGH_WARNING \
                if (true) { \
                    if (movenext_context.entering) { \
                        if (::movenext::detail::Exchange< ::movenext::detail::WideLabel>(movenext_scope.label, ~0) != ~0) goto retry; \
                    } else { \
                        if (::movenext::detail::ChooseLowerLabel(movenext_context, movenext_scope)) goto retry; \
                        return movenext_context.OnDefaultLabel(); \
                    } \
                    MOVENEXT_DETAIL_WARNINGS_ON \
                } else

// clang-format on

#endif
