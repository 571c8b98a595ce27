#include <movenext/detail/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <map>
#include <movenext/detail/scheduler/image.hpp>
#include <movenext/detail/scheduler/race.hpp>
#include <movenext/snapshot.hpp>

namespace movenext {
namespace detail {
namespace {

Request CopyRace(const Race& race, Cloner& cloner) {
    WaitPointer<Race> pointer(NotNull(Race::Make(race.kind, static_cast<size_t>(race.end() - race.begin()))));
    Race& copy = *pointer.Get();
    Branch* twin = copy.begin();
    for (const Branch& branch : race) {
        if (&branch == race.decider) copy.decider = twin;
        twin->coroutine = branch.coroutine;
        twin++->joined = branch.joined;
    }
    copy.over = race.over;
    copy.outcome = race.outcome;
    cloner.Follow(PlaceOf(copy.outcome));
    return Request::Owning(pointer.Take());
}

// A join never changes once it has begun, so it is shared.
Request CopyWait(const Request& request, Cloner& cloner) {
    if (const auto* race = request.FindWait<Race>()) return CopyRace(*race, cloner);
    if (const auto* frames = request.FindWait<FramesWait>())
        return Request::Owning(NotNull(NewWait<FramesWait>(frames->left)));
    request.GetWait()->Retain();
    return Request::Owning(request.GetWait());
}

Node<Yield>* CopyWaitingBranch(Node<Yield>& branch) {
    Node<Yield>* copy = NotNull(NewWaitingBranch(nullptr));
    copy->state = branch.state;
    Access::Inside(copy->current.value).CopyFrom(Access::Inside(branch.current.value));
    return copy;
}

MOVENEXT_DETAIL_INLINE void CopyRoutines(Node<Yield>* top, Node<Yield>*& copy, Cloner& cloner) {
    if (MOVENEXT_DETAIL_UNLIKELY(top->table->find == nullptr) && IsWaitingBranch(*top)) {
        copy = CopyWaitingBranch(*top);
    } else {
        cloner.CloneStack(top, copy);
    }
    const Request& request = Access::Inside(top->current.value);
    if (MOVENEXT_DETAIL_UNLIKELY(request.GetKind() == Kind::OwnedWait)) {
        cloner.place = {top->table->origin, "Into()"};
        Access::Inside(copy->current.value) = CopyWait(request, cloner);
    }
}

// Owners of later birth than the snapshot come last in the scheduler's list.
void RequireOwners(Core& core, Image& image) {
    auto group = core.groups.begin();
    const CoroutineImage* first = image.coroutines.data();
    for (auto owner = image.owners.begin(); owner != image.owners.end();) {
        while (group != core.groups.end() && OwnerImage(*group).serial < owner->serial) ++group;
        if (group != core.groups.end() && OwnerImage(*group).serial == owner->serial && !(*group).closed) {
            first += owner++->coroutines;
        } else if (owner->coroutines == 0) {
            owner = image.owners.erase(owner);
        } else {
            const std::string name = NameOfOutermost(*first->top);
            Refuse(Cause::CannotRestore, ("cannot restore " + name + ": its owner has been destroyed").c_str());
        }
    }
}

// How a coroutine ended.
class Ending {
public:
    explicit Ending(Record& record) : handle_(HandleTo(record)), status_(record.Status()), cause_(record.cause) {
        if (record.has_annex) failure_ = record.FindAnnex()->failure;
    }

    void Reinstate() const {
        Record& record = *RecordOf(handle_);
        if (record.Alive()) return;
        record.flags = 0;
        record.Settle(status_);
        record.cause = cause_;
        if (record.has_annex) record.FindAnnex()->failure = failure_;
    }

private:
    Coroutine handle_;
    CoroutineStatus status_;
    Cause cause_;
    Failure failure_;
};

struct Tops {
    ~Tops() {
        const Abandoning abandoning;
        for (auto top = each.rbegin(); top != each.rend(); ++top) DestroyStack(*top);
    }
    std::vector<Node<Yield>*> each;
};

}  // namespace
}  // namespace detail

struct Snapshot::Inside : detail::ListLink {
    ~Inside() { Unlink(); }

    bool IsOf(const detail::Core& core) const {
        const ListLink* link = core.snapshots.next;
        while (link != this && link != &core.snapshots) link = link->next;
        return link == this;
    }

    // A restore brings ended coroutines back to life. Later snapshots must first learn how those ended.
    void TellLaterSnapshots(const detail::Core& core) const {
        for (ListLink* later = next; later != &core.snapshots; later = later->next) {
            for (const detail::CoroutineImage& each : image.coroutines) {
                if (each.record->Alive()) continue;
                static_cast<Inside*>(later)->endings.emplace(each.record, detail::Ending(*each.record));
            }
        }
    }

    detail::Image image;
    bool self_contained = false;
    std::map<const detail::Record*, detail::Ending> endings;
};

Snapshot::Snapshot(Scheduler& scheduler) : inside_(new Inside) {
    detail::Core& core = detail::Access::Inside(scheduler);
    detail::Survey(core, inside_->image, Cause::CannotCopy);
    detail::Cloner cloner(inside_->image.coroutines.size());
    cloner.waits_are_copied_apart = true;
    for (detail::CoroutineImage& each : inside_->image.coroutines)
        detail::CopyRoutines(each.record->top, each.top, cloner);
    inside_->self_contained = cloner.Finish();
    inside_->LinkBefore(core.snapshots);
}

Snapshot::Snapshot(Snapshot&&) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&&) noexcept = default;
Snapshot::~Snapshot() = default;

void Snapshot::Restore(Scheduler& scheduler) const {
    detail::Core& core = detail::Access::Inside(scheduler);
    core.RequireNext(Phase::BetweenFrames);
    if (inside_ == nullptr || !inside_->IsOf(core)) {
        detail::Refuse(Cause::CannotRestore, "the snapshot is of another scheduler, or has been moved from");
    }
    detail::Image& image = inside_->image;
    detail::RequireOwners(core, image);

    detail::Tops tops;
    tops.each.resize(image.coroutines.size());
    detail::Cloner cloner(inside_->self_contained ? 0 : image.coroutines.size());
    cloner.waits_are_copied_apart = true;
    cloner.self_contained = inside_->self_contained;
    for (detail::size_t i = 0; i < tops.each.size(); ++i)
        detail::CopyRoutines(image.coroutines[i].top, tops.each[i], cloner);
    cloner.Finish();

    inside_->TellLaterSnapshots(core);
    detail::Install(core, image, tops.each.data());
    for (const auto& ending : inside_->endings) ending.second.Reinstate();
}

}  // namespace movenext

#endif
