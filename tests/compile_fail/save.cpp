// What cannot be saved. check.py describes the form of this file.
#include <movenext/iterators.hpp>
#include <movenext/save.hpp>

using namespace movenext;

// Mistake: a Saveable coroutine lists a pointer
// Says: a pointer cannot be saved
// Shows: movenext_variable_pointer
// Shows: \A(?!(.|\n)*error: (.|\n)*error: )
Enumerator<int> Pointer(int& target) {
#ifdef MISTAKE
    int* pointer = &target;
    CO_BEGIN_WITH(Saveable, int, pointer)
#else
    CO_BEGIN_WITH(Saveable, int, CO_REF(target))
#endif
    CO_YIELD(1);
    CO_END
}

// Mistake: a Saveable coroutine lists a type that has no conversions
// Says: write to_json and from_json
// Shows: movenext_variable_purse
// Shows: \A(?!(.|\n)*error: (.|\n)*error: )
struct Purse {
    int coins;
};
#ifndef MISTAKE
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Purse, coins)
#endif
Enumerator<int> Unknown(Purse purse) {
    CO_BEGIN_WITH(Saveable, int, purse)
    CO_YIELD(purse.coins);
    CO_END
}

// Mistake: a Saveable coroutine has a region whose object cannot be saved
// Says: give it a Members\(keep\)
struct Torch {
#ifndef MISTAKE
    template <class Keep>
    void Members(Keep& /*keep*/) {}
#endif
};
Enumerator<int> Lit(std::vector<int> numbers) {
    CO_BEGIN_WITH(Saveable, int, numbers)
    CO_USING(Torch, torch) {
        CO_FOREACH(number, numbers) CO_YIELD(number);
    } CO_END_USING
    CO_END
}

// Mistake: a Members() lists what cannot be saved
// Says: a pointer cannot be saved
struct Sign {
    template <class Keep>
    void Members(Keep& keep) {
        keep("text", text);
    }
#ifdef MISTAKE
    const char* text;
#else
    std::string text;
#endif
};
void Nested(SaveRegistry& registry, std::vector<Sign>& signs) { registry.AddVariable("signs", signs); }

// Mistake: a Saveable coroutine delegates to a container
// Says: walk anything else with CO_FOREACH
Enumerator<int> Delegating(std::vector<int> numbers) {
    CO_BEGIN_WITH(Saveable, int, numbers)
#ifdef MISTAKE
    CO_YIELD_FROM(numbers);
#else
    CO_YIELD_FROM(Delegating(numbers));
#endif
    CO_END
}

// Mistake: a saved set has a comparator with state
// Says: not the state of its comparator
void Ordered(SaveRegistry& registry) {
#ifdef MISTAKE
    static std::set<int, bool (*)(int, int)> numbers;
#else
    static std::set<int> numbers;
#endif
    registry.AddVariable("numbers", numbers);
}

// Mistake: a saved set is sorted by address
// Says: use a vector, or an id for a key
#ifdef MISTAKE
using Selection = std::set<Behaviour*>;
#else
using Selection = std::vector<Behaviour*>;
#endif
void Selected(SaveRegistry& registry, Selection& selection) { registry.AddVariable("selection", selection); }

// Mistake: a pointer is added in place of its object
// Says: write \*pointer
void Added(SaveRegistry& registry, Behaviour* guard) {
#ifdef MISTAKE
    registry.AddObject("guard", guard);
#else
    registry.AddObject("guard", *guard);
#endif
}
