#include <movenext/trace.hpp>

#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;
using nlohmann::json;

namespace {

json Written(const Trace& trace) {
    std::ostringstream text;
    trace.Write(text);
    return json::parse(text.str());
}

std::string NamesIn(const json& written) {
    Log names;
    for (const json& event : written["traceEvents"]) names(event["name"].get<std::string>());
    return names.Take();
}

double End(const json& event) { return event["ts"].get<double>() + event["dur"].get<double>(); }

}  // namespace

TEST_CASE_FIXTURE(World, "a trace nests steps in frames, and changes no order") {
    Start(Repeating("a"));
    Start(Then(nullptr, [&] { Start(AtOnce(Saying("b"))); }));
    const Trace trace(scheduler);
    CHECK(RefusalOf([&] { const Trace second(scheduler); }) == Cause::AlreadyTraced);
    CHECK(Run(2) == "a0 a1 b1 a2");

    const json written = Written(trace);
    REQUIRE(NamesIn(written) == "frame Forever Then AtOnce frame Forever");
    const json& events = written["traceEvents"];
    CHECK(events[3]["ts"] >= events[2]["ts"]);
    CHECK(End(events[3]) <= End(events[2]) + 1e-6);
    CHECK(End(events[2]) <= End(events[0]) + 1e-6);
    CHECK(events[5]["args"]["frame"] == 2);
    CHECK(events[5]["args"]["resumed_at_line"] > 0);
    CHECK(events[5]["args"]["waits_for"] == "nullptr");
    CHECK_FALSE(events[3]["args"].contains("waits_for"));
}

TEST_CASE("a name stays text, and a trace outlives its scheduler") {
    std::unique_ptr<World> world(new World);
    const Trace trace(world->scheduler);
    const std::string name = "\"}]</script>\\\n\xC3\xA9";
    world->scheduler.RegisterRoutine(name + '\xFF', [] { return AtOnce([] {}); });
    world->scheduler.StartCoroutine(name + '\xFF');
    world.reset();
    CHECK(NamesIn(Written(trace)) == name + "\xEF\xBF\xBD");
}

TEST_CASE_FIXTURE(World, "a trace may begin inside a frame, and counts what is past its limit") {
    std::unique_ptr<Trace> trace;
    Start(Then(nullptr, [&] { trace.reset(new Trace(scheduler, 2)); }));
    Start(Repeating("a"));
    Run(3);
    CHECK(NamesIn(Written(*trace)) == "Forever frame");
    CHECK(Written(*trace)["otherData"]["spans_dropped"] == 3);
}
