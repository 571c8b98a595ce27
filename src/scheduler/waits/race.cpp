// A race's life: starting its branches, stopping the losers, and giving the outcome to the waiter.
#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/waits/race.hpp>
#include "../describe.hpp"

namespace movenext {
namespace detail {
namespace {

bool ResumeWaitingBranch(Head<Yield>* node, Unwinding* /*unwinding*/) {
    node->state = node->state == kUnstarted ? int16_t{1} : int16_t{kFinished};
    return node->state > 0;
}

Origin WaitingBranchOrigin() { return {"a wait", nullptr}; }

// Another module has a descriptor of its own, so a waiting branch is known by this extension.
constexpr Extension kIsWaitingBranch = ExtensionNamed("WaitingBranch");
const void* FindInWaitingBranch(Extension extension) { return extension == kIsWaitingBranch ? "" : nullptr; }

const Descriptor<Yield> kWaitingBranch = {ResumeWaitingBranch,
                                          UnwindTrivially<Yield>,
                                          Delete<Node<Yield>>,
                                          WaitingBranchOrigin,
                                          FindInWaitingBranch,
                                          ResumeWaitingBranch,
                                          false,
                                          false,
                                          0,
                                          MOVENEXT_DETAIL_IF_HOSTED(nullptr)};

bool Unsuccessful(const Coroutine& coroutine) { return coroutine.Why() != Cause(); }

}  // namespace

Node<Yield>* NewWaitingBranch(Yield awaited) noexcept {
    auto* node = New<Node<Yield>>();
    if (node == nullptr) return nullptr;
    node->descriptor = &kWaitingBranch;
    node->current.value = detail::move(awaited);
    return node;
}

bool IsWaitingBranch(const Node<Yield>& node) {
    return node.descriptor->find != nullptr && node.descriptor->find(kIsWaitingBranch) != nullptr;
}

Race* Race::Make(RaceKind kind, size_t count) noexcept {
    auto* storage = static_cast<Branch*>(count != 0 ? Allocate(count * sizeof(Branch)) : nullptr);
    if (storage == nullptr && count != 0) return nullptr;
    Race* race = New<Race>(kind, storage, count);
    if (race == nullptr && storage != nullptr) Free(storage, count * sizeof(Branch));
    return race;
}

Race::Race(RaceKind its_kind, Branch* storage, size_t count) : kind(its_kind), branches_(storage), count_(count) {
    for (size_t i = 0; i < count; ++i) ::new (At{storage + i}) Branch(*this);
}

Race::~Race() {
    while (OfferedWait* offer = held.PopFront()) offer->Release();
    for (Branch& branch : *this) branch.~Branch();
    if (branches_ != nullptr) Free(branches_, count_ * sizeof(Branch));
}

WaitDescription Race::Describe() const {
    const char* const name = kind == RaceKind::All ? "WhenAll" : kind == RaceKind::Any ? "WhenAny" : "WithTimeout";
    return {name, static_cast<int64_t>(alive), static_cast<int64_t>(count_)};
}

// The part for which the earliest raise or beat has been kept. The search goes at most kMaxDepth levels into nested
// races.
Branch* Race::EarliestSignalled(const Record& record, int depth, uint64_t& earliest_order) const {
    constexpr int kMaxDepth = 8;
    Branch* earliest = nullptr;
    for (Branch& branch : *this) {
        const Request& request = Access::Inside(branch.awaited);
        const Race* const inner = request.FindWait<Race>();
        uint64_t order = 0;
        if (inner != nullptr && inner->kind != RaceKind::All && depth < kMaxDepth)
            inner->EarliestSignalled(record, depth + 1, order);
        if (inner == nullptr && request.GetWait() != nullptr) order = request.GetWait()->KeptSignalOrder(record);
        if (order == 0 || (earliest != nullptr && earliest_order <= order)) continue;
        earliest_order = order;
        earliest = &branch;
    }
    return earliest;
}

Place Race::Begin(Record& record) {
    waiter = &record;
    record.GetCore().runner.EnableRaces();
    record.place = Place::Elsewhere;  // set early, so that a branch which joins the waiter is seen as a cycle
    for (Branch& branch : *this) {
        const auto* join = Access::Inside(branch.awaited).FindWait<JoinWait>();
        if (join != nullptr && !join->ignores_failure) branch.joined = join->target;
    }
    waiter_is_running_ = true;
    uint64_t earliest_order = 0;
    Branch* const earliest = kind == RaceKind::Any ? EarliestSignalled(record, 0, earliest_order) : nullptr;
    if (earliest != nullptr) Start(*earliest);
    bool already_signalled = false;
    for (Branch& branch : *this) {
        if (&branch != earliest && !over && !record.Ending()) Start(branch);
        already_signalled =
            already_signalled || (branch.already_signalled && (kind == RaceKind::All || &branch == deciding_branch));
    }
    Skip(*this);
    waiter_is_running_ = false;
    if (alive != 0) {
        if (record.PausedItself()) PauseBranches(*this);
        return Place::Elsewhere;
    }
    if (already_signalled) return record.Paused() ? Place::Woken : Place::AlreadySignalled;
    const bool fails = deciding_branch != nullptr && Unsuccessful(deciding_branch->coroutine);
    if (held.Empty() || fails || WaitingBranchOf(record) != nullptr || record.MakeExtras() == nullptr)
        return Place::Over;
#if !MOVENEXT_FREESTANDING
    record.GetCore().runner.races_wait_a_frame = true;
#endif
    return Place::NextFrame;  // as for Over, but its parts go on listening until then
}

// Tells the parts that never began, in this race and in the races nested in it.
void Race::Skip(Race& outer) {
    ForEachBranch(*this, [&outer](Branch& branch) {
        const Request& request = Access::Inside(branch.awaited);
        Race* const inner = request.FindWait<Race>();
        if (inner == nullptr && request.GetWait() != nullptr) request.GetWait()->Skip(outer);
        return inner;
    });
}

void Race::Hold(OfferedWait& offer) {
    offer.Retain();
    offer.waiter = waiter;
    held.PushBack(offer);
}

const void* Race::Source() const {
    const Record* const winner = deciding_branch != nullptr ? RecordOf(deciding_branch->coroutine) : nullptr;
    if (winner != nullptr && winner->Alive()) {
        const Wait* const wait = deciding_branch->only_waits ? winner->GetRequest().GetWait() : nullptr;
        return wait != nullptr ? wait->Source() : nullptr;
    }
    for (const OfferedWait& offer : const_cast<List<OfferedWait>&>(held)) {
        if (winner != nullptr && offer.Source() != nullptr) return offer.Source();
    }
    return nullptr;
}

void Race::Start(Branch& branch) {
    MOVENEXT_DETAIL_IF_HOSTED(if (IsObserved()) TellPartBegins(branch);)
    Request& request = Access::Inside(branch.awaited);
    const bool is_routine = request.GetKind() == Kind::Child;
    OwnedNode<Yield> routine(is_routine ? request.As<Node<Yield>*>() : NewWaitingBranch(detail::move(branch.awaited)));
    request.Disown();
    Core& core = waiter->GetCore();
    branch.coroutine = core.runner.AdmitWithExtras(waiter->GetGroup(), routine);
    Record* record = RecordOf(branch.coroutine);
    if (record == nullptr) return Decide(branch);
    Adopt(branch, *record);
    record->transient = waiter->transient;
    if (SkipsFrame(*record)) record->flags |= Record::kOwnerPaused;
    record->FindExtras()->polled_in_frame = static_cast<uint32_t>(core.clock.frames);
    core.runner.Launch(*record);
    NoteWait(branch);
}

void Race::Adopt(Branch& branch, Record& record) {
    record.FindExtras()->branch = &branch;
    branch.only_waits = IsWaitingBranch(*record.top);
    ++alive;
}

// Notes the parts that can end without anything saying so, for RaceDriver::BeforeStep.
void Race::NoteWait(Branch& branch) {
    const Record& record = *RecordOf(branch.coroutine);
    if (!branch.only_waits || record.Ending()) return;
    const Race* const inner = record.GetRequest().FindWait<Race>();
    has_conditions = has_conditions || WaitsForCondition(record) || (inner != nullptr && inner->has_conditions);
    const Record* const joined = RecordOf(branch.joined);
    if (joined != nullptr && joined->has_extras && kind == RaceKind::Any) joined->FindExtras()->joined_by_a_race = true;
    if (record.place != Place::RealTimer) return;
    if (real_timer == nullptr || record.deadline < RecordOf(real_timer->coroutine)->deadline) real_timer = &branch;
}

void Race::Reattach(Record& new_waiter) {
    waiter = &new_waiter;
    waiter->GetCore().runner.EnableRaces();
#if !MOVENEXT_FREESTANDING
    if (waiter->place == Place::NextFrame) waiter->GetCore().runner.races_wait_a_frame = true;
#endif
    for (Branch& branch : *this) {
        Record* const record = RecordOf(branch.coroutine);
        if (record != nullptr && record->Alive()) {
            Adopt(branch, *record);
            NoteWait(branch);
        } else {
            branch.finished = true;
        }
        if (branch.finished) ++finished;
    }
}

void Race::Resolve(Branch& branch) {
    ++resolving;
    Decide(branch);
    AwaitStoppedParts();
    --resolving;
    if (--alive != 0 || waiter_is_running_) return;
    Runner& runner = waiter->GetCore().runner;
    waiter->Unlink();
    waiter->Ending() ? runner.CleanUpLater(*waiter) : runner.Wake(*waiter);
}

// The waiter of a WhenAny also waits for the clean-up of the coroutines that it has stopped, one after another.
void Race::AwaitStoppedParts() {
    while (kind == RaceKind::Any && alive == 1 && !waiter->Ending() && next_to_await < count_) {
        Branch& branch = branches_[next_to_await++];
        if (&branch == deciding_branch || branch.joined.GetStatus() != CoroutineStatus::Stopping) continue;
        branch.awaited = WaitForEnd(branch.joined);
        Start(branch);
    }
}

void Race::Decide(Branch& branch) {
    waiter->GetCore().ReadInbox();
    Finish(branch, Unsuccessful(branch.coroutine));
    if (deciding_branch == &branch) return StopBranches();
    if (over) ReportUnhandled(branch);
}

// A failure that will never surface at the waiter's yield goes to the error handler.
void Race::ReportUnhandled(Branch& branch) {
    const Record* record = RecordOf(branch.coroutine);
    if (record == nullptr || !Unsuccessful(branch.coroutine) || Unsuccessful(branch.joined)) return;
    PendingError error(record->cause);
    if (record->has_extras) error.failure = record->FindExtras()->failure;  // one that was loaded may have none
    waiter->GetCore().runner.Report(*waiter, error, record);
}

void Race::StopBranches() {
    over = true;
    if (Linked()) --alive;  // a due limit that had yet to be resolved
    Unlink();
    Runner& runner = waiter->GetCore().runner;
    List<Record> stopped;
    for (Branch& branch : *this) {
        if (Record* record = RecordOf(branch.coroutine)) {
            if (record->Alive()) record->flags |= static_cast<uint8_t>(waiter->flags & Record::kMustNotWait);
            runner.MarkStopped(*record, stopped);
        }
        Record* const joined = RecordOf(branch.joined);
        if (joined != nullptr && joined->Lost() && &joined->GetCore().runner == &runner)
            runner.MarkStopped(*joined, stopped);
    }
    runner.CleanUp(stopped);
}

bool Race::Cancel(Record& record) {
    if (waiter == nullptr) {
        waiter = &record;
        Skip(*this);
    }
    waiter_is_running_ = true;
    WithdrawHeld();
    StopBranches();
    if (deciding_branch != nullptr) ReportUnhandled(*Exchange<Branch*>(deciding_branch, nullptr));
    waiter_is_running_ = false;
    for (const Branch& branch : *this) {
        const Record* const part = RecordOf(branch.coroutine);
        if (part != nullptr && part->Alive() && part->Stopping() && record.Ending()) record.flags |= Record::kStopping;
    }
    if (alive != 0) return false;
    while (OfferedWait* offer = held.PopFront()) {
        const Request reference = Request::Owning(offer);
        offer->Cancel(record);
    }
    return true;
}

void Race::WithdrawHeld() {
    for (OfferedWait& offer : held) offer.Withdraw();
}

Cause Race::Outcome() {
    if (deciding_branch == nullptr) return kind == RaceKind::All ? Cause() : Cause::NothingToWaitFor;
    const auto index = static_cast<size_t>(deciding_branch - branches_);
    if (Unsuccessful(deciding_branch->coroutine)) return deciding_branch->coroutine.Why();
    if (outcome == nullptr && kind == RaceKind::Timeout && index != 0) return Cause::TimedOut;
    if (outcome != nullptr && outcome_is_int) *static_cast<int*>(outcome) = static_cast<int>(index);
    if (outcome != nullptr && kind == RaceKind::Any && !outcome_is_int) *static_cast<size_t*>(outcome) = index;
    if (outcome != nullptr && kind == RaceKind::Timeout) *static_cast<bool*>(outcome) = index != 0;
    return Cause();
}

// If the race fails, its parts take nothing. A listener is passed on all the same, with the raises that it has kept.
Cause Race::Conclude() {
    const Cause cause = Outcome();
    if (cause != Cause()) WithdrawHeld();
    while (OfferedWait* offer = held.PopFront()) {
        const Request reference = Request::Owning(offer);
        cause == Cause() || offer->Type() == WaitType::Event ? offer->CommitFor(*waiter) : void(offer->Cancel(*waiter));
    }
    const bool part_failed = deciding_branch != nullptr && Unsuccessful(deciding_branch->coroutine);
    return part_failed ? OutcomeOf(deciding_branch->coroutine) : cause;
}

void OfferedWait::CommitFor(Record& record) {
    const Branch* const branch = WaitingBranchOf(record);
    branch != nullptr&& PrepareToBeHeld(*branch->race) ? branch->race->Hold(*this) : Commit();
}

bool OfferedWait::Cancel(Record& record) {
    Withdraw();
    PendingError error;
    error.Attempt([&] { GiveBack(record); });
    if (error.Any()) record.GetCore().runner.Report(record, error);
    return true;
}

}  // namespace detail
}  // namespace movenext
