#include <cstdint>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

const auto count_to = [](int last) {
    int i = 0;
    CO_BEGIN(int, last, i)
    for (i = 1; i <= last; ++i) CO_YIELD(i);
    CO_END
};

const auto letters = [](std::string text) {
    CO_BEGIN(char, text, CO_LOCAL(const char*, at, text.c_str()))
    while (*at != '\0') CO_YIELD(*at++);
    CO_END
};

TEST_CASE("a machine is as large as a hand-written one") {
    struct CountTo {
        int state, current, last, i;
    };
    CHECK(sizeof(count_to(1)) == sizeof(CountTo));

    const auto no_names = [] {
        CO_BEGIN(int)
        CO_YIELD(1);
        CO_END
    };
    struct NoNames {
        int state, current;
    };
    CHECK(sizeof(no_names()) == sizeof(NoNames));

    struct Owner {
        static std::size_t Size(Owner* owner) {
            const auto body = [](Owner& self) {
                CO_BEGIN(int, CO_REF(self))
                CO_YIELD(self.value);
                CO_END
            };
            return sizeof(body(*owner));
        }
        int value;
    } owner = {};
    struct OneReference {
        int state, current;
        Owner* self;
    };
    CHECK(Owner::Size(&owner) == sizeof(OneReference));
}

TEST_CASE("a CO_TRY costs a machine two bytes, and a CO_SWITCH six") {
    const auto with_try = [](char last) {
        char i = 0;
        CO_BEGIN(char, last, i)
        CO_TRY {
            CO_YIELD(i);
        } CO_FINALLY {
            ++i;
        } CO_END_TRY
        CO_END
    };
    CHECK(sizeof(with_try(1)) == 8);  // the head is 4

    const auto body = [](int last) {
        int i = 0;
        CO_BEGIN(int, last, i)
        CO_TRY {
            CO_SWITCH(last) {
            CO_DEFAULT:
                CO_YIELD(i);
            }
        } CO_FINALLY {
            ++i;
        } CO_END_TRY
        CO_END
    };
    CHECK(sizeof(body(1)) == sizeof(count_to(1)) + 8);
}

TEST_CASE("a machine takes no memory") {
    const std::size_t before = HeapAllocations();
    int sum = 0;
    for (int n : count_to(4)) sum += n;
    CHECK(HeapAllocations() == before);
    CHECK(sum == 10);
}

TEST_CASE("a machine's states, Current and Dispose") {
    auto machine = count_to(3);
    CHECK(machine.State() == 0);
    CHECK(machine.Current() == 0);
    CHECK(machine.MoveNext());
    CHECK(machine.State() == 1);
    machine.Dispose();
    CHECK(machine.State() < 0);
    CHECK_FALSE(machine.MoveNext());
    CHECK(machine.Current() == 1);
    CHECK(RefusalOf([&] { machine.Reset(); }) == Cause::ResetUnsupported);
}

TEST_CASE("a machine moves and copies freely before it starts") {
    auto original = letters("ab");
    auto copy = original;
    auto moved = std::move(original);
    auto assigned = letters("other");
    assigned.MoveNext();
    assigned = copy;
    CHECK(Drain(copy) == "a b");
    CHECK(Drain(moved) == "a b");
    CHECK(Drain(assigned) == "a b");
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK(RefusalOf([&] { original.MoveNext(); }) == Cause::Empty);
}

TEST_CASE("a started machine that may point into itself stays where it is, and loses nothing") {
    auto machine = letters("abc");
    auto target = letters("xy");
    machine.MoveNext();
    CHECK(RefusalOf([&] { target = std::move(machine); }) == Cause::MovedAfterStart);
    CHECK(RefusalOf([&] { const Enumerator<char> erased = std::move(machine); }) == Cause::MovedAfterStart);
    CHECK(RefusalOf([&] { target = machine; }) == Cause::CopiedAfterStart);
    CHECK(Drain(machine) == "b c");
    CHECK(Drain(target) == "x y");
}

TEST_CASE("a started machine of plain numbers moves") {
    auto machine = count_to(3);
    machine.MoveNext();
    auto moved = std::move(machine);
    CHECK(moved.Current() == 1);
    CHECK(Drain(moved) == "2 3");
}

TEST_CASE("a body cannot step, dispose or move its own machine") {
    std::function<void()> misuse;
    const auto body = [](const std::function<void()>& action) {
        CO_BEGIN(int, CO_REF(action))
        action();
        CO_YIELD(1);
        CO_END
    };
    using Machine = decltype(body(misuse));
    const auto refusal = [&](void (*action)(Machine&)) {
        Machine machine = body(misuse);
        misuse = [&] { action(machine); };
        return RefusalOf([&] { machine.MoveNext(); });
    };
    CHECK(refusal([](Machine& machine) { CHECK(machine.State() < 0); }) == Cause::None);
    CHECK(refusal([](Machine& machine) { machine.MoveNext(); }) == Cause::Running);
    CHECK(refusal([](Machine& machine) { machine.Dispose(); }) == Cause::Running);
    CHECK(refusal([](Machine& machine) { const Machine moved = std::move(machine); }) == Cause::Running);
}

}  // namespace
