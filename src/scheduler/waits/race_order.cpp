// Which part of a race ended first. That is decided when the part ends, and not when the scheduler gets round to it.
#include <movenext/scheduler/waits/race.hpp>
#include "../describe.hpp"

namespace movenext {
namespace detail {
namespace {

// Stops a coroutine without cleaning it up. Returns the race that it waits for, whose branches must stop too.
Race* Lose(Record* record) {
    if (record == nullptr || record->Ending()) return nullptr;
    if (Runner::Stops() != nullptr && Runner::Stops()->let_finish(*record)) return nullptr;
    record->SetOutcome(CoroutineStatus::Stopped);
    Core& core = record->GetCore();
    Request& request = record->GetRequest();
    if (!core.runner.IsRunning(*record)) {
        core.queues.Dequeue(*record);
        record->flags = Record::kEnding | Record::kLost;
        record->place = Place::Woken;
        if (request.GetKind() != Kind::OwnedWait) request = Request();  // what it borrows may go before the clean-up
        if (OfferedWait* const offer = request.GetWait() != nullptr ? request.GetWait()->AsOffer() : nullptr)
            offer->Withdraw();
    }
    Race* const inner = request.FindWait<Race>();
    if (inner == nullptr) return nullptr;
    inner->over = true;
    inner->WithdrawHeld();
    return inner;
}

// A joined coroutine has a life of its own, so its clean-up does not depend on the winner, which may be paused.
void LoseJoined(Race& race, Record* joined) {
    Core& core = race.waiter->GetCore();
    if (joined == nullptr || joined->Ending() || &joined->GetCore() != &core) return;
    Race* const inner = Lose(joined);
    if (joined->Lost()) core.queues.Enqueue(*joined);
    if (inner != nullptr) ForEachBranch(*inner, [](Branch& each) { return Lose(RecordOf(each.coroutine)); });
}

void Win(Branch& winner) {
    Race& race = *winner.race;
    race.over = true;
    race.deciding_branch = &winner;
    ForEachBranch(race,
                  [&winner](Branch& each) { return &each != &winner ? Lose(RecordOf(each.coroutine)) : nullptr; });
    if (race.kind != RaceKind::Any || race.waiter->Ending()) return;
    for (const Branch& each : race) LoseJoined(race, RecordOf(each.joined));
}

bool IsLimit(const Branch& branch) { return branch.race->kind == RaceKind::Timeout && &branch != branch.race->begin(); }

// The branch of an outer race that only waits for this race, or null.
Branch* AsPart(const Race& race) { return race.waiter->Ending() ? nullptr : WaitingBranchOf(*race.waiter); }

// Moves to `unseen` the conditions among the race's parts that have not been polled in this frame.
void CollectConditions(Race& race, uint32_t frame, List<Record>& unseen) {
    ForEachBranch(race, [frame, &unseen](Branch& branch) -> Race* {
        Record* const record = RecordOf(branch.coroutine);
        if (!branch.only_waits || branch.finished || record->Ending()) return nullptr;
        if (WaitsForCondition(*record) && record->Linked() && record->FindExtras()->polled_in_frame != frame) {
            record->FindExtras()->polled_in_frame = frame;
            record->Unlink();
            unseen.PushBack(*record);
        }
        Race* const inner = record->GetRequest().FindWait<Race>();
        return inner != nullptr && inner->has_conditions ? inner : nullptr;
    });
}

void CollectIfAny(Race& race, uint32_t frame, List<Record>& unseen) {
    if (race.kind != RaceKind::Any || !race.has_conditions || race.over) return;
    if (Exchange(race.polled_in_frame, frame) != frame) CollectConditions(race, frame, unseen);
}

// Collects from every WhenAny that the coroutine is inside, and from every WhenAny in which its outermost waiter is a
// joined part. Each race is passed once a frame, so that a deep nest costs no more than its size.
void CollectRivals(const Record* record, uint32_t frame, List<Record>& unseen) {
    for (; const Branch* branch = record->FindBranch(); record = branch->race->waiter) {
        if (Exchange(branch->race->searched_in_frame, frame) == frame) return;
        CollectIfAny(*branch->race, frame, unseen);
    }
    if (!record->has_extras || !record->FindExtras()->joined_by_a_race) return;
    for (const Record& joiner : record->FindExtras()->joiners) {
        const Branch* branch = joiner.FindBranch();
        if (branch == nullptr || branch->race->kind != RaceKind::Any || RecordOf(branch->joined) != record) continue;
        for (; branch != nullptr; branch = branch->race->waiter->FindBranch())
            CollectIfAny(*branch->race, frame, unseen);
    }
}

// Game timers run before real-time timers. This finds a rival's real-time timer that fell earlier in the frame than
// this branch's game timer.
Record* EarlierRealTimer(const Record& record, const Clock& clock) {
    const Branch* const branch = record.FindBranch();
    if (branch == nullptr || record.place != Place::GameTimer) return nullptr;
    const Race& race = *branch->race;
    if (race.kind != RaceKind::Any || race.real_timer == nullptr) return nullptr;
    Record* const rival = RecordOf(race.real_timer->coroutine);
    if (rival->Ending() || !rival->Linked() || rival->deadline > clock.real + kTolerance) return nullptr;
    Nanoseconds own = record.deadline - (clock.game - clock.game_delta);
    if (clock.to_real && own > 0) own = clock.to_real.Get()(own, clock.scale);
    return rival->deadline - (clock.real - clock.real_delta) + kTolerance < own ? rival : nullptr;
}

// For a timeout whose limit is due. Due limits that are nested in its work move to the front of `due`, innermost first,
// since their end may end the work. A transient race must not reorder the game's races, so it moves itself to the back
// instead. True if some of the work still runs later in this frame.
bool OrderNestedLimits(Race& race, List<ListLink>& due) {
    bool runs_later = false;
    const auto visit = [&](const Record* record) -> Race* {
        if (record == nullptr || record->Ending() || record->Paused()) return nullptr;
        runs_later = runs_later || record->place == Place::EndOfFrame || record->place == Place::Woken;
        Race* const inner = record->GetRequest().FindWait<Race>();
        if (inner != nullptr && inner->Linked() && !inner->inner_limits_ordered) {
            const bool defer_outer = !MOVENEXT_FREESTANDING && race.waiter->transient && !record->transient;
            Race& moved = defer_outer ? race : *inner;
            moved.Unlink();
            moved.LinkBefore(defer_outer ? due : *due.next);
        }
        return inner;
    };
    ForEachBranch(race, [&](Branch& branch) -> Race* {
        const Record* const record = RecordOf(branch.coroutine);
        if (record == nullptr || record->Ending() || record->Paused()) return nullptr;
        const auto* join = record->GetRequest().FindWait<JoinWait>();
        if (join != nullptr && record->place == Place::Elsewhere) visit(RecordOf(join->target));
        return visit(record);
    });
    return runs_later;
}

void DecideOutwards(Branch& branch, bool failed) {
    for (Branch* part = &branch; part != nullptr; part = AsPart(*part->race)) {
        Race& race = *part->race;
        const bool known = Exchange(part->finished, true);
        if (race.over || (known && !failed)) return;
        if (race.kind != RaceKind::All || failed) {
            MOVENEXT_DETAIL_IF_HOSTED(if (IsObserved()) TellRaceResult(*part, failed);)
            Win(*part);
        } else if (++race.finished < race.Size()) {
            return;
        }
        failed = failed || (IsLimit(*part) && race.outcome == nullptr);
    }
}

}  // namespace

// What a loser withdraws may end a part of another race, and that part is queued until this call has finished with the
// first.
void Finish(Branch& branch, bool failed) {
    List<Branch>*& queue = branch.race->waiter->GetCore().runner.finished_parts;
    branch.failed = failed;
    if (queue != nullptr) return branch.Linked() ? void() : queue->PushBack(branch);
    List<Branch> parts;
    queue = &parts;
    for (Branch* part = &branch; part != nullptr; part = parts.PopFront()) DecideOutwards(*part, part->failed);
    queue = nullptr;
}

void RaceDriver::WaitEnded(Record& record) {
    Branch* const branch = WaitingBranchOf(record);
    if (branch == nullptr) return;
    record.GetCore().ReadInbox();
    const Wait* const wait = record.GetRequest().GetWait();
    if (record.Ending() || (wait != nullptr && !wait->IsCertain())) return;
    Finish(*branch, wait != nullptr ? wait->Fails() : record.GetRequest().GetKind() == Kind::Failed);
}

// A limit that falls is resolved later, so that the work has the rest of the frame. The race as a whole is sure to end
// in this frame, so to an outer race it has ended now.
void RaceDriver::BranchEnded(Branch& branch) {
    Race& race = *branch.race;
    KeptRaises* const kept = race.waiter->GetCore().runner.kept_raises;
    while (kept != nullptr && &kept->record == RecordOf(branch.coroutine) && !kept->listeners.Empty()) {
        const Request listener = Request::Owning(kept->listeners.PopFront());
        listener.GetWait()->Skip(race);
    }
    if (!IsLimit(branch) || race.over || branch.coroutine.GetStatus() != CoroutineStatus::Completed) {
        return race.Resolve(branch);
    }
    race.waiter->GetCore().queues.due_limits.PushBack(race);
    if (Branch* part = AsPart(race)) Finish(*part, false);
}

void RaceDriver::BeforeStep(Record& record) {
    Core& core = record.GetCore();
    core.ReadInbox();
    const Branch* const waiting = WaitingBranchOf(record);
    if (record.Ending() || (waiting != nullptr && (waiting->finished || WaitsForCondition(record)))) return;

    // The rivals are all collected before any is polled, since a predicate may do anything.
    List<Record> unseen;
    CollectRivals(&record, static_cast<uint32_t>(core.clock.frames), unseen);
    if (Record* timer = EarlierRealTimer(record, core.clock)) {
        core.queues.Dequeue(*timer);
        unseen.PushBack(*timer);
    }
    while (Record* rival = unseen.PopFront()) {
        IsTimer(rival->place) ? core.runner.Run(*rival) : core.runner.Poll(*rival, core.queues.At(rival->place));
    }
}

void RaceDriver::ResolveLimits(Core& core, List<Record>& round) {
    List<ListLink> due;
    core.queues.due_limits.MoveAllBefore(due);
    while (!due.Empty()) {
        Race& race = static_cast<Race&>(due.Front());
        race.inner_limits_ordered = true;
        const bool runs_later = !race.over && OrderNestedLimits(race, due);
        if (&due.Front() != &race) continue;
        race.Unlink();
        if (runs_later && core.CurrentPhase() != Phase::EndOfFrame) {
            core.queues.due_limits.PushBack(race);
            continue;
        }
        {
            const Runner::Call resolving(core.runner, nullptr);
            race.Resolve(race.begin()[1]);
        }
        core.runner.RunWoken(round);
    }
}

const RaceDriver kRaceDriver = {RaceDriver::WaitEnded, RaceDriver::BranchEnded, RaceDriver::BeforeStep,
                                RaceDriver::ResolveLimits};

}  // namespace detail
}  // namespace movenext
