#include "launcher.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <regex>
#include <sstream>

#include "common/commands.hpp"
#include "common/includes.hpp"
#include "common/process.hpp"
#include "fix.hpp"

namespace lower {
namespace {

// A compiler's command line.
struct Invocation {
    explicit Invocation(const std::vector<std::string>& given) {
        for (const std::string& word : given) {
            if (!StartsWith(word, "@")) words.push_back(word);
            std::istringstream listed(StartsWith(word, "@") ? ReadFile(word.substr(1)) : "");
            for (std::string each; listed >> std::quoted(each);) words.push_back(each);
        }
        // Another launcher may stand before the compiler.
        size_t at = 1;
        while (at < words.size() && !StartsWith(words[at], "-") && !IsSource(words[at]) && !IsInput(words[at])) ++at;
        compiler = words[at - 1];
        for (; at < words.size(); ++at) {
            const bool has_value =
                at + 1 < words.size() && IsOneOf(words[at], {"-o", "-include", "-MF", "-MT", "-MQ", "-x", "-Xclang",
                                                             "-D", "-I", "-isystem", "-iquote", "-idirafter"});
            if (has_value) {
                if (words[at] == "-o") output = words[at + 1];
                flags.push_back(words[at++]);
                flags.push_back(words[at]);
            } else if (!StartsWith(words[at], "-") && IsSource(words[at])) {
                sources.push_back(at);
            } else if (!IsInput(words[at])) {
                flags.push_back(words[at]);
            }
        }
    }

    static bool IsInput(const std::string& word) {
        return IsOneOf(std::filesystem::path(word).extension().string(),
                       {".c", ".o", ".obj", ".a", ".so", ".s", ".S"}) &&
               !StartsWith(word, "-");
    }

    [[nodiscard]] bool HasAny(std::initializer_list<std::string_view> wanted) const {
        return std::any_of(flags.begin(), flags.end(),
                           [wanted](const std::string& flag) { return IsOneOf(flag, wanted); });
    }

    // Where the compiler lists the headers that it has read, or nothing.
    [[nodiscard]] std::string DependencyFile(const std::string& source) const {
        const std::vector<std::string> plain = SpelledOut(flags);
        for (size_t i = plain.size(); i-- > 0;) {
            if (StartsWith(plain[i], "-MF"))
                return plain[i] != "-MF" ? plain[i].substr(3) : i + 1 < plain.size() ? plain[i + 1] : "";
        }
        if (!HasAny({"-MD", "-MMD"})) return "";
        return (output.empty() ? std::filesystem::path(source).filename() : std::filesystem::path(output))
            .replace_extension(".d")
            .string();
    }

    std::vector<std::string> words;
    std::string compiler;
    std::vector<std::string> flags;
    std::vector<size_t> sources;  // indices of words
    std::string output;
};

bool Mentions(const std::string& text, std::string_view word) { return text.find(word) != std::string::npos; }

// The files that name a function which returns a sequence and takes a `const T&`, beside its declaration. A temporary
// that they pass would dangle, so they are checked even if they have no coroutine.
std::vector<std::string> CallersOfBorrowers(const IncludeGraph& graph) {
    std::map<std::string, std::pair<std::string, size_t>> declared;
    for (const auto& [path, file] : graph.files) {
        const std::string& text = file.source.Text();
        for (const char* const type : {"Routine", "Task<", "Enumerable<", "Enumerator<"}) {
            for (size_t at = text.find(type); at != std::string::npos; at = text.find(type, at + 1)) {
                const size_t end = std::min(text.find_first_of(";{", at), text.size());
                const std::string head = text.substr(at, std::min<size_t>(end - at, 500));
                if (!Mentions(head, "&")) continue;
                static const std::regex function(
                    R"(\w+(?:<[^(]*>)?\s+(\w+)\s*\((?:[^()]*,)?\s*(?!const\s+(?:std::)?string\s*&)[^(),]*const[^()]*&)");
                std::smatch parts;
                if (std::regex_search(head, parts, function, std::regex_constants::match_continuous))
                    declared[parts.str(1)] = {path, at + static_cast<size_t>(parts.position(1))};
            }
        }
    }
    std::vector<std::string> callers;
    for (const auto& [path, file] : graph.files) {
        const auto is_called = [&its_path = path, &text = file.source.Text()](const auto& function) {
            const bool is_home = function.second.first == its_path;
            return text.find(function.first, is_home ? function.second.second + 1 : 0) != std::string::npos;
        };
        if (std::any_of(declared.begin(), declared.end(), is_called)) callers.push_back(path);
    }
    return callers;
}

void WriteIfChanged(const std::string& path, const std::string& text) {
    if (std::filesystem::exists(path) && ReadFile(path) == text) return;
    std::filesystem::create_directories(std::filesystem::path(path).parent_path());
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) Fail(Cat("cannot write '", path, "'"));
}

// One source, and the copies that are compiled in its place.
class HoistedSource {
public:
    HoistedSource(const Invocation& invocation, size_t word, const std::string& parent)
        : command_{invocation.words[word], invocation.flags, invocation.compiler}, graph_(command_) {
        // Each object has a folder of its own, so that parallel commands share no file.
        const std::string key = std::filesystem::absolute(invocation.output + "|" + command_.file).string();
        folder = Cat(CanonicalPath(std::filesystem::absolute(parent).string()), "/", BaseName(command_.file), "-",
                     std::hash<std::string>()(key) % 1000000000);
    }

    // Throws Stop at a mistake.
    void Hoist() {
        if (graph_.HasComputedIncludes())
            graph_.AddComputedIncludes(Unit(ForParsing(command_), {}, Unit::Depth::Macros));
        const std::vector<std::string> callers = CallersOfBorrowers(graph_);
        const auto has_coroutine = [](const auto& each) {
            return Mentions(each.second.source.Text(), "CO_BEGIN") ||
                   Mentions(each.second.source.Text(), "MOVENEXT_BEGIN");
        };
        if (callers.empty() && std::none_of(graph_.files.begin(), graph_.files.end(), has_coroutine)) return;
        const Fixing fixing = FixForCompiler(ForParsing(command_), WithoutSystemPragmas(), callers);
        std::vector<std::string> lines = fixing.errors;
        lines.insert(lines.end(), fixing.refusals.begin(), fixing.refusals.end());
        if (!lines.empty()) throw Stop(Join(lines, "\n"));
        std::map<std::string, const FixedFile*> fixed;
        for (const FixedFile& file : fixing.files) {
            if (file.fixed != 0) fixed[CanonicalPath(file.path)] = &file, copied_.insert(CanonicalPath(file.path));
        }
        copied_ = graph_.WithIncluders(copied_);
        for (const std::string& path : copied_) WriteCopy(path, fixed.count(path) != 0 ? fixed.at(path) : nullptr);
    }

    // Has the command read the copies. False if there are none.
    bool Redirect(std::vector<std::string>& words, size_t source) const {
        if (copied_.empty()) return false;
        words[source] = PathToRead(CanonicalPath(command_.file));
        bool changes_precompiled = false;
        for (size_t i = 1; i < words.size(); ++i) {
            const auto forced = graph_.forced.find(words[i]);
            if (forced == graph_.forced.end() || copied_.count(forced->second) == 0) continue;
            words[i] = PathToRead(forced->second);
            changes_precompiled = true;
        }
        // It was made from other copies, which `#pragma once` would take for other files.
        for (size_t i = 1; changes_precompiled && i + 2 < words.size(); ++i) {
            if (words[i] == "-include-pch" && words[i + 1] == "-Xclang")
                words[i] = "-include", words[i + 2] = "/dev/null";
        }
        return true;
    }

    std::string folder;

private:
    // CMake marks its precompiled header as a system header, which would hide the user's headers that it includes.
    [[nodiscard]] Overlay WithoutSystemPragmas() const {
        Overlay texts;
        for (const auto& [name, path] : graph_.forced) {
            const std::string text = path.empty() ? "" : graph_.files.at(path).source.Text();
            if (Mentions(text, "system_header")) texts[path] = ReplaceAll(text, " system_header", " diagnostic push");
        }
        return texts;
    }

    [[nodiscard]] std::string PathToRead(const std::string& path) const {
        return copied_.count(path) != 0 ? folder + path : path;
    }

    // A copy lies in another folder, so it includes the user's files by their whole paths.
    void WriteCopy(const std::string& path, const FixedFile* fixed) const {
        if (graph_.files.count(path) == 0)
            Fail(Cat("cannot see how '", path, "' is included: name it in a plain #include"));
        const std::string text =
            fixed != nullptr ? SourceFile(path, fixed->bytes).Text() : graph_.files.at(path).source.Text();
        Rewriter copy(text);
        for (const IncludeGraph::Include& include : graph_.IncludesIn(path, text)) {
            if (!include.target.empty()) copy.Replace(include.name, Cat("\"", PathToRead(include.target), "\""));
        }
        std::ostringstream head;
        for (const std::string& header : fixed != nullptr ? fixed->includes : std::set<std::string>())
            head << "#include " << header << '\n';
        head << "#line 1 " << std::quoted(IsSameFile(path, command_.file) ? command_.file : path) << '\n';
        WriteIfChanged(folder + path, head.str() + copy.Render({0, text.size()}));
    }

    Command command_;
    IncludeGraph graph_;
    std::set<std::string> copied_;
};

std::string EscapedForMake(const std::string& path) {
    return ReplaceAll(ReplaceAll(ReplaceAll(path, " ", "\\ "), "#", "\\#"), "$", "$$");
}

// The object depends on the originals, and on the tool.
void CorrectDependencies(const std::string& path, const std::string& folder, const std::string& tool) {
    if (!std::filesystem::is_regular_file(path)) return;
    std::string rules = ReplaceAll(ReadFile(path), EscapedForMake(folder), "");
    size_t end = rules.find('\n');
    while (end != std::string::npos && end > 0 && rules[end - 1] == '\\') end = rules.find('\n', end + 1);
    if (Mentions(tool, "/") && end != std::string::npos) rules.insert(end, " " + EscapedForMake(CanonicalPath(tool)));
    WriteIfChanged(std::filesystem::absolute(path).string(), rules);
}

}  // namespace

int CompileHoisted(const std::string& tool, const std::string& folder, std::vector<std::string> command) {
    if (command.empty()) Fail("--hoist needs a compiler's command, as in: movenext-lower --hoist -- g++ -c game.cpp");
    const Invocation invocation(command);
    if (invocation.HasAny({"-M", "-MM"})) return RunInForeground(command);
    std::vector<std::string> words = invocation.words;
    std::vector<std::pair<std::string, std::string>> redirected;  // each dependency file, with the folder of the copies
    for (const size_t word : invocation.sources) {
        HoistedSource source(invocation, word, folder);
        source.Hoist();
        if (source.Redirect(words, word))
            redirected.emplace_back(invocation.DependencyFile(invocation.words[word]), source.folder);
    }
    if (redirected.empty()) return RunInForeground(command);
    for (const auto& each : redirected) words.push_back(Cat("-fdebug-prefix-map=", each.second, "="));
    const int status = RunInForeground(words);
    for (const auto& each : redirected) CorrectDependencies(each.first, each.second, tool);
    return status;
}

}  // namespace lower
