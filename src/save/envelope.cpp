// Writes and parses the text of a save, with its checksum and its limits.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <cmath>
#include "envelope.hpp"

namespace movenext {
namespace detail {
namespace {

constexpr int kSaveVersion = 4;
constexpr uint64_t kFnvPrime = 0x100000001B3U;

constexpr uint64_t FnvPower(int exponent) { return exponent == 0 ? 1 : kFnvPrime * FnvPower(exponent - 1); }

void CheckDepth(size_t depth, Cause refusal) {
    if (depth >= kMaximumSaveDepth) RefusePastLimit(refusal, "256 levels of nesting");
}

double RealIn(const JsonEvent& event) {
    double real = 0;
    std::memcpy(&real, &event.word, sizeof real);
    return real;
}

// NOLINTBEGIN(readability-identifier-naming): nlohmann/json's names for the events of its parser
template <class Visitor>
struct ParserEvents {
    bool null() const { return Give(JsonEvent::kNull, 0); }
    bool boolean(bool value) const { return Give(JsonEvent::kBool, value ? 1 : 0); }
    bool number_integer(int64_t value) const { return Give(JsonEvent::kNegative, static_cast<uint64_t>(value)); }
    bool number_unsigned(uint64_t value) const { return Give(JsonEvent::kInteger, value); }
    bool number_float(double value, const std::string& /*text*/) const { return Give(JsonEvent::kReal, BitsOf(value)); }
    bool string(const std::string& text) const { return Give(JsonEvent::kText, text.size(), text.data()); }
    bool key(const std::string& text) const { return Give(JsonEvent::kKey, text.size(), text.data()); }
    bool binary(const Json::binary_t& bytes) const {
        return Give(JsonEvent::kBinary, bytes.size(), reinterpret_cast<const char*>(bytes.data()));
    }
    bool start_object(size_t /*count*/) const { return Give(JsonEvent::kObject, 0); }
    bool start_array(size_t /*count*/) const { return Give(JsonEvent::kList, 0); }
    bool end_object() const { return Give(JsonEvent::kEnd, 0); }
    bool end_array() const { return Give(JsonEvent::kEnd, 0); }
    template <class Exception>
    static bool parse_error(size_t position, const std::string& /*token*/, const Exception& /*error*/) {
        RefuseDamaged("it is cut short, or is not JSON in UTF-8, at byte " + std::to_string(position));
    }

    bool Give(JsonEvent::Tag tag, uint64_t word, const char* text = nullptr) const {
        return visit({tag, word, text}), true;
    }

    Visitor& visit;
};
// NOLINTEND(readability-identifier-naming)

class Builder {
public:
    explicit Builder(Json& root) : next_(&root) { open.reserve(8); }

    void operator()(const JsonEvent& event) {
        if (event.tag == JsonEvent::kEnd) return open.pop_back();
        if (event.tag == JsonEvent::kKey) return AddKey(std::string(event.text, static_cast<size_t>(event.word)));
        auto* const list = open.empty() ? nullptr : open.back()->get_ptr<Json::array_t*>();
        if (list != nullptr) list->emplace_back(), next_ = &list->back();
        ValueOf(event).swap(*next_);
        if (next_->is_structured()) open.push_back(next_);
    }

    std::vector<Json*> open;

private:
    static Json ValueOf(const JsonEvent& event) {
        const auto size = static_cast<size_t>(event.word);
        switch (event.tag) {
        case JsonEvent::kBool:
            return event.word != 0;
        case JsonEvent::kInteger:
            return event.word;
        case JsonEvent::kNegative:
            return static_cast<int64_t>(event.word);
        case JsonEvent::kReal:
            return RealIn(event);
        case JsonEvent::kText:
            return std::string(event.text, size);
        case JsonEvent::kBinary:
            return Json::binary(std::vector<uint8_t>(event.text, event.text + size));
        case JsonEvent::kList:
            return Json::value_t::array;
        case JsonEvent::kObject:
            return Json::value_t::object;
        default:
            return nullptr;
        }
    }

    void AddKey(std::string key) {
        auto& members = open.back()->get_ref<Json::object_t&>();
        const size_t before = members.size();
        const auto member = members.emplace_hint(members.end(), std::move(key), nullptr);
        if (members.size() == before) RefuseDamaged(Quoted(member->first) + " is there twice");
        next_ = &member->second;
    }

    Json* next_;
};

// Packs the coroutines, builds the rest, and stops at a limit.
class Splitter {
public:
    Splitter(Json& root, PackedValues& coroutines) : root_(root), builder_(root), coroutines_(coroutines) {}

    void operator()(const JsonEvent& event) {
        const bool ends = event.tag == JsonEvent::kEnd;
        if (!ends && event.tag != JsonEvent::kKey && ++values_ > kMaximumSaveValues)
            RefusePastLimit(Cause::BadSave, "4,000,000 values");
        if (event.tag == JsonEvent::kList || event.tag == JsonEvent::kObject) CheckDepth(depth_++, Cause::BadSave);
        if (ends) --depth_;
        if (in_coroutines_ && (!ends || coroutines_.IsInsideAValue())) return coroutines_.Add(event);
        builder_(event);
        const Json* const game = event.tag == JsonEvent::kList && depth_ == 3 ? Find(root_, "game") : nullptr;
        in_coroutines_ = game != nullptr && Find(*game, "coroutines") == builder_.open.back();
    }

private:
    const Json& root_;
    Builder builder_;
    PackedValues& coroutines_;
    size_t values_ = 0;
    size_t depth_ = 0;
    bool in_coroutines_ = false;
};

}  // namespace

void Checksum::AddWord(unsigned char tag, uint64_t word) {
    uint64_t hash = (hash_ ^ tag) * kFnvPrime;
    if (word <= 0xFF) {
        constexpr uint64_t kEightSteps = FnvPower(8);  // a zero byte only multiplies
        hash = (hash ^ word) * kEightSteps;
    } else {
        for (unsigned shift = 0; shift < 64; shift += 8) hash = (hash ^ (word >> shift & 0xFFU)) * kFnvPrime;
    }
    hash_ = hash;
}

void Checksum::AddText(JsonKey text) {
    AddWord('s', text.size);
    uint64_t hash = hash_;
    for (size_t i = 0; i < text.size; ++i) hash = (hash ^ static_cast<unsigned char>(text.text[i])) * kFnvPrime;
    hash_ = hash;
}

void Checksum::operator()(const JsonEvent& event) {
    if (event.tag == JsonEvent::kText || event.tag == JsonEvent::kKey)
        return AddText({event.text, static_cast<size_t>(event.word)});
    if (event.tag == JsonEvent::kReal) return AddReal(RealIn(event));
    if (event.tag != JsonEvent::kEnd)
        AddWord(static_cast<unsigned char>(event.tag != JsonEvent::kNegative ? event.tag : JsonEvent::kInteger),
                event.word);
}

// JSON tools write 1.0 as 1.
void Checksum::AddReal(double real) {
    if (std::fabs(real) < 1e15 && std::floor(real) == real)
        return AddWord('i', static_cast<uint64_t>(static_cast<int64_t>(real)));
    AddWord('f', BitsOf(real));
}

void Checksum::AddParent(bool is_object, size_t count) {
    values_ += count;
    if (values_ > kMaximumSaveValues) RefusePastLimit(refusal_, "4,000,000 values");
    AddWord(is_object ? 'o' : 'a', count);
}

void Checksum::Add(const Json& value, size_t depth) {
    if (value.is_structured()) {
        CheckDepth(depth, refusal_);
        AddParent(value.is_object(), value.size());
    }
    if (const auto* const members = value.get_ptr<const Json::object_t*>()) {
        for (const auto& each : *members) AddText(each.first), Add(each.second, depth + 1);
    } else if (const auto* const list = value.get_ptr<const Json::array_t*>()) {
        for (const Json& each : *list) Add(each, depth + 1);
    } else if (value.is_string()) {
        AddText(AsText(value));
    } else if (value.is_number_float()) {
        AddReal(value.get<double>());
    } else if (value.is_number()) {
        AddWord('i', value.get<uint64_t>());
    } else {
        AddWord(value.is_null() ? 'n' : 'b', value.is_boolean() && value.get<bool>() ? 1 : 0);
    }
}

EnvelopeWriter::EnvelopeWriter()
    : text_(R"({"format":"movenext-save","version":)" + std::to_string(kSaveVersion) + R"(,"game":)") {}

void EnvelopeWriter::Begin(const char* key) {
    if (closers_.empty()) return;
    if (text_.back() != '{' && text_.back() != '[') text_ += ',';
    if (key == nullptr) return;
    checksum_.AddText(key);
    text_ += Json(key).dump() + ':';
}

void EnvelopeWriter::Open(const char* key, bool is_object, size_t count) {
    Begin(key);
    checksum_.AddParent(is_object, count);
    text_ += is_object ? '{' : '[';
    closers_ += is_object ? '}' : ']';
}

void EnvelopeWriter::Add(const char* key, const Document& value) {
    Begin(key);
    checksum_.Add(value.json, closers_.size() + 1);
    text_ += value.json.dump();
    CheckSize();
}

void EnvelopeWriter::Close() {
    text_ += closers_.back();
    closers_.pop_back();
}

std::string EnvelopeWriter::Finish() {
    text_ += R"(,"checksum":")" + checksum_.Result() + "\"}\n";
    CheckSize();
    return std::move(text_);
}

void EnvelopeWriter::CheckSize() const {
    if (text_.size() > kMaximumSaveBytes) RefusePastLimit(Cause::CannotSave, "64 MiB");
}

SavedGame::SavedGame(const std::string& text) {
    if (text.size() > kMaximumSaveBytes) RefusePastLimit(Cause::BadSave, "64 MiB");
    Splitter splitter(envelope_.json, coroutines_);
    ParserEvents<Splitter> events = {splitter};
    Json::sax_parse(text.data(), text.data() + text.size(), &events);

    const Json* const format = Find(envelope_.json, "format");
    if (format == nullptr || !format->is_string() || AsText(*format) != "movenext-save")
        Refuse(Cause::BadSave, "this is not a MoveNext save");
    const Json& version = Member(envelope_.json, "version");
    if (!version.is_number_integer() || !IsWithin(version, 1, kSaveVersion)) {
        RefuseWith(Cause::SaveOutOfDate, "the save has format version " + Quoted(version) +
                                             ", and this program reads up to version " + std::to_string(kSaveVersion));
    }
    if (AsText(Member(envelope_.json, "checksum")) != ComputeChecksum())
        RefuseDamaged("its checksum does not match, so a value has been changed");
    AsList(Member(Game(), "coroutines"));
}

std::string SavedGame::ComputeChecksum() {
    Checksum checksum(Cause::BadSave);
    const Json& game = AsObject(Game());
    checksum.AddParent(true, game.size());
    for (auto each = game.begin(); each != game.end(); ++each) {
        checksum.AddText(each.key());
        if (each.key() != "coroutines" || !each->is_array()) {
            checksum.Add(*each, 2);
            continue;
        }
        checksum.AddParent(false, CoroutineCount());
        for (size_t i = 0; i < CoroutineCount(); ++i)
            coroutines_.IsSorted() ? coroutines_.Replay(i, checksum) : checksum.Add(GetCoroutine(i).json, 3);
    }
    return checksum.Result();
}

Document SavedGame::GetCoroutine(size_t index) const {
    Document coroutine;
    Builder builder(coroutine.json);
    coroutines_.Replay(index, builder);
    return coroutine;
}

void SavedGame::SetCoroutine(size_t index, const Json& coroutine) {
    const auto add = [this](const JsonEvent& event) { coroutines_.Add(event); };
    ParserEvents<decltype(add)> events = {add};
    Json::sax_parse(Json::to_cbor(coroutine), &events, Json::input_format_t::cbor);  // the library's walk over a value
    coroutines_.MoveLastTo(index);
}

}  // namespace detail
}  // namespace movenext

#endif
