// The changes that --fix makes to one coroutine. They are given by token, and kept by their place in the user's file.
#ifndef MOVENEXT_LOWER_PATCH_HPP
#define MOVENEXT_LOWER_PATCH_HPP

#include "common/program.hpp"

namespace lower {

// Thrown to leave a coroutine as it is.
struct Unfixable {
    size_t offset;  // in the code
    std::string cause;
};

// Who reads the changed file: a person, who keeps it, or only the compiler, which must find each line where it was.
enum class Reader : std::uint8_t { Person, Compiler };

class Patch {
public:
    Patch(const Program& program, const Coroutine& coroutine, Reader its_reader);

    // "CO_TRY" as the coroutine would spell it, which may be "MOVENEXT_TRY".
    [[nodiscard]] std::string Macro(const std::string& name) const;

    // Comments among the tokens are kept.
    void Replace(Argument tokens, const std::string& text);
    // The same, and the blanks after the tokens go too.
    void ReplaceWithPrefix(Argument tokens, const std::string& text);
    // Takes a statement's line with it, if nothing else is there.
    void Remove(Argument tokens);
    void InsertAfter(size_t token, const std::string& text);
    // On a line of its own if the token ends one, with the indentation of the line where `model` is.
    void InsertLineAfter(size_t token, const std::string& text, size_t model);
    // On a line of its own if the token starts one, with the indentation of the line where `model` is.
    void InsertBefore(size_t token, const std::string& text, size_t model);

    // A variable that an #if hides from clang, or that a #define names, cannot be renamed.
    [[nodiscard]] bool DirectiveNames(Range range, const std::string& name) const;

    std::vector<Replacement> replacements;  // in no order
    std::set<std::string> includes;         // standard headers that the new text needs
    Reader reader;

private:
    [[nodiscard]] Range Written(size_t token) const;
    [[nodiscard]] Range Expansion(size_t token, size_t neighbour) const;
    [[nodiscard]] Range Indentation(size_t offset) const;
    [[nodiscard]] std::string Line(const std::string& text, size_t model) const;

    const Code& code_;
    const std::string& text_;
    bool long_names_;
};

}  // namespace lower

#endif
