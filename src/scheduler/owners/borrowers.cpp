// Unwinds the coroutines that are tied to an owner when it ends.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <cstring>
#include <map>
#include <movenext/scheduler/owners/behaviour.hpp>
#include <movenext/scheduler/owners/owner.hpp>
#include <movenext/scheduler/routines.hpp>
#include <movenext/scheduler/waits/race.hpp>

namespace movenext {
namespace detail {
namespace {

// One borrower of one owner. It is also the list item that defers the unwinding, so that an owner's end needs no
// memory: among the deferred clean-ups, a record that is not alive is a Borrowing.
struct Borrowing : Record {
    ~Borrowing() { Unlink(); }

    // The borrower. Null if it has ended, or a restore has taken it back to before it had this number.
    Record* Current() const {
        Record* const record = RecordOf(borrower);
        return record->Alive() && record->FindExtras()->borrower_number == number ? record : nullptr;
    }

    Coroutine borrower;
    uint64_t number = 0;
    OwnerGroup* owner = nullptr;
    bool pins = false;
};

// Nothing removes a borrower when its routine ends, so that a step costs nothing: each borrower is checked when the
// owner ends.
struct Borrowers final : Attachment {
    void Destroy() noexcept override { Delete(this); }

    void Add(OwnerGroup& owner, Record& record, uint64_t number) {
        Borrowing& borrowing = by_number[number];
        if (Exchange(borrowing.owner, &owner) != nullptr) return;
        borrowing.borrower = HandleTo(record);
        borrowing.number = number;
    }

    std::map<uint64_t, Borrowing> by_number;
    size_t prune_at = 8;
};

// One routine on a coroutine's stack: that of `node`, or a child of its CO_YIELD_FROM.
struct Position {
    Node<Yield>* node;
    AnyRoutine routine;
    HeldEnumerator held;  // set if only an enumerator that the routine holds is tied
};

// Finds the outermost routine that is tied to an owner. A reference to an event or a channel does not count.
class TieFinder final : public TieVisitor {
public:
    explicit TieFinder(const OwnerExtent& owner, const OwnerBase* named = nullptr) : owner_(owner), named_(named) {}

    void Search(Node<Yield>& node) {
        ForEachIn(RoutineIn(node), [&](AnyRoutine each) {
            here_ = {&node, each, {}};
            each.VisitTies(*this);
        });
    }
    void Search(const Record& record) {
        for (Node<Yield>* node = record.top; node != nullptr; node = node->parent) Search(*node);
    }

    Position found = {};  // its `node` is null if there is none
    bool by_this = false;
    StandIn** stand_ins = nullptr;  // if set, references to events and channels are pointed at stand-ins

private:
    void See(const Tie& tie) override {
        if (!owner_.Holds(tie.address, tie.size) && (tie.owner == nullptr || tie.owner != named_)) return;
        if (tie.stand_in != nullptr && (stand_ins == nullptr || Replace(tie))) return;
        by_this = by_this || tie.is_this || held.enumerator != nullptr;
        if (found.routine == here_.routine && found.held.enumerator == nullptr) return;
        found = here_;
        found.held = held;
    }

    bool Replace(const Tie& tie) const {
        void* target = nullptr;
        std::memcpy(static_cast<void*>(&target), tie.field, sizeof target);
        target = tie.stand_in(target, *stand_ins);
        if (target != nullptr) std::memcpy(tie.field, static_cast<void*>(&target), sizeof target);
        return target != nullptr;
    }

    const OwnerExtent owner_;
    const OwnerBase* const named_;
    Position here_ = {};
};

// True if the coroutine, or a branch under it, is in the middle of a step, or one of its races is being resolved.
bool IsBusy(const Record& record) {
    for (const auto* call = record.GetCore().runner.InnermostCall(); call != nullptr; call = call->outer) {
        for (const Record* each = call->record; each != nullptr;) {
            if (each == &record) return true;
            each = each->FindBranch() != nullptr ? each->FindBranch()->race->waiter : nullptr;
        }
    }
    bool resolving = false;
    const auto race_of = [&resolving](const Record* waiter) {
        Race* const race = waiter != nullptr && waiter->Alive() ? waiter->GetRequest().FindWait<Race>() : nullptr;
        resolving = resolving || (race != nullptr && race->resolving != 0);
        return race;
    };
    if (Race* race = race_of(&record)) {
        ForEachBranch(*race, [&](const Branch& branch) { return race_of(RecordOf(branch.coroutine)); });
    }
    return resolving;
}

// Cleans up a coroutine that is not busy, at once even at the depth limit.
void StopNow(Record& record) {
    Runner& runner = record.GetCore().runner;
    runner.Stop(record);
    if (record.Alive()) runner.RunDeferredCleanUps();
}

// Disposes the routines inside the one at `last`, each by itself as a stop does, and then the routine at `last` or its
// tied enumerator.
void PopThrough(Record& record, const Position& last) {
    Core& core = record.GetCore();
    const RunningCore running(core);
    const Runner::Call unwinding(core.runner, &record);
    const char* const name = NameOf(record);
    PendingError error;
    const auto report = [&] {
        if (error.Any()) core.runner.Report(name, error);
        error.failure.Clear();
    };
    core.queues.Dequeue(record);
    Request& request = record.GetRequest();
    const uint8_t flags = record.flags;
    record.flags |= Record::kMustNotWait;  // for its branches
    if (request.GetKind() == Kind::OwnedWait && !request.GetWait()->Cancel(record)) core.runner.RunDeferredCleanUps();
    if (!record.Ending())
        record.flags = static_cast<uint8_t>((record.flags & ~Record::kMustNotWait) | (flags & Record::kMustNotWait));
    core.queues.Dequeue(record);  // the race's last branch has woken it
    request = Request();

    const AnyRoutine root = RoutineIn(*last.node);
    const bool stays = last.held.enumerator != nullptr;
    for (Node<Yield>* const kept = stays || !(last.routine == root) ? last.node : last.node->parent; record.top != kept;
         report()) {
        PopNode(record.top, error.failure);
    }
    for (bool done = record.top != last.node; !done && root.InnermostChild(); report()) {
        done = root.InnermostChild() == last.routine;
        if (!done || !stays) root.PopChild(error.failure);
    }
    if (stays) {
        ResumeReason reason(kDispose);
        last.held.dispose(last.held.enumerator, reason);
        error.failure.TakeFrom(reason.failure);
        report();
    }
    record.GetRequest() = Request(Kind::Failed, Cause::OwnerDestroyed);
    if (record.GetRequest().Has(RoutineFlag::StopsAfterChild)) record.flags |= Record::kEnding;
    core.queues.Park(record, Place::Woken);
}

// A coroutine whose outermost routine is tied has no parent to tell. It fails, so that its joiners hear of it, but is
// not reported: it ends with its object, as the owner's own coroutines do.
void FailWithOwner(Record& record) {
    if (!record.HasOutcome()) record.cause = Cause::OwnerDestroyed;
    record.SetOutcome(CoroutineStatus::Failed);
    record.flags |= Record::kMustNotWait;
}

// For a coroutine that is not busy. A routine may hold several enumerators, so this looks again after each.
void Unwind(Record& record, const OwnerGuard& owner, bool is_deleted) {
    const Coroutine keep_alive = HandleTo(record);
    while (owner.Get() != nullptr && record.Alive()) {
        TieFinder finder(owner.Get()->Extent(), owner.Get()->behaviour);
        if (is_deleted) finder.stand_ins = &record.FindExtras()->stand_ins;
        finder.Search(record);
        const Position& tied = finder.found;
        if (tied.node == nullptr) return;
        const bool is_outermost = tied.node->parent == nullptr && tied.routine == RoutineIn(*tied.node);
        if (record.Ending() || (is_outermost && tied.held.enumerator == nullptr)) {
            FailWithOwner(record);
            return StopNow(record);
        }
        PopThrough(record, tied);
        if (record.Ending()) StopNow(record);
    }
}

// Whether an event or a channel of the owner, or the owner's end, has woken the coroutine through a CO_REF. The
// coroutine then gets one more step, in which it sees that signal.
bool HasBeenSignalled(const Record& record, const OwnerGroup& owner) {
    const Wait* const wait = record.Ending() || record.Paused() ? nullptr : record.GetRequest().GetWait();
    if (wait == nullptr || (record.place != Place::Woken && wait->Type() != WaitType::Race)) return false;
    if (!owner.Extent().Holds(reinterpret_cast<uintptr_t>(wait->Source()), 1)) return false;
    TieFinder finder(owner.Extent(), owner.behaviour);
    finder.Search(record);
    return finder.found.node != nullptr && !finder.by_this;
}

bool IsTiedToDeletedOwner(const Record& record, Node<Yield>& node) {
    const RecordExtras& extras = *record.FindExtras();
    TieFinder finder({extras.deleted_owner, extras.deleted_size, 0});
    if (extras.deleted_size != 0) finder.Search(node);
    return finder.found.node != nullptr;
}

}  // namespace

void PruneBorrowers(OwnerGroup& owner) noexcept {
    auto* const borrowers = static_cast<Borrowers*>(owner.borrowers.Get());
    if (borrowers == nullptr || borrowers->by_number.size() < borrowers->prune_at) return;
    auto& all = borrowers->by_number;
    for (auto each = all.begin(); each != all.end();) {
        each = !each->second.pins && each->second.Current() == nullptr ? all.erase(each) : std::next(each);
    }
    borrowers->prune_at = 2 * all.size() + 8;
}

bool AddBorrower(OwnerGroup& owner, Record& record, uint64_t* future_number) noexcept {
    if (!owner.borrowers) owner.borrowers.Reset(New<Borrowers>());
    if (!owner.borrowers || record.MakeExtras() == nullptr) return false;
    uint64_t& number = future_number != nullptr ? *future_number : record.FindExtras()->borrower_number;
    if (number == 0) number = ++SharedRuntime().last_serial;
    auto& borrowers = *static_cast<Borrowers*>(owner.borrowers.Get());
    if (future_number == nullptr && borrowers.by_number.count(number) == 0) PruneBorrowers(owner);
    MOVENEXT_DETAIL_TRY {
        borrowers.Add(owner, record, number);
    } MOVENEXT_DETAIL_CATCH_ALL {
        return false;
    }
    return true;
}

// User code may change the map in any way, so the loop keeps a borrower's number and no iterator.
void UnwindBorrowers(const OwnerGuard& owner, bool may_wait) noexcept {
    for (uint64_t number = 0; owner.Get() != nullptr && owner.Get()->borrowers;) {
        auto& borrowers = static_cast<Borrowers*>(owner.Get()->borrowers.Get())->by_number;
        const auto next = borrowers.upper_bound(number);
        if (next == borrowers.end()) return;
        number = next->first;
        Borrowing& borrowing = next->second;
        borrowing.Unlink();
        if (Exchange(borrowing.pins, false)) --owner.Get()->pins;
        Record* const record = borrowing.Current();
        if (record == nullptr) continue;
        const bool busy = IsBusy(*record);
        if (may_wait && (busy || HasBeenSignalled(*record, *owner.Get()))) {
            borrowing.pins = true;
            ++owner.Get()->pins;
            busy ? record->GetCore().runner.CleanUpLater(borrowing)
                 : record->FindExtras()->pending_unwinds.PushBack(borrowing);
        } else {
            busy ? Orphan(*record, *owner.Get()) : Unwind(*record, owner, !may_wait);
        }
    }
}

// Deferred clean-ups may be run early, while a step is still under way. The unwinding is then put off again.
bool FinishUnwinding(Record& pending_unwind) noexcept {
    auto& borrowing = static_cast<Borrowing&>(pending_unwind);
    Record* const record = borrowing.Current();
    if (record != nullptr && IsBusy(*record)) return false;
    const OwnerGuard owner(*borrowing.owner);
    borrowing.pins = false;
    --borrowing.owner->pins;
    if (record != nullptr && borrowing.owner->closed) Unwind(*record, owner, false);
    return true;
}

// The routines that wait for the running routine are disposed where they stand, while the owner is whole. The running
// routine may have deleted the owner as its last act, which is checked when it yields.
void Orphan(Record& record, const OwnerGroup& owner) noexcept {
    if (IsExiting() || record.MakeExtras() == nullptr) return;
    const Coroutine keep_alive = HandleTo(record);
    RecordExtras& extras = *record.FindExtras();
    TieFinder finder(owner.Extent());
    finder.stand_ins = &extras.stand_ins;
    finder.Search(record);
    if (finder.found.node == nullptr) return;
    extras.deleted_owner = owner.Extent().begin;
    extras.deleted_size = owner.Extent().size;
    record.flags |= Record::kHasNewTies;
    if (finder.found.routine.Read().state == kRunning && !finder.found.routine.InnermostChild()) return;

    FailWithOwner(record);
    StopNow(record);  // the branches that are not running
    for (Node<Yield>* node = record.top; node != nullptr; node = node->parent) {
        if (RoutineIn(*node).Read().state < 0 || !IsTiedToDeletedOwner(record, *node)) continue;
        Request& request = Access::Inside(node->current.value);
        Request kept(detail::move(request));  // a running branch needs its race
        ResumeReason reason(kDispose);
        record.GetCore().runner.Unwind(record, *node, reason);
        request = detail::move(kept);
    }
}

void CheckOrphan(Record& record) {
    if (!record.has_extras || record.FindExtras()->deleted_size == 0) return;
    for (Node<Yield>* node = record.top; node != nullptr; node = node->parent) {
        if (IsTiedToDeletedOwner(record, *node)) return FailWithOwner(record);
    }
    record.FindExtras()->deleted_size = 0;
}

bool DropIfOrphaned(Record& record) {
    if (record.FindExtras()->deleted_size == 0 || !IsTiedToDeletedOwner(record, *record.top)) return false;
    record.GetCore().runner.Report(record, PendingError(Cause::OwnerDeletedInside));
    const SkipFinallyBlocks skip_finally;
    Exchange(record.top, record.top->parent)->Destroy();
    return true;
}

}  // namespace detail
}  // namespace movenext

#endif
