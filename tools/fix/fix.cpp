#include "fix.hpp"

#include <algorithm>
#include <memory>

#include "check/check.hpp"
#include "common/sources.hpp"
#include "convert.hpp"
#include "simplify.hpp"

namespace lower {
namespace {

// A macro may use its argument twice, and the blanks after one change may be where the next begins.
std::vector<Replacement> InOrder(std::vector<Replacement> all) {
    std::stable_sort(all.begin(), all.end(),
                     [](const Replacement& a, const Replacement& b) { return a.range < b.range; });
    const auto is_repeat = [](const Replacement& a, const Replacement& b) {
        return a.range.begin < a.range.end && !(a.range < b.range);
    };
    all.erase(std::unique(all.begin(), all.end(), is_repeat), all.end());
    for (size_t i = 1; i < all.size(); ++i) {
        all[i].range = {std::max(all[i].range.begin, all[i - 1].range.end),
                        std::max(all[i].range.end, all[i - 1].range.end)};
    }
    return all;
}

// The changes to one file.
class FilePlan {
public:
    FilePlan(const Program& program, Reader reader, FixedFile& result)
        : program_(program), reader_(reader), result_(result) {
        result.coroutines = program.Coroutines().size();
        for (const Coroutine& coroutine : program.Coroutines()) {
            try {
                Patch patch = Convert(program, coroutine, reader);
                if (!patch.replacements.empty()) patches_.emplace(coroutine.range.begin, std::move(patch));
            } catch (const Unfixable& unfixable) {
                Refuse(coroutine, program.OffsetInFile(unfixable.offset), unfixable.cause);
            }
        }
    }

    // Gives the file's new bytes, with the changes that have not been refused.
    const std::string& Apply() {
        const SourceFile& file = program_.File();
        std::vector<Replacement> all;
        for (const auto& [offset, patch] : patches_) {
            all.insert(all.end(), patch.replacements.begin(), patch.replacements.end());
            result_.includes.insert(patch.includes.begin(), patch.includes.end());
        }
        for (const std::string& header : result_.includes) {
            if (reader_ == Reader::Compiler || patches_.empty() || file.Text().find(header) != std::string::npos)
                continue;
            const size_t place = program_.OffsetInFile(program_.GetCode().PlaceForInclude(patches_.begin()->first));
            all.push_back({{place, place}, Cat("#include ", header, "\n")});
        }
        all = InOrder(std::move(all));
        text_ = {};
        size_t copied = 0;
        for (const Replacement& replacement : all) {
            text_.Copy(file.Text(), {copied, replacement.range.begin});
            text_.Write(replacement.text, replacement.range);
            copied = replacement.range.end;
        }
        text_.Copy(file.Text(), {copied, file.Text().size()});
        result_.fixed = patches_.size();
        return result_.bytes = file.BytesWith(all);
    }

    // These take offsets in the new text.
    [[nodiscard]] std::string Diagnostic(size_t offset, const std::string& message) const {
        return program_.File().Diagnostic(Earlier(offset), "error", message);
    }

    // If the changes of the coroutine at `inside` are to blame, it is put back. True if it is refused, now or already.
    bool Blame(size_t inside, size_t offset, const std::string& cause) {
        const Coroutine* coroutine = CoroutineAround(Earlier(inside));
        if (coroutine != nullptr && patches_.count(coroutine->range.begin) != 0)
            Refuse(*coroutine, Earlier(offset), cause);
        return coroutine != nullptr && refusals.count(coroutine->range.begin) != 0;
    }

    std::map<size_t, std::string> refusals;  // by the offset of CO_BEGIN

private:
    [[nodiscard]] size_t Earlier(size_t offset) const { return text_.Earlier({offset, offset}).begin; }

    void Refuse(const Coroutine& coroutine, size_t offset_in_file, const std::string& cause) {
        patches_.erase(coroutine.range.begin);
        const char* const verdict = reader_ == Reader::Person ? "' is left as it is: " : "' cannot be hoisted: ";
        refusals.emplace(coroutine.range.begin,
                         program_.File().Diagnostic(offset_in_file, "error", Cat("'", coroutine.name, verdict, cause)));
    }

    // The innermost coroutine whose function holds a place in the file, or null.
    [[nodiscard]] const Coroutine* CoroutineAround(size_t offset_in_file) const {
        const std::deque<Coroutine>& all = program_.Coroutines();
        const auto range_of = [this](const Coroutine& each) {
            return program_.GetCode().text.Earlier(each.function->range);
        };
        const auto later = std::partition_point(
            all.begin(), all.end(), [&](const Coroutine& each) { return range_of(each).begin <= offset_in_file; });
        const Coroutine* found = later == all.begin() ? nullptr : &*std::prev(later);
        while (found != nullptr && !range_of(*found).Has(offset_in_file)) found = found->outer;
        return found;
    }

    const Program& program_;
    Reader reader_;
    FixedFile& result_;
    std::map<size_t, Patch> patches_;  // by the offset of CO_BEGIN
    DerivedText text_;
};

class Fixer {
public:
    Fixer(Command command, const Overlay& texts, Reader reader, const std::vector<std::string>& callers)
        : command_(std::move(command)),
          sources_(std::make_unique<Sources>(command_, texts, Program::Purpose::Fixing, callers)) {
        for (const SourceFile& file : sources_->files)
            result_.files.push_back({file.Path(), file.Bytes(), "", 0, 0, {}});
        SimplifyAll();
        for (FixedFile& file : result_.files) plans_.emplace_back(ProgramOf(*sources_, file), reader, file);
    }

    // A coroutine whose new form is wrong is put back, and the rest is tried again.
    Fixing ForPerson() {
        for (size_t before = std::string::npos; Refusals().size() != before;) {
            before = Refusals().size();
            const Overlay texts = Apply();
            Compile(texts);
            if (!result_.errors.empty() || Refusals().size() != before) continue;
            const auto is_changed = [](const FixedFile& file) { return file.fixed != 0; };
            if (std::any_of(result_.files.begin(), result_.files.end(), is_changed))
                BlameFindings(
                    Sources(command_, texts, result_.compiles ? Program::Purpose::Reading : Program::Purpose::Fixing));
        }
        result_.refusals = Refusals();
        return result_;
    }

    Fixing ForCompiler() {
        result_.errors = Program::OtherErrors(sources_->programs);
        const Overlay texts = Apply();
        result_.refusals = Refusals();
        if (!result_.errors.empty()) return result_;
        const bool is_whole = result_.refusals.empty();
        const Sources fixed(command_, texts, is_whole ? Program::Purpose::Checking : Program::Purpose::Fixing);
        ForEachMistake(fixed, [this](FilePlan& plan, const Program& program, const Finding& finding) {
            if (!IsAboutNaturalForm(finding))
                result_.refusals.push_back(plan.Diagnostic(program.OffsetInFile(finding.offset),
                                                           Cat(finding.message, " [", finding.rule, "]")));
        });
        result_.compiles = is_whole;
        return result_;
    }

private:
    static const Program& ProgramOf(const Sources& sources, const FixedFile& file) {
        return *std::find_if(sources.programs.begin(), sources.programs.end(),
                             [&file](const Program& each) { return each.File().Path() == file.path; });
    }

    void SimplifyAll() {
        Overlay texts;
        bool any = false;
        for (FixedFile& file : result_.files) {
            const Program& program = ProgramOf(*sources_, file);
            std::vector<Replacement> all;
            for (const Coroutine& coroutine : program.Coroutines()) {
                const Patch patch = Simplify(program, coroutine);
                all.insert(all.end(), patch.replacements.begin(), patch.replacements.end());
                file.includes.insert(patch.includes.begin(), patch.includes.end());
            }
            any = any || !all.empty();
            texts[file.path] = program.File().BytesWith(InOrder(std::move(all)));
        }
        IncludeHeaders();
        if (any) sources_ = std::make_unique<Sources>(command_, texts, Program::Purpose::Fixing);
    }

    // As flags, so that no line moves.
    void IncludeHeaders() {
        for (const FixedFile& file : result_.files) {
            for (const std::string& header : file.includes)
                command_.flags.insert(command_.flags.end(), {"-include", header.substr(1, header.size() - 2)});
        }
    }

    Overlay Apply() {
        Overlay texts;
        for (size_t i = 0; i < plans_.size(); ++i) texts[result_.files[i].path] = plans_[i].Apply();
        IncludeHeaders();
        return texts;
    }

    [[nodiscard]] std::vector<std::string> Refusals() const {
        std::vector<std::string> all;
        for (const FilePlan& plan : plans_) {
            for (const auto& refusal : plan.refusals) all.push_back(refusal.second);
        }
        return all;
    }

    void Compile(Overlay texts) {
        for (auto& [path, text] : texts) text = SourceFile(path, text).Text();
        const Unit unit(command_, texts, Unit::Depth::Whole);
        std::vector<std::optional<std::string>> lines;
        for (size_t file = 0; file < plans_.size(); ++file) {
            const std::vector<CompileError> errors = unit.About(result_.files[file].path).Errors();
            for (size_t i = 0; i < errors.size(); ++i) {
                const CompileError& error = errors[i];
                if (i == lines.size()) lines.emplace_back(error.printed);
                if (error.origin && plans_[file].Blame(*error.origin, *error.origin,
                                                       "its new form would not compile: " + error.message))
                    lines[i].reset();
                if (lines[i] && error.offset) lines[i] = plans_[file].Diagnostic(*error.offset, error.message);
            }
        }
        result_.compiles = lines.empty();
        result_.errors.clear();
        for (const std::optional<std::string>& line : lines) {
            if (line) result_.errors.push_back(*line);
        }
    }

    void ForEachMistake(const Sources& fixed,
                        const std::function<void(FilePlan&, const Program&, const Finding&)>& visit) {
        for (size_t file = 0; file < plans_.size(); ++file) {
            const Program& program = ProgramOf(fixed, result_.files[file]);
            for (const Finding& finding : Check(program, fixed.programs)) {
                if (!finding.is_note) visit(plans_[file], program, finding);
            }
        }
    }

    // A mistake in a call is the fault of the coroutine that is called, if that is in the same file.
    void BlameFindings(const Sources& fixed) {
        ForEachMistake(fixed, [](FilePlan& plan, const Program& program, const Finding& finding) {
            if (finding.rule == "discarded" || IsAboutNaturalForm(finding)) return;
            const bool blames_callee =
                finding.callee != nullptr && program.CoroutineAt(finding.callee->range.begin) == finding.callee;
            plan.Blame(program.OffsetInFile(blames_callee ? finding.callee->range.begin : finding.offset),
                       program.OffsetInFile(finding.offset), Cat(finding.message, " [", finding.rule, "]"));
        });
    }

    Command command_;
    std::unique_ptr<Sources> sources_;
    Fixing result_;
    std::deque<FilePlan> plans_;  // one for each of the result's files
};

}  // namespace

Fixing FixForPerson(const Command& command) { return Fixer(command, {}, Reader::Person, {}).ForPerson(); }

Fixing FixForCompiler(const Command& command, const Overlay& texts, const std::vector<std::string>& callers) {
    return Fixer(command, texts, Reader::Compiler, callers).ForCompiler();
}

}  // namespace lower
