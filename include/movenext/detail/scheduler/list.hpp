// An intrusive ring. Linking never allocates, and an item leaves without knowing which list it is in.
#ifndef MOVENEXT_DETAIL_SCHEDULER_LIST_HPP
#define MOVENEXT_DETAIL_SCHEDULER_LIST_HPP

#include <movenext/detail/meta.hpp>

namespace movenext {
namespace detail {

struct ListLink {
    ListLink() = default;
    ListLink(const ListLink&) = delete;
    ListLink& operator=(const ListLink&) = delete;

    MOVENEXT_DETAIL_INLINE bool Linked() const { return next != this; }

    void Unlink() {
        previous->next = next;
        next->previous = previous;
        next = previous = this;
    }

    // Overwrites its links, so it must be in no list that is still in use.
    void LinkBefore(ListLink& place) {
        next = &place;
        previous = place.previous;
        previous->next = this;
        place.previous = this;
    }

    ListLink* next = this;
    ListLink* previous = this;
};

template <class Item>
struct List : ListLink {
    class Iterator {
    public:
        explicit Iterator(ListLink* link) : link_(link) {}
        Item& operator*() const { return *static_cast<Item*>(link_); }
        void operator++() { link_ = link_->next; }
        bool operator!=(Iterator other) const { return link_ != other.link_; }

    private:
        ListLink* link_;
    };
    Iterator begin() { return Iterator(next); }
    Iterator end() { return Iterator(this); }

    MOVENEXT_DETAIL_INLINE bool Empty() const { return next == this; }
    MOVENEXT_DETAIL_INLINE Item& Front() const { return *static_cast<Item*>(next); }
    MOVENEXT_DETAIL_INLINE void PushBack(Item& item) { item.LinkBefore(*this); }

    Item* PopFront() {
        if (Empty()) return nullptr;
        Item& front = Front();
        front.Unlink();
        return &front;
    }

    // Moves every item, in order, to just before `place`: to a list's end, if `place` is that list.
    void MoveAllBefore(ListLink& place) {
        if (Empty()) return;
        next->previous = place.previous;
        place.previous->next = next;
        previous->next = &place;
        place.previous = previous;
        Forget();
    }

    // Leaves the items' own links stale.
    void Forget() { next = previous = this; }
};

}  // namespace detail
}  // namespace movenext

#endif
