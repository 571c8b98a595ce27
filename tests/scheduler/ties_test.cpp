// A routine is tied to every owner whose bytes hold its `this` or the target of a CO_REF.
#include <movenext/operators.hpp>
#include <random>
#include <vector>

#include "common/counting_allocator.hpp"
#include "world.hpp"

using namespace movenext;
using namespace testing;

#if MOVENEXT_DETAIL_EXCEPTIONS

namespace {

struct Hinge {
    Routine Creak(World& world) {
        CO_BEGIN(Yield, this, CO_REF(world))
        CO_TRY {
            for (;;) CO_YIELD(nullptr);
        } CO_FINALLY {
            world.log(name);
        } CO_END_TRY
        CO_END
    }
    Enumerable<int> Angles(World& world) {
        CO_BEGIN(int, this, CO_REF(world))
        CO_TRY {
            for (;;) CO_YIELD(1);
        } CO_FINALLY {
            world.log(name);
        } CO_END_TRY
        CO_END
    }
    std::string name = "whole";
};

struct Hatch : Behaviour {
    Hinge hinge;
    Event slammed;
    ValueEvent<int> broke;
    Channel<int> post;
};

struct ScopedHatch {
    explicit ScopedHatch(Scheduler& scheduler) : scope(scheduler, this) {}
    Hinge hinge;
    CoroutineScope scope;
};

template <class Target>
Routine Referring(Target& target, Yield awaited, Action then = nullptr) {
    CO_BEGIN(Yield, CO_REF(target), awaited, then)
    CO_YIELD(std::move(awaited));
    if (then) then();
    for (;;) CO_YIELD(nullptr);
    CO_END
}

Routine WalkingWhat(std::function<Enumerator<int>()> make) {
    CO_BEGIN(Yield, make)
    CO_FOREACH(unused, make()) CO_YIELD(nullptr);
    CO_YIELD(Never());
    CO_END
}

Routine SteppingByHand(Enumerator<int> angles) {
    CO_BEGIN(Yield, angles)
    while (angles.MoveNext()) CO_YIELD(nullptr);
    CO_END
}

Routine Hearing(World& world, ValueEvent<int>& event) {
    int value = 0;
    CO_BEGIN(Yield, CO_REF(world), CO_REF(event), value)
    for (;; world.log(value)) CO_YIELD(event.Into(value));
    CO_END
}

Routine Reading(World& world, Channel<int>& post) {
    int letter = 0;
    CO_BEGIN(Yield, CO_REF(world), CO_REF(post), letter)
    for (;; world.log(letter)) CO_YIELD(post.Receive(letter));
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(World, "whatever refers into an owner is unwound first, while the owner is whole") {
    auto& hatch = scheduler.Create<Hatch>();
    Coroutine it;
    SUBCASE("a member's routine") { it = Start(hatch.hinge.Creak(*this)); }
    SUBCASE("a CO_REF") {
        it = Start(Referring(hatch, WithFinally(Never(), [&] { log(hatch.hinge.name); })));
    }
    SUBCASE("a CO_REF to a member") {
        it = Start(Referring(hatch.hinge.name, WithFinally(Never(), [&] { log("whole"); })));
    }
    SUBCASE("a loop") {
        it = Start(WalkingWhat([&] { return hatch.hinge.Angles(*this).GetEnumerator(); }));
    }
    SUBCASE("a loop over operators") {
        it = Start(WalkingWhat([&] { return Skip(Take(hatch.hinge.Angles(*this), 99), 1).GetEnumerator(); }));
    }
    SUBCASE("a listed enumerator") { it = Start(SteppingByHand(hatch.hinge.Angles(*this).GetEnumerator())); }
    SUBCASE("a yielded enumerator") { it = Start(After(hatch.hinge.Angles(*this), "unreached")); }
    Run();
    hatch.Destroy();
    CHECK(log.Take() == "whole");
    CHECK(Run(2) == "");
    CHECK(it.Why() == Cause::OwnerDestroyed);
}

TEST_CASE_FIXTURE(World, "a loop that has ended ties nothing") {
    auto& hatch = scheduler.Create<Hatch>();
    const Coroutine it = Start(WalkingWhat([&] { return Take(hatch.hinge.Angles(*this), 1).GetEnumerator(); }));
    Run(2);
    hatch.Destroy();
    Run(2);
    CHECK(!it.IsDone());
}

TEST_CASE_FIXTURE(World, "a routine that was made before its owner was deleted is refused, and a later one is not") {
    alignas(ScopedHatch) unsigned char room[sizeof(ScopedHatch)];
    auto* hatch = new (room) ScopedHatch(scheduler);
    Routine early = hatch->hinge.Creak(*this);
    Routine by_reference = Referring(*hatch, nullptr);
    hatch->~ScopedHatch();
    hatch = new (room) ScopedHatch(scheduler);
    CHECK(Start(std::move(early)).Why() == Cause::OwnerDestroyed);
    CHECK(Start(After(std::move(by_reference), "unreached")).Why() == Cause::OwnerDestroyed);
    const Coroutine later = Start(hatch->hinge.Creak(*this));
    CHECK(!later.IsDone());
    hatch->~ScopedHatch();
    CHECK(later.IsDone());
}

TEST_CASE_FIXTURE(World, "a derived class needs a scope of its own") {
    struct Without : ScopedHatch {
        using ScopedHatch::ScopedHatch;
        Routine Run() {
            CO_BEGIN(Yield, this)
            CO_YIELD(Never());
            CO_END
        }
        std::string later;
    };
    struct With : Without {
        explicit With(Scheduler& its) : Without(its), own(its, this) {}
        CoroutineScope own;
    };
    Without without(scheduler);
    CHECK(without.scope.StartCoroutine(without.Run()).Why() == Cause::ScopeOfBase);
    With with(scheduler);
    CHECK(!with.scope.StartCoroutine(with.Run()).IsDone());
}

TEST_CASE_FIXTURE(World, "a routine sees the last raise or item of a destroyed owner, and then the end") {
    auto& hatch = scheduler.Create<Hatch>();
    const Coroutine hearing = Start(Hearing(*this, hatch.broke));
    const Coroutine reading = Start(Reading(*this, hatch.post));
    hatch.broke.Raise(1);
    CHECK((hatch.post.TrySend(2) && hatch.post.TrySend(3)));
    hatch.Destroy();
    CHECK(Run(3) == "1 2 3");
    CHECK(hearing.Why() == Cause::EventDestroyed);
    CHECK(reading.Why() == Cause::ChannelClosed);
}

TEST_CASE_FIXTURE(World, "an owner is kept for the one step in which a routine that refers to it sees its signal") {
    auto& hatch = scheduler.Create<Hatch>();
    const Action read = [&] { log(hatch.hinge.name); };
    Coroutine it;
    SUBCASE("an event") { it = Start(Referring(hatch, hatch.slammed, read)); }
    SUBCASE("in a race") { it = Start(Referring(hatch, WhenAny(Never(), hatch.slammed), read)); }
    SUBCASE("its end") { it = Start(Referring(hatch, WaitForDestroy(hatch), read)); }
    hatch.slammed.Raise();
    hatch.Destroy();
    CHECK(Run() == "whole");
    CHECK(it.Why() == Cause::OwnerDestroyed);
}

TEST_CASE_FIXTURE(World, "Destroy() waits for the routine of a member, and needs no memory") {
    struct Crate : Behaviour {
        explicit Crate(World& its_world) : world(its_world), fuse(its_world.scheduler) {}
        ~Crate() override { world.log("deleted"); }
        World& world;
        ScopedHatch fuse;
    };
    auto& crate = scheduler.Create<Crate>(*this);
    crate.fuse.scope.StartCoroutine(Guarded(Never(), "other"));
    crate.fuse.scope.StartCoroutine(Then(nullptr, [&] { crate.Destroy(), log("returned"); }));
    CHECK(Run() == "~other1 returned deleted");
}

TEST_CASE("Destroy() from a borrower needs no memory") {
    CountingAllocator memory;
    World world;
    auto& hatch = world.scheduler.Create<Hatch>();
    const Coroutine it = world.Start(Referring(hatch, nullptr, [&] { hatch.Destroy(); }));
    memory.Refuse(1, true);
    world.Run();
    CHECK(it.Why() == Cause::OwnerDestroyed);
}

TEST_CASE_FIXTURE(World, "a routine may hold the last reference to its owner, or delete it from a nested routine") {
    struct Ghost : Behaviour {
        Routine Live(World& world, Yield death) {
            CO_BEGIN(Yield, this, CO_REF(world), death)
            CO_TRY {
                CO_YIELD(std::move(death));  // NOLINT(bugprone-use-after-move): it takes a region for a loop
                world.log("unreached");
            } CO_FINALLY {
                world.log(name);
            } CO_END_TRY
            CO_END
        }
        Routine Fade(std::shared_ptr<Ghost> self) {
            CO_BEGIN(Yield, this, self)
            CO_YIELD(nullptr);
            CO_END
        }
        std::string name = std::string(30, 'w');
    };
    std::shared_ptr<Ghost> ghost = std::make_shared<Attached<Ghost>>(scheduler);
    const std::weak_ptr<Ghost> watch = ghost;
    const Action drop = [&] { ghost.reset(); };
    SUBCASE("its own") { ghost->StartCoroutine(ghost->Live(*this, ghost->Fade(ghost))), drop(); }
    SUBCASE("stopped") {
        const Coroutine it = ghost->StartCoroutine(ghost->Live(*this, ghost->Fade(ghost)));
        drop();
        it.Stop();
    }
    SUBCASE("destroyed") {
        ghost->StartCoroutine(ghost->Live(*this, ghost->Fade(ghost)));
        Ghost& alone = *ghost;
        drop();
        alone.Destroy();
    }
    SUBCASE("nested") { ghost->StartCoroutine(ghost->Live(*this, Then(nullptr, drop))); }
    SUBCASE("in a race") { ghost->StartCoroutine(ghost->Live(*this, WhenAll(Then(nullptr, drop), Never()))); }
    SUBCASE("borrowed") { Start(ghost->Live(*this, Then(nullptr, drop))); }
    CHECK(Run(2) == std::string(30, 'w'));
    CHECK(watch.expired());
    CHECK(errors.Take() == "");
}

TEST_CASE_FIXTURE(World, "among many nested owners, each deletion ends just the routines that lie in it") {
    struct Outer {
        explicit Outer(Scheduler& its) : inner(its), scope(its, this) {}
        Hinge hinge;
        ScopedHatch inner;
        CoroutineScope scope;
    };
    std::mt19937 random(1);
    std::vector<std::unique_ptr<Outer>> all(50);
    std::vector<Coroutine> tied(2 * all.size());
    for (int turn = 0; turn < 2000; ++turn) {
        const std::size_t i = random() % all.size();
        if (all[i] != nullptr) {
            REQUIRE((!tied[2 * i].IsDone() && !tied[2 * i + 1].IsDone()));
            Routine early = Referring(*all[i], nullptr);
            all[i].reset();
            REQUIRE(log.Take() == "whole whole");
            REQUIRE(Start(std::move(early)).Why() == Cause::OwnerDestroyed);
        } else {
            all[i].reset(new Outer(scheduler));
            tied[2 * i] = Start(all[i]->hinge.Creak(*this));
            tied[2 * i + 1] = Start(all[i]->inner.hinge.Creak(*this));
        }
    }
}

#endif
