// A resume finds its yield in a body that is very long or very deep.
#include <movenext/clone.hpp>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

// clang-format off
#define YIELD_TEN \
    CO_YIELD(++n); CO_YIELD(++n); CO_YIELD(++n); CO_YIELD(++n); CO_YIELD(++n); \
    CO_YIELD(++n); CO_YIELD(++n); CO_YIELD(++n); CO_YIELD(++n); CO_YIELD(++n);
#define YIELD_NINETY YIELD_TEN YIELD_TEN YIELD_TEN YIELD_TEN YIELD_TEN YIELD_TEN YIELD_TEN YIELD_TEN YIELD_TEN

Enumerator<int> Long() {
    int n = 0;
    CO_BEGIN_WITH(Cloneable, int, n)
    CO_YIELD(++n);
    CO_TRY {
        CO_SWITCH(n) {
        CO_CASE(1):
            CO_FOREACH(unused, {0}) { YIELD_NINETY YIELD_NINETY YIELD_NINETY }
            CO_YIELD(++n);
        }
        CO_YIELD(++n);
    } CO_FINALLY {
        Say("finally");
    } CO_END_TRY
    CO_YIELD(++n);
    CO_END
}

Enumerator<int> Deep() {
    int n = 0;
    CO_BEGIN_WITH(Cloneable, int, n)
    CO_TRY {
        CO_YIELD(++n);
        CO_FOREACH(a, {0, 0}) CO_FOREACH(b, {0}) CO_FOREACH(c, {0}) CO_USING(int, d, 0) {
            CO_YIELD(++n);
            CO_SWITCH(d) {
            CO_DEFAULT:
                CO_YIELD(++n);
                CO_FOREACH(e, {0}) { CO_YIELD(++n); CO_YIELD(++n); }
                CO_TRY { CO_YIELD(++n); CO_YIELD(++n); } CO_FINALLY { ++d; } CO_END_TRY
                CO_YIELD(n += d);
            }
        } CO_END_USING
    } CO_FINALLY {
        Say("finally");
    } CO_END_TRY
    CO_YIELD(++n);
    CO_END
}

// The switches inside the first share one inner region.
Enumerator<int> Switches() {
    int n = 0;
    CO_BEGIN_WITH(Cloneable, int, n)
    CO_TRY {
        CO_YIELD(++n);
        CO_SWITCH(0) { CO_DEFAULT:
            CO_SWITCH(0) { CO_DEFAULT:
                CO_YIELD(++n);
                CO_SWITCH(0) { CO_DEFAULT: CO_YIELD(++n); }
                CO_SWITCH(0) { CO_DEFAULT:
                    CO_YIELD(++n);
                    CO_FOREACH(a, {0, 0}) {
                        CO_SWITCH(0) { CO_DEFAULT: CO_SWITCH(0) { CO_DEFAULT: CO_YIELD(++n); } }
                        CO_YIELD(++n);
                    }
                    CO_YIELD(++n);
                }
                CO_YIELD(++n);
            }
            CO_YIELD(++n);
        }
    } CO_FINALLY {
        Say("finally");
    } CO_END_TRY
    CO_YIELD(++n);
    CO_END
}
// clang-format on

// At each yield, a clone takes the same next step, and disposing another runs the finally block.
void CheckCountsTo(int last, Enumerator<int> pass) {
    for (int n = 1; n < last; ++n) {
        REQUIRE(pass.MoveNext());
        CHECK(pass.Current() == n);
        CHECK(Said().empty());
        pass.Clone().Dispose();
        CHECK(Said() == (pass.State() == 1 ? "" : "finally"));
        Enumerator<int> clone = pass.Clone();
        CHECK(clone.MoveNext());
        CHECK(clone.Current() == n + 1);
        clone.Dispose();
        CHECK(Said() == "finally");
    }
    CHECK(Drain(pass) == "finally " + std::to_string(last));
}

}  // namespace

TEST_CASE("a region may hold more than 255 yields") { CheckCountsTo(274, Long()); }

TEST_CASE("regions may be nested more than four deep") { CheckCountsTo(16, Deep()); }

TEST_CASE("switches may be nested to any depth") { CheckCountsTo(12, Switches()); }
