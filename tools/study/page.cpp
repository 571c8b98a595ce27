#include "page.hpp"

#include "paths.hpp"
#include "trace.hpp"

namespace lower {
namespace {

constexpr const char* kPage =
#include "page.inc"
    ;

Json DescribeCoroutine(const Graph& graph, const std::vector<const Listing::Span*>& spans) {
    std::map<int, Json> lowered;
    for (const Listing::Span* span : spans) lowered[span->state].push_back({span->first_line, span->last_line});
    const auto describe = [&lowered](const std::vector<Graph::State>& parts) {
        Json described = Json::array();
        for (const Graph::State& part : parts) {
            described.push_back({{"number", part.number},
                                 {"label", part.label},
                                 {"source", Json::array({{part.first_line, part.last_line}})},
                                 {"lowered", lowered.emplace(part.number, Json::array()).first->second}});
        }
        return described;
    };
    Json moves = Json::array();
    for (const Graph::Move& move : graph.moves) moves.push_back({move.from, move.to, move.by_exception});
    const Json dispose = {{"number", kDisposeMethod},
                          {"source", Json::array()},
                          {"lowered", lowered.emplace(kDisposeMethod, Json::array()).first->second}};
    return {{"title", graph.title},
            {"states", describe(graph.states)},
            {"breaks", describe(graph.breaks)},
            {"handlers", describe(graph.handlers)},
            {"dispose", dispose},
            {"moves", moves}};
}

}  // namespace

PageFile::PageFile(const Program& program, Lowering its_lowering)
    : path(program.File().Path()), source(program.File().Text()), lowering(std::move(its_lowering)) {
    for (const Coroutine& coroutine : program.Coroutines())
        bodies.push_back({coroutine.name, coroutine.range.begin, Graph(program, coroutine, Flow::Span::Call)});
}

std::string Page(const std::vector<PageFile>& files, const std::string& trace_path, std::vector<std::string>& notes) {
    std::vector<std::string> paths;
    paths.reserve(files.size());
    for (const PageFile& file : files) paths.push_back(file.path);
    Json data;
    for (const PageFile& file : files) {
        // A page is shared, so it does not say where its author keeps the files.
        const std::string name = ShortestName(file.path, paths);
        const Listing& listing = file.lowering.listing;
        std::map<size_t, std::vector<const Listing::Span*>> spans;
        for (const Listing::Span& span : listing.spans) spans[span.coroutine].push_back(&span);
        for (const PageFile::Body& body : file.bodies) {
            Json described = DescribeCoroutine(body.graph, spans[body.offset]);
            const auto names = file.lowering.own_names.find(body.offset);
            described["ownNames"] =
                names != file.lowering.own_names.end() ? Json(names->second) : Json::array({"State()", "Current()"});
            described["file"] = data["files"].size();
            if (files.size() > 1) described["title"] = Cat(body.graph.title, " of ", name);
            data["coroutines"].push_back(std::move(described));
        }
        data["files"].push_back({{"name", name},
                                 {"source", file.source},
                                 {"lowered", ReplaceAll(listing.text, StringLiteral(file.path), StringLiteral(name))}});
    }
    data["trace"] = trace_path.empty() ? Json() : ReadTrace(trace_path, files, notes);
    // Without a '<', nothing in the data can end the element that holds it.
    const std::string text = ReplaceAll(data.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
    return ReplaceAll(kPage, "%DATA%", text);
}

}  // namespace lower
