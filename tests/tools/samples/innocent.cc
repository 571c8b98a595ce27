// Right code that is near to each mistake. --check must say nothing.
#include <cstdio>
#include <functional>
#include <iostream>
#include <memory>
#include <movenext/movenext.hpp>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

using namespace movenext;

void Use(int);
bool Maybe();
void Read(int& into);
struct Point { int x, y; void Reset(); };

Enumerator<int> SetAgain(int n) {
    CO_BEGIN(int, n)
    int a, b, c, d, row[2];
    Point point, reset;
    char line[16];
    for (a = 0; a < n; ++a) Use(a);
    CO_YIELD(a);
    if (Maybe()) a = 1; else a = 2;
    Read(b);
    std::cin >> c;
    std::scanf("%d", &d);
    std::snprintf(line, sizeof line, "%d", a);
    row[0] = point.x = 1;
    reset.Reset();
    CO_YIELD(a + b + c + d + line[0] + row[0] + point.x + reset.x);
    Use(sizeof a);
    static int calls;
    CO_YIELD(++calls);
    Use(calls);
    CO_END
}

Enumerator<int> NeverAfterTheYield() {
    CO_BEGIN(int)
    int value;
    value = 1;
    if (Maybe()) {
        CO_YIELD(0);
        CO_BREAK;
    }
    if (Maybe()) {
        CO_YIELD(1);
        throw std::runtime_error("no");
    }
    CO_YIELD(value);
    CO_END
}

Enumerator<int> Pointers(const std::vector<int>& outside, std::unique_ptr<int> box, std::shared_ptr<int> shared, int n,
                         std::string_view given, std::vector<const char*> names) {
    if (n < 0) throw std::invalid_argument("n");
    auto at = outside.begin();
    const int* boxed = box.get();
    const int* counted = shared.get();
    const char* literal = "text";
    const char* part = given.data();
    const char* name = names[0];
    auto copied = [n] { return n; };
    CO_BEGIN(int, at, box, boxed, shared, counted, literal, part, name, copied, n, CO_LOCAL(int*, address, &n))
    CO_YIELD(*at + *boxed + *counted + *literal + *part + *name + copied() + *address);
    CO_END
}

Enumerator<int> Locks(std::mutex& mutex, int n) {
    {
        const std::lock_guard<std::mutex> brief(mutex);
        Use(n);
    }
    std::unique_lock<std::mutex> later;
    std::unique_lock<std::mutex> deferred(mutex, std::defer_lock);
    const std::string checked = std::to_string(n);
    CO_BEGIN(int, CO_REF(mutex), later, deferred)
    later = std::unique_lock<std::mutex>(mutex);
    CO_USING(std::lock_guard<std::mutex>, lock, mutex) { CO_YIELD(1); } CO_END_USING
    CO_END
}

Enumerator<const char*> Kept(std::string a, std::vector<std::string> words) {
    CO_BEGIN(const char*, a, words)
    CO_YIELD(a.c_str());
    CO_YIELD("literal");
    CO_YIELD(std::string_view(a).data());
    CO_FOREACH(word, words) CO_YIELD(word.c_str());
    CO_USING(std::string, held, a + "!") { CO_YIELD(held.c_str()); } CO_END_USING
    CO_END
}

Enumerator<std::string> Copied(std::string a) {
    CO_BEGIN(std::string, a)
    CO_YIELD((a + a).c_str());
    CO_END
}

Enumerator<int> Jumps(int n) {
    CO_BEGIN(int, n)
    for (;;) {
        CO_TRY {
            if (n == 0) break;
            if (n == 1) goto inside;
            CO_SWITCH(n) { CO_CASE(2): continue; CO_DEFAULT: break; }
        inside:
            CO_YIELD(n);
        } CO_FINALLY {
            while (Maybe()) break;
        } CO_END_TRY
        CO_FOREACH(letter, "ab") if (letter == 'a') goto out;
    }
out:;
    CO_END
}

Routine Chase();

Routine Waits(Scheduler& scheduler) {
    int polls = 0;
    CO_BEGIN(Yield, CO_REF(scheduler), polls)
    scheduler.StartCoroutine(Chase());
    (void)Chase();
    CO_YIELD(WaitUntil([&] { return ++polls > 2; }));
    CO_END
}

auto Own(std::string name) {
    return [name](std::string given) -> Enumerator<std::string> {
        std::string copy = name;
        CO_BEGIN(std::string, copy, given)
        CO_YIELD(copy + given);
        CO_END
    };
}

struct Shelf {
    const std::vector<int>& Items() const;
    std::vector<int> Copy() const;
};
Shelf& Global();
std::shared_ptr<Shelf> Shared();

Enumerable<char> Letters(const std::string& text, const std::string& copied = "") {
    std::string end = copied;
    CO_BEGIN(char, CO_REF(text), end)
    CO_FOREACH(letter, text) CO_YIELD(letter);
    CO_YIELD_FROM(end);
    CO_END
}

Enumerator<int> Sources(std::string text) {
    CO_BEGIN(int, text)
    CO_FOREACH(item, Global().Items()) CO_YIELD(item);
    CO_FOREACH(item, Shared()->Items()) CO_YIELD(item);
    CO_FOREACH(item, Shelf().Copy()) CO_YIELD(item);
    CO_FOREACH(letter, Letters(text, "!")) CO_YIELD(letter);
    CO_END
}

int Count(Enumerable<char> letters);

Enumerable<char> Callers(const std::string& outside) {
    const std::string text = "abc";
    for (char letter : Letters(text)) Use(letter);
    const int count = Count(Letters("used at once"));
    Use(count);
    return Letters(outside);
}

Enumerable<char> CopiesItsText(const std::string& text) {
    CO_BEGIN(char, text)
    CO_FOREACH(letter, text) CO_YIELD(letter);
    CO_END
}

Enumerable<char> FromALiteral() { return CopiesItsText("abc"); }

struct Counter : Resumable<int> {
    void Step(std::mutex& mutex) {
        const std::lock_guard<std::mutex> held_for_the_step(mutex);
        CO_BEGIN_STEP(mutex)
        for (count = 0; count < 3; ++count) {
            CO_SWITCH(count) {
            CO_CASE(1):
                CO_YIELD();
                break;
            }
            int read;
            Read(read);
            Use(read);
        }
        CO_RETURN(count);
        CO_END
    }
    int count = 0;
};
