// The part of a snapshot that is outside the coroutines: listed members, what they share, and the items of channels.
#ifndef MOVENEXT_SNAPSHOT_STATE_COPY_HPP
#define MOVENEXT_SNAPSHOT_STATE_COPY_HPP

#include <unordered_set>
#include "installation.hpp"

namespace movenext {
namespace detail {

// A variable or an object whose listed members are state.
struct Root {
    void* address;
    const MemberType* type;
    Cloner::FieldName name;
};

struct Subclass {
    const std::type_info* type;
    const TargetFunctions* functions;
};

// What a SaveRegistry adds to the state that a scheduler knows of.
struct Roots {
    std::vector<Root> variables;
    std::vector<TypeId> classes;  // of Behaviours
    std::vector<Subclass> subclasses;
    std::shared_ptr<std::list<std::string>> names;  // of the variables

    // Whether a restore decides if the owner exists, whoever has created it.
    bool ManagesLifetimeOf(const OwnerGroup& owner) const;
};

class StateCopy {
public:
    class Capture;
    class Restore;

    StateCopy() = default;
    StateCopy(const StateCopy&) = delete;
    StateCopy& operator=(const StateCopy&) = delete;
    ~StateCopy();

    // Called before any of the snapshot's machines is destroyed, so that none of them runs a finally block.
    void DropRegions();

private:
    struct Leaf {
        void* address;
        const MemberType* type;
        void* copy;  // null if it is among the bytes, or was listed before
    };
    struct SharedTarget {
        std::weak_ptr<void> live;
        void* copy;
        const TargetFunctions* functions;
    };
    struct ChannelCopy : ChannelContents {
        ChannelCopy(ChannelState& state, ItemFunctions item_functions)
            : ChannelContents(state, state.closed), functions(item_functions) {}

        ItemFunctions functions;
    };

    std::vector<Subclass> subclasses_;
    std::vector<Root> roots_;
    std::vector<Leaf> leaves_;
    std::vector<char> bytes_;
    // The copies point at each other without owning, so that a cycle among them is freed too.
    std::shared_ptr<void> token_;
    std::map<const void*, SharedTarget> shared_;  // by copy
    std::map<const ChannelState*, ChannelCopy> channels_;
    uint64_t serial_ = 0;
    std::vector<const void*> elements_;  // of each foreach over a range
    std::vector<Cloner::MachineWithRegions> machines_with_regions_;
    bool self_contained_ = false;  // nothing in the snapshot points at anything else in it
    bool complete_ = false;
};

class StateCopy::Capture final : public GameCloner, MemberVisitor {
public:
    Capture(StateCopy& copy, std::vector<Subclass> subclasses);

    void Add(const Root& root);
    // Adds the owner if it is a Behaviour with a Members(). True if it was added.
    bool Add(const OwnerGroup& owner);
    // Copies what the values so far share, and the items of their channels.
    void CopyPending();
    // For a channel that a wait or the scheduler knows of, listed or not.
    ItemFunctions UseChannel(ChannelState& channel);
    ItemFunctions RaisesOf(const EventState* event) const;
    void End();

private:
    struct Holders {
        FieldName field;
        const void* address;
        void* copy;
        long count;
    };

    void Visit(const char* name, void* member, void* counterpart, const MemberType& type) override;
    const TargetFunctions* FindSubclass(const std::type_info& type) const override;
    std::shared_ptr<void> Share(const std::shared_ptr<void>& target, const TargetFunctions* functions) override;
    void NoteChannel(ChannelState& channel, ItemFunctions items) override;
    void NoteValueEvent(const EventState& event, ItemFunctions raises) override { raises_[&event] = raises; }

    StateCopy& copy_;
    std::unordered_set<const void*> copied_;
    std::map<std::weak_ptr<void>, Holders, std::owner_less<std::weak_ptr<void>>> holders_;
    std::vector<const Holders*> pending_targets_;
    std::vector<std::pair<ChannelCopy*, FieldName>> pending_channels_;
    std::map<const EventState*, ItemFunctions> raises_;
};

// Puts the copied state back. This changes the game only through the installation.
class StateCopy::Restore final : public GameCloner, MemberVisitor {
public:
    Restore(StateCopy& copy, Installation& installation);

    void ReplaceMembers();
    void PrepareChannels();
    void CopyPending();

private:
    void Visit(const char* name, void* member, void* counterpart, const MemberType& type) override;
    void Replace(void* live, void* saved, const MemberType& type);
    [[noreturn]] void RefuseList() const;
    const TargetFunctions* FindSubclass(const std::type_info& type) const override;
    std::shared_ptr<void> Share(const std::shared_ptr<void>& target, const TargetFunctions* functions) override;
    void NoteHeldScale(HeldScale& held) override;
    void NoteNewHandle(ChannelHandle& copy) override;

    struct Pending {
        const SharedTarget* saved;
        void* live;
        bool is_new;
    };

    StateCopy& copy_;
    Installation& installation_;
    size_t next_leaf_ = 0;
    size_t next_byte_ = 0;
    std::map<const void*, std::shared_ptr<void>> targets_;
    std::vector<Pending> pending_;
};

// Adds a copy of the item to the end of the list.
void CopyItem(const Item& item, Items& to, ItemFunctions functions, Cloner& cloner);

}  // namespace detail
}  // namespace movenext

#endif
