#include "types.hpp"

namespace lower {
namespace {

bool IsBuiltIn(CXType type) { return type.kind >= CXType_FirstBuiltin && type.kind <= CXType_NullPtr; }

bool HasName(CXType type) {
    if (IsBuiltIn(type)) return true;
    if (IsArray(type)) return type.kind == CXType_ConstantArray && HasName(clang_getArrayElementType(type));
    if (type.kind == CXType_Pointer || IsReference(type)) return HasName(clang_getPointeeType(type));
    if (type.kind != CXType_Record && type.kind != CXType_Enum) return false;

    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); ++i) {
        const CXType argument = TemplateArgument(type, static_cast<unsigned>(i));
        if (argument.kind != CXType_Invalid && !HasName(argument)) return false;
    }
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(declaration);
    if (access == CX_CXXPrivate || access == CX_CXXProtected || clang_Cursor_isAnonymous(declaration) != 0)
        return false;
    const CXCursor scope = clang_getCursorSemanticParent(declaration);
    if (scope.kind == CXCursor_StructDecl || scope.kind == CXCursor_ClassDecl) {
        return HasName(clang_getCanonicalType(clang_getCursorType(scope)));
    }
    return scope.kind == CXCursor_Namespace || scope.kind == CXCursor_TranslationUnit ||
           scope.kind == CXCursor_LinkageSpec;
}

}  // namespace

std::string Describe(CXType type) {
    std::string text = ReplaceAll(Take(clang_getTypeSpelling(type)), "(anonymous namespace)::", "");
    text = ReplaceAll(text, "std::basic_string<char>", "std::string");
    return ReplaceAll(ReplaceAll(text, " &", "&"), " *", "*");
}

std::optional<std::string> NameAnywhere(CXType type) {
    if (!HasName(type) || IsClosure(type)) return std::nullopt;
    return Describe(type);
}

std::string ClassName(CXType type) {
    if (type.kind != CXType_Record) return "";
    CXCursor scope = clang_getTypeDeclaration(type);
    std::string name = NameOf(scope);
    for (;;) {
        scope = clang_getCursorSemanticParent(scope);
        if (clang_isDeclaration(scope.kind) == 0) return name;
        if (clang_Cursor_isInlineNamespace(scope) == 0 && !NameOf(scope).empty()) name.insert(0, NameOf(scope) + "::");
    }
}

bool IsScalar(CXType type) {
    return IsBuiltIn(type) || type.kind == CXType_Pointer || type.kind == CXType_Enum ||
           type.kind == CXType_MemberPointer;
}

bool IsArray(CXType type) {
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_DependentSizedArray;
}

bool IsReference(CXType type) { return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference; }

bool IsClosure(CXType type) {
    return type.kind == CXType_Record && StartsWith(NameOf(clang_getTypeDeclaration(type)), "(lambda");
}

bool IsDependent(CXType type) {
    return type.kind == CXType_Dependent || type.kind == CXType_Unexposed || type.kind == CXType_Auto;
}

bool IsConst(CXType type) { return clang_isConstQualifiedType(type) != 0; }

bool IsCopiedReference(CXType type) {
    const CXType target = clang_getCanonicalType(clang_getPointeeType(type));
    return type.kind == CXType_LValueReference && IsConst(target) && ClassName(target) == "std::basic_string";
}

bool HasMember(CXType type, const std::function<bool(CXCursor)>& is_wanted) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    bool has = false;
    for (const CXCursor definition : {declaration, clang_getSpecializedCursorTemplate(declaration)}) {
        if (type.kind != CXType_Record || clang_Cursor_isNull(definition) != 0) continue;
        ForEachChild(definition, [&](CXCursor member) { has = has || is_wanted(member); });
    }
    return has;
}

CXType TemplateArgument(CXType type, unsigned index) {
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, index));
}

}  // namespace lower
