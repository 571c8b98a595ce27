#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <movenext/save/names.hpp>
#include <movenext/save/signal_waits.hpp>
#include <movenext/scheduler/owners/weak_ref.hpp>

namespace movenext {
namespace detail {

SignalWaitWriter::SignalWaitWriter(PathWriter& writer) : writer_(writer) {
    for (const Variable& each : writer.catalog.variables) {
        const SignalFunctions* const signal = each.second.functions->signal;
        if (signal != nullptr && signal->event != nullptr) signals_[signal->event(each.second.target.address)] = &each;
        if (signal != nullptr && signal->channel != nullptr)
            signals_[signal->channel(each.second.target.address)] = &each;
    }
}

const SignalWaitWriter::Variable& SignalWaitWriter::Find(const void* event_or_channel, const Wait& wait) const {
    const auto found = signals_.find(event_or_channel);
    if (found != signals_.end()) return *found->second;
    if (wait.Type() != WaitType::Event && static_cast<const ChannelWait&>(wait).channel.closed) {
        Writer::Refuse(std::string(wait.Type() == WaitType::Send ? "it has yet to put an item in"
                                                                 : "it has yet to take an item from") +
                       " a channel that is destroyed or has no name: try in a later frame");
    }
    Writer::Refuse(std::string("it waits for ") + wait.Describe().name +
                   ", which has no name: give that to AddVariable, or list it as a member of an added class");
}

Datum SignalWaitWriter::Write(const Request& request) {
    if (const auto* listener = request.FindWait<Listener>()) return WriteListener(*listener);
    if (const auto* beat = request.FindWait<BeatWait>()) return WriteBeat(*beat);
    if (const auto* send = request.FindWait<SendWait>()) {
        // One that has been answered needs nothing more of its channel, which may be gone.
        const bool unnamed = signals_.count(&send->channel) == 0;
        if (unnamed && send->item == nullptr) return {};
        if (unnamed && send->channel.closed && !send->Reserves())
            return {"fails", NameIn(kCauseNames, Cause::ChannelClosed)};
        return {"send", WriteSend(*send)};
    }
    if (const auto* receive = request.FindWait<ReceiveWait>()) return {"receive", WriteReceive(*receive)};
    if (const auto* life = request.FindWait<Life>()) {
        if (!life->Alive()) return {};
        if (life->owner->behaviour == nullptr) Writer::Refuse("it waits for the end of no Behaviour");
        return {"destruction", writer_.WritePointer(life->owner->behaviour)};
    }
    return {};
}

bool SignalWaitWriter::CanWriteRaises(const Listener& listener) const {
    const auto event = signals_.find(listener.GetEvent());
    if (event == signals_.end()) return false;
    const SignalFunctions& signal = *event->second->second.functions->signal;
    return signal.destination == nullptr || signal.write_raised != nullptr;
}

void SignalWaitWriter::Prepare(const Request& request) const {
    ForEachOffer(request, [this](OfferedWait& wait) {
        if (wait.Type() != WaitType::Event) return;
        const auto& listener = static_cast<const Listener&>(wait);
        if (listener.stage != Listener::Stage::Woken || listener.count == 0 || listener.destination == nullptr) return;
        if (!CanWriteRaises(listener)) listener.raises.Front().AssignTo(listener.destination);
    });
}

// One that no longer waits only listens for further raises, so its event need not have a name.
Datum SignalWaitWriter::WriteListener(const Listener& listener) {
    const bool woken = listener.stage == Listener::Stage::Woken;
    if (woken && listener.count == 0) return {"fails", NameIn(kCauseNames, Cause::EventDestroyed)};
    if (listener.stage != Listener::Stage::Waiting && !CanWriteRaises(listener)) {
        if (listener.count <= size_t{woken} || listener.GetEvent() == nullptr) return {};
        Writer::Refuse(
            "raises are kept for it of an event that has no name, or whose values cannot be saved: try in a later "
            "frame");
    }
    const Variable& event = Find(listener.GetEvent(), listener);
    const SignalFunctions& signal = *event.second.functions->signal;
    const Datum raises = listener.count != 0 ? writer_.List(listener.count) : Datum();
    size_t next = 0;
    for (const Raised& raised : const_cast<Listener&>(listener).raises) {
        const bool has_value = signal.write_raised != nullptr;
        raises[next++] = writer_.Object(
            {{"age", Datum::Natural((std::min)(listener.waiter->GetCore().runner.last_raise - raised.order,
                                               uint64_t{0xFFFFFFFF}))},
             {"value", has_value ? signal.write_raised(raised, writer_) : Datum()}});
    }
    const bool has_variable = listener.stage != Listener::Stage::Withdrawn && listener.destination != nullptr;
    return {"event",
            writer_.Object(
                {{"into", has_variable ? writer_.WriteReference(listener.destination, signal.destination()) : Datum()},
                 {"raises", raises},
                 {"variable", Datum::Text(event.first)},
                 {"woken", FlagIf(woken)}})};
}

// A Periodic that is not in the save is not changed by a load either, so nothing need be kept for it.
Datum SignalWaitWriter::WriteBeat(const BeatWait& beat) try {
    if (!beat.watcher.IsAlive()) return {};
    const Datum periodic = writer_.WritePointer(static_cast<Periodic*>(static_cast<void*>(beat.periodic)));
    return {"beat", writer_.Object({{"due", Datum::Integer(beat.due)}, {"periodic", periodic}})};
} catch (const Error&) {
    return {};
}

Datum SignalWaitWriter::WriteSend(const SendWait& wait) {
    const Variable& channel = Find(&wait.channel, wait);
    const SignalFunctions& signal = *channel.second.functions->signal;
    return writer_.Object(
        {{"item", wait.item != nullptr ? signal.write_item(*wait.item, writer_) : Datum()},
         {"origin", wait.variable != nullptr ? writer_.WriteReference(wait.variable, signal.destination()) : Datum()},
         {"reserved", FlagIf(wait.Reserves())},
         {"sent", wait.flag != nullptr ? writer_.WritePointer(wait.flag) : Datum()},
         {"variable", Datum::Text(channel.first)}});
}

Datum SignalWaitWriter::WriteReceive(const ReceiveWait& wait) {
    if (signals_.count(&wait.channel) == 0 && wait.channel.closed && wait.channel.size == 0) {
        return writer_.Object({{"ended", Datum::Boolean(true)}, {"received", writer_.WritePointer(wait.flag)}});
    }
    const Variable& channel = Find(&wait.channel, wait);
    const Datum into = writer_.WriteReference(wait.variable, channel.second.functions->signal->destination());
    return writer_.Object({{"into", into},
                           {"invited", FlagIf(wait.stage == ChannelWait::Stage::Invited)},
                           {"received", writer_.WritePointer(wait.flag)},
                           {"reserved", FlagIf(wait.stage == ChannelWait::Stage::Reserved)},
                           {"variable", Datum::Text(channel.first)}});
}

Datum SignalWaitWriter::WriteHeld(const Race& race) {
    std::vector<Datum> held;
    for (const OfferedWait& each : const_cast<Race&>(race).held) {
        if (each.Type() == WaitType::Receive) held.push_back(WriteReceive(static_cast<const ReceiveWait&>(each)));
        if (each.Type() == WaitType::Send)
            held.push_back(writer_.Object({{"send", WriteSend(static_cast<const SendWait&>(each))}}));
        if (each.Type() == WaitType::Beat)
            held.push_back(writer_.Object({WriteBeat(static_cast<const BeatWait&>(each))}));
        if (each.Type() == WaitType::Event)
            held.push_back(writer_.Object({WriteListener(static_cast<const Listener&>(each))}));
    }
    if (held.empty()) return {};
    const Datum saved = writer_.List(held.size());
    for (size_t i = 0; i < held.size(); ++i) saved[i] = held[i];
    return saved;
}

bool SignalWaitReader::Read(const Datum& coroutine, bool woken, Request& request) {
    using Stage = ChannelWait::Stage;
    if (const Datum* send = coroutine.Find("send")) {
        request = ReadSend(*send, woken);
    } else if (const Datum* receive = coroutine.Find("receive")) {
        const bool reserved = woken && Flag(*receive, "reserved");
        request = ReadReceive(*receive, reserved                             ? Stage::Reserved
                                        : woken && Flag(*receive, "invited") ? Stage::Invited
                                                                             : Stage::Waiting);
    } else if (const Datum* event = coroutine.Find("event")) {
        request = ReadEvent(*event, !woken);
    } else if (!woken && coroutine.Find("destruction") != nullptr) {
        request = ReadDestruction(Member(coroutine, "destruction"));
    } else {
        return false;
    }
    return true;
}

const KnownVariable& SignalWaitReader::Find(const Datum& saved, bool channel) const {
    const KnownVariable& variable = reader_.VariableNamedBy(saved).second;
    const SignalFunctions* const signal = variable.functions->signal;
    if (signal == nullptr || (signal->channel != nullptr) != channel) Outdated(saved, "cannot be waited for");
    return variable;
}

void SignalWaitReader::ReadOffer(const Datum& saved, Request& request) {
    if (const Datum* event = saved.Find("event")) {
        request = ReadEvent(*event, false);
    } else if (const Datum* beat = saved.Find("beat")) {
        auto* const periodic = reader_.ReadPointer<Periodic>(Member(*beat, "periodic"));
        const Nanoseconds due = AsBetween(Member(*beat, "due"), 0, kNever);
        request =
            Request::Owning(NotNull(New<BeatWait>(periodic != nullptr ? &Access::Inside(*periodic) : nullptr, due)));
    }
}

Request SignalWaitReader::ReadEvent(const Datum& saved, bool waits) {
    const KnownVariable& variable = Find(saved, false);
    const SignalFunctions& signal = *variable.functions->signal;
    const Datum* const into = saved.Find("into");
    if (into != nullptr && signal.destination == nullptr) Outdated(saved, "carries no value");
    void* const destination = into != nullptr ? reader_.ReadReference(*into, signal.destination()) : nullptr;
    Listener* const listener = NotNull(New<Listener>(signal.event(variable.target.address), destination));
    Request request = Request::Owning(listener);
    if (waits) return request;
    listener->stage = Flag(saved, "woken") ? Listener::Stage::Woken : Listener::Stage::Withdrawn;
    if (Flag(saved, "woken") && AsList(Member(saved, "raises")).Size() == 0) Damaged("a waiter is woken by no raise");
    if (saved.Find("raises") == nullptr) return request;
    if (signal.destination != nullptr && signal.read_raised == nullptr)
        Outdated(saved, "has values that cannot be loaded");
    for (const Datum& each : AsList(Member(saved, "raises"))) {
        const auto age = static_cast<uint64_t>(AsBetween(Member(each, "age"), 0, 0xFFFFFFFF));
        Raised* const raised = signal.read_raised != nullptr ? signal.read_raised(Member(each, "value"), reader_)
                                                             : NotNull<Raised>(New<RaisedSignal>());
        raised->order = core_.runner.last_raise - age;
        listener->raises.PushBack(*raised);
        ++listener->count;
    }
    return request;
}

Request SignalWaitReader::ReadSend(const Datum& saved, bool woken) {
    const KnownVariable& variable = Find(saved, true);
    const SignalFunctions& signal = *variable.functions->signal;
    SendWait* const wait = NotNull(New<SendWait>(*signal.channel(variable.target.address), nullptr, nullptr, nullptr));
    Request request = Request::Owning(wait);
    if (const Datum* origin = saved.Find("origin"))
        wait->variable = reader_.ReadReference(*origin, signal.destination());
    if (const Datum* sent = saved.Find("sent")) wait->flag = reader_.ReadPointer<bool>(*sent);
    if (woken && saved.Find("item") == nullptr) {
        wait->stage_to_restore = ChannelWait::Stage::Done;
        return request;
    }
    wait->item = signal.read_item(Member(saved, "item"), reader_);
    if (woken && Flag(saved, "reserved")) wait->stage_to_restore = ChannelWait::Stage::Reserved;
    return request;
}

Request SignalWaitReader::ReadReceive(const Datum& saved, ChannelWait::Stage stage) {
    if (Flag(saved, "ended") && stage == ChannelWait::Stage::Waiting) {
        Channel<bool> ended;  // which its end closes
        ChannelState& state = *NotNull(Access::Inside(ended).Make(nullptr));
        return Request::Owning(
            NotNull(New<ReceiveWait>(state, nullptr, reader_.ReadPointer<bool>(Member(saved, "received")))));
    }
    const KnownVariable& variable = Find(saved, true);
    const SignalFunctions& signal = *variable.functions->signal;
    ChannelState& channel = *signal.channel(variable.target.address);
    if (stage == ChannelWait::Stage::Reserved || stage == ChannelWait::Stage::Held) {
        const auto contents = contents_.find(&channel);
        if (contents == contents_.end() || ++contents->second->reserved > contents->second->size) {
            Damaged("more of a channel's items are reserved than it has");
        }
    }
    void* const into = reader_.ReadReference(Member(saved, "into"), signal.destination());
    ReceiveWait* const wait =
        NotNull(New<ReceiveWait>(channel, into, reader_.ReadPointer<bool>(Member(saved, "received"))));
    wait->stage_to_restore = stage;
    return Request::Owning(wait);
}

Request SignalWaitReader::ReadDestruction(const Datum& saved) {
    return Request::Owning(Life::Of(reader_.ReadTarget<Behaviour>(saved)));
}

void SignalWaitReader::ReadHeld(const Datum& saved, Race& race) {
    for (const Datum& each : AsList(saved)) {
        Request reference;
        if (each.Find("received") != nullptr) {
            reference =
                ReadReceive(each, race.kind == RaceKind::All ? ChannelWait::Stage::Held : ChannelWait::Stage::Reserved);
        } else if (const Datum* send = each.Find("send")) {
            reference = ReadSend(*send, true);
            if (reference.FindWait<SendWait>()->stage_to_restore != ChannelWait::Stage::Reserved)
                Damaged("a race holds a send that has no room");
        } else {
            ReadOffer(each, reference);
        }
        if (reference.GetWait() != nullptr) race.Hold(*reference.GetWait()->AsOffer());
    }
}

void SignalWaitReader::InstallChannels() {
    for (const auto& each : contents_) each.second->Install();
}

void SignalWaitReader::WakeWaiters() {
    for (const auto& each : contents_) each.second->channel->WakeWaiters();
}

}  // namespace detail
}  // namespace movenext

#endif
