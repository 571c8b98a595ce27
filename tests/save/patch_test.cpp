// Loading the saves of an earlier version of the program.
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>
#include "../../src/save/yield_matcher.hpp"

#include "common/refusal.hpp"
#include "forge.hpp"

using namespace movenext;
using testing::CheckRefused;

namespace {
namespace patch {

std::string& Said() {
    static std::string said;
    return said;
}
std::nullptr_t Say(const std::string& words) {
    Said() += words + ' ';
    return nullptr;
}

// One build of a game, whose routine is always named "it".
struct Build {
    explicit Build(const char* function) {
        scheduler.SetMaximumDeltaTime(1);
        if (function != nullptr) save.AddRoutine("it", function);
        save.AddRoutine("child", "Child");
        save.AddRoutine("both", "Both");
    }
    std::string SaveAfter(Routine routine, int frames) {
        scheduler.StartCoroutine(std::move(routine));
        Run(frames);
        return save.SaveText();
    }
    std::string Run(int frames) {
        Said().clear();
        while (frames-- > 0) scheduler.Tick(1);
        return Said();
    }
    void CheckLoadRefused(const std::string& saved, const std::string& words) {
        CheckRefused(Cause::SaveOutOfDate, words, [&] { save.LoadText(saved); });
    }

    Scheduler scheduler;
    SaveRegistry save{scheduler};
};

Routine Child(int& number) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(number))
    CO_YIELD(WaitForFrames(2));
    Say("child" + std::to_string(++number));
    CO_END
}

Routine Talk(int gold) {
    CO_BEGIN_WITH(Saveable, Yield, gold)
    CO_YIELD(Say("hello"));
    CO_YIELD(Child(gold));
    CO_YIELD(Say("godbye"));
    Say(std::to_string(gold));
    CO_END
}
// A typo is fixed, a yield is added, an integer is wider and the layout is new.
Routine TalkTidied(int gold) {
    CO_BEGIN_WITH(Saveable, Yield, gold)
    CO_YIELD(Say("well"));
    CO_YIELD(Say("hello"));
    // clang-format off
    CO_YIELD( Child( /* it adds one */
        gold ) );
    // clang-format on
    CO_YIELD(Say("goodbye"));
    Say(std::to_string(gold));
    CO_END
}
Routine TalkRewritten(int coins, double mood, int& bank) {
    CO_BEGIN_WITH(Saveable, Yield, coins, mood, CO_REF(bank))
    Say("again");
    CO_YIELD_AS("greet", Say("hi"));
    CO_YIELD_AS("pay", Child(coins));
    Say(std::to_string(bank += coins * static_cast<int>(mood)));
    CO_END
}
Routine TalkInTry(int gold) {
    CO_BEGIN_WITH(Saveable, Yield, gold)
    CO_YIELD(Say("hello"));
    CO_TRY {
        CO_YIELD(Child(gold));
    } CO_FINALLY {
        Say("finally");
    } CO_END_TRY
    CO_END
}
Routine TalkOfText(std::string gold) {
    CO_BEGIN_WITH(Saveable, Yield, gold, CO_LOCAL(std::string, greeting, "new"))
    CO_YIELD(Say("hello"));
    Say(greeting + gold);
    CO_END
}

Routine Both(bool waits_for_talk, int gold) {
    CO_BEGIN_WITH(Saveable, Yield, waits_for_talk, gold)
    if (waits_for_talk) CO_YIELD(WhenAll(Talk(gold), Child(gold)));
    Say("both");
    CO_END
}

Routine Tower() {
    CO_BEGIN_WITH(Saveable, Yield)
    for (;;) {
        CO_YIELD_AS("reload", WaitForSeconds(3));
        Say("old");
    }
    CO_END
}
Routine TowerRetuned() {
    CO_BEGIN_WITH(Saveable, Yield)
    CO_YIELD(WaitForSeconds(3));
    CO_TRY {
        for (;;) {
            CO_YIELD_AS("reload", WaitForSeconds(1));
            Say("new");
        }
    } CO_FINALLY {
    } CO_END_TRY
    CO_END
}
Routine NamedTwice() {
    CO_BEGIN_WITH(Saveable, Yield)
    CO_YIELD_AS("same", nullptr);
    CO_YIELD_AS("same", nullptr);
    CO_END
}

Routine InLeft() {
    CO_BEGIN_WITH(Saveable, Yield, CO_SLOT(int, left))
    CO_USING_IN(left, held, 1) CO_YIELD(WhenAll(WaitForFrames(5), WaitForFrames(6)));
    CO_END_USING
    CO_END
}
Routine InRight() {
    CO_BEGIN_WITH(Saveable, Yield, CO_SLOT(int, left), CO_SLOT(int, right))
    CO_YIELD_AS("top", Say("top"));
    CO_USING_IN(left, held, 2) Say(std::to_string(held));
    CO_END_USING
    CO_USING_IN(right, held, 1) CO_YIELD(WhenAll(WaitForFrames(5), WaitForFrames(6)));
    CO_END_USING
    CO_END
}

Enumerable<int> Digits() {
    CO_BEGIN_WITH(Saveable, int)
    CO_YIELD(1);
    CO_YIELD(2);
    CO_END
}
Enumerable<int> MoreDigits() {
    CO_BEGIN_WITH(Saveable, int)
    CO_YIELD(0);
    CO_YIELD(1);
    CO_YIELD(3);
    CO_END
}
Routine Recite() {
    CO_BEGIN_WITH(Saveable, Yield, CO_SLOT(Foreach<Enumerable<int>>, digits))
    CO_FOREACH_IN(digits, digit, Digits()) CO_YIELD(Say(std::to_string(digit)));
    CO_END
}

// Each letter is the text of a yield. It gives the new position of each old one, or '?'.
std::string Matches(const std::string& old, const std::string& now) {
    const auto outline = [](const std::string& letters) -> detail::Outline {
        nlohmann::json saved = nlohmann::json::parse(R"({"type": "", "fields": {}, "slots": [], "yields": []})");
        for (std::size_t i = 0; i < letters.size(); ++i) {
            saved["yields"].push_back({{"state", i + 1}, {"depth", 0}, {"try", 0}, {"text", letters.substr(i, 1)}});
        }
        return detail::Outline(saved);
    };
    const detail::YieldMatcher matcher(outline(old), outline(now));
    std::string matches;
    for (std::size_t i = 0; i < old.size(); ++i) {
        matches += matcher.Identify(i) == detail::YieldMatcher::kNoMatch ? "?" : std::to_string(matcher.Identify(i));
    }
    return matches;
}

TEST_CASE("a yield is identified only beyond doubt") {
    CHECK(Matches("abc", "aXc") == "0?2");
    CHECK(Matches("abc", "XaYbcZ") == "134");
    CHECK(Matches("abc", "ac") == "0?1");
    CHECK(Matches("nan", "nXn") == "0?2");
    CHECK(Matches("nab", "nabn") == "012");
    CHECK(Matches("nn", "nnn") == "??");
    CHECK(Matches("12", "23") == "??");
    CHECK(Matches("12", "21") == "??");
    CHECK(Matches("anbn", "bnan") == "????");
    CHECK(Matches("nan", "nnX") == "???");
    CHECK(Matches("a", "") == "?");
}

TEST_CASE("a change to the other yields needs no migration, and is reported") {
    Build now("TalkTidied");
    CHECK(now.save.LoadText(Build("Talk").SaveAfter(Talk(7), 1)) ==
          LoadReport{R"x(routine "it": yield 2, "Child(gold)", is found again as yield 3)x"});
    CHECK(now.Run(4) == "child8 goodbye 8 ");
    now.CheckLoadRefused(Build("Talk").SaveAfter(Talk(7), 3), R"x(yield 3, "Say(\"godbye\")", is gone or reworded)x");
    Build("TalkInTry").CheckLoadRefused(Build("Talk").SaveAfter(Talk(7), 1), "has another try");
}

TEST_CASE("so does one to an enumerator that a routine walks") {
    Build old("Recite");
    old.save.AddRoutine("digits", "Digits");
    Build now("Recite");
    now.save.AddRoutine("digits", "MoreDigits");
    CHECK(now.save.LoadText(old.SaveAfter(Recite(), 0)).size() == 1);
    CHECK(now.Run(3) == "3 ");
}

TEST_CASE("and so does one to the enumerators in a container") {
    std::vector<Enumerator<int>> passes;
    Build old("Recite");
    old.save.AddRoutine("digits", "Digits");
    old.save.AddVariable("passes", passes);
    for (int i = 0; i < 2; ++i) passes.push_back(Digits().GetEnumerator());
    passes[0].MoveNext();
    passes[1].MoveNext();
    Build now("Recite");
    now.save.AddRoutine("digits", "MoreDigits");
    now.save.AddVariable("passes", passes);
    CHECK(now.save.LoadText(old.save.SaveText()).size() == 1);
    for (Enumerator<int>& pass : passes) CHECK((pass.MoveNext() && pass.Current() == 3));
}

TEST_CASE("a named yield may change its text and its place") {
    Build now("TowerRetuned");
    now.save.LoadText(Build("Tower").SaveAfter(Tower(), 1));
    CHECK(now.Run(1).empty());
    CHECK(now.Run(3) == "new new new ");
    CheckRefused(Cause::DuplicateName, "two yields named \"same\"",
                 [&] { now.save.AddRoutine("twice", NamedTwice()); });
}

TEST_CASE("a refusal lists every difference, and a migration answers each") {
    Build old("Talk");
    int level = 4;
    int cheats = 1;
    old.save.AddVariable("level", level);
    old.save.AddVariable("cheats", cheats);
    const std::string saved = old.SaveAfter(Talk(7), 1);

    Build now("TalkRewritten");
    int stage = 0;
    int bank = 100;
    now.save.AddVariable("stage", stage);
    now.save.AddVariable("bank", bank);
    now.CheckLoadRefused(saved, R"x(
  variable "cheats" is gone
  variable "level" is gone
  routine "it": field "gold" is gone
  routine "it": field "bank" is new
  routine "it": field "coins" is new
  routine "it": field "mood" is new
  routine "it": yield 2, "Child(gold)", is gone or reworded)x");

    now.save.MigrateVariables().Rename("level", "floor").Rename("floor", "stage").Drop("cheats");
    now.save.Migrate("it").Rename("gold", "coins").Add("mood", 2).Add("bank", std::ref(bank));
    now.save.Migrate("it").GoOnFrom("pay", "Child( gold )").GoOnFrom("greet");
    const LoadReport report = {R"(variable "cheats" is dropped)",
                               R"(variable "level" is now "stage")",
                               R"(variable "bank" is new, and has the value that it had when it was added)",
                               R"(routine "it": field "gold" is now "coins")",
                               R"(routine "it": field "bank" is added as a reference)",
                               R"(routine "it": field "mood" is added as 2)",
                               R"x(routine "it": yield 2, "Child(gold)", goes on from "pay")x"};
    CHECK(now.save.CheckText(saved) == report);
    CHECK(stage == 0);
    CHECK(now.Run(3).empty());

    CHECK(now.save.LoadText(saved) == report);
    CHECK(stage == 4);
    CHECK(now.save.LoadText(now.save.SaveText()).empty());
    CHECK(now.Run(3) == "child8 116 ");
}

TEST_CASE("a migration that does not fit is refused") {
    const std::string saved = Build("Talk").SaveAfter(Talk(7), 1);
    Build now("TalkRewritten");
    now.save.Migrate("it").Add("mood", "glad").GoOnFrom("pya");
    now.CheckLoadRefused(saved, R"(field "mood" is "double", but Add gives it "text")");
    now.CheckLoadRefused(saved, R"(GoOnFrom names "pya")");
    CheckRefused(Cause::DuplicateName, "another rule", [&] { now.save.Migrate("it").GoOnFrom("pay"); });
}

TEST_CASE("a variable changes its kind by being dropped and added") {
    const std::string saved = Build("Talk").SaveAfter(Talk(7), 0);
    Build now("TalkOfText");
    now.CheckLoadRefused(saved, R"(field "gold" was "integer" and is now "text")");
    now.save.Migrate("it").Drop("gold").Add("gold", "!");
    now.CheckLoadRefused(saved, R"(field "greeting" is new)");
    SUBCASE("and a new local is given") {
        now.save.Migrate("it").Add("greeting", "given");
        now.save.LoadText(saved);
        CHECK(now.Run(1) == "given! ");
    }
    SUBCASE("or is built by a restart") {
        now.save.Migrate("it").OrRestart();
        now.save.LoadText(saved);
        CHECK(now.Run(2) == "hello new! ");
    }
}

TEST_CASE("a region must find its slot as it left it") {
    const std::string saved = Build("InLeft").SaveAfter(InLeft(), 1);
    Build now("InRight");
    now.CheckLoadRefused(saved, R"(slot "left" was in use)");
    SUBCASE("a rename moves it") {
        now.save.Migrate("it").Rename("left", "right");
        now.save.LoadText(saved);
        CHECK(now.Run(9).empty());
    }
    SUBCASE("a restart empties it, and ends the race") {
        now.save.Migrate("it").OrRestart();
        now.save.LoadText(saved);
        now.save.LoadText(now.save.SaveText());
        CHECK(testing::Unseal(now.save.SaveText())["coroutines"].size() == 1);
        CHECK(now.Run(2) == "top 2 ");
    }
}

TEST_CASE("a routine that is gone stops its whole coroutine, if that is declared") {
    Build old("Talk");
    Coroutine both = old.scheduler.StartCoroutine(Both(true, 1));
    old.save.AddVariable("both", both);
    int number = 0;
    old.save.AddVariable("number", number);
    const std::string saved = old.SaveAfter(Child(number), 1);

    Build now(nullptr);
    now.save.AddVariable("both", both);
    now.save.AddVariable("number", number);
    CheckRefused(Cause::NotAdded,
                 "\"it\": no routine has that name: if it has been renamed, give the old name to AddRoutine",
                 [&] { now.save.LoadText(saved); });
    now.save.Migrate("it").OrStop();
    CHECK(
        now.save.LoadText(saved) ==
        LoadReport{
            R"(routine "it": its coroutine is stopped, since no routine has that name: if it has been renamed, give the old name to AddRoutine)"});
    CHECK(both.Status() == CoroutineStatus::Stopped);
    CHECK(now.Run(5) == "child1 ");
}

TEST_CASE("an owner that the save lacks is not left frozen") {
    struct Weather : Behaviour {
        void Start() override { StartCoroutine(Tower()); }
    };
    const std::string saved = Build(nullptr).save.SaveText();
    for (int frames_before = 0; frames_before < 2; ++frames_before) {
        Build now("Tower");
        now.save.AddObject("weather", now.scheduler.Create<Weather>());
        now.Run(frames_before);
        CHECK(now.save.LoadText(saved) == LoadReport{R"(owner "weather" is not in the save, and will Start() afresh)"});
        CHECK(now.Run(5) == "old ");
    }

    struct Door {
        explicit Door(Scheduler& scheduler) : scope(scheduler, this) { scope.StartCoroutine(Tower()); }
        CoroutineScope scope;
    };
    Build now("Tower");
    Door door(now.scheduler);
    now.save.AddObject("door", door, door.scope);
    now.CheckLoadRefused(saved, "start them after the load");
}

TEST_CASE("the later versions run by themselves") {
    int bank = 0;
    Build now(nullptr);
    for (Routine (*make)() : {TowerRetuned, InRight}) now.scheduler.StartCoroutine(make());
    now.scheduler.StartCoroutine(TalkTidied(1));
    now.scheduler.StartCoroutine(TalkRewritten(1, 2, bank));
    now.scheduler.StartCoroutine(TalkInTry(1));
    now.scheduler.StartCoroutine(TalkOfText(""));
    CHECK(now.Run(1) == "2 hello new ");
    for (const int digit : MoreDigits()) bank += digit;
    CHECK(bank == 4);
}

}  // namespace patch
}  // namespace
