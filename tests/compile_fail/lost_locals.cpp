// Locals with no initialiser that cross a yield. check.py describes the form of this file.
#include <movenext/iterators.hpp>
#include <movenext/resumable.hpp>

using namespace movenext;

int Use(int number);
void Read(int& number);
bool Parse(int* number);
extern const int numbers[];

// Before these versions, docs/limits.md promises nothing.
#if MOVENEXT_DETAIL_GNU && (defined(__clang__) ? __clang_major__ >= 8 : __GNUC__ >= 12)
#define FINDS_LOST_LOCALS
#endif

// Mistake: a loop's counter that is not listed
// Says: 'i' .*uninitialized
// Optimised: -O0, -O2
Enumerator<int> Lost1(int n) {
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
    CO_BEGIN(int, n)
    int i;
    for (i = 0; i < n; ++i) CO_YIELD(i);
#else
    int i = 0;
    CO_BEGIN(int, n, i)
    for (i = 0; i < n; ++i) CO_YIELD(i);
#endif
    CO_END
}

// Mistake: a number that is yielded after a yield
// Says: 'kept' .*uninitialized
// Optimised: -O0, -O2
Enumerator<int> Lost2(int n) {
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
    CO_BEGIN(int, n)
    int kept;
    kept = Use(1);
    CO_YIELD(n);
    CO_YIELD(kept);
#else
    int kept = 0;
    CO_BEGIN(int, n, kept)
    kept = Use(1);
    CO_YIELD(n);
    CO_YIELD(kept);
#endif
    CO_END
}

// Mistake: a pointer that walks across yields
// Says: 'at' .*uninitialized
// Optimised: -O0, -O2
Enumerator<int> Lost3(int n) {
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
    CO_BEGIN(int, n)
    const int* at;
    for (at = numbers; at != numbers + n; ++at) CO_YIELD(*at);
#else
    const int* at = nullptr;
    CO_BEGIN(int, n, at)
    for (at = numbers; at != numbers + n; ++at) CO_YIELD(*at);
#endif
    CO_END
}

// Mistake: a number that a call has set
// Says: 'kept' .*uninitialized
// Optimised: -O0, -O2
Enumerator<int> Lost4(int n) {
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
    CO_BEGIN(int, n)
    int kept;
    Read(kept);
    CO_YIELD(n);
    Use(kept);
#else
    int kept = 0;
    CO_BEGIN(int, n, kept)
    Read(kept);
    CO_YIELD(n);
    Use(kept);
#endif
    CO_END
}

// Mistake: a counter inside a CO_TRY
// Says: 'i' .*uninitialized
// Optimised: -O0, -O2
Enumerator<int> Lost5(int n) {
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
    CO_BEGIN(int, n)
    CO_TRY {
        int i;
        for (i = 0; i < n; ++i) CO_YIELD(i);
    } CO_FINALLY {
    } CO_END_TRY
#else
    int i = 0;
    CO_BEGIN(int, n, i)
    CO_TRY {
        for (i = 0; i < n; ++i) CO_YIELD(i);
    } CO_FINALLY {
    } CO_END_TRY
#endif
    CO_END
}

// Mistake: a number that crosses a yield on one path
// Says: 'kept' .*uninitialized
// Optimised: -O2
Enumerator<int> Lost6(int n) {
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
    CO_BEGIN(int, n)
    int kept;
    kept = Use(1);
    if (Use(2) != 0) CO_YIELD(n);
    Use(kept);
#else
    int kept = 0;
    CO_BEGIN(int, n, kept)
    kept = Use(1);
    if (Use(2) != 0) CO_YIELD(n);
    Use(kept);
#endif
    CO_END
}

// Mistake: a number that a finally block reads
// Says: 'kept' .*uninitialized
// Optimised: -O2
Enumerator<int> Lost7(int n) {
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
    CO_BEGIN(int, n)
    int kept;
    kept = Use(1);
    CO_TRY {
        CO_YIELD(n);
    } CO_FINALLY {
        Use(kept);
    } CO_END_TRY
#else
    int kept = 0;
    CO_BEGIN(int, n, kept)
    kept = Use(1);
    CO_TRY {
        CO_YIELD(n);
    } CO_FINALLY {
        Use(kept);
    } CO_END_TRY
#endif
    CO_END
}

// Mistake: a counter in a Resumable
// Says: 'i' .*uninitialized
// Optimised: -O0, -O2
struct Five : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#if defined(MISTAKE) && !defined(FINDS_LOST_LOCALS)
#error skipped
#elif defined(MISTAKE)
        int i;
#endif
        for (i = 0; i < 5; ++i) CO_YIELD();
        CO_END
    }
#ifndef MISTAKE
    int i = 0;
#endif
};
void StepFive(Five& five) { five.Step(); }

// Mistake: the same with the initialiser that the compiler asks for, beside locals that are right
// Says: jump to case label|cannot jump from switch
// Shows: a local that crosses a yield goes in CO_BEGIN's list|jump to case label \[-fpermissive
// Optimised: -O0, -O2
enum class Kind { Small, Large };
Enumerator<int> Right(int n, Kind kind) {
    CO_BEGIN(int, n, kind)
#ifdef MISTAKE
    int i = 0;
#endif
    int set_afterwards;
    CO_YIELD(n);
    set_afterwards = Use(1);
    Use(set_afterwards);
    {
        int parsed;
        if (Parse(&parsed)) Use(parsed);
    }
#if defined(__clang__) || !defined(__OPTIMIZE__)  // optimising, g++ takes an enum to have other values too
    {
        int size;
        switch (kind) {
        case Kind::Small:
            size = 1;
            break;
        case Kind::Large:
            size = 9;
            break;
        }
        Use(size);
    }
#endif
    CO_END
}
