// The keys are those of docs/save-format.md.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <limits>
#include "records.hpp"

namespace movenext {
namespace detail {
namespace {

constexpr double kAnyScale = (std::numeric_limits<double>::max)();

struct NamedFlag {
    const char* key;
    uint8_t bit;
};

constexpr NamedFlag kRecordFlags[] = {
    {"lost", Record::kLost}, {"hurried", Record::kMustNotWait}, {"in_clean_up", Record::kInCleanUp}};
constexpr NamedFlag kRoutineFlags[] = {{"in_clean_up", static_cast<uint8_t>(RoutineFlag::InCleanUp)},
                                       {"stops_after_chain", static_cast<uint8_t>(RoutineFlag::StopsAfterChain)},
                                       {"stops_after_child", static_cast<uint8_t>(RoutineFlag::StopsAfterChild)}};

}  // namespace

size_t AsOneOf(const Json& value, Archive::Names names) {
    for (size_t i = 0; i < names.count; ++i) {
        if (AsText(value) == names.first[i]) return i;
    }
    RefuseDamaged(Quoted(value) + " is no known name");
}

Json& JsonArchive::At(const char* key) {
    Json& parent = Innermost();
    if (key != nullptr) return IsLoading() ? Member(parent, key) : parent[key];
    return parent[open_.back().second++];
}

Wanted JsonArchive::WantedFor(Referent referent) const {
    if (referent == Referent::Value) return signal->value();
    return referent == Referent::Index ? Want<size_t>() : referent == Referent::Int ? Want<int>() : Want<bool>();
}

bool JsonArchive::Has(const char* key, bool present) {
    return IsLoading() ? Find(Innermost(), key) != nullptr : present;
}

void JsonArchive::Open(const char* key) {
    Json& object = At(key);
    IsLoading() ? void(AsObject(object)) : void(object = Json::object());
    open_.emplace_back(&object, 0);
}

void JsonArchive::OpenList(const char* key, size_t& count) {
    Json& list = At(key);
    IsLoading() ? void(count = AsList(list).size()) : void(list = Json::array());
    open_.emplace_back(&list, 0);
}

void JsonArchive::Boolean(const char* key, bool& value) {
    IsLoading() ? void(value = AsBool(At(key))) : void(At(key) = value);
}

void JsonArchive::Integer(const char* key, int64_t& value, int64_t least, int64_t most) {
    Json& saved = At(key);
    if (IsLoading()) value = least == -1 && saved.is_null() ? -1 : AsBetween(saved, least, most);
    if (!IsLoading() && (least != -1 || value != -1)) saved = value;
}

void JsonArchive::Choice(const char* key, size_t& index, Names names) {
    IsLoading() ? void(index = AsOneOf(At(key), names)) : void(At(key) = names.first[index]);
}

void JsonArchive::Real(const char* key, double& value, double least, double most) {
    Json& saved = At(key);
    if (!IsLoading()) return void(saved = value);
    value =
        ReadReal(Expect(saved.is_number() && ReadReal(saved) >= least && ReadReal(saved) <= most, saved, "in range"));
}

void Transfer(JsonArchive& archive, ClockState& clocks) {
    archive.Count("frames", clocks.frames, kNever);
    archive.Integer("game", clocks.game, 0, kEndOfTime);
    archive.Integer("real", clocks.real, 0, kEndOfTime);
    archive.Integer("fixed", clocks.fixed, 0, (std::min)(clocks.game + kTolerance, kEndOfTime));
    archive.Integer("game_delta", clocks.game_delta, 0, clocks.game);
    archive.Integer("real_delta", clocks.real_delta, 0, clocks.real);
    archive.Integer("fixed_step", clocks.fixed_step, 1, kEndOfTime + 1);
    archive.Integer("maximum_delta", clocks.maximum_delta, 1, kNever);
    archive.Real("game_remainder", clocks.game_remainder, -1024, 1024);
    archive.Real("real_remainder", clocks.real_remainder, -1024, 1024);
    archive.Real("scale", clocks.scale, 0, kAnyScale);
    SetTimeScale(clocks, clocks.scale);
    if (!archive.Has("ahead", clocks.real_ahead != 0)) return;
    archive.Open("ahead");
    archive.Integer("game", clocks.game_ahead, 0, clocks.game);
    archive.Integer("real", clocks.real_ahead, 0, clocks.real);
    archive.Close();
}

void Transfer(JsonArchive& archive, OwnerImage& owner, const ClockState& clocks) {
    archive.Count("coroutines", owner.coroutines, kMaximumSaveValues);
    archive.Boolean("active", owner.active);
    archive.Boolean("enabled", owner.enabled);
    archive.Boolean("started", owner.started);
    archive.Flag("transients", owner.has_transients);
    archive.Flag("paused", owner.clock.paused);
    archive.Integer("game_at_change", owner.clock.game_at_change, 0, clocks.game);
    archive.Integer("local_at_change", owner.clock.local_at_change, 0, kEndOfTime);
    archive.Real("scale", owner.clock.scale, 0, kAnyScale);
    if (owner.serial == 0) owner.active = true, owner.clock.paused = false;
    SetTimeScale(owner.clock, owner.serial != 0 ? owner.clock.scale : 1);
}

void Transfer(JsonArchive& archive, CoroutineImage& coroutine, size_t coroutine_count) {
    uint8_t flags = 0;
    bool paused = (coroutine.flags & Record::kPaused) != 0;
    archive.Boolean("paused", paused);
    for (const NamedFlag& flag : kRecordFlags) {
        bool is_set = (coroutine.flags & flag.bit) != 0;
        archive.Flag(flag.key, is_set);
        if (is_set) flags |= flag.bit;
    }
    const bool lost = (flags & Record::kLost) != 0;
    bool ending = !lost && (coroutine.flags & Record::kEnding) != 0;
    archive.Flag("ending", ending);
    if (lost || ending) flags |= Record::kEnding;
    if (paused && !lost) flags |= Record::kPaused;
    if (archive.IsLoading()) coroutine.flags = flags;

    archive.Flag("resumed_by_condition", coroutine.resumed_by_condition);
    archive.Name("place", coroutine.place, kPlaceNames);
    if (IsTimer(coroutine.place)) archive.Integer("deadline", coroutine.deadline, 0, kNever);
    if (archive.Has("paused_time", coroutine.paused_time != kNotANumber))
        archive.Integer("paused_time", coroutine.paused_time, 0, kEndOfTime);
    if (archive.Has("borrower", coroutine.borrower_number != 0)) {
        uint64_t rank = coroutine.borrower_number - 1;
        archive.Count("borrower", rank, static_cast<int64_t>(coroutine_count) - 1);
        coroutine.borrower_number = rank + 1;
    }
}

Json WriteRequest(const Request& request) {
    Document saved;
    const auto add = [&saved](const char* key, Json value) {
        if (saved.json.is_null()) saved.json = Json::object();
        saved.json[key] = std::move(value);
    };
    const Kind kind = request.GetKind();
    if (kind != Kind::NextFrame && kind < Kind::Failed) {
        add("length", kind >= Kind::GameTimer ? request.As<Nanoseconds>() : 0);
        add("wait", kRequestNames[static_cast<size_t>(kind)]);
    }
    for (const NamedFlag& flag : kRoutineFlags) {
        if (request.Has(static_cast<RoutineFlag>(flag.bit))) add(flag.key, true);
    }
    return std::move(saved.json);
}

void ReadRequest(const Json& saved, Request& request) {
    if (saved.is_null()) return;
    if (const Json* const wait = Find(AsObject(saved), "wait"))
        request = Request(static_cast<Kind>(AsOneOf(*wait, kRequestNames)),
                          AsBetween(Member(saved, "length"), kNotANumber, kNever));
    for (const NamedFlag& flag : kRoutineFlags) request.Set(static_cast<RoutineFlag>(flag.bit), Flag(saved, flag.key));
}

std::string Where::Describe(const std::vector<const char*>& members) const {
    std::string parts = part != nullptr ? part : "";
    for (const char* member : members) parts += (parts.empty() ? "" : ".") + AsUtf8(member);
    const std::string whole = sort != nullptr ? sort + (' ' + Quoted(name)) : name;
    return parts.empty() ? whole : whole + ", '" + parts + '\'';
}

}  // namespace detail
}  // namespace movenext

#endif
