// One copy of many machines. It first copies them all, noting where each piece went, and then points
// whatever referred to an original at its copy.
#ifndef MOVENEXT_DETAIL_CLONE_CLONER_HPP
#define MOVENEXT_DETAIL_CLONE_CLONER_HPP

#include <algorithm>
#include <movenext/detail/clone/pile.hpp>
#include <movenext/detail/shapes.hpp>
#include <string>

namespace movenext {
namespace detail {

class Cloner;

template <class T>
struct CloneFunctions {
    static constexpr Service kService = Service::Clone;
    Node<T>* (*clone)(Node<T>* original, Cloner& cloner);
};

struct ScopeCloneFunctions {
    void (*clone)(HeapScope* original, HeapScope*& copy, Cloner& cloner);
};

class Cloner {
public:
    explicit Cloner(size_t machines = 1) : regions_(machines), links_(machines) {}

    struct Place {
        Origin (*origin)();
        const char* field;
    };

    // Something in a copy that still points at `target`. `moved` is the target's copy, or null if it lies outside.
    struct Link {
        void (*settle)(const Link& link, void* moved);
        const void* target;
        void* copy;
        void* original;
        Place place;
    };

    [[noreturn]] static void RefuseAt(Place place, const char* why) {
        const std::string field = place.field != nullptr ? std::string(", '") + place.field + '\'' : "";
        Refuse(Cause::CannotCopy, ("cannot copy " + (place.origin().name + field) + ": " + why).c_str());
    }

    // A null `copy` says that the original has no counterpart that can be told.
    MOVENEXT_DETAIL_INLINE void Map(const void* original, size_t bytes, void* copy) {
        if (self_contained || bytes == 0) return;
        const auto begin = reinterpret_cast<uintptr_t>(original);
        Region& region = regions_.Add();
        region.begin = begin;
        region.end = begin + bytes;
        region.copy = static_cast<char*>(copy);
        lowest_ = (std::min)(lowest_, begin);
        highest_ = (std::max)(highest_, begin + bytes);
    }

    MOVENEXT_DETAIL_INLINE void Later(void (*settle)(const Link&, void*), const void* target, void* copy,
                                      void* original = nullptr) {
        if (self_contained) return;
        Link& link = links_.Add();
        link.settle = settle;
        link.target = target;
        link.copy = copy;
        link.original = original;
        link.place.origin = place.origin;
        link.place.field = place.field;
    }

    // A reference denotes a whole object, so it can follow that object.
    void Follow(void* pointer_in_copy) { Later(Redirect, ReadPointer(pointer_in_copy), pointer_in_copy); }
    // A pointer need not, and may be compared with others that cannot be seen.
    void RequireOutside(const void* address) { Later(RefuseInside, address, nullptr); }

    // True if nothing pointed at anything that was copied.
    bool Finish() {
        bool all_outside = true;
        for (const Link& link : links_) {
            const Region* region = RegionOf(reinterpret_cast<uintptr_t>(link.target));
            if (region != nullptr && region->copy == nullptr) {
                RefuseAt(link.place, "it points into an unordered container, whose copy may have another order");
            }
            const auto offset = region != nullptr ? reinterpret_cast<uintptr_t>(link.target) - region->begin : 0;
            link.settle(link, region != nullptr ? region->copy + offset : nullptr);
            all_outside = all_outside && region == nullptr;
        }
        return all_outside;
    }

    template <class T>
    MOVENEXT_DETAIL_INLINE Node<T>* Clone(Node<T>* original) {
        if (original->table != last_table_) {
            last_functions_ = FindThroughWrapper<CloneFunctions<T>>(*original, Service::CloneWrapper);
            if (last_functions_ == nullptr) RefuseNode(OriginOf(*original));
            last_table_ = original->table;
        }
        return static_cast<const CloneFunctions<T>*>(last_functions_)->clone(original, *this);
    }

    // `copy` owns each node as soon as there is one.
    template <class T>
    MOVENEXT_DETAIL_INLINE void CloneStack(Node<T>* top, Node<T>*& copy) {
        for (Node<T>** link = &copy; top != nullptr; top = top->parent, link = &(*link)->parent) *link = Clone(top);
    }

    Place place = {nullptr, nullptr};  // of what is being copied, for messages
    bool self_contained = false;       // an earlier Finish() said so of these originals
    bool waits_are_copied_apart = false;

private:
    struct Region {
        uintptr_t begin;
        uintptr_t end;
        char* copy;
    };

    [[noreturn]] static void RefuseNode(Origin origin) {
        const std::string why = origin.file != nullptr ? "it does not begin with CO_BEGIN_WITH(Cloneable, ...)"
                                                       : "a hand-written enumerator cannot be cloned";
        Refuse(Cause::CannotCopy, ("cannot copy " + (origin.name + (": " + why))).c_str());
    }

    static void Redirect(const Link& link, void* moved) {
        if (moved != nullptr) WritePointer(link.copy, moved);
    }
    static void RefuseInside(const Link& link, void* moved) {
        if (moved != nullptr) RefuseAt(link.place, "it points into a coroutine's own variables: keep an index instead");
    }

    // Most links lead to the same few objects outside, so the regions are sorted only for many lookups.
    const Region* RegionOf(uintptr_t address) {
        if (address < lowest_ || address >= highest_ || address == last_outside_) return nullptr;
        const auto holds = [address](const Region& region) {
            return address - region.begin < region.end - region.begin;
        };
        auto* found = regions_.end();
        if (++lookups_ <= kScans) {
            found = std::find_if(regions_.begin(), regions_.end(), holds);
        } else {
            const auto by_end = [](const Region& a, const Region& b) { return a.end < b.end; };
            if (lookups_ == kScans + 1) std::sort(regions_.begin(), regions_.end(), by_end);
            found = std::upper_bound(regions_.begin(), regions_.end(), Region{0, address, nullptr}, by_end);
        }
        if (found != regions_.end() && holds(*found)) return &*found;
        last_outside_ = address;
        return nullptr;
    }

    enum : size_t { kScans = 8 };

    Pile<Region> regions_;  // they do not overlap
    Pile<Link> links_;
    uintptr_t lowest_ = ~uintptr_t{0};
    uintptr_t highest_ = 0;
    uintptr_t last_outside_ = 0;
    size_t lookups_ = 0;
    const void* last_table_ = nullptr;
    const void* last_functions_ = nullptr;
};

}  // namespace detail
}  // namespace movenext

#endif
