// A scheduler's state between two frames, apart from any scheduler: what snapshots and saves have in common.
#ifndef MOVENEXT_SNAPSHOT_IMAGE_HPP
#define MOVENEXT_SNAPSHOT_IMAGE_HPP

#include <functional>
#include <movenext/clone/nodes.hpp>
#include <movenext/scheduler/owners/behaviour.hpp>
#include <movenext/scheduler/waits/event.hpp>
#include <string>
#include <vector>

namespace movenext {
namespace detail {

struct OwnerImage {
    OwnerImage() = default;
    explicit OwnerImage(Group& its_group);
    void Install() const;
    // Undoes Destroy() on a Behaviour that has not been deleted. Its hooks go last, until OrderHooks.
    static void Revive(OwnerGroup& owner);
    static void OrderHooks(Core& core);

    Group* group = nullptr;
    uint64_t serial = 0;  // 0 for the scheduler's own group
    LocalClock clock;
    bool active = true;
    bool enabled = true;
    bool started = true;
    bool matters = false;  // it has hooks or weak references, so the game would miss it even without coroutines
    bool rewindable = false;
    size_t coroutines = 0;            // how many of the image's, in order, are its own
    const char* needed_by = nullptr;  // in a snapshot: a routine that it owns, or that refers to it
};

// Release(), without the call in the usual case: a restore does this twice for each coroutine.
inline void DropReference(Record& record) { record.references > 1 ? void(--record.references) : Release(record); }

// The records are those that handles point at, so after Install() those handles refer to running coroutines again.
struct CoroutineImage {
    explicit CoroutineImage(Record& its)
        : record(&its), deadline(its.deadline), place(its.place), flags(its.flags), loaded(!its.Alive()) {
        if (its.keeps_a_beat) paused_time = its.FindExtras()->paused_time;
        if (its.has_extras) {
            borrower_number = its.FindExtras()->borrower_number;
            met_in_frame = its.FindExtras()->met_in_frame;
        }
        ++its.references;
    }

    Record* record;              // one reference
    Node<Yield>* top = nullptr;  // owned
    Nanoseconds deadline;
    Nanoseconds paused_time = kNotANumber;  // unless it keeps a beat
    uint64_t borrower_number = 0;
    uint32_t met_in_frame = 0;
    Place place;
    uint8_t flags;
    bool loaded;  // the record is new, so it is not known whose routines it runs
};

struct Image {
    Image() = default;
    Image(const Image&) = delete;
    Image& operator=(const Image&) = delete;
    ~Image() { DestroyRoutines(); }
    void DestroyRoutines();

    ClockState clocks;
    std::vector<OwnerImage> owners;
    std::vector<CoroutineImage> coroutines;
    std::vector<Record*> queued;  // the coroutines that are in a list, each list in its order
    std::vector<std::pair<EventState*, const char*>> events;  // that are waited for, each with the name of a waiter
    // In a snapshot: see Cloner::inner_copies. Elsewhere no machine that dies with the routines runs its finally
    // blocks.
    bool knows_its_machines = false;
    std::vector<const void*> inner_machines;
};

// Calls `visit` for the wait of a coroutine, if that is an offered one, and for those that its race holds.
template <class Visitor>
void ForEachOffer(const Request& request, Visitor visit) {
    if (OfferedWait* const own = request.GetWait() != nullptr ? request.GetWait()->AsOffer() : nullptr) visit(*own);
    Race* const race = request.FindWait<Race>();
    if (race == nullptr) return;
    for (OfferedWait& held : race->held) visit(held);
}

// The list in which a coroutine that is Elsewhere waits, or null if it waits for a race.
List<Record>* WaitListOf(const Request& request);

// Lists every owner and live coroutine that is not transient, but copies no routines: each `top` is null. Refuses a
// wait that is not plain data.
void CaptureImage(Core& core, Image& image, Cause refusal);

// Gives owners that were created anew the image's order, which is that of their hooks.
void OrderOwners(Core& core, const Image& image);

// Replaces every coroutine of the scheduler with those of the image. It takes over `tops`, one stack for each.
// Transient ones go on. `after_drop` is called when the old ones have gone, to put back what the new ones rely on.
void Install(Core& core, const Image& image, Node<Yield>** tops,
             const std::function<void()>& after_drop = nullptr) noexcept;

}  // namespace detail
}  // namespace movenext

#endif
