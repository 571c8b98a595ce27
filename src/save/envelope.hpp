// The text around a saved game: its version and its checksum. docs/save-format.md describes it.
#ifndef MOVENEXT_SAVE_ENVELOPE_HPP
#define MOVENEXT_SAVE_ENVELOPE_HPP

#include "packed.hpp"

namespace movenext {
namespace detail {

// FNV-1a over the values, not over their text: layout and line ends do not count. As it sees every value of a game, it
// also checks the limits on their number and depth.
class Checksum {
public:
    explicit Checksum(Cause refusal) : refusal_(refusal) {}

    void operator()(const JsonEvent& event);
    std::string Result() const { return std::to_string(hash_); }

private:
    void AddText(const JsonEvent& event);
    void AddReal(double real);
    void AddWord(unsigned char tag, uint64_t word);

    Cause refusal_;
    uint64_t hash_ = 0xCBF29CE484222325U;
    size_t values_ = 5;  // the envelope and its members
    size_t depth_ = 1;
};

// Values that have been written before their turn in the file. The checksum must see them in the file's order.
class WrittenValues {
public:
    size_t Count() const { return events_.Count(); }
    void Add(const Document& value);

private:
    friend class EnvelopeWriter;

    PackedValues events_;
    std::string text_;                  // each value has a comma after it
    std::vector<size_t> starts_ = {0};  // in the text, and then its end
};

// Writes a game piece by piece, each object's members in the order of their keys. It checks the limits that a load
// does, so that no file is written which cannot be loaded. Outside an object, the key is ignored.
class EnvelopeWriter {
public:
    EnvelopeWriter();

    void Open(JsonKey key, bool is_object, size_t count);
    void Add(JsonKey key, const Document& value);
    void Add(JsonKey key, const WrittenValues& values, PackedList list);
    void Close();
    std::string Finish();

private:
    void Begin(JsonKey key);

    Checksum checksum_{Cause::CannotSave};
    std::string text_;
    std::string closers_;
};

// The game in a save whose version and checksum are right. Its coroutines, and each variable of a packed kind, are a
// PackedList, whose elements are built one at a time.
class SavedGame {
public:
    explicit SavedGame(const std::string& text);

    Json& Game() { return Member(envelope_.json, "game"); }

    Document GetPacked(size_t index) const;
    void SetPacked(size_t index, const Json& value);

    size_t CoroutineCount() const { return coroutines_.count; }
    Document GetCoroutine(size_t index) const { return GetPacked(coroutines_.first + index); }
    void SetCoroutine(size_t index, const Json& coroutine) { SetPacked(coroutines_.first + index, coroutine); }

private:
    std::string ComputeChecksum();

    Document envelope_;
    PackedValues packed_;
    PackedList coroutines_ = {};
};

}  // namespace detail
}  // namespace movenext

#endif
