// A reference to a Behaviour that knows when its target has been destroyed.
#ifndef MOVENEXT_SCHEDULER_OWNERS_WEAK_REF_HPP
#define MOVENEXT_SCHEDULER_OWNERS_WEAK_REF_HPP

#include <movenext/scheduler/owners/behaviour.hpp>
#include <movenext/scheduler/waits/event.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {

// The control block of WeakRefs: it outlives an owner for as long as anything refers to it. It is also the wait behind
// WaitForDestroy.
class Lifetime final : public Wait {
public:
    static constexpr WaitType kType = WaitType::Lifetime;

    static Lifetime& Of(const Owner& owner) {
        auto& group = const_cast<OwnerGroup&>(Access::Inside(owner));
        if (group.lifetime == nullptr) group.lifetime = NotNull(New<Lifetime>(group));
        return *group.lifetime;
    }
    explicit Lifetime(OwnerGroup& group) : owner(&group) {}

    bool Alive() const { return owner != nullptr && !owner->closed; }
    void WakeWaiters() {
        while (!waiters.Empty()) waiters.Front().GetCore().runner.Wake(waiters.Front());
    }
    // The owner is being deleted, and gives up its reference.
    void Detach() {
        owner = nullptr;
        Release();
    }

    OwnerGroup* owner;
    List<Record> waiters;

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {"WaitForDestroy"}; }
    WaitType Type() const override { return kType; }
    Place Begin(Record& waiter) override {
        if (!Alive()) return Place::Over;
        waiters.PushBack(waiter);
        return Place::Elsewhere;
    }
    const void* Source() const override { return owner != nullptr ? owner->object : nullptr; }
};

}  // namespace detail

// A reference to a Behaviour. It tests false from the moment that its target is destroyed, even if another object comes
// to have that address. It belongs to the thread of its target's scheduler.
template <class T>
class WeakRef {
public:
    WeakRef() = default;
    WeakRef(decltype(nullptr) /*none*/) {}
    WeakRef(T* target) : target_(target) {
        if (target != nullptr) inside_ = detail::Ref<detail::Lifetime>(detail::Lifetime::Of(*target));
    }
    WeakRef(T& target) : WeakRef(detail::AddressOf(target)) {}
    template <class Derived, detail::Require<detail::is_convertible<Derived*, T*>::value> = 0>
    WeakRef(const WeakRef<Derived>& other) : inside_(detail::Access::Inside(other)), target_(other.Get()) {}

    // Null once the target is destroyed.
    T* Get() const { return inside_ && inside_->Alive() ? target_ : nullptr; }
    explicit operator bool() const { return Get() != nullptr; }
    // These two are refused with OwnerDestroyed where Get() is null.
    T* operator->() const {
        if (Get() == nullptr) detail::Refuse(Cause::OwnerDestroyed, "the WeakRef is empty, or its target is destroyed");
        return target_;
    }
    T& operator*() const { return *operator->(); }

    friend void swap(WeakRef& a, WeakRef& b) noexcept {  // NOLINT(readability-identifier-naming): the standard's name
        a.inside_.Swap(b.inside_);
        a.target_ = detail::Exchange(b.target_, a.target_);
    }

    // WeakRefs compare as Get() does, so all WeakRefs whose targets are destroyed are equal.
    friend bool operator==(const WeakRef& a, const WeakRef& b) { return a.Get() == b.Get(); }
    friend bool operator!=(const WeakRef& a, const WeakRef& b) { return a.Get() != b.Get(); }

private:
    friend struct detail::Access;
    detail::Ref<detail::Lifetime> inside_;
    T* target_ = nullptr;
};

// Yield this to wait until the target is destroyed.
template <class T>
MOVENEXT_DETAIL_NODISCARD Yield WaitForDestroy(const WeakRef<T>& target) {
    detail::Lifetime* const lifetime = detail::Access::Inside(target).Get();
    if (lifetime == nullptr)
        return Coroutine();  // a wait that is over, unlike nullptr, which in a race would take a frame
    return detail::YieldOwning(lifetime->Retain());
}
MOVENEXT_DETAIL_NODISCARD inline Yield WaitForDestroy(const Behaviour& target) {
    return detail::YieldOwning(detail::Lifetime::Of(target).Retain());
}

}  // namespace movenext

#endif

#endif
