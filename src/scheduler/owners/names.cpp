// Each owner's table of named routines, and starting and stopping by name.
#include <movenext/scheduler/owners/names.hpp>

#if !MOVENEXT_FREESTANDING

#include <map>

namespace movenext {
namespace detail {
namespace {

struct Entry : RoutineName {
    Owned<NamedRoutine> factory;
};

struct NameTable final : Attachment {
    void Destroy() noexcept override { Delete(this); }

    std::map<std::string, Entry> entries;
    RoutineName* first = nullptr;
    RoutineName** last = &first;
};

[[noreturn]] void RefuseName(Cause cause, const std::string& name, const std::string& more = "") {
    Refuse(cause, ('"' + name + "\": " + Describe(cause) + more).c_str());
}

Entry& RegisteredEntry(const Group& group, const std::string& name) {
    RoutineName* const found = FindName(group, name);
    if (found != nullptr && found->registered) return *static_cast<Entry*>(found);
    const size_t max_listed = 50;
    size_t count = 0;
    std::string known;
    for (const RoutineName* each = FirstName(group); each != nullptr; each = each->next) {
        if (!each->registered || ++count > max_listed) continue;
        known.append(count == 1 ? "; known names: \"" : ", \"").append(each->text).append("\"");
    }
    if (count > max_listed) known += " and " + std::to_string(count - max_listed) + " more";
    RefuseName(Cause::UnknownName, name, count != 0 ? known : "; there are none: call RegisterRoutine");
}

}  // namespace

void AddName(Group& group, const std::string& name, NamedRoutine& routine) {
    Owned<NamedRoutine> owned(&routine);
    if (!group.names) group.names.Reset(NotNull(New<NameTable>()));
    auto& table = *static_cast<NameTable*>(group.names.Get());
    const auto added = table.entries.emplace(std::piecewise_construct, std::tie(name), std::tuple<>());
    Entry& entry = added.first->second;
    if (!added.second && entry.registered) RefuseName(Cause::DuplicateName, name);
    if (added.second) *Exchange(table.last, &entry.next) = &entry;
    entry.text = added.first->first.c_str();
    entry.by_game = group.core != nullptr && group.core->InGame();
    entry.registered = true;
    entry.factory.Reset(owned.Take());
}

RoutineName* FindName(const Group& group, const std::string& name) {
    auto* const table = static_cast<NameTable*>(group.names.Get());
    if (table == nullptr) return nullptr;
    const auto found = table->entries.find(name);
    return found != table->entries.end() ? &found->second : nullptr;
}

RoutineName* FirstName(const Group& group) {
    return group.names ? static_cast<NameTable*>(group.names.Get())->first : nullptr;
}

Coroutine StartByName(Group& group, const std::string& name, const NamedArgument* argument) {
    Entry& named = RegisteredEntry(group, name);
    Routine routine;
    if (!named.factory->Make(argument, routine)) RefuseName(Cause::WrongArgument, name);
    if (group.core == nullptr) return RefuseUnattached(group);
    return group.core->runner.Start(group, Access::Inside(routine), &named);
}

void StopByName(Group& group, const std::string& name) {
    Entry& named = RegisteredEntry(group, name);
    if (group.core == nullptr) return;
    List<Record> stopped;
    while (const RoutineName::Link* link = named.started.PopFront())
        group.core->runner.MarkStopped(*link->record, stopped);
    group.core->runner.CleanUp(stopped);
}

}  // namespace detail
}  // namespace movenext

#endif
