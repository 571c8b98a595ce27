// Event and ValueEvent: they wake the coroutines that wait for them, with no polling.
#ifndef MOVENEXT_SCHEDULER_WAITS_EVENT_HPP
#define MOVENEXT_SCHEDULER_WAITS_EVENT_HPP

#include <movenext/scheduler/core.hpp>

namespace movenext {
namespace detail {

class EventWait final : public Wait {
public:
    static constexpr WaitType kType = WaitType::Event;

    ~EventWait() {
        WakeAll(Cause::EventDestroyed);
#if !MOVENEXT_FREESTANDING
        while (watchers.Linked()) watchers.next->Unlink();
#endif
    }

    void WakeAll(Cause cause) {
        while (!waiters.Empty()) WakeFirst(cause);
    }
    // A woken waiter keeps no pointer to the event, which may be destroyed before the waiter resumes.
    void WakeFirst(Cause cause) {
        Record& waiter = waiters.Front();
        waiter.GetRequest() = cause == Cause() ? Request() : Request(Kind::Failed, cause);
        waiter.GetCore().runner.Wake(waiter);
    }

    Place Begin(Record& waiter) override {
        waiters.PushBack(waiter);
        return Place::Elsewhere;
    }

    List<Record> waiters;
#if !MOVENEXT_FREESTANDING
    ListLink watchers;  // a link of each snapshot that has a waiter here, and must know if the event has gone
#endif

private:
    const char* Name() const override { return "Event"; }
    WaitType Type() const override { return kType; }
};

// A wait for a ValueEvent, and the variable that gets the value.
class EventValueWait final : public Wait {
public:
    static constexpr WaitType kType = WaitType::EventValue;

    EventValueWait(EventWait& its_event, void* its_destination) : event(&its_event), destination(its_destination) {}

    EventWait* event;
    void* destination;

private:
    void Destroy() override { Delete(this); }
    const char* Name() const override { return "ValueEvent"; }
    WaitType Type() const override { return kType; }
    Place Begin(Record& waiter) override { return event->Begin(waiter); }
};

}  // namespace detail

// Yield it to wait for the next Raise(). Destroying it fails those that still wait.
class Event {
public:
    // The waiters resume in the next joiner round, in order of yielding, so nothing runs inside this call.
    void Raise() { inside_.WakeAll(Cause()); }

private:
    friend struct detail::Access;
    detail::EventWait inside_;
};

// An Event that carries a value, such as the choice that a player made. Each waiter gets a copy.
template <class T>
class ValueEvent {
public:
    // Yield this to wait for the next Raise(), which assigns to `variable`: list that in CO_BEGIN. To wait without the
    // value, yield the event itself.
    MOVENEXT_DETAIL_NODISCARD Yield Into(T& variable) {
        detail::RequireLasting(detail::RawAddressOf(variable));
        return detail::YieldOwning(detail::New<detail::EventValueWait>(inside_, detail::RawAddressOf(variable)));
    }

    void Raise(const T& value) {
        while (detail::FirstStillWaiting(inside_.waiters) != nullptr) {
            const auto* wait = inside_.waiters.Front().GetRequest().template FindWait<detail::EventValueWait>();
            if (wait != nullptr) *static_cast<T*>(wait->destination) = value;
            inside_.WakeFirst(Cause());
        }
    }

private:
    friend struct detail::Access;
    detail::EventWait inside_;
};

namespace detail {

template <class T>
Request AsRequest(ValueEvent<T>& event, AsYield /*tag*/) {
    return {Kind::BorrowedWait, static_cast<Wait*>(&Access::Inside(event))};
}

inline Request AsRequest(Event& event, AsYield /*tag*/) {
    return {Kind::BorrowedWait, static_cast<Wait*>(&Access::Inside(event))};
}

}  // namespace detail
}  // namespace movenext

#endif
