// Shows a fatal error on the serial monitor, as "MoveNext line 0048: NoResult".
#ifndef MOVENEXT_ARDUINO_REPORT_HPP
#define MOVENEXT_ARDUINO_REPORT_HPP

#ifdef __AVR__
#define MOVENEXT_DETAIL_IN_FLASH PROGMEM
#define MOVENEXT_DETAIL_READ_FLASH(address) static_cast<char>(pgm_read_byte(address))
#else
#define MOVENEXT_DETAIL_IN_FLASH
#define MOVENEXT_DETAIL_READ_FLASH(address) (*(address))
#endif

namespace movenext {
namespace detail {

// Inlined where the cause is a constant, so that a sketch holds only the names that it can print.
MOVENEXT_DETAIL_INLINE const char* NameInFlash(Cause cause) {
    uint8_t number = 0;
#define MOVENEXT_DETAIL_CAUSE(name, text)                           \
    if (static_cast<uint8_t>(cause) == number++) {                  \
        static const char kName[] MOVENEXT_DETAIL_IN_FLASH = #name; \
        return kName;                                               \
    }
    MOVENEXT_DETAIL_CAUSES(MOVENEXT_DETAIL_CAUSE)
#undef MOVENEXT_DETAIL_CAUSE
    return nullptr;
}

// Each '0' of a prefix stands for the next of four packed digits.
MOVENEXT_DETAIL_INLINE char FillIn(char byte, uint16_t& digits) {
    if (byte != '0') return byte;
    byte = static_cast<char>('0' | static_cast<uint8_t>(digits >> 8) >> 4);
    digits = static_cast<uint16_t>(digits << 4);
    return byte;
}

#if defined(__AVR__) && defined(UDR0) && !defined(USBCON)

// Straight to the UART: Serial would cost a sketch that does not use it a kilobyte, and needs interrupts.
// One loop for the prefix, the digits and the name is the least code.
[[noreturn]] MOVENEXT_DETAIL_NOINLINE inline void Report(const char* prefix, const char* name, uint16_t digits) {
    cli();
    if (UCSR0B == 0) UBRR0L = F_CPU / 16 / 9600 - 1;
    UCSR0B = _BV(TXEN0);
    for (const char* text = prefix;;) {
        const char byte = MOVENEXT_DETAIL_READ_FLASH(text++);
        if (byte == '\0') {
            name = Exchange(text, name) - 1;  // in the end, from one terminator to the other for ever
        } else {
            UDR0 = FillIn(byte, digits);
            while ((UCSR0A & _BV(UDRE0)) == 0) continue;
        }
    }
}

#elif !defined(__AVR__) || defined(USBCON) || defined(HAVE_HWSERIAL0)

// Again and again, since a monitor on USB may be opened long after.
[[noreturn]] inline void Report(const char* prefix, const char* name, uint16_t digits) {
    if (!Serial) Serial.begin(9600);
    for (;; delay(1000)) {
        uint16_t rest = digits;
        for (const char* text = prefix; text != nullptr; text = text == name ? nullptr : name) {
            for (const char* at = text; MOVENEXT_DETAIL_READ_FLASH(at) != '\0'; ++at) {
                Serial.write(FillIn(MOVENEXT_DETAIL_READ_FLASH(at), rest));
            }
        }
    }
}

#else

// The board has no serial port.
[[noreturn]] inline void Report(const char* /*prefix*/, const char* /*name*/, uint16_t /*digits*/) {
    MOVENEXT_DETAIL_TRAP();
}

#endif

// For a cause that is known only at run time, whose name would bring in all the names.
[[noreturn]] MOVENEXT_DETAIL_NOINLINE inline void ReportNumber(uint8_t cause) {
    static const char kPrefix[] MOVENEXT_DETAIL_IN_FLASH = "\nMoveNext cause 00";
    Report(kPrefix, kPrefix + sizeof kPrefix - 1, static_cast<uint16_t>((cause / 10U << 4 | cause % 10U) << 8));
}

[[noreturn]] MOVENEXT_DETAIL_INLINE void HaltAtLine(Cause cause, uint16_t line) {
    static const char kAtLine[] MOVENEXT_DETAIL_IN_FLASH = "\nMoveNext line 0000: ";
    if (InstalledFatalHandler() != nullptr) InstalledFatalHandler()(cause, nullptr);
    if (__builtin_constant_p(cause)) Report(kAtLine, NameInFlash(cause), line);
    ReportNumber(static_cast<uint8_t>(cause));
}

}  // namespace detail
}  // namespace movenext

#endif
