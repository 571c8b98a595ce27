// Where each copied piece of memory went.
#ifndef MOVENEXT_CLONE_ADDRESS_MAP_HPP
#define MOVENEXT_CLONE_ADDRESS_MAP_HPP

#include <algorithm>
#include <cstring>
#include <movenext/support/meta.hpp>
#include <vector>

#ifdef __clang__
#define MOVENEXT_DETAIL_READS_PADDING __attribute__((no_sanitize("memory")))
#else
#define MOVENEXT_DETAIL_READS_PADDING
#endif

namespace movenext {
namespace detail {

struct Extent {
    bool Holds(const void* address) const { return OffsetOf(address) < end - begin; }
    bool Holds(const void* address, size_t bytes) const {
        return Holds(address) && bytes <= end - begin - OffsetOf(address);
    }
    size_t OffsetOf(const void* address) const { return reinterpret_cast<uintptr_t>(address) - begin; }

    uintptr_t begin;
    uintptr_t end;
};

inline Extent ExtentOf(const void* object, size_t bytes) {
    return {reinterpret_cast<uintptr_t>(object), reinterpret_cast<uintptr_t>(object) + bytes};
}

// The extent that holds `address`, or `last`. The extents must be sorted and must not overlap.
template <class Iterator>
Iterator FindExtent(Iterator first, Iterator last, const void* address) {
    const auto ends_later = [](uintptr_t at, const Extent& extent) { return at < extent.end; };
    first = std::upper_bound(first, last, reinterpret_cast<uintptr_t>(address), ends_later);
    return first != last && first->Holds(address) ? first : last;
}

// C++ cannot look inside a class. But a vector inside a class shows as two adjacent words, its begin and its end, which
// differ in a copy and are equally far apart there. This calls `found(elements)` for each such pair. It may read
// padding.
template <class Found>
MOVENEXT_DETAIL_READS_PADDING void ForEachOwnedArray(const void* original, const void* copy, size_t bytes,
                                                     Found found) {
    for (size_t offset = 0; offset + sizeof(Extent) <= bytes; offset += sizeof(uintptr_t)) {
        Extent own = {};
        Extent copied = {};
        std::memcpy(&own, static_cast<const char*>(original) + offset, sizeof own);
        std::memcpy(&copied, static_cast<const char*>(copy) + offset, sizeof copied);
        if (own.begin < own.end && own.begin != copied.begin && own.end - own.begin == copied.end - copied.begin)
            found(own);
    }
}

// A constructor may have pointed an unlisted member at its own object. This redirects each such word to the copy. It
// may read padding.
MOVENEXT_DETAIL_READS_PADDING inline void RedirectSelfPointers(void* copy, const void* original, size_t bytes) {
    for (size_t offset = 0; offset + sizeof(void*) <= bytes; offset += sizeof(void*)) {
        char* word = nullptr;
        std::memcpy(static_cast<void*>(&word), static_cast<char*>(copy) + offset, sizeof word);
        if (!ExtentOf(original, bytes).Holds(word)) continue;
        word = static_cast<char*>(copy) + ExtentOf(original, bytes).OffsetOf(word);
        std::memcpy(static_cast<char*>(copy) + offset, static_cast<const void*>(&word), sizeof word);
    }
}

class AddressMap {
public:
    struct Block : Extent {
        Block(Extent original, void* its_copy) : Extent(original), copy(static_cast<char*>(its_copy)) {}
        char* copy;
    };

    void Reserve(size_t blocks) { blocks_.reserve(blocks); }

    // The blocks must not overlap.
    MOVENEXT_DETAIL_INLINE void Add(const void* original, size_t bytes, void* copy) {
        const auto begin = reinterpret_cast<uintptr_t>(original);
        blocks_.emplace_back(Extent{begin, begin + bytes}, copy);
        all_.begin = (std::min)(all_.begin, begin);
        all_.end = (std::max)(all_.end, begin + bytes);
    }

    // Most lookups repeat a few addresses that were not copied, so the blocks are sorted only after kScans searches.
    MOVENEXT_DETAIL_INLINE const Block* Find(const void* address) {
        return address == last_outside_ || all_.end == 0 || !all_.Holds(address) ? nullptr : Search(address);
    }

private:
    const Block* Search(const void* address) {
        if (++searches_ == kScans + 1) {
            std::sort(blocks_.begin(), blocks_.end(), [](const Block& a, const Block& b) { return a.end < b.end; });
        }
        const auto holds = [address](const Block& block) { return block.Holds(address); };
        const auto found = searches_ <= kScans ? std::find_if(blocks_.begin(), blocks_.end(), holds)
                                               : FindExtent(blocks_.begin(), blocks_.end(), address);
        if (found != blocks_.end()) return &*found;
        last_outside_ = address;
        return nullptr;
    }

    enum : size_t { kScans = 8 };

    std::vector<Block> blocks_;
    Extent all_ = {~uintptr_t{0}, 0};
    const void* last_outside_ = nullptr;
    size_t searches_ = 0;
};

}  // namespace detail
}  // namespace movenext

#endif
