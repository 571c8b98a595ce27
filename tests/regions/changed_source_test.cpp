// A CO_FOREACH over a container that changes while the loop is suspended.
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <movenext/clone.hpp>
#include <set>
#include <unordered_set>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

template <class Container>
Enumerator<int> EachOf(Container& container) {
    CO_BEGIN(int, CO_REF(container))
    CO_FOREACH(element, container) {
        CO_YIELD(static_cast<int>(element));
    }
    CO_END
}

Enumerator<int> ClearsItsOwn(std::vector<int> numbers) {
    CO_BEGIN_WITH(Cloneable, int, numbers)
    CO_FOREACH(number, numbers) {
        numbers.clear();
        CO_YIELD(1);
    }
    CO_END
}

template <class Container, class Change>
Cause CauseAfter(Container container, Change change) {
    return RefusalOf([&] {
        Enumerator<int> pass = EachOf(container);
        pass.MoveNext();
        change(container);
        while (pass.MoveNext()) continue;
    });
}

template <class Container>
void CheckEveryChangeIsRefused(const Container& first) {
    const Cause changed = Cause::CollectionChanged;
    CHECK(CauseAfter(first, [](Container& c) { c.push_back(c.front()); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { c.erase(c.begin()); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { c.clear(); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { c.reserve(1000); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { Container().swap(c); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { c[1] = c[0]; }) == Cause::None);
}

template <class Container>
void CheckNodesAreWatched() {
    const Container first = {1, 2, 3, 4};
    const Cause changed = Cause::CollectionChanged;
    CHECK(CauseAfter(first, [](Container& c) { c.insert(c.end(), 9); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { c.erase(c.begin()); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { c.clear(); }) == changed);
    CHECK(CauseAfter(first, [](Container& c) { Container{5, 6, 7, 8}.swap(c); }) == changed);
    CHECK(CauseAfter(first, [](Container& /*c*/) {}) == Cause::None);
}

}  // namespace

TEST_CASE("a change of size or storage under a suspended CO_FOREACH is refused") {
    CheckEveryChangeIsRefused(std::vector<int>{1, 2, 3, 4});
    CheckEveryChangeIsRefused(std::vector<bool>{true, false, true});
    CheckEveryChangeIsRefused(std::string("abc"));
    CheckEveryChangeIsRefused(std::string(100, 'x'));
}

TEST_CASE("a change to any other standard container is refused too") {
    CheckNodesAreWatched<std::list<int>>();
    CheckNodesAreWatched<std::deque<int>>();
    CheckNodesAreWatched<std::set<int>>();
    CheckNodesAreWatched<std::unordered_set<int>>();

    const Cause changed = Cause::CollectionChanged;
    CHECK(CauseAfter(std::list<int>{1, 2}, [](std::list<int>& c) { c.pop_front(), c.push_back(3); }) == changed);
    CHECK(CauseAfter(std::deque<int>{1, 2}, [](std::deque<int>& c) { c.pop_front(), c.push_back(3); }) == changed);
    CHECK(CauseAfter(std::forward_list<int>{1, 2}, [](std::forward_list<int>& c) { c.pop_front(); }) == changed);
    CHECK(CauseAfter(std::list<int>{1, 2}, [](std::list<int>& c) { c.back() = 7; }) == Cause::None);
}

TEST_CASE("a body may erase its own element of a map and then break, but not go on") {
    using Stock = std::map<std::string, int>;
    const auto uses_first = [](Stock stock, bool breaks) -> Enumerator<int> {
        CO_BEGIN(int, stock, breaks)
        CO_FOREACH(item, stock) {
            stock.erase(stock.begin());
            CO_YIELD(1);
            if (breaks) break;
        }
        CO_YIELD(2);
        CO_END
    };
    const Stock stock = {{"bomb", 1}, {"herb", 2}};
    CHECK(Drain(uses_first(stock, true)) == "1 2");
    CHECK(RefusalOf([&] { Drain(uses_first(stock, false)); }) == Cause::CollectionChanged);
    CHECK(Said() == (MOVENEXT_DETAIL_EXCEPTIONS ? "1" : ""));  // without exceptions, another process ran that
}

TEST_CASE("a loop that is left after the change is not refused") {
    std::vector<std::string> names = {"a", "b"};
    const auto until_changed = [](std::vector<std::string>& list, bool changes_it) -> Enumerator<int> {
        CO_BEGIN(int, CO_REF(list), changes_it)
        CO_FOREACH(name, list) {
            Say(name);
            if (changes_it) list.clear();
            CO_YIELD(1);
            break;
        }
        CO_YIELD(2);
        CO_END
    };
    Enumerator<int> pass = until_changed(names, false);
    CHECK(pass.MoveNext());
    names.resize(100);
    CHECK(Drain(pass) == "a 2");
    CHECK(Drain(until_changed(names, true)) == "a 1 2");
}

TEST_CASE("the loop's variable is never an element that has been freed") {
    const auto reads_after_yield = [](std::vector<std::string>& list) -> Enumerator<int> {
        CO_BEGIN(int, CO_REF(list))
        CO_FOREACH(name, list) {
            CO_YIELD(1);
            Say(name);
        }
        CO_END
    };
    for (const size_t new_size : {size_t{0}, size_t{1000}}) {
        CHECK(RefusalOf([&] {
                  std::vector<std::string> names(2, std::string(40, 'n'));
                  Enumerator<int> pass = reads_after_yield(names);
                  pass.MoveNext();
                  names.resize(new_size);
                  pass.MoveNext();
              }) == Cause::CollectionChanged);
#if MOVENEXT_DETAIL_EXCEPTIONS
        CHECK(Said() == std::string(new_size == 0 ? 0 : 40, 'n'));
#endif
    }
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("the error passes through the body's own handlers and finally blocks") {
    std::vector<std::string> names = {"a", "b"};
    const auto guarded = [](std::vector<std::string>& list) -> Enumerator<int> {
        CO_BEGIN(int, CO_REF(list))
        CO_TRY {
            CO_FOREACH(name, list) {
                CO_USING(Resource, resource, name) {
                    CO_TRY {
                        CO_YIELD(1);
                    } CO_FINALLY {
                        Say("finally");
                    } CO_END_TRY
                } CO_END_USING
            }
        } CO_CATCH(const Error & error) {
            Say(error.Why() == Cause::CollectionChanged ? "caught" : error.what());
        } CO_END_TRY
        CO_YIELD(2);
        CO_END
    };
    Enumerator<int> pass = guarded(names);
    CHECK(pass.MoveNext());
    names.clear();
    CHECK(Drain(pass) == "open-a finally close-a caught 2");
}
#endif

TEST_CASE("disposing a loop whose source has changed is no error") {
    std::vector<int> numbers = {1, 2};
    Enumerator<int> pass = EachOf(numbers);
    CHECK(pass.MoveNext());
    numbers.clear();
    pass.Dispose();
    CHECK(pass.State() == -1);
}

TEST_CASE("a clone of a loop whose element is gone is refused too") {
    CHECK(RefusalOf([] {
              Enumerator<int> pass = ClearsItsOwn({1, 2});
              pass.MoveNext();
              pass.Clone().MoveNext();
          }) == Cause::CollectionChanged);
}
