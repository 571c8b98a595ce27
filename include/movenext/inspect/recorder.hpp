// TraceRecorder: writes the steps of machines, for `movenext-lower --html`. docs/tools.md has the format.
#ifndef MOVENEXT_INSPECT_RECORDER_HPP
#define MOVENEXT_INSPECT_RECORDER_HPP

#include <map>
#include <movenext/inspect/exception_text.hpp>
#include <movenext/inspect/machine_text.hpp>
#include <movenext/scheduler/step_observer.hpp>
#include <nlohmann/json.hpp>
#include <ostream>

namespace movenext {
namespace detail {
struct Recording;
}  // namespace detail

// Records each step of each Inspectable machine, on the thread that created it. If a thread has two recorders, only the
// later one records.
class TraceRecorder final : private detail::StepObserver {
public:
    // It writes to `out` as it goes, and stops after `max_steps`.
    explicit TraceRecorder(std::ostream& out, std::size_t max_steps = 10000)
        : out_(out), max_steps_(max_steps), outer_(detail::Exchange<StepObserver*>(Innermost(), this)) {
        WriteLine({{"format", "movenext-trace"}, {"version", 2}});
    }
    TraceRecorder(const TraceRecorder&) = delete;
    TraceRecorder& operator=(const TraceRecorder&) = delete;
    ~TraceRecorder() {
        StepObserver** link = &Innermost();
        while (*link != nullptr && *link != this) link = &At(*link)->outer_;
        if (*link != nullptr) *link = outer_;
    }

private:
    friend struct detail::Recording;
    using Json = nlohmann::ordered_json;

    // What is known of a machine between its steps.
    struct Notes {
        std::size_t number = 0;        // 0 until its first step is written
        const char* ending = nullptr;  // the "end" to write if the machine finishes now
        bool is_disposed = false;      // though its finally blocks may still wait
        std::string stopped;           // the reason for a stop, or empty
        std::string result;            // of a Task that has yielded Return
        Json next = Json::object();    // keys for its next step
    };

    // A machine that has just yielded another, or delegated to it. The child's first step is the next.
    struct Nesting {
        std::size_t parent;
        const char* child_name;  // its address tells one coroutine from another
        const char* race;        // of which the child is a part, or null
    };

    static StepObserver*& Innermost() { return detail::Running().step_observer; }
    static TraceRecorder* At(StepObserver* observer) { return static_cast<TraceRecorder*>(observer); }

    static TraceRecorder* Listening() {
        TraceRecorder* recorder = At(Innermost());
        return recorder != nullptr && recorder->steps_ <= recorder->max_steps_ ? recorder : nullptr;
    }

    // Null for a machine that is not recorded.
    Notes* Find(const void* machine) {
        const auto found = machines_.find(machine);
        return found != machines_.end() && Listening() == this ? &found->second : nullptr;
    }

    std::size_t NumberOf(const void* machine) const {
        const auto found = machines_.find(machine);
        return found != machines_.end() ? found->second.number : 0;
    }

    Author AuthorOf(const void* machine) const override {
        const std::size_t number = NumberOf(machine != nullptr ? machine : running_);
        return number != 0 ? static_cast<Author>(number) : kNoRoutine;
    }

    std::string Title(Author author) const override {
        if (author == kNoRoutine) return "code outside the recorded routines";
        if (author == kUnseen || author > names_.size()) return "another thread, or before the recording began";
        return names_[author - 1] + " #" + std::to_string(author);
    }

    void NoteWoken(const void* machine, const std::string& sentence) override {
        if (Notes* const notes = Find(machine)) notes->next["woken"].push_back(sentence);
    }

    void NoteStopped(const void* machine, const std::string& reason) override {
        Notes* const notes = Find(machine);
        if (notes != nullptr && notes->stopped.empty()) notes->stopped = reason;
    }

    // A body with no region is not entered for an exception that is thrown in, so the ending is set here.
    void NoteThrown(const void* machine, const detail::PendingException& exception) override {
        Notes* const notes = Find(machine);
        if (notes == nullptr) return;
        notes->next["thrown_in"] = detail::ExceptionText(exception);
        notes->ending = "threw";
    }

    void NotePart(const void* waiter, const char* routine, const char* race) override {
        nesting_ = {NumberOf(waiter), routine, race};
    }

    // The keys that say when and why a step was taken.
    void AddCircumstances(Json& step, Notes& notes, const detail::MachineText& text) {
        const Nesting nesting = detail::Exchange(nesting_, Nesting());
        if (text.state == detail::kUnstarted && nesting.child_name == text.origin.name && nesting.parent != 0) {
            step["nested_in"] = nesting.parent;
            if (nesting.race != nullptr) step["part_of"] = nesting.race;
        }
        const bool ends = text.state == detail::kFinished && notes.ending != nullptr;
        const bool has_result =
            ends && !notes.result.empty() && notes.stopped.empty() && std::string("threw") != notes.ending;
        if (ends) step["end"] = has_result ? "returned" : notes.ending;
        if (has_result) step["result"] = notes.result;
        if (!notes.stopped.empty() && (ends || notes.is_disposed)) step["stopped"] = notes.stopped;
        step.update(notes.next);
        notes.next.clear();
        if (NumberOf(running_) != 0) step["inside"] = NumberOf(running_);
        if (has_scheduler) step["frame"] = frame, step["nanoseconds"] = time;
    }

    void Write(Notes& notes, long line, const detail::MachineText& text) {
        if (steps_++ == max_steps_) return WriteLine({{"stopped_after", max_steps_}});
        if (notes.number == 0) {
            names_.emplace_back(text.origin.name);
            notes.number = names_.size();
        }
        Json step = {{"machine", notes.number},
                     {"name", text.origin.name},
                     {"file", text.origin.file != nullptr ? text.origin.file : ""},
                     {"line", line}};
        AddCircumstances(step, notes, text);
        step["state"] = text.state;
        step["current"] = text.current.empty() ? Json() : Json(text.current);
        Json& fields = step["fields"] = Json::array();
        for (const auto& field : text.fields) fields.push_back(Json::array({field.first, field.second}));
        WriteLine(step);
    }

    // Each line is flushed, so that a crash keeps the steps that led to it.
    void WriteLine(const Json& line) {
        out_ << line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n' << std::flush;
    }

    std::ostream& out_;
    std::size_t max_steps_;
    std::size_t steps_ = 0;
    std::vector<std::string> names_;         // of the machines, by number
    std::map<const void*, Notes> machines_;  // by the address of the head, which a machine keeps while it runs
    const void* running_ = nullptr;          // the machine whose body is innermost on the stack
    const char* delegated_to_ = nullptr;     // the name of the child, if that body has just reached a CO_YIELD_FROM
    Nesting nesting_ = {};
    StepObserver* outer_;  // the recorder that this one hides
};

}  // namespace movenext

#endif
