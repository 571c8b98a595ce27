// The waits for an event, for a channel, and for an owner's destruction.
#ifndef MOVENEXT_SAVE_SIGNAL_WAITS_HPP
#define MOVENEXT_SAVE_SIGNAL_WAITS_HPP

#include <movenext/save/path_reader.hpp>
#include <movenext/save/path_writer.hpp>
#include <movenext/save/signal_functions.hpp>
#include <movenext/scheduler/waits/periodic.hpp>

namespace movenext {
namespace detail {

class SignalWaitWriter {
public:
    explicit SignalWaitWriter(PathWriter& writer);

    // Before anything is written. If the raise that has woken a coroutine cannot be saved, this delivers its value now.
    void Prepare(const Request& request) const;
    // With its key; Absent if it is none of these waits.
    Datum Write(const Request& request);
    // The waits that the race holds for parts that have ended.
    Datum WriteHeld(const Race& race);

private:
    using Variable = std::pair<const std::string, KnownVariable>;

    const Variable& Find(const void* event_or_channel, const Wait& wait) const;
    bool CanWriteRaises(const Listener& listener) const;
    Datum WriteListener(const Listener& listener);
    Datum WriteBeat(const BeatWait& beat);
    Datum WriteSend(const SendWait& wait);
    Datum WriteReceive(const ReceiveWait& wait);

    PathWriter& writer_;
    std::map<const void*, const Variable*> signals_;
};

class SignalWaitReader {
public:
    SignalWaitReader(PathReader& reader, const Core& core) : reader_(reader), core_(core) {}

    void NoteChannel(ChannelContents& contents) { contents_[contents.channel] = &contents; }
    // False if the coroutine has none of these waits.
    bool Read(const Datum& coroutine, bool woken, Request& request);
    // A beat, or a listener that no longer waits, if `saved` has one.
    void ReadOffer(const Datum& saved, Request& request);
    void ReadHeld(const Datum& saved, Race& race);

    void InstallChannels();
    // A patch may have raised a channel's capacity, or stopped a receiver that had an item reserved.
    void WakeWaiters();

private:
    const KnownVariable& Find(const Datum& saved, bool channel) const;
    Request ReadEvent(const Datum& saved, bool waits);
    Request ReadSend(const Datum& saved, bool woken);
    Request ReadReceive(const Datum& saved, ReceiveWait::Stage stage);
    Request ReadDestruction(const Datum& saved);

    PathReader& reader_;
    const Core& core_;
    std::map<const ChannelState*, ChannelContents*> contents_;
};

}  // namespace detail
}  // namespace movenext

#endif
