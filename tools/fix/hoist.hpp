// Moves the locals that cross a yield to their homes, and turns each range-for that yields into a CO_FOREACH.
#ifndef MOVENEXT_LOWER_HOIST_HPP
#define MOVENEXT_LOWER_HOIST_HPP

#include "check/survey.hpp"
#include "patch.hpp"

namespace lower {

// Returns the entries to add to the list: the names that it has declared above CO_BEGIN, and slots.
std::vector<std::string> Hoist(const Program& program, const Coroutine& coroutine, const Survey& survey, Patch& patch);

// `decltype(name)` is a reference once the name is a field, so a coroutine that has one is refused.
void RequireNoDecltypeOf(const Code& code, const std::vector<const Node*>& uses);

}  // namespace lower

#endif
