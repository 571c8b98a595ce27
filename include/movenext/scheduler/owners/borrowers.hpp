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

// These functions, in ties.cpp, make a coroutine a borrower. A returned cause means that the coroutine must not go on.

Cause NoteTies(Record& record, Node<Yield>& routine);
// The coroutine is about to begin `routine`.
inline Cause NoteRoutine(Record& record, Node<Yield>& routine) {
    return routine.descriptor->visit_ties != nullptr ? NoteTies(record, routine) : Cause();
}
// The coroutine has yielded with the flag kHasNewTies set.
Cause NoteNewTies(Record& record);
// For all the routines of a coroutine that has been restored or loaded.
void NoteRoutines(Record& record);
// Allocates what NoteRoutines will need once `record` runs `top` under `group`. `number` is the borrower_number that
// the record will then have, and is assigned here if it is needed.
void ReserveTies(Record& record, Group& group, Node<Yield>* top, uint64_t& number);

// The rest, in borrowers.cpp, keep each owner's borrowers and unwind them.

// Adds `record` to the owner's borrowers. False if there is no memory. With `future_number`, this only allocates: see
// ReserveTies.
bool AddBorrower(OwnerGroup& owner, Record& record, uint64_t* future_number) noexcept;
// Forgets the borrowers that have ended, if there may be many.
void PruneBorrowers(OwnerGroup& owner) noexcept;
// Unwinds each borrower out of the routines that are tied to the owner. With `may_wait`, a running borrower is unwound
// when the outermost call ends, and pins the owner until then.
void UnwindBorrowers(const OwnerGuard& owner, bool may_wait) noexcept;
// Does an unwinding that UnwindBorrowers left among the deferred clean-ups. False if the borrower is still busy.
bool FinishUnwinding(Record& pending_unwind) noexcept;

// An owner that is deleted outright cannot wait for a running coroutine. This unwinds as much of the coroutine as it
// can, and marks it as an orphan.
void Orphan(Record& record, const OwnerGroup& owner) noexcept;
// Fails an orphaned coroutine if it is still inside a routine that is tied to the deleted owner.
void CheckOrphan(Record& record);
// For the clean-up of an orphan. If the innermost routine is tied to the deleted owner, this destroys the routine
// without running its finally blocks, and returns true.
bool DropIfOrphaned(Record& record);

#endif

}  // namespace detail
}  // namespace movenext

#endif
