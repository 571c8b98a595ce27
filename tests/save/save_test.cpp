// What a save keeps, and what it refuses.
#include <movenext/live_list.hpp>
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>
#include <random>

#include "common/refusal.hpp"

using namespace movenext;
using testing::CheckRefused;

namespace {

struct Game {
    Coroutine Start(Routine routine) { return scheduler.StartCoroutine(std::move(routine)); }
    void CheckNotSaved(const std::string& words) {
        CheckRefused(Cause::CannotSave, words, [&] { save.SaveText(); });
    }

    Scheduler scheduler;
    SaveRegistry save{scheduler};
};

struct Spot {
    double x;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spot, x)

struct Forgetful {
    int count;
};
void to_json(nlohmann::json& json, const Forgetful& value) { json = value.count; }
void from_json(const nlohmann::json& /*json*/, Forgetful& value) { value.count = 0; }

struct Progress {
    std::unordered_set<int> visited;
    std::string note;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, visited, note)

template <class Number>
struct Purse {
    Number coins;
    const char* sprite;  // not saved
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(Purse, coins)
};

enum class OldMood { Calm, Angry, Smug };
enum class Mood { Calm, Afraid, Angry };
NLOHMANN_JSON_SERIALIZE_ENUM(OldMood, {{OldMood::Calm, "calm"}, {OldMood::Angry, "angry"}, {OldMood::Smug, "smug"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Mood, {{Mood::Calm, "calm"}, {Mood::Afraid, "afraid"}, {Mood::Angry, "angry"}})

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

Routine Original(int n) {
    CO_BEGIN_WITH(Saveable, Yield, n)
    CO_YIELD(WaitForFrames(n + 1));
    CO_YIELD(nullptr);
    CO_END
}
struct Pose {
    double x;
    int frames[2];
    bool alive;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pose, x, frames, alive)

// The same save as to_json would give, which is how a type moves from that to Members().
struct Hero {
    template <class Keep>
    void Members(Keep& keep) {
        keep("name", name);
        keep("spot", spot);
        keep("pose", pose);
    }
    std::string name;
    Spot spot;
    Pose pose;
};

struct Realm {
    template <class Keep>
    void Members(Keep& keep) {
        keep("gold", gold);
        keep("gems", gems);
        keep("hero", hero);
        keep("progress", progress);
    }
    int gold;
    int gems;
    Hero hero;
    Progress progress;
};

struct RealmReordered {
    template <class Keep>
    void Members(Keep& keep) {
        keep("progress", progress);
        keep("hero", hero);
        keep("gems", gems);
        keep("gold", gold);
    }
    Progress progress;
    Hero hero;
    int gems;
    char unsaved[3];
    int gold;
};

Routine Adventure(int& gems, std::string& name, Spot& spot, bool& alive) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(gems), CO_REF(name), CO_REF(spot), CO_REF(alive))
    CO_YIELD(nullptr);
    gems += 5;
    name += " the bold";
    spot.x += 1;
    alive = false;
    CO_END
}
Routine Journal(std::string& log) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(log))
    CO_YIELD(nullptr);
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
    CHECK(Reloaded<Spot>(Spot{-HUGE_VAL}).x == -HUGE_VAL);
    CHECK(std::isnan(Reloaded<Spot>(Spot{std::nan("")}).x));
    const Progress progress = {{1, 2, 3, 40}, "\xFF"};
    CHECK(Reloaded<Progress>(progress).visited == progress.visited);
    CHECK(Reloaded<Progress>(progress).note == progress.note);
    CHECK(Survives(std::vector<bool>{true, false}));
    CHECK(Survives(std::make_tuple(1, std::string("a"), 0.5)));
    CHECK(Survives(std::queue<int>(std::deque<int>{1, 2})));
    CHECK(Survives(std::multimap<int, int>{{1, 3}, {1, 2}}));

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
    CheckRefused(Cause::CannotSave, "does not give back what its to_json wrote",
                 [] { Reloaded<Forgetful>(Forgetful{1}); });
}

TEST_CASE("a user's type keeps its names, its numbers and its unsaved members") {
    CHECK(Reloaded<Mood>(OldMood::Angry) == Mood::Angry);
    CheckRefused(Cause::SaveOutOfDate, "no longer an enumerator", [] { Reloaded<Mood>(OldMood::Smug); });
    CheckRefused(Cause::SaveOutOfDate, "70000 would be loaded as 4464",
                 [] { Reloaded<Purse<std::int16_t>>(Purse<int>{70000, ""}); });
    CheckRefused(Cause::SaveOutOfDate, "-1 would be loaded as",
                 [] { Reloaded<Purse<std::size_t>>(Purse<int>{-1, ""}); });
    CheckRefused(Cause::SaveOutOfDate, "would be loaded as -1",
                 [] { Reloaded<Purse<std::int64_t>>(Purse<std::uint64_t>{~std::uint64_t{0}, ""}); });
    CheckRefused(Cause::SaveOutOfDate, "9007199254740993 would be loaded as",
                 [] { Reloaded<Purse<double>>(Purse<std::int64_t>{9007199254740993, ""}); });
    CHECK(Reloaded<Purse<double>>(Purse<int>{-7, ""}).coins == -7);

    Game game;
    Purse<int> purse = {3, "gold"};
    game.save.AddVariable("purse", purse);
    const std::string saved = game.save.SaveText();
    purse.coins = 0;
    game.save.LoadText(saved);
    CHECK(purse.coins == 3);
    CHECK(purse.sprite != nullptr);
}

TEST_CASE("a random engine goes on with the same numbers") {
    CHECK(Survives(std::mt19937(7)));
    CHECK(Survives(std::minstd_rand(7)));
    CHECK(Survives(std::ranlux48(7)));
    CHECK(Survives(std::knuth_b(7)));
    std::mt19937_64 used(7);
    used.discard(1000);
    CHECK(Reloaded<std::mt19937_64>(used)() == std::mt19937_64(used)());
    CheckRefused(Cause::SaveOutOfDate, "another random engine",
                 [] { Reloaded<std::minstd_rand0>(std::minstd_rand(7)); });
    CheckRefused(Cause::SaveOutOfDate, "another random engine", [] { Reloaded<std::mt19937>(std::minstd_rand(7)); });
}

TEST_CASE("a reference to a member of an added variable finds it, wherever the next build puts it") {
    Game from;
    const Hero hero = {"Ada", {0.5}, {0, {1, 1}, true}};
    Realm realm = {3, 3, hero, {}};
    int tally[2][3] = {};
    from.save.AddVariable("realm", realm);
    from.save.AddVariable("tally", tally);
    from.save.AddRoutine("adventure", "Adventure");
    from.save.AddRoutine("count", "Count");
    from.Start(Adventure(realm.gems, realm.hero.name, realm.hero.spot, realm.hero.pose.alive));
    from.Start(Count(realm.hero.pose.frames[1]));
    from.Start(Count(tally[1][1]));

    Game to;
    RealmReordered loaded = {};
    to.save.AddVariable("realm", loaded);
    to.save.AddVariable("tally", tally);
    to.save.AddRoutine("adventure", "Adventure");
    to.save.AddRoutine("count", "Count");
    to.save.LoadText(from.save.SaveText());
    to.scheduler.Tick(0.1);
    CHECK(std::make_pair(loaded.gold, loaded.gems) == std::make_pair(3, 8));
    CHECK(loaded.hero.name == "Ada the bold");
    CHECK(loaded.hero.spot.x == 1.5);
    CHECK(nlohmann::json(loaded.hero.pose) == nlohmann::json(Pose{0, {1, 2}, false}));
    CHECK(tally[1][1] == 1);

    from.save.AddRoutine("journal", "Journal");
    from.Start(Journal(realm.progress.note));
    from.CheckNotSaved("give that type a Members(keep)");
    from.save.AddObject("note", realm.progress.note);
    CHECK(from.save.CheckText(from.save.SaveText()).empty());
}

TEST_CASE("a routine is added by its name in the source, unless that is in doubt") {
    struct Torch {
        Routine Blink() {
            CO_BEGIN_WITH(Saveable, Yield, this)
            CO_YIELD(nullptr);
            CO_END
        }
    } torch;
    Game game;
    CheckRefused(Cause::CannotSave, "no function of that name", [&] { game.save.AddRoutine("a", "Blnk"); });
    CheckRefused(Cause::CannotSave, "several", [&] { game.save.AddRoutine("a", "Blink"); });
    CheckRefused(Cause::CannotSave, "no member of that very class", [&] { game.save.AddRoutines<Spot>("spot"); });

    Lamp lamp;
    game.save.AddObject("lamp", lamp);
    game.save.AddObject("torch", torch);
    game.save.AddRoutines<Lamp>("lamp");
    game.save.AddRoutine<Torch>("flicker", "Blink");
    game.Start(lamp.Blink());
    game.Start(torch.Blink());
    const std::string saved = game.save.SaveText();
    CHECK(saved.find(R"({"this":{"object":"lamp"}},"routine":"lamp.Blink")") != std::string::npos);
    CHECK(saved.find(R"({"this":{"object":"torch"}},"routine":"flicker")") != std::string::npos);
}

Routine Spells(std::string& text) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(text), CO_SLOT(Foreach<std::string[3]>, words))
    CO_FOREACH_IN(words, word, {text + "a", text + "b", text + "c"}) {
        CO_YIELD(nullptr);
        text += word;
    }
    CO_END
}

TEST_CASE("a loop over a braced list keeps its elements and its place") {
    std::string texts[2] = {"-", ""};
    Game games[2];
    for (int i = 0; i < 2; ++i) {
        games[i].save.AddRoutine("spells", "Spells");
        games[i].save.AddVariable("text", texts[i]);
    }
    games[0].Start(Spells(texts[0]));
    games[0].scheduler.Tick(1);
    games[1].save.LoadText(games[0].save.SaveText());
    for (int frame = 0; frame < 3; ++frame) games[1].scheduler.Tick(1);
    CHECK(texts[1] == "--a-b-c");
}

TEST_CASE("an object that a load would replace is refused, at both ends") {
    Game game;
    std::map<int, std::vector<Spot>> spots = {{1, {{0}, {1}}}};
    game.save.AddVariable("spots", spots);
    const std::string saved = game.save.SaveText();
    game.save.AddObject("second", spots[1][1]);
    game.CheckNotSaved(R"("second" lies inside variable "spots")");
    CheckRefused(Cause::CannotSave, "lies inside", [&] { game.save.LoadText(saved); });
}

TEST_CASE("owners are resolved in the order of adding, and run their hooks in the saved order") {
    struct Speaker : Behaviour {
        Speaker(testing::Log& its_log, std::string its_name) : log(&its_log), name(std::move(its_name)) {}
        void Update() override { (*log)(name); }
        testing::Log* log;
        std::string name;
    };
    testing::Log log;
    Game from;
    for (const char* id : {"z", "m", "a"}) from.save.AddObject(id, from.scheduler.Create<Speaker>(log, id));

    Game to;
    to.scheduler.Create<Speaker>(log, "unsaved");
    to.save.AddObject("m", to.scheduler.Create<Speaker>(log, "m"));
    to.save.SetResolver([&](SaveRegistry& registry, const std::string& id) {
        log("made-" + id);
        registry.AddObject(id, to.scheduler.Create<Speaker>(log, id));
    });
    to.save.LoadText(from.save.SaveText());
    to.scheduler.Tick(0.1);
    CHECK(log.Take() == "made-z made-a unsaved z m a");
}

TEST_CASE("`this` goes through an owner's id, to any of its bases") {
    Game from;
    Attached<Beacon> beacon(from.scheduler);
    beacon.StartCoroutine(beacon.Blink());
    from.save.AddRoutine("blink", beacon.Blink());
    from.CheckNotSaved("Blink: its owner has no id");
    from.save.AddObject("north", beacon);
    const std::string saved = from.save.SaveText();

    Game to;
    CheckRefused(Cause::NotAdded, "object \"north\"", [&] { to.save.LoadText(saved); });
    SUBCASE("which the user resolves") {
        Beacon* made = nullptr;
        to.save.SetResolver([&](SaveRegistry& registry, const std::string& id) {
            made = &to.scheduler.Create<Beacon>();
            registry.AddObject(id, *made);
            registry.AddRoutine("blink", made->Blink());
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
        to.save.AddObject("north", other);
        to.save.AddRoutine("blink", beacon.Blink());
        CheckRefused(Cause::SaveOutOfDate, "is not of the type", [&] { to.save.LoadText(saved); });
    }
}

TEST_CASE("an object with a CoroutineScope is an owner too") {
    struct Door {
        explicit Door(Game& game) : scope(game.scheduler, this) { game.save.AddObject("door", *this, scope); }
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
        static Routine Poll() {
            CO_BEGIN_WITH(Saveable, Yield)
            CO_YIELD(WaitUntil([] { return false; }));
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
    SUBCASE("an event that is not a variable") {
        game.save.AddRoutine("listen", "Listen");
        game.save.AddObject("event", event);
        game.Start(Other::Listen(event));
        game.CheckNotSaved("Listen: it waits for Event, which has no name");
    }
    SUBCASE("a wait that is not plain data") {
        game.Start(Other::Poll());
        game.CheckNotSaved("Poll: it waits for WaitUntil");
    }
    SUBCASE("a reference into another coroutine, which might end first") {
        game.save.AddObject("scheduler", game.scheduler);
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

TEST_CASE("a handle keeps the message of an exception, also on its way into a routine") {
    Game game;
    std::string reported;
    game.scheduler.SetErrorHandler([&](const ErrorReport& report) { reported = report.message; });
    Coroutine failed = game.Start([]() -> Routine {
        CO_BEGIN(Yield)
        CO_YIELD(nullptr);
        throw std::runtime_error("no fuel");
        CO_END
    }());
    Coroutine waiter = game.Start(Await(failed));
    waiter.Pause();
    game.scheduler.Tick(0.1);
    game.save.AddRoutine("await", Await({}));
    game.save.AddVariable("failed", failed);
    game.save.AddVariable("waiter", waiter);
    game.save.LoadText(game.save.SaveText());
    reported.clear();
    waiter.Resume();
    game.scheduler.Tick(0.1);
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
