// Finds mistakes in the text of a CO_CALL that its types do not show. C++11 has no loops at compile time, so each
// function calls itself for the rest of the text, and gives up before a compiler's limit of depth.
#ifndef MOVENEXT_RESUMABLE_CALL_TEXT_HPP
#define MOVENEXT_RESUMABLE_CALL_TEXT_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

constexpr int kLongestCallText = 400;

constexpr bool EndsAt(const char* text, int at) { return at >= kLongestCallText || text[at] == '\0'; }
constexpr bool IsIdentifierChar(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

// Whether the expression is only a name.
constexpr bool IsName(const char* text, int at = 0) {
    return EndsAt(text, at) || ((IsIdentifierChar(text[at]) || text[at] == ':') && IsName(text, at + 1));
}

// Whether it holds `++`, `--` or an assignment.
constexpr bool HasSideEffect(const char* text, int at = 0) {
    return !EndsAt(text, at) &&
           (text[at + 1] == '=' && (text[at] == '=' || text[at] == '!' || text[at] == '<' || text[at] == '>')
                ? HasSideEffect(text, at + 2)
                : text[at] == '=' || ((text[at] == '+' || text[at] == '-') && text[at + 1] == text[at]) ||
                      HasSideEffect(text, at + 1));
}

template <bool SideEffect, bool Name>
struct ChildText {
    static_assert(!SideEffect,
                  "the expression for a child is evaluated in every step, so it cannot hold ++, -- or an assignment: "
                  "write that as a statement of its own");
    static constexpr bool kIsName = Name;
};

// Whether `text` begins with the child's expression, which ends at a comma, and goes on into that child.
constexpr bool NamesMemberOf(const char* child, const char* text) {
    return *child == ',' ? *text == '.' || (text[0] == '-' && text[1] == '>')
                         : *child != '\0' && *child == *text && NamesMemberOf(child + 1, text + 1);
}

// In "child, first, second", a bit for each argument that names a part of the child. The lowest is the child's own.
constexpr uint32_t ArgumentsInChild(const char* text, int at = 0, uint32_t bit = 1, int depth = 0, char quote = '\0') {
    return EndsAt(text, at) ? 0
           : quote != '\0'
               ? ArgumentsInChild(text, at + (text[at] == '\\' ? 2 : 1), bit, depth, text[at] == quote ? '\0' : quote)
               : (bit != 1 && !IsIdentifierChar(text[at - 1]) && text[at - 1] != '.' &&
                          NamesMemberOf(*text == '*' ? text + 1 : text, text + at)
                      ? bit
                      : 0) |
                     ArgumentsInChild(text, at + 1, text[at] == ',' && depth == 0 ? bit << 1U : bit,
                                      depth + int{text[at] == '(' || text[at] == '[' || text[at] == '{'} -
                                          int{text[at] == ')' || text[at] == ']' || text[at] == '}'},
                                      text[at] == '"' || text[at] == '\'' ? text[at] : '\0');
}

}  // namespace detail
}  // namespace movenext

#endif
