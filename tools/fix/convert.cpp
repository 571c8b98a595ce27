#include "convert.hpp"

#include <algorithm>

#include "check/check.hpp"
#include "common/statements.hpp"
#include "common/types.hpp"
#include "hoist.hpp"

namespace lower {
namespace {

bool IsTask(const Coroutine& coroutine) {
    return ClassName(coroutine.yielded) == "movenext::Returns" || StartsWith(Describe(coroutine.yielded), "Returns<");
}

// As in a function, a local that is returned is moved, unless a finally block may yet read it.
void ConvertReturn(const Program& program, const Coroutine& coroutine, const Node& statement, Patch& patch) {
    if (!IsTask(coroutine))
        throw Unfixable{statement.range.begin, "only a Task returns a value: yield it, and then write 'return;'"};
    const Code& code = program.GetCode();
    const size_t first = code.IndexAt(statement.range.begin);
    const size_t semicolon = code.IndexAt(EndOf(code, statement)) - 1;
    bool moves = false;
    Walk(statement, [&](const Node& node) {
        if (node.kind != CXCursor_DeclRefExpr || semicolon != first + 2 || !IsAutomatic(node.Referenced())) return true;
        const CXType type = clang_getCanonicalType(clang_getCursorType(node.Referenced()));
        moves = type.kind == CXType_Record && !IsConst(type);
        return true;
    });
    for (const Node* around = &statement; around != coroutine.body; around = around->parent)
        moves = moves && (around->use == nullptr || around->use->keyword != Keyword::Try);
    const Argument yielded =
        Unguarded(code, coroutine.begin->arguments[coroutine.begin->keyword == Keyword::BeginWith ? 1 : 0]);
    const std::string type = code.TextOf(yielded);
    const bool needs_type = code.tokens[first + 1].text == "{" && type.find('<') != std::string::npos;
    patch.ReplaceWithPrefix({first, first + 1},
                            Cat(patch.Macro("CO_YIELD"), "(movenext::Return",
                                needs_type ? type.substr(type.find('<')) : "", moves ? "(std::move(" : "("));
    patch.InsertAfter(semicolon - 1, moves ? ")))" : "))");
}

void ConvertTry(const Code& code, const Coroutine& coroutine, const Node& statement, Patch& patch) {
    const bool is_routine = IsTask(coroutine) || ClassName(coroutine.yielded) == "movenext::Yield";
    for (const Node* handler : statement.children) {
        if (handler->kind != CXCursor_CXXCatchStmt) continue;
        Walk(*handler, [is_routine](const Node& node) {
            if (!is_routine && node.use != nullptr && node.use->Yields()) {
                throw Unfixable{
                    node.range.begin,
                    "a catch block cannot yield outside a Routine or a Task: set a flag there, and yield after it"};
            }
            return !node.IsFunction();
        });
        const size_t keyword = code.IndexAt(handler->range.begin);
        patch.Replace({keyword, keyword + 2}, patch.Macro("CO_CATCH") + "(");
    }
    patch.InsertAfter(code.IndexAt(statement.range.end) - 1, " " + patch.Macro("CO_END_TRY"));
}

void ConvertStatement(const Program& program, const Coroutine& coroutine, const Survey::Plain& plain, Patch& patch) {
    const Code& code = program.GetCode();
    const Node& statement = *plain.statement;
    const size_t first = code.IndexAt(statement.range.begin);
    const std::string macro = patch.Macro(plain.macro);
    if (code.tokens[first].is_macro) {
        throw Unfixable{statement.range.begin, Cat("the macro ", code.tokens[first].text, " hides what must become a ",
                                                   macro, ": write it out")};
    }
    if (plain.macro == "CO_SWITCH") {
        patch.Replace({first, first + 2}, macro + "(");
    } else if (plain.macro == "CO_CASE") {
        size_t colon = code.IndexAt(statement.children.front()->range.end);
        while (code.tokens[colon].text != ":") ++colon;
        patch.ReplaceWithPrefix({first, first + 1}, macro + "(");
        patch.InsertAfter(colon - 1, ")");
    } else if (plain.macro == "CO_YIELD") {
        ConvertReturn(program, coroutine, statement, patch);
    } else if (plain.macro != "CO_FOREACH") {
        patch.Replace({first, first + 1}, macro);
    }
    if (plain.macro == "CO_TRY") ConvertTry(code, coroutine, statement, patch);
}

// A CO_LOCAL sees only the entries before it, so what the function already had goes ahead of those.
void CompleteList(const Program& program, const Coroutine& coroutine, const Survey& survey,
                  const std::vector<std::string>& hoisted, Patch& patch) {
    const Code& code = program.GetCode();
    const Use& begin = *coroutine.begin;
    size_t last_before_locals = begin.arguments.back().last - 1;
    for (const Argument entry : ListOf(begin)) {
        if (code.tokens[entry.first].keyword == Keyword::Local)
            last_before_locals = std::min(last_before_locals, entry.first - 2);
    }
    for (const Survey::Entry& entry : survey.wrong) {
        const size_t at = code.IndexAt(entry.offset);
        patch.Replace({entry.text.empty() ? at - 1 : at, at + 1}, patch.Macro(entry.text));
    }
    for (const Survey::Entry& entry : survey.missing)
        patch.InsertAfter(last_before_locals, ", " + patch.Macro(entry.text));
    for (const std::string& name : hoisted) patch.InsertAfter(begin.arguments.back().last - 1, ", " + name);
}

void RequireThatTheListCanHold(const Program& program, const Coroutine& coroutine, const Survey& survey) {
    std::set<std::string> names;
    for (const Survey::Entry& entry : survey.missing) names.insert(entry.name);
    coroutine.WalkCode([&](const Node& node) {
        if (node.kind != CXCursor_DeclRefExpr || names.count(node.Name()) == 0) return true;
        RequireNoDecltypeOf(program.GetCode(), {&node});
        return true;
    });
}

}  // namespace

Patch Convert(const Program& program, const Coroutine& coroutine, Reader reader) {
    const Survey survey(program, coroutine);
    Patch patch(program, coroutine, reader);
    if (survey.crossing.empty() && survey.plain.empty() && survey.missing.empty() && survey.wrong.empty()) return patch;
    RequireThatTheListCanHold(program, coroutine, survey);
    // The end of a try comes before the end of whatever is around it.
    for (const Survey::Plain& plain : survey.plain) ConvertStatement(program, coroutine, plain, patch);
    CompleteList(program, coroutine, survey, Hoist(program, coroutine, survey, patch), patch);
    return patch;
}

}  // namespace lower
