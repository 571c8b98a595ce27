// Makes the files of a translation unit, whose coroutines are written as in C#, into ones that compile.
#ifndef MOVENEXT_LOWER_FIX_HPP
#define MOVENEXT_LOWER_FIX_HPP

#include <string>
#include <vector>

#include "common/unit.hpp"
#include "patch.hpp"

namespace lower {

struct FixedFile {
    std::string path;
    std::string old_bytes;
    std::string bytes;  // without the changes of the coroutines that are refused
    size_t coroutines = 0;
    size_t fixed = 0;                // how many coroutines have changed
    std::set<std::string> includes;  // for the compiler: headers that must come before `bytes`
};

struct Fixing {
    std::vector<FixedFile> files;       // the command's own first, and then the headers with coroutines
    std::vector<std::string> refusals;  // why each of the other coroutines is left as it is, and other mistakes
    std::vector<std::string> errors;    // what else keeps the new files from compiling
    bool compiles = false;
};

// For --fix. The result is compiled and checked, and a coroutine whose new form is wrong is put back.
Fixing FixForPerson(const Command& command);

// For --hoist. The result is only checked, with the calls in `callers` too. `texts` stand in for files.
Fixing FixForCompiler(const Command& command, const Overlay& texts, const std::vector<std::string>& callers);

}  // namespace lower

#endif
