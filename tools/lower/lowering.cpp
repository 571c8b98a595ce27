#include "lowering.hpp"

#include <algorithm>

#include "common/statements.hpp"
#include "draft.hpp"

namespace lower {
namespace {

struct Refusal {
    size_t offset;
    std::string cause;
};

std::optional<Refusal> RefusalOf(const Program& program, const Coroutine& coroutine) {
    std::optional<Refusal> refusal;
    const auto refuse = [&refusal](const Node& node, const std::string& cause) {
        if (!refusal && !cause.empty()) refusal = Refusal{node.range.begin, cause};
    };
    Walk(*coroutine.body, [&](const Node& node) {
        if (IsJump(node)) refuse(node, Jump(coroutine, node).misuse);
        if (node.kind == CXCursor_IndirectGotoStmt) refuse(node, "the target of a computed goto is unknown");
        return !node.IsFunction();
    });
    coroutine.WalkCode([&](const Node& node) {
        const bool is_name = node.kind == CXCursor_DeclRefExpr || node.kind == CXCursor_OverloadedDeclRef;
        if (!is_name || !IsOneOf(node.Name(), {"MoveNext", "Dispose"})) return true;
        if (coroutine.range.Has(program.OffsetOf(node.Referenced()).value_or(0))) return true;
        const Code& code = program.GetCode();
        const bool is_qualified = code.tokens[code.IndexAt(node.range.end) - 2].text == "::";
        if (!is_qualified) refuse(node, Cat("the class's own ", node.Name(), " would hide this one: qualify it"));
        return true;
    });
    for (const Node* use : program.UsesOfThis(coroutine)) {
        const Code& code = program.GetCode();
        if (use->kind != CXCursor_LambdaExpr) continue;
        for (size_t at = code.IndexAt(use->range.begin); code.tokens[at].text != "]"; ++at) {
            const bool copies = code.tokens[at].text == "*" && IsOneOf(code.tokens[at - 1].text, {"[", ","});
            if (copies) refuse(*use, "the class has no way to capture *this: capture a named copy");
        }
    }
    return refusal;
}

std::string NameForLibrary(const Code& code) {
    const auto is_named_so = [](const Token& token) { return token.text == "lowered"; };
    return std::any_of(code.tokens.begin(), code.tokens.end(), is_named_so) ? "movenext_lowered" : "lowered";
}

void RequireThatItCompiles(const Command& command, const Program& program, const Listing& listing) {
    const std::vector<CompileError> errors = Unit(command, program.File().Path(), listing.text).Errors();
    if (errors.empty()) return;
    const std::string before = listing.text.substr(0, errors.front().offset.value_or(0));
    const auto line = static_cast<size_t>(std::count(before.begin(), before.end(), '\n')) + 1;
    size_t offset = program.Coroutines().front().range.begin;
    for (const Listing::Span& span : listing.spans) {
        if (span.first_line <= line) offset = span.coroutine;
    }
    const bool is_too_large = errors.front().message.find("MachineFits") != std::string::npos;
    const std::string hint =
        is_too_large ? " (a lowered machine is larger: the class has a state and a current too)" : "";
    throw Stop(
        program.Diagnostic(offset, "error", Cat("the lowered file would not compile: ", errors.front().message, hint)));
}

}  // namespace

Lowering Lower(const Command& command, const Program& program) {
    const Code& code = program.GetCode();
    const std::string library = NameForLibrary(code);
    Rewriter rewriter(code.text.Text());

    // Coroutines inside one another share their numbering and their `this`, so they are lowered all or none.
    const auto outermost = [](const Coroutine* coroutine) {
        while (coroutine->outer != nullptr) coroutine = coroutine->outer;
        return coroutine;
    };
    std::vector<std::string> refusals;
    std::set<const Coroutine*> refused;
    for (const Coroutine& coroutine : program.Coroutines()) {
        const std::optional<Refusal> refusal = RefusalOf(program, coroutine);
        if (!refusal) continue;
        refused.insert(outermost(&coroutine));
        refusals.push_back(program.Diagnostic(refusal->offset, "error",
                                              Cat("'", coroutine.name, "' is left as it is: ", refusal->cause)));
    }

    std::map<const Coroutine*, Draft> drafts;
    std::vector<Draft*> in_order;
    for (const Coroutine& coroutine : program.Coroutines()) {
        if (refused.count(outermost(&coroutine)) != 0) continue;
        in_order.push_back(&drafts.try_emplace(&coroutine, program, coroutine, rewriter, library).first->second);
    }
    if (in_order.empty()) return {Listing(program.File().Text()), refusals, {}};
    for (Draft* draft : in_order) RewriteThis(*draft, drafts);
    std::for_each(in_order.rbegin(), in_order.rend(), [](Draft* draft) { WriteClass(*draft); });

    // Other files may need a header's macros.
    const std::string& path = program.File().Path();
    const bool is_header = StartsWith(path.substr(path.rfind('.') + 1), "h");
    if (refusals.empty() && !is_header) {
        for (const Range definition : code.spent_definitions) {
            if (program.CoroutineAt(definition.begin) == nullptr) rewriter.Replace(definition, "");
        }
    }

    const size_t place = code.PlaceForInclude(program.Coroutines().front().range.begin);
    Listing listing(Cat(rewriter.Render({0, place}), "#include <movenext/lowered/support.hpp>\n\nnamespace ", library,
                        " = movenext::detail::lowered;\n", rewriter.Render({place, code.text.Text().size()})));
    RequireThatItCompiles(command, program, listing);
    Lowering lowering = {std::move(listing), refusals, {}};
    for (const Draft* draft : in_order)
        lowering.own_names[draft->coroutine.range.begin] = {draft->state, draft->current};
    return lowering;
}

}  // namespace lower
