// Queries step, call, dispose and fail as .NET's do. Queries.cs has the same sources and functions.
#include <movenext/query.hpp>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

#if MOVENEXT_DETAIL_EXCEPTIONS

namespace {

Enumerable<int> Numbers(std::string name, int count) {
    int i = 0;
    CO_BEGIN(int, name, count, i)
    CO_TRY {
        for (i = 0; i < count; ++i) {
            Say(name + std::to_string(i));
            CO_YIELD((i * 5 + 1) % 7);
        }
    } CO_FINALLY {
        Say("~" + name);
    } CO_END_TRY
    CO_END
}

decltype(From(Numbers("", 0))) Source(const char* name, int count) { return From(Numbers(name, count)); }

bool IsOdd(int n) { return Say("odd" + std::to_string(n)), n % 2 != 0; }
bool IsSmall(int n) { return Say("small" + std::to_string(n)), n < 5; }
int Half(int n) { return Say("half" + std::to_string(n)), n / 2; }
int Mod3(int n) { return n % 3; }
int Same(int n) { return n; }
int Mix(int a, int b) { return Say("mix"), (a * 3 + b) % 100; }
int FailAt4(int n) { return ThrowIf(n == 4, "failed"), n; }
Enumerable<int> Inner(int n) { return Numbers("i", n % 3); }

int Digits(const std::vector<int>& all) {
    int sum = 0;
    for (const int n : all) sum = (sum * 7 + n) % 1000;
    return sum;
}

template <class AnyQuery>
const char* Loop(const AnyQuery& query, int most) {
    for (const int n : query) {
        Say("got" + std::to_string(n));
        if (--most == 0) break;
    }
    return "done";
}

template <class Number>
std::string Text(Number number) {
    return std::to_string(number);
}
std::string Text(const char* text) { return text; }
std::string Text(const std::vector<int>& all) {
    std::string text;
    for (const int n : all) text += (text.empty() ? "" : ",") + std::to_string(n);
    return text;
}

std::string TraceOf(std::string (*chain)()) {
    try {
        Say("=" + chain());
    } catch (const Error& error) {
        Say(error.Why() == Cause::NoElements ? "NoElements" : error.what());
    } catch (const std::runtime_error& error) {
        Say(error.what());
    }
    return Said();
}

}  // namespace

TEST_CASE("chains of operators give the traces that .NET gave") {
#define AS_IN_DOTNET(chain, trace) CHECK_MESSAGE(TraceOf([] { return Text(chain); }) == (trace), #chain)
#include "queries.inc"
}

#endif
