// The strict JSON readers, and the encoding of reals and text that JSON cannot hold.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <algorithm>
#include <movenext/save/json.hpp>

namespace movenext {
namespace detail {
namespace {

void ClearRecursively(Json& json) noexcept {
    if (auto* const list = json.get_ptr<Json::array_t*>()) {
        for (Json& each : *list) {
            if (each.is_structured()) ClearRecursively(each);
        }
        list->clear();
    } else if (auto* const object = json.get_ptr<Json::object_t*>()) {
        for (auto& each : *object) {
            if (each.second.is_structured()) ClearRecursively(each.second);
        }
        object->clear();
    }
}

// With -ffast-math clang takes even a test of the bits to say that a number is finite.
uint64_t Unoptimised(uint64_t bits) {
    const volatile uint64_t hidden = bits;
    return hidden;
}

constexpr uint64_t kInfinityBits = uint64_t{0x7FF} << 52U;
constexpr uint64_t kSignBit = uint64_t{1} << 63U;

std::string DumpReplacing(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

Document::~Document() { ClearRecursively(json); }

void RefuseDamaged(const std::string& what) { RefuseWith(Cause::BadSave, "the save is damaged: " + what); }

void RefuseOutdated(const Json& value, const std::string& problem) {
    RefuseWith(Cause::SaveOutOfDate, Quoted(value) + ' ' + problem);
}

void RefusePastLimit(Cause refusal, const char* limit) {
    RefuseWith(refusal, std::string("the save is past the limit of ") + limit);
}

std::string Quoted(const Json& value) {
    enum : size_t { kLongest = 200 };
    const std::string text = DumpReplacing(value);
    return text.size() <= kLongest ? text : AsUtf8(text.substr(0, kLongest)) + "...";
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): each value is a part of the parsed file
const Json& Expect(bool holds, const Json& value, const char* wanted) {
    if (!holds) RefuseDamaged(Quoted(value) + " is not " + wanted);
    return value;
}

const Json& AsList(const Json& value, size_t length) {
    if (AsList(value).size() == length) return value;
    RefuseOutdated(value, "does not have " + std::to_string(length) + " elements");
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

const Json& AsList(const Json& value) { return Expect(value.is_array(), value, "a list"); }
const Json& AsObject(const Json& value) { return Expect(value.is_object(), value, "an object"); }
const std::string& AsText(const Json& value) {
    return Expect(value.is_string(), value, "text").get_ref<const std::string&>();
}
bool AsBool(const Json& value) { return Expect(value.is_boolean(), value, "true or false").get<bool>(); }

bool IsWithin(const Json& value, int64_t least, uint64_t most) {
    Expect(value.is_number_integer(), value, "a whole number");
    if (!value.is_number_unsigned() && value.get<int64_t>() < 0) return value.get<int64_t>() >= least;
    const auto natural = value.get<uint64_t>();
    return natural <= most && (least <= 0 || natural >= static_cast<uint64_t>(least));
}

int64_t AsBetween(const Json& value, int64_t least, int64_t most) {
    return Expect(most >= 0 && IsWithin(value, least, static_cast<uint64_t>(most)), value, "in range").get<int64_t>();
}

size_t AsIndex(const Json& value, size_t count) {
    return Expect(count != 0 && IsWithin(value, 0, count - 1), value, "in range").get<size_t>();
}

const Json* Find(const Json& object, JsonKey key) {
    const auto* const members = object.get_ptr<const Json::object_t*>();
    if (members == nullptr) return nullptr;
    enum : size_t { kFew = 8 };
    const auto matches = [key](const Json::object_t::value_type& each) {
        return each.first.size() == key.size && std::memcmp(each.first.data(), key.text, key.size) == 0;
    };
    const auto found = members->size() <= kFew ? std::find_if(members->begin(), members->end(), matches)
                                               : members->find(std::string(key.text, key.size));
    return found != members->end() ? &found->second : nullptr;
}

Json* Find(Json& object, JsonKey key) { return const_cast<Json*>(Find(static_cast<const Json&>(object), key)); }

const Json& Member(const Json& object, JsonKey key) {
    const Json* const found = Find(AsObject(object), key);
    if (found == nullptr) RefuseDamaged(Quoted(std::string(key.text, key.size)) + " is missing");
    return *found;
}

Json& Member(Json& object, JsonKey key) { return const_cast<Json&>(Member(static_cast<const Json&>(object), key)); }

bool Flag(const Json& object, JsonKey key) {
    const Json* const found = Find(object, key);
    return found != nullptr && AsBool(*found);
}

Json ListOf(Json only) {
    Document element(std::move(only));
    Json list = Json::array();
    list.push_back(std::move(element.json));
    return list;
}

Json ObjectOf(const char* key, Json only) {
    Document member(std::move(only));
    Json object = Json::object();
    object[key].swap(member.json);
    return object;
}

// Json::binary() leaves its result broken if it runs out of memory.
Json BinaryOf(const void* bytes, size_t size) {
    Json binary(Json::value_t::binary);
    binary.get_binary().assign(static_cast<const uint8_t*>(bytes), static_cast<const uint8_t*>(bytes) + size);
    return binary;
}

uint64_t BitsOf(double value) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return Unoptimised(bits);
}

bool IsFinite(double value) { return (BitsOf(value) & kInfinityBits) != kInfinityBits; }

Json WriteReal(double value) {
    if (IsFinite(value)) return value;
    return BitsOf(value) == kInfinityBits ? "inf" : BitsOf(value) == (kInfinityBits | kSignBit) ? "-inf" : "nan";
}

double ReadReal(const Json& saved) {
    if (saved.is_number()) return saved.get<double>();
    const std::string& text = AsText(Expect(saved.is_string(), saved, "a number"));
    Expect(text == "nan" || text == "inf" || text == "-inf", saved, "a number");
    const uint64_t bits = kInfinityBits | (text == "nan" ? uint64_t{1} << 51U : text == "inf" ? 0 : kSignBit);
    double value = 0;
    const uint64_t opaque = Unoptimised(bits);
    std::memcpy(&value, &opaque, sizeof value);
    return value;
}

bool IsUtf8(const std::string& text) {
    const auto ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
    return std::all_of(text.begin(), text.end(), ascii) || text == AsUtf8(text);
}

std::string AsUtf8(const std::string& text) { return Json::parse(DumpReplacing(text)).get<std::string>(); }

Json WriteText(const std::string& text) {
    return IsUtf8(text) ? Json(text) : Json(std::vector<unsigned char>(text.begin(), text.end()));
}

std::string ReadText(const Json& saved) {
    if (!saved.is_array()) return AsText(saved);
    std::string text;
    for (const Json& byte : saved) text += static_cast<char>(AsBetween(byte, 0, 255));
    return text;
}

}  // namespace detail
}  // namespace movenext

#endif
