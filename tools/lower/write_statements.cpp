// The inside of MoveNext(). C++ cannot jump into a try block, so each region has a label before it and a switch
// of its own inside. A jump that leaves a region notes where it was going, and passes the region's clean-up.
#include <algorithm>

#include "common/statements.hpp"
#include "common/types.hpp"
#include "draft.hpp"
#include "listing.hpp"

namespace lower {
namespace {

struct Exit {
    std::string name;
    std::string statement;
    size_t depth;  // how many regions it stays inside
};

// A state in a region, and the label that leads toward it.
struct Way {
    const Node* yield;
    std::string label;
};

struct Region {
    int number = 0;
    bool cleans_up = false;
    bool clean_up_waits = false;
    std::string finally;                              // its label, once something jumps to it
    std::vector<std::pair<Exit, std::string>> exits;  // with their flags
    std::vector<Way> ways;
};

class StatementWriter {
public:
    explicit StatementWriter(Draft& draft) : draft_(draft), code_(draft.code), regions_(1) {
        for (const Node* yield : draft.coroutine.yields) {
            for (const Node* around = yield; around != draft.coroutine.body; around = around->parent) {
                if (around->use == nullptr || !around->use->IsRegion()) continue;
                draft.states_in_regions.push_back(yield->use->number);
                break;
            }
        }
        for (const Listed& listed : draft.coroutine.listed) declared_inside_.insert(listed.name);
        Walk(*draft.coroutine.body, [this](const Node& node) {
            if (clang_isDeclaration(node.kind) != 0) declared_inside_.insert(node.Name());
            opens_a_namespace_ = opens_a_namespace_ || node.kind == CXCursor_UsingDirective;
            return true;
        });
    }

    std::string Write() {
        Visit(*draft_.coroutine.body);
        return Cases(regions_.front());
    }

private:
    void Visit(const Node& node) {
        if (node.IsFunction()) return;
        if (IsJump(node)) return WriteJump(node);
        const Keyword keyword = node.use != nullptr ? node.use->keyword : Keyword::None;
        switch (keyword) {
        case Keyword::Yield:
        case Keyword::YieldFrom:
            return WriteYield(node);
        case Keyword::Break:
            return ReplaceSimple(
                node, Mark(draft_.coroutine.range.begin, node.use->number, Leave({"return", "return false", 0})));
        case Keyword::Try:
            return WriteTry(node);
        case Keyword::Using:
        case Keyword::UsingIn:
        case Keyword::UsingAuto:
            return WriteUsing(node);
        case Keyword::Foreach:
        case Keyword::ForeachIn:
            return WriteForeach(node);
        case Keyword::Switch:
            draft_.rewriter.Replace(code_.tokens[node.use->token].range, "switch");
            break;
        default:
            WriteCaseLabel(node);
        }
        for (const Node* child : node.children) Visit(*child);
    }

    void WriteCaseLabel(const Node& node) {
        if (node.kind != CXCursor_CaseStmt && node.kind != CXCursor_DefaultStmt) return;
        const Use label = UseAt(code_, code_.IndexAt(node.range.begin));
        if (label.keyword == Keyword::Case) {
            draft_.rewriter.Replace(label.range, Cat(CommentsBeforeOperand(label), "case ", Operand(label)));
        }
        if (label.keyword == Keyword::Default) draft_.rewriter.Replace(label.range, "default");
    }

    // Text.

    [[nodiscard]] std::string Operand(const Use& use) const {
        return draft_.rewriter.Render(code_.RangeOf(use.Operand()));
    }
    [[nodiscard]] std::string Call(const std::string& function) const { return draft_.lowered + "::" + function; }
    [[nodiscard]] size_t LineOf(const Node& node) const { return draft_.program.LineOf(node.range.begin); }
    [[nodiscard]] std::string CommentsBeforeOperand(const Use& use) const {
        return code_.CommentsIn({use.token + 1, use.Operand().first - 1});
    }
    [[nodiscard]] std::string MarkState(const Node& yield, const std::string& text) const {
        return Mark(draft_.coroutine.range.begin, yield.use->number, text);
    }

    // A string literal is walked without its terminator.
    [[nodiscard]] std::string IfLiteral(const Node& statement) const {
        const std::vector<const Node*> operand = draft_.program.OperandOf(statement);
        const bool literal = (!operand.empty() && Unwrapped(*operand[0]).kind == CXCursor_StringLiteral) ||
                             code_.tokens[statement.use->Operand().last - 1].text.back() == '"';
        return literal ? ", /*literal=*/true" : "";
    }

    // The statements of a part, without its braces unless they keep its names apart from `variable`.
    [[nodiscard]] std::string Inside(const Node& part, Range range, const std::string& variable = "") const {
        const size_t first = code_.IndexAt(range.begin);
        const size_t last = code_.IndexAt(range.end) - 1;
        const Node& block = part.children.size() == 1 && part.range.begin < range.begin ? *part.children[0] : part;
        const bool braced = code_.tokens[first].text == "{" && code_.tokens[last].text == "}" &&
                            block.range.begin == code_.tokens[first].range.begin &&
                            block.range.end == code_.tokens[last].range.end && block.kind == CXCursor_CompoundStmt;
        const bool collides = !variable.empty() && Declares(block, variable);
        if (!braced || collides)
            return (collides && !braced ? "{" : "") + Lines(range) + (collides && !braced ? "}" : "");
        return Lines({range.begin, code_.tokens[first].range.begin}) +
               Lines({code_.tokens[first].range.end, code_.tokens[last].range.begin}) +
               Lines({code_.tokens[last].range.end, range.end});
    }

    [[nodiscard]] std::string Lines(Range range) const {
        const std::string text = draft_.rewriter.Render(range);
        const size_t first = text.find_first_not_of(" \t\n");
        return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\n") + 1 - first) + "\n";
    }

    static bool StandsInABlock(const Node& statement) {
        const Node* around = statement.parent;
        while (around->kind == CXCursor_LabelStmt || around->kind == CXCursor_CaseStmt ||
               around->kind == CXCursor_DefaultStmt) {
            around = around->parent;
        }
        const bool is_loop_body = around->parent->use != nullptr && around->parent->use->IsForeach();
        return around->kind == CXCursor_CompoundStmt || is_loop_body;
    }

    // `statements` lacks its last semicolon, as the statement that it replaces does.
    void ReplaceSimple(const Node& node, const std::string& statements) {
        if (StandsInABlock(node) || statements.find(";\n") == std::string::npos) {
            return draft_.rewriter.Replace(node.range, statements);
        }
        const size_t end = EndOf(code_, node);
        draft_.rewriter.Replace({node.range.begin, end},
                                Cat("{\n", statements, draft_.rewriter.Render({node.range.end, end}), "\n}"));
    }

    // Jumps.

    std::string FinallyLabel(Region& region) {
        if (region.finally.empty()) region.finally = draft_.Fresh(Cat("finally_", region.number));
        return region.finally;
    }

    Region* InnermostCleanUp(size_t depth) {
        for (size_t i = regions_.size() - 1; i > depth; --i) {
            if (regions_[i].cleans_up) return &regions_[i];
        }
        return nullptr;
    }

    std::string Leave(const Exit& exit) {
        Region* region = InnermostCleanUp(exit.depth);
        if (region == nullptr) return exit.statement;
        auto known = std::find_if(region->exits.begin(), region->exits.end(),
                                  [&exit](const auto& each) { return each.first.name == exit.name; });
        if (known == region->exits.end()) {
            known = region->exits.emplace(known, exit, draft_.Fresh(Cat(exit.name, "_", region->number)));
        }
        return Cat(known->second, " = true;\ngoto ", FinallyLabel(*region));
    }

    std::string LeaveIfDisposing() {
        Region* region = InnermostCleanUp(0);
        return Cat("if (", finallies_ + catches_ > 0 ? draft_.leaving : draft_.disposing, ") ",
                   region != nullptr ? "goto " + FinallyLabel(*region) : "return false");
    }

    void WriteJump(const Node& node) {
        const size_t depth = regions_.size() - 1 - Jump(draft_.coroutine, node).regions_left;
        if (InnermostCleanUp(depth) == nullptr) return;
        const std::string word = code_.TokenAt(node.range.begin).text;
        const std::string label = node.children.empty() ? "" : node.children[0]->Name();
        ReplaceSimple(node,
                      Leave(label.empty() ? Exit{word, word, depth} : Exit{"to_" + label, "goto " + label, depth}));
    }

    // States.

    void WriteYield(const Node& node) {
        const std::string label = draft_.Fresh(Cat("state_", node.use->number));
        regions_.back().ways.push_back({&node, label});
        std::string text = CommentsBeforeOperand(*node.use);
        if (node.use->keyword == Keyword::Yield) {
            text += Cat(draft_.current, " = ", Operand(*node.use));
        } else {
            draft_.delegates = true;
            text += Cat(Call("Delegate"), draft_.features.empty() ? "" : "<" + draft_.features + ">", "(", draft_.inner,
                        ", ", Operand(*node.use), IfLiteral(node), ")");
        }
        text += Cat(";\n", draft_.state, " = ", node.use->number, ";\nreturn true;\n", label, ":  // line ",
                    LineOf(node), "\n", draft_.state, " = -1");
        if (code_.has_exceptions && !draft_.states_in_regions.empty()) {
            text += Cat(";\n", draft_.thrown, ".RethrowIfPending()");
        }
        if (regions_.size() > 1 || finallies_ > 0) text += ";\n" + LeaveIfDisposing();
        if (finallies_ + catches_ > 0)
            (finallies_ > 0 ? draft_.states_in_finally : draft_.states_in_catch).push_back(node.use->number);
        ReplaceSimple(node, MarkState(node, text));
    }

    [[nodiscard]] std::string Cases(const Region& region) const {
        std::string text;
        for (const Way& way : region.ways) {
            const std::string line = Cat("case ", way.yield->use->number, ": goto ", way.label, ";");
            text += Cat(MarkState(*way.yield, line), "  // line ", LineOf(*way.yield), "\n");
        }
        return text;
    }

    [[nodiscard]] std::string Dispatch(const Region& region) const {
        return region.ways.empty() ? "" : Cat("switch (", draft_.state, ") {\n", Cases(region), "}\n");
    }

    // Regions.

    void Open(const Node& node, bool cleans_up) {
        Region& region = regions_.emplace_back();
        region.number = node.use->number;
        region.cleans_up = cleans_up;
    }

    Region Close() {
        Region region = std::move(regions_.back());
        regions_.pop_back();
        return region;
    }

    // The label by which the switch outside reaches the region's own.
    std::string EntryLabel(const Region& region, const std::string& kind) {
        if (region.ways.empty()) return "";
        const std::string label = draft_.Fresh(Cat(kind, "_", region.number));
        for (const Way& way : region.ways) regions_.back().ways.push_back({way.yield, label});
        return label + ":;\n";
    }

    // Runs `attempt`, then `clean_up` however it ended, and then goes on as it would have.
    std::string Protected(const Region& region, const std::string& attempt, const std::string& clean_up,
                          const std::string& on_throw = "") {
        const std::string thrown = draft_.Fresh(Cat("thrown_", region.number));
        std::string text;
        if (code_.has_exceptions) {
            text += region.clean_up_waits ? Cat(HandlerField(Call("Thrown"), thrown), ".Clear();\n")
                                          : Cat(Call("Thrown"), " ", thrown, ";\n");
        }
        for (const auto& exit : region.exits) {
            text +=
                Cat(region.clean_up_waits ? HandlerField("bool", exit.second) : "bool " + exit.second, " = false;\n");
        }
        text += code_.has_exceptions ? Cat("try {\n", attempt, "} catch (...) {\n", on_throw, thrown, ".Catch();\n}\n")
                                     : Cat("{\n", attempt, "}\n");
        text +=
            (region.finally.empty() ? "" : region.finally + (StartsWith(Unmarked(clean_up), "{") ? ":;\n" : ":\n")) +
            clean_up;
        if (code_.has_exceptions) text += thrown + ".RethrowIfPending();\n";
        if (!region.ways.empty() || region.clean_up_waits) text += LeaveIfDisposing() + ";\n";
        for (const auto& [exit, flag] : region.exits) {
            const std::string jump = Leave(exit);
            text += Cat("if (", flag, ") ", jump == exit.statement ? jump + ";\n" : "{\n" + jump + ";\n}\n");
        }
        return text;
    }

    void ReplaceRegion(const Node& node, size_t end, const std::string& text) {
        draft_.rewriter.Replace({node.range.begin, end}, StandsInABlock(node) ? text : "{\n" + text + "\n}");
    }

    std::string HandlerField(const std::string& type, const std::string& name) {
        draft_.of_handlers.push_back({type, name, ""});
        return name;
    }

    // A handler that waits runs to its end even if the block around its try is being left.
    std::string SetAsideLeaving(int number, const std::string& statements, const std::string& dispatch = "") {
        const std::string outer = HandlerField("bool", draft_.Fresh(Cat("was_leaving_", number)));
        return Cat(dispatch, outer, " = ", draft_.leaving, ";\n", draft_.leaving, " = false;\n{\n", statements, "}\n",
                   draft_.leaving, " = ", outer, ";\n");
    }

    // C++ cannot jump into a catch block, so the way back to a wait there is to throw its exception again. `rethrows`
    // gets the statements that do so.
    std::string WriteCatch(const Node& handler, std::string& rethrows) {
        const Node& part = *handler.children.back();
        const Use opening = UseAt(code_, code_.IndexAt(handler.range.begin));
        std::string cancelled;  // a destructor may throw while a jump is under way
        for (const auto& exit : regions_.back().exits) cancelled += exit.second + " = false;\n";
        const size_t earlier_ways = regions_.back().ways.size();
        ++catches_;
        Visit(part);
        --catches_;
        const std::string variable = handler.children.size() > 1 ? handler.children[0]->Name() : "";
        std::string statements = Part(part, opening, variable);

        Region& region = regions_.back();
        Region inside;
        inside.ways.assign(region.ways.begin() + static_cast<std::ptrdiff_t>(earlier_ways), region.ways.end());
        if (!inside.ways.empty()) {
            const std::string label = draft_.Fresh(Cat("catch_", region.number));
            const std::string caught = HandlerField(Call("Thrown"), draft_.Fresh(Cat("caught_", region.number)));
            for (size_t i = earlier_ways; i < region.ways.size(); ++i) region.ways[i].label = label;
            rethrows += Cat("if (false) {\n", label, ":\n", caught, ".RethrowIfPending();\n}\n");
            statements = Cat(caught, ".Catch();\n", SetAsideLeaving(region.number, statements, Dispatch(inside)),
                             caught, ".Clear();\n");
        }
        return MarkHandler(handler, Cat(" catch (", Operand(opening), ") {\n", CommentsBeforeOperand(opening),
                                        cancelled, statements, "}"));
    }

    [[nodiscard]] std::string MarkHandler(const Node& block, const std::string& text) const {
        return Mark(draft_.coroutine.range.begin, NumberOfHandler(block.range.begin), text);
    }

    void WriteTry(const Node& node) {
        const TryParts parts(node);
        Open(node, parts.finally != nullptr || parts.handlers.empty());
        Visit(*parts.attempt);
        std::string handlers;
        std::string rethrows;
        for (const Node* handler : parts.handlers) handlers += WriteCatch(*handler, rethrows);
        Region region = Close();
        std::string attempt = Dispatch(region) + rethrows + Part(*parts.attempt, *node.use);
        if (!handlers.empty()) attempt = Cat("try {\n", attempt, "}", handlers, "\n");

        std::string text = EntryLabel(region, "try");
        if (!region.cleans_up) {
            attempt.pop_back();
            text += region.ways.empty() ? attempt : Cat(attempt, "\n", LeaveIfDisposing(), ";");
            return ReplaceRegion(node, node.range.end, text);
        }
        std::string finally;
        if (parts.finally != nullptr) {
            const size_t earlier_ways = regions_.back().ways.size();
            ++finallies_;
            Visit(*parts.finally);
            --finallies_;
            finally = Part(*parts.finally, UseAt(code_, code_.IndexAt(parts.finally->range.begin)));
            region.clean_up_waits = regions_.back().ways.size() != earlier_ways;
            if (region.clean_up_waits) finally = SetAsideLeaving(region.number, finally);
        }
        finally = Cat("{  // finally\n", finally, "}");
        if (parts.finally != nullptr) finally = MarkHandler(*parts.finally, finally);
        text += Cat("{  // try, line ", LineOf(node), "\n", Protected(region, attempt, finally + "\n"), "}");
        ReplaceRegion(node, node.range.end, text);
    }

    // A block that one macro opens and the next closes. That one may be a CO_CATCH, which has arguments.
    [[nodiscard]] std::string Part(const Node& part, const Use& opening, const std::string& variable = "") const {
        size_t closing = code_.IndexAt(part.range.end) - 1;
        while (code_.tokens[closing].keyword == Keyword::None) --closing;
        return Inside(part, {opening.range.end, code_.tokens[closing].range.begin}, variable);
    }

    // Declares the field for a region that has no CO_SLOT. Without a type, it can hold any.
    std::string HiddenSlot(const Node& node, const std::string& kind, const std::optional<std::string>& type) {
        std::string name = draft_.Fresh(Cat("slot_", node.use->number));
        draft_.hidden.push_back({Cat(Call(type ? "Slot<" : "AnySlot<"), type.value_or(draft_.features), ">"), name,
                                 Cat("the ", kind, " on line ", LineOf(node)), node.use});
        return name;
    }

    [[nodiscard]] bool MeansTheSameAmongTheFields(Argument type) const {
        for (size_t at = type.first; at < type.last; ++at) {
            const std::string& word = code_.tokens[at].text;
            if (declared_inside_.count(word) != 0 || word == "decltype" || code_.tokens[at].is_macro) return false;
        }
        return !opens_a_namespace_;
    }

    [[nodiscard]] std::string Variable(const Node& node, const std::string& value) const {
        const std::string name = code_.TextOf(node.use->Name());
        const Node& part = PartOf(node);
        bool used = false;
        Walk(part, [&](const Node& below) {
            used = used ||
                   ((below.kind == CXCursor_DeclRefExpr || below.kind == CXCursor_VariableRef) && below.Name() == name);
            return !used;
        });
        if (used) return Cat("auto& ", name, " = ", value, ";\n");
        return node.use->IsForeach() ? Cat("(void)", value, ";  // ", name, "\n") : "";
    }

    // It has the operand's type even when the region is resumed, and the operand is not evaluated.
    [[nodiscard]] std::string OperandIfEntering(const Use& use) const {
        return Cat(draft_.state, " > 0 ? ", Call("Unevaluated"), "() : ", Call("Evaluated("), Operand(use), ")");
    }

    void WriteUsing(const Node& node) {
        const Use& use = *node.use;
        const Argument first = Unguarded(code_, use.arguments[0]);
        std::string type = code_.TextOf(first);
        std::string slot = type;
        std::string start;
        if (use.keyword == Keyword::UsingAuto) {
            start = HiddenSlot(node, "using", std::nullopt);
            slot = draft_.Fresh(Cat("held_", use.number));
        } else if (use.keyword == Keyword::UsingIn) {
            type = NameAnywhere(TypeHeldBy(node)).value_or(Cat("typename ", Call("Bare<decltype("), slot, ")>::Type"));
        } else if (MeansTheSameAmongTheFields(first)) {
            slot = HiddenSlot(node, "using", type);
        } else {
            slot = Cat(Call("SlotFor<"), type, ">(", HiddenSlot(node, "using", std::nullopt), ")");
        }
        Open(node, true);
        Visit(PartOf(node));
        const Region region = Close();
        const std::string attempt =
            Variable(node, slot + ".Get()") + Dispatch(region) + Part(PartOf(node), use, code_.TextOf(use.Name()));
        std::string text = CommentsBeforeOperand(use);
        if (start.empty()) {
            text += Cat("::new (", Call("Room("), slot, ")) ", type, "(", Operand(use), ");\n", slot, ".Filled();\n");
        } else {
            start = Cat("auto& ", slot, " = ", Call("Hold("), start, ", ", OperandIfEntering(use), ");\n");
        }
        text += Cat(EntryLabel(region, "using"), "{  // using, line ", LineOf(node), "\n", start,
                    Protected(region, attempt, Cat(Call("Close("), slot, ");\n")), "}");
        ReplaceRegion(node, node.range.end, text);
    }

    // Whether the state is a yield inside a region of the loop's that has a switch of its own.
    [[nodiscard]] std::string InFurtherRegion(const Node& loop) const {
        std::vector<std::string> tests;
        Walk(PartOf(loop), [&](const Node& node) {
            if (node.use == nullptr || !node.use->Yields()) return !node.IsFunction();
            const Node* around = node.parent;
            while (around->use == nullptr || around->use->keyword == Keyword::Try) around = around->parent;
            if (around != &loop) tests.push_back(Cat(draft_.state, " == ", node.use->number));
            return false;
        });
        return tests.empty() ? "false" : Join(tests, " || ");
    }

    void WriteForeach(const Node& node) {
        const Use& use = *node.use;
        const std::optional<std::string> type = NameAnywhere(TypeHeldBy(node));
        const bool listed = use.keyword == Keyword::ForeachIn;
        std::string slot = listed ? code_.TextOf(use.arguments[0]) : HiddenSlot(node, "foreach", type);
        Open(node, true);
        Visit(PartOf(node));
        const Region region = Close();

        std::string text = CommentsBeforeOperand(use);
        std::string start;
        if (listed || type) {
            text += Cat(Call("Walk("), slot, ", ", Operand(use), IfLiteral(node), ");\n");
        } else {
            const std::string walk = draft_.Fresh(Cat("walk_", use.number));
            start =
                Cat("auto& ", walk, " = ", Call("Walk("), slot, ", ", OperandIfEntering(use), IfLiteral(node), ");\n");
            slot = walk;
        }
        const size_t end = EndOf(code_, PartOf(node));
        const std::string resume =
            Cat(draft_.state, " > 0 ? ", Call("Resume("), slot, ", ", InFurtherRegion(node), ", ", draft_.disposing,
                code_.has_exceptions ? ", &" + draft_.thrown : "", ") : ");
        const std::string attempt = Cat("while (", region.ways.empty() ? "" : resume, slot, ".Get().MoveNext()) {\n",
                                        Variable(node, slot + ".Get().Current()"), Dispatch(region),
                                        Inside(PartOf(node), {use.range.end, end}, code_.TextOf(use.Name())), "}\n");
        const std::string on_throw = region.ways.empty() ? "" : draft_.state + " = -1;\n";
        text += EntryLabel(region, "foreach");
        text += Cat("{  // foreach, line ", LineOf(node), "\n", start,
                    Protected(region, attempt, Cat(Call("Close("), slot, ");\n"), on_throw), "}");
        ReplaceRegion(node, end, text);
    }

    Draft& draft_;
    const Code& code_;
    std::deque<Region> regions_;  // the body itself, then the regions that are open
    std::set<std::string> declared_inside_;
    bool opens_a_namespace_ = false;
    int finallies_ = 0, catches_ = 0;  // the handlers that are open
};

}  // namespace

std::string RewriteStatements(Draft& draft) { return StatementWriter(draft).Write(); }

}  // namespace lower
