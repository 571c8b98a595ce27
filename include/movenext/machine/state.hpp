// The part of a machine that does not depend on its body: C#'s `state` and `current`.
#ifndef MOVENEXT_MACHINE_STATE_HPP
#define MOVENEXT_MACHINE_STATE_HPP

#include <movenext/machine/late_failure.hpp>
#include <movenext/support/slot.hpp>

namespace movenext {
namespace detail {

// A positive state is the number of the yield at which the machine waits.
enum : int16_t { kUnstarted = 0, kFinished = -1, kRunning = -2, kMovedFrom = -3, kLastState = 32766 };
// No switch has this label, so a body that is called with it only closes its regions and returns.
enum : int16_t { kLeave = kLastState + 1 };

// What a suspended routine notes beside its wait.
enum class RoutineFlag : uint8_t {
    InCleanUp = 0x80,        // waiting in a finally block, which a stop must not interrupt
    StopsAfterChain = 0x40,  // stopped, and to be unwound when the child of its CO_YIELD_FROM ends
    StopsAfterChild = 0x20   // the same for a routine that it has yielded
};

// The scheduler specialises this for the yield types of routines: scheduler/yield.hpp says what each function is for.
template <class T>
struct YieldTraits {
    static constexpr bool kIsRoutine = false;
    MOVENEXT_DETAIL_INLINE static void SetLine(const void* /*current*/, uint32_t /*line*/) {}
    MOVENEXT_DETAIL_INLINE static void NoteChild(const void* /*child*/, const void* /*parent*/) {}
    MOVENEXT_DETAIL_INLINE static void NoteMade(const void* /*machine*/) {}
    MOVENEXT_DETAIL_INLINE static uint64_t MadeAt(const void* /*machine*/) { return 0; }
    MOVENEXT_DETAIL_INLINE static void NoteHeldEnumerator() {}
    template <class Exception>
    MOVENEXT_DETAIL_INLINE static void NoteFailed(const void* /*child*/, const Exception& /*exception*/) {}
    MOVENEXT_DETAIL_INLINE static bool Has(const void* /*machine*/, RoutineFlag /*flag*/) { return false; }
    MOVENEXT_DETAIL_INLINE static void Set(const void* /*machine*/, RoutineFlag /*flag*/, bool /*on*/) {}
};

enum class CurrentKind : uint8_t { Assigned, Rebuilt, Pointer, Void };

template <class T>
constexpr CurrentKind CurrentKindOf() {
    return is_same<Bare<T>, void>::value                                        ? CurrentKind::Void
           : is_reference<T>::value                                             ? CurrentKind::Pointer
           : is_default_constructible<T>::value && is_move_assignable<T>::value ? CurrentKind::Assigned
                                                                                : CurrentKind::Rebuilt;
}

// The parameters of a yield's two overloads. A scalar comes by value, since g++ cannot see that a local has lost its
// value once its address is taken.
struct NeverPassed;
template <class T>
using CopiedIn = If<is_scalar<T>::value, T, const T&>;
template <class T>
using MovedIn = If<is_scalar<T>::value, NeverPassed&&, T&&>;

// The last value that was yielded. Put() converts as `T value = ...` does, which is stricter than an assignment.
template <class T, CurrentKind = CurrentKindOf<T>()>
struct Current {
    MOVENEXT_DETAIL_INLINE Current() = default;
    MOVENEXT_DETAIL_INLINE ~Current() = default;

    MOVENEXT_DETAIL_INLINE void Put(CopiedIn<T> next) { value = next; }
    MOVENEXT_DETAIL_INLINE void Put(MovedIn<T> next) { value = static_cast<T&&>(next); }
    template <class Yielded = T, class Traits = YieldTraits<Yielded>, class = typename Traits::Advice>
    void Put(...) {  // NOLINT(cert-dcl50-cpp): the one overload that ranks below a conversion
        Traits::template Advise<Yielded>();
    }

    MOVENEXT_DETAIL_INLINE T& Get() { return value; }
    MOVENEXT_DETAIL_INLINE bool Readable() const { return true; }
    MOVENEXT_DETAIL_INLINE void MoveFrom(Current& other) { value = static_cast<T&&>(other.value); }
    MOVENEXT_DETAIL_INLINE void ForgetReference() {}

    T value = T();
};

// For a type that has no assignment, or no default constructor.
template <class T>
struct Current<T, CurrentKind::Rebuilt> {
    Current() { Start(is_default_constructible<T>()); }

    void Put(const T& next) {
        if (RawAddressOf(next) != value.Address().address) value.Emplace(next);
    }
    void Put(T&& next) {
        if (RawAddressOf(next) != value.Address().address) value.Emplace(static_cast<T&&>(next));
    }

    T& Get() {
        if (MOVENEXT_DETAIL_UNLIKELY(!value.Full())) Refuse(Cause::NoCurrent);
        return value.Get();
    }
    bool Readable() const { return value.Full(); }
    void MoveFrom(Current& other) {
        if (other.value.Full()) value.Emplace(detail::move(other.value.Get()));
    }
    void ForgetReference() {}

    Slot<T> value;

private:
    void Start(true_type /*has_default*/) { value.Emplace(); }
    void Start(false_type /*has_default*/) {}
};

template <class T>
struct Current<T, CurrentKind::Pointer> {
    static_assert(is_lvalue_reference<T>::value, "yield a value or an lvalue reference, not an rvalue reference");

    MOVENEXT_DETAIL_INLINE void Put(Unreferenced<T>& next) { value = detail::AddressOf(next); }
    template <class Yielded = T>
    void Put(Unreferenced<T>&& /*temporary*/) {
        static_assert(Never<Yielded>::value,
                      "CO_YIELD of a temporary as a reference would dangle: keep it in a listed variable, or "
                      "yield by value");
    }

    MOVENEXT_DETAIL_INLINE T Get() {
        if (MOVENEXT_DETAIL_UNLIKELY(value == nullptr)) Refuse(Cause::NoCurrent);
        return *value;
    }
    MOVENEXT_DETAIL_INLINE bool Readable() const { return value != nullptr; }
    MOVENEXT_DETAIL_INLINE void MoveFrom(Current& other) { value = other.value; }
    // At the end of the body, since the reference may be to a field.
    MOVENEXT_DETAIL_INLINE void ForgetReference() { value = nullptr; }

    Unreferenced<T>* value = nullptr;
};

template <class T>
struct Current<T, CurrentKind::Void> {
    static_assert(Never<T>::value,
                  "the yield type cannot be void: a coroutine that yields nothing is a Resumable, or a Routine");
    template <class... Anything>
    void Put(const Anything&... /*value*/) {}
};

template <class T>
struct Head {
    // Inlined at -Os too, so that the compiler knows that a new machine is unstarted.
    MOVENEXT_DETAIL_INLINE Head() = default;
    MOVENEXT_DETAIL_INLINE ~Head() = default;

    int16_t state = kUnstarted;
    // Counts the iterators' steps, and fills what would be padding. It starts at 1 for speed: clang would treat three
    // zero members as one integer, and could not vectorise a reader's loop. A scheduled coroutine has no iterators, so
    // its outermost routine keeps its starter's number here.
    If<alignof(Current<T>) == 1, uint8_t, uint16_t> place = MOVENEXT_DETAIL_FOR_SPEED;
    Current<T> current;
};

// What State() returns, which hides the key of a late failure.
MOVENEXT_DETAIL_INLINE int PublicState(int state) { return state < kMovedFrom ? int{kFinished} : state; }

// Why a machine that is running or moved from cannot be stepped.
MOVENEXT_DETAIL_INLINE Cause CauseForState(int state) {
    constexpr int kToCause = static_cast<int>(Cause::Running) - kRunning;  // a sum is less code than a choice
    static_assert(kMovedFrom + kToCause == static_cast<int>(Cause::Empty), "Running must follow Empty");
    return static_cast<Cause>(state + kToCause);
}

// What MoveNext() does in a negative state: it returns false after the end, and is otherwise refused.
MOVENEXT_DETAIL_INLINE bool RequireFinished(int state) {
    using SmallState = If<MOVENEXT_DETAIL_LATE_FAILURES || (sizeof(int) > 2), int, signed char>;  // AVR compares a byte
    if (!MOVENEXT_DETAIL_UNLIKELY(static_cast<SmallState>(state) != kFinished)) return false;
#if MOVENEXT_DETAIL_LATE_FAILURES
    if (state <= kFirstLateFailure) return ThrowLateFailure(state), false;
#endif
    Refuse(CauseForState(state));
}

// What a destructor does in a negative state.
MOVENEXT_DETAIL_INLINE void RequireIdle(int state) noexcept {
    if (MOVENEXT_DETAIL_UNLIKELY(state == kRunning)) Fatal(Cause::DestroyedWhileRunning);
#if MOVENEXT_DETAIL_LATE_FAILURES
    if (MOVENEXT_DETAIL_UNLIKELY(state <= kFirstLateFailure)) DropLateFailure(state);
#endif
}

// Compilers tail-call this, so a step that calls nothing else needs no stack frame.
MOVENEXT_DETAIL_COLD inline bool RequireFinishedOutOfLine(int state) { return RequireFinished(state); }

}  // namespace detail
}  // namespace movenext

#endif
