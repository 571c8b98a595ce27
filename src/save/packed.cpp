// The byte encoding of JSON events.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "packed.hpp"

namespace movenext {
namespace detail {
namespace {

bool HasText(JsonEvent::Tag tag) {
    return tag == JsonEvent::kText || tag == JsonEvent::kKey || tag == JsonEvent::kBinary;
}

// Only a number needs more than 32 bits.
size_t BytesOfWord(JsonEvent::Tag tag) {
    if (tag == JsonEvent::kEnd || tag == JsonEvent::kNull) return 0;
    return tag == JsonEvent::kInteger || tag == JsonEvent::kNegative || tag == JsonEvent::kReal ? 8 : 4;
}

}  // namespace

JsonEvent EventOfLeaf(const Json& value) {
    if (const auto* const text = value.get_ptr<const std::string*>())
        return {JsonEvent::kText, text->size(), text->data()};
    if (value.is_number_float()) return {JsonEvent::kReal, BitsOf(value.get<double>()), nullptr};
    if (value.is_number())
        return {value.is_number_unsigned() ? JsonEvent::kInteger : JsonEvent::kNegative, value.get<uint64_t>(),
                nullptr};
    if (value.is_boolean()) return {JsonEvent::kBool, value.get<bool>() ? 1U : 0U, nullptr};
    if (value.is_null()) return {JsonEvent::kNull, 0, nullptr};
    return {JsonEvent::kBinary, value.get_binary().size(), reinterpret_cast<const char*>(value.get_binary().data())};
}

JsonEvent PackedValues::Read(const char*& next) {
    JsonEvent event = {static_cast<JsonEvent::Tag>(*next++), 0, nullptr};
    const size_t bytes = BytesOfWord(event.tag);
    uint32_t word32 = 0;
    if (bytes == 8) std::memcpy(&event.word, next, 8);
    if (bytes == 4) std::memcpy(&word32, next, 4), event.word = word32;
    event.text = next += bytes;
    if (HasText(event.tag)) next += word32;
    return event;
}

void PackedValues::operator()(const JsonEvent& event) {
    const size_t start = used_;
    if (open_.empty()) {
        starts_.push_back(start);
    } else if (event.tag == JsonEvent::kEnd) {
        std::memcpy(&bytes_[open_.back().start + 1], &open_.back().count, 4);
        open_.pop_back();
    } else if (event.tag != JsonEvent::kKey) {
        ++open_.back().count;
    } else if (const size_t last = Exchange(open_.back().last_key, start)) {
        const char* at = bytes_.data() + last;
        const JsonEvent before = Read(at);
        const int order =
            std::memcmp(before.text, event.text, static_cast<size_t>((std::min)(before.word, event.word)));
        is_sorted_ = is_sorted_ && (order != 0 ? order < 0 : before.word < event.word);
    }
    if (event.tag == JsonEvent::kList || event.tag == JsonEvent::kObject) open_.push_back({start, 0, 0});

    enum : size_t { kLargestHead = 9, kSpare = 4096 };
    const auto word32 = static_cast<uint32_t>(event.word);
    const size_t word_bytes = BytesOfWord(event.tag);
    const size_t text_bytes = HasText(event.tag) ? word32 : 0;
    if (bytes_.size() - start < kLargestHead + text_bytes) bytes_.resize(start + text_bytes + kSpare);
    char* const head = &bytes_[start];
    head[0] = event.tag;
    word_bytes == 8 ? std::memcpy(head + 1, &event.word, 8) : std::memcpy(head + 1, &word32, 4);
    if (text_bytes != 0) std::memcpy(head + 1 + word_bytes, event.text, text_bytes);
    used_ += 1 + word_bytes + text_bytes;
}

void PackedValues::MoveLastTo(size_t index) {
    starts_[index] = starts_.back();
    starts_.pop_back();
}

}  // namespace detail
}  // namespace movenext

#endif
