// What a save holds of the scheduler's clocks, owners and records. Writing and reading share each Transfer.
#ifndef MOVENEXT_SAVE_RECORDS_HPP
#define MOVENEXT_SAVE_RECORDS_HPP

#include <movenext/save/json.hpp>
#include <movenext/save/target.hpp>
#include "../snapshot/archive.hpp"

namespace movenext {
namespace detail {

constexpr const char* kStatusNames[] = {"Running", "Completed", "Stopped", "Failed", "Refused"};
constexpr const char* kRequestNames[] = {"NextFrame", "FixedUpdate", "EndOfFrame", "GameTimer", "RealTimer"};
constexpr const char* kPlaceNames[] = {"NextFrame", "Polled",  "Async",     "FixedUpdate", "EndOfFrame",
                                       "Woken",     "Pending", "GameTimer", "RealTimer",   "Elsewhere"};

size_t AsOneOf(const Json& value, Archive::Names names);

// The plain values of an archive that is a JSON object.
class JsonArchive : public Archive {
public:
    bool Has(const char* key, bool present) override;
    void Open(const char* key) override;
    void OpenList(const char* key, size_t& count) override;
    void Close() override { open_.pop_back(); }
    void Boolean(const char* key, bool& value) override;
    void Integer(const char* key, int64_t& value, int64_t least, int64_t most) override;
    void Choice(const char* key, size_t& index, Names names) override;
    void Real(const char* key, double& value, double least, double most);

    // Until the next call, the keys are those of this object.
    void Begin(Json& object) { open_.assign(1, {&object, 0}); }

protected:
    using Archive::Archive;
    ~JsonArchive() = default;

    // The value under the key, or the next of a list. When storing, it is added.
    Json& At(const char* key);
    Json& Innermost() const { return *open_.back().first; }

    Wanted WantedFor(Referent referent) const;

    const SignalType* signal = nullptr;  // of the last event or channel

private:
    std::vector<std::pair<Json*, size_t>> open_;  // each with the index of its next element
};

void Transfer(JsonArchive& archive, ClockState& clocks);
void Transfer(JsonArchive& archive, OwnerImage& owner, const ClockState& clocks);
// In a save, a coroutine's borrower_number is one more than its rank among the image's borrowers.
void Transfer(JsonArchive& archive, CoroutineImage& coroutine, size_t coroutine_count);
// The plain wait in a routine's `current`, and how far a stop of that routine has come.
Json WriteRequest(const Request& request);
void ReadRequest(const Json& saved, Request& request);

// What is being written or read, for the message of a refusal.
struct Where {
    std::string Describe(const std::vector<const char*>& members) const;

    const char* sort;  // null if `name` says all
    const char* name;
    const char* part;
};

// Counts one recursion, into an enumerator or a branch of a race.
inline void RequireShallow(size_t nesting, Cause refusal) {
    enum : size_t { kMaximumNesting = 51 };  // the coroutine itself is one
    if (nesting > kMaximumNesting) Refuse(refusal, "enumerators in fields, or races, are nested past the limit of 50");
}

}  // namespace detail
}  // namespace movenext

#endif
