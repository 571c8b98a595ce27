#include "hoist.hpp"

#include <algorithm>

#include "common/statements.hpp"
#include "common/types.hpp"
#include "initialisers.hpp"

namespace lower {
namespace {

using Kind = Home::Kind;

// One declaration: a statement, the head of a loop or a branch, or the variable of a range-for.
struct Declaration {
    [[nodiscard]] bool Has(Kind kind) const {
        return std::any_of(homes.begin(), homes.end(), [kind](const Home& home) { return home.kind == kind; });
    }

    const Node* node;
    const Node* scope;
    std::vector<Declarator> declarators;
    std::vector<Home> homes;  // none for a variable that becomes CO_FOREACH's own
};

// The text that ends a block which a declaration has opened.
struct Closing {
    const Node* scope;
    const Node* declaration;
    std::string text;
};

class Hoister {
public:
    Hoister(const Program& program, const Coroutine& coroutine, const Survey& survey, Patch& patch)
        : program_(program),
          code_(program.GetCode()),
          coroutine_(coroutine),
          survey_(survey),
          patch_(patch),
          homes_(program, coroutine, survey),
          fields_(program, coroutine, patch.reader),
          initialisers_(program, coroutine, survey, fields_, patch) {}

    std::vector<std::string> Run() {
        const std::vector<Declaration> declarations = Gather();
        for (const Declaration& declaration : declarations) {
            for (size_t i = 0; i < declaration.homes.size(); ++i) {
                const Kind kind = declaration.homes[i].kind;
                if (kind != Kind::Using && kind != Kind::Static) fields_.Release(*declaration.declarators[i].variable);
            }
        }
        const size_t first_change = patch_.replacements.size();
        for (const Declaration& declaration : declarations) Rewrite(declaration);
        initialisers_.RestoreCapturedReferences();
        if (patch_.reader == Reader::Compiler) AddNotes(first_change);
        // Where several blocks end at one place, the one that began last ends first.
        std::for_each(closings_.rbegin(), closings_.rend(), [this](const Closing& each) { Close(each); });

        std::vector<std::string> names;
        const size_t begin = coroutine_.begin->token;
        for (const Fields::Field& field : fields_.All()) {
            patch_.InsertBefore(begin, Cat(field.type, " ", field.name, field.rest, ";"), begin);
            names.push_back(field.name);
        }
        for (const std::string& slot : fields_.Slots()) names.push_back(patch_.Macro(slot));
        return names;
    }

private:
    // They go straight after CO_BEGIN, and so ahead of any other change that is made there.
    void AddNotes(size_t first_change) {
        const Use& begin = *coroutine_.begin;
        std::string notes =
            fields_.AreShadowed() || initialisers_.HasCapturedReferences() ? " MOVENEXT_DETAIL_ALLOW_SHADOWS" : "";
        if (initialisers_.may_leave_unused) notes += " MOVENEXT_DETAIL_ALLOW_UNUSED";
        if (begin.keyword == Keyword::BeginWith && !initialisers_.hoisted.empty())
            notes += Cat(" MOVENEXT_DETAIL_HOISTED(\"", DescribeLifetimes(coroutine_, survey_, initialisers_.hoisted),
                         "\")");
        if (notes.empty()) return;
        patch_.InsertAfter(begin.arguments.back().last, notes + " ");
        std::vector<Replacement>& all = patch_.replacements;
        std::rotate(all.begin() + static_cast<std::ptrdiff_t>(first_change), all.end() - 1, all.end());
    }

    [[nodiscard]] std::vector<Declaration> Gather() const {
        std::map<size_t, Declaration> found;
        for (const Survey::Local& local : survey_.crossing) {
            const Node* node =
                local.variable->parent->kind == CXCursor_DeclStmt ? local.variable->parent : local.variable;
            if (found.count(node->range.begin) == 0) found.emplace(node->range.begin, Read(*node, *local.scope));
        }
        for (const Survey::Plain& plain : survey_.plain) {
            if (plain.macro != "CO_FOREACH") continue;
            const Node& variable = *plain.statement->children.front();
            found.emplace(variable.range.begin, Read(variable, *plain.statement));
        }
        std::vector<Declaration> in_order;
        in_order.reserve(found.size());
        for (auto& each : found) in_order.push_back(std::move(each.second));
        return in_order;
    }

    [[nodiscard]] Declaration Read(const Node& node, const Node& scope) const {
        Declaration declaration = {&node, &scope, {}, {}};
        const bool is_statement = scope.kind == CXCursor_CompoundStmt;
        size_t first = is_statement ? code_.IndexAt(node.range.begin) : FirstInHead(scope, node);
        for (const Node* variable : node.kind == CXCursor_DeclStmt ? node.children : std::vector{&node}) {
            first = declaration.declarators.emplace_back(program_, *variable, first).end + 1;
            RequireNoDecltypeOf(code_, survey_.UsesOf(*variable));
        }
        if (scope.kind == CXCursor_CXXForRangeStmt && homes_.CanBeTheElement(scope)) return declaration;
        const auto choose = [&](bool may_be_static) {
            declaration.homes.clear();
            for (const Declarator& each : declaration.declarators)
                declaration.homes.push_back(homes_.For(each, may_be_static));
        };
        choose(is_statement);
        const auto is_static = [](const Home& home) { return home.kind == Kind::Static; };
        if (declaration.Has(Kind::Static) &&
            !std::all_of(declaration.homes.begin(), declaration.homes.end(), is_static))
            choose(false);
        if (!is_statement && declaration.Has(Kind::Array)) {
            throw Unfixable{node.range.begin, "an array is declared in the head of a statement: declare it before"};
        }
        return declaration;
    }

    // Past the `for (` or the `;` before it, and so with any attribute, which clang leaves out.
    [[nodiscard]] size_t FirstInHead(const Node& statement, const Node& declaration) const {
        const size_t keyword = code_.IndexAt(statement.range.begin);
        size_t first = code_.IndexAt(declaration.range.begin);
        while (first > keyword && !IsOneOf(code_.tokens[first - 1].text, {"(", ";"})) --first;
        if (code_.tokens[keyword].is_macro) {
            throw Unfixable{statement.range.begin,
                            Cat("the macro ", code_.tokens[keyword].text, " declares a variable: write it out")};
        }
        return first;
    }

    void Rewrite(const Declaration& declaration) {
        if (declaration.scope->kind == CXCursor_CXXForRangeStmt) return RewriteRangeFor(declaration);
        if (declaration.Has(Kind::Static)) {
            const size_t first = declaration.declarators.front().first;
            return patch_.Replace({first, first + 1}, "static " + code_.tokens[first].text);
        }
        if (declaration.scope->kind == CXCursor_CompoundStmt) return RewriteStatement(declaration);
        RewriteHead(declaration);
    }

    void RewriteStatement(const Declaration& declaration) {
        const std::vector<Rewriting> parts = Rewritings(declaration);
        const Argument all = {declaration.declarators.front().first, declaration.declarators.back().end + 1};
        if (std::all_of(parts.begin(), parts.end(), [](const Rewriting& part) { return part.before.empty(); })) {
            return declaration.node->parent == declaration.scope ? patch_.Remove(all) : patch_.Replace(all, ";");
        }
        Write(declaration, parts, all.first, "", "");
    }

    // An object in the head of a statement gets a CO_USING around that statement.
    void RewriteHead(const Declaration& declaration) {
        const Node& statement = *declaration.scope;
        const size_t keyword = code_.IndexAt(statement.range.begin);
        const std::string word = code_.tokens[keyword].text;
        const Declarator& last = declaration.declarators.back();
        const bool is_condition = declaration.node->kind != CXCursor_DeclStmt;
        const std::vector<Rewriting> parts = Rewritings(declaration);
        const bool has_object = declaration.Has(Kind::Using);
        const bool leads = declaration.declarators.front().first == keyword + 2;
        if ((word == "switch" && (has_object || !is_condition)) || (has_object && !leads) ||
            (is_condition && declaration.homes.front().is_pointer)) {
            throw Unfixable{
                last.variable->range.begin,
                Cat("'", last.variable->Name(), "' cannot stay in the head of this '", word, "': declare it before")};
        }
        if (!has_object) {
            const bool is_bare = !is_condition || word == "switch";
            Rewriting only = parts.front();
            only.before.insert(0, "(");
            only.after += ")";
            return WriteList(declaration, is_bare ? parts : std::vector{only});
        }
        const std::string name = last.variable->Name();
        const bool repeats = is_condition && word == "while";
        const bool needs_braces = repeats || declaration.homes.front().kind != Kind::Using;
        if (needs_braces) closings_.push_back({declaration.scope, declaration.node, "}"});
        Write(declaration, parts, keyword,
              repeats        ? "for (;;) { "
              : needs_braces ? "{ "
                             : "",
              repeats         ? Cat(" if (!", name, ") break;")
              : is_condition  ? Cat(" if (", name, ")")
              : word == "for" ? " for (;"
                              : " if (");
    }

    void RewriteRangeFor(const Declaration& declaration) {
        const Node& loop = *declaration.scope;
        const Declarator& declarator = declaration.declarators.front();
        const size_t keyword = code_.IndexAt(loop.range.begin);
        if (declarator.first != keyword + 2)
            throw Unfixable{loop.range.begin, "CO_FOREACH has no init-statement: put it before the loop"};
        const std::string own = declarator.variable->Name();
        const std::string element =
            declaration.homes.empty() ? own : fields_.Fresh(own + (own.back() == '_' ? "item" : "_item"));
        patch_.ReplaceWithPrefix({keyword, declarator.end + 1}, Cat(StartOfForeach(loop, own), element, ", "));
        if (declaration.homes.empty()) return;

        const Home& home = declaration.homes.front();
        const Rewriting part = initialisers_.For(declarator, home, loop, element);
        const std::string copy = Cat(part.before, element, part.after, home.kind == Kind::Using ? " {" : ";");
        const Node& body = *loop.children.back();
        const size_t open = code_.IndexAt(body.range.begin);
        if (code_.tokens[open].text == "{") {
            patch_.InsertLineAfter(open, copy, open + 1);
            if (home.kind == Kind::Using) closings_.push_back({&body, body.children.front(), EndOfUsing()});
            return;
        }
        const bool needs_braces = home.kind != Kind::Using;
        patch_.InsertAfter(open - 1, (needs_braces ? " { " : " ") + copy);
        closings_.push_back({declaration.scope, declaration.node, needs_braces ? "}" : EndOfUsing()});
    }

    std::string StartOfForeach(const Node& loop, const std::string& variable) {
        if (!fields_.NeedSlots()) return patch_.Macro("CO_FOREACH(");
        const Node& source = Unwrapped(*loop.children[loop.children.size() - 2]);
        const CXType type = clang_getCursorType(source.cursor);
        std::string walked = Describe(type);
        if (source.kind == CXCursor_InitListExpr && IsArray(source.Type())) {
            walked = Cat(Describe(clang_getUnqualifiedType(clang_getArrayElementType(source.Type()))), "[",
                         std::to_string(clang_getArraySize(source.Type())), "]");
        } else if (IsArray(source.Type())) {
            walked = Describe(source.Type());
            walked.insert(walked.find('['), " (&)");
        } else if (!IsTemporary(source)) {
            walked += "&";
        }
        const std::string slot = fields_.AddSlot(variable + "_loop", Cat("movenext::Foreach<", walked, ">"));
        return Cat(patch_.Macro("CO_FOREACH_IN("), slot, ", ");
    }

    // As statements, from the token `first` to the end of the declaration.
    void Write(const Declaration& declaration, std::vector<Rewriting> parts, size_t first, const std::string& opening,
               const std::string& ending) {
        for (size_t i = 0; i < parts.size(); ++i) {
            const bool is_using = declaration.homes[i].kind == Kind::Using;
            if (is_using) closings_.push_back({declaration.scope, declaration.node, EndOfUsing()});
            const bool is_block = declaration.homes[i].kind == Kind::Array;
            if (!parts[i].before.empty() && !is_block) parts[i].after += is_using ? " {" : ";";
        }
        while (parts.back().before.empty()) parts.pop_back();
        parts.front().before.insert(0, opening);
        parts.back().after += ending;
        for (size_t i = 0; i < parts.size(); ++i) {
            const Declarator& last =
                i + 1 == parts.size() ? declaration.declarators.back() : declaration.declarators[i];
            Put(parts[i], {i == 0 ? first : declaration.declarators[i].first, last.end + 1});
        }
    }

    // As one expression, which leaves the token after the declaration as it is.
    void WriteList(const Declaration& declaration, std::vector<Rewriting> parts) {
        const auto assigns = [](const Rewriting& part) { return !part.before.empty(); };
        for (auto part = parts.begin(); part != parts.end(); ++part) {
            const Declarator& declarator = declaration.declarators[static_cast<size_t>(part - parts.begin())];
            if (assigns(*part) && std::any_of(part + 1, parts.end(), assigns)) part->after += ",";
            Put(*part, {declarator.first, part + 1 == parts.end() ? declarator.end : declarator.end + 1});
        }
    }

    void Put(const Rewriting& part, Argument tokens) {
        if (part.before.empty()) return patch_.ReplaceWithPrefix(tokens, "");
        if (part.value.first == part.value.last) return patch_.Replace(tokens, part.before + part.after);
        patch_.ReplaceWithPrefix({tokens.first, part.value.first}, part.before);
        if (part.value.last < tokens.last) {
            patch_.Replace({part.value.last, tokens.last}, part.after);
        } else if (!part.after.empty()) {
            patch_.InsertAfter(tokens.last - 1, part.after);
        }
    }

    [[nodiscard]] std::string EndOfUsing() const { return "} " + patch_.Macro("CO_END_USING"); }

    void Close(const Closing& closing) {
        const Node& scope = *closing.scope;
        const std::string& text = closing.text;
        if (scope.kind != CXCursor_CompoundStmt)
            return patch_.InsertAfter(code_.IndexAt(EndOf(code_, scope)) - 1, " " + text);
        size_t last = code_.IndexAt(scope.range.end) - 1;
        if (code_.tokens[last].text == "(") --last;  // a part of a CO_TRY that has no braces ends at CO_CATCH(
        patch_.InsertBefore(last, text, code_.IndexAt(closing.declaration->range.begin));
    }

    std::vector<Rewriting> Rewritings(const Declaration& declaration) {
        std::vector<Rewriting> parts;
        parts.reserve(declaration.homes.size());
        for (size_t i = 0; i < declaration.homes.size(); ++i)
            parts.push_back(initialisers_.For(declaration.declarators[i], declaration.homes[i], *declaration.scope));
        return parts;
    }

    const Program& program_;
    const Code& code_;
    const Coroutine& coroutine_;
    const Survey& survey_;
    Patch& patch_;
    Homes homes_;
    Fields fields_;
    Initialisers initialisers_;
    std::vector<Closing> closings_;
};

}  // namespace

void RequireNoDecltypeOf(const Code& code, const std::vector<const Node*>& uses) {
    for (const Node* use : uses) {
        const size_t at = code.IndexAt(use->range.begin);
        if (code.tokens[at - 2].text != "decltype" || code.tokens[at + 1].text != ")") continue;
        throw Unfixable{use->range.begin, Cat("decltype(", use->Name(), ") would become a reference: name the type")};
    }
}

std::vector<std::string> Hoist(const Program& program, const Coroutine& coroutine, const Survey& survey, Patch& patch) {
    return Hoister(program, coroutine, survey, patch).Run();
}

}  // namespace lower
