// Waiting for another coroutine's end, and refusing a cycle of such waits.
#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/waits/race.hpp>

namespace movenext {
namespace detail {
namespace {

// A breadth-first search that allocates nothing: its queue runs through `next_searched`, which is null in extras not
// yet reached. It gives up when it has followed `budget` edges.
class Search {
public:
    enum class Result : uint8_t { NotFound, Found, GaveUp };

    Search(const Record& goal, size_t budget) : goal_(goal), budget_(budget) {}

    // `expand(record)` calls Visit for each neighbour, for as long as that returns true.
    template <class Expand>
    Result From(const Record& start, Expand expand) {
        expand(start);
        for (const Record* each = first_; each != nullptr && result_ == Result::NotFound; each = After(*each)) {
            expand(*each);
        }
        while (first_ != nullptr) Exchange(first_, After(*first_))->FindExtras()->next_searched = nullptr;
        return result_;
    }

    // Nothing waits for a record without extras, so the search need not go on from one.
    bool Visit(const Record& record) {
        if (&record == &goal_ || budget_-- == 0) {
            result_ = &record == &goal_ ? Result::Found : Result::GaveUp;
            return false;
        }
        RecordExtras* const extras = record.FindExtras();
        if (extras == nullptr || extras->next_searched != nullptr) return true;
        extras->next_searched = &record;  // the last one points at itself
        (last_ != nullptr ? last_->next_searched : first_) = &record;
        last_ = extras;
        return true;
    }

private:
    static const Record* After(const Record& record) {
        const Record* const next = record.FindExtras()->next_searched;
        return next != &record ? next : nullptr;
    }

    const Record& goal_;
    size_t budget_;
    Result result_ = Result::NotFound;
    const Record* first_ = nullptr;
    RecordExtras* last_ = nullptr;
};

// Visits the coroutines that cannot go on until `record` ends.
void VisitWaiters(Search& search, const Record& record) {
    RecordExtras* const extras = record.FindExtras();
    if (extras == nullptr) return;
    for (const Record& joiner : extras->joiners) {
        if (!search.Visit(joiner)) return;
    }
    const Branch* const branch = extras->branch;
    if (branch != nullptr && branch->race->kind == RaceKind::All) search.Visit(*branch->race->waiter);
}

// Visits the coroutines that must end before `record` goes on.
void VisitAwaited(Search& search, const Record& record) {
    if (!record.Alive() || record.place != Place::Elsewhere) return;
    const Request& request = record.GetRequest();
    const auto* join = request.FindWait<JoinWait>();
    if (join != nullptr && !record.Ending() && record.Linked()) search.Visit(*RecordOf(join->target));
    const auto* race = request.FindWait<Race>();
    if (race == nullptr || race->kind != RaceKind::All) return;
    for (const Branch& branch : *race) {
        if (RecordOf(branch.coroutine) != nullptr && !search.Visit(*RecordOf(branch.coroutine))) return;
    }
}

// A search from either end would find a cycle, so the two searches take turns with a doubling budget. A join then costs
// the smaller of the two chains that it connects, and a chain of n takes n log n in whatever order it is built.
bool ClosesCycle(const Record& waiter, const Record& target) {
    Search::Result result = &waiter == &target ? Search::Result::Found : Search::Result::GaveUp;
    for (size_t budget = 1; result == Search::Result::GaveUp; budget *= 2) {
        Search down(waiter, budget);
        result = down.From(target, [&down](const Record& each) { VisitAwaited(down, each); });
        if (result != Search::Result::GaveUp) break;
        Search up(target, budget);
        result = up.From(waiter, [&up](const Record& each) { VisitWaiters(up, each); });
    }
    return result == Search::Result::Found;
}

}  // namespace

Request Join(const Coroutine& target, bool ignores_failure) {
    return Request::Owning(New<JoinWait>(target, ignores_failure));
}

WaitDescription JoinWait::Describe() const {
    WaitDescription description(ignores_failure ? "WaitForEnd" : "Coroutine");
    description.coroutine = RecordOf(target);
    return description;
}

Place JoinWait::Begin(Record& waiter) {
    Record* record = RecordOf(target);
    if (record == nullptr || !record->Alive()) return Place::Over;
    refusal_ = &record->GetCore() != &waiter.GetCore() ? Cause::JoinAcrossSchedulers
               : ClosesCycle(waiter, *record)          ? Cause::JoinCycle
               : record->MakeExtras() == nullptr       ? Cause::OutOfMemory
                                                       : Cause();
    if (refusal_ != Cause()) return Place::Over;
    record->FindExtras()->joiners.PushBack(waiter);
    return Place::Elsewhere;
}

Cause JoinWait::Conclude() { return refusal_ != Cause() || ignores_failure ? refusal_ : OutcomeOf(target); }

Cause OutcomeOf(const Coroutine& coroutine) {
    const Record* record = RecordOf(coroutine);
    if (record != nullptr && record->has_extras) PendingException(record->FindExtras()->failure).RethrowIfPending();
    return coroutine.Why();
}

}  // namespace detail
}  // namespace movenext
