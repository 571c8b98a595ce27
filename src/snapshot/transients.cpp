// Carries transient coroutines across a restore or a load, and redirects their references.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/clone/address_map.hpp>
#include <movenext/scheduler/routines.hpp>
#include <movenext/scheduler/waits/channel.hpp>
#include "../scheduler/owners/graceful.hpp"
#include "keeper.hpp"
#include "transients.hpp"

namespace movenext {
namespace detail {

class Transients::Collector final : public TieVisitor {
public:
    Collector(Record& record, std::vector<Reference>& all) : record_(record), all_(all) {}

    // Collects the pointers through which the coroutine's waits and Tasks will write their results.
    void SeeResults() {
        for (Node<Yield>* node = record_.top; node != nullptr; node = node->parent) {
            if (const auto* const task = node->Find<TaskFunctions>()) SeePointer(task->destination(node));
        }
        if (Race* const race = record_.GetRequest().FindWait<Race>()) SeePointer(static_cast<void*>(&race->outcome));
        ForEachOffer(record_.GetRequest(), [this](OfferedWait& wait) {
            if (wait.Type() == WaitType::Event)
                SeePointer(static_cast<void*>(&static_cast<Listener&>(wait).destination));
            if (wait.Type() != WaitType::Send && wait.Type() != WaitType::Receive) return;
            SeePointer(static_cast<void*>(&static_cast<ChannelWait&>(wait).variable));
            SeePointer(static_cast<void*>(&static_cast<ChannelWait&>(wait).flag));
        });
    }

private:
    void SeePointer(void* field) {
        uintptr_t address = 0;
        std::memcpy(&address, field, sizeof address);
        all_.push_back({address, field, HandleTo(record_), false, nullptr});
    }
    void See(const Tie& tie) override { all_.push_back({tie.address, tie.field, HandleTo(record_), false, nullptr}); }

    Record& record_;
    std::vector<Reference>& all_;
};

// Walks an old value beside its new one.
class Transients::Matcher final : public PartVisitor {
public:
    explicit Matcher(std::vector<Reference>& all) : all_(all) {}

private:
    void Visit(void* part, void* counterpart, const Layout& layout, bool shared) override {
        if (part == counterpart || (shared && !seen_.insert(part).second)) return;
        const Extent old = ExtentOf(part, layout.size);
        const auto before = [&old](const Reference& each) { return each.old_target < old.begin; };
        auto each = std::partition_point(all_.begin(), all_.end(), before);
        for (; each != all_.end() && each->old_target < old.end; ++each) {
            each->replaced = true;
            each->target =
                counterpart != nullptr ? static_cast<char*>(counterpart) + (each->old_target - old.begin) : nullptr;
        }
        layout.parts(part, counterpart, *this);
    }

    std::vector<Reference>& all_;
    std::set<const void*> seen_;
};

void Transients::Prepare(Core& core, const Image& image, const Journal& journal, const std::vector<uint64_t>& ending) {
    std::map<uint64_t, bool> started;
    core.ForEachTransient([&](Record& record) {
        Collector collector(record, references_);
        if (!journal.Entries().empty()) {
            ForEachIn(record.top, [&collector](AnyRoutine each) { each.VisitTies(collector); });
            collector.SeeResults();
        }
        const uint64_t starter = record.has_extras ? record.FindExtras()->start_hook_serial : 0;
        if (starter == 0) return;
        if (started.empty()) {
            for (Group& group : core.owners.groups) {
                if (!group.closed) started[AsOwner(group) != nullptr ? AsOwner(group)->serial : 0] = true;
            }
            for (const uint64_t serial : ending) started[serial] = false;
            for (const OwnerImage& owner : image.owners) started[owner.serial] = owner.started;
        }
        const auto known = started.find(starter);
        const bool survives = known != started.end() ? known->second : starter <= image.serial;
        survives ? starters_.push_back(starter) : stopping_.push_back(HandleTo(record));
    });
    std::sort(starters_.begin(), starters_.end());
    if (references_.empty()) return;

    std::sort(references_.begin(), references_.end(),
              [](const Reference& a, const Reference& b) { return a.old_target < b.old_target; });
    Matcher matcher(references_);
    for (const Journal::Entry* entry : journal.Entries()) entry->layout->parts(entry->old, entry->live, matcher);
    for (const Reference& each : references_) {
        if (each.replaced && each.target == nullptr) stopping_.push_back(each.coroutine);
    }
}

// The finally blocks cannot wait, since what the routines refer to is about to go.
void Transients::StopObsolete() const { StopWithoutWaiting(stopping_); }

void Transients::Redirect() const {
    for (const Reference& each : references_) {
        if (each.target != nullptr) std::memcpy(each.field, static_cast<const void*>(&each.target), sizeof each.target);
    }
}

// A Periodic's time stands still meanwhile, which keeps its beat across the jump of the clocks.
void Transients::DequeueAll(Core& core) {
    core.ForEachTransient([&core](Record& record) {
        if (record.place != Place::Elsewhere) core.queues.Suspend(record);
        if (!IsOwnTimeFrozen(record)) ToggleOwnTimeFrozen(record);
    });
}

void Transients::EnqueueAll(Core& core) {
    core.ForEachTransient([&core](Record& record) {
        if (!IsOwnTimeFrozen(record)) ToggleOwnTimeFrozen(record);
        if (!record.Ending())
            record.flags = static_cast<uint8_t>((record.flags & ~Record::kOwnerPaused) | OwnerPausedFlag(record));
        if (record.place != Place::Elsewhere && !record.Paused()) core.queues.Enqueue(record);
    });
}

void Transients::Revalidate(Core& core) {
    List<Record> stopped;
    core.ForEachTransient([&](Record& record) {
        if (!record.GetGroup().active) return core.runner.MarkStopped(record, stopped);
        const auto* join = record.place == Place::Elsewhere ? record.GetRequest().FindWait<JoinWait>() : nullptr;
        if (join != nullptr && !RecordOf(join->target)->Alive()) core.runner.Wake(record);
        ChannelWait* const wait = record.place == Place::Elsewhere ? ChannelWait::In(record.GetRequest()) : nullptr;
        if (wait != nullptr && record.Paused()) record.Unlink();
        if (wait != nullptr && !record.Paused() && !record.Linked()) wait->Rejoin(record);
    });
    core.runner.CleanUp(stopped);
}

}  // namespace detail
}  // namespace movenext

#endif
