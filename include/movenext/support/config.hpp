// What the target offers, and every compiler-specific spelling. docs/embedding.md lists the switches.
#ifndef MOVENEXT_SUPPORT_CONFIG_HPP
#define MOVENEXT_SUPPORT_CONFIG_HPP

#ifndef MOVENEXT_NO_STD
#ifdef __AVR__
#define MOVENEXT_NO_STD 1
#else
// 1 on a target with no C++ standard library, such as AVR.
#define MOVENEXT_NO_STD 0
#endif
#endif

// Few Cortex-M or Arduino projects pass -ffreestanding, though they have no use for thread-local storage or a console.
#ifndef MOVENEXT_FREESTANDING
#if MOVENEXT_NO_STD || defined(__AVR__) || defined(ARDUINO) || (defined(__STDC_HOSTED__) && !__STDC_HOSTED__) || \
    (defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')
#define MOVENEXT_FREESTANDING 1
#else
#define MOVENEXT_FREESTANDING 0
#endif
#endif

#if defined(__cpp_exceptions) || defined(__EXCEPTIONS) || defined(_CPPUNWIND)
#define MOVENEXT_DETAIL_EXCEPTIONS 1
#define MOVENEXT_DETAIL_TRY try
#define MOVENEXT_DETAIL_CATCH_ALL catch (...)
#define MOVENEXT_DETAIL_RETHROW throw
#else
#define MOVENEXT_DETAIL_EXCEPTIONS 0
#define MOVENEXT_DETAIL_TRY if (true)
#define MOVENEXT_DETAIL_CATCH_ALL else
#define MOVENEXT_DETAIL_RETHROW (void)0
#endif

#ifdef _MSVC_LANG
#define MOVENEXT_DETAIL_STANDARD _MSVC_LANG
#else
#define MOVENEXT_DETAIL_STANDARD __cplusplus
#endif

// Code that uses an extension asks this, so that `./dev matrix portable` can run its other branch.
#if defined(__GNUC__) || defined(__clang__)
#define MOVENEXT_DETAIL_GNU 1
#else
#define MOVENEXT_DETAIL_GNU 0
#endif

#if defined(__GNUC__) && !defined(__clang__)
#define MOVENEXT_DETAIL_GCC_BEFORE(major) (__GNUC__ < (major))
#else
#define MOVENEXT_DETAIL_GCC_BEFORE(major) 0
#endif

// g++ 5 applies a macro's pragmas only after its expansion, but spares the tokens of a system header.
#if MOVENEXT_DETAIL_GCC_BEFORE(6)
#pragma GCC system_header
#endif

#if MOVENEXT_DETAIL_GNU

#ifdef __clang__
#define MOVENEXT_DETAIL_INLINE inline __attribute__((always_inline, nodebug))
#else
#define MOVENEXT_DETAIL_INLINE inline __attribute__((always_inline, artificial))
#endif
#define MOVENEXT_DETAIL_INLINE_STEP inline __attribute__((always_inline))  // which a debugger must still see
#define MOVENEXT_DETAIL_NOINLINE __attribute__((noinline))
#define MOVENEXT_DETAIL_COLD __attribute__((noinline, cold))
#define MOVENEXT_DETAIL_UNUSED __attribute__((unused))
#define MOVENEXT_DETAIL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define MOVENEXT_DETAIL_UNREACHABLE() __builtin_unreachable()

// Inlining a body into its one driver folds away the ways in that it does not use.
// g++ 9.1 and 9.2 cannot parse the attribute before a trailing return type.
#if defined(__OPTIMIZE__) && (defined(__clang__) || __GNUC__ != 9 || __GNUC_MINOR__ > 2)
#define MOVENEXT_DETAIL_INLINE_BODY __attribute__((always_inline))
#else
#define MOVENEXT_DETAIL_INLINE_BODY
#endif

#else

#define MOVENEXT_DETAIL_INLINE inline
#define MOVENEXT_DETAIL_INLINE_STEP inline
#define MOVENEXT_DETAIL_UNUSED
#define MOVENEXT_DETAIL_UNLIKELY(condition) (condition)
#define MOVENEXT_DETAIL_UNREACHABLE() (void)0
#define MOVENEXT_DETAIL_INLINE_BODY
#ifdef _MSC_VER
#define MOVENEXT_DETAIL_NOINLINE __declspec(noinline)
#else
#define MOVENEXT_DETAIL_NOINLINE
#endif
#define MOVENEXT_DETAIL_COLD MOVENEXT_DETAIL_NOINLINE

#endif

#if MOVENEXT_DETAIL_GNU || defined(_MSC_VER)
#define MOVENEXT_DETAIL_RESTRICT __restrict
#else
#define MOVENEXT_DETAIL_RESTRICT
#endif

// For the destructor of a region. Inlined at -O0, g++ gives it a line at which gdb's `next` stops.
#if defined(__clang__) || defined(__OPTIMIZE__)
#define MOVENEXT_DETAIL_INLINE_CLEAN_UP MOVENEXT_DETAIL_INLINE
#else
#define MOVENEXT_DETAIL_INLINE_CLEAN_UP
#endif

// clang describes a class to the debugger beside its constructor, and so never one whose constructors are all inlined.
#if defined(__clang__) && __clang_major__ >= 14
#define MOVENEXT_DETAIL_DEBUGGABLE __attribute__((standalone_debug))
#else
#define MOVENEXT_DETAIL_DEBUGGABLE
#endif

// The macros declare names that hide one another on purpose. Only their own code stands between WARNINGS_OFF and
// WARNINGS_ON, so a statement of the user's still draws its warnings.
#if defined(__clang__)
#define MOVENEXT_DETAIL_PUSH_WARNINGS _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow-all\"")
#define MOVENEXT_DETAIL_POP_WARNINGS _Pragma("GCC diagnostic pop")
#elif MOVENEXT_DETAIL_GCC_BEFORE(9)
#define MOVENEXT_DETAIL_PUSH_WARNINGS                                             \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
        _Pragma("GCC diagnostic ignored \"-Wswitch\"")
#define MOVENEXT_DETAIL_POP_WARNINGS _Pragma("GCC diagnostic pop")
#elif defined(__GNUC__)
#define MOVENEXT_DETAIL_PUSH_WARNINGS _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")
#define MOVENEXT_DETAIL_POP_WARNINGS _Pragma("GCC diagnostic pop")
#elif defined(_MSC_VER)
#define MOVENEXT_DETAIL_PUSH_WARNINGS __pragma(warning(push)) __pragma(warning(disable : 4063 4100 4456 4457 4458))
#define MOVENEXT_DETAIL_POP_WARNINGS __pragma(warning(pop))
#else
#define MOVENEXT_DETAIL_PUSH_WARNINGS
#define MOVENEXT_DETAIL_POP_WARNINGS
#endif

// A CO_FOREACH or a CO_SWITCH ends in an `else`, which draws a warning on a bare `if` of the user's around it.
#if MOVENEXT_DETAIL_GCC_BEFORE(7)
#define MOVENEXT_DETAIL_NO_DANGLING_ELSE_WARNING _Pragma("GCC diagnostic ignored \"-Wparentheses\"")
#else
#define MOVENEXT_DETAIL_NO_DANGLING_ELSE_WARNING _Pragma("GCC diagnostic ignored \"-Wdangling-else\"")
#endif

// g++ before 9 cannot tell two places in one expansion apart, so there the warnings are off for the whole body.
#if MOVENEXT_DETAIL_GCC_BEFORE(9)
#define MOVENEXT_DETAIL_WARNINGS_OFF
#define MOVENEXT_DETAIL_WARNINGS_ON
#define MOVENEXT_DETAIL_BODY_WARNINGS_OFF MOVENEXT_DETAIL_PUSH_WARNINGS MOVENEXT_DETAIL_NO_DANGLING_ELSE_WARNING
#define MOVENEXT_DETAIL_BODY_WARNINGS_ON MOVENEXT_DETAIL_POP_WARNINGS
#else
#define MOVENEXT_DETAIL_WARNINGS_OFF MOVENEXT_DETAIL_PUSH_WARNINGS
#define MOVENEXT_DETAIL_WARNINGS_ON MOVENEXT_DETAIL_POP_WARNINGS
#if MOVENEXT_DETAIL_GNU
#define MOVENEXT_DETAIL_BODY_WARNINGS_OFF _Pragma("GCC diagnostic push") MOVENEXT_DETAIL_NO_DANGLING_ELSE_WARNING
#define MOVENEXT_DETAIL_BODY_WARNINGS_ON MOVENEXT_DETAIL_POP_WARNINGS
#else
#define MOVENEXT_DETAIL_BODY_WARNINGS_OFF
#define MOVENEXT_DETAIL_BODY_WARNINGS_ON
#endif
#endif

// For whatever holds a static variable. g++ would export it as a "unique" symbol, which dlclose can never unload.
#if MOVENEXT_DETAIL_GNU && defined(__ELF__)
#define MOVENEXT_DETAIL_PER_MODULE __attribute__((visibility("hidden")))
#else
#define MOVENEXT_DETAIL_PER_MODULE
#endif

// With -fpermissive, which Arduino passes, g++ before 9 only warns of a local that is in scope at a yield, and the
// machine cannot resume there. g++ 5 takes any flag in this attribute, and keeps it to the end of the file. 6 to 8 can
// neither undo the flag nor detect it. A sketch cannot change its flags, so it gets machine/lost_locals.hpp.
#if !defined(MOVENEXT_NO_PERMISSIVE_CHECK) && !defined(MOVENEXT_DETAIL_DROPS_LABELS)
#if MOVENEXT_DETAIL_GCC_BEFORE(6)
void movenext_detail_not_permissive() __attribute__((optimize("no-permissive")));
#elif MOVENEXT_DETAIL_GCC_BEFORE(9) && defined(ARDUINO) && defined(__ELF__)
#define MOVENEXT_DETAIL_DROPS_LABELS 1
#elif MOVENEXT_DETAIL_GCC_BEFORE(9) && (defined(ARDUINO) || defined(MOVENEXT_DETAIL_PERMISSIVE))
#error With -fpermissive this g++ lets a local cross a CO_YIELD and lose its value. \
End the flags with: -fno-permissive -DMOVENEXT_NO_PERMISSIVE_CHECK
#endif
#endif
#ifndef MOVENEXT_DETAIL_DROPS_LABELS
#define MOVENEXT_DETAIL_DROPS_LABELS 0
#endif

// AVR has no trap instruction, and its abort() would run the destructors of global machines.
#if defined(__AVR__)
#define MOVENEXT_DETAIL_TRAP() \
    for (;;) __asm__ volatile("cli" ::: "memory")
#elif MOVENEXT_DETAIL_GNU
#define MOVENEXT_DETAIL_TRAP() __builtin_trap()
#else
#define MOVENEXT_DETAIL_TRAP() \
    for (volatile bool movenext_spin = true;;) movenext_spin = !movenext_spin
#endif

#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define MOVENEXT_DETAIL_FOR_SPEED 1
#else
#define MOVENEXT_DETAIL_FOR_SPEED 0
#endif

// For a function that is quick when inlined, but that -Os would inline too although one copy is less code.
#if MOVENEXT_DETAIL_FOR_SPEED
#define MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER MOVENEXT_DETAIL_INLINE
#define MOVENEXT_DETAIL_COLD_UNLESS_SMALLER MOVENEXT_DETAIL_COLD inline  // for the rare path of such a function
#else
#define MOVENEXT_DETAIL_ONE_COPY_IF_SMALLER MOVENEXT_DETAIL_NOINLINE inline
#define MOVENEXT_DETAIL_COLD_UNLESS_SMALLER MOVENEXT_DETAIL_INLINE
#endif

// A mild hint. At a body's end it lets g++ put the test of the reader's loop at the foot, which saves a jump.
#if defined(__GNUC__) && !defined(__clang__)
#define MOVENEXT_DETAIL_SELDOM_REACHED \
    movenext_seldom:                   \
    __attribute__((cold, unused));
#else
#define MOVENEXT_DETAIL_SELDOM_REACHED
#endif

// Stronger than UNLIKELY, which lets g++ leave a short block in the straight path and jump over it.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 9
#define MOVENEXT_DETAIL_RARELY(condition) __builtin_expect_with_probability(!!(condition), 0, 0.999)
#else
#define MOVENEXT_DETAIL_RARELY(condition) MOVENEXT_DETAIL_UNLIKELY(condition)
#endif

// Before a `case` or a `default` that only unwinding takes, so that the path to a yield's label is the straight one.
#if MOVENEXT_DETAIL_FOR_SPEED && defined(__clang__) && __clang_major__ >= 13
#define MOVENEXT_DETAIL_RARE_LABEL                                                                    \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wc++20-attribute-extensions\"") \
        [[unlikely]] _Pragma("GCC diagnostic pop")
#elif MOVENEXT_DETAIL_FOR_SPEED && defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 9
#define MOVENEXT_DETAIL_RARE_LABEL [[unlikely]]
#else
#define MOVENEXT_DETAIL_RARE_LABEL
#endif

// On a class: a value of it that is made and dropped, like `Chase();` with no yield, draws a warning.
#if defined(__clang__)
#define MOVENEXT_DETAIL_NODISCARD __attribute__((warn_unused_result))
#elif MOVENEXT_DETAIL_STANDARD >= 201703L || (defined(__GNUC__) && __GNUC__ >= 7)
#define MOVENEXT_DETAIL_NODISCARD [[nodiscard]]
#else
#define MOVENEXT_DETAIL_NODISCARD
#endif

#if defined(__SANITIZE_ADDRESS__)
#define MOVENEXT_DETAIL_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MOVENEXT_DETAIL_ASAN 1
#endif
#endif
#ifndef MOVENEXT_DETAIL_ASAN
#define MOVENEXT_DETAIL_ASAN 0
#endif

// In its MSVC mode, clang parses a local class's functions after the locals around them are gone, unless they are
// constexpr. On MSVC itself they cannot be: its __LINE__ is no constant under /ZI.
#ifdef __clang__
#define MOVENEXT_DETAIL_PARSED_NOW constexpr
#else
#define MOVENEXT_DETAIL_PARSED_NOW
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define MOVENEXT_DETAIL_CONSTANT_LINE 0
#else
#define MOVENEXT_DETAIL_CONSTANT_LINE __LINE__
#endif

// As a default argument, the line of the call.
#if (defined(__GNUC__) && !defined(__clang__)) || (defined(__clang__) && __clang_major__ >= 11)
#define MOVENEXT_DETAIL_CALLER_LINE ::movenext::detail::PackedLine(__builtin_LINE())
#else
#define MOVENEXT_DETAIL_CALLER_LINE 0
#endif

// Firmware has no room for source paths.
#if MOVENEXT_FREESTANDING
#define MOVENEXT_DETAIL_FILE nullptr
#else
#define MOVENEXT_DETAIL_FILE __FILE__
#endif

#if MOVENEXT_DETAIL_GNU || defined(MOVENEXT_HAS_PRETTY_FUNCTION)
#define MOVENEXT_DETAIL_SIGNATURE __PRETTY_FUNCTION__
#elif defined(_MSC_VER)
#define MOVENEXT_DETAIL_SIGNATURE __FUNCSIG__
#else
#define MOVENEXT_DETAIL_SIGNATURE __func__
#define MOVENEXT_DETAIL_NO_CLASS_NAMES
#endif

#endif
