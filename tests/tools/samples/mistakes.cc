// Each line that --check must report ends in the rule's name. It is C++17, for the structured binding.
#include <functional>
#include <map>
#include <movenext/movenext.hpp>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

using namespace movenext;

void Use(int);
void UseReference(const int&);
bool Maybe();
struct Point { int x, y; int Sum() const; };

Enumerator<int> LostCounter(int n) {
    CO_BEGIN(int, n)
    int i;
    for (i = 0; i < n; ++i) CO_YIELD(0);  // error: lost-local
    CO_END
}

Enumerator<int> LostOnOnePath() {
    CO_BEGIN(int)
    int kept;
    kept = 1;
    CO_YIELD(1);
    if (Maybe()) kept = 2;
    Use(kept);  // error: lost-local
    CO_END
}

Enumerator<int> LostParts() {
    CO_BEGIN(int)
    Point point, whole, asked;
    int row[2], lent, added, captured, summed;
    int* pointer;
    point.x = row[0] = lent = added = captured = summed = 1;
    whole = asked = Point{1, 2};
    pointer = nullptr;
    CO_YIELD(1);
    point.y = 2;
    Use(point.x);             // error: lost-local
    Use(row[0]);              // error: lost-local
    UseReference(lent);       // error: lost-local
    added += 1;               // error: lost-local
    summed = summed + 1;      // error: lost-local
    *pointer = 1;             // error: lost-local
    Use(Point(whole).x);      // error: lost-local
    Use(asked.Sum());         // error: lost-local
    Use([=] { return captured; }());  // error: lost-local
    CO_END
}

template <class T>
Enumerator<T> LostInATemplate(T first) {
    CO_BEGIN(T, first)
    T value, other;
    value = other = first;
    CO_YIELD(first);
    CO_YIELD(value + 1);  // error: lost-local
    CO_YIELD(other);      // error: lost-local
    CO_END
}

Enumerator<int> LostInAFinallyBlock() {
    CO_BEGIN(int)
    int handle;
    handle = 3;
    CO_TRY {
        CO_YIELD(1);
        handle = 4;
    } CO_FINALLY {
        Use(handle);  // error: lost-local
    } CO_END_TRY
    CO_END
}

Routine LostInAWait() {
    CO_BEGIN(Yield)
    int polls;
    polls = 0;
    CO_WAIT_UNTIL(++polls > 3);  // error: lost-local
    CO_END
}

Enumerator<int> Dangling(std::vector<int> items, std::string text, int n) {
    auto at = items.begin();                             // error: dangling-name
    const char* letters = text.c_str();                  // error: dangling-name
    std::string_view view = text;                        // error: dangling-name
    int* address = &n;                                   // error: dangling-name
    auto next = [&] { return ++n; };                     // error: dangling-name
    std::function<int()> erased = [&n] { return n; };    // error: dangling-name
    int& first = items[0];                               // error: dangling-name
    std::vector<int>::iterator last;
    last = items.end();                                  // error: dangling-name
    Enumerator<int> inner = LostCounter(n);
    CO_BEGIN(int, items, text, n, at, letters, view, address, next, erased, CO_REF(first), last, inner)
    CO_YIELD(*at + *letters + view[0] + *address + next() + erased() + first + *last + n);
    CO_END
}

struct Timer { ~Timer(); };

Enumerator<int> Guards(std::mutex& mutex) {
    const std::lock_guard<std::mutex> released(mutex);  // error: early-guard
    std::unique_lock<std::mutex> taken(mutex);          // error: early-guard
    const Timer early;                                  // error: early-guard
    Timer twice;                                        // error: early-guard
    CO_BEGIN(int, taken, twice)
    CO_YIELD(1);
    CO_END
}

Enumerator<const char*> Temporaries(std::string a, std::string b) {
    CO_BEGIN(const char*, a, b)
    CO_YIELD((a + b).c_str());            // error: dangling-yield
    CO_YIELD(a.substr(1).data() + 1);     // error: dangling-yield
    {
        char buffer[8];
        buffer[0] = 0;
        CO_YIELD(buffer);                 // error: dangling-yield
    }
    CO_END
}

Enumerator<std::string_view> Views(std::string a) {
    CO_BEGIN(std::string_view, a)
    CO_YIELD(a + "!");  // error: dangling-yield
    CO_END
}

Enumerator<int> Jumps(int n) {
    CO_BEGIN(int, n)
    if (n == 0) break;     // error: stray-jump
    if (n == 1) continue;  // error: stray-jump
    for (;;) {
        CO_TRY {
            if (n == 2) goto out;  // error: stray-jump
            CO_YIELD(n);
        } CO_FINALLY {
            if (n == 3) break;     // error: stray-jump
        } CO_END_TRY
    }
out:;
    CO_END
}

Routine Chase();

Routine Forgetful() {
    CO_BEGIN(Yield)
    Chase();                           // error: discarded
    if (Maybe()) WaitForSeconds(2);    // error: discarded
    WaitUntil([] { return true; });    // error: discarded
    WaitForEndOfFrame{};               // error: discarded
    CO_YIELD(nullptr);
    CO_END
}

auto Captured(std::string name) {
    return [name]() mutable -> Enumerator<std::string> {
        CO_BEGIN(std::string, name)  // error: not-owned
        CO_YIELD(name);
        CO_END
    };
}

Enumerator<std::string> Bound(std::pair<std::string, int>& pair) {
    auto& [key, value] = pair;
    CO_BEGIN(std::string, key)  // error: not-owned
    CO_YIELD(key);
    CO_END
}

struct Shelf {
    const std::vector<int>& Items() const;
    Enumerable<int> Each() const {
        CO_BEGIN(int, this)
        CO_FOREACH(item, Items()) CO_YIELD(item);
        CO_END
    }
};

Enumerable<char> Letters(const std::string& text) {
    CO_BEGIN(char, CO_REF(text))
    CO_FOREACH(letter, text) CO_YIELD(letter);
    CO_END
}

Enumerator<int> Outlived(std::string text) {
    CO_BEGIN(int, text)
    CO_FOREACH(item, Shelf().Items()) CO_YIELD(item);  // error: dangling-source
    CO_YIELD_FROM(Shelf().Each());                     // error: dangling-argument
    CO_FOREACH(letter, Letters(text + "!")) CO_YIELD(letter);  // error: dangling-argument
    CO_END
}

Enumerable<char> Callers(std::string text) {
    for (char letter : Letters("abc")) Use(letter);           // error: dangling-argument
    Enumerator<char> pass = Letters(text + "!").GetEnumerator();  // error: dangling-argument
    return Letters(text);                                     // error: dangling-argument
}

struct Member {
    Enumerator<int> Needless(int unused, int n) {
        int scratch = 0;
        CO_BEGIN(int, n,
                 this,     // note: needless-name
                 unused,   // note: needless-name
                 scratch)  // note: needless-name
        scratch = n * 2;
        CO_YIELD(scratch);
        CO_END
    }
};

Task<int> Ask(const std::string& question) {
    CO_BEGIN(Returns<int>, CO_REF(question))
    CO_YIELD(Return(static_cast<int>(question.size())));
    CO_END
}

Routine Talk() {
    int answer = 0;
    bool late = false;
    CO_BEGIN(Yield, answer, late)
    CO_YIELD(Ask("Will you help?").Into(answer));                      // error: dangling-argument
    CO_YIELD(Ask("Sure?").Discard());                                  // error: dangling-argument
    CO_YIELD(WithTimeout(Ask("Hurry.").Discard(), 2).Into(late));      // error: dangling-argument
    CO_END
}

Enumerator<int> LostAtACatch() {
    CO_BEGIN(int)
    int attempts;
    attempts = 3;
    CO_TRY {
        Use(1);
    } CO_CATCH(...) {
        Use(attempts);  // error: lost-local
    } CO_END_TRY
    CO_END
}

struct Ticks { static unsigned Now(); };
struct Digit : Resumable<int> {
    explicit Digit(int its_base = 10) noexcept : base(its_base) {}
    void Step(char c) {
        CO_BEGIN_STEP(c)
        int first;
        first = c;
        CO_YIELD();
        CO_RETURN(first * base);  // error: lost-local
        CO_END
    }
    int base;
};

struct Lamp : Resumable<>, Timed<Ticks> {
    const char* Step(char c) {
        CO_BEGIN_STEP(c)
        int before_delay, before_call, before_wait;
        before_delay = c;
        CO_DELAY(10);
        Use(before_delay);  // error: lost-local
        before_call = c;
        CO_CALL(digit, before_call);
        Use(before_call);  // error: lost-local
        CO_RACE(winner, digit, c == 'q');
        Use(winner);
        int in_lock;
        CO_LOCK(mutex) {
            in_lock = c;
            CO_RUN_FOR(10, digit);
            Use(in_lock);  // error: lost-local
        } CO_END_LOCK
        before_wait = c;
        CO_WAIT_UNTIL(before_wait > 1);  // error: lost-local
        CO_YIELD(std::string("on").c_str());  // error: dangling-yield
        break;  // error: stray-jump
        CO_END
    }
    Digit digit;
    StepMutex mutex;
    int winner = 0;
};
