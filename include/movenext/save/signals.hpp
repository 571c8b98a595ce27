// Events and channels as added variables. Their waiters are saved with the coroutines.
#ifndef MOVENEXT_SAVE_SIGNALS_HPP
#define MOVENEXT_SAVE_SIGNALS_HPP

#include <movenext/save/signal_functions.hpp>
#include <movenext/save/variable.hpp>

namespace movenext {
namespace detail {

template <class Signal, class Derived>
struct SignalCodec {
    MOVENEXT_DETAIL_PER_MODULE static const VariableFunctions& Functions() {
        static const SignalFunctions signal = Derived::Describe();
        static const VariableFunctions functions = {Derived::Kind, Locate, FindInside, Write,
                                                    Read,          Swap,   Destroy,    &signal};
        return functions;
    }
    static EventState* EventIn(void* variable) { return &Access::Inside(*static_cast<Signal*>(variable)); }

private:
    static Target Locate(void* variable) { return TargetOf(*static_cast<Signal*>(variable)); }
    static const std::string* FindInside(const void* /*variable*/, const Addresses& /*all*/) { return nullptr; }
    static Datum Write(const void* variable, Writer& writer) {
        return WriteSignal(const_cast<void*>(variable), *Functions().signal, writer);
    }
    static void* Read(const void* variable, const Datum& saved, Reader& reader) {
        return ReadSignal(const_cast<void*>(variable), *Functions().signal, saved, reader);
    }
    static void Swap(void* /*variable*/, void* /*loaded*/) {}  // a channel's items go in when its old waiters have gone
    static void Destroy(void* loaded) { delete static_cast<ChannelContents*>(loaded); }
};

template <>
class VariableCodec<Event> : public SignalCodec<Event, VariableCodec<Event>> {
public:
    static std::string Kind() { return "Event"; }
    static SignalFunctions Describe() { return {EventIn, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr}; }
};

template <class T>
class VariableCodec<ValueEvent<T>> : public SignalCodec<ValueEvent<T>, VariableCodec<ValueEvent<T>>> {
public:
    static std::string Kind() { return "ValueEvent"; }
    static SignalFunctions Describe() { return Describe(BoolConstant<Codec<T>::kFlaw == Flawless::kFlaw>()); }

private:
    static SignalFunctions Describe(false_type /*has_saveable_values*/) {
        return {VariableCodec::EventIn, nullptr, Want<T>, nullptr, nullptr, nullptr, nullptr};
    }
    static SignalFunctions Describe(true_type /*has_saveable_values*/) {
        return {VariableCodec::EventIn, nullptr, Want<T>, nullptr, nullptr, WriteRaised, ReadRaised};
    }
    static Datum WriteRaised(const Raised& raised, Writer& writer) {
        return Codec<T>::Write(static_cast<const RaisedValue<T>&>(raised).value, writer);
    }
    static Raised* ReadRaised(const Datum& saved, Reader& reader) {
        return NotNull(New<RaisedValue<T>>(Codec<T>::Read(saved, reader)));
    }
};

template <class T>
class VariableCodec<Channel<T>> : public SignalCodec<Channel<T>, VariableCodec<Channel<T>>> {
public:
    static std::string Kind() { return "Channel of " + Item::Kind(); }
    static SignalFunctions Describe() { return {nullptr, StateOf, Want<T>, WriteItem, ReadItem, nullptr, nullptr}; }

private:
    using Item = Codec<T>;
    static_assert(sizeof(RequireSaveable<Channel<T>, Item::kFlaw>) != 0, "");

    static ChannelState* StateOf(void* variable) {
        return NotNull(Access::Inside(*static_cast<Channel<T>*>(variable)).Make(SureCopyOf<T>(Rank<1>())));
    }
    static Datum WriteItem(const ChannelItem& item, Writer& writer) {
        return Item::Write(static_cast<const ChannelItemOf<T>&>(item).value, writer);
    }
    static ChannelItem* ReadItem(const Datum& saved, Reader& reader) {
        return NotNull(New<ChannelItemOf<T>>(Item::Read(saved, reader), Rank<0>()));
    }
};

}  // namespace detail
}  // namespace movenext

#endif
