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

// For a value that is neither a list nor an object.
JsonEvent EventOfLeaf(const Json& value);

// Calls `visit` with the events of a value.
template <class Visitor>
void ForEachEvent(const Json& value, Visitor& visit) {
    if (const auto* const members = value.get_ptr<const Json::object_t*>()) {
        visit({JsonEvent::kObject, members->size(), nullptr});
        for (const auto& each : *members) {
            visit({JsonEvent::kKey, each.first.size(), each.first.data()});
            ForEachEvent(each.second, visit);
        }
        visit({JsonEvent::kEnd, 0, nullptr});
    } else if (const auto* const list = value.get_ptr<const Json::array_t*>()) {
        visit({JsonEvent::kList, list->size(), nullptr});
        for (const Json& each : *list) ForEachEvent(each, visit);
        visit({JsonEvent::kEnd, 0, nullptr});
    } else {
        visit(EventOfLeaf(value));
    }
}

// Whether a variable of this kind is a container of structs or lists. A save and a load hold the elements of such a
// variable packed, as they do the coroutines, and have only one at a time as a Json.
inline bool IsPackedKind(const std::string& kind) {
    const std::string list = "list of ";
    return kind.rfind(list, 0) == 0 && kind.find(' ', list.size()) != std::string::npos;
}

// What stands in a Json, by ToBinary, for a list whose elements are in a PackedValues.
struct PackedList {
    size_t first;
    size_t count;
};

class PackedValues {
public:
    size_t Count() const { return starts_.size(); }
    // Whether every object had its keys in order, and none twice.
    bool IsSorted() const { return is_sorted_; }

    // A parent's count is not needed. An event outside any parent begins the next value.
    void operator()(const JsonEvent& event);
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

    std::string bytes_;  // grown in steps, since a call of append would be most of the cost of an event
    size_t used_ = 0;
    std::vector<size_t> starts_;
    std::vector<Parent> open_;
    bool is_sorted_ = true;
};

}  // namespace detail
}  // namespace movenext

#endif
