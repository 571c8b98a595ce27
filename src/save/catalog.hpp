// All that a SaveRegistry has been given, by name. Only the compiled code includes this.
#ifndef MOVENEXT_SAVE_CATALOG_HPP
#define MOVENEXT_SAVE_CATALOG_HPP

#include <movenext/save/known.hpp>
#include <movenext/save/migration.hpp>

namespace movenext {
namespace detail {

// Among the variables of a save, this holds the targets of shared pointers.
constexpr const char* kSharedKey = "$shared";

// What the user has declared about one routine, or about the variables and members.
struct MigrationRules {
    enum class Fallback : uint8_t { Refuse, Restart, DropCoroutine };

    std::map<std::string, std::string> renamed;  // old to new
    std::map<std::string, Declared> added;
    std::set<std::string> dropped;
    std::map<std::string, std::string> moved;  // an old yield's name or text, or "" for any, to a new yield's name
    Fallback fallback = Fallback::Refuse;

    // `old_name`, and then each name that it has been renamed to.
    std::vector<std::string> NamesOf(const std::string& old_name) const;
};

struct Catalog {
    using Class = std::pair<const std::string, KnownClass>;
    using Subclass = std::pair<const std::string, KnownSubclass>;

    explicit Catalog(const ProgramNotes& program) : programs({&program}) {}

    // These give null if there is none. An id such as "enemy#3" names its class.
    const Class* ClassOf(const std::string& id) const;
    const Class* ClassOf(const OwnerGroup& owner) const;
    const Subclass* SubclassOf(const std::type_info& type) const;

    // "enemy.health" for "enemy#3.health", so that a report says once what holds for every object.
    std::string WithoutNumber(const std::string& name) const;

    std::set<const ProgramNotes*> programs;
    std::map<std::string, const SaveFunctions*> routines;
    std::vector<std::pair<std::string, TypeId>> prefixes;  // for the routines of a class
    std::map<std::string, KnownObject> objects;
    std::vector<std::string> objects_in_order;
    std::map<std::string, Variable> variables;
    std::map<std::string, std::shared_ptr<const Document>> as_added;  // of variables, and of objects' members
    std::map<std::string, KnownClass> classes;
    std::map<std::string, KnownSubclass> subclasses;
    std::map<std::string, MigrationRules> migrations;  // by routine
    MigrationRules variable_migration;
};

}  // namespace detail
}  // namespace movenext

#endif
