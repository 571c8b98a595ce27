// CheckProgram and CheckReplay: finding out before the player does.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <movenext/save/registry.hpp>
#include "envelope.hpp"
#include "patch.hpp"

namespace movenext {
namespace detail {
namespace {

void CheckRoutine(RoutineTable& table, const KnownRoutine& routine, MessageList& problems, MessageList& warnings) try {
    table.Of(routine.functions);
    std::map<std::string, std::string> lines;
    std::set<std::string> repeated;
    for (const Outline::YieldSite& yield : routine.GetOutline().yields) {
        if (!yield.name.empty()) continue;
        std::string& line_list = lines[yield.text];
        if (!line_list.empty()) repeated.insert(yield.text);
        line_list += (line_list.empty() ? "" : ", ") + std::to_string(yield.facts->line);
    }
    for (const std::string& text : repeated) {
        warnings.Add(routine.Describe() + " yields " + Quoted(text) + " at lines " + lines[text] +
                     ", which a patch could confuse: name them with CO_YIELD_AS");
    }
} catch (const Error& error) {
    problems.Add(error.what());
}

bool IsAdded(const Catalog& catalog, TypeId type) {
    const auto is_class = [&type](const Catalog::Class& each) { return each.second.type == type; };
    const auto is_object = [&type](const std::pair<const std::string, KnownObject>& each) {
        return each.second.target.type->type() == type;
    };
    return std::any_of(catalog.classes.begin(), catalog.classes.end(), is_class) ||
           std::any_of(catalog.objects.begin(), catalog.objects.end(), is_object);
}

// Describes the first difference between two values, or gives "". A machine is named by its routine.
std::string FindDifference(const Json& first, const Json& second, const std::string& path) {
    if (first == second) return "";
    const Json* const routine = Find(first, "routine");
    const std::string here = routine != nullptr && first.contains("state") ? "routine " + Quoted(*routine) : path;
    if (first.is_structured() && first.type() == second.type()) {
        size_t index = 0;
        for (auto each = first.begin(); each != first.end(); ++each, ++index) {
            const std::string key = first.is_object() ? each.key() : std::to_string(index);
            const Json* const other = first.is_object()       ? Find(second, key)
                                      : index < second.size() ? &second[index]
                                                              : nullptr;
            std::string inner = here;
            if (key != "fields") inner.append(here != path ? ", " : ".").append(key);
            if (other == nullptr) return inner + " was " + Quoted(*each) + ", and is now missing";
            if (*each != *other) return FindDifference(*each, *other, inner);
        }
    }
    return here + " was " + Quoted(first) + ", and is now " + Quoted(second);
}

void RequireSameGame(const std::string& first_text, const std::string& second_text, int frame, const char* when) {
    if (first_text == second_text) return;
    const Json first = Json::parse(first_text).at("game");
    const Json second = Json::parse(second_text).at("game");
    std::string difference = FindDifference(first.at("variables"), second.at("variables"), "variables");
    const Json& before = first.at("coroutines");
    const Json& after = second.at("coroutines");
    for (size_t i = 0; difference.empty() && i < before.size() && i < after.size(); ++i)
        difference = FindDifference(before[i], after[i], "coroutine " + std::to_string(i));
    if (difference.empty() && before.size() != after.size())
        difference =
            "it had " + std::to_string(before.size()) + " coroutines, and now has " + std::to_string(after.size());
    if (difference.empty()) difference = FindDifference(first, second, "game");
    RefuseWith(Cause::CannotSave, "frame " + std::to_string(frame) + " differs " + when + ": " + difference +
                                      ". It depends on something that is not listed");
}

}  // namespace
}  // namespace detail

std::vector<std::string> SaveRegistry::CheckProgram() const {
    detail::MessageList problems;
    detail::MessageList warnings;
    detail::RoutineTable table(*catalog_);
    for (const auto& each : table.all) detail::CheckRoutine(table, each.second, problems, warnings);
    for (const detail::ProgramNotes* program : catalog_->programs) {
        for (const auto* body = program->bodies; body != nullptr; body = body->next) {
            if (body->facts.functions != nullptr) continue;
            warnings.Add(body->facts.origin().name +
                         (" at " + detail::DescribePlace(body->facts.origin(), body->facts.line())) +
                         " is not Saveable, so it may run only as a transient routine");
        }
        for (const auto* each = program->classes; each != nullptr; each = each->next) {
            if (detail::IsAdded(*catalog_, each->facts.type())) continue;
            const std::string name = each->facts.name();
            const bool is_certain = each->facts.lists_members && !resolver_;
            std::string sentence =
                name + (is_certain ? " has a Members(keep), and has not been added: "
                                   : " has not been added: if the game creates it, or it owns coroutines, ");
            (is_certain ? problems : warnings).Add(sentence.append("call AddClass<").append(name).append(">(name)"));
        }
        for (const auto* each = program->enums; each != nullptr; each = each->next) {
            if (each->facts.has_names()) continue;
            warnings.Add("enum " + std::string(each->facts.name()) +
                         " is saved by number, so a patch must not renumber it: name its values with "
                         "NLOHMANN_JSON_SERIALIZE_ENUM");
        }
    }
    std::vector<std::string> list = (problems.Empty() ? warnings : problems).List(false);
    std::sort(list.begin(), list.end());
    if (problems.Empty()) return SaveText(), list;
    std::string message = "this program cannot be saved:";
    for (const std::string& each : list) message += "\n  " + each;
    detail::RefuseWith(Cause::CannotSave, message);
}

void SaveRegistry::CheckReplay(int frames, const std::function<void(int frame)>& play) {
    struct Replaying {
        explicit Replaying(Scheduler& target) : scheduler(target), before(target.IsReplaying()) {
            scheduler.SetReplaying(true);
        }
        ~Replaying() { scheduler.SetReplaying(before); }
        Scheduler& scheduler;
        bool before;
    };
    // The unbroken run comes first, since a load would also reset what is not listed.
    std::vector<std::string> saves = {SaveText()};
    for (int frame = 0; frame < frames; ++frame) play(frame), saves.push_back(SaveText());
    const Replaying replaying(*scheduler_);
    auto before = saves.begin();
    for (int frame = 0; frame < frames; ++frame, ++before) {
        LoadText(*before);
        detail::RequireSameGame(*before, SaveText(), frame, "once it is loaded");
        play(frame);
        detail::RequireSameGame(before[1], SaveText(), frame, "when it is played again after a load");
    }
}

}  // namespace movenext

#endif
