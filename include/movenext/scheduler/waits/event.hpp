// Event and ValueEvent: they wake the coroutines that wait for them, with no polling.
#ifndef MOVENEXT_SCHEDULER_WAITS_EVENT_HPP
#define MOVENEXT_SCHEDULER_WAITS_EVENT_HPP

#include <movenext/scheduler/waits/signal.hpp>

namespace movenext {
namespace detail {

class Listener;

struct ListenerLink : ListLink {
    explicit ListenerLink(Listener& its_listener) : listener(its_listener) {}
    ~ListenerLink() { Unlink(); }
    Listener& listener;
};

class EventState {
public:
    EventState() = default;
    ~EventState();

    // Gives each listener a copy of `raised`, and wakes the waiters.
    void Raise(const Item& raised);
    // Wakes the waiters. A waiter that has not been given a raise fails with EventDestroyed.
    void WakeAll(bool by_raise = false);

    List<Record> waiters;
    List<ListenerLink> listeners;
    ListLink watchers;         // whatever else must know if the event has gone, such as idle listeners
    Listener* kept = nullptr;  // this event's listener among the KeptRaises of the step that is running
    bool stands_in = false;    // true for the stand-in of a destroyed event
#if !MOVENEXT_FREESTANDING
    Label name;
#endif
};

// A wait for an event. It goes on listening after its coroutine is woken, or its part of a race has lost, until a
// routine of the user's resumes. It is then kept for that step, so that the next wait for the event has its raises.
class Listener final : public OfferedWait {
public:
    static constexpr WaitType kType = WaitType::Event;
    enum class Stage : uint8_t { Waiting, Woken, Withdrawn };

    Listener(EventState* its_event, void* its_destination);
    ~Listener() { StopListening(); }

    // Null once the event has been destroyed.
    EventState* GetEvent() const { return link_.Linked() ? event_ : nullptr; }
    void Listen(Record& record);
    void StopListening();
    void KeepRaise(const Item& raised);
    void Withdraw() override { stage = Stage::Withdrawn; }

    void* destination;
    Items raises;
    size_t count = 0;
    Stage stage = Stage::Waiting;
    bool out_of_memory = false;  // a raise could not be kept
    bool delivered = false;      // it has delivered a raise, so its kept raises win over a sibling's
    Race* holder = nullptr;

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override {
        return WaitDescription("Event")
            MOVENEXT_DETAIL_IF_HOSTED(.Called(GetEvent() != nullptr ? event_->name.Get() : nullptr));
    }
    WaitType Type() const override { return kType; }
    Place Begin(Record& record) override;
    Cause Conclude() override;
    bool Fails() const override { return count == 0; }
    bool Cancel(Record& record) override;
    void Skip(Race& race) override;
    uint64_t KeptSignalOrder(const Record& record) const override;
    const void* Source() const override { return stage == Stage::Woken && count != 0 ? event_ : nullptr; }
    void Commit() override;
    bool PrepareToBeHeld(Race& race) override;

    Listener* KeptFor(const Record& record) const;

    EventState* const event_;
    ListenerLink link_{*this};
};

Request ListenTo(EventState& event, void* destination);

}  // namespace detail

// Yield it to wait for the next Raise(). Destroying it fails the coroutines that still wait.
class Event {
public:
    Event() = default;
#if !MOVENEXT_FREESTANDING
    // Lists, reports and traces show the name.
    explicit Event(const std::string& name) { inside_.name = detail::Label(name); }
#endif

    // The waiters resume in the next joiner round, in order of yielding, so nothing runs inside this call.
    void Raise() {
        if (!inside_.listeners.Empty()) inside_.Raise(detail::EmptyItem());
    }

private:
    friend struct detail::Access;
    detail::EventState inside_;
};

// An Event that carries a value, such as the choice that a player made. Each waiter gets a copy.
template <class T>
class ValueEvent {
public:
    ValueEvent() = default;
#if !MOVENEXT_FREESTANDING
    // Lists, reports and traces show the name.
    explicit ValueEvent(const std::string& name) { inside_.name = detail::Label(name); }
#endif

    // Yield this to wait for the next Raise(). `variable` is assigned when the routine resumes, so list it in CO_BEGIN.
    // To wait without the value, yield the event itself.
    MOVENEXT_DETAIL_NODISCARD Yield Into(T& variable) {
        detail::RequireNotLocal(detail::RawAddressOf(variable));
        Yield yield;
        detail::Access::Inside(yield) = detail::ListenTo(inside_, detail::RawAddressOf(variable));
        return yield;
    }

    // As Event's Raise(). Each waiter is given a copy of `value`.
    void Raise(const T& value) {
        if (!inside_.listeners.Empty()) inside_.Raise(detail::RaiseOf<T>(value, detail::Rank<0>()));
    }

private:
    friend struct detail::Access;
    detail::EventState inside_;
};

namespace detail {

template <class T>
Request AsRequest(ValueEvent<T>& event, AsYield /*tag*/) {
    return ListenTo(Access::Inside(event), nullptr);
}

inline Request AsRequest(Event& event, AsYield /*tag*/) { return ListenTo(Access::Inside(event), nullptr); }

template <class AnyEvent>
struct StandInForEvent {
    static constexpr MakeStandIn Maker() { return Make; }
    static void* Make(void* /*target*/, StandIn*& list) {
        auto* const event = NewStandIn<AnyEvent>(list);
        if (event != nullptr) Access::Inside(*event).stands_in = true;
        return event;
    }
};
template <>
struct StandInFor<Event> : StandInForEvent<Event> {};
template <class T>
struct StandInFor<ValueEvent<T>> : StandInForEvent<ValueEvent<T>> {};

}  // namespace detail
}  // namespace movenext

#endif
