// Resumable: the base of a class whose members are a machine's fields, as in the class that C# makes of an iterator.
#ifndef MOVENEXT_RESUMABLE_RESUMABLE_HPP
#define MOVENEXT_RESUMABLE_RESUMABLE_HPP

#include <movenext/machine/state.hpp>
#include <movenext/resumable/stop.hpp>

namespace movenext {
namespace detail {

template <class T>
struct IsRawPointer : false_type {};
template <class T>
struct IsRawPointer<T*> : true_type {};

// The value of CO_RETURN.
template <class T>
struct StepResult {
    // A number is given by value, so that it can be an argument of the same child's next CO_CALL.
    using Reference = If<is_scalar<T>::value, T, T&>;
    using ConstReference = If<is_scalar<T>::value, T, const T&>;
    static constexpr bool kCopyable = is_copy_constructible<T>::value;
    // A pointer or reference is often to a member, and would not follow the object to its new place.
    static constexpr bool kTransferable = !IsRawPointer<T>::value && !is_reference<T>::value;

    MOVENEXT_DETAIL_INLINE T& GetResult() { return result.Get(); }
    MOVENEXT_DETAIL_INLINE void MoveResult(StepResult& from) { result.MoveFrom(from.result); }
    MOVENEXT_DETAIL_INLINE void CopyResult(StepResult& from) { result.Put(from.result.Get()); }

    Current<T> result;
};

template <>
struct StepResult<void> {
    using Reference = void;
    using ConstReference = void;
    static constexpr bool kCopyable = true, kTransferable = false;

    MOVENEXT_DETAIL_INLINE void MoveResult(StepResult& /*from*/) {}
    MOVENEXT_DETAIL_INLINE void CopyResult(StepResult& /*from*/) {}
};

// A destructor comes too late for a finally block, since the members are gone.
#if !MOVENEXT_FREESTANDING
MOVENEXT_DETAIL_COLD inline void ReportDestroyed(StepState state) {
    if (IsRunning(state)) Fatal(Cause::DestroyedWhileRunning);
    (void)std::fprintf(stderr, "MoveNext: %s\n", Describe(Cause::DestroyedUnstopped));
}
#endif

// The result is a base so that void takes no room.
template <class T>
struct StepHead : StepCore, StepResult<T> {
    MOVENEXT_DETAIL_INLINE void RequireIdle() const {
        if (MOVENEXT_DETAIL_UNLIKELY(IsRunning(state))) Refuse(Cause::Running);
    }

    // Two copies would both run one finally block, and both hold one lock.
    MOVENEXT_DETAIL_INLINE void RequireCopyable() const {
        RequireIdle();
        if (MOVENEXT_DETAIL_UNLIKELY(IsSuspended(state) && OwnsCleanUp(*this))) Refuse(Cause::CopiedInTry);
    }

    MOVENEXT_DETAIL_INLINE void MoveFrom(StepHead& other) {
        if (other.HasTransferableResult()) this->MoveResult(other);
        CopyState(other);
        other.state = StepState::MovedFrom;
    }
    MOVENEXT_DETAIL_INLINE void CopyFrom(const StepHead& other) {
        if (other.HasTransferableResult()) this->CopyResult(const_cast<StepHead&>(other));
        CopyState(other);
        TakeOverCleanUp(other);
    }

    // Stops the old routine before its members are assigned. False for a self-assignment, and for a running routine,
    // which restarts after its step.
    MOVENEXT_DETAIL_INLINE bool StopForAssignment(const StepHead& other) {
        other.RequireIdle();
        if (other.state != StepState::Unstarted) RequireIdle();
        if (this == &other) return false;
        MarkUsed<Stops, T>();
        StopStep(*this, StepState::RunningThenRestart);
        return !IsRunning(state);
    }

private:
    MOVENEXT_DETAIL_INLINE bool HasTransferableResult() const {
        return this->kTransferable && state == StepState::Returned;
    }
    MOVENEXT_DETAIL_INLINE void CopyState(const StepHead& other) {
        const unsigned lock = flags & kLocked;  // a caller goes on waiting for the new routine
        static_cast<StepCore&>(*this) = other;
        ChangeFlags(flags, 0, lock);
        if (!is_same<T, void>::value && !this->kTransferable && state == StepState::Returned)
            state = StepState::Finished;
    }
};

}  // namespace detail

// Derive from it, and write `Step(inputs...)` with CO_BEGIN_STEP and CO_END. T is the type of CO_RETURN's value.
template <class T = void>
class Resumable {
    using Inside = detail::StepHead<T>;
    struct ResultIsMoveOnly;
    using CopySource = detail::If<Inside::kCopyable, Resumable, ResultIsMoveOnly>;

public:
    MOVENEXT_DETAIL_INLINE Resumable() = default;

    // noexcept, or a growing vector would copy its elements.
    MOVENEXT_DETAIL_INLINE Resumable(Resumable&& other) noexcept {
        if (!detail::kEndOfStepFindsMoves && detail::IsRunning(other.inside_.state)) detail::Fatal(Cause::Running);
        inside_.MoveFrom(other.inside_);
    }
    MOVENEXT_DETAIL_INLINE Resumable(const CopySource& other) {
        other.inside_.RequireCopyable();
        inside_.CopyFrom(other.inside_);
    }

    // NOLINTBEGIN(*-noexcept-move-*, *-unconventional-assign-operator, cert-oop54-cpp): a finally block may throw
    // An assignment stops the routine that it replaces.
    MOVENEXT_DETAIL_INLINE Resumable& operator=(Resumable&& other) {
        if (inside_.StopForAssignment(other.inside_)) inside_.MoveFrom(other.inside_);
        return *this;
    }
    MOVENEXT_DETAIL_INLINE Resumable& operator=(const CopySource& other) {
        if (this != &other) other.inside_.RequireCopyable();
        if (inside_.StopForAssignment(other.inside_)) inside_.CopyFrom(other.inside_);
        return *this;
    }
    // NOLINTEND(*-noexcept-move-*, *-unconventional-assign-operator, cert-oop54-cpp)

    // Firmware pays for a global's destructor even though it never runs, so firmware gets none.
#if !MOVENEXT_FREESTANDING
    MOVENEXT_DETAIL_INLINE ~Resumable() {
        if (inside_.state >= detail::StepState::MovedFrom) return;
        if (MOVENEXT_DETAIL_UNLIKELY((inside_.flags & detail::kNeedsStop) != 0 || detail::IsRunning(inside_.state)))
            detail::ReportDestroyed(inside_.state);
    }
#endif

    // Ends the routine: stops its children, and runs its open finally blocks. A running body first goes on to a yield.
    MOVENEXT_DETAIL_INLINE void StopRoutine() {
        detail::MarkUsed<detail::Stops, T>();
        // An Asio handler's destructor comes here after each move, and this test lets an optimiser remove the call.
        if (MOVENEXT_DETAIL_FOR_SPEED && inside_.state >= detail::StepState::MovedFrom) return;
        detail::StopStep(inside_, detail::StepState::RunningThenStop);
    }

    // Stops the routine, and has its next step start at the top. Its members keep their values.
    MOVENEXT_DETAIL_INLINE void RestartRoutine() {
        detail::MarkUsed<detail::Stops, T>();
        detail::StopStep(inside_, detail::StepState::RunningThenRestart);
    }

    // Short for StopRoutine(). As a member it would, in a Step, silently take the place of a sketch's own Stop().
    friend MOVENEXT_DETAIL_INLINE void Stop(Resumable& routine) { routine.StopRoutine(); }

    // Short for RestartRoutine().
    friend MOVENEXT_DETAIL_INLINE void Restart(Resumable& routine) { routine.RestartRoutine(); }

    // Whether the body has ended, by itself, by an exception or by a stop.
    MOVENEXT_DETAIL_INLINE bool IsDone() const { return inside_.state >= detail::StepState::Finished; }

    // Whether the body has ended with a CO_RETURN, and so was not stopped.
    MOVENEXT_DETAIL_INLINE bool HasResult() const { return inside_.state == detail::StepState::Returned; }

    // The value of CO_RETURN. Refused unless HasResult(); the parameter is for that report.
    MOVENEXT_DETAIL_INLINE typename Inside::Reference Result(detail::uint16_t line = MOVENEXT_DETAIL_CALLER_LINE) {
        static_assert(!detail::is_same<T, void>::value, "Resumable<> has no result: derive from Resumable<T>");
        if (MOVENEXT_DETAIL_UNLIKELY(!HasResult())) {
            detail::RefuseAt(Cause::NoResult, line,
                             "there is no result: the body was stopped or has not run a CO_RETURN, or its result is a "
                             "pointer or a reference, which a moved or copied Resumable does not keep");
        }
        return inside_.GetResult();
    }
    MOVENEXT_DETAIL_INLINE typename Inside::ConstReference Result(
        detail::uint16_t line = MOVENEXT_DETAIL_CALLER_LINE) const {
        return const_cast<Resumable*>(this)->Result(line);
    }

private:
    friend struct detail::Access;
    Inside inside_;
};

}  // namespace movenext

#endif
