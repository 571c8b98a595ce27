// Questions about types. Each takes a canonical type.
#ifndef MOVENEXT_LOWER_TYPES_HPP
#define MOVENEXT_LOWER_TYPES_HPP

#include "unit.hpp"

namespace lower {

// For a person to read.
std::string Describe(CXType type);

// A name that means the type in any scope, if it has one.
std::optional<std::string> NameAnywhere(CXType type);

// Of a class, without template arguments and inline namespaces: "std::vector". Empty for another type.
std::string ClassName(CXType type);

bool IsScalar(CXType type);
bool IsArray(CXType type);
bool IsReference(CXType type);
bool IsClosure(CXType type);
bool IsDependent(CXType type);  // on a template's arguments
bool IsConst(CXType type);
// A `const std::string&`, the one reference that CO_BEGIN copies.
bool IsCopiedReference(CXType type);

// Looks in the class, and in the template that it comes from.
bool HasMember(CXType type, const std::function<bool(CXCursor)>& is_wanted);

CXType TemplateArgument(CXType type, unsigned index);

}  // namespace lower

#endif
