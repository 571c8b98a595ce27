// The flags that make clang see a file as a cross compiler does.
#ifndef MOVENEXT_LOWER_TARGET_HPP
#define MOVENEXT_LOWER_TARGET_HPP

#include "text.hpp"

namespace lower {

// For a compiler that is named after its target, as avr-g++ is: that target and the compiler's headers.
// `flags` are its own, which may choose among the headers.
std::vector<std::string> FlagsForCompiler(const std::string& compiler, const std::vector<std::string>& flags);

// What g++ assumes for the target that `flags` name, and clang does not.
std::vector<std::string> DefaultsForTarget(const std::vector<std::string>& flags);

}  // namespace lower

#endif
