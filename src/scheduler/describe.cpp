// The texts that describe waits, and that explain each wake and stop to a StepObserver.
#include "describe.hpp"
#include <movenext/scheduler/waits/channel.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <locale>
#include <sstream>

namespace movenext {
namespace detail {

std::string SecondsText(Nanoseconds length) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(10);
    text << InSeconds(length);
    return text.str();
}

namespace {

const char* NameOfTimer(bool is_game) { return is_game ? "WaitForSeconds" : "WaitForSecondsRealtime"; }

std::string Text(const Request& request, int levels);

// A race that has yet to begin still has its parts as they were written.
std::string PartsText(const Race& race, int levels) {
    constexpr int kMaxParts = 4;
    std::string text;
    for (const Branch& branch : race) {
        if (!text.empty()) text += ", ";
        if (levels == 0 || &branch == race.begin() + kMaxParts) return text + "...";
        text += Text(Access::Inside(branch.awaited), levels - 1);
    }
    return text;
}

std::string Text(const Request& request, int levels) {
    switch (request.GetKind()) {
    case Kind::NextFrame:
        return "nullptr";
    case Kind::FixedUpdate:
        return "WaitForFixedUpdate()";
    case Kind::EndOfFrame:
        return "WaitForEndOfFrame()";
    case Kind::GameTimer:
    case Kind::RealTimer:
        return NameOfTimer(request.GetKind() == Kind::GameTimer) + ('(' + SecondsText(request.As<Nanoseconds>()) + ')');
    case Kind::Failed:
        return std::string("a failure: ") + Describe(request.As<Cause>());
    case Kind::Nesting:
        return "a routine";
    case Kind::Child:
        return OriginOf(*request.As<Node<Yield>*>()).name + std::string("()");
    default:
        break;
    }
    const WaitDescription description = request.GetWait()->Describe();
    const Race* const race = request.FindWait<Race>();
    if (race != nullptr && race->waiter == nullptr) return description.name + ('(' + PartsText(*race, levels) + ')');
    return TextOf(description);
}

}  // namespace

std::string TextOf(const WaitDescription& wait) {
    if (wait.coroutine != nullptr)
        return std::string("the end of ") + (wait.coroutine->Alive() ? NameOf(*wait.coroutine) : "a coroutine");
    std::string text = wait.name;
    if (wait.label != nullptr) text += std::string(" \"") + wait.label + '"';
    if (wait.left < 0) return text;
    text += ", " + std::to_string(wait.left);
    return wait.total < 0 ? text + " left" : text + " of " + std::to_string(wait.total) + " still going";
}

std::string TextOf(const Request& request) { return Text(request, 2); }

std::string WaitingFor(const Record& record) {
    if (record.GetCore().runner.IsRunning(record)) return "nothing: it is running";
    const Request& request = record.GetRequest();
    if (record.place == Place::Woken) return "its turn: the wait is over";
    if (IsTimer(record.place)) {
        const Nanoseconds left = TimeLeft(record);
        return (request.GetWait() != nullptr ? TextOf(request) : NameOfTimer(record.place == Place::GameTimer)) +
               (left == kNever ? ", for ever" : ", " + SecondsText(left) + " s left");
    }
    return record.place == Place::NextFrame || request.GetKind() == Kind::NextFrame ? "the next frame"
                                                                                    : TextOf(request);
}

// For tools/gdb/movenext_printers.py. The text lasts until the next call.
extern "C" const char* movenext_describe_request(const void* request) {  // NOLINT(readability-identifier-naming)
    static char text[256];
    text[TextOf(*static_cast<const Request*>(request)).copy(text, sizeof text - 1)] = '\0';
    return text;
}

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
