// movenext-lower: shows what the macros make of a file. docs/tools.md is its manual.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>

#include "check/check.hpp"
#include "common/commands.hpp"
#include "common/process.hpp"
#include "common/sources.hpp"
#include "fix/fix.hpp"
#include "fix/launcher.hpp"
#include "lower/graph.hpp"
#include "lower/layout.hpp"
#include "lower/lowering.hpp"
#include "study/page.hpp"

namespace lower {
namespace {

enum Status : std::uint8_t { kFine = 0, kFound = 1, kFailed = 2 };

struct Options {
    std::vector<std::string> files;
    std::vector<std::string> flags;
    std::string database;
    std::string graph;
    std::string trace;
    std::string output;
    bool layout = false;
    bool check = false;
    bool html = false;
    bool fix = false;
    bool hoist = false;
    bool diff = false;
};

void RequireThatItCompiles(const Unit& unit) {
    std::vector<std::string> lines;
    bool jumps_past_a_local = false;
    for (const CompileError& error : unit.Errors()) {
        lines.push_back(error.printed);
        jumps_past_a_local = jumps_past_a_local || StartsWith(error.message, "cannot jump from switch statement");
    }
    if (jumps_past_a_local) {
        lines.emplace_back(
            "movenext-lower: note: a local that is in scope at a yield loses its value there. Declare it above "
            "CO_BEGIN and list it, or run --fix. Dropping its initialiser, or -fpermissive, only hides the error");
    }
    if (!lines.empty()) throw Stop(Join(lines, "\n"));
}

std::string Difference(const std::string& path, const std::string& bytes) {
    const ProcessResult result = RunProcess({"diff", "-au", "--label", path, "--label", path, "--", path, "-"}, bytes);
    if (result.status != 0 && result.status != 1) Fail("diff failed: " + result.errors);
    return result.output;
}

std::string Replacing(const std::string& input) { return Cat("the output would replace the input '", input, "'"); }

class Run {
public:
    explicit Run(const Options& options) : options_(options) {}

    Status All() {
        const std::vector<Command> commands = CommandsFor(options_.files, options_.database, options_.flags);
        several_ = commands.size() > 1;
        for (const Command& command : commands) {
            if (IsSameFile(command.file, options_.output)) Fail(Replacing(command.file));
        }
        for (const Command& command : commands) {
            try {
                One(command);
            } catch (const Stop& stop) {
                std::cerr << stop.what() << '\n';
                status_ = kFailed;
            }
        }
        if (!graphs_.empty()) output_ = options_.graph == "mermaid" ? AsMermaid(graphs_) : AsGraphviz(graphs_);
        if (options_.html && status_ != kFailed) MakePage();
        if (!output_.empty() || status_ != kFailed) Print();
        return status_;
    }

private:
    void One(const Command& command) {
        if (options_.fix && options_.output.empty()) return FixFiles(command);
        const SourceFile file(command.file);
        const Unit unit(command, file.Path(), file.Text());
        if (!options_.output.empty() && unit.Includes(options_.output))
            throw std::runtime_error(Replacing(options_.output));
        if (options_.fix) return FixFiles(command);
        if (options_.check) return CheckWithHeaders(command, file, unit);
        RequireThatItCompiles(unit);
        if (options_.html) return AddToPage(command);
        const bool lowers = !options_.layout && options_.graph.empty();
        const Program program(command, file, unit, lowers ? Program::Purpose::Lowering : Program::Purpose::Reading);
        if (program.Coroutines().empty()) return SayThereIsNone(file, HeadersWithCoroutines(unit), lowers);

        if (several_ && options_.graph.empty()) output_ += Cat("// ", file.Path(), "\n");
        if (options_.layout) output_ += Layouts(program, unit);
        if (!options_.graph.empty()) {
            for (const Coroutine& coroutine : program.Coroutines()) graphs_.emplace_back(program, coroutine);
        }
        if (lowers) output_ += Lowered(command, program).listing.text;
    }

    Lowering Lowered(const Command& command, const Program& program) {
        Lowering lowering = Lower(command, program);
        for (const std::string& refusal : lowering.refusals) std::cerr << refusal << '\n';
        if (!lowering.refusals.empty()) status_ = std::max(status_, kFound);
        return lowering;
    }

    // With the headers that have coroutines.
    void AddToPage(const Command& command) {
        const Sources sources(command, {}, Program::Purpose::Lowering);
        for (const Program& program : sources.programs) {
            const auto is_it = [&program](const PageFile& file) {
                return IsSameFile(file.path, program.File().Path());
            };
            if (!program.Coroutines().empty() && std::none_of(page_.begin(), page_.end(), is_it))
                page_.emplace_back(program, Lowered(command, program));
        }
    }

    void MakePage() {
        if (page_.empty()) Fail("there is no coroutine in these files or their headers, so no page is written");
        std::vector<std::string> notes;
        output_ = Page(page_, options_.trace, notes);
        for (const std::string& note : notes) std::cerr << note << '\n';
    }

    void SayThereIsNone(const SourceFile& file, const std::vector<std::string>& headers, bool lowers) {
        std::cerr << file.Path() << ": note: this file has no coroutine";
        if (!headers.empty()) std::cerr << "; these headers have: " << Join(headers, ", ");
        std::cerr << '\n';
        if (lowers && !several_) output_ += file.Text();
    }

    // The headers are fixed with their source, but only those that are named are written.
    void FixFiles(const Command& command) {
        const auto is_this = [&command](const std::string& path) { return IsSameFile(path, command.file); };
        if (std::any_of(fixed_.begin(), fixed_.end(), is_this)) return;
        const Fixing fixing = FixForPerson(command);
        for (const std::string& refusal : fixing.refusals) std::cerr << refusal << '\n';
        for (const std::string& error : fixing.errors) std::cerr << error << '\n';
        status_ = std::max(status_, !fixing.errors.empty() ? kFailed : !fixing.refusals.empty() ? kFound : kFine);
        if (fixing.files.size() == 1 && fixing.files[0].coroutines == 0)
            std::cerr << command.file << ": note: this file has no coroutine\n";
        if (!fixing.compiles && !options_.diff) {
            std::cerr << command.file << ": note: nothing is written, since the file would still not compile\n";
            return;
        }
        for (const FixedFile& file : fixing.files) {
            const auto is_it = [&file](const std::string& path) { return IsSameFile(path, file.path); };
            if (file.fixed == 0 || std::any_of(fixed_.begin(), fixed_.end(), is_it)) continue;
            fixed_.push_back(file.path);
            if (options_.files.empty() || std::any_of(options_.files.begin(), options_.files.end(), is_it)) {
                Write(file);
            } else {
                std::cerr << file.path << ": note: this header needs --fix too: name it\n";
                status_ = std::max(status_, kFound);
            }
        }
    }

    void Write(const FixedFile& file) {
        if (options_.diff) {
            output_ += Difference(file.path, file.bytes);
            return;
        }
        if (ReadFile(file.path) != file.old_bytes) Fail(Cat("'", file.path, "' has just been saved: run --fix again"));
        ReplaceFile(file.path, file.bytes);
        std::cerr << file.path << ": note: fixed " << file.fixed
                  << (file.fixed == 1 ? " coroutine\n" : " coroutines\n");
    }

    // If the file does not compile, its coroutines may be written as in C#. Clang speaks for the errors that remain.
    void CheckWithHeaders(const Command& command, const SourceFile& file, const Unit& unit) {
        const bool compiles = unit.Errors().empty();
        bool explained = false;
        try {
            const Sources sources(command, {}, compiles ? Program::Purpose::Checking : Program::Purpose::Fixing);
            if (sources.programs.size() == 1 && sources.programs[0].Coroutines().empty() && compiles && !several_)
                SayThereIsNone(file, {}, false);
            for (const Program& program : sources.programs) explained = Report(program, sources) || explained;
            explained = explained && Program::OtherErrors(sources.programs).empty();
        } catch (const Stop&) {
            if (compiles) throw;
        }
        if (!explained) RequireThatItCompiles(unit);
    }

    // True if the file has a mistake that does not compile.
    bool Report(const Program& program, const Sources& sources) {
        const auto [checked, is_new] = checked_.emplace(program.File().Path(), false);
        for (const Finding& finding : is_new ? Check(program, sources.programs) : std::vector<Finding>()) {
            output_ += program.Diagnostic(finding.offset, finding.is_note ? "note" : "error",
                                          Cat(finding.message, " [", finding.rule, "]\n"));
            if (!finding.is_note) status_ = std::max(status_, kFound);
            if (IsAboutNaturalForm(finding)) checked->second = true;
        }
        return checked->second;
    }

    void Print() const {
        std::ofstream file;
        if (!options_.output.empty()) file.open(options_.output, std::ios::binary);
        std::ostream& out = options_.output.empty() ? std::cout : file;
        if (!(out << output_ << std::flush)) {
            Fail(options_.output.empty() ? "cannot write the output" : Cat("cannot write '", options_.output, "'"));
        }
    }

    const Options& options_;
    bool several_ = false;
    Status status_ = kFine;
    std::string output_;
    std::vector<Graph> graphs_;
    std::vector<PageFile> page_;
    std::vector<std::string> fixed_;
    std::map<std::string, bool> checked_;  // what Report() said of each file
};

void Describe(CLI::App& app, Options& options) {
    app.footer("Compiler flags follow a --, as in: movenext-lower guard.cpp -- -std=c++11 -Iinclude");
    app.add_option("FILE", options.files, "C++ files or headers, or a compile_commands.json for all its files");
    app.add_option("-p", options.database, "Take each file's flags from this compile_commands.json, or its folder");
    app.add_option("-o,--output", options.output, "Write here, not to standard output");
    CLI::Option* modes[] = {
        app.add_flag("--graph{dot}", options.graph, "Print the states and their moves; --graph=mermaid for Mermaid")
            ->check(CLI::IsMember({"dot", "graphviz", "mermaid"})),
        app.add_flag("--layout", options.layout, "Print each field's type and size"),
        app.add_flag("--check", options.check, "Report the mistakes that compile, and what --fix would mend"),
        app.add_flag("--html", options.html, "Print a page with the source, the classes and the graphs"),
        app.add_flag("--fix", options.fix, "Rewrite, in place, the coroutines that are written as in C#"),
        app.add_flag("--hoist", options.hoist,
                     "Run the compiler's command that follows --, on hoisted copies in the folder of -o")};
    for (CLI::Option* mode : modes) {
        for (CLI::Option* other : modes) {
            if (mode != other) mode->excludes(other);
        }
    }
    app.add_option("--trace", options.trace, "A recorded run, for the page to step through")->needs(modes[3]);
    app.add_flag("--diff", options.diff, "Only print what --fix would change")->needs(modes[4]);
}

int Main(int argc, char** argv) {
    Options options;
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) options.flags.assign(dashes + 1, argv + argc);
    CLI::App app("Prints a C++ file with each MoveNext coroutine rewritten as a class.", "movenext-lower");
    Describe(app, options);
    try {
        app.parse(static_cast<int>(dashes - argv), argv);
    } catch (const CLI::ParseError& error) {
        if (app.exit(error) == 0) return kFine;
        if (dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr) std::cerr << app.get_footer() << '\n';
        return kFailed;
    }
    if (options.hoist) {
        if (!options.files.empty()) Fail("--hoist takes the compiler's command after a --");
        return CompileHoisted(argv[0], options.output.empty() ? "movenext-hoisted" : options.output, options.flags);
    }
    if (options.files.size() == 1 && IsDatabase(options.files[0])) {
        options.database = options.files[0];
        options.files.clear();
    }
    if (options.files.empty() && options.database.empty()) Fail("name a file; --help lists the options");
    if (options.fix && !options.diff && !options.output.empty()) Fail("--fix writes in place: -o needs --diff");
    for (const std::string& input : {options.trace, options.database, options.database + "/compile_commands.json"}) {
        if (IsSameFile(input, options.output)) Fail(Replacing(input));
    }
    return Run(options).All();
}

}  // namespace
}  // namespace lower

int main(int argc, char** argv) {
    try {
        return lower::Main(argc, argv);
    } catch (const lower::Stop& stop) {
        std::cerr << stop.what() << '\n';
    } catch (const std::exception& error) {
        std::cerr << "movenext-lower: error: " << error.what() << '\n';
    }
    return lower::kFailed;
}
