// Reads a coroutine's wait from a save: its handles, its references, and the events and channels that it names.
#ifndef MOVENEXT_SAVE_LOADING_ARCHIVE_HPP
#define MOVENEXT_SAVE_LOADING_ARCHIVE_HPP

#include "game_reader.hpp"

namespace movenext {
namespace detail {

class LoadingArchive final : public JsonArchive {
public:
    LoadingArchive(Installation& its_installation, GameReader& reader, std::function<void(size_t index)> read_part)
        : JsonArchive(its_installation.core, &its_installation), reader_(reader), read_part_(std::move(read_part)) {}

private:
    void Handle(const char* key, Coroutine& handle) override {
        const Json& saved = At(key);
        handle = reader_.ReadHandle(saved);
        if (key != nullptr && std::strcmp(key, "coroutine") == 0) last_part_ = Find(saved, "coroutine");
    }
    void Part(const Branch& branch) override {
        if (!branch.coroutine.IsDone()) read_part_(AsIndex(*last_part_, reader_.coroutines.size()));
    }
    void Target(const char* key, WeakRef<Behaviour>& behaviour) override {
        behaviour = reader_.ReadPointer<Behaviour>(At(key));
    }
    void Beat(const char* key, PeriodicWait*& periodic) override {
        auto* const loaded = reader_.ReadPointer<Periodic>(At(key));
        periodic = loaded != nullptr ? &Access::Inside(*loaded) : nullptr;
    }

    void Reference(const char* key, void*& target, Referent referent) override {
        const Json& saved = At(key);
        if (saved.is_null()) return;
        if (referent == Referent::Value && (signal == nullptr || signal->value == nullptr))
            RefuseOutdated(Innermost(), "carries no value");
        target = reader_.ReadReference(saved, WantedFor(referent));
    }

    void Event(EventState*& event, bool /*needed*/) override {
        void* const found = FindSignal(false);
        event = signal->event(found);
    }

    void Channel(Ref<ChannelState>& channel, bool /*waits*/) override {
        signal = nullptr;
        if (detail::Flag(Innermost(), "ended")) {
            movenext::Channel<bool> ended;  // which its end closes
            channel = Ref<ChannelState>(*NotNull(Access::Inside(ended).Make()));
            return;
        }
        void* const found = FindSignal(true);
        if (Innermost().contains("received")) Expect(!Member(Innermost(), "into").is_null(), Innermost(), "a receive");
        channel = Ref<ChannelState>(*signal->channel(found));
    }

    void Payload(const char* key, const Item* /*stored*/, Items& loaded) override {
        if (signal == nullptr) RefuseDamaged("an item is sent to no channel");
        if (signal->value == nullptr) return loaded.PushBack(*NotNull(New<EmptyItem>()));
        if (signal->read_item == nullptr) RefuseOutdated(Innermost(), "has a value that cannot be loaded");
        reader_.ReadWhole([&] { signal->read_item(loaded, At(key), reader_); });
    }

    void* FindSignal(bool is_channel) {
        const detail::Target target = reader_.ReadPlace(Innermost(), nullptr);
        signal = target.address != nullptr ? target.type->signal : nullptr;
        if (signal == nullptr || (signal->channel != nullptr) != is_channel)
            RefuseOutdated(Innermost(), "cannot be waited for");
        return target.address;
    }

    GameReader& reader_;
    std::function<void(size_t index)> read_part_;
    const Json* last_part_ = nullptr;
};

}  // namespace detail
}  // namespace movenext

#endif
