// Tweens, delayed calls, workers and the hooks of a pool, in snapshots and saves.
#include <algorithm>
#include <movenext/future.hpp>
#include <movenext/invoke.hpp>
#include <movenext/tween.hpp>
#include <movenext/worker.hpp>
#include <set>

#include "save/keeping.hpp"

using namespace movenext;
using namespace testing;

namespace {

template <int Tag>
struct Shade {
    template <class Keep>
    void Members(Keep& keep) {
        keep("level", level);
    }
    float level;
};
struct Fog : Shade<0> {};
struct Glow : Shade<1> {};

template <class T, class = decltype(T::level)>
T Lerp(T from, const T& to, float t) {
    from.level += (to.level - from.level) * t;
    return from;
}

struct Cannon : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("shots", shots), keep("angle", angle), keep("later", later);
    }
    void Arm() {
        InvokeRepeating(*this, CO_METHOD(Shoot), 0.25, 0.5);
        later = Invoke(*this, CO_METHOD(Reload), 1);
        StartCoroutine(Tween(angle, 90, 2, Ease::InQuad));
    }
    virtual void Shoot() { ++shots; }
    void Reload() { shots += 100; }

    int shots = 0;
    double angle = 0;
    Coroutine later;
};

// Its hooks keep two lists: one that is state, and one of the host's own.
struct Spark : Behaviour {
    Spark(std::vector<Spark*>& its_lit, std::set<Spark*>& its_drawn) : lit(its_lit), drawn(its_drawn) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("age", age);
    }
    void OnEnable() override {
        lit.push_back(this);
        CHECK(drawn.insert(this).second);
        StartCoroutine(Tween(age, 8, 1));
    }
    void OnDisable() override {
        const auto place = std::find(lit.begin(), lit.end(), this);
        REQUIRE(place != lit.end());
        lit.erase(place);
        CHECK(drawn.erase(this) == 1);
    }

    std::vector<Spark*>& lit;
    std::set<Spark*>& drawn;
    int age = 0;
};

}  // namespace

TEST_CASE_FIXTURE(KeptGame, "tweens with named easings and calls of member functions go on as they were") {
    Attached<Cannon> cannon(scheduler);
    Fog fog = {};
    Glow glow = {};
    save.AddObject("cannon", cannon);
    save.AddVariable("fog", fog);
    save.AddVariable("glow", glow);
    cannon.Arm();
    Fog thick = {};
    thick.level = 8;
    Start(Tween(fog, thick, 2));
    Start(TweenRealtime(glow, glow, 2));
    Run(4);
    const auto bring_back = Keep();
    Run(20);
    cannon.later = nullptr;
    bring_back();
    CHECK((cannon.shots == 1 && cannon.later != nullptr));
    Run(4);
    CHECK((cannon.shots == 102 && cannon.angle == 22.5 && fog.level == 4));
    for (const char* name : {"\"Tween<double, Ease>\"", "\"InQuad\"", "\"InvokeRepeating<Cannon.Shoot>\""})
        CHECK(save.SaveText().find(name) != std::string::npos);
}

TEST_CASE_FIXTURE(KeptGame, "closures, workers and futures are refused by name") {
    float value = 0;
    save.AddVariable("value", value);
    std::vector<std::function<void()>> jobs;
    std::promise<void> promise;
    const char* words = nullptr;
    SUBCASE("an easing") {
        Start(Tween(value, 1, 1, [value](float t) { return t + value; }));
        words = "its easing is a closure";
    }
    SUBCASE("a call") {
        Invoke(scheduler, [&value] { ++value; }, 1);
        words = "CO_METHOD";
    }
    SUBCASE("a worker") {
        Start(RunOn([&jobs](std::function<void()> job) { jobs.push_back(std::move(job)); }, [] {}));
        words = "RunOnWorker";
    }
    SUBCASE("a worker with a result") {
        Start([](std::vector<std::function<void()>>* queue) -> Routine {
            return RunOn([queue](std::function<void()> job) { queue->push_back(std::move(job)); }, [] { return 1; })
                .Discard();
        }(&jobs));
        words = "try in a later frame";
    }
    SUBCASE("a future") {
        Start([](std::future<void> future) -> Routine {
            CO_BEGIN(Yield, future)
            CO_YIELD(future);
            CO_END
        }(promise.get_future()));
        words = "std::future";
    }
    CheckNotSaved(words);
    CheckRefused(Cause::CannotClone, words, [this] { const Snapshot snapshot(save); });
}

TEST_CASE("a restore or a load keeps OnEnable and OnDisable in pairs, and undoes what they do to the game") {
    std::vector<Spark*> lit;
    std::set<Spark*> drawn;
    KeptGame game;
    game.save.AddVariable("lit", lit);
    game.save.AddClass<Spark>("spark", std::ref(lit), std::ref(drawn));
    const auto create = [&] { return &game.scheduler.Create<Spark>(lit, drawn); };
    Spark* const sparks[] = {create(), create(), create(), create()};
    sparks[3]->SetActive(false);
    game.Run(2);
    const auto bring_back = game.Keep();
    sparks[0]->SetActive(false);
    sparks[1]->Destroy();
    sparks[3]->SetActive(true);
    create();
    const std::vector<Spark*> before = lit;
    game.save.CheckText(game.save.SaveText());
    CHECK(lit == before);
    bring_back();
    CHECK(drawn == std::set<Spark*>(lit.begin(), lit.end()));
    game.Run(2);
    REQUIRE(lit.size() == 3);
    for (const Spark* spark : lit) CHECK(spark->age == 4);
}
