// Turns the save of an earlier version into one of this version, in memory, before anything is built from it.
#ifndef MOVENEXT_SAVE_PATCH_HPP
#define MOVENEXT_SAVE_PATCH_HPP

#include "envelope.hpp"
#include "routines.hpp"
#include "state_list.hpp"
#include "yield_matcher.hpp"

namespace movenext {
namespace detail {

// Distinct messages in the order in which they were first added, each with a count.
class MessageList {
public:
    void Add(const std::string& sentence) {
        if (counts_[sentence]++ == 0) order_.push_back(sentence);
    }
    bool Empty() const { return order_.empty(); }
    std::vector<std::string> List(bool with_counts) const;

private:
    std::map<std::string, size_t> counts_;
    std::vector<std::string> order_;
};

class Patch {
public:
    // What becomes of a coroutine. After a restart it has a new wait; a stopped coroutine has no machines.
    enum class LoadResult : uint8_t { Kept, Restarted, Stopped };

    // Where a variable's value comes from.
    struct Source {
        const Json* value;  // null if it keeps the value that it was built with
        bool is_saved;
    };

    explicit Patch(const StateList& state) : state_(state), table_(state.catalog) {}

    // Adapts the save, and notes every difference that is neither certain nor declared.
    void Apply(SavedGame& saved);

    void AddDifference(const std::string& sentence, Cause cause = Cause::SaveOutOfDate);
    void NoteMissing(const std::string& id);
    // Refuses the load with all the noted differences, if there are any.
    void RequireNoDifference() const;

    LoadResult ResultOf(size_t coroutine) const { return results_.empty() ? LoadResult::Kept : results_[coroutine]; }
    const KnownRoutine& RoutineOf(const Json& machine) const;

    MessageList adapted;
    std::map<std::string, Source> sources;                 // by variable
    std::map<std::string, std::string> renamed_variables;  // old to new, or to "" if it is gone

private:
    using YieldSite = Outline::YieldSite;
    using Kinds = std::map<std::string, std::string>;

    // Where the machines at one saved yield go. If `to` is null, `message` says why they cannot be placed.
    struct Move {
        const YieldSite* to;
        bool declared;
        std::string message;
    };

    // What is the same for all machines of a routine.
    struct Plan {
        explicit Plan(const Json& outline) : old(outline) {}

        Outline old;
        const KnownRoutine* now = nullptr;  // null if it is gone
        const MigrationRules* rules = nullptr;
        std::string subject;  // what the routine's messages begin with
        bool unchanged = false;
        std::unique_ptr<YieldMatcher> matcher;
        std::vector<std::string> problems;
        std::vector<std::string> problems_once_started;
        std::vector<std::string> changes;
        Kinds new_names;                      // of each old field, or "" if it is gone
        std::map<std::string, Json> values;   // of the new fields
        std::vector<std::string> lost_slots;  // slots that are gone, which matters only if they are in use
        std::map<int, Move> moves;
    };

    static std::string PresentName(const std::vector<std::string>& names, const Kinds& old, const Kinds& now);
    void MatchVariables(const Json& game);
    void GiveValue(const std::string& variable, const std::string& kind);
    void MakePlan(const std::string& name, const Json& outline);
    static void MatchFields(Plan& plan);
    static void GiveValue(Plan& plan, const std::string& name, const std::string& kind);
    static Move FindMove(const Plan& plan, int state);

    static void MatchRegions(const Plan& plan, const Move& move, const Json& machine, Kinds& new_names);
    static std::string CheckPlace(const Plan& plan, const Move& move, const Json& machine, const Kinds& new_names);
    static void RebuildFields(const Plan& plan, Json& machine, const Kinds& new_names);
    LoadResult AdaptCoroutine(SavedGame& saved, size_t index, size_t depth);
    void StopBranches(SavedGame& saved, std::vector<size_t> left);
    LoadResult AdaptStack(Json& stack);
    LoadResult AdaptMachine(Json& machine);
    LoadResult AdaptOwnParts(Plan& plan, Json& machine);
    void AdaptVariable(SavedGame& saved, Json& variable);
    LoadResult AdaptEnumerators(Json& value);
    LoadResult GiveUp(const Plan& plan, const std::vector<std::string>& problems);
    void EmptySlots(const Plan& plan, const YieldSite* at, Json& fields);

    const StateList& state_;
    RoutineTable table_;
    std::map<std::string, Plan> plans_;
    std::vector<LoadResult> results_;  // empty if no routine has changed
    std::vector<bool> visited_;
    const MigrationRules no_rules_{};
    MessageList differences_;
    Cause cause_ = Cause::NotAdded;
};

}  // namespace detail
}  // namespace movenext

#endif
