// Makes a coroutine a borrower of the owners that its routines refer to.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/owners/owner.hpp>
#include <movenext/scheduler/routines.hpp>

namespace movenext {
namespace detail {
namespace {

class TieNoter final : public TieVisitor {
public:
    explicit TieNoter(Record& record) : TieNoter(record, record.GetGroup(), nullptr) {}
    TieNoter(Record& record, Group& group, uint64_t* future_number)
        : record_(record), core_(*group.core), index_(core_.owners.index), future_number_(future_number) {
        if (&group != &group.core->owners.ownerless) own_ = static_cast<OwnerGroup*>(&group);
    }

    Cause refusal = Cause();

private:
    // Nothing of the target is read until it is known not to have been deleted.
    void See(const Tie& tie) override {
        if (index_.DeletedSince(tie.address, tie.size, made_at)) return Refuse(Cause::OwnerDestroyed);
        auto* const named =
            tie.owner != nullptr ? &Access::Inside(const_cast<Owner&>(*static_cast<const Owner*>(tie.owner))) : nullptr;
        if (own_ != nullptr && (named == own_ || IsOnlyInOwn(tie))) return;
        if (named != nullptr && named->core != &core_) return Borrow(*named, tie);
        OwnerGroup* owner = index_.Around(tie.address, tie.size);
        if (owner == nullptr && IsDerivedFromOwn(tie)) Refuse(Cause::ScopeOfBase);
        // The owners that enclose the coroutine's own owner will stop the coroutine anyway, so it does not borrow from
        // them.
        for (; owner != nullptr && owner != own_; owner = owner->links.enclosing) Borrow(*owner, tie);
        // The type may be larger than the object, if a derived class has reused its padding.
        if (named != nullptr) Borrow(*named, tie);
    }

    bool IsOnlyInOwn(const Tie& tie) const {
        const OwnerExtent own = own_->Extent();
        return own.Holds(tie.address, tie.size) &&
               (tie.size == own.size || index_.embeddable == size_t{own_->embeddable});
    }

    // Whether `this` is of a class derived from the scope's class. The derived members are destroyed before the scope.
    bool IsDerivedFromOwn(const Tie& tie) const {
        if (!tie.is_this || held.enumerator != nullptr || own_ == nullptr || own_->behaviour != nullptr) return false;
        const OwnerExtent own = own_->Extent();
        return tie.address <= own.begin && tie.address + tie.size > own.begin + own.size;
    }

    // The events and channels of an owner can be waited for until it is deleted.
    void Borrow(OwnerGroup& owner, const Tie& tie) {
        if (owner.closed && tie.stand_in == nullptr && future_number_ == nullptr) return Refuse(Cause::OwnerDestroyed);
        if (!AddBorrower(owner, record_, future_number_)) Refuse(Cause::OutOfMemory);
    }

    void Refuse(Cause cause) {
        if (refusal == Cause() || cause == Cause::OutOfMemory) refusal = cause;
    }

    Record& record_;
    Core& core_;
    OwnerIndex& index_;
    uint64_t* future_number_;
    OwnerGroup* own_ = nullptr;
};

}  // namespace

Cause NoteTies(Record& record, Node<Yield>& routine) {
    TieNoter noter(record);
    VisitTies(routine, noter);
    return noter.refusal;
}

void NoteDelegate(void* child, const void* parent, void (*visit)(void* child, TieVisitor& visitor)) {
    Record* const record = RunningRecord();
    if (record == nullptr) return;
    CheckOrphan(*record);
    TieNoter noter(*record);
    // A routine that the body steps by hand may well refer to that body's locals.
    if (YieldingRoutine(*record).Holds(parent)) noter.refusal = CheckYieldedTies(child, visit);
    visit(child, noter);
    if (noter.refusal != Cause()) Refuse(noter.refusal);
}

void YieldTraits<Yield>::NoteHeldEnumerator() {
    Record* const record = RunningRecord();
    if (record != nullptr && record->GetCore().owners.index.count != 0) record->flags |= Record::kHasNewTies;
}

// Only the routine's enumerators can have changed. If the routine itself is tied to an owner that has ended, its
// unwinding is already pending.
Cause NoteNewTies(Record& record) {
    struct HeldTiesOnly final : TieVisitor {
        explicit HeldTiesOnly(TieVisitor& its_noter) : noter(its_noter) {}
        void See(const Tie& tie) override {
            noter.held = held;
            if (held.enumerator != nullptr) noter.See(tie);
        }
        TieVisitor& noter;
    };
    record.flags &= static_cast<uint8_t>(~Record::kHasNewTies);
    CheckOrphan(record);
    if (record.Ending()) return Cause();
    TieNoter noter(record);
    HeldTiesOnly held_only(noter);
    ForEachIn(RoutineIn(*record.top), [&held_only](AnyRoutine each) { each.VisitTies(held_only); });
    return noter.refusal;
}

void ReserveTies(Record& record, Group& group, Node<Yield>* top, uint64_t& number) {
    TieNoter noter(record, group, &number);
    ForEachIn(top, [&noter](AnyRoutine each) { each.VisitTies(noter); });
    if (noter.refusal == Cause::OutOfMemory) Refuse(Cause::OutOfMemory);
}

void NoteRoutines(Record& record) {
    TieNoter noter(record);
    ForEachIn(record.top, [&noter](AnyRoutine each) { each.VisitTies(noter); });
    if (noter.refusal == Cause::OutOfMemory) Fatal(Cause::OutOfMemory);
}

}  // namespace detail
}  // namespace movenext

#endif
