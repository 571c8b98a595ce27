#include "sources.hpp"

#include <algorithm>

#include "commands.hpp"

namespace lower {

Sources::Sources(const Command& command, const Overlay& texts, Program::Purpose purpose,
                 const std::vector<std::string>& also) {
    const auto add = [&](const std::string& path) {
        const auto is_it = [&path](const SourceFile& file) { return IsSameFile(file.Path(), path); };
        if (std::any_of(files.begin(), files.end(), is_it)) return;
        const auto given = std::find_if(texts.begin(), texts.end(),
                                        [&path](const auto& each) { return IsSameFile(each.first, path); });
        files.emplace_back(path, given != texts.end() ? given->second : ReadFile(path));
    };
    // Offsets count in a text with plain line ends, so clang is given that.
    const auto parse = [&] {
        Overlay overlay;
        for (const SourceFile& file : files) overlay[file.Path()] = file.Text();
        return Unit(command, overlay, Unit::Depth::Macros);
    };
    add(command.file);
    for (const auto& each : texts) add(each.first);
    const size_t parsed = files.size();
    Unit original = parse();
    for (const std::string& path : HeadersWithCoroutines(original)) add(path);
    for (const std::string& path : also) {
        if (original.Includes(path)) add(path);
    }
    const auto differs = [](const SourceFile& file) { return file.Text() != file.Bytes(); };
    if (std::any_of(files.begin() + static_cast<std::ptrdiff_t>(parsed), files.end(), differs)) original = parse();
    programs = Program::ReadAll(command, files, original, purpose);
}

}  // namespace lower
