// The scheduler's one sort: a stable radix sort of a list of records, with short cuts for the usual lists.
#include <movenext/scheduler/timers.hpp>

#if !MOVENEXT_FREESTANDING

#include "prefetch.hpp"

namespace movenext {
namespace detail {
namespace {

// Sorts the first batch of a list of due timers.
class Batch {
public:
    Batch(List<Record>& due, unsigned bits)
        : due_(due), bits_(bits), clock_(due.Front().place), high_bits_(due.Front().deadline >> bits) {}

    // Null past the batch's end.
    Record* At(ListLink* link) const {
        if (link == &due_) return nullptr;
        auto* const record = static_cast<Record*>(link);
        return record->deadline >> bits_ == high_bits_ && record->place == clock_ ? record : nullptr;
    }

    // A large batch is usually in order already, because its coroutines began the same wait in the same frame.
    bool MoveIfInOrder(List<Record>& sorted) const {
        Record* last = &due_.Front();
        for (Record* next = nullptr; (next = At(last->next)) != nullptr; last = next) {
            if (next->deadline < last->deadline) return false;
        }
        due_.MoveThrough(*last, sorted);
        return true;
    }

    // False if the batch is too large. A timer's rank is the number of keys below its own: counting them takes no
    // branch that depends on a key, and compilers vectorise it.
    bool MoveIfFew(List<Record>& sorted) const {
        enum : unsigned { kIndexBits = 6, kMaxTimers = 1U << kIndexBits, kBlock = 4 };
        Record* records[kMaxTimers];
        std::int32_t keys[kMaxTimers + kBlock];
        unsigned count = 0;
        ListLink* link = due_.next;
        for (; Record* const record = At(link); link = link->next) {
            if (count == kMaxTimers) return false;
            const auto low_bits = static_cast<uint32_t>(record->deadline) % (1U << kBatchBits);
            keys[count] = static_cast<std::int32_t>(low_bits << kIndexBits | count);
            records[count++] = record;
            PrefetchMachine(record->top);
        }
        for (size_t i = 0; i < kBlock; ++i) keys[count + i] = 0;

        std::int32_t ranks[kMaxTimers];
        for (size_t first = 0; first < count; first += kBlock) {
            std::int32_t below[kBlock] = {};
            for (size_t other = 0; other < count; ++other) {
                for (size_t i = 0; i < kBlock; ++i) below[i] += keys[other] < keys[first + i] ? 1 : 0;
            }
            std::memcpy(ranks + first, below, sizeof below);
        }
        Record* ranked[kMaxTimers];
        for (unsigned i = 0; i < count; ++i) ranked[ranks[i]] = records[i];
        due_.next = link;
        link->previous = &due_;
        for (unsigned i = 0; i < count; ++i) sorted.PushBack(*ranked[i]);
        return true;
    }

    void MoveByRadix(List<Record>& sorted) const {
        enum : unsigned { kPartBits = 3, kParts = 1U << kPartBits };
        static_assert(kBatchBits % kPartBits == 0 && kAllBits % kPartBits == 0,
                      "the parts must come down to equal deadlines");
        List<Record> parts[kParts];
        while (Record* const record = At(due_.next)) {
            record->Unlink();
            parts[(record->deadline >> (bits_ - kPartBits)) % kParts].PushBack(*record);
        }
        for (List<Record>& part : parts) {
            if (!part.Empty()) SortFirstBatch(part, sorted, bits_ - kPartBits);
        }
    }

private:
    List<Record>& due_;
    unsigned bits_;
    Place clock_;
    Nanoseconds high_bits_;
};

}  // namespace

void SortFirstBatch(List<Record>& due, List<Record>& sorted, unsigned bits) {
    const Batch batch(due, bits);
    if (batch.MoveIfInOrder(sorted) || (bits <= kBatchBits && batch.MoveIfFew(sorted))) return;
    batch.MoveByRadix(sorted);
}

}  // namespace detail
}  // namespace movenext

#endif
