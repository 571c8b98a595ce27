// The parts of the codecs that are no templates, and so are compiled once.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <cmath>
#include <locale>
#include <movenext/save/waits.hpp>
#include <sstream>

namespace movenext {
namespace detail {
namespace {

constexpr const char* kEscapedReal = "$real";
constexpr const char* kEscapedText = "$bytes";

bool IsEscape(const Json& json) {
    return json.is_object() && json.size() == 1 &&
           (Find(json, kEscapedReal) != nullptr || Find(json, kEscapedText) != nullptr);
}

// Here and below, an object is walked as its map, since Json's own iterators test the type at each step.
bool HasEscapes(const Json& json) {
    if (!json.is_object()) return json.is_array() && std::any_of(json.begin(), json.end(), HasEscapes);
    for (const auto& each : json.get_ref<const Json::object_t&>()) {
        if (each.second.is_structured() && HasEscapes(each.second)) return true;
    }
    return IsEscape(json);
}

void Unescape(Json& json) {
    if (IsEscape(json)) {
        const Document escape(std::move(json));
        const Json& value = *escape.json.begin();
        json = escape.json.contains(kEscapedReal) ? Json(ReadReal(value)) : Json(ReadText(value));
    } else if (json.is_structured()) {
        for (Json& each : json) Unescape(each);
    }
}

void EscapeAt(Json& json, size_t& depth) {
    if (json.is_number_float() && !IsFinite(json.get<double>())) {
        json = ObjectOf(kEscapedReal, WriteReal(json.get<double>()));
    } else if (json.is_string() && !IsUtf8(AsText(json))) {
        json = ObjectOf(kEscapedText, WriteText(AsText(json)));
    } else if (json.is_binary() || IsEscape(json)) {
        Writer::Refuse("its to_json gave binary data, or an object with only the key $real or $bytes");
    } else if (json.is_array()) {
        const Writer::Level level(depth);
        for (Json& each : json) EscapeAt(each, depth);
    } else if (json.is_object()) {
        const Writer::Level level(depth);
        for (auto& each : json.get_ref<Json::object_t&>()) {
            if (!IsUtf8(each.first)) Writer::Refuse("its to_json gave a key that is not UTF-8");
            if (!each.second.is_number_integer()) EscapeAt(each.second, depth);
        }
    }
}

// Compares exactly: converting either side to the other's type could round it or wrap it.
bool IsSameNumber(const Json& a, const Json& b) {
    if (a.type() == b.type()) return a == b;
    if (!a.is_number_float() && !b.is_number_float())
        return a.get<uint64_t>() == b.get<uint64_t>() && IsWithin(a, 0, ~uint64_t{0}) == IsWithin(b, 0, ~uint64_t{0});
    const auto real = (a.is_number_float() ? a : b).get<double>();
    if (std::floor(real) != real || real < -std::ldexp(1.0, 63) || real >= std::ldexp(1.0, 64)) return false;
    return IsSameNumber(a.is_number_float() ? b : a,
                        real < 0 ? Json(static_cast<int64_t>(real)) : Json(static_cast<uint64_t>(real)));
}

// The hash is the same for any order of a list.
size_t HashOfValues(const Json& json) {
    if (json.is_number()) return std::hash<double>()(json.get<double>());
    if (!json.is_structured()) return std::hash<Json>()(json);
    size_t sum = json.size();
    for (auto each = json.begin(); each != json.end(); ++each) {
        const size_t key = json.is_object() ? std::hash<std::string>()(each.key()) : 0;
        sum += std::hash<std::string>()(std::to_string(HashOfValues(*each) + key));
    }
    return sum;
}

using NumberPair = std::pair<const Json*, const Json*>;

NumberPair FindChangedNumber(const Json& saved, const Json& loaded) {
    if (saved.is_number() && (loaded.is_number() ? !IsSameNumber(saved, loaded) : IsEscape(loaded)))
        return {&saved, &loaded};
    if (saved.is_object() && loaded.is_object()) {
        for (const auto& each : saved.get_ref<const Json::object_t&>()) {
            const Json* const same = Find(loaded, each.first);
            const NumberPair changed = same != nullptr ? FindChangedNumber(each.second, *same) : NumberPair();
            if (changed.first != nullptr) return changed;
        }
    } else if (saved.is_array() && loaded.is_array()) {
        for (size_t i = 0; i < saved.size() && i < loaded.size(); ++i) {
            const NumberPair changed = FindChangedNumber(saved[i], loaded[i]);
            if (changed.first == nullptr) continue;
            const bool reordered = saved != loaded && HaveTheSameValues(saved, loaded);
            return reordered ? NumberPair() : changed;
        }
    }
    return {};
}

std::string TextOfEngine(const void* engine, const EngineFunctions& functions) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out.exceptions(std::ios::badbit);
    functions.print(out, engine);
    return out.str();
}

}  // namespace

void Escape(Json& json) {
    size_t depth = 0;
    EscapeAt(json, depth);
}

const Json& Unescaped(const Json& saved, Document& copy) {
    if (!HasEscapes(saved)) return saved;  // NOLINT(bugprone-return-const-ref-from-parameter): a part of the file
    Unescape(copy.json = saved);
    return copy.json;
}

bool HaveTheSameValues(const Json& a, const Json& b) { return a == b || HashOfValues(a) == HashOfValues(b); }

void RequireSameNumbers(const Json& saved, const Json& loaded) {
    const NumberPair changed = FindChangedNumber(saved, loaded);
    if (changed.first == nullptr) return;
    RefuseOutdated(*changed.first,
                   "would be loaded as " + (changed.second->is_number() ? Quoted(*changed.second) : "infinity"));
}

float ReadFloat(const Json& saved, const Reader& reader) {
    const double real = ReadReal(saved);
    const bool fits = !IsFinite(real) || std::fabs(real) <= static_cast<double>((std::numeric_limits<float>::max)());
    const volatile float narrow = fits ? static_cast<float>(real) : 0;
    if (!fits ||
        (!reader.members.empty() && !reader.is_declared && IsFinite(real) && static_cast<double>(narrow) != real))
        RefuseOutdated(saved, "does not fit a float");
    return narrow;
}

Json WriteEngine(const void* engine, const EngineFunctions& functions) {
    Document saved(ObjectOf("state", WriteText(TextOfEngine(engine, functions))));
    saved.json["next"] = functions.peek(engine);
    return std::move(saved.json);
}

// Standard libraries differ in the text of some engines, and two engines may share one form.
void ReadEngine(const Json& saved, void* engine, const EngineFunctions& functions) {
    const std::string state = ReadText(Member(saved, "state"));
    std::istringstream in(state);
    in.imbue(std::locale::classic());
    in.exceptions(std::ios::badbit);
    functions.scan(in, engine);
    if (in.fail() || TextOfEngine(engine, functions) != state || Member(saved, "next") != functions.peek(engine))
        Refuse(Cause::SaveOutOfDate, "it was saved by another random engine, or another standard library's");
}

Json Codec<Periodic>::Write(const Periodic& periodic, Writer& /*writer*/) {
    const PeriodicWait& wait = Access::Inside(periodic);
    Document saved(ObjectOf("period", wait.period));
    saved.json["origin"] = wait.origin != kNotANumber ? Json(wait.origin) : Json();
    if (wait.has_missed_beat) saved.json["owed"] = true;
    return std::move(saved.json);
}

Periodic Codec<Periodic>::First(const Json& saved, Reader& /*reader*/) {
    const Nanoseconds period = AsLength(Member(saved, "period"));
    Expect(period <= kEndOfTime || period == kNever, saved, "a Periodic");
    Periodic periodic(Length(period, Rank<0>()));
    const Json& origin = Member(saved, "origin");
    if (!origin.is_null()) Access::Inside(periodic).origin = AsBetween(origin, 0, kEndOfTime);
    Access::Inside(periodic).has_missed_beat = Flag(saved, "owed");
    return periodic;
}

Json Codec<HeldTimeScale>::Write(const HeldTimeScale& held, Writer& /*writer*/) {
    return Access::Inside(held).Linked() ? Json(Access::Inside(held).scale) : Json();
}

void Codec<HeldTimeScale>::Complete(HeldTimeScale& held, const Json& saved, Reader& reader) {
    if (saved.is_null()) return;
    Access::Inside(held).scale = ReadReal(Expect(saved.is_number() && ReadReal(saved) >= 0, saved, "a time scale"));
    reader.Hold(Access::Inside(held));
}

Json WriteChannel(ChannelState& channel, const SignalType& type, Writer& writer) {
    writer.NoteChannel(channel);
    Document saved(ObjectOf("items", Json::array()));
    auto& items = saved.json["items"].get_ref<Json::array_t&>();
    items.reserve(channel.size);
    for (Item& item : channel.items) items.push_back(type.write_item(item, writer));
    saved.json["closed"] = channel.closed;
    if (channel.capacity != ~size_t{0}) saved.json["capacity"] = channel.capacity;
    return std::move(saved.json);
}

Json Writer::WriteReference(const void* address, const Wanted& /*wanted*/) { return ToBinary(address); }

Json Writer::WritePointee(const WholeObject& whole, const ValueType& type, const std::shared_ptr<void>* /*holder*/) {
    if (whole.subclass != nullptr || !whole.known) Refuse("it points at a subclass");
    const Level level(depth);
    return ObjectOf("value", type.write(whole.address, *this));
}

}  // namespace detail
}  // namespace movenext

#endif
