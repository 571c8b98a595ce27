// Behaviour: an owner with per-frame hooks, in MonoBehaviour's role.
//
// A base class's destructor runs too late to stop coroutines that use the derived class. So a Behaviour is
// always built inside a further class that stops them first: by scheduler.Create<T>(...), or as an Attached<T>.
#ifndef MOVENEXT_SCHEDULER_OWNERS_BEHAVIOUR_HPP
#define MOVENEXT_SCHEDULER_OWNERS_BEHAVIOUR_HPP

#include <movenext/scheduler/owners/owner.hpp>
#include <movenext/support/members.hpp>

namespace movenext {
namespace detail {

template <class T>
class BehaviourGuard;
struct OwnerImage;

}  // namespace detail

// An object with per-frame hooks, whose coroutines end with it, as Unity's MonoBehaviour. Derive from it, and build it
// with Scheduler::Create or as an Attached.
class Behaviour : public Owner {
public:
    // Disabling stops the hooks only; coroutines go on.
    void SetEnabled(bool enabled);
    // What SetEnabled has set. Its hooks run only if it is also active and not paused.
    bool IsEnabled() const { return enabled_; }

    // Stops its coroutines and hooks for good. A Behaviour made by Create is deleted as soon as no code that is tied to
    // it is running.
    void Destroy();

#if !MOVENEXT_FREESTANDING
    // Disables the Behaviour and calls StopGracefully. When the coroutines have ended, it calls Destroy(), and the
    // returned handle ends.
    Coroutine DestroyGracefully(detail::Length limit);

    using Owner::RegisterRoutine;
    template <class Class, class... Parameter>
    void RegisterRoutine(const std::string& name, Routine (Class::*member)(Parameter...)) {
        struct Bound {
            Routine operator()(Parameter... argument) const { return (self->*function)(std::move(argument)...); }
            Class* self;
            Routine (Class::*function)(Parameter...);
        };
        Owner::RegisterRoutine(name, Bound{static_cast<Class*>(this), member});
    }
#endif

    Behaviour() = default;
#if MOVENEXT_FREESTANDING
protected:
    ~Behaviour() = default;
#else
    virtual ~Behaviour() = default;
#endif

private:
    // Override any of the hooks. A hook that is not overridden drops out at its first call, and then costs nothing.

    // Called once, at the start of the first frame in which the object is enabled and active.
    virtual void Start() {}
    // Called at each fixed step, of which a frame may have none or several.
    virtual void FixedUpdate() { Link(detail::Hook::FixedUpdate).Unlink(); }
    // Called once a frame, before the coroutines resume.
    virtual void Update() { Link(detail::Hook::Update).Unlink(); }
    // Called once a frame, after the coroutines have resumed.
    virtual void LateUpdate() { Link(detail::Hook::LateUpdate).Unlink(); }

    // Called at once when the object becomes both enabled and active, first as it is created. It may start coroutines.
    virtual void OnEnable() {}
    // Called at once when the object stops being both enabled and active, and before OnDestroy.
    virtual void OnDisable() {}
    // Called at once by Destroy() or a deletion, after its coroutines are stopped and while the object is whole.
    virtual void OnDestroy() {}

    // The compiler prints this name when a Behaviour is built directly. Created<T> overrides it to delete itself.
    virtual void Build_it_with_Scheduler_Create_or_as_an_Attached() = 0;

    template <class T>
    friend class detail::BehaviourGuard;
    friend struct detail::OwnerImage;
    friend void detail::RunBehaviours(detail::Core& core, detail::Hook hook);
    friend bool detail::AnyBehaviourHas(detail::Core& core, detail::Hook hook);
    friend void detail::NotifyBehaviour(detail::Group& group);
    friend void detail::DeleteBehaviour(detail::Group& group);

    // True if T overrides none of the hooks that a frame calls. An override has another type, or is private to its
    // class.
    template <class T, class Own = void (Behaviour::*)()>
    static constexpr auto InheritsFrameHooks(int /*preferred*/)
        -> decltype(void(&T::Start), void(&T::FixedUpdate), void(&T::Update), void(&T::LateUpdate), bool()) {
        return detail::is_same<detail::TypeList<decltype(&T::Start), decltype(&T::FixedUpdate), decltype(&T::Update),
                                                decltype(&T::LateUpdate)>,
                               detail::TypeList<Own, Own, Own, Own>>::value;
    }
    template <class T>
    static constexpr bool InheritsFrameHooks(long /*otherwise*/) {
        return false;
    }

    // True if T overrides none of OnEnable, OnDisable and OnDestroy.
    template <class T, class Own = void (Behaviour::*)()>
    static constexpr auto InheritsLifecycleHooks(int /*preferred*/)
        -> decltype(void(&T::OnEnable), void(&T::OnDisable), void(&T::OnDestroy), bool()) {
        return detail::is_same<
            detail::TypeList<decltype(&T::OnEnable), decltype(&T::OnDisable), decltype(&T::OnDestroy)>,
            detail::TypeList<Own, Own, Own>>::value;
    }
    template <class T>
    static constexpr bool InheritsLifecycleHooks(long /*otherwise*/) {
        return false;
    }

    // The last of OnEnable, OnDisable and OnDestroy that was called. Never is for a class that overrides none.
    enum class Notified : detail::uint8_t { Never, Disabled, Enabled, Destroyed };

    detail::HookLink& Link(detail::Hook hook) { return links_[static_cast<detail::size_t>(hook)]; }
    bool HasHooks() const { return enabled_ && IsActive() && !IsPaused(); }
    void Attach(Scheduler& scheduler);
    void Close() noexcept;
    void DropHooks();
    void Call(detail::Core& core, detail::Hook hook);

    detail::HookLink links_[static_cast<detail::size_t>(detail::Hook::LateUpdate) + 1];
    bool enabled_ = true;
    Notified notified_ = Notified::Never;
    bool made_in_fixed_step_ = false;  // only then may Start() run in a fixed step, since a frame may have none
};

namespace detail {

#if !MOVENEXT_FREESTANDING
// snapshot/rewindable.hpp overloads this for a pointer to BehaviourGuard<T>.
inline const void* ExtensionOfClass(const void* /*null*/) { return nullptr; }
#endif

// Attaches a Behaviour after T's constructor, and stops its coroutines before T's destructor.
template <class T>
class BehaviourGuard : public T {
    static_assert(is_base_of<Behaviour, T>::value, "Create and Attached build a class derived from Behaviour");

protected:
    template <class... Arguments>
    explicit BehaviourGuard(Scheduler& its_scheduler, Arguments&&... arguments)
        : T(static_cast<Arguments&&>(arguments)...) {
        static_cast<Behaviour*>(this)->Attach(its_scheduler);
        Access::Inside<Owner>(*this).template SetObject<T>(this);
#if !MOVENEXT_FREESTANDING
        Access::Inside<Owner>(*this).class_info = &ClassInfo();
#endif
    }
    // Calls the first OnEnable. The whole object must have been built.
    void BeginNotifying() {
        if (Behaviour::InheritsLifecycleHooks<T>(0)) return;
        OwnerGroup& owner = Access::Inside<Owner>(*this);
        owner.core->owners.notify.Enable();
        owner.behaviour->notified_ = Behaviour::Notified::Disabled;
        const OwnerGuard guard(owner);
        owner.core->owners.Notify(owner);
        if (owner.closed) Refuse(Cause::NoScheduler, "Destroy() was called while the Behaviour was being built");
    }

    ~BehaviourGuard() { static_cast<Behaviour*>(this)->Close(); }  // NOLINT(*-use-override): not virtual on firmware

#if !MOVENEXT_FREESTANDING
private:
    MOVENEXT_DETAIL_PER_MODULE static const BehaviourClass& ClassInfo() {
        static const BehaviourClass info = {TypeIdOf<T>, !Behaviour::InheritsFrameHooks<T>(0),
                                            Has<MembersFunction, T>::value, ClassExtension};
        return info;
    }
    static const void* ClassExtension() { return ExtensionOfClass(static_cast<BehaviourGuard*>(nullptr)); }
#endif
};

template <class T>
class Created final : public BehaviourGuard<T> {
public:
    template <class... Arguments>
    static T& Make(Scheduler& scheduler, Arguments&&... arguments) {
        if (Access::Inside(scheduler).runner.closing) Refuse(Cause::NoScheduler);
        Created& made = *NotNull(New<Created>(scheduler, static_cast<Arguments&&>(arguments)...));
        made.BehaviourGuard<T>::BeginNotifying();
        return made;
    }

    template <class... Arguments>
    explicit Created(Scheduler& its_scheduler, Arguments&&... arguments)
        : BehaviourGuard<T>(its_scheduler, static_cast<Arguments&&>(arguments)...) {
        NoteType(static_cast<Created*>(nullptr));
    }

    // So that a plain `delete` of the behaviour returns the memory to where it came from.
    static void operator delete(void* room) { MemoryFor<Created>::GiveBack(room); }

private:
    void Build_it_with_Scheduler_Create_or_as_an_Attached() override { Delete(this); }
};

}  // namespace detail

// A Behaviour that lives in a variable or a member: Attached<Guard> guard(scheduler, arguments...).
template <class T>
class Attached final : public detail::BehaviourGuard<T> {
public:
    template <class... Arguments>
    explicit Attached(Scheduler& scheduler, Arguments&&... arguments)
        : detail::BehaviourGuard<T>(scheduler, static_cast<Arguments&&>(arguments)...) {
        detail::Access::Inside<Owner>(*this).NoteEmbeddable();
        detail::BehaviourGuard<T>::BeginNotifying();
    }

private:
    void Build_it_with_Scheduler_Create_or_as_an_Attached() override {}
};

}  // namespace movenext

#endif
