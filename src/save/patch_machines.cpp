// What a patch has changed: the part that applies the plans to each saved machine.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "patch.hpp"

namespace movenext {
namespace detail {
namespace {

std::vector<size_t> BranchesOf(const Json& coroutine, size_t index, size_t count) {
    std::vector<size_t> indices;
    const Json* const race = Find(coroutine, "race");
    if (race == nullptr) return indices;
    for (const Json& branch : AsList(Member(*race, "branches"))) {
        const Json* const running = Find(Member(branch, "coroutine"), "coroutine");
        if (running == nullptr) continue;
        indices.push_back(AsIndex(*running, count));
        if (indices.back() <= index) RefuseDamaged("a branch does not belong to its race");
    }
    return indices;
}

// Gives back the old value.
Document Replace(Json& value, Json fresh) {
    value.swap(fresh);
    return fresh;
}

// The old field that gives the field `name` its value, or null.
const std::string* SourceOf(const std::string& name, const std::map<std::string, std::string>& new_names) {
    for (const auto& each : new_names) {
        if (each.second == name) return &each.first;
    }
    return nullptr;
}

}  // namespace

// A race cannot go on without one of its parts, nor a part without its waiter.
Patch::LoadResult Patch::AdaptCoroutine(SavedGame& saved, size_t index, size_t depth) {
    if (depth >= kMaximumSaveDepth) RefusePastLimit(Cause::SaveOutOfDate, "256 levels of nesting");
    if (visited_[index]) RefuseDamaged("a branch does not belong to its race");
    visited_[index] = true;
    Document coroutine = saved.GetCoroutine(index);
    LoadResult result = AdaptStack(Member(coroutine.json, "stack"));
    const std::vector<size_t> branches = BranchesOf(coroutine.json, index, results_.size());
    for (const size_t branch : branches) {
        if (result == LoadResult::Kept && AdaptCoroutine(saved, branch, depth + 1) == LoadResult::Stopped)
            result = LoadResult::Stopped;
    }
    if (result != LoadResult::Kept) StopBranches(saved, branches);
    saved.SetCoroutine(index, coroutine.json);
    return results_[index] = result;
}

void Patch::StopBranches(SavedGame& saved, std::vector<size_t> left) {
    while (!left.empty()) {
        const size_t branch = left.back();
        left.pop_back();
        if (Exchange(results_[branch], LoadResult::Stopped) == LoadResult::Stopped) continue;
        visited_[branch] = true;
        for (const size_t inner : BranchesOf(saved.GetCoroutine(branch).json, branch, results_.size()))
            left.push_back(inner);
    }
}

// A machine that restarts no longer waits for the machines after it.
Patch::LoadResult Patch::AdaptStack(Json& stack) {
    for (size_t i = 0; i < AsList(stack).size(); ++i) {
        const LoadResult result = AdaptMachine(stack[i]);
        if (result == LoadResult::Kept) continue;
        while (stack.size() > i + 1) {
            Replace(stack.back(), nullptr);
            stack.erase(stack.size() - 1);
        }
        return result;
    }
    return LoadResult::Kept;
}

Patch::LoadResult Patch::AdaptMachine(Json& machine) {
    const auto found = plans_.find(AsText(Member(machine, "routine")));
    if (found == plans_.end()) RefuseDamaged("routine " + Quoted(Member(machine, "routine")) + " has no outline");
    Plan& plan = found->second;
    const LoadResult result = plan.unchanged ? LoadResult::Kept : AdaptOwnParts(plan, machine);
    if (result == LoadResult::Stopped) return result;
    Json* const fields = Find(machine, "fields");
    if (fields != nullptr && AdaptEnumerators(*fields) == LoadResult::Stopped) return LoadResult::Stopped;
    Json* const delegates = Find(machine, "delegates");
    return result == LoadResult::Kept && delegates != nullptr ? AdaptStack(*delegates) : result;
}

void Patch::AdaptVariable(SavedGame& saved, Json& variable) {
    if (!variable.is_binary()) return void(AdaptEnumerators(variable));
    const auto list = FromBinary<PackedList>(variable);
    for (size_t i = list.first; i < list.first + list.count; ++i) {
        Document element = saved.GetPacked(i);
        AdaptEnumerators(element.json);
        saved.SetPacked(i, element.json);
    }
}

// Adapts each enumerator in a value. A stopped enumerator is left empty, and stops the routine that has it.
Patch::LoadResult Patch::AdaptEnumerators(Json& value) {
    if (!value.is_structured()) return LoadResult::Kept;
    const Json* const name = Find(value, "routine");
    if (name != nullptr && name->is_string() && plans_.count(AsText(*name)) != 0 && value.contains("state") &&
        value.contains("current")) {
        if (AdaptMachine(value) != LoadResult::Stopped) return LoadResult::Kept;
        Replace(value, nullptr);
        return LoadResult::Stopped;
    }
    LoadResult result = LoadResult::Kept;
    for (Json& each : value) result = (std::max)(result, AdaptEnumerators(each));
    return result;
}

Patch::LoadResult Patch::AdaptOwnParts(Plan& plan, Json& machine) {
    const auto state = static_cast<int>(AsBetween(Member(machine, "state"), kFinished, kLastState));
    if (plan.now == nullptr) return GiveUp(plan, plan.problems);
    if (state < 0) return LoadResult::Kept;

    Kinds new_names = plan.new_names;
    std::vector<std::string> problems;
    const Move* move = nullptr;
    if (state > 0) {
        if (plan.moves.count(state) == 0) plan.moves.emplace(state, FindMove(plan, state));
        move = &plan.moves.at(state);
        problems = plan.problems_once_started;
        if (move->to != nullptr && !move->declared) MatchRegions(plan, *move, machine, new_names);
        const std::string problem = move->to == nullptr ? move->message : CheckPlace(plan, *move, machine, new_names);
        if (!problem.empty()) problems.push_back(problem);
    }
    const bool restarts = !problems.empty() && plan.rules->fallback == MigrationRules::Fallback::Restart;
    if (!plan.problems.empty() || (!problems.empty() && !restarts)) {
        if (restarts) problems.clear();
        problems.insert(problems.begin(), plan.problems.begin(), plan.problems.end());
        return GiveUp(plan, problems);
    }

    for (const std::string& change : plan.changes) adapted.Add(plan.subject + change);
    for (const auto& each : new_names) {
        if (!each.second.empty() && each.second != plan.new_names.at(each.first))
            adapted.Add(plan.subject + "the region in " + Quoted(each.first) + " is now that of " +
                        Quoted(each.second));
    }
    RebuildFields(plan, machine, new_names);
    Json& fields = Member(machine, "fields");
    if (move != nullptr && !restarts) {
        if (!move->message.empty()) adapted.Add(plan.subject + move->message);
        if (move->declared) EmptySlots(plan, move->to, fields);
        const Outline& now = plan.now->GetOutline();
        for (const auto& slot : now.slots) {
            if (!IsFull(Member(fields, slot.second)) && now.UsesSlot(*move->to, slot.second))
                fields[slot.second] = AbsentValue();
        }
        machine["state"] = move->to->state;
        return LoadResult::Kept;
    }
    EmptySlots(plan, nullptr, fields);
    if (!restarts) return LoadResult::Kept;
    adapted.Add(plan.subject + "it restarts, since " + problems.back());
    machine["state"] = int{kUnstarted};
    if (plan.old.type == "wait") Replace(Member(machine, "current"), nullptr);
    return LoadResult::Restarted;
}

Patch::LoadResult Patch::GiveUp(const Plan& plan, const std::vector<std::string>& problems) {
    if (plan.rules->fallback == MigrationRules::Fallback::DropCoroutine) {
        adapted.Add(plan.subject + "its coroutine is stopped, since " + problems.front());
        return LoadResult::Stopped;
    }
    const Cause cause = plan.now == nullptr ? Cause::NotAdded : Cause::SaveOutOfDate;
    for (const std::string& problem : problems) AddDifference(plan.subject + problem, cause);
    return LoadResult::Kept;
}

// A region without a slot takes over the slot that was open in its place.
void Patch::MatchRegions(const Plan& plan, const Move& move, const Json& machine, Kinds& new_names) {
    const Outline& now = plan.now->GetOutline();
    const Json& fields = Member(machine, "fields");
    std::vector<std::string> open;  // outermost first: each began after those around it, and before the yield
    std::set<std::string> was_plain;
    for (const auto& slot : plan.old.slots) {
        if (plan.old.scopes.count(slot.first) != 0) was_plain.insert(slot.second);
        if (Member(machine, "state") <= slot.first || !IsFull(Member(fields, slot.second))) continue;
        open.erase(std::remove(open.begin(), open.end(), slot.second), open.end());
        open.push_back(slot.second);
    }
    std::vector<int> around;
    for (int depth = 0; depth < move.to->depth; ++depth) {
        const int region = move.to->facts->region_at(depth).number;
        if (now.slots.count(region) != 0) around.push_back(region);
    }
    for (size_t i = 0; i < open.size() && open.size() == around.size(); ++i) {
        const std::string& name = now.slots.at(around[i]);
        const auto kind = plan.old.kinds.find(open[i]);
        if (now.scopes.count(around[i]) == 0 || kind == plan.old.kinds.end() || kind->second != now.kinds.at(name))
            continue;
        if (was_plain.count(open[i]) != 0) continue;
        const std::string* const source = SourceOf(name, new_names);
        if (source != nullptr && IsFull(Member(fields, *source))) continue;
        if (source != nullptr) new_names[*source] = "";
        new_names[open[i]] = name;
    }
}

// The regions around the new yield must find their objects, and no other object may be left over.
std::string Patch::CheckPlace(const Plan& plan, const Move& move, const Json& machine, const Kinds& new_names) {
    const Outline& now = plan.now->GetOutline();
    const Json& fields = Member(machine, "fields");
    const auto delegates = [](const YieldSite& yield) { return yield.IsDelegation(); };
    if (machine.contains("delegates") && std::none_of(now.yields.begin(), now.yields.end(), delegates))
        return "it waited in a CO_YIELD_FROM, and now has none";
    const Json* const in_finally = Find(machine, "finally");
    if (move.to->facts->finallies !=
        (in_finally != nullptr ? AsBetween(Member(*in_finally, "depth"), 1, kMaxFinallies) : 0))
        return move.to->Describe() + " has moved into or out of a CO_FINALLY";
    for (const std::string& slot : plan.lost_slots) {
        if (new_names.at(slot).empty() && IsFull(Member(fields, slot)))
            return "slot " + Quoted(slot) + " was in use, and is gone or of another kind";
    }
    for (const auto& slot : plan.old.slots) {
        const auto name = new_names.find(slot.second);
        if (move.declared || name == new_names.end() || name->second.empty()) continue;
        if (IsFull(Member(fields, slot.second)) && !now.UsesSlot(*move.to, name->second))
            return "slot " + Quoted(slot.second) + " was in use at " + move.to->Describe() + ", and no longer is";
    }
    for (const auto& field : now.kinds) {
        if (!now.Needs(move.to, field.first)) continue;
        const std::string* const source = SourceOf(field.first, new_names);
        const auto given = plan.values.find(field.first);
        const Json* const value = source != nullptr            ? &Member(fields, *source)
                                  : given != plan.values.end() ? &given->second
                                                               : nullptr;
        const bool is_empty = now.UsesSlot(*move.to, field.first) && (value == nullptr || !IsFull(*value));
        if (now.IsHoisted(field.first) && (is_empty || (value != nullptr && IsAbsent(*value))))
            return "local " + Quoted(field.first) + " is new, and is used after " + move.to->Describe() +
                   ": give it a value with Migrate().Add";
        if (is_empty) return move.to->Describe() + " now needs slot " + Quoted(field.first) + ", which was empty";
    }
    return "";
}

// References to the machine's fields have the old names, so the machine is given the new names under "renamed".
void Patch::RebuildFields(const Plan& plan, Json& machine, const Kinds& new_names) {
    Document old = Replace(Member(machine, "fields"), Json::object());
    Json& fields = machine["fields"];
    Json& renamed = machine["renamed"] = Json::object();
    for (const auto& each : new_names) {
        if (!each.second.empty()) fields[each.second].swap(Member(old.json, each.first));
        if (each.second != each.first) renamed[each.first] = each.second;
    }
    for (const auto& kind : plan.now->GetOutline().kinds) {
        if (fields.contains(kind.first)) continue;
        const auto value = plan.values.find(kind.first);
        fields[kind.first] = value != plan.values.end() ? value->second : EmptyValue(kind.second);
    }
}

// Empties the slots whose regions are not around `at`. With no yield, this empties every slot, and also the locals,
// which a start builds.
void Patch::EmptySlots(const Plan& plan, const YieldSite* at, Json& fields) {
    const Outline& now = plan.now->GetOutline();
    for (const auto& kind : now.kinds) {
        const bool is_local = kind.second.rfind("local slot ", 0) == 0;
        Json& value = Member(fields, kind.first);
        if (!IsFull(value) || !(is_local ? at == nullptr : IsSlotKind(kind.second))) continue;
        if (at != nullptr && now.UsesSlot(*at, kind.first)) continue;
        Replace(value, EmptyValue(kind.second));
        if (at != nullptr) adapted.Add(plan.subject + "slot " + Quoted(kind.first) + " is emptied");
    }
}

}  // namespace detail
}  // namespace movenext

#endif
