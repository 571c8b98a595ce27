// Why a coroutine is not going on, and the way that an error has come.
#include <movenext/live_list.hpp>
#include <movenext/movenext.hpp>

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/testing.hpp"

using namespace movenext;

namespace {

// Without the files and lines.
std::string Unplaced(const std::string& text) {
    std::string kept;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) kept += line.substr(0, line.find(" at ")) + '\n';
    return kept;
}

struct Diagnosed {
    Diagnosed() {
        scheduler.SetErrorHandler([this](const ErrorReport& report) { paths.emplace_back(report.path); });
    }
    void Run(int frames) {
        for (; frames > 0; --frames) scheduler.Tick(0.25);
    }
    std::string Tree() {
        std::ostringstream out;
        for (const CoroutineInfo& info : ListCoroutines(scheduler)) out << info;
        return Unplaced(out.str());
    }
    std::string Stuck(std::size_t index) { return ListCoroutines(scheduler).at(index).stuck; }

    std::vector<std::string> paths;
    Scheduler scheduler;
};

constexpr int kAwaitLine = __LINE__ + 3;
Routine Await(Yield awaited) {
    CO_BEGIN(Yield, awaited)
    CO_YIELD(std::move(awaited));
    CO_END
}

Routine Patrol(Channel<int>& orders) {
    int order = 0;
    CO_BEGIN(Yield, CO_REF(orders), order)
    CO_YIELD(Await(orders.Receive(order)));
    CO_END
}

Routine RaceFor(const Coroutine& other) {
    CO_BEGIN(Yield, CO_REF(other))
    CO_YIELD(nullptr);
    CO_YIELD(WhenAny(other));
    CO_END
}

struct Sentry : Behaviour {
    void Start() override {
        if (first) StartCoroutine(std::move(first));
    }
    Routine first;
};

}  // namespace

TEST_CASE_FIXTURE(Diagnosed, "the list is a tree of owners, routines and the parts of races") {
    Event noise("noise");
    Channel<int> orders(4, "orders");
    scheduler.Create<Sentry>();
    auto& sentry = scheduler.Create<Sentry>();
    Run(2);
    sentry.StartCoroutine(Await(WhenAny(noise, WithTimeout(Patrol(orders), 2))));
    Run(2);
    CHECK(Tree() ==
          "Await of Sentry #2 waits for WhenAny, 2 of 2 still going, since frame 2\n"
          "    in Await\n"
          "    a part waits for Event \"noise\", since frame 2\n"
          "    a part waits for WithTimeout, 2 of 2 still going, since frame 2\n"
          "        the part Patrol waits for Channel::Receive \"orders\", since frame 2\n"
          "            in Patrol\n"
          "            in Await\n"
          "        a part waits for WaitForSeconds, 1.5 s left, since 0.5 s ago\n");
    sentry.Destroy();
}

TEST_CASE_FIXTURE(Diagnosed, "the list says when a pause or a time scale of 0 keeps a wait from ending") {
    const Coroutine timer = scheduler.StartCoroutine(Await(WaitForSeconds(9)));
    scheduler.StartCoroutine(Await(timer));
    scheduler.StartCoroutine(Await(WhenAny(WaitForSeconds(9), WaitForSecondsRealtime(9))));
    scheduler.StartCoroutine(Await(WhenAll(WaitForSeconds(9), WaitForSecondsRealtime(9))));
    auto& sentry = scheduler.Create<Sentry>();
    sentry.StartCoroutine(Await(WaitForSeconds(9)));
    CHECK(Tree().find("stuck") == std::string::npos);

    scheduler.SetTimeScale(0);
    CHECK(Stuck(0) == "the time scale is 0");
    CHECK(Stuck(1) == "Await is stuck");
    CHECK(Stuck(2).empty());
    CHECK(Stuck(3) == "its race cannot end without a part that is stuck");
    scheduler.SetTimeScale(1);
    timer.Pause();
    CHECK(Stuck(0) == "it is paused");
    sentry.SetTimeScale(0);
    CHECK(Stuck(4) == "its owner's time scale is 0");
    sentry.SetPaused(true);
    CHECK(Stuck(4) == "its owner is paused");
}

TEST_CASE_FIXTURE(Diagnosed, "the list finds a cycle that passes through races") {
    Coroutine second;
    const Coroutine first = scheduler.StartCoroutine(RaceFor(second));
    second = scheduler.StartCoroutine(RaceFor(first));
    Run(2);
    CHECK(Stuck(0).find("cycle") != std::string::npos);
    CHECK(Stuck(1).find("cycle") != std::string::npos);
}

TEST_CASE_FIXTURE(Diagnosed, "a failed wait is reported with its name, each routine and the starter") {
    Channel<int> orders("orders");
    scheduler.Create<Sentry>().first = Await(WhenAll(Patrol(orders), WaitForSeconds(9)));
    Run(2);
    orders.Close();
    Run(1);
    REQUIRE(paths.size() == 1);
    CHECK(Unplaced(paths[0]) ==
          "    waiting for Channel::Receive \"orders\"\n    in Await\n    in Patrol\n"
          "    waiting for WhenAll\n    in Await\n    started by Start\n");
    CHECK(paths[0].find(std::string("in Await at ") + __FILE__ + ':' + std::to_string(kAwaitLine) + '\n') !=
          std::string::npos);
}

#if MOVENEXT_DETAIL_EXCEPTIONS
namespace {

Routine Break(int depth) {
    CO_BEGIN(Yield, depth)
    CO_YIELD(depth == 0 ? Yield() : Yield(Break(depth - 1)));
    throw std::runtime_error("on purpose");
    CO_END
}

Routine Delegate() {
    CO_BEGIN(Yield)
    CO_YIELD_FROM(Break(0));
    CO_END
}

Task<int> Compute() {
    CO_BEGIN(Returns<int>)
    CO_TRY {
        CO_YIELD(Delegate());
    } CO_FINALLY {
        CO_YIELD(WaitForFrames(2));
    } CO_END_TRY
    CO_END
}

Routine Spawn(Routine routine) {
    CO_BEGIN(Yield, routine)
    this_coroutine::GetScheduler().StartCoroutine(std::move(routine));
    CO_END
}

Routine Replace() {
    CO_BEGIN(Yield)
    CO_TRY {
        CO_YIELD(Break(0));
    } CO_CATCH(const std::exception&) {
    } CO_END_TRY
    throw std::runtime_error("another");
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(Diagnosed, "an exception's path passes delegation, Tasks and finally blocks that wait") {
    scheduler.StartCoroutine(Spawn(Await(Compute().Discard())));
    Run(5);
    REQUIRE(paths.size() == 1);
    CHECK(Unplaced(paths[0]) == "    in Break\n    in Delegate\n    in Compute\n    in Await\n    started by Spawn\n");
}

TEST_CASE_FIXTURE(Diagnosed, "an exception that was caught is no part of the next one's path") {
    scheduler.StartCoroutine(Replace());
    Run(1);
    REQUIRE(paths.size() == 1);
    CHECK(Unplaced(paths[0]) == "    in Replace\n    started outside any coroutine or hook\n");
}

TEST_CASE_FIXTURE(Diagnosed, "the middle of a deep path is only counted") {
    scheduler.StartCoroutine(Break(1000));
    Run(1);
    REQUIRE(paths.size() == 1);
    CHECK(paths[0].find("    ... 970 more\n") != std::string::npos);
}
#endif
