// Records each frame and each step of a scheduler, for Perfetto or chrome://tracing.
// It needs nlohmann/json: link movenext::trace.
#ifndef MOVENEXT_INSPECT_TRACE_HPP
#define MOVENEXT_INSPECT_TRACE_HPP

#include <chrono>
#include <movenext/scheduler/scheduler.hpp>
#include <nlohmann/json.hpp>
#include <ostream>
#include <set>
#include <vector>

namespace movenext {

// Records from its construction. A scheduler takes one at a time, and either may be destroyed first.
class Trace final : private detail::SchedulerObserver {
public:
    // Spans past `limit` are counted and not kept.
    explicit Trace(Scheduler& scheduler, std::size_t limit = 1000000)
        : core_(&detail::Access::Inside(scheduler)), limit_(limit) {
        if (core_->runner.observer != nullptr) detail::Refuse(Cause::AlreadyTraced);
        core_->runner.observer = this;
    }
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    ~Trace() {
        if (core_ != nullptr) core_->runner.observer = nullptr;
    }

    // In the Chrome trace format. A span that is still open is left out.
    void Write(std::ostream& out) const {
        const auto text = [](const nlohmann::json& value) {
            return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        };
        out << R"({"otherData":)" << text({{"spans_dropped", dropped_}}) << R"(,"traceEvents":[)";
        const char* separator = "\n";
        for (const Span& span : spans_) {
            if (span.open) continue;
            nlohmann::json arguments = {{"frame", span.frame}};
            if (span.file != nullptr) arguments["file"] = span.file;
            if (span.waits_for != nullptr) arguments["waits_for"] = span.waits_for;
            if (span.line != 0) arguments["resumed_at_line"] = span.line;
            out << detail::Exchange(separator, ",\n")
                << text({{"name", span.name},
                         {"ph", "X"},
                         {"pid", 1},
                         {"tid", 1},
                         {"ts", Micros(span.begin - began_)},
                         {"dur", Micros(span.end - span.begin)},
                         {"args", arguments}});
        }
        out << "\n]}\n";
    }

private:
    using Clock = std::chrono::steady_clock;

    struct Span {
        const char* name;
        const char* file;
        unsigned line;
        bool open;
        std::uint64_t frame;
        std::size_t outer;  // as innermost_ was when it began
        Clock::time_point begin;
        Clock::time_point end;
        const char* waits_for;
    };

    static double Micros(Clock::duration length) { return std::chrono::duration<double, std::micro>(length).count(); }

    void Open(const char* name, bool copy_name, const char* file, unsigned line) noexcept {
        if (dropped_ == 0 && spans_.size() < limit_) {
            MOVENEXT_DETAIL_TRY {
                if (copy_name) name = names_.insert(name).first->c_str();
                spans_.push_back({name, file, line, true, core_->clock.frames, innermost_, Clock::now(), {}, nullptr});
                innermost_ = spans_.size();
                return;
            } MOVENEXT_DETAIL_CATCH_ALL {  // NOLINT(bugprone-empty-catch): out of memory, so it is dropped
            }
        }
        ++dropped_;
        ++open_dropped_;
    }

    // There may be no span to end, if the step or frame began before the trace did.
    void SpanEnds() noexcept override {
        if (open_dropped_ != 0) {
            --open_dropped_;
        } else if (innermost_ != 0) {
            Span& span = spans_[innermost_ - 1];
            span.end = Clock::now();
            span.open = false;
            innermost_ = span.outer;
        }
    }

    void StepBegins(const detail::Record& record) noexcept override {
        const detail::Origin origin = detail::OriginOf(*record.top);
        const char* given = record.top->parent == nullptr ? record.GivenName() : nullptr;
        Open(given != nullptr ? given : origin.name, given != nullptr, origin.file, record.GetRequest().Line());
    }
    void StepYields(const detail::Record& record) noexcept override {
        Span* const span = open_dropped_ == 0 && innermost_ != 0 ? &spans_[innermost_ - 1] : nullptr;
        SpanEnds();
        MOVENEXT_DETAIL_TRY {
            if (span != nullptr) span->waits_for = names_.insert(TextOf(record.GetRequest())).first->c_str();
        } MOVENEXT_DETAIL_CATCH_ALL {  // NOLINT(bugprone-empty-catch): out of memory, so it is left out
        }
    }

    void FrameBegins() noexcept override { Open("frame", false, nullptr, 0); }
    void SchedulerEnds() noexcept override { core_ = nullptr; }

    detail::Core* core_;
    std::size_t limit_;
    Clock::time_point began_ = Clock::now();
    std::vector<Span> spans_;
    std::set<std::string> names_;
    std::size_t innermost_ = 0;  // one past the index of the innermost open span
    std::size_t dropped_ = 0;
    std::size_t open_dropped_ = 0;
};

}  // namespace movenext

#endif
