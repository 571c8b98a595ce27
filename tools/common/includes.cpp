#include "includes.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "commands.hpp"

namespace lower {
namespace {

bool IsInWord(char each) { return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_'; }

size_t After(const std::string& text, size_t from, const std::string& end) {
    const size_t found = text.find(end, from);
    return found != std::string::npos ? found + end.size() : text.size();
}

// Past the comment, literal, word or other character at `at`.
size_t AfterToken(const std::string& text, size_t at) {
    if (text.compare(at, 2, "/*") == 0) return After(text, at + 2, "*/");
    if (text.compare(at, 2, "//") == 0) return After(text, at, "\n");
    size_t end = at + 1;
    if (text[at] == '"' || text[at] == '\'') {
        while (end < text.size() && text[end] != text[at] && text[end] != '\n') end += text[end] == '\\' ? 2U : 1U;
        return std::min(end + 1, text.size());
    }
    if (!IsInWord(text[at])) return end;
    const bool is_number = std::isdigit(static_cast<unsigned char>(text[at])) != 0;
    while (IsInWord(text[end]) || (is_number && text[end] == '\'')) ++end;
    if (text[end] != '"' || !IsOneOf(text.substr(at, end - at), {"R", "LR", "uR", "UR", "u8R"})) return end;
    const size_t open = After(text, end, "(");
    return After(text, open, Cat(")", text.substr(end + 1, open - end - 2), "\""));
}

size_t AfterBlanks(const std::string& text, size_t at) {
    return std::min(text.find_first_not_of(" \t", at), text.size());
}

}  // namespace

std::string CanonicalPath(const std::string& path) { return std::filesystem::weakly_canonical(path).string(); }

IncludeGraph::IncludeGraph(const Command& command) {
    const std::vector<std::string> flags = SpelledOut(command.flags);
    for (size_t i = 0; i < flags.size(); ++i) {
        const auto value = [&](std::string_view flag) {
            return flags[i] != flag ? flags[i].substr(flag.size()) : ++i < flags.size() ? flags[i] : "";
        };
        if (StartsWith(flags[i], "-I")) {
            folders_.push_back(value("-I"));
        } else if (StartsWith(flags[i], "-iquote")) {
            quote_folders_.push_back(value("-iquote"));
        } else if (flags[i] == "-include") {
            forced[value("-include")];
        }
    }
    const char* const more = std::getenv("CPATH");  // NOLINT(concurrency-mt-unsafe): there is one thread
    std::istringstream list(more != nullptr ? more : "");
    for (std::string folder; std::getline(list, folder, ':');) folders_.push_back(folder);
    for (auto& [name, path] : forced) Add(path = Find(name, "."));
    Add(CanonicalPath(command.file));
}

// `folder` is empty for a name in angle brackets.
std::string IncludeGraph::Find(const std::string& name, const std::string& folder) const {
    if (StartsWith(name, "movenext/") && folder.empty()) return "";
    std::vector<std::string> places;
    if (!folder.empty()) places = quote_folders_, places.insert(places.begin(), folder);
    places.insert(places.end(), folders_.begin(), folders_.end());
    for (const std::string& place : places) {
        std::error_code missing;
        const std::filesystem::path path = std::filesystem::path(place) / name;
        if (!std::filesystem::is_regular_file(path, missing)) continue;
        return StartsWith(name, "movenext/") && place != folder ? "" : CanonicalPath(path.string());
    }
    return "";
}

void IncludeGraph::Add(const std::string& path) {
    if (path.empty() || files.count(path) != 0) return;
    std::string bytes = ReadFile(path);
    if (bytes.find('\0') != std::string::npos) bytes.clear();  // the compiler will say what it is
    File& file = files.emplace(path, File{SourceFile(path, std::move(bytes)), {}}).first->second;
    file.includes = IncludesIn(path, file.source.Text());
    for (const Include& include : file.includes) Add(include.target);
}

std::vector<IncludeGraph::Include> IncludeGraph::IncludesIn(const std::string& path, const std::string& text) const {
    std::vector<Include> includes;
    for (size_t at = 0, end = 0; at < text.size(); at = end) {
        end = AfterToken(text, at);
        const size_t next = AfterBlanks(text, end);
        const bool is_directive = text[at] == '#' && text.compare(next, 7, "include") == 0 && !IsInWord(text[next + 7]);
        if (!is_directive && (text[next] != '(' || text.compare(at, end - at, "__has_include") != 0)) continue;
        const size_t first = AfterBlanks(text, next + (is_directive ? 7 : 1));
        if (text[first] == '"' || text[first] == '<') {
            end = After(text, first + 1, text[first] == '"' ? "\"" : ">");
            const std::string folder = text[first] == '"' ? std::filesystem::path(path).parent_path().string() : "";
            includes.push_back({{first, end}, Find(text.substr(first + 1, end - first - 2), folder), false});
        } else if (is_directive) {
            const auto line =
                static_cast<size_t>(std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '\n')) + 1;
            const auto [found, last] = computed_.equal_range({path, line});
            const bool is_known = found != last && std::all_of(found, last, [&one = found->second](const auto& each) {
                                      return each.second == one;
                                  });
            end = std::min(text.find('\n', first), text.size());
            includes.push_back({{first, end}, is_known ? found->second : "", true});
        }
    }
    return includes;
}

bool IncludeGraph::HasComputedIncludes() const {
    return std::any_of(files.begin(), files.end(), [](const auto& each) {
        return std::any_of(each.second.includes.begin(), each.second.includes.end(),
                           [](const Include& include) { return include.is_computed; });
    });
}

void IncludeGraph::AddComputedIncludes(const Unit& unit) {
    for (const Inclusion& each : unit.Inclusions()) {
        if (each.is_system || each.by.empty()) continue;
        computed_.emplace(std::make_pair(CanonicalPath(each.by), each.line), CanonicalPath(each.path));
        Add(CanonicalPath(each.path));
    }
    for (auto& [path, file] : files) file.includes = IncludesIn(path, file.source.Text());
}

std::set<std::string> IncludeGraph::WithIncluders(std::set<std::string> paths) const {
    std::multimap<std::string, std::string> includers;
    for (const auto& [path, file] : files) {
        for (const Include& include : file.includes) includers.emplace(include.target, path);
    }
    for (std::vector<std::string> left(paths.begin(), paths.end()); !left.empty();) {
        const auto [first, last] = includers.equal_range(left.back());
        left.pop_back();
        for (auto each = first; each != last; ++each) {
            if (paths.insert(each->second).second) left.push_back(each->second);
        }
    }
    return paths;
}

}  // namespace lower
