// A routine is tied to each owner whose bytes hold its `this` or the target of a CO_REF, and so is an enumerator that
// it holds. A borrower is a coroutine that is tied to an owner other than its own. Before the owner goes, each borrower
// is unwound out of those routines.
#ifndef MOVENEXT_SCHEDULER_OWNERS_BORROWERS_HPP
#define MOVENEXT_SCHEDULER_OWNERS_BORROWERS_HPP

#include <movenext/scheduler/group.hpp>
#include <movenext/scheduler/thread.hpp>

namespace movenext {
namespace detail {

#if MOVENEXT_FREESTANDING

inline Cause NoteRoutine(Record& /*record*/, Node<Yield>& /*routine*/) { return Cause(); }

#else

struct OwnerGroup;
class OwnerGuard;

// ties.cpp makes a coroutine a borrower. Each of these gives the cause if the coroutine must not go on.

Cause NoteTies(Record& record, Node<Yield>& routine);
// The coroutine is about to begin `routine`.
inline Cause NoteRoutine(Record& record, Node<Yield>& routine) {
    return routine.descriptor->visit_ties != nullptr ? NoteTies(record, routine) : Cause();
}
// It has yielded, with the flag kHasNewTies.
Cause NoteNewTies(Record& record);
// For all the routines of a coroutine that has been restored or loaded.
void NoteRoutines(Record& record);
// Takes the memory that NoteRoutines will need once `record` runs `top` under `group`. `number` is its borrower_number
// by then; this gives it one if it needs one.
void ReserveTies(Record& record, Group& group, Node<Yield>* top, uint64_t& number);

// borrowers.cpp unwinds them.

// False if there is no memory.
// With `future_number` it only takes the memory: see ReserveTies.
bool AddBorrower(OwnerGroup& owner, Record& record, uint64_t* future_number) noexcept;
// Forgets the borrowers that have ended, if there may be many.
void PruneBorrowers(OwnerGroup& owner) noexcept;
// With `may_wait`, a borrower that is running is unwound when the outermost call ends, and keeps the owner until then.
void UnwindBorrowers(const OwnerGuard& owner, bool may_wait) noexcept;
// `pending_unwind` is what UnwindBorrowers left among the deferred clean-ups. False if it is still too early.
bool FinishUnwinding(Record& pending_unwind) noexcept;

// An owner that is deleted outright cannot wait for a coroutine that is running. This unwinds what it can of that one.
void Orphan(Record& record, const OwnerGroup& owner) noexcept;
// Fails such a coroutine if it is still in one of that owner's routines.
void CheckOrphan(Record& record);
// During its clean-up. True if the innermost routine was one of those, and has been destroyed with no finally block.
bool DropIfOrphaned(Record& record);

#endif

}  // namespace detail
}  // namespace movenext

#endif
