// What the target offers, and every compiler-specific spelling. docs/embedding.md lists the switches.
#ifndef MOVENEXT_DETAIL_CONFIG_HPP
#define MOVENEXT_DETAIL_CONFIG_HPP

#ifndef MOVENEXT_FREESTANDING
#if defined(__AVR__) || (defined(__STDC_HOSTED__) && !__STDC_HOSTED__)
#define MOVENEXT_FREESTANDING 1
#else
#define MOVENEXT_FREESTANDING 0
#endif
#endif

#if defined(__cpp_exceptions) || defined(__EXCEPTIONS) || defined(_CPPUNWIND)
#define MOVENEXT_DETAIL_EXCEPTIONS 1
#define MOVENEXT_DETAIL_TRY try
#define MOVENEXT_DETAIL_CATCH_ALL catch (...)
#else
#define MOVENEXT_DETAIL_EXCEPTIONS 0
#define MOVENEXT_DETAIL_TRY if (true)
#define MOVENEXT_DETAIL_CATCH_ALL else
#endif

#ifdef _MSVC_LANG
#define MOVENEXT_DETAIL_STANDARD _MSVC_LANG
#else
#define MOVENEXT_DETAIL_STANDARD __cplusplus
#endif

// A cast, because std::move is a call at -O0.
#define MOVENEXT_DETAIL_FORWARD(name) static_cast<decltype(name)&&>(name)

#if defined(__GNUC__) || defined(__clang__)

#ifdef __clang__
#define MOVENEXT_DETAIL_INLINE inline __attribute__((always_inline, nodebug))
#else
#define MOVENEXT_DETAIL_INLINE inline __attribute__((always_inline, artificial))
#endif
#define MOVENEXT_DETAIL_NOINLINE __attribute__((noinline))
#define MOVENEXT_DETAIL_COLD __attribute__((noinline, cold))
#define MOVENEXT_DETAIL_UNUSED __attribute__((unused))
#define MOVENEXT_DETAIL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Inlining a body into its one driver folds away the ways in that it does not use.
// g++ 9.1 and 9.2 cannot parse the attribute before a trailing return type.
#if defined(__OPTIMIZE__) && (defined(__clang__) || __GNUC__ != 9 || __GNUC_MINOR__ > 2)
#define MOVENEXT_DETAIL_INLINE_BODY __attribute__((always_inline))
#else
#define MOVENEXT_DETAIL_INLINE_BODY
#endif

// Covers the macros' own declarations and labels only, never a statement of the user's.
#ifdef __clang__
#define MOVENEXT_DETAIL_QUIET                                                         \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow-all\"") \
        _Pragma("GCC diagnostic ignored \"-Wswitch\"") _Pragma("GCC diagnostic ignored \"-Wimplicit-fallthrough\"")
#else
#define MOVENEXT_DETAIL_QUIET                                                     \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
        _Pragma("GCC diagnostic ignored \"-Wswitch\"")
#endif
#define MOVENEXT_DETAIL_LOUD _Pragma("GCC diagnostic pop")

#else

#define MOVENEXT_DETAIL_INLINE inline
#define MOVENEXT_DETAIL_UNUSED
#define MOVENEXT_DETAIL_UNLIKELY(condition) (condition)
#define MOVENEXT_DETAIL_INLINE_BODY
#ifdef _MSC_VER
#define MOVENEXT_DETAIL_NOINLINE __declspec(noinline)
#define MOVENEXT_DETAIL_QUIET __pragma(warning(push)) __pragma(warning(disable : 4063 4100 4456 4457 4458))
#define MOVENEXT_DETAIL_LOUD __pragma(warning(pop))
#else
#define MOVENEXT_DETAIL_NOINLINE
#define MOVENEXT_DETAIL_QUIET
#define MOVENEXT_DETAIL_LOUD
#endif
#define MOVENEXT_DETAIL_COLD MOVENEXT_DETAIL_NOINLINE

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

// Firmware has no room for source paths.
#if MOVENEXT_FREESTANDING
#define MOVENEXT_DETAIL_FILE nullptr
#else
#define MOVENEXT_DETAIL_FILE __FILE__
#endif

#endif
