#include "graph.hpp"

#include <cctype>

#include "common/statements.hpp"
#include "listing.hpp"

namespace lower {
namespace {

constexpr size_t kLongestOperand = 48;

bool IsYield(const Flow::Step& step) { return step.suspension != nullptr && step.suspension->use->Yields(); }

// The states that can follow a step with no yield between, and whether each takes an exception to reach.
std::map<int, bool> Reachable(const Flow& flow, const Flow::Step& from) {
    std::map<int, bool> states;
    std::set<size_t> seen;
    std::vector<size_t> pending[2];  // without an exception that the code does not show, and with one
    const auto follow = [&pending](const Flow::Step& step, bool thrown) {
        for (const Flow::Edge edge : step.next) {
            if (edge.kind == Flow::Kind::Disposed) continue;
            pending[thrown || edge.kind == Flow::Kind::Thrown ? 1 : 0].push_back(edge.to);
        }
    };
    follow(from, false);
    bool throws = false;
    for (const bool thrown : {false, true}) {
        for (std::vector<size_t>& next = pending[thrown ? 1 : 0]; !next.empty();) {
            const size_t at = next.back();
            next.pop_back();
            if (!seen.insert(at).second) continue;
            const Flow::Step& step = flow.steps[at];
            if (at == Flow::kEnd) states.emplace(kEnded, thrown);
            throws = throws || (at == Flow::kEscape && !thrown);
            if (IsYield(step)) {
                states.emplace(step.suspension->use->number, thrown);
            } else {
                follow(step, thrown);
            }
        }
    }
    if (throws) states.emplace(kEnded, true);
    return states;
}

std::set<int> EndingsAfter(const Flow& flow, const Flow::Step& from) {
    std::set<int> endings;
    std::set<size_t> seen;
    for (std::vector<const Flow::Step*> pending = {&from}; !pending.empty();) {
        const Flow::Step& step = *pending.back();
        pending.pop_back();
        for (const Flow::Edge edge : step.next) {
            if (edge.kind == Flow::Kind::Disposed || !seen.insert(edge.to).second) continue;
            const Flow::Step& next = flow.steps[edge.to];
            if (edge.to == Flow::kEnd) endings.insert(kEnded);
            if (next.ending != nullptr) endings.insert(next.ending->use->number);
            if (next.ending == nullptr && !IsYield(next)) pending.push_back(&next);
        }
    }
    return endings;
}

std::string Id(size_t graph, int state) {
    return Cat("m", graph + 1, "_", state == kEnded ? "end" : std::to_string(state));
}

std::string GraphvizText(const std::string& text) {
    return ReplaceAll(ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
}

std::string MermaidText(const std::string& text) {
    std::string escaped;
    for (const char each : text) {
        const bool is_markup = std::ispunct(static_cast<unsigned char>(each)) != 0 &&
                               std::string_view("(),./=?").find(each) == std::string_view::npos;
        escaped += is_markup ? Cat("#", static_cast<int>(each), ";") : std::string(1, each);
    }
    return escaped;
}

std::string Heading(const Graph::State& state) {
    return state.number > 0 ? Cat("state ", state.number, ", line ", state.first_line) : Cat("state ", state.number);
}

}  // namespace

Graph::Graph(const Program& program, const Coroutine& coroutine, Flow::Span span)
    : title(Cat(coroutine.name, ", line ", program.LineOf(coroutine.range.begin))) {
    const auto state = [&](int number, const Use& use, const std::string& label) {
        const Range range = program.GetCode().text.Earlier(use.range);
        return State{number, program.File().LineOf(range.begin), program.File().LineOf(range.end), label};
    };
    states.push_back(state(0, *coroutine.begin, "start"));
    for (const Node* yield : coroutine.yields) {
        const Use& use = *yield->use;
        const std::string operand = Abridge(program.GetCode().TextOf(use.Operand()), kLongestOperand);
        states.push_back(state(use.number, use, (use.keyword == Keyword::Yield ? "yield " : "yield from ") + operand));
    }
    states.push_back(state(kEnded, *coroutine.end, "end"));
    for (const Node* each : coroutine.breaks) breaks.push_back(state(each->use->number, *each->use, "CO_BREAK"));

    Walk(*coroutine.body, [&](const Node& node) {
        if (node.use == nullptr || node.use->keyword != Keyword::Try) return !node.IsFunction();
        const auto add = [&](const Node& block, const char* kind) {
            handlers.push_back({NumberOfHandler(block.range.begin), program.LineOf(block.range.begin),
                                program.LineOf(block.range.end - 1), kind});
        };
        const TryParts parts(node);
        for (const Node* handler : parts.handlers) add(*handler, "catch");
        if (parts.finally != nullptr) add(*parts.finally, "finally");
        return true;
    });

    const Flow flow(program, coroutine, span);
    const Flow::Step start = {nullptr, nullptr, {{flow.start}}};
    std::map<int, const Flow::Step*> steps = {{0, &start}};
    for (const Flow::Step& step : flow.steps) {
        if (IsYield(step)) steps[step.suspension->use->number] = &step;
    }
    for (const auto& [from, step] : steps) {
        for (const auto& [to, by_exception] : Reachable(flow, *step)) moves.push_back({from, to, by_exception});
        endings[from] = EndingsAfter(flow, *step);
    }
}

std::string AsGraphviz(const std::vector<Graph>& graphs) {
    std::string text = "digraph {\n    node [shape=box, style=rounded];\n";
    for (size_t i = 0; i < graphs.size(); ++i) {
        text += Cat("    subgraph cluster_", i + 1, " {\n        label=\"", GraphvizText(graphs[i].title), "\";\n");
        for (const Graph::State& state : graphs[i].states) {
            text += Cat("        ", Id(i, state.number), " [label=\"", Heading(state), "\\n", GraphvizText(state.label),
                        "\"];\n");
        }
        for (const Graph::Move& move : graphs[i].moves) {
            text += Cat("        ", Id(i, move.from), " -> ", Id(i, move.to),
                        move.by_exception ? " [style=dashed]" : "", ";\n");
        }
        text += "    }\n";
    }
    return text + "}\n";
}

std::string AsMermaid(const std::vector<Graph>& graphs) {
    std::string text = "flowchart TD\n";
    for (size_t i = 0; i < graphs.size(); ++i) {
        text += Cat("    subgraph m", i + 1, " [\"", MermaidText(graphs[i].title), "\"]\n");
        for (const Graph::State& state : graphs[i].states) {
            text +=
                Cat("        ", Id(i, state.number), "(\"", Heading(state), "<br>", MermaidText(state.label), "\")\n");
        }
        for (const Graph::Move& move : graphs[i].moves) {
            text += Cat("        ", Id(i, move.from), move.by_exception ? " -.-> " : " --> ", Id(i, move.to), "\n");
        }
        text += "    end\n";
    }
    return text;
}

}  // namespace lower
