// An owner's life from attachment to deletion, and its active flag and time scale.
#include <movenext/scheduler/owners/weak_ref.hpp>

namespace movenext {

void detail::OwnerGroup::Attach(Scheduler& to) {
    detail::Core& new_core = detail::Access::Inside(to);
    if (new_core.runner.closing) detail::Refuse(Cause::NoScheduler);
    scheduler = &to;
    core = &new_core;
    clock.game_at_change = clock.local_at_change = core->clock.game;
    core->owners.groups.PushBack(*this);
#if !MOVENEXT_FREESTANDING
    serial = ++SharedRuntime().last_serial;
    made_by_game = core->InGame();
#endif
}

namespace {

// The owner's finally blocks run before its OnDisable.
void Deactivate(detail::OwnerGroup& owner) {
    owner.active = false;
    if (owner.core == nullptr) return;
    const detail::OwnerGuard guard(owner);
    owner.core->runner.Stop(owner);
    if (detail::IsAlive(guard)) owner.core->owners.Notify(owner);
}

}  // namespace

#if MOVENEXT_FREESTANDING

void detail::OwnerGroup::End(bool /*may_wait*/) noexcept {
    if (core == nullptr) return;
    core->runner.Stop(*this);
    core->owners.Notify(*this);
}

#else

namespace detail {
namespace {

// Deactivates the owners that are members of `outer`, since their coroutines may use its other members.
void StopMembers(const OwnerGuard& outer) {
    const OwnerExtent extent = outer.Get()->Extent();
    Core& core = *outer.Get()->core;
    if (core.owners.index.embeddable == size_t{outer.Get()->embeddable}) return;
    for (OwnerExtent last = extent; outer.Get() != nullptr;) {
        OwnerGroup* const member = core.owners.index.NextInside(extent, last);
        if (member == nullptr) return;
        last = member->Extent();
        Deactivate(*member);
    }
}

// The coroutines that were running when their owner was deleted end as the scheduler's own.
void Disown(OwnerGroup& owner) {
    Group& ownerless = owner.core->owners.ownerless;
    owner.last = &owner.first;
    for (auto* next = Exchange<Record*>(owner.first, nullptr); next != nullptr;) {
        Record& record = *Exchange(next, next->next_in_group);
        if (!record.Alive()) {
            Release(record);
            continue;
        }
        record.has_extras ? void(record.FindExtras()->group = &ownerless) : void(record.context = &ownerless);
        ownerless.Append(record);
    }
    ownerless.alive += owner.alive;
    ownerless.pins += owner.alive;
    owner.pins -= Exchange<size_t>(owner.alive, 0);
}

// Unwinding one coroutine may end others, and so change the list.
void OrphanAll(OwnerGroup& owner) {
    for (Record* record = owner.first; record != nullptr;) {
        const bool done = record->has_extras && record->FindExtras()->deleted_owner == owner.Extent().begin;
        const size_t alive = owner.alive;
        const Coroutine keep_alive = HandleTo(*record);
        if (record->Alive() && !done) Orphan(*record, owner);
        record = owner.alive == alive ? record->next_in_group : owner.first;
    }
}

}  // namespace
}  // namespace detail

void detail::OwnerGroup::End(bool may_wait) noexcept {
    const OwnerGuard guard(*this);
    if (lifetime != nullptr) lifetime->WakeWaiters();
    if (core != nullptr) core->runner.Stop(*this);
    if (IsAlive(guard) && core != nullptr) core->owners.Notify(*this);
    if (IsAlive(guard) && core != nullptr) StopMembers(guard);
    UnwindBorrowers(guard, may_wait);
}

#endif

void detail::OwnerGroup::Close() noexcept {
    closed = true;
    on_last_unpin.Enable(false);
    End(false);
#if !MOVENEXT_FREESTANDING
    for (; guards != nullptr; guards = guards->outer_, --pins) guards->owner_ = nullptr;
    if (pinned_outer != nullptr) --pinned_outer->pins;
#endif
    if (core != nullptr && pins != 0) core->runner.RunDeferredCleanUps();
#if !MOVENEXT_FREESTANDING
    if (core != nullptr && alive != 0) {
        OrphanAll(*this);
        Disown(*this);
    }
    if (core != nullptr) core->owners.index.Remove(*this);
#endif
    if (core != nullptr && pins != 0 && !IsExiting()) detail::Fatal(Cause::OwnerDeletedInside);
    Unlink();
}

#if !MOVENEXT_FREESTANDING
detail::OwnerGroup::~OwnerGroup() {
    if (lifetime != nullptr) lifetime->Detach();
}
#endif

void Owner::StopAllCoroutines() {
    if (inside_.core != nullptr) inside_.core->runner.Stop(inside_);
}

void Owner::SetActive(bool active) {
    if (!active) return Deactivate(inside_);
    inside_.active = true;
    if (inside_.core == nullptr) return;
    inside_.core->queues.WakeHost();
    inside_.core->owners.Notify(inside_);
}

Scheduler& Owner::GetScheduler() const {
    if (inside_.core == nullptr) detail::Refuse(Cause::NoScheduler);
    return *inside_.scheduler;
}

double detail::Group::Time() const { return InSeconds(clock.At(core->Time())); }

double Owner::Time() const {
    GetScheduler();  // refuses an owner that has no scheduler
    return inside_.Time();
}

// The owner's timers are restarted at the new scale. A timer that is already due is left alone, or a scale that changes
// every frame would keep it from ever running.
void Owner::SetTimeScale(double scale) {
    detail::RequireTimeScale(scale);
    detail::LocalClock& clock = inside_.clock;
    if (scale == clock.scale) return;
    if (inside_.core == nullptr) return detail::SetTimeScale(clock, scale);
    detail::Core& core = *inside_.core;
    detail::List<detail::Record> timers;
    for (detail::Record* record = inside_.first; record != nullptr; record = record->next_in_group) {
        if (record->Ending() || record->Paused() || record->place != detail::Place::GameTimer ||
            core.runner.IsRunning(*record))
            continue;
        if (record->Linked() && record->deadline <= core.clock.game + detail::kTolerance) continue;
        core.queues.Suspend(*record);
        timers.PushBack(*record);
    }
    clock.Rebase(core.clock.game);
    detail::SetTimeScale(clock, scale);
    while (detail::Record* record = timers.PopFront()) core.queues.Enqueue(*record);
}

}  // namespace movenext
