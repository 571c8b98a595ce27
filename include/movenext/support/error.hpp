// The one route by which the library reports errors.
#ifndef MOVENEXT_SUPPORT_ERROR_HPP
#define MOVENEXT_SUPPORT_ERROR_HPP

#include <movenext/support/causes.hpp>
#include <movenext/support/meta.hpp>

#if !MOVENEXT_FREESTANDING
#include <movenext/support/runtime.hpp>
#endif

namespace movenext {

// Why a call was refused or a coroutine failed. A number, so that firmware links no text it never prints.
// X11 defines None as a macro, so the library writes Cause() for Cause::None.
#pragma push_macro("None")
#undef None
enum class Cause : unsigned char {
#define MOVENEXT_DETAIL_CAUSE(name, text) name,
    MOVENEXT_DETAIL_CAUSES(MOVENEXT_DETAIL_CAUSE)
#undef MOVENEXT_DETAIL_CAUSE
};
#pragma pop_macro("None")

// The sentence for a cause, which says how to cure it.
MOVENEXT_DETAIL_PER_MODULE inline const char* Describe(Cause cause) {
#ifdef __AVR__  // it keeps every string in RAM, which has room only for the names
#define MOVENEXT_DETAIL_CAUSE(name, text) #name,
#else
#define MOVENEXT_DETAIL_CAUSE(name, text) text,
#endif
    static const char* const texts[] = {MOVENEXT_DETAIL_CAUSES(MOVENEXT_DETAIL_CAUSE)};
#undef MOVENEXT_DETAIL_CAUSE
    return texts[static_cast<unsigned>(cause)];
}

#if MOVENEXT_DETAIL_EXCEPTIONS
// What a refused call throws. Without exceptions, the cause goes to the fatal handler.
class Error : public std::logic_error {
public:
    Error(Cause cause, const char* message) : std::logic_error(message), cause_(cause) {}
    // What was refused. what() says more.
    Cause Why() const noexcept { return cause_; }

private:
    Cause cause_;
};
#endif

// Told of an error that cannot be thrown; the program ends when it returns.
// `message` is null on a freestanding target, where Describe(cause) gives the text to those who want it.
using FatalHandler = void (*)(Cause cause, const char* message);

namespace detail {

// A line for a board's report, with a decimal digit in each four bits so that printing it needs no division.
// 0 is an unknown line.
MOVENEXT_DETAIL_INLINE constexpr uint16_t PackedLine(long line) {
    return static_cast<uint16_t>(
        line > 9999 ? 0 : line / 1000 << 12 | line / 100 % 10 << 8 | line / 10 % 10 << 4 | line % 10);
}

#if MOVENEXT_FREESTANDING

inline FatalHandler& InstalledFatalHandler() {
    static FatalHandler handler = nullptr;
    return handler;
}

// Left to the compiler to inline, which is smaller in a program with one caller.
[[noreturn]] inline void Halt(Cause cause) {
    const FatalHandler handler = InstalledFatalHandler();
    if (handler != nullptr) handler(cause, nullptr);
    MOVENEXT_DETAIL_TRAP();
}

// The Arduino library defines this macro and this function, which shows the user the cause and the line.
#ifdef MOVENEXT_DETAIL_REPORT
[[noreturn]] MOVENEXT_DETAIL_INLINE void HaltAtLine(Cause cause, uint16_t line);
#else
[[noreturn]] MOVENEXT_DETAIL_INLINE void HaltAtLine(Cause cause, uint16_t /*line*/) { Halt(cause); }
#endif

// Inlined, so that no caller spends code or text on a message.
[[noreturn]] MOVENEXT_DETAIL_INLINE void Fatal(Cause cause, const char* /*message*/ = nullptr) { HaltAtLine(cause, 0); }

#else

inline FatalHandler& InstalledFatalHandler() { return SharedRuntime().fatal_handler; }

[[noreturn]] MOVENEXT_DETAIL_COLD inline void Fatal(Cause cause, const char* message = nullptr) {
    if (message == nullptr) message = Describe(cause);
    const FatalHandler handler = InstalledFatalHandler();
    if (handler != nullptr) handler(cause, message);
    (void)std::fprintf(stderr, "MoveNext: %s\n", message);
    std::abort();
}

#endif

#if MOVENEXT_DETAIL_EXCEPTIONS
[[noreturn]] MOVENEXT_DETAIL_COLD inline void Refuse(Cause cause, const char* message = nullptr) {
    throw Error(cause, message != nullptr ? message : Describe(cause));
}
#else
[[noreturn]] MOVENEXT_DETAIL_INLINE void Refuse(Cause cause, const char* message = nullptr) { Fatal(cause, message); }
#endif

// For a mistake whose line in the user's code is known. A sketch catches nothing, even if its core has exceptions.
#if MOVENEXT_FREESTANDING && (defined(ARDUINO) || !MOVENEXT_DETAIL_EXCEPTIONS)
[[noreturn]] MOVENEXT_DETAIL_INLINE void RefuseAt(Cause cause, uint16_t line, const char* /*message*/ = nullptr) {
    HaltAtLine(cause, line);
}
#else
[[noreturn]] MOVENEXT_DETAIL_INLINE void RefuseAt(Cause cause, uint16_t /*line*/, const char* message = nullptr) {
    Refuse(cause, message);
}
#endif

}  // namespace detail

// Returns the handler that it replaces. Set it before other threads use the library.
inline FatalHandler SetFatalHandler(FatalHandler handler) {
    return detail::Exchange(detail::InstalledFatalHandler(), handler);
}

}  // namespace movenext

#endif
