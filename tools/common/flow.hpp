// The control flow of one body.
#ifndef MOVENEXT_LOWER_FLOW_HPP
#define MOVENEXT_LOWER_FLOW_HPP

#include "program.hpp"

namespace lower {

struct Flow {
    enum class Kind : std::uint8_t {
        Plain,
        Thrown,  // by code that might not have thrown
        Disposed
    };
    struct Edge {
        size_t to;
        Kind kind = Kind::Plain;
    };
    struct Step {
        const Node* code = nullptr;        // an expression or a declaration, which runs as a whole
        const Node* suspension = nullptr;  // a yield, or a CO_BREAK or CO_TRY whose handlers are a new call
        std::vector<Edge> next;
        const Node* ending = nullptr;  // a CO_BREAK
    };

    // Two steps that lead nowhere.
    static constexpr size_t kEnd = 0;
    static constexpr size_t kEscape = 1;  // by an exception

    // A MoveNext() passes through a CO_YIELD_FROM, or stays in it, as its child decides. A call of the body stops
    // there.
    enum class Span : std::uint8_t { MoveNext, Call };

    Flow(const Program& program, const Coroutine& coroutine, Span span = Span::MoveNext);

    std::vector<Step> steps;
    size_t start = kEnd;
};

}  // namespace lower

#endif
