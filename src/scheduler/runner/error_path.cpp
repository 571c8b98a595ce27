// Gathers error paths, and remembers where each coroutine was started.
#include "error_path.hpp"
#include <movenext/scheduler/waits/race.hpp>
#include "../describe.hpp"

#if !MOVENEXT_FREESTANDING

#include <cstdio>

namespace movenext {
namespace detail {
namespace {

// A stack may be a million deep, so its middle is only counted.
class Lines {
public:
    void Add(const std::string& line) {
        if (++count_ <= kMaxLinesAtEachEnd) return void(first_ += "    " + line + '\n');
        if (count_ > 2 * kMaxLinesAtEachEnd) last_.erase(0, last_.find('\n') + 1);
        last_ += "    " + line + '\n';
    }
    void Add(const RoutinePlace& routine) {
        std::string line = std::string("in ") + routine.origin.name;
        if (routine.origin.file != nullptr) line += std::string(" at ") + routine.origin.file;
        Add(routine.origin.file != nullptr && routine.line != 0 ? line + ':' + std::to_string(routine.line) : line);
    }
    std::string Text() const {
        if (count_ <= 2 * kMaxLinesAtEachEnd) return first_ + last_;
        return first_ + "    ... " + std::to_string(count_ - 2 * kMaxLinesAtEachEnd) + " more\n" + last_;
    }

private:
    static constexpr size_t kMaxLinesAtEachEnd = 16;
    std::string first_;
    std::string last_;
    size_t count_ = 0;
};

struct ErrorPath final : Attachment {
    void Destroy() noexcept override { Delete(this); }

    Lines lines;
    PendingException exception;  // none while the failure is only a Cause
    bool is_whole = false;       // the coroutine has failed, so the path includes its whole stack
    bool may_be_held = false;    // a handler that waits may still hold the exception
};

ErrorPath* FindPath(const Record& record) {
    return record.has_extras ? static_cast<ErrorPath*>(record.FindExtras()->error_path.Get()) : nullptr;
}

ErrorPath* FindPath(const Record& record, const PendingException& exception MOVENEXT_DETAIL_UNUSED) {
    ErrorPath* const path = FindPath(record);
#if MOVENEXT_DETAIL_EXCEPTIONS
    if (path != nullptr && path->exception.Exception() != exception.Exception()) return nullptr;
#endif
    return path;
}

// Lets `write` add to the path of this failure, which replaces the path of any other failure.
template <class Writer>
void Extend(Record& record, const PendingException& exception, Writer write) noexcept {
    MOVENEXT_DETAIL_TRY {
        if (FindPath(record, exception) == nullptr) {
            ErrorPath* const path = record.MakeExtras() != nullptr ? New<ErrorPath>() : nullptr;
            if (path == nullptr) return;
            record.FindExtras()->error_path.Reset(path);
            path->exception = exception;
        }
        write(*FindPath(record));
    } MOVENEXT_DETAIL_CATCH_ALL {  // NOLINT(bugprone-empty-catch): there is no memory for more
    }
}

// Each place that has started a coroutine, with a copy of its text, since its module may be unloaded.
class Starters final : public Attachment {
public:
    uint16_t NumberOf(const char* name, const char* file, uint32_t line) {
        Entry*& first = buckets_[(reinterpret_cast<uintptr_t>(name) + line) % kBuckets];
        for (const Entry* each = first; each != nullptr; each = each->next) {
            if (each->name == name && each->line == line) return each->number;
        }
        Entry* const entry = last_ != 0xFFFF ? New<Entry>() : nullptr;
        if (entry == nullptr) return kStarterUnknown;
        *entry = {first, name, line, ++last_, {}};
        const char* const form = file == nullptr ? "%s" : line == 0 ? "%s at %s" : "%s at %s:%lu";
        (void)std::snprintf(entry->text, sizeof entry->text, form, name, file, static_cast<unsigned long>(line));
        return (first = entry)->number;
    }

    const char* TextOf(uint16_t number) const {
        for (const Entry* each : buckets_) {
            while (each != nullptr && each->number != number) each = each->next;
            if (each != nullptr) return each->text;
        }
        return nullptr;
    }

    void Destroy() noexcept override {
        for (Entry* each : buckets_) {
            while (each != nullptr) Delete(Exchange(each, each->next));
        }
        Delete(this);
    }

private:
    static constexpr size_t kBuckets = 61;
    struct Entry {
        Entry* next;
        const char* name;
        uint32_t line;
        uint16_t number;
        char text[230];
    };

    Entry* buckets_[kBuckets] = {};
    uint16_t last_ = kStartedByHost;
};

void AddStack(const Record& record, Lines& lines) {
    ForEachRoutine(record, [&lines](const RoutinePlace& each) { lines.Add(each); });
    if (!record.Alive() || record.FindBranch() != nullptr) return;
    const Node<Yield>* outermost = record.top;
    while (outermost->parent != nullptr) outermost = outermost->parent;
    const auto* starters = static_cast<const Starters*>(record.GetCore().runner.starters.Get());
    const char* const starter = starters != nullptr ? starters->TextOf(outermost->place) : nullptr;
    if (starter != nullptr) lines.Add(std::string("started by ") + starter);
    if (outermost->place == kStartedByHost) lines.Add("started outside any coroutine or hook");
}

}  // namespace

void NoteFailedWait(Record& record, const PendingError& error) noexcept {
    // This failure was only delayed, and has its path.
    if (error.failure.Pending() && FindPath(record, error.failure) != nullptr) return;
    if (ErrorPath* const old = FindPath(record)) old->may_be_held = false;
    DropErrorPath(record);
    const Request& request = record.GetRequest();
    if (request.GetWait() == nullptr) return;
    Extend(record, error.failure, [&request](ErrorPath& path) {
        const WaitDescription wait = request.GetWait()->Describe();
        const Race* const race = request.FindWait<Race>();
        const Branch* const part = race != nullptr ? race->deciding_branch : nullptr;
        const Record* const awaited = part != nullptr ? RecordOf(part->coroutine) : wait.coroutine;
        const ErrorPath* const inner = awaited != nullptr ? FindPath(*awaited) : nullptr;
        if (inner != nullptr && inner->is_whole) path.lines = inner->lines;
        path.lines.Add("waiting for " + (race != nullptr ? wait.name : TextOf(wait)));
    });
}

void NoteThrowing(Record& record, const PendingException& exception) noexcept {
    if (ErrorPath* const of_a_cause = FindPath(record, PendingException())) of_a_cause->exception = exception;
    ErrorPath* const path = FindPath(record, exception);
    if (path != nullptr)
        path->may_be_held = record.top->descriptor->waits_in_handlers || record.top->descriptor->delegates;
}

void NoteLeaving(Record& record, const RoutinePlace& routine, const PendingException& exception) noexcept {
    Extend(record, exception, [&routine](ErrorPath& path) { path.lines.Add(routine); });
}

void NoteFailedChild(const RoutinePlace& child, const PendingException& exception) noexcept {
    Core* const core = Running().core;
    Record* const record = core != nullptr ? core->runner.InnermostRecord() : nullptr;
    if (record != nullptr) NoteLeaving(*record, child, exception);
}

void NoteFailure(Record& record, const PendingError& error) noexcept {
    Extend(record, error.failure, [&record](ErrorPath& path) {
        AddStack(record, path.lines);
        path.is_whole = true;
    });
}

void DropErrorPath(Record& record) noexcept {
    const ErrorPath* const path = FindPath(record);
    if (path == nullptr || path->is_whole || (path->may_be_held && record.Alive())) return;
    record.FindExtras()->error_path.Reset();
}

std::string PathOf(const Record& record, const PendingError& error, const Record* from) noexcept {
    MOVENEXT_DETAIL_TRY {
        const ErrorPath* const path = FindPath(from != nullptr ? *from : record, error.failure);
        Lines lines = path != nullptr ? path->lines : Lines();
        if (path == nullptr || !path->is_whole || from != nullptr) AddStack(record, lines);
        for (const Branch* part = record.FindBranch(); part != nullptr; part = part->race->waiter->FindBranch())
            AddStack(*part->race->waiter, lines);
        return lines.Text();
    } MOVENEXT_DETAIL_CATCH_ALL {  // NOLINT(bugprone-empty-catch): there is no memory for it
    }
    return {};
}

uint16_t NumberOfStarter(Core& core) noexcept {
    const Record* const running = core.runner.InnermostRecord();
    const bool is_hook = core.owners.running_hook != nullptr && core.runner.InnermostCall()->record == nullptr;
    if (!is_hook && (running == nullptr || !running->Alive())) return kStartedByHost;
    if (!core.runner.starters) core.runner.starters.Reset(New<Starters>());
    auto* const starters = static_cast<Starters*>(core.runner.starters.Get());
    if (starters == nullptr) return kStarterUnknown;
    if (is_hook) return starters->NumberOf(core.owners.running_hook, nullptr, 0);
    const Origin origin = OriginOf(*running->top);
    return starters->NumberOf(origin.name, origin.file, running->GetRequest().Line());
}

}  // namespace detail
}  // namespace movenext

#endif
