// JSON values, kept as the events that a parser gave for them. A Json takes ten times the room of its text, and a round
// trip through the library's CBOR would make a load half as slow again.
#ifndef MOVENEXT_SAVE_PACKED_HPP
#define MOVENEXT_SAVE_PACKED_HPP

#include <movenext/save/json.hpp>

namespace movenext {
namespace detail {

// One step through a value. The first seven tags are those of the checksum.
struct JsonEvent {
    enum Tag : char {
        kNull = 'n',
        kBool = 'b',
        kInteger = 'i',
        kReal = 'f',
        kText = 's',
        kList = 'a',
        kObject = 'o',
        kNegative = '-',
        kKey = 'k',
        kBinary = 'x',
        kEnd = ')'
    };

    Tag tag;
    uint64_t word;     // a number's bits, a text's length, or a parent's count
    const char* text;  // for a text, a key or binary data
};

class PackedValues {
public:
    size_t Count() const { return starts_.size(); }
    // Whether every object had its keys in order, and none twice.
    bool IsSorted() const { return is_sorted_; }

    // A parent's count is not needed. An event outside any parent begins the next value.
    void Add(const JsonEvent& event);
    bool IsInsideAValue() const { return !open_.empty(); }
    // Lets the last value take the place of the value at `index`.
    void MoveLastTo(size_t index);

    template <class Visitor>
    void Replay(size_t index, Visitor& visit) const {
        const char* next = bytes_.data() + starts_[index];
        size_t depth = 0;
        do {
            const JsonEvent event = Read(next);
            depth += event.tag == JsonEvent::kList || event.tag == JsonEvent::kObject ? 1 : 0;
            depth -= event.tag == JsonEvent::kEnd ? 1 : 0;
            visit(event);
        } while (depth != 0);
    }

private:
    struct Parent {
        size_t start;
        size_t last_key;  // 0 if it has had none
        uint32_t count;
    };

    static JsonEvent Read(const char*& next);

    std::string bytes_;
    std::vector<size_t> starts_;
    std::vector<Parent> open_;
    bool is_sorted_ = true;
};

}  // namespace detail
}  // namespace movenext

#endif
