#include "listing.hpp"

#include <algorithm>

#include "common/process.hpp"

namespace lower {
namespace {

// It may change nothing but white space.
constexpr const char* kStyle =
    "--style={BasedOnStyle: Google, IndentWidth: 4, ColumnLimit: 110, IndentCaseLabels: false, "
    "AllowShortCaseLabelsOnASingleLine: true, DerivePointerAlignment: false, AlignTrailingComments: false, "
    "ReflowComments: false, BreakStringLiterals: false, SortIncludes: false, SortUsingDeclarations: false, "
    "FixNamespaceComments: false, SkipMacroDefinitionBody: true, RawStringFormats: [], Standard: c++11}";

std::string RunClangFormat(std::vector<std::string> arguments, const std::string& input) {
    arguments.insert(arguments.begin(), {MOVENEXT_CLANG_FORMAT, kStyle});
    const ProcessResult result = RunProcess(arguments, input);
    if (result.status != 0) Fail(Cat(arguments[0], " failed: ", result.errors));
    return result.output;
}

bool IsInk(char each) { return std::string_view(" \t\n\v\f\\").find(each) == std::string_view::npos; }

}  // namespace

// A source file holds no zero byte.
std::string Mark(size_t coroutine, int state, const std::string& text) {
    const std::string zero(1, '\0');
    return Cat(zero, coroutine, " ", state, zero, text, zero, zero);
}

std::string Unmarked(const std::string& text) {
    return !text.empty() && text[0] == '\0' ? text.substr(text.find('\0', 1) + 1) : text;
}

// Formatting keeps the order of the characters that are not white space, so a span is first counted in those.
Listing::Listing(const std::string& draft) {
    struct Open {
        size_t span;
        size_t line;
    };
    std::vector<Open> open;
    std::vector<std::string> ranges;
    size_t ink = 0;
    size_t line = 1;
    for (size_t at = 0; at < draft.size(); ++at) {
        if (draft[at] != '\0') {
            text += draft[at];
            ink += IsInk(draft[at]) ? 1U : 0U;
            line += draft[at] == '\n' ? 1U : 0U;
            continue;
        }
        const std::string mark = draft.c_str() + at + 1;  // NOLINT(readability-redundant-string-cstr): to its zero
        at += mark.size() + 1;
        if (!mark.empty()) {
            open.push_back({spans.size(), line});
            spans.push_back({std::stoul(mark), std::stoi(mark.substr(mark.find(' '))), ink, 0});
            continue;
        }
        spans[open.back().span].last_line = ink - 1;
        if (open.size() == 1) ranges.push_back(Cat("--lines=", open.back().line, ":", line));
        open.pop_back();
    }
    if (ranges.empty()) return;
    // A body's own layout is gone, so its author's wish to keep it is hidden from the formatter.
    const std::string off = "clang-format off";
    const std::string hidden = "clang-format\x7Foff";
    text = ReplaceAll(RunClangFormat(std::move(ranges), ReplaceAll(text, off, hidden)), hidden, off);

    std::vector<size_t> ink_before_line = {0};
    ink = 0;
    for (const char each : text) {
        ink += IsInk(each) ? 1U : 0U;
        if (each == '\n') ink_before_line.push_back(ink);
    }
    for (Span& span : spans) {
        for (size_t* place : {&span.first_line, &span.last_line}) {
            const auto later = std::upper_bound(ink_before_line.begin(), ink_before_line.end(), *place);
            *place = static_cast<size_t>(later - ink_before_line.begin());
        }
    }
}

}  // namespace lower
