// Sleeping coroutines, handed out by deadline, and in order of arrival for the same deadline.
#ifndef MOVENEXT_SCHEDULER_TIMERS_HPP
#define MOVENEXT_SCHEDULER_TIMERS_HPP

#include <movenext/scheduler/group.hpp>

namespace movenext {
namespace detail {

// A sorted list. It is all that firmware has, and the wheel uses one for timers that are due as soon as they are set.
class SortedTimers {
public:
    void Insert(Record& record) {
        sorted_.InsertSorted(record, [](const Record& each) { return each.deadline; });
    }

    void TakeDue(Nanoseconds limit, List<Record>& due) {
        while (!sorted_.Empty() && sorted_.Front().deadline <= limit) due.PushBack(*sorted_.PopFront());
    }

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

// The wheel returns due timers in batches. The batches are in order, but the timers within one are not. The timers of a
// batch share a clock, and their deadlines differ only in this many low bits.
constexpr unsigned kBatchBits = 18;
constexpr unsigned kAllBits = 63;  // which makes one batch of a whole list

// Moves the first batch to `sorted` in order, and prefetches its machines. Sorting just before the timers run means
// that each record is loaded into the cache once, for both the sort and the step.
void SortFirstBatch(List<Record>& due, List<Record>& sorted, unsigned bits = kBatchBits);

// A heap of the timers in one crowded bucket, and of any set since with deadlines no later than the bucket's end. It
// saves reading the bucket again for the earliest deadline after each cancellation. A cancelled timer stays in the
// heap, and is discarded when it reaches the top.
class DeadlineHeap {
public:
    ~DeadlineHeap() { Clear(); }

    // Makes room for `count` timers, and as many again. False when there is no memory.
    bool Open(size_t count, Nanoseconds last_deadline);
    bool Covers(Nanoseconds deadline) const { return deadline <= last_deadline_; }
    // A full heap covers no deadline until it is opened again.
    void Add(Record& record);
    // kNever if the heap has no live timer.
    Nanoseconds Earliest();
    void Clear();

private:
    struct Entry {
        bool operator<(const Entry& other) const { return deadline > other.deadline; }

        Nanoseconds deadline;
        Record* record;  // one reference
    };

    Nanoseconds last_deadline_ = -1;
    Entry* entries_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
    Place place_ = Place::GameTimer;
};

// A hierarchical timing wheel down to the nanosecond. A timer sits at the highest base-64 digit in which its
// deadline differs from `base_`, and moves down when the time reaches that bucket. So equal deadlines always
// share a list, which keeps their order.
//
// With many timers, the records that have slept for a while have left the cache, and reading one list would stall at
// every record. So each bucket of the busiest levels is then split into several lists, called lanes, which are read in
// parallel.
class Timers {
public:
    ~Timers() {
        if (wide_ != nullptr) Delete(wide_);
    }

    void Insert(Record& record);
    bool MayHaveDue(Nanoseconds limit) const { return limit >= earliest_; }
    void TakeDue(Nanoseconds limit, List<Record>& due) {
        if (MayHaveDue(limit)) TakeAllDue(limit, due);
    }
    Nanoseconds Earliest();
    void Restart(Nanoseconds now);

    template <class Visitor>
    void ForEach(Visitor visit) {
        overdue_.ForEach(visit);
        for (unsigned level = 0; level < kLevels; ++level) {
            for (unsigned digit = 0; digit < kBuckets && (used_[level] >> digit) != 0; ++digit) {
                if ((used_[level] >> digit & 1U) == 0) continue;
                for (List<Record>& lane : BucketAt({level, digit})) {
                    for (Record& record : lane) visit(record);
                }
            }
        }
    }

private:
    enum : unsigned { kBits = 6, kBuckets = 1U << kBits, kLevels = 11 };
    enum : unsigned { kFirstWide = 4, kWideLevels = 2 };  // from 17 ms to 69 s
    enum : unsigned { kLaneBits = 4, kLanes = 1U << kLaneBits, kWidenAt = 2048 };

    struct Position {
        unsigned level;
        unsigned digit;
    };
    struct Lanes {
        List<Record>* begin() const { return first; }
        List<Record>* end() const { return first + count; }
        MOVENEXT_DETAIL_INLINE List<Record>& For(const Record& record) const;

        List<Record>* first;
        unsigned count;
    };
    struct WideLevels {
        List<Record> lanes[kWideLevels][kBuckets][kLanes];
    };

    MOVENEXT_DETAIL_INLINE Lanes BucketAt(Position at) {
        const unsigned wide_level = at.level - kFirstWide;
        if (wide_level < kWideLevels && wide_ != nullptr) return {wide_->lanes[wide_level][at.digit], kLanes};
        return {&buckets_[at.level][at.digit], 1};
    }

    void TakeAllDue(Nanoseconds limit, List<Record>& due);
    bool FindFirst(Position& first);
    void InsertInWheel(Record& record);
    size_t Cascade(Position from);
    void Widen();

    Nanoseconds base_ = 0;
    Nanoseconds earliest_ = kNever;  // no deadline is earlier
    unsigned used_levels_ = 0;
    std::uint64_t used_[kLevels] = {};  // a bit stays set when a stop empties its bucket
    DeadlineHeap nearest_;
    SortedTimers overdue_;        // earlier than base_
    WideLevels* wide_ = nullptr;  // null until a bucket has held kWidenAt timers
    List<Record> buckets_[kLevels][kBuckets];
};

#endif

}  // namespace detail
}  // namespace movenext

#endif
