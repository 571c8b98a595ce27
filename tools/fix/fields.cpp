#include "fields.hpp"

#include <algorithm>

namespace lower {

namespace {

bool IsInScopeAt(const Node& declaration, size_t offset) {
    const Node* scope = declaration.parent;
    while (scope->kind == CXCursor_DeclStmt || scope->kind == CXCursor_EnumDecl || scope->kind == CXCursor_LabelStmt ||
           scope->kind == CXCursor_CaseStmt || scope->kind == CXCursor_DefaultStmt) {
        scope = scope->parent;
    }
    return declaration.range.begin <= offset && offset < scope->range.end;
}

}  // namespace

Fields::Fields(const Program& program, const Coroutine& coroutine, Reader reader) : reader_(reader) {
    const Code& code = program.GetCode();
    need_slots_ = code.is_freestanding;
    const Node* function = coroutine.function;
    for (const Node* around = function; around != nullptr; around = around->parent) {
        if (around->IsFunction()) function = around;
    }
    const auto is_in_body = [&](CXCursor declaration) {
        return coroutine.body->range.Has(program.OffsetOf(declaration).value_or(0));
    };
    // The tree has the names that macros hide, and the tokens have those that a template has yet to look up.
    std::set<size_t> explained;
    Walk(*function, [&](const Node& node) {
        const bool declares = clang_isDeclaration(node.kind) != 0;
        const bool is_bare_member = node.kind == CXCursor_MemberRefExpr && node.children.empty();
        if (!declares && !is_bare_member && node.kind != CXCursor_DeclRefExpr && clang_isReference(node.kind) == 0)
            return true;
        const CXCursor declaration = declares ? node.cursor : node.Referenced();
        const std::string name = NameOf(declaration);
        const bool is_nested = declares && declaration.kind == CXCursor_FieldDecl;
        const size_t after = code.IndexAt(node.range.end);
        const bool is_qualified = !declares && after > 1 && code.tokens[after - 2].text == "::";
        words_.insert(name);
        explained.insert(program.OffsetOf(node.cursor).value_or(0));
        if (is_nested || is_qualified) return true;
        if (!is_in_body(declaration)) outside_.insert(name);
        if (declares && is_in_body(declaration)) locals_[name].insert(&node);
        return true;
    });
    for (size_t at = code.IndexAt(function->range.begin); at < code.IndexAt(function->range.end); ++at) {
        const Token& token = code.tokens[at];
        if (!token.is_identifier) continue;
        words_.insert(token.text);
        const bool is_member = at > 0 && IsOneOf(code.tokens[at - 1].text, {".", "->", "::"});
        if (!is_member && explained.count(token.range.begin) == 0 && token.range.begin > coroutine.body->range.begin) {
            outside_.insert(token.text);
        }
    }
}

std::string Fields::Add(const Node& variable, Range scope, const std::string& type, const std::string& rest) {
    const std::string own = variable.Name();
    // A save knows a field by its name, so for the compiler only a local that would hide this one changes that.
    const std::set<const Node*>& others = locals_[own];
    const auto hides = [&](const Node* other) { return reader_ == Reader::Person || IsInScopeAt(*other, scope.begin); };
    const bool is_hidden = std::any_of(others.begin(), others.end(), hides);
    are_shadowed_ = are_shadowed_ || !others.empty();
    for (auto [each, last] = by_local_.equal_range(own); each != last; ++each) {
        Field& field = fields_[each->second];
        if (field.type != type || field.rest != rest || field.busy_until > scope.begin ||
            (is_hidden && field.name == own))
            continue;
        field.busy_until = scope.end;
        return field.name;
    }
    const std::string name = !is_hidden && outside_.insert(own).second ? own : Fresh(own);
    by_local_.emplace(own, fields_.size());
    fields_.push_back({type, name, rest, scope.end});
    return name;
}

std::string Fields::AddSlot(const std::string& stem, const std::string& type) {
    const std::string name = Fresh(ReplaceAll(stem, "__", "_"));
    slots_.push_back(Cat("CO_SLOT(", Guarded(type), ", ", name, ")"));
    return name;
}

std::string Guarded(const std::string& type) {
    return type.find(',') != std::string::npos ? Cat("(", type, ")") : type;
}

std::string Fields::Fresh(const std::string& stem) {
    std::string name = stem;
    for (int number = 2; !words_.insert(name).second; ++number) name = Cat(stem, stem.back() == '_' ? "" : "_", number);
    return name;
}

}  // namespace lower
