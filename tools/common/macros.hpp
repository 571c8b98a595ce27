// The macros of a translation unit, and enough of a preprocessor to write out a chosen few.
#ifndef MOVENEXT_LOWER_MACROS_HPP
#define MOVENEXT_LOWER_MACROS_HPP

#include "code.hpp"

namespace lower {

// Comments are attached to the token that follows them.
std::vector<Token> Tokenize(const Unit& unit, CXSourceRange range);

// A `site` is an offset in the subject: it decides which of a name's definitions holds.
class Macros {
public:
    // Says why a macro cannot be written out faithfully.
    struct Obstacle {
        std::string cause;
    };

    Macros(const Unit& unit, std::set<std::string> also);

    [[nodiscard]] bool IsUsedAt(size_t site) const { return sites_.count(site) != 0; }
    [[nodiscard]] bool IsOne(const std::string& name);
    void Classify(Token& token, size_t site);

    // If the macro at tokens[at] is to be written out, appends what it gives, and moves `at` to its last token.
    bool WriteOut(const std::vector<Token>& tokens, size_t& at, size_t site, std::vector<Token>& out);

    bool HidesAKeyword(const std::string& name, size_t site);

    [[nodiscard]] const std::vector<Range>& Includes() const { return includes_; }
    [[nodiscard]] const std::vector<CXCursor>& UsesElsewhere() const { return uses_elsewhere_; }
    [[nodiscard]] std::vector<Range> SpentDefinitions() const;

private:
    struct Definition {
        size_t from = 0;
        CXCursor cursor = clang_getNullCursor();
        bool is_read = false;
        bool takes_arguments = false;
        bool variadic = false;
        bool being_written = false;
        std::optional<bool> hides_a_keyword;
        std::vector<std::string> parameters;
        std::vector<Token> body;
    };
    using Tokens = std::vector<Token>;

    Definition* Find(const std::string& name, size_t site);
    void Read(Definition& definition) const;
    std::string Resolve(std::string name, size_t site);
    bool HoldsAKeyword(const Tokens& tokens, size_t site);
    Tokens Rescan(const Tokens& tokens, size_t site);
    Tokens Substitute(const Definition& definition, const std::vector<Tokens>& arguments, size_t site);
    void RequireNoMacroIn(const Tokens& operand, size_t site);

    const Unit& unit_;
    std::set<std::string> also_;
    std::map<std::string, std::vector<Definition>> definitions_;
    std::set<size_t> sites_;
    std::vector<Range> includes_;
    std::vector<CXCursor> uses_elsewhere_;
    int depth_ = 0;
};

}  // namespace lower

#endif
