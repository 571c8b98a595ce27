#include "flow.hpp"

#include "statements.hpp"

namespace lower {
namespace {

using Kind = Flow::Kind;

// Where each way of leaving a statement leads.
struct Exits {
    size_t on_break = Flow::kEscape;
    size_t on_continue = Flow::kEscape;
    size_t on_return = Flow::kEnd;
    size_t on_throw = Flow::kEscape;
    std::vector<const Node*>* cases = nullptr;  // gathers those of the innermost switch
    bool in_try = false;
    bool in_finally = false;
};

bool NeverReturns(const Node& expression) {
    if (expression.kind == CXCursor_CXXThrowExpr) return true;
    return expression.kind == CXCursor_CallExpr && IsOneOf(expression.Name(), {"rethrow_exception", "abort", "exit"}) &&
           clang_Location_isInSystemHeader(clang_getCursorLocation(expression.Referenced())) != 0;
}

// Works backward: each function is given the step that follows a statement, and returns its first.
class Builder {
public:
    Builder(const Program& program, const Coroutine& coroutine, Flow::Span span, std::vector<Flow::Step>& steps)
        : program_(program), coroutine_(coroutine), span_(span), steps_(steps) {}

    size_t Statement(const Node& node, size_t next, const Exits& exits) {
        if (node.use != nullptr && node.use->keyword != Keyword::Switch) return Macro(node, next, exits);
        switch (node.kind) {
        case CXCursor_CompoundStmt:
        case CXCursor_UnexposedStmt:
            return Sequence(node.children, next, exits);
        case CXCursor_IfStmt:
            return If(node, next, exits);
        case CXCursor_WhileStmt:
        case CXCursor_ForStmt:
        case CXCursor_CXXForRangeStmt:
            return Loop(node, next, exits);
        case CXCursor_DoStmt:
            return Do(node, next, exits);
        case CXCursor_SwitchStmt:
            return Switch(node, next, exits);
        case CXCursor_CaseStmt:
        case CXCursor_DefaultStmt:
            if (exits.cases != nullptr) exits.cases->push_back(&node);
            [[fallthrough]];
        case CXCursor_LabelStmt:
            return Link(Label(node), Statement(*node.children.back(), next, exits));
        case CXCursor_GotoStmt:
            return Label(*coroutine_.labels.at(node.children[0]->Name()));
        case CXCursor_BreakStmt:
            return exits.on_break;
        case CXCursor_ContinueStmt:
            return exits.on_continue;
        case CXCursor_CXXTryStmt:
            return Try(node, *node.children[0], {node.children.begin() + 1, node.children.end()}, next, exits);
        default:
            return Run(node, NeverReturns(Unwrapped(node)) ? exits.on_throw : next, exits);
        }
    }

private:
    size_t Add(const Node* code = nullptr) {
        steps_.push_back({code, nullptr, {}});
        return steps_.size() - 1;
    }

    size_t Link(size_t from, size_t to, Kind kind = Kind::Plain) {
        steps_[from].next.push_back({to, kind});
        return from;
    }

    size_t Label(const Node& label) {
        const auto known = labels_.find(&label);
        return known != labels_.end() ? known->second : labels_[&label] = Add();
    }

    // It may throw before it has had any effect.
    size_t Run(const Node& code, size_t next, const Exits& exits) {
        const size_t step = Link(Add(&code), next);
        return Link(Link(Add(), step), exits.on_throw, Kind::Thrown);
    }

    size_t Sequence(const std::vector<const Node*>& nodes, size_t next, const Exits& exits) {
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) next = Statement(**node, next, exits);
        return next;
    }

    // The condition is the last of `header`. With none, it is true.
    size_t Branch(const std::vector<const Node*>& header, size_t if_true, size_t if_false, const Exits& exits) {
        const std::optional<long long> known = header.empty() ? 1 : Constant(*header.back());
        const size_t fork = Add();
        if (!known || *known != 0) Link(fork, if_true);
        if (!known || *known == 0) Link(fork, if_false);
        return Sequence(header, fork, exits);
    }

    // libclang cannot evaluate what depends on a template's arguments.
    static std::optional<long long> Constant(const Node& condition) {
        const CXCursorKind kind = Unwrapped(condition).kind;
        const bool is_literal = kind == CXCursor_CXXBoolLiteralExpr || kind == CXCursor_IntegerLiteral;
        return is_literal ? ConstantOf(condition.cursor) : std::nullopt;
    }

    size_t If(const Node& node, size_t next, const Exits& exits) {
        std::vector<const Node*> parts = node.children;
        const Node& first = *parts[parts[0]->kind == CXCursor_VarDecl ? 1 : 0];
        const bool has_initialiser = first.kind == CXCursor_DeclStmt || first.kind == CXCursor_NullStmt ||
                                     program_.GetCode().TokenAt(first.range.end).text == ";";
        const size_t without_else = 2 + (&first != parts[0] ? 1U : 0U) + (has_initialiser ? 1U : 0U);
        size_t otherwise = next;
        if (parts.size() > without_else) {
            otherwise = Statement(*parts.back(), next, exits);
            parts.pop_back();
        }
        const size_t then = Statement(*parts.back(), next, exits);
        parts.pop_back();
        return Branch(parts, then, otherwise, exits);
    }

    size_t Body(const Node& body, size_t again, size_t next, Exits exits) {
        exits.on_break = next;
        exits.on_continue = again;
        return Statement(body, again, exits);
    }

    // libclang leaves out the empty parts of a `for`, so they are told apart by the semicolons.
    size_t Loop(const Node& node, size_t next, const Exits& exits) {
        const Code& code = program_.GetCode();
        std::vector<size_t> semicolons;
        const size_t first = code.IndexAt(node.range.begin);
        if (node.kind == CXCursor_ForStmt && code.tokens[first].text == "for") {
            for (size_t at = first + 2, depth = 0; semicolons.size() < 2 && at < code.tokens.size(); ++at) {
                if (code.tokens[at].text == "{") ++depth;
                if (code.tokens[at].text == "}") --depth;
                if (depth == 0 && code.tokens[at].text == ";") semicolons.push_back(code.tokens[at].range.begin);
            }
        }
        std::vector<const Node*> parts[3];
        for (size_t i = 0; i + 1 < node.children.size(); ++i) {
            const size_t begin = node.children[i]->range.begin;
            size_t part = node.kind == CXCursor_ForStmt && node.children.size() == 4 ? i : 1;
            if (semicolons.size() == 2) part = begin <= semicolons[0] ? 0 : begin < semicolons[1] ? 1 : 2;
            parts[part].push_back(node.children[i]);
        }
        const size_t test = Add();
        const size_t body = Body(*node.children.back(), Sequence(parts[2], test, exits), next, exits);
        Link(test, Branch(parts[1], body, next, exits));
        return Sequence(parts[0], test, exits);
    }

    size_t Do(const Node& node, size_t next, const Exits& exits) {
        const size_t top = Add();
        return Link(top, Body(*node.children[0], Branch({node.children[1]}, top, next, exits), next, exits));
    }

    size_t Switch(const Node& node, size_t next, const Exits& exits) {
        std::vector<const Node*> cases;
        Exits inside = exits;
        inside.on_break = next;
        inside.cases = &cases;
        Statement(*node.children.back(), next, inside);
        const size_t fork = Add();
        bool has_default = false;
        for (const Node* label : cases) {
            Link(fork, Label(*label));
            has_default = has_default || label->kind == CXCursor_DefaultStmt;
        }
        if (!has_default) Link(fork, next);
        if (node.use != nullptr) return Sequence(program_.OperandOf(node), fork, exits);
        return Sequence({node.children.begin(), node.children.end() - 1}, fork, exits);
    }

    size_t Try(const Node& node, const Node& attempt, const std::vector<const Node*>& handlers, size_t next,
               const Exits& exits) {
        Exits inside = exits;
        inside.on_throw = Add();
        bool catches_all = false;
        for (const Node* handler : handlers) {
            Link(inside.on_throw, Statement(*handler->children.back(), next, exits));
            catches_all = catches_all || handler->children.size() == 1;
        }
        if (!catches_all) Link(inside.on_throw, exits.on_throw);
        if (node.use != nullptr) inside.on_throw = Suspend(node, inside.on_throw);
        return Statement(attempt, next, inside);
    }

    // Each way out has its own copy of the finally block. Inside another they share one, or copies would multiply.
    size_t TryAndFinally(const Node& node, size_t next, const Exits& exits) {
        const TryParts parts(node);
        Exits inside = exits;
        inside.in_try = true;
        if (parts.finally != nullptr) {
            Exits in_finally = exits;
            in_finally.in_finally = true;
            const size_t shared_end = Add();
            const size_t shared = exits.in_finally ? Statement(*parts.finally, shared_end, in_finally) : 0;
            for (size_t* way : {&next, &inside.on_break, &inside.on_continue, &inside.on_return, &inside.on_throw}) {
                Link(shared_end, *way);
                if (!exits.in_finally) Walk(*parts.finally, [this](const Node& below) { return Forget(below); });
                *way = exits.in_finally ? shared : Statement(*parts.finally, *way, in_finally);
            }
        }
        return Try(node, *parts.attempt, parts.handlers, next, inside);
    }

    bool Forget(const Node& label) {
        labels_.erase(&label);
        return !label.IsExpression();
    }

    size_t Suspend(const Node& node, size_t next) {
        const size_t step = Link(Add(), next);
        steps_[step].suspension = &node;
        return step;
    }

    size_t Macro(const Node& node, size_t next, const Exits& exits) {
        const Use& use = *node.use;
        if (use.keyword == Keyword::Break) {
            const size_t step = exits.in_try ? Suspend(node, exits.on_return) : Link(Add(), exits.on_return);
            steps_[step].ending = &node;
            return step;
        }
        if (use.keyword == Keyword::Return) return Sequence(program_.OperandOf(node), exits.on_return, exits);
        if (use.keyword == Keyword::Try) return TryAndFinally(node, next, exits);
        size_t after_operand = 0;
        if (use.Yields()) {
            after_operand =
                Link(Link(Suspend(node, next), exits.on_throw, Kind::Thrown), exits.on_return, Kind::Disposed);
            if (use.keyword == Keyword::YieldFrom && span_ == Flow::Span::MoveNext) {
                Link(after_operand, after_operand);
                after_operand = Link(Link(Add(), after_operand), next);
            }
        } else if (use.IsUsing()) {
            after_operand = Statement(PartOf(node), next, exits);
        } else {
            after_operand = Link(Add(), next);
            Link(after_operand, Body(PartOf(node), after_operand, next, exits));
        }
        return Link(Link(Add(), Sequence(program_.OperandOf(node), after_operand, exits)), exits.on_throw,
                    Kind::Thrown);
    }

    const Program& program_;
    const Coroutine& coroutine_;
    Flow::Span span_;
    std::vector<Flow::Step>& steps_;
    std::map<const Node*, size_t> labels_;
};

}  // namespace

Flow::Flow(const Program& program, const Coroutine& coroutine, Span span) : steps(2) {
    start = Builder(program, coroutine, span, steps).Statement(*coroutine.body, kEnd, Exits());
}

}  // namespace lower
