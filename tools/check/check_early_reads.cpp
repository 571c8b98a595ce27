// Initialisers above CO_BEGIN that read the world. They run at the call, where C# would wait for the first MoveNext().
#include "check.hpp"
#include "common/types.hpp"

namespace lower {
namespace {

bool CallReadsTheWorld(const Node& call) {
    const CXCursor callee = call.Referenced();
    if (callee.kind == CXCursor_Constructor || clang_Cursor_isNull(callee) != 0 || ConstantOf(call.cursor))
        return false;
    if (IsStandard(callee))
        return IsOneOf(call.Name(), {"now", "time", "clock", "rand", "getenv", "getchar", "millis", "micros"});
    // A method reads its object, which is judged by itself.
    return callee.kind == CXCursor_FunctionDecl || clang_CXXMethod_isStatic(callee) != 0;
}

// True if it may have another value by the time the body starts.
bool ReadsTheWorld(const Node& node) {
    switch (node.kind) {
    case CXCursor_DeclRefExpr: {
        const CXCursor variable = node.Referenced();
        const CXType type = clang_getCanonicalType(clang_getCursorType(variable));
        if (IsAutomatic(variable)) return type.kind == CXType_LValueReference;
        return variable.kind == CXCursor_VarDecl && !IsConst(type) && !IsStandard(variable);
    }
    case CXCursor_MemberRefExpr:
        return node.children.empty() || node.children[0]->Type().kind == CXType_Pointer;
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(node.cursor) == CXUnaryOperator_Deref;
    case CXCursor_CallExpr:
        return CallReadsTheWorld(node);
    default:
        return false;
    }
}

// A sequence, an iterator or a lock keeps hold of an object, and reads it later.
bool OnlyRefers(CXType type) {
    const std::string name = ClassName(type);
    return StartsWith(name, "movenext::") || name.find("iterator") != std::string::npos ||
           name.find("_lock") != std::string::npos;
}

bool ReadsNoValue(const Node& node) {
    return node.kind == CXCursor_LambdaExpr || node.kind == CXCursor_UnaryExpr ||  // sizeof and its like
           (node.kind == CXCursor_UnaryOperator &&
            clang_getCursorUnaryOperatorKind(node.cursor) == CXUnaryOperator_AddrOf);
}

}  // namespace

void CheckEarlyReads(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    const Code& code = program.GetCode();
    for (const Listed& listed : coroutine.listed) {
        const Node* variable = listed.use.keyword == Keyword::None ? program.NodeOf(listed.variable) : nullptr;
        const Node* initialiser =
            variable != nullptr && variable->kind == CXCursor_VarDecl ? InitialiserOf(*variable) : nullptr;
        if (initialiser == nullptr || OnlyRefers(variable->Type())) continue;
        // A copy of a whole reference parameter is how a coroutine keeps an argument that may not outlive the call.
        const Node* copied = &Unwrapped(*initialiser);
        while (copied->Referenced().kind == CXCursor_Constructor && copied->children.size() == 1)
            copied = &Unwrapped(*copied->children[0]);
        if (copied->kind == CXCursor_DeclRefExpr && IsAutomatic(copied->Referenced())) continue;

        const Node* read = nullptr;
        Walk(*initialiser, [&read](const Node& node) {
            if (read == nullptr && ReadsTheWorld(node)) read = &node;
            return read == nullptr && !ReadsNoValue(node);
        });
        if (read == nullptr) continue;
        const std::string text = code.TextOf({code.IndexAt(read->range.begin), code.IndexAt(read->range.end)});
        findings.push_back({read->range.begin, "early-read",
                            Cat("'", listed.name, "' reads '", Abridge(text, 48),
                                "' at the call, where C# would wait for the first MoveNext(): assign it in the body"),
                            true});
    }
}

}  // namespace lower
