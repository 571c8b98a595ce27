#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <cmath>
#include <movenext/save/envelope.hpp>
#include <movenext/save/json_text.hpp>

namespace movenext {
namespace detail {
namespace {

constexpr int kSaveVersion = 3;
constexpr uint64_t kFnvPrime = 0x100000001B3U;

constexpr uint64_t FnvPower(int exponent) { return exponent == 0 ? 1 : kFnvPrime * FnvPower(exponent - 1); }

// JSON tools write 1.0 as 1.
bool CountsAsInteger(double number) { return std::fabs(number) < 1e15 && std::floor(number) == number; }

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

void Checksum::AddText(Chars text) {
    AddWord('s', text.size);
    uint64_t hash = hash_;
    for (size_t i = 0; i < text.size; ++i) hash = (hash ^ static_cast<unsigned char>(text.data[i])) * kFnvPrime;
    hash_ = hash;
}

void Checksum::AddParent(Datum::Type type, size_t count) {
    values_ += count;
    if (values_ > kMaximumSaveValues) limits_.RefusePast("4,000,000 values");
    AddWord(type == Datum::Type::Object ? 'o' : 'a', count);
}

void Checksum::Add(const Datum& value, size_t depth) {
    if (value.IsParent()) {
        limits_.CheckDepth(depth);
        AddParent(value.GetType(), value.Size());
        for (const Datum& child : value) {
            if (value.Is(Datum::Type::Object)) AddText(child.Key());
            Add(child, depth + 1);
        }
    } else if (value.Is(Datum::Type::Text)) {
        AddText(value.GetText());
    } else if (value.Is(Datum::Type::Real)) {
        const double real = AsReal(value);
        CountsAsInteger(real) ? AddWord('i', static_cast<uint64_t>(static_cast<int64_t>(real)))
                              : AddWord('f', value.Bits());
    } else {
        AddWord(value.IsInteger() ? 'i' : value.IsNull() ? 'n' : 'b', value.Bits());
    }
}

Sealer::Sealer() : text_(R"({"format":"movenext-save","version":)" + std::to_string(kSaveVersion) + R"(,"game":)") {}

void Sealer::Begin(Chars key) {
    if (closers_.empty()) return;
    if (text_.back() != '{' && text_.back() != '[') text_ += ',';
    if (closers_.back() != '}') return;
    checksum_.AddText(key);
    AppendJson(Datum::Text(key), text_, kMaximumSaveBytes);
    text_ += ':';
}

void Sealer::Open(Chars key, Datum::Type type, size_t count) {
    Begin(key);
    checksum_.AddParent(type, count);
    text_ += type == Datum::Type::Object ? '{' : '[';
    closers_ += type == Datum::Type::Object ? '}' : ']';
}

void Sealer::Add(const Datum& value) {
    Begin(value.Key());
    checksum_.Add(value, closers_.size() + 1);
    AppendJson(value, text_, kMaximumSaveBytes);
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
    if (text_.size() > kMaximumSaveBytes) limits_.RefusePast("64 MiB");
}

Datum Unseal(Chars text, Arena& arena) {
    if (text.size > kMaximumSaveBytes) arena.RefusePast("64 MiB");
    const Datum sealed = ParseJson(text, arena);
    const Datum* const format = sealed.Find("format");
    if (format == nullptr || !format->Is(Datum::Type::Text) || format->GetText() != "movenext-save") {
        Refuse(Cause::BadSave, "this is not a MoveNext save");
    }
    const Datum& version = Member(sealed, "version");
    if (!version.IsInteger() || !IsWithin(version, 1, kSaveVersion)) {
        RefuseWith(Cause::SaveOutOfDate, "the save has format version " + Quoted(version) +
                                             ", and this program reads up to version " + std::to_string(kSaveVersion));
    }
    Checksum checksum(arena);
    checksum.Add(Member(sealed, "game"), 1);
    if (AsText(Member(sealed, "checksum")) != checksum.Result()) {
        Damaged("its checksum does not match, so a value has been changed");
    }
    return Member(sealed, "game");
}

}  // namespace detail
}  // namespace movenext

#endif
