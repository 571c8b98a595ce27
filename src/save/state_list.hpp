// The one list of a game's state, as it is now: its objects, their members and the variables, each under its name.
#ifndef MOVENEXT_SAVE_STATE_LIST_HPP
#define MOVENEXT_SAVE_STATE_LIST_HPP

#include "../snapshot/state_copy.hpp"
#include "paths.hpp"

namespace movenext {
namespace detail {

class StateList {
public:
    struct ListedVariable : Variable {
        ListedVariable(Variable variable, const Json* its_as_added) : Variable(variable), as_added(its_as_added) {}

        const Json* as_added;  // null if it has none
    };
    // The name of one root of `paths`.
    struct RootName {
        const std::string* name;
        bool is_variable;
    };

    // Starts with the objects and variables that have been added by name.
    StateList(Core& its_core, const Catalog& its_catalog);

    // The objects of the added classes, which a load replaces.
    std::vector<OwnerGroup*> FindReplaceable() const;
    bool IsReplaceable(const OwnerGroup& owner) const;
    void AddReplaceable(const std::string& id, const OwnerGroup& owner);
    void AddAllReplaceable();

    // Nothing that was added by name may lie in what a load replaces. Call this before any AddReplaceable.
    void RequireNoneIsReplaced();
    // The same check inside a value whose parts are not known, given an equal copy of it.
    void RequireNoneIsHidden(const void* value, const void* copy, size_t bytes) const;

    // Fills `paths` and `owners`. An owner that lies in listed state has its path for its id.
    void Index(Cause refusal);

    // For a channel that is among no variables: whether it is the game's, and has not been left out with AddObject.
    bool IsUnlistedChannel(const ChannelState& channel) const;

    // For a snapshot.
    Roots AsRoots() const;

    Core& core;
    const Catalog& catalog;
    std::map<std::string, KnownObject> objects;
    std::vector<const std::string*> objects_in_order;
    std::map<std::string, ListedVariable> variables;
    std::map<std::string, Group*> owners;
    PathFinder paths;
    std::vector<RootName> roots;

private:
    const std::string& AddObject(const std::string& id, const KnownObject& object);
    void AddMembers(const std::string& id, const KnownObject& object, const KnownClass* known_class, bool is_added);
    const std::string* AddedInside(Extent extent) const;
    // An added owner may have been destroyed, so its address is not used.
    std::map<uint64_t, OwnerGroup*> OwnersBySerial() const;

    std::set<uint64_t> added_owners_;
    std::multimap<const void*, const std::string*> added_;
    std::set<std::pair<const void*, const TargetType*>> added_variables_;
};

// The name of an owner's class, for a message.
std::string ClassNameOf(const OwnerGroup& owner);

}  // namespace detail
}  // namespace movenext

#endif
