// Captures a scheduler's Image, and gives each owner its part back.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <movenext/scheduler/waits/channel.hpp>
#include <string>
#include "image.hpp"
#include "keeper.hpp"

namespace movenext {
namespace detail {
namespace {

Behaviour* BehaviourOf(Group& group) { return AsOwner(group) != nullptr ? AsOwner(group)->behaviour : nullptr; }

// Decides from the record alone, which saves loading the machine into the cache.
bool MayHaveAWait(const Record& record) {
    return record.has_extras || (record.place != Place::NextFrame && record.place != Place::GameTimer);
}

[[noreturn]] void RefuseCoroutine(const Record& record, Cause refusal, const std::string& why) {
    RefuseWith(refusal, (refusal == Cause::CannotSave ? "cannot save " : "cannot clone ") +
                            std::string(NameOf(YielderOf(record))) + ": " + why);
}

void RequirePlainWait(const Record& record, Cause refusal) {
    const Request& request = record.GetRequest();
    if (record.Lost()) return;
    const auto* join = request.FindWait<JoinWait>();
    const Record* const target = join != nullptr ? RecordOf(join->target) : nullptr;
    if (target != nullptr && target->transient && target->Alive())
        RefuseCoroutine(record, refusal, "it waits for " + std::string(NameOf(*target)) + ", which is transient");
    if (request.GetWait()->Type() != WaitType::Opaque) return;
    RefuseCoroutine(record, refusal,
                    "it waits for " + TextOf(request) +
                        ", which is not plain data: try in a later frame, or wait with CO_WAIT_UNTIL");
}

// True for only one coroutine of each list, so that the list is read once.
bool IsFirstNonTransient(const Record& record, const List<Record>& list) {
    const ListLink* before = record.previous;
    while (before != &list && static_cast<const Record*>(before)->transient) before = before->previous;
    return before == &list;
}

void NoteQueued(Record& record, Image& image) {
    if (!record.transient) image.queued.push_back(&record);
}

// What few coroutines have: a wait, joiners, or a clean-up under way.
void CaptureUncommonState(Record& record, Image& image, Cause refusal) {
    const Request& request = record.GetRequest();
    if (record.Stopping()) image.stopping.emplace(image.coroutines.size(), Ending(record));
    if (request.GetWait() != nullptr) RequirePlainWait(record, refusal);
    List<Record>* const list = record.place == Place::Elsewhere ? WaitListOf(request) : nullptr;
    if (list != nullptr && request.FindWait<JoinWait>() == nullptr && IsFirstNonTransient(record, *list)) {
        for (Record& waiter : *list) NoteQueued(waiter, image);
    }
    if (!record.has_extras) return;
    if (!record.FindExtras()->pending_unwinds.Empty())
        RefuseCoroutine(record, refusal,
                        "it has yet to see the last signal of a destroyed owner: try in a later frame");
    for (Record& joiner : record.FindExtras()->joiners) NoteQueued(joiner, image);
}

void NoteTransients(Core& core, Image& image) {
    std::vector<uint64_t> starters;
    core.ForEachTransient([&starters](const Record& record) {
        if (record.has_extras && record.FindExtras()->start_hook_serial != 0)
            starters.push_back(record.FindExtras()->start_hook_serial);
    });
    if (starters.empty()) return;
    std::sort(starters.begin(), starters.end());
    for (OwnerImage& owner : image.owners)
        owner.has_transients = std::binary_search(starters.begin(), starters.end(), owner.serial);
}

}  // namespace

OwnerImage::OwnerImage(Group& its_group) : group(&its_group), clock(its_group.clock), active(its_group.active) {
    for (const RoutineName* name = FirstName(its_group); name != nullptr; name = name->next) {
        if (name->by_game && name->registered) names.push_back(name);
    }
    const OwnerGroup* const owner = AsOwner(its_group);
    if (owner != nullptr) serial = owner->serial;
    if (Behaviour* behaviour = BehaviourOf(its_group)) {
        enabled = behaviour->IsEnabled();
        started = !behaviour->Link(Hook::Start).Linked();
        has_hooks_or_weak_refs = owner->lifetime != nullptr && owner->lifetime->References() > 1;
        for (const HookLink& link : behaviour->links_)
            has_hooks_or_weak_refs = has_hooks_or_weak_refs || (owner->class_info->has_hooks && link.Linked());
    }
}

void OwnerImage::Revive(OwnerGroup& owner) {
    owner.closed = false;
    owner.on_last_unpin.Enable(false);
    if (owner.behaviour == nullptr) return;
    Behaviour::Notified& notified = owner.behaviour->notified_;
    if (notified == Behaviour::Notified::Destroyed) notified = Behaviour::Notified::Disabled;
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

void OwnerImage::StartAgain(Behaviour& behaviour) {
    OwnerGroup& owner = Access::Inside<Owner>(behaviour);
    for (RoutineName* name = FirstName(owner); name != nullptr; name = name->next) name->registered = !name->by_game;
    const RunningCore running(*owner.core);
    behaviour.Call(*owner.core, Hook::Start);
}

bool OwnerImage::Notify() const {
    Behaviour* const behaviour = BehaviourOf(*group);
    if (behaviour == nullptr || behaviour->notified_ == Behaviour::Notified::Never) return false;
    if (!group->closed && (behaviour->notified_ == Behaviour::Notified::Enabled) == (enabled && active)) return false;
    if (group->closed) Keeper::Of(*AsOwner(*group)).Revive();
    group->active = active;
    behaviour->SetEnabled(enabled);
    return true;
}

void OwnerImage::Install() const {
    group->SetClock(clock);
    group->active = active;
    auto next = names.begin();
    for (RoutineName* name = FirstName(*group); name != nullptr; name = name->next) {
        const bool had_it = next != names.end() && *next == name;
        name->registered = !name->by_game || had_it;
        if (had_it) ++next;
    }
    Behaviour* behaviour = BehaviourOf(*group);
    if (behaviour == nullptr) return;
    behaviour->enabled_ = enabled;
    behaviour->Link(Hook::Start).Unlink();
    if (!started) group->core->owners.HooksFor(Hook::Start).PushBack(behaviour->Link(Hook::Start));
}

Ending::Ending(const Record& record) : status(record.GetStatus()), cause(record.cause) {
    if (record.has_extras) failure = record.FindExtras()->failure;
}

void Ending::GiveTo(Record& record) const {
    record.outcome = static_cast<uint8_t>(status) & 7U;
    record.cause = cause;
    if (record.has_extras) record.FindExtras()->failure = failure;
}

List<Record>* WaitListOf(const Request& request) {
    if (const auto* join = request.FindWait<JoinWait>()) return &RecordOf(join->target)->FindExtras()->joiners;
    if (const auto* listener = request.FindWait<Listener>()) return &listener->GetEvent()->waiters;
    if (auto* lifetime = request.FindWait<Lifetime>()) return &lifetime->waiters;
    const ChannelWait* const wait = ChannelWait::In(request);
    return wait != nullptr ? &wait->WaitQueue() : nullptr;
}

void CaptureImage(Core& core, Image& image, Cause refusal) {
    core.RequireNext(Phase::BetweenFrames);
    image.clocks = core.clock;
    SetTimeScale(image.clocks, core.clock.GameScale());  // a held scale belongs to whatever holds it
    size_t alive = 0;
    for (const Group& group : core.owners.groups) alive += group.alive;
    image.coroutines.reserve(alive);
    image.queued.reserve(alive);
    image.owners.reserve(core.owners.index.count + 1);
    for (Group& group : core.owners.groups) {
        if (group.closed) continue;
        image.owners.emplace_back(group);
        const size_t before = image.coroutines.size();
        for (Record* record = group.first; record != nullptr; record = record->next_in_group) {
            if (!record->Alive() || record->transient) continue;
            if (MayHaveAWait(*record) || record->flags != 0) CaptureUncommonState(*record, image, refusal);
            image.coroutines.emplace_back(*record);
        }
        image.owners.back().coroutines = image.coroutines.size() - before;
    }
    const auto note = [&image](Record& record) { NoteQueued(record, image); };
    for (List<Record>& queue : core.queues.waiting) {
        for (Record& record : queue) note(record);
    }
    core.queues.game_timers.ForEach(note);
    core.queues.real_timers.ForEach(note);
    NoteTransients(core, image);
}

}  // namespace detail
}  // namespace movenext

#endif
