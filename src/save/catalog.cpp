#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "catalog.hpp"
#include "outline.hpp"

namespace movenext {
namespace detail {
namespace {

template <class Known>
void AddKnown(std::map<std::string, Known>& to, const std::string& name, Known known) {
    if (!IsUtf8(name)) RefuseWith(Cause::CannotSave, "the name " + Quoted(name) + " is not UTF-8");
    if (name == kSharedKey || !to.emplace(name, std::move(known)).second)
        RefuseWith(Cause::DuplicateName, "the name " + Quoted(name) + " has already been added");
}

[[noreturn]] void RefuseSecondName(const std::string& first) {
    RefuseWith(Cause::DuplicateName, "that class has already been added, as " + Quoted(first));
}

}  // namespace

std::vector<std::string> MigrationRules::NamesOf(const std::string& old_name) const {
    std::vector<std::string> names = {old_name};
    for (auto rule = renamed.find(old_name); rule != renamed.end() && names.size() <= renamed.size();
         rule = renamed.find(names.back())) {
        names.push_back(rule->second);
    }
    return names;
}

void KnownClass::AddMember(const std::string& name, FindMember find) {
    for (const auto& each : members) {
        if (each.first == name)
            RefuseWith(Cause::DuplicateName, "the member " + Quoted(name) + " has already been added");
    }
    members.emplace_back(name, std::move(find));
}

Catalog::Catalog(const ProgramNotes& program) : programs({&program}) {}

void Catalog::AddRoutine(const std::string& name, const SaveFunctions& functions) {
    const Outline refuses_a_repeated_name(functions);
    const auto known = routines.find(name);
    if (known == routines.end() || known->second != &functions) AddKnown(routines, name, &functions);
}

void Catalog::AddPrefix(const std::string& prefix, TypeId its_class, const ProgramNotes& program) {
    if (!IsUtf8(prefix)) RefuseWith(Cause::CannotSave, "the name " + Quoted(prefix) + " is not UTF-8");
    const std::pair<std::string, TypeId> added(prefix, its_class);
    if (std::find(prefixes.begin(), prefixes.end(), added) == prefixes.end()) prefixes.push_back(added);
    programs.insert(&program);
}

void Catalog::AddObject(const std::string& id, const KnownObject& object) {
    AddKnown(objects, id, object);
    objects_in_order.push_back(id);
    MemberList members;
    object.list_members(object.target.address, members);
    for (const auto& each : members.entries) KeepValue(id + '.' + each.first, each.second);
}

void Catalog::AddVariable(const std::string& name, Variable variable) {
    AddKnown(variables, name, variable);
    KeepValue(name, variable);
}

// A value that cannot be written yet is refused when the game is saved, if it still cannot.
void Catalog::KeepValue(const std::string& name, Variable variable) try {
    Writer writer;
    Document value(variable.type->write(variable.address, writer));
    as_added[name] = std::make_shared<Document>(std::move(value));
} catch (const Error& error) {
    if (error.Why() == Cause::OutOfMemory) throw;
}

KnownClass& Catalog::AddClass(const std::string& name, KnownClass known) {
    for (const Class& each : classes) {
        if (each.second.type == known.type) RefuseSecondName(each.first);
    }
    if (name.find('#') != std::string::npos) RefuseWith(Cause::CannotSave, "a class's name cannot have a # in it");
    AddKnown(classes, name, std::move(known));
    return classes.at(name);
}

void Catalog::AddSubclass(const std::string& name, KnownSubclass known) {
    if (const Subclass* const first = SubclassOf(*known.type)) RefuseSecondName(first->first);
    AddKnown(subclasses, name, std::move(known));
}

const Catalog::Class* Catalog::ClassOf(const std::string& id) const {
    const size_t mark = id.find('#');
    const auto found = mark != std::string::npos ? classes.find(id.substr(0, mark)) : classes.end();
    return found != classes.end() ? &*found : nullptr;
}

const Catalog::Class* Catalog::ClassOf(const OwnerGroup& owner) const {
    for (const Class& each : classes) {
        if (owner.its_class != nullptr && each.second.type == owner.its_class->type()) return &each;
    }
    return nullptr;
}

const Catalog::Subclass* Catalog::SubclassOf(const std::type_info& type) const {
    for (const Subclass& each : subclasses) {
        if (*each.second.type == type) return &each;
    }
    return nullptr;
}

std::string Catalog::WithoutNumber(const std::string& name) const {
    const Class* const its_class = ClassOf(name);
    const size_t dot = its_class != nullptr ? name.find('.', its_class->first.size()) : std::string::npos;
    return dot != std::string::npos ? its_class->first + name.substr(dot) : name;
}

}  // namespace detail
}  // namespace movenext

#endif
