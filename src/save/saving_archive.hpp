// Writes a coroutine's wait to a save: its handles, its references, and the events and channels that it names.
#ifndef MOVENEXT_SAVE_SAVING_ARCHIVE_HPP
#define MOVENEXT_SAVE_SAVING_ARCHIVE_HPP

#include "game_writer.hpp"

namespace movenext {
namespace detail {

class SavingArchive final : public JsonArchive {
public:
    SavingArchive(Core& its_core, GameWriter& writer, std::function<void(size_t index)> write_part)
        : JsonArchive(its_core, nullptr), writer_(writer), write_part_(std::move(write_part)) {}

    // A woken listener that cannot be saved is given its value now, before its variable is written.
    void Prepare(const Request& request) {
        ForEachOffer(request, [this](OfferedWait& wait) {
            if (wait.Type() != WaitType::Event) return;
            auto& listener = static_cast<Listener&>(wait);
            if (listener.stage != Listener::Stage::Woken || listener.count == 0 || listener.destination == nullptr)
                return;
            if (!CanWriteRaises(listener))
                Owned<Item>(NotNull(listener.raises.Front().Copy()))->MoveTo(listener.destination);
        });
    }

    bool lost = false;  // the coroutine has lost a race, so a wait that does not listen on is left out

private:
    void Handle(const char* key, Coroutine& handle) override { Put(key, writer_.WriteHandle(handle)); }
    void Target(const char* key, WeakRef<Behaviour>& behaviour) override {
        Put(key, writer_.WritePointer(behaviour.Get()));
    }
    void Beat(const char* key, PeriodicWait*& periodic) override {
        Put(key, writer_.WriteReference(periodic, Want<Periodic>()));
    }

    void Reference(const char* key, void*& target, Referent referent) override {
        if (target == nullptr) return Put(key, nullptr);
        Put(key, writer_.WriteReference(target, WantedFor(referent)));
    }

    void Event(EventState*& event, bool /*needed*/) override { AddSignal(FindEvent(event), "Event"); }

    void Channel(Ref<ChannelState>& channel, bool /*waits*/) override {
        Document reference = FindChannel(*channel);
        if (reference.json.is_null() && HasEnded(*channel)) return Put("ended", true);
        if (reference.json.is_null() && channel->closed)
            Writer::Refuse("it has yet to use a channel that is destroyed or has no name: try in a later frame");
        AddSignal(std::move(reference), "a Channel");
    }

    void Payload(const char* key, const Item* stored, Items& /*loaded*/) override {
        if (signal->write_item != nullptr) Put(key, signal->write_item(*stored, writer_));
    }

    void Part(const Branch& branch) override {
        const size_t index = writer_.IndexOf(RecordOf(branch.coroutine));
        const Where where = writer_.where;
        if (index != GameWriter::kNotListed) write_part_(index);
        writer_.where = where;
    }

    void Simplify(Request& wait) override {
        if (const auto* const listener = wait.FindWait<Listener>()) {
            const bool woken = listener->stage == Listener::Stage::Woken;
            if (woken && listener->count == 0) return void(wait = Request(Kind::Failed, Cause::EventDestroyed));
            if (listener->stage == Listener::Stage::Waiting || CanWriteRaises(*listener)) return;
            if (listener->count <= size_t{woken} || listener->GetEvent() == nullptr) return void(wait = Request());
            Writer::Refuse(
                "raises are kept for it of an event that has no name, or whose values cannot be saved: try in a later "
                "frame");
        } else if (const auto* const beat = wait.FindWait<BeatWait>()) {
            // A Periodic that is not in the save is not changed by a load either.
            if (!beat->watcher.IsAlive() ||
                Document(writer_.FindReference(beat->periodic, Want<Periodic>())).json.is_null())
                wait = Request();
        } else if (Exchange(lost, false) && wait.FindWait<Race>() == nullptr) {
            wait = Request();
        } else if (const auto* const lifetime = wait.FindWait<Lifetime>()) {
            if (!lifetime->Alive()) return void(wait = Request());
            if (lifetime->owner->behaviour == nullptr) Writer::Refuse("it waits for the end of no Behaviour");
        } else if (const ChannelWait* const offer = ChannelWait::In(wait)) {
            Simplify(*offer, wait);
        }
    }

    // A send or a receive that has been answered needs nothing more of its channel, which may be gone.
    void Simplify(const ChannelWait& offer, Request& wait) {
        if (!FindChannel(offer.channel).json.is_null()) return;
        if (offer.sends && !static_cast<const SendWait&>(offer).item) {
            wait = Request();
        } else if (offer.sends && offer.channel.closed && !offer.Reserves()) {
            wait = Request(Kind::Failed, Cause::ChannelClosed);
        } else if (offer.sends && offer.channel.closed) {
            Writer::Refuse("it has yet to use a channel that is destroyed or has no name: try in a later frame");
        } else if (HasEnded(offer.channel)) {
            wait = Request::Owning(NotNull(New<ReceiveWait>(offer.channel, nullptr, offer.flag)));
        }
    }

    static bool HasEnded(const ChannelState& channel) { return channel.closed && channel.size == 0; }

    void Put(const char* key, Json value) {
        Document kept(std::move(value));
        At(key).swap(kept.json);
    }

    Document FindEvent(const EventState* event) {
        detail::Target target = {};
        Document reference(event != nullptr ? writer_.FindSignal(event, target) : Json());
        signal = target.address != nullptr ? target.type->signal : nullptr;
        return reference;
    }

    Document FindChannel(const ChannelState& channel) {
        detail::Target target = {};
        Document reference(channel.handles != 0 ? writer_.FindSignal(channel.handle_address, target) : Json());
        signal = target.address != nullptr ? target.type->signal : nullptr;
        const bool matches =
            signal != nullptr && signal->channel != nullptr && signal->channel(target.address) == &channel;
        return matches ? std::move(reference) : Document();
    }

    bool CanWriteRaises(const Listener& listener) {
        return !FindEvent(listener.GetEvent()).json.is_null() &&
               (signal->value == nullptr || signal->write_item != nullptr);
    }

    void AddSignal(Document reference, const std::string& what) {
        if (reference.json.is_null())
            Writer::Refuse("it waits for " + what +
                           ", which has no name: list that in a Members(keep), or give it to AddVariable");
        for (auto each = reference.json.begin(); each != reference.json.end(); ++each)
            Put(each.key().c_str(), std::move(*each));
    }

    GameWriter& writer_;
    std::function<void(size_t index)> write_part_;
};

}  // namespace detail
}  // namespace movenext

#endif
