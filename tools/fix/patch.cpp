#include "patch.hpp"

#include <algorithm>
#include <regex>

namespace lower {

Patch::Patch(const Program& program, const Coroutine& coroutine, Reader its_reader)
    : reader(its_reader),
      code_(program.GetCode()),
      text_(program.File().Text()),
      long_names_(StartsWith(code_.tokens[coroutine.begin->token].text, "MOVENEXT_")) {}

std::string Patch::Macro(const std::string& name) const {
    return long_names_ && StartsWith(name, "CO_") ? "MOVENEXT_" + name.substr(3) : name;
}

void Patch::Replace(Argument tokens, const std::string& text) {
    Range range = Written(tokens.first);
    std::string comments;
    for (size_t at = tokens.first + 1; at < tokens.last; ++at) {
        const Range next = Written(at);
        const std::string gap = next.begin >= range.end ? text_.substr(range.end, next.begin - range.end) : "#";
        const size_t first = gap.find_first_not_of(" \t\n");
        if (first != std::string::npos && (gap[first] != '/' || gap.find("\n#") != std::string::npos)) {
            throw Unfixable{code_.tokens[at].range.begin,
                            "a macro or a directive stands in the middle of what must change"};
        }
        if (reader == Reader::Compiler) {
            comments.append(static_cast<size_t>(std::count(gap.begin(), gap.end(), '\n')), '\n');
        } else if (first != std::string::npos) {
            comments += gap.substr(first);
        }
        range.end = next.end;
    }
    replacements.push_back({range, comments + text});
}

void Patch::ReplaceWithPrefix(Argument tokens, const std::string& text) {
    Replace(tokens, text);
    auto& [range, written] = replacements.back();
    range.end = text_.find_first_not_of(" \t", range.end);
    if (text_[range.end] == '\n' && !text.empty()) written.erase(written.find_last_not_of(' ') + 1);
}

void Patch::Remove(Argument tokens) {
    ReplaceWithPrefix(tokens, "");
    Replacement& removal = replacements.back();
    const Range indentation = Indentation(removal.range.begin);
    if (reader == Reader::Person && removal.text.empty() && indentation.end == removal.range.begin &&
        text_[removal.range.end] == '\n') {
        removal.range = {indentation.begin, removal.range.end + 1};
    }
}

void Patch::InsertAfter(size_t token, const std::string& text) {
    const size_t end = Expansion(token, token + 1).end;
    replacements.push_back({{end, end}, text});
}

void Patch::InsertLineAfter(size_t token, const std::string& text, size_t model) {
    const size_t end = Written(token).end;
    const size_t next = text_.find_first_not_of(" \t", end);
    if (reader == Reader::Compiler || (text_[next] != '\n' && text_.compare(next, 2, "//") != 0))
        return InsertAfter(token, " " + text);
    const size_t line = text_.find('\n', end) + 1;
    replacements.push_back({{line, line}, Line(text, model)});
}

void Patch::InsertBefore(size_t token, const std::string& text, size_t model) {
    const size_t begin = Expansion(token, token - 1).begin;
    const Range own = Indentation(begin);
    if (reader == Reader::Compiler || own.end != begin) return replacements.push_back({{begin, begin}, text + " "});
    replacements.push_back({{own.begin, own.begin}, Line(text, model)});
}

std::string Patch::Line(const std::string& text, size_t model) const {
    const Range indentation = Indentation(code_.text.Earlier(code_.tokens[model].range).begin);
    return text_.substr(indentation.begin, indentation.end - indentation.begin) + text + "\n";
}

bool Patch::DirectiveNames(Range range, const std::string& name) const {
    static const std::regex directive(R"(\n[ \t]*#)");
    const std::string& text = code_.text.Text();
    for (size_t at = code_.IndexAt(range.begin) + 1; at < code_.IndexAt(range.end); ++at) {
        const Range gap = code_.RangeOf({at, at});
        const std::string between = text.substr(gap.begin, gap.end - gap.begin);
        if (between.find('#') == std::string::npos || !std::regex_search(between, directive)) continue;
        if (std::regex_search(between, std::regex(Cat(R"((^|\W))", name, R"(($|\W))")))) return true;
    }
    return false;
}

Range Patch::Written(size_t token) const {
    const Token& each = code_.tokens[token];
    if (!each.in_file || text_.compare(*each.in_file, each.text.size(), each.text) != 0) {
        throw Unfixable{each.range.begin,
                        Cat("the '", each.text, "' that must change is in a macro: write the macro out")};
    }
    return {*each.in_file, *each.in_file + each.text.size()};
}

// The token, or the use of the macro that gave it, provided that `neighbour` is not from there too.
Range Patch::Expansion(size_t token, size_t neighbour) const {
    const Range range = code_.text.Earlier(code_.tokens[token].range);
    return range.Has(code_.text.Earlier(code_.tokens[neighbour].range).begin) ? Written(token) : range;
}

Range Patch::Indentation(size_t offset) const {
    const size_t line = offset == 0 ? 0 : text_.rfind('\n', offset - 1) + 1;
    return {line, text_.find_first_not_of(" \t", line)};
}

}  // namespace lower
