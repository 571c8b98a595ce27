// The treap of owners by address, and the record of where deleted owners were.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <iterator>
#include <map>
#include <movenext/scheduler/owners/owner.hpp>

namespace movenext {
namespace detail {
namespace {

uint64_t PriorityOf(const OwnerGroup& owner) {
    const uint64_t mixed = owner.serial * uint64_t{0x9E3779B97F4A7C15U};
    return (mixed ^ mixed >> 32U) * uint64_t{0xD6E8FEB86659FD93U};
}

// Every owner of `left` sorts before every one of `right`.
OwnerGroup* Join(OwnerGroup* left, OwnerGroup* right) {
    if (left == nullptr || right == nullptr) return left != nullptr ? left : right;
    if (PriorityOf(*left) > PriorityOf(*right)) {
        left->links.right = Join(left->links.right, right);
        return left;
    }
    right->links.left = Join(left, right->links.left);
    return right;
}

void Split(OwnerGroup* tree, const OwnerExtent& at, OwnerGroup*& before, OwnerGroup*& rest) {
    if (tree == nullptr) {
        before = rest = nullptr;
    } else if (tree->Extent() < at) {
        before = tree;
        Split(tree->links.right, at, tree->links.right, rest);
    } else {
        rest = tree;
        Split(tree->links.left, at, before, tree->links.left);
    }
}

OwnerGroup* LastBefore(OwnerGroup* tree, const OwnerExtent& at) {
    OwnerGroup* found = nullptr;
    while (tree != nullptr) {
        const bool before = tree->Extent() < at;
        if (before) found = tree;
        tree = before ? tree->links.right : tree->links.left;
    }
    return found;
}

OwnerGroup* FirstThatHolds(OwnerGroup* owner, uintptr_t address, size_t size) {
    while (owner != nullptr && !owner->Extent().Holds(address, size)) owner = owner->links.enclosing;
    return owner;
}

}  // namespace

// The bytes of deleted owners, as ranges that do not overlap. Addresses are used again, so this grows only with the
// memory that owners have taken at once.
struct DeletedOwners {
    struct Range {
        uintptr_t end;
        uint64_t serial;  // of the latest deletion
    };

    void Add(uintptr_t begin, Range range) {
        auto next = by_begin.upper_bound(begin);
        if (next != by_begin.begin() && std::prev(next)->second.end > begin) --next;
        while (next != by_begin.end() && next->first < range.end) {
            if (next->second.end > range.end) by_begin.emplace(range.end, next->second);
            if (next->first <= begin) {
                (next++)->second.end = begin;
            } else {
                next = by_begin.erase(next);
            }
        }
        by_begin[begin] = range;
    }

    std::map<uintptr_t, Range> by_begin;
};

OwnerIndex::~OwnerIndex() { delete deleted_; }

void OwnerIndex::Add(OwnerGroup& owner) noexcept {
    const OwnerExtent extent = owner.Extent();
    ++count;
    if (extent.begin < lowest_) lowest_ = extent.begin;
    if (extent.begin + extent.size > highest_) highest_ = extent.begin + extent.size;
    if (built_) Insert(owner);
}

void OwnerIndex::Remove(Group& group) noexcept {
    auto& owner = static_cast<OwnerGroup&>(group);
    if (owner.object == nullptr) return;
    --count;
    if (owner.embeddable) --embeddable;
    if (!owner.core->runner.closing) NoteDeleted(owner.Extent());
    if (!built_) return;
    OwnerGroup** link = &root_;
    while (*link != &owner) link = owner.Extent() < (*link)->Extent() ? &(*link)->links.left : &(*link)->links.right;
    *link = Join(owner.links.left, owner.links.right);
    Reparent(owner, &owner, owner.links.enclosing);
}

void OwnerIndex::Build() {
    if (Exchange(built_, true)) return;
    for (Group& group : groups_) {
        const bool is_owner = &group != &group.core->owners.ownerless;
        if (is_owner && static_cast<OwnerGroup&>(group).object != nullptr) Insert(static_cast<OwnerGroup&>(group));
    }
}

void OwnerIndex::Insert(OwnerGroup& owner) {
    const OwnerExtent extent = owner.Extent();
    owner.links.enclosing = FirstThatHolds(LastBefore(root_, extent), extent.begin, extent.size);
    Reparent(owner, owner.links.enclosing, &owner);
    OwnerGroup* before = nullptr;
    OwnerGroup* after = nullptr;
    Split(root_, extent, before, after);
    root_ = Join(Join(before, &owner), after);
}

void OwnerIndex::Reparent(const OwnerGroup& outer, const OwnerGroup* from, OwnerGroup* to) {
    const OwnerExtent extent = outer.Extent();
    for (OwnerGroup* inner = NextInside(extent, extent); inner != nullptr;
         inner = NextInside(extent, inner->Extent())) {
        if (inner->links.enclosing == from) inner->links.enclosing = to;
    }
}

OwnerGroup* OwnerIndex::Around(uintptr_t address, size_t size) {
    if (address < lowest_ || address >= highest_) return nullptr;
    Build();
    return FirstThatHolds(LastBefore(root_, {address, 0, 0}), address, size);
}

OwnerGroup* OwnerIndex::NextInside(const OwnerExtent& outer, const OwnerExtent& after) {
    Build();
    OwnerGroup* found = nullptr;
    for (OwnerGroup* tree = root_; tree != nullptr;) {
        const bool is_after = after < tree->Extent();
        if (is_after) found = tree;
        tree = is_after ? tree->links.left : tree->links.right;
    }
    return found != nullptr && outer.Holds(found->Extent().begin, 1) ? found : nullptr;
}

// Without memory for the note, a routine that was made before this deletion and begins after it is not refused.
void OwnerIndex::NoteDeleted(const OwnerExtent& extent) noexcept {
    last_deletion_ = ++SharedRuntime().last_serial;
    MOVENEXT_DETAIL_TRY {
        if (deleted_ == nullptr) deleted_ = new DeletedOwners;
        deleted_->Add(extent.begin, {extent.begin + extent.size, last_deletion_});
    } MOVENEXT_DETAIL_CATCH_ALL {
    }
}

bool OwnerIndex::DeletedSince(uintptr_t address, size_t size, uint64_t serial) const {
    if (serial == 0 || serial > last_deletion_ || deleted_ == nullptr) return false;
    const auto& ranges = deleted_->by_begin;
    auto range = ranges.upper_bound(address);
    if (range == ranges.begin()) return false;
    // A member that was an owner too has split the range of the owner around it.
    uintptr_t covered = address;
    for (--range; covered - address < size; covered = (range++)->second.end) {
        if (range == ranges.end() || range->first > covered || range->second.end <= covered ||
            range->second.serial < serial) {
            return false;
        }
    }
    return true;
}

}  // namespace detail
}  // namespace movenext

#endif
