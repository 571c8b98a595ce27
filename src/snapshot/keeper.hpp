// Keeps a destroyed Behaviour in memory for as long as a snapshot can bring it back.
#ifndef MOVENEXT_SNAPSHOT_KEEPER_HPP
#define MOVENEXT_SNAPSHOT_KEEPER_HPP

#include <movenext/snapshot/rewindable.hpp>

namespace movenext {
namespace detail {

// Each owner that a snapshot has seen has a Keeper, which lives as long as the owner or any OwnerHold on it.
class Keeper final : public OwnerKeeper {
public:
    static Keeper& Of(OwnerGroup& owner);
    // If the wait is for an event or a channel inside a state object, that object's end will have to end the wait.
    static void NoteWait(Core& core, Wait& wait) noexcept;

    explicit Keeper(OwnerGroup& its_owner) : owner(&its_owner) {}

    // Undoes Destroy(). The owner's hooks are last in their lists until OwnerImage::OrderHooks runs.
    void Revive() noexcept;

    OwnerGroup* owner;               // null once the owner is deleted
    bool is_state = false;           // a restore revives the owner, whoever has destroyed it
    bool ended_by_restore = false;   // so a restore of a later snapshot revives the owner
    const void* in_image = nullptr;  // the Installation being prepared, if its image has this owner

private:
    friend class OwnerHold;

    // An event or a channel that has been waited for.
    struct Signal {
        ~Signal() { in_event.Unlink(); }

        ListLink in_event;  // unlinked by the event's destructor
        EventState* event = nullptr;
        Ref<ChannelState> channel;
    };

    bool Keep() noexcept override;
    void Destroy() noexcept override;
    void EndMembers();

    std::map<const void*, Signal> waited_for_;
    size_t holds_ = 0;
    bool members_ended_ = false;
};

class OwnerHold {
public:
    explicit OwnerHold(OwnerGroup& owner) : keeper_(&Keeper::Of(owner)) { ++keeper_->holds_; }
    OwnerHold(OwnerHold&& other) noexcept : keeper_(Exchange<Keeper*>(other.keeper_, nullptr)) {}
    OwnerHold& operator=(OwnerHold&&) = delete;
    // Releasing the last hold deletes a destroyed owner.
    ~OwnerHold();

    Keeper* operator->() const { return keeper_; }

private:
    Keeper* keeper_;
};

// Null for the scheduler's own group.
inline OwnerGroup* AsOwner(Group& group) {
    return &group != &group.core->owners.ownerless ? static_cast<OwnerGroup*>(&group) : nullptr;
}

}  // namespace detail
}  // namespace movenext

#endif
