// One Transfer function says what each part of a scheduler consists of. An archive decides what becomes of that: it is
// recorded for a snapshot, played back in a restore, written to a save, or read from one.
#ifndef MOVENEXT_SNAPSHOT_ARCHIVE_HPP
#define MOVENEXT_SNAPSHOT_ARCHIVE_HPP

#include <movenext/scheduler/waits/periodic.hpp>
#include "../scheduler/owners/graceful.hpp"
#include "installation.hpp"

namespace movenext {
namespace detail {

// Each call stores a value under a key, or loads it from there. An element of a list has a null key.
class Archive {
public:
    // What a reference leads to. A Value has the item type of the last event or channel.
    enum class Referent : uint8_t { Index, Int, Flag, Value };

    struct Names {
        template <size_t Count>
        Names(const char* const (&all)[Count]) : first(all), count(Count) {}

        const char* const* first;
        size_t count;
    };

    bool IsLoading() const { return installation != nullptr; }

    // For a value that may be left out. When storing, `present` is the answer.
    virtual bool Has(const char* key, bool present) = 0;
    virtual void Open(const char* /*key*/) {}
    virtual void OpenList(const char* key, size_t& count) = 0;
    virtual void Close() {}

    virtual void Boolean(const char* key, bool& value) = 0;
    // If `least` is -1, a value of -1 stands for none.
    virtual void Integer(const char* key, int64_t& value, int64_t least, int64_t most) = 0;
    virtual void Choice(const char* key, size_t& index, Names names) = 0;
    virtual void Handle(const char* key, Coroutine& handle) = 0;
    virtual void Reference(const char* key, void*& target, Referent referent) = 0;
    virtual void Beat(const char* key, PeriodicWait*& periodic) = 0;
    virtual void Target(const char* key, WeakRef<Behaviour>& behaviour) = 0;

    // These two add their keys to the open object. `event` is null if the event is gone, which is an error if it is
    // `needed`.
    virtual void Event(EventState*& event, bool needed) = 0;
    virtual void Channel(Ref<ChannelState>& channel, bool waits) = 0;
    // A raise of the last event, or an item of the last channel. `stored` is null when loading.
    virtual void Payload(const char* key, const Item* stored, Items& loaded) = 0;

    // The coroutine of a race's part. A save has it inside its waiter, whose variables it may refer to.
    virtual void Part(const Branch& /*branch*/) {}

    // An archive that cannot name what the wait is for may store a simpler one that does the same.
    virtual void Simplify(Request& /*wait*/) {}

    // A bool that is stored only if it is true.
    void Flag(const char* key, bool& value) { Has(key, value) ? Boolean(key, value) : void(value = false); }

    template <class Number>
    void Count(const char* key, Number& value, int64_t most) {
        auto wide = static_cast<int64_t>(value);
        Integer(key, wide, 0, most);
        value = static_cast<Number>(wide);
    }

    template <class Enum>
    void Name(const char* key, Enum& value, Names names) {
        auto index = static_cast<size_t>(value);
        Choice(key, index, names);
        value = static_cast<Enum>(index);
    }

    Core& core;
    Installation* const installation;  // null when storing

protected:
    Archive(Core& its_core, Installation* its_installation) : core(its_core), installation(its_installation) {}
    ~Archive() = default;
};

// clang-format off
#define MOVENEXT_DETAIL_CAUSE(name, text) #name,
constexpr const char* kCauseNames[] = {MOVENEXT_DETAIL_CAUSES(MOVENEXT_DETAIL_CAUSE)};
#undef MOVENEXT_DETAIL_CAUSE
// clang-format on

// Stores or loads a coroutine's wait, if that is more than a timer. A wait that is not plain data is left out.
void Transfer(Archive& archive, Request& wait, const CoroutineImage& waiter);
void Transfer(Archive& archive, GracefulStop& stop);

}  // namespace detail
}  // namespace movenext

#endif
