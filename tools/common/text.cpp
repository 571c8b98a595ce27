#include "text.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <movenext/support/error.hpp>
#include <sstream>

#include "../../src/save/file.hpp"

namespace lower {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void Fail(const std::string& cause) { throw Stop("movenext-lower: error: " + cause); }

std::string ReadFile(const std::string& path) {
    struct stat status = {};
    if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) Fail(Cat("'", path, "' is not a regular file"));
    const std::ifstream file(path, std::ios::binary);
    if (!file) Fail(Cat("cannot read '", path, "': ", std::strerror(errno)));
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

void ReplaceFile(const std::string& path, const std::string& bytes) try {
    movenext::detail::ReplaceWholeFile(path, bytes);
} catch (const movenext::Error& error) {
    Fail(error.what());
}

SourceFile::SourceFile(std::string path, std::string bytes)
    : path_(std::move(path)), bytes_(std::move(bytes)), text_(bytes_), line_starts_{0} {
    if (text_.find('\0') != std::string::npos) {
        Fail(Cat("'", path_, "' holds zero bytes, so it is UTF-16 or not text: save it as UTF-8"));
    }
    if (StartsWith(text_, kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
    text_ = ReplaceAll(ReplaceAll(text_, "\r\n", "\n"), "\r", "\n");
    for (size_t at = 0; at < text_.size(); ++at) {
        if (text_[at] == '\n') line_starts_.push_back(at + 1);
    }
}

size_t SourceFile::LineOf(size_t offset) const {
    return static_cast<size_t>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) -
                               line_starts_.begin());
}

std::string_view SourceFile::Line(size_t number) const {
    const std::string_view rest = std::string_view(text_).substr(line_starts_[number - 1]);
    return rest.substr(0, rest.find('\n'));
}

std::string SourceFile::Diagnostic(size_t offset, const std::string& severity, const std::string& message) const {
    const size_t line = LineOf(offset);
    return Cat(path_, ":", line, ":", offset - line_starts_[line - 1] + 1, ": ", severity, ": ", message);
}

std::string SourceFile::BytesWith(const std::vector<Replacement>& replacements) const {
    const auto line_end_at = [this](size_t at) {
        return bytes_.substr(at, bytes_.compare(at, 2, "\r\n") == 0 ? 2 : 1);
    };
    const size_t first_line_end = bytes_.find_first_of("\r\n");
    std::string line_end = first_line_end != std::string::npos ? line_end_at(first_line_end) : "\n";
    size_t in_text = 0;
    size_t in_bytes = StartsWith(bytes_, kByteOrderMark) ? kByteOrderMark.size() : 0;
    const auto advance_to = [&](size_t offset) {
        for (; in_text < offset; ++in_text) {
            if (text_[in_text] == '\n') line_end = line_end_at(in_bytes);
            in_bytes += text_[in_text] == '\n' ? line_end.size() : 1;
        }
        return in_bytes;
    };
    std::string result;
    size_t copied = 0;
    for (const Replacement& replacement : replacements) {
        result.append(bytes_, copied, advance_to(replacement.range.begin) - copied);
        result += ReplaceAll(replacement.text, "\n", line_end);
        copied = advance_to(replacement.range.end);
    }
    return result.append(bytes_, copied);
}

void DerivedText::Copy(const std::string& earlier, Range part) {
    pieces_.push_back({text_.size(), part, true});
    text_.append(earlier, part.begin, part.end - part.begin);
}

void DerivedText::Write(const std::string& text, Range stands_for) {
    pieces_.push_back({text_.size(), stands_for, false});
    text_ += text;
}

const DerivedText::Piece& DerivedText::PieceAt(size_t offset) const {
    const auto starts_later = [](size_t at, const Piece& piece) { return at < piece.begin; };
    return *(std::upper_bound(pieces_.begin(), pieces_.end(), offset, starts_later) - 1);
}

Range DerivedText::Earlier(Range range) const {
    const Piece& first = PieceAt(range.begin);
    const Piece& last = PieceAt(std::max(range.end, range.begin + 1) - 1);
    const size_t begin = first.earlier.begin + (first.copied ? range.begin - first.begin : 0);
    const size_t end = last.copied ? last.earlier.begin + range.end - last.begin : last.earlier.end;
    return {begin, range.end > range.begin ? end : begin};
}

void Rewriter::Replace(Range range, std::string replacement) {
    replacements_.erase(replacements_.lower_bound(range.begin), replacements_.lower_bound(range.end));
    replacements_[range.begin] = {range.end, std::move(replacement)};
}

std::string Rewriter::Render(Range range) const {
    std::string rendered;
    size_t at = range.begin;
    for (auto next = replacements_.lower_bound(at); next != replacements_.end() && next->first < range.end; ++next) {
        rendered.append(text_, at, next->first - at) += next->second.second;
        at = next->second.first;
    }
    return at < range.end ? rendered.append(text_, at, range.end - at) : rendered;
}

std::string BaseName(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator) += part;
    return text;
}

std::string ReplaceAll(std::string text, std::string_view from, std::string_view to) {
    std::string replaced;
    size_t at = 0;
    for (size_t found = 0; (found = text.find(from, at)) != std::string::npos; at = found + from.size()) {
        replaced.append(text, at, found - at) += to;
    }
    return replaced.append(text, at);
}

std::string Abridge(std::string_view text, size_t most) {
    std::istringstream words{std::string(text)};
    std::string line;
    for (std::string word; line.size() <= most && words >> word;) line.append(line.empty() ? "" : " ") += word;
    if (line.size() <= most) return line;
    const auto inside_a_character = [&line](size_t at) {
        return (static_cast<unsigned char>(line[at]) & 0xC0) == 0x80;
    };
    while (most > 0 && inside_a_character(most)) --most;
    return line.substr(0, most) + "...";
}

bool StartsWith(std::string_view text, std::string_view prefix) { return text.substr(0, prefix.size()) == prefix; }

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), text) != choices.end();
}

std::string StringLiteral(const std::string& text) {
    return '"' + ReplaceAll(ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") + '"';
}

}  // namespace lower
