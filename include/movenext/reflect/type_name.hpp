// The names of classes and functions, without whatever one compiler spells differently from another.
#ifndef MOVENEXT_REFLECT_TYPE_NAME_HPP
#define MOVENEXT_REFLECT_TYPE_NAME_HPP

#include <algorithm>
#include <cctype>
#include <movenext/support/meta.hpp>
#include <string>
#include <vector>

namespace movenext {
namespace detail {

// The identifiers of a qualified name, outermost first. Anything in brackets is left out: template arguments,
// parameters, lambdas and unnamed namespaces.
inline std::vector<std::string> ScopesIn(const std::string& name) {
    const char* const ignored[] = {"static", "const",  "volatile", "mutable", "constexpr", "noexcept", "char",
                                   "class",  "struct", "enum",     "union",   "operator",  "__cdecl"};
    std::vector<std::string> scopes;
    std::string word;
    int depth = 0;
    for (const char each : name + ' ') {
        const auto byte = static_cast<unsigned char>(each);
        if (depth == 0 && (std::isalnum(byte) != 0 || each == '_' || byte > 127)) {
            word += each;
            continue;
        }
        if (!word.empty() && std::find(std::begin(ignored), std::end(ignored), word) == std::end(ignored))
            scopes.push_back(word);
        word.clear();
        if (std::string("<({[`").find(each) != std::string::npos) ++depth;
        if (std::string(">)}]'").find(each) != std::string::npos && depth > 0) --depth;
    }
    return scopes;
}

inline std::string ClassNameIn(const std::string& signature) {
    if (signature.find('(') == std::string::npos) return "object";  // only __func__
    size_t start = signature.find("T = ");
    start = start != std::string::npos ? start + 4 : signature.find('<') + 1;
    const std::vector<std::string> scopes = ScopesIn(signature.substr(start, signature.find(';', start) - start));
    return scopes.empty() ? "" : scopes.back();
}

// The class's name, without its namespace and its template arguments. The text is never freed, so that a global's
// destructor can use it.
template <class T>
MOVENEXT_DETAIL_PER_MODULE const char* ClassName() {
    static const std::string& name = *new std::string(ClassNameIn(MOVENEXT_DETAIL_SIGNATURE));
    return name.c_str();
}

}  // namespace detail
}  // namespace movenext

#endif
