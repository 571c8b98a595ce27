// The waits of a snapshot. They are kept as plain records, so that holding one changes nothing in the game.
#ifndef MOVENEXT_SNAPSHOT_TAPE_HPP
#define MOVENEXT_SNAPSHOT_TAPE_HPP

#include "archive.hpp"
#include "state_copy.hpp"

namespace movenext {
namespace detail {

class Tape {
public:
    class Recorder;
    class Player;

private:
    struct Deleter {
        void operator()(Attachment* owned) const { owned->Destroy(); }
    };
    struct Pointer {
        void* target;
        Cloner::FieldName field;
    };
    // An event or a Periodic that lies outside the snapshot may be gone by the time of a restore.
    struct Watch {
        ~Watch() { in_event.Unlink(); }

        const void* original = nullptr;
        ListLink in_event;
        Watcher of_periodic;
    };
    struct KeptRaise {
        std::unique_ptr<Raised, Deleter> raised;
        CompleteRaised complete;
    };
    struct KeptItem {
        std::unique_ptr<ChannelItem, Deleter> item;
        ItemFunctions functions;
    };

    std::vector<int64_t> numbers_;
    std::vector<Coroutine> handles_;
    std::vector<WeakRef<Behaviour>> targets_;
    std::vector<ChannelState*> channels_;  // the StateCopy holds them
    std::list<Pointer> pointers_;
    std::list<Watch> watches_;
    std::vector<KeptRaise> raises_;
    std::vector<KeptItem> items_;
};

class Tape::Recorder final : public Archive {
public:
    Recorder(Tape& tape, Core& its_core, StateCopy::Capture& cloner)
        : Archive(its_core, nullptr), tape_(tape), cloner_(cloner) {}

private:
    bool Has(const char* /*key*/, bool present) override { return tape_.numbers_.push_back(present ? 1 : 0), present; }
    void OpenList(const char* /*key*/, size_t& count) override {
        tape_.numbers_.push_back(static_cast<int64_t>(count));
    }
    void Boolean(const char* key, bool& value) override { Has(key, value); }
    void Integer(const char* /*key*/, int64_t& value, int64_t /*least*/, int64_t /*most*/) override {
        tape_.numbers_.push_back(value);
    }
    void Choice(const char* key, size_t& index, Names /*names*/) override { OpenList(key, index); }
    void Handle(const char* /*key*/, Coroutine& handle) override { tape_.handles_.push_back(handle); }
    void Target(const char* /*key*/, WeakRef<Behaviour>& behaviour) override { tape_.targets_.push_back(behaviour); }
    void Reference(const char* key, void*& target, Referent referent) override;
    void Beat(const char* key, PeriodicWait*& periodic) override;
    void Event(EventState*& event, bool needed) override;
    void Channel(ChannelState*& channel, bool waits) override;
    void Raise(Raised*& raised) override;
    void Item(ChannelItem*& item) override;

    Watch& AddWatched(void* target);

    Tape& tape_;
    StateCopy::Capture& cloner_;
    CompleteRaised values_ = nullptr;
    ItemFunctions items_ = {};
};

// Its constructor copies what needs the cloner. It is played once that has finished.
class Tape::Player final : public Archive {
public:
    Player(const Tape& tape, Installation& its_installation, Cloner& cloner);

private:
    bool Has(const char* /*key*/, bool /*present*/) override { return *number_++ != 0; }
    void OpenList(const char* /*key*/, size_t& count) override { count = static_cast<size_t>(*number_++); }
    void Boolean(const char* key, bool& value) override { value = Has(key, false); }
    void Integer(const char* /*key*/, int64_t& value, int64_t /*least*/, int64_t /*most*/) override {
        value = *number_++;
    }
    void Choice(const char* key, size_t& index, Names /*names*/) override { OpenList(key, index); }
    void Handle(const char* /*key*/, Coroutine& handle) override { handle = *handle_++; }
    void Target(const char* /*key*/, WeakRef<Behaviour>& behaviour) override { behaviour = *target_++; }
    void Reference(const char* key, void*& target, Referent referent) override;
    void Beat(const char* key, PeriodicWait*& periodic) override;
    void Event(EventState*& event, bool needed) override;
    void Channel(ChannelState*& channel, bool waits) override;
    void Raise(Raised*& raised) override { raised = raises_[next_raise_++].release(); }
    void Item(ChannelItem*& item) override { item = items_[next_item_++].release(); }

    // Null if it has gone.
    void* NextWatched();

    const int64_t* number_;
    const Coroutine* handle_;
    const WeakRef<Behaviour>* target_;
    ChannelState* const* channel_;
    std::list<Pointer>::const_iterator saved_pointer_;
    std::list<Watch>::const_iterator watch_;
    std::vector<void*> pointers_;
    std::vector<std::unique_ptr<Raised, Deleter>> raises_;
    std::vector<std::unique_ptr<ChannelItem, Deleter>> items_;
    size_t next_pointer_ = 0;
    size_t next_raise_ = 0;
    size_t next_item_ = 0;
};

}  // namespace detail
}  // namespace movenext

#endif
