// Whole files, named in UTF-8.
#ifndef MOVENEXT_SAVE_FILE_HPP
#define MOVENEXT_SAVE_FILE_HPP

#include <cstddef>
#include <string>

namespace movenext {
namespace detail {

// Stops soon after `limit` bytes, so that the caller can tell that there are more.
std::string ReadWholeFile(const std::string& path, std::size_t limit);

// At every moment `path` holds all of its old text or all of the new.
void ReplaceWholeFile(const std::string& path, const std::string& text);

}  // namespace detail
}  // namespace movenext

#endif
