// Owning coroutines, so that they end before the object that they use.
#ifndef MOVENEXT_SCHEDULER_OWNERS_OWNER_HPP
#define MOVENEXT_SCHEDULER_OWNERS_OWNER_HPP

#include <movenext/scheduler/scheduler.hpp>

#if !MOVENEXT_FREESTANDING
#include <movenext/support/type_id.hpp>
#endif

namespace movenext {
namespace detail {

class Lifetime;

#if !MOVENEXT_FREESTANDING
// One constant for each class of Behaviour.
struct BehaviourClass {
    TypeId (*type)();
    bool has_hooks;              // the class overrides a hook that a frame calls
    bool lists_members;          // the class has a Members(keep)
    const void* (*extension)();  // data for snapshots, or null: see ExtensionOfClass
};

// Lets a layer above put off the deletion of an owner. The keeper's Destroy() is called when the owner is deleted.
class OwnerKeeper : public Attachment {
public:
    // Called when the owner has been destroyed and no code needs it. True if the owner must stay in memory.
    virtual bool Keep() noexcept = 0;

protected:
    ~OwnerKeeper() = default;
};
#endif

// The scheduler's data for one Behaviour or CoroutineScope.
struct OwnerGroup : Group {
#if !MOVENEXT_FREESTANDING
    ~OwnerGroup();
#endif

    void Attach(Scheduler& to);
    template <class Named, class Class>
    void SetObject(Class* owner MOVENEXT_DETAIL_UNUSED) {
#if !MOVENEXT_FREESTANDING
        signature = SignatureWith<Named>();
        object = owner;
        object_size = sizeof(Class);
        core->owners.index.Add(*this);
#endif
    }
    // Call this for an owner that Scheduler::Create has not made, and which may therefore be a member of another.
    void NoteEmbeddable() {
#if !MOVENEXT_FREESTANDING
        embeddable = true;
        ++core->owners.index.embeddable;
#endif
    }
    // Ends the owner's coroutines, before any part of the owner is destroyed.
    void Close() noexcept;
    // Stops the owner's coroutines, wakes WaitForDestroy, calls the last hooks and unwinds the borrowers. See
    // UnwindBorrowers for `may_wait`.
    void End(bool may_wait) noexcept;

    Scheduler* scheduler = nullptr;
    Behaviour* behaviour = nullptr;  // null unless the owner is a Behaviour
#if !MOVENEXT_FREESTANDING
    OwnerExtent Extent() const { return {reinterpret_cast<uintptr_t>(object), object_size, serial}; }

    uint64_t serial = 0;  // rises in order of attachment; unlike an address, it is never used again
    const BehaviourClass* class_info = nullptr;
    const char* signature = "";  // for the name of its class
    bool made_by_game = false;   // see Core::InGame
    // The bytes of the owner, by which routines are tied to it.
    const void* object = nullptr;
    size_t object_size = 0;
    Lifetime* lifetime = nullptr;  // one reference, made for the first WeakRef
    Owned<OwnerKeeper> keeper;
    Owned<Attachment> borrowers;  // see borrowers.cpp
    OwnerIndexLinks links;
    bool embeddable = false;
    OwnerGroup* pinned_outer = nullptr;  // a destroyed enclosing owner, pinned until this owner's code has returned
    OwnerGuard* guards = nullptr;
#endif
};

#if MOVENEXT_FREESTANDING
using OwnerGuard = Pin;
constexpr bool IsAlive(const OwnerGuard& /*guard*/) { return true; }
#else
// A Pin for calls into user code, which may also delete the owner outright.
class OwnerGuard {
public:
    explicit OwnerGuard(OwnerGroup& owner) : owner_(&owner), outer_(Exchange(owner.guards, this)) { ++owner.pins; }
    OwnerGuard(const OwnerGuard&) = delete;
    OwnerGuard& operator=(const OwnerGuard&) = delete;
    ~OwnerGuard() {
        if (owner_ == nullptr) return;
        owner_->guards = outer_;
        owner_->Unpin();
    }

    // Null once the owner has been deleted.
    OwnerGroup* Get() const { return owner_; }

private:
    friend struct OwnerGroup;
    OwnerGroup* owner_;
    OwnerGuard* const outer_;
};

inline bool IsAlive(const OwnerGuard& guard) { return guard.Get() != nullptr; }
#endif

}  // namespace detail

// What Behaviour and CoroutineScope share. StartCoroutine and StopCoroutine come from detail::Starter.
class Owner : public detail::Starter<Owner>, public detail::OwnerBase {
public:
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;

    // Stops this owner's coroutines only.
    void StopAllCoroutines();

#if !MOVENEXT_FREESTANDING
    // Stops this owner's coroutines, and gives their finally blocks this much real time to wait, after which they are
    // cut short. The returned handle ends when they have all ended.
    Coroutine StopGracefully(detail::Length limit);
#endif

    // Deactivating stops its coroutines and its hooks, and refuses new starts.
    void SetActive(bool active);
    // False after SetActive(false), and once the owner is destroyed.
    bool IsActive() const { return inside_.active && !inside_.closed; }

    // Pausing holds its coroutines, its hooks and its time, until it is resumed. A coroutine that is started meanwhile
    // runs to its first yield.
    void SetPaused(bool paused);
    // What SetPaused has set.
    bool IsPaused() const { return inside_.clock.paused; }

    // Multiplies the scheduler's scale, for this owner's WaitForSeconds, Time() and DeltaTime().
    void SetTimeScale(double scale);
    // The owner's scale, without the scheduler's.
    double TimeScale() const { return inside_.clock.scale; }
    // The owner's game time, in seconds, which its scale and its pauses affect.
    double Time() const;
    // How far Time() has moved in this frame, or in this fixed step.
    double DeltaTime() const { return inside_.DeltaTime(GetScheduler().DeltaTime()); }

    // Refused while a Behaviour's constructor runs, and after the scheduler is gone.
    Scheduler& GetScheduler() const;

protected:
    Owner() = default;
    ~Owner() = default;

private:
    friend struct detail::Access;
    detail::OwnerGroup inside_;
};

// For a class that cannot derive from Behaviour:
//
//     class Door { ...; CoroutineScope scope_{scheduler, this}; };
//
// It must be the last member, so that the others outlive the coroutines, and is refused elsewhere.
// A destructor's body goes before any member: there, call SetActive(false) first. A derived class needs its own scope.
class CoroutineScope final : public Owner {
public:
    template <class Class>
    CoroutineScope(Scheduler& scheduler, Class* owner) {
        const auto after =
            reinterpret_cast<detail::uintptr_t>(owner + 1) - reinterpret_cast<detail::uintptr_t>(this + 1);
        if (after >= alignof(Class)) detail::Refuse(Cause::ScopeNotLast);
        detail::Access::Inside<Owner>(*this).Attach(scheduler);
        detail::Access::Inside<Owner>(*this).SetObject<Class>(owner);
        detail::Access::Inside<Owner>(*this).NoteEmbeddable();
    }
    ~CoroutineScope() { detail::Access::Inside<Owner>(*this).Close(); }
};

}  // namespace movenext

#endif
