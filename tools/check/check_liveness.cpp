// Which values live across a yield: a body's own local must not, and a listed name need be listed only if it does.
#include <algorithm>

#include "check.hpp"
#include "common/flow.hpp"
#include "common/types.hpp"

namespace lower {
namespace {

struct Access {
    enum class Kind : std::uint8_t {
        Read,
        Write,
        Lend,  // its address or a reference is handed out, which is taken to be for writing
        Declare
    };

    Kind kind;
    std::string part;  // ".x.y" for a member, and empty for the whole
    const Node* node;
};

bool IsAssignment(const Node& node) {
    return node.kind == CXCursor_BinaryOperator &&
           clang_getCursorBinaryOperatorKind(node.cursor) == CXBinaryOperator_Assign;
}

// What the expression around a variable's name does with it.
Access AccessBy(const Node& name) {
    const Node* object = &name;
    std::string part;
    for (;; object = object->parent) {
        const Node& around = *object->parent;
        const bool decays = around.kind == CXCursor_UnexposedExpr && IsArray(object->Type());
        const bool is_field = around.kind == CXCursor_MemberRefExpr && around.Referenced().kind == CXCursor_FieldDecl;
        if (is_field && object->Type().kind != CXType_Pointer) {
            part += "." + around.Name();
        } else if (decays && around.parent->kind == CXCursor_ArraySubscriptExpr) {
            object = &around;
        } else if (decays) {
            const Node& passed = around.parent->kind == CXCursor_UnexposedExpr ? *around.parent : around;
            const bool for_reading = clang_isConstQualifiedType(clang_getPointeeType(passed.Type())) != 0;
            return {for_reading ? Access::Kind::Read : Access::Kind::Lend, part, &name};
        } else if (around.kind != CXCursor_ParenExpr) {
            break;
        }
    }
    const Node& around = *object->parent;
    const bool assigns_a_class = around.kind == CXCursor_CallExpr && around.Name() == "operator=";
    if ((IsAssignment(around) || assigns_a_class) && around.children[0] == object) {
        return {Access::Kind::Write, part, &name};
    }
    // A read of a value has a conversion around it, except in a template.
    const bool is_extracted = around.kind == CXCursor_BinaryOperator && around.children[1] == object &&
                              clang_getCursorBinaryOperatorKind(around.cursor) == CXBinaryOperator_Shr;
    const bool is_lent = around.kind == CXCursor_CallExpr || around.kind == CXCursor_MemberRefExpr || is_extracted ||
                         (around.kind == CXCursor_VarDecl && IsReference(around.Type()) &&
                          clang_isConstQualifiedType(clang_getPointeeType(around.Type())) == 0) ||
                         (around.kind == CXCursor_UnaryOperator &&
                          clang_getCursorUnaryOperatorKind(around.cursor) == CXUnaryOperator_AddrOf);
    return {is_lent ? Access::Kind::Lend : Access::Kind::Read, part, &name};
}

class Liveness {
public:
    Liveness(const Program& program, const Coroutine& coroutine)
        : program_(program), flow_(program, coroutine), before_(flow_.steps.size()) {
        for (size_t step = 0; step < flow_.steps.size(); ++step) {
            for (const Flow::Edge edge : flow_.steps[step].next) before_[edge.to].push_back(step);
            if (flow_.steps[step].code != nullptr) Gather(*flow_.steps[step].code, step);
        }
    }

    // By step, each in the order in which they happen.
    using Accesses = std::map<size_t, std::vector<Access>>;

    // By the offset of the variable's declaration.
    std::map<size_t, Accesses> variables;

    struct Crossing {
        const Node* read;
        const Node* suspension;  // null for the start of the body
    };

    // The first read that may want a value from before a suspension, or from before the start.
    [[nodiscard]] std::optional<Crossing> FirstCrossing(const Accesses& accesses, bool from_the_start) const {
        std::vector<std::pair<size_t, const Access*>> reads;
        for (const auto& [step, in_step] : accesses) {
            for (const Access& access : in_step) {
                const auto sets_it = [&access](const Access& earlier) { return Sets(earlier, access.part); };
                if (access.kind == Access::Kind::Read && std::none_of(in_step.data(), &access, sets_it)) {
                    reads.emplace_back(step, &access);
                }
            }
        }
        std::stable_sort(reads.begin(), reads.end(), [](const auto& a, const auto& b) {
            return a.second->node->range.begin < b.second->node->range.begin;
        });
        std::map<std::string, std::set<size_t>> seen;  // by part: what one read has cleared is clear for the next
        for (const auto& [step, read] : reads) {
            const auto found = SearchBack(accesses, step, read->part, from_the_start, seen[read->part]);
            if (found) return Crossing{read->node, *found};
        }
        return std::nullopt;
    }

private:
    static bool Sets(const Access& access, const std::string& part) {
        return access.kind != Access::Kind::Read &&
               (StartsWith(part + ".", access.part + ".") || StartsWith(access.part + ".", part + "."));
    }

    std::optional<const Node*> SearchBack(const Accesses& accesses, size_t from, const std::string& part,
                                          bool from_the_start, std::set<size_t>& seen) const {
        const auto sets_it = [&part](const Access& access) { return Sets(access, part); };
        for (std::vector<size_t> pending = {from}; !pending.empty();) {
            const size_t later = pending.back();
            pending.pop_back();
            if (from_the_start && later == flow_.start) return nullptr;
            for (const size_t step : before_[later]) {
                if (!seen.insert(step).second) continue;
                if (flow_.steps[step].suspension != nullptr) return flow_.steps[step].suspension;
                const auto in_step = accesses.find(step);
                if (in_step == accesses.end() ||
                    std::none_of(in_step->second.begin(), in_step->second.end(), sets_it)) {
                    pending.push_back(step);
                }
            }
        }
        return std::nullopt;
    }

    void Gather(const Node& node, size_t step) {
        const bool only_silences_a_warning = node.kind == CXCursor_CStyleCastExpr && node.Type().kind == CXType_Void &&
                                             Unwrapped(*node.children.back()).kind == CXCursor_DeclRefExpr;
        if (node.kind == CXCursor_UnaryExpr || only_silences_a_warning) return;  // sizeof and its like
        if (IsAssignment(node)) {
            std::for_each(node.children.rbegin(), node.children.rend(), [&](const Node* side) { Gather(*side, step); });
            return;
        }
        for (const Node* child : node.children) Gather(*child, step);
        const bool declares = node.kind == CXCursor_VarDecl;
        if (!declares && node.kind != CXCursor_DeclRefExpr) return;
        const std::optional<size_t> variable = program_.OffsetOf(node.Referenced());
        if (!variable || !IsAutomatic(node.Referenced())) return;
        // Locals that one macro declares share an offset, so a name tells them apart.
        Access access = declares ? Access{Access::Kind::Declare, "", &node} : AccessBy(node);
        access.part.insert(0, node.Name());
        variables[*variable][step].push_back(std::move(access));
    }

    const Program& program_;
    Flow flow_;
    std::vector<std::vector<size_t>> before_;
};

bool IsOnlyReadAndWritten(const Liveness::Accesses& accesses, const Coroutine& coroutine) {
    for (const auto& step : accesses) {
        for (const Access& access : step.second) {
            if (access.kind == Access::Kind::Lend) return false;
            for (const Node* around = access.node; around != coroutine.body; around = around->parent) {
                if (around->IsFunction()) return false;
            }
        }
    }
    return true;
}

void NoteNeedlessNames(const Program& program, const Coroutine& coroutine, Liveness& liveness,
                       std::vector<Finding>& findings) {
    std::set<std::string> in_locals;
    for (const Node* argument : coroutine.local_arguments) {
        Walk(*argument, [&in_locals](const Node& node) { return in_locals.insert(node.Name()), true; });
    }
    std::set<std::string> named;
    Walk(*coroutine.body, [&named](const Node& node) {
        if (node.kind == CXCursor_DeclRefExpr) named.insert(node.Name());
        return true;
    });
    const auto note = [&findings](size_t offset, const std::string& name, const std::string& reason) {
        findings.push_back({offset, "needless-name", Cat("'", name, "' need not be listed: ", reason), true});
    };
    for (const Listed& listed : coroutine.listed) {
        // An object may be listed for the sake of its destructor.
        const bool is_plain = listed.use.keyword == Keyword::None &&
                              IsScalar(clang_getCanonicalType(clang_getCursorType(listed.variable)));
        const bool is_passive = is_plain || listed.use.keyword == Keyword::Ref || listed.use.keyword == Keyword::Slot;
        if (!is_passive || in_locals.count(listed.name) != 0) continue;
        const Liveness::Accesses& accesses = liveness.variables[listed.offset];
        if (named.count(listed.name) == 0) {
            note(listed.offset, listed.name, "the body does not use it");
        } else if (is_plain && !accesses.empty() && IsOnlyReadAndWritten(accesses, coroutine) &&
                   !liveness.FirstCrossing(accesses, true)) {
            note(listed.offset, listed.name, "no value of it crosses a yield, so it can be a local of the body");
        }
    }
    if (coroutine.listed_this && program.UsesOfThis(coroutine).empty()) {
        note(*coroutine.listed_this, "this", "the body uses no member");
    }
}

}  // namespace

void CheckLiveness(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    Liveness liveness(program, coroutine);
    std::set<size_t> locals;
    Walk(*coroutine.body, [&](const Node& node) {
        if (node.kind == CXCursor_VarDecl && node.parent->kind == CXCursor_DeclStmt && !IsReference(node.Type()) &&
            !StartsWith(node.Name(), "movenext_") && (!program.IsNatural() || IsUninitialised(node))) {
            locals.insert(program.OffsetOf(node.cursor).value_or(0));
        }
        return !node.IsFunction();
    });
    for (const size_t local : locals) {
        const auto crossing = liveness.FirstCrossing(liveness.variables[local], false);
        if (!crossing) continue;
        const Use& stop = *crossing->suspension->use;
        const char* const where = stop.Yields() ? "yield" : stop.keyword == Keyword::Try ? "CO_TRY" : "CO_BREAK";
        findings.push_back({crossing->read->range.begin, "lost-local",
                            Cat("'", crossing->read->Name(), "' is read here, but it lost its value at the ", where,
                                " on line ", program.LineOf(crossing->suspension->range.begin), ": ",
                                coroutine.IsStep() ? "make it a member" : "declare it above CO_BEGIN and list it")});
    }
    if (!program.IsNatural()) NoteNeedlessNames(program, coroutine, liveness, findings);
}

}  // namespace lower
