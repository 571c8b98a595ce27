// Children that are configured, virtual, shared, timed or raced, and locks.
#include <vector>

#include "helpers.hpp"

using namespace movenext;
using namespace steps;
using testing::RefusalOf;

namespace {

struct Racing : Resumable<>, Timed<Ticks> {
    void Step() {
        CO_BEGIN_STEP()
        CO_RACE_FOR(limit, winner, first, Holds(), second);
        Say(std::to_string(winner) + (TimedOut() ? "late" : ""));
        CO_END
    }
    bool Holds() { return ++tests == holds_at; }
    Job first{"a", 9}, second{"b", 9};
    int limit = 99, holds_at = 99, tests = 0, winner = -1;
};

// Calls a shared child again and again, with no pause.
struct Client : Resumable<>, Timed<Ticks> {
    Client(Job& its_bus, const char* its_name) : bus(its_bus), name(its_name) {}
    void Step() {
        CO_BEGIN_STEP()
        for (;;) {
            CO_CALL_FOR(patience, bus, name, 1);
            if (TimedOut()) break;
            if (bus.HasResult() && bus.Result() != name) Say("swapped");
        }
        Say(name + "_gave_up");
        CO_END
    }
    Job& bus;
    std::string name;
    int patience = 99;
};

struct Animation : Resumable<> {
    virtual ~Animation() = default;
    virtual void Step() {
        CO_BEGIN_STEP()
        Say("base");
        CO_YIELD();
        CO_END
    }
};
struct Rainbow : Animation {
    void Step() override {
        if (steps_base) Animation::Step();
        CO_BEGIN_STEP()
        CO_RUN(job);
        CO_END
    }
    Job job{"rainbow", 1};
    bool steps_base = false;
};
struct Player : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        for (;;) CO_RUN(*current);
        CO_END
    }
    Animation* current = nullptr;
};

struct Locking : Resumable<> {
    Locking(StepMutex& its_mutex, const char* name) : mutex(its_mutex), job(name, 1) {}
    void Step() {
        CO_BEGIN_STEP()
        for (;;) {
            CO_LOCK(mutex) {
                CO_RUN(job);
                if (leaves == 'b') break;
                if (leaves == 'c') continue;
                if (leaves == 'e') CO_BREAK;
            } CO_END_LOCK
            if (leaves == 'y') CO_YIELD();
        }
        CO_END
    }
    StepMutex& mutex;
    Job job;
    char leaves = ' ';
};

}  // namespace

TEST_CASE("the first part of a race to end wins, and the losers have cleaned up when the parent goes on") {
    Racing racing;
    std::string expected;
    SUBCASE("a child") { racing.second.length = 2, expected = "+a +b -b -a 2"; }
    SUBCASE("a tie") { racing.first.length = racing.second.length = 2, expected = "+a +b -a -b 0"; }
    SUBCASE("a condition") { racing.holds_at = 3, expected = "+a +b -a -b 1"; }
    SUBCASE("a condition that holds at once") { racing.holds_at = 1, expected = "+a -a 1"; }
    SUBCASE("the time limit") { racing.limit = 2, expected = "+a +b -a -b 3late"; }
    SUBCASE("a child, at the limit") { racing.limit = racing.first.length = 2, expected = "+a +b -a -b 0"; }
    CHECK(Passes(3, racing) == expected);
    CHECK(racing.IsDone());
    CHECK(racing.second.HasResult() == (racing.winner == 2));
}

TEST_CASE("a stop reaches every child of a race, and a child that is stopped from outside ends it") {
    Racing racing;
    Passes(2, racing);
    Restart(racing);
    CHECK(Said() == "-a -b");
    Passes(1, racing);
    Stop(racing.second);
    CHECK(Passes(1, racing) == "-b -a 2");
}

TEST_CASE("callers of a shared child take turns, and each gets its own result") {
    Job bus;
    Client a(bus, "a"), b(bus, "b"), c(bus, "c");
    CHECK(Passes(6, a, b, c) == "+a -a +b -b +c -c +a -a +b");
    SUBCASE("a caller that is stopped in the queue leaves the child alone") {
        Stop(c);
        CHECK(Passes(2, a, b, c) == "-b +a");
    }
    SUBCASE("a caller that is stopped in its turn frees it") {
        Stop(b);
        CHECK(Passes(1, c) == "-b +c");
    }
    SUBCASE("a child that is stopped stays its caller's until that has seen it") {
        Stop(bus);
        CHECK(Passes(1, a, b, c) == "-b +c");
    }
    SUBCASE("a time limit counts the wait for a turn") {
        a.patience = 2;
        Restart(a);
        CHECK(Passes(3, a) == "a_gave_up");
    }
    Stop(a), Stop(b), Stop(c);
    Said();
}

TEST_CASE("a member that another routine is running is refused to its parent, and is not disturbed") {
    Racing racing;
    Client other(racing.first, "other");
    Passes(1, other);
    CHECK(RefusalOf([&] { racing.Step(); }) == Cause::ChildInUse);
    Stop(other);
    CHECK(Said() == "-other");
}

TEST_CASE("CO_RUN reaches a virtual Step, and keeps what the child was configured with") {
    Rainbow rainbow;
    Animation plain;
    Player player;
    player.current = &rainbow;
    CHECK(Passes(2, player) == "+rainbow -rainbow +rainbow");
    SUBCASE("another child, after a restart") {
        Restart(player);
        player.current = &plain;
        CHECK(Passes(1, player) == "-rainbow base");
        Stop(player);
    }
    SUBCASE("another child, in the middle of a call") {
        player.current = &plain;
        CHECK(RefusalOf([&] { player.Step(); }) == Cause::ChildChanged);
        Stop(rainbow);
        Said();
    }
}

TEST_CASE("a virtual Step that also steps its base's body is refused") {
    Rainbow rainbow;
    rainbow.steps_base = true;
    CHECK(RefusalOf([&] { rainbow.Step(); }) == Cause::TwoBodies);
    Said();
}

TEST_CASE("a number that the old child owns is copied before the child is built anew") {
    struct Counting : Resumable<std::vector<int>> {
        explicit Counting(const int& from = 0) : first(from) {}
        void Step() {
            CO_BEGIN_STEP()
            CO_RETURN({first, first + 1});
            CO_END
        }
        int first;
    };
    struct Chaining : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            CO_CALL(counting, 5);
            CO_CALL(counting, counting.Result().back());
            CO_CALL(counting, counting.first);
            CO_END
        }
        Counting counting;
    } chaining;
    chaining.Step();
    CHECK(chaining.counting.Result() == std::vector<int>{6, 7});
}

TEST_CASE("a call stops a child that was left half run by hand") {
    struct Retrying : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            job.Step();
            CO_CALL(job, "again", 0);
            CO_END
        }
        Job job;
    } retrying;
    CHECK(Passes(1, retrying) == "+job -job +again -again");
}

TEST_CASE("a lock is taken in turn, however eager its users are") {
    for (const char pause : {' ', 'c', 'y'}) {
        StepMutex mutex;
        Locking a(mutex, "a"), b(mutex, "b"), c(mutex, "c");
        a.leaves = b.leaves = c.leaves = pause;
        CHECK(Passes(6, a, b, c) == "+a -a +b -b +c -c +a -a +b");
        Stop(a), Stop(c);
        CHECK(mutex.IsLocked());
        Stop(b);
        CHECK(!mutex.IsLocked());
        CHECK(Said() == "-b");
    }
}

TEST_CASE("break and CO_BREAK give a lock back") {
    for (const char leaves : {'b', 'e'}) {
        StepMutex mutex;
        Locking locking(mutex, "a");
        locking.leaves = leaves;
        CHECK(Passes(2, locking) == "+a -a");
        CHECK(locking.IsDone());
        CHECK(!mutex.IsLocked());
    }
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("an exception from one part stops the others, frees them and gives a lock back") {
    static Job shared("shared", 9);
    static StepMutex mutex;
    struct Failing : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            CO_LOCK(mutex) {
                CO_RACE(winner, shared, Throws());
            } CO_END_LOCK
            CO_END
        }
        static bool Throws() { throw std::runtime_error("thrown"); }
        int winner = 0;
    };
    for (int attempt = 0; attempt < 2; ++attempt) {
        CHECK_THROWS_WITH(Failing().Step(), "thrown");
        CHECK(Said() == "+shared -shared");
    }
}
#endif
