#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <map>
#include <movenext/scheduler/owners/weak_ref.hpp>
#include <movenext/scheduler/waits/channel.hpp>
#include <movenext/snapshot/image.hpp>

namespace movenext {
namespace detail {
namespace {

Behaviour* BehaviourOf(Group& group) {
    return &group != &group.core->owners.ownerless ? static_cast<OwnerGroup&>(group).behaviour : nullptr;
}

// Decides from the record alone, which saves loading the machine into the cache.
bool MayHaveAWait(const Record& record) {
    return record.has_extras || (record.place != Place::NextFrame && record.place != Place::GameTimer);
}

const Record& NamedCoroutine(const Record& record) {
    const Record* named = &record;
    while (const Branch* branch = WaitingBranchOf(*named)) named = branch->race->waiter;
    return *named;
}

void RequirePlainWait(const Record& record, Cause refusal) {
    const Request& request = record.GetRequest();
    const WaitType type = request.GetWait()->Type();
    const auto* join = request.FindWait<JoinWait>();
    const Record* const target = join != nullptr ? RecordOf(join->target) : nullptr;
    const bool for_transient = target != nullptr && target->transient && target->Alive();
    const bool plain = type != WaitType::Opaque;
    if (record.Lost() || (plain && !for_transient)) return;
    const std::string start = (refusal == Cause::CannotSave ? "cannot save " : "cannot clone ") +
                              std::string(NameOf(NamedCoroutine(record))) + ": it waits for ";
    if (for_transient) RefuseWith(refusal, start + NameOf(*target) + ", which is transient");
    RefuseWith(refusal, start + request.GetWait()->Describe().name +
                            ", which is not plain data: try in a later frame, or wait with CO_WAIT_UNTIL");
}

EventState* EventOf(const Request& request) {
    const auto* listener = request.FindWait<Listener>();
    return listener != nullptr ? listener->GetEvent() : nullptr;
}

[[noreturn]] void RefuseForNow(const Record& record, Cause refusal, const char* why) {
    RefuseWith(refusal, (refusal == Cause::CannotSave ? "cannot save " : "cannot clone ") +
                            std::string(NameOf(NamedCoroutine(record))) + ": " + why + ": try in a later frame");
}

void RequireSettled(const Record& record, Cause refusal) {
    if (record.Stopping()) RefuseForNow(record, refusal, "it is stopping, and waits in a CO_FINALLY");
    if (record.has_extras && !record.FindExtras()->notices.Empty()) {
        RefuseForNow(record, refusal, "it has yet to see the last signal of a destroyed owner");
    }
}

// True for one coroutine of each list, so that the list is read once.
bool IsFirstKept(const Record& record, const List<Record>& list) {
    const ListLink* before = record.previous;
    while (before != &list && static_cast<const Record*>(before)->transient) before = before->previous;
    return before == &list;
}

// The copies in a snapshot: the routine that is being destroyed, and those that lie inside some routine.
struct CopiedMachines : MachineSet {
    explicit CopiedMachines(const std::vector<const void*>& sorted) : MachineSet{Holds}, inner(sorted) {}
    static bool Holds(const MachineSet& set, const void* head) {
        const auto& self = static_cast<const CopiedMachines&>(set);
        return head == self.outer ||
               std::binary_search(self.inner.begin(), self.inner.end(), head, std::less<const void*>());
    }

    const void* outer = nullptr;
    const std::vector<const void*>& inner;
};

// Sorts the items that have a rank, and leaves the others at their positions.
template <class Item, class GroupOf>
void Reorder(List<Item>& list, const std::map<const Group*, size_t>& ranks, GroupOf group_of) {
    std::vector<Item*> all;
    std::map<size_t, Item*> ranked;
    for (Item& item : list) {
        all.push_back(&item);
        if (ranks.count(group_of(item)) != 0) ranked[ranks.at(group_of(item))] = &item;
    }
    list.Forget();
    auto next = ranked.begin();
    for (Item* item : all) list.PushBack(ranks.count(group_of(*item)) != 0 ? *(next++)->second : *item);
}

}  // namespace

void OrderOwners(Core& core, const Image& image) {
    std::map<const Group*, size_t> ranks;
    for (const OwnerImage& owner : image.owners) ranks.emplace(owner.group, ranks.size());
    Reorder(core.owners.groups, ranks, [](Group& group) { return &group; });
    for (List<HookLink>& hooks : core.owners.hooks) {
        Reorder(hooks, ranks, [](HookLink& link) { return &Access::Inside<Owner>(*link.behaviour); });
    }
}

OwnerImage::OwnerImage(Group& its_group) : group(&its_group), clock(its_group.clock), active(its_group.active) {
    if (group != &group->core->owners.ownerless) serial = static_cast<OwnerGroup*>(group)->serial;
    if (Behaviour* behaviour = BehaviourOf(*group)) {
        enabled = behaviour->IsEnabled();
        started = !behaviour->Link(Hook::Start).Linked();
        const auto& owner = static_cast<const OwnerGroup&>(*group);
        rewindable = owner.visit_members != nullptr;
        matters = rewindable || (owner.life != nullptr && owner.life->IsShared());
        for (const HookLink& link : behaviour->links_) matters = matters || (owner.has_hooks && link.Linked());
    }
}

void OwnerImage::Revive(OwnerGroup& owner) {
    owner.closed = false;
    owner.when_idle.Enable(false);
    if (owner.behaviour == nullptr) return;
    List<HookLink>* hooks = owner.core->owners.hooks;
    for (HookLink& link : owner.behaviour->links_) (hooks++)->PushBack(link);
}

void OwnerImage::OrderHooks(Core& core) {
    for (Group& group : core.owners.groups) {
        Behaviour* const behaviour = BehaviourOf(group);
        for (size_t hook = 0; behaviour != nullptr && hook <= static_cast<size_t>(Hook::LateUpdate); ++hook) {
            HookLink& link = behaviour->links_[hook];
            if (!link.Linked()) continue;
            link.Unlink();
            core.owners.hooks[hook].PushBack(link);
        }
    }
}

void OwnerImage::Install() const {
    group->SetClock(clock);
    group->active = active;
    Behaviour* behaviour = BehaviourOf(*group);
    if (behaviour == nullptr || group->closed) return;
    behaviour->SetEnabled(enabled);
    behaviour->Link(Hook::Start).Unlink();
    if (!started) group->core->owners.With(Hook::Start).PushBack(behaviour->Link(Hook::Start));
}

void Image::DestroyRoutines() {
    std::sort(inner_machines.begin(), inner_machines.end(), std::less<const void*>());
    CopiedMachines copies(inner_machines);
    const SkipFinallyBlocks skip_finally(knows_its_machines ? &copies : nullptr);
    for (; !coroutines.empty(); coroutines.pop_back()) {
        for (Node<Yield>*& top = coroutines.back().top; top != nullptr;) {
            copies.outer = static_cast<Head<Yield>*>(top);
            Exchange(top, top->parent)->Destroy();
        }
        DropReference(*coroutines.back().record);
    }
}

List<Record>* WaitListOf(const Request& request) {
    if (const auto* join = request.FindWait<JoinWait>()) return &RecordOf(join->target)->FindExtras()->joiners;
    if (EventState* event = EventOf(request)) return &event->waiters;
    if (auto* life = request.FindWait<Life>()) return &life->waiters;
    const ChannelWait* const wait = ChannelWait::In(request);
    return wait != nullptr ? &wait->Line() : nullptr;
}

void CaptureImage(Core& core, Image& image, Cause refusal) {
    core.RequireNext(Phase::BetweenFrames);
    image.clocks = core.clock;
    SetTimeScale(image.clocks, core.clock.base_scale);  // a held scale belongs to whatever holds it
    size_t alive = 0;
    for (const Group& group : core.owners.groups) alive += group.alive;
    image.coroutines.reserve(alive);
    image.queued.reserve(alive);
    const auto note = [&image](Record& record) {
        if (!record.transient) image.queued.push_back(&record);
    };
    const auto note_wait = [&](Record& record) {
        RequirePlainWait(record, refusal);
        List<Record>* const list = record.place == Place::Elsewhere ? WaitListOf(record.GetRequest()) : nullptr;
        if (list == nullptr || record.GetRequest().FindWait<JoinWait>() != nullptr || !IsFirstKept(record, *list))
            return;
        for (Record& waiter : *list) note(waiter);
        if (EventState* event = EventOf(record.GetRequest())) {
            image.events.emplace_back(event, NameOfOutermost(*NamedCoroutine(record).top));
        }
    };
    for (Group& group : core.owners.groups) {
        if (group.closed) continue;
        image.owners.emplace_back(group);
        for (Record* record = group.first; record != nullptr; record = record->next_in_group) {
            if (!record->Alive() || record->transient) continue;
            RequireSettled(*record, refusal);
            if (MayHaveAWait(*record) && record->GetRequest().GetWait() != nullptr) note_wait(*record);
            image.coroutines.emplace_back(*record);
            ++image.owners.back().coroutines;
            if (!record->has_extras) continue;
            for (Record& joiner : record->FindExtras()->joiners) note(joiner);
        }
    }
    for (List<Record>& queue : core.queues.waiting) {
        for (Record& record : queue) note(record);
    }
    core.queues.game_timers.ForEach(note);
    core.queues.real_timers.ForEach(note);
}

}  // namespace detail
}  // namespace movenext

#endif
