// What cannot be cloned. check.py describes the form of this file.
#include <memory>
#include <movenext/clone.hpp>
#include <movenext/iterators.hpp>
#include <movenext/movenext.hpp>
#include <vector>

using namespace movenext;

// Mistake: a Cloneable coroutine lists a move-only variable
// Says: this type is move-only
Enumerator<int> MoveOnly(std::unique_ptr<int[]> box) {
#ifdef MISTAKE
    CO_BEGIN_WITH(Cloneable, int, box)
#else
    CO_BEGIN(int, box)
#endif
    CO_YIELD(box[0]);
    CO_END
}

// Mistake: a Cloneable coroutine holds a scope guard
// Says: if it is a guard, use CO_TRY and CO_FINALLY
struct Stun {
    ~Stun();
#ifndef MISTAKE
    template <class Keep>
    void Members(Keep& /*keep*/) {}
#endif
};
Enumerator<int> Stunned() {
    CO_BEGIN_WITH(Cloneable, int)
    CO_USING(Stun, stun) {
        CO_YIELD(1);
    } CO_END_USING
    CO_END
}

// Mistake: a Cloneable coroutine lists a closure
// Says: cannot keep a closure
Enumerator<int> Closure(int n) {
#ifdef MISTAKE
    auto next = [n] { return n; };
#else
    int (*next)() = [] { return 1; };
#endif
    CO_BEGIN_WITH(Cloneable, int, n, next)
    CO_YIELD(n + next());
    CO_END
}

// Mistake: a Cloneable coroutine lists an iterator
// Says: keep an index
Enumerator<int> Position(std::vector<int> numbers) {
#ifdef MISTAKE
    std::vector<int>::iterator at;
#else
    std::size_t at = 0;
#endif
    CO_BEGIN_WITH(Cloneable, int, numbers, at)
    CO_YIELD(1);
    CO_END
}

// Mistake: a Cloneable coroutine keeps an operation
// Says: cannot keep an AsyncOperation
#ifdef MISTAKE
Routine Operation(AsyncOperation operation) {
    CO_BEGIN_WITH(Cloneable, Yield, operation)
#else
Routine Operation(AsyncOperation& operation) {
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(operation))
#endif
    CO_YIELD(operation);
    CO_END
}
