// Codecs for the scheduler's own values: handles, waits, events, channels and held time scales.
#ifndef MOVENEXT_SAVE_WAITS_HPP
#define MOVENEXT_SAVE_WAITS_HPP

#include <movenext/save/pointers.hpp>
#include <movenext/scheduler/waits/periodic.hpp>
#include <movenext/scheduler/waits/polled.hpp>
#include <movenext/scheduler/waits/timed.hpp>
#include <movenext/snapshot/game_cloner.hpp>

namespace movenext {
namespace detail {

template <>
struct Codec<Coroutine> : WholeCodec<Coroutine> {
    static std::string Kind() { return "Coroutine"; }
    static Json Write(const Coroutine& handle, Writer& writer) { return writer.WriteHandle(handle); }
    static Coroutine First(const Json& saved, Reader& reader) { return reader.ReadHandle(saved); }
};

// The waits that are plain values.
inline const char* WaitName(TypeList<WaitForSeconds> /*wait*/) { return "WaitForSeconds"; }
inline const char* WaitName(TypeList<WaitForMilliseconds> /*wait*/) { return "WaitForMilliseconds"; }
inline const char* WaitName(TypeList<WaitForSecondsRealtime> /*wait*/) { return "WaitForSecondsRealtime"; }
inline const char* WaitName(TypeList<WaitForFrames> /*wait*/) { return "WaitForFrames"; }
inline const char* WaitName(TypeList<WaitForFixedUpdate> /*wait*/) { return "WaitForFixedUpdate"; }
inline const char* WaitName(TypeList<WaitForEndOfFrame> /*wait*/) { return "WaitForEndOfFrame"; }

template <class T>
using PlainWait = decltype(detail::WaitName(TypeList<T>()));

inline Nanoseconds AsLength(const Json& saved) { return AsBetween(saved, kNotANumber, kNever); }

// A wait that holds a length.
template <class T>
struct Codec<T, typename enable_if<Has<PlainWait, T>::value && !is_empty<T>::value>::type> : WholeCodec<T> {
    static std::string Kind() { return WaitName(TypeList<T>()); }
    static Json Write(const T& wait, Writer& /*writer*/) { return Access::Inside(wait); }
    static T First(const Json& saved, Reader& /*reader*/) {
        T wait(1);
        Access::Inside(wait) = AsLength(saved);
        return wait;
    }
};

template <class T>
struct Codec<T, typename enable_if<Has<PlainWait, T>::value && is_empty<T>::value>::type> : WholeCodec<T> {
    static std::string Kind() { return WaitName(TypeList<T>()); }
    static Json Write(const T& /*wait*/, Writer& /*writer*/) { return {}; }
    static T First(const Json& /*saved*/, Reader& /*reader*/) { return {}; }
};

template <>
struct Codec<Periodic> : WholeCodec<Periodic> {
    static std::string Kind() { return "Periodic"; }
    static Json Write(const Periodic& periodic, Writer& writer);
    static Periodic First(const Json& saved, Reader& reader);
};

template <>
struct Codec<HeldTimeScale> : FilledCodec<HeldTimeScale> {
    static std::string Kind() { return "HeldTimeScale"; }
    static Json Write(const HeldTimeScale& held, Writer& writer);
    static void Complete(HeldTimeScale& held, const Json& saved, Reader& reader);
};

template <class AnyItem>
struct ItemCodec {
    static Json Write(const Item& item, Writer& writer) { return WriteValue(AnyItem::In(item), writer); }

    static void Read(Items& to, const Json& saved, Reader& reader) {
        Item& item = *NotNull(AnyItem::Make(Codec<typename AnyItem::Value>::First(saved, reader)));
        to.PushBack(item);
        CompleteValue(AnyItem::In(item), saved, reader);
    }
};

// An event has no state but its waiters, which are saved with their coroutines.
template <class AnyEvent>
struct EventCodec : FilledCodec<AnyEvent> {
    static Json Write(const AnyEvent& /*event*/, Writer& /*writer*/) { return {}; }
    static void Complete(AnyEvent& /*event*/, const Json& /*saved*/, Reader& /*reader*/) {}
    static EventState* EventIn(void* event) { return &Access::Inside(*static_cast<AnyEvent*>(event)); }
};

template <>
struct Codec<Event> : EventCodec<Event> {
    static std::string Kind() { return "Event"; }
    static constexpr SignalType Signal() { return {EventIn, nullptr, nullptr, nullptr, nullptr}; }
};

// The event's values need be saveable only while raises are kept for a routine.
template <class T>
struct Codec<ValueEvent<T>> : EventCodec<ValueEvent<T>> {
    static std::string Kind() { return "ValueEvent"; }
    static constexpr SignalType Signal() { return Signal(BoolConstant<Codec<T>::kFlaw == Flaw::NoFlaw>()); }

private:
    static constexpr SignalType Signal(false_type /*has_saveable_values*/) {
        return {Codec::EventIn, nullptr, Want<T>, nullptr, nullptr};
    }
    static constexpr SignalType Signal(true_type /*has_saveable_values*/) {
        return {Codec::EventIn, nullptr, Want<T>, ItemCodec<RaiseOf<T>>::Write, ItemCodec<RaiseOf<T>>::Read};
    }
};

Json WriteChannel(ChannelState& channel, const SignalType& type, Writer& writer);

template <class T>
struct Codec<Channel<T>> : FilledCodec<Channel<T>, Codec<T>::kFlaw> {
    static std::string Kind() { return "Channel of " + Codec<T>::Kind(); }
    static Json Write(Channel<T>& channel, Writer& writer) {
        return WriteChannel(*StateOf(&channel), Signal(), writer);
    }

    // A channel that the program has built keeps its capacity, so that a patch can change that.
    static void Complete(Channel<T>& channel, const Json& saved, Reader& reader) {
        const Json* const capacity = reader.journal == nullptr ? Find(saved, "capacity") : nullptr;
        if (capacity != nullptr) Access::Inside(channel).capacity = AsIndex(*capacity, ~size_t{0});
        reader.ReadChannel(*StateOf(&channel), saved, Signal());
    }

    template <class Same = T, Require<Codec<Same>::kFlaw == Flaw::NoFlaw> = 0>
    static constexpr SignalType Signal() {
        return {nullptr, StateOf, Want<T>, ItemCodec<ChannelItemOf<T>>::Write, ItemCodec<ChannelItemOf<T>>::Read};
    }

private:
    static ChannelState* StateOf(void* channel) {
        return NotNull(Access::Inside(*static_cast<Channel<T>*>(channel)).Make());
    }
};

}  // namespace detail
}  // namespace movenext

#endif
