// Files, places in them, and texts that are made from other texts.
#ifndef MOVENEXT_LOWER_TEXT_HPP
#define MOVENEXT_LOWER_TEXT_HPP

#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lower {

using std::size_t;

// Ends the run. The text is printed as it stands.
struct Stop : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// For trouble that has no place in a source file.
[[noreturn]] void Fail(const std::string& cause);

struct Range {
    [[nodiscard]] bool Has(size_t offset) const { return begin <= offset && offset < end; }
    [[nodiscard]] bool Has(Range part) const { return begin <= part.begin && part.end <= end; }
    bool operator<(Range other) const { return begin != other.begin ? begin < other.begin : end < other.end; }

    size_t begin = 0;
    size_t end = 0;
};

std::string ReadFile(const std::string& path);
// In one step, so that a failure leaves the file as it was. It keeps its permissions, and a link to it stays a link.
void ReplaceFile(const std::string& path, const std::string& bytes);

struct Replacement {
    Range range;
    std::string text;
};

// With line feeds for line ends and no byte order mark, however it was saved.
class SourceFile {
public:
    explicit SourceFile(const std::string& path) : SourceFile(path, ReadFile(path)) {}
    SourceFile(std::string path, std::string bytes);

    [[nodiscard]] const std::string& Path() const { return path_; }
    [[nodiscard]] const std::string& Text() const { return text_; }
    [[nodiscard]] size_t LineOf(size_t offset) const;
    [[nodiscard]] std::string_view Line(size_t number) const;
    // "path:line:column: severity: message"
    [[nodiscard]] std::string Diagnostic(size_t offset, const std::string& severity, const std::string& message) const;

    [[nodiscard]] const std::string& Bytes() const { return bytes_; }
    // The file as it was saved, with replacements in its text, which are in order. New lines end as their neighbours
    // do.
    [[nodiscard]] std::string BytesWith(const std::vector<Replacement>& replacements) const;

private:
    std::string path_;
    std::string bytes_;
    std::string text_;
    std::vector<size_t> line_starts_;
};

// Built from left to right out of an earlier text, and remembers where each part came from.
class DerivedText {
public:
    void Copy(const std::string& earlier, Range part);
    void Write(const std::string& text, Range stands_for);

    [[nodiscard]] const std::string& Text() const { return text_; }
    [[nodiscard]] Range Earlier(Range range) const;

private:
    struct Piece {
        size_t begin;
        Range earlier;
        bool copied;
    };
    [[nodiscard]] const Piece& PieceAt(size_t offset) const;

    std::string text_;
    std::vector<Piece> pieces_;
};

// Replacements in a text, made from the inside out.
class Rewriter {
public:
    explicit Rewriter(const std::string& text) : text_(text) {}

    // Supersedes the replacements inside the range.
    void Replace(Range range, std::string replacement);
    [[nodiscard]] std::string Render(Range range) const;

private:
    const std::string& text_;
    std::map<size_t, std::pair<size_t, std::string>> replacements_;
};

std::string StringLiteral(const std::string& text);
std::string BaseName(const std::string& path);  // a trace may come from Windows
std::string Join(const std::vector<std::string>& parts, std::string_view separator);
std::string ReplaceAll(std::string text, std::string_view from, std::string_view to);
// On one line, with single spaces, and cut to about `most` bytes.
std::string Abridge(std::string_view text, size_t most);
bool StartsWith(std::string_view text, std::string_view prefix);
bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices);

// Joins strings and numbers.
template <class... Parts>
std::string Cat(const Parts&... parts) {
    std::string text;
    const auto append = [&text](const auto& part) {
        if constexpr (std::is_arithmetic_v<std::decay_t<decltype(part)>>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append(parts), ...);
    return text;
}

}  // namespace lower

#endif
