// The coroutines of one owner, and the time that they count in.
#ifndef MOVENEXT_SCHEDULER_GROUP_HPP
#define MOVENEXT_SCHEDULER_GROUP_HPP

#include <movenext/scheduler/record.hpp>

namespace movenext {
namespace detail {

Nanoseconds Divided(Nanoseconds length, double scale);
Nanoseconds Multiplied(Nanoseconds length, double scale);

// Converts between an owner's time and game time, where they differ.
struct LocalClock {
    MOVENEXT_DETAIL_OPTIONAL(Divided) to_game;
    MOVENEXT_DETAIL_OPTIONAL(Multiplied) to_local;
    double scale = 1;
    Nanoseconds game_at_change = 0;
    Nanoseconds local_at_change = 0;
    bool paused = false;

    Nanoseconds ToGame(Nanoseconds local) const { return to_game ? to_game.Get()(local, scale) : local; }
    Nanoseconds ToLocal(Nanoseconds game) const { return to_local ? to_local.Get()(game, scale) : game; }
    Nanoseconds At(Nanoseconds game_time) const {
        if (paused || game_time < game_at_change) return local_at_change;
        const Nanoseconds since = ToLocal(game_time - game_at_change);
        return since < kEndOfTime - local_at_change ? local_at_change + since : kEndOfTime;
    }
    // Call this before the clock's rate changes.
    void Rebase(Nanoseconds game_time) {
        local_at_change = At(game_time);
        game_at_change = game_time;
    }
};

// Deletes the Behaviour that owns the group, if Scheduler::Create made it.
void DeleteBehaviour(Group& group);

// The coroutines of one owner, or those that have no owner.
struct Group : ListLink, Context {
    Group() : Context{this} {}

    // The caller must count the record in `alive` and `pins`.
    MOVENEXT_DETAIL_INLINE void Append(Record& record) {
        record.next_in_group = nullptr;
        *Exchange(last, &record.next_in_group) = &record;
    }
    // Counts the end of one coroutine, and from time to time releases the ended records.
    void NoteEnded();

    // The owner's time, and how far that has moved while the scheduler's has moved by `delta`. Both are in seconds.
    double Time() const;
    double DeltaTime(double delta) const { return delta * (clock.paused ? 0 : clock.scale); }

    void SetClock(const LocalClock& new_clock) {
        clock = new_clock;
        initial_record_flags = clock.paused ? Record::kOwnerPaused : 0;
    }

    // Releasing the last pin deletes the owner, and this group with it, if Destroy() has been called.
    void Unpin() {
        if (--pins == 0 && on_last_unpin) on_last_unpin.Get()(*this);
    }

    Core* core = nullptr;  // null before it is attached, and after its scheduler is gone
    // A singly linked list in order of starting. That saves a pointer in each record, but ended records stay in it
    // until NoteEnded() removes them.
    Record* first = nullptr;
    Record** last = &first;
    size_t alive = 0;
    size_t pins = 0;  // live coroutines, and calls under way that still need the owner
    MOVENEXT_DETAIL_OPTIONAL(DeleteBehaviour) on_last_unpin;  // set by Destroy()
    void (*on_scheduler_end)(Group&) = nullptr;
#if !MOVENEXT_FREESTANDING
    size_t ended = 0;
    Owned<Attachment> names;  // see owners/names.cpp
#endif
    LocalClock clock;
    uint8_t initial_record_flags = 0;  // kOwnerPaused while the clock is paused, and otherwise 0
    bool active = true;
    bool closed = false;             // its owner has been destroyed, or is being destroyed
    bool has_refused_start = false;  // a start came before the group had a scheduler; Attach reports it
};

inline Core& Record::GetCore() const { return *GetGroup().core; }

// For a start in a Behaviour's constructor, which is reported when the object is attached.
inline Coroutine RefuseUnattached(Group& group) {
    group.has_refused_start = true;
    return RefusedHandle(Cause::NoScheduler);
}

}  // namespace detail
}  // namespace movenext

#endif
