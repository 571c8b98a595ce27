// A reference into listed state is a path, such as "/units/3/health". These classes turn an address into a path, and
// back.
#ifndef MOVENEXT_SAVE_PATHS_HPP
#define MOVENEXT_SAVE_PATHS_HPP

#include "catalog.hpp"

namespace movenext {
namespace detail {

// An index of some roots, and on demand of all that they hold on the heap.
class PathFinder {
public:
    struct Goal {
        const void* address;
        std::function<bool(const TargetType& type)> matches_type;
        const Wanted* wanted;                      // if a base, or a number inside a to_json type, will do
        std::function<bool(size_t root)> may_use;  // empty if any root may be used
    };
    struct Found {
        size_t root;
        std::string path;
        Target target;
    };
    enum class Reach : uint8_t { InPlace, OnHeap };

    explicit PathFinder(const Catalog& catalog) : catalog_(&catalog) {}

    // The roots are numbered in order of adding.
    void AddRoot(const Target& root);
    void Clear() noexcept;

    bool Find(const Goal& goal, Reach reach, Found& found);

    // The type around the last goal that was not found, if that has parts which are not known.
    const TargetType* opaque = nullptr;

    // Calls `visit` for each piece of memory that the root holds outside itself.
    static void ForEachHeld(const Catalog& catalog, const Target& root, const std::function<void(Extent)>& visit);

private:
    struct Block {
        Target first;
        size_t count;  // 0 for a single object, which has no index in the path
        size_t root;
        size_t parent;     // kNone for a root
        std::string path;  // from its parent
    };
    class Walker;
    enum : size_t { kNone = ~size_t{0} };

    void Add(Block block);
    bool Descend(const Block& block, const Goal& goal, Found& found);

    const Catalog* catalog_;
    std::deque<Block> blocks_;
    // Blocks may overlap, so they are sorted by start within classes of size, the smallest first.
    std::map<unsigned, std::multimap<uintptr_t, size_t>> by_size_;
    std::set<const void*> pointees_;
    size_t walked_ = 0;
    size_t roots_ = 0;
};

class PathFollower {
public:
    explicit PathFollower(const Catalog& catalog) : catalog_(catalog) {}

    // The target at the end of the path, whose address is null if there is none. With `wanted`, the path may end at a
    // number inside a to_json type.
    Target Follow(Target root, const std::string& path, const Wanted* wanted);

private:
    struct Parts {
        std::map<std::string, Target> named;
        Target first;
        size_t count;
    };
    class Lister;

    Target Step(const Target& from, const std::string& step);

    const Catalog& catalog_;
    std::map<std::pair<const void*, const TargetType*>, Parts> large_;
    TargetType number_ = {};
};

}  // namespace detail
}  // namespace movenext

#endif
