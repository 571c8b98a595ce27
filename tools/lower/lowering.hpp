// Rewrites each coroutine of a file as a class.
#ifndef MOVENEXT_LOWER_LOWERING_HPP
#define MOVENEXT_LOWER_LOWERING_HPP

#include "common/program.hpp"
#include "listing.hpp"

namespace lower {

struct Lowering {
    Listing listing;
    std::vector<std::string> refusals;  // a diagnostic for each coroutine that was left as it is
    // The names of each class's own `state` and `current`, by the offset of its CO_BEGIN.
    std::map<size_t, std::pair<std::string, std::string>> own_names;
};

// Stops, rather than give a text that does not compile.
Lowering Lower(const Command& command, const Program& program);

}  // namespace lower

#endif
