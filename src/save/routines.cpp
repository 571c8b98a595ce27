// Names each Saveable routine, and finds the routine that a saved name means.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "routines.hpp"

namespace movenext {
namespace detail {
namespace {

bool IsLambda(const SaveFunctions& functions) { return std::strncmp(functions.origin().name, "operator", 8) == 0; }

// "Class.Function", or for a lambda "Class.Function.lambda". A free function has its namespace in place of a class.
std::string OwnName(const SaveFunctions& functions) {
    const std::string variant = functions.variant();
    if (!variant.empty()) return functions.origin().name + variant;
    if (!IsLambda(functions) && functions.class_of_this() != TypeIdOf<void>())
        return functions.class_name() + std::string(".") + functions.origin().name;
    std::vector<std::string> scopes = ScopesIn(functions.signature());
    scopes.resize(scopes.size() > 2 ? scopes.size() - 2 : 0);  // drops the fields' class and its signature function
    if (scopes.size() > 2) scopes.erase(scopes.begin(), scopes.end() - 2);
    if (IsLambda(functions) || scopes.empty())
        scopes.emplace_back(IsLambda(functions) ? "lambda" : functions.origin().name);
    std::string name;
    for (const std::string& scope : scopes) name += (name.empty() ? "" : ".") + scope;
    return name;
}

std::string KindsOf(const Outline& outline) {
    std::string kinds;
    for (const Outline::Field& field : outline.fields) kinds += (kinds.empty() ? "" : ", ") + field.type->kind();
    return '(' + kinds + ')' + (outline.type != "wait" ? ' ' + outline.type : "");
}

[[noreturn]] void RefuseCollision(const KnownRoutine& a, const KnownRoutine& b) {
    const bool in_order = a.Describe() < b.Describe();
    RefuseWith(Cause::DuplicateName, "a save cannot tell " + (in_order ? a : b).Describe() + " from " +
                                         (in_order ? b : a).Describe() +
                                         ": name one with AddRoutine(name, a call of it)");
}

}  // namespace

std::string DescribePlace(Origin origin, long line) {
    return (origin.file != nullptr ? origin.file : "") + (line != 0 ? ':' + std::to_string(line) : "");
}

KnownRoutine::KnownRoutine(const SaveFunctions& its_functions, long line)
    : functions(its_functions), name(AsUtf8(OwnName(its_functions))), line_(line) {}

const Outline& KnownRoutine::GetOutline() const {
    if (outline_ == nullptr) outline_.reset(new Outline(functions));
    return *outline_;
}

std::string KnownRoutine::Describe() const { return name + " at " + DescribePlace(functions.origin(), line_); }

bool KnownRoutine::HasSameSourceAs(const KnownRoutine& other) const {
    return line_ != 0 && Describe() == other.Describe() &&
           std::strcmp(functions.signature(), other.functions.signature()) == 0 &&
           GetOutline().HasTheYieldsOf(other.GetOutline()) && !IsLambda(functions);
}

KnownRoutine& RoutineTable::Add(const SaveFunctions& functions, long line) {
    const auto found = all.find(&functions);
    if (found != all.end()) return found->second;
    KnownRoutine& added = all.emplace(&functions, KnownRoutine(functions, line)).first->second;
    by_name_.emplace(added.name, &added);
    return added;
}

RoutineTable::RoutineTable(const Catalog& catalog) : given_(catalog.routines) {
    for (const ProgramNotes* program : catalog.programs) {
        for (const Note<BodyFacts>* body = program->bodies; body != nullptr; body = body->next) {
            if (body->facts.functions != nullptr) Add(*body->facts.functions, body->facts.line());
        }
    }
    for (auto& each : all) {
        for (const auto& prefix : catalog.prefixes) {
            if (each.first->class_of_this() != prefix.second) continue;
            const std::string name = prefix.first + '.' + each.first->origin().name;
            if (name != each.second.name) by_name_.emplace(name, &each.second);
            if (!IsLambda(*each.first)) each.second.name = name;
        }
    }
    for (const auto& each : catalog.routines) {
        KnownRoutine& routine = Add(*each.second, 0);
        by_name_.emplace(routine.name = each.first, &routine);
        routine.named_by_user = true;
    }
}

const KnownRoutine& RoutineTable::Of(const SaveFunctions& functions) {
    const auto found = all.find(&functions);
    if (found == all.end()) {
        Writer::Refuse(functions.origin().name + std::string(" is in another module: give it to AddRoutine there"));
    }
    KnownRoutine& routine = found->second;
    if (!routine.saved_name.empty()) return routine;
    bool is_shared = false;
    for (auto each = by_name_.equal_range(routine.name); each.first != each.second && !routine.named_by_user;
         ++each.first) {
        const KnownRoutine& other = *each.first->second;
        const bool is_given = given_.count(routine.name) != 0 && given_.at(routine.name) == &other.functions;
        if (&other == &routine || (other.name != routine.name && !is_given) || other.HasSameSourceAs(routine)) continue;
        if (!is_given && KindsOf(other.GetOutline()) == KindsOf(routine.GetOutline())) RefuseCollision(routine, other);
        is_shared = true;
    }
    routine.saved_name = routine.name + (is_shared ? KindsOf(routine.GetOutline()) : "");
    return routine;
}

// A patch may add an overload, or a field to one, so among several the saved outline decides.
const KnownRoutine* RoutineTable::Find(const std::string& saved_name, const Outline& old) const {
    const auto given = given_.find(saved_name);
    if (given != given_.end()) return &all.at(given->second);
    const bool is_plain = by_name_.count(saved_name) != 0;
    const std::string name = is_plain ? saved_name : saved_name.substr(0, saved_name.find('('));

    const KnownRoutine* best = nullptr;
    const KnownRoutine* rival = nullptr;
    int best_score = is_plain && by_name_.count(name) == 1 ? -1 : 1;
    for (auto each = by_name_.equal_range(name); each.first != each.second; ++each.first) {
        const KnownRoutine& routine = *each.first->second;
        const Outline& now = routine.GetOutline();
        const bool has_old_fields = now.type == old.type && std::includes(now.kinds.begin(), now.kinds.end(),
                                                                          old.kinds.begin(), old.kinds.end());
        const bool is_same = has_old_fields && now.kinds == old.kinds;
        const int score = (name + KindsOf(now) == saved_name ? 8 : 0) + (is_same ? 4 : 0) + (has_old_fields ? 2 : 0) +
                          (routine.name == name ? 1 : 0);
        if (score == best_score && best != nullptr && !best->HasSameSourceAs(routine)) rival = &routine;
        if (score > best_score) best = &routine, rival = nullptr, best_score = score;
    }
    if (rival != nullptr) RefuseCollision(*best, *rival);
    return best;
}

}  // namespace detail
}  // namespace movenext

#endif
