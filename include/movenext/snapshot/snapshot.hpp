// Snapshot: rewinding a whole game. docs/snapshots.md has the rules.
#ifndef MOVENEXT_SNAPSHOT_SNAPSHOT_HPP
#define MOVENEXT_SNAPSHOT_SNAPSHOT_HPP

#include <memory>
#include <movenext/clone/clone.hpp>
#include <movenext/snapshot/rewindable.hpp>

namespace movenext {

class SaveRegistry;

namespace detail {
class GameCopy;
}  // namespace detail

// A copy of every coroutine, queue and clock, and of what the Behaviours list in Members(), taken between frames. Each
// routine must be Cloneable. If either call throws, the game is as it was.
class Snapshot {
public:
    explicit Snapshot(Scheduler& scheduler, detail::ContainerSettings settings = {});
    // The same, with all that a save would hold. The added variables must outlive the last Restore.
    explicit Snapshot(const SaveRegistry& registry);
    Snapshot(Snapshot&& other) noexcept = default;
    Snapshot& operator=(Snapshot&& other) noexcept = default;
    ~Snapshot() = default;

    // Rewinds the scheduler that the snapshot was taken from, any number of times. If you copy objects yourself, put
    // them back first: each CO_FOREACH over such an object finds its place again here. What was running is dropped: its
    // destructors run, and its finally blocks do not.
    void Restore(Scheduler& scheduler) const;

private:
    std::shared_ptr<detail::GameCopy> inside_;  // shared, since a Restore may destroy whatever holds this Snapshot
};

}  // namespace movenext

#endif
