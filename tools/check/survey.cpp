#include "survey.hpp"

#include <algorithm>

#include "check.hpp"
#include "common/statements.hpp"
#include "common/types.hpp"

namespace lower {
namespace {

bool IsLabel(const Node& node) {
    return node.kind == CXCursor_LabelStmt || node.kind == CXCursor_CaseStmt || node.kind == CXCursor_DefaultStmt;
}

std::string EntryFor(CXCursor variable) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(variable));
    return type.kind == CXType_LValueReference && !IsCopiedReference(type) ? Cat("CO_REF(", NameOf(variable), ")")
                                                                           : NameOf(variable);
}

// The compiler puts the value of such a constant in the body, and listing it would make it no constant.
bool NeedsNoField(CXCursor variable, const std::vector<const Node*>& uses) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(variable));
    const bool is_constant = variable.kind == CXCursor_VarDecl && IsConst(type) && ConstantOf(variable).has_value();
    return std::all_of(uses.begin(), uses.end(), [is_constant](const Node* use) {
        const Node* around = use->parent;
        while (around->IsExpression() && around->kind != CXCursor_UnaryExpr) around = around->parent;
        return around->kind == CXCursor_UnaryExpr || (is_constant && IsPlainRead(*use));  // sizeof needs no object
    });
}

}  // namespace

bool IsPlainRead(const Node& use) {
    const Node* around = use.parent;
    while (around->kind == CXCursor_ParenExpr) around = around->parent;
    return around->kind == CXCursor_UnexposedExpr && IsScalar(use.Type()) && IsScalar(around->Type());
}

Survey::Survey(const Program& program, const Coroutine& coroutine) : program_(program), coroutine_(coroutine) {
    Walk(*coroutine.body, [this](const Node& node) {
        if (node.use != nullptr && node.use->keyword != Keyword::Break) stops_.emplace(node.range.begin, &node);
        return !node.IsFunction();
    });
    coroutine.WalkCode([this](const Node& node) {
        if (node.kind != CXCursor_DeclRefExpr && node.kind != CXCursor_VariableRef) return true;
        // Clang adds uses of its own: at the name in `if (int n = f())`, and at the `=` of a lambda's `[=]`.
        const bool is_written = program_.GetCode().TokenAt(node.range.begin).is_identifier &&
                                program_.OffsetOf(node.Referenced()) != node.range.begin;
        if (is_written) uses_[node.Referenced()].push_back(&node);
        return true;
    });
    FindStatements(*coroutine.body, false);
    FindMissingNames();
    FindWrongEntries();
}

const std::vector<const Node*>& Survey::UsesOf(const Node& variable) const {
    static const std::vector<const Node*> none;
    const auto found = uses_.find(variable.cursor);
    return found != uses_.end() ? found->second : none;
}

const Node* Survey::StopIn(Range range) const {
    const auto next = stops_.lower_bound(range.begin);
    return next != stops_.end() && next->first < range.end ? next->second : nullptr;
}

// The variables that the sketch declares for a macro are passed over.
void Survey::FindStatements(const Node& node, bool in_macro_switch) {
    if (node.IsFunction() || node.IsClass() || (node.use != nullptr && node.use->Yields())) return;
    if (node.use != nullptr && (node.use->IsUsing() || node.use->IsForeach()))
        return FindStatements(PartOf(node), in_macro_switch);

    const bool is_plain = program_.GetCode().TokenAt(node.range.begin).keyword == Keyword::None;
    const Node* stop = clang_isStatement(node.kind) != 0 ? StopIn(node.range) : nullptr;
    if (node.kind == CXCursor_SwitchStmt) in_macro_switch = stop != nullptr;
    if (is_plain && stop != nullptr) {
        if (node.kind == CXCursor_SwitchStmt) plain.push_back({&node, stop, "CO_SWITCH"});
        if (node.kind == CXCursor_CXXForRangeStmt) plain.push_back({&node, stop, "CO_FOREACH"});
        if (node.kind == CXCursor_CXXTryStmt) plain.push_back({&node, stop, "CO_TRY"});
    }
    if (is_plain && in_macro_switch) {
        if (node.kind == CXCursor_CaseStmt) plain.push_back({&node, nullptr, "CO_CASE"});
        if (node.kind == CXCursor_DefaultStmt) plain.push_back({&node, nullptr, "CO_DEFAULT"});
    }
    if (node.kind == CXCursor_ReturnStmt)
        plain.push_back({&node, nullptr, node.children.empty() ? "CO_BREAK" : "CO_YIELD"});
    if (clang_isDeclaration(node.kind) != 0) return NoteLocal(node);
    for (const Node* child : node.children) FindStatements(*child, in_macro_switch);
}

void Survey::NoteLocal(const Node& variable) {
    const bool is_binding = variable.kind == CXCursor_UnexposedDecl && StartsWith(variable.Name(), "[");
    const Node* scope = variable.parent;
    if ((!IsAutomatic(variable.cursor) && !is_binding) || scope->kind == CXCursor_CXXForRangeStmt ||
        scope->kind == CXCursor_CXXCatchStmt) {
        return;
    }
    while (scope->kind == CXCursor_DeclStmt || IsLabel(*scope)) scope = scope->parent;
    const bool stands_alone = scope->kind != CXCursor_CompoundStmt && variable.parent->kind == CXCursor_DeclStmt &&
                              variable.parent != scope->children.front();  // as the whole branch of an if
    const Node* stop = stands_alone ? nullptr : StopIn({variable.range.end, scope->range.end});
    if (stop != nullptr) crossing.push_back({&variable, scope, stop});
}

void Survey::FindMissingNames() {
    std::set<std::string> listed;
    for (const Listed& each : coroutine_.listed) listed.insert(each.name);
    std::map<std::pair<size_t, std::string>, Entry> by_declaration;
    for (const auto& [variable, uses] : uses_) {
        const size_t declared = program_.OffsetOf(variable).value_or(std::string::npos);
        const bool is_local = IsAutomatic(variable) || variable.kind == CXCursor_UnexposedDecl;
        const std::string name = NameOf(variable);
        if (!is_local || declared >= coroutine_.range.begin || listed.count(name) != 0 || NeedsNoField(variable, uses))
            continue;
        by_declaration[{declared, name}] = {uses.front()->range.begin, name, EntryFor(variable)};
    }
    const std::vector<const Node*> members = program_.UsesOfThis(coroutine_);
    if (!coroutine_.listed_this && !members.empty()) missing.push_back({members.front()->range.begin, "this", "this"});
    for (const auto& each : by_declaration) missing.push_back(each.second);
}

void Survey::FindWrongEntries() {
    for (const Listed& listed : coroutine_.listed) {
        if (listed.use.keyword != Keyword::None) continue;
        if (!IsAutomatic(listed.variable) && listed.variable.kind != CXCursor_UnexposedDecl) {
            wrong.push_back({listed.offset, listed.name, ""});
        } else if (EntryFor(listed.variable) != listed.name) {
            wrong.push_back({listed.offset, listed.name, EntryFor(listed.variable)});
        }
    }
}

}  // namespace lower
