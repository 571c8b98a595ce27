// Room for one object that is built later, in place.
#ifndef MOVENEXT_SUPPORT_SLOT_HPP
#define MOVENEXT_SUPPORT_SLOT_HPP

#include <movenext/support/meta.hpp>

// g++ may suspect an empty slot's contents. A body that this is inlined into would make that an error: see
// machine/lost_locals.hpp.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace movenext {
namespace detail {

// Storage whose owner knows whether the object is alive.
template <class T>
union MOVENEXT_DETAIL_DEBUGGABLE Manual {
    MOVENEXT_DETAIL_INLINE Manual() {}            // NOLINT(modernize-use-equals-default): that would be deleted
    MOVENEXT_DETAIL_INLINE ~Manual() noexcept {}  // NOLINT(modernize-use-equals-default)
    T value;
};

template <class T>
class Slot {
    static_assert(!is_reference<T>::value && !is_array<T>::value,
                  "CO_LOCAL, CO_SLOT and CO_USING build an object: use a pointer for a reference, and "
                  "std::array for an array");

public:
    using Type = T;

    Slot() = default;
    // Machines are copied and moved before their slots are filled, so T need allow neither.
    Slot(const Slot& /*unfilled*/) noexcept {}
    Slot& operator=(const Slot&) = delete;
    ~Slot() { Clear(); }

    // Build the object at Address(), then call Filled().
    MOVENEXT_DETAIL_INLINE At Address() { return At{RawAddressOf(storage_)}; }
    MOVENEXT_DETAIL_INLINE void Filled() { full_ = true; }

    template <class... Arguments>
    void Emplace(Arguments&&... arguments) {
        Clear();
        ::new (Address()) T(static_cast<Arguments&&>(arguments)...);
        Filled();
    }

    void Clear() {
        if (Exchange(full_, false)) storage_.value.~Stored();
    }

    MOVENEXT_DETAIL_INLINE bool Full() const { return full_; }
    MOVENEXT_DETAIL_INLINE T& Get() { return storage_.value; }
    MOVENEXT_DETAIL_INLINE const T& Get() const { return storage_.value; }

private:
    using Stored = Bare<T>;
    Manual<Stored> storage_;
    bool full_ = false;
};

}  // namespace detail
}  // namespace movenext

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

#endif
