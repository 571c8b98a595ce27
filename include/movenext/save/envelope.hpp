// The text around a saved game: its version and its checksum. docs/save-format.md describes it.
#ifndef MOVENEXT_SAVE_ENVELOPE_HPP
#define MOVENEXT_SAVE_ENVELOPE_HPP

#include <movenext/save/json.hpp>

namespace movenext {
namespace detail {

// FNV-1a over the values, not over their text: layout and line ends do not count. As it sees every value of a game, it
// also checks the limits on their number and depth.
class Checksum {
public:
    explicit Checksum(Cause refusal) : refusal_(refusal) {}

    void Add(const Json& value, size_t depth);
    // A list or an object, without its children.
    void AddParent(bool is_object, size_t count);
    void AddText(const std::string& text);
    void AddReal(double real);
    void AddWord(unsigned char tag, uint64_t word);
    std::string Result() const { return std::to_string(hash_); }

private:
    Cause refusal_;
    uint64_t hash_ = 0xCBF29CE484222325U;
    size_t values_ = 5;  // the envelope and its members
};

// Writes a game piece by piece, each object's members in the order of their keys. It checks the limits that a load
// does, so that no file is written which cannot be loaded. In a list, the key is null.
class Sealer {
public:
    Sealer();

    void Open(const char* key, bool is_object, size_t count);
    void Add(const char* key, const Document& value);
    void Close();
    std::string Finish();

private:
    void Begin(const char* key);
    void CheckSize() const;

    Checksum checksum_{Cause::CannotSave};
    std::string text_;
    std::string closers_;
};

// The game in a save whose version and checksum are right. A JSON value takes ten times the room of its text, so the
// coroutines are kept apart as CBOR, and unpacked one at a time.
class SavedGame {
public:
    explicit SavedGame(const std::string& text);

    // Its list of coroutines is empty.
    Json& Game() { return Member(sealed_.json, "game"); }

    size_t CoroutineCount() const { return spans_.size(); }
    Document GetCoroutine(size_t index) const;
    void SetCoroutine(size_t index, const Json& coroutine);

private:
    template <class Events>
    void Unpack(size_t index, Events& events) const;
    std::string ComputeChecksum();

    Document sealed_;
    std::vector<uint8_t> packed_;
    std::vector<std::pair<size_t, size_t>> spans_;
};

}  // namespace detail
}  // namespace movenext

#endif
