// Behaviours, scopes and names.
#include <vector>

#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

class Hooked : public Behaviour {
public:
    Hooked(World& world, std::string name) : world_(world), name_(std::move(name)) {}
    ~Hooked() override { Say(".gone"); }

    void Say(const char* what) { world_.Say(name_ + what); }

    Routine Works(int times) {
        CO_BEGIN(Yield, this, times)
        CO_TRY {
            while (times-- > 0) CO_YIELD(nullptr);
            Say(".done");
        } CO_FINALLY {
            Say(".finally");
        } CO_END_TRY
        CO_END
    }

    Action on_update;

private:
    void Start() override { Say(".start"); }
    void Update() override {
        if (on_update) on_update();
        Say(".update");
    }

    World& world_;
    std::string name_;
};

struct Full : Hooked {
    using Hooked::Hooked;
    void FixedUpdate() override { Say(".fixed"); }
    void LateUpdate() override { Say(".late"); }
};

struct Door {
    explicit Door(World& world) : scope(world.scheduler, this) {
        scope.StartCoroutine(WithFinally(Never(), [this, &world] { world.log(name); }));
    }
    std::string name = "a name that is too long to be kept inside the string";
    CoroutineScope scope;
};

struct Misordered {
    explicit Misordered(Scheduler& scheduler) : scope(scheduler, this) {}
    CoroutineScope scope;
    std::string name;
};

}  // namespace

TEST_CASE_FIXTURE(World, "hooks run in their phases, in order of registration, after one Start") {
    const Attached<Full> a(scheduler, *this, "a");
    const Attached<Hooked> b(scheduler, *this, "b");
    Start(After(nullptr, "null"));
    Start(After(WaitForFixedUpdate(), "fixed"));
    Start(After(WaitForEndOfFrame(), "end"));
    CHECK(Run() == "a.start1 b.start1 a.fixed1 fixed1 a.update1 b.update1 null1 a.late1 end1");
    CHECK(Run(1, 0.001) == "a.update2 b.update2 a.late2");
}

TEST_CASE_FIXTURE(World, "a behaviour added during a phase waits for that phase's next run") {
    auto& a = scheduler.Create<Hooked>(*this, "a");
    a.on_update = [&] {
        if (scheduler.FrameCount() == 1) scheduler.Create<Full>(*this, "b");
    };
    CHECK(Run(2, 0) == "a.start1 a.update1 b.start1 b.late1 a.update2 b.update2 b.late2");
}

TEST_CASE_FIXTURE(World, "a hook that is not defined drops out") {
    const Attached<Behaviour> plain(scheduler);
    Run();
    CHECK(std::isinf(scheduler.TimeToNextDeadline()));
}

TEST_CASE_FIXTURE(World, "disabling stops the hooks, and deactivating the coroutines too") {
    Attached<Hooked> a(scheduler, *this, "a");
    a.SetEnabled(false);
    a.StartCoroutine(a.Works(1));
    CHECK(Run() == "a.done1 a.finally1");
    a.SetEnabled(true);
    a.StartCoroutine(a.Works(9));
    Start(After(WaitForFrames(2), "unowned"));
    CHECK(Run() == "a.start2 a.update2");

    a.SetActive(false);
    CHECK(a.StartCoroutine(a.Works(1)).Why() == Cause::OwnerInactive);
    CHECK(errors.Take() == std::string("Works:") + Describe(Cause::OwnerInactive));
    CHECK(Run() == "a.finally2 unowned3");
    a.SetActive(true);
    CHECK(Run() == "a.update4");
}

TEST_CASE_FIXTURE(World, "an owner's StopAllCoroutines stops its own only") {
    Attached<Behaviour> a(scheduler);
    a.StartCoroutine(Guarded(nullptr, "own"));
    Start(After(nullptr, "other"));
    a.StopAllCoroutines();
    CHECK(Run() == "~own0 other1");
}

TEST_CASE_FIXTURE(World, "rule 17: coroutines end before any part of their owner") {
    SUBCASE("a variable") {
        Attached<Hooked> a(scheduler, *this, "a");
        a.StartCoroutine(a.Works(9));
    }
    SUBCASE("Destroy") {
        auto& a = scheduler.Create<Hooked>(*this, "a");
        a.StartCoroutine(a.Works(9));
        a.Destroy();
    }
    SUBCASE("delete") {
        const std::unique_ptr<Hooked> a(&scheduler.Create<Hooked>(*this, "a"));
        a->StartCoroutine(a->Works(9));
    }
    CHECK(Run() == "a.finally0 a.gone0");
}

TEST_CASE_FIXTURE(World, "rule 17: a coroutine or a hook may destroy its own owner") {
    auto& a = scheduler.Create<Hooked>(*this, "a");
    a.StartCoroutine(a.Works(9));
    SUBCASE("a coroutine") {
        a.StartCoroutine(Then(nullptr, [&] { a.Destroy(), a.Say(".still-here"); }));
        CHECK(Run(2) == "a.start1 a.update1 a.finally1 a.still-here1 a.gone1");
    }
    SUBCASE("a hook") {
        a.on_update = [&] { a.Destroy(); };
        CHECK(Run(2) == "a.start1 a.finally1 a.update1 a.gone1");
    }
    SUBCASE("a branch") {
        a.StartCoroutine(Guarded(WhenAll(Never(), Then(nullptr, [&] { a.Destroy(), a.Say(".still-here"); })), "b"));
        CHECK(Run(2) == "a.start1 a.update1 a.finally1 a.still-here1 ~b1 a.gone1");
    }
}

struct DeletesItself : Behaviour {
    explicit DeletesItself(std::unique_ptr<Behaviour>& owning) : holder(owning) {}
    void Update() override { holder.reset(); }
    std::unique_ptr<Behaviour>& holder;
};

TEST_CASE_FIXTURE(World, "rule 17: an owner's coroutine or hook may delete it") {
    std::unique_ptr<Behaviour> a(&scheduler.Create<Hooked>(*this, "a"));
    const Coroutine deleting = a->StartCoroutine(AtOnce([&] { a.reset(); }));
    CHECK(deleting.Status() == CoroutineStatus::Stopped);
    CHECK(a == nullptr);
    a.reset(&scheduler.Create<DeletesItself>(a));
    Run();
    CHECK(a == nullptr);
    CHECK(Run() == "");
    CHECK(errors.Take() == "");
}

TEST_CASE_FIXTURE(World, "a scheduler deletes what it created, last first, and other owners outlive it safely") {
    std::unique_ptr<Scheduler> brief(new Scheduler);
    brief->Create<Hooked>(*this, "a");
    auto& b = brief->Create<Hooked>(*this, "b");
    Attached<Hooked> kept(*brief, *this, "kept");
    b.StartCoroutine(b.Works(9));
    brief.reset();
    CHECK(log.Take() == "b.finally0 b.gone0 a.gone0");
    CHECK(kept.StartCoroutine(kept.Works(1)).Why() == Cause::NoScheduler);
    CHECK(RefusalOf([&] { kept.GetScheduler(); }) == Cause::NoScheduler);
}

struct Hasty : Behaviour {
    explicit Hasty(const std::function<Coroutine(Behaviour&)>& start) : handle(start(*this)) {}
    Coroutine handle;
};

TEST_CASE_FIXTURE(World, "a start in a constructor is refused, and reported once the object has its scheduler") {
    const std::function<Coroutine(Behaviour&)> starts[] = {
        [&](Behaviour& self) { return self.StartCoroutine(Repeating("early")); },
        [&](Behaviour& self) { return self.StartTransient(Repeating("early")); },
        [&](Behaviour& self) {
            self.RegisterRoutine("repeat", [&] { return Repeating("early"); });
            return self.StartCoroutine("repeat");
        }};
    for (const auto& start : starts) {
        CHECK(scheduler.Create<Hasty>(start).handle.Why() == Cause::NoScheduler);
        CHECK(errors.Take() == std::string("StartCoroutine:") + Describe(Cause::NoScheduler));
    }
    CHECK(Run().empty());
}

TEST_CASE_FIXTURE(World, "a scope ends its coroutines while the other members live, and must be last") {
    const std::string name = Door(*this).name.c_str();  // NOLINT(*-redundant-string-cstr): a copy, not a move
    CHECK(log.Take() == name);
    CHECK(RefusalOf([&] { const Misordered misordered(scheduler); }) == Cause::ScopeNotLast);
}

TEST_CASE_FIXTURE(World, "routines start and stop by name") {
    Attached<Hooked> a(scheduler, *this, "a");
    a.SetEnabled(false);
    a.RegisterRoutine("work", &Hooked::Works);
    a.RegisterRoutine("say", [&](std::string word) { return After(nullptr, word); });
    scheduler.RegisterRoutine("plain", [&] { return After(nullptr, "plain"); });

    a.StartCoroutine("work", 5);
    a.StartCoroutine("work", 6.0);
    a.StartCoroutine(a.Works(1));
    a.StartCoroutine("say", "hello");
    scheduler.StartCoroutine("plain");
    a.StopCoroutine("work");
    CHECK(Run() == "a.finally0 a.finally0 a.done1 a.finally1 hello1 plain1");

    CHECK(RefusalOf([&] { a.StartCoroutine("work"); }) == Cause::WrongArgument);
    CHECK(RefusalOf([&] { a.StartCoroutine("work", 1.5); }) == Cause::WrongArgument);
    CHECK(RefusalOf([&] { a.StartCoroutine("work", "text"); }) == Cause::WrongArgument);
    CHECK(RefusalOf([&] { scheduler.StartCoroutine("plain", 1); }) == Cause::WrongArgument);
    CHECK(RefusalOf([&] { a.RegisterRoutine("work", &Hooked::Works); }) == Cause::DuplicateName);
    CHECK(RefusalOf([&] { a.StopCoroutine("plain"); }) == Cause::UnknownName);
#if MOVENEXT_DETAIL_EXCEPTIONS
    CHECK_THROWS_WITH(a.StartCoroutine("wrok"),
                      "\"wrok\": no routine is registered under that name; known names: \"work\", \"say\"");
#endif
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE_FIXTURE(World, "rule 14: a hook's exception goes to the handler, and the frame goes on") {
    Attached<Hooked> a(scheduler, *this, "a");
    const Attached<Hooked> b(scheduler, *this, "b");
    a.on_update = Throwing("boom");
    CHECK(Run() == "a.start1 b.start1 b.update1");
    CHECK(errors.Take() == "Update:boom");
}
#endif
