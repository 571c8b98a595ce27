// The ways in which the scheduler holds an object: owned, shared, or watched. Each object comes from New().
#ifndef MOVENEXT_SCHEDULER_POINTERS_HPP
#define MOVENEXT_SCHEDULER_POINTERS_HPP

#include <movenext/scheduler/list.hpp>
#include <movenext/support/allocator.hpp>

namespace movenext {
namespace detail {

// The base of an object that its owner knows only by that base. An object that comes from New() deletes itself in
// Destroy().
class Attachment {
public:
    virtual void Destroy() noexcept {}

protected:
    ~Attachment() = default;
};

// A unique owning pointer, which calls Destroy() on its object.
template <class T>
class Owned {
public:
    explicit Owned(T* object = nullptr) : object_(object) {}
    Owned(Owned&& other) noexcept : object_(other.Take()) {}
    ~Owned() { Reset(); }

    void Reset(T* next = nullptr) {
        if (T* const old = Exchange(object_, next)) old->Destroy();
    }
    T* Take() { return Exchange<T*>(object_, nullptr); }
    T* Get() const { return object_; }
    T& operator*() const { return *object_; }
    T* operator->() const { return object_; }
    explicit operator bool() const { return object_ != nullptr; }

private:
    T* object_;
};

// A count of references, which starts at one. The last Release() calls Derived::Destroy(). A copy has its own count.
template <class Derived, class Count = size_t>
class Counted {
public:
    Derived* Retain() {
        ++references_;
        return static_cast<Derived*>(this);
    }
    void Release() {
        if (--references_ == 0) static_cast<Derived*>(this)->Destroy();
    }
    size_t References() const { return references_; }

protected:
    Counted() = default;
    Counted(const Counted& /*other*/) noexcept {}
    Counted& operator=(const Counted& /*other*/) noexcept { return *this; }  // NOLINT(*-self-assignment)
    ~Counted() = default;

private:
    Count references_{1};
};

// One reference to a Counted.
template <class T>
class Ref {
public:
    // Takes over a reference.
    explicit Ref(T* adopted = nullptr) : object_(adopted) {}
    // Adds a reference.
    explicit Ref(T& object) : object_(&object) { object.Retain(); }
    Ref(const Ref& other) noexcept : object_(other.object_) {
        if (object_ != nullptr) object_->Retain();
    }
    Ref& operator=(Ref other) noexcept {
        Swap(other);
        return *this;
    }
    ~Ref() {
        if (object_ != nullptr) object_->Release();
    }

    void Swap(Ref& other) noexcept { other.object_ = Exchange(object_, other.object_); }
    T* Get() const { return object_; }
    T& operator*() const { return *object_; }
    T* operator->() const { return object_; }
    explicit operator bool() const { return object_ != nullptr; }

private:
    T* object_;
};

// A member of any object that a wait borrows. Through it, a Watcher learns that the object has been destroyed. A copy
// of the object has no watchers, and assignment leaves the watchers as they were.
class Watched {
public:
    Watched() = default;
    Watched(const Watched& /*other*/) noexcept {}
    Watched& operator=(const Watched& /*other*/) noexcept { return *this; }  // NOLINT(*-self-assignment)
    ~Watched() { watchers_.UnlinkAll(); }

private:
    friend class Watcher;
    mutable ListLink watchers_;
};

class Watcher {
public:
    Watcher() = default;
    ~Watcher() { link_.Unlink(); }

    void Watch(const Watched& object) {
        link_.Unlink();
        link_.LinkBefore(object.watchers_);
    }
    bool IsAlive() const { return link_.Linked(); }

private:
    ListLink link_;
};

// A function that the scheduler calls only after a feature has enabled it. Firmware calls it through the pointer, so
// that a program that never enables it does not link it. On other targets the caller uses its own copy of the
// function, since the shared library that enabled it may have been unloaded.
template <class Pointer, Pointer Function>
struct OptionalFunction {
    void Enable(bool on = true) { pointer = on ? Function : nullptr; }
    explicit operator bool() const { return pointer != nullptr; }
    Pointer Get() const { return MOVENEXT_FREESTANDING ? pointer : Function; }

    Pointer pointer = nullptr;
};
#define MOVENEXT_DETAIL_OPTIONAL(function) OptionalFunction<decltype(&function), &function>

}  // namespace detail
}  // namespace movenext

#endif
