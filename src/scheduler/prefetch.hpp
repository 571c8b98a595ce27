// Fetching coroutines into the cache before they run. Nothing here changes what runs, or in which order.
#ifndef MOVENEXT_SCHEDULER_PREFETCH_HPP
#define MOVENEXT_SCHEDULER_PREFETCH_HPP

#include <movenext/scheduler/queues.hpp>

namespace movenext {
namespace detail {

// What a step reads first: the head of a machine, and its first fields.
MOVENEXT_DETAIL_INLINE void PrefetchMachine(const Node<Yield>* machine) {
    PrefetchFirst(machine, sizeof(Node<Yield>) + 2 * sizeof(void*));
}

#if !MOVENEXT_FREESTANDING

// The three ways to prefetch the NextFrame queue. Before() is called for each coroutine that is about to run.

// For a crowd that stays in a second-level cache of 256 KiB.
constexpr size_t kRecordsInCache = 2048;
struct PrefetchNothing {
    MOVENEXT_DETAIL_INLINE static void Before(Record& /*record*/, Queues& /*queues*/) {}
};

// Coroutines that were started together are adjacent in memory, but the hardware prefetcher stops at the end of a page.
struct PrefetchAdjacent {
    MOVENEXT_DETAIL_INLINE static void Before(Record& record, Queues& /*queues*/) {
        constexpr size_t kBytesAhead = 1024;
        Prefetch(&record, kBytesAhead);
        Prefetch(record.top, kBytesAhead);
    }
};

// Those of a game that has run a while are scattered, and a list gives up their addresses one cache miss at a time.
// But the order changes little between frames, so each record remembers the one that came a few places after it.
// A second cursor runs that far ahead. It fetches the machine where it stands, and the record that is remembered there.
struct PrefetchScattered {
    static void Begin(Queues& queues) {
        constexpr int kPlacesAhead = 8;
        ListLink* link = queues.cursor;
        for (int i = 0; i < kPlacesAhead && link != &queues.At(Place::NextFrame); ++i) link = link->next;
        queues.prefetch_cursor = link;
    }

    MOVENEXT_DETAIL_INLINE static void Before(Record& record, Queues& queues) {
        if (MOVENEXT_DETAIL_UNLIKELY(queues.prefetch_cursor == &queues.At(Place::NextFrame))) return;
        const Record& ahead = *static_cast<const Record*>(queues.prefetch_cursor);
        queues.prefetch_cursor = ahead.next;
        record.later = &ahead;
        PrefetchFirst(ahead.later, sizeof(Record) - 2 * sizeof(void*));  // a step does not read the last two members
        PrefetchMachine(ahead.top);
    }
};

#endif

}  // namespace detail
}  // namespace movenext

#endif
