// What the macros in a body use: their scope, known at compile time, and the context of the driver's call.
#ifndef MOVENEXT_MACHINE_CONTEXT_HPP
#define MOVENEXT_MACHINE_CONTEXT_HPP

#include <movenext/machine/lost_locals.hpp>
#include <movenext/machine/state.hpp>
#include <movenext/support/pending_exception.hpp>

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
        kLabelXor = 0,   // a label here is its number XOR this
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
    static constexpr bool kCaughtByValue = false;  // by any catch block around
    static char UseMark(size_t /*never_captured*/) { return 0; }
};

// Why a body returned. Handled: a CO_CATCH block has ended. SourceChanged: see ChangedLoop.
enum class Outcome : uint8_t { Ended, Yielded, Delegated, Handled, SourceChanged };

// The compiler prints this name when a body holds a plain `return`.
struct Use_CO_YIELD_or_CO_BREAK_instead_of_return {
    MOVENEXT_DETAIL_INLINE explicit Use_CO_YIELD_or_CO_BREAK_instead_of_return(Outcome why) : outcome(why) {}
    Outcome outcome;
};
using BodyResult = Use_CO_YIELD_or_CO_BREAK_instead_of_return;

constexpr bool kResume = false, kDispose = true;

// Why a suspended machine is entered, if not to go on: to dispose it, or to throw an exception at its yield.
// An exception that leaves the machine comes back in `failure`.
struct alignas(void*) ResumeReason {  // aligned, or g++ for Cortex-M0 clears it with memset
    MOVENEXT_DETAIL_INLINE explicit ResumeReason(bool dispose = kResume, PendingException::Bytes exception = {})
        : disposing(dispose), failure(exception) {}
    MOVENEXT_DETAIL_INLINE ~ResumeReason() = default;
    MOVENEXT_DETAIL_INLINE bool Unwinds() const { return disposing || failure.Pending(); }

    // A stop: it disposes a routine, but lets its finally blocks wait. The machine then goes on at each MoveNext().
    MOVENEXT_DETAIL_INLINE ResumeReason& AsStop() {
        disposing = may_wait = true;
        return *this;
    }

    bool disposing;
    bool may_wait = false;
    bool checks_sources = false;  // the first call resumes the body, and so checks what its loops walk
    PendingException failure;
};

// How a block was left. A region takes the user's `break` and `continue`, cleans up, and then repeats them.
enum class Jump : uint8_t { ReachedEnd, Break, Continue, Leave };

// How a body is leaving its regions. Only Final closes them. Interrupted goes with Outcome::SourceChanged.
enum class Exit : uint8_t { Final, Yield, Interrupted };

// Which part of which CO_TRY a body is in. The bit between the two numbers says that a region's clean-up has thrown.
constexpr int32_t kCleanUpThrew = 0x8000;
MOVENEXT_DETAIL_INLINE constexpr int32_t PartOf(int32_t open_try, int32_t handler) { return open_try << 16 | handler; }

// A loop whose source has changed during a yield. `follow(walk)` is true if the body can safely go on.
struct ChangedLoop {
    void* walk;
    bool (*follow)(void* walk);
};

struct HeapScope;
struct SuspendedHandlers;
struct Unwinding;

// How many CO_CATCH blocks may be around a wait.
enum : int { kMaxCatches = 3 };

template <class Scope, class T, bool = Scope::kInHandler>
struct MayYieldIn : true_type {};
template <class Scope, class T>
struct MayYieldIn<Scope, T, true> : true_type {
    static_assert(YieldTraits<T>::kIsRoutine,
                  "a CO_FINALLY or CO_CATCH block cannot yield, as in C#, except in a "
                  "Routine or a Task: yield after CO_END_TRY");
    static_assert(!YieldTraits<T>::kIsRoutine || !Scope::kCaughtByValue,
                  "a CO_CATCH block that waits must catch by reference, since a copy would not outlast the wait");
    static_assert(int{Scope::kCatches} <= int{kMaxCatches},
                  "a wait can be inside at most 3 CO_CATCH blocks: move some into a routine");
};

// The type of `movenext_level`: what the innermost switch so far offers to a region directly inside it.
struct Level {
    int16_t* inner_region;   // see regions/state.hpp
    HeapScope** next_scope;  // the link that holds, or will hold, a CO_USING or CO_FOREACH without a slot
};

// The body's `movenext_context`. The driver inlines the body, so an optimiser folds most of this away.
struct ResumeContext : Level {
    static constexpr bool kSharesLabels = false;  // see regions/switch.hpp
    static constexpr bool stopping = false;       // NOLINT(readability-identifier-naming): a variable in a StepContext

    MOVENEXT_DETAIL_INLINE explicit ResumeContext(int state) : label(state) {}

    // Leaves the body as if it had thrown `cause`.
    MOVENEXT_DETAIL_INLINE BodyResult Fail(Cause cause) {
        refusal = cause;
        return BodyResult(Outcome::Ended);
    }

    // For a wrong `part`. If a region's clean-up has thrown, that exception replaces this refusal. If a goto has left a
    // CO_TRY, the try is still open, and so still cleans up.
    MOVENEXT_DETAIL_INLINE BodyResult FailInPart() { return Fail(Cause::GotoOutOfTry); }

    MOVENEXT_DETAIL_INLINE void EnterRegion() { entering = true; }

    // Only StepContext does anything here.
    MOVENEXT_DETAIL_INLINE static void NoteActivity() {}
    MOVENEXT_DETAIL_INLINE static constexpr bool NotePolling() { return true; }

    // After a region. The values are already these, but clang merges a block's exits and cannot tell.
    MOVENEXT_DETAIL_INLINE void ResetExit() {
        exit = Exit::Final;
        refusal = Cause();
    }

    // Returns from a yield.
    template <class T, class Scope>
    MOVENEXT_DETAIL_INLINE BodyResult Suspend(Head<T>& machine, Scope& /*scope*/, uint32_t line, Outcome outcome) {
        YieldTraits<T>::SetLine(&machine.current, line);
        if (Scope::kSwitch != 0) exit = Exit::Yield;
        if (Scope::kInHandler) yielded_in = Scope::kFinallies != 0 ? Block::Finally : Block::Catch;
        return BodyResult(outcome);
    }

    // Ends the body. If a CO_TRY is open, the driver then calls the body again, at that try's handlers.
    MOVENEXT_DETAIL_INLINE BodyResult Leave() const {
        MOVENEXT_DETAIL_SELDOM_REACHED
        return BodyResult(Outcome::Ended);
    }

    MOVENEXT_DETAIL_INLINE bool IsLeaving() const { return label == kLeave; }

    // At the `default` of a switch, which is where kLeave leads.
    MOVENEXT_DETAIL_INLINE BodyResult OnDefaultLabel() const {
        if (MOVENEXT_DETAIL_DROPS_LABELS && !IsLeaving()) Fatal(Cause::LocalCrossesYield);
        return BodyResult(Outcome::Ended);
    }

    // A body without regions has no kLeave, so there `default` serves as label 0, which saves the switch a case.
    MOVENEXT_DETAIL_INLINE bool StartsAtDefault() const { return !has_regions && !MOVENEXT_DETAIL_DROPS_LABELS; }

    int label;                               // what the next switch looks for; 0 is the top of its block
    int32_t part = 0;                        // the kPart of the last label or CO_TRY that the body has passed
    PendingException::Unowned failure = {};  // what a region's clean-up threw
    Cause refusal = Cause();
    bool has_regions = false;

    // The rest is set only for a body with regions.

    bool entering;  // a region is entered afresh, and not to resume at `target`
    Exit exit;
    Jump jump;          // Break by default, since the user's `break` cannot set it
    int target;         // a yield, a CO_TRY or kLeave
    int clause;         // counts down to the CO_CATCH that is offered the exception
    uint16_t jumps;     // what is to follow each CO_TRY whose handlers are running: see unwinding.hpp
    int16_t* open_try;  // the machine's note of the innermost CO_TRY that is open
    void** loop_rooms;  // the machine's own room for its outermost loops
    void* child;        // the node that a CO_YIELD_FROM delegates to
    ChangedLoop changed = {};
    Unwinding* unwinding;  // null in an ordinary step
    bool checks_sources;   // resumed loops check their sources
    // For a body that waits in a handler. In any other, `handlers` is null.
    SuspendedHandlers* handlers;
    Block yielded_in;
};

}  // namespace detail
}  // namespace movenext

#endif
