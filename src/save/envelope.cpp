#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <cmath>
#include <functional>
#include <movenext/save/envelope.hpp>

namespace movenext {
namespace detail {
namespace {

constexpr int kSaveVersion = 4;
constexpr uint64_t kFnvPrime = 0x100000001B3U;

constexpr uint64_t FnvPower(int exponent) { return exponent == 0 ? 1 : kFnvPrime * FnvPower(exponent - 1); }

void CheckDepth(size_t depth, Cause refusal) {
    if (depth >= kMaximumSaveDepth) RefusePastLimit(refusal, "256 levels of nesting");
}

// NOLINTBEGIN(readability-identifier-naming): nlohmann/json's names for the events of its parser
struct ParserEvents {
    template <class Exception>
    static bool parse_error(size_t position, const std::string& /*token*/, const Exception& /*error*/) {
        Damaged("it is cut short, or is not JSON in UTF-8, at byte " + std::to_string(position));
    }
};

// Builds a value, and stops at a limit.
class Builder : public ParserEvents {
public:
    explicit Builder(Json& root) : next_(&root) {}

    bool null() { return Add(nullptr); }
    bool boolean(bool value) { return Add(value); }
    bool number_integer(int64_t value) { return Add(value); }
    bool number_unsigned(uint64_t value) { return Add(value); }
    bool number_float(double value, const std::string& /*text*/) { return Add(value); }
    bool string(const std::string& text) { return Add(text); }
    bool binary(const Json::binary_t& bytes) { return Add(Json::binary(bytes)); }
    bool start_object(size_t /*count*/) { return Open(Json::value_t::object); }
    bool start_array(size_t /*count*/) { return Open(Json::value_t::array); }
    bool end_object() { return Close(); }
    bool end_array() { return Close(); }

    bool key(const std::string& text) {
        auto& members = open_.back()->get_ref<Json::object_t&>();
        const size_t before = members.size();
        next_ = &members.emplace_hint(members.end(), text, nullptr)->second;
        if (members.size() == before) Damaged(Quoted(text) + " is there twice");
        if (open_.size() == 1) in_game_ = text == "game";
        if (open_.size() == 2 && in_game_ && text == "coroutines" && take_coroutine) coroutines_ = next_;
        return true;
    }

    std::function<void(const Json& coroutine)> take_coroutine;

private:
    Json& Next() {
        if (++values_ > kMaximumSaveValues) RefusePastLimit(Cause::BadSave, "4,000,000 values");
        auto* const list = open_.empty() ? nullptr : open_.back()->get_ptr<Json::array_t*>();
        if (list == nullptr) return *next_;
        list->emplace_back();
        return list->back();
    }

    bool Add(Json value) { return Next().swap(value), Ended(); }
    bool Close() { return open_.pop_back(), Ended(); }

    bool Open(Json::value_t type) {
        CheckDepth(open_.size(), Cause::BadSave);
        Json& parent = Next() = Json(type);
        open_.push_back(&parent);
        return true;
    }

    bool Ended() {
        if (open_.empty() || open_.back() != coroutines_ || !coroutines_->is_array()) return true;
        const Document coroutine(std::move(coroutines_->back()));
        coroutines_->clear();
        take_coroutine(coroutine.json);
        return true;
    }

    Json* next_;  // unless a list is open
    std::vector<Json*> open_;
    Json* coroutines_ = nullptr;
    size_t values_ = 0;
    bool in_game_ = false;
};

// CBOR gives the count of a list or an object first, as the checksum needs it.
struct ChecksumEvents : ParserEvents {
    explicit ChecksumEvents(Checksum& its_checksum) : checksum(its_checksum) {}

    bool null() const { return checksum.AddWord('n', 0), true; }
    bool boolean(bool value) const { return checksum.AddWord('b', value ? 1 : 0), true; }
    bool number_integer(int64_t value) const { return number_unsigned(static_cast<uint64_t>(value)); }
    bool number_unsigned(uint64_t value) const { return checksum.AddWord('i', value), true; }
    bool number_float(double value, const std::string& /*text*/) const { return checksum.AddReal(value), true; }
    bool string(const std::string& text) const { return checksum.AddText(text), true; }
    bool key(const std::string& text) const { return string(text); }
    bool start_object(size_t count) const { return checksum.AddParent(true, count), true; }
    bool start_array(size_t count) const { return checksum.AddParent(false, count), true; }
    static bool binary(const Json::binary_t& /*never_in_text*/) { return false; }
    static bool end_object() { return true; }
    static bool end_array() { return true; }

    Checksum& checksum;
};
// NOLINTEND(readability-identifier-naming)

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

void Checksum::AddText(const std::string& text) {
    AddWord('s', text.size());
    uint64_t hash = hash_;
    for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * kFnvPrime;
    hash_ = hash;
}

// JSON tools write 1.0 as 1.
void Checksum::AddReal(double real) {
    if (std::fabs(real) < 1e15 && std::floor(real) == real)
        return AddWord('i', static_cast<uint64_t>(static_cast<int64_t>(real)));
    uint64_t bits = 0;
    std::memcpy(&bits, &real, sizeof bits);
    AddWord('f', bits);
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
        for (auto each = value.begin(); each != value.end(); ++each) {
            if (value.is_object()) AddText(each.key());
            Add(*each, depth + 1);
        }
    } else if (value.is_string()) {
        AddText(AsText(value));
    } else if (value.is_number_float()) {
        AddReal(value.get<double>());
    } else if (value.is_number()) {
        AddWord('i', value.get<uint64_t>());
    } else {
        AddWord(value.is_null() ? 'n' : 'b', value == true ? 1 : 0);
    }
}

Sealer::Sealer() : text_(R"({"format":"movenext-save","version":)" + std::to_string(kSaveVersion) + R"(,"game":)") {}

void Sealer::Begin(const char* key) {
    if (closers_.empty()) return;
    if (text_.back() != '{' && text_.back() != '[') text_ += ',';
    if (key == nullptr) return;
    checksum_.AddText(key);
    text_ += Json(key).dump() + ':';
}

void Sealer::Open(const char* key, bool is_object, size_t count) {
    Begin(key);
    checksum_.AddParent(is_object, count);
    text_ += is_object ? '{' : '[';
    closers_ += is_object ? '}' : ']';
}

void Sealer::Add(const char* key, const Document& value) {
    Begin(key);
    checksum_.Add(value.json, closers_.size() + 1);
    text_ += value.json.dump();
    CheckSize();
}

void Sealer::Close() {
    text_ += closers_.back();
    closers_.pop_back();
}

std::string Sealer::Finish() {
    text_ += R"(,"checksum":")" + checksum_.Result() + "\"}\n";
    CheckSize();
    return std::move(text_);
}

void Sealer::CheckSize() const {
    if (text_.size() > kMaximumSaveBytes) RefusePastLimit(Cause::CannotSave, "64 MiB");
}

SavedGame::SavedGame(const std::string& text) {
    if (text.size() > kMaximumSaveBytes) RefusePastLimit(Cause::BadSave, "64 MiB");
    Builder builder(sealed_.json);
    builder.take_coroutine = [this](const Json& coroutine) {
        spans_.emplace_back();
        SetCoroutine(spans_.size() - 1, coroutine);
    };
    Json::sax_parse(text.data(), text.data() + text.size(), &builder);

    const Json* const format = Find(sealed_.json, "format");
    if (format == nullptr || !format->is_string() || AsText(*format) != "movenext-save")
        Refuse(Cause::BadSave, "this is not a MoveNext save");
    const Json& version = Member(sealed_.json, "version");
    if (!version.is_number_integer() || !IsWithin(version, 1, kSaveVersion)) {
        RefuseWith(Cause::SaveOutOfDate, "the save has format version " + Quoted(version) +
                                             ", and this program reads up to version " + std::to_string(kSaveVersion));
    }
    if (AsText(Member(sealed_.json, "checksum")) != ComputeChecksum())
        Damaged("its checksum does not match, so a value has been changed");
    AsList(Member(Game(), "coroutines"));
}

template <class Events>
void SavedGame::Unpack(size_t index, Events& events) const {
    const uint8_t* const first = packed_.data() + spans_[index].first;
    Json::sax_parse(first, first + spans_[index].second, &events, Json::input_format_t::cbor);
}

std::string SavedGame::ComputeChecksum() {
    Checksum checksum(Cause::BadSave);
    ChecksumEvents events(checksum);
    const Json& game = AsObject(Game());
    checksum.AddParent(true, game.size());
    for (auto each = game.begin(); each != game.end(); ++each) {
        checksum.AddText(each.key());
        if (each.key() != "coroutines" || !each->is_array()) {
            checksum.Add(*each, 2);
            continue;
        }
        checksum.AddParent(false, spans_.size());
        for (size_t i = 0; i < spans_.size(); ++i) Unpack(i, events);
    }
    return checksum.Result();
}

Document SavedGame::GetCoroutine(size_t index) const {
    Document coroutine;
    Builder builder(coroutine.json);
    Unpack(index, builder);
    return coroutine;
}

void SavedGame::SetCoroutine(size_t index, const Json& coroutine) {
    const size_t start = packed_.size();
    Json::to_cbor(coroutine, packed_);
    spans_[index] = {start, packed_.size() - start};
}

}  // namespace detail
}  // namespace movenext

#endif
