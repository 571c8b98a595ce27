// Members(keep) is the one list: whatever it names, a snapshot rewinds and a save keeps.
#include "keeping.hpp"

using namespace movenext;
using testing::CheckRefused;
using testing::KeptGame;

namespace {
namespace members {

struct Item {
    template <class Keep>
    void Members(Keep& keep) {
        keep("name", name);
        keep("count", count);
    }
    std::string name;
    int count;
};

struct Brain {
    virtual ~Brain() = default;
    virtual int Think() const { return mood; }
    template <class Keep>
    void Members(Keep& keep) {
        keep("mood", mood);
    }
    int mood = 1;
};

struct Genius final : Brain {
    int Think() const override { return mood * wit; }
    template <class Keep>
    void Members(Keep& keep) {
        Brain::Members(keep);
        keep("wit", wit);
    }
    int wit = 10;
};

struct Door {
    template <class Keep>
    void Members(Keep& keep) {
        keep("opened", opened);
        keep("letters", letters);
    }
    Event opened;
    Channel<Item> letters;
};

Enumerator<int> Dice(int face) {
    CO_BEGIN_WITH(Saveable, int, face)
    for (;;) CO_YIELD(++face);
    CO_END
}

struct Town {
    template <class Keep>
    void Members(Keep& keep) {
        keep("bag", bag);
        keep("stock", stock);
        keep("prices", prices);
        keep("brain", brain);
        keep("chest", chest);
        keep("same_chest", same_chest);
        keep("seen_chest", seen_chest);
        keep("best", best);
        keep("doors", doors);
        keep("dice", dice);
        keep("job", job);
        keep("slow", slow);
    }
    std::vector<Item> bag;
    std::map<std::string, int> stock;
    std::unordered_map<std::string, std::vector<int>> prices;
    std::unique_ptr<Brain> brain;
    std::shared_ptr<Item> chest;
    std::shared_ptr<Item> same_chest;
    std::weak_ptr<Item> seen_chest;
    Item* best = nullptr;
    std::map<int, Door> doors;
    Enumerator<int> dice;
    Coroutine job;
    HeldTimeScale slow;
    int texture = 0;
};

Routine Grow(int& amount) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(amount))
    for (;; ++amount) CO_YIELD(nullptr);
    CO_END
}

Routine Answer(Door& door, std::string& heard) {
    Item letter = {"", 0};
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(door), CO_REF(heard), letter)
    CO_YIELD(door.opened);
    CO_YIELD(door.letters.Receive(letter));
    heard += letter.name;
    CO_END
}

struct TownGame : KeptGame {
    TownGame() {
        save.AddVariable("town", town);
        save.AddVariable("heard", heard);
        save.AddClass<Genius>("genius");
    }
    ~TownGame() { scheduler.StopAllCoroutines(); }

    Town town;
    std::string heard;
};

TEST_CASE_FIXTURE(TownGame, "a reference is a path, and survives the assignment of whatever it leads through") {
    town.bag = {{"rope", 1}, {"coin", 2}};
    town.stock = {{"gold", 0}, {"iron", 0}, {"wood", 0}};
    town.prices = {{"a/b", {5, 6}}, {"c", {7}}};
    town.brain.reset(new Genius);
    town.chest = std::make_shared<Item>(Item{"gem", 3});
    town.best = &town.bag[1];
    for (int* amount : {&town.bag[1].count, &town.stock["wood"], &town.prices["a/b"][1], &town.chest->count,
                        &static_cast<Genius&>(*town.brain).wit}) {
        Start(Grow(*amount));
    }
    const auto bring_back = Keep();
    scheduler.StopAllCoroutines();
    town.bag.assign(50, {"junk", 0});
    town.stock = {{"zinc", 1}};
    town.prices.clear();
    town.brain.reset(new Brain);
    town.chest.reset();
    town.best = nullptr;
    town.texture = 7;

    bring_back();
    Run(2);
    REQUIRE(town.bag.size() == 2);
    CHECK(town.best == &town.bag[1]);
    CHECK(town.bag[1].count == 4);
    CHECK(town.stock == std::map<std::string, int>{{"gold", 0}, {"iron", 0}, {"wood", 2}});
    CHECK(town.prices["a/b"] == std::vector<int>{5, 8});
    CHECK(town.chest->count == 5);
    CHECK(town.brain->Think() == 12);
    CHECK(town.texture == 7);
}

TEST_CASE_FIXTURE(TownGame, "shared pointers, events, channels, enumerators, handles and time scales are members") {
    town.seen_chest = town.same_chest = town.chest = std::make_shared<Item>(Item{"gem", 3});
    town.dice = Dice(2);
    town.dice.MoveNext();
    town.slow = HeldTimeScale(scheduler, 0.5);
    REQUIRE(town.doors[4].letters.TrySend({"hello", 1}));
    town.job = Start(Answer(town.doors[4], heard));
    const auto bring_back = Keep();
    town.job.Stop();
    town.job = Coroutine();
    town.same_chest = std::make_shared<Item>();
    town.chest.reset();
    town.dice.MoveNext();
    town.doors.clear();
    town.slow.Release();

    for (int pass = 0; pass < 2; ++pass) {
        bring_back();
        CHECK(town.chest == town.same_chest);
        CHECK(town.chest == town.seen_chest.lock());
        CHECK(town.chest->name == "gem");
        CHECK((town.dice.MoveNext(), town.dice.Current()) == 4);
        CHECK_FALSE(town.job.IsDone());
        town.doors.at(4).opened.Raise();
        Run(2);
        CHECK(scheduler.DeltaTime() == 0.0625);
        CHECK(heard == "hello");
        CHECK(town.job.IsDone());
    }
    town.slow.Release();
    Run(1);
    CHECK(scheduler.DeltaTime() == 0.125);
}

struct Turret {
    template <class Keep>
    void Members(Keep& keep) {
        keep("ammo", ammo);
    }
    Turret* self = this;
    int ammo = 7;
};

Routine Watch(ValueEvent<int>& event, std::vector<Item>& bag) {
    CO_BEGIN(Yield, CO_REF(event), CO_REF(bag))
    CO_YIELD(event.Into(bag[0].count));
    CO_END
}

TEST_CASE_FIXTURE(KeptGame, "nothing dangles: a back pointer, a reserved vector's element, or a transient's result") {
    std::unique_ptr<Turret> turret(new Turret);
    std::vector<Item> bag = {{"rope", 1}};
    ValueEvent<int> found;
    bag.reserve(8);
    save.AddVariable("turret", turret);
    save.AddVariable("bag", bag);
    scheduler.StartTransient(Watch(found, bag));
    Keep()();
    CHECK(turret->self == turret.get());
    CHECK(bag.capacity() == 8);
    found.Raise(4);
    Run(1);
    CHECK(bag[0].count == 4);
}

struct Link {
    template <class Keep>
    void Members(Keep& keep) {
        keep("next", next);
    }
    std::shared_ptr<Link> next;
};

TEST_CASE_FIXTURE(KeptGame, "a long chain of shared pointers is kept without recursion") {
    std::vector<std::shared_ptr<Link>> chain(20000);
    for (size_t i = chain.size(); i-- > 0;)
        chain[i] = std::make_shared<Link>(Link{i + 1 < chain.size() ? chain[i + 1] : nullptr});
    const auto unlink = [](const std::vector<std::shared_ptr<Link>>& links) {
        for (const std::shared_ptr<Link>& each : links) each->next.reset();
    };
    save.AddVariable("chain", chain);
    const auto bring_back = Keep();
    unlink(chain);
    bring_back();
    CHECK(chain[19998]->next == chain[19999]);
    unlink(chain);
}

struct Follower {
    template <class Keep>
    void Members(Keep& keep) {
        keep("place", place);
        keep("leader", leader);
    }
    size_t place = 0;
    Follower* leader = nullptr;
};

// Each object's keys are written in reverse, so the kinds come below the variables.
nlohmann::ordered_json Reversed(const nlohmann::json& value) {
    if (!value.is_structured() || value.empty()) return nlohmann::ordered_json::parse(value.dump());
    nlohmann::ordered_json reversed;
    if (value.is_array()) {
        for (const nlohmann::json& each : value) reversed.push_back(Reversed(each));
        return reversed;
    }
    for (auto each = value.end(); each-- != value.begin();) reversed[each.key()] = Reversed(*each);
    return reversed;
}

TEST_CASE_FIXTURE(KeptGame, "a container is loaded an element at a time, though some refer to later ones") {
    std::vector<Follower> line(100);
    for (size_t i = 0; i < line.size(); ++i) line[i].place = i, line[i].leader = i % 3 == 0 ? &line[99 - i] : nullptr;
    std::vector<Follower> nobody;
    save.AddVariable("line", line);
    save.AddVariable("nobody", nobody);
    std::string text = save.SaveText();
    const std::string written = text;
    SUBCASE("as it was written") {}
    SUBCASE("with its keys in another order") { text = Reversed(nlohmann::json::parse(text)).dump(); }
    line.clear();
    nobody.resize(1);
    save.LoadText(text);
    REQUIRE((line.size() == 100 && nobody.empty()));
    for (size_t i = 0; i < line.size(); ++i)
        CHECK((line[i].place == i && line[i].leader == (i % 3 == 0 ? &line[99 - i] : nullptr)));
    CHECK(save.SaveText() == written);

    text.replace(text.find("\"place\":42"), 10, "\"place\":43");
    CheckRefused(Cause::BadSave, "checksum", [&] { save.LoadText(text); });
}

struct Gun : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("shots", shots);
    }
    void Start() override { StartCoroutine(Grow(shots)); }
    int shots = 0;
};

struct Tank : Behaviour {
    explicit Tank(Scheduler* its_scheduler) : gun(*its_scheduler) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("gun", gun);
        keep("rival", rival);
    }
    Attached<Gun> gun;
    Tank* rival = nullptr;
};

TEST_CASE_FIXTURE(KeptGame, "an owner that is a member needs no name, and an added object's members are kept") {
    Tank& player = scheduler.Create<Tank>(&scheduler);
    player.rival = &scheduler.Create<Tank>(&scheduler);
    save.AddClass<Tank>("tank", &scheduler);
    save.AddObject("player", player);
    Run(3);
    const int shots = player.gun.shots;
    const auto bring_back = Keep();
    Run(3);
    player.rival->Destroy();
    player.rival = nullptr;
    bring_back();
    Run(1);
    CHECK(player.gun.shots == shots + 1);
    CHECK(player.rival->gun.shots == shots + 1);
}

namespace old {
struct Hero {
    template <class Keep>
    void Members(Keep& keep) {
        keep("hp", hp);
        keep("luck", luck);
    }
    int hp;
    int luck;
};
}  // namespace old

struct Hero {
    template <class Keep>
    void Members(Keep& keep) {
        keep("health", health);
        keep("mana", mana);
        keep("speed", speed);
    }
    int health = 0;
    int mana = 5;
    float speed = 0;
};

TEST_CASE("what an old save lacks gets its declared value, or else the one that it had when it was added") {
    KeptGame from;
    old::Hero leader = {9, 1};
    std::vector<old::Hero> party = {{8, 1}};
    from.save.AddVariable("leader", leader);
    from.save.AddVariable("party", party);
    from.Start(Grow(party[0].hp));
    const std::string saved = from.save.SaveText();

    KeptGame to;
    Hero new_leader;
    new_leader.mana = 6;
    std::vector<Hero> new_party;
    int gems = 2;
    int keys = 0;
    to.save.AddVariable("leader", new_leader);
    to.save.AddVariable("party", new_party);
    to.save.AddVariable("gems", gems);
    to.save.AddVariable("keys", keys);
    new_leader.mana = gems = keys = 900;
    CheckRefused(Cause::SaveOutOfDate, R"(variable "leader": member "Hero.hp" is gone)",
                 [&] { to.save.LoadText(saved); });
    CHECK(new_leader.mana + gems == 1800);

    to.save.MigrateVariables().Rename("Hero.hp", "Hero.health").Drop("Hero.luck").Add("Hero.speed", 0.1).Add("keys", 3);
    CHECK(to.save.LoadText(saved) ==
          LoadReport{R"(variable "gems" is new, and has the value that it had when it was added)",
                     R"(variable "keys" is added as 3)", R"(member "Hero.health" was "Hero.hp" (2 times))",
                     R"(member "Hero.mana" is new, and has the value that it had when it was added)",
                     R"(member "Hero.speed" is added as 0.1 (2 times))", R"(member "Hero.luck" is dropped (2 times))",
                     R"(member "Hero.mana" is new, and has the value that it is built with)"});
    to.Run(1);
    CHECK(std::vector<int>{new_leader.health, new_leader.mana, new_party[0].health, new_party[0].mana, gems, keys} ==
          std::vector<int>{9, 6, 9, 5, 2, 3});
    CHECK(new_leader.speed == static_cast<float>(0.1));
}

struct Cursed {
    std::vector<std::string> items;
    std::string curse;
};
void to_json(nlohmann::json& json, const Cursed& hero) {
    json["items"] = hero.items;
    if (!hero.curse.empty()) json["curse"] = hero.curse;
}
void from_json(const nlohmann::json& json, Cursed& hero) {
    for (const nlohmann::json& item : json.at("items")) hero.items.push_back(item.get<std::string>());
    if (json.contains("curse")) json.at("curse").get_to(hero.curse);
}

TEST_CASE_FIXTURE(KeptGame, "nothing of the abandoned game shows through a from_json") {
    Cursed hero = {{"sword"}, ""};
    save.AddVariable("hero", hero);
    const auto bring_back = Keep();
    hero.curse = "doom";
    bring_back();
    CHECK(hero.items == std::vector<std::string>{"sword"});
    CHECK(hero.curse.empty());
}

struct Spawn : Behaviour {
    explicit Spawn(std::vector<int>* its_ids) : ids(its_ids) { ids->push_back(1); }
    ~Spawn() override { ids->pop_back(), ids->push_back(0); }
    std::vector<int>* ids;
};

TEST_CASE("the objects that a check creates and destroys leave no mark on a variable") {
    std::vector<int> ids;
    KeptGame game;
    game.save.AddVariable("ids", ids);
    game.save.AddClass<Spawn>("spawn", &ids);
    game.scheduler.Create<Spawn>(&ids);
    const int* const first = ids.data();
    CHECK(game.save.CheckText(game.save.SaveText()).empty());
    CHECK(ids == std::vector<int>{1});
    CHECK(ids.data() == first);
    game.save.LoadText(game.save.SaveText());
    CHECK(ids == std::vector<int>{1});
}

}  // namespace members
}  // namespace
