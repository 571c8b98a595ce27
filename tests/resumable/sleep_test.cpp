// Periods, the queue for interrupts, and how long StepAll lets a program sleep.
#include <memory>
#include <random>
#include <vector>

#include "helpers.hpp"

using namespace movenext;
using namespace steps;

namespace {

struct Sampler : Resumable<>, Timed<Ticks> {
    void Step() {
        CO_BEGIN_STEP()
        for (;;) {
            CO_WAIT_UNTIL(period.IsDue(100));
            Say(std::to_string(static_cast<std::uint16_t>(Ticks::Now() - start)));
            CO_DELAY(2);
        }
        CO_END
    }
    StepPeriod<Ticks> period;
    std::uint16_t start = Ticks::Now();
};

// What the random routines share.
struct World {
    StepMutex mutex;
    Job shared{"shared", 1};
    int flag = 0;
    std::uint16_t start = Ticks::Now();
};

struct Nap : Resumable<>, Timed<Ticks> {
    explicit Nap(int ticks = 0) : length(ticks) {}
    void Step() {
        CO_BEGIN_STEP()
        CO_DELAY(length);
        CO_END
    }
    int length;
};

// Does a random series of everything that waits, and says when each ends.
struct Restless : Resumable<>, Timed<Ticks> {
    Restless(World& its_world, unsigned seed) : world(its_world), shared(world.shared), random(seed) {}
    void Step() {
        CO_BEGIN_STEP()
        for (;;) {
            choice = Below(9), nap.length = 1 + Below(20), value = Below(3);
            if (choice == 0) CO_DELAY(nap.length);
            if (choice == 1) CO_WAIT_FOR(30, world.flag == value);
            if (choice == 2) world.flag = value;
            if (choice == 3) CO_YIELD();
            if (choice == 4) CO_RACE(winner, nap, world.flag == value, period.IsDue(17));
            if (choice == 5) CO_RUN_FOR(10, nap);
            if (choice == 6) CO_RUN(shared);
            if (choice == 7) CO_WAIT_UNTIL(period.IsDue(17));
            if (choice == 8) CO_LOCK(world.mutex) {
                    CO_RUN(nap);
                } CO_END_LOCK
            Say(std::to_string(choice) + "@" + std::to_string(static_cast<std::uint16_t>(Ticks::Now() - world.start)));
        }
        CO_END
    }
    int Below(unsigned limit) { return static_cast<int>(random() % limit); }

    World& world;
    Job& shared;
    std::minstd_rand random;
    StepPeriod<Ticks> period;
    Nap nap;
    int choice = 0, value = 0, winner = 0;
};

// Runs three of them for 600 ticks. Unless it sleeps, it makes passes at every tick, and many more than are asked for.
std::string RunRestless(unsigned seed, bool sleeps, int& wakes) {
    World world;
    Restless routines[] = {{world, seed * 3 + 1}, {world, seed * 3 + 2}, {world, seed * 3 + 3}};
    for (int elapsed = 0, idle = 0; elapsed < 600; elapsed += idle, ++wakes) {
        Ticks::Now() = static_cast<std::uint16_t>(world.start + elapsed);
        do idle = StepAll<Ticks>(routines);
        while (idle == 0);
        for (int extra = 0; !sleeps && extra < 4; ++extra) StepAll<Ticks>(routines);
        if (!sleeps) idle = 1;
    }
    for (Restless& routine : routines) Stop(routine);
    return Said();
}

}  // namespace

TEST_CASE("a period keeps its beat through a late pass, and skips beats that are missed entirely") {
    Sampler sampler;
    CHECK(Passes(250, sampler) == "0 100 200");
    Ticks::Now() = static_cast<std::uint16_t>(Ticks::Now() + 70);
    CHECK(Passes(100, sampler) == "320 400");
    Ticks::Now() = static_cast<std::uint16_t>(Ticks::Now() + 50030);
    CHECK(Passes(100, sampler) == "50450 50500");
    sampler.period.Reset();
    CHECK(Passes(101, sampler) == "50550 50650");
}

TEST_CASE("StepAll gives the first deadline of its routines and their children, once a pass has changed nothing") {
    Sampler sampler;
    std::vector<std::unique_ptr<Nap>> naps;
    naps.emplace_back(new Nap(40));
    CHECK(StepAll<Ticks>(sampler, naps) == 0);
    CHECK(StepAll<Ticks>(sampler, naps) == 2);
    Passes(3, sampler, naps);
    CHECK(StepAll<Ticks>(sampler, naps) == 37);
    Stop(*naps[0]);
    CHECK(StepAll<Ticks>(sampler, naps) == 97);
    CHECK(StepAll<Ticks>(naps) == 32767);

    struct OtherClock {
        static unsigned Now() { return 0; }
    };
    CHECK(StepAll<OtherClock>(sampler) == 0);
}

TEST_CASE("a beat or an item that does not end its wait still keeps the program from oversleeping") {
    struct Picky : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            CO_WAIT_UNTIL(letters.Pop(letter) && letter == '!');
            CO_WAIT_UNTIL(period.IsDue(10) && ++beats == 4);
            CO_END
        }
        InterruptQueue<char, 4> letters;
        StepPeriod<Ticks> period;
        char letter = 0;
        int beats = 0;
    } picky;
    Picky* table[] = {nullptr, &picky};
    for (const char letter : {'a', 'b', 'c', '!'}) picky.letters.Push(letter);
    int slept = 0;
    while (!picky.IsDone() && slept < 100) {
        const std::uint16_t idle = StepAll<Ticks>(table);
        Ticks::Now() = static_cast<std::uint16_t>(Ticks::Now() + idle);
        slept += idle;
    }
    CHECK(slept == 30);
}

TEST_CASE("a program that sleeps as StepAll says does everything at the same tick as one that never sleeps") {
    int sleeping = 0;
    int polling = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
        INFO(seed);
        const std::string expected = RunRestless(seed, false, polling);
        CHECK(RunRestless(seed, true, sleeping) == expected);
    }
    CHECK(sleeping < polling / 3);
}

TEST_CASE("a queue keeps its items in order, and counts those for which it has no room") {
    InterruptQueue<int, 3> queue;
    int item = 0;
    for (int round = 0; round < 300; ++round) {
        for (int i = 0; i < 4; ++i) CHECK(queue.Push(round + i) == (i < 3));
        for (int i = 0; i < 3; ++i) CHECK((queue.Pop(item) && item == round + i));
        CHECK((queue.IsEmpty() && !queue.Pop(item)));
        CHECK(queue.Dropped() == static_cast<unsigned>(std::min(round + 1, 255)));
    }
}
