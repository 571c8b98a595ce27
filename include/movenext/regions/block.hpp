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
template <class Outer, int Number, Block Kind, bool ByValue = false>
struct RegionScope : BodyScope {
    static constexpr bool kHasSwitch = Kind != Block::Try && Kind != Block::Finally;
    static constexpr bool kIsHandler = Kind == Block::Catch || Kind == Block::Finally;

    using Label = If<kHasSwitch, CaseLabel, typename Outer::Label>;
    enum : int {
        kLabelXor = kHasSwitch ? 0 : int{Outer::kLabelXor},
        kSwitch = kHasSwitch ? Number : int{Outer::kSwitch},
        kOutermost = Outer::kOutermost != 0 ? int{Outer::kOutermost} : int{kSwitch},
        kTry = Kind == Block::Try || Kind == Block::Catch ? Number : int{Outer::kTry},
        kHandler = Kind == Block::Try ? 0 : (kIsHandler ? Number : int{Outer::kHandler}),
        kDepth = Outer::kDepth + 1,
        kLoops = Outer::kLoops + (Kind == Block::Loop ? 1 : 0),
        kSwitches = Outer::kSwitches + (Kind == Block::Switch ? 1 : 0),
        kSlots = Outer::kSlots + (Kind == Block::InSlot ? 1 : 0),
        kFinallies = Outer::kFinallies + (Kind == Block::Finally ? 1 : 0),
        kCatches = Outer::kCatches + (Kind == Block::Catch ? 1 : 0)
    };
    static constexpr int32_t kPart = PartOf(kTry, kHandler);
    static constexpr Block kBlock = Kind;
    static constexpr bool kInHandler = kIsHandler || Outer::kInHandler;
    static constexpr bool kCaughtByValue = ByValue || Outer::kCaughtByValue;
    static char UseMark(If<kInHandler, const size_t&, size_t> /*mark*/) { return 0; }
};

// The index of a CO_SWITCH, or of a region in a slot, in the machine's InnerRegions().
template <class Outer>
constexpr int InnerRegionIndex(Block kind) {
    return kind == Block::InSlot ? kInnerOfSlots + int{Outer::kSlots}
                                 : (Outer::kSwitches == 0 ? kInnerOfSwitch : kInnerOfNestedSwitches);
}

// The Level of a region with a switch, made again at each resumption. A derived destructor closes the region.
class RegionLevel : public Level {
public:
    // Allows a declaration in the condition of a switch.
    MOVENEXT_DETAIL_INLINE operator int() const { return 0; }

protected:
    MOVENEXT_DETAIL_INLINE RegionLevel(ResumeContext& context, const Level& outer, int outer_number, int number)
        : context_(context), outer_(outer), outer_number_(outer_number), number_(number) {}

    MOVENEXT_DETAIL_INLINE void NoteEntered() const {
        *outer_.inner_region = *inner_region = static_cast<int16_t>(number_);
    }

    // False if the region stays open: at a yield, and while a CO_TRY inside it has handlers to run.
    MOVENEXT_DETAIL_INLINE bool NoteLeft() const {
        if (context_.exit != Exit::Final || context_.part >= PartOf(number_ + 1, 0)) return false;
        *outer_.inner_region = static_cast<int16_t>(outer_number_);
        return true;
    }

    ResumeContext& context_;
    Level outer_;
    int outer_number_;
    int number_;
};

// The label for a region's own switch.
MOVENEXT_DETAIL_INLINE CaseLabel LabelInRegion(ResumeContext& context, const Level& level, int number) {
    if (context.entering) return CaseLabel();
    ChooseLabel(context, *level.inner_region, number);
    return static_cast<CaseLabel>(context.label);
}

// In `entering ? Evaluated(expression) : Unevaluated()`, the result has the expression's type even when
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

// A region's label in the switch around it. A resume jumps past the two conditions. Only a goto reaches `afterwards`.
#define MOVENEXT_DETAIL_REGION_LABEL(number, use_mark, afterwards) \
    MOVENEXT_DETAIL_BEFORE_REGION(number) \
    MOVENEXT_DETAIL_CHECK_PART \
    else if (use_mark, movenext_context.EnterRegion(), false) { afterwards } \
    else case MOVENEXT_DETAIL_LABEL(number):

#define MOVENEXT_DETAIL_AFTER_REGION movenext_context.ResetExit(); MOVENEXT_DETAIL_CHECK_PART

#define MOVENEXT_DETAIL_SOURCE(...) \
    (movenext_context.entering ? ::movenext::detail::Evaluated(__VA_ARGS__) : ::movenext::detail::Unevaluated())

// A block with a switch of its own, inside a `do` that takes the user's `break` and `continue`.
#define MOVENEXT_DETAIL_BLOCK(number) \
    switch (::movenext::detail::LabelInRegion(movenext_context, movenext_level, number)) \
    MOVENEXT_DETAIL_RARE_LABEL default: do { \
        return movenext_context.OnDefaultLabel(); \
    case MOVENEXT_DETAIL_LABEL(0):;

// Ends such a `do`, and leaves how it ended in `jump`.
#define MOVENEXT_DETAIL_END_BLOCK \
        movenext_context.jump = ::movenext::detail::Jump::ReachedEnd; \
        break; \
    } while (movenext_context.jump = ::movenext::detail::Jump::Continue, false);

#define MOVENEXT_DETAIL_REPEAT_JUMP(jump) \
    if (jump == ::movenext::detail::Jump::Break) break; \
    if (jump == ::movenext::detail::Jump::Continue) continue;

// clang-format on

#endif
