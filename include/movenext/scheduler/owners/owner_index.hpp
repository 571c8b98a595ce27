// Finds the owners whose bytes hold an address, and remembers where owners have been.
#ifndef MOVENEXT_SCHEDULER_OWNERS_OWNER_INDEX_HPP
#define MOVENEXT_SCHEDULER_OWNERS_OWNER_INDEX_HPP

#include <movenext/scheduler/group.hpp>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {

struct DeletedOwners;
struct OwnerGroup;

// An owner's bytes. Two owners are either apart, or one lies inside the other. They sort by address, outer ones first.
struct OwnerExtent {
    bool Holds(uintptr_t address, size_t bytes) const {
        return address - begin < size && bytes <= size - (address - begin);
    }
    bool operator<(const OwnerExtent& other) const {
        return begin != other.begin ? begin < other.begin
               : size != other.size ? size > other.size
                                    : serial > other.serial;
    }

    uintptr_t begin;
    size_t size;
    uint64_t serial;
};

// An owner's part of the index.
struct OwnerIndexLinks {
    OwnerGroup* left = nullptr;
    OwnerGroup* right = nullptr;
    OwnerGroup* enclosing = nullptr;  // the smallest owner around it
};

// A treap whose nodes are the owners themselves, so that it needs no memory. It is built at the first query.
class OwnerIndex {
public:
    explicit OwnerIndex(List<Group>& groups) : groups_(groups) {}
    ~OwnerIndex();

    void Add(OwnerGroup& owner) noexcept;
    void Remove(Group& group) noexcept;

    // The smallest owner that holds these bytes. `enclosing` leads from that owner to the larger ones.
    OwnerGroup* Around(uintptr_t address, size_t size);
    // The first owner inside `outer` that sorts after `after`, which may have been removed.
    OwnerGroup* NextInside(const OwnerExtent& outer, const OwnerExtent& after);
    // Whether an owner that held these bytes has been deleted since `serial` was the next one.
    bool DeletedSince(uintptr_t address, size_t size, uint64_t serial) const;

    size_t count = 0;
    size_t embeddable = 0;  // how many owners were not made by Create, and so may be members of others

private:
    void Build();
    void Insert(OwnerGroup& owner);
    void Reparent(const OwnerGroup& outer, const OwnerGroup* from, OwnerGroup* to);
    void NoteDeleted(const OwnerExtent& extent) noexcept;

    List<Group>& groups_;
    OwnerGroup* root_ = nullptr;
    bool built_ = false;
    uintptr_t lowest_ = ~uintptr_t{0};  // no owner has ever been outside these bounds
    uintptr_t highest_ = 0;
    DeletedOwners* deleted_ = nullptr;
    uint64_t last_deletion_ = 0;
};

}  // namespace detail
}  // namespace movenext

#endif

#endif
