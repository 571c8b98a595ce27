// Behaviour: attaching it, calling its hooks, and destroying it.
#include <movenext/scheduler/owners/weak_ref.hpp>

namespace movenext {

using detail::Hook;

#if !MOVENEXT_FREESTANDING
namespace detail {
namespace {

// An owner that is a member of `owner`, and whose code is still running. Null if there is none.
OwnerGroup* BusyMemberOf(const OwnerGroup& owner) {
    if (owner.core == nullptr || owner.embeddable || owner.core->owners.index.embeddable == 0) return nullptr;
    OwnerIndex& index = owner.core->owners.index;
    OwnerGroup* member = index.NextInside(owner.Extent(), owner.Extent());
    while (member != nullptr && (member->pins == 0 || member->pinned_outer != nullptr))
        member = index.NextInside(owner.Extent(), member->Extent());
    return member;
}

}  // namespace
}  // namespace detail
#endif

void Behaviour::Attach(Scheduler& scheduler) {
    auto& inside = detail::Access::Inside<Owner>(*this);
    if (inside.closed) detail::Refuse(Cause::NoScheduler, "Destroy() was called while the Behaviour was being built");
    inside.Attach(scheduler);
    inside.behaviour = this;
    made_in_fixed_step_ = inside.core->InFixedSteps();
    inside.on_scheduler_end = [](detail::Group& group) {
        auto& owner = static_cast<detail::OwnerGroup&>(group);
#if !MOVENEXT_FREESTANDING
        // Already destroyed, but kept in memory for a snapshot.
        if (owner.on_last_unpin && owner.pins == 0) return detail::DeleteBehaviour(group);
#endif
        owner.behaviour->Destroy();
    };
    inside.core->owners.EnableHooks();
    inside.core->queues.WakeHost();
    for (detail::size_t hook = 0; hook <= static_cast<detail::size_t>(Hook::LateUpdate); ++hook) {
        links_[hook].behaviour = this;
        inside.core->owners.hooks[hook].PushBack(links_[hook]);
    }
    if (inside.has_refused_start)
        inside.core->runner.Report("StartCoroutine", detail::PendingError(Cause::NoScheduler));
}

void Behaviour::SetEnabled(bool enabled) {
    enabled_ = enabled;
    auto& inside = detail::Access::Inside<Owner>(*this);
    if (inside.core == nullptr) return;
    if (enabled) inside.core->queues.WakeHost();
    inside.core->owners.Notify(inside);
}

// Each hook may change the flags again, or delete the object.
void detail::NotifyBehaviour(Group& group) {
    using Notified = Behaviour::Notified;
    auto& owner = static_cast<OwnerGroup&>(group);
    Behaviour* const behaviour = owner.behaviour;
    if (behaviour == nullptr || behaviour->notified_ == Notified::Never) return;
    Core& core = *owner.core;
    const OwnerGuard guard(owner);
#if !MOVENEXT_FREESTANDING
    if (core.owners.suppress_notifications) return;
    const RunningCore running(core);
#endif
    const bool is_enabled = behaviour->enabled_ && behaviour->IsActive();
    if (is_enabled != (behaviour->notified_ == Notified::Enabled)) {
        behaviour->notified_ = is_enabled ? Notified::Enabled : Notified::Disabled;
        behaviour->Call(core, is_enabled ? Hook::OnEnable : Hook::OnDisable);
    }
    if (!IsAlive(guard) || !owner.closed) return;
    if (Exchange(behaviour->notified_, Notified::Destroyed) != Notified::Destroyed)
        behaviour->Call(core, Hook::OnDestroy);
}

void Behaviour::DropHooks() {
    for (detail::HookLink& link : links_) link.Unlink();
}

void Behaviour::Close() noexcept {
    DropHooks();
    detail::Access::Inside<Owner>(*this).Close();
}

void Behaviour::Destroy() {
    auto& inside = detail::Access::Inside<Owner>(*this);
    if (detail::Exchange(inside.closed, true) || inside.core == nullptr) return;
    DropHooks();
    inside.on_last_unpin.Enable();
    const detail::OwnerGuard until_all_have_stopped(inside);
    inside.End(true);
}

// Called at the last unpin. A member owner that is still running pins the object, and comes back here to release it.
void detail::DeleteBehaviour(Group& group) {
    auto& owner = static_cast<OwnerGroup&>(group);
#if !MOVENEXT_FREESTANDING
    if (owner.pinned_outer != nullptr) {
        owner.on_last_unpin.Enable(owner.closed && owner.behaviour != nullptr);
        return Exchange<OwnerGroup*>(owner.pinned_outer, nullptr)->Unpin();
    }
    if (OwnerGroup* const member = BusyMemberOf(owner)) {
        member->pinned_outer = &owner;
        member->on_last_unpin.Enable();
        ++owner.pins;
        return;
    }
    if (owner.keeper && group.core != nullptr && !group.core->runner.closing && owner.keeper->Keep()) return;
#endif
    owner.behaviour->Build_it_with_Scheduler_Create_or_as_an_Attached();
}

void Behaviour::Call(detail::Core& core, Hook hook) {
    static const char* const names[] = {"Start",    "FixedUpdate", "Update",   "LateUpdate",
                                        "OnEnable", "OnDisable",   "OnDestroy"};
    const detail::Runner::Call calling(core.runner, nullptr);
    const detail::OwnerGuard guard(detail::Access::Inside<Owner>(*this));
    detail::PendingError error;
#if !MOVENEXT_FREESTANDING
    const auto outer = detail::Exchange(core.owners.start_hook_serial, hook == Hook::Start ? guard.Get()->serial : 0);
    const char* const outer_hook = detail::Exchange(core.owners.running_hook, names[static_cast<detail::size_t>(hook)]);
#endif
    MOVENEXT_DETAIL_TRY {
        hook == Hook::Update        ? Update()
        : hook == Hook::LateUpdate  ? LateUpdate()
        : hook == Hook::Start       ? Start()
        : hook == Hook::FixedUpdate ? FixedUpdate()
        : hook == Hook::OnEnable    ? OnEnable()
        : hook == Hook::OnDisable   ? OnDisable()
                                    : OnDestroy();
    } MOVENEXT_DETAIL_CATCH_ALL {
        error.failure.Catch();
    }
#if !MOVENEXT_FREESTANDING
    core.owners.start_hook_serial = outer;
    core.owners.running_hook = outer_hook;
#endif
    if (error.Any()) core.runner.Report(names[static_cast<detail::size_t>(hook)], error);
}

// The links move to local lists first, so a hook may add and remove behaviours. A behaviour that is added runs in a
// later call.
void detail::RunBehaviours(detail::Core& core, Hook hook) {
    const Hook order[] = {Hook::Start, hook};
    detail::List<detail::HookLink> due[2];
    for (int i = 0; i < 2; ++i) core.owners.HooksFor(order[i]).MoveAllBefore(due[i]);
    for (int i = 0; i < 2; ++i) {
        detail::List<detail::HookLink> kept;
        while (detail::HookLink* link = due[i].PopFront()) {
            Behaviour& behaviour = *link->behaviour;
            const bool runs = behaviour.HasHooks() && !behaviour.Link(Hook::Start).Linked() &&
                              (i == 1 || hook != Hook::FixedUpdate || behaviour.made_in_fixed_step_);
            if (!runs || order[i] != Hook::Start) kept.PushBack(*link);
            if (runs) behaviour.Call(core, order[i]);
        }
        kept.MoveAllBefore(*core.owners.HooksFor(order[i]).next);
    }
}

bool detail::AnyBehaviourHas(detail::Core& core, Hook hook) {
    for (const detail::HookLink& link : core.owners.HooksFor(hook)) {
        if (link.behaviour->HasHooks()) return true;
    }
    return false;
}

}  // namespace movenext
