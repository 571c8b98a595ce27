// What a macro knows, at compile time, of where it stands in a body.
#ifndef MOVENEXT_MACHINE_SCOPE_HPP
#define MOVENEXT_MACHINE_SCOPE_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

// The type of a yield's label. The compiler prints this name for a yield in a plain `switch`.
enum class Use_CO_SWITCH_for_a_switch_that_yields : int;
using CaseLabel = Use_CO_SWITCH_for_a_switch_that_yields;

// The kinds of block. Try and Finally are a part of the switch around them, and each of the others has its own.
enum class Block : uint8_t { Body, Try, Finally, Catch, Switch, Loop, Using, InSlot };

// The type of `movenext_scope`. Each region hides that name with another: see RegionScope.
struct BodyScope {
    using Label = CaseLabel;
    enum : int {
        kLabelXor = 0,   // the bits in which a label here differs from its number
        kSwitch = 0,     // the number of the region whose switch has the labels here
        kOutermost = 0,  // the number of the outermost region with a switch
        kTry = 0,        // the CO_TRY that would handle an exception here
        kHandler = 0,    // the CO_TRY whose handler is around, if that is nearer than kTry
        kDepth = 0,      // how many regions are around
        kLoops = 0,      // how many of them are loops without a slot
        kSwitches = 0,   // are CO_SWITCHes
        kSlots = 0,      // are in a slot
        kFinallies = 0,  // are finally blocks
        kCatches = 0     // are catch blocks
    };
    static constexpr int32_t kPart = 0;  // kTry and kHandler as one number
    static constexpr Block kBlock = Block::Body;
    static constexpr bool kInHandler = false;
    static constexpr bool kCaughtByValue = false;  // by one of those
    static char UseMark(size_t /*never_captured*/) { return 0; }
};

}  // namespace detail
}  // namespace movenext

#endif
