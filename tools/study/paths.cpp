#include "paths.hpp"

#include <algorithm>
#include <filesystem>

#include "common/commands.hpp"
#include "common/includes.hpp"
#include "common/text.hpp"

namespace lower {
namespace {

using Parts = std::vector<std::string>;

// Last first, and without those that only lead up to it.
Parts PartsOf(const std::string& path) {
    Parts parts;
    for (const auto& part : std::filesystem::path(ReplaceAll(path, "\\", "/")).lexically_normal()) {
        if (part != ".." && part != "/") parts.insert(parts.begin(), part.string());
    }
    return parts;
}

Parts PartsOfFile(const std::string& path) { return PartsOf(CanonicalPath(std::filesystem::absolute(path).string())); }

size_t Shared(const Parts& a, const Parts& b) {
    return static_cast<size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
}

// 0 if they are different files. It is highest if all of the recorded name is right.
size_t Likeness(const std::string& recorded, const std::string& path) {
    constexpr size_t kWhole = 1000;
    const Parts parts = PartsOf(recorded);
    const size_t shared = Shared(parts, PartsOfFile(path));
    if (shared == parts.size() || IsSameFile(recorded, path)) return kWhole;
    std::error_code missing;
    return std::filesystem::exists(recorded, missing) && !std::filesystem::path(recorded).is_absolute() ? 0 : shared;
}

}  // namespace

std::string ShortestName(const std::string& path, const std::vector<std::string>& all) {
    Parts parts = PartsOfFile(path);
    size_t count = 1;
    for (const std::string& other : all) {
        if (other != path) count = std::max(count, Shared(parts, PartsOfFile(other)) + 1);
    }
    parts.resize(std::min(count, parts.size()));
    return Join(Parts(parts.rbegin(), parts.rend()), "/");
}

// A name and a file match if neither has a better match.
std::vector<std::vector<size_t>> MatchFiles(const std::vector<std::string>& recorded,
                                            const std::vector<std::string>& paths) {
    std::vector<std::vector<size_t>> likeness(recorded.size());
    std::vector<size_t> best_of_file(paths.size(), 1);
    for (size_t name = 0; name < recorded.size(); ++name) {
        for (size_t file = 0; file < paths.size(); ++file)
            best_of_file[file] =
                std::max(best_of_file[file], likeness[name].emplace_back(Likeness(recorded[name], paths[file])));
    }
    std::vector<std::vector<size_t>> matches(recorded.size());
    for (size_t name = 0; name < recorded.size(); ++name) {
        const size_t best = *std::max_element(likeness[name].begin(), likeness[name].end());
        for (size_t file = 0; file < paths.size(); ++file) {
            if (likeness[name][file] == best && best == best_of_file[file]) matches[name].push_back(file);
        }
    }
    return matches;
}

}  // namespace lower
