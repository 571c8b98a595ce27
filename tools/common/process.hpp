// Running another program.
#ifndef MOVENEXT_LOWER_PROCESS_HPP
#define MOVENEXT_LOWER_PROCESS_HPP

#include "text.hpp"

namespace lower {

struct ProcessResult {
    int status;  // -1 if a signal ended it
    std::string output;
    std::string errors;
};

// The first word is looked for on the PATH. Stops the run if it cannot be started.
ProcessResult RunProcess(std::vector<std::string> words, const std::string& input = "");
// The same with this program's own input and output. Gives the exit status.
int RunInForeground(std::vector<std::string> words);

}  // namespace lower

#endif
