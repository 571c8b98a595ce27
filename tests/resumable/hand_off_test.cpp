// CO_HAND_OFF, with a function in place of Asio. tests/examples/echo_test.cpp has the real thing, and threads.
#include <vector>

#include "helpers.hpp"

using namespace movenext;
using namespace steps;

namespace {

struct Reader : Resumable<> {
    explicit Reader(const std::function<void(Reader&)>& its_start) : start(&its_start) {}
    void operator()(int input) { Step(input); }
    void Step(int input) {
        CO_BEGIN_STEP(input)
        CO_TRY {
            while (input >= 0) {
                if (input == 9) Stop(*this);
                CO_HAND_OFF((*start)(*this));
                Say(std::to_string(input));
            }
        } CO_FINALLY {
            Say("closed");
        } CO_END_TRY
        CO_END
    }
    const std::function<void(Reader&)>* start;
};

}  // namespace

TEST_CASE("a copy or a move goes on after the statement, and takes over the finally blocks") {
    for (const bool moves : {false, true}) {
        std::vector<Reader> pending;
        pending.reserve(4);
        const std::function<void(Reader&)> start = [&](Reader& self) {
            moves ? pending.push_back(std::move(self)) : pending.push_back(self);
        };
        Reader first(start);
        first(0);
        pending[0](7);
        Stop(first);
        Stop(pending[0]);
        CHECK(Said() == "7");
        moves ? pending[1](-1) : Stop(pending[1]);
        CHECK(Said() == (moves ? "-1 closed" : "closed"));
    }
}

TEST_CASE("the completion may step the object, and even delete it, before the step that began it has returned") {
    int next = 3;
    const std::function<void(Reader&)> start = [&](Reader& self) {
        const bool is_first = next == 3;
        self(--next);
        if (is_first) delete &self;
    };
    (new Reader(start))->Step(0);  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): `start` deletes it
    CHECK(Said() == "2 1 0 -1 closed");
}

TEST_CASE("a routine that has stopped itself starts no operation") {
    const std::function<void(Reader&)> start = [](Reader& /*self*/) { Say("started"); };
    Reader reader(start);
    reader(9);
    CHECK(Said() == "closed");
    CHECK(reader.IsDone());
}

TEST_CASE("a child cannot hand itself off") {
    struct Child : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            CO_HAND_OFF(Say("started"));
            CO_END
        }
    };
    struct Parent : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            CO_CALL(child);
            CO_END
        }
        Child child;
    };
    CHECK(testing::RefusalOf([] { Parent().Step(); }) == Cause::HandOffInChild);
    CHECK(Said().empty());
}
