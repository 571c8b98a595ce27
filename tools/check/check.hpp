// The mistakes that compile.
#ifndef MOVENEXT_LOWER_CHECK_HPP
#define MOVENEXT_LOWER_CHECK_HPP

#include "common/program.hpp"

namespace lower {

struct Finding {
    size_t offset;
    std::string rule;
    std::string message;
    bool is_note = false;               // advice on code that is right
    const Coroutine* callee = nullptr;  // for a mistake in a call
};

// In the order of the file. `all` has the program, and those whose coroutines it may call.
std::vector<Finding> Check(const Program& program, const std::deque<Program>& all);

// True for what keeps a body that is written as in C# from compiling, which --fix would mend.
inline bool IsAboutNaturalForm(const Finding& finding) {
    return IsOneOf(finding.rule, {"crossing-local", "wrong-list", "plain-statement"});
}

// Its parts: which values live across a yield, and what points at something that is gone.
void CheckLiveness(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings);
void CheckBorrows(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings);
void CheckEarlyReads(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings);
void CheckArguments(const Program& program, const std::deque<Program>& all, std::vector<Finding>& findings);

// A variable or parameter that lives on the stack.
bool IsAutomatic(CXCursor variable);

// Null if the variable has none.
const Node* InitialiserOf(const Node& variable);

// Its declaration runs no code, so C++ lets a jump pass it.
bool IsUninitialised(const Node& variable);

}  // namespace lower

#endif
