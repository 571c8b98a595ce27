// Builds a routine's Outline from the program or from a save, and writes it.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <algorithm>
#include <set>
#include <sstream>
#include "outline.hpp"

namespace movenext {
namespace detail {
namespace {

Outline::YieldSite YieldFrom(const SiteFacts& facts) {
    const std::string spelling = AsUtf8(facts.text);
    const size_t newline = spelling.find('\n');  // CO_YIELD_AS puts it after the name
    const std::string name = newline != std::string::npos ? spelling.substr(0, newline) : "";
    return {facts.number, facts.depth, facts.depth, facts.enclosing_try, WithoutSpaces(spelling.substr(newline + 1)),
            name,         &facts};
}

bool ByState(const Outline::YieldSite& a, const Outline::YieldSite& b) { return a.state < b.state; }

}  // namespace

std::string WithoutSpaces(std::string text) {
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    return text;
}

bool Outline::YieldSite::IsDelegation() const { return text.rfind("CO_YIELD_FROM(", 0) == 0; }

bool IsSlotKind(const std::string& kind) {
    return kind.rfind("slot for ", 0) == 0 || kind.rfind("foreach over ", 0) == 0;
}

Json EmptyValue(const std::string& kind) {
    const std::string inner = kind.rfind("local ", 0) == 0 ? kind.substr(kind.find(' ') + 1) : kind;
    if (IsSlotKind(inner)) return inner.front() == 's' ? Json::array() : Json();
    return inner == "bool" ? Json(false) : inner == "reference" ? Json() : Json(0);
}

Json AbsentValue() { return ObjectOf("(no value)", true); }

bool IsAbsent(const Json& value) { return value.is_object() && value.contains("(no value)"); }

Outline::Outline(const SaveFunctions& functions) : type(functions.node->current_kind()) {
    std::vector<FieldEntry> entries(functions.field_count + 1);
    const std::unique_ptr<void, void (*)(void*)> sample(functions.make(), functions.node->destroy);
    functions.parts(sample.get(), entries.data());
    entries.pop_back();
    std::map<uint32_t, const char*> names;
    for (const FieldEntry& entry : entries) names[HashOf(entry.name)] = entry.name;

    std::set<std::string> built_at_start;
    std::map<int, const SiteFacts*> noted_scopes;
    for (const Note<SiteFacts>* note = functions.first_site(); note != nullptr; note = note->next) {
        const SiteFacts& facts = note->facts;
        if (facts.sort == SiteFacts::Sort::Scope) {
            noted_scopes[facts.number] = &facts;
        } else if (facts.sort == SiteFacts::Sort::Slot) {
            if (names.count(facts.slot) != 0) slots[facts.number] = names[facts.slot];
        } else if (facts.number == 0) {
            built_at_start.insert(facts.text);
        } else if (facts.number < 0) {
            std::istringstream words(facts.text);
            std::string name;
            for (Local local = {}; words >> name >> local.first >> local.needed_end >> local.kept_end;)
                locals.emplace(name, local);
        } else {
            const YieldSite yield = YieldFrom(facts);
            if (Named(yield.name) != nullptr)
                RefuseWith(Cause::DuplicateName,
                           functions.origin().name + (" has two yields named " + Quoted(yield.name)));
            yields.push_back(yield);
        }
    }
    std::sort(yields.begin(), yields.end(), ByState);
    for (size_t i = 0; i < entries.size() && *entries[i].name != '\0'; ++i) {
        const bool is_local = built_at_start.count(entries[i].name) != 0;
        const std::string kind = functions.fields[i]->kind();
        fields.push_back({entries[i].name, functions.fields[i], is_local && IsSlotKind(kind)});
        kinds[entries[i].name] = (is_local ? "local " : "") + kind;
    }
    NameScopes(noted_scopes, functions);
}

// Names each scope by its variable. If a field or another kind of region has that name too, the kind is appended. A +
// is then appended for each enclosing region that would still have the same name.
void Outline::NameScopes(const std::map<int, const SiteFacts*>& noted, const SaveFunctions& functions) {
    const auto scope_of = [&](const SiteFacts& facts) -> Scope {
        const size_t field = fields.size() + facts.slot;
        return {facts.scope != nullptr ? facts.scope->field : functions.fields[field], facts.scope, field};
    };
    std::map<std::string, std::set<std::string>> kinds_by_name;
    for (const Field& field : fields) kinds_by_name[field.name].insert("");
    for (const auto& each : noted) kinds_by_name[each.second->text].insert(scope_of(*each.second).type->kind());
    for (YieldSite& yield : yields) {
        std::set<std::string> around;
        for (int depth = 0; depth < yield.depth; ++depth) {
            const auto found = noted.find(yield.facts->region_at(depth).number);
            if (found == noted.end()) continue;
            const std::string kind = (scopes[found->first] = scope_of(*found->second)).type->kind();
            std::string name = found->second->text;
            if (kinds_by_name[name].size() > 1) name += ": " + kind;
            while (!around.insert(name).second) name += '+';
            slots[found->first] = name;
            kinds[name] = kind;
            if (IsHoisted(name)) --yield.written_depth;
        }
    }
}

Outline::Outline(const Json& saved) : type(AsText(Member(saved, "type"))) {
    const auto number = [](const Json& value) { return static_cast<int>(AsBetween(value, -1, kLastState)); };
    for (const auto& kind : AsObject(Member(saved, "fields")).items()) kinds[kind.key()] = AsText(kind.value());
    for (const Json& slot : AsList(Member(saved, "slots"))) {
        const int region = number(AsList(slot, 2)[0]);
        slots[region] = AsText(slot[1]);
    }
    if (const Json* const plain = Find(saved, "plain")) {
        for (const Json& region : AsList(*plain)) scopes[number(region)] = {};
    }
    if (const Json* const hoisted = Find(saved, "hoisted")) {
        for (const Json& name : AsList(*hoisted)) locals.emplace(AsText(name), Local());
    }
    for (const Json& yield : AsList(Member(saved, "yields"))) {
        const Json* const name = Find(yield, "name");
        const int state = number(Member(yield, "state"));
        if (state <= (yields.empty() ? 0 : yields.back().state)) RefuseDamaged("its yields are out of order");
        const std::string text = AsText(Member(yield, "text"));
        const std::string yield_name = name != nullptr ? AsText(*name) : "";
        const int depth = number(Member(yield, "depth"));
        const int enclosing_try = number(Member(yield, "try"));
        yields.push_back({state, depth, depth, enclosing_try, text, yield_name, nullptr});
    }
}

// No line numbers, so that moving code changes nothing.
Json Outline::Write() const {
    Document saved(ObjectOf("type", type));
    Json& saved_kinds = saved.json["fields"] = Json::object();
    for (const auto& kind : kinds) saved_kinds[kind.first] = kind.second;
    Json& saved_slots = saved.json["slots"] = Json::array();
    for (const auto& slot : slots) {
        saved_slots.push_back(Json::array());
        saved_slots.back().push_back(slot.first);
        saved_slots.back().push_back(slot.second);
    }
    if (!scopes.empty()) saved.json["plain"] = Json::array();
    for (const auto& scope : scopes) saved.json["plain"].push_back(scope.first);
    if (!locals.empty()) saved.json["hoisted"] = Json::array();
    for (auto local = locals.begin(); local != locals.end(); local = locals.upper_bound(local->first))
        saved.json["hoisted"].push_back(local->first);
    Json& saved_yields = saved.json["yields"] = Json::array();
    for (const YieldSite& yield : yields) {
        saved_yields.push_back(Json::object());
        Json& each = saved_yields.back();
        if (!yield.name.empty()) each["name"] = yield.name;
        each["depth"] = yield.written_depth;
        each["state"] = yield.state;
        each["text"] = yield.text;
        each["try"] = yield.enclosing_try;
    }
    return std::move(saved.json);
}

const Outline::YieldSite* Outline::AtState(int state) const {
    const auto before = [](const YieldSite& yield, int wanted) { return yield.state < wanted; };
    const auto found = std::lower_bound(yields.begin(), yields.end(), state, before);
    return found != yields.end() && found->state == state ? &*found : nullptr;
}

const Outline::YieldSite* Outline::Named(const std::string& name) const {
    if (name.empty()) return nullptr;
    for (const YieldSite& yield : yields) {
        if (yield.name == name) return &yield;
    }
    return nullptr;
}

bool Outline::HasTheYieldsOf(const Outline& other) const {
    const auto same = [](const YieldSite& a, const YieldSite& b) {
        return a.state == b.state && a.written_depth == b.written_depth && a.enclosing_try == b.enclosing_try &&
               a.text == b.text && a.name == b.name;
    };
    return slots == other.slots && yields.size() == other.yields.size() &&
           std::equal(yields.begin(), yields.end(), other.yields.begin(), same);
}

// A region's name may have more after its variable: see NameScopes. A loop's variable is never hoisted.
bool Outline::IsHoisted(const std::string& name) const {
    if (locals.empty() || locals.count(name.substr(0, name.find_first_of(":+"))) == 0) return false;
    const auto kind = kinds.find(name);
    return kind != kinds.end() && kind->second.rfind("foreach over ", 0) != 0;
}

bool Outline::Spans(const YieldSite* yield, const std::string& name, size_t Local::* end) const {
    if (!IsHoisted(name)) return true;
    if (yield == nullptr) return false;
    const auto position = static_cast<size_t>(yield - yields.data());
    for (auto each = locals.equal_range(name.substr(0, name.find_first_of(":+"))); each.first != each.second;
         ++each.first) {
        if (each.first->second.first <= position && position < each.first->second.*end) return true;
    }
    return false;
}

bool Outline::UsesSlot(const YieldSite& yield, const std::string& slot) const {
    for (int depth = 0; depth < yield.depth; ++depth) {
        const auto region = slots.find(yield.facts->region_at(depth).number);
        if (region != slots.end() && region->second == slot) return true;
    }
    return false;
}

}  // namespace detail
}  // namespace movenext

#endif
