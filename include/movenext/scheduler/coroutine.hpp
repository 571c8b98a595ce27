// Coroutine: a handle to a started routine, the waits for its end, and the report of its failure.
#ifndef MOVENEXT_SCHEDULER_COROUTINE_HPP
#define MOVENEXT_SCHEDULER_COROUTINE_HPP

#include <movenext/scheduler/yield.hpp>

namespace movenext {

// A coroutine is Stopping from its stop or failure until the waits in its finally blocks have ended.
enum class CoroutineStatus : unsigned char { Running, Completed, Stopped, Failed, Refused, Stopping };

// A handle never dangles, but belongs to its scheduler's thread. A default one counts as completed. Yielding it waits
// for the coroutine's end, and fails the waiter if that failed or was refused.
class Coroutine {
public:
    Coroutine() = default;
    // A null handle, as a default one is.
    Coroutine(decltype(nullptr) /*null*/) noexcept {}
    Coroutine(const Coroutine& other) noexcept;
    Coroutine(Coroutine&& other) noexcept : inside_(other.inside_) { other.inside_ = nullptr; }
    Coroutine& operator=(Coroutine other) noexcept {
        other.inside_ = detail::Exchange(inside_, other.inside_);
        return *this;
    }
    ~Coroutine();

    // X11 defines Status as a macro, so a file that includes it calls GetStatus().
    CoroutineStatus GetStatus() const;
#pragma push_macro("Status")
#undef Status
    // Whether the coroutine is running, and if not, how it has ended.
    CoroutineStatus Status() const { return GetStatus(); }
#pragma pop_macro("Status")
    // True once the coroutine has ended in any way, and its finally blocks have too.
    bool IsDone() const {
        const CoroutineStatus status = GetStatus();
        return status != CoroutineStatus::Running && status != CoroutineStatus::Stopping;
    }
    // Why the coroutine failed or was refused. For a Task that was stopped before it gave a result that is wanted,
    // NoResult.
    Cause Why() const;

    // Ends the coroutine at its yield, and runs its finally blocks. A running coroutine first goes on to its next
    // yield.
    void Stop() const;

    // Holds the coroutine until Resume(). A timer keeps the time that it has left. A coroutine that pauses itself first
    // goes on to its next yield.
    void Pause() const;
    // Ends a Pause(). The coroutine takes its place in the order as if it had just yielded.
    void Resume() const;
    // Whether Pause() holds the coroutine. Its owner's pause does not count.
    bool IsPaused() const;

    // As C#'s `handle != null`: true once a start has given the handle a coroutine, even one that has ended since.
    explicit operator bool() const { return inside_ != nullptr && GetStatus() != CoroutineStatus::Refused; }
    friend bool operator==(const Coroutine& handle, decltype(nullptr) /*null*/) { return !handle; }
    friend bool operator==(decltype(nullptr) /*null*/, const Coroutine& handle) { return !handle; }
    friend bool operator!=(const Coroutine& handle, decltype(nullptr) /*null*/) { return !!handle; }
    friend bool operator!=(decltype(nullptr) /*null*/, const Coroutine& handle) { return !!handle; }

    bool operator==(const Coroutine& other) const { return inside_ == other.inside_; }
    bool operator!=(const Coroutine& other) const { return inside_ != other.inside_; }

private:
    friend struct detail::Access;
    detail::Record* inside_ = nullptr;
};

// Waits for a coroutine's end, and continues whatever the outcome.
class MOVENEXT_DETAIL_WAIT WaitForEnd {
public:
    MOVENEXT_DETAIL_MUST_YIELD explicit WaitForEnd(Coroutine coroutine) : inside_(detail::move(coroutine)) {}

private:
    friend struct detail::Access;
    Coroutine inside_;
};

// What a scheduler's error handler is told. The strings are valid only during the call of the handler.
struct ErrorReport {
    const char* name;     // of the coroutine or hook
    Cause cause;          // Cause::Exception for an exception that is not the library's
    const char* message;  // null on a freestanding target: use Describe(cause)
#if MOVENEXT_DETAIL_EXCEPTIONS
    std::exception_ptr exception;  // null for a refused start
#endif
#if !MOVENEXT_FREESTANDING
    // As a stack trace: a line for the wait and for each routine, innermost first, and one for who started it all.
    const char* path;
#endif
};

namespace detail {

class JoinWait final : public Wait {
public:
    static constexpr WaitType kType = WaitType::Join;

    JoinWait(Coroutine its_target, bool ignore_failure)
        : target(detail::move(its_target)), ignores_failure(ignore_failure) {}

    const Coroutine target;
    const bool ignores_failure;

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override;
    WaitType Type() const override { return kType; }
    Place Begin(Record& waiter) override;
    Cause Conclude() override;
    bool Fails() const override { return !ignores_failure && target.Why() != Cause(); }

    Cause refusal_ = Cause();
};

// Rethrows the exception of a coroutine that has one, and otherwise gives the cause of its failure, if any.
Cause OutcomeOf(const Coroutine& coroutine);

Request Join(const Coroutine& target, bool ignores_failure);

inline Request AsRequest(const Coroutine& target, AsYield /*tag*/) { return Join(target, false); }
inline Request AsRequest(const WaitForEnd& wait, AsYield /*tag*/) { return Join(Access::Inside(wait), true); }

}  // namespace detail
}  // namespace movenext

#endif
