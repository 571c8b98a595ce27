// Routines name themselves, and their regions are saved under their variables' names.
#include "keeping.hpp"

using namespace movenext;
using testing::CheckRefused;
using testing::KeptGame;

namespace {
namespace naming {

struct Creature : Behaviour {
    Routine Die() {
        CO_BEGIN_WITH(Saveable, Yield, this)
        CO_YIELD(nullptr);
        Destroy();
        CO_END
    }
};

struct Slime : Creature {
    void Wobble() {
        StartCoroutine([this] {
            CO_BEGIN_WITH(Saveable, Yield, this)
            CO_YIELD(nullptr);
            CO_END
        }());
    }
    static Routine Ooze(int drops) {
        CO_BEGIN_WITH(Saveable, Yield, drops)
        CO_YIELD(nullptr);
        CO_END
    }
    static Routine Ooze(std::string colour) {
        CO_BEGIN_WITH(Saveable, Yield, colour)
        CO_YIELD(nullptr);
        CO_END
    }
    static Routine Ooze(short drops, Rewindable* /*unlisted*/) {
        CO_BEGIN_WITH(Saveable, Yield, drops)
        CO_YIELD(WaitForFrames(2));
        CO_END
    }
};

Routine Rain() {
    CO_BEGIN_WITH(Saveable, Yield)
    CO_YIELD(nullptr);
    CO_END
}

TEST_CASE_FIXTURE(KeptGame, "a routine is named by its class and its function, and an overload by its fields too") {
    save.AddClass<Slime>("slime");
    auto& slime = scheduler.Create<Slime>();
    slime.StartCoroutine(slime.Die());
    slime.Wobble();
    Start(Rain());
    Start(Slime::Ooze("green"));
    const std::string saved = save.SaveText();
    const nlohmann::json routines = nlohmann::json::parse(saved)["game"]["routines"];
    std::string names;
    for (const auto& each : routines.items()) names += each.key() + ' ';
    CHECK(names == "Creature.Die Slime.Ooze(text) Slime.Wobble.lambda naming.Rain ");
    CHECK(save.LoadText(saved).empty());
    CHECK(save.SaveText() == saved);

    Start(Slime::Ooze(3));
    CheckRefused(Cause::DuplicateName, "a save cannot tell Slime.Ooze at " __FILE__ ":", [&] { save.SaveText(); });
    CheckRefused(Cause::CannotSave, "from Slime.Ooze at " __FILE__ ":", [&] { save.CheckProgram(); });
    save.AddRoutine("slow ooze", Slime::Ooze(1, nullptr));
    CHECK(save.LoadText(save.SaveText()).empty());
}

struct Lantern {
    template <class Keep>
    void Members(Keep& keep) {
        keep("oil", oil);
    }
    int oil = 3;
};

std::vector<std::string> Rooms(int& calls) { return ++calls, std::vector<std::string>{"a", "b"}; }

Enumerable<int> Floors() {
    int floor = 0;
    CO_BEGIN_WITH(Saveable, int, floor)
    while (floor < 2) CO_YIELD(++floor);
    CO_END
}

Routine Burn(int& oil) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(oil))
    CO_YIELD(nullptr);
    ++oil;
    CO_END
}

Routine Search(std::string& trace, int* calls_in, std::vector<int> steps) {
    int& calls = *calls_in;
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(trace), CO_REF(calls), steps)
    CO_FOREACH(floor, Floors()) {
        CO_USING(Lantern, lantern) {
            CO_FOREACH(room, Rooms(calls)) {
                CO_FOREACH(step, steps) {
                    CO_YIELD(Burn(lantern.oil));
                    CO_YIELD(Burn(step));
                    trace += std::to_string(floor) + room + std::to_string(step) + std::to_string(lantern.oil) + ' ';
                }
            }
        } CO_END_USING
    }
    CO_FOREACH(floor, steps) {
        CO_YIELD(nullptr);
        trace += std::to_string(floor);
    }
    CO_END
}

TEST_CASE("plain loops and using blocks are saved at any frame, and a load evaluates no source") {
    for (int frame = 0; frame < 20; ++frame) {
        CAPTURE(frame);
        std::string traces[2];
        int calls[2] = {};
        KeptGame games[2];
        for (int i = 0; i < 2; ++i)
            games[i].save.AddVariable("trace", traces[i]), games[i].save.AddObject("calls", calls[i]);
        games[0].Start(Search(traces[0], &calls[0], {0, 4}));
        games[0].Run(frame);
        const int before = calls[0];
        games[1].save.LoadText(games[0].save.SaveText());
        CHECK(calls[1] == 0);
        games[1].Run(20);
        CHECK(traces[1] == "1a14 1a55 1b26 1b67 2a34 2a75 2b46 2b87 48");
        CHECK(before + calls[1] == 2);
    }
}

Routine Slotted(std::string& trace, std::vector<int> steps) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(trace), steps, CO_SLOT(Foreach<std::vector<int>&>, walk),
                  CO_SLOT(Lantern, hand))
    CO_FOREACH_IN(walk, first, steps) CO_YIELD_AS("first", Burn(first));
    CO_USING_IN(hand, lantern) {
        CO_FOREACH_IN(walk, second, steps) {
            CO_YIELD_AS("second", Burn(second));
            trace += std::to_string(second + lantern.oil++);
        }
    } CO_END_USING
    CO_END
}

Routine Unslotted(std::string& trace, std::vector<int> steps) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(trace), steps)
    CO_FOREACH(first, steps) CO_YIELD_AS("first", Burn(first));
    CO_USING(Lantern, lantern) {
        CO_FOREACH(second, steps) {
            CO_YIELD_AS("second", Burn(second));
            trace += std::to_string(second + lantern.oil++);
        }
    } CO_END_USING
    CO_END
}

TEST_CASE("the slots of an old save load into the plain form") {
    for (int frame = 0; frame < 4; ++frame) {
        CAPTURE(frame);
        std::string trace;
        KeptGame old;
        KeptGame now;
        old.save.AddRoutine("it", "Slotted");
        now.save.AddRoutine("it", Unslotted(trace, {}));
        for (KeptGame* game : {&old, &now}) game->save.AddVariable("trace", trace);
        old.Start(Slotted(trace, {0, 1}));
        old.Run(frame);
        CHECK_FALSE(now.save.LoadText(old.save.SaveText()).empty());
        now.Run(5);
        CHECK(trace == "57");
    }
}

Routine PayFirst(std::string& trace) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(trace))
    CO_YIELD_AS("greet", nullptr);
    trace += "pay ";
    CO_YIELD_AS("paid", nullptr);
    trace += "deliver ";
    CO_YIELD_AS("delivered", nullptr);
    CO_END
}

Routine DeliverFirst(std::string& trace) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(trace))
    CO_YIELD_AS("greet", nullptr);
    trace += "deliver ";
    CO_YIELD_AS("delivered", nullptr);
    trace += "pay ";
    CO_YIELD_AS("paid", nullptr);
    CO_END
}

TEST_CASE("a load is refused at a yield that has changed places with another, unless a migration covers it") {
    std::string trace;
    KeptGame old;
    KeptGame now;
    old.save.AddRoutine("trade", "PayFirst");
    now.save.AddRoutine("trade", DeliverFirst(trace));
    for (KeptGame* game : {&old, &now}) game->save.AddVariable("trace", trace);
    old.Start(PayFirst(trace));
    now.save.CheckText(old.save.SaveText());
    old.Run(1);
    const std::string saved = old.save.SaveText();
    CheckRefused(Cause::SaveOutOfDate, R"("paid", has changed places with "delivered")",
                 [&] { now.save.LoadText(saved); });
    now.save.Migrate("trade").GoOnFrom("greet", "paid");
    now.save.LoadText(saved);
    now.Run(1);
    CHECK(trace == "pay deliver ");
}

}  // namespace naming
}  // namespace
