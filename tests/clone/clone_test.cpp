#include <list>
#include <map>
#include <movenext/clone.hpp>
#include <movenext/iterators.hpp>
#include <queue>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/counting_allocator.hpp"
#include "common/refusal.hpp"

using namespace movenext;
using testing::CheckRefused;
using testing::Counted;
using testing::Log;

namespace {

template <class Pass>
std::string Rest(Pass& pass) {
    Log log;
    while (pass.MoveNext()) log(pass.Current());
    return log.Take();
}

// Forks after every number of steps. The original ends and is gone before its clone takes a step.
template <class Make>
void CheckForks(Make make, const std::string& expected) {
    for (int steps = 0;; ++steps) {
        auto original = make();
        std::string before;
        int taken = 0;
        for (; taken < steps && original.MoveNext(); ++taken) before += std::to_string(original.Current()) + ' ';
        auto clone = original.Clone();
        CHECK(clone.State() == original.State());
        if (taken == steps && steps > 0) CHECK(clone.Current() == original.Current());
        const std::string rest = Rest(original);
        original = {};
        CHECK(Rest(clone) == rest);
        CHECK(before + rest + (rest.empty() ? "" : " ") == expected + ' ');
        if (taken < steps) break;
    }
    CHECK(Counted::Alive() == 0);
}

Enumerator<int> Count(int from, int to) {
    CO_BEGIN_WITH(Cloneable, int, from, to)
    for (; from < to; ++from) CO_YIELD(from);
    CO_END
}

Enumerator<int> Plain() {
    CO_BEGIN(int)
    CO_YIELD(1);
    CO_END
}

Enumerator<int> Tree(int depth) {
    CO_BEGIN_WITH(Cloneable, int, depth)
    if (depth > 1) CO_YIELD_FROM(Tree(depth - 1));
    CO_YIELD(depth);
    if (depth > 1) CO_YIELD_FROM(Tree(depth - 1));
    CO_END
}

Enumerable<int> AddTo(int& total) {
    CO_BEGIN_WITH(Cloneable, int, CO_REF(total))
    CO_YIELD(++total);
    CO_YIELD(++total);
    CO_END
}

Enumerator<int> EveryWalk() {
    std::vector<std::vector<int>> rows = {{1, 2}, {3}};
    std::map<int, int> squares = {{2, 4}, {3, 9}};
    std::string text = "\5";
    int pair[2] = {6, 7};
    CO_BEGIN_WITH(Cloneable, int, rows, squares, text, pair, CO_SLOT(Foreach<std::vector<int>&>, inner))
    CO_FOREACH(row, rows) {
        CO_FOREACH_IN(inner, cell, row) CO_YIELD(cell++);
    }
    CO_YIELD(rows[0][1]);
    CO_FOREACH(square, squares) CO_YIELD(square.second);
    CO_FOREACH(letter, text) CO_YIELD(letter);
    CO_FOREACH(letter, "\10\11") CO_YIELD(letter);
    CO_FOREACH(number, pair) CO_YIELD(number);
    CO_FOREACH(number, std::list<int>{10, 11}) CO_YIELD(number);
    CO_FOREACH(number, Count(12, 14)) CO_YIELD(number);
    CO_YIELD_FROM(rows[0]);
    CO_END
}

Enumerator<int> Regions(Log& log) {
    CO_BEGIN_WITH(Cloneable, int, CO_REF(log), CO_LOCAL(Counted, local, 1), CO_SLOT(Counted, slot))
    CO_TRY {
        CO_USING(Counted, outer, 2) {
            CO_USING_IN(slot, inner, 3) {
                CO_YIELD(local.value++);
                CO_YIELD(outer.value + inner.value + local.value);
            } CO_END_USING
        } CO_END_USING
    } CO_FINALLY {
        log("finally");
    } CO_END_TRY
    CO_END
}

struct Scale {
    Enumerator<int> Times() {
        CO_BEGIN_WITH(Cloneable, int, this)
        CO_TRY {
            CO_FOREACH(number, Count(1, 3)) CO_YIELD(number * factor++);
        } CO_FINALLY {
        } CO_END_TRY
        CO_END
    }
    int factor;
};

}  // namespace

TEST_CASE("a clone goes on alone, from any step") {
    CheckForks([] { return Count(0, 3); }, "0 1 2");
}

TEST_CASE("a clone has its own delegation chain") {
    CheckForks([] { return Tree(3); }, "1 2 1 3 1 2 1");
}

TEST_CASE("a clone has its own place in every kind of foreach") {
    CheckForks(EveryWalk, "1 2 3 3 4 9 5 8 9 6 7 10 11 12 13 2 3");
}

TEST_CASE("a clone has its own locals, used objects and finally blocks") {
    Log log;
    CheckForks([&] { return Regions(log); }, "1 7");
    log.Take();
    auto original = Regions(log);
    original.MoveNext();
    original.Clone().Dispose();
    CHECK(log.Take() == "finally");
    CHECK(Rest(original) == "7");
    CHECK(log.Take() == "finally");
}

TEST_CASE("a reference to the coroutine's own variable follows the copy") {
    CheckForks(
        []() -> Enumerator<int> {
            int total = 0;
            CO_BEGIN_WITH(Cloneable, int, total, CO_LOCAL(Enumerable<int>, again, AddTo(total)))
            CO_YIELD_FROM(AddTo(total));
            CO_FOREACH(number, again) CO_YIELD(number);
            CO_YIELD(10 * total);
            CO_END
        },
        "1 2 3 4 40");
}

TEST_CASE("`this` follows the copy when the object is one of the variables") {
    CheckForks(
        []() -> Enumerator<int> {
            Scale scale = {10};
            CO_BEGIN_WITH(Cloneable, int, scale)
            CO_YIELD_FROM(scale.Times());
            CO_YIELD(scale.factor);
            CO_END
        },
        "10 22 12");
}

TEST_CASE("a reference to an element follows the copy, inside a struct, a queue or an unordered map") {
    struct Route {
        std::vector<std::vector<int>> legs;
    };
    CheckForks(
        []() -> Enumerator<int> {
            Route route = {{{0}, {10}}};
            std::queue<int> queue(std::deque<int>{20});
            std::unordered_map<int, std::vector<int>> lists = {{1, {30}}, {2, {}}};
            CO_BEGIN_WITH(Cloneable, int, route, queue, lists)
            CO_FOREACH(leg, route.legs) {
                CO_FOREACH(point, leg) CO_YIELD_FROM(AddTo(point));
            }
            CO_YIELD_FROM(AddTo(queue.front()));
            CO_YIELD_FROM(AddTo(lists[1][0]));
            CO_YIELD(route.legs[1][0] + queue.front() + lists[1][0]);
            CO_END
        },
        "1 2 11 12 21 22 31 32 66");
}

TEST_CASE("what lies outside is shared") {
    int total = 0;
    auto original = AddTo(total).GetEnumerator();
    auto clone = original.Clone();
    CHECK(Rest(original) == "1 2");
    CHECK(Rest(clone) == "3 4");
}

TEST_CASE("a yielded reference follows the copy") {
    auto original = []() -> Enumerator<int&> {
        int value = 1;
        CO_BEGIN_WITH(Cloneable, int&, value)
        CO_YIELD(value);
        CO_YIELD(value);
        CO_END
    }();
    original.MoveNext();
    auto clone = original.Clone();
    clone.Current() = 2;
    CHECK(Rest(original) == "1");
    CHECK(Rest(clone) == "2");
}

TEST_CASE("a machine held as a value is cloned with no feature, alone or as a variable") {
    const auto make = [] {
        std::vector<int> numbers = {1, 2, 3};
        CO_BEGIN(int, numbers, CO_SLOT(Foreach<std::vector<int>&>, walk))
        CO_FOREACH_IN(walk, number, numbers) CO_YIELD(number);
        CO_END
    };
    auto original = make();
    original.MoveNext();
    CheckForks(
        [&]() -> Enumerator<int> {
            auto inner = make();
            CO_BEGIN_WITH(Cloneable, int, inner)
            while (inner.MoveNext()) CO_YIELD(inner.Current());
            CO_END
        },
        "1 2 3");
    auto&& clone = original.Clone();
    CHECK(Rest(original) == "2 3");
    CHECK(Rest(clone) == "2 3");
}

TEST_CASE("a long chain is cloned on constant stack") {
    auto original = Tree(100000);
    original.MoveNext();
    auto clone = original.Clone();
    REQUIRE(clone.MoveNext());
    CHECK(clone.Current() == 2);
}

TEST_CASE("a pointer into a routine's own variables, or into their elements, leads to the same place in its clone") {
    const auto make = []() -> Enumerator<int> {
        int own = 0;
        std::vector<int> elements = {10};
        std::tuple<int, int*> both;
        int* cursor = nullptr;
        CO_BEGIN_WITH(Cloneable, int, own, elements, both, cursor)
        cursor = &own;
        CO_YIELD(0);
        ++*cursor;
        cursor = elements.data();
        CO_YIELD(own);
        ++*cursor;
        std::get<1>(both) = &std::get<0>(both);
        CO_YIELD(elements[0]);
        *std::get<1>(both) += 5;
        CO_YIELD(std::get<0>(both));
        CO_END
    };
    CheckForks(make, "0 1 11 5");
}

TEST_CASE("what cannot be cloned is refused by name, and the original goes on") {
    SUBCASE("a producer that did not opt in") {
        auto plain = Plain();
        CheckRefused(Cause::CannotClone, "Plain: it does not begin with", [&] { (void)plain.Clone(); });
        CHECK(Rest(plain) == "1");
    }
    SUBCASE("such a producer in the chain, with no finally block run") {
        Log log;
        auto outer = [](Log& said) -> Enumerator<int> {
            CO_BEGIN_WITH(Cloneable, int, CO_REF(said))
            CO_TRY {
                CO_YIELD_FROM(Plain());
                CO_YIELD(2);
            } CO_FINALLY {
                said("finally");
            } CO_END_TRY
            CO_END
        }(log);
        outer.MoveNext();
        CheckRefused(Cause::CannotClone, "Plain", [&] { (void)outer.Clone(); });
        CHECK(log.Take().empty());
        CHECK(Rest(outer) == "2");
    }
    SUBCASE("a pass over its own unordered container") {
        auto pass = []() -> Enumerator<int> {
            std::unordered_set<int> numbers = {1, 2};
            CO_BEGIN_WITH(Cloneable, int, numbers)
            CO_FOREACH(number, numbers) CO_YIELD(number);
            CO_END
        }();
        pass.MoveNext();
        CheckRefused(Cause::CannotClone, "unordered container", [&] { (void)pass.Clone(); });
    }
    SUBCASE("a pass over an enumerator that both would step") {
        auto shared = Count(0, 3);
        auto pass = [](Enumerator<int>& source) -> Enumerator<int> {
            CO_BEGIN_WITH(Cloneable, int, CO_REF(source))
            CO_FOREACH(number, source) CO_YIELD(number);
            CO_END
        }(shared);
        pass.MoveNext();
        CheckRefused(Cause::CannotClone, "lives outside", [&] { (void)pass.Clone(); });
    }
    SUBCASE("an empty enumerator") {
        CheckRefused(Cause::Empty, "empty", [] { (void)Enumerator<int>().Clone(); });
    }
    SUBCASE("a running one") {
        Enumerator<int> pass;
        pass = [](Enumerator<int>& self) -> Enumerator<int> {
            CO_BEGIN_WITH(Cloneable, int, CO_REF(self))
            CO_YIELD(self.Clone().State());
            CO_END
        }(pass);
        CheckRefused(Cause::Running, "running", [&] { pass.MoveNext(); });
    }
}

TEST_CASE("opting in adds no byte to a machine") {
    const auto plain = [](int n) {
        CO_BEGIN(int, n)
        CO_YIELD(n);
        CO_END
    };
    const auto cloneable = [](int n) {
        CO_BEGIN_WITH(Cloneable, int, n)
        CO_YIELD(n);
        CO_END
    };
    CHECK(sizeof(plain(0)) == sizeof(cloneable(0)));
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("a clone that runs out of memory at any point leaks nothing and runs nothing") {
    testing::CountingAllocator allocator;
    Log log;
    auto original = [](Log& said) -> Enumerator<int> {
        CO_BEGIN_WITH(Cloneable, int, CO_REF(said))
        CO_FOREACH(number, Regions(said)) CO_YIELD_FROM(Tree(number + 2));
        CO_END
    }(log);
    original.MoveNext();
    const std::size_t in_use = allocator.BytesInUse();
    std::size_t nth = 1;
    for (Enumerator<int> clone; !clone; ++nth) {
        allocator.Refuse(nth, false);
        const Cause cause = testing::RefusalOf([&] { clone = original.Clone(); });
        CHECK(cause == (allocator.StopRefusing() ? Cause::OutOfMemory : Cause::None));
        CHECK(log.Take().empty());
        if (!clone) CHECK(allocator.BytesInUse() == in_use);
    }
    CHECK(nth > 7);
}
#endif
