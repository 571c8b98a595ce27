// What the machine assumes of a compiler beyond the standard. tests/machine/assumptions_test.cpp checks each point.
//
// 1. __COUNTER__ goes up by one at each use.
// 2. A closure holds what it captures and nothing else, so its size shows which marks its body has named.
// 3. A closure that holds only `this` and marks can be made from the bytes of `this`.
// 4. What follows a Head lies at the same distance from it, whether or not a Link comes before it.
// 5. An exception_ptr can be moved as bytes, and its first word is null when it is: see support/pending_exception.hpp.
// 6. A lambda captures a constant that it binds a reference to: tests/scheduler/clean_up_test.cpp checks this one.
#ifndef MOVENEXT_MACHINE_ASSUMPTIONS_HPP
#define MOVENEXT_MACHINE_ASSUMPTIONS_HPP

#include <movenext/support/meta.hpp>

#ifdef __clang__
#pragma clang system_header  // clang 22 and later warn of __COUNTER__ under -Wpedantic
#endif

// The source of state numbers.
#define MOVENEXT_DETAIL_COUNTER __COUNTER__

namespace movenext {
namespace detail {

// A machine has the data and code for a kind of statement only if its body uses that kind. So each such macro names a
// mark, which the body's lambda then captures. Each mark is twice the size of the last.
enum : size_t {
    kWaitsInHandler = 1,  // a yield in a CO_CATCH or a CO_FINALLY: see HandlerMark
    kHasTry = 2,
    kHasLoops = 4,      // CO_FOREACH
    kDelegates = 8,     // CO_YIELD_FROM
    kHasUsing = 16,     // CO_USING
    kHasSwitches = 32,  // CO_SWITCH, or a region in a slot
    kAllMarks = 63
};

template <size_t Words>
struct Mark {
    MOVENEXT_DETAIL_INLINE void Use() const {}
    void* unused[Words];
};

// Every yield names this mark, but only a yield in a handler binds a reference to it, which makes the lambda capture
// it. Older g++ never captures a constant, so there every routine with a CO_TRY has the mark.
#define MOVENEXT_DETAIL_SEES_HANDLER_WAITS (MOVENEXT_DETAIL_GNU && !MOVENEXT_DETAIL_GCC_BEFORE(9))
using HandlerMark = If<MOVENEXT_DETAIL_SEES_HANDLER_WAITS, const size_t, size_t>;

// `Outer` captures only what the body captures besides marks: `this`, or nothing.
template <class Outer, class Body>
struct MarksOf : integral_constant<size_t, sizeof(Body) / sizeof(void*) - sizeof(Outer) / sizeof(void*)> {
    static_assert(MarksOf::value <= kAllMarks, "this compiler lays out a closure in a way that is not supported");
};

template <class Indices>
struct CopiesOfPointer;
template <size_t... Indices>
struct CopiesOfPointer<IndexList<Indices...>> {
    MOVENEXT_DETAIL_INLINE explicit CopiesOfPointer(const volatile void* pointer)
        : copies{((void)Indices, pointer)...} {}
    const volatile void* copies[sizeof...(Indices)];
};
template <>
struct CopiesOfPointer<IndexList<>> {
    MOVENEXT_DETAIL_INLINE explicit CopiesOfPointer(const volatile void* /*pointer*/) {}
};

// A machine does not store its body's closure, and C++11 cannot construct one, so each step makes it in this union.
// Every word gets `this`, so the order of the captures is irrelevant. Nothing reads a mark.
template <class Body, size_t Words>
union Closure {
    CopiesOfPointer<typename IndicesBelow<Words>::Type> words;  // none if there is no `this`
    Body body;
};

// A body is compiled once, for the layout of a value, and a node is stepped by the same code. That needs the Itanium
// ABI, and a Link that shifts the machine by a multiple of its alignment. Otherwise each Base has a copy.
#if defined(__GXX_ABI_VERSION) && !defined(_MSC_VER)
template <class Base, class ValueBase, class Link, class Value>
using SharedBase = If<sizeof(Link) % alignof(Value) == 0, ValueBase, Base>;
#else
template <class Base, class ValueBase, class Link, class Value>
using SharedBase = Base;
#endif

}  // namespace detail
}  // namespace movenext

#endif
