// How to load the saves of an earlier version. docs/patching.md is the manual.
#ifndef MOVENEXT_SAVE_MIGRATION_HPP
#define MOVENEXT_SAVE_MIGRATION_HPP

#include <functional>
#include <movenext/save/fields.hpp>

namespace movenext {

namespace detail {

struct MigrationRules;

// The value that a migration gives to something new.
struct Declared {
    std::string kind;
    Json value;
};

template <class T>
Declared Declare(const T& value, true_type /*saveable*/) {
    Writer writer;
    return {Codec<T>::Kind(), WriteValue(value, writer)};
}
template <class T>
Declared Declare(const T& value, false_type /*saveable*/);

template <class T>
Declared Declare(const T& value) {
    return Declare(value, RequireSaveable<T, Codec<T>::kFlaw>());
}
template <class T>
Declared Declare(std::reference_wrapper<T> object) {
    return {"reference", Writer().WritePointer(AddressOf(object.get()))};
}
inline Declared Declare(const char* text) { return {"text", WriteText(text)}; }

}  // namespace detail

class SaveRegistry;
class Migration;

// From SaveRegistry::MigrateVariables(). A member is named as "enemy.health" for an added class or object, and as
// "Hero.health" for a struct. A rule applies only to a save that needs it, so it may stay for good.
class VariableMigration {
public:
    // A variable or a member has a new name.
    VariableMigration& Rename(const std::string& old_name, const std::string& new_name);
    // A variable or a member is gone, and what a save has of it is ignored.
    VariableMigration& Drop(const std::string& old_name);
    // The value of a variable or a member when a save lacks it.
    template <class T>
    VariableMigration& Add(const std::string& name, T value) {
        return AddDeclared(name, detail::Declare(value));
    }

private:
    friend class SaveRegistry;
    friend class Migration;
    explicit VariableMigration(detail::MigrationRules& rules) : rules_(&rules) {}

    VariableMigration& AddDeclared(const std::string& name, detail::Declared declared);

    detail::MigrationRules* rules_;
};

// From SaveRegistry::Migrate(routine). A rule applies only to a save that needs it, so it may stay for good.
class Migration {
public:
    // A listed variable, or that of a region, has a new name.
    Migration& Rename(const std::string& old_name, const std::string& new_name);
    // A listed variable is gone, and what a save has of it is ignored.
    Migration& Drop(const std::string& old_name);

    // The value of a listed variable that the save lacks. For `this` or a CO_REF, pass std::ref(object).
    template <class T>
    Migration& Add(const std::string& name, T value) {
        VariableMigration(*rules_).Add(name, std::move(value));
        return *this;
    }

    // A machine whose yield cannot be identified finishes its wait, and goes on from the CO_YIELD_AS of this name.
    Migration& GoOnFrom(const std::string& new_yield) { return GoOnFrom(new_yield, std::string()); }
    // The same, only for a machine that waited at the yield with this name or text.
    Migration& GoOnFrom(const std::string& new_yield, const std::string& old_yield);

    // For a machine that no other rule can place: it runs again from CO_BEGIN, with the variables that it has.
    void OrRestart();
    // For a machine that no other rule can load, or whose routine is gone: its whole coroutine is loaded as stopped.
    void OrStop();

private:
    friend class SaveRegistry;
    explicit Migration(detail::MigrationRules& rules) : rules_(&rules) {}

    detail::MigrationRules* rules_;
};

}  // namespace movenext

#endif
