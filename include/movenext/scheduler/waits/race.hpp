// The wait behind WhenAll, WhenAny and WithTimeout. Each thing waited for runs as a coroutine of its own,
// a branch, under the waiter's owner. A branch may refer to the waiter's variables, so the waiter neither
// resumes nor is cleaned up before every branch has gone.
#ifndef MOVENEXT_SCHEDULER_WAITS_RACE_HPP
#define MOVENEXT_SCHEDULER_WAITS_RACE_HPP

#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/step_observer.hpp>
#include <movenext/scheduler/waits/offer.hpp>

namespace movenext {
namespace detail {

enum class RaceKind : uint8_t { All, Any, Timeout };

struct Branch : ListLink {
    explicit Branch(Race& its_race) : race(&its_race) {}

    Race* race;
    Yield awaited;  // what the part waits for; empty once the part has begun
    Coroutine coroutine;
    Coroutine joined;                // if `awaited` was a Coroutine: WhenAny stops that too
    bool only_waits = false;         // its coroutine is not a routine of the user's
    bool finished = false;           // its part has ended, though its coroutine may not have run since
    bool failed = false;             // kept while the branch is in Finish's queue
    bool already_signalled = false;  // it took a kept raise or beat as it began
#if !MOVENEXT_FREESTANDING
    Label label;  // what `awaited` was, if a StepObserver saw it begin
#endif
};

// A timeout is linked into Queues::due_limits from the fall of its limit until ResolveLimits decides it.
class Race final : public Wait, public ListLink {
public:
    static constexpr WaitType kType = WaitType::Race;

    // Null when there is no memory.
    static Race* Make(RaceKind kind, size_t count) noexcept;
    Race(RaceKind its_kind, Branch* storage, size_t count);  // for Make()
    ~Race();

    Branch* begin() const { return branches_; }
    Branch* end() const { return branches_ + count_; }

    size_t Size() const { return count_; }

    // Connects a race that has been copied or loaded with its coroutines.
    void Reattach(Record& new_waiter);
    // Handles the end of a branch's coroutine: stops the losers, and wakes the waiter after the last branch. For a time
    // limit, this is put off until later in the frame.
    void Resolve(Branch& branch);
    // Takes a reference to a part that has ended, until the waiter resumes.
    void Hold(OfferedWait& offer);
    void WithdrawHeld();

    const RaceKind kind;
    bool over = false;
    bool outcome_is_int = false;
    bool has_conditions = false;        // one of its parts is polled, or is a race that has such a part
    bool inner_limits_ordered = false;  // the due limits nested in this race have been moved ahead of it
    uint32_t polled_in_frame = 0;       // the last frame in which a rival's step had the conditions polled
    uint32_t searched_in_frame = 0;     // the last frame in which the search for conditions passed this race
    size_t resolving = 0;               // how many calls of Resolve are under way, which may be running users' code
    size_t finished = 0;                // how many branches have finished
    Branch* real_timer = nullptr;       // the part that is the shortest WaitForSecondsRealtime
    List<OfferedWait> held;             // one reference to each
    size_t alive = 0;                   // how many branches have not ended
    Branch* deciding_branch = nullptr;  // the winner, or the one that failed
    void* outcome = nullptr;            // the variable given to Into(): a size_t, an int, or for a timeout a bool
    size_t next_to_await = 0;           // see AwaitStoppedParts
    Record* waiter = nullptr;
    Race* next_visited = nullptr;  // for walking nested races on constant stack

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override;
    WaitType Type() const override { return kType; }
    Place Begin(Record& record) override;
    Cause Conclude() override;
    bool Cancel(Record& record) override;
    void Skip(Race& outer) override;
    const void* Source() const override;

    void Start(Branch& branch);
    void Adopt(Branch& branch, Record& record);
    void NoteWait(Branch& branch);
    void Decide(Branch& branch);
    void ReportUnhandled(Branch& branch);
    void StopBranches();
    Branch* EarliestSignalled(const Record& record, int depth, uint64_t& earliest_order) const;
    void AwaitStoppedParts();
    Cause Outcome();

    bool waiter_is_running_ = false;  // the waiter is inside Begin or Cancel, so it must not be woken
    Branch* const branches_;
    const size_t count_;
};

// Notes that a part has ended. If that decides its race, the losers are stopped at once, and so on outwards through the
// races that are themselves parts. It runs none of users' code: the losers are cleaned up when the winner has run.
void Finish(Branch& branch, bool failed);

// The branch that `waiter` is the coroutine of, or null unless that branch only waits.
inline Branch* WaitingBranchOf(const Record& waiter) {
    Branch* const branch = waiter.FindBranch();
    return branch != nullptr && branch->only_waits ? branch : nullptr;
}

// The coroutine whose routine yielded the wait of `record`. That is `record` itself, unless it is a branch that only
// waits.
inline const Record& YielderOf(const Record& record) {
    const Record* yielder = &record;
    while (const Branch* branch = WaitingBranchOf(*yielder)) yielder = branch->race->waiter;
    return *yielder;
}

inline bool WaitsForCondition(const Record& record) {
    if (record.place != Place::Polled && record.place != Place::Async) return false;
    const Wait* const wait = record.GetRequest().GetWait();
    return wait != nullptr && wait->Type() != WaitType::Frames;
}

// Calls `visit(branch)` for each branch of `race`, and of each race that `visit` returns, on constant stack.
template <class Visitor>
void ForEachBranch(Race& race, Visitor visit) {
    race.next_visited = nullptr;
    Race* last = &race;
    for (const Race* each = &race; each != nullptr; each = each->next_visited) {
        for (Branch& branch : *each) {
            Race* const inner = visit(branch);
            if (inner == nullptr || inner == &race) continue;
            inner->next_visited = nullptr;
            last = last->next_visited = inner;
        }
    }
}

// Pauses every branch, including those of nested races.
void PauseBranches(Race& race);

// The routine of a branch that only waits: it yields `awaited` once. Null when there is no memory.
Node<Yield>* NewWaitingBranch(Yield awaited) noexcept;
bool IsWaitingBranch(const Node<Yield>& node);

}  // namespace detail
}  // namespace movenext

#endif
