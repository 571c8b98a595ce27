// What a restore or a load does to the transient coroutines, which go on through it.
#ifndef MOVENEXT_SNAPSHOT_TRANSIENTS_HPP
#define MOVENEXT_SNAPSHOT_TRANSIENTS_HPP

#include <movenext/clone/journal.hpp>
#include "image.hpp"

namespace movenext {
namespace detail {

class Transients {
public:
    // Finds where their references into replaced values are to lead. Those that Start() will begin again, or whose
    // target is gone, are to stop. `ending` has the serials of the owners that end, in order.
    void Prepare(Core& core, const Image& image, const Journal& journal, const std::vector<uint64_t>& ending);

    // Whether one that this owner's Start() began goes on.
    bool AnyStartedBy(uint64_t serial) const { return std::binary_search(starters_.begin(), starters_.end(), serial); }

    // These come before any of users' code has run, while their routines are as Prepare found them.
    void Redirect() const;
    void StopObsolete() const;

    // These take them out of the scheduler's queues, as a pause would, and put them back.
    static void DequeueAll(Core& core);
    static void EnqueueAll(Core& core);
    // One may have been waiting for a coroutine that is gone, or belong to an owner that is now inactive or paused.
    static void Revalidate(Core& core);

private:
    struct Reference {
        uintptr_t old_target;
        void* field;
        Coroutine coroutine;
        bool replaced;
        void* target;  // null if it has none now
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
