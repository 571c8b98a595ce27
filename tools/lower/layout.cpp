#include "layout.hpp"

#include <algorithm>

#include "common/statements.hpp"
#include "common/types.hpp"

namespace lower {
namespace {

struct Row {
    std::string name;
    std::string type;
    long long bytes;  // negative if unknown
};

struct Instance {
    std::string function;  // empty unless it is a template's
    CXType machine;
};

std::string ShortName(CXType type) {
    return IsClosure(type) ? "a lambda" : Abridge(ReplaceAll(Describe(type), "movenext::", ""), 72);
}

// "Tree<int>::Walk" or "Once<char>"
std::string InstanceName(CXCursor function) {
    std::vector<std::string> arguments;
    for (unsigned i = 0; static_cast<int>(i) < clang_Cursor_getNumTemplateArguments(function); ++i) {
        const CXTemplateArgumentKind kind = clang_Cursor_getTemplateArgumentKind(function, i);
        arguments.push_back(
            kind == CXTemplateArgumentKind_Type       ? ShortName(clang_Cursor_getTemplateArgumentType(function, i))
            : kind == CXTemplateArgumentKind_Integral ? Cat(clang_Cursor_getTemplateArgumentValue(function, i))
                                                      : "...");
    }
    const CXType owner = clang_getCursorType(clang_getCursorSemanticParent(function));
    return Cat(function.kind == CXCursor_CXXMethod ? ShortName(owner) + "::" : "", NameOf(function),
               arguments.empty() ? "" : "<" + Join(arguments, ", ") + ">");
}

// Finds the types that CO_BEGIN ... CO_END has, by the offset of the CO_BEGIN.
class MachineFinder {
public:
    explicit MachineFinder(const Unit& unit) : unit_(unit) {
        ForEachChild(clang_getTranslationUnitCursor(unit.Get()), [this](CXCursor cursor) {
            if (unit_.OffsetOf(clang_getCursorLocation(cursor))) Search(cursor, "");
        });
    }

    std::map<size_t, std::vector<Instance>> found;

private:
    void Search(CXCursor cursor, const std::string& function) {
        if (cursor.kind == CXCursor_CallExpr && NameOf(cursor) == "operator<<") {
            const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
            const std::optional<Range> range = unit_.RangeOf(clang_getCursorExtent(cursor));
            if (range && ClassName(type) == "movenext::detail::Machine")
                found[range->begin].push_back({function, type});
        }
        if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr) FollowToInstance(cursor);
        ForEachChild(cursor, [&](CXCursor child) { Search(child, function); });
    }

    void FollowToInstance(CXCursor reference) {
        const CXCursor callee = clang_getCursorDefinition(reference);
        const bool is_function = callee.kind == CXCursor_FunctionDecl || callee.kind == CXCursor_CXXMethod;
        if (!is_function || clang_Cursor_isNull(clang_getSpecializedCursorTemplate(callee)) != 0) return;
        if (!unit_.OffsetOf(clang_getCursorLocation(callee))) return;
        if (!followed_.insert(Take(clang_getCursorUSR(callee))).second) return;
        Search(callee, InstanceName(callee));
    }

    const Unit& unit_;
    std::set<std::string> followed_;
};

std::vector<CXCursor> FieldsOf(CXType record) {
    std::vector<CXCursor> fields;
    const auto gather = [](CXCursor field, CXClientData gathered) {
        static_cast<std::vector<CXCursor>*>(gathered)->push_back(field);
        return CXVisit_Continue;
    };
    clang_Type_visitFields(record, gather, &fields);
    return fields;
}

// As the list has it, rather than in the library's wrapper.
std::string FieldType(CXType type) {
    const std::string wrapper = ClassName(type);
    if (!StartsWith(wrapper, "movenext::detail::")) return ShortName(type);
    const std::string held = ShortName(TemplateArgument(type, 0));
    if (wrapper == "movenext::detail::RefField") return held + "&";
    if (wrapper == "movenext::detail::Slot") return held + ", and a flag";
    return IsOneOf(wrapper, {"movenext::detail::ArrayField", "movenext::detail::ScalarLocal"}) ? held : ShortName(type);
}

long long PointerSize(const Unit& unit) {
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(unit.Get());
    const int bits = clang_TargetInfo_getPointerWidth(target);
    clang_TargetInfo_dispose(target);
    return bits / 8;
}

std::string Table(const std::vector<Row>& rows) {
    size_t name_width = 0;
    size_t type_width = 0;
    for (const Row& row : rows) {
        name_width = std::max(name_width, row.name.size());
        type_width = std::max(type_width, row.type.size());
    }
    std::string text;
    for (const Row& row : rows) {
        const std::string bytes = row.bytes < 0 ? "?" : Cat(row.bytes);
        text +=
            Cat("  ", row.name, std::string(name_width + 2 - row.name.size(), ' '), row.type,
                std::string(type_width + 2 + std::max<size_t>(bytes.size(), 4) - row.type.size() - bytes.size(), ' '),
                bytes, "\n");
    }
    return text;
}

std::vector<Row> RowsOf(const Program& program, const Coroutine& coroutine, CXType machine, long long pointer) {
    const CXType described = TemplateArgument(machine, 0);
    const CXType yielded = TemplateArgument(described, 0);
    std::vector<Row> rows = {
        {"state", "int16_t", 2},
        {"current", ShortName(yielded), IsReference(yielded) ? pointer : clang_Type_getSizeOf(yielded)}};
    for (const CXCursor field : FieldsOf(TemplateArgument(described, 1))) {
        const CXType type = clang_getCanonicalType(clang_getCursorType(field));
        const bool is_this = NameOf(field) == "movenext_this";
        rows.push_back(
            {is_this ? "this" : NameOf(field), is_this ? "pointer" : FieldType(type), clang_Type_getSizeOf(type)});
    }
    long long rest = clang_Type_getSizeOf(machine);
    for (const Row& row : rows) rest -= row.bytes;
    if (rest > 0) rows.push_back({"", "padding and the library's own", rest});

    Walk(*coroutine.body, [&](const Node& node) {
        if (node.use != nullptr && (node.use->keyword == Keyword::Using || node.use->keyword == Keyword::UsingAuto ||
                                    node.use->keyword == Keyword::Foreach)) {
            const CXType held = TypeHeldBy(node);
            const char* const kind = node.use->IsForeach() ? "loop: " : "allocated: ";
            rows.push_back(
                {Cat("line ", program.LineOf(node.range.begin)), kind + ShortName(held), clang_Type_getSizeOf(held)});
        }
        return !node.IsFunction();
    });
    return rows;
}

}  // namespace

std::string Layouts(const Program& program, const Unit& original) {
    MachineFinder finder(original);
    std::vector<std::string> tables;
    for (const Coroutine& coroutine : program.Coroutines()) {
        const size_t offset = program.OffsetInFile(coroutine.range.begin);
        const std::string heading = Cat(coroutine.name, ", line ", program.File().LineOf(offset));
        const std::vector<Instance>& instances = finder.found[offset];
        if (instances.empty()) tables.push_back(heading + ": a template, of which this file calls no instance\n");
        for (const Instance& instance : instances) {
            tables.push_back(Cat(heading, instance.function.empty() ? "" : ", as " + instance.function, ": ",
                                 clang_Type_getSizeOf(instance.machine), " bytes\n",
                                 Table(RowsOf(program, coroutine, instance.machine, PointerSize(original)))));
        }
    }
    return Join(tables, "\n");
}

}  // namespace lower
