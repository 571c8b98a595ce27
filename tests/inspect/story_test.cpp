// What a trace says beside the states: who ran whom, when, and how each machine ended.
#include <movenext/inspect.hpp>
#include <movenext/movenext.hpp>

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/testing.hpp"

using namespace movenext;

namespace {

class Story {
public:
    Story() : recorder_(out_) {}

    // The value of a key in each step that has it, after the number of the step's machine.
    std::string Of(const std::string& key) const {
        std::istringstream lines(out_.str());
        std::string found;
        for (std::string line; std::getline(lines, line);) {
            const std::string value = ValueIn(line, key);
            if (!value.empty()) found += (found.empty() ? "" : " ") + ValueIn(line, "machine") + "=" + value;
        }
        return found;
    }
    std::string Text() const { return out_.str(); }

private:
    static std::string ValueIn(const std::string& line, const std::string& key) {
        const std::size_t at = line.find('"' + key + "\":");
        if (at == std::string::npos) return "";
        const std::size_t begin = line.find_first_not_of('"', at + key.size() + 3);
        return line.substr(begin, line.find_first_of(",\"", begin) - begin);
    }

    std::ostringstream out_;
    TraceRecorder recorder_;
};

void FailIf(bool fails) {
#if MOVENEXT_DETAIL_EXCEPTIONS
    if (fails) throw std::runtime_error("on purpose");
#endif
    (void)fails;
}

constexpr int kYieldLine = __LINE__ + 3;
Enumerator<int> Plain(bool fails) {
    CO_BEGIN_WITH(Inspectable, int, fails)
    CO_YIELD(1);
    FailIf(fails);
    CO_END
}

Enumerator<int> Guarded(bool fails) {
    CO_BEGIN_WITH(Inspectable, int, fails)
    CO_TRY {
        CO_YIELD(1);
        FailIf(fails);
        CO_BREAK;
    } CO_FINALLY {
    } CO_END_TRY
    CO_END
}

Enumerator<int> Delegating() {
    CO_BEGIN_WITH(Inspectable, int)
    CO_YIELD_FROM(Plain(false));
    CO_YIELD_FROM({7, 8});
    CO_END
}

Routine Child(bool fails) {
    CO_BEGIN_WITH(Inspectable, Yield, fails)
    CO_YIELD(nullptr);
    FailIf(fails);
    CO_END
}

Task<int> Answer() {
    CO_BEGIN_WITH(Inspectable, Returns<int>)
    CO_YIELD(Return(42));
    CO_END
}

Routine Parent(Scheduler& scheduler, bool fails) {
    CO_BEGIN_WITH(Inspectable, Yield, CO_REF(scheduler), fails)
    scheduler.StartCoroutine(Child(false));
    CO_YIELD(Child(fails));
    CO_YIELD(Answer().Discard());
    CO_END
}

struct Lamp {
    Enumerator<int> Burn() {
        CO_BEGIN_WITH(Inspectable, int, this)
        CO_YIELD(--oil);
        CO_END
    }
    int oil;
};
std::ostream& operator<<(std::ostream& out, const Lamp& lamp) { return out << "oil " << lamp.oil; }

}  // namespace

TEST_CASE("a trace tells a return from Dispose and from an exception") {
    for (const auto make : {Plain, Guarded}) {
        const Story story;
        for (const int value : make(false)) CHECK(value == 1);
        make(false).MoveNext();
        CHECK(story.Of("end") == "1=returned 2=disposed");
#if MOVENEXT_DETAIL_EXCEPTIONS
        Enumerator<int> failing = make(true);
        failing.MoveNext();
        CHECK_THROWS_AS(failing.MoveNext(), std::runtime_error);
        CHECK(story.Of("end") == "1=returned 2=disposed 3=threw");
#endif
    }
}

TEST_CASE("a trace gives the line of each yield") {
    const Story story;
    Plain(false).MoveNext();
    CHECK(story.Of("at") == "1=" + std::to_string(kYieldLine));
}

TEST_CASE("only the child of a CO_YIELD_FROM is nested in it") {
    const Story story;
    for (const int value : Delegating()) {
        if (value == 7) Plain(false).MoveNext();
    }
    CHECK(story.Of("nested_in") == "2=1 3=1");  // 3 walks the list
    CHECK(story.Of("name").find("4=Plain") != std::string::npos);
    CHECK(story.Of("inside").empty());
}

TEST_CASE("a trace tells starting from nesting, and gives the frame") {
    const Story story;
    Scheduler scheduler;
    scheduler.StartCoroutine(Parent(scheduler, false));
    CHECK(story.Of("frame") == "1=0 2=0 2=0 1=0 3=0 3=0");
    scheduler.Tick(0.25);
    CHECK(story.Of("inside") == "2=1 2=1");
    CHECK(story.Of("nested_in") == "3=1 4=1");
    CHECK(story.Text().find(R"("frame":1,"nanoseconds":250000000,)") != std::string::npos);
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("a nested routine's exception ends its parent too") {
    const Story story;
    Scheduler scheduler;
    scheduler.SetErrorHandler([](const ErrorReport& /*report*/) {});
    scheduler.StartCoroutine(Parent(scheduler, true));
    scheduler.Tick(0.25);
    CHECK(story.Of("end") == "2=returned 3=threw 1=threw");
}
#endif

TEST_CASE("a trace shows an object that can be printed, but not at the end, when it may be gone") {
    const Story story;
    Lamp lamp = {5};
    lamp.Burn().MoveNext();
    CHECK(story.Text().find(R"("current":"4","fields":[["*this","oil 4"]])") != std::string::npos);
    CHECK(story.Text().find(R"("state":-1,"current":null,"fields":[])") != std::string::npos);
}

TEST_CASE("a stop after idle frames is recorded in its own frame") {
    const Story story;
    Scheduler scheduler;
    const Coroutine sleeper = scheduler.StartCoroutine([]() -> Routine {
        CO_BEGIN_WITH(Inspectable, Yield)
        CO_YIELD(WaitForSeconds(100));
        CO_END
    }());
    for (int frame = 0; frame < 8; ++frame) scheduler.Tick(0.25);
    sleeper.Stop();
    CHECK(story.Of("frame") == "1=0 1=0 1=8");
}

TEST_CASE("a Task that gives its result has returned") {
    const Story story;
    Scheduler scheduler;
    scheduler.StartCoroutine(Answer().Discard());
    CHECK(story.Of("end") == "1=returned");
    CHECK(story.Of("result") == "1=42");
}
