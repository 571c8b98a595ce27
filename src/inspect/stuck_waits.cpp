// Finds stuck coroutines in the graph of who waits for whom.
#include "stuck_waits.hpp"
#include <movenext/scheduler/waits/race.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {
namespace {

const char* OwnReason(const Record& record) {
    const Core& core = record.GetCore();
    if (core.runner.IsRunning(record)) return nullptr;
    if (record.PausedItself()) return "it is paused";
    if (record.Paused()) return SkipsFrame(record) ? "it sits out a replay" : "its owner is paused";
    if (IsTimer(record.place) && !record.Linked() && record.deadline == kNever) return "its timer never ends";
    if (record.place == Place::GameTimer && record.GetGroup().clock.scale == 0) return "its owner's time scale is 0";
    const bool needs_game_time = record.place == Place::GameTimer || record.place == Place::FixedUpdate;
    return needs_game_time && core.clock.scale == 0 ? "the time scale is 0" : nullptr;
}

}  // namespace

// The coroutines that can go on are found from the ends of the chains inwards. Whatever is left without a reason is in
// a cycle.
StuckWaits::StuckWaits(Core& core) {
    std::vector<const Record*> free;
    std::vector<const Record*> stuck;
    for (const Group& group : core.owners.groups) {
        for (const Record* record = group.first; record != nullptr; record = record->next_in_group) {
            if (!IsLive(*record)) continue;
            Add(*record);
            const Entry& entry = entries_[record];
            if (entry.own_reason != nullptr) stuck.push_back(record);
            if (entry.own_reason == nullptr && entry.lacks == 0) free.push_back(record);
        }
    }
    for (size_t i = 0; i < free.size(); ++i) {
        for (const Record* waiter : entries_[free[i]].waiters) {
            Entry& entry = entries_[waiter];
            if (entry.lacks == 0) continue;
            if (--entry.lacks == 0 && entry.own_reason == nullptr) free.push_back(waiter);
        }
    }
    for (size_t i = 0; i < stuck.size(); ++i) {
        for (const Record* waiter : entries_[stuck[i]].waiters) {
            Entry& entry = entries_[waiter];
            if (entry.lacks == 0 || entry.own_reason != nullptr || entry.held_by != nullptr) continue;
            entry.held_by = stuck[i];
            stuck.push_back(waiter);
        }
    }
}

void StuckWaits::Add(const Record& record) {
    Entry& entry = entries_[&record];
    entry.own_reason = OwnReason(record);
    if (record.place != Place::Elsewhere || record.GetCore().runner.IsRunning(record)) return;
    const auto awaits = [&](const Coroutine& coroutine) {
        const Record* const other = RecordOf(coroutine);
        if (other == nullptr || !IsLive(*other)) return;
        entries_[other].waiters.push_back(&record);
        ++entry.lacks;
    };
    if (const auto* join = record.GetRequest().FindWait<JoinWait>()) awaits(join->target);
    const Race* const race = record.GetRequest().FindWait<Race>();
    if (race == nullptr) return;
    for (const Branch& branch : *race) awaits(branch.coroutine);
    const bool needs_one = race->kind != RaceKind::All && !race->over;
    if (needs_one && entry.lacks != 0) entry.lacks = race->Linked() ? 0 : 1;
}

std::string StuckWaits::Why(const Record& record) const {
    const Entry& entry = entries_.at(&record);
    if (entry.own_reason != nullptr || entry.lacks == 0) return entry.own_reason != nullptr ? entry.own_reason : "";
    if (entry.held_by == nullptr) return "the coroutines that it depends on wait for one another in a cycle";
    if (record.GetRequest().FindWait<Race>() != nullptr) return "its race cannot end without a part that is stuck";
    return NameOf(*entry.held_by) + std::string(" is stuck");
}

}  // namespace detail
}  // namespace movenext

#endif
