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

// The coroutines in the NextFrame queue lie scattered in memory, and a list gives up their addresses one cache miss at
// a time. But their order changes little between frames, so each record remembers the record that came a few places
// after it. A second cursor runs that far ahead. It fetches the machine where it stands, and the record that is
// remembered there.
inline void BeginPrefetching(Queues& queues, const RecordStore& store) {
    constexpr int kPlacesAhead = 8;
    constexpr size_t kRecordsInCache = 2048;  // so few stay in a second-level cache of 256 KiB, and need no help
    ListLink* link = CountRecords(store) > kRecordsInCache ? queues.cursor : &queues.At(Place::NextFrame);
    for (int i = 0; i < kPlacesAhead && link != &queues.At(Place::NextFrame); ++i) link = link->next;
    queues.prefetch_cursor = link;
}

// Called for each coroutine that is about to run.
MOVENEXT_DETAIL_INLINE void PrefetchAhead(Record& record, Queues& queues) {
    if (queues.prefetch_cursor == &queues.At(Place::NextFrame)) return;
    const Record& ahead = *static_cast<const Record*>(queues.prefetch_cursor);
    queues.prefetch_cursor = ahead.next;
    record.prefetch_hint = &ahead;
    PrefetchFirst(ahead.prefetch_hint,
                  sizeof(Record) - 2 * sizeof(void*));  // a step does not read the last two members
    PrefetchMachine(ahead.top);
}

#endif

}  // namespace detail
}  // namespace movenext

#endif
