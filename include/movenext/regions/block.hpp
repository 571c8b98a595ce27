// What the regions share: a scope, and for most of them a switch of their own.
#ifndef MOVENEXT_REGIONS_BLOCK_HPP
#define MOVENEXT_REGIONS_BLOCK_HPP

#include <movenext/machine/macros.hpp>
#include <movenext/regions/driver.hpp>

#if MOVENEXT_DETAIL_GCC_BEFORE(12)
#pragma GCC system_header  // see machine/macros.hpp
#endif

namespace movenext {
namespace detail {

// The type of `movenext_scope` inside the region with this number. BodyScope says what the members mean.
template <class Outer, int Number, Block Kind>
struct RegionScope : BodyScope {
    static constexpr bool kHasSwitch = Kind != Block::Try && Kind != Block::Finally;
    static constexpr bool kIsHandler = Kind == Block::Catch || Kind == Block::Finally;

    using Label = If<kHasSwitch, CaseLabel, typename Outer::Label>;
    enum : int {
        kSwitch = kHasSwitch ? Number : int{Outer::kSwitch},
        kOutermost = Outer::kOutermost != 0 ? int{Outer::kOutermost} : int{kSwitch},
        kTry = Kind == Block::Try || Kind == Block::Catch ? Number : int{Outer::kTry},
        kPart = Kind == Block::Try ? Number : (kIsHandler ? -Number : int{Outer::kPart}),
        kDepth = Outer::kDepth + 1,
        kLoops = Outer::kLoops + (Kind == Block::Loop ? 1 : 0),
        kSlots = Outer::kSlots + (Kind == Block::InSlot ? 1 : 0),
        kFinallies = Outer::kFinallies + (Kind == Block::Finally ? 1 : 0)
    };
    static constexpr Block kBlock = Kind;
    static constexpr bool kInHandler = kIsHandler || Outer::kInHandler;
};

// Keeps the inner regions true while a region with a switch is open. It is made again at each resumption.
class Level {
public:
    MOVENEXT_DETAIL_INLINE Level(ResumeContext& context, int number, int16_t* own) : outer_(context.inner_region) {
        if (!context.resuming) *outer_ = *own = static_cast<int16_t>(number);
        context.inner_region = own;
    }

    // A region stays open at a yield, and while a CO_TRY inside it has handlers to run.
    MOVENEXT_DETAIL_INLINE static bool StaysOpen(const ResumeContext& context, int number) {
        return context.suspended || (context.note != nullptr && context.note->open > number);
    }

    MOVENEXT_DETAIL_INLINE void Close(ResumeContext& context, int outer_number) const {
        *outer_ = static_cast<int16_t>(outer_number);
        context.inner_region = outer_;
    }

private:
    int16_t* outer_;
};

// The label for the switch of the region that was opened last.
MOVENEXT_DETAIL_INLINE CaseLabel LabelInRegion(ResumeContext& context, int number) {
    if (!context.resuming) return CaseLabel();
    ChooseLabel(context, number);
    if (MOVENEXT_DETAIL_FOR_SPEED && context.label <= 0) MOVENEXT_DETAIL_UNREACHABLE();
    return static_cast<CaseLabel>(context.label);
}

// In `resuming ? Unevaluated() : Evaluated(expression)`, the result has the expression's type even when
// the expression is not run. Unlike decltype, this works on one that holds a lambda.
struct Unevaluated {};

template <class Source>
struct MaybeEvaluated {
    MOVENEXT_DETAIL_INLINE MaybeEvaluated(Unevaluated /*unevaluated*/) : source(nullptr) {}
    MOVENEXT_DETAIL_INLINE explicit MaybeEvaluated(Unreferenced<Source>* evaluated) : source(evaluated) {}
    Unreferenced<Source>* source;
};

template <class Source>
MOVENEXT_DETAIL_INLINE MaybeEvaluated<Source> Evaluated(Source&& source) {
    return MaybeEvaluated<Source>(detail::AddressOf(source));
}
// A braced list becomes a temporary array.
template <class Element, size_t N>
MOVENEXT_DETAIL_INLINE MaybeEvaluated<Element[N]> Evaluated(Element (&&list)[N]) {
    return MaybeEvaluated<Element[N]>(&list);
}

}  // namespace detail
}  // namespace movenext

// clang-format off

#define MOVENEXT_DETAIL_REGION_SCOPE(number, kind) \
    ::movenext::detail::RegionScope<MOVENEXT_DETAIL_SCOPE, number, ::movenext::detail::Block::kind>

// The condition of an `if` whose `else` has the region's label, so that only the code above passes through it.
#define MOVENEXT_DETAIL_ENTER(mark) (mark.Use(), movenext_context.resuming = false)

#define MOVENEXT_DETAIL_SOURCE(...) \
    (movenext_context.resuming ? ::movenext::detail::Unevaluated() : ::movenext::detail::Evaluated(__VA_ARGS__))

// A block with a switch of its own, inside a `do` that takes the user's `break` and `continue`.
#define MOVENEXT_DETAIL_BLOCK(number) \
    switch (::movenext::detail::LabelInRegion(movenext_context, number)) \
    default: do { \
        return movenext_context.Miss(); \
    case MOVENEXT_DETAIL_LABEL(0):;

// Ends such a `do`, and leaves how it ended in `jump`.
#define MOVENEXT_DETAIL_END_BLOCK \
        movenext_context.jump = ::movenext::detail::Jump::FellOut; \
        break; \
    } while (movenext_context.jump = ::movenext::detail::Jump::Continue, false);

#define MOVENEXT_DETAIL_REPEAT(jump) \
    if (jump == ::movenext::detail::Jump::Break) break; \
    if (jump == ::movenext::detail::Jump::Continue) continue;

// clang-format on

#endif
