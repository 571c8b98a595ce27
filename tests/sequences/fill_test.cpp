#include <array>
#include <movenext/operators.hpp>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

const auto bulk_machine = [](int last) {
    int i = 0;
    CO_BEGIN_WITH(Bulk, int, last, i)
    for (i = 1; i <= last; ++i) {
        Say("step");
        CO_YIELD(i);
    }
    Say("end");
    CO_END
};

Enumerator<int> BulkWithRegions(bool throws) {
    CO_BEGIN_WITH(Bulk, int, throws)
    CO_TRY {
        CO_YIELD_FROM(Noisy(3));
        CO_FOREACH(n, std::vector<int>{4, 5}) {
            Say("step");
            CO_YIELD(n);
            ThrowIf(throws, "fault");
        }
    } CO_FINALLY {
        Say("finally");
    } CO_END_TRY
    CO_END
}

// Reads two elements at a time.
template <class Source>
std::string InPairs(Source source) {
    int buffer[2];
    for (std::size_t count = 2; count == 2;) {
        count = source.Fill(buffer);
        for (std::size_t i = 0; i < count; ++i) Say(buffer[i]);
    }
    return Said();
}

TEST_CASE("Fill gives the same elements and runs the same steps, with and without Bulk") {
    const std::string expected = "step step 1 2 step end 3";
    CHECK(InPairs(bulk_machine(3)) == expected);
    CHECK(InPairs(Enumerator<int>(bulk_machine(3))) == expected);
    CHECK(InPairs(InplaceEnumerator<int, 32>(bulk_machine(3))) == expected);
    CHECK(InPairs(Noisy(3).GetEnumerator()) == expected);
    CHECK(InPairs(Enumerator<int>(Handwritten())) == "1 2");
    CHECK(Said() == "disposed");
}

TEST_CASE("Fill passes through regions and CO_YIELD_FROM") {
    CHECK(InPairs(BulkWithRegions(false)) == "step step 1 2 step end step 3 4 step finally 5");
}

TEST_CASE("Fill takes a pointer and a count, an array or a container, and mixes with MoveNext") {
    Enumerator<int> pass = bulk_machine(7);
    std::array<int, 2> pair = {};
    std::vector<int> many(9);
    CHECK(pass.Fill(nullptr, 0) == 0);
    CHECK(pass.State() == 0);
    CHECK(pass.Fill(pair) == 2);
    CHECK(pass.Current() == 2);
    CHECK(pass.MoveNext());
    CHECK(pass.Fill(many.data(), 1) == 1);
    CHECK(many[0] == 4);
    CHECK(pass.Fill(many) == 3);
    CHECK(many == std::vector<int>{5, 6, 7, 0, 0, 0, 0, 0, 0});
    CHECK(pass.Fill(many) == 0);
    Said();
}

TEST_CASE("Fill moves values out, and copies what a reference points at") {
    const auto boxes = []() -> Enumerator<std::unique_ptr<int>> {
        CO_BEGIN_WITH(Bulk, std::unique_ptr<int>)
        CO_YIELD(Boxed(1));
        CO_END
    };
    std::unique_ptr<int> box[2];
    REQUIRE(boxes().Fill(box) == 1);
    CHECK(*box[0] == 1);

    const auto twice = [](std::string& text) -> Enumerator<std::string&> {
        CO_BEGIN_WITH(Bulk, std::string&, CO_REF(text))
        CO_YIELD(text);
        CO_YIELD(text);
        CO_END
    };
    std::string text = "kept";
    std::string copies[2];
    CHECK(twice(text).Fill(copies) == 2);
    CHECK(text + copies[0] + copies[1] == "keptkeptkept");
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("Fill counts the elements before an exception, and the next call throws it") {
    Enumerator<int> pass = BulkWithRegions(true);
    std::vector<int> buffer(5);
    CHECK(pass.Fill(buffer) == 4);
    CHECK(Said() == "step step step end step finally");
    CHECK(buffer == std::vector<int>{1, 2, 3, 4, 0});
    CHECK(pass.State() == -1);
    CHECK(Outcome([&] { pass.Fill(buffer); }) == "throws(fault)");
    CHECK(pass.Fill(buffer) == 0);
    CHECK_FALSE(pass.MoveNext());
}

TEST_CASE("an exception that Fill has put off comes from whichever call is next, on any kind of machine") {
    const auto rows = [](int count) {
        CO_BEGIN(int, count)
        while (count-- > 0) CO_YIELD(count);
        ThrowIf(true, "row");
        CO_END
    };
    int buffer[8];
    auto value = rows(2);
    Enumerator<int> erased = rows(3);
    InplaceEnumerator<int, 32> inplace = rows(1);
    CHECK(value.Fill(buffer) + erased.Fill(buffer) + inplace.Fill(buffer) == 6);
    CHECK(Outcome([&] { erased.Dispose(); }) == "throws(row)");
    CHECK(Outcome([&] { value.MoveNext(); }) == "throws(row)");
    CHECK(Outcome([&] { inplace.Fill(buffer); }) == "throws(row)");

    CHECK(Outcome([&] { rows(0).Fill(buffer); }) == "throws(row)");
    CHECK(Outcome([&] { ToVector(rows(3)); }) == "throws(row)");
    CHECK(Outcome([&] {
              auto abandoned = rows(1);
              ThrowIf(abandoned.Fill(buffer) == 1, "other");
          }) == "throws(other)");
}
#endif

}  // namespace

TEST_CASE("ToVector reads in bulk, and loses nothing where its buffer grows") {
    std::vector<int> expected;
    for (int count = 0; count <= 70; expected.push_back(count++)) {
        CHECK(ToVector(Range(0, count)) == expected);
        CHECK(ToVector(Skip(Range(-1, count + 1), 1)) == expected);
    }
    Enumerator<int> started = Range(0, 4).GetEnumerator();
    REQUIRE(started.MoveNext());
    CHECK(ToVector(started) == std::vector<int>{1, 2, 3});
    CHECK(!started.MoveNext());
}
