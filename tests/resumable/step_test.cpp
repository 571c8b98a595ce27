#include <memory>
#include <movenext/resumable.hpp>
#include <string>
#include <vector>

#include "common/refusal.hpp"
#include "parser/decoder.hpp"

using namespace movenext;
using testing::RefusalOf;

namespace {

// Yields the running total of its inputs, and returns how many there were when it is given zero.
struct Totals : Resumable<int> {
    int Step(int input) {
        CO_BEGIN_STEP(input)
        for (; input != 0; ++count) CO_YIELD(total += input);
        CO_RETURN(count);
        CO_END
    }
    int total = 0, count = 0;
};

// Runs its action in its first step.
struct Acting : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        action();
        CO_YIELD();
        CO_END
    }
    std::function<void()> action;
};

template <class Value>
struct Giving : Resumable<Value> {
    void Step(Value& value) {
        CO_BEGIN_STEP(value)
        CO_RETURN(std::move(value));
        CO_END
    }
};

struct Switching : Resumable<> {
    char Step(char input) {
        CO_BEGIN_STEP(input)
        for (;;) {
            CO_SWITCH(input) {
            CO_CASE('a'):
                CO_YIELD('1');
                CO_SWITCH(input) {
                CO_CASE('b'):
                    CO_YIELD('2');
                    CO_YIELD('3');
                    break;
                CO_DEFAULT:
                    continue;
                }
                CO_YIELD('4');
                break;
            CO_CASE('q'):
                CO_BREAK;
            CO_DEFAULT:
                CO_YIELD('?');
            }
        }
        CO_END
    }
};

struct Straying : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        break;
        CO_END
    }
};

}  // namespace

TEST_CASE("each step has its own input, and returns what it yields") {
    Totals totals;
    CHECK(totals.Step(2) == 2);
    CHECK(totals.Step(5) == 7);
    CHECK(!totals.IsDone());
    CHECK(RefusalOf([&] { totals.Result(); }) == Cause::NoResult);
    CHECK(totals.Step(0) == 0);
    CHECK(totals.IsDone());
    CHECK(totals.Step(9) == 0);
    CHECK(totals.Result() == 2);
    totals = Totals();
    CHECK(totals.Step(1) == 1);
}

TEST_CASE("a copy goes on by itself, and a move leaves a machine that refuses to step") {
    Totals first;
    first.Step(1);
    Totals copy = first;
    Totals moved = std::move(first);
    CHECK(copy.Step(10) == 11);
    CHECK(moved.Step(20) == 21);
    for (int attempt = 0; attempt < 2; ++attempt) {
        CHECK(RefusalOf([&] { first.Step(1); }) == Cause::Empty);  // NOLINT(bugprone-use-after-move)
    }
}

TEST_CASE("a result moves with its machine, unless it is a pointer that may be into the old one") {
    Giving<std::unique_ptr<int>> owner;
    std::unique_ptr<int> seven(new int(7));
    owner.Step(seven);
    const Giving<std::unique_ptr<int>> new_owner = std::move(owner);
    CHECK(*new_owner.Result() == 7);

    Giving<int*> pointing;
    int* address = new_owner.Result().get();
    pointing.Step(address);
    const Giving<int*> copy = pointing;
    CHECK(pointing.Result() == address);
    CHECK(RefusalOf([&] { copy.Result(); }) == Cause::NoResult);
}

TEST_CASE("a body cannot step, copy, move or destroy its own machine, or replace it with a started one") {
    const auto refusal = [](const std::function<void(Acting&)>& action) {
        Acting acting;
        acting.action = [&] { action(acting); };
        return RefusalOf([&] { acting.Step(); });
    };
    CHECK(refusal([](Acting&) {}) == Cause::None);
    CHECK(refusal([](Acting& self) { self.Step(); }) == Cause::Running);
    CHECK(refusal([](Acting& self) { Acting(self).IsDone(); }) == Cause::Running);
    CHECK(refusal([](Acting& self) {
              Acting started;
              started.action = [] {};
              started.Step();
              self = started;
          }) == Cause::Running);

    std::unique_ptr<Acting> held(new Acting);
    std::unique_ptr<Acting> moved;
    held->action = [&] { moved.reset(new Acting(std::move(*held))); };
    CHECK(testing::FatalCauseOf([&] { held->Step(); }) == Cause::Running);
    held->action = [&] { held.reset(); };
    CHECK(testing::FatalCauseOf([&] { held->Step(); }) == Cause::DestroyedWhileRunning);
}

TEST_CASE("nested switches resume at their own yields") {
    Switching switching;
    std::string output;
    for (const char input : std::string("xabqqaz")) output += switching.Step(input);
    CHECK(output == "?12341?");
    CHECK(switching.Step('q') == 0);
    CHECK(switching.IsDone());
}

TEST_CASE("a break outside a loop is refused in a step") {
    CHECK(RefusalOf([] { Straying().Step(); }) == Cause::StrayJump);
}

TEST_CASE("the example's parser survives a growing vector after every byte, and allocates nothing") {
    const std::vector<std::uint8_t> bytes = {1, 0x7E, 65, 0x7E, 2, 0x7D, 0x5D, 1, 0x7D, 0x5E, 0x7E, 1, 5, 6};
    std::vector<framing::Decoder> decoders(1);
    std::vector<std::vector<std::uint8_t>> frames;
    for (const std::uint8_t byte : bytes) {
        const std::size_t before = testing::HeapAllocations();
        const framing::Frame* frame = decoders[0].Step(byte);
        CHECK(testing::HeapAllocations() == before);
        if (frame != nullptr) frames.emplace_back(frame->data, frame->data + frame->size);
        decoders.reserve(decoders.capacity() + 1);
    }
    CHECK(frames == std::vector<std::vector<std::uint8_t>>{{0x7D, 1}});
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("an exception ends the machine") {
    Acting acting;
    acting.action = [] { throw std::runtime_error("thrown"); };
    CHECK_THROWS_WITH(acting.Step(), "thrown");
    CHECK(acting.IsDone());
    CHECK_NOTHROW(acting.Step());
}
#endif
