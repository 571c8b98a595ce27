#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/waits/race.hpp>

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
                                          false};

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
    while (Reservation* reservation = held.PopFront()) reservation->Release();
    for (Branch& branch : *this) branch.~Branch();
    if (branches_ != nullptr) Free(branches_, count_ * sizeof(Branch));
}

const char* Race::Name() const {
    return kind == RaceKind::All ? "WhenAll" : kind == RaceKind::Any ? "WhenAny" : "WithTimeout";
}

Place Race::Begin(Record& record) {
    waiter = &record;
    record.GetCore().runner.EnableRaces();
    record.place = Place::Elsewhere;  // set early, so that a branch which joins the waiter is seen as a cycle
    for (Branch& branch : *this) {
        const auto* join = Access::Inside(branch.awaited).FindWait<JoinWait>();
        if (join != nullptr && !join->whatever_the_outcome) branch.joined = join->target;
    }
    waiter_is_running_ = true;
    for (Branch* branch = begin(); branch != end() && !over && !record.Ending(); ++branch) Start(*branch);
    waiter_is_running_ = false;
    if (alive == 0) return Place::Over;
    if (record.PausedItself()) PauseBranches(*this);
    return Place::Elsewhere;
}

void Race::Start(Branch& branch) {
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
    record->FindExtras()->asked_in_frame = static_cast<uint32_t>(core.clock.frames);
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

void Race::Reattach(Record& its_waiter) {
    waiter = &its_waiter;
    waiter->GetCore().runner.EnableRaces();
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

void Race::Judge(Branch& branch) {
    ++judging;
    Decide(branch);
    --judging;
    if (--alive != 0 || waiter_is_running_) return;
    Runner& runner = waiter->GetCore().runner;
    waiter->Unlink();
    waiter->Ending() ? runner.CleanUpLater(*waiter) : runner.Wake(*waiter);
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
    PendingError error;
    error.cause = record->cause;
    if (record->has_extras) error.failure = record->FindExtras()->failure;  // one that was loaded may have none
    waiter->GetCore().runner.Report(NameOf(*waiter), error);
}

void Race::StopBranches() {
    over = true;
    if (Linked()) --alive;  // a limit that was waiting for its verdict
    Unlink();
    Runner& runner = waiter->GetCore().runner;
    List<Record> stopped;
    for (Branch& branch : *this) {
        if (Record* record = RecordOf(branch.coroutine)) runner.MarkStopped(*record, stopped);
        Record* const joined = RecordOf(branch.joined);
        if (joined != nullptr && joined->Lost() && &joined->GetCore().runner == &runner)
            runner.MarkStopped(*joined, stopped);
    }
    runner.CleanUp(stopped);
}

bool Race::Cancel() {
    if (waiter == nullptr) return true;
    waiter_is_running_ = true;
    StopBranches();
    if (deciding_branch != nullptr) ReportUnhandled(*Exchange<Branch*>(deciding_branch, nullptr));
    waiter_is_running_ = false;
    return alive == 0;
}

Cause Race::Conclude() {
    if (deciding_branch == nullptr && kind != RaceKind::All) return Cause::NothingToWaitFor;
    if (deciding_branch != nullptr) {
        const auto index = static_cast<size_t>(deciding_branch - branches_);
        if (Unsuccessful(deciding_branch->coroutine)) return OutcomeOf(deciding_branch->coroutine);
        if (outcome == nullptr && kind == RaceKind::Timeout && index != 0) return Cause::TimedOut;
        if (outcome != nullptr && kind == RaceKind::Any) *static_cast<size_t*>(outcome) = index;
        if (outcome != nullptr && kind == RaceKind::Timeout) *static_cast<bool*>(outcome) = index != 0;
    }
    while (Reservation* reservation = held.PopFront()) {
        const Request reference = Request::Owning(reservation);
        reservation->CommitFor(*waiter);
    }
    return Cause();
}

void Reservation::CommitFor(Record& waiter) {
    const Branch* const branch = WaitingBranchOf(waiter);
    if (branch == nullptr) return Commit();
    Retain();
    branch->race->held.PushBack(*this);
    NoteHeld();
}

}  // namespace detail
}  // namespace movenext
