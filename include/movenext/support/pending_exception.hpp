// An exception on its way to the block that will handle it. Without exceptions there never is one.
#ifndef MOVENEXT_SUPPORT_PENDING_EXCEPTION_HPP
#define MOVENEXT_SUPPORT_PENDING_EXCEPTION_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

#if MOVENEXT_DETAIL_EXCEPTIONS

// Holds the bytes of an exception_ptr, and passes them to other functions by value. Its address is then never taken,
// so a body can keep it in a register, and the compiler sees that there is no exception on the usual path.
class PendingException {
public:
    // A number where that will do, since g++ keeps a struct that is passed by value in memory.
    enum class OneWord : uintptr_t {};
    struct TwoWords {
        explicit operator uintptr_t() const { return first; }
        uintptr_t first, second;
    };
    using Bytes = If<sizeof(std::exception_ptr) == sizeof(OneWord), OneWord, TwoWords>;
    static_assert(sizeof(Bytes) == sizeof(std::exception_ptr), "this library's exception_ptr is not supported");

    // Has no destructor: its holder must always take the exception out again.
    struct Unowned {
        MOVENEXT_DETAIL_INLINE bool Pending() const { return static_cast<uintptr_t>(bytes) != 0; }
        MOVENEXT_DETAIL_INLINE Bytes Take() { return Exchange(bytes, Bytes()); }
        // Inside a handler. What a clean-up threw while this exception passed has replaced it.
        MOVENEXT_DETAIL_INLINE void CatchUnlessReplaced() { bytes = CaughtUnless(bytes); }
        Bytes bytes;
    };

    PendingException() = default;
    MOVENEXT_DETAIL_INLINE explicit PendingException(Bytes taken) : bytes_(taken) {}
    PendingException(const PendingException& other) { Set(other.Exception()); }
    PendingException& operator=(const PendingException& other) {  // NOLINT(*-self-assignment): it copies first
        Set(other.Exception());
        return *this;
    }
    MOVENEXT_DETAIL_INLINE ~PendingException() { Clear(); }

    MOVENEXT_DETAIL_INLINE bool Pending() const { return static_cast<uintptr_t>(bytes_) != 0; }
    std::exception_ptr Exception() const {
        const Pointer borrowed(bytes_);  // const, so that the result is a counted copy and not a move
        return borrowed.exception;
    }

    // Inside a handler. As in C#, a later exception replaces an earlier one.
    MOVENEXT_DETAIL_INLINE void Catch() noexcept { bytes_ = Caught(bytes_); }
    void Set(std::exception_ptr exception) noexcept { bytes_ = Replaced(bytes_, std::move(exception)); }

    MOVENEXT_DETAIL_INLINE Bytes Take() noexcept { return Exchange(bytes_, Bytes()); }
    MOVENEXT_DETAIL_INLINE void TakeFrom(PendingException& other) noexcept {
        Clear();
        bytes_ = other.Take();
    }
    MOVENEXT_DETAIL_INLINE void Clear() noexcept {
        if (MOVENEXT_DETAIL_UNLIKELY(Pending())) Release(Take());
    }

    MOVENEXT_DETAIL_INLINE void RethrowIfPending() {
        if (MOVENEXT_DETAIL_UNLIKELY(Pending())) Rethrow();
    }
    [[noreturn]] MOVENEXT_DETAIL_INLINE void Rethrow() { Throw(Take()); }

private:
    // In every standard library an exception_ptr is one or two pointers, the first of them null when it is.
    union Pointer {
        explicit Pointer(Bytes bytes) { std::memcpy(RawAddressOf(exception), &bytes, sizeof bytes); }
        ~Pointer() {}  // NOLINT(modernize-use-equals-default): that would be deleted
        std::exception_ptr exception;
    };

    static Bytes Replaced(Bytes bytes, std::exception_ptr exception) noexcept {
        Pointer pointer(bytes);
        pointer.exception = std::move(exception);
        std::memcpy(static_cast<void*>(&bytes), RawAddressOf(pointer), sizeof bytes);
        return bytes;
    }
    MOVENEXT_DETAIL_COLD static Bytes Caught(Bytes old) noexcept { return Replaced(old, std::current_exception()); }
    MOVENEXT_DETAIL_COLD static Bytes CaughtUnless(Bytes later) noexcept {
        return static_cast<uintptr_t>(later) != 0 ? later : Caught(later);
    }
    MOVENEXT_DETAIL_COLD static void Release(Bytes old) noexcept { Replaced(old, nullptr); }
    [[noreturn]] MOVENEXT_DETAIL_COLD static void Throw(Bytes bytes) {
        std::rethrow_exception(PendingException(bytes).Exception());
    }

    Bytes bytes_ = {};
};

#else

class PendingException {
public:
    struct Bytes {};
    struct Unowned {
        MOVENEXT_DETAIL_INLINE bool Pending() const { return false; }
        MOVENEXT_DETAIL_INLINE Bytes Take() { return {}; }
        MOVENEXT_DETAIL_INLINE void CatchUnlessReplaced() {}
        Bytes bytes;
    };

    PendingException() = default;
    MOVENEXT_DETAIL_INLINE explicit PendingException(Bytes /*taken*/) {}
    MOVENEXT_DETAIL_INLINE Bytes Take() { return {}; }
    MOVENEXT_DETAIL_INLINE bool Pending() const { return false; }
    MOVENEXT_DETAIL_INLINE void Catch() {}
    MOVENEXT_DETAIL_INLINE void Clear() {}
    MOVENEXT_DETAIL_INLINE void TakeFrom(PendingException& /*other*/) {}
    MOVENEXT_DETAIL_INLINE void RethrowIfPending() {}
    MOVENEXT_DETAIL_INLINE void Rethrow() {}
};

#endif

}  // namespace detail
}  // namespace movenext

#endif
