#include "simplify.hpp"

#include <algorithm>

#include "common/types.hpp"
#include "fields.hpp"
#include "homes.hpp"

namespace lower {
namespace {

class Simplifier {
public:
    Simplifier(const Program& program, const Coroutine& coroutine)
        : patch(program, coroutine, Reader::Compiler),
          program_(program),
          code_(program.GetCode()),
          coroutine_(coroutine),
          survey_(program, coroutine),
          fields_(program, coroutine, Reader::Compiler) {
        std::vector<const Node*> variables;
        variables.reserve(survey_.crossing.size());
        for (const Survey::Local& local : survey_.crossing) variables.push_back(local.variable);
        for (const Survey::Plain& plain : survey_.plain) {
            if (plain.macro == "CO_FOREACH") variables.push_back(plain.statement->children.front());
        }
        for (const Node* variable : variables) {
            const size_t before = patch.replacements.size();
            try {
                if (variable->kind == CXCursor_UnexposedDecl) NameTheWhole(*variable);
                if (variable->kind == CXCursor_VarDecl && variable->Type().kind == CXType_ConstantArray)
                    WrapArray(*variable);
            } catch (const Unfixable&) {  // hoisting it will say why
                patch.replacements.resize(before);
            }
        }
    }

    Patch patch;

private:
    // `auto [a, b] = x` becomes `auto a_b = x`, and each `a` becomes `a_of(a_b)`. That function binds the names again,
    // so it serves for any type that can be bound.
    void NameTheWhole(const Node& declaration) {
        const size_t open = code_.IndexAt(program_.OffsetOf(declaration.cursor).value_or(0));
        const size_t close = code_.Closing(open);
        const CXType type = clang_getNonReferenceType(declaration.Type());
        const auto is_public_field = [](CXCursor member) {
            return member.kind == CXCursor_FieldDecl && clang_getCXXAccessSpecifier(member) == CX_CXXPublic;
        };
        // A get() of the user's may return a value, to which that function could not return a reference.
        const bool has_own_get = type.kind == CXType_Record && !IsStandard(clang_getTypeDeclaration(type)) &&
                                 !HasMember(type, is_public_field);
        if (code_.tokens[open].text != "[" || has_own_get) return;
        const std::string names = code_.TextOf({open + 1, close});
        const std::string whole = fields_.Fresh(ReplaceAll(ReplaceAll(names, " ", ""), ",", "_"));
        for (const Node* binding : declaration.children) {
            if (binding->IsExpression() || survey_.UsesOf(*binding).empty()) continue;
            const std::string part = fields_.Fresh(binding->Name() + "_of");
            std::vector<std::string> parts;
            for (size_t at = open + 1; at < close; at += 2) parts.push_back("movenext_" + code_.tokens[at].text);
            patch.InsertBefore(coroutine_.begin->token,
                               Cat("static const auto ", part, " = [](auto& movenext_whole) -> auto& { auto& [",
                                   Join(parts, ", "), "] = movenext_whole; return movenext_", binding->Name(), "; };"),
                               0);
            for (const Node* use : survey_.UsesOf(*binding)) ReplaceUse(*use, Cat(part, "(", whole, ")"));
        }
        patch.Replace({open, close + 1}, " " + whole);
    }

    // `T name[N] = {...}` becomes a std::array, and each use that needs a pointer asks for one.
    void WrapArray(const Node& variable) {
        if (variable.parent->children.size() != 1 || !code_.has_std) return;
        const Declarator array(program_, variable, code_.IndexAt(variable.parent->range.begin));
        const Homes homes(program_, coroutine_, survey_);
        if (homes.IsConstant(array) || homes.CanBeAssigned(array) || code_.tokens[array.name + 1].text != "[" ||
            (array.form != Declarator::Form::None && array.form != Declarator::Form::Braces)) {
            return;
        }
        const size_t close = code_.Closing(array.name + 1);
        size_t end = close + 1;
        while (code_.tokens[end].text == "[") end = code_.Closing(end) + 1;
        const bool has_bound = close != array.name + 2;
        const std::string count =
            has_bound ? Cat("(", code_.TextOf({array.name + 2, close}), ")") : Cat(clang_getArraySize(variable.Type()));
        std::string element = code_.TextOf({array.first, array.name}) + code_.TextOf({close + 1, end});
        const bool is_const = StartsWith(element, "const ") && element.find('*') == std::string::npos;
        if (is_const) element.erase(0, element.find(' ') + 1);
        patch.Replace({array.first, end},
                      Cat(is_const ? "const " : "", "std::array<", element, ", ", count, "> ", variable.Name()));
        patch.includes.insert("<array>");
        if (array.form == Declarator::Form::Braces && array.value.last - array.value.first > 2) {
            patch.InsertAfter(array.value.first, "{");
            patch.InsertAfter(array.value.last - 1, "}");
        }
        for (const Node* use : survey_.UsesOf(variable)) {
            const Node& around = *use->parent;
            const bool decays = around.kind == CXCursor_UnexposedExpr && around.Type().kind == CXType_Pointer;
            if (decays && around.parent->kind != CXCursor_ArraySubscriptExpr)
                ReplaceUse(*use, variable.Name() + ".data()");
        }
    }

    void ReplaceUse(const Node& use, const std::string& text) {
        const size_t at = code_.IndexAt(use.range.begin);
        if (code_.tokens[at].text != use.Name()) throw Unfixable{use.range.begin, "a macro uses it"};
        for (const Node* around = &use; around != coroutine_.body; around = around->parent) {
            const size_t open = code_.IndexAt(around->range.begin);
            if (around->kind == CXCursor_LambdaExpr && code_.TextOf({open, open + 3}) != "[&]")
                throw Unfixable{use.range.begin, "a lambda copies it"};
        }
        patch.Replace({at, at + 1}, text);
    }

    const Program& program_;
    const Code& code_;
    const Coroutine& coroutine_;
    const Survey survey_;
    Fields fields_;
};

}  // namespace

Patch Simplify(const Program& program, const Coroutine& coroutine) { return Simplifier(program, coroutine).patch; }

}  // namespace lower
