// What the scheduler keeps for each coroutine.
#ifndef MOVENEXT_SCHEDULER_RECORD_HPP
#define MOVENEXT_SCHEDULER_RECORD_HPP

#include <movenext/scheduler/coroutine.hpp>
#include <movenext/scheduler/list.hpp>

namespace movenext {
namespace detail {

class Core;
class RecordStore;
struct Group;
struct RecordExtras;
struct Branch;

// A record points at its Group, or at a RecordExtras that does.
struct Context {
    Group* group;
};

// One coroutine, in seven words. A record lives until the coroutine has ended and its last handle is gone.
struct Record : ListLink {
    enum : uint8_t {
        kEnding = 1,  // its status is final, though its clean-up may not have run yet
        kPaused = 2,
        kOwnerPaused = 4,
        kLost = 8,          // it lost a race, and is stopped, but has not been cleaned up yet
        kStopping = 16,     // its status is final, but it is live again until its finally blocks have done waiting
        kMustNotWait = 32,  // waits in its finally blocks are cut short
        kHasNewTies = 64,   // its ties must be checked again when it yields
        kInCleanUp = 128    // it is a branch of a race that a finally block of a stopped coroutine waits for
    };

    Record() : outcome(0), has_extras(false), has_periodic(false), transient(false) {}

    CoroutineStatus GetStatus() const { return static_cast<CoroutineStatus>(outcome); }
    // Only the first outcome counts: a coroutine that was stopped while it ran stays stopped however that step ends.
    void SetOutcome(CoroutineStatus status) {
        if (!HasOutcome()) outcome = static_cast<uint8_t>(status) & 7U;
        flags |= kEnding;
    }

    bool HasOutcome() const { return (flags & (kEnding | kStopping)) != 0; }
    bool Stopping() const { return (flags & kStopping) != 0; }
    bool Ending() const { return (flags & kEnding) != 0; }
    bool Paused() const { return (flags & (kPaused | kOwnerPaused)) != 0; }
    bool PausedItself() const { return (flags & kPaused) != 0; }
    bool Lost() const { return (flags & kLost) != 0 && Alive(); }
    bool Alive() const { return top != nullptr; }
    Group& GetGroup() const { return *context->group; }
    Request& GetRequest() const { return Access::Inside(top->current.value); }
    inline Core& GetCore() const;
    inline RecordExtras* FindExtras() const;
    inline Branch* FindBranch() const;
    inline const char* GivenName() const;  // null unless it was started by name
    RecordExtras* MakeExtras() noexcept;   // null when there is no memory

    // This union follows the links, so that moving a timer usually reads a single cache line.
    union {
        // A timer's deadline, or its time left while the timer is in no queue. For Place::Async and Place::Pending,
        // which are sorted as timers are, a number that rises in order of yielding.
        Nanoseconds deadline = 0;
        uint32_t joiner_round;        // Place::Elsewhere: the joiner round in which it began to wait
        const Record* prefetch_hint;  // Place::NextFrame: a later record, which may dangle; see prefetch.hpp
        RecordStore* store;           // after the end, since a record may outlive its scheduler
    };
    Node<Yield>* top = nullptr;  // the innermost routine; null once the coroutine has ended
    uint32_t references = 1;
    uint8_t flags = 0;
    Place place = Place::NextFrame;
    Cause cause = Cause();
    uint8_t outcome : 3;  // a CoroutineStatus
    bool has_extras : 1;
    bool has_periodic : 1;  // it, or one of its branches, has waited for a Periodic
    bool transient : 1;     // snapshots and saves leave it out
    Context* context = nullptr;
    Record* next_in_group = nullptr;
};

// A name by which routines are started. It lists the coroutines that were started by it, so that stopping by name needs
// no search.
struct RoutineName {
    struct Link : ListLink {
        ~Link() { Unlink(); }
        RoutineName* name = nullptr;
        Record* record = nullptr;
    };

    ~RoutineName() { started.Unlink(); }
    inline void Add(Record& record);  // the record must have extras

    const char* text = nullptr;
    List<Link> started;           // some may have ended
    RoutineName* next = nullptr;  // the owner's next name, in order of registration
    bool by_game = false;         // a hook or a coroutine registered it, and will again if the game is rewound
    bool registered = true;       // false after such a rewind
};

// Replaces an event or a channel of a deleted owner: see waits/signal.hpp.
struct StandIn : Attachment {
    StandIn* next = nullptr;

protected:
    ~StandIn() = default;
};

// The fields that few coroutines need. They are allocated on first use, to keep Record small.
struct RecordExtras : Context {
    explicit RecordExtras(Group& its_group) : Context{&its_group} {}
#if !MOVENEXT_FREESTANDING
    ~RecordExtras() {
        while (stand_ins != nullptr) Exchange(stand_ins, stand_ins->next)->Destroy();
    }
#endif

    List<Record> joiners;
    PendingException failure;
#if !MOVENEXT_FREESTANDING
    Owned<Attachment> error_path;  // see runner/error_path.hpp
    RoutineName::Link named;
    uint64_t start_hook_serial = 0;  // if transient: the serial of the Behaviour whose Start() began it
    // The rest of these are for owners/borrowers.cpp.
    uint64_t borrower_number = 0;  // nonzero once tied to another owner; rises in order of borrowing
    List<Record> pending_unwinds;  // for destroyed owners, to be done after the coroutine's next step
    StandIn* stand_ins = nullptr;
    uintptr_t deleted_owner = 0;  // the address of an owner that was deleted while the coroutine ran
    size_t deleted_size = 0;
#endif
    // Set if the coroutine is a branch of a race, such as WhenAll. The race then handles its failure.
    Branch* branch = nullptr;
    const Record* next_searched = nullptr;  // during the search for a cycle of joins
    // Valid with has_periodic. While the coroutine runs: its total paused time, on its owner's clock. While it is
    // paused: the owner's time minus that total, which is the coroutine's frozen own time.
    Nanoseconds paused_time = 0;
    uint32_t polled_in_frame = 0;         // the last frame in which its wait was polled
    uint32_t condition_resume_frame = 0;  // one more than the last frame in which a condition resumed it
    bool joined_by_a_race = false;
};

// Whether the coroutine has steps to come: it is running, or waits in the finally blocks of a stop.
inline bool IsLive(const Record& record) { return record.Alive() && (!record.Ending() || record.Stopping()); }

inline RecordExtras* Record::FindExtras() const { return has_extras ? static_cast<RecordExtras*>(context) : nullptr; }
inline Branch* Record::FindBranch() const { return has_extras ? FindExtras()->branch : nullptr; }

#if MOVENEXT_FREESTANDING
inline const char* Record::GivenName() const { return nullptr; }
inline void RoutineName::Add(Record& /*record*/) {}
#else
inline const char* Record::GivenName() const {
    return has_extras && FindExtras()->named.name != nullptr ? FindExtras()->named.name->text : nullptr;
}
inline void RoutineName::Add(Record& record) {
    Link& link = record.FindExtras()->named;
    link.name = this;
    link.record = &record;
    link.Unlink();
    started.PushBack(link);
}
#endif

// A handle holds a record, or instead the cause of a refused start.
inline bool IsRecord(const Record* handle) { return reinterpret_cast<uintptr_t>(handle) > 255; }
inline Record* RecordOf(const Coroutine& coroutine) {
    Record* handle = Access::Inside(coroutine);
    return IsRecord(handle) ? handle : nullptr;
}
Coroutine HandleTo(Record& record);
Coroutine RefusedHandle(Cause cause);

// Null when there is no memory. `store` is made on first use.
Record* NewRecord(RecordStore*& store) noexcept;
void Release(Record& record) noexcept;
void Release(RecordStore* store) noexcept;
// How many records are in use. A freestanding build has no store.
size_t CountRecords(const RecordStore& store);

}  // namespace detail
}  // namespace movenext

#endif
