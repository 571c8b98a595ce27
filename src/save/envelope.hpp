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

    void Add(const Json& value, size_t depth);
    // A list or an object, without its children.
    void AddParent(bool is_object, size_t count);
    void AddText(JsonKey text);
    void operator()(const JsonEvent& event);
    std::string Result() const { return std::to_string(hash_); }

private:
    void AddReal(double real);
    void AddWord(unsigned char tag, uint64_t word);

    Cause refusal_;
    uint64_t hash_ = 0xCBF29CE484222325U;
    size_t values_ = 5;  // the envelope and its members
};

// Writes a game piece by piece, each object's members in the order of their keys. It checks the limits that a load
// does, so that no file is written which cannot be loaded. In a list, the key is null.
class EnvelopeWriter {
public:
    EnvelopeWriter();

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

// The game in a save whose version and checksum are right. Its coroutines are kept apart, and built one at a time.
class SavedGame {
public:
    explicit SavedGame(const std::string& text);

    // The game, whose own list of coroutines is empty: use GetCoroutine.
    Json& Game() { return Member(envelope_.json, "game"); }

    size_t CoroutineCount() const { return coroutines_.Count(); }
    Document GetCoroutine(size_t index) const;
    void SetCoroutine(size_t index, const Json& coroutine);

private:
    std::string ComputeChecksum();

    Document envelope_;
    PackedValues coroutines_;
};

}  // namespace detail
}  // namespace movenext

#endif
