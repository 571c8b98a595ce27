// Keeps a destroyed Behaviour in memory for as long as a snapshot can bring it back.
#ifndef MOVENEXT_SNAPSHOT_KEEPER_HPP
#define MOVENEXT_SNAPSHOT_KEEPER_HPP

#include <movenext/snapshot/rewindable.hpp>

namespace movenext {
namespace detail {

// One for each owner that a snapshot has seen. It lives as long as the owner, or any hold on it.
class Keeper final : public OwnerKeeper {
public:
    static Keeper& Of(OwnerGroup& owner);
    // If the wait is for an event or a channel inside a state object, that object's end will have to end the wait.
    static void NoteWait(Core& core, Wait& wait) noexcept;

    explicit Keeper(OwnerGroup& its_owner) : owner(&its_owner) {}

    // Undoes Destroy(). Its hooks go last, until OwnerImage::OrderHooks.
    void Revive() noexcept;

    OwnerGroup* owner;               // null once it is deleted
    bool is_state = false;           // a restore brings it back, whoever has destroyed it
    bool ended_by_restore = false;   // so a restore of a later snapshot brings it back
    const void* in_image = nullptr;  // of the installation that is being prepared

private:
    friend class OwnerHold;

    // An event or a channel that has been waited for.
    struct Signal {
        ~Signal() { in_event.Unlink(); }

        ListLink in_event;  // which unlinks it when it goes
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
    // The last one deletes a destroyed owner.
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
