// Reads a recorded run, for the page.
#ifndef MOVENEXT_LOWER_TRACE_HPP
#define MOVENEXT_LOWER_TRACE_HPP

#include <nlohmann/json.hpp>

#include "page.hpp"

namespace lower {

using Json = nlohmann::json;

// Refuses a trace of another version of the files. A step in any other file is kept, with no coroutine, and is noted.
Json ReadTrace(const std::string& path, const std::vector<PageFile>& files, std::vector<std::string>& notes);

}  // namespace lower

#endif
