// Taking a Snapshot and restoring it.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/snapshot/snapshot.hpp>
#include "game_copy.hpp"

namespace movenext {
namespace detail {
namespace {

// Copies one of the scheduler's own routines, or gives null for any other. What a GracefulStop holds goes on the tape.
MOVENEXT_DETAIL_NOINLINE Node<Yield>* CopyOwnRoutine(Node<Yield>& node) {
    const bool is_graceful = GracefulStop::In(node) != nullptr;
    if (!is_graceful && !IsWaitingBranch(node)) return nullptr;
    Node<Yield>* const copy = NotNull(is_graceful ? New<GracefulStop>() : NewWaitingBranch(nullptr));
    copy->state = node.state;
    Access::Inside(copy->current.value).CopyFrom(Access::Inside(node.current.value));
    return copy;
}

MOVENEXT_DETAIL_INLINE void CopyRoutines(Node<Yield>* top, Node<Yield>*& copy, Cloner& cloner) {
    if (MOVENEXT_DETAIL_UNLIKELY(!cloner.JustCloned(*top))) copy = CopyOwnRoutine(*top);
    if (copy == nullptr) cloner.CloneStack(top, copy);
}

void TransferWait(Archive& archive, Node<Yield>& top, const CoroutineImage& image) {
    if (GracefulStop* const stop = GracefulStop::In(top)) Transfer(archive, *stop);
    Transfer(archive, Access::Inside(top.current.value), image);
}

}  // namespace

GameCopy::~GameCopy() {
    state_.DropRegions();
    const SkipFinallyBlocks skip_finally(SkipsFinallyBlocks() || !complete_);
    for (auto top = tops_.rbegin(); top != tops_.rend(); ++top) DestroyStack(*top);
}

void GameCopy::Take(Core& core, Roots roots) {
    roots_ = std::move(roots);
    CaptureImage(core, image_, Cause::CannotClone);
    image_.serial = SharedRuntime().last_serial;
    StateCopy::Capture cloner(state_, roots_.subclasses);
    cloner.Reserve(image_.coroutines.size());
    CopyOwners(core, cloner);
    tops_.resize(image_.coroutines.size());
    for (size_t i = 0; i < tops_.size(); ++i) {
        Node<Yield>* const top = image_.coroutines[i].record->top;
        CopyRoutines(top, tops_[i], cloner);
        if (MOVENEXT_DETAIL_UNLIKELY(Access::Inside(top->current.value).GetKind() == Kind::OwnedWait))
            waiting_.push_back(i);
    }
    cloner.CopyPending();
    CopyWaits(core, cloner);
    cloner.CopyPending();
    cloner.End();
    NoteNeededOwners(cloner);
    complete_ = true;
    place_.Enter(core, image_);
}

// An owner is kept for the snapshot if any of the state lies in it.
void GameCopy::CopyOwners(Core& core, StateCopy::Capture& cloner) {
    owners_.reserve(image_.owners.size());
    for (OwnerImage& each : image_.owners) {
        OwnerGroup* const owner = AsOwner(*each.group);
        if (owner == nullptr) continue;
        owners_.push_back({OwnerHold(*owner), nullptr});
        if (cloner.Add(*owner) || roots_.ManagesLifetimeOf(*owner)) owners_.back().hold->is_state = true;
    }
    for (const Root& root : roots_.variables) {
        OwnerGroup* owner = core.owners.index.Around(reinterpret_cast<uintptr_t>(root.address), 1);
        for (; owner != nullptr; owner = owner->links.enclosing) Keeper::Of(*owner).is_state = true;
        cloner.Add(root);
    }
}

void GameCopy::CopyWaits(Core& core, StateCopy::Capture& cloner) {
    TapeArchive recorder(tape_, core, cloner);
    for (const size_t index : waiting_) {
        const CoroutineImage& each = image_.coroutines[index];
        cloner.field = {[]() -> Origin { return {"the wait of a routine", nullptr}; }, NameOf(YielderOf(*each.record))};
        TransferWait(recorder, *each.record->top, each);
        ForEachOffer(each.record->GetRequest(), [&core](OfferedWait& wait) { Keeper::NoteWait(core, wait); });
    }
    cloner.field = {[]() -> Origin { return {"a Channel", nullptr}; }, nullptr};
    for (ChannelState& channel : core.channels) {
        if (channel.handles != 0) cloner.UseChannel(channel);
    }
}

// A restore cannot recreate a deleted owner, so this notes which owners the coroutines need.
void GameCopy::NoteNeededOwners(const Cloner& cloner) {
    std::vector<const Cloner::Link*> links;  // by target; filled for the first owner that has no coroutine
    const auto address = [](const Cloner::Link* link) { return reinterpret_cast<uintptr_t>(link->target); };
    size_t first = image_.owners.front().coroutines;
    for (size_t i = 0; i < owners_.size(); first += image_.owners[++i].coroutines) {
        OwnerNote& note = owners_[i];
        if (image_.owners[i + 1].coroutines != 0) note.needed_by = NameOfOutermost(*tops_[first]);
        if (note.needed_by != nullptr || note.hold->is_state) continue;
        if (links.empty()) {
            for (const Cloner::Link& link : cloner.Links()) {
                if (links.empty() || links.back()->target != link.target) links.push_back(&link);
            }
            std::sort(links.begin(), links.end(),
                      [&](const Cloner::Link* a, const Cloner::Link* b) { return address(a) < address(b); });
        }
        const Extent object = ExtentOf(note.hold->owner->object, note.hold->owner->object_size);
        const auto before = [&](const Cloner::Link* link) { return address(link) < object.begin; };
        const auto link = std::partition_point(links.begin(), links.end(), before);
        if (link != links.end() && object.Holds((*link)->target)) note.needed_by = (*link)->field.origin().name;
    }
}

// Refuses if a needed owner has been deleted, and removes the other deleted owners from the image.
void GameCopy::RequireOwners() {
    bool any_gone = false;
    for (size_t i = 0; i < owners_.size(); ++i) {
        const OwnerNote& note = owners_[i];
        if (note.hold->owner != nullptr) continue;
        any_gone = true;
        if (note.hold->is_state)
            Refuse(Cause::CannotRestore,
                   "cannot restore: a Behaviour that holds state has been deleted outright, and not by Destroy()");
        if (note.needed_by != nullptr) {
            const std::string which =
                image_.owners[i + 1].coroutines != 0 ? ": its owner" : ": an owner that it refers to";
            RefuseWith(Cause::CannotRestore, "cannot restore " + (note.needed_by + which) + " has been destroyed");
        }
        if (!image_.owners[i + 1].has_hooks_or_weak_refs) continue;
        Refuse(Cause::CannotRestore,
               "cannot restore: a Behaviour that had hooks or weak references has been destroyed: give it a "
               "Members(keep), or use SetActive(false)");
    }
    if (!any_gone) return;
    std::vector<OwnerNote> left;
    left.reserve(owners_.size());
    for (size_t i = 0; i < owners_.size(); ++i) {
        if (owners_[i].hold->owner == nullptr) continue;
        left.push_back(std::move(owners_[i]));
        std::swap(image_.owners[left.size()], image_.owners[i + 1]);
    }
    image_.owners.resize(left.size() + 1);
    owners_.swap(left);
}

// The members go back first, since a CO_FOREACH over one finds its place again when its routine is copied.
void GameCopy::Restore(Core& core) {
    if (!place_.IsOf(core)) Refuse(Cause::CannotRestore, "the snapshot is of another scheduler");
    RequireOwners();
    std::vector<WeakRef<Behaviour>> to_start_again;
    {
        Installation installation(core);
        StateCopy::Restore cloner(state_, installation);
        if (!cloner.self_contained) cloner.Reserve(tops_.size());
        cloner.ReplaceMembers();
        installation.tops.resize(tops_.size());
        for (size_t i = 0; i < tops_.size(); ++i) CopyRoutines(tops_[i], installation.tops[i], cloner);
        cloner.CopyPending();
        cloner.PrepareChannels();
        TapeArchive player(tape_, installation, cloner);
        cloner.CopyPending();
        cloner.Finish();
        for (const size_t index : waiting_) TransferWait(player, *installation.tops[index], image_.coroutines[index]);
        installation.Prepare(
            image_, [this](const OwnerGroup& owner) { return roots_.ManagesLifetimeOf(owner); }, false);
        installation.Commit(image_);
        place_.Return();
        to_start_again.swap(installation.to_start_again);
    }
    BeginTransientsAgain(core, [this] { return roots_; }, to_start_again);
}

void BeginTransientsAgain(Core& core, const std::function<Roots()>& roots,
                          const std::vector<WeakRef<Behaviour>>& owners) noexcept {
    if (owners.empty()) return;
    PendingError error;
    error.Attempt([&] {
        GameCopy before;
        before.Take(core, roots());
        for (const WeakRef<Behaviour>& each : owners) {
            if (each) OwnerImage::StartAgain(*each);
        }
        before.Restore(core);
    });
    if (error.Any()) core.runner.Report("Start", error);
}

}  // namespace detail

Snapshot::Snapshot(Scheduler& scheduler, detail::ContainerSettings /*settings*/)
    : inside_(std::make_shared<detail::GameCopy>()) {
    inside_->Take(detail::Access::Inside(scheduler), {});
}

void Snapshot::Restore(Scheduler& scheduler) const {
    const std::shared_ptr<detail::GameCopy> copy = inside_;
    detail::Core& core = detail::Access::Inside(scheduler);
    core.RequireNext(Phase::BetweenFrames);
    if (copy == nullptr) detail::Refuse(Cause::CannotRestore, "the snapshot has been moved from");
    copy->Restore(core);
}

}  // namespace movenext

#endif
