#include "target.hpp"

#include <sys/utsname.h>

#include <filesystem>
#include <regex>
#include <sstream>

#include "process.hpp"

namespace lower {
namespace {

// "arm-none-eabi" from "/opt/bin/arm-none-eabi-g++-12". A wrapper such as afl-g++ names no target.
std::string TargetInName(const std::string& compiler) {
    static const std::regex name(R"((avr|msp430|\w+(?:-[\w.]+)*-(?:elf|eabi\w*|gnu\w*|musl\w*|mingw32|android\w*)))"
                                 R"(-(?:g\+\+|gcc|c\+\+|cc|clang|clang\+\+)(?:-[\w.-]+)?(?:\.exe)?)");
    const std::string file = std::filesystem::path(compiler).filename().string();
    std::smatch parts;
    return std::regex_match(file, parts, name) ? parts.str(1) : "";
}

bool IsThisMachine(const std::string& target) {
    utsname system = {};
    return uname(&system) == 0 && StartsWith(target, Cat(std::string(system.machine), "-")) &&
           target.find("-linux-gnu") != std::string::npos;
}

// Only the compiler knows where its headers are, and -v makes it list them, each after one space.
std::vector<std::string> HeaderFlags(const std::vector<std::string>& query) {
    const ProcessResult result = RunProcess(query);
    if (result.status != 0) Fail(Cat("cannot ask ", query[0], " where its headers are:\n", result.errors));
    static const std::regex built_in(R"(.*/lib(64)?/(gcc(-cross)?/[^/]+|clang)/[^/]+/include(-fixed)?)");
    std::vector<std::string> flags = {"-nostdlibinc"};
    std::istringstream lines(result.errors.substr(std::min(result.errors.find("<...>"), result.errors.size())));
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line) && StartsWith(line, " ");) {
        std::error_code ignored;
        const std::string folder = std::filesystem::weakly_canonical(line.substr(1), ignored).string();
        if (std::regex_match(folder, built_in)) continue;  // clang has its own, which go between the other two kinds
        flags.insert(flags.end(), {folder.find("/c++") != std::string::npos ? "-isystem" : "-idirafter", folder});
    }
    return flags;
}

}  // namespace

std::vector<std::string> FlagsForCompiler(const std::string& compiler, const std::vector<std::string>& flags) {
    const std::string target = TargetInName(compiler);
    if (target.empty() || IsThisMachine(target)) return {};
    std::vector<std::string> query = {compiler, "-xc++", "-E", "-v", "-"};
    for (const std::string& flag : flags) {
        if (StartsWith(flag, "-m") || StartsWith(flag, "--sysroot=") || StartsWith(flag, "-nostdinc")) {
            query.push_back(flag);
        }
    }
    static std::map<std::vector<std::string>, std::vector<std::string>> answers;
    if (answers.count(query) == 0) answers.emplace(query, HeaderFlags(query));
    std::vector<std::string> found = answers.at(query);
    found.push_back("--target=" + target);
    return found;
}

std::vector<std::string> DefaultsForTarget(const std::vector<std::string>& flags) {
    std::string target;
    for (size_t i = 0; i < flags.size(); ++i) {
        if (StartsWith(flags[i], "--target=")) target = flags[i].substr(flags[i].find('=') + 1);
        if (flags[i] == "-target" && i + 1 < flags.size()) target = flags[i + 1];
    }
    if (StartsWith(target, "avr")) return {"-fno-exceptions", "-fno-rtti"};
    if (target.find("-none-eabi") != std::string::npos) return {"-fshort-enums"};
    return {};
}

}  // namespace lower
