// The files of one translation unit that have coroutines, read together.
#ifndef MOVENEXT_LOWER_SOURCES_HPP
#define MOVENEXT_LOWER_SOURCES_HPP

#include <deque>
#include <string>
#include <vector>

#include "program.hpp"

namespace lower {

// It cannot be copied, since its programs refer to its files.
struct Sources {
    // The command's own file comes first, then the headers with coroutines, then those of `also` that it includes.
    // Each has its text in `texts`, or else on the disk.
    Sources(const Command& command, const Overlay& texts, Program::Purpose purpose,
            const std::vector<std::string>& also = {});

    std::deque<SourceFile> files;
    std::deque<Program> programs;  // one for each file
};

}  // namespace lower

#endif
