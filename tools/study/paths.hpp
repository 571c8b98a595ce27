// Telling files apart by the ends of their paths, which is all that stays when a program is built elsewhere.
#ifndef MOVENEXT_LOWER_PATHS_HPP
#define MOVENEXT_LOWER_PATHS_HPP

#include <string>
#include <vector>

namespace lower {

// The fewest last parts of `path` that no other of `all` ends with.
std::string ShortestName(const std::string& path, const std::vector<std::string>& all);

// For each of `recorded`, which are values of __FILE__, the indices of those `paths` that it may mean.
std::vector<std::vector<size_t>> MatchFiles(const std::vector<std::string>& recorded,
                                            const std::vector<std::string>& paths);

}  // namespace lower

#endif
