#include "draft.hpp"

namespace lower {
namespace {

void AddNamesInText(const Code& code, Range range, std::set<std::string>& names) {
    for (size_t at = code.IndexAt(range.begin); code.tokens[at].range.begin < range.end; ++at) {
        if (code.tokens[at].is_identifier && !IsOneOf(code.tokens[at - 1].text, {".", "->"})) {
            names.insert(code.tokens[at].text);
        }
    }
}

// The lambda may outlive this call of MoveNext(), so it takes `self` by value, as it took `this`.
void CaptureSelf(Draft& draft, const Node& lambda) {
    const std::vector<Token>& tokens = draft.code.tokens;
    const size_t first = draft.code.IndexAt(lambda.range.begin) + 1;
    const bool has_default = IsOneOf(tokens[first].text, {"=", "&"}) && IsOneOf(tokens[first + 1].text, {",", "]"});
    for (size_t at = first, depth = 0; depth > 0 || tokens[at].text != "]"; ++at) {
        if (tokens[at].text == "[") ++depth;
        if (tokens[at].text == "]") --depth;
        if (tokens[at].text != "this" || !IsOneOf(tokens[at - 1].text, {"[", ","})) continue;
        if (has_default) draft.rewriter.Replace(tokens[at - 1].range, "");
        draft.rewriter.Replace(tokens[at].range, has_default ? "" : draft.self);
    }
    if (has_default && tokens[first].text == "&") draft.rewriter.Replace(tokens[first].range, "&, " + draft.self);
}

}  // namespace

std::set<std::string> NamesIn(const Code& code, const Node& node) {
    std::set<std::string> names;
    AddNamesInText(code, node.range, names);
    Walk(node, [&names](const Node& below) {
        if (below.kind == CXCursor_DeclRefExpr || clang_isReference(below.kind) != 0) {
            names.insert(NameOf(below.Referenced()));
        } else if (clang_isDeclaration(below.kind) != 0) {
            names.insert(below.Name());
        }
        return true;
    });
    return names;
}

bool Declares(const Node& block, const std::string& name) {
    bool declares = false;
    Walk(block, [&](const Node& node) {
        declares = declares || (clang_isDeclaration(node.kind) != 0 && node.Name() == name);
        return &node == &block || node.kind == CXCursor_DeclStmt || node.kind == CXCursor_LabelStmt ||
               node.kind == CXCursor_EnumDecl;
    });
    return declares;
}

Draft::Draft(const Program& its_program, const Coroutine& its_coroutine, Rewriter& its_rewriter, std::string library)
    : program(its_program),
      code(program.GetCode()),
      coroutine(its_coroutine),
      rewriter(its_rewriter),
      taken(NamesIn(code, *coroutine.body)),
      lowered(std::move(library)) {
    AddNamesInText(code, coroutine.begin->range, taken);
    for (const Node* argument : coroutine.local_arguments) taken.merge(NamesIn(code, *argument));
    state = Fresh("state");
    current = Fresh("current");
    self = Fresh("self");
    disposing = Fresh("disposing");
    leaving = Fresh("leaving");
    thrown = Fresh("thrown");
    inner = Fresh("inner");
    if (coroutine.begin->keyword == Keyword::BeginWith) {
        features = code.TextOf(Unguarded(code, coroutine.begin->arguments[0]));
    }
}

std::string Draft::Fresh(const std::string& wanted) {
    const std::string stem = wanted.back() == '_' ? wanted : wanted + "_";
    std::string name = wanted;
    for (int attempt = 1; !taken.insert(name).second; ++attempt) name = attempt == 1 ? stem : Cat(stem, attempt);
    return name;
}

void RewriteThis(Draft& draft, std::map<const Coroutine*, Draft>& all) {
    std::set<const Node*> lambdas;
    for (const Node* use : draft.program.UsesOfThis(draft.coroutine)) {
        const Token& token = draft.code.TokenAt(use->range.begin);
        if (use->kind == CXCursor_CompoundStmt) {
            all.at(draft.program.CoroutineAt(use->range.begin)).this_outside = draft.self;
        } else if (use->kind != CXCursor_LambdaExpr) {
            draft.rewriter.Replace(token.range, token.text == "this" ? draft.self : draft.self + "->" + token.text);
        }
        for (const Node* around = use; around->range.begin > draft.coroutine.range.begin; around = around->parent) {
            if (around->kind == CXCursor_LambdaExpr) lambdas.insert(around);
        }
    }
    draft.self_is_captured = !lambdas.empty();
    for (const Node* lambda : lambdas) CaptureSelf(draft, *lambda);
}

}  // namespace lower
