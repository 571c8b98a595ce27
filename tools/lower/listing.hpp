// The lowered text, formatted, with the lines that belong to each class and each state.
#ifndef MOVENEXT_LOWER_LISTING_HPP
#define MOVENEXT_LOWER_LISTING_HPP

#include "common/program.hpp"

namespace lower {

// Brackets part of a draft, so that it can be found again after formatting. A coroutine is known by its offset.
std::string Mark(size_t coroutine, int state, const std::string& text);

// Without the mark that it may begin with.
std::string Unmarked(const std::string& text);

struct Listing {
    struct Span {
        size_t coroutine;
        int state;
        size_t first_line;
        size_t last_line;
    };

    // Formats the classes, and leaves the rest of the file as it is.
    explicit Listing(const std::string& draft);

    std::string text;
    std::vector<Span> spans;
};

}  // namespace lower

#endif
