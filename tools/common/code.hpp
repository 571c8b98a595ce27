// A file's tokens, after the user's macros that hide one of ours have been written out.
#ifndef MOVENEXT_LOWER_CODE_HPP
#define MOVENEXT_LOWER_CODE_HPP

#include <cstdint>
#include <set>

#include "unit.hpp"

namespace lower {

// The macros that the tool knows. Any other, such as CO_WAIT_UNTIL, is written out in terms of these.
enum class Keyword : std::uint8_t {
    None,
    Begin,
    BeginWith,
    End,
    Ref,
    Local,
    Slot,
    Yield,
    YieldFrom,
    Break,
    Try,
    Catch,
    Finally,
    EndTry,
    Using,
    UsingIn,
    UsingAuto,
    EndUsing,
    Foreach,
    ForeachIn,
    Switch,
    Case,
    Default,
    // Those of a Resumable, which only a check reads.
    BeginStep,
    Call,
    Lock,  // the try that a CO_LOCK ends with
    Return
};

inline bool Begins(Keyword keyword) {
    return keyword == Keyword::Begin || keyword == Keyword::BeginWith || keyword == Keyword::BeginStep;
}

// The yield in the library's own macros, such as CO_WAIT_UNTIL: (state, text for a save, value).
constexpr std::string_view kYieldWithText = "MOVENEXT_DETAIL_YIELD";

struct Token {
    std::string text;
    Range range;
    std::optional<size_t> in_file;  // where it is written, unless that is in a macro's definition
    std::string comments;           // those between it and the token before
    bool after_space = false;
    bool is_identifier = false;
    bool is_macro = false;
    Keyword keyword = Keyword::None;
};

// The tokens from `first` to just before `last`.
struct Argument {
    size_t first = 0;
    size_t last = 0;
};

// Splits as the preprocessor does. Empty unless `open` is a parenthesis that is closed.
std::vector<Argument> SplitArguments(const std::vector<Token>& tokens, size_t open);

struct Code {
    // The first token that starts at or after `offset`. The last token of all is empty.
    [[nodiscard]] size_t IndexAt(size_t offset) const;
    [[nodiscard]] const Token& TokenAt(size_t offset) const { return tokens[IndexAt(offset)]; }
    // With the comments at either end.
    [[nodiscard]] Range RangeOf(Argument argument) const;
    // Without comments.
    [[nodiscard]] std::string TextOf(Argument argument) const;
    [[nodiscard]] std::string CommentsIn(Argument argument) const;

    // The bracket that closes the one at `open`.
    [[nodiscard]] size_t Closing(size_t open) const;
    // After the last #include that stands outside all braces and before `offset`.
    [[nodiscard]] size_t PlaceForInclude(size_t offset) const;

    DerivedText text;           // from the file's
    std::vector<Token> tokens;  // only those that are compiled
    std::vector<Range> includes;
    std::vector<Range> spent_definitions;  // of the macros that were written out because they hide one of ours
    bool has_exceptions = true;
    bool has_std = true;
    bool is_freestanding = false;
};

// `also` names further macros to write out. A Resumable is a class already, so only a check `reads_steps`.
Code ReadCode(const Unit& unit, const SourceFile& file, const std::set<std::string>& also, bool reads_steps);

// The included files that use our macros, other than the library's own and the system's.
std::vector<std::string> HeadersWithCoroutines(const Unit& unit);

}  // namespace lower

#endif
