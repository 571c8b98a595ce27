// Sleeping coroutines, handed out by deadline, and in order of arrival for the same deadline.
#ifndef MOVENEXT_DETAIL_SCHEDULER_TIMERS_HPP
#define MOVENEXT_DETAIL_SCHEDULER_TIMERS_HPP

#include <movenext/detail/scheduler/record.hpp>

namespace movenext {
namespace detail {

// Enough for firmware, and for the wheel's few timers that are due as soon as they are set.
class SortedTimers {
public:
    void Insert(Record& record) {
        ListLink* place = &sorted_;
        while (place->previous != &sorted_ && static_cast<Record*>(place->previous)->deadline > record.deadline) {
            place = place->previous;
        }
        record.LinkBefore(*place);
    }

    void TakeDue(Nanoseconds limit, List<Record>& due) {
        while (!sorted_.Empty() && sorted_.Front().deadline <= limit) due.PushBack(*sorted_.PopFront());
    }

    void NoteRemoved(const Record& /*record*/) {}
    Nanoseconds Earliest() const { return sorted_.Empty() ? kNever : sorted_.Front().deadline; }

    template <class Visitor>
    void ForEach(Visitor visit) {
        for (Record& record : sorted_) visit(record);
    }

    // Forgets every timer, and may move the time back.
    void Restart(Nanoseconds /*now*/) { sorted_.Forget(); }

private:
    List<Record> sorted_;
};

#if MOVENEXT_FREESTANDING

using Timers = SortedTimers;

#else

// A hierarchical timing wheel down to the nanosecond. A timer sits at the highest base-64 digit in which its
// deadline differs from `base_`, and moves down when the time reaches that slot. So equal deadlines always
// share a slot, which keeps their order, and nothing is ever sorted.
class Timers {
public:
    void Insert(Record& record);
    void TakeDue(Nanoseconds limit, List<Record>& due);
    void NoteRemoved(const Record& record) {
        if (record.deadline == earliest_) earliest_is_known_ = false;
    }
    Nanoseconds Earliest();
    void Restart(Nanoseconds now);

    template <class Visitor>
    void ForEach(Visitor visit) {
        overdue_.ForEach(visit);
        for (unsigned level = 0; level < kLevels; ++level) {
            for (unsigned digit = 0; digit < kSlots && (used_[level] >> digit) != 0; ++digit) {
                for (Record& record : slots_[level][digit]) visit(record);
            }
        }
    }

private:
    enum : unsigned { kBits = 6, kSlots = 1U << kBits, kLevels = 11 };

    struct Position {
        unsigned level;
        unsigned digit;
    };
    bool FindFirst(Position& first);
    void Sink(Record& record);

    Nanoseconds base_ = 0;
    Nanoseconds earliest_ = kNever;  // no deadline in the slots is earlier
    bool earliest_is_known_ = false;
    unsigned used_levels_ = 0;
    std::uint64_t used_[kLevels] = {};  // a bit stays set when a stop empties its slot
    SortedTimers overdue_;              // earlier than base_
    List<Record> slots_[kLevels][kSlots];
};

#endif

}  // namespace detail
}  // namespace movenext

#endif
