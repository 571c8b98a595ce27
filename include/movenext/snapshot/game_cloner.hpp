// How a snapshot copies the scheduler's own types, wherever they are listed: events, channels and held time scales.
#ifndef MOVENEXT_SNAPSHOT_GAME_CLONER_HPP
#define MOVENEXT_SNAPSHOT_GAME_CLONER_HPP

#include <movenext/clone/members.hpp>
#include <movenext/scheduler/held_time_scale.hpp>
#include <movenext/scheduler/owners/weak_ref.hpp>
#include <movenext/scheduler/waits/channel.hpp>
#include <movenext/scheduler/waits/event.hpp>

namespace movenext {
namespace detail {

// How to copy the raises of an event, or the items of a channel. Both are null for a signal that nothing lists.
struct ItemFunctions {
    Item* (*make)(const Item& original);  // the first value of a copy
    void (*complete)(Item& copy, const Item& original, Cloner& cloner);
};

template <class AnyItem>
struct ItemCopier {
    using T = typename AnyItem::Value;

    static ItemFunctions Functions() { return {Make, Complete}; }

private:
    struct Build {
        template <class... Arguments>
        void operator()(const Arguments&... arguments) const {
            made = AnyItem::Make(T(arguments...));
        }

        Item*& made;
    };

    static Item* Make(const Item& original) {
        Item* made = nullptr;
        if (!BuildCopy(AnyItem::In(original), Build{made}, Rank<2>()))
            Refuse(Cause::CannotClone, "cannot clone the items of a Channel: they are move-only");
        return made;
    }

    static void Complete(Item& copy, const Item& original, Cloner& cloner) {
        CompleteCopy(AnyItem::In(copy), AnyItem::In(original), cloner);
    }
};

// The Cloner of a snapshot or a restore.
class GameCloner : public Cloner {
public:
    static GameCloner& Of(Cloner& cloner, const char* type) {
        if (cloner.purpose == Purpose::Clone) RefuseAt(cloner.field, std::string("only a snapshot copies ") + type);
        return static_cast<GameCloner&>(cloner);
    }

    // A snapshot overrides the first two, and a restore the others.
    virtual void NoteChannel(ChannelState& /*channel*/, ItemFunctions /*items*/) {}
    virtual void NoteValueEvent(const EventState& /*event*/, ItemFunctions /*raises*/) {}
    virtual void NoteHeldScale(HeldScale& /*held*/) {}
    virtual void NoteNewHandle(ChannelHandle& /*copy*/) {}

protected:
    using Cloner::Cloner;
};

template <>
struct IsHandle<Coroutine> : true_type {};
template <class T>
struct IsHandle<WeakRef<T>> : true_type {};

// An event has no state but its waiters, which are kept with their coroutines.
template <>
struct ValueParts<Event> {
    static constexpr bool kInPlace = true;

    template <class Visitor>
    static void Each(Event& /*event*/, Event* /*other*/, Visitor& /*visit*/) {}
};

template <>
struct Copier<Event> : CopierBase<Event, false> {
    static void Complete(Event& /*copy*/, Event& /*original*/, Cloner& /*cloner*/) {}
};

template <class T>
struct Copier<ValueEvent<T>> : CopierBase<ValueEvent<T>, false> {
    static void Complete(ValueEvent<T>& /*copy*/, ValueEvent<T>& original, Cloner& cloner) {
        GameCloner::Of(cloner, "a ValueEvent")
            .NoteValueEvent(Access::Inside(original), ItemCopier<RaiseOf<T>>::Functions());
    }
};

// Copies of a channel share its state, whose items a snapshot holds apart.
template <class T>
struct Copier<Channel<T>> : CopierBase<Channel<T>, false> {
    static void Complete(Channel<T>& copy, Channel<T>& original, Cloner& cloner) {
        ChannelState& state = *NotNull(Access::Inside(original).Make());
        GameCloner::Of(cloner, "a Channel").NoteChannel(state, ItemCopier<ChannelItemOf<T>>::Functions());
        ChannelHandle& handle = Access::Inside(copy);
        if (handle.state == &state) return;
        const Channel<T> replaced(std::move(copy));
        handle.state = state.Retain();
        handle.capacity = state.capacity;
        handle.borrows = cloner.purpose == Cloner::Purpose::Snapshot;
        if (handle.borrows) return;
        ++state.handles;
        static_cast<GameCloner&>(cloner).NoteNewHandle(handle);
    }
};

// A copy holds no scale until its restore is committed. Until then, `core` is set if the copy is to hold one.
template <>
struct Copier<HeldTimeScale> : CopierBase<HeldTimeScale, false> {
    static void Complete(HeldTimeScale& copy, HeldTimeScale& original, Cloner& cloner) {
        const HeldScale& from = Access::Inside(original);
        HeldScale& held = Access::Inside(copy);
        copy.Release();
        held.scale = from.scale;
        held.core = cloner.purpose == Cloner::Purpose::Restore || from.Linked() ? from.core : nullptr;
        GameCloner::Of(cloner, "a HeldTimeScale").NoteHeldScale(held);
    }
};

template <class T>
struct SignalEnd<Channel<T>> {
    static constexpr void (*Function())(void* signal) { return End; }
    static void End(void* signal) {
        ChannelState* const state = Access::Inside(*static_cast<Channel<T>*>(signal)).Make();
        if (state != nullptr) static_cast<Channel<T>*>(signal)->Close();
    }
};

template <class AnyEvent>
struct EventEnd {
    static constexpr void (*Function())(void* signal) { return End; }
    static void End(void* signal) { Access::Inside(*static_cast<AnyEvent*>(signal)).WakeAll(); }
};
template <>
struct SignalEnd<Event> : EventEnd<Event> {};
template <class T>
struct SignalEnd<ValueEvent<T>> : EventEnd<ValueEvent<T>> {};

template <>
struct SignalEnd<HeldTimeScale> {
    static constexpr void (*Function())(void* signal) { return End; }
    static void End(void* held) { static_cast<HeldTimeScale*>(held)->Release(); }
};

}  // namespace detail
}  // namespace movenext

#endif
