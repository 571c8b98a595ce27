#include "narration.hpp"
#include <movenext/scheduler/waits/channel.hpp>
#include "describe.hpp"

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {
namespace {

void TellAll(const Record& record, const std::string& reason) {
    ForEachRoutine(record, [&reason](const RoutinePlace& each) { FindStepObserver()->NoteStopped(each.head, reason); });
}

const char* WhyStopped(const Record& record) {
    const Group& group = record.GetGroup();
    if (record.GetCore().runner.closing) return "its scheduler was shutting down";
    if (group.closed || !group.active) return group.closed ? "its owner was destroyed" : "its owner was deactivated";
    return record.FindBranch() != nullptr ? "the race that it is a part of was given up" : nullptr;
}

}  // namespace

const void* MachineOf(const Record& record) { return YieldingRoutine(record).Locate().head; }

void TellWoken(const Record& record, const std::string& subject, const char* verb, StepObserver::Author author,
               const std::string& detail) {
    StepObserver& observer = *FindStepObserver();
    observer.NoteWoken(MachineOf(record), subject + " was " + verb + " by " + observer.Title(author) + detail + '.');
}

void TellStopped(const Record& record) {
    const char* const reason = WhyStopped(record);
    TellAll(record, reason != nullptr ? reason : FindStepObserver()->Title(RunningAuthor()) + " stopped it");
}

void TellPartBegins(Branch& branch) {
    const Request& request = Access::Inside(branch.awaited);
    branch.label = Label(TextOf(request));
    if (request.GetKind() != Kind::Child) return;
    const Wait& race = *branch.race;
    FindStepObserver()->NotePart(MachineOf(*branch.race->waiter), OriginOf(*request.As<Node<Yield>*>()).name,
                                 race.Describe().name);
}

void TellRaceResult(const Branch& winner, bool failed) {
    const Race& race = *winner.race;
    const std::string name = static_cast<const Wait&>(race).Describe().name;
    const std::string part =
        winner.label.Get() != nullptr ? winner.label.Get() : "part " + std::to_string(&winner - race.begin());
    const bool is_limit = race.kind == RaceKind::Timeout && &winner != race.begin();
    const std::string result = is_limit ? "the time limit of " + name + ", " + part + ", ran out"
                                        : part + (failed ? " failed in " : " ended first in ") + name;
    FindStepObserver()->NoteWoken(MachineOf(*race.waiter), "The race is over: " + result + '.');
    const auto tell = [&result](const Coroutine& loser) {
        const Record* const record = RecordOf(loser);
        if (record != nullptr && !record->Ending()) TellAll(*record, "it lost its race, since " + result);
    };
    ForEachBranch(*winner.race, [&](Branch& each) -> Race* {
        if (&each == &winner) return nullptr;
        tell(each.coroutine);
        if (each.race == &race && race.kind == RaceKind::Any) tell(each.joined);
        const Record* const record = RecordOf(each.coroutine);
        return record != nullptr && record->Alive() ? record->GetRequest().FindWait<Race>() : nullptr;
    });
}

std::string ItemsText(ChannelState& channel) {
    constexpr int kMaxItems = 16;
    std::string text;
    int count = 0;
    for (const Item& item : channel.items) {
        if (count != 0) text += ", ";
        if (count++ == kMaxItems) return '[' + text + "...]";
        text += item.Text();
    }
    return '[' + text + ']';
}

}  // namespace detail
}  // namespace movenext

#endif
