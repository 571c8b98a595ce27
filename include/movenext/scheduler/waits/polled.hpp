// Waits that are polled: when they are yielded, and then once a frame.
#ifndef MOVENEXT_SCHEDULER_WAITS_POLLED_HPP
#define MOVENEXT_SCHEDULER_WAITS_POLLED_HPP

#include <movenext/machine/wait_until.hpp>
#include <movenext/scheduler/pointers.hpp>
#include <movenext/scheduler/yield.hpp>

namespace movenext {
namespace detail {

// A condition resumes its coroutine only at a moment when it holds, and at most once a frame.
class ConditionWait : public Wait {
protected:
    ~ConditionWait() = default;
    Place Begin(Record& waiter) override;

private:
    bool Confirm(Record& waiter) override;
};

template <class Predicate, bool Until>
class PredicateWait final : public ConditionWait {
public:
    explicit PredicateWait(Predicate predicate) : predicate_(detail::move(predicate)) {}

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {Until ? "WaitUntil" : "WaitWhile"}; }
    bool KeepWaiting() override { return static_cast<bool>(predicate_()) != Until; }

    Predicate predicate_;
};

// Copies share the predicate.
template <bool Until>
class Condition {
public:
    using HoldsClosure = Rank<0>;

    template <class Predicate>
    Condition(Predicate predicate, Rank<0> /*not_a_copy*/)
        : inside_(Request::Owning(New<PredicateWait<Predicate, Until>>(detail::move(predicate)))) {}
    Condition(const Condition& other) noexcept : inside_(other.inside_.Share()) {}
    Condition& operator=(const Condition& other) noexcept {  // NOLINT(*-self-assignment): it shares first
        inside_ = other.inside_.Share();
        return *this;
    }

private:
    friend struct Access;
    Request inside_;
};

template <bool Until>
Request AsRequest(const Condition<Until>& condition, AsYield /*tag*/) {
    return Access::Inside(condition).Share();
}

// The object itself, whether it is given directly or through a pointer of any kind.
template <class Base, class Given, Require<is_base_of<Base, Given>::value> = 0>
Given& Instance(Given& given) {
    return given;  // NOLINT(bugprone-return-const-ref-from-parameter): callers pass what a wait keeps
}
template <class Base, class Given, class Object = Unreferenced<decltype(*declval<Given&>())>,
          Require<!is_base_of<Base, Given>::value && is_base_of<Base, Object>::value> = 0>
Object& Instance(Given& pointer) {
    if (!pointer) Refuse(Cause::Empty, "a null pointer was yielded in place of a wait");
    return *pointer;
}

}  // namespace detail

// Waits until the predicate is true. It is asked at the yield, and then once a frame.
class MOVENEXT_DETAIL_WAIT WaitUntil : public detail::Condition<true> {
public:
    template <class Predicate, class = decltype(detail::declval<Predicate&>()())>
    MOVENEXT_DETAIL_MUST_YIELD explicit WaitUntil(Predicate predicate)
        : Condition(detail::move(predicate), detail::Rank<0>()) {}
};

// Waits until the predicate is false. It is asked at the yield, and then once a frame.
class MOVENEXT_DETAIL_WAIT WaitWhile : public detail::Condition<false> {
public:
    template <class Predicate, class = decltype(detail::declval<Predicate&>()())>
    MOVENEXT_DETAIL_MUST_YIELD explicit WaitWhile(Predicate predicate)
        : Condition(detail::move(predicate), detail::Rank<0>()) {}
};

// A wait of your own. Yielding a temporary keeps it. Yielding a variable borrows it, and destroying that fails the
// waiter.
class CustomYieldInstruction {
public:
    // Asked at the yield, and then once a frame, until it gives false.
    virtual bool KeepWaiting() = 0;

    CustomYieldInstruction() = default;
    CustomYieldInstruction(const CustomYieldInstruction&) = default;
    CustomYieldInstruction& operator=(const CustomYieldInstruction&) = default;

#if MOVENEXT_FREESTANDING
protected:
    ~CustomYieldInstruction() = default;
#else
    virtual ~CustomYieldInstruction() = default;
#endif

private:
    friend struct detail::Access;
    detail::Watched inside_;
};

// Resumes with the polled waits, `frames` frames later; below 1 counts as 1. Paused frames do not count.
class MOVENEXT_DETAIL_WAIT WaitForFrames {
public:
    MOVENEXT_DETAIL_MUST_YIELD constexpr explicit WaitForFrames(detail::int64_t frames) : inside_(frames) {}

private:
    friend struct detail::Access;
    detail::int64_t inside_;
};

namespace detail {

template <class Given>
class CustomWait final : public ConditionWait {
public:
    explicit CustomWait(Given&& given) : kept_(static_cast<Given&&>(given), Rank<0>()) {}

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {"CustomYieldInstruction"}; }
    CustomYieldInstruction& Instruction() { return Instance<CustomYieldInstruction>(kept_.Get()); }
    Place Begin(Record& waiter) override {
        watcher_.Watch(Access::Inside(Instruction()));
        return ConditionWait::Begin(waiter);
    }
    bool KeepWaiting() override { return watcher_.IsAlive() && Instruction().KeepWaiting(); }
    Cause Conclude() override { return watcher_.IsAlive() ? Cause() : Cause::WaitDestroyed; }

    Watcher watcher_;
    OwnedOrBorrowed<Given> kept_;
};

template <class Given, class = decltype(Instance<CustomYieldInstruction>(declval<Given&>())), class = void>
Request AsRequest(Given&& instruction, AsYield /*tag*/) {
    return Request::Owning(New<CustomWait<Given>>(static_cast<Given&&>(instruction)));
}

class FramesWait final : public Wait {
public:
    static constexpr WaitType kType = WaitType::Frames;

    explicit FramesWait(int64_t frames) : left(frames < 1 ? 1 : frames) {}

    int64_t left;

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {"WaitForFrames", left}; }
    WaitType Type() const override { return kType; }
    Place Begin(Record& /*waiter*/) override { return Place::Polled; }
    bool KeepWaiting() override { return --left > 0; }
};

inline Request AsRequest(WaitForFrames wait, AsYield /*tag*/) {
    return Request::Owning(New<FramesWait>(Access::Inside(wait)));
}

}  // namespace detail
}  // namespace movenext

#endif
