// Builds the list of a game's state from the Catalog and the scheduler's owners.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "state_list.hpp"

namespace movenext {
namespace detail {

std::string ClassNameOf(const OwnerGroup& owner) {
    const StateClass* const state_class = StateClassOf(owner);
    return state_class != nullptr ? state_class->origin().name : "Behaviour";
}

std::map<uint64_t, OwnerGroup*> StateList::OwnersBySerial() const {
    std::map<uint64_t, OwnerGroup*> all;
    for (Group& group : core.owners.groups) {
        if (AsOwner(group) != nullptr && !group.closed)
            all.emplace_hint(all.end(), AsOwner(group)->serial, AsOwner(group));
    }
    return all;
}

StateList::StateList(Core& its_core, const Catalog& its_catalog)
    : core(its_core), catalog(its_catalog), paths(its_catalog) {
    const std::map<uint64_t, OwnerGroup*> by_serial = OwnersBySerial();
    for (const auto& each : catalog.variables) {
        const auto value = catalog.as_added.find(each.first);
        variables.emplace_hint(
            variables.end(), each.first,
            ListedVariable(each.second, value != catalog.as_added.end() ? &value->second->json : nullptr));
        added_.emplace(each.second.address, &each.first);
        added_variables_.emplace(each.second.address, each.second.type->target);
    }
    for (const std::string& id : catalog.objects_in_order) {
        const KnownObject& object = catalog.objects.at(id);
        added_.emplace(object.target.address, &AddObject(id, object));
        added_owners_.insert(object.serial);
        const auto owner = by_serial.find(object.serial);
        if (object.serial != 0 && owner == by_serial.end()) continue;  // which Index refuses
        const Catalog::Class* const known_class = object.serial != 0 ? catalog.ClassOf(*owner->second) : nullptr;
        KnownObject whole = object;
        if (known_class != nullptr)
            whole = {known_class->second.target(*owner->second), 0, known_class->second.list_members, true};
        AddMembers(id, whole, known_class != nullptr ? &known_class->second : nullptr, true);
    }
}

const std::string& StateList::AddObject(const std::string& id, const KnownObject& object) {
    const auto added = objects.emplace(id, object);
    if (!added.second) RefuseWith(Cause::DuplicateName, "the name " + Quoted(id) + " has already been added");
    objects_in_order.push_back(&added.first->first);
    return added.first->first;
}

// A member that has been added as a variable too keeps that name.
void StateList::AddMembers(const std::string& id, const KnownObject& object, const KnownClass* known_class,
                           bool is_added) {
    MemberList list;
    object.list_members(object.target.address, list);
    for (size_t i = 0; known_class != nullptr && i < known_class->members.size(); ++i)
        list.entries.emplace_back(known_class->members[i].first, known_class->members[i].second(object.target.address));
    for (const auto& member : list.entries) {
        if (added_variables_.count({member.second.address, member.second.type->target}) != 0) continue;
        const std::string name = id + '.' + member.first;
        if (!IsUtf8(name)) RefuseWith(Cause::CannotSave, "the name " + Quoted(name) + " is not UTF-8");
        const auto value = is_added ? catalog.as_added.find(name) : catalog.as_added.end();
        const ListedVariable variable(member.second, value != catalog.as_added.end() ? &value->second->json : nullptr);
        if (!variables.emplace(name, variable).second)
            RefuseWith(Cause::DuplicateName, "the name " + Quoted(name) + " has already been added");
    }
}

bool StateList::IsReplaceable(const OwnerGroup& owner) const {
    return !owner.embeddable && added_owners_.count(owner.serial) == 0 && catalog.ClassOf(owner) != nullptr;
}

std::vector<OwnerGroup*> StateList::FindReplaceable() const {
    std::vector<OwnerGroup*> found;
    for (Group& group : core.owners.groups) {
        if (AsOwner(group) != nullptr && !group.closed && IsReplaceable(*AsOwner(group)))
            found.push_back(AsOwner(group));
    }
    return found;
}

void StateList::AddReplaceable(const std::string& id, const OwnerGroup& owner) {
    const KnownClass& known_class = catalog.ClassOf(owner)->second;
    const KnownObject object = {known_class.target(owner), owner.serial, known_class.list_members, true};
    AddObject(id, object);
    AddMembers(id, object, &known_class, false);
}

void StateList::AddAllReplaceable() {
    std::map<const Catalog::Class*, size_t> counts;
    for (const OwnerGroup* owner : FindReplaceable()) {
        const Catalog::Class* const known_class = catalog.ClassOf(*owner);
        AddReplaceable(known_class->first + '#' + std::to_string(counts[known_class]++), *owner);
    }
}

const std::string* StateList::AddedInside(Extent extent) const {
    const auto next = added_.lower_bound(reinterpret_cast<const void*>(extent.begin));  // NOLINT(*-int-to-ptr)
    return next != added_.end() && extent.Holds(next->first) ? next->second : nullptr;
}

void StateList::RequireNoneIsReplaced() {
    for (const OwnerGroup* owner : FindReplaceable()) {
        const std::string* const inside = AddedInside(ExtentOf(owner->object, owner->object_size));
        if (inside == nullptr) continue;
        RefuseWith(Cause::CannotSave, Quoted(*inside) + " lies inside an object of class " +
                                          Quoted(catalog.ClassOf(*owner)->first) +
                                          ", which a load replaces: list it as a member of the class instead");
    }
    if (added_.size() < 2 && objects.empty()) return;
    for (const auto& each : variables) {
        PathFinder::ForEachHeld(catalog, {each.second.address, each.second.type->target}, [&](Extent held) {
            if (AddedInside(held) == nullptr) return;
            RefuseWith(Cause::CannotSave,
                       Quoted(*AddedInside(held)) + " lies inside variable " + Quoted(each.first) +
                           ", whose elements a load replaces: do not add it, since a routine may refer to it as it is");
        });
    }
}

void StateList::RequireNoneIsHidden(const void* value, const void* copy, size_t bytes) const {
    ForEachOwnedArray(value, copy, bytes, [this](Extent elements) {
        if (AddedInside(elements) == nullptr) return;
        RefuseWith(Cause::CannotSave,
                   Quoted(*AddedInside(elements)) +
                       " lies inside it, and a load replaces its elements: give its type a Members(keep) instead");
    });
}

void StateList::Index(Cause refusal) {
    std::map<uint64_t, OwnerGroup*> unnamed = OwnersBySerial();
    roots.reserve(objects.size() + variables.size());
    for (const auto& each : objects) {
        paths.AddRoot(each.second.target);
        roots.push_back({&each.first, false});
        if (each.second.serial == 0) continue;
        const auto owner = unnamed.find(each.second.serial);
        if (owner == unnamed.end())
            RefuseWith(refusal, "owner " + Quoted(each.first) +
                                    " has been destroyed, is of another scheduler, or was added twice");
        owners.emplace_hint(owners.end(), each.first, owner->second);
        unnamed.erase(owner);
    }
    for (const auto& each : variables) {
        paths.AddRoot({each.second.address, each.second.type->target});
        roots.push_back({&each.first, true});
    }
    for (const auto& each : unnamed) {
        OwnerGroup& owner = *each.second;
        const auto matches_size = [&owner](const TargetType& type) { return type.bytes == owner.object_size; };
        PathFinder::Found found;
        if (owner.embeddable &&
            paths.Find({owner.object, matches_size, nullptr, nullptr}, PathFinder::Reach::InPlace, found))
            owners.emplace(*roots[found.root].name + found.path, &owner);
    }
}

bool StateList::IsUnlistedChannel(const ChannelState& channel) const {
    if (channel.handles == 0 || channel.serves_transients) return false;
    for (auto each = added_.equal_range(channel.handle_address); each.first != each.second; ++each.first) {
        const auto object = objects.find(*each.first->second);
        if (object != objects.end() && object->second.target.type->bytes == sizeof(ChannelHandle)) return false;
    }
    return true;
}

// A snapshot finds the Members() of a Behaviour by itself, and listing a member twice does no harm.
Roots StateList::AsRoots() const {
    Roots all;
    all.names = std::make_shared<std::list<std::string>>();
    const auto add = [&all](const std::string& name, Variable variable) {
        all.names->push_back(name);
        const Cloner::FieldName field = {[]() -> Origin { return {"a variable", nullptr}; }, all.names->back().c_str()};
        all.variables.push_back({variable.address, variable.type->copy, field});
    };
    for (const auto& each : variables) add(each.first, each.second);
    for (const Catalog::Class& each : catalog.classes) all.classes.push_back(each.second.type);
    for (const OwnerGroup* owner : FindReplaceable()) {
        const KnownClass& known_class = catalog.ClassOf(*owner)->second;
        for (const auto& member : known_class.members)
            add(member.first, member.second(known_class.target(*owner).address));
    }
    for (const Catalog::Subclass& each : catalog.subclasses) {
        if (each.second.copy != nullptr) all.subclasses.push_back({each.second.type, each.second.copy});
    }
    return all;
}

}  // namespace detail
}  // namespace movenext

#endif
