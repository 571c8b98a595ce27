#include "commands.hpp"

#include <clang-c/CXCompilationDatabase.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "target.hpp"

namespace lower {
namespace {

namespace fs = std::filesystem;

// The other -f flags only change the code that is made, and clang may refuse another compiler's.
bool ChangesTheLanguage(const std::string& flag) {
    const std::string name = flag.substr(StartsWith(flag, "-fno-") ? 5 : 2);
    return IsOneOf(name.substr(0, name.find('=')), {"exceptions",
                                                    "rtti",
                                                    "signed-char",
                                                    "unsigned-char",
                                                    "short-enums",
                                                    "short-wchar",
                                                    "pack-struct",
                                                    "char8_t",
                                                    "PIC",
                                                    "pic",
                                                    "PIE",
                                                    "pie",
                                                    "fast-math",
                                                    "finite-math-only",
                                                    "freestanding",
                                                    "hosted",
                                                    "builtin",
                                                    "openmp",
                                                    "sized-deallocation",
                                                    "aligned-new",
                                                    "operator-names",
                                                    "access-control",
                                                    "gnu-keywords",
                                                    "declspec",
                                                    "blocks",
                                                    "ms-extensions",
                                                    "ms-compatibility",
                                                    "ms-compatibility-version",
                                                    "delayed-template-parsing",
                                                    "bracket-depth",
                                                    "template-depth",
                                                    "constexpr-depth"});
}

// Parsing must leave the user's build as it is, and must read each header itself, and not a precompiled copy.
std::vector<std::string> FlagsForParsing(const std::vector<std::string>& given) {
    const std::vector<std::string> flags = SpelledOut(given);
    std::vector<std::string> kept;
    for (size_t i = 0; i < flags.size(); ++i) {
        const std::string& flag = flags[i];
        if (IsOneOf(flag, {"-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", "-serialize-diagnostics",
                           "-include-pch"})) {
            ++i;
        } else if (flag == "-include" && i + 1 < flags.size()) {
            kept.insert(kept.end(), {"-Xclang", flag, "-Xclang", flags[++i]});
        } else if (!StartsWith(flag, "-M") && !StartsWith(flag, "-save-temps") && !StartsWith(flag, "--save-temps") &&
                   !StartsWith(flag, "-mtune=") && (!StartsWith(flag, "-f") || ChangesTheLanguage(flag)) &&
                   !IsOneOf(flag,
                            {"-c", "-S", "--", "--write-dependencies", "--write-user-dependencies", "-emit-pch"})) {
            kept.push_back(flag);
        }
    }
    return kept;
}

// Without the compiler and the file.
std::vector<std::string> FlagsOf(CXCompileCommand command) {
    const std::string file = Take(clang_CompileCommand_getFilename(command));
    const fs::path folder = Take(clang_CompileCommand_getDirectory(command));
    std::vector<std::string> flags = {"-working-directory", folder.string()};
    for (unsigned i = 1; i < clang_CompileCommand_getNumArgs(command); ++i) {
        const std::string flag = Take(clang_CompileCommand_getArg(command, i));
        if ((folder / flag).lexically_normal() != (folder / file).lexically_normal()) flags.push_back(flag);
    }
    return flags;
}

std::string CompilerOf(CXCompileCommand command) {
    const fs::path compiler = Take(clang_CompileCommand_getArg(command, 0));
    return compiler.has_parent_path() ? Take(clang_CompileCommand_getDirectory(command)) / compiler : compiler;
}

std::vector<Command> Read(CXCompileCommands list) {
    std::vector<Command> commands;
    for (unsigned i = 0; i < clang_CompileCommands_getSize(list); ++i) {
        CXCompileCommand command = clang_CompileCommands_getCommand(list, i);
        const fs::path folder = Take(clang_CompileCommand_getDirectory(command));
        commands.push_back({(folder / Take(clang_CompileCommand_getFilename(command))).lexically_normal().string(),
                            FlagsOf(command), CompilerOf(command)});
    }
    clang_CompileCommands_dispose(list);
    return commands;
}

std::vector<Command> FromDatabase(const std::vector<std::string>& files, const std::string& path) {
    const fs::path folder = fs::absolute(IsDatabase(path) ? fs::path(path) / ".." : fs::path(path)).lexically_normal();
    const std::string file = (folder / "compile_commands.json").string();
    ReadFile(file);  // for its message
    CXCompilationDatabase_Error error = CXCompilationDatabase_NoError;
    const std::shared_ptr<void> database(clang_CompilationDatabase_fromDirectory(folder.c_str(), &error),
                                         clang_CompilationDatabase_dispose);
    if (error != CXCompilationDatabase_NoError) Fail(Cat("'", file, "' is not a list of compile commands"));

    std::vector<Command> commands;
    std::set<std::string> seen;
    if (files.empty()) {
        for (Command& command : Read(clang_CompilationDatabase_getAllCompileCommands(database.get()))) {
            if (IsSource(command.file) && seen.insert(command.file).second) commands.push_back(std::move(command));
        }
        if (commands.empty()) Fail(Cat("'", file, "' lists no C++ file"));
    }
    for (const std::string& each : files) {
        // For a file that is not listed, such as a header, libclang picks the flags of the nearest one.
        const std::string absolute = fs::absolute(each).lexically_normal().string();
        const std::vector<Command> found =
            Read(clang_CompilationDatabase_getCompileCommands(database.get(), absolute.c_str()));
        if (found.empty()) Fail(Cat("'", file, "' has no command for '", each, "'"));
        commands.push_back({absolute, found.front().flags, found.front().compiler});
    }
    return commands;
}

}  // namespace

// -Wp,A,B and -Xpreprocessor A hand flags to the preprocessor, where -MD takes a file's name. CMake gives clang its
// precompiled header behind -Xclang.
std::vector<std::string> SpelledOut(const std::vector<std::string>& flags) {
    std::vector<std::string> plain;
    for (size_t i = 0; i < flags.size(); ++i) {
        if (flags[i] == "-Xclang" && i + 1 < flags.size()) {
            const bool is_plain = IsOneOf(flags[i + 1], {"-include", "-include-pch", "-emit-pch"}) ||
                                  (i > 0 && IsOneOf(flags[i - 1], {"-include", "-include-pch"}));
            if (!is_plain) plain.push_back(flags[i]);
            plain.push_back(flags[++i]);
            continue;
        }
        const bool is_list = StartsWith(flags[i], "-Wp,");
        if (!is_list && (flags[i] != "-Xpreprocessor" || i + 1 == flags.size())) {
            plain.push_back(flags[i]);
            continue;
        }
        std::istringstream list(is_list ? flags[i].substr(4) : flags[++i]);
        for (std::string flag; std::getline(list, flag, is_list ? ',' : '\0');) {
            plain.push_back(IsOneOf(flag, {"-MD", "-MMD"}) ? "-MF" : flag);
        }
    }
    return plain;
}

bool IsSource(const std::string& path) {
    return IsOneOf(fs::path(path).extension().string(), {".cpp", ".cc", ".cxx", ".c++", ".C"});
}

bool IsDatabase(const std::string& path) { return fs::path(path).filename() == "compile_commands.json"; }

bool IsSameFile(const std::string& first, const std::string& second) {
    std::error_code missing;
    return fs::equivalent(first, second, missing);
}

std::vector<Command> CommandsFor(const std::vector<std::string>& files, const std::string& database,
                                 const std::vector<std::string>& flags) {
    std::vector<Command> commands;
    if (!database.empty()) commands = FromDatabase(files, database);
    for (size_t i = 0; database.empty() && i < files.size(); ++i) commands.push_back({files[i], {}, ""});
    for (Command& command : commands) {
        command.flags.insert(command.flags.end(), flags.begin(), flags.end());
        command = ForParsing(command);
    }
    return commands;
}

Command ForParsing(Command command) {
    command.flags = FlagsForParsing(command.flags);
    // These two go first, so that the given flags overrule them.
    const std::vector<std::string> implied = FlagsForCompiler(command.compiler, command.flags);
    command.flags.insert(command.flags.begin(), implied.begin(), implied.end());
    const std::vector<std::string> defaults = DefaultsForTarget(command.flags);
    command.flags.insert(command.flags.begin(), defaults.begin(), defaults.end());
    command.flags.insert(
        command.flags.end(),
        {"-xc++", "-w", "-ferror-limit=0", "--system-header-prefix=movenext/", "-isystem", MOVENEXT_INCLUDE_DIR,
         "-idirafter", MOVENEXT_INSTALLED_INCLUDE_DIR, "-idirafter", MOVENEXT_BOOST_INCLUDE_DIR});
    return command;
}

}  // namespace lower
