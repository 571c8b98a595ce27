// The parts of a body's statements, and where its jumps go.
#ifndef MOVENEXT_LOWER_STATEMENTS_HPP
#define MOVENEXT_LOWER_STATEMENTS_HPP

#include "program.hpp"

namespace lower {

struct TryParts {
    explicit TryParts(const Node& statement);

    const Node* attempt = nullptr;
    std::vector<const Node*> handlers;  // catch statements
    const Node* finally = nullptr;
};

// The block of a CO_USING, or the statement that a CO_FOREACH repeats.
const Node& PartOf(const Node& region);

// The Foreach of a CO_FOREACH, or the object of a CO_USING.
CXType TypeHeldBy(const Node& region);

bool IsLoop(const Node& node);
bool IsJump(const Node& node);

// A break, continue or goto in a body.
struct Jump {
    Jump(const Coroutine& coroutine, const Node& statement);

    size_t regions_left = 0;
    std::string misuse;  // why the library refuses it at run time, if it does
};

// With the semicolon, which clang leaves out of most statements.
size_t EndOf(const Code& code, const Node& statement);

}  // namespace lower

#endif
