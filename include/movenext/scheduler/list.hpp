// An intrusive circular list. Linking never allocates, and an item can unlink without knowing its list.
#ifndef MOVENEXT_SCHEDULER_LIST_HPP
#define MOVENEXT_SCHEDULER_LIST_HPP

#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

// Prefetches the byte at `offset`. The address need not be valid.
MOVENEXT_DETAIL_INLINE void Prefetch(const void* object, size_t offset) {
#if MOVENEXT_DETAIL_FOR_SPEED && MOVENEXT_DETAIL_GNU
    __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(object) + offset));  // NOLINT(*-int-to-ptr)
#else
    (void)object, (void)offset;
#endif
}

// Prefetches the first `bytes` of an object: at most the size of a cache line, but they may lie across two.
MOVENEXT_DETAIL_INLINE void PrefetchFirst(const void* object, size_t bytes) {
    Prefetch(object, 0);
    Prefetch(object, bytes - 1);
}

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

    // Unlinks every item. Call this on the head of a list that is about to be destroyed.
    void UnlinkAll() {
        while (Linked()) next->Unlink();
    }

    // Overwrites this item's links, so it must not be in a list that is still in use.
    void LinkBefore(ListLink& position) {
        next = &position;
        previous = position.previous;
        previous->next = this;
        position.previous = this;
    }

    ListLink* next = this;
    ListLink* previous = this;
};

template <class Element>
struct List : ListLink {
    class Iterator {
    public:
        explicit Iterator(ListLink* link) : link_(link) {}
        Element& operator*() const { return *static_cast<Element*>(link_); }
        void operator++() { link_ = link_->next; }
        bool operator!=(Iterator other) const { return link_ != other.link_; }

    private:
        ListLink* link_;
    };
    Iterator begin() { return Iterator(next); }
    Iterator end() { return Iterator(this); }

    MOVENEXT_DETAIL_INLINE bool Empty() const { return next == this; }
    // Walks the whole list.
    size_t Count() const {
        size_t count = 0;
        for (const ListLink* link = next; link != this; link = link->next) ++count;
        return count;
    }

    MOVENEXT_DETAIL_INLINE Element& Front() const { return *static_cast<Element*>(next); }
    MOVENEXT_DETAIL_INLINE void PushBack(Element& item) { item.LinkBefore(*this); }

    // Inserts into a list that is sorted by `key`, after any items with an equal key. The search starts at the end.
    template <class Key>
    void InsertSorted(Element& item, Key key) {
        ListLink* position = this;
        while (position->previous != this && key(*static_cast<Element*>(position->previous)) > key(item))
            position = position->previous;
        item.LinkBefore(*position);
    }

    Element* PopFront() {
        if (Empty()) return nullptr;
        Element& front = Front();
        front.Unlink();
        return &front;
    }

    // Moves every item, in order, to just before `position`: to a list's end, if `position` is that list.
    void MoveAllBefore(ListLink& position) {
        if (Empty()) return;
        next->previous = position.previous;
        position.previous->next = next;
        previous->next = &position;
        position.previous = previous;
        Forget();
    }

    // Moves the items up to and including `last` to the end of `other`.
    void MoveThrough(Element& last, List& other) {
        ListLink* const rest = last.next;
        next->previous = other.previous;
        other.previous->next = next;
        last.next = &other;
        other.previous = &last;
        next = rest;
        rest->previous = this;
    }

    // Empties the list in constant time, and leaves the items' own links stale.
    void Forget() { next = previous = this; }
};

}  // namespace detail
}  // namespace movenext

#endif
