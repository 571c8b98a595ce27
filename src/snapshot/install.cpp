// Replacing a scheduler's coroutines with those of an image.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/waits/channel.hpp>
#include <movenext/scheduler/waits/periodic.hpp>
#include <movenext/snapshot/image.hpp>

namespace movenext {
namespace detail {
namespace {

template <class Visitor>
void ForEachTransient(Core& core, Visitor visit) {
    if (!core.runner.has_had_transients) return;
    for (Group& group : core.owners.groups) {
        for (Record* record = group.first; record != nullptr; record = record->next_in_group) {
            if (record->transient && record->Alive()) visit(*record);
        }
    }
}

// A Periodic counts in this time. Doing it twice, before and after the clocks change, keeps the beat across the jump.
void SwapOwnTime(Record& record) {
    if (!record.keeps_a_beat || record.PausedItself()) return;
    Nanoseconds& time = record.FindExtras()->paused_time;
    time = record.GetGroup().clock.At(record.GetCore().clock.game) - time;
}

// Takes the transient coroutines out of the scheduler's queues, as a pause would.
void LiftTransients(Core& core) {
    ForEachTransient(core, [&core](Record& record) {
        if (record.place != Place::Elsewhere) core.queues.Suspend(record);
        SwapOwnTime(record);
    });
}

void PutBackTransients(Core& core) {
    ForEachTransient(core, [&core](Record& record) {
        SwapOwnTime(record);
        if (!record.Ending()) {
            record.flags =
                static_cast<uint8_t>((record.flags & ~Record::kOwnerPaused) | record.GetGroup().flags_of_records);
        }
        if (record.place != Place::Elsewhere && !record.Paused()) core.queues.Enqueue(record);
    });
}

// A transient coroutine may have been waiting for one that is gone, or belong to an owner that is now inactive,
// paused or no longer paused.
void SettleTransients(Core& core) {
    List<Record> stopped;
    ForEachTransient(core, [&](Record& record) {
        if (!record.GetGroup().active) return core.runner.MarkStopped(record, stopped);
        const auto* join = record.place == Place::Elsewhere ? record.GetRequest().FindWait<JoinWait>() : nullptr;
        if (join != nullptr && !RecordOf(join->target)->Alive()) core.runner.Wake(record);
        ChannelWait* const wait = record.place == Place::Elsewhere ? ChannelWait::In(record.GetRequest()) : nullptr;
        if (wait != nullptr && record.Paused()) record.Unlink();
        if (wait != nullptr && !record.Paused() && !record.Linked()) wait->Rejoin(record);
    });
    core.runner.CleanUp(stopped);
}

void EmptyQueues(Core& core) {
    for (List<Record>& queue : core.queues.waiting) queue.Forget();
    core.queues.arrived.Forget();
    core.queues.game_timers.Restart(core.clock.game);
    core.queues.real_timers.Restart(core.clock.real);
}

// A destructor may raise an event when the record has gone.
void StopListening(const Record& record) {
    ForEachOffer(record.GetRequest(), [](OfferedWait& wait) {
        if (wait.Type() == WaitType::Event) static_cast<Listener&>(wait).StopListening();
    });
}

// Ends every coroutine that is not transient, and gives their routines as one stack, the later ones on top.
Node<Yield>* DetachAll(Core& core) {
    LiftTransients(core);
    Node<Yield>* routines = nullptr;
    for (Group& group : core.owners.groups) {
        group.last = &group.first;
        size_t kept = 0;
        for (auto* next = Exchange<Record*>(group.first, nullptr); next != nullptr;) {
            Record& record = *Exchange(next, next->next_in_group);
            if (record.transient && record.Alive()) {
                group.Append(record);
                ++kept;
                continue;
            }
            if (record.Alive()) {
                // The scheduler's own lists are emptied whole.
                if (record.place == Place::Elsewhere) record.Unlink();
                record.next = record.previous = &record;
                record.SetOutcome(CoroutineStatus::Stopped);
                record.store = core.runner.store;
                if (record.has_extras || record.place >= Place::Woken) StopListening(record);
                if (record.has_extras) {
                    record.FindExtras()->branch = nullptr;
                    core.runner.CleanUpLater(record.FindExtras()->notices);
                }
                Push(routines, Exchange<Node<Yield>*>(record.top, nullptr));
            }
            DropReference(record);
        }
        group.ended = 0;
        group.pins -= Exchange(group.alive, kept) - kept;
    }
    EmptyQueues(core);
    PutBackTransients(core);
    return routines;
}

// Destroys the routines without running their finally blocks. Their destructors find a scheduler in working order, and
// what they start is dropped in turn. If that does not come to an end, starts are refused.
void DropAll(Core& core) {
    constexpr int kMostRounds = 16;
    const SkipFinallyBlocks skip_finally;
    int rounds = 0;
    while (Node<Yield>* routines = DetachAll(core)) {
        core.runner.closing = ++rounds >= kMostRounds;
        DestroyStack(routines);
        core.runner.closing = false;
    }
}

void Reinstall(const CoroutineImage& image, Group& group, Node<Yield>* top) {
    Record& record = *image.record;
    record.top = top;
    record.deadline = image.deadline;
    record.place = image.place;
    record.flags = image.flags;
    record.outcome = static_cast<uint8_t>(record.Ending() ? CoroutineStatus::Stopped : CoroutineStatus::Running) & 7U;
    record.keeps_a_beat = image.paused_time != kNotANumber;
    if (record.keeps_a_beat) record.FindExtras()->paused_time = image.paused_time;
    record.cause = Cause();
    if (record.place == Place::Elsewhere) record.joiner_round = group.core->queues.joiner_round;
    if (record.has_extras) {
        record.FindExtras()->group = &group;
        record.FindExtras()->failure.Clear();
        record.FindExtras()->met_in_frame = image.met_in_frame;
        record.FindExtras()->borrower_number = image.borrower_number;
        if (RoutineName* name = record.FindExtras()->named.name) name->Add(record);
    } else {
        record.context = &group;
    }
    ++record.references;
    group.Append(record);
    if (image.loaded || image.borrower_number != 0) NoteRoutines(record);
}

void Reattach(OfferedWait& wait, Record& waiter, Race* holder) {
    wait.waiter = &waiter;
    if (wait.Type() == WaitType::Beat) return static_cast<BeatWait&>(wait).Attach(waiter);
    if (wait.Type() == WaitType::Event) {
        static_cast<Listener&>(wait).holder = holder;
        return static_cast<Listener&>(wait).Listen(waiter);
    }
    auto& of_channel = static_cast<ChannelWait&>(wait);
    of_channel.channel.NoteWaiter(waiter);
    of_channel.SetStage(Exchange(of_channel.stage_to_restore, ChannelWait::Stage::Waiting));
}

void ReattachWait(Record& waiter) {
    Race* const race = waiter.GetRequest().FindWait<Race>();
    if (race != nullptr) race->Reattach(waiter);
    ForEachOffer(waiter.GetRequest(), [&](OfferedWait& wait) { Reattach(wait, waiter, race); });
}

void Requeue(Core& core, Record& record) {
    if (record.place == Place::Elsewhere) {
        const bool out_of_line = record.Paused() && ChannelWait::In(record.GetRequest()) != nullptr;  // an old save
        if (!out_of_line) WaitListOf(record.GetRequest())->PushBack(record);
    } else if (IsTimer(record.place)) {
        core.queues.TimersOf(record.place).Insert(record);
    } else {
        core.queues.At(record.place).PushBack(record);
    }
}

}  // namespace

// The owners are pinned, since a destructor in a dropped coroutine may call Destroy() on one.
void Install(Core& core, const Image& image, Node<Yield>** tops, const std::function<void()>& after_drop) noexcept {
    const Runner::Call installing(core.runner, nullptr);
    for (const OwnerImage& owner : image.owners) ++owner.group->pins;
    DropAll(core);
    if (after_drop) after_drop();

    LiftTransients(core);
    static_cast<ClockState&>(core.clock) = image.clocks;
    core.clock.base_scale = image.clocks.scale;
    core.ApplyScales();
    EmptyQueues(core);
    for (Group& group : core.owners.groups) group.clock.game_at_change = group.clock.local_at_change = core.clock.game;
    const CoroutineImage* next = image.coroutines.data();
    List<Record> waiting;  // those that may wait for a race, kept until every branch is alive
    for (const OwnerImage& owner : image.owners) {
        owner.Install();
        owner.group->alive += owner.coroutines;
        owner.group->pins += owner.coroutines;
        for (size_t i = 0; i < owner.coroutines; ++i, ++next) {
            Reinstall(*next, *owner.group, Exchange<Node<Yield>*>(*tops++, nullptr));
            if (next->place == Place::Elsewhere || next->place == Place::Woken || next->record->has_extras)
                waiting.PushBack(*next->record);
        }
    }
    while (Record* record = waiting.PopFront()) ReattachWait(*record);
    for (Record* record : image.queued) Requeue(core, *record);
    PutBackTransients(core);
    SettleTransients(core);

    for (const OwnerImage& owner : image.owners) {
        if (owner.group->closed) static_cast<OwnerGroup*>(owner.group)->End(true);
        owner.group->Unpin();
    }
}

}  // namespace detail
}  // namespace movenext

#endif
