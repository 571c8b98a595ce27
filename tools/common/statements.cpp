#include "statements.hpp"

namespace lower {
namespace {

bool IsBelow(const Node* node, const Node& ancestor) {
    while (node != nullptr && node != &ancestor) node = node->parent;
    return node != nullptr;
}

}  // namespace

TryParts::TryParts(const Node& statement) : attempt(statement.children[1]) {
    for (size_t i = 2; i < statement.children.size(); ++i) {
        const Node* part = statement.children[i];
        if (part->kind == CXCursor_CXXTryStmt) {
            handlers.push_back(part->children.back());
        } else {
            finally = part;
        }
    }
}

const Node& PartOf(const Node& region) {
    return region.use->IsForeach() ? *region.children.back()->children.back() : *region.children.back();
}

CXType TypeHeldBy(const Node& region) {
    if (region.use->keyword == Keyword::UsingAuto)
        return clang_getNonReferenceType(region.children[1]->children[0]->Type());
    const CXType declared = region.children[0]->children[0]->Type();
    return region.use->IsForeach() ? clang_getPointeeType(declared) : declared;
}

bool IsLoop(const Node& node) {
    return node.kind == CXCursor_ForStmt || node.kind == CXCursor_WhileStmt || node.kind == CXCursor_DoStmt ||
           node.kind == CXCursor_CXXForRangeStmt;
}

bool IsJump(const Node& node) {
    return node.kind == CXCursor_BreakStmt || node.kind == CXCursor_ContinueStmt || node.kind == CXCursor_GotoStmt;
}

Jump::Jump(const Coroutine& coroutine, const Node& statement) {
    const bool is_goto = statement.kind == CXCursor_GotoStmt;
    const bool is_break = statement.kind == CXCursor_BreakStmt;
    const std::string word = is_goto ? "goto" : is_break ? "break" : "continue";
    const auto label = is_goto ? coroutine.labels.find(statement.children[0]->Name()) : coroutine.labels.end();
    for (const Node* from = &statement; from != coroutine.body; from = from->parent) {
        const Node& around = *from->parent;
        if (around.IsFunction()) return;
        if (!is_goto && (IsLoop(around) || (is_break && around.kind == CXCursor_SwitchStmt))) return;
        if (around.use == nullptr || !around.use->IsRegion()) continue;
        if (label != coroutine.labels.end() && IsBelow(label->second, around)) return;
        ++regions_left;
        if (around.use->keyword != Keyword::Try) continue;
        if (TryParts(around).finally == from) {
            misuse = Cat("'", word, "' cannot leave a CO_FINALLY block");
        } else if (is_goto) {
            misuse = "'goto' leaves a CO_TRY, which would skip its CO_FINALLY: use break, continue or CO_BREAK";
        }
    }
    if (!is_goto && misuse.empty()) misuse = Cat("'", word, "' is outside any loop: end a coroutine with CO_BREAK");
}

size_t EndOf(const Code& code, const Node& statement) {
    if (statement.kind == CXCursor_CompoundStmt || statement.kind == CXCursor_NullStmt) return statement.range.end;
    const bool ends_in_a_statement = clang_isStatement(statement.kind) != 0 && !statement.children.empty() &&
                                     statement.kind != CXCursor_DoStmt && statement.kind != CXCursor_DeclStmt &&
                                     statement.kind != CXCursor_GotoStmt;
    if (ends_in_a_statement) return EndOf(code, *statement.children.back());
    size_t next = code.IndexAt(statement.range.end);
    if (code.tokens[next - 1].text == ";") return statement.range.end;
    size_t end = statement.range.end;
    while (code.tokens[next].text == ")") end = code.tokens[next++].range.end;  // it ended in a macro's argument
    return code.tokens[next].text == ";" ? code.tokens[next].range.end : end;
}

}  // namespace lower
