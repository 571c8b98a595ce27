// Stops the build when a body reads a local that was set before a yield.
//
// C++ itself refuses a jump past a local that has an initialiser. One without has no value at the yield's label, which
// compilers can warn of, so in a body those warnings are errors. docs/limits.md says what each compiler finds.
#ifndef MOVENEXT_MACHINE_LOST_LOCALS_HPP
#define MOVENEXT_MACHINE_LOST_LOCALS_HPP

#include <movenext/support/config.hpp>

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

#endif
