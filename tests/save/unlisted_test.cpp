// State that nothing lists is refused, with the line that would add it. It is never dropped.
#include "keeping.hpp"

using namespace movenext;
using testing::CheckRefused;
using testing::KeptGame;

namespace {
namespace unlisted {

struct Enemy : Behaviour {
    void Update() override {}
};
struct Boss : Enemy {};

struct Player : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("gold", gold);
    }
    int gold = 0;
};

struct Spark : Behaviour {};

struct Spawner : Behaviour {
    void Update() override { GetScheduler().Create<Spark>(); }
};

struct Ghost : Behaviour {
    void Start() override { RegisterRoutine("fade", &Ghost::Fade); }
    Routine Fade() {
        CO_BEGIN_WITH(Saveable, Yield, this)
        for (;;) CO_YIELD(nullptr);
        CO_END
    }
    Coroutine fading;
    Event gone;
};

TEST_CASE_FIXTURE(KeptGame, "a Behaviour that the game would miss is refused") {
    SUBCASE("a subclass of an added class") {
        save.AddClass<Enemy>("enemy");
        scheduler.Create<Boss>();
#if MOVENEXT_DETAIL_RTTI
        CheckNotSaved("a Boss has no id: call AddClass<Boss>(name)");
#endif
        save.AddClass<Boss>("boss");
    }
    SUBCASE("one that has a Members()") {
        auto& player = scheduler.Create<Player>();
        CheckNotSaved("call AddClass<Player>(name)");
        SaveRegistry as_a_base(scheduler);
        as_a_base.AddObject<Behaviour>("player", player);
        CheckRefused(Cause::CannotSave, "give it to AddObject as a Player", [&] { as_a_base.SaveText(); });
        save.AddObject("player", player);
    }
    SUBCASE("one that the game has created, though not one of the host's") {
        scheduler.Create<Spawner>();
        save.SaveText();
        Run(1);
        CheckNotSaved("call AddClass<Spark>(name)");
        save.AddClass<Spark>("spark");
    }
    CHECK(save.LoadText(save.SaveText()).empty());
}

TEST_CASE_FIXTURE(KeptGame, "a handle in an added object, and a name that Start() registers, are refused") {
    auto& ghost = scheduler.Create<Ghost>();
    save.AddObject("ghost", ghost);
    const Coroutine of_the_host = ghost.StartCoroutine(ghost.Fade());
    save.SaveText();
    ghost.fading = of_the_host;
    CheckNotSaved(R"(object "ghost": it holds the Coroutine of Fade, which is not listed)");
    save.AddVariable("fading", ghost.fading);
    save.SaveText();
    Run(1);
    CheckNotSaved(R"(would lose its routine "fade": call RegisterRoutine in its constructor)");
}

struct Shop {
    Routine Work() {
        int job = 0;
        CO_BEGIN_WITH(Saveable, Yield, this, job)
        CO_YIELD(jobs.Receive(job));
        for (;;) CO_YIELD(nullptr);
        CO_END
    }
    int padding = 0;
    Channel<int> jobs;
};

TEST_CASE("the items of an unlisted channel are refused, and do not outlast a load") {
    Shop shop;
    KeptGame game;
    game.save.AddObject("shop", shop);
    game.Start(shop.Work());
    REQUIRE(shop.jobs.TrySend(1));
    game.Run(1);
    const std::string saved = game.save.SaveText();
    REQUIRE(shop.jobs.TrySend(2));
    game.CheckNotSaved("it has a Channel with items that is not listed");
    int job = 0;
    SUBCASE("unlisted") {
        game.save.LoadText(saved);
        CHECK_FALSE(shop.jobs.TryReceive(job));
    }
    SUBCASE("declared to be no part of the game") {
        game.save.AddObject("jobs", shop.jobs);
        game.save.LoadText(game.save.SaveText());
        CHECK(shop.jobs.TryReceive(job));
    }
}

struct Desk {
    template <class Keep>
    void Members(Keep& keep) {
        keep("job", job);
    }
    Coroutine job;
    Coroutine other_job;
    Channel<int> tray;
};

TEST_CASE_FIXTURE(KeptGame, "a channel or a handle that a struct does not list is refused, at any depth") {
    auto& ghost = scheduler.Create<Ghost>();
    std::map<int, Desk> desks;
    save.AddObject("ghost", ghost);
    save.AddVariable("desks", desks);
    const Coroutine of_the_host = desks[1].job = ghost.StartCoroutine(ghost.Fade());
    save.SaveText();
    REQUIRE(desks[1].tray.TrySend(1));
    CheckNotSaved(R"(variable "desks": it has a Channel with items that is not listed)");
    desks.erase(1);
    desks[2].other_job = of_the_host;
    CheckNotSaved(R"(variable "desks": it holds the Coroutine of Fade)");
}

struct Shape {
    virtual ~Shape() = default;
    template <class Keep>
    void Members(Keep& /*keep*/) {}
};
struct Circle : Shape {};

struct Camp {
    std::vector<int> tents;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Camp, tents)

TEST_CASE_FIXTURE(KeptGame, "what a pointer leads to is exact, or is refused") {
#if MOVENEXT_DETAIL_RTTI
    SUBCASE("a subclass") {
        std::unique_ptr<Shape> shape(new Circle);
        save.AddVariable("shape", shape);
        CheckNotSaved("it points at a Circle: call AddClass<Circle>(name)");
        CheckRefused(Cause::CannotClone, "AddClass<Circle>", [&] { const Snapshot snapshot(save); });
    }
#endif
    SUBCASE("a target that an unlisted pointer shares") {
        std::shared_ptr<int> listed = std::make_shared<int>(1);
        std::shared_ptr<int> other = listed;
        save.AddVariable("listed", listed);
        CheckNotSaved("shared with a pointer that is not listed");
        save.AddVariable("other", other);
        save.LoadText(save.SaveText());
        CHECK(listed == other);
    }
    SUBCASE("an object in a vector that a to_json hides") {
        Camp camp = {{1, 2}};
        save.AddVariable("camp", camp);
        const std::string saved = save.SaveText();
        save.AddObject("tent", camp.tents[1]);
        CheckNotSaved(R"("tent" lies inside it)");
        CheckRefused(Cause::CannotSave, "lies inside it", [&] { save.LoadText(saved); });
    }
#if MOVENEXT_DETAIL_RTTI
    SUBCASE("an object that is added as its base") {
        Circle circle;
        CheckRefused(Cause::CannotSave, "add it as a Circle", [&] { save.AddObject<Shape>("shape", circle); });
        CheckRefused(Cause::CannotSave, "add it as a Circle", [&] { save.AddVariable<Shape>("shape", circle); });
    }
#endif
}

#if MOVENEXT_DETAIL_RTTI
struct Blocked : std::runtime_error {
    using std::runtime_error::runtime_error;
    template <class Keep>
    void Members(Keep& keep) {
        keep("depth", depth);
    }
    int depth = 0;
};

Routine Dig(bool is_standard) {
    CO_BEGIN_WITH(Saveable, Yield, is_standard)
    CO_YIELD(nullptr);
    if (is_standard) throw std::out_of_range("too deep");
    {
        Blocked blocked("rock");
        blocked.depth = 4;
        throw Blocked(blocked);
    }
    CO_END
}

Routine Foreman(Coroutine job, std::string& heard) {
    CO_BEGIN_WITH(Saveable, Yield, job, CO_REF(heard))
    CO_YIELD(WaitForFrames(3));
    CO_TRY {
        CO_YIELD(job);
    } CO_CATCH(const Blocked & blocked) {
        heard += blocked.what() + std::to_string(blocked.depth) + ' ';
    } CO_CATCH(const std::out_of_range & error) {
        heard += error.what();
    } CO_END_TRY
    CO_END
}

TEST_CASE_FIXTURE(KeptGame, "a kept exception has its type") {
    std::string heard;
    scheduler.SetErrorHandler([](const ErrorReport& /*report*/) {});
    save.AddVariable("heard", heard);
    for (const bool is_standard : {false, true}) Start(Foreman(Start(Dig(is_standard)), heard));
    Run(1);
    CheckNotSaved("failed with a Blocked: call AddClass<Blocked>(name)");
    save.AddClass<Blocked>("blocked");
    Keep()();
    Run(5);
    CHECK(heard == "rock4 too deep");
}
#endif

}  // namespace unlisted
}  // namespace
