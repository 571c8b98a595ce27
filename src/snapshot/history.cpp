// The tree of snapshots, and the endings that each one keeps.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <list>
#include <vector>
#include "history.hpp"
#include "image.hpp"
#include "keeper.hpp"

namespace movenext {
namespace detail {

// An ended coroutine.
struct Ended {
    explicit Ended(Record& record) : handle(HandleTo(record)), ending(record) {}

    void Reinstate() const {
        RecordOf(handle)->flags = Record::kEnding;
        ending.GiveTo(*RecordOf(handle));
    }

    Coroutine handle;
    Ending ending;
};

// A node is linked into its parent's list of children. After its snapshot has gone, a node stays only while the tree
// forks there.
struct HistoryNode : ListLink {
    uint64_t number = 0;  // higher than the parent's number
    HistoryNode* parent = nullptr;
    List<HistoryNode> children;
    bool has_snapshot = true;
    std::vector<Coroutine> alive;
    std::list<Ended> endings;
};

class History final : public SchedulerExtension {
public:
    explicit History(Core& core) : core_(core) {}

    void NoteWait(Wait& wait) noexcept override { Keeper::NoteWait(core_, wait); }
    void Destroy() noexcept override { const std::shared_ptr<History> last = std::move(of_scheduler); }

    HistoryNode* Add(const Image& image) {
        std::unique_ptr<HistoryNode> node(new HistoryNode);
        node->alive.reserve(image.coroutines.size());
        for (const CoroutineImage& each : image.coroutines) node->alive.push_back(HandleTo(*each.record));
        node->number = ++last_number_;
        HistoryNode* const parent = base_;
        if (parent != nullptr) {
            for (const Coroutine& each : parent->alive) {
                if (!RecordOf(each)->Alive()) node->endings.emplace_back(*RecordOf(each));
            }
            node->parent = parent;
            parent->children.PushBack(*node);
        }
        HistoryNode* const added = base_ = node.release();
        Prune(parent);
        return added;
    }

    // A coroutine ends at most once on any path through the tree, so the order of the endings does not matter.
    void ReturnTo(HistoryNode& node) {
        const HistoryNode* from = base_;
        for (const HistoryNode* to = &node; to != from && to != nullptr;) {
            if (from != nullptr && from->number > to->number) {
                from = from->parent;
                continue;
            }
            for (const Ended& ending : to->endings) ending.Reinstate();
            to = to->parent;
        }
        Prune(Exchange(base_, &node));
    }

    void Remove(HistoryNode& node) {
        node.has_snapshot = false;
        Prune(&node);
    }

    std::shared_ptr<History> of_scheduler;  // the scheduler's reference to this

private:
    // Removes the nodes that are no longer needed. The scheduler's present state counts as a child of `base_`.
    void Prune(HistoryNode* node) {
        while (node != nullptr && !node->has_snapshot) {
            HistoryNode* const child = node->children.Empty() ? nullptr : &node->children.Front();
            if (child != nullptr && (node == base_ || child->next != &node->children)) return;
            if (child != nullptr) Splice(*node, *child);
            const bool parent_loses_a_line = child == nullptr && node != base_;
            if (node == base_) base_ = node->parent;
            node->Unlink();
            delete Exchange(node, parent_loses_a_line ? node->parent : nullptr);
        }
    }

    // The child takes the node's place, and forgets the coroutines that no snapshot above it can bring back. Those
    // coroutines get their endings for good, since the scheduler may now be on another path through the tree.
    static void Splice(HistoryNode& node, HistoryNode& child) {
        child.Unlink();
        child.parent = node.parent;
        if (node.parent == nullptr) return child.endings.clear();
        node.parent->children.PushBack(child);
        std::vector<Coroutine>& known = node.parent->alive;
        const auto before = [](const Coroutine& a, const Coroutine& b) {
            return std::less<const Record*>()(RecordOf(a), RecordOf(b));
        };
        if (!child.endings.empty() && !std::is_sorted(known.begin(), known.end(), before)) {
            std::sort(known.begin(), known.end(), before);
        }
        child.endings.remove_if([&](const Ended& each) {
            if (std::binary_search(known.begin(), known.end(), each.handle, before)) return false;
            each.Reinstate();
            return true;
        });
        child.endings.splice(child.endings.end(), node.endings);
    }

    Core& core_;
    HistoryNode* base_ = nullptr;  // the last snapshot taken or restored, or its nearest remaining ancestor
    uint64_t last_number_ = 0;
};

PlaceInHistory::~PlaceInHistory() {
    if (node_ != nullptr) history_->Remove(*node_);
}

void PlaceInHistory::Enter(Core& core, const Image& image) {
    history_ =
        core.extension ? static_cast<History*>(core.extension.Get())->of_scheduler : std::make_shared<History>(core);
    if (!core.extension) core.extension.Reset((history_->of_scheduler = history_).get());
    node_ = history_->Add(image);
}

bool PlaceInHistory::IsOf(const Core& core) const { return core.extension.Get() == history_.get(); }

void PlaceInHistory::Return() const noexcept { history_->ReturnTo(*node_); }

}  // namespace detail
}  // namespace movenext

#endif
