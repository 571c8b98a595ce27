// InterruptQueue: a ring buffer from one interrupt or thread to the routines of another, with no lock.
#ifndef MOVENEXT_RESUMABLE_INTERRUPT_QUEUE_HPP
#define MOVENEXT_RESUMABLE_INTERRUPT_QUEUE_HPP

#include <movenext/resumable/step_all.hpp>

#if !MOVENEXT_DETAIL_GNU && !MOVENEXT_NO_STD
#include <atomic>
#endif

namespace movenext {
namespace detail {

// A byte that one side writes and the other reads. Its accesses also order those of the items.
#if MOVENEXT_DETAIL_GNU || MOVENEXT_NO_STD
struct SharedByte {
    MOVENEXT_DETAIL_INLINE operator uint8_t() const { return __atomic_load_n(&value, __ATOMIC_ACQUIRE); }
    // NOLINTNEXTLINE(*-unconventional-assign-operator): as std::atomic's
    MOVENEXT_DETAIL_INLINE void operator=(uint8_t next) { __atomic_store_n(&value, next, __ATOMIC_RELEASE); }
    uint8_t value;
};
#else
using SharedByte = std::atomic<uint8_t>;
#endif

}  // namespace detail

// Holds up to `Capacity` items. One interrupt or thread pushes, and routines wait with
// `CO_WAIT_UNTIL(queue.Pop(item))`.
template <class T, unsigned Capacity>
class InterruptQueue {
    static_assert(Capacity >= 1 && Capacity <= 128, "an InterruptQueue holds from 1 to 128 items");
    using Byte = detail::uint8_t;

public:
    InterruptQueue() = default;
    InterruptQueue(const InterruptQueue&) = delete;
    InterruptQueue& operator=(const InterruptQueue&) = delete;

    // False if the queue is full. The item is then dropped, and counted.
    bool Push(const T& item) {
        const Byte back = back_;
        const Byte front = front_;
        if (back != front && back % Capacity == front % Capacity) {
            if (dropped_ != 255) dropped_ = static_cast<Byte>(dropped_ + 1);
            return false;
        }
        items_[back % Capacity] = item;
        back_ = After(back);
        return true;
    }

    // Moves the oldest item out. False if there is none.
    bool Pop(T& item) {
        const Byte front = front_;
        if (front == back_) return false;
        item = detail::move(items_[front % Capacity]);
        front_ = After(front);
        detail::MaySleep() = false;  // there may be more, even if the wait goes on
        return true;
    }

    // Whether Pop would find nothing. Test it before a sleep.
    MOVENEXT_DETAIL_INLINE bool IsEmpty() const { return Byte{front_} == Byte{back_}; }

    // How many items Push has refused, up to 255.
    MOVENEXT_DETAIL_INLINE unsigned Dropped() const { return dropped_; }

private:
    // Positions count to twice the capacity, to tell a full queue from an empty one.
    MOVENEXT_DETAIL_INLINE static Byte After(Byte position) {
        return static_cast<Byte>((position + 1U) % (2 * Capacity));
    }

    T items_[Capacity] = {};
    detail::SharedByte front_ = {0};
    detail::SharedByte back_ = {0};
    detail::SharedByte dropped_ = {0};
};

}  // namespace movenext

#endif
