// A machine's states, and the moves that one MoveNext() can make between them.
#ifndef MOVENEXT_LOWER_GRAPH_HPP
#define MOVENEXT_LOWER_GRAPH_HPP

#include "common/flow.hpp"

namespace lower {

struct Graph {
    struct State {
        int number;  // 0 for the start, and -1 for the end
        size_t first_line;
        size_t last_line;
        std::string label;
    };
    struct Move {
        int from;
        int to;
        bool by_exception;
    };

    Graph(const Program& program, const Coroutine& coroutine, Flow::Span span = Flow::Span::MoveNext);

    std::string title;
    std::vector<State> states;
    std::vector<Move> moves;
    std::vector<State> breaks;
    std::vector<State> handlers;           // with the label "catch" or "finally"
    std::map<int, std::set<int>> endings;  // from each state: each CO_BREAK that it can reach, and -1 for CO_END
};

std::string AsGraphviz(const std::vector<Graph>& graphs);
std::string AsMermaid(const std::vector<Graph>& graphs);

}  // namespace lower

#endif
