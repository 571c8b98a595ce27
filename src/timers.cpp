#include <movenext/detail/scheduler/timers.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {
namespace {

using Bits = std::uint64_t;

unsigned HighestBit(Bits bits) {
#if defined(__GNUC__) || defined(__clang__)
    return 63U ^ static_cast<unsigned>(__builtin_clzll(bits));
#else
    unsigned highest = 0;
    for (unsigned step = 32; step != 0; step /= 2) highest += (bits >> (highest + step)) != 0 ? step : 0;
    return highest;
#endif
}

unsigned LowestBit(Bits bits) { return HighestBit(bits & (~bits + 1)); }

}  // namespace

inline void Timers::Sink(Record& record) {
    const auto deadline = static_cast<Bits>(record.deadline);
    const unsigned level = HighestBit((deadline ^ static_cast<Bits>(base_)) | 1U) / kBits;
    const auto digit = static_cast<unsigned>(deadline >> (level * kBits)) % kSlots;
    slots_[level][digit].PushBack(record);
    used_[level] |= Bits{1} << digit;
    used_levels_ |= 1U << level;
}

void Timers::Insert(Record& record) {
    if (record.deadline < base_) return overdue_.Insert(record);
    Sink(record);
    if (record.deadline < earliest_) earliest_ = record.deadline;
}

// Lower levels hold earlier deadlines, and so do lower digits.
inline bool Timers::FindFirst(Position& first) {
    while (used_levels_ != 0) {
        first.level = LowestBit(used_levels_);
        Bits& used = used_[first.level];
        for (; used != 0; used &= used - 1) {
            first.digit = LowestBit(used);
            if (!slots_[first.level][first.digit].Empty()) return true;
        }
        used_levels_ &= used_levels_ - 1;
    }
    return false;
}

void Timers::TakeDue(Nanoseconds limit, List<Record>& due) {
    overdue_.TakeDue(limit, due);
    if (limit < earliest_) return;
    earliest_is_known_ = false;
    earliest_ = kNever;
    for (Position first = {}; FindFirst(first);) {
        List<Record>& slot = slots_[first.level][first.digit];
        const Bits span = Bits{1} << (first.level * kBits);
        const auto begins = static_cast<Nanoseconds>(static_cast<Bits>(slot.Front().deadline) & ~(span - 1));
        if (begins > limit) {
            earliest_ = begins;
            return;
        }
        base_ = begins;
        if (first.level == 0 || (slot.next == slot.previous && slot.Front().deadline <= limit)) {
            slot.MoveAllBefore(due);
            continue;
        }
        ListLink* link = slot.next;
        slot.Forget();
        while (link != &slot) Sink(*static_cast<Record*>(Exchange(link, link->next)));
    }
}

// Finding the least in a slot takes a walk over it, so the answer is kept while it holds.
Nanoseconds Timers::Earliest() {
    Position first = {};
    if (overdue_.Earliest() != kNever || !FindFirst(first)) return overdue_.Earliest();
    if (!earliest_is_known_) {
        earliest_ = kNever;
        for (const Record& record : slots_[first.level][first.digit]) {
            if (record.deadline < earliest_) earliest_ = record.deadline;
        }
        earliest_is_known_ = true;
    }
    return earliest_;
}

void Timers::Restart(Nanoseconds now) {
    for (Position first = {}; FindFirst(first);) slots_[first.level][first.digit].Forget();
    overdue_.Restart(now);
    base_ = now;
    earliest_ = kNever;
    earliest_is_known_ = false;
}

}  // namespace detail
}  // namespace movenext

#endif
