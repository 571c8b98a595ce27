// The sketch is the file with each macro in a body replaced by the plain statement that it imitates: a loop for
// CO_FOREACH, a switch for CO_SWITCH. Its syntax tree has the shape that the user sees, and every type.
#ifndef MOVENEXT_LOWER_SKETCH_HPP
#define MOVENEXT_LOWER_SKETCH_HPP

#include "code.hpp"

namespace lower {

// One of our macros, where it is used.
struct Use {
    [[nodiscard]] bool Begins() const { return lower::Begins(keyword); }
    [[nodiscard]] bool Yields() const {
        return keyword == Keyword::Yield || keyword == Keyword::YieldFrom || keyword == Keyword::Call;
    }
    [[nodiscard]] bool IsUsing() const {
        return keyword == Keyword::Using || keyword == Keyword::UsingIn || keyword == Keyword::UsingAuto;
    }
    [[nodiscard]] bool IsForeach() const { return keyword == Keyword::Foreach || keyword == Keyword::ForeachIn; }
    [[nodiscard]] bool IsRegion() const { return keyword == Keyword::Try || IsUsing() || IsForeach(); }

    // The arguments that come after the types and names: an expression, or those of a constructor.
    [[nodiscard]] Argument Operand() const;
    // Of the variable that a CO_USING, CO_FOREACH, CO_LOCAL or CO_SLOT declares.
    [[nodiscard]] Argument Name() const { return arguments[NamesFirst() ? 0 : 1]; }
    [[nodiscard]] bool NamesFirst() const { return keyword == Keyword::Foreach || keyword == Keyword::UsingAuto; }

    Keyword keyword = Keyword::None;
    bool has_text = false;  // it is kYieldWithText
    size_t token = 0;
    Range range;
    std::vector<Argument> arguments;
    int number = 0;  // of a yield, a region or a CO_BREAK; a yield's is its state
};

Use UseAt(const Code& code, size_t token);

// A type as a macro's argument, without the parentheses that guard its commas.
Argument Unguarded(const Code& code, Argument type);

// The entries of a CO_BEGIN's list.
std::vector<Argument> ListOf(const Use& begin);

// The variable that a bare name or a CO_REF takes from above CO_BEGIN, or nothing for another entry.
std::string VariableTaken(const Code& code, Argument entry);

// A body that is written as in C# need not compile, so its sketch is a plain lambda that sees all of its function.
struct NaturalForm {
    std::set<size_t> valued_returns;  // the offsets of each `return` with a value, which that lambda would refuse
};

struct Sketch {
    Sketch(const Code& code, const std::optional<NaturalForm>& natural);

    std::deque<Use> uses;  // in order, without the entries of lists
    DerivedText text;      // from the code's
    // By offset in the text:
    std::map<size_t, Use*> statements;
    std::map<size_t, Use*> counters;
};

// In a sketch, CO_BEGIN and CO_END stay, as in
//
//     { (void)listed; ... } CO_BEGIN(...) { (void)movenext_base; using T = MoveNextYielded; { body } } CO_END
//
// or, in the natural form,
//
//     { (void)listed; ... } [&] { each CO_LOCAL; do { the same } while (false); }; CO_BEGIN(T) CO_END
//
// and the statements of the other macros have these children:
//
//     CO_YIELD, CO_YIELD_FROM, CO_BREAK, CO_CALL, CO_RETURN   a do statement
//     CO_TRY       { number; { part } try {} catch (...) { part } ... { finally } }
//     CO_USING     { type; variable; number; { part } }
//     CO_FOREACH   for (pointer to the Foreach;;) for (variable;;) part

}  // namespace lower

#endif
