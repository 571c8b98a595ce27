// Mistakes in CO_BEGIN's list. check.py describes the form of this file.
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <movenext/iterators.hpp>
#include <tuple>
#include <utility>

using namespace movenext;

// Mistake: a name left out of the list
// Says: 'count' is not captured
// Says: 'count' cannot be implicitly captured
Enumerable<int> LeftOut(int count) {
#ifdef MISTAKE
    CO_BEGIN(int)
#else
    CO_BEGIN(int, count)
#endif
    CO_YIELD(count);
    CO_END
}

// Mistake: a name left out that hides a member
// Says: 'level' is not captured
// Says: 'level' cannot be implicitly captured
struct Hider {
    Enumerable<int> Levels() {
#ifdef MISTAKE
        int level = 0;
#endif
        CO_BEGIN(int, this)
        CO_YIELD(level);
        CO_END
    }
    int level;
};

// Mistake: this left out of the list
// Says: 'this' (was not|cannot be implicitly) captured
struct Forgetful {
    Enumerable<int> Values() {
#ifdef MISTAKE
        CO_BEGIN(int)
#else
        CO_BEGIN(int, this)
#endif
        CO_YIELD(value);
        CO_END
    }
    int value;
};

// Mistake: a reference listed bare
// Says: 'total' is a reference: take it by value.*or list CO_REF\(total\)
Enumerable<int> BareReference(const int& total) {
#ifdef MISTAKE
    CO_BEGIN(int, total)
#else
    CO_BEGIN(int, CO_REF(total))
#endif
    CO_YIELD(total);
    CO_END
}

// Mistake: CO_REF of a local
// Says: CO_REF\(total\) needs a reference.*list 'total' bare
Enumerable<int> ReferenceToLocal(int total) {
#ifdef MISTAKE
    CO_BEGIN(int, CO_REF(total))
#else
    CO_BEGIN(int, total)
#endif
    CO_YIELD(total);
    CO_END
}

// Mistake: a member in the list
// Says: capture of non-variable '.*health'
// Says: 'health' (in capture list does not name|cannot appear in capture list as it is not) a variable
struct Lister {
    Enumerable<int> Health() {
#ifdef MISTAKE
        CO_BEGIN(int, this, health)
#else
        CO_BEGIN(int, this)
#endif
        CO_YIELD(health);
        CO_END
    }
    int health;
};

// Mistake: a global in the list
// Says: 'score' is static or global: leave it out
// Says: 'score' cannot be captured because it does not have automatic storage
int score;
Enumerable<int> Global() {
#ifdef MISTAKE
    CO_BEGIN(int, score)
#else
    CO_BEGIN(int)
#endif
    CO_YIELD(score);
    CO_END
}

// Mistake: a static in the list
// Says: 'calls' is static or global: leave it out
// Says: 'calls' cannot be captured because it does not have automatic storage
Enumerable<int> Static() {
    static int calls;
#ifdef MISTAKE
    CO_BEGIN(int, calls)
#else
    CO_BEGIN(int)
#endif
    CO_YIELD(++calls);
    CO_END
}

// Mistake: a name listed twice
// Says: (redeclaration of|duplicate member) '.*twice'
Enumerable<int> Twice(int twice) {
#ifdef MISTAKE
    CO_BEGIN(int, twice, twice)
#else
    CO_BEGIN(int, twice)
#endif
    CO_YIELD(twice);
    CO_END
}

// Mistake: one name too many
// Says: at most 60 names: group some in a struct
Enumerable<int> SixtyOne(BOOST_PP_ENUM_PARAMS(60, int v)) {
#ifdef MISTAKE
    int extra = 0;
    CO_BEGIN(int, BOOST_PP_ENUM_PARAMS(60, v), extra)
#else
    CO_BEGIN(int, BOOST_PP_ENUM_PARAMS(60, v))
#endif
    CO_YIELD(v59);
    CO_END
}

// Mistake: more names than the preprocessor can count
// Says: at most 60 names: group some in a struct
#ifdef MISTAKE
Enumerable<int> Hundred(BOOST_PP_ENUM_PARAMS(100, int v)) {
    CO_BEGIN(int, BOOST_PP_ENUM_PARAMS(100, v))
    CO_YIELD(v99);
    CO_END
}
#endif

// Mistake: a parameter pack in the list
// Says: a parameter pack in a tuple
template <class... Values>
Enumerable<int> Pack(Values... values) {
#ifdef MISTAKE
    CO_BEGIN(int, values...)
#else
    auto all = std::make_tuple(values...);
    CO_BEGIN(int, all)
    CO_YIELD(std::get<0>(all));
#endif
    CO_END
}
Enumerable<int> UsePack() { return Pack(1, 2); }

// Mistake: a yield type with a bare comma
// Says: put a type with commas in parentheses
Enumerable<std::pair<int, int>> Commas() {
#ifdef MISTAKE
    CO_BEGIN(std::pair<int, int>)
#else
    CO_BEGIN((std::pair<int, int>))
#endif
    CO_YIELD({1, 2});
    CO_END
}

// Mistake: a listed const is changed
// Says: read-only|const-qualified
Enumerable<int> Constant(const int limit) {
    CO_BEGIN(int, limit)
#ifdef MISTAKE
    CO_YIELD(++limit);
#else
    CO_YIELD(limit + 1);
#endif
    CO_END
}

// Mistake: a CO_LOCAL uses a later name
// Says: 'later' is not captured
// Says: 'later' cannot be implicitly captured
Enumerable<int> OutOfOrder(int later) {
#ifdef MISTAKE
    CO_BEGIN(int, CO_LOCAL(int, early, later), later)
#else
    CO_BEGIN(int, later, CO_LOCAL(int, early, later))
#endif
    CO_YIELD(early);
    CO_END
}

// Mistake: a CO_LOCAL of reference type
// Says: use a pointer for a reference
Enumerable<int> LocalReference(int value) {
#ifdef MISTAKE
    CO_BEGIN(int, value, CO_LOCAL(int&, alias, value))
#else
    CO_BEGIN(int, value, CO_LOCAL(int*, alias, &value))
#endif
    CO_YIELD(value);
    CO_END
}

// Mistake: no yield type
// Says: 'count' does not name a type
// Says: unknown type name 'count'
Enumerable<int> Untyped(int count) {
#ifdef MISTAKE
    CO_BEGIN(count)
#else
    CO_BEGIN(int, count)
#endif
    CO_YIELD(count);
    CO_END
}

// Mistake: a yield type that is not the function's
// Says: could not convert|no viable conversion from returned value
Enumerator<const char*> Mistyped() {
#ifdef MISTAKE
    CO_BEGIN(int)
#else
    CO_BEGIN(const char*)
#endif
    CO_YIELD({});
    CO_END
}

// Mistake: no CO_BEGIN
// Says: 'movenext_scope'
Enumerable<int> NotBegun() {
#ifndef MISTAKE
    CO_BEGIN(int)
#endif
    CO_YIELD(1);
    CO_END
}
