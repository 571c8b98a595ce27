#include "declarator.hpp"

#include "check/check.hpp"
#include "common/types.hpp"
#include "patch.hpp"

namespace lower {
namespace {

bool Opens(const Token& token) { return IsOneOf(token.text, {"(", "[", "{"}); }

// For `auto`, a name such as std::size_t is kept, since what it stands for differs between targets.
std::string PortableName(CXType deduced, CXType canonical) {
    for (CXCursor alias = clang_getTypeDeclaration(deduced);
         IsScalar(canonical) && (alias.kind == CXCursor_TypedefDecl || alias.kind == CXCursor_TypeAliasDecl);
         alias = clang_getTypeDeclaration(clang_getTypedefDeclUnderlyingType(alias))) {
        CXCursor scope = clang_getCursorSemanticParent(alias);
        if (scope.kind == CXCursor_LinkageSpec) scope = clang_getCursorSemanticParent(scope);
        if (StartsWith(NameOf(alias), "_")) continue;
        if (scope.kind == CXCursor_TranslationUnit) return NameOf(alias);
        if (scope.kind == CXCursor_Namespace && NameOf(scope) == "std") return "std::" + NameOf(alias);
    }
    const std::string name = NameAnywhere(canonical).value_or("");
    const bool is_internal = name.find("__") != std::string::npos || name.find("::_") != std::string::npos ||
                             name.find("::detail::") != std::string::npos;
    return is_internal ? "" : name;
}

bool IsDeduced(const Program& program, const Node& variable) {
    const Code& code = program.GetCode();
    const Node& first = variable.parent->kind == CXCursor_DeclStmt ? *variable.parent->children.front() : variable;
    const size_t name = code.IndexAt(program.OffsetOf(first.cursor).value_or(0));
    for (size_t at = code.IndexAt(first.range.begin); at < name; ++at) {
        if (code.tokens[at].text == "auto") return true;
    }
    return false;
}

}  // namespace

bool IsSpelledForTheBody(const Program& program, const Coroutine& coroutine, const Node& variable) {
    const Node* initialiser = InitialiserOf(variable);
    bool is_local = false;
    Walk(variable, [&](const Node& node) {
        if (&node == initialiser) return false;
        const bool names = clang_isReference(node.kind) != 0 || node.kind == CXCursor_DeclRefExpr;
        is_local = is_local || (names && coroutine.range.Has(program.OffsetOf(node.Referenced()).value_or(0)));
        return true;
    });
    const Code& code = program.GetCode();
    for (const Node* block = variable.parent; !is_local && block != coroutine.body->parent; block = block->parent) {
        for (const Node* statement : block->children) {
            if (statement->range.begin >= variable.range.begin || statement->kind != CXCursor_DeclStmt) break;
            const size_t first = code.IndexAt(statement->range.begin);
            is_local = is_local || (code.tokens[first].text == "using" && code.tokens[first + 2].text != "=");
        }
    }
    return is_local;
}

Declarator::Declarator(const Program& program, const Node& its_variable, size_t its_first)
    : variable(&its_variable), first(its_first) {
    const Code& code = program.GetCode();
    const std::vector<Token>& tokens = code.tokens;
    const auto refuse = [&](const std::string& cause) {
        throw Unfixable{variable->range.begin, Cat("'", variable->Name(), "' ", cause)};
    };
    if (variable->kind == CXCursor_UnexposedDecl) refuse("is a structured binding: name the whole object");
    if (variable->kind != CXCursor_VarDecl) refuse("is declared together with a variable: give each its own statement");
    name = code.IndexAt(program.OffsetOf(variable->cursor).value_or(0));
    if (tokens[name].text != variable->Name() || name < first ||
        (tokens[first].is_macro && tokens[first + 1].text == "(")) {
        refuse("is declared by a macro: write the macro out");
    }
    for (size_t at = first; at <= name + 1; ++at) {
        if (IsOneOf(tokens[at].text, {"alignas", "__attribute__"}))
            refuse("has an attribute that a field would lose: put it on a struct");
    }

    end = name + 1;
    for (bool in_type = false;; in_type = true) {  // as in `int (*f)(int)` and `int a[2][3]`
        if (tokens[end].text == ")") {
            ++end;
        } else if (tokens[end].text == "[" || (tokens[end].text == "(" && in_type && tokens[end - 1].text == ")")) {
            end = code.Closing(end) + 1;
        } else {
            break;
        }
    }
    value = {end, end};
    if (tokens[end].text == "(") {
        form = Form::Parentheses;
        value = {end + 1, code.Closing(end)};
        end = value.last + 1;
    } else if (IsOneOf(tokens[end].text, {"=", "{"})) {
        value.first = tokens[end].text == "=" ? end + 1 : end;
        form = tokens[value.first].text == "{" ? Form::Braces : Form::Equals;
        // A comma before the end that clang gives is in a template's arguments.
        const auto is_past = [&](const Token& token) {
            return IsOneOf(token.text, {";", ")", ""}) ||
                   (token.text == "," && token.range.begin >= variable->range.end);
        };
        for (end = value.first; !is_past(tokens[end]); ++end) {
            if (Opens(tokens[end])) end = code.Closing(end);
        }
        value.last = end;
    }
}

TypeText::TypeText(const Program& program, const Coroutine& coroutine, const Node& variable)
    : type(clang_getNonReferenceType(variable.Type())) {
    const auto without_const = [](CXType qualified) {
        return IsConst(qualified) && clang_isVolatileQualifiedType(qualified) == 0 ? clang_getUnqualifiedType(qualified)
                                                                                   : qualified;
    };
    const CXType written = without_const(clang_getNonReferenceType(clang_getCursorType(variable.cursor)));
    const std::string portable = PortableName(written, without_const(type));
    if (IsDeduced(program, variable)) {
        in_body = above = portable;
    } else {
        in_body = Describe(written);
        above = IsSpelledForTheBody(program, coroutine, variable) ? PortableName(type, without_const(type)) : in_body;
    }
}

std::optional<std::string> SignatureOf(const Node& lambda) {
    std::optional<std::string> signature;
    HasMember(lambda.Type(), [&signature](CXCursor member) {
        if (member.kind != CXCursor_CXXMethod || NameOf(member) != "operator()") return false;
        std::vector<std::string> parameters(static_cast<size_t>(clang_Cursor_getNumArguments(member)));
        for (unsigned i = 0; i < parameters.size(); ++i) {
            parameters[i] = Describe(clang_getCursorType(clang_Cursor_getArgument(member, i)));
        }
        signature =
            Cat(Describe(clang_getCanonicalType(clang_getCursorResultType(member))), "(", Join(parameters, ", "), ")");
        return true;
    });
    return signature;
}

}  // namespace lower
