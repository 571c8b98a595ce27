// The compiler flags for a file: from the command line, and from a compile_commands.json.
#ifndef MOVENEXT_LOWER_COMMANDS_HPP
#define MOVENEXT_LOWER_COMMANDS_HPP

#include "unit.hpp"

namespace lower {

// Without the wrappers that hand a flag to one part of the compiler.
std::vector<std::string> SpelledOut(const std::vector<std::string>& flags);
// A compiler's command, with the flags that make clang read the file as that compiler does.
Command ForParsing(Command command);

bool IsSource(const std::string& path);
bool IsDatabase(const std::string& path);
bool IsSameFile(const std::string& first, const std::string& second);

// For each of `files`, or for each file of the database if there are none. `database` may be empty.
std::vector<Command> CommandsFor(const std::vector<std::string>& files, const std::string& database,
                                 const std::vector<std::string>& flags);

}  // namespace lower

#endif
