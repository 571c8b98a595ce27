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
    const Request& request = record.GetRequest();
    if (const auto* frames = request.FindWait<FramesWait>()) {
        return "WaitForFrames, " + std::to_string(frames->left) + " left";
    }
    if (const auto* race = request.FindWait<Race>()) {
        return std::string(request.GetWait()->Name()) + ", " + std::to_string(race->alive) + " of " +
               std::to_string(race->end() - race->begin()) + " still going";
    }
    if (const auto* join = request.FindWait<JoinWait>()) {
        const Record& target = *RecordOf(join->target);
        return std::string("the end of ") + (target.Alive() ? NameOf(target) : "a coroutine");
    }
    return request.GetWait() != nullptr ? request.GetWait()->Name() : "the next frame";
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
            if (record->Ending() || detail::IsWaitingBranch(*record->top)) continue;
            list.push_back({HandleTo(*record), NameOf(*record), detail::WaitingFor(*record), detail::StackOf(*record)});
        }
    }
    return list;
}

std::ostream& operator<<(std::ostream& out, const CoroutineInfo& info) {
    out << info.name << (info.coroutine.IsPaused() ? " (paused)" : "") << " waits for " << info.waiting_for << '\n';
    for (const RoutineInfo& routine : info.stack) {
        out << "    in " << routine.name;
        if (!routine.file.empty()) out << " at " << routine.file << ':' << routine.line;
        out << '\n';
    }
    return out;
}

}  // namespace movenext

#endif
