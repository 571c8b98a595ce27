// Into, Receive and a child routine, given a variable that is gone at the yield.
#include <movenext/tween.hpp>

#include "world.hpp"

using namespace movenext;
using namespace testing;

#if MOVENEXT_DETAIL_EXCEPTIONS

namespace {

Task<int> Answer() {
    CO_BEGIN(Returns<int>)
    CO_YIELD(nullptr);
    CO_YIELD(Return(42));
    CO_END
}

// The variable is never read, so no compiler can find the mistake.
template <class Variable>
Routine WaitsIntoLocal(std::function<Yield(Variable&)> wait) {
    CO_BEGIN(Yield, wait)
    Variable local;
    CO_YIELD(wait(local));
    CO_END
}

Routine Reads(const int& number, int* seen) {
    CO_BEGIN(Yield, CO_REF(number), seen)
    CO_YIELD(nullptr);
    *seen = number;
    CO_END
}

Routine Passes(std::string how, int* seen) {
    int listed = 7;
    CO_BEGIN(Yield, how, seen, listed)
    if (how == "yielded") CO_YIELD(Reads(listed + 1, seen));
    if (how == "raced") CO_YIELD(WhenAll(Reads(listed + 1, seen), nullptr));
    if (how == "delegated") CO_YIELD_FROM(Reads(listed + 1, seen));
    CO_YIELD(Reads(listed, seen));
    CO_END
}

Routine Delegates(const int& number, int* seen) {
    CO_BEGIN(Yield, CO_REF(number), seen)
    CO_YIELD_FROM(Reads(number, seen));
    CO_END
}

template <class Variable>
Cause CauseOfWait(std::function<Yield(Variable&)> wait) {
    World world;
    const Coroutine waiter = world.Start(WaitsIntoLocal(wait));
    world.Run(3);
    return waiter.Why();
}

}  // namespace

TEST_CASE("a variable of the body's own is refused as the place for a result") {
    Channel<int> channel;
    ValueEvent<int> event;
    int listed = 0;
    const Cause refused = Cause::ResultInLocal;
    CHECK(CauseOfWait<int>([&](int& local) { return channel.Receive(local); }) == refused);
    CHECK(CauseOfWait<bool>([&](bool& local) { return channel.Receive(listed, local); }) == refused);
    CHECK(CauseOfWait<int>([&](int& local) { return event.Into(local); }) == refused);
    CHECK(CauseOfWait<int>([](int& local) { return Answer().Into(local); }) == refused);
    CHECK(CauseOfWait<bool>([](bool& local) { return WithTimeout(Never(), 1).Into(local); }) == refused);
    CHECK(CauseOfWait<float>([](float& local) { return Tween(local, 1, 1); }) == Cause::RefersToLocal);
}

TEST_CASE("a child that refers to a temporary of its parent's body is refused") {
    for (const std::string how : {"yielded", "raced", "delegated", "listed"}) {
        CAPTURE(how);
        int seen = 0;
        World world;
        const Coroutine parent = world.Start(Passes(how, &seen));
        world.Run(3);
        CHECK(parent.Why() == (how == "listed" ? Cause::None : Cause::RefersToLocal));
        CHECK(seen == (how == "listed" ? 7 : 0));
    }
}

TEST_CASE_FIXTURE(World, "a routine that a body steps to its end by hand may refer to that body's locals") {
    int seen = 0;
    Start(AtOnce([&seen] {
        const int local = 5;
        for (Routine skipped = Delegates(local, &seen); skipped.MoveNext();) {
        }
    }));
    CHECK(seen == 5);
}

TEST_CASE("a variable of the scheduler's caller, or of a body that runs a scheduler of its own, will do") {
    int outside = 0;
    CHECK(CauseOfWait<int>([&](int& /*local*/) { return Answer().Into(outside); }) == Cause::None);
    CHECK(outside == 42);

    World world;
    world.Start(AtOnce([&] {
        int result = 0;
        World inner;
        inner.Start(Answer().Into(result));
        inner.Run(2);
        world.log(result);
    }));
    CHECK(world.log.Take() == "42");
}

#endif
