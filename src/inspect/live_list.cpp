// ListCoroutines, and printing what it returns.
#include <movenext/inspect/live_list.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <map>
#include <movenext/reflect/type_name.hpp>
#include <movenext/scheduler/owners/owner.hpp>
#include <movenext/scheduler/waits/race.hpp>
#include <ostream>
#include "../scheduler/describe.hpp"
#include "stuck_waits.hpp"

namespace movenext {
namespace detail {
namespace {

// A timer knows its length, and any other wait the frame in which its latest waiter began.
std::string Since(const Record& record) {
    const Request& request = record.GetRequest();
    if (record.GetCore().runner.IsRunning(record)) return {};
    if (const Wait* const wait = request.GetWait()) {
        const bool is_own = wait->beginning.waiter == static_cast<uint32_t>(reinterpret_cast<uintptr_t>(&record));
        const bool is_past = wait->beginning.frame <= record.GetCore().clock.frames;
        return is_own && is_past ? "frame " + std::to_string(wait->beginning.frame) : "";
    }
    const Nanoseconds length = IsTimer(record.place) ? request.As<Nanoseconds>() : 0;
    return length > 0 && length != kNever && length >= TimeLeft(record)
               ? SecondsText(length - TimeLeft(record)) + " s ago"
               : "";
}

WaitInfo InfoOf(const Record& record, const StuckWaits& stuck, size_t depth) {
    WaitInfo info = {IsWaitingBranch(*record.top) ? "" : NameOf(record),
                     WaitingFor(record),
                     Since(record),
                     stuck.Why(record),
                     {},
                     depth};
    ForEachRoutine(record, [&info](const RoutinePlace& each) {
        info.stack.push_back({each.origin.name, each.origin.file != nullptr ? each.origin.file : "", each.line});
    });
    std::reverse(info.stack.begin(), info.stack.end());
    return info;
}

// A loop, since races may be nested deeply.
std::vector<WaitInfo> PartsOfRace(const Record& root, const StuckWaits& stuck) {
    std::vector<WaitInfo> parts;
    for (std::vector<std::pair<const Record*, size_t>> left = {{&root, 0}}; !left.empty();) {
        const Record& record = *left.back().first;
        const size_t depth = left.back().second;
        left.pop_back();
        if (depth != 0) parts.push_back(InfoOf(record, stuck, depth));
        const Race* const race = record.GetRequest().FindWait<Race>();
        for (size_t i = race != nullptr ? race->Size() : 0; i-- > 0;) {
            const Record* const part = RecordOf(race->begin()[i].coroutine);
            if (part != nullptr && IsLive(*part)) left.emplace_back(part, depth + 1);
        }
    }
    return parts;
}

void PrintTree(std::ostream& out, const WaitInfo& info, const std::string& subject) {
    constexpr size_t kMaxLevels = 16;
    const std::string margin(4 * std::min(info.depth, size_t{kMaxLevels}), ' ');
    out << margin << subject << "waits for " << info.waiting_for << (info.since.empty() ? "" : ", since ") << info.since
        << '\n';
    if (!info.stuck.empty()) out << margin << "    stuck: " << info.stuck << '\n';
    for (const RoutineInfo& routine : info.stack) {
        out << margin << "    in " << routine.name;
        if (!routine.file.empty()) out << " at " << routine.file << ':' << routine.line;
        out << '\n';
    }
}

}  // namespace
}  // namespace detail

std::vector<CoroutineInfo> ListCoroutines(Scheduler& scheduler, detail::ContainerSettings /*settings*/) {
    detail::Core& core = detail::Access::Inside(scheduler);
    const detail::StuckWaits stuck(core);
    std::map<std::string, int> owners_by_class;
    std::vector<CoroutineInfo> list;
    for (const detail::Group& group : core.owners.groups) {
        std::string owner;
        if (&group != &core.owners.ownerless) {
            owner = detail::ClassNameIn(static_cast<const detail::OwnerGroup&>(group).signature);
            const int number = ++owners_by_class[owner];
            owner += " #" + std::to_string(number);
        }
        for (detail::Record* record = group.first; record != nullptr; record = record->next_in_group) {
            const detail::Branch* const part = record->FindBranch();
            if (!IsLive(*record) || (part != nullptr && IsLive(*part->race->waiter))) continue;
            list.emplace_back();
            static_cast<WaitInfo&>(list.back()) = detail::InfoOf(*record, stuck, 0);
            list.back().coroutine = HandleTo(*record);
            list.back().owner = owner;
            list.back().parts = detail::PartsOfRace(*record, stuck);
        }
    }
    return list;
}

std::ostream& operator<<(std::ostream& out, const CoroutineInfo& info) {
    const bool is_stopping = info.coroutine.GetStatus() == CoroutineStatus::Stopping;
    detail::PrintTree(
        out, info, info.name + (info.owner.empty() ? "" : " of " + info.owner) + (is_stopping ? " (stopping) " : " "));
    for (const WaitInfo& part : info.parts)
        detail::PrintTree(out, part, part.name.empty() ? "a part " : "the part " + part.name + ' ');
    return out;
}

}  // namespace movenext

#endif
