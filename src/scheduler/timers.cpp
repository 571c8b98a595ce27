// The timing wheel, and the heap that finds its earliest deadline.
#include <movenext/scheduler/timers.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>

namespace movenext {
namespace detail {
namespace {

using Bits = std::uint64_t;

unsigned HighestBit(Bits bits) {
#if MOVENEXT_DETAIL_GNU
    return 63U ^ static_cast<unsigned>(__builtin_clzll(bits));
#else
    unsigned highest = 0;
    for (unsigned step = 32; step != 0; step /= 2) highest += (bits >> (highest + step)) != 0 ? step : 0;
    return highest;
#endif
}

unsigned LowestBit(Bits bits) { return HighestBit(bits & (~bits + 1)); }

}  // namespace

MOVENEXT_DETAIL_INLINE List<Record>& Timers::Lanes::For(const Record& record) const {
    const Bits hash = static_cast<Bits>(record.deadline) * 0x9E3779B97F4A7C15U >> (64 - kLaneBits);
    return first[hash & (count - 1)];
}

MOVENEXT_DETAIL_INLINE void Timers::InsertInWheel(Record& record) {
    const auto deadline = static_cast<Bits>(record.deadline);
    const unsigned level = HighestBit((deadline ^ static_cast<Bits>(base_)) | 1U) / kBits;
    const auto digit = static_cast<unsigned>(deadline >> (level * kBits)) % kBuckets;
    BucketAt({level, digit}).For(record).PushBack(record);
    used_[level] |= Bits{1} << digit;
    used_levels_ |= 1U << level;
}

void Timers::Insert(Record& record) {
    if (record.deadline < earliest_) earliest_ = record.deadline;
    if (record.deadline < base_) return overdue_.Insert(record);
    InsertInWheel(record);
    if (MOVENEXT_DETAIL_UNLIKELY(nearest_.Covers(record.deadline))) nearest_.Add(record);
}

// Lower levels hold earlier deadlines, and so do lower digits.
inline bool Timers::FindFirst(Position& first) {
    while (used_levels_ != 0) {
        first.level = LowestBit(used_levels_);
        Bits& used = used_[first.level];
        for (; used != 0; used &= used - 1) {
            first.digit = LowestBit(used);
            for (const List<Record>& lane : BucketAt(first)) {
                if (!lane.Empty()) return true;
            }
        }
        used_levels_ &= used_levels_ - 1;
    }
    return false;
}

// Empties the bucket that begins at `base_` into lower levels, and returns how many timers it held. It alternates
// between the lanes, so that each record is prefetched while the others are moved.
size_t Timers::Cascade(Position from) {
    struct {
        ListLink* next;
        ListLink* end;
    } walks[kLanes];
    size_t walking = 0;
    for (List<Record>& lane : BucketAt(from)) {
        walks[walking] = {lane.next, &lane};
        walking += lane.Empty() ? 0U : 1U;
        lane.Forget();
    }

    // All but one in 64 go down just one level, which needs no search.
    const unsigned level = from.level - 1;
    const Lanes first_bucket = BucketAt({level, 0});
    Bits used = 0;
    size_t moved = 0;
    while (walking != 0) {
        moved += walking;
        for (size_t i = walking; i-- != 0;) {
            auto& record = *static_cast<Record*>(walks[i].next);
            walks[i].next = record.next;
            PrefetchFirst(record.next, sizeof(ListLink) + sizeof record.deadline);
            if (record.next == walks[i].end) walks[i] = walks[--walking];
            const size_t digit = static_cast<size_t>(record.deadline >> (level * kBits)) % kBuckets;
            if (MOVENEXT_DETAIL_UNLIKELY(digit == 0)) {
                InsertInWheel(record);
            } else {
                Lanes{first_bucket.first + digit * first_bucket.count, first_bucket.count}.For(record).PushBack(record);
                used |= Bits{1} << digit;
            }
        }
    }
    used_[level] |= used;
    used_levels_ |= 1U << level;
    return moved;
}

// Splits the busiest levels into lanes. If there is no memory for that, the wheel still works, only more slowly.
void Timers::Widen() {
    wide_ = New<WideLevels>();
    for (unsigned level = kFirstWide; wide_ != nullptr && level < kFirstWide + kWideLevels; ++level) {
        for (unsigned digit = 0; digit < kBuckets; ++digit) {
            while (Record* record = buckets_[level][digit].PopFront())
                BucketAt({level, digit}).For(*record).PushBack(*record);
        }
    }
}

// Overdue timers are earlier than `base_`, which is never later than `limit`, so they are all due.
void Timers::TakeAllDue(Nanoseconds limit, List<Record>& due) {
    overdue_.TakeDue(limit, due);
    earliest_ = kNever;
    for (Position first = {}; FindFirst(first);) {
        const unsigned bits = first.level * kBits;
        const Bits higher_digits = (static_cast<Bits>(base_) >> bits) / kBuckets;
        const auto begins = static_cast<Nanoseconds>((higher_digits * kBuckets + first.digit) << bits);
        if (begins > limit) {
            earliest_ = begins;
            return;
        }
        base_ = begins;
        used_[first.level] &= used_[first.level] - 1;
        const bool all_due = static_cast<Bits>(limit - begins) >= (Bits{1} << bits) - 1;
        if (all_due && bits <= kBatchBits) {
            buckets_[first.level][first.digit].MoveAllBefore(due);
        } else if (Cascade(first) >= kWidenAt && wide_ == nullptr) {
            Widen();
        }
    }
}

Nanoseconds Timers::Earliest() {
    constexpr size_t kFew = 32;
    Position first = {};
    if (overdue_.Earliest() != kNever) return overdue_.Earliest();
    Nanoseconds earliest = nearest_.Earliest();
    if (earliest != kNever || !FindFirst(first)) return earliest;
    size_t count = 0;
    for (List<Record>& lane : BucketAt(first)) {
        for (const Record& record : lane) {
            if (record.deadline < earliest) earliest = record.deadline;
            ++count;
        }
    }
    const Nanoseconds last_in_bucket = earliest | ((Nanoseconds{1} << (first.level * kBits)) - 1);
    if (count <= kFew || !nearest_.Open(count, last_in_bucket)) return earliest;
    for (List<Record>& lane : BucketAt(first)) {
        for (Record& record : lane) nearest_.Add(record);
    }
    return earliest;
}

void Timers::Restart(Nanoseconds now) {
    for (Position first = {}; FindFirst(first);) {
        for (List<Record>& lane : BucketAt(first)) lane.Forget();
    }
    overdue_.Restart(now);
    base_ = now;
    earliest_ = kNever;
    nearest_.Clear();
}

bool DeadlineHeap::Open(size_t count, Nanoseconds last_deadline) {
    Clear();
    entries_ = static_cast<Entry*>(Allocate(2 * count * sizeof(Entry)));
    if (entries_ == nullptr) return false;
    capacity_ = 2 * count;
    last_deadline_ = last_deadline;
    return true;
}

void DeadlineHeap::Add(Record& record) {
    if (size_ == capacity_) {
        last_deadline_ = -1;
        return;
    }
    place_ = record.place;
    ++record.references;
    entries_[size_++] = {record.deadline, &record};
    std::push_heap(entries_, entries_ + size_);
}

// This is called between frames, when a live timer that is in a list can only be in the wheel.
Nanoseconds DeadlineHeap::Earliest() {
    while (size_ != 0 && Covers(entries_->deadline)) {
        Record& record = *entries_->record;
        const bool waits = !record.Ending() && record.Linked() && record.place == place_;
        if (waits && record.deadline == entries_->deadline) return record.deadline;
        std::pop_heap(entries_, entries_ + size_--);
        Release(record);
    }
    Clear();
    return kNever;
}

void DeadlineHeap::Clear() {
    last_deadline_ = -1;
    while (size_ != 0) Release(*entries_[--size_].record);
    if (entries_ != nullptr) Free(Exchange<Entry*>(entries_, nullptr), Exchange<size_t>(capacity_, 0) * sizeof(Entry));
}

}  // namespace detail
}  // namespace movenext

#endif
