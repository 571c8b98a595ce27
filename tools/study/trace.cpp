#include "trace.hpp"

#include <algorithm>
#include <sstream>

#include "lower/listing.hpp"
#include "paths.hpp"

namespace lower {
namespace {

bool Covers(const Graph::State& part, size_t line) { return part.first_line <= line && line <= part.last_line; }

// A line of a trace, after its header.
struct Entry {
    Json json;
    std::string place;  // for an error
};

struct Recording {
    explicit Recording(const std::string& path) {
        std::istringstream lines(SourceFile(path).Text());
        size_t number = 0;
        for (std::string line; !cut && std::getline(lines, line);) {
            const std::string place = Cat(path, ":", ++number, ": error: ");
            if (line.find_first_not_of(" \t") == std::string::npos) continue;
            Json entry = Json::parse(line, nullptr, false);
            if (version == 0) {
                for (const int known : {1, 2})
                    version = entry == Json{{"format", "movenext-trace"}, {"version", known}} ? known : version;
                if (version == 0)
                    throw Stop(place + "this is not the first line of a MoveNext trace of version 1 or 2");
                continue;
            }
            cut = (entry.is_discarded() && lines.eof()) ||
                  entry.contains("stopped_after");  // killed in mid-line, or full
            if (!cut) entries.push_back({std::move(entry), place});
        }
    }

    int version = 0;
    bool cut = false;
    std::vector<Entry> entries;
};

class TraceReader {
public:
    explicit TraceReader(const std::vector<PageFile>& files) {
        for (const PageFile& file : files) {
            for (const PageFile::Body& body : file.bodies) {
                const size_t i = graphs_.size();
                const Graph& graph = *graphs_.emplace_back(&body.graph);
                for (size_t line = graph.states.front().first_line; line <= graph.states.front().last_line; ++line)
                    coroutines_[{paths_.size(), body.name, line}] = i;
                for (const Graph::State& state : graph.states) parts_[{i, state.number}] = &state;
                for (const Graph::State& each : graph.breaks) parts_[{i, each.number}] = &each;
                for (const Graph::Move& move : graph.moves) moves_.emplace(i, move.from, move.to);
            }
            paths_.push_back(file.path);
        }
    }

    Json Read(const std::string& path, std::vector<std::string>& notes) {
        const Recording recording(path);
        ForEach(recording, [this](const Entry& entry) { files_[entry.json.at("file").get<std::string>()]; });
        std::vector<std::string> recorded;
        recorded.reserve(files_.size());
        for (const auto& each : files_) recorded.push_back(each.first);
        const std::vector<std::vector<size_t>> matches = MatchFiles(recorded, paths_);
        for (size_t i = 0; i < recorded.size(); ++i) files_[recorded[i]] = matches[i];
        if (std::all_of(matches.begin(), matches.end(), [](const auto& each) { return each.empty(); })) {
            Fail(Cat("'", path, "' has no step of a coroutine in ", Join(paths_, ", "),
                     ": record with -include movenext/record_all.hpp, or make the coroutine Inspectable"));
        }
        for (const auto& [name, files] : files_) {
            if (files.empty() && !IsOurs(name))
                notes.push_back(
                    Cat(path, ": note: the steps in ", name, " have no source on the page: name that file too"));
        }
        ForEach(recording, [this](const Entry& entry) { Add(entry.json, entry.place); });
        return {{"steps", steps_}, {"cut", recording.cut}, {"version", recording.version}};
    }

private:
    [[noreturn]] static void RefuseAsStale(const std::string& place, const std::string& cause) {
        throw Stop(Cat(place, cause, ": record the trace again"));
    }

    static bool IsOurs(const std::string& file) {
        const std::string path = "/" + ReplaceAll(file, "\\", "/");
        const auto has = [&path](const char* folder) { return path.find(folder) != std::string::npos; };
        return has("/movenext/calls/") || has("/movenext/scheduler/") || has("/movenext/sequences/") ||
               has("/movenext/query/");
    }

    static void ForEach(const Recording& recording, const std::function<void(const Entry&)>& visit) {
        for (const Entry& entry : recording.entries) {
            try {
                visit(entry);
            } catch (const Json::exception& error) {
                throw Stop(Cat(entry.place, "this is not a step of a trace: ",
                               entry.json.is_discarded() ? "bad JSON" : error.what()));
            }
        }
    }

    // Nothing for one in a file that is not on the page.
    [[nodiscard]] std::optional<size_t> CoroutineOf(const Json& entry, const std::string& place) const {
        const auto name = entry.at("name").get<std::string>();
        const auto state = entry.at("state").get<int>();
        const auto line = entry.at("line").get<size_t>();
        const std::vector<size_t>& files = files_.at(entry.at("file"));
        std::optional<size_t> found;
        for (const size_t file : files) {
            const auto coroutine = coroutines_.find({file, name, line});
            if (coroutine == coroutines_.end() || state < kEnded || parts_.count({coroutine->second, state}) == 0)
                continue;
            if (found)
                throw Stop(Cat(place, "two files of this name have '", name, "' on line ", line,
                               ": compile them by longer paths"));
            found = coroutine->second;
        }
        if (!found && !files.empty())
            RefuseAsStale(place, Cat("the file has no '", name, "' on line ", line, " with a state ", state));
        return found;
    }

    void Add(const Json& entry, const std::string& place) {
        const std::optional<size_t> coroutine = CoroutineOf(entry, place);
        const auto machine = entry.at("machine").get<size_t>();
        const auto state = entry.at("state").get<int>();
        const Json& current = entry.at("current");
        Json step = {{"machine", machine},
                     {"name", entry.at("name")},
                     {"state", state},
                     {"current", current.is_null() ? Json() : Json(current.get<std::string>())},
                     {"fields", entry.at("fields").get<std::vector<std::pair<std::string, std::string>>>()}};
        for (const char* const key : {"inside", "nested_in"}) {
            if (states_.count(entry.value(key, size_t{0})) != 0) step[key] = entry.at(key);
        }
        for (const char* const key : {"end", "part_of", "result", "stopped", "thrown", "thrown_in"}) {
            if (entry.contains(key)) step[key] = entry.at(key).get<std::string>();
        }
        if (entry.contains("woken")) step["woken"] = entry.at("woken").get<std::vector<std::string>>();
        if (entry.contains("frame")) step["frame"] = entry.at("frame").get<size_t>();
        if (entry.contains("frame")) step["seconds"] = entry.at("nanoseconds").get<double>() / 1e9;
        if (coroutine) {
            step["coroutine"] = *coroutine;
            if (entry.contains("handlers")) step["handlers"] = Handlers(entry, *coroutine, place);
            if (state > 0) RequireTheSameYield(entry, *coroutine, place);
            if (step.value("end", "") == "returned" && !step.contains("result"))
                step["endings"] = Endings(entry, *coroutine, place);
        } else {
            step["file"] = BaseName(entry.at("file").get<std::string>());
            step["at"] = entry.value("at", entry.at("line").get<size_t>());
        }
        states_[machine] = state;
        steps_.push_back(std::move(step));
    }

    // The CO_CATCH and CO_FINALLY blocks that a step has entered. Of those that span a line, the last to begin is
    // meant.
    [[nodiscard]] std::vector<int> Handlers(const Json& entry, size_t coroutine, const std::string& place) const {
        std::vector<int> numbers;
        for (const auto& [kind, line] : entry.at("handlers").get<std::vector<std::pair<std::string, size_t>>>()) {
            const Graph::State* found = nullptr;
            for (const Graph::State& each : graphs_[coroutine]->handlers) {
                if (each.label == kind && Covers(each, line) &&
                    (found == nullptr || each.first_line > found->first_line))
                    found = &each;
            }
            if (found == nullptr) RefuseAsStale(place, Cat("the ", kind, " block on line ", line, " has gone"));
            numbers.push_back(found->number);
        }
        return numbers;
    }

    // A step that gives no line may still show that the yields have changed, by a move that the body cannot make.
    void RequireTheSameYield(const Json& entry, size_t coroutine, const std::string& place) const {
        const int state = entry.at("state");
        const std::string name = entry.at("name");
        const Graph::State& yield = *parts_.at({coroutine, state});
        const auto before = states_.find(entry.at("machine"));
        if (entry.contains("at") && !Covers(yield, entry.at("at"))) {
            RefuseAsStale(place, Cat("state ", state, " of '", name, "' was on line ", entry.at("at").get<size_t>(),
                                     ", and is now on line ", yield.first_line));
        }
        if (before != states_.end() && !entry.contains("at") && moves_.count({coroutine, before->second, state}) == 0) {
            RefuseAsStale(place, Cat("'", name, "' can no longer go from state ", before->second, " to state ", state));
        }
    }

    // Where a body that has returned may have done so.
    [[nodiscard]] std::vector<int> Endings(const Json& entry, size_t coroutine, const std::string& place) const {
        const auto before = states_.find(entry.at("machine"));
        if (before == states_.end() || graphs_[coroutine]->endings.count(before->second) == 0) return {};
        std::vector<int> endings;
        for (const int ending : graphs_[coroutine]->endings.at(before->second)) {
            if (!entry.contains("at") || Covers(*parts_.at({coroutine, ending}), entry.at("at")))
                endings.push_back(ending);
        }
        if (endings.empty()) {
            RefuseAsStale(place, Cat("'", entry.at("name").get<std::string>(),
                                     "' no longer ends as it did after state ", before->second));
        }
        return endings;
    }

    std::vector<std::string> paths_;
    std::map<std::string, std::vector<size_t>> files_;  // what each recorded name may mean, as indices of paths
    std::vector<const Graph*> graphs_;
    std::map<std::tuple<size_t, std::string, size_t>, size_t> coroutines_;  // by file, name and line
    std::map<std::pair<size_t, int>, const Graph::State*> parts_;           // by coroutine and number
    std::set<std::tuple<size_t, int, int>> moves_;
    std::map<size_t, int> states_;  // the latest of each machine
    Json steps_ = Json::array();
};

}  // namespace

Json ReadTrace(const std::string& path, const std::vector<PageFile>& files, std::vector<std::string>& notes) {
    return TraceReader(files).Read(path, notes);
}

}  // namespace lower
