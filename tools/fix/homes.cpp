#include "homes.hpp"

#include <algorithm>

#include "check/check.hpp"
#include "common/types.hpp"
#include "patch.hpp"

namespace lower {
namespace {

[[noreturn]] void RefuseLocal(const Node& variable, const std::string& cause) {
    throw Unfixable{variable.range.begin, Cat("'", variable.Name(), "' ", cause)};
}

bool AreAlike(CXType a, CXType b) {
    return clang_equalTypes(clang_getUnqualifiedType(a), clang_getUnqualifiedType(b)) != 0;
}

bool HasMethod(CXType type, const std::string& name) {
    return HasMember(type, [&name](CXCursor member) { return NameOf(member) == name; });
}

// Naming an array member counts too, because it decays to a pointer into the object.
bool MayTakeOwnAddress(CXCursor code) {
    return code.kind == CXCursor_CXXThisExpr || clang_getCursorUnaryOperatorKind(code) == CXUnaryOperator_AddrOf ||
           (code.kind == CXCursor_MemberRefExpr && IsArray(clang_getCanonicalType(clang_getCursorType(code))));
}

// True if the code calls nothing, changes nothing, and makes no pointer into its object, which a copy would not follow.
bool IsInert(CXCursor code) {
    bool is_inert = code.kind != CXCursor_CallExpr && code.kind != CXCursor_CXXNewExpr && !MayTakeOwnAddress(code) &&
                    (code.kind != CXCursor_DeclRefExpr || clang_getCursorReferenced(code).kind != CXCursor_VarDecl);
    ForEachChild(code, [&is_inert](CXCursor part) { is_inert = is_inert && IsInert(part); });
    return is_inert;
}

// Assigning it does all that building it would, and nobody can tell when it is first built or when it is destroyed.
bool IsPlainData(CXType type) {
    if (type.kind == CXType_ConstantArray) return IsPlainData(clang_getArrayElementType(type));
    if (type.kind != CXType_Record) return IsScalar(type);
    const bool is_pod = clang_isPODType(type) != 0;
    const bool has_an_obstacle = HasMember(type, [is_pod](CXCursor member) {
        const CXType field = clang_getCanonicalType(clang_getCursorType(member));
        switch (member.kind) {
        case CXCursor_FieldDecl:
            return IsConst(field) || !(IsPlainData(field) || (is_pod && IsDependent(field))) || !IsInert(member);
        case CXCursor_Constructor: {
            if (clang_CXXMethod_isDefaulted(member) != 0) return false;
            // One that is defined elsewhere is seen in some files and not in others.
            return clang_CXXConstructor_isCopyConstructor(member) != 0 ||
                   clang_CXXConstructor_isMoveConstructor(member) != 0 || clang_isCursorDefinition(member) == 0 ||
                   !IsInert(member);
        }
        case CXCursor_CXXBaseSpecifier:
        case CXCursor_Destructor:
            return true;
        default:
            return NameOf(member) == "operator=";
        }
    });
    const auto is_constructor = [](CXCursor member) { return member.kind == CXCursor_Constructor; };
    const auto needs_no_argument = [](CXCursor member) {
        return clang_CXXConstructor_isDefaultConstructor(member) != 0 && clang_CXXMethod_isExplicit(member) == 0;
    };
    return !has_an_obstacle && !IsClosure(type) && (is_pod || !IsStandard(clang_getTypeDeclaration(type))) &&
           (HasMember(type, needs_no_argument) || !HasMember(type, is_constructor));
}

// CO_USING builds with parentheses, which also consider the explicit constructors that `T x = value` passes over.
bool MayPickAnotherConstructor(const Declarator& declarator, CXType type) {
    const Node* initialiser = InitialiserOf(*declarator.variable);
    if (declarator.form != Declarator::Form::Equals || initialiser == nullptr || StartsWith(ClassName(type), "std::"))
        return false;
    const Node& value = WithoutCopies(*initialiser);
    const bool converts = value.Referenced().kind == CXCursor_Constructor && !value.children.empty() &&
                          value.children[0]->IsExpression() && value.children[0]->range.begin == value.range.begin;
    return converts && HasMember(type, [](CXCursor member) {
               return member.kind == CXCursor_Constructor && clang_CXXMethod_isExplicit(member) != 0;
           });
}

bool HoldsAConstReference(CXType type) {
    return HasMember(type, [](CXCursor member) {
        const CXType field = clang_getCanonicalType(clang_getCursorType(member));
        return member.kind == CXCursor_FieldDecl && IsReference(field) &&
               (field.kind == CXType_RValueReference || IsConst(clang_getPointeeType(field)));
    });
}

// A field cannot be const. True if that could choose another overload: the variable reaches a function of the user's by
// reference. Looking for such an overload would give different answers in different files that include this one.
bool ConstMattersTo(const std::vector<const Node*>& uses) {
    return std::any_of(uses.begin(), uses.end(), [](const Node* part) {
        for (; part->parent->IsExpression(); part = part->parent) {
            if (IsPlainRead(*part) && !IsConst(part->parent->Type())) return false;
            const CXCursor callee = part->parent->Referenced();
            if (part->parent->kind != CXCursor_CallExpr || IsStandard(callee)) continue;
            return clang_CXXConstructor_isCopyConstructor(callee) == 0;
        }
        return false;
    });
}

// True if the code may change an element, or read one later.
bool HasCall(const Node& code) {
    bool has = false;
    Walk(code, [&has](const Node& node) {
        has = has || (node.kind == CXCursor_CallExpr && !IsStandard(node.Referenced())) ||
              node.kind == CXCursor_CompoundAssignOperator || node.kind == CXCursor_LambdaExpr;
        return !has;
    });
    return has;
}

}  // namespace

const Node& WithoutCopies(const Node& wrapped) {
    const Node& value = Unwrapped(wrapped);
    const bool copies = value.kind == CXCursor_CallExpr && value.children.size() == 1 &&
                        AreAlike(value.Type(), value.children[0]->Type()) &&
                        (value.Referenced().kind == CXCursor_Constructor || value.Name().empty());
    return copies ? WithoutCopies(*value.children[0]) : value;
}

bool IsTemporary(const Node& expression) {
    const Node& value = Unwrapped(expression);
    switch (value.kind) {
    case CXCursor_CallExpr: {
        const CXType result = clang_getCanonicalType(clang_getCursorResultType(value.Referenced()));
        return value.Referenced().kind == CXCursor_Constructor ||
               (result.kind != CXType_Invalid && !IsReference(result));
    }
    case CXCursor_BinaryOperator: {
        const CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(value.cursor);
        return kind >= CXBinaryOperator_Mul && kind <= CXBinaryOperator_LOr;
    }
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_LambdaExpr:
        return true;
    default:
        return false;
    }
}

bool IsLiteral(const Node& expression) {
    const auto are_literal = [&] {
        return std::all_of(expression.children.begin(), expression.children.end(),
                           [](const Node* part) { return IsLiteral(*part); });
    };
    switch (expression.kind) {
    case CXCursor_DeclRefExpr: {
        const CXCursor named = expression.Referenced();
        const CXType type = clang_getCanonicalType(clang_getCursorType(named));
        return named.kind == CXCursor_EnumConstantDecl ||
               (!IsAutomatic(named) && IsScalar(type) && IsConst(type) && clang_isVolatileQualifiedType(type) == 0);
    }
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(expression.cursor) != CXUnaryOperator_Deref && are_literal();
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CallExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_CXXThisExpr:
    case CXCursor_CXXNewExpr:
    case CXCursor_LambdaExpr:
        return false;
    default:
        return are_literal();
    }
}

const Node* LambdaOf(const Node& variable) {
    const Node* initialiser = InitialiserOf(variable);
    if (initialiser == nullptr) return nullptr;
    const Node& value = WithoutCopies(*initialiser);
    return value.kind == CXCursor_LambdaExpr && AreAlike(value.Type(), clang_getNonReferenceType(variable.Type()))
               ? &value
               : nullptr;
}

// A constant may be the size of an array or the label of a case, which a field could not.
bool Homes::IsConstant(const Declarator& declarator) const {
    const Code& code = program_.GetCode();
    const Node& variable = *declarator.variable;
    const Node* initialiser = InitialiserOf(variable);
    const std::vector<const Node*>& uses = survey_.UsesOf(variable);
    const auto is_capture = [](const Node* use) { return use->kind == CXCursor_VariableRef; };
    if (initialiser == nullptr || std::any_of(uses.begin(), uses.end(), is_capture)) return false;
    if (const Node* lambda = LambdaOf(variable)) return code.tokens[code.IndexAt(lambda->range.begin) + 1].text == "]";

    CXType element = variable.Type();
    while (!IsConst(element) && IsArray(element)) element = clang_getArrayElementType(element);
    if (!IsConst(element)) return false;
    for (size_t at = code.IndexAt(variable.parent->range.begin); at < declarator.name; ++at) {
        if (code.tokens[at].text == "constexpr") return true;
    }
    bool has_effects = false;  // clang works out `(++count, 1)` too
    Walk(*initialiser, [&has_effects](const Node& node) {
        const bool is_variable = node.kind == CXCursor_DeclRefExpr &&
                                 node.Referenced().kind != CXCursor_EnumConstantDecl &&
                                 node.Referenced().kind != CXCursor_FunctionDecl;
        has_effects = has_effects || (is_variable && !IsConst(node.Type())) || node.kind == CXCursor_MemberRefExpr ||
                      (node.kind == CXCursor_CallExpr && !ConstantOf(node.cursor));
        return node.kind != CXCursor_UnaryExpr;
    });
    return (IsPlainData(variable.Type()) && IsLiteral(*initialiser)) || (!has_effects && ConstantOf(variable.cursor));
}

bool Homes::CanBeAssigned(const Declarator& array) const {
    const Node& variable = *array.variable;
    const TypeText text(program_, coroutine_, variable);
    // Each element of `Vector path[4];` would have to be built again.
    const bool is_built = array.form == Declarator::Form::None && clang_isPODType(text.type) == 0;
    return IsPlainData(text.type) && !is_built && text.above.find('[') != std::string::npos &&
           text.above.find('(') == std::string::npos && !IsReference(variable.Type()) &&
           !(IsConst(text.type) && ConstMattersTo(survey_.UsesOf(variable)));
}

Home Homes::For(const Declarator& declarator, bool may_be_static) const {
    const Node& variable = *declarator.variable;
    if (may_be_static && IsConstant(declarator)) return {Home::Kind::Static, ""};
    const TypeText text(program_, coroutine_, variable);
    const Node* initialiser = InitialiserOf(variable);
    if (IsReference(variable.Type()) && initialiser != nullptr) {
        const CXType given = Unwrapped(*initialiser).Type();
        const bool converts = IsScalar(given) && IsScalar(text.type) && !AreAlike(given, text.type);
        if (!IsTemporary(*initialiser) && !converts) return ForReference(variable, text);
        if (!converts && !AreAlike(given, text.type) && given.kind == CXType_Record) {
            RefuseLocal(variable, "refers to a temporary of another type: give the temporary a name");
        }
    }
    const bool has_name = !text.above.empty() && text.above.find('(') == std::string::npos;
    const bool const_matters = IsConst(text.type) && ConstMattersTo(survey_.UsesOf(variable));
    if (!IsArray(text.type) && text.type.kind != CXType_VariableArray) {
        return IsPlainData(text.type) && has_name && !const_matters ? Home{Home::Kind::Field, text.above}
                                                                    : InUsing(declarator);
    }
    if (!CanBeAssigned(declarator)) {
        RefuseLocal(variable,
                    "is an array that cannot be assigned as plain data: make it a std::array or a std::vector");
    }
    return {Home::Kind::Array, text.above};
}

// A type that has no name above CO_BEGIN gets its pointer in a CO_USING.
Home Homes::ForReference(const Node& variable, const TypeText& text) const {
    const auto pointer_to = [&text](const std::string& type) {
        return !IsConst(text.type)                ? type + "*"
               : text.type.kind == CXType_Pointer ? type + " const*"
                                                  : Cat("const ", type, "*");
    };
    const auto is_simple = [](const std::string& type) {
        return !type.empty() && type.find_first_of("([") == std::string::npos;
    };
    if (HasMethod(text.type, "operator&"))
        RefuseLocal(variable, "refers to a class with its own operator&: use a pointer");
    if (is_simple(text.above)) return {Home::Kind::Pointer, pointer_to(text.above), true};
    return {Home::Kind::Using, is_simple(text.in_body) ? pointer_to(text.in_body) : "", true};
}

Home Homes::InUsing(const Declarator& declarator) const {
    const Node& variable = *declarator.variable;
    const TypeText text(program_, coroutine_, variable);
    const std::string name = ClassName(text.type);
    const Node* initialiser = InitialiserOf(variable);
    if (const Node* lambda = LambdaOf(variable)) {
        if (!program_.GetCode().is_freestanding) return {Home::Kind::Using, ""};
        const std::optional<std::string> signature = SignatureOf(*lambda);
        if (!signature)
            RefuseLocal(variable, "is a generic lambda, whose type has no name for a slot: make it a struct");
        return {Home::Kind::Using, Cat("std::function<", *signature, ">")};
    }
    if (name == "std::initializer_list" ||
        (initialiser != nullptr && Unwrapped(*initialiser).kind == CXCursor_InitListExpr &&
         HoldsAConstReference(text.type))) {
        RefuseLocal(variable, "may keep a temporary alive, which a field cannot: give it a type that owns its parts");
    }
    if (!StartsWith(name, "movenext::") && HasMethod(text.type, "MoveNext") && HasMethod(text.type, "Dispose")) {
        RefuseLocal(variable,
                    "is an enumerator, which a CO_USING would also Dispose(): write one if that is right, or list it");
    }
    if (MayPickAnotherConstructor(declarator, text.type)) {
        RefuseLocal(variable, "might be built by an explicit constructor in a CO_USING: name the type after the '='");
    }
    return {Home::Kind::Using, text.in_body};
}

bool Homes::CanBeTheElement(const Node& loop) const {
    const Node& variable = *loop.children.front();
    const Node& source = *loop.children[loop.children.size() - 2];
    const std::vector<const Node*>& uses = survey_.UsesOf(variable);
    const CXType type = clang_getNonReferenceType(variable.Type());
    const Node* initialiser = InitialiserOf(variable);
    if (initialiser == nullptr) return IsReference(variable.Type());  // in a template
    const CXType element = Unwrapped(*initialiser).Type();
    if (!AreAlike(element, type)) return false;
    if (IsReference(variable.Type())) {
        const bool converts = Unwrapped(*initialiser).Referenced().kind == CXCursor_Constructor;
        return !converts && (!IsConst(type) || IsConst(element) || !ConstMattersTo(uses));
    }

    // A copy may be left out if neither it nor the element can change while it is in use.
    if (!IsScalar(type) || !std::all_of(uses.begin(), uses.end(), [](const Node* use) { return IsPlainRead(*use); }))
        return false;
    const Node& walked = Unwrapped(source);
    const std::string owner = ClassName(walked.Type());
    const bool yields_values = IsOneOf(owner, {"movenext::Enumerable", "movenext::Enumerator"}) &&
                               !IsReference(TemplateArgument(walked.Type(), 0));
    const bool owns_them = yields_values || IsOneOf(owner, {"std::vector", "std::basic_string", "std::array"});
    if (IsLiteral(source) || owner == "std::initializer_list" || (owns_them && IsTemporary(source))) return true;
    const Node* first = loop.children.back();
    if (first->kind == CXCursor_CompoundStmt && first->use == nullptr) first = first->children.front();
    return first->use != nullptr && first->use->keyword == Keyword::Yield && !HasCall(*first) &&
           std::all_of(uses.begin(), uses.end(),
                       [first](const Node* use) { return first->range.Has(use->range.begin); });
}

}  // namespace lower
