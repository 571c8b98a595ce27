// Stops that give finally blocks a limited time to wait. A coroutine of the scheduler's own enforces each limit.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/waits/composition.hpp>
#include "graceful.hpp"

namespace movenext {
namespace detail {
namespace {

bool EndGraceful(Node<Yield>* node, ResumeReason& /*reason*/) {
    auto& self = *static_cast<GracefulStop*>(node);
    if (self.state < 0) return false;
    self.state = kRunning;
    StopWithoutWaiting(self.stopping);
    if (self.to_destroy) self.to_destroy->Destroy();
    self.state = kFinished;
    return false;
}

bool ResumeGraceful(Head<Yield>* head, Unwinding* /*unwinding*/) {
    auto& self = *static_cast<GracefulStop*>(head);
    ResumeReason reason;
    if (self.state != kUnstarted || self.stopping.empty()) return EndGraceful(&self, reason);
    const std::vector<WaitForEnd> ends(self.stopping.begin(), self.stopping.end());
    self.current.value = WhenAny(WhenAll(ends), WaitForSecondsRealtime(Length(self.limit, Rank<0>())));
    self.state = 1;
    return true;
}

void DestroyGraceful(Node<Yield>* node) {
    ResumeReason reason;
    if (!SkipsFinallyBlocks()) EndGraceful(node, reason);
    Delete(static_cast<GracefulStop*>(node));
}

Origin GracefulOrigin() { return {"StopGracefully", nullptr}; }

// Another module has a descriptor of its own, so the routine is known by this extension.
constexpr Extension kIsGracefulStop = ExtensionNamed("GracefulStop");
const void* FindInGraceful(Extension extension) { return extension == kIsGracefulStop ? "" : nullptr; }

const Descriptor<Yield> kGracefulStop = {
    ResumeGraceful, EndGraceful, DestroyGraceful, GracefulOrigin, FindInGraceful, ResumeGraceful, false,
    false,          0,           nullptr};

void AddLive(const Group& group, std::vector<Coroutine>& all) {
    for (Record* record = group.first; record != nullptr; record = record->next_in_group) {
        if (record->Alive() && record->FindBranch() == nullptr) all.push_back(HandleTo(*record));
    }
}

// Starts a GracefulStop for the coroutines in `stopped`, which have just been stopped.
Coroutine StartGracefulStop(Scheduler& scheduler, const std::vector<Coroutine>& stopped,
                            const WeakRef<Behaviour>& to_destroy, Length limit) {
    GracefulStop& stop = *NotNull(New<GracefulStop>());
    Routine routine{OwnedNode<Yield>(&stop)};
    stop.to_destroy = to_destroy;
    stop.limit = limit.nanoseconds;
    for (const Coroutine& each : stopped) {
        if (RecordOf(each)->Alive()) stop.stopping.push_back(each);
    }
    return scheduler.StartCoroutine(std::move(routine));
}

Coroutine StopOwner(OwnerGroup& owner, const WeakRef<Behaviour>& to_destroy, Length limit) {
    if (owner.core == nullptr) return {};
    Scheduler& scheduler = *owner.scheduler;
    std::vector<Coroutine> stopped;
    AddLive(owner, stopped);
    owner.core->runner.Stop(owner);
    return StartGracefulStop(scheduler, stopped, to_destroy, limit);
}

}  // namespace

void StopWithoutWaiting(const std::vector<Coroutine>& coroutines) {
    for (const Coroutine& each : coroutines) {
        Record* const record = RecordOf(each);
        if (record == nullptr || !record->Alive()) continue;
        record->flags |= Record::kMustNotWait;
        record->GetCore().runner.Stop(*record);
    }
}

GracefulStop::GracefulStop() { descriptor = &kGracefulStop; }

GracefulStop* GracefulStop::In(Node<Yield>& node) {
    const bool found = node.descriptor->find != nullptr && node.descriptor->find(kIsGracefulStop) != nullptr;
    return found ? static_cast<GracefulStop*>(&node) : nullptr;
}

}  // namespace detail

Coroutine Owner::StopGracefully(detail::Length limit) { return detail::StopOwner(inside_, nullptr, limit); }

Coroutine Behaviour::DestroyGracefully(detail::Length limit) {
    SetEnabled(false);
    return detail::StopOwner(detail::Access::Inside<Owner>(*this), *this, limit);
}

Coroutine Scheduler::StopGracefully(detail::Length limit) {
    std::vector<Coroutine> stopped;
    for (const detail::Group& group : inside_.owners.groups) detail::AddLive(group, stopped);
    StopAllCoroutines();
    return detail::StartGracefulStop(*this, stopped, nullptr, limit);
}

}  // namespace movenext

#endif
