// Coroutines written as in C#. This file compiles in two ways: after --fix, and with EAGER defined, where each
// coroutine is a plain function that prints what it yields. Both must print the same.
#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>
#ifdef EAGER
#define SEQUENCE void
#define CO_BEGIN(...) {
#define CO_YIELD(...) Show(__VA_ARGS__)
#define CO_END }
#define RUN(...) (std::cout << "\n" #__VA_ARGS__ ":", __VA_ARGS__)
#else
#include <movenext/iterators.hpp>
#define SEQUENCE movenext::Enumerator<long>
#define RUN(...) do { std::cout << "\n" #__VA_ARGS__ ":"; for (long each : __VA_ARGS__) Show(each); } while (false)
#endif

void Show(long value) { std::cout << ' ' << value; }
long Long(std::size_t size) { return static_cast<long>(size); }
int Next() {
    static int calls = 0;
    std::cout << " next";
    return ++calls;
}

struct Noisy {
    explicit Noisy(int its_id) : id(its_id) { std::cout << " +" << id; }
    Noisy(const Noisy& other) : id(other.id + 100) { std::cout << " +" << id; }
    ~Noisy() { std::cout << " -" << id; }
    explicit operator bool() const { return id % 4 != 0; }
    int Kind() { return 1; }
    int Kind() const { return 2; }
    int id;
};
struct Point { int x, y; };
struct Vector {
    Vector() = default;
    Vector(int its_x, int its_y) : x(its_x), y(its_y) {}
    int x = 1, y = 1;
};
enum class Colour { Red, Green };
int Which(int&) { return 1; }
int Which(const int&) { return 2; }
int Twice(int n) { return 2 * n; }
int total = 1000;
int* const kTotal = &total;
const int& seen_total = total;

SEQUENCE Scalars(int count, int unused) {
    (void)unused;
    CO_BEGIN(long)
    int first = Next(), second, third(7);  // three at once
    second = first + 1;
    for (int i = 0, j = count; i < j; ++i, --j) {
        const double half = i / 2.0;
        auto size = std::string("abc").size();
        bool odd{i % 2 == 1};
        CO_YIELD(i + j);
        CO_YIELD(static_cast<long>(half * 10) + Long(size) + odd + second + third);
    }
    for (int turn = 0; turn < 2; ++turn) {
        Vector unit, given(turn, 5), braced{6, turn};
        CO_YIELD(unit.x++ + given.x + braced.y);
    }
    Colour colour = Colour::Green;
    unsigned /* no sign */ char byte = 200;
    int (*function)(int) = Twice;
    const char* text = "xy";
    int late;
    late = 4;
    Point point = {1, 2}, other{3, 4}, blank;
    blank = other;
    CO_YIELD(0);
    CO_YIELD(static_cast<int>(colour) + byte + function(late) + text[1] + point.y + blank.x);
    CO_END
}

SEQUENCE Shadows(int n) {
    CO_BEGIN(long)
    CO_YIELD(total);
    int total = n;
    for (int i = 0; i < 2; ++i) {
        int n = i * 10;
        for (int i = 5; i < 7; ++i) CO_YIELD(i + n);
        {
            long i = -1;
            auto copy = [i] { return i; };
            CO_YIELD(copy());
        }
        total += i;
    }
    for (int i = 0; i < 2; ++i) CO_YIELD(i + n + total);
    CO_END
}

SEQUENCE Lifetimes(bool early) {
    CO_BEGIN(long)
    CO_YIELD(1);
    Noisy a(1), b{2};
    for (int i = 0; i < 4; ++i) {
        Noisy turn(10 + i);
        if (i == 1) continue;
        CO_YIELD(turn.id);
        if (i == 2) break;
        Noisy brief(20);  // crosses nothing
    }
    if (early) return;
    {
        const Noisy fixed(3);
        CO_YIELD(fixed.Kind());
    }
    const Noisy& kept = Noisy(4);
    CO_YIELD(kept.Kind() + a.id + b.id);
    CO_END
}

SEQUENCE Heads() {
    CO_BEGIN(long)
    if (int n = Next()) CO_YIELD(n); else CO_YIELD(-n);
    int left = 3;
    while (int now = --left) CO_YIELD(now);
    for (Noisy n(1); n.id < 3; ++n.id) CO_YIELD(n.id);
    if (Noisy n{4}) CO_YIELD(0); else CO_YIELD(n.id);
    while (Noisy n{++left}) {
        if (n.id == 2) continue;
        CO_YIELD(n.id);
    }
    switch (int n = left * 2) {
    case 8: CO_YIELD(n); break;
    }
    CO_END
}

SEQUENCE Library(const std::map<std::string, int>& ages, std::mutex& mutex) {
    CO_BEGIN(long)
    std::lock_guard<std::mutex> lock{mutex};
    std::vector<int> listed{3, 1}, sized(3, 1);
    std::map<int, int> squares = {{2, 4}, {3, 9}};
    std::istringstream input("5 6");
    std::string empty;
    auto owned = std::unique_ptr<int>(new int(8));
    std::array<int, 2> pair = {{7, 8}};
    for (int number; input >> number;) CO_YIELD(number);
    for (auto it = ages.begin(); it != ages.end(); ++it) CO_YIELD(it->second);
    auto& first = listed.front();
    auto found = std::find(sized.begin(), sized.end(), first - 2);
    CO_YIELD(Long(listed.size() * 10 + sized.size() + empty.size()));
    CO_YIELD(squares[3] + *owned + pair[1] + *found);
    CO_END
}

SEQUENCE References(std::vector<Point>& points) {
    CO_BEGIN(long)
    for (std::size_t i = 0; i < points.size(); ++i) {
        Point& point = points[i];
        const int& larger = point.x > point.y ? point.x : point.y;
        const long& converted = point.x;
        CO_YIELD(larger);
        point.x += 10;
        point = Point{point.x, 100 / larger};
        CO_YIELD(larger * 2 + converted);
    }
    CO_END
}

struct Line {
    char text[4] = {};
    char* end = text;
};
struct Pick {
    Pick() : chosen(&right) {}
    int left = 1, right = 2;
    int* chosen;
};

SEQUENCE PointIntoThemselves() {
    CO_BEGIN(long)
    Line line;
    Pick pick;
    *line.end++ = 'h';
    *pick.chosen = 7;
    CO_YIELD(line.text[0]);
    CO_YIELD(pick.right);
    CO_END
}

SEQUENCE Constants() {
    const int kAbove = 2;
    CO_BEGIN(long)
    constexpr int kSize = 3;
    const int kTwice = kSize * 2;
    const int table[] = {4, 5, 6};
    const int read = Next();
    int grid[kAbove][2] = {{1, 2}, {3, 4}};
    char buffer[kTwice];
    buffer[0] = 'a';
    for (int i = 0; i < kSize; ++i) {
        int row[3] = {i, table[i]};
        int zeros[2] = {};
        char word[4] = "ab";
        Point corners[2][1] = {{{i, 1}}, {{2, 3}}};
        CO_YIELD(word[1]++ + word[3]++ + corners[0][0].x + corners[1][0].y++);
        const int through_pointer = kTotal[0];  // these two only look constant
        const int through_reference = seen_total;
        CO_YIELD(through_pointer + through_reference + total++);
        CO_YIELD(row[1] + row[2] + zeros[1] + Which(read));
        row[2] = zeros[1] = 50;
        grid[1][1] += row[0];
    }
    CO_YIELD(grid[1][1] + buffer[0] + kTwice);
    CO_END
}

SEQUENCE Loops(std::vector<int> numbers) {
    CO_BEGIN(long)
    for (int number : numbers) CO_YIELD(number);
    for (int number : numbers) {  // a copy
        CO_YIELD(number);
        numbers[0] = 9;
        CO_YIELD(number++);
    }
    for (auto& number : numbers) CO_YIELD(++number);
    for (long wide : {1, 2}) CO_YIELD(wide);
    std::vector<Noisy> things;
    things.reserve(2);
    things.emplace_back(1);
    things.emplace_back(2);
    for (Noisy copy : things) CO_YIELD(copy.id);
    for (const auto& thing : things) CO_YIELD(thing.id);
    for (const auto& thing : things) {
        CO_YIELD(thing.Kind());
    }
    for (int number : numbers) Show(number);
    CO_END
}

SEQUENCE Branches(std::string text) {
    CO_BEGIN(long)
    for (char c : text) {
        switch (c) {
        case 'a':
        case 'b': {
            Noisy inside(c);
            CO_YIELD(1);
            if (c == 'a') continue;
            break;
        }
        case 'q':
            return;
        default:
            switch (c) { case 'c': Show(-3); break; default: break; }
            try {
                Noisy guard(5);
                CO_YIELD(2);
                if (c == 'd') throw std::runtime_error("d");
            } catch (const std::runtime_error& error) {
                std::cout << ' ' << error.what();
            } catch (...) {
                throw;
            }
        }
        CO_YIELD(c);
    }
    CO_END
}

SEQUENCE Lambdas(int step) {
    CO_BEGIN(long)
    int sum = 0;
    auto add = [&](int n) { return sum += n * step; };
    auto square = [](int n) { return n * n; };
    struct Local { int n; };
    Local local = {2};
    CO_YIELD(add(1));
    CO_YIELD(add(square(local.n)));
    CO_YIELD(sum);
    CO_END
}

template <class Container>
SEQUENCE Generic(const Container& items) {
    CO_BEGIN(long)
    typename Container::value_type sum = 0;
    auto count = items.size();
    for (auto item : items) CO_YIELD(sum += item);
    for (const auto& item : items) CO_YIELD(item + Long(count));
    CO_END
}

long Total(const std::string* names, int count) {
    return count == 0 ? 0 : Long(names->size()) + Total(names + 1, count - 1);
}

SEQUENCE ArraysOfObjects() {
    CO_BEGIN(long)
    for (int turn = 0; turn < 2; ++turn) {
        Vector units[2];
        CO_YIELD(units[1].x++);
    }
    std::string names[] = {"a", "bb", "ccc"};
    const Noisy pair[2] = {Noisy(1), Noisy(2)};
    for (const std::string& name : names) CO_YIELD(Long(name.size()));
    CO_YIELD(Total(names, 3) + pair[1].Kind() + Long(sizeof names / sizeof names[0]));
    CO_END
}

// Each lambda outlasts its turn of the loop, and must keep that turn's object.
SEQUENCE CapturedReferences(std::vector<Point> points) {
    CO_BEGIN(long)
    std::vector<std::function<int()>> later;
    for (std::size_t i = 0; i < points.size(); ++i) {
        Point& point = points[i];
        const int& y = point.y;
        later.push_back([&] { return ++point.x + y; });
        later.push_back([&point] { return point.x; });
        later.push_back([=] { return point.x; });
        auto own = [&] { return point.y; };
        CO_YIELD(own());
    }
    for (const auto& call : later) CO_YIELD(call());
    CO_END
}

template <class Pool>
SEQUENCE UnnamedReferents(Pool pool) {
    CO_BEGIN(long)
    auto& first = pool.front();
    const auto& last = pool.back();
    struct Step { int size; };
    std::vector<Step> steps = {{1}};
    Step& step = steps[0];
    CO_YIELD(++first + ++step.size);
    CO_YIELD(Which(last) + pool.front() + steps[0].size);
    CO_END
}

SEQUENCE TakesOver(std::vector<int>&& items, std::unique_ptr<int>&& last) {
    CO_BEGIN(long)
    for (int item : items) CO_YIELD(item);
    CO_YIELD(*last);
    CO_END
}

#if __cplusplus >= 201703
SEQUENCE Newer(std::map<std::string, int> ages) {
    CO_BEGIN(long)
    for (auto& [name, age] : ages) {
        CO_YIELD(Long(name.size()));
        CO_YIELD(++age);
    }
    for (auto [name, age] : ages) CO_YIELD(++age);
    Point point = {1, 2};
    auto& [x, y] = point;
    const auto [noisy, number] = std::pair<Noisy, int>(1, 2);
    int sum = 0;
    auto add = [&](auto amount) { return sum += static_cast<int>(amount); };
    CO_YIELD(add(x = 10));
    CO_YIELD(add(2.5) + point.x + y + noisy.Kind() + number + ages["Bo"]);
    CO_END
}
#endif

struct Counter {
    SEQUENCE Count(int& calls, int step) {
        CO_BEGIN(long, calls, limit, total)
        for (int i = 0; i < limit; i += step) CO_YIELD(i + ++calls + total);
        int limit = 1;
        CO_YIELD(limit + this->limit);
        CO_END
    }
    int limit;
};

int main() {
    std::mutex mutex;
    std::vector<Point> points = {{1, 2}, {4, 3}};
    const std::map<std::string, int> ages = {{"Ann", 30}, {"Bo", 40}};
    const std::vector<int> numbers = {1, 2};
    Counter counter = {4};
    int calls = 0;
    RUN(Scalars(4, 0));
    RUN(Shadows(3));
    RUN(Lifetimes(false));
    RUN(Lifetimes(true));
    RUN(Heads());
    RUN(Library(ages, mutex));
    RUN(References(points));
    RUN(PointIntoThemselves());
    RUN(Constants());
    RUN(Loops(numbers));
    RUN(Branches("abcdqa"));
    RUN(Lambdas(2));
    RUN(Generic(numbers));
    RUN(ArraysOfObjects());
    RUN(CapturedReferences(points));
    RUN(UnnamedReferents(numbers));
    RUN(TakesOver({3, 4}, std::unique_ptr<int>(new int(5))));
#if __cplusplus >= 201703
    RUN(Newer(ages));
#endif
    RUN(counter.Count(calls, 2));
    std::cout << '\n' << points[1].x << ' ' << calls << '\n';
}
