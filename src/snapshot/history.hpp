// How coroutines had ended, as of each snapshot. A restore makes ended coroutines run again, and they may then end
// otherwise, so going forward to a later snapshot must put their first endings back for their handles.
//
// Snapshots form a tree: a snapshot's parent is the last snapshot that was taken or restored before it. Each keeps the
// endings of only those coroutines that were alive in its parent, so a restore costs its distance in the tree.
#ifndef MOVENEXT_SNAPSHOT_HISTORY_HPP
#define MOVENEXT_SNAPSHOT_HISTORY_HPP

#include <memory>
#include <movenext/scheduler/core.hpp>

namespace movenext {
namespace detail {

struct Image;
struct HistoryNode;

// A scheduler's tree. It outlives the scheduler while there are snapshots.
class History;

// A snapshot's place in the tree.
class PlaceInHistory {
public:
    PlaceInHistory() = default;
    PlaceInHistory(const PlaceInHistory&) = delete;
    PlaceInHistory& operator=(const PlaceInHistory&) = delete;
    ~PlaceInHistory();

    // `image` has just been captured.
    void Enter(Core& core, const Image& image);
    bool IsOf(const Core& core) const;
    // Called when the image has been installed.
    void Return() const noexcept;

private:
    std::shared_ptr<History> history_;
    HistoryNode* node_ = nullptr;
};

}  // namespace detail
}  // namespace movenext

#endif
