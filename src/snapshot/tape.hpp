// The waits of a snapshot. They are kept as plain records, so that holding a snapshot changes nothing in the game.
#ifndef MOVENEXT_SNAPSHOT_TAPE_HPP
#define MOVENEXT_SNAPSHOT_TAPE_HPP

#include "archive.hpp"
#include "state_copy.hpp"

namespace movenext {
namespace detail {

struct Tape {
    template <class T>
    struct Track {
        std::vector<T> values;
        size_t next = 0;  // the index of the next value to play
    };

    // An event or a Periodic that lies outside the snapshot may be gone by the time of a restore, and so is watched.
    struct Pointer {
        ~Pointer() { in_event.Unlink(); }

        const void* original = nullptr;
        void* target = nullptr;    // in the snapshot, if the original was copied
        void* restored = nullptr;  // during a restore
        Cloner::FieldName field = {};
        ListLink in_event;
        Watcher of_periodic;
    };

    Track<int64_t> numbers;
    Track<Coroutine> handles;
    Track<WeakRef<Behaviour>> targets;
    Track<ChannelState*> channels;  // the StateCopy holds them
    std::list<Pointer> pointers;
    Items items;
    std::vector<ItemFunctions> item_functions;  // for each item
};

class TapeArchive final : public Archive {
public:
    // Records onto the tape.
    TapeArchive(Tape& tape, Core& its_core, StateCopy::Capture& capture)
        : Archive(its_core, nullptr), tape_(tape), capture_(&capture) {}
    // Plays the tape. This gives the cloner the tape's pointers and items, so call the cloner's Finish() before any
    // Transfer.
    TapeArchive(Tape& tape, Installation& its_installation, Cloner& cloner);

private:
    template <class T>
    void Pass(Tape::Track<T>& track, T& value) const {
        IsLoading() ? void(value = track.values[track.next++]) : track.values.push_back(value);
    }

    template <class Number>
    Number PassNumber(Number value) const {
        auto wide = static_cast<int64_t>(value);
        Pass(tape_.numbers, wide);
        return static_cast<Number>(wide);
    }

    bool Has(const char* /*key*/, bool present) override { return PassNumber(present); }
    void OpenList(const char* /*key*/, size_t& count) override { count = PassNumber(count); }
    void Boolean(const char* /*key*/, bool& value) override { value = PassNumber(value); }
    void Integer(const char* /*key*/, int64_t& value, int64_t /*least*/, int64_t /*most*/) override {
        Pass(tape_.numbers, value);
    }
    void Choice(const char* /*key*/, size_t& index, Names /*names*/) override { index = PassNumber(index); }
    void Handle(const char* /*key*/, Coroutine& handle) override { Pass(tape_.handles, handle); }
    void Target(const char* /*key*/, WeakRef<Behaviour>& behaviour) override { Pass(tape_.targets, behaviour); }
    void Reference(const char* /*key*/, void*& target, Referent /*referent*/) override {
        target = PassPointer(target).restored;
    }
    void Beat(const char* key, PeriodicWait*& periodic) override;
    void Event(EventState*& event, bool needed) override;
    void Channel(Ref<ChannelState>& channel, bool waits) override;
    void Payload(const char* key, const Item* stored, Items& loaded) override;

    Tape::Pointer& PassPointer(void* target);

    Tape& tape_;
    StateCopy::Capture* const capture_ = nullptr;
    ItemFunctions functions_ = {};  // of the last event or channel that was recorded
    std::list<Tape::Pointer>::iterator next_pointer_;
    DetachedItems restored_items_;
};

}  // namespace detail
}  // namespace movenext

#endif
