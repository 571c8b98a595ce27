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

void CheckSize(const std::string& written) {
    if (written.size() > kMaximumSaveBytes) RefusePastLimit(Cause::CannotSave, "64 MiB");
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
    static bool binary(const Json::binary_t& /*bytes*/) { return false; }  // text has none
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
    const std::string* last_key = nullptr;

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
            return BinaryOf(event.text, size);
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
        last_key = &member->first;
        next_ = &member->second;
    }

    Json* next_;
};

// Packs the long lists, builds the rest, and stops at a limit.
class Splitter {
public:
    Splitter(Json& root, PackedValues& packed) : root_(root), builder_(root), packed_(packed) {}

    void operator()(const JsonEvent& event) {
        const bool ends = event.tag == JsonEvent::kEnd;
        if (!ends && event.tag != JsonEvent::kKey && ++values_ > kMaximumSaveValues)
            RefusePastLimit(Cause::BadSave, "4,000,000 values");
        if (event.tag == JsonEvent::kList || event.tag == JsonEvent::kObject) CheckDepth(depth_++, Cause::BadSave);
        if (ends) --depth_;
        if (is_packing_ && (!ends || packed_.IsInsideAValue())) return packed_(event);
        if (is_packing_) ToBinary(PackedList{first_, packed_.Count() - first_}).swap(*builder_.open.back());
        builder_(event);
        is_packing_ = event.tag == JsonEvent::kList && IsNewListPacked();
        first_ = packed_.Count();
    }

private:
    // A variable is not packed if an editor has moved the kinds below the variables.
    bool IsNewListPacked() const {
        const Json* const game = depth_ == 3 || depth_ == 4 ? Find(root_, "game") : nullptr;
        if (game == nullptr) return false;
        if (depth_ == 3) return Find(*game, "coroutines") == builder_.open.back();
        const Json* const kinds = Find(*game, "kinds");
        if (kinds == nullptr || Find(*game, "variables") != builder_.open[2] || !builder_.open[2]->is_object())
            return false;
        const Json* const kind = Find(*kinds, *builder_.last_key);
        return kind != nullptr && kind->is_string() && IsPackedKind(AsText(*kind));
    }

    const Json& root_;
    Builder builder_;
    PackedValues& packed_;
    size_t values_ = 0;
    size_t depth_ = 0;
    bool is_packing_ = false;
    size_t first_ = 0;  // of the list that is being packed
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

void Checksum::AddText(const JsonEvent& event) {
    AddWord('s', event.word);
    uint64_t hash = hash_;
    for (size_t i = 0; i < event.word; ++i) hash = (hash ^ static_cast<unsigned char>(event.text[i])) * kFnvPrime;
    hash_ = hash;
}

void Checksum::operator()(const JsonEvent& event) {
    if (event.tag == JsonEvent::kText || event.tag == JsonEvent::kKey) return AddText(event);
    if (event.tag == JsonEvent::kReal) return AddReal(RealIn(event));
    if (event.tag == JsonEvent::kEnd) return void(--depth_);
    if (event.tag == JsonEvent::kList || event.tag == JsonEvent::kObject) {
        CheckDepth(depth_++, refusal_);
        values_ += static_cast<size_t>(event.word);
        if (values_ > kMaximumSaveValues) RefusePastLimit(refusal_, "4,000,000 values");
    }
    AddWord(static_cast<unsigned char>(event.tag != JsonEvent::kNegative ? event.tag : JsonEvent::kInteger),
            event.word);
}

// JSON tools write 1.0 as 1.
void Checksum::AddReal(double real) {
    if (std::fabs(real) < 1e15 && std::floor(real) == real)
        return AddWord('i', static_cast<uint64_t>(static_cast<int64_t>(real)));
    AddWord('f', BitsOf(real));
}

void WrittenValues::Add(const Document& value) {
    ForEachEvent(value.json, events_);
    text_ += value.json.dump();
    text_ += ',';
    starts_.push_back(text_.size());
    CheckSize(text_);
}

EnvelopeWriter::EnvelopeWriter()
    : text_(R"({"format":"movenext-save","version":)" + std::to_string(kSaveVersion) + R"(,"game":)") {}

void EnvelopeWriter::Begin(JsonKey key) {
    if (closers_.empty()) return;
    if (text_.back() != '{' && text_.back() != '[') text_ += ',';
    if (closers_.back() == ']') return;
    checksum_({JsonEvent::kKey, key.size, key.text});
    text_ += Json(std::string(key.text, key.size)).dump() + ':';
}

void EnvelopeWriter::Open(JsonKey key, bool is_object, size_t count) {
    Begin(key);
    checksum_({is_object ? JsonEvent::kObject : JsonEvent::kList, count, nullptr});
    text_ += is_object ? '{' : '[';
    closers_ += is_object ? '}' : ']';
}

void EnvelopeWriter::Add(JsonKey key, const Document& value) {
    Begin(key);
    ForEachEvent(value.json, checksum_);
    text_ += value.json.dump();
    CheckSize(text_);
}

void EnvelopeWriter::Add(JsonKey key, const WrittenValues& values, PackedList list) {
    Open(key, false, list.count);
    const size_t end = list.first + list.count;
    for (size_t i = list.first; i < end; ++i) values.events_.Replay(i, checksum_);
    text_.append(values.text_, values.starts_[list.first], values.starts_[end] - values.starts_[list.first]);
    if (text_.back() == ',') text_.pop_back();
    Close();
    CheckSize(text_);
}

void EnvelopeWriter::Close() {
    checksum_({JsonEvent::kEnd, 0, nullptr});
    text_ += closers_.back();
    closers_.pop_back();
}

std::string EnvelopeWriter::Finish() {
    text_ += R"(,"checksum":")" + checksum_.Result() + "\"}\n";
    CheckSize(text_);
    return std::move(text_);
}

SavedGame::SavedGame(const std::string& text) {
    if (text.size() > kMaximumSaveBytes) RefusePastLimit(Cause::BadSave, "64 MiB");
    Splitter splitter(envelope_.json, packed_);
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
    const Json& coroutines = Member(Game(), "coroutines");
    coroutines_ = FromBinary<PackedList>(Expect(coroutines.is_binary(), coroutines, "a list"));
}

std::string SavedGame::ComputeChecksum() {
    Checksum checksum(Cause::BadSave);
    const auto unpack = [&](const JsonEvent& event) {
        if (event.tag != JsonEvent::kBinary) return checksum(event);
        PackedList list = {};
        std::memcpy(&list, event.text, sizeof list);
        checksum({JsonEvent::kList, list.count, nullptr});
        for (size_t i = list.first; i < list.first + list.count; ++i)
            packed_.IsSorted() ? packed_.Replay(i, checksum) : ForEachEvent(GetPacked(i).json, checksum);
        checksum({JsonEvent::kEnd, 0, nullptr});
    };
    ForEachEvent(AsObject(Game()), unpack);
    return checksum.Result();
}

Document SavedGame::GetPacked(size_t index) const {
    Document value;
    Builder builder(value.json);
    packed_.Replay(index, builder);
    return value;
}

void SavedGame::SetPacked(size_t index, const Json& value) {
    ForEachEvent(value, packed_);
    packed_.MoveLastTo(index);
}

}  // namespace detail
}  // namespace movenext

#endif
