// A local's declaration as tokens, and its type as text that can stand somewhere else.
#ifndef MOVENEXT_LOWER_DECLARATOR_HPP
#define MOVENEXT_LOWER_DECLARATOR_HPP

#include "common/program.hpp"

namespace lower {

// One variable's part of a declaration: `const int* p = &x` or, after a comma, `*q(&y)`.
struct Declarator {
    enum class Form : std::uint8_t { None, Equals, Parentheses, Braces };  // `= {1}` is Braces

    // `first` is the token after the previous variable's comma, or else the declaration's own first.
    Declarator(const Program& program, const Node& its_variable, size_t its_first);

    const Node* variable;
    size_t first;
    size_t name;
    Form form = Form::None;
    Argument value;  // with its braces, but without its parentheses
    size_t end;      // the comma, semicolon, colon or parenthesis after it
};

// The type of a variable, or of what it refers to, without const.
struct TypeText {
    TypeText(const Program& program, const Coroutine& coroutine, const Node& variable);

    CXType type;          // canonical, and with its const
    std::string in_body;  // empty if it has no name
    std::string above;    // for a declaration above CO_BEGIN; empty if it has no name there
};

// True if the variable's type, as it is written, may need something that the body declares.
bool IsSpelledForTheBody(const Program& program, const Coroutine& coroutine, const Node& variable);

// A lambda's signature as std::function takes it, or nothing for a generic one.
std::optional<std::string> SignatureOf(const Node& lambda);

}  // namespace lower

#endif
