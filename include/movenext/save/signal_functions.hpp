// How the compiled code reaches an added Event, ValueEvent or Channel.
#ifndef MOVENEXT_SAVE_SIGNAL_FUNCTIONS_HPP
#define MOVENEXT_SAVE_SIGNAL_FUNCTIONS_HPP

#include <movenext/save/functions.hpp>
#include <movenext/scheduler/waits/channel.hpp>
#include <movenext/scheduler/waits/event.hpp>

namespace movenext {
namespace detail {

// Those that do not apply are null.
struct SignalFunctions {
    EventState* (*event)(void* variable);
    ChannelState* (*channel)(void* variable);
    Wanted (*destination)();
    Datum (*write_item)(const ChannelItem& item, Writer& writer);
    ChannelItem* (*read_item)(const Datum& saved, Reader& reader);
    // For a ValueEvent whose values can be saved.
    Datum (*write_raised)(const Raised& raised, Writer& writer);
    Raised* (*read_raised)(const Datum& saved, Reader& reader);
};

// What has been read for a channel, and is not in it yet.
struct ChannelContents {
    ~ChannelContents();
    // Exchanges its items for the channel's.
    void Install();

    ChannelState* channel = nullptr;
    List<ChannelItem> items;
    size_t size = 0;
    size_t reserved = 0;  // by the receivers that have been read
    bool closed = false;
};

Datum WriteSignal(void* variable, const SignalFunctions& functions, Writer& writer);
// Null for an event.
ChannelContents* ReadSignal(void* variable, const SignalFunctions& functions, const Datum& saved, Reader& reader);

}  // namespace detail
}  // namespace movenext

#endif
