#include "check.hpp"

#include <algorithm>

#include "common/statements.hpp"
#include "common/types.hpp"
#include "survey.hpp"

namespace lower {
namespace {

bool IsWrittenDestructor(CXCursor member) {
    return member.kind == CXCursor_Destructor && clang_CXXMethod_isDefaulted(member) == 0;
}

bool IsWrittenCopyOrMove(CXCursor member) {
    return clang_CXXConstructor_isMoveConstructor(member) != 0 ||
           (clang_CXXConstructor_isCopyConstructor(member) != 0 && clang_CXXMethod_isDefaulted(member) == 0);
}

void CheckJumps(const Coroutine& coroutine, std::vector<Finding>& findings) {
    Walk(*coroutine.body, [&](const Node& node) {
        const std::string misuse = IsJump(node) ? Jump(coroutine, node).misuse : "";
        if (!misuse.empty()) findings.push_back({node.range.begin, "stray-jump", misuse});
        return !node.IsFunction();
    });
}

// In `auto& [a, b]`, and not in `auto [a, b]`, the names are parts of someone else's object.
bool IsBoundByReference(const Code& code, size_t offset) {
    size_t at = code.IndexAt(offset);
    while (at > 1 && code.tokens[at].text != "[") --at;
    return IsOneOf(code.tokens[at - 1].text, {"&", "&&"});
}

// Listing moves a variable, which is harmless only if the call owns it.
void CheckOwnership(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    const Code& code = program.GetCode();
    for (const Listed& listed : coroutine.listed) {
        const std::optional<size_t> declared = program.OffsetOf(listed.variable);
        if (listed.use.keyword != Keyword::None || !declared) continue;
        const CXType type = clang_getCanonicalType(clang_getCursorType(listed.variable));
        if (clang_isConstQualifiedType(type) != 0) continue;
        std::string what;
        if (listed.variable.kind == CXCursor_UnexposedDecl && IsBoundByReference(code, *declared)) {
            what = "a structured binding";
        } else if (coroutine.function->kind == CXCursor_LambdaExpr) {
            const Node* node = program.NodeOf(listed.variable);
            const bool is_own = coroutine.function->range.Has(*declared) &&
                                (listed.variable.kind == CXCursor_ParmDecl ||
                                 coroutine.function->children.back()->range.Has(*declared) || node == nullptr);
            const bool is_named_in_brackets = listed.variable.kind == CXCursor_VarDecl &&
                                              *declared < coroutine.function->children.back()->range.begin;
            if (!is_own || is_named_in_brackets) what = "a capture of the lambda";
        }
        if (what.empty()) continue;
        findings.push_back({listed.offset, "not-owned",
                            Cat("'", listed.name, "' is ", what, ", so ",
                                IsScalar(type) ? "" : "listing it empties the original, and ",
                                "the body works on a copy: copy it to a local and list that")});
    }
}

bool IsNamedBelow(const Node& scope, const Node& variable) {
    bool named = false;
    Walk(scope, [&](const Node& node) {
        named =
            named || (node.kind == CXCursor_DeclRefExpr && clang_equalCursors(node.Referenced(), variable.cursor) != 0);
        return !named;
    });
    return named;
}

bool TakesTheLock(const Node& initialiser) {
    bool deferred = false;
    Walk(initialiser, [&deferred](const Node& node) {
        deferred = deferred || ClassName(node.Type()) == "std::defer_lock_t";
        return true;
    });
    return !deferred && !Unwrapped(initialiser).children.empty();
}

// A guard is a standard lock, or an object that is there for its destructor.
void CheckGuard(const Coroutine& coroutine, const Node& variable, std::vector<Finding>& findings) {
    const CXType type = variable.Type();
    const bool is_listed = std::any_of(coroutine.listed.begin(), coroutine.listed.end(), [&](const Listed& listed) {
        return clang_equalCursors(listed.variable, variable.cursor) != 0;
    });
    const std::string name = ClassName(type);
    const Node* initialiser = InitialiserOf(variable);
    const bool is_lock = IsOneOf(name, {"std::lock_guard", "std::unique_lock", "std::scoped_lock", "std::shared_lock"});
    const bool is_users = !StartsWith(name, "std::") && !StartsWith(name, "movenext::");
    const bool cleans_up = is_users && HasMember(type, IsWrittenDestructor);
    std::string mistake;
    if (!is_listed && (is_lock || (cleans_up && !IsNamedBelow(*variable.parent->parent, variable)))) {
        mistake = "is released when the function returns, before the body runs";
    } else if (is_listed && is_lock && initialiser != nullptr && TakesTheLock(*initialiser)) {
        mistake = "is taken at the call, and held even if the body never runs";
    } else if (is_listed && cleans_up && !HasMember(type, IsWrittenCopyOrMove)) {
        mistake = "is copied into the machine, so its destructor runs at the call and again later";
    }
    if (mistake.empty()) return;
    findings.push_back({variable.range.begin, "early-guard",
                        Cat("'", variable.Name(), "' ", mistake, ": build it with CO_LOCAL or CO_USING",
                            is_listed ? "" : ", or end its scope above CO_BEGIN")});
}

void CheckGuards(const Coroutine& coroutine, std::vector<Finding>& findings) {
    for (const Node* inside = coroutine.start; inside->parent != coroutine.function; inside = inside->parent) {
        for (const Node* statement : inside->parent->children) {
            if (statement == inside) break;
            if (statement->kind != CXCursor_DeclStmt) continue;
            for (const Node* variable : statement->children) {
                if (IsAutomatic(variable->cursor)) CheckGuard(coroutine, *variable, findings);
            }
        }
    }
}

bool IsStatementOf(const Node& node, const Node& parent) {
    switch (parent.kind) {
    case CXCursor_CompoundStmt:
        return parent.parent->kind != CXCursor_StmtExpr;
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_CaseStmt:
        return &node != parent.children.front() && node.range.begin > parent.children[0]->range.end;
    case CXCursor_ForStmt:
    case CXCursor_CXXForRangeStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
        return &node == parent.children.back();
    case CXCursor_DoStmt:
        return &node == parent.children.front();
    default:
        return false;
    }
}

// What --fix would change, and the compiler would report in its own words.
void CheckNatural(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    const Survey survey(program, coroutine);
    const auto place = [&program](const Node& stop) {
        return Cat(stop.use->Yields() ? "yield" : program.GetCode().tokens[stop.use->token].text, " on line ",
                   program.LineOf(stop.range.begin));
    };
    const auto add = [&findings](Finding finding) {
        finding.message += ", or run --fix";
        findings.push_back(std::move(finding));
    };
    for (const Survey::Local& local : survey.crossing) {
        if (IsUninitialised(*local.variable)) continue;  // it compiles, and is a mistake only if its value is lost
        add({program.OffsetOf(local.variable->cursor).value_or(0), "crossing-local",
             Cat("'", local.variable->Name(), "' is in scope at the ", place(*local.stop),
                 ": declare it above CO_BEGIN and list it")});
    }
    for (const Survey::Entry& entry : survey.missing) {
        add({entry.offset, "wrong-list", Cat("'", entry.name, "' is used but not listed: list ", entry.text)});
    }
    for (const Survey::Entry& entry : survey.wrong) {
        add({entry.offset, "wrong-list",
             Cat("'", entry.name,
                 entry.text.empty() ? "' is not a local: leave it out" : "' is a reference: take it by value, or list ",
                 entry.text)});
    }
    for (const Survey::Plain& plain : survey.plain) {
        const std::string what = plain.stop != nullptr ? "holds the " + place(*plain.stop) : "cannot stand here";
        add({plain.statement->range.begin, "plain-statement",
             Cat("this '", program.GetCode().TokenAt(plain.statement->range.begin).text, "' ", what, ": write ",
                 plain.macro)});
    }
}

// The library marks as nodiscard whatever does nothing until it is yielded, started or walked.
void CheckDiscards(const Program& program, std::vector<Finding>& findings) {
    Walk(program.Root(), [&](const Node& node) {
        if (!node.IsExpression() || !IsStatementOf(node, *node.parent)) return true;
        const Node& made = Unwrapped(node);
        if (made.kind != CXCursor_CallExpr && made.kind != CXCursor_CXXFunctionalCastExpr) return true;
        if (IsReference(clang_getCanonicalType(clang_getCursorResultType(made.Referenced())))) return true;
        const std::string type = ClassName(made.Type());
        const auto is_nodiscard = [](CXCursor member) { return member.kind == CXCursor_WarnUnusedResultAttr; };
        if (!StartsWith(type, "movenext::") || !HasMember(made.Type(), is_nodiscard)) return true;
        const Code& code = program.GetCode();
        const std::string text = code.TextOf({code.IndexAt(node.range.begin), code.IndexAt(node.range.end)});
        findings.push_back({node.range.begin, "discarded",
                            Cat("'", Abridge(text, 48), "' does nothing unless it is yielded, started or walked")});
        return true;
    });
}

}  // namespace

bool IsAutomatic(CXCursor variable) {
    return variable.kind == CXCursor_ParmDecl ||
           (variable.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(variable) == 0);
}

const Node* InitialiserOf(const Node& variable) {
    if (clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable.cursor)) != 0) return nullptr;
    return variable.children.empty() ? nullptr : variable.children.back();
}

bool IsUninitialised(const Node& variable) {
    const Node* initialiser = InitialiserOf(variable);
    // A class's implied constructor stands at the variable's name, and has no arguments.
    const bool is_implied = initialiser != nullptr && initialiser->kind == CXCursor_CallExpr &&
                            initialiser->children.empty() &&
                            initialiser->range.end - initialiser->range.begin == variable.Name().size();
    return initialiser == nullptr || (is_implied && clang_isPODType(variable.Type()) != 0);
}

std::vector<Finding> Check(const Program& program, const std::deque<Program>& all) {
    std::vector<Finding> findings;
    for (const Coroutine& coroutine : program.Coroutines()) {
        CheckLiveness(program, coroutine, findings);
        CheckBorrows(program, coroutine, findings);
        CheckOwnership(program, coroutine, findings);
        if (!coroutine.IsStep()) CheckGuards(coroutine, findings);  // a step runs while its function does
        CheckJumps(coroutine, findings);
        CheckEarlyReads(program, coroutine, findings);
        if (program.IsNatural()) CheckNatural(program, coroutine, findings);
    }
    CheckDiscards(program, findings);
    CheckArguments(program, all, findings);
    const auto is_allowed = [&program](const Finding& finding) {
        const std::string_view line = program.File().Line(program.LineOf(finding.offset));
        return line.find(Cat("movenext-allow(", finding.rule, ")")) != std::string_view::npos;
    };
    findings.erase(std::remove_if(findings.begin(), findings.end(), is_allowed), findings.end());
    std::stable_sort(findings.begin(), findings.end(),
                     [](const Finding& a, const Finding& b) { return a.offset < b.offset; });
    return findings;
}

}  // namespace lower
