// What a save keeps, and what it refuses.
#include <movenext/live_list.hpp>
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>

#include "refusal.hpp"

using namespace movenext;
using testing::CheckRefused;

namespace {

struct Game {
    Coroutine Start(Routine routine) { return scheduler.StartCoroutine(std::move(routine)); }
    void CheckNotSaved(const std::string& words) {
        CheckRefused(Cause::CannotSave, words, [&] { save.SaveText(); });
    }

    Scheduler scheduler;
    SaveGame save{scheduler};
};

struct Spot {
    double x;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spot, x)

template <class Loaded, class Saved>
Loaded Reloaded(Saved value) {
    Game from;
    from.save.AddVariable("v", value);
    Game to;
    Loaded loaded{};
    to.save.AddVariable("v", loaded);
    to.save.LoadText(from.save.SaveText());
    return loaded;
}
template <class T>
bool Survives(const T& value) {
    return Reloaded<T>(value) == value;
}

Routine Count(int& total) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(total))
    for (;; ++total) CO_YIELD(nullptr);
    CO_END
}

struct Padding {
    virtual ~Padding() = default;
    int padding = 0;
};
struct Lamp {
    Routine Blink() {
        CO_BEGIN_WITH(Saveable, Yield, this)
        for (;; ++blinks) CO_YIELD(nullptr);
        CO_END
    }
    int blinks = 0;
};
struct Beacon : Padding, Behaviour, Lamp {};

// One routine through the versions of a game.
Routine Original(int n) {
    CO_BEGIN_WITH(Saveable, Yield, n)
    CO_YIELD(WaitForFrames(n + 1));
    CO_YIELD(nullptr);
    CO_END
}
Routine Tidied(long long n) {
    // It has moved, has a comment and a wider integer, and is laid out anew.
    CO_BEGIN_WITH(Saveable, Yield, n)
    // clang-format off
    CO_YIELD( WaitForFrames(n /* frames */ +
                            1) );
    // clang-format on
    CO_YIELD(nullptr);
    CO_END
}
Routine YieldAdded(int n) {
    CO_BEGIN_WITH(Saveable, Yield, n)
    CO_YIELD(nullptr);
    CO_YIELD(WaitForFrames(n + 1));
    CO_YIELD(nullptr);
    CO_END
}
Routine YieldGone(int n) {
    CO_BEGIN_WITH(Saveable, Yield, n)
    CO_YIELD(WaitForFrames(n + 1));
    CO_END
}
Routine TryAdded(int n) {
    CO_BEGIN_WITH(Saveable, Yield, n)
    CO_YIELD(WaitForFrames(n + 1));
    CO_TRY {
        CO_YIELD(nullptr);
    } CO_FINALLY {
    } CO_END_TRY
    CO_END
}
template <class Type>
Routine FieldChanged(Type n) {
    CO_BEGIN_WITH(Saveable, Yield, n)
    CO_END
}
Routine FieldRenamed(int m) {
    CO_BEGIN_WITH(Saveable, Yield, m)
    CO_END
}
Routine FieldAdded(int n, int m) {
    CO_BEGIN_WITH(Saveable, Yield, n, m)
    CO_END
}

Routine Await(Coroutine target) {
    CO_BEGIN_WITH(Saveable, Yield, target)
    CO_YIELD(target);
    CO_END
}

Routine Nest(int depth, int& total) {
    CO_BEGIN_WITH(Saveable, Yield, depth, CO_REF(total))
    if (depth == 0) CO_YIELD(nullptr);
    if (depth > 0) CO_YIELD(Nest(depth - 1, total));
    if (depth < 0) CO_YIELD(WhenAll(Nest(depth + 1, total)));
    ++total;
    CO_END
}

}  // namespace

TEST_CASE("values come back exactly") {
    using Limits = std::numeric_limits<std::int64_t>;
    CHECK(Survives(std::vector<std::int64_t>{(Limits::min)(), (Limits::max)()}));
    CHECK(Survives(~std::uint64_t{0}));
    CHECK(Survives(std::vector<double>{0.1, 5e-324, HUGE_VAL, -HUGE_VAL}));
    CHECK(std::isnan(Reloaded<double>(std::nan(""))));
    CHECK(std::signbit(Reloaded<double>(-0.0)));
    CHECK(Survives(0.1F));
    CHECK(Survives(std::map<std::string, Phase>{{std::string("\"\\\n\0\xC3\xA9", 6), Phase::Update}, {"\xFF", {}}}));
    CHECK(Reloaded<Spot>(Spot{1.5}).x == 1.5);

    Game game;
    bool grid[2][2] = {{true, false}, {false, true}};
    game.save.AddVariable("grid", grid);
    const std::string saved = game.save.SaveText();
    grid[1][1] = false;
    game.save.LoadText(saved);
    CHECK(grid[1][1]);
}

TEST_CASE("a value that would not come back is refused") {
    CheckRefused(Cause::SaveOutOfDate, "variable \"v\": 300 does not fit", [] { Reloaded<char>(300); });
    CheckRefused(Cause::SaveOutOfDate, "-1 does not fit", [] { Reloaded<std::uint64_t>(-1); });
    CheckRefused(Cause::SaveOutOfDate, R"(was "double" and is now "float")", [] { Reloaded<float>(0.1); });
    CheckRefused(Cause::SaveOutOfDate, "key 'x' not found", [] { Reloaded<Spot>(nlohmann::json{{"y", 1}}); });
    CheckRefused(Cause::CannotSave, "its to_json gave NaN", [] { Reloaded<Spot>(Spot{std::nan("")}); });
}

TEST_CASE("a routine that has changed is refused, with the difference") {
    Game old;
    old.save.AddRoutine("wait", Original(0));
    old.Start(Original(1));
    const std::string saved = old.save.SaveText();
    const auto check = [&](Routine version, const std::string& words) {
        Game game;
        game.save.AddRoutine("wait", std::move(version));
        const Coroutine running = game.Start(Original(9));
        CheckRefused(Cause::SaveOutOfDate, "routine \"wait\": it has changed since the save: " + words,
                     [&] { game.save.LoadText(saved); });
        CHECK(!running.IsDone());
    };
    check(YieldAdded(0), "yield 1 was \"WaitForFrames(n+1)\" and is now \"nullptr\"");
    check(YieldGone(0), "yield 2, \"nullptr\", is gone");
    check(TryAdded(0), "a try, using, foreach or switch has changed before or around yield 2");
    check(FieldChanged(0.5), R"(field "n" was "integer" and is now "double")");
    check(FieldRenamed(0), "field \"n\" is gone");
    check(FieldAdded(0, 0), "field \"m\" is new");

    Game game;
    CheckRefused(Cause::SaveOutOfDate, "\"wait\": it has not been given to AddRoutine",
                 [&] { game.save.LoadText(saved); });
    game.save.AddRoutine("wait", Tidied(0));
    game.save.LoadText(saved);
    const std::vector<CoroutineInfo> live = ListCoroutines(game.scheduler);
    REQUIRE(live.size() == 1);
    CHECK(live[0].name == "Tidied");
    CHECK(live[0].waiting_for == "WaitForFrames, 2 left");
}

TEST_CASE("`this` goes through an owner's id, to any of its bases") {
    Game from;
    Attached<Beacon> beacon(from.scheduler);
    beacon.StartCoroutine(beacon.Blink());
    from.save.AddRoutine("blink", beacon.Blink());
    from.CheckNotSaved("Blink: its owner has no id");
    from.save.AddOwner("north", beacon);
    const std::string saved = from.save.SaveText();

    Game to;
    CheckRefused(Cause::SaveOutOfDate, "owner \"north\"", [&] { to.save.LoadText(saved); });
    SUBCASE("which the user resolves") {
        Beacon* made = nullptr;
        to.save.SetOwnerResolver([&](const std::string& id) {
            made = &to.scheduler.Create<Beacon>();
            to.save.AddOwner(id, *made);
            to.save.AddRoutine("blink", made->Blink());
        });
        to.save.LoadText(saved);
        to.scheduler.Tick(0.1);
        REQUIRE(made != nullptr);
        made->StopAllCoroutines();
        to.scheduler.Tick(0.1);
        CHECK(made->blinks == 1);
        made->Destroy();
        to.CheckNotSaved("owner \"north\" has been destroyed");
    }
    SUBCASE("and never to an object of another class") {
        Attached<Behaviour> other(to.scheduler);
        to.save.AddOwner("north", other);
        to.save.AddRoutine("blink", beacon.Blink());
        CheckRefused(Cause::SaveOutOfDate, "is not of the type", [&] { to.save.LoadText(saved); });
    }
}

TEST_CASE("an object with a CoroutineScope is an owner too") {
    struct Door {
        explicit Door(Game& game) : scope(game.scheduler, this) { game.save.AddOwner("door", *this, scope); }
        CoroutineScope scope;
    };
    Game game;
    Door door(game);
    int total = 0;
    game.save.AddVariable("total", total);
    game.save.AddRoutine("count", Count(total));
    door.scope.StartCoroutine(Count(total));
    game.save.LoadText(game.save.SaveText());
    game.scheduler.Tick(0.1);
    door.scope.StopAllCoroutines();
    game.scheduler.Tick(0.1);
    CHECK(total == 1);
}

TEST_CASE("what cannot be saved is refused by name, and goes on") {
    Game game;
    int total = 0;
    game.Start(Count(total));
    game.CheckNotSaved("Count: it has no stable name");
    game.save.AddRoutine("count", Count(total));
    game.CheckNotSaved("routine \"count\", 'total': it refers to an object that has no name");
    game.save.AddVariable("total", total);

    struct Other {
        static Routine Plain() {
            CO_BEGIN_WITH(Cloneable, Yield)
            CO_YIELD(nullptr);
            CO_END
        }
        static Routine Listen(Event& event) {
            CO_BEGIN_WITH(Saveable, Yield, CO_REF(event))
            CO_YIELD(event);
            CO_END
        }
        static Routine Lend(Scheduler& scheduler) {
            int own = 0;
            CO_BEGIN_WITH(Saveable, Yield, CO_REF(scheduler), own)
            CO_YIELD(scheduler.StartCoroutine(Count(own)));
            CO_END
        }
    };
    Event event;
    Scheduler elsewhere;
    SUBCASE("a routine that did not opt in") {
        game.Start(Other::Plain());
        game.CheckNotSaved("Plain: it does not begin with CO_BEGIN_WITH(Saveable");
        CheckRefused(Cause::CannotSave, "cannot add Plain", [&] { game.save.AddRoutine("plain", Other::Plain()); });
    }
    SUBCASE("a wait that is not plain data") {
        game.Start(Other::Listen(event));
        game.CheckNotSaved("Listen: it waits for Event");
    }
    SUBCASE("a reference into another coroutine, which might end first") {
        game.save.AddOwner("scheduler", game.scheduler);
        game.save.AddRoutine("lend", Other::Lend(game.scheduler));
        game.Start(Other::Lend(game.scheduler));
        game.CheckNotSaved("'total': it refers to an object that has no name");
    }
    SUBCASE("a handle of another scheduler") {
        Coroutine foreign = elsewhere.StartCoroutine(Original(1));
        game.save.AddVariable("foreign", foreign);
        game.CheckNotSaved("variable \"foreign\": it holds a Coroutine of another scheduler");
    }
    SUBCASE("a name that is taken") {
        game.save.AddRoutine("count", Count(total));
        CheckRefused(Cause::DuplicateName, "\"count\"", [&] { game.save.AddRoutine("count", Original(1)); });
    }
    game.scheduler.Tick(0.1);
    CHECK(total == 1);
}

TEST_CASE("a handle keeps the message of an exception, but one on its way into a routine is refused") {
    Game game;
    std::string reported;
    game.scheduler.SetErrorHandler([&](const ErrorReport& report) { reported = report.message; });
    Coroutine failed = game.Start([]() -> Routine {
        CO_BEGIN(Yield)
        CO_YIELD(nullptr);
        throw std::runtime_error("no fuel");
        CO_END
    }());
    const Coroutine waiter = game.Start(Await(failed));
    waiter.Pause();
    game.scheduler.Tick(0.1);
    game.save.AddRoutine("await", Await({}));
    game.save.AddVariable("failed", failed);
    game.CheckNotSaved("Await: an exception is about to be thrown into it");

    waiter.Stop();
    game.save.LoadText(game.save.SaveText());
    reported.clear();
    game.Start(Await(failed));
    CHECK(failed.Status() == CoroutineStatus::Failed);
    CHECK(reported == "no fuel");
}

TEST_CASE("nested routines are saved to any depth, and races to the stated one") {
    Game game;
    int total = 0;
    game.save.AddVariable("total", total);
    game.save.AddRoutine("nest", Nest(0, total));
    game.Start(Nest(3000, total));
    game.Start(Nest(-50, total));
    game.save.LoadText(game.save.SaveText());
    game.scheduler.Tick(0.1);
    CHECK(total == 3001 + 51);

    game.Start(Nest(-51, total));
    game.CheckNotSaved("nested past the limit of 50");
}
