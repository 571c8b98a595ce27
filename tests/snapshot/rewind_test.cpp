// Rewinding across spawning and dying, events and channels, and past transient routines.
#include <deque>
#include <movenext/movenext.hpp>
#include <movenext/snapshot.hpp>
#include <random>

#include "common/counting_allocator.hpp"
#include "common/refusal.hpp"

using namespace movenext;
using testing::CheckRefused;
using testing::Counted;

namespace {
namespace rewinding {

struct Cell;

// Cells breed, bite, mourn and pass notes. All that they do goes into `trace`, which is itself rewound.
struct Dish : Rewindable {
    template <class Keep>
    void Members(Keep& keep) {
        keep("random", random);
        keep("cells", cells);
        keep("trace", trace);
        keep("notes", notes);
    }
    unsigned Roll(std::size_t sides) { return static_cast<unsigned>(random() % sides); }
    void Start() override { Spawn(), Spawn(); }
    void Update() override;
    void Spawn();

    std::minstd_rand random;
    std::vector<WeakRef<Cell>> cells;
    std::string trace;
    Channel<std::string> notes{1};
    ValueEvent<unsigned> weather;
};

struct Cell : Rewindable {
    Cell(Dish& its_dish, unsigned its_name) : dish(its_dish), name(its_name) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("health", health);
        keep("meals", meals);
        keep("bitten", bitten);
    }
    void Say(const std::string& word) const { dish.trace += std::to_string(name) + word + ' '; }
    void Start() override { StartCoroutine(Live()); }
    void LateUpdate() override {
        Say("");
        if (--health <= 0) Destroy();
    }

    Routine Wriggle() {
        CO_BEGIN_WITH(Cloneable, Yield, this)
        CO_TRY {
            CO_FOREACH(meal, meals) CO_YIELD(WaitForFrames(meal));
        } CO_FINALLY {
            Say("still");
        } CO_END_TRY
        CO_END
    }

    Routine Live() {
        WeakRef<Cell> other;
        std::string notes[2];
        unsigned value = 0;
        std::size_t winner = 0;
        bool late = false;
        CO_BEGIN_WITH(Cloneable, Yield, this, other, notes, value, winner, late)
        for (;;) {
            other = dish.cells[dish.Roll(dish.cells.size())];
            CO_SWITCH(other ? dish.Roll(6) : 0) {
            CO_CASE(0):
                CO_YIELD(WithTimeout(dish.notes.Send("from" + std::to_string(name)), 0.3).Into(late));
                break;
            CO_CASE(1):
                CO_YIELD(
                    WithTimeout(WhenAll(dish.notes.Receive(notes[0]), dish.notes.Receive(notes[1])), 0.5).Into(late));
                break;
            CO_CASE(2):
                CO_YIELD(WhenAny(WaitForDestroy(other), dish.weather.Into(value), dish.notes.Receive(notes[0]))
                             .Into(winner));
                break;
            CO_CASE(3):
                CO_YIELD(other->Wriggle());
                break;
            CO_CASE(4):
                CO_YIELD(WithTimeout(other->bitten, 0.4).Into(late));
                break;
            CO_DEFAULT:
                other->health -= 3;
                other->bitten.Raise();
                ++meals[dish.Roll(2)];
                CO_YIELD(WaitForEndOfFrame());
            }
            Say(':' + notes[0] + notes[1] + std::to_string(value) + std::to_string(winner) + (late ? "late" : ""));
        }
        CO_END
    }

    Dish& dish;
    const unsigned name;
    int health = 14;
    std::vector<int> meals = {1, 2};
    Event bitten;
    Counted counted;
};

void Dish::Spawn() { cells.emplace_back(GetScheduler().Create<Cell>(*this, Roll(1000))); }

void Dish::Update() {
    cells.erase(std::remove(cells.begin(), cells.end(), nullptr), cells.end());
    if (Roll(2) == 0 || cells.size() < 2) Spawn();
}

struct Lab {
    explicit Lab(unsigned seed) {
        dish.random.seed(seed + 1);
        scheduler.SetErrorHandler([this](const ErrorReport& report) { dish.trace += report.message; });
    }
    ~Lab() { scheduler.StopAllCoroutines(); }  // their finally blocks write to the dish

    // The host raises an event between frames, so that snapshots hold races that are decided and not yet cleaned up.
    std::string Frame() {
        dish.trace.clear();
        scheduler.Tick(0.1);
        if (dish.Roll(4) == 0) dish.weather.Raise(dish.Roll(9));
        return dish.trace;
    }

    Scheduler scheduler;
    Attached<Dish> dish{scheduler};
};

Routine Awaits(Event& event, int& count) {
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(event), CO_REF(count))
    for (;; ++count) CO_YIELD(event);
    CO_END
}

template <class T>
Routine Drains(Channel<T>& channel, std::vector<T>& got) {
    T item = T();
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(channel), CO_REF(got), item)
    for (;;) {
        CO_YIELD(channel.Receive(item));
        got.push_back(item);
        CO_YIELD(WaitForFrames(2));
    }
    CO_END
}

Routine Sleeps(int frames) {
    CO_BEGIN_WITH(Cloneable, Yield, frames)
    CO_YIELD(WaitForFrames(frames));
    CO_END
}

Routine Joins(Coroutine target) {
    CO_BEGIN_WITH(Cloneable, Yield, target)
    CO_YIELD(target);
    CO_END
}

// Not Cloneable.
Routine Does(std::function<Yield()> next) {
    CO_BEGIN(Yield, next)
    for (;;) CO_YIELD(next());
    CO_END
}

void Run(Scheduler& scheduler, int frames) {
    while (frames-- > 0) scheduler.Tick(0.1);
}

constexpr std::size_t kFrames = 60;

std::vector<std::string> UnbrokenRun(unsigned seed) {
    Lab lab(seed);
    std::vector<std::string> frames;
    while (frames.size() < kFrames) frames.push_back(lab.Frame());
    return frames;
}

TEST_CASE("rewinding eight frames at every frame gives the unbroken run, and keeps only what the snapshots need") {
    const testing::CountingAllocator memory;
    for (unsigned seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const std::vector<std::string> expected = UnbrokenRun(seed);
        Lab lab(seed);
        std::deque<Snapshot> window;
        for (std::size_t frame = 0; frame < kFrames; ++frame) {
            CAPTURE(frame);
            window.emplace_back(lab.scheduler);
            if (window.size() > 8) window.pop_front();
            REQUIRE(lab.Frame() == expected[frame]);
            window.front().Restore(lab.scheduler);
            for (std::size_t i = 0; i < window.size(); ++i) {
                window[i] = Snapshot(lab.scheduler);
                REQUIRE(lab.Frame() == expected[frame + 1 - window.size() + i]);
            }
            CHECK(Counted::Alive() <= static_cast<int>(lab.dish.cells.size() + 2 * window.size()));
        }
        window.clear();
        const auto& cells = lab.dish.cells;
        CHECK(Counted::Alive() == static_cast<int>(cells.size()) - std::count(cells.begin(), cells.end(), nullptr));
    }
    CHECK(memory.BytesInUse() == 0);
}

TEST_CASE("snapshots of objects can be restored in any order, and may outlive their scheduler") {
    for (unsigned seed = 20; seed < 26; ++seed) {
        CAPTURE(seed);
        const std::vector<std::string> expected = UnbrokenRun(seed);
        std::vector<Snapshot> all;
        {
            Lab lab(seed);
            for (; all.size() < kFrames; lab.Frame()) all.emplace_back(lab.scheduler);
            std::minstd_rand random(seed);
            for (int jump = 0; jump < 40; ++jump) {
                const std::size_t first = random() % (kFrames - 5);
                all[first].Restore(lab.scheduler);
                for (std::size_t frame = first; frame < first + 5; ++frame) REQUIRE(lab.Frame() == expected[frame]);
            }
        }
        CHECK(Counted::Alive() == 0);
    }
}

TEST_CASE("a destroyed Rewindable comes back at its address, and one that was created since goes") {
    Lab lab(0);
    lab.Frame();
    const WeakRef<Cell> old = lab.dish.cells[0];
    const Cell* const address = old.Get();
    const Snapshot snapshot(lab.scheduler);
    old->Destroy();
    const WeakRef<Cell> young = lab.scheduler.Create<Cell>(lab.dish, 1U);
    CHECK(!old);
    snapshot.Restore(lab.scheduler);
    CHECK(old.Get() == address);
    CHECK(!young);
}

TEST_CASE("a restore that would lose an object is refused, and changes no member") {
    struct Bullet : Behaviour {
    private:
        void Start() override {}
    };
    struct Inert : Behaviour {};
    Lab lab(0);
    std::unique_ptr<Attached<Dish>> attached(new Attached<Dish>(lab.scheduler));
    auto& bullet = lab.scheduler.Create<Bullet>();
    auto& inert = lab.scheduler.Create<Inert>();
    const WeakRef<Inert> weak = inert;
    const Snapshot snapshot(lab.scheduler);
    lab.dish.trace = "later";
    std::string words = "give it a Members(keep)";
    SUBCASE("its Start() was pending") { bullet.Destroy(); }
    SUBCASE("it had a weak reference") { inert.Destroy(); }
    SUBCASE("it was deleted outright") {
        attached.reset();
        words = "deleted outright";
    }
    CheckRefused(Cause::CannotRestore, words, [&] { snapshot.Restore(lab.scheduler); });
    CHECK(lab.dish.trace == "later");
}

struct Gun : Behaviour {
    void Update() override { ++shots; }
    int shots = 0;
};

struct Tank : Rewindable {
    explicit Tank(Scheduler& scheduler) : gun(scheduler) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("hit", hit);
        keep("died", died);
    }

    Event hit;
    Event died;
    Attached<Gun> gun;
};

Routine Mourns(Event& event, std::string& log, char mark) {
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(event), CO_REF(log), mark)
    CO_TRY {
        CO_YIELD(event);
    } CO_FINALLY {
        log += mark;
    } CO_END_TRY
    CO_END
}

TEST_CASE("the members of a destroyed Rewindable end in the same order whether or not a snapshot keeps it") {
    for (const bool keeps : {false, true}) {
        CAPTURE(keeps);
        std::string log;
        Scheduler scheduler;
        scheduler.SetErrorHandler([](const ErrorReport& /*report*/) {});
        auto& tank = scheduler.Create<Tank>(scheduler);
        const WeakRef<Gun> gun = tank.gun;
        scheduler.StartCoroutine(Mourns(tank.hit, log, 'h'));
        scheduler.StartCoroutine(Mourns(tank.died, log, 'd'));
        const std::unique_ptr<Snapshot> snapshot(keeps ? new Snapshot(scheduler) : nullptr);
        tank.Destroy();
        CHECK(!gun);
        Run(scheduler, 3);
        CHECK(log == "dh");
        if (!keeps) continue;
        snapshot->Restore(scheduler);
        Run(scheduler, 2);
        CHECK(gun->shots == 2);
        scheduler.StopAllCoroutines();
    }
}

TEST_CASE("the waiters of an event are put back, unless it has been destroyed") {
    Scheduler scheduler;
    std::unique_ptr<Event> event(new Event);
    int count = 0;
    const Coroutine waiter = scheduler.StartCoroutine(Awaits(*event, count));
    const Snapshot snapshot(scheduler);
    waiter.Stop();
    snapshot.Restore(scheduler);
    event->Raise();
    Run(scheduler, 1);
    CHECK(count == 1);
    waiter.Stop();
    event.reset();
    CheckRefused(Cause::CannotRestore, "Awaits: the event", [&] { snapshot.Restore(scheduler); });
}

TEST_CASE("a channel that a routine has waited on is rewound with its items, though nothing lists it") {
    Scheduler scheduler;
    Channel<std::string> channel;
    std::vector<std::string> got;
    const Snapshot unused(scheduler);
    scheduler.StartCoroutine(Drains(channel, got));
    for (const char* item : {"a", "b", "c"}) CHECK(channel.TrySend(item));
    Run(scheduler, 1);
    const Snapshot snapshot(scheduler);
    for (int pass = 0; pass < 2; ++pass) {
        got.clear();
        Run(scheduler, 9);
        CHECK(got == std::vector<std::string>{"b", "c"});
        scheduler.StopAllCoroutines();
        channel.Close();
        snapshot.Restore(scheduler);
    }
    unused.Restore(scheduler);
    CHECK(channel.Size() == 0);
}

TEST_CASE("a channel whose items a snapshot could not copy is refused, with the cure") {
    Scheduler scheduler;
    SUBCASE("their type may not be copyable") {
        Channel<Counted> channel;
        std::vector<Counted> got;
        const Coroutine drain = scheduler.StartCoroutine(Drains(channel, got));
        drain.Stop();
        CHECK(channel.TrySend(Counted(1)));
        CheckRefused(Cause::CannotClone, "list it in the Members()", [&] { const Snapshot refused(scheduler); });
    }
    SUBCASE("it has been destroyed under a paused receiver") {
        std::unique_ptr<Channel<int>> channel(new Channel<int>);
        std::vector<int> got;
        scheduler.StartCoroutine(Drains(*channel, got)).Pause();
        const Snapshot snapshot(scheduler);
        channel.reset();
        CheckRefused(Cause::CannotRestore, "has been destroyed", [&] { snapshot.Restore(scheduler); });
    }
    SUBCASE("the scheduler did not know of it") {
        Channel<int> channel;
        std::vector<int> got;
        CHECK(channel.TrySend(1));
        const Snapshot snapshot(scheduler);
        const Coroutine drain = scheduler.StartCoroutine(Drains(channel, got));
        CheckRefused(Cause::CannotRestore, "nothing had waited on it yet", [&] { snapshot.Restore(scheduler); });
        drain.Stop();
    }
}

Routine Pipeline(std::vector<int>& got) {
    Channel<int> channel(1);
    int next = 0;
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(got), channel, next)
    for (; next < 3; ++next) (void)channel.TrySend(next);
    CO_YIELD(WhenAny(Drains(channel, got), WhenAll(channel.Send(5), channel.Send(6), WaitForFrames(12))));
    CO_END
}

TEST_CASE("a channel that a routine lists comes back with that routine") {
    Scheduler scheduler;
    std::vector<int> got;
    const Coroutine pipeline = scheduler.StartCoroutine(Pipeline(got));
    const Snapshot start(scheduler);
    Run(scheduler, 20);
    REQUIRE(pipeline.IsDone());
    const Snapshot end(scheduler);
    for (int pass = 0; pass < 2; ++pass) {
        start.Restore(scheduler);
        end.Restore(scheduler);
        start.Restore(scheduler);
        got.clear();
        Run(scheduler, 20);
        CHECK(got == std::vector<int>{0, 5, 6});
    }
}

TEST_CASE("a transient routine is in no snapshot, and goes on through a restore with the time that it had left") {
    Scheduler scheduler;
    Event cue;
    Periodic beat(0.4);
    int counts[4] = {};
    const Snapshot before(scheduler);
    scheduler.StartTransient(Does([&] { return ++counts[0], WaitForSeconds(0.4); }));
    scheduler.StartTransient(
        Does([&]() -> Yield { return ++counts[1], WhenAny(beat, WaitUntil([] { return false; })); }));
    scheduler.StartTransient(Does([&]() -> Yield { return ++counts[2], Yield(cue); }));
    scheduler.StartTransient(Does([&] { return ++counts[3], nullptr; }));
    for (int round = 0; round < 4; ++round) {
        const Snapshot snapshot(scheduler);
        Run(scheduler, 3);
        (round % 2 == 0 ? snapshot : before).Restore(scheduler);
    }
    cue.Raise();
    Run(scheduler, 1);
    CHECK(std::vector<int>(counts, counts + 4) == std::vector<int>{4, 4, 2, 14});
    scheduler.StopAllCoroutines();
}

TEST_CASE("a transient routine may wait for the game, but the game may not wait for it") {
    Scheduler scheduler;
    const Coroutine kept = scheduler.StartCoroutine(Sleeps(3));
    const Snapshot snapshot(scheduler);
    const Coroutine for_kept = scheduler.StartTransient(Joins(kept));
    const Coroutine for_dropped = scheduler.StartTransient(Joins(scheduler.StartCoroutine(Sleeps(9))));
    snapshot.Restore(scheduler);
    Run(scheduler, 1);
    CHECK(for_dropped.IsDone());
    CHECK(!for_kept.IsDone());
    scheduler.StartCoroutine(Joins(for_kept));
    CheckRefused(Cause::CannotClone, "which is transient", [&] { const Snapshot refused(scheduler); });
    Run(scheduler, 2);
    CHECK(for_kept.IsDone());
}

Routine AsksForCheckpoint(Scheduler& scheduler, std::vector<Snapshot>& checkpoints, int& passes) {
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(scheduler), CO_REF(checkpoints), CO_REF(passes))
    CO_YIELD(nullptr);
    scheduler.RequestCheckpoint([&] { checkpoints.emplace_back(scheduler); });
    CO_YIELD(WaitForFrames(2));
    ++passes;
    CO_END
}

TEST_CASE("a checkpoint is taken when the frame that asked for it has ended") {
    Scheduler scheduler;
    std::vector<Snapshot> checkpoints;
    int passes = 0;
    scheduler.StartCoroutine(AsksForCheckpoint(scheduler, checkpoints, passes));
    Run(scheduler, 1);
    REQUIRE(checkpoints.size() == 1);
    Run(scheduler, 4);
    scheduler.RequestCheckpoint([&] { checkpoints[0].Restore(scheduler); });
    CHECK(scheduler.TimeToNextDeadline() == 0);
    Run(scheduler, 1);
    CHECK(scheduler.FrameCount() == 1);
    Run(scheduler, 2);
    CHECK(passes == 2);
}

// Random runs, snapshots, restores and drops, against a table of what each snapshot saw.
TEST_CASE("after any restore, each handle says what it said when the snapshot was taken") {
    for (unsigned seed = 1; seed <= 200; ++seed) {
        CAPTURE(seed);
        std::minstd_rand random(seed);
        Scheduler scheduler;
        struct Seen {
            Coroutine handle;
            CoroutineStatus status;
        };
        std::vector<Seen> line;
        std::vector<std::pair<Snapshot, std::vector<Seen>>> kept;
        for (int step = 0; step < 300; ++step) {
            const auto roll = random() % 8;
            if (roll == 0) line.push_back({scheduler.StartCoroutine(Sleeps(static_cast<int>(random() % 6))), {}});
            if (roll == 1 && !line.empty()) line[random() % line.size()].handle.Stop();
            if (roll == 2) Run(scheduler, 1);
            for (Seen& each : line) each.status = each.handle.Status();
            if (roll == 3 || roll == 4) kept.emplace_back(Snapshot(scheduler), line);
            if (roll < 5 || kept.empty()) continue;
            const auto chosen = kept.begin() + static_cast<long>(random() % kept.size());
            if (roll == 5) {
                chosen->first.Restore(scheduler);
                line = chosen->second;
                for (const Seen& each : line) REQUIRE(each.handle.Status() == each.status);
            } else if (kept.size() > 5) {
                kept.erase(chosen);
            }
        }
    }
}

Enumerator<int> Guarded(int& closed) {
    CO_BEGIN_WITH(Cloneable, int, CO_REF(closed))
    CO_TRY {
        for (;;) CO_YIELD(1);
    } CO_FINALLY {
        ++closed;
    } CO_END_TRY
    CO_END
}

Routine Reads(std::shared_ptr<Enumerator<int>> shared, Enumerator<int> own) {
    CO_BEGIN_WITH(Cloneable, Yield, shared, own)
    shared->MoveNext();
    own.MoveNext();
    CO_YIELD(nullptr);
    CO_END
}

TEST_CASE("dropping a snapshot skips the finally blocks of its copies, and of nothing else") {
    Scheduler scheduler;
    int shared_closed = 0;
    int own_closed = 0;
    scheduler.StartCoroutine(Reads(std::make_shared<Enumerator<int>>(Guarded(shared_closed)), Guarded(own_closed)));
    {
        const Snapshot snapshot(scheduler);
        Run(scheduler, 1);
        CHECK(shared_closed == 1);
    }
    CHECK(shared_closed == 1);
    CHECK(own_closed == 1);
}

Routine Holds(std::shared_ptr<void> held) {
    CO_BEGIN(Yield, held)
    for (;;) CO_YIELD(nullptr);
    CO_END
}

TEST_CASE("a restore may drop the routine that holds its snapshot") {
    Scheduler scheduler;
    const Coroutine sleeper = scheduler.StartCoroutine(Sleeps(1));
    auto held = std::make_shared<Snapshot>(scheduler);
    const Snapshot& snapshot = *held;
    scheduler.StartCoroutine(Holds(std::move(held)));
    Run(scheduler, 1);
    snapshot.Restore(scheduler);
    CHECK(!sleeper.IsDone());
}

TEST_CASE("a destructor that runs in a restore may use the scheduler, and what it does is undone with the rest") {
    Lab lab(0);
    Scheduler& scheduler = lab.scheduler;
    Event event;
    int count = 0;
    const Coroutine waiter = scheduler.StartCoroutine(Awaits(event, count));
    const Snapshot snapshot(scheduler);
    Coroutine started;
    WeakRef<Cell> created;
    scheduler.StartCoroutine(Holds(std::shared_ptr<void>(nullptr, [&](void* /*none*/) {
        started = scheduler.StartCoroutine(Sleeps(5));
        created = scheduler.Create<Cell>(lab.dish, 1U);
        waiter.Stop();
        event.Raise();
    })));
    snapshot.Restore(scheduler);
    CHECK(started.Status() == CoroutineStatus::Stopped);
    CHECK(!created);
    CHECK(lab.dish.trace == "");
    CHECK(!waiter.IsDone());
    Run(scheduler, 1);
    CHECK(count == 0);
    waiter.Stop();
}

}  // namespace rewinding
}  // namespace
