#include "macros.hpp"

#include <algorithm>

namespace lower {
namespace {

Keyword KeywordNamed(const std::string& name) {
    static const std::map<std::string, Keyword> keywords = {{"MOVENEXT_BEGIN", Keyword::Begin},
                                                            {"MOVENEXT_BEGIN_WITH", Keyword::BeginWith},
                                                            {"MOVENEXT_END", Keyword::End},
                                                            {"MOVENEXT_REF", Keyword::Ref},
                                                            {"MOVENEXT_LOCAL", Keyword::Local},
                                                            {"MOVENEXT_SLOT", Keyword::Slot},
                                                            {"MOVENEXT_YIELD", Keyword::Yield},
                                                            {"MOVENEXT_YIELD_FROM", Keyword::YieldFrom},
                                                            {"MOVENEXT_BREAK", Keyword::Break},
                                                            {"MOVENEXT_TRY", Keyword::Try},
                                                            {"MOVENEXT_CATCH", Keyword::Catch},
                                                            {"MOVENEXT_FINALLY", Keyword::Finally},
                                                            {"MOVENEXT_END_TRY", Keyword::EndTry},
                                                            {"MOVENEXT_USING", Keyword::Using},
                                                            {"MOVENEXT_USING_IN", Keyword::UsingIn},
                                                            {"MOVENEXT_END_USING", Keyword::EndUsing},
                                                            {"MOVENEXT_FOREACH", Keyword::Foreach},
                                                            {"MOVENEXT_FOREACH_IN", Keyword::ForeachIn},
                                                            {"MOVENEXT_SWITCH", Keyword::Switch},
                                                            {"MOVENEXT_CASE", Keyword::Case},
                                                            {"MOVENEXT_DEFAULT", Keyword::Default},
                                                            {"MOVENEXT_BEGIN_STEP", Keyword::BeginStep},
                                                            {"MOVENEXT_CALL", Keyword::Call},
                                                            {"MOVENEXT_RETURN", Keyword::Return},
                                                            {"MOVENEXT_USING_AUTO", Keyword::UsingAuto}};
    if (name == kYieldWithText) return Keyword::Yield;
    // A check needs to know of these only that they read their arguments, and then wait.
    if (IsOneOf(name, {"MOVENEXT_CALL_FOR", "MOVENEXT_RUN", "MOVENEXT_RUN_FOR", "MOVENEXT_RACE", "MOVENEXT_RACE_FOR",
                       "MOVENEXT_HAND_OFF", "MOVENEXT_DETAIL_WAIT_FOR_LOCK"})) {
        return Keyword::Call;
    }
    if (name == "MOVENEXT_DETAIL_TRY_THEN_UNLOCK") return Keyword::Lock;
    const auto found = keywords.find(name);
    return found != keywords.end() ? found->second : Keyword::None;
}

Token Stringified(const std::vector<Token>& tokens) {
    std::string text;
    for (const Token& token : tokens) text.append(token.after_space && !text.empty() ? " " : "") += token.text;
    Token literal;
    literal.text = '"' + ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "\"", "\\\"") + '"';
    return literal;
}

bool Holds(const std::vector<Token>& tokens, std::string_view text) {
    return std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) { return token.text == text; });
}

}  // namespace

std::vector<Token> Tokenize(const Unit& unit, CXSourceRange range) {
    CXToken* raw = nullptr;
    unsigned count = 0;
    clang_tokenize(unit.Get(), range, &raw, &count);
    std::vector<Token> tokens;
    std::string comments;
    for (unsigned i = 0; i < count; ++i) {
        Token token;
        token.text = Take(clang_getTokenSpelling(unit.Get(), raw[i]));
        const CXTokenKind kind = clang_getTokenKind(raw[i]);
        if (kind == CXToken_Comment) {
            comments += token.text + "\n";
            continue;
        }
        if (kind == CXToken_Punctuation) token.text = ReplaceAll(token.text, "\\\n", "");
        const CXSourceRange extent = clang_getTokenExtent(unit.Get(), raw[i]);
        unsigned begin = 0;
        unsigned end = 0;
        clang_getFileLocation(clang_getRangeStart(extent), nullptr, nullptr, nullptr, &begin);
        clang_getFileLocation(clang_getRangeEnd(extent), nullptr, nullptr, nullptr, &end);
        token.range = {begin, end};
        token.comments.swap(comments);
        token.after_space = tokens.empty() || tokens.back().range.end != begin;
        token.is_identifier = kind == CXToken_Identifier || kind == CXToken_Keyword;
        tokens.push_back(std::move(token));
    }
    clang_disposeTokens(unit.Get(), raw, count);
    return tokens;
}

Macros::Macros(const Unit& unit, std::set<std::string> also) : unit_(unit), also_(std::move(also)) {
    size_t reached = 0;
    ForEachChild(clang_getTranslationUnitCursor(unit.Get()), [&](CXCursor cursor) {
        if (clang_isPreprocessing(cursor.kind) == 0) return;
        const std::optional<Range> range = unit.RangeOf(clang_getCursorExtent(cursor));
        if (range) reached = range->begin;
        if (cursor.kind == CXCursor_MacroDefinition) {
            Definition& definition = definitions_[NameOf(cursor)].emplace_back();
            definition.from = reached;
            definition.cursor = cursor;
        } else if (cursor.kind == CXCursor_InclusionDirective) {
            if (range) includes_.push_back(*range);
        } else if (range) {
            sites_.insert(range->begin);
        } else if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) == 0) {
            uses_elsewhere_.push_back(cursor);
        }
    });
}

Macros::Definition* Macros::Find(const std::string& name, size_t site) {
    const auto all = definitions_.find(name);
    if (all == definitions_.end()) return nullptr;
    const auto holds = [site](const Definition& definition) { return definition.from <= site; };
    const auto found = std::find_if(all->second.rbegin(), all->second.rend(), holds);
    if (found == all->second.rend()) return nullptr;
    if (!found->is_read) Read(*found);
    return &*found;
}

void Macros::Read(Definition& definition) const {
    definition.is_read = true;
    const Tokens tokens = Tokenize(unit_, clang_getCursorExtent(definition.cursor));
    definition.takes_arguments = tokens.size() > 2 && tokens[1].text == "(" && !tokens[1].after_space;
    size_t at = 1;
    if (definition.takes_arguments) {
        for (const Argument parameter : SplitArguments(tokens, 1)) {
            at = parameter.last + 1;
            if (parameter.first == parameter.last) continue;
            const std::string& name = tokens[parameter.first].text;
            definition.parameters.push_back(name == "..." ? "__VA_ARGS__" : name);
            definition.variadic = tokens[parameter.last - 1].text == "...";
        }
    }
    for (; at < tokens.size(); ++at) {
        if (StartsWith(tokens[at].text, "MOVENEXT_DETAIL_NOTE_WAIT_")) continue;
        definition.body.emplace_back(tokens[at]).comments.clear();
    }
}

// Follows macros that are only another name for a macro.
std::string Macros::Resolve(std::string name, size_t site) {
    for (std::set<std::string> seen; KeywordNamed(name) == Keyword::None && seen.insert(name).second;) {
        const Definition* alias = Find(name, site);
        if (alias == nullptr || alias->takes_arguments || alias->body.size() != 1) break;
        if (Find(alias->body[0].text, site) != nullptr) name = alias->body[0].text;
    }
    return name;
}

bool Macros::IsOne(const std::string& name) {
    const Definition* definition = Find(name, std::string::npos);
    return definition != nullptr && definition->body.size() == 1 && definition->body[0].text == "1";
}

void Macros::Classify(Token& token, size_t site) {
    token.is_macro = Find(token.text, site) != nullptr;
    token.keyword = token.is_macro ? KeywordNamed(Resolve(token.text, site)) : Keyword::None;
}

bool Macros::HidesAKeyword(const std::string& name, size_t site) {
    if (KeywordNamed(name) != Keyword::None) return true;
    Definition* definition = Find(name, site);
    if (definition == nullptr) return false;
    if (!definition->hides_a_keyword.has_value()) {
        definition->hides_a_keyword = false;  // it may name itself
        definition->hides_a_keyword = HoldsAKeyword(definition->body, site);
    }
    return definition->hides_a_keyword.value_or(false);
}

bool Macros::HoldsAKeyword(const Tokens& tokens, size_t site) {
    return std::any_of(tokens.begin(), tokens.end(),
                       [&](const Token& token) { return token.is_identifier && HidesAKeyword(token.text, site); });
}

bool Macros::WriteOut(const Tokens& tokens, size_t& at, size_t site, Tokens& out) {
    const std::string name = Resolve(tokens[at].text, site);
    Definition* definition = Find(name, site);
    if (definition == nullptr || definition->being_written || KeywordNamed(name) != Keyword::None) return false;
    const bool hides = HidesAKeyword(name, site);
    bool wanted = hides || also_.count(name) != 0 || also_.count(tokens[at].text) != 0;

    std::vector<Tokens> arguments;
    size_t last = at;
    if (definition->takes_arguments) {
        const std::vector<Argument> split = SplitArguments(tokens, at + 1);
        if (split.empty()) return false;
        last = split.back().last;
        arguments.resize(definition->parameters.size());
        for (size_t i = 0; i < std::min(split.size(), arguments.size()); ++i) {
            const size_t end = definition->variadic && i + 1 == arguments.size() ? last : split[i].last;
            for (size_t each = split[i].first; each < end; ++each) arguments[i].push_back(tokens[each]);
        }
    }
    for (const Tokens& argument : arguments) {
        // A whole coroutine in an argument can be lowered where it stands.
        const auto begins = [&](const Token& token) { return StartsWith(Resolve(token.text, site), "MOVENEXT_BEGIN"); };
        if (std::any_of(argument.begin(), argument.end(), begins) || !HoldsAKeyword(argument, site)) continue;
        if (hides) throw Obstacle{"it has MoveNext macros both in its text and in an argument, which reorders states"};
        wanted = true;
    }
    if (!wanted) return false;

    const Tokens substituted = Substitute(*definition, arguments, site);
    definition->being_written = true;
    ++depth_;
    Tokens result = Rescan(substituted, site);
    --depth_;
    definition->being_written = false;
    if (!result.empty()) result.front().after_space = true;
    out.insert(out.end(), result.begin(), result.end());
    at = last;
    return true;
}

Macros::Tokens Macros::Rescan(const Tokens& tokens, size_t site) {
    Tokens out;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (!WriteOut(tokens, at, site, out)) Classify(out.emplace_back(tokens[at]), site);
    }
    return out;
}

// An outer macro would have expanded its argument fully before handing it on, and only a few are expanded here.
void Macros::RequireNoMacroIn(const Tokens& operand, size_t site) {
    if (depth_ == 0) return;
    for (const Token& token : operand) {
        if (Find(token.text, site) != nullptr || IsOneOf(token.text, {"__LINE__", "__FILE__", "__COUNTER__"})) {
            throw Obstacle{Cat("it applies # or ## to the macro ", token.text)};
        }
    }
}

Macros::Tokens Macros::Substitute(const Definition& definition, const std::vector<Tokens>& arguments, size_t site) {
    const Tokens& body = definition.body;
    if (Holds(body, "__VA_OPT__")) throw Obstacle{"it uses __VA_OPT__"};
    const auto argument_at = [&](size_t at) -> const Tokens* {
        for (size_t i = 0; at < body.size() && i < arguments.size(); ++i) {
            if (definition.parameters[i] == body[at].text) return &arguments[i];
        }
        return nullptr;
    };
    Tokens out;
    bool left_is_empty = false;
    for (size_t at = 0; at < body.size(); ++at) {
        if (body[at].text == "##") continue;
        const bool pasted = at > 0 && body[at - 1].text == "##";
        const bool after_space = body[at].after_space;
        const bool quotes = body[at].text == "#" && argument_at(at + 1) != nullptr;
        if (quotes) ++at;
        Tokens part = {body[at]};
        if (const Tokens* argument = argument_at(at)) {
            if (Holds(*argument, "__COUNTER__")) throw Obstacle{"__COUNTER__ is one of its arguments"};
            const bool as_written = quotes || pasted || (at + 1 < body.size() && body[at + 1].text == "##");
            if (as_written && !Holds(body, kYieldWithText)) RequireNoMacroIn(*argument, site);
            part = quotes ? Tokens{Stringified(*argument)} : as_written ? *argument : Rescan(*argument, site);
        }
        if (!part.empty()) part.front().after_space = after_space;
        auto next = part.begin();
        if (pasted && !left_is_empty && out.back().text == ",") {
            if (part.empty()) out.pop_back();  // GNU's `, ## __VA_ARGS__`
        } else if (pasted && !left_is_empty && next != part.end()) {
            out.back().text += next++->text;
        }
        left_is_empty = part.empty() && (!pasted || left_is_empty || out.empty());
        out.insert(out.end(), next, part.end());
    }
    return out;
}

std::vector<Range> Macros::SpentDefinitions() const {
    std::vector<Range> spent;
    for (const auto& named : definitions_) {
        for (const Definition& definition : named.second) {
            if (!definition.hides_a_keyword.value_or(false)) continue;
            if (const auto range = unit_.RangeOf(clang_getCursorExtent(definition.cursor))) spent.push_back(*range);
        }
    }
    return spent;
}

}  // namespace lower
