// Checks for a target that has no room for doctest.
#ifndef MOVENEXT_TESTS_FIRMWARE_CHECKS_HPP
#define MOVENEXT_TESTS_FIRMWARE_CHECKS_HPP

#include <stddef.h>  // NOLINT(modernize-deprecated-headers): AVR has no <cstddef>
#include <string.h>  // NOLINT(modernize-deprecated-headers): AVR has no <cstring>

#include <movenext/iterators.hpp>

#include "../../examples/firmware/cortex_m/board.h"

namespace checks {

inline void Check(bool holds, uint32_t line) {
    if (holds) return;
    Print("failed at line ");
    PrintNumber(line);
    Print("\n");
    Exit(1);
}

// Letters in the order in which they were said.
class Log {
public:
    void operator()(char letter) {
        if (length_ < sizeof letters_ - 1) letters_[length_++] = letter;
    }
    // Compares the letters, and forgets them.
    bool Was(const char* expected) {
        letters_[movenext::detail::Exchange(length_, 0U)] = '\0';
        if (strcmp(letters_, expected) == 0) return true;
        Print(letters_);
        Print(" was said\n");
        return false;
    }
    bool EndedWith(const char* expected) {
        const size_t count = strlen(expected);
        const unsigned length = movenext::detail::Exchange(length_, 0U);
        return length >= count && memcmp(letters_ + length - count, expected, count) == 0;
    }

private:
    char letters_[64] = {};
    unsigned length_ = 0;
};

}  // namespace checks

#define CHECK(...) ::checks::Check(static_cast<bool>(__VA_ARGS__), __LINE__)

#endif
