// Replaces the running game: drops its coroutines, ends and revives owners, and installs the new coroutines.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/waits/periodic.hpp>
#include "installation.hpp"

namespace movenext {
namespace detail {
namespace {

// A job that releases the owners when it runs, or is dropped with the scheduler.
struct ReleaseHolds {
    void operator()() { holds.clear(); }
    std::vector<OwnerHold> holds;
};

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

// Ends every coroutine that is not transient, and gives their routines as one stack, the later routines on top.
Node<Yield>* DetachAll(Core& core) {
    Transients::DequeueAll(core);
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
                    core.runner.CleanUpLater(record.FindExtras()->pending_unwinds);
                }
                Push(routines, Exchange<Node<Yield>*>(record.top, nullptr));
            }
            DropReference(record);
        }
        group.ended = 0;
        group.pins -= Exchange(group.alive, kept) - kept;
    }
    EmptyQueues(core);
    Transients::EnqueueAll(core);
    return routines;
}

constexpr int kMaxRounds = 16;

// A hook may enable or disable other objects, so this goes on until no hook is called. True if any hook was called.
bool NotifyAll(Core& core, const Image& image) {
    int rounds = 0;
    for (; core.owners.notify && rounds < kMaxRounds; ++rounds) {
        bool any = false;
        for (const OwnerImage& owner : image.owners) any = owner.Notify() || any;
        if (!any) break;
    }
    return rounds != 0;
}

// Destroys the routines without running their finally blocks. Their destructors find a scheduler in working order, and
// what they start is dropped in turn. If that does not come to an end, starts are refused.
void DropAll(Core& core) {
    const SkipFinallyBlocks skip_finally;
    int rounds = 0;
    while (Node<Yield>* routines = DetachAll(core)) {
        core.runner.closing = ++rounds >= kMaxRounds;
        DestroyStack(routines);
        core.runner.closing = false;
    }
}

MOVENEXT_DETAIL_INLINE void Reinstall(const CoroutineImage& image, Group& group, Node<Yield>* top) {
    Record& record = *image.record;
    record.top = top;
    record.deadline = image.deadline;
    record.place = image.place;
    record.flags = image.flags;
    record.outcome = static_cast<uint8_t>(record.Ending() ? CoroutineStatus::Stopped : CoroutineStatus::Running) & 7U;
    record.has_periodic = image.paused_time != kNotANumber;
    record.cause = Cause();
    if (record.place == Place::Elsewhere) record.joiner_round = group.core->queues.joiner_round;
    if (MOVENEXT_DETAIL_UNLIKELY(record.has_extras)) {
        RecordExtras& extras = *record.FindExtras();
        if (record.has_periodic) extras.paused_time = image.paused_time;
        extras.group = &group;
        extras.failure.Clear();
        extras.condition_resume_frame = image.resumed_by_condition ? ConditionFrame(*group.core) : 0;
        extras.borrower_number = image.borrower_number;
        if (extras.named.name != nullptr) extras.named.name->Add(record);
    } else {
        record.context = &group;
    }
    ++record.references;
    group.Append(record);
}

void Reattach(OfferedWait& wait, Record& waiter, Race* holder) {
    wait.waiter = &waiter;
    waiter.GetCore().NoteWait(wait);
    if (wait.Type() == WaitType::Beat) return static_cast<BeatWait&>(wait).Attach(waiter);
    if (wait.Type() != WaitType::Event) return static_cast<ChannelWait&>(wait).channel.NoteWait(waiter);
    static_cast<Listener&>(wait).holder = holder;
    static_cast<Listener&>(wait).Listen(waiter);
}

void ReattachWait(Record& waiter) {
    Race* const race = waiter.GetRequest().FindWait<Race>();
    if (race != nullptr) race->Reattach(waiter);
    ForEachOffer(waiter.GetRequest(), [&](OfferedWait& wait) { Reattach(wait, waiter, race); });
}

void Requeue(Core& core, Record& record) {
    if (record.place == Place::Elsewhere) {
        // Only an old save queues a paused channel waiter.
        const bool is_dequeued = record.Paused() && ChannelWait::In(record.GetRequest()) != nullptr;
        if (!is_dequeued) WaitListOf(record.GetRequest())->PushBack(record);
    } else if (IsTimer(record.place)) {
        core.queues.TimersOf(record.place).Insert(record);
    } else {
        core.queues.At(record.place).PushBack(record);
    }
}

// Swaps the items: `contents` is left with the channel's old items.
void Install(ChannelContents& contents) {
    ChannelState& channel = *contents.channel;
    List<Item> old;
    channel.items.MoveAllBefore(old);
    contents.items.MoveAllBefore(channel.items);
    old.MoveAllBefore(contents.items);
    channel.size = channel.items.Count();
    channel.closed = contents.closed || channel.handles == 0;
}

}  // namespace

Behaviour* CreatedAfter(Core& core, uint64_t serial) {
    for (ListLink* link = core.owners.groups.previous; link != &core.owners.ownerless; link = link->previous) {
        auto& owner = *static_cast<OwnerGroup*>(static_cast<Group*>(link));
        if (owner.serial <= serial) break;
        if (!owner.closed && owner.behaviour != nullptr) return owner.behaviour;
    }
    return nullptr;
}

Installation::~Installation() {
    const SkipFinallyBlocks skip_finally;
    for (auto top = tops.rbegin(); top != tops.rend(); ++top) DestroyStack(*top);
    channels.clear();
    for (const OwnerHold& each : kept_) each->in_image = nullptr;
}

void Installation::Prepare(Image& image, const std::function<bool(const OwnerGroup&)>& is_state, bool is_loaded) {
    is_loaded_ = is_loaded;
    kept_.reserve(image.owners.size());
    for (const OwnerImage& each : image.owners) {
        if (each.serial == 0) continue;
        kept_.emplace_back(*AsOwner(*each.group));
        kept_.back()->in_image = this;
        PruneBorrowers(*kept_.back()->owner);
    }
    ChooseEnding(is_state);

    std::vector<uint64_t> serials;
    serials.reserve(ending_.size());
    for (const WeakRef<Behaviour>& each : ending_) serials.push_back(Access::Inside<Owner>(*each).serial);
    transients_.Prepare(core, image, journal, serials);

    size_t next = 0;
    for (const OwnerImage& owner : image.owners) {
        Behaviour* const starter =
            owner.has_transients && owner.serial != 0 ? AsOwner(*owner.group)->behaviour : nullptr;
        if (starter != nullptr && !transients_.AnyStartedBy(owner.serial)) to_start_again.emplace_back(starter);
        for (const size_t end = next + owner.coroutines; next < end; ++next) {
            CoroutineImage& each = image.coroutines[next];
            if (is_loaded || each.borrower_number != 0)
                ReserveTies(*each.record, *owner.group, tops[next], each.borrower_number);
        }
    }
    if (is_loaded) OrderOwners(image);
}

// A program may still destroy a Behaviour by hand that is no state object, so such a Behaviour is deleted only in the
// next frame.
void Installation::ChooseEnding(const std::function<bool(const OwnerGroup&)>& is_state) {
    ReleaseHolds later;
    for (Group& group : core.owners.groups) {
        OwnerGroup* const owner = AsOwner(group);
        if (owner == nullptr || owner->closed || owner->behaviour == nullptr) continue;
        if (owner->keeper && Keeper::Of(*owner).in_image == this) continue;
        const bool at_once = is_state(*owner);
        if (!at_once && !owner->made_by_game) continue;
        ending_.emplace_back(owner->behaviour);
        if (!at_once) later.holds.emplace_back(*owner);
    }
    if (later.holds.empty()) return;
    core.inbox.Get();
    delete_later_.Reset(&NewJob(std::move(later)));
}

// Owners that were created anew get the image's order, which is that of their hooks. The others keep their positions.
void Installation::OrderOwners(const Image& image) const {
    std::vector<Group*> all;
    for (Group& group : core.owners.groups) all.push_back(&group);
    auto next = image.owners.begin();
    core.owners.groups.Forget();
    for (Group* group : all) {
        const OwnerGroup* const owner = AsOwner(*group);
        const bool ranked = owner == nullptr || (owner->keeper && Keeper::Of(*AsOwner(*group)).in_image == this);
        core.owners.groups.PushBack(ranked ? *(next++)->group : *group);
    }
}

// What the old game's destructors and hooks do, such as lowering a count, happens to the old values. True if a hook was
// called.
bool Installation::EndOldGame(const Image& image) {
    const uint64_t serial = SharedRuntime().last_serial;
    transients_.Redirect();
    journal.ShowOld();
    transients_.StopObsolete();
    DropAll(core);
    for (const WeakRef<Behaviour>& each : ending_) {
        if (!each) continue;
        OwnerGroup& owner = Access::Inside<Owner>(*each);
        if (owner.keeper) Keeper::Of(owner).ended_by_restore = true;
        each->Destroy();
    }
    const bool notified = NotifyAll(core, image);
    while (Behaviour* const created = CreatedAfter(core, serial)) created->Destroy();
    if (SharedRuntime().last_serial != serial || !ending_.empty() || notified) DropAll(core);
    journal.ShowNew();
    journal.Commit();
    if (delete_later_) core.inbox.Find()->Send(*delete_later_.Take());
    return notified;
}

void Installation::InstallCoroutines(const Image& image) {
    size_t next = 0;
    List<Record> waiting;  // coroutines that may wait for a race, kept until every branch is alive
    for (const OwnerImage& owner : image.owners) {
        owner.Install();
        owner.group->alive += owner.coroutines;
        owner.group->pins += owner.coroutines;
        for (const size_t end = next + owner.coroutines; next < end; ++next) {
            const CoroutineImage& each = image.coroutines[next];
            Reinstall(each, *owner.group, tops[next]);
            if (each.place == Place::Elsewhere || each.place == Place::Woken || each.record->has_extras)
                waiting.PushBack(*each.record);
        }
    }
    tops.clear();
    for (const auto& each : image.stopping) each.second.GiveTo(*image.coroutines[each.first].record);
    for (const auto& each : stages) each.first->SetStage(each.second);
    while (Record* record = waiting.PopFront()) {
        if (record->has_extras && record->FindExtras()->borrower_number != 0) NoteRoutines(*record);
        ReattachWait(*record);
    }
    for (Record* record : image.queued) Requeue(core, *record);
}

// The owners are pinned, since a destructor in a dropped coroutine may call Destroy() on one.
void Installation::Commit(const Image& image) noexcept {
    const Runner::Call installing(core.runner, nullptr);
    for (const OwnerImage& owner : image.owners) ++owner.group->pins;

    bool reordered = EndOldGame(image) || is_loaded_;
    for (const OwnerHold& each : kept_) {
        reordered = reordered || each->owner->closed;
        if (each->owner->closed) each->Revive();
    }
    if (reordered) OwnerImage::OrderHooks(core);
    for (ChannelContents& each : channels) Install(each);
    for (ChannelHandle* each : new_channel_handles) each->RegisterAddress();

    Transients::DequeueAll(core);
    Clock& clock = core.clock;
    static_cast<ClockState&>(clock) = image.clocks;
    (clock.scale_setter.IsDone() ? clock.base_scale : clock.game_scale) = image.clocks.scale;
    for (HeldScale* held : held_scales) clock.Hold(*held);
    core.ApplyScales();
    EmptyQueues(core);
    for (Group& group : core.owners.groups) group.clock.game_at_change = group.clock.local_at_change = clock.game;
    InstallCoroutines(image);
    Transients::EnqueueAll(core);
    Transients::Revalidate(core);
    for (const OwnerImage& owner : image.owners) owner.group->Unpin();
}

}  // namespace detail
}  // namespace movenext

#endif
