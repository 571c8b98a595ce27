// A game that is about to replace the running one, in a restore or a load. All that can fail comes first, and is undone
// by the destructor. Commit() allocates nothing, and calls none of users' code but destructors.
#ifndef MOVENEXT_SNAPSHOT_INSTALLATION_HPP
#define MOVENEXT_SNAPSHOT_INSTALLATION_HPP

#include <list>
#include "image.hpp"
#include "keeper.hpp"
#include "transients.hpp"

namespace movenext {
namespace detail {

// Copied or loaded items that no game has had. The enumerators in them are destroyed without their finally blocks.
struct DetachedItems : Items {
    ~DetachedItems() {
        const SkipFinallyBlocks skip_finally;
        Clear();
    }
};

// A channel's items, apart from the channel.
struct ChannelContents {
    ChannelContents(ChannelState& its_channel, bool is_closed) : channel(its_channel), closed(is_closed) {}

    Ref<ChannelState> channel;
    mutable Items items;
    bool closed;
};

// The last Behaviour that was created after `serial` and has not been destroyed, or null.
Behaviour* CreatedAfter(Core& core, uint64_t serial);

class Installation {
public:
    explicit Installation(Core& its_core) : core(its_core) {}
    ~Installation();

    // Chooses the Behaviours that are to end: any that the image lacks, if the game created it or `is_state(owner)`.
    // Every owner in the image must still be in memory, and `tops` must have a stack for each of the image's
    // coroutines.
    void Prepare(Image& image, const std::function<bool(const OwnerGroup&)>& is_state, bool is_loaded);

    // Replaces every coroutine that is not transient.
    void Commit(const Image& image) noexcept;

    Core& core;
    std::vector<std::shared_ptr<void>> targets;  // shared objects that the journal may have changed
    Journal journal;
    std::list<ChannelContents> channels;
    std::vector<Node<Yield>*> tops;
    // Until the commit, a new wait reserves nothing and a new HeldTimeScale holds nothing.
    std::vector<std::pair<ChannelWait*, ChannelWait::Stage>> stages;
    std::vector<HeldScale*> held_scales;
    // Copies of Channels. Until the commit, their states keep the addresses of the originals.
    std::vector<ChannelHandle*> new_channel_handles;
    // For after the commit: the Behaviours whose Start() began a transient routine that is not running now.
    std::vector<WeakRef<Behaviour>> to_start_again;

private:
    void ChooseEnding(const std::function<bool(const OwnerGroup&)>& is_state);
    void OrderOwners(const Image& image) const;
    bool EndOldGame(const Image& image);
    void InstallCoroutines(const Image& image);

    bool is_loaded_ = false;
    std::vector<OwnerHold> kept_;
    std::vector<WeakRef<Behaviour>> ending_;
    Owned<Job> delete_later_;
    Transients transients_;
};

}  // namespace detail
}  // namespace movenext

#endif
