// Putting a suspended coroutine in the queue where it waits, and taking it out.
#include <movenext/scheduler/core.hpp>

namespace movenext {
namespace detail {

void Queues::Park(Record& record, Place place) {
    record.place = place;
    if (place == Place::Elsewhere) {
        record.joiner_round = joiner_round;
    } else if (!record.Paused()) {
        Enqueue(record);
    }
}

// A timer that never ends, or whose owner's time stands still, stays out of every queue.
void Queues::Enqueue(Record& record) {
    if (record.place != Place::Pending) WakeHost();
    if (!IsTimer(record.place)) {
#if !MOVENEXT_FREESTANDING
        if (record.place != Place::NextFrame) record.deadline = ++last_order;
#endif
        return record.LinkBefore(record.place == Place::NextFrame ? *cursor : At(record.place));
    }
    const Nanoseconds left =
        record.place == Place::GameTimer ? record.GetGroup().clock.ToGame(record.deadline) : record.deadline;
    if (left > kEndOfTime) return;
    record.deadline = clock.Now(record.place) + left;
    TimersOf(record.place).Insert(record);
}

void Queues::Dequeue(Record& record) {
    if (cursor == &record) cursor = record.next;
#if !MOVENEXT_FREESTANDING
    if (prefetch_cursor == &record) prefetch_cursor = record.next;
#endif
    record.Unlink();
}

// A joiner round runs the woken coroutines. A coroutine that began to wait during the current round is left for the
// next, so that every round ends.
void Queues::Wake(Record& record) {
    record.Unlink();
    record.place = Place::Woken;
    if (record.Paused()) return;
    WakeHost();
    (running_round_ != nullptr && record.joiner_round != joiner_round ? *running_round_ : At(Place::Woken))
        .PushBack(record);
}

Nanoseconds TimeLeft(const Record& record) {
    if (!record.Linked()) return record.deadline;
    const Nanoseconds now = record.GetCore().clock.Now(record.place);
    const Nanoseconds left = record.deadline > now ? record.deadline - now : 0;
    return record.place == Place::GameTimer ? record.GetGroup().clock.ToLocal(left) : left;
}

void Queues::Suspend(Record& record) {
    if (IsTimer(record.place)) record.deadline = TimeLeft(record);
    if (record.Linked()) Dequeue(record);
}

}  // namespace detail
}  // namespace movenext
