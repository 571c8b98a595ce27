// --hoist: stands before a compiler's command, as ccache does. It writes a hoisted copy of each file that needs one,
// and has the compiler read the copies under the names and line numbers of the originals.
#ifndef MOVENEXT_LOWER_LAUNCHER_HPP
#define MOVENEXT_LOWER_LAUNCHER_HPP

#include <string>
#include <vector>

namespace lower {

// Gives the exit status. `tool` is the path of this program, and the copies go below `folder`.
int CompileHoisted(const std::string& tool, const std::string& folder, std::vector<std::string> command);

}  // namespace lower

#endif
