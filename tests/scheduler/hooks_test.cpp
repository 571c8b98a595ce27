// OnEnable, OnDisable and OnDestroy.
#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

class Pooled : public Behaviour {
public:
    explicit Pooled(World& world, Action on_enable = nullptr) : world_(world), on_enable_(std::move(on_enable)) {}
    ~Pooled() override { world_.log("deleted"); }

    Action on_disable;

private:
    void OnEnable() override {
        world_.log("enable");
        if (on_enable_) on_enable_();
        StartCoroutine(WithFinally(Never(), [this] { world_.log("finally"); }));
    }
    void Start() override { world_.log("start"); }
    void OnDisable() override {
        world_.log("disable");
        if (on_disable) on_disable();
    }
    void OnDestroy() override { world_.log("destroy"); }

    World& world_;
    Action on_enable_;
};

}  // namespace

TEST_CASE_FIXTURE(World, "OnEnable, Start, OnDisable and OnDestroy come in Unity's order, and each change calls one") {
    auto& object = scheduler.Create<Pooled>(*this);
    CHECK(log.Take() == "enable");
    CHECK(Run() == "start");
    object.SetActive(false);
    object.SetActive(false);
    object.SetEnabled(false);
    object.SetActive(true);
    CHECK(log.Take() == "finally disable");
    object.SetEnabled(true);
    object.SetPaused(true);
    CHECK(Run() == "enable");
    object.Destroy();
    CHECK(log.Take() == "finally disable destroy deleted");
}

TEST_CASE_FIXTURE(World, "a disabled Behaviour gets only OnDestroy, and every kind of end calls that once") {
    {
        Attached<Pooled> object(scheduler, *this);
        object.SetEnabled(false);
        CHECK(log.Take() == "enable disable");
        SUBCASE("destroyed first") { object.Destroy(); }
        SUBCASE("only deleted") {}
    }
    CHECK(log.Take() == "finally destroy deleted");
    Scheduler().Create<Pooled>(*this);
    CHECK(log.Take() == "enable finally disable destroy deleted");
}

TEST_CASE_FIXTURE(World, "OnDisable may enable its object again, destroy it or delete it") {
    auto& object = scheduler.Create<Pooled>(*this);
    object.on_disable = [&] { object.SetActive(true); };
    object.SetActive(false);
    CHECK(log.Take() == "enable finally disable enable");
    SUBCASE("destroy") {
        object.on_disable = [&] { object.Destroy(); };
    }
    SUBCASE("delete") {
        object.on_disable = [&] { delete &object; };
    }
    object.SetActive(false);
    CHECK(log.Take() == "finally disable destroy deleted");
}

TEST_CASE_FIXTURE(World, "an event that OnDestroy raises reaches a routine that refers to the object") {
    struct Mortal : Behaviour {
        void OnDestroy() override { died.Raise(); }
        Event died;
    };
    const auto mourn = [](World& world, Mortal& mortal) -> Routine {
        CO_BEGIN(Yield, CO_REF(world), CO_REF(mortal))
        CO_YIELD(mortal.died);
        world.log("mourned");
        CO_END
    };
    auto& mortal = scheduler.Create<Mortal>();
    Start(mourn(*this, mortal));
    mortal.Destroy();
    CHECK(Run() == "mourned");
}

TEST_CASE_FIXTURE(World, "Create refuses to return an object that its OnEnable has destroyed") {
    struct Duplicate : Behaviour {
        void OnEnable() override { Destroy(); }
    };
    CHECK(RefusalOf([this] { scheduler.Create<Duplicate>(); }) == Cause::NoScheduler);
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE_FIXTURE(World, "an exception from OnEnable goes to the error handler") {
    const Attached<Pooled> object(scheduler, *this, Throwing("oops"));
    CHECK(errors.Take() == "OnEnable:oops");
}
#endif
