// Objects that die while others use them: their routines in other coroutines, and weak references.
#include <vector>

#include "world.hpp"

#if !MOVENEXT_FREESTANDING

using namespace movenext;
using namespace testing;

namespace {

// Its finally blocks read a member, so they show whether the object was whole.
template <class Base>
struct GateOf : Base {
    explicit GateOf(World& its_world) : world(its_world) {}
    GateOf(const GateOf&) = delete;
    ~GateOf() { world.log("deleted"); }  // NOLINT(*-use-override): only one of the bases has a virtual one

    Routine Swing(Yield awaited, Action then = nullptr) {
        CO_BEGIN(Yield, this, awaited, then)
        CO_TRY {
            CO_YIELD(std::move(awaited));  // NOLINT(bugprone-use-after-move): it takes a region for a loop
            if (then) then();
            for (;;) CO_YIELD(nullptr);
        } CO_FINALLY {
            world.log(name);
        } CO_END_TRY
        CO_END
    }

    Task<int> Measure() {
        CO_BEGIN(Returns<int>, this)
        CO_TRY {
            for (;;) CO_YIELD(nullptr);
        } CO_FINALLY {
            world.log(name);
        } CO_END_TRY
        CO_END
    }

    Routine Finish(Action last) {
        CO_BEGIN(Yield, this, last)
        CO_YIELD(nullptr);
        last();
        CO_END
    }

    World& world;
    std::string name = "whole";
};

using Gate = GateOf<Behaviour>;

struct NoBase {};
struct ScopedGate : GateOf<NoBase> {
    explicit ScopedGate(World& its_world) : GateOf(its_world), scope(its_world.scheduler, this) {}
    CoroutineScope scope;
};

Routine Delegating(Routine child) {
    CO_BEGIN(Yield, child)
    CO_YIELD_FROM(std::move(child));
    CO_END
}

Task<int> DelegatingTask(Task<int> task) {
    CO_BEGIN(Returns<int>, task)
    CO_YIELD_FROM(std::move(detail::Access::Inside(task)));
    CO_END
}

// Each way in which a coroutine can come to run a gate's routine.
template <class AnyGate>
std::vector<std::function<Yield()>> EveryWayInto(AnyGate& gate) {
    return {[&gate]() -> Yield { return gate.Swing(Never()); },
            [&gate]() -> Yield { return Then(gate.Swing(Then(Never(), [] {})), [] {}); },
            [&gate]() -> Yield { return gate.Swing(WhenAll(Never(), Forever([] { return Yield(); }))); },
            [&gate]() -> Yield { return Delegating(Delegating(gate.Swing(Then(nullptr, [] {})))); },
            [&gate]() -> Yield { return WithTimeout(gate.Swing(nullptr), 9); },
            [&gate]() -> Yield { return gate.Measure().Discard(); },
            [&gate]() -> Yield { return DelegatingTask(gate.Measure()).Discard(); },
            [&gate]() -> Yield { return gate.world.Start(gate.Swing(nullptr)); }};
}

constexpr std::size_t kWays = 8;

void CheckTold(World& world, const Coroutine& script) {
    CHECK(world.log.Take() == "whole deleted");
    world.Run();
    CHECK(script.Why() == Cause::OwnerDestroyed);
}

}  // namespace

TEST_CASE("an owner's routine is unwound while the owner is whole, whoever runs it, and its parent is told") {
    for (std::size_t way = 0; way < kWays; ++way) {
        CAPTURE(way);
        World world;
        Gate& created = world.scheduler.Create<Gate>(world);
        REQUIRE(EveryWayInto(created).size() == kWays);
        Coroutine script = world.Start(world.After(EveryWayInto(created)[way](), "unreached"));
        world.Run(2);
        created.Destroy();
        CheckTold(world, script);

        std::unique_ptr<ScopedGate> scoped(new ScopedGate(world));
        script = world.Start(world.After(EveryWayInto(*scoped)[way](), "unreached"));
        world.Run(2);
        scoped.reset();
        CheckTold(world, script);

        World another;
        {
            Attached<Gate> attached(another.scheduler, world);
            script = world.Start(world.After(EveryWayInto<Gate>(attached)[way](), "unreached"));
            world.Run(2);
        }
        CheckTold(world, script);
    }
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE_FIXTURE(World, "the parent catches OwnerDestroyed and goes on, and only the owner's part is unwound") {
    Gate& gate = scheduler.Create<Gate>(*this);
    const Coroutine script = Start(Guarded(Catching(*this, gate.Swing(Guarded(Never(), "inner"))), "outer"));
    gate.Destroy();
    CHECK(log.Take() == "~inner0 whole deleted");
    CHECK(Run() == Describe(Cause::OwnerDestroyed) + std::string("1 outer1 ~outer1"));
    CHECK(script.Status() == CoroutineStatus::Completed);
    CHECK(errors.Take() == "");
}
#endif

TEST_CASE_FIXTURE(World, "a routine that was started for an owner by another ends with it, unreported") {
    Gate& gate = scheduler.Create<Gate>(*this);
    const Coroutine swing = Start(gate.Swing(nullptr));
    const Coroutine finished_with_it = Start(After(Then(gate.Finish([] {}), [] {}), "left"));
    const Coroutine still_there = Start(Then(Then(gate.Finish([] {}), [] {}), [] {}));
    CHECK(Run() == "left1");
    gate.Destroy();
    CHECK(swing.Why() == Cause::OwnerDestroyed);
    CHECK(finished_with_it.Status() == CoroutineStatus::Completed);
    CHECK(still_there.Status() == CoroutineStatus::Completed);
    CHECK(errors.Take() == "");
}

TEST_CASE_FIXTURE(World, "Destroy() from inside a borrowed routine waits for the end of the step") {
    Gate& gate = scheduler.Create<Gate>(*this);
    const Action destroy = [&] {
        gate.Destroy();
        log("returned");
    };
    Coroutine script;
    SUBCASE("itself") { script = Start(After(gate.Swing(nullptr, destroy), "unreached")); }
    SUBCASE("a child") { script = Start(After(gate.Swing(Then(nullptr, destroy)), "unreached")); }
    SUBCASE("a joined loser's finally block") {
        script = Start(After(gate.Swing(WhenAny(Start(WithFinally(Never(), destroy)), nullptr)), "unreached"));
    }
    SUBCASE("a branch") { script = Start(After(gate.Swing(WhenAll(Then(nullptr, destroy), Never())), "unreached")); }
    CHECK(Run() == "returned whole deleted");
    CHECK(script.Why() == Cause::OwnerDestroyed);
}

TEST_CASE_FIXTURE(World, "a routine may delete its object as its last act, and is failed if it goes on") {
    auto* gate = new ScopedGate(*this);
    const Action deleting = [&gate] { delete gate; };
    const Coroutine going_on = Start(gate->Swing(nullptr, deleting));
    CHECK(Run() == "deleted");
    CHECK(going_on.Why() == Cause::OwnerDestroyed);
    CHECK(last_cause == Cause::OwnerDeletedInside);
    gate = new ScopedGate(*this);
    Start(After(gate->Finish(deleting), "after"));
    CHECK(Run() == "deleted after2");
}

TEST_CASE_FIXTURE(World,
                  "a routine that was made before its owner's end is refused after it, even at a reused address") {
    Gate& gate = scheduler.Create<Gate>(*this);
    Routine started = gate.Swing(nullptr);
    Routine adopted = gate.Swing(nullptr);
    Routine nested = gate.Swing(nullptr);
    Routine task = gate.Measure().Discard();
    gate.Destroy();
    Gate& next = scheduler.Create<Gate>(*this);
    CHECK(Start(std::move(started)).Why() == Cause::OwnerDestroyed);
    CHECK(next.StartCoroutine(std::move(adopted)).Why() == Cause::OwnerDestroyed);
    CHECK(Start(After(std::move(nested), "unreached")).Why() == Cause::OwnerDestroyed);
    CHECK(Start(After(WhenAll(std::move(task)), "unreached")).Why() == Cause::OwnerDestroyed);
    CHECK(Run() == "deleted");
}

TEST_CASE_FIXTURE(World, "a WeakRef tests false from Destroy() on, and outlives its target and its scheduler") {
    Gate& gate = scheduler.Create<Gate>(*this);
    const std::vector<WeakRef<Gate>> list = {gate, &gate, nullptr};
    const WeakRef<const Behaviour> base = list[0];
    CHECK(list[0]->name == "whole");
    CHECK(list[0] == list[1]);
    CHECK(list[0] != list[2]);
    gate.StartCoroutine(AtOnce([&] {
        gate.Destroy();
        CHECK(!list[0]);
    }));
    WeakRef<Gate> later = scheduler.Create<Gate>(*this);
    CHECK(later);
    CHECK(list[1].Get() == nullptr);
    CHECK(!base);
    CHECK(RefusalOf([&] { list[0]->Destroy(); }) == Cause::OwnerDestroyed);
    {
        Scheduler brief;
        later = brief.Create<Gate>(*this);
    }
    CHECK(!later);
}

TEST_CASE_FIXTURE(World, "WaitForDestroy ends when its target does, or at once if it has") {
    Gate& gate = scheduler.Create<Gate>(*this);
    const WeakRef<Gate> weak = gate;
    Start(After(WaitForDestroy(gate), "plain"));
    Start(After(WhenAny(Repeating("chase"), WaitForDestroy(weak)), "raced"));
    CHECK(Run() == "chase0 chase1");
    gate.Destroy();
    CHECK(Run() == "deleted plain2 raced2");
    Start(After(WhenAny(WaitForDestroy(weak), Repeating("chase")), "gone"));
    Start(After(WhenAny(WaitForDestroy(WeakRef<Gate>()), Repeating("chase")), "empty"));
    CHECK(Run() == "gone3 empty3");
}

#endif
