// One class while it is being written: what the writers of its fields and of its statements share.
#ifndef MOVENEXT_LOWER_DRAFT_HPP
#define MOVENEXT_LOWER_DRAFT_HPP

#include "common/program.hpp"

namespace lower {

// The identifiers that some code uses, in its own text or in that of its macros.
std::set<std::string> NamesIn(const Code& code, const Node& node);

struct Draft {
    // A field that the list does not have.
    struct Hidden {
        std::string type;
        std::string name;
        std::string purpose;
        const Use* region = nullptr;
    };

    Draft(const Program& its_program, const Coroutine& its_coroutine, Rewriter& its_rewriter, std::string library);

    // A name that nothing in the coroutine has.
    std::string Fresh(const std::string& wanted);

    const Program& program;
    const Code& code;
    const Coroutine& coroutine;
    Rewriter& rewriter;
    std::set<std::string> taken;

    // As they are spelled here.
    std::string lowered, state, current, self, disposing, leaving, thrown, inner;
    std::string features;
    std::string this_outside = "this";  // in a lambda of another coroutine, it is that one's `self`

    std::vector<Hidden> hidden;
    std::vector<Hidden> of_handlers;  // what a catch or finally block that waits would otherwise keep in locals
    std::vector<int> states_in_regions;
    std::vector<int> states_in_finally, states_in_catch;  // the second leaves out the first
    [[nodiscard]] bool WaitsInHandlers() const { return !states_in_finally.empty() || !states_in_catch.empty(); }
    bool delegates = false;
    bool self_is_captured = false;
};

// Reaches `this` and its members through the field `self`.
void RewriteThis(Draft& draft, std::map<const Coroutine*, Draft>& all);

// Rewrites the macros of the body in place, and returns the cases of MoveNext()'s switch.
std::string RewriteStatements(Draft& draft);

// Replaces everything from CO_BEGIN to CO_END.
void WriteClass(Draft& draft);

// True if the block itself declares the name.
bool Declares(const Node& block, const std::string& name);

}  // namespace lower

#endif
