// Where a local that crosses a yield is to live, so that it is built and destroyed when it was before.
#ifndef MOVENEXT_LOWER_HOMES_HPP
#define MOVENEXT_LOWER_HOMES_HPP

#include "check/survey.hpp"
#include "declarator.hpp"

namespace lower {

struct Home {
    enum class Kind : std::uint8_t {
        Field,    // plain data: a listed variable, which the declaration now assigns
        Array,    // the same, assigned element by element
        Pointer,  // a reference: a listed pointer
        Using,    // any other object: a CO_USING to the end of its scope
        Static    // a constant: it stays where it is
    };

    Kind kind;
    std::string type;         // empty for a CO_USING whose type must come from its value
    bool is_pointer = false;  // it stands for a reference
};

class Homes {
public:
    Homes(const Program& program, const Coroutine& coroutine, const Survey& survey)
        : program_(program), coroutine_(coroutine), survey_(survey) {}

    // These throw Unfixable.
    [[nodiscard]] Home For(const Declarator& declarator, bool may_be_static) const;
    [[nodiscard]] Home InUsing(const Declarator& declarator) const;

    // True if the variable of a range-for can be CO_FOREACH's own, which is a reference to the element.
    [[nodiscard]] bool CanBeTheElement(const Node& loop) const;

    [[nodiscard]] bool IsConstant(const Declarator& declarator) const;
    // True for an array that can be a field.
    [[nodiscard]] bool CanBeAssigned(const Declarator& array) const;

private:
    [[nodiscard]] Home ForReference(const Node& variable, const TypeText& text) const;

    const Program& program_;
    const Coroutine& coroutine_;
    const Survey& survey_;
};

// Without the copies that the compiler may elide.
const Node& WithoutCopies(const Node& wrapped);

// True if the expression makes an object, and false if it may name one.
bool IsTemporary(const Node& expression);

// True if it holds nothing but literals and constants.
bool IsLiteral(const Node& expression);

// The lambda that a variable is initialised with, or null.
const Node* LambdaOf(const Node& variable);

}  // namespace lower

#endif
