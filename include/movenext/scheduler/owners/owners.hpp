// A scheduler's owners: the groups of coroutines, and the hooks of those that are Behaviours.
#ifndef MOVENEXT_SCHEDULER_OWNERS_OWNERS_HPP
#define MOVENEXT_SCHEDULER_OWNERS_OWNERS_HPP

#include <movenext/scheduler/owners/owner_index.hpp>
#include <movenext/scheduler/runner.hpp>

namespace movenext {

class Behaviour;

namespace detail {

// The hooks up to LateUpdate are called by the frame, and each has a list.
enum class Hook : uint8_t { Start, FixedUpdate, Update, LateUpdate, OnEnable, OnDisable, OnDestroy };

struct HookLink : ListLink {
    Behaviour* behaviour = nullptr;
};
void RunBehaviours(Core& core, Hook hook);
bool AnyBehaviourHas(Core& core, Hook hook);
// Calls whichever of OnEnable, OnDisable and OnDestroy the flags of the group's Behaviour now call for.
void NotifyBehaviour(Group& group);

class Owners {
public:
    explicit Owners(Core& core) {
        ownerless.core = &core;
        groups.PushBack(ownerless);
    }

    void RunHooks(Hook hook) const {
        if (MOVENEXT_FREESTANDING ? static_cast<bool>(run_hooks_) : HasHooks()) run_hooks_.Get()(*ownerless.core, hook);
    }
    MOVENEXT_DETAIL_INLINE bool HasHooks() const {
        return run_hooks_ && !(hooks[0].Empty() && hooks[1].Empty() && hooks[2].Empty() && hooks[3].Empty());
    }
    bool AnyHas(Hook hook) const { return has_hook_ && has_hook_.Get()(*ownerless.core, hook); }
    // Called for each Behaviour, so that firmware without one links no code for hooks.
    void EnableHooks() {
        run_hooks_.Enable();
        has_hook_.Enable();
    }
    void Notify(Group& group) const {
        if (notify) notify.Get()(group);
    }

    List<HookLink>& HooksFor(Hook hook) { return hooks[static_cast<size_t>(hook)]; }

    void StopAll(Runner& runner) {
        List<Record> stopped;
        for (Group& group : groups) runner.MarkStopped(group, stopped);
        runner.CleanUp(stopped);
    }

    // Owners are destroyed in reverse order of creation, as variables are.
    void Close() {
        while (!groups.Empty()) {
            auto* const group = static_cast<Group*>(groups.previous);
            if (group->on_scheduler_end != nullptr) group->on_scheduler_end(*group);
            if (groups.previous != group) continue;
#if !MOVENEXT_FREESTANDING
            if (group != &ownerless) index.Remove(*group);
#endif
            group->Unlink();
            group->core = nullptr;
        }
    }

    List<Group> groups;
#if !MOVENEXT_FREESTANDING
    OwnerIndex index{groups};
    const char* running_hook = nullptr;   // the name of the hook that is running, or null
    bool suppress_notifications = false;  // set while a load builds objects that it may yet destroy
    uint64_t start_hook_serial = 0;       // the serial of the Behaviour whose Start() is running
#endif
    MOVENEXT_DETAIL_OPTIONAL(NotifyBehaviour) notify;  // enabled once OnEnable, OnDisable or OnDestroy is overridden
    Group ownerless;                                   // the coroutines that the scheduler itself started
    List<HookLink> hooks[static_cast<size_t>(Hook::LateUpdate) + 1];

private:
    MOVENEXT_DETAIL_OPTIONAL(RunBehaviours) run_hooks_;
    MOVENEXT_DETAIL_OPTIONAL(AnyBehaviourHas) has_hook_;
};

}  // namespace detail
}  // namespace movenext

#endif
