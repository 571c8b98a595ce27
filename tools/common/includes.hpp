// The user's files that a source may include, found from their text alone. That takes no parse, and follows every
// branch of an #if, so it holds for any compiler.
#ifndef MOVENEXT_LOWER_INCLUDES_HPP
#define MOVENEXT_LOWER_INCLUDES_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "unit.hpp"

namespace lower {

class IncludeGraph {
public:
    // The name after an #include or in a __has_include, with its quotes.
    struct Include {
        Range name;
        std::string target;  // a key of `files`, or empty for one that is not the user's
        bool is_computed;    // a macro gives the name
    };

    struct File {
        SourceFile source;
        std::vector<Include> includes;
    };

    // The command has the compiler's own flags. Files are known by their canonical paths.
    explicit IncludeGraph(const Command& command);

    // Only a preprocessor can follow an #include whose name a macro gives.
    [[nodiscard]] bool HasComputedIncludes() const;
    void AddComputedIncludes(const Unit& unit);

    // The names in a text of `path`, which may differ from the one on the disk.
    [[nodiscard]] std::vector<Include> IncludesIn(const std::string& path, const std::string& text) const;
    // These files, and all that include one of them at any depth.
    [[nodiscard]] std::set<std::string> WithIncluders(std::set<std::string> paths) const;

    std::map<std::string, File> files;
    std::map<std::string, std::string> forced;  // what each -include names, and its file

private:
    void Add(const std::string& path);
    [[nodiscard]] std::string Find(const std::string& name, const std::string& folder) const;

    std::vector<std::string> quote_folders_;
    std::vector<std::string> folders_;
    std::multimap<std::pair<std::string, size_t>, std::string> computed_;  // by file and line
};

std::string CanonicalPath(const std::string& path);

}  // namespace lower

#endif
