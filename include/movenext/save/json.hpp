// Strict ways to read a JSON value, since nlohmann/json's own conversions round and wrap.
#ifndef MOVENEXT_SAVE_JSON_HPP
#define MOVENEXT_SAVE_JSON_HPP

#include <cstring>
#include <movenext/clone/nodes.hpp>
#include <nlohmann/json.hpp>

#if !MOVENEXT_DETAIL_EXCEPTIONS
#error "save.hpp needs exceptions: they are how a damaged file is refused"
#endif
#if NLOHMANN_JSON_VERSION_MAJOR * 100 + NLOHMANN_JSON_VERSION_MINOR < 309
#error "save.hpp needs nlohmann/json 3.9.1 or later"
#endif

namespace movenext {
namespace detail {

enum : size_t { kMaximumSaveBytes = size_t{64} << 20U, kMaximumSaveValues = 4000000, kMaximumSaveDepth = 256 };

using Json = nlohmann::json;

// Owns a value. nlohmann/json's own destructor allocates, and so would end the program when memory is short.
struct Document {
    Document() = default;
    Document(Json its_json) noexcept : json(std::move(its_json)) {}
    Document(Document&& other) noexcept = default;
    Document& operator=(Document&& other) noexcept {
        json.swap(other.json);
        return *this;
    }
    ~Document();

    Json json;
};

[[noreturn]] void RefuseDamaged(const std::string& what);
// Refuses with Cause::SaveOutOfDate and the message "<value> <problem>".
[[noreturn]] void RefuseOutdated(const Json& value, const std::string& problem);
[[noreturn]] void RefusePastLimit(Cause refusal, const char* limit);

// For a message: escaped, and of a length that can be read.
std::string Quoted(const Json& value);

const Json& Expect(bool holds, const Json& value, const char* wanted);
const Json& AsList(const Json& value);
const Json& AsList(const Json& value, size_t length);
const Json& AsObject(const Json& value);
const std::string& AsText(const Json& value);
bool AsBool(const Json& value);
bool IsWithin(const Json& value, int64_t least, uint64_t most);
int64_t AsBetween(const Json& value, int64_t least, int64_t most);
size_t AsIndex(const Json& value, size_t count);

// Borrowed text, since building a std::string would be most of a search.
struct JsonKey {
    JsonKey(const char* its_text) : text(its_text), size(std::strlen(its_text)) {}
    JsonKey(const char* its_text, size_t its_size) : text(its_text), size(its_size) {}
    JsonKey(const std::string& its_text) : text(its_text.data()), size(its_text.size()) {}

    const char* text;
    size_t size;
};

// Null if `object` is not an object, or has no such member.
const Json* Find(const Json& object, JsonKey key);
Json* Find(Json& object, JsonKey key);
const Json& Member(const Json& object, JsonKey key);
Json& Member(Json& object, JsonKey key);
// A member that is written only when it is true.
bool Flag(const Json& object, JsonKey key);

Json ListOf(Json only);
Json ObjectOf(const char* key, Json only);

Json BinaryOf(const void* bytes, size_t size);

// Keeps a plain struct or an address in a Json. No text is parsed as binary, so a file cannot forge one.
template <class Plain>
Json ToBinary(const Plain& value) {
    return BinaryOf(static_cast<const void*>(&value), sizeof value);
}
template <class Plain>
Plain FromBinary(const Json& binary) {
    Plain value;
    std::memcpy(static_cast<void*>(&value), binary.get_binary().data(), sizeof value);
    return value;
}

uint64_t BitsOf(double value);
// Tests the bits, since -ffast-math lets the compiler assume that every double is finite.
bool IsFinite(double value);
// JSON has no number for NaN and the infinities, so they become text.
Json WriteReal(double value);
double ReadReal(const Json& saved);

bool IsUtf8(const std::string& text);
// For text that is only ever shown or compared: a byte that is not UTF-8 is replaced.
std::string AsUtf8(const std::string& text);
Json WriteText(const std::string& text);
std::string ReadText(const Json& saved);

}  // namespace detail
}  // namespace movenext

#endif
