#include "unit.hpp"

#include <algorithm>

namespace lower {
namespace {

bool IsAboutAnInclusion(CXDiagnostic note) {
    return StartsWith(Take(clang_getDiagnosticSpelling(note)), "in file included from");
}

// Like the compiler, and unlike libclang, it points at the use of a macro rather than into its definition.
std::string Printed(CXDiagnostic diagnostic) {
    CXFile file = nullptr;
    unsigned line = 0;
    unsigned column = 0;
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, &column, nullptr);
    std::string text = file != nullptr ? Cat(Take(clang_getFileName(file)), ":", line, ":", column, ": ") : "";
    text += Take(clang_formatDiagnostic(diagnostic, 0));
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); ++i) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        if (!IsAboutAnInclusion(note)) text += "\n" + Printed(note);
    }
    return text;
}

// A build's flags may be another compiler's.
bool IsAboutAnUnknownFlag(const std::string& message) {
    return StartsWith(message, "unknown argument") || StartsWith(message, "unsupported option");
}

void ReadChildren(const Unit& unit, std::deque<Node>& tree, Node& parent) {
    ForEachChild(parent.cursor, [&](CXCursor cursor) {
        if (clang_isPreprocessing(cursor.kind) != 0) return;
        const std::optional<Range> range = unit.RangeOf(clang_getCursorExtent(cursor));
        if (!range && parent.parent == nullptr) return;
        Node& child = tree.emplace_back();
        child.cursor = cursor;
        child.kind = cursor.kind;
        child.range = range.value_or(Range{parent.range.begin, parent.range.begin});
        child.parent = &parent;
        parent.children.push_back(&child);
        ReadChildren(unit, tree, child);
    });
}

}  // namespace

Unit::Unit(const Command& command, const Overlay& overlay, Depth depth)
    : index_(clang_createIndex(0, 0), clang_disposeIndex) {
    std::vector<const char*> flags;
    flags.reserve(command.flags.size());
    for (const std::string& flag : command.flags) flags.push_back(flag.c_str());
    std::vector<CXUnsavedFile> texts;
    for (const auto& [path, text] : overlay) texts.push_back({path.c_str(), text.data(), text.size()});
    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord;
    if (depth != Depth::Whole) options |= CXTranslationUnit_Incomplete;
    if (depth == Depth::Macros) options |= CXTranslationUnit_SkipFunctionBodies;
    CXTranslationUnit unit = nullptr;
    if (clang_parseTranslationUnit2(index_.get(), command.file.c_str(), flags.data(), static_cast<int>(flags.size()),
                                    texts.data(), static_cast<unsigned>(texts.size()), options,
                                    &unit) != CXError_Success) {
        Fail(Cat("clang cannot parse '", command.file, "' with these flags: ", Join(command.flags, " ")));
    }
    unit_.reset(unit, clang_disposeTranslationUnit);
    subject_ = clang_getFile(unit, command.file.c_str());
}

std::vector<Inclusion> Unit::Inclusions() const {
    std::vector<Inclusion> all;
    ForEachChild(clang_getTranslationUnitCursor(Get()), [&](CXCursor cursor) {
        CXFile included = cursor.kind == CXCursor_InclusionDirective ? clang_getIncludedFile(cursor) : nullptr;
        if (included == nullptr || IsStandard(cursor)) return;
        CXFile by = nullptr;
        unsigned line = 0;
        clang_getFileLocation(clang_getCursorLocation(cursor), &by, &line, nullptr, nullptr);
        const bool is_system = clang_Location_isInSystemHeader(clang_getLocationForOffset(Get(), included, 0)) != 0;
        all.push_back({Take(clang_getFileName(by)), line, Take(clang_getFileName(included)), is_system});
    });
    return all;
}

bool Unit::Includes(const std::string& path) const {
    const Unit about = About(path);
    return about.subject_ != nullptr &&
           about.OffsetOf(clang_getLocationForOffset(Get(), about.subject_, 0)).has_value();
}

Unit Unit::About(const std::string& path) const {
    Unit about = *this;
    about.subject_ = clang_getFile(Get(), path.c_str());
    return about;
}

std::vector<CompileError> Unit::Errors() const {
    std::vector<CompileError> errors;
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(Get());
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const std::string message = Take(clang_getDiagnosticSpelling(diagnostic));
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error || IsAboutAnUnknownFlag(message)) continue;
        const std::optional<size_t> offset = OffsetOf(clang_getDiagnosticLocation(diagnostic));
        std::optional<size_t> origin = offset;
        CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
        for (unsigned note = 0; !origin && note < clang_getNumDiagnosticsInSet(notes); ++note) {
            CXDiagnostic each = clang_getDiagnosticInSet(notes, note);
            if (IsAboutAnInclusion(each)) continue;
            origin = OffsetOf(clang_getDiagnosticLocation(each));
        }
        errors.push_back({offset, origin, message, Printed(diagnostic)});
    }
    return errors;
}

std::optional<size_t> Unit::OffsetOf(CXSourceLocation location) const {
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, nullptr, nullptr, &offset);
    if (file == nullptr || clang_File_isEqual(file, subject_) == 0) return std::nullopt;
    return offset;
}

std::optional<Range> Unit::RangeOf(CXSourceRange range) const {
    const std::optional<size_t> begin = OffsetOf(clang_getRangeStart(range));
    if (!begin) return std::nullopt;
    return Range{*begin, std::max(*begin, OffsetOf(clang_getRangeEnd(range)).value_or(0))};
}

std::string Take(CXString text) {
    const char* characters = clang_getCString(text);
    std::string copy = characters != nullptr ? characters : "";
    clang_disposeString(text);
    return copy;
}

std::string NameOf(CXCursor cursor) { return Take(clang_getCursorSpelling(cursor)); }

bool IsStandard(CXCursor declaration) {
    return clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)) != 0;
}

// The children are gathered first, so that no exception passes through libclang.
void ForEachChild(CXCursor parent, const std::function<void(CXCursor)>& visit) {
    std::vector<CXCursor> children;
    const auto gather = [](CXCursor child, CXCursor /*parent*/, CXClientData gathered) {
        static_cast<std::vector<CXCursor>*>(gathered)->push_back(child);
        return CXChildVisit_Continue;
    };
    clang_visitChildren(parent, gather, &children);
    for (const CXCursor child : children) visit(child);
}

bool Node::IsClass() const {
    return kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl ||
           kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization;
}

bool Node::IsFunction() const {
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_FunctionTemplate ||
           kind == CXCursor_ConversionFunction || kind == CXCursor_Constructor || kind == CXCursor_Destructor ||
           kind == CXCursor_LambdaExpr;
}

std::deque<Node> ReadTree(const Unit& unit) {
    std::deque<Node> tree(1);
    tree.front().cursor = clang_getTranslationUnitCursor(unit.Get());
    ReadChildren(unit, tree, tree.front());
    return tree;
}

void Walk(const Node& node, const std::function<bool(const Node&)>& visit) {
    if (!visit(node)) return;
    for (const Node* child : node.children) Walk(*child, visit);
}

std::vector<const Node*> ExpressionsIn(const Node& node, Range range) {
    std::vector<const Node*> found;
    Walk(node, [&](const Node& below) {
        if (below.IsExpression() && range.Has(below.range.begin) && range.Has(below.range)) {
            found.push_back(&below);
            return false;
        }
        return below.range.begin < range.end;
    });
    return found;
}

const Node& Unwrapped(const Node& expression) {
    const bool wraps = expression.kind == CXCursor_UnexposedExpr || expression.kind == CXCursor_ParenExpr;
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): nodes live as long as their unit
    return wraps && expression.children.size() == 1 ? Unwrapped(*expression.children[0]) : expression;
}

std::optional<long long> ConstantOf(CXCursor expression) {
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (result == nullptr) return std::nullopt;
    std::optional<long long> value;
    if (clang_EvalResult_getKind(result) == CXEval_Int) value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return value;
}

}  // namespace lower
