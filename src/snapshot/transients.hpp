// What a restore or a load does to the transient coroutines, which go on through it.
#ifndef MOVENEXT_SNAPSHOT_TRANSIENTS_HPP
#define MOVENEXT_SNAPSHOT_TRANSIENTS_HPP

#include <movenext/clone/journal.hpp>
#include "image.hpp"

namespace movenext {
namespace detail {

class Transients {
public:
    // Finds the new target of each reference that a transient coroutine has into a replaced value. A coroutine is to
    // stop if such a target is gone, or if the restore undoes the Start() that began it. `ending` has the serials of
    // the owners that end, in order.
    void Prepare(Core& core, const Image& image, const Journal& journal, const std::vector<uint64_t>& ending);

    // Whether a transient coroutine that this owner's Start() began goes on.
    bool AnyStartedBy(uint64_t serial) const { return std::binary_search(starters_.begin(), starters_.end(), serial); }

    // Call these two before any user code runs, while the routines are as Prepare found them.
    void Redirect() const;
    void StopObsolete() const;

    // These take the transient coroutines out of the scheduler's queues, as a pause would, and put them back.
    static void DequeueAll(Core& core);
    static void EnqueueAll(Core& core);
    // Stops or wakes each transient coroutine as the new game requires. It may have been waiting for a coroutine that
    // is gone, or belong to an owner that is now inactive or paused.
    static void Revalidate(Core& core);

private:
    struct Reference {
        uintptr_t old_target;
        void* field;
        Coroutine coroutine;
        bool replaced;
        void* target;  // null if the new value has no such part
    };
    class Collector;
    class Matcher;

    std::vector<Reference> references_;  // by old target
    std::vector<Coroutine> stopping_;
    std::vector<uint64_t> starters_;
};

}  // namespace detail
}  // namespace movenext

#endif
