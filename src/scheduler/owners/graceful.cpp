// Stops that give finally blocks a limited time to wait. Each is watched over by a coroutine of the scheduler's own.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/owners/weak_ref.hpp>
#include <movenext/scheduler/waits/composition.hpp>
#include <vector>

namespace movenext {
namespace detail {
namespace {

// Its destructor does what the limit calls for, so that that also happens if the watcher is stopped or refused.
struct Stragglers {
    Stragglers() = default;
    Stragglers(Stragglers&& other) noexcept : all(std::move(other.all)), doomed(Exchange(other.doomed, {})) {}
    ~Stragglers() {
        for (const Coroutine& each : all) {
            Record& record = *RecordOf(each);
            if (!record.Alive()) continue;
            Runner& runner = record.GetCore().runner;
            List<Record> stopped;
            record.flags |= Record::kHurried;
            runner.MarkStopped(record, stopped);
            runner.CleanUp(stopped);
        }
        if (doomed) doomed->Destroy();
    }

    void Add(const Group& group) {
        for (Record* record = group.first; record != nullptr; record = record->next_in_group) {
            if (record->Alive() && record->FindBranch() == nullptr) all.push_back(HandleTo(*record));
        }
    }

    std::vector<WaitForEnd> Ends() const {
        std::vector<WaitForEnd> ends;
        for (const Coroutine& each : all) {
            if (RecordOf(each)->Alive()) ends.emplace_back(each);
        }
        return ends;
    }

    std::vector<Coroutine> all;
    WeakRef<Behaviour> doomed;
};

Routine StopGracefully(Stragglers stragglers, Length limit) {
    bool late = false;
    MOVENEXT_BEGIN(Yield, stragglers, limit, late)
    if (stragglers.Ends().empty()) MOVENEXT_BREAK;
    MOVENEXT_YIELD(WithTimeout(WhenAll(stragglers.Ends()), WaitForSecondsRealtime(limit)).Into(late));
    MOVENEXT_END
}

Coroutine StopOwner(OwnerGroup& owner, Stragglers stragglers, Length limit) {
    if (owner.core == nullptr) return {};
    Scheduler& scheduler = *owner.scheduler;
    stragglers.Add(owner);
    owner.core->runner.Stop(owner);
    return scheduler.StartTransient(StopGracefully(std::move(stragglers), limit));
}

}  // namespace
}  // namespace detail

Coroutine Owner::StopGracefully(detail::Length limit) { return detail::StopOwner(inside_, {}, limit); }

Coroutine Behaviour::DestroyGracefully(detail::Length limit) {
    detail::Stragglers stragglers;
    stragglers.doomed = *this;
    SetEnabled(false);
    return detail::StopOwner(detail::Access::Inside<Owner>(*this), std::move(stragglers), limit);
}

Coroutine Scheduler::StopGracefully(detail::Length limit) {
    detail::Stragglers stragglers;
    for (const detail::Group& group : inside_.owners.groups) stragglers.Add(group);
    StopAllCoroutines();
    return StartTransient(detail::StopGracefully(std::move(stragglers), limit));
}

}  // namespace movenext

#endif
