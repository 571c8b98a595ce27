// What a patch has changed: the part that compares the save's outlines and names with the program's.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "patch.hpp"

namespace movenext {
namespace detail {
namespace {

std::string WithoutStart(const std::string& text, const std::string& start) {
    return text.rfind(start, 0) == 0 ? text.substr(start.size()) : text;
}

std::string KindChange(const std::string& old, const std::string& now) {
    return " was " + Quoted(old) + " and is now " + Quoted(now);
}

std::string Described(const Declared& declared) {
    return declared.value.is_binary() ? "a reference" : Quoted(declared.value);
}

// Whether a value of one kind can be read as the other.
bool IsReadableAs(const std::string& given, const std::string& wanted) {
    const bool number = given == "integer" || given == "float" || given == "double";
    return given == wanted || (number && (wanted == "float" || wanted == "double"));
}

}  // namespace

std::vector<std::string> MessageList::List(bool with_counts) const {
    std::vector<std::string> list = order_;
    for (std::string& sentence : list) {
        const size_t count = counts_.at(sentence);
        if (with_counts && count > 1) sentence += " (" + std::to_string(count) + " times)";
    }
    return list;
}

void Patch::AddDifference(const std::string& sentence, Cause cause) {
    differences_.Add(sentence);
    if (cause != Cause::NotAdded) cause_ = cause;
}

void Patch::NoteMissing(const std::string& id) {
    const size_t mark = id.find('#');
    AddDifference(mark == std::string::npos
                      ? "object " + Quoted(id) + ": it has not been given to AddObject"
                      : "class " + Quoted(id.substr(0, mark)) + ": it has not been given to AddClass",
                  Cause::NotAdded);
}

void Patch::RequireNoDifference() const {
    if (differences_.Empty()) return;
    std::string message = "it does not match this program:";
    for (const std::string& sentence : differences_.List(false)) message += "\n  " + sentence;
    RefuseWith(cause_, message);
}

void Patch::Apply(SavedGame& saved) {
    Json& game = saved.Game();
    for (const Json& id : AsList(Member(game, "objects"))) {
        if (state_.objects.count(AsText(id)) == 0) NoteMissing(AsText(id));
    }
    MatchVariables(game);
    bool unchanged = true;
    for (const auto& outline : AsObject(Member(game, "routines")).items()) {
        MakePlan(outline.key(), outline.value());
        unchanged = unchanged && plans_.at(outline.key()).unchanged;
    }
    if (unchanged) return;
    results_.assign(saved.CoroutineCount(), LoadResult::Kept);
    visited_.assign(saved.CoroutineCount(), false);
    for (size_t i = 0; i < results_.size(); ++i) {
        if (!visited_[i]) AdaptCoroutine(saved, i, 0);
    }
    for (Json& variable : Member(game, "variables")) AdaptVariable(saved, variable);
}

const KnownRoutine& Patch::RoutineOf(const Json& machine) const {
    const auto found = plans_.find(AsText(Member(machine, "routine")));
    if (found != plans_.end() && found->second.now != nullptr) return *found->second.now;
    RefuseDamaged("routine " + Quoted(Member(machine, "routine")) + " has no outline");
}

// A rename applies if the save lacks the new name. In a chain of renames, the last name that the program has counts.
std::string Patch::PresentName(const std::vector<std::string>& names, const Kinds& old, const Kinds& now) {
    size_t present = 0;
    for (size_t i = 1; i < names.size() && old.count(names[i]) == 0; ++i) {
        if (now.count(names[i]) != 0 || now.count(names[present]) == 0) present = i;
    }
    return names[present];
}

// A rule for "enemy.health" also applies to "enemy#3.health".
void Patch::MatchVariables(const Json& game) {
    const Catalog& catalog = state_.catalog;
    const MigrationRules& rules = catalog.variable_migration;
    Kinds old;
    Kinds now;
    for (const auto& kind : AsObject(Member(game, "kinds")).items())
        old.emplace_hint(old.end(), kind.key(), AsText(kind.value()));
    for (const auto& each : state_.variables) now.emplace_hint(now.end(), each.first, each.second.type->kind());

    for (const auto& each : old) {
        const std::string general = catalog.WithoutNumber(each.first);
        std::vector<std::string> names = rules.NamesOf(general);
        const std::string prefix = general.substr(0, general.find('.', each.first.find('#'))) + '.';
        for (std::string& name : names) {
            if (general != each.first && name.rfind(prefix, 0) == 0)
                name.replace(0, prefix.size(), each.first, 0, each.first.size() - general.size() + prefix.size());
        }
        const std::string name = PresentName(names, old, now);
        const auto found = now.find(name);
        const bool kept = found != now.end() && found->second == each.second;
        if (kept && !sources.emplace(name, Source{&Member(Member(game, "variables"), each.first), true}).second)
            AddDifference("two variables are renamed to " + Quoted(name));
        if (kept && name == each.first) continue;
        const std::string which = "variable " + Quoted(general);
        renamed_variables[each.first] = kept ? name : "";
        if (kept) {
            adapted.Add(which + " is now " + Quoted(catalog.WithoutNumber(name)));
        } else if (rules.dropped.count(general) + rules.dropped.count(catalog.WithoutNumber(name)) != 0) {
            adapted.Add(which + " is dropped");
        } else {
            AddDifference(which + (found == now.end() ? " is gone" : KindChange(each.second, found->second)));
        }
    }
    for (const auto& each : now) {
        if (sources.count(each.first) == 0) GiveValue(each.first, each.second);
    }
}

void Patch::GiveValue(const std::string& variable, const std::string& kind) {
    const std::string general = state_.catalog.WithoutNumber(variable);
    const std::string which = "variable " + Quoted(general);
    const auto& added = state_.catalog.variable_migration.added;
    const auto rule = added.find(general);
    const Json* const as_added = state_.variables.at(variable).as_added;
    sources[variable] = {rule != added.end() ? &rule->second.value : as_added, false};
    if (rule == added.end()) {
        const bool is_replaced = general != variable;
        if (as_added != nullptr || is_replaced)
            return adapted.Add(which + " is new, and has the value that it " +
                               (is_replaced ? "is built with" : "had when it was added"));
        return AddDifference(which + " is new: give it a value with MigrateVariables().Add");
    }
    if (IsReadableAs(rule->second.kind, kind)) return adapted.Add(which + " is added as " + Described(rule->second));
    AddDifference(which + " is " + Quoted(kind) + ", but Add gives it " + Quoted(rule->second.kind));
}

void Patch::MakePlan(const std::string& name, const Json& outline) {
    Plan& plan = plans_.emplace(name, Plan(outline)).first->second;
    plan.subject = "routine " + Quoted(name) + ": ";
    const auto& migrations = state_.catalog.migrations;
    auto rules = migrations.find(name);
    if (rules == migrations.end()) rules = migrations.find(name.substr(0, name.find('(')));
    plan.now = table_.Find(name, plan.old);
    if (rules == migrations.end() && plan.now != nullptr) rules = migrations.find(plan.now->name);
    plan.rules = rules != migrations.end() ? &rules->second : &no_rules_;
    if (plan.now == nullptr) {
        plan.problems.emplace_back("no routine has that name: if it has been renamed, give the old name to AddRoutine");
        return;
    }
    const Outline& now = plan.now->GetOutline();
    plan.unchanged = plan.old.type == now.type && plan.old.kinds == now.kinds && plan.old.HasTheYieldsOf(now);
    if (plan.unchanged) return;
    if (plan.old.type != now.type)
        plan.problems.push_back("it yielded " + Quoted(plan.old.type) + " and now yields " + Quoted(now.type));
    MatchFields(plan);
    plan.matcher.reset(new YieldMatcher(plan.old, now));
}

void Patch::MatchFields(Plan& plan) {
    const Kinds& now = plan.now->GetOutline().kinds;
    std::set<std::string> kept_names;
    std::set<std::string> mismatched;
    for (const auto& each : plan.old.kinds) {
        const std::string name = PresentName(plan.rules->NamesOf(each.first), plan.old.kinds, now);
        const std::string which = "field " + Quoted(each.first);
        const auto found = now.find(name);
        const bool kept = found != now.end() && found->second == each.second;
        plan.new_names[each.first] = kept ? name : "";
        if (kept) {
            if (!kept_names.insert(name).second) plan.problems.push_back(which + " shares its new name");
            if (name != each.first) plan.changes.push_back(which + " is now " + Quoted(name));
        } else if (plan.rules->dropped.count(each.first) + plan.rules->dropped.count(name) != 0) {
            plan.changes.push_back(which + " is dropped");
        } else if (plan.old.IsHoisted(each.first)) {
            continue;  // if the new code needs a value in its place, that is a new local
        } else if (IsSlotKind(each.second)) {
            plan.lost_slots.push_back(each.first);
        } else {
            plan.problems.push_back(which + (found == now.end() ? " is gone" : KindChange(each.second, found->second)));
            mismatched.insert(name);
        }
    }
    for (const auto& each : now) {
        if (kept_names.count(each.first) + mismatched.count(each.first) == 0) GiveValue(plan, each.first, each.second);
    }
}

void Patch::GiveValue(Plan& plan, const std::string& name, const std::string& kind) {
    const std::string which = "field " + Quoted(name);
    const std::string inner = WithoutStart(kind, "local ");
    const auto rule = plan.rules->added.find(name);
    if (rule == plan.rules->added.end()) {
        const bool is_hoisted = plan.now->GetOutline().IsHoisted(name);
        plan.values[name] = is_hoisted && !IsSlotKind(kind) ? AbsentValue() : EmptyValue(kind);
        if (!IsSlotKind(kind) && !is_hoisted)
            (inner != kind ? plan.problems_once_started : plan.problems).push_back(which + " is new");
        return;
    }
    const std::string wanted = WithoutStart(inner, "slot for ");
    if (!IsReadableAs(rule->second.kind, wanted)) {
        plan.problems.push_back(which + " is " + Quoted(wanted) + ", but Add gives it " + Quoted(rule->second.kind));
        return;
    }
    plan.values[name] = wanted != inner ? ListOf(rule->second.value) : rule->second.value;
    plan.changes.push_back(which + " is added as " + Described(rule->second));
}

Patch::Move Patch::FindMove(const Plan& plan, int state) {
    const Outline& now = plan.now->GetOutline();
    const YieldSite* const from = plan.old.AtState(state);
    if (from == nullptr) RefuseDamaged(plan.subject + std::to_string(state) + " is not one of its yields");
    if (plan.old.HasTheYieldsOf(now)) return {now.AtState(state), false, ""};

    const auto position = static_cast<size_t>(from - plan.old.yields.data());
    const std::string which = "yield " + std::to_string(position + 1) + ", " + from->Describe();
    const size_t match = plan.matcher->Identify(position);
    std::string problem =
        plan.matcher->HasCandidate(position) ? ", has moved, or cannot be told from another" : ", is gone or reworded";
    if (match != YieldMatcher::kNoMatch) {
        const YieldSite& to = now.yields[match];
        const bool named = !to.name.empty() && to.name == from->name;
        const size_t reordered = plan.matcher->FindReordered(position);
        if (reordered != YieldMatcher::kNoMatch) {
            problem = ", has changed places with " + plan.old.yields[reordered].Describe();
        } else if (named || ((to.depth == from->depth || to.written_depth == from->depth) &&
                             (to.enclosing_try == 0) == (from->enclosing_try == 0))) {
            return {&to, false, which + ", is found again as yield " + std::to_string(match + 1)};
        } else {
            problem = ", has another try, using, foreach or switch around it";
        }
    }
    for (const std::string& key :
         {WithoutSpaces(from->name.empty() ? from->text : from->name), from->text, std::string()}) {
        const auto rule = plan.rules->moved.find(key);
        if (rule == plan.rules->moved.end()) continue;
        const YieldSite* const to = now.Named(rule->second);
        if (to != nullptr) return {to, true, which + ", goes on from " + to->Describe()};
        return {nullptr, false, "GoOnFrom names " + Quoted(rule->second) + ", which is no CO_YIELD_AS of it"};
    }
    return {nullptr, false, which + problem};
}

}  // namespace detail
}  // namespace movenext

#endif
