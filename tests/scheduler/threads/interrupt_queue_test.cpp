// A thread stands in for the interrupt, so that TSan checks the queue's ordering.
#include <movenext/resumable.hpp>
#include <thread>

#include "common/testing.hpp"

TEST_CASE("an InterruptQueue passes every item from another thread, in order") {
    constexpr int kCount = 20000;
    movenext::InterruptQueue<int, 7> queue;
    std::thread producer([&] {
        for (int item = 0; item < kCount; ++item) {
            while (!queue.Push(item)) std::this_thread::yield();
        }
    });
    int in_order = 0;
    for (int expected = 0, item = 0; expected < kCount; ++expected) {
        while (!queue.Pop(item)) std::this_thread::yield();
        in_order += item == expected ? 1 : 0;
    }
    producer.join();
    CHECK(in_order == kCount);
}
