#include "describe.hpp"
#include <movenext/scheduler/waits/race.hpp>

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

Nanoseconds TimeLeft(const Record& record) {
    if (!record.Linked()) return record.deadline;
    const Nanoseconds left = std::max<Nanoseconds>(0, record.deadline - record.GetCore().clock.Now(record.place));
    return record.place == Place::GameTimer ? record.GetGroup().clock.ToLocal(left) : left;
}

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

}  // namespace detail
}  // namespace movenext

#endif
