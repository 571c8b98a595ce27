#include "code.hpp"

#include <algorithm>
#include <cctype>

#include "macros.hpp"

namespace lower {
namespace {

// The offset of the line feed that ends a directive.
size_t EndOfDirective(const std::string& text, size_t at) {
    do {
        at = text.find('\n', at + 1);
    } while (at != std::string::npos && text[text.find_last_not_of(" \t", at - 1)] == '\\');
    return std::min(at, text.size());
}

// Leaves out the directives, which go to `directives`, and what an #if skips.
std::vector<Token> CompiledTokens(const Unit& unit, const std::string& text, std::vector<Range>& directives) {
    const auto location = [&](size_t offset) {
        return clang_getLocationForOffset(unit.Get(), unit.Subject(), static_cast<unsigned>(offset));
    };
    std::map<size_t, size_t> skipped;
    CXSourceRangeList* ranges = clang_getSkippedRanges(unit.Get(), unit.Subject());
    for (unsigned i = 0; i < ranges->count; ++i) {
        if (const auto range = unit.RangeOf(ranges->ranges[i])) skipped[range->begin] = range->end;
    }
    clang_disposeSourceRangeList(ranges);

    std::vector<Token> compiled;
    size_t resume = 0;
    for (Token& token : Tokenize(unit, clang_getRange(location(0), location(text.size())))) {
        if (token.range.begin < resume) continue;
        if (token.text != "#") {
            token.in_file = token.range.begin;
            compiled.push_back(std::move(token));
            continue;
        }
        const auto skip = skipped.find(token.range.begin);
        resume = EndOfDirective(text, skip != skipped.end() ? skip->second - 1 : token.range.begin);
        directives.push_back({token.range.begin, resume});
    }
    return compiled;
}

// True where two tokens, written with no space between them, might read as one.
bool WouldFuse(char left, char right) {
    const auto is_separator = [](char each) { return std::string_view("()[]{},;").find(each) != std::string::npos; };
    const auto is_word = [](char each) { return std::ispunct(static_cast<unsigned char>(each)) == 0 || each == '_'; };
    return !is_separator(left) && !is_separator(right) && is_word(left) == is_word(right);
}

class CodeWriter {
public:
    CodeWriter(const std::string& source, Code& code) : source_(source), code_(code) {}

    // Where a range of the source now stands. It lies in the text that has yet to be copied.
    [[nodiscard]] Range Moved(Range range) const {
        const size_t begin = code_.text.Text().size() + range.begin - copied_;
        return {begin, begin + range.end - range.begin};
    }

    void Keep(Token token) {
        token.range = Moved(token.range);
        code_.tokens.push_back(std::move(token));
    }

    void Replace(Range call, std::vector<Token> tokens) {
        CopyUpTo(call.begin);
        std::string text = " ";
        for (Token& token : tokens) {
            token.after_space = token.after_space || WouldFuse(text.back(), token.text.front());
            text += token.comments + (token.after_space ? " " : "");
            const size_t begin = code_.text.Text().size() + text.size();
            token.range = {begin, begin + token.text.size()};
            text += token.text;
            code_.tokens.push_back(std::move(token));
        }
        code_.text.Write(text + " ", call);
        copied_ = call.end;
    }

    void CopyUpTo(size_t offset) {
        code_.text.Copy(source_, {copied_, offset});
        copied_ = offset;
    }

private:
    const std::string& source_;
    Code& code_;
    size_t copied_ = 0;
};

// Each of `directives` that holds one of `parts`, at the place to which it has `moved`.
std::vector<Range> DirectivesHolding(const std::vector<Range>& parts, const std::map<size_t, Range>& moved) {
    std::vector<Range> found;
    for (const Range part : parts) {
        const auto after = moved.upper_bound(part.begin);
        if (after != moved.begin()) found.push_back(std::prev(after)->second);
    }
    return found;
}

}  // namespace

std::vector<Argument> SplitArguments(const std::vector<Token>& tokens, size_t open) {
    if (open >= tokens.size() || tokens[open].text != "(") return {};
    std::vector<Argument> arguments;
    size_t first = open + 1;
    for (size_t at = first, depth = 0; at < tokens.size(); ++at) {
        const std::string& text = tokens[at].text;
        if (depth == 0 && (text == "," || text == ")")) {
            arguments.push_back({first, at});
            if (text == ")") return arguments;
            first = at + 1;
        }
        if (text == "(") ++depth;
        if (text == ")") --depth;
    }
    return {};
}

size_t Code::IndexAt(size_t offset) const {
    const auto is_before = [offset](const Token& token) { return token.range.begin < offset; };
    return static_cast<size_t>(std::partition_point(tokens.begin(), tokens.end() - 1, is_before) - tokens.begin());
}

Range Code::RangeOf(Argument argument) const {
    return {tokens[argument.first - 1].range.end, tokens[argument.last].range.begin};
}

std::string Code::TextOf(Argument argument) const {
    std::string joined;
    for (size_t at = argument.first; at < argument.last; ++at) {
        joined.append(at != argument.first && tokens[at].after_space ? " " : "") += tokens[at].text;
    }
    return joined;
}

std::string Code::CommentsIn(Argument argument) const {
    std::string comments;
    for (size_t at = argument.first; at <= argument.last; ++at) comments += tokens[at].comments;
    return comments;
}

size_t Code::Closing(size_t open) const {
    size_t at = open;
    for (int depth = 0; at + 1 < tokens.size(); ++at) {
        if (IsOneOf(tokens[at].text, {"(", "[", "{"})) ++depth;
        if (IsOneOf(tokens[at].text, {")", "]", "}"}) && --depth == 0) break;
    }
    return at;
}

size_t Code::PlaceForInclude(size_t offset) const {
    size_t place = 0;
    int depth = 0;
    size_t token = 0;
    for (const Range include : includes) {
        if (include.begin > offset) break;
        for (; tokens[token].range.begin < include.begin; ++token) {
            depth += tokens[token].text == "{" ? 1 : tokens[token].text == "}" ? -1 : 0;
        }
        if (depth == 0) place = include.end + 1;
    }
    return place;
}

Code ReadCode(const Unit& unit, const SourceFile& file, const std::set<std::string>& also, bool reads_steps) {
    Macros macros(unit, also);
    Code code;
    code.has_exceptions = macros.IsOne("MOVENEXT_DETAIL_EXCEPTIONS");
    code.has_std = !macros.IsOne("MOVENEXT_NO_STD");
    code.is_freestanding = macros.IsOne("MOVENEXT_FREESTANDING");

    std::vector<Range> directives;
    std::vector<Token> tokens = CompiledTokens(unit, file.Text(), directives);
    tokens.emplace_back().range = {file.Text().size(), file.Text().size()};

    CodeWriter writer(file.Text(), code);
    std::map<size_t, Range> moved;
    auto directive = directives.begin();
    int open_in_step = 0;  // bodies
    for (size_t at = 0; at < tokens.size(); ++at) {
        const size_t site = tokens[at].range.begin;
        for (; directive != directives.end() && directive->begin < site; ++directive) {
            moved[directive->begin] = writer.Moved(*directive);
        }
        const std::string name = tokens[at].text;
        Token classified = tokens[at];
        if (open_in_step > 0 || macros.IsUsedAt(site)) macros.Classify(classified, site);
        if (open_in_step > 0 || (!reads_steps && classified.keyword == Keyword::BeginStep)) {
            if (Begins(classified.keyword)) ++open_in_step;
            if (classified.keyword == Keyword::End) --open_in_step;
            writer.Keep(tokens[at]);
            continue;
        }
        try {
            std::vector<Token> written;
            if (macros.IsUsedAt(site) && macros.WriteOut(tokens, at, site, written)) {
                writer.Replace({site, tokens[at].range.end}, std::move(written));
                continue;
            }
        } catch (const Macros::Obstacle& obstacle) {
            throw Stop(file.Diagnostic(
                site, "error", Cat("cannot see through the macro ", name, ": ", obstacle.cause, "; write it out")));
        }
        if (macros.IsUsedAt(site)) macros.Classify(tokens[at], site);
        if (tokens[at].keyword != Keyword::None) macros.HidesAKeyword(name, site);  // notes that an alias is spent
        writer.Keep(tokens[at]);
    }
    writer.CopyUpTo(file.Text().size());
    code.includes = DirectivesHolding(macros.Includes(), moved);
    code.spent_definitions = DirectivesHolding(macros.SpentDefinitions(), moved);
    return code;
}

std::vector<std::string> HeadersWithCoroutines(const Unit& unit) {
    Macros macros(unit, {});
    std::set<std::string> headers;
    for (const CXCursor use : macros.UsesElsewhere()) {
        if (!macros.HidesAKeyword(NameOf(use), std::string::npos)) continue;
        CXFile file = nullptr;
        clang_getFileLocation(clang_getCursorLocation(use), &file, nullptr, nullptr, nullptr);
        size_t size = 0;
        const char* text = file != nullptr ? clang_getFileContents(unit.Get(), file, &size) : nullptr;
        const std::string path = Take(clang_getFileName(file));
        if (text == nullptr || headers.count(path) != 0) continue;
        const bool is_ours = std::string_view(text, size).find("\nnamespace movenext {") != std::string::npos &&
                             std::string_view(text, size).find("\n#ifndef MOVENEXT_") != std::string::npos;
        if (!is_ours) headers.insert(path);
    }
    return {headers.begin(), headers.end()};
}

}  // namespace lower
