// A scheduler's state between two frames, apart from its routines: what snapshots and saves have in common.
#ifndef MOVENEXT_SNAPSHOT_IMAGE_HPP
#define MOVENEXT_SNAPSHOT_IMAGE_HPP

#include <map>
#include <movenext/clone/nodes.hpp>
#include <movenext/scheduler/owners/behaviour.hpp>
#include <movenext/scheduler/waits/event.hpp>
#include <vector>

namespace movenext {
namespace detail {

struct OwnerImage {
    OwnerImage() = default;
    explicit OwnerImage(Group& its_group);

    void Install() const;
    // Gives a Behaviour its flags ahead of Install(), if that calls its OnEnable or OnDisable. True if the flags were
    // given.
    bool Notify() const;

    // Undoes Destroy() on an owner that has not been deleted. The owner's hooks are last in their lists until
    // OrderHooks runs.
    static void Revive(OwnerGroup& owner);
    static void OrderHooks(Core& core);
    // Calls Start() once more, as if it had never been called.
    static void StartAgain(Behaviour& behaviour);

    Group* group = nullptr;
    uint64_t serial = 0;  // 0 for the scheduler's own group
    LocalClock clock;
    bool active = true;
    bool enabled = true;
    bool started = true;
    bool has_hooks_or_weak_refs = false;    // so the game would miss the owner even without coroutines
    bool has_transients = false;            // its Start() began a transient routine that is still running
    size_t coroutines = 0;                  // how many of Image::coroutines, in order, are this owner's
    std::vector<const RoutineName*> names;  // the names that the game has registered
};

// Release(), without the call in the usual case: a restore does this twice for each coroutine.
inline void DropReference(Record& record) { record.references > 1 ? void(--record.references) : Release(record); }

// How a coroutine has ended, or will have ended after its clean-up.
struct Ending {
    Ending() = default;
    explicit Ending(const Record& record);

    void GiveTo(Record& record) const;

    CoroutineStatus status = CoroutineStatus::Running;
    Cause cause = Cause();
    PendingException failure;
};

// One live coroutine. The image keeps the very record that handles point at, so those handles are live again once the
// image is installed. A new member needs a line in the Transfer of save/records.cpp.
struct CoroutineImage {
    explicit CoroutineImage(Record& source)
        : record(&source), deadline(source.deadline), place(source.place), flags(source.flags) {
        if (MOVENEXT_DETAIL_UNLIKELY(source.has_extras)) {
            if (source.has_periodic) paused_time = source.FindExtras()->paused_time;
            borrower_number = source.FindExtras()->borrower_number;
            resumed_by_condition = source.FindExtras()->condition_resume_frame == ConditionFrame(source.GetCore());
        }
        ++source.references;
    }

    Record* record;  // one reference
    Nanoseconds deadline;
    Nanoseconds paused_time = kNotANumber;  // kNotANumber unless the record has_periodic
    uint64_t borrower_number = 0;
    bool resumed_by_condition = false;  // in the last frame, or since
    Place place;
    uint8_t flags;
};

struct Image {
    Image() = default;
    Image(const Image&) = delete;
    Image& operator=(const Image&) = delete;
    ~Image() {
        for (const CoroutineImage& each : coroutines) DropReference(*each.record);
    }

    ClockState clocks;
    std::vector<OwnerImage> owners;
    std::vector<CoroutineImage> coroutines;
    std::map<size_t, Ending> stopping;  // by index: the coroutines with the flag kStopping
    std::vector<Record*> queued;        // the coroutines that are in a list, each list in its order
    uint64_t serial = ~uint64_t{0};     // in a snapshot: owners with a higher serial were created later
};

// Calls `visit` for the wait of a coroutine, if that is an OfferedWait, and for the waits that its race holds.
template <class Visitor>
void ForEachOffer(const Request& request, Visitor visit) {
    if (OfferedWait* const own = request.GetWait() != nullptr ? request.GetWait()->AsOffer() : nullptr) visit(*own);
    Race* const race = request.FindWait<Race>();
    if (race == nullptr) return;
    for (OfferedWait& held : race->held) visit(held);
}

// The list in which a coroutine that is Elsewhere waits, or null if it waits for a race.
List<Record>* WaitListOf(const Request& request);

// Lists every owner and live coroutine that is not transient. Refuses a wait that is not plain data.
void CaptureImage(Core& core, Image& image, Cause refusal);

}  // namespace detail
}  // namespace movenext

#endif
