#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/waits/periodic.hpp>
#include <movenext/snapshot/history.hpp>
#include <movenext/snapshot/objects.hpp>
#include <movenext/snapshot/snapshot.hpp>

namespace movenext {
namespace detail {
namespace {

Request CopyChannelWait(const ChannelWait& wait, Cloner& cloner) {
    ChannelWait* const copy =
        wait.sends ? static_cast<ChannelWait*>(NotNull(New<SendWait>(wait.channel, nullptr, wait.variable, wait.flag)))
                   : NotNull(New<ReceiveWait>(wait.channel, wait.variable, wait.flag));
    Request request = Request::Owning(copy);
    const ChannelItem* const item = wait.sends ? static_cast<const SendWait&>(wait).item : nullptr;
    if (item != nullptr) static_cast<SendWait*>(copy)->item = CopyOfItem(wait.channel, *item);
    copy->stage_to_restore = cloner.purpose == Cloner::Purpose::Snapshot ? wait.stage : wait.stage_to_restore;
    cloner.Follow(RawAddressOf(copy->variable));
    cloner.Follow(RawAddressOf(copy->flag));
    return request;
}

Request CopyListener(Listener& listener, Cloner& cloner) {
    Listener* const copy = NotNull(New<Listener>(listener.GetEvent(), listener.destination));
    Request request = Request::Owning(copy);
    copy->stage = listener.stage;
    for (const Raised& raised : listener.raises) {
        Raised* const its_copy = NotNull(raised.Copy());
        its_copy->order = raised.order;
        copy->raises.PushBack(*its_copy);
        ++copy->count;
    }
    cloner.Follow(RawAddressOf(copy->destination));
    return request;
}

Request CopyOffer(OfferedWait& wait, Cloner& cloner) {
    if (wait.Type() == WaitType::Event) return CopyListener(static_cast<Listener&>(wait), cloner);
    if (wait.Type() != WaitType::Beat) return CopyChannelWait(static_cast<const ChannelWait&>(wait), cloner);
    const auto& beat = static_cast<const BeatWait&>(wait);
    const bool is_gone = cloner.purpose == Cloner::Purpose::Snapshot && !beat.watcher.IsAlive();
    BeatWait* const copy = NotNull(New<BeatWait>(is_gone ? nullptr : beat.periodic, beat.due));
    Request request = Request::Owning(copy);
    cloner.Follow(RawAddressOf(copy->periodic));
    return request;
}

Request CopyRace(const Race& race, Cloner& cloner) {
    Race& copy = *NotNull(Race::Make(race.kind, static_cast<size_t>(race.end() - race.begin())));
    Request request = Request::Owning(&copy);
    Branch* counterpart = copy.begin();
    for (const Branch& branch : race) {
        if (&branch == race.deciding_branch) copy.deciding_branch = counterpart;
        counterpart->coroutine = branch.coroutine;
        counterpart->finished = branch.finished;
        counterpart++->joined = branch.joined;
    }
    for (OfferedWait& held : const_cast<Race&>(race).held) copy.Hold(*CopyOffer(held, cloner).GetWait()->AsOffer());
    copy.over = race.over;
    copy.outcome = race.outcome;
    cloner.Follow(RawAddressOf(copy.outcome));
    return request;
}

// A wait for a coroutine or for an owner's end never changes, so it is shared. One that is not plain data is here only
// if it has lost a race, and is left out.
Request CopyWait(const Request& request, Cloner& cloner) {
    if (const auto* race = request.FindWait<Race>()) return CopyRace(*race, cloner);
    if (const auto* frames = request.FindWait<FramesWait>())
        return Request::Owning(NotNull(New<FramesWait>(frames->left)));
    if (OfferedWait* const offer = request.GetWait()->AsOffer()) return CopyOffer(*offer, cloner);
    return request.GetWait()->Type() != WaitType::Opaque ? request.Share() : Request();
}

Node<Yield>* CopyWaitingBranch(Node<Yield>& branch) {
    Node<Yield>* copy = NotNull(NewWaitingBranch(nullptr));
    copy->state = branch.state;
    Access::Inside(copy->current.value).CopyFrom(Access::Inside(branch.current.value));
    return copy;
}

MOVENEXT_DETAIL_INLINE void CopyRoutines(Node<Yield>* top, Node<Yield>*& copy, Cloner& cloner) {
    if (MOVENEXT_DETAIL_UNLIKELY(!cloner.JustCloned(*top) && IsWaitingBranch(*top))) {
        copy = CopyWaitingBranch(*top);
    } else {
        cloner.CloneOuterStack(top, copy);
    }
    const Request& request = Access::Inside(top->current.value);
    if (MOVENEXT_DETAIL_UNLIKELY(request.GetKind() == Kind::OwnedWait)) {
        cloner.field = {top->descriptor->origin, "Into()"};
        Access::Inside(copy->current.value) = CopyWait(request, cloner);
    }
}

// A restore cannot recreate a destroyed owner, so this notes which owners the coroutines need.
void NoteNeededOwners(Image& image, const Cloner& cloner) {
    std::vector<const Cloner::Link*> links;  // by target; filled for the first owner that has no coroutine
    const auto address = [](const Cloner::Link* link) { return reinterpret_cast<uintptr_t>(link->target); };
    const CoroutineImage* first = image.coroutines.data();
    for (OwnerImage& owner : image.owners) {
        if (owner.coroutines != 0) owner.needed_by = NameOfOutermost(*first->top);
        first += owner.coroutines;
        if (owner.coroutines != 0 || owner.serial == 0 || owner.rewindable) continue;
        if (links.empty()) {
            for (const Cloner::Link& link : cloner.Links()) {
                if (links.empty() || links.back()->target != link.target) links.push_back(&link);
            }
            std::sort(links.begin(), links.end(),
                      [&](const Cloner::Link* a, const Cloner::Link* b) { return address(a) < address(b); });
        }
        const auto& group = static_cast<const OwnerGroup&>(*owner.group);
        const Extent object = ExtentOf(group.object, group.object_size);
        const auto before = [&](const Cloner::Link* link) { return address(link) < object.begin; };
        const auto link = std::partition_point(links.begin(), links.end(), before);
        if (link != links.end() && object.Holds((*link)->target)) owner.needed_by = (*link)->field.origin().name;
    }
}

// Refuses if a needed owner has been destroyed, and removes the other destroyed owners from the image.
void RequireOwners(Core& core, Image& image) {
    std::vector<uint64_t> alive;
    for (Group& group : core.owners.groups) {
        const auto* owner = &group != &core.owners.ownerless ? static_cast<OwnerGroup*>(&group) : nullptr;
        if (!group.closed || (owner->life != nullptr && owner->life->snapshots != 0))
            alive.push_back(owner != nullptr ? owner->serial : 0);
    }
    std::sort(alive.begin(), alive.end());
    const auto gone = [&](const OwnerImage& owner) {
        return !std::binary_search(alive.begin(), alive.end(), owner.serial);
    };
    for (const OwnerImage& owner : image.owners) {
        if ((owner.needed_by == nullptr && !owner.matters) || !gone(owner)) continue;
        if (owner.needed_by == nullptr) {
            Refuse(Cause::CannotRestore,
                   owner.rewindable
                       ? "cannot restore: a Rewindable has been deleted outright, and not by Destroy()"
                       : "cannot restore: a Behaviour that had hooks or weak references has been destroyed: "
                         "derive it from Rewindable, or use SetActive(false)");
        }
        const std::string which = owner.coroutines != 0 ? ": its owner" : ": an owner that it refers to";
        RefuseWith(Cause::CannotRestore, "cannot restore " + (owner.needed_by + which) + " has been destroyed");
    }
    image.owners.erase(std::remove_if(image.owners.begin(), image.owners.end(), gone), image.owners.end());
}

// Puts the members back as they were, unless the restore goes through.
class MembersOnTrial {
public:
    MembersOnTrial(Core& core, const ObjectImages& objects) : before_(objects.CopyMembersNow(core)) {}
    MembersOnTrial(const MembersOnTrial&) = delete;
    MembersOnTrial& operator=(const MembersOnTrial&) = delete;
    ~MembersOnTrial() {
        if (!kept) before_.Assign();
    }

    bool kept = false;

private:
    VariableCopies before_;
};

struct Tops {
    ~Tops() {
        const SkipFinallyBlocks skip_finally;
        for (auto top = each.rbegin(); top != each.rend(); ++top) DestroyStack(*top);
    }
    std::vector<Node<Yield>*> each;
};

}  // namespace
}  // namespace detail

struct Snapshot::Inside {
    detail::ObjectImages objects;  // first, so that they outlive the copies of their routines
    detail::ChannelImages channels;
    detail::EventWatch events;
    detail::Image image;
    bool self_contained = false;
    std::vector<const void*> elements;  // of each foreach over a range
    detail::PlaceInHistory place;
};

Snapshot::Snapshot(Scheduler& scheduler) : inside_(std::make_shared<Inside>()) {
    detail::Core& core = detail::Access::Inside(scheduler);
    detail::CaptureImage(core, inside_->image, Cause::CannotClone);
    inside_->objects.Capture(core, inside_->image);
    detail::Cloner cloner(detail::Cloner::Purpose::Snapshot);
    cloner.scheduler = &core;
    cloner.Reserve(inside_->image.coroutines.size());
    for (detail::CoroutineImage& each : inside_->image.coroutines)
        detail::CopyRoutines(each.record->top, each.top, cloner);
    for (const auto& event : inside_->image.events) {
        cloner.field = {[]() -> detail::Origin { return {"a wait", nullptr}; }, "its event"};
        cloner.RequireOutside(event.first);
    }
    inside_->self_contained = cloner.Finish();
    inside_->image.inner_machines = std::move(cloner.inner_copies);
    inside_->image.knows_its_machines = true;
    for (const detail::Cloner::RangeLoop& loop : cloner.loops) inside_->elements.push_back(loop.copied_element);
    detail::NoteNeededOwners(inside_->image, cloner);
    inside_->events.Capture(inside_->image);
    inside_->channels.Capture(core, inside_->image);
    inside_->place.Enter(core, inside_->image);
}

Snapshot::Snapshot(Snapshot&&) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&&) noexcept = default;
Snapshot::~Snapshot() = default;

void Snapshot::Restore(Scheduler& scheduler) const {
    const std::shared_ptr<Inside> inside = inside_;
    detail::Core& core = detail::Access::Inside(scheduler);
    core.RequireNext(Phase::BetweenFrames);
    if (inside == nullptr || !inside->place.IsOf(core)) {
        detail::Refuse(Cause::CannotRestore, "the snapshot is of another scheduler, or has been moved from");
    }
    detail::Image& image = inside->image;
    detail::RequireOwners(core, image);
    inside->events.RequireAll();

    // The members go back first, since a CO_FOREACH over one finds its place again when its routine is copied.
    detail::MembersOnTrial members(core, inside->objects);
    inside->objects.AssignMembers();

    detail::Tops tops;
    tops.each.resize(image.coroutines.size());
    detail::Cloner cloner(detail::Cloner::Purpose::Restore);
    if (!inside->self_contained) cloner.Reserve(image.coroutines.size());
    cloner.saved_elements = inside->elements.data();
    cloner.self_contained = inside->self_contained;
    for (detail::size_t i = 0; i < tops.each.size(); ++i)
        detail::CopyRoutines(image.coroutines[i].top, tops.each[i], cloner);
    cloner.Finish();

    detail::ChannelImages channels = inside->channels.Prepare(core);
    const std::function<void()> after_drop = [&] {
        inside->objects.Revive(core);
        channels.Install();
    };

    members.kept = true;
    detail::Install(core, image, tops.each.data(), after_drop);
    inside->place.Return();
    inside->objects.DestroyOthers(core);
}

}  // namespace movenext

#endif
