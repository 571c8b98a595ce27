// Turns locals that cannot be hoisted into ones that can: structured bindings, and arrays of objects.
#ifndef MOVENEXT_LOWER_SIMPLIFY_HPP
#define MOVENEXT_LOWER_SIMPLIFY_HPP

#include "patch.hpp"

namespace lower {

// The patch keeps every line where it is. It is empty if there are none of those, and leaves out one that it cannot
// change.
Patch Simplify(const Program& program, const Coroutine& coroutine);

}  // namespace lower

#endif
