// All the changes that one coroutine needs, if it is written as in C#.
#ifndef MOVENEXT_LOWER_CONVERT_HPP
#define MOVENEXT_LOWER_CONVERT_HPP

#include "patch.hpp"

namespace lower {

// Empty if it needs none. Throws Unfixable.
Patch Convert(const Program& program, const Coroutine& coroutine, Reader reader);

}  // namespace lower

#endif
