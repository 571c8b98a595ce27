#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <movenext/inspect/live_list.hpp>
#include <movenext/scheduler/waits/polled.hpp>
#include <movenext/scheduler/waits/race.hpp>
#include <sstream>

namespace movenext {
namespace detail {
namespace {

RoutineInfo InfoOf(const Node<Yield>& node) {
    const Origin origin = OriginOf(node);
    return {origin.name, origin.file != nullptr ? origin.file : "", Access::Inside(node.current.value).Line()};
}

std::vector<RoutineInfo> StackOf(const Record& record) {
    std::vector<RoutineInfo> stack;
    for (Node<Yield>* node = record.top; node != nullptr; node = node->parent) {
        Node<Yield>* const* const chain = ChainOf(*node);
        for (const Node<Yield>* inner = chain != nullptr ? *chain : nullptr; inner != nullptr; inner = inner->parent) {
            stack.push_back(InfoOf(*inner));
        }
        stack.push_back(InfoOf(*node));
    }
    std::reverse(stack.begin(), stack.end());
    return stack;
}

std::string TimerText(const Record& record) {
    const bool game = record.place == Place::GameTimer;
    Nanoseconds left = record.deadline;
    if (record.Linked()) {
        left = std::max<Nanoseconds>(0, left - record.GetCore().clock.Now(record.place));
        if (game) left = record.GetGroup().clock.ToLocal(left);
    }
    std::ostringstream text;
    text << (game ? "WaitForSeconds, " : "WaitForSecondsRealtime, ");
    left == kNever ? text << "for ever" : text << InSeconds(left) << " s left";
    return text.str();
}

std::string WaitText(const Record& record) {
    const Wait* const wait = record.GetRequest().GetWait();
    if (wait == nullptr) return "the next frame";
    const WaitDescription it = wait->Describe();
    if (it.coroutine != nullptr)
        return std::string("the end of ") + (it.coroutine->Alive() ? NameOf(*it.coroutine) : "a coroutine");
    if (it.left < 0) return it.name;
    const std::string left = it.name + (", " + std::to_string(it.left));
    return it.total < 0 ? left + " left" : left + " of " + std::to_string(it.total) + " still going";
}

std::string WaitingFor(const Record& record) {
    if (record.GetCore().runner.IsRunning(record)) return "nothing: it is running";
    if (record.place == Place::NextFrame) return "the next frame";
    if (record.place == Place::FixedUpdate) return "WaitForFixedUpdate";
    if (record.place == Place::EndOfFrame) return "WaitForEndOfFrame";
    if (record.place == Place::Woken) return "the next joiner round";
    return IsTimer(record.place) ? TimerText(record) : WaitText(record);
}

}  // namespace
}  // namespace detail

std::vector<CoroutineInfo> ListCoroutines(Scheduler& scheduler) {
    std::vector<CoroutineInfo> list;
    for (const detail::Group& group : detail::Access::Inside(scheduler).owners.groups) {
        for (detail::Record* record = group.first; record != nullptr; record = record->next_in_group) {
            if (!record->Alive() || (record->Ending() && !record->Stopping()) || detail::IsWaitingBranch(*record->top))
                continue;
            list.push_back({HandleTo(*record), NameOf(*record), detail::WaitingFor(*record), detail::StackOf(*record)});
        }
    }
    return list;
}

std::ostream& operator<<(std::ostream& out, const CoroutineInfo& info) {
    out << info.name << (info.coroutine.IsPaused() ? " (paused)" : "")
        << (info.coroutine.GetStatus() == CoroutineStatus::Stopping ? " (stopping)" : "") << " waits for "
        << info.waiting_for << '\n';
    for (const RoutineInfo& routine : info.stack) {
        out << "    in " << routine.name;
        if (!routine.file.empty()) out << " at " << routine.file << ':' << routine.line;
        out << '\n';
    }
    return out;
}

}  // namespace movenext

#endif
