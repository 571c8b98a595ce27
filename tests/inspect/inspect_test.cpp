#include <movenext/inspect.hpp>
#include <movenext/movenext.hpp>

#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "common/testing.hpp"

using namespace movenext;

namespace {

constexpr int kFibonacciLine = __LINE__ + 3;
Enumerator<int> Fibonacci(int count) {
    int i = 0, previous = 1, current = 1;
    CO_BEGIN_WITH((Bulk, Inspectable), int, count, i, previous, current)
    for (i = 0; i < count; ++i) {
        CO_YIELD(previous);
        current += previous;
        previous = current - previous;
    }
    CO_END
}

Enumerator<int> Private(int secret) {
    CO_BEGIN(int, secret)
    CO_YIELD(secret + 1);
    CO_END
}

Enumerator<std::string> Say(std::string text) {
    CO_BEGIN_WITH(Inspectable, std::string, text)
    CO_YIELD(text);
    CO_END
}

Enumerator<int> Outer() {
    CO_BEGIN_WITH(Inspectable, int)
    CO_YIELD_FROM(Fibonacci(1));
    CO_END
}

enum class Mood : char { Calm, Alert };
struct Opaque {};
struct Point {
    int x, y;
};
std::ostream& operator<<(std::ostream& out, const Point& point) { return out << point.x << ':' << point.y; }

template <class T>
std::string Text(const T& value) {
    return detail::ValueText::Of(value);
}

std::vector<std::string> Lines(const std::ostringstream& out) {
    std::istringstream in(out.str());
    std::vector<std::string> lines;
    for (std::string line; std::getline(in, line);) lines.push_back(line);
    return lines;
}

bool Has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

Routine Doze() {
    CO_BEGIN(Yield)
    CO_YIELD(nullptr);
    CO_END
}

}  // namespace

TEST_CASE("an Inspectable enumerator prints its name, state, current and fields") {
    Enumerator<int> numbers = Fibonacci(6);
    CHECK(Inspect(numbers) == "Fibonacci state=0 current=0 {count=6, i=0, previous=1, current=1}");
    for (int i = 0; i < 4; ++i) numbers.MoveNext();
    CHECK(Inspect(numbers) == "Fibonacci state=1 current=3 {count=6, i=3, previous=3, current=5}");
    numbers.Dispose();
    CHECK(Inspect(numbers) == "Fibonacci state=-1");
    CHECK(Inspect(Enumerator<int>()) == "<empty>");
}

TEST_CASE("without the feature an enumerator keeps its fields to itself") {
    Enumerator<int> hidden = Private(41);
    hidden.MoveNext();
    CHECK(Inspect(hidden) == "Private state=1 current=42");
}

TEST_CASE("a machine value needs no feature, and shows each kind of listed name") {
    const Point origin = {1, 2};
    auto machine = [](const Point& at) {
        int pair[2] = {3, 4};
        CO_BEGIN(const int&, CO_REF(at), pair, CO_LOCAL(std::string, word, "hi"), CO_SLOT(Point, spare))
        CO_YIELD(pair[1]);
        CO_END
    }(origin);
    CHECK(Inspect(machine) == "operator() state=0 {at=1:2, pair=[3, 4], word=<empty>, spare=<empty>}");
    machine.MoveNext();
    CHECK(Inspect(machine) == R"(operator() state=1 current=4 {at=1:2, pair=[3, 4], word="hi", spare=<empty>})");
}

TEST_CASE("values of every kind have a short text") {
    CHECK(Text(true) == "true");
    CHECK(Text('\'') == R"('\'')");
    CHECK(Text(static_cast<unsigned char>(65)) == "65");
    CHECK(Text(0.25) == "0.25");
    CHECK(Text(Mood::Alert) == "1");
    CHECK(Text(Opaque()) == "?");
    CHECK(Text([] {}) == "?");
    CHECK(Text(static_cast<const char*>(nullptr)) == "nullptr");
    CHECK(Text(std::unique_ptr<int>()) == "nullptr");
    CHECK(Text("a\"\n\t\xFF\xC3\xA9") == "\"a\\\"\\n\\x09\\xff\xC3\xA9\"");
    CHECK(Text(std::map<int, std::string>{{1, "a"}}) == R"([(1, "a")])");
    CHECK(Text(std::vector<int>(99, 7)) == "[7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, ...]");
    CHECK(Text(std::string(999, 'x')) == '"' + std::string(200, 'x') + "\"...");
    CHECK(Text(Private(1)) == "<state=0>");
}

TEST_CASE("a number has as many digits as tell it from the next") {
    CHECK(Text(1234567.891) == "1234567.891");
    CHECK(Text(0.1) == "0.1");
    CHECK(Text(0.1 + 0.2) == "0.30000000000000004");
    CHECK(Text(16777216.0F) == "16777216");
}

TEST_CASE("a Yield shows what it waits for") {
    CHECK(Text(Yield(nullptr)) == "nullptr");
    CHECK(Text(Yield(WaitForSeconds(2.5))) == "WaitForSeconds(2.5)");
    CHECK(Text(Yield(WaitForSecondsRealtime(1))) == "WaitForSecondsRealtime(1)");
    CHECK(Text(Yield(WaitForFixedUpdate())) == "WaitForFixedUpdate()");
    CHECK(Text(Yield(WaitForEndOfFrame())) == "WaitForEndOfFrame()");
    CHECK(Text(Yield(Doze())) == "Doze()");
    Event noise("noise");
    CHECK(Text(Yield(WhenAny(noise, WithTimeout(Doze(), 2)))) ==
          "WhenAny(Event \"noise\", WithTimeout(Doze(), WaitForSeconds(2)))");
}

TEST_CASE("a trace has a version, then the start, each yield and the end") {
    std::ostringstream out;
    {
        const TraceRecorder recorder(out);
        for (int number : Fibonacci(1)) CHECK(number == 1);
        for (int number : Private(1)) CHECK(number == 2);
        (void)Fibonacci(9);
    }
    Fibonacci(1).MoveNext();

    const std::vector<std::string> lines = Lines(out);
    CHECK(lines.size() == 4);
    if (lines.size() != 4) return;
    CHECK(lines[0] == R"({"format":"movenext-trace","version":2})");
    CHECK(Has(lines[1], R"({"machine":1,"name":"Fibonacci","file":")"));
    CHECK(Has(lines[1],
              R"(inspect_test.cpp","line":)" + std::to_string(kFibonacciLine) + R"(,"state":0,"current":null)"));
    CHECK(Has(lines[2],
              R"("state":1,"current":"1","fields":[["count","1"],["i","0"],["previous","1"],["current","1"]]})"));
    CHECK(Has(lines[3], R"("state":-1,"current":null,"fields":[["count","1"],["i","1"],)"));
}

TEST_CASE("a trace tells machines apart, even at one address") {
    std::ostringstream out;
    const TraceRecorder recorder(out);
    Fibonacci(5).MoveNext();
    Outer().MoveNext();
    const std::string trace = out.str();
    CHECK(Has(trace, R"({"machine":2,"name":"Outer")"));
    CHECK(Has(trace, R"({"machine":3,"name":"Fibonacci")"));
    CHECK(Has(trace, R"("state":1,"current":null,"fields":[]})"));
}

TEST_CASE("a long string is cut between characters") {
    for (std::size_t padding = 197; padding <= 200; ++padding) {
        const std::string text = std::string(padding, 'a') + "\xF0\x9F\x98\x80 and more";
        auto machine = Say(text);
        machine.MoveNext();
        CHECK(Has(Inspect(machine), "current=\"" + std::string(padding, 'a') + "\"..."));
    }
}

TEST_CASE("any text stays one line of JSON") {
    std::ostringstream out;
    const TraceRecorder recorder(out);
    Say("\"\n\xFF").MoveNext();
    CHECK(Has(out.str(), R"("current":"\"\\\"\\n\\xff\"")"));
}

TEST_CASE("a recorder stops at its limit and says so") {
    std::ostringstream out;
    const TraceRecorder recorder(out, 3);
    for (int number : Fibonacci(20)) CHECK(number > 0);
    CHECK(Lines(out).size() == 5);
    CHECK(Lines(out).back() == R"({"stopped_after":3})");
}
