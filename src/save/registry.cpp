// SaveRegistry: adding objects, classes and routines, and the entry points of saves and loads.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <movenext/save/registry.hpp>
#include "../snapshot/game_copy.hpp"
#include "file.hpp"
#include "game_reader.hpp"
#include "game_writer.hpp"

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

void AddRoutineTo(Catalog& catalog, const std::string& name, const SaveFunctions& functions) {
    const Outline refuses_a_repeated_name(functions);
    const auto known = catalog.routines.find(name);
    if (known == catalog.routines.end() || known->second != &functions) AddKnown(catalog.routines, name, &functions);
}

void AddPrefixTo(Catalog& catalog, const std::string& prefix, TypeId class_type, const ProgramNotes& program) {
    if (!IsUtf8(prefix)) RefuseWith(Cause::CannotSave, "the name " + Quoted(prefix) + " is not UTF-8");
    const std::pair<std::string, TypeId> added(prefix, class_type);
    auto& prefixes = catalog.prefixes;
    if (std::find(prefixes.begin(), prefixes.end(), added) == prefixes.end()) prefixes.push_back(added);
    catalog.programs.insert(&program);
}

// A value that cannot be written yet is refused when the game is saved, if it still cannot.
void KeepValueAsAdded(Catalog& catalog, const std::string& name, Variable variable) try {
    Writer writer;
    Document value(variable.type->write(variable.address, writer));
    catalog.as_added[name] = std::make_shared<Document>(std::move(value));
} catch (const Error& error) {
    if (error.Why() == Cause::OutOfMemory) throw;
}

}  // namespace
}  // namespace detail

SaveRegistry::SaveRegistry(Scheduler& scheduler, const detail::ProgramNotes& program,
                           detail::ContainerSettings /*settings*/)
    : scheduler_(&scheduler), catalog_(new detail::Catalog(program)) {}

SaveRegistry::SaveRegistry(const SaveRegistry& other)
    : scheduler_(other.scheduler_), resolver_(other.resolver_), catalog_(new detail::Catalog(*other.catalog_)) {}

SaveRegistry& SaveRegistry::operator=(const SaveRegistry& other) {  // NOLINT(cert-oop54-cpp): by way of a copy
    SaveRegistry copy(other);
    scheduler_ = copy.scheduler_;
    resolver_.swap(copy.resolver_);
    std::swap(catalog_, copy.catalog_);
    return *this;
}

SaveRegistry::~SaveRegistry() { delete catalog_; }

void SaveRegistry::AddKnownObject(const std::string& id, const detail::KnownObject& object) {
    detail::AddKnown(catalog_->objects, id, object);
    catalog_->objects_in_order.push_back(id);
    detail::MemberList members;
    object.list_members(object.target.address, members);
    for (const auto& each : members.entries) detail::KeepValueAsAdded(*catalog_, id + '.' + each.first, each.second);
}

void SaveRegistry::AddKnownVariable(const std::string& name, detail::Variable variable) {
    detail::AddKnown(catalog_->variables, name, variable);
    detail::KeepValueAsAdded(*catalog_, name, variable);
}

detail::KnownClass& SaveRegistry::AddKnownClass(const std::string& name, detail::KnownClass known,
                                                const detail::ProgramNotes& program) {
    for (const detail::Catalog::Class& each : catalog_->classes) {
        if (each.second.type == known.type) detail::RefuseSecondName(each.first);
    }
    if (name.find('#') != std::string::npos)
        detail::RefuseWith(Cause::CannotSave, "a class's name cannot have a # in it");
    detail::AddKnown(catalog_->classes, name, known);
    detail::AddPrefixTo(*catalog_, name, known.type, program);
    return catalog_->classes.at(name);
}

void SaveRegistry::AddKnownSubclass(const std::string& name, detail::KnownSubclass known) {
    if (const auto* const first = catalog_->SubclassOf(*known.type)) detail::RefuseSecondName(first->first);
    detail::AddKnown(catalog_->subclasses, name, std::move(known));
}

void SaveRegistry::AddFunction(const std::string& name, const char* function, detail::TypeId class_type,
                               const detail::ProgramNotes& program) {
    const bool any_class = class_type == detail::TypeIdOf<void>();
    std::vector<const detail::SaveFunctions*> found;
    for (const auto* body = program.bodies; body != nullptr; body = body->next) {
        const detail::SaveFunctions* const functions = body->facts.functions;
        if (functions == nullptr || std::strcmp(functions->origin().name, function) != 0) continue;
        if (any_class || functions->class_of_this() == class_type) found.push_back(functions);
    }
    catalog_->programs.insert(&program);
    if (found.size() == 1) return detail::AddRoutineTo(*catalog_, name, *found.front());
    const char* const why = found.empty() ? "no function of that name, and of that class if one is given, begins with "
                                            "CO_BEGIN_WITH(Saveable, ...)"
                                          : "several Saveable functions have that name: give the class, as in "
                                            "AddRoutine<Guard>(...), or pass a call of the function";
    detail::RefuseWith(Cause::CannotSave, "cannot add " + detail::Quoted(function) + ": " + why);
}

void SaveRegistry::AddPrefix(const std::string& prefix, detail::TypeId class_type,
                             const detail::ProgramNotes& program) {
    for (const auto* body = program.bodies; body != nullptr; body = body->next) {
        const detail::SaveFunctions* const functions = body->facts.functions;
        if (functions != nullptr && functions->class_of_this() == class_type)
            return detail::AddPrefixTo(*catalog_, prefix, class_type, program);
    }
    detail::RefuseWith(Cause::CannotSave, "cannot add the routines of " + detail::Quoted(prefix) +
                                              ": no member of that very class is Saveable and lists `this`");
}

void SaveRegistry::AddSample(const std::string& name, const detail::SaveFunctions* functions, const char* function) {
    if (functions != nullptr) return detail::AddRoutineTo(*catalog_, name, *functions);
    detail::RefuseWith(Cause::CannotSave, std::string("cannot add ") + function +
                                              ": pass the result of a function that begins with "
                                              "CO_BEGIN_WITH(Saveable, ...), without Into() or Discard()");
}

void SaveRegistry::SetResolver(Resolver resolver) { resolver_ = std::move(resolver); }
Migration SaveRegistry::Migrate(const std::string& routine) { return Migration(catalog_->migrations[routine]); }
VariableMigration SaveRegistry::MigrateVariables() { return VariableMigration(catalog_->variable_migration); }

std::string SaveRegistry::SaveText() const { return detail::WriteGame(detail::Access::Inside(*scheduler_), *catalog_); }
void SaveRegistry::Save(const std::string& path) const { detail::ReplaceWholeFile(path, SaveText()); }

LoadReport SaveRegistry::LoadText(const std::string& text) { return Read(text, Source::Text, true); }
LoadReport SaveRegistry::Load(const std::string& path) { return Read(path, Source::File, true); }
LoadReport SaveRegistry::CheckText(const std::string& text) { return Read(text, Source::Text, false); }
LoadReport SaveRegistry::Check(const std::string& path) { return Read(path, Source::File, false); }

LoadReport SaveRegistry::Read(const std::string& given, Source source, bool commit) {
    detail::Access::Inside(*scheduler_).RequireNext(Phase::BetweenFrames);
    // A file's text is freed before anything is built.
    detail::SavedGame saved = source == Source::Text
                                  ? detail::SavedGame(given)
                                  : detail::SavedGame(detail::ReadWholeFile(given, detail::kMaximumSaveBytes));
    for (const detail::Json& each : detail::AsList(detail::Member(saved.Game(), "objects"))) {
        const std::string& id = detail::AsText(each);
        if (resolver_ && catalog_->objects.count(id) == 0 && catalog_->ClassOf(id) == nullptr) resolver_(*this, id);
    }
    return detail::ReadGame(*scheduler_, *catalog_, saved, commit);
}

Snapshot::Snapshot(const SaveRegistry& registry) : inside_(std::make_shared<detail::GameCopy>()) {
    detail::Core& core = detail::Access::Inside(*registry.scheduler_);
    detail::StateList state(core, *registry.catalog_);
    state.RequireNoneIsReplaced();
    inside_->Take(core, state.AsRoots());
}

}  // namespace movenext

#endif
