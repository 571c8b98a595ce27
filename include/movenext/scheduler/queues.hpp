// Where suspended coroutines wait, and which of them are due. Nothing here runs a routine.
#ifndef MOVENEXT_SCHEDULER_QUEUES_HPP
#define MOVENEXT_SCHEDULER_QUEUES_HPP

#include <movenext/scheduler/clock.hpp>
#include <movenext/scheduler/timers.hpp>

namespace movenext {
namespace detail {

class Inbox;

class Queues {
public:
    explicit Queues(const Clock& its_clock) : clock(its_clock) {}

    // Notes where the coroutine waits, and queues it there unless it is paused.
    void Park(Record& record, Place place);
    void Enqueue(Record& record);
    void Dequeue(Record& record);
    // Dequeues a coroutine that is being paused. For a timer, `deadline` becomes the time left, on its owner's clock.
    void Suspend(Record& record);
    // Moves a coroutine whose wait is over to a joiner round.
    void Wake(Record& record);

    // Called for whatever may bring the next frame nearer. Between frames, the first such call wakes the host.
#if MOVENEXT_FREESTANDING
    static void WakeHost() {}
#else
    void WakeHost() {
        if (MOVENEXT_DETAIL_UNLIKELY(sleeping_host != nullptr)) CallWakeHandler();
    }
#endif

    // The coroutines that are due move to lists of their own, so that a wait yielded in a frame cannot end in it.
    MOVENEXT_DETAIL_INLINE void BeginFrame() {
        cursor = At(Place::NextFrame).next;
        game_timers.TakeDue(clock.game + kTolerance, due_timers);
        real_timers.TakeDue(clock.real + kTolerance, due_timers);
        At(Place::Polled).MoveAllBefore(due_polled);
#if !MOVENEXT_FREESTANDING
        At(Place::Async).MoveAllBefore(due_async);
        last_order_before_frame = last_order;
        sleeping_host = nullptr;
#endif
    }

    bool HasWoken() { return !At(Place::Woken).Empty() || !due_limits.Empty(); }
#if !MOVENEXT_FREESTANDING
    // False if no coroutine can run in a frame at the clock's time, unless another thread says so.
    MOVENEXT_DETAIL_INLINE bool MayHaveDue() {
        return !At(Place::NextFrame).Empty() || game_timers.MayHaveDue(clock.game + kTolerance) ||
               real_timers.MayHaveDue(clock.real + kTolerance) || !At(Place::Polled).Empty() ||
               !At(Place::Async).Empty() || !At(Place::FixedUpdate).Empty() || !At(Place::EndOfFrame).Empty() ||
               !At(Place::Woken).Empty();
    }
#endif

    // `due` gets the woken coroutines, and those that are woken until the round ends.
    void BeginJoinerRound(List<Record>& due) {
        At(Place::Woken).MoveAllBefore(due);
        ++joiner_round;
        running_round_ = &due;
    }
    void EndJoinerRound() { running_round_ = nullptr; }

    List<Record>& At(Place place) { return waiting[static_cast<size_t>(place)]; }
    Timers& TimersOf(Place place) { return place == Place::GameTimer ? game_timers : real_timers; }

    const Clock& clock;
    // The next coroutine to run in the NextFrame queue. A coroutine that yields nullptr again stays in that queue, so
    // the coroutines before the cursor have already yielded in this frame.
    ListLink* cursor = &waiting[0];
    uint32_t joiner_round = 0;
    List<Record> waiting[static_cast<size_t>(MOVENEXT_FREESTANDING ? Place::Woken : Place::Pending) + 1];
    List<Record> due_timers;  // of both clocks
    List<Record> due_polled;
    List<ListLink> due_limits;  // races whose time limit fell in this frame, until ResolveLimits decides them
#if !MOVENEXT_FREESTANDING
    List<Record> due_async;
    List<Record> arrived;            // coroutines that were Pending, and whose operation has ended
    Inbox* sleeping_host = nullptr;  // holds the wake handler; null unless the host may be asleep
    int64_t last_order = 0;
    int64_t last_order_before_frame = 0;
    ListLink* prefetch_cursor = &due_timers;  // runs ahead of the coroutine being resumed: see prefetch.hpp
#endif
    Timers game_timers;
    Timers real_timers;

private:
    void CallWakeHandler();

    List<Record>* running_round_ = nullptr;
};

// A timer's time left, on its owner's clock.
Nanoseconds TimeLeft(const Record& record);

}  // namespace detail
}  // namespace movenext

#endif
