// libclang: a parsed translation unit, and its syntax tree in a form that can be walked in any direction.
#ifndef MOVENEXT_LOWER_UNIT_HPP
#define MOVENEXT_LOWER_UNIT_HPP

#include <clang-c/Index.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "text.hpp"

namespace lower {

struct Command {
    std::string file;
    std::vector<std::string> flags;
    std::string compiler;  // if a compile_commands.json names one
};

struct CompileError {
    std::optional<size_t> offset;  // in the subject
    std::optional<size_t> origin;  // the same or, for an error inside a template, the first place that a note names
    std::string message;
    std::string printed;  // as clang prints it, with its notes
};

struct Inclusion {
    std::string by;
    size_t line;
    std::string path;
    bool is_system;
};

// Texts that clang is to read in place of files, by path.
using Overlay = std::map<std::string, std::string>;

// The subject is the file under study: the command's own file, or one that it includes.
class Unit {
public:
    // How much of its work clang may leave out.
    enum class Depth : std::uint8_t { Macros, Bodies, Whole };  // only Whole instantiates every template

    Unit(const Command& command, const Overlay& overlay, Depth depth);
    Unit(const Command& command, const std::string& subject_path, const std::string& subject_text)
        : Unit(Unit(command, {{subject_path, subject_text}}, Depth::Whole).About(subject_path)) {}

    // The file that each #include has opened, by the including file and its line.
    [[nodiscard]] std::vector<Inclusion> Inclusions() const;
    [[nodiscard]] bool Includes(const std::string& path) const;
    // The same parse, with another subject.
    [[nodiscard]] Unit About(const std::string& path) const;

    [[nodiscard]] CXTranslationUnit Get() const { return unit_.get(); }
    [[nodiscard]] CXFile Subject() const { return subject_; }
    [[nodiscard]] std::vector<CompileError> Errors() const;

    // A macro's argument counts where it is written, and its own text where it is used.
    [[nodiscard]] std::optional<size_t> OffsetOf(CXSourceLocation location) const;
    [[nodiscard]] std::optional<Range> RangeOf(CXSourceRange range) const;

private:
    std::shared_ptr<void> index_;
    std::shared_ptr<CXTranslationUnitImpl> unit_;
    CXFile subject_ = nullptr;
};

std::string Take(CXString text);
std::string NameOf(CXCursor cursor);
// Declared in a system header, as the standard library and MoveNext are.
bool IsStandard(CXCursor declaration);
void ForEachChild(CXCursor parent, const std::function<void(CXCursor)>& visit);

struct Use;

struct Node {
    [[nodiscard]] std::string Name() const { return NameOf(cursor); }
    [[nodiscard]] CXType Type() const { return clang_getCanonicalType(clang_getCursorType(cursor)); }
    [[nodiscard]] CXCursor Referenced() const { return clang_getCursorReferenced(cursor); }
    [[nodiscard]] bool IsExpression() const { return clang_isExpression(kind) != 0; }
    [[nodiscard]] bool IsClass() const;
    [[nodiscard]] bool IsFunction() const;  // or a lambda

    CXCursor cursor = clang_getNullCursor();
    CXCursorKind kind = CXCursor_TranslationUnit;
    Range range;
    const Node* parent = nullptr;
    std::vector<const Node*> children;
    const Use* use = nullptr;  // the MoveNext macro that this statement stands for
};

// The subject's declarations. The first node is the root, and a parent comes before its children.
std::deque<Node> ReadTree(const Unit& unit);

// Goes below a node if `visit` returns true for it.
void Walk(const Node& node, const std::function<bool(const Node&)>& visit);

// The largest expressions below `node` that lie in `range`.
std::vector<const Node*> ExpressionsIn(const Node& node, Range range);

// Without its parentheses and implicit conversions.
const Node& Unwrapped(const Node& expression);

std::optional<long long> ConstantOf(CXCursor expression);

}  // namespace lower

#endif
