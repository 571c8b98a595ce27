// What the CO_CATCH and CO_FINALLY blocks of a body need to remember while they run, and while they wait.
#ifndef MOVENEXT_REGIONS_HANDLERS_HPP
#define MOVENEXT_REGIONS_HANDLERS_HPP

#include <movenext/machine/context.hpp>

namespace movenext {
namespace detail {

// A context's `jumps` has two bits for each depth of finally blocks, and above them the bit for a stopped machine.
enum : unsigned { kMaxFinallies = 7, kJumpBits = 2, kStopped = 1U << (kMaxFinallies * kJumpBits) };

MOVENEXT_DETAIL_INLINE constexpr unsigned JumpAt(int depth, Jump jump) {
    return static_cast<unsigned>(jump) << (static_cast<unsigned>(depth) * kJumpBits);
}

// The tries whose handlers are running, each with its pending exception, if any. A try may lie in another's finally
// block, so they form a stack.
struct RunningHandlers {
    void TakeFrom(RunningHandlers& other) noexcept {
        jumps = static_cast<uint16_t>(jumps | Exchange<uint16_t>(other.jumps, 0));
        count = Exchange<uint8_t>(other.count, 0);
        for (unsigned i = 0; i < count; ++i) {
            numbers[i] = other.numbers[i];
            exceptions[i].TakeFrom(other.exceptions[i]);
        }
    }

    PendingException exceptions[kMaxFinallies];
    int16_t numbers[kMaxFinallies];
    uint16_t jumps = 0;
    uint8_t count = 0;
};

// Where a CO_CATCH block is. A wait leaves the real catch clause, and resuming throws the same exception at it again.
struct CatchPlace {
    int16_t number;        // of its try
    int16_t inner_region;  // see state.hpp
    int16_t shared_region;
    int16_t clause;
    uint8_t outer_tries;  // the count of the RunningHandlers at its start
};

// A part of the machine of a routine that has a wait in a handler.
struct SuspendedHandlers {
    // Inside a real catch clause, innermost first.
    void KeepCatch(const CatchPlace& place) noexcept {
        places[catches] = place;
        caught[catches++].Catch();
    }
    CatchPlace TakeCatch() noexcept {
        caught[--catches].Clear();
        return places[catches];
    }

    void Clear() noexcept {
        while (catches != 0) TakeCatch();
        RunningHandlers dropped;
        dropped.TakeFrom(tries);
        suspended = false;
    }

    RunningHandlers tries;
    PendingException caught[kMaxCatches];
    CatchPlace places[kMaxCatches];
    int16_t target = 0;  // where a resume goes after the catches: a yield, or kLeave
    uint8_t catches = 0;
    bool suspended = false;
    bool in_clean_up = false;  // in a finally block, or anywhere after a stop
};

}  // namespace detail
}  // namespace movenext

#endif
