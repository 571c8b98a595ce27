// The fields of each machine as the macros build it, with their types and sizes.
#ifndef MOVENEXT_LOWER_LAYOUT_HPP
#define MOVENEXT_LOWER_LAYOUT_HPP

#include "common/program.hpp"

namespace lower {

// A template has a layout for each of the instances that the file names.
std::string Layouts(const Program& program, const Unit& original);

}  // namespace lower

#endif
