// The study page: one HTML file with the sources, the classes, the graphs and a recorded run.
#ifndef MOVENEXT_LOWER_PAGE_HPP
#define MOVENEXT_LOWER_PAGE_HPP

#include <string>
#include <vector>

#include "lower/graph.hpp"
#include "lower/lowering.hpp"

namespace lower {

// One file of a page.
struct PageFile {
    PageFile(const Program& program, Lowering its_lowering);

    struct Body {
        std::string name;
        size_t offset;  // of its CO_BEGIN
        Graph graph;
    };

    std::string path;
    std::string source;
    Lowering lowering;
    std::vector<Body> bodies;
};

// `trace_path` may be empty. What the reader should know of the trace is added to `notes`.
std::string Page(const std::vector<PageFile>& files, const std::string& trace_path, std::vector<std::string>& notes);

}  // namespace lower

#endif
