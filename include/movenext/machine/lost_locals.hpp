// Two checks that stop the build when a local would lose its value across a yield.
#ifndef MOVENEXT_MACHINE_LOST_LOCALS_HPP
#define MOVENEXT_MACHINE_LOST_LOCALS_HPP

#include <movenext/support/error.hpp>

// C++ itself refuses a jump past a local that has an initialiser. A local without one has no value at the yield's
// label. Compilers can warn of that, so in a body those warnings are errors. docs/limits.md says what each finds.
// clang-format off
#if defined(MOVENEXT_NO_LOST_LOCAL_CHECK) || !MOVENEXT_DETAIL_GNU
#define MOVENEXT_DETAIL_REFUSE_LOST_LOCALS
#elif defined(__clang__)
#define MOVENEXT_DETAIL_REFUSE_LOST_LOCALS \
    _Pragma("GCC diagnostic error \"-Wuninitialized\"") \
    _Pragma("GCC diagnostic error \"-Wconditional-uninitialized\"")
#else
#define MOVENEXT_DETAIL_REFUSE_LOST_LOCALS \
    _Pragma("GCC diagnostic error \"-Wuninitialized\"") \
    _Pragma("GCC diagnostic error \"-Wmaybe-uninitialized\"")
#endif
// clang-format on

// The attributes of a body. g++ finds a lost value reliably only in a function that it does not optimise. The body is
// still optimised in the function that it is inlined into.
#if !defined(MOVENEXT_NO_LOST_LOCAL_CHECK) && defined(__OPTIMIZE__) && !defined(__clang__) && defined(__GNUC__) && \
    __GNUC__ >= 12
#define MOVENEXT_DETAIL_BODY __attribute__((always_inline, optimize("O0")))
#else
#define MOVENEXT_DETAIL_BODY MOVENEXT_DETAIL_INLINE_BODY
#endif

// With -fpermissive, an old g++ also accepts a jump past an initialiser. It drops the `case` label that would skip the
// local, and so the code after that label. The code before each label therefore uses an assembler symbol that only the
// code after the label defines. Neither adds an instruction.
#if MOVENEXT_DETAIL_DROPS_LABELS

// %c prints a number with no prefix. These two processors have no prefix, and refuse %c for a large number.
#if defined(__riscv) || defined(__XTENSA__)
#define MOVENEXT_DETAIL_LABEL_SYMBOL "A_local_variable_crosses_the_yield_in_line_%0__Make_it_a_member_or_list_it.%1"
#else
#define MOVENEXT_DETAIL_LABEL_SYMBOL "A_local_variable_crosses_the_yield_in_line_%c0__Make_it_a_member_or_list_it.%c1"
#endif

namespace movenext {
namespace detail {

// Negated, because the assembler cannot leave that to the linker, and so reports the symbol by name.
template <long Line, int Number>
MOVENEXT_DETAIL_INLINE void UseLabelSymbol() {
    __asm__ volatile(".pushsection .movenext.labels\n.byte 0 - " MOVENEXT_DETAIL_LABEL_SYMBOL "\n.popsection"
                     :
                     : "i"(Line), "i"(Number));
}

template <long Line, int Number>
MOVENEXT_DETAIL_INLINE void DefineLabelSymbol() {
    __asm__ volatile(".set " MOVENEXT_DETAIL_LABEL_SYMBOL ", 0" : : "i"(Line), "i"(Number));
}

}  // namespace detail
}  // namespace movenext

// clang-format off
#define MOVENEXT_DETAIL_BEFORE_LABEL(number) ::movenext::detail::UseLabelSymbol<__LINE__, number>();
#define MOVENEXT_DETAIL_AFTER_LABEL(number) ::movenext::detail::DefineLabelSymbol<__LINE__, number>();

// The code above a region falls into its label, so a second label, which no state has, is checked in its place.
#define MOVENEXT_DETAIL_BEFORE_REGION(number) \
    if (false) { \
    case MOVENEXT_DETAIL_LABEL(-(number)): \
        MOVENEXT_DETAIL_AFTER_LABEL(number) \
        ::movenext::detail::NoLabel(); \
    } else if (::movenext::detail::UseLabelSymbol<__LINE__, number>(), false) { \
    } else

// Hides a switch's value from the optimiser, which would otherwise remove the labels that it knows are not taken.
#define MOVENEXT_DETAIL_KEEP_LABEL(context) __asm__("" : "+r"((context).label))
// clang-format on

#else

#define MOVENEXT_DETAIL_BEFORE_LABEL(number)
#define MOVENEXT_DETAIL_AFTER_LABEL(number)
#define MOVENEXT_DETAIL_BEFORE_REGION(number)
#define MOVENEXT_DETAIL_KEEP_LABEL(context) (void)0

#endif

namespace movenext {
namespace detail {

// For a state with no label. The symbols above miss a dropped label if another file defines the same symbol.
MOVENEXT_DETAIL_INLINE void NoLabel() {
    if (MOVENEXT_DETAIL_DROPS_LABELS) Fatal(Cause::LocalCrossesYield);
    MOVENEXT_DETAIL_UNREACHABLE();
}

}  // namespace detail
}  // namespace movenext

#endif
