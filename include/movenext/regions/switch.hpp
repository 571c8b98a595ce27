// CO_SWITCH(value) { CO_CASE(constant): ... CO_DEFAULT: ... }: a switch whose cases may yield.
//
// A `case` belongs to the nearest switch, so the user's cases and the yields' labels share one,
// in different ranges of one 64-bit type.
#ifndef MOVENEXT_REGIONS_SWITCH_HPP
#define MOVENEXT_REGIONS_SWITCH_HPP

#include <movenext/regions/block.hpp>

// Older g++ reports each CO_CASE under -Wswitch, and no pragma may stand between a `case` and its colon.
#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header
#endif

namespace movenext {
namespace detail {

// The compiler prints this name for a plain `case` in a CO_SWITCH, and for a yield in a plain switch inside one.
enum class Use_CO_SWITCH_with_CO_CASE_for_a_switch_that_yields : uint64_t;

// As in a plain switch, a case is a constant of the promoted type, so 256 never matches a zero byte.
template <class Value, Require<is_enum<Value>::value> = 0>
Value CaseType(Rank<2>);
template <class Value>
auto CaseType(Rank<1>) -> decltype(declval<Value>() % 2);
template <class Value>
void CaseType(Rank<0>);

// Ours are the lowest labels. A value of 32 bits goes above them. One of 64 cannot, so it is moved by an amount that
// only an unlikely value would undo.
using SwitchLabel = Use_CO_SWITCH_with_CO_CASE_for_a_switch_that_yields;
constexpr uint64_t kOurLabels = uint64_t{kLeave} + 1;

template <class Value>
MOVENEXT_DETAIL_INLINE constexpr uint64_t LabelOfValue(Value value) {
    return sizeof value <= 4 ? uint64_t{static_cast<uint32_t>(value)} + kOurLabels
                             : static_cast<uint64_t>(value) + 0x5A3C96E1D2780000;
}

// It is declared in the condition of a switch, which unlike a `for` leaves `continue` alone, and so converts to int.
template <class Outer, int Number, class Source>
struct SwitchScope : RegionScope<Outer, Number, Block::Switch> {
    using Label = SwitchLabel;
    using Value = decltype(CaseType<Source>(Rank<2>()));
    static_assert(is_scalar<Value>::value, "CO_SWITCH takes an integer or an enum: compare others with if and else");

    static constexpr Label Case(Value value) {
        return LabelOfValue(value) < kOurLabels ? This_CO_CASE_value_is_reserved()
                                                : static_cast<Label>(LabelOfValue(value));
    }
    static Label This_CO_CASE_value_is_reserved() { return Label(); }

    MOVENEXT_DETAIL_INLINE operator int() const { return 0; }

    uint64_t label;  // 0 is CO_DEFAULT
};

template <class Outer, int Number, class Context, class Source, class Scope = SwitchScope<Outer, Number, Source>>
MOVENEXT_DETAIL_INLINE Scope OpenSwitch(Context& context, MaybeEvaluated<Source> value) {
    Scope scope;
    if (context.resuming) {
        scope.label = static_cast<unsigned>(context.label);
    } else {
        scope.label = LabelOfValue<typename Scope::Value>(*value.source);
        if (scope.label < kOurLabels) scope.label = 0;
    }
    return scope;
}

// After no label has matched, a value tries CO_DEFAULT. All the CO_SWITCHes of a machine share one inner region, which
// for an outer one of them may lie further in. Numbers follow the source, so the next lower label is the way there.
template <class Context>
MOVENEXT_DETAIL_INLINE bool ChooseAnotherLabel(Context& context, uint64_t& label) {
    const uint64_t missed = label;
    label = context.resuming ? static_cast<unsigned>(--context.label) : 0;
    return missed != 0;
}

// Closes a CO_SWITCH when its block is left for good.
class SwitchGuard {
public:
    MOVENEXT_DETAIL_INLINE SwitchGuard(ResumeContext& context, int outer_number, int number)
        : context_(context),
          level_(context, number, context.inner_regions + kInnerOfSwitches),
          outer_number_(outer_number),
          number_(number) {
        if (context.resuming) ChooseLabel(context, number);
    }
    MOVENEXT_DETAIL_INLINE_CLEAN_UP ~SwitchGuard() {
        if (!Level::StaysOpen(context_, number_)) level_.Close(context_, outer_number_);
    }
    MOVENEXT_DETAIL_INLINE operator int() const { return 0; }

private:
    ResumeContext& context_;
    Level level_;
    int outer_number_;
    int number_;
};

MOVENEXT_DETAIL_INLINE SwitchGuard GuardSwitch(ResumeContext& context, int outer_number, int number) {
    return {context, outer_number, number};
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
#define MOVENEXT_CASE(...) case MOVENEXT_DETAIL_SCOPE::Case(typename MOVENEXT_DETAIL_SCOPE::Value{__VA_ARGS__})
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

// All but the last `switch` only declare a name.
#define MOVENEXT_DETAIL_SWITCH_AT(number, retry, ...) \
    MOVENEXT_DETAIL_BEFORE_REGION(number) \
    if (MOVENEXT_DETAIL_ENTER(movenext_switches)) {} else \
    case MOVENEXT_DETAIL_LABEL(number): \
        MOVENEXT_DETAIL_WARNINGS_OFF \
        switch (auto&& movenext_guard = GuardSwitch(movenext_context, MOVENEXT_DETAIL_SCOPE::kSwitch, number)) default: \
        switch (auto movenext_switch = ::movenext::detail::OpenSwitch<MOVENEXT_DETAIL_SCOPE, number>( \
                    movenext_context, MOVENEXT_DETAIL_SOURCE(::movenext::detail::SwitchValue(__VA_ARGS__)))) default: \
        switch (auto movenext_scope = movenext_switch) default: \
        retry: \
            switch (MOVENEXT_DETAIL_LABEL(movenext_scope.label)) \
            default: \
                MOVENEXT_DETAIL_NO_FALLTHROUGH_WARNING \
                if (true) { \
                    if (movenext_context.resuming && movenext_context.Leaves()) return movenext_context.Miss(); \
                    if (::movenext::detail::ChooseAnotherLabel(movenext_context, movenext_scope.label)) goto retry; \
                    MOVENEXT_DETAIL_WARNINGS_ON \
                } else

// clang-format on

#endif
