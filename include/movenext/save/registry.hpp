// Save games: a scheduler written to a file, and loaded by another process. docs/saving.md is the manual.
// It needs nlohmann/json: link movenext::save.
#ifndef MOVENEXT_SAVE_REGISTRY_HPP
#define MOVENEXT_SAVE_REGISTRY_HPP

#include <movenext/save/known.hpp>
#include <movenext/save/migration.hpp>
#include <movenext/snapshot/snapshot.hpp>

namespace movenext {

namespace detail {
struct Catalog;
}  // namespace detail

// What a load adapted, one sentence each. It is empty for a save of the same version.
using LoadReport = std::vector<std::string>;

// From SaveRegistry::AddClass.
template <class T>
class SavedClass {
public:
    // A member that is state, besides those that the class's Members() lists.
    template <class Value, class Base>
    SavedClass& Member(const std::string& name, Value Base::* member) {
        static_assert(!std::is_const<Value>::value, "a load cannot assign to a const member");
        known_->AddMember(name,
                          [member](void* object) { return detail::VariableOf(static_cast<T*>(object)->*member); });
        return *this;
    }

private:
    friend class SaveRegistry;
    explicit SavedClass(detail::KnownClass& known) : known_(&known) {}

    detail::KnownClass* known_;
};

// The list of a game's state: its roots and its classes. Give it the same objects and classes before saving and before
// loading. It borrows all that it is given. Use it between frames. A call that throws changes no coroutine, variable or
// file.
class SaveRegistry {
public:
    // What SetResolver takes.
    using Resolver = std::function<void(SaveRegistry& registry, const std::string& id)>;

    MOVENEXT_DETAIL_INLINE explicit SaveRegistry(Scheduler& scheduler)
        : SaveRegistry(scheduler, detail::ThisProgram()) {}
    SaveRegistry(const SaveRegistry& other);
    SaveRegistry& operator=(const SaveRegistry& other);
    ~SaveRegistry();

    // An object that a load keeps: an owner, or anything that routines refer to. What its Members() lists is saved.
    template <class T>
    void AddObject(const std::string& id, T& object) {
        AddKnownObject(id, detail::KnownObjectOf(object, detail::SerialOf(detail::AddressOf(object))));
    }
    // The same, for an object whose coroutines are owned by a scope that lies outside it.
    template <class T>
    void AddObject(const std::string& id, T& object, const CoroutineScope& scope) {
        AddKnownObject(id, detail::KnownObjectOf(object, detail::SerialOf(&scope)));
    }

    // A variable that is saved and loaded. Routines may refer to it, and into it.
    template <class T, detail::Require<!detail::is_base_of<Owner, detail::ClassOrInt<T>>::value> = 0>
    void AddVariable(const std::string& name, T& variable) {
        static_assert(!std::is_const<T>::value, "a load cannot assign to a const: give it to AddObject instead");
        detail::RequireOwnType(variable, detail::Rank<1>());
        AddKnownVariable(name, detail::VariableOf(detail::Unconst(variable)));
    }
    template <class T, detail::Require<detail::is_base_of<Owner, detail::ClassOrInt<T>>::value> = 0>
    void AddVariable(const std::string& name, T& owner) {
        AddObject(name, owner);
    }

    // Every object that Scheduler::Create<T> has made. A load destroys the objects that exist, and creates the saved
    // objects with these arguments. The arguments are copied, so pass std::ref for a reference.
    template <class T, class... Arguments, detail::Require<detail::is_base_of<Behaviour, T>::value> = 0>
    MOVENEXT_DETAIL_PER_MODULE SavedClass<T> AddClass(const std::string& name, Arguments... arguments) {
        const auto create = [arguments...](Scheduler& its_scheduler) -> Behaviour& {
            return its_scheduler.Create<T>(arguments...);
        };
        return SavedClass<T>(AddKnownClass(name, detail::KnownClassOf<T>(create), detail::ThisProgram()));
    }
    // A subclass that listed smart pointers may point at, or an exception that a listed handle may have failed with.
    template <class T, class... Arguments, detail::Require<!detail::is_base_of<Behaviour, T>::value> = 0>
    void AddClass(const std::string& name, Arguments... arguments) {
        AddKnownSubclass(name, detail::KnownSubclassOf<T>(detail::is_base_of<std::exception, T>(), arguments...));
    }

    // The resolver is called with the id of each object in a save that has not been added, in the order in which the
    // saving program added them. It may create the object and add it.
    void SetResolver(Resolver resolver);

    // Routines name themselves. This gives a routine a name that survives a rename, or that tells it from another.
    // `function` is its name in the source. With a class, it is a member that lists `this`.
    template <class Class = void>
    MOVENEXT_DETAIL_PER_MODULE void AddRoutine(const std::string& name, const char* function) {
        AddFunction(name, function, detail::TypeIdOf<Class>(), detail::ThisProgram());
    }
    // Names each Saveable member of the class that lists `this`, as "prefix.Function". AddClass does this too.
    template <class Class>
    MOVENEXT_DETAIL_PER_MODULE void AddRoutines(const std::string& prefix) {
        AddPrefix(prefix, detail::TypeIdOf<Class>(), detail::ThisProgram());
    }
    // For a function that its name does not single out. `sample` is any one call of it, and never runs.
    template <class T>
    void AddRoutine(const std::string& name, Enumerator<T> sample) {
        const detail::DetachedStack<T> node(detail::Access::Inside(sample).Release());
        AddSample(name, node.top->template Find<detail::SaveFunctions>(), detail::OriginOf(*node.top).name);
    }
    template <class T>
    void AddRoutine(const std::string& name, Enumerable<T> sample) {
        AddRoutine(name, std::move(sample).GetEnumerator());
    }
    template <class T>
    void AddRoutine(const std::string& name, Task<T> sample) {
        AddRoutine(name, std::move(detail::Access::Inside(sample)));
    }

    // Rules for the saves of earlier versions: docs/patching.md.
    Migration Migrate(const std::string& routine);
    // The same for added variables and listed members.
    VariableMigration MigrateVariables();

    // The whole game, as the text of a save.
    std::string SaveText() const;
    // An existing file is replaced in one step. The path is UTF-8.
    void Save(const std::string& path) const;

    // What was running is dropped: its destructors run, and its finally blocks do not.
    LoadReport LoadText(const std::string& text);
    // The same from a file, whose path is UTF-8. If it throws, the game is as it was.
    LoadReport Load(const std::string& path);

    // Reports or refuses as a load does, but changes no coroutine or variable.
    LoadReport CheckText(const std::string& text);
    // The same for a file.
    LoadReport Check(const std::string& path);

    // For start-up. It refuses if some routine or class could not be saved, whether or not it is in use now. It returns
    // what only you can judge, one sentence each, such as a routine that is not Saveable, or an enum without names.
    std::vector<std::string> CheckProgram() const;

    // For a game's tests. It plays the frames, and then loads and replays each. The first member that then differs is
    // named in an Error. `play(frame)` gives that frame's input, and ticks.
    void CheckReplay(int frames, const std::function<void(int frame)>& play);

private:
    friend class Snapshot;
    enum class Source : detail::uint8_t { Text, File };

    SaveRegistry(Scheduler& scheduler, const detail::ProgramNotes& program, detail::ContainerSettings settings = {});

    void AddKnownObject(const std::string& id, const detail::KnownObject& object);
    void AddKnownVariable(const std::string& name, detail::Variable variable);
    detail::KnownClass& AddKnownClass(const std::string& name, detail::KnownClass known,
                                      const detail::ProgramNotes& program);
    void AddKnownSubclass(const std::string& name, detail::KnownSubclass known);
    void AddFunction(const std::string& name, const char* function, detail::TypeId class_type,
                     const detail::ProgramNotes& program);
    void AddPrefix(const std::string& prefix, detail::TypeId class_type, const detail::ProgramNotes& program);
    void AddSample(const std::string& name, const detail::SaveFunctions* functions, const char* function);
    LoadReport Read(const std::string& given, Source source, bool commit);

    Scheduler* scheduler_;
    Resolver resolver_;
    detail::Catalog* catalog_;  // owned
};

}  // namespace movenext

#endif
