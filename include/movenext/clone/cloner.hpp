// Copies machines and values. It first copies them all, noting where each piece went, and then points whatever referred
// to an original at the same place in its copy.
#ifndef MOVENEXT_CLONE_CLONER_HPP
#define MOVENEXT_CLONE_CLONER_HPP

#include <movenext/clone/address_map.hpp>
#include <movenext/clone/nodes.hpp>
#include <movenext/reflect/parts.hpp>
#include <movenext/regions/driver.hpp>
#include <string>
#include <vector>

namespace movenext {
namespace detail {

class Cloner;
struct MemberType;

template <class T>
struct CloneFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Clone");
    static constexpr Extension kForWrapper = ExtensionNamed("CloneWrapper");

    Node<T>* (*clone)(Node<T>* original, Cloner& cloner);
};

struct ScopeCloneFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Clone");

    void (*clone)(HeapScope* original, HeapScope*& copy, void* room, Cloner& cloner);
};

// How to copy a value to the heap.
struct CopyFunctions {
    size_t size;
    void* (*make)(void* original);  // gives null if the type cannot be built
    void (*destroy)(void* copy);
    void (*complete)(void* copy, void* original, Cloner& cloner);
};

// How to copy and share the target of a smart pointer.
struct TargetFunctions {
    const CopyFunctions* copy;
    std::shared_ptr<void> (*share)(void* made);
    const MemberType* in_place;
};

class Cloner {
public:
    // The program runs on after a snapshot, so the iterators in its copies may be invalid by the time of a restore.
    enum class Purpose : uint8_t { Clone, Snapshot, Restore };

    struct FieldName {
        Origin (*origin)();
        const char* name;
    };

    // What is to be done about a link, once it is known whether its target was copied.
    enum class Rule : uint8_t { Redirect, NotCopied, CollectionNotCopied, EnumeratorCopied };

    // Something in a copy that still points at `target`.
    struct Link {
        Link(Rule its_rule, const void* its_target, void* its_pointer, FieldName its_field, uint32_t its_stride)
            : rule(its_rule), stride(its_stride), target(its_target), pointer(its_pointer), field(its_field) {}

        Rule rule;
        uint32_t stride;  // for a plain pointer, which may be the end of an array: the size of an element
        const void* target;
        void* pointer;  // the address of the pointer to redirect
        FieldName field;
    };

    // A CO_FOREACH over a range. A reference to its element is redirected to the copied loop's element, even if the
    // range is of an unknown type.
    struct RangeLoop {
        // Gives the copied loop its position in `moved`, or in the same source if that is null. Returns its element.
        void* (*seek)(const RangeLoop& loop, void* moved, Purpose purpose);
        const void* source;
        size_t source_size;
        void* copy;
        void* original;
        FieldName field;
        Extent element;  // of the original; empty if it comes by value, or lies within the source's own bytes
        void* copied_element;
        bool reached;
    };

    // A machine in a snapshot. `drop_regions(machine)` leaves it with no finally block to run.
    struct MachineWithRegions {
        void* machine;
        void (*drop_regions)(void* machine);
    };

    explicit Cloner(Purpose its_purpose = Purpose::Clone) : purpose(its_purpose) {}
    Cloner(const Cloner&) = delete;
    Cloner& operator=(const Cloner&) = delete;
    virtual ~Cloner() = default;

    void Reserve(size_t machines) {
        blocks_.Reserve(machines);
        links_.reserve(machines);
    }

    [[noreturn]] static void RefuseAt(FieldName field, const std::string& why) {
        const std::string name = field.name != nullptr ? std::string(", '") + field.name + '\'' : "";
        RefuseWith(Cause::CannotClone, "cannot clone " + (field.origin().name + name) + ": " + why);
    }
    [[noreturn]] void RefuseHere(const char* why) const { RefuseAt(field, why); }

    MOVENEXT_DETAIL_INLINE void Map(const void* original, size_t bytes, void* copy) {
        if (!self_contained && bytes != 0) blocks_.Add(original, bytes, copy);
    }
    void MapArray(const void* original, size_t count, size_t stride, void* copy) {
        Map(original, count * stride, copy);
        if (purpose != Purpose::Restore) array_ends_.emplace_back(ExtentOf(original, count * stride).end, stride);
    }
    MOVENEXT_DETAIL_INLINE void AddLink(Rule rule, const void* target, void* pointer = nullptr, size_t stride = 0) {
        if (self_contained) return;
        // NOLINTNEXTLINE(modernize-use-emplace): g++ does not inline that
        links_.push_back({rule, target, pointer, field, static_cast<uint32_t>(stride)});
    }
    // Notes a pointer in a copy, to be redirected. A pointer inside a key cannot be, since the container is sorted by
    // its keys.
    MOVENEXT_DETAIL_INLINE void Follow(void* pointer_in_copy, size_t stride = 0) {
        const void* target = nullptr;
        std::memcpy(static_cast<void*>(&target), pointer_in_copy, sizeof target);
        AddLink(key_depth == 0 ? Rule::Redirect : Rule::NotCopied, target, pointer_in_copy, stride);
    }
    // Notes a value that has no Members(), and may own parts on the heap.
    void NoteOpaque(const void* original, const void* copy, size_t bytes) {
        if (purpose != Purpose::Restore) opaque_.push_back({original, copy, bytes, field});
    }

    // Redirects or refuses every link. True if nothing pointed at anything that was copied.
    bool Finish() {
        bool all_outside = loops.empty();
        if (!loops.empty()) SeekAll();
        const void* last_outside = nullptr;
        for (const Link& link : links_) {
            void* const moved = CopyOf(link.target);
            if (moved == nullptr) {
                if (link.rule == Rule::EnumeratorCopied)
                    RefuseAt(link.field, "it walks an enumerator that lives outside the coroutine");
                if (Exchange(last_outside, link.target) != link.target) RequireOutside(link);
                continue;
            }
            if (link.rule == Rule::NotCopied)
                RefuseAt(link.field, "a view or a key points into what is copied: keep an index instead");
            if (link.rule == Rule::CollectionNotCopied)
                RefuseAt(link.field, "a hand-written enumerator walks the coroutine's own data");
            if (link.pointer != nullptr) std::memcpy(link.pointer, static_cast<const void*>(&moved), sizeof moved);
            all_outside = false;
        }
        return all_outside;
    }

    // The place in a copy that matches `address`, or null if that was not copied. Nothing more may be mapped after the
    // first call.
    MOVENEXT_DETAIL_INLINE void* CopyOf(const void* address, size_t bytes = 1) {
        const AddressMap::Block* const block = blocks_.Find(address);
        if (block != nullptr) return block->Holds(address, bytes) ? block->copy + block->OffsetOf(address) : nullptr;
        const RangeLoop* loop = elements_.empty() ? nullptr : LoopAt(address);
        if (loop == nullptr || loop->copied_element == nullptr || loop->element.OffsetOf(loop->copied_element) == 0)
            return nullptr;
        return static_cast<char*>(loop->copied_element) + loop->element.OffsetOf(address);
    }

    // Refuses a link whose target has no copy, though it belongs to something that has.
    void RequireOutside(const Link& link) {
        if (array_ends_.empty() && opaque_.empty() && hidden_.empty()) return;
        if (!Exchange(searched_, true)) FindHiddenArrays();
        const std::pair<uintptr_t, size_t> end(reinterpret_cast<uintptr_t>(link.target), link.stride);
        if (std::binary_search(array_ends_.begin(), array_ends_.end(), end))
            RefuseAt(link.field, "it points at the end of a container that is copied: keep an index instead");
        const auto owner = FindExtent(hidden_.begin(), hidden_.end(), link.target);
        if (owner == hidden_.end()) return;
        RefuseAt(link.field, "it refers into '" + std::string(owner->field.name) + "' of " +
                                 owner->field.origin().name +
                                 ", whose parts are not known: give that type a Members(keep)");
    }

    const std::vector<Link>& Links() const { return links_; }

    // True if the last node that was cloned is of the same coroutine.
    template <class T>
    MOVENEXT_DETAIL_INLINE bool JustCloned(const Node<T>& node) const {
        return node.descriptor == last_descriptor_;
    }

    template <class T>
    MOVENEXT_DETAIL_INLINE Node<T>* Clone(Node<T>* original) {
        if (!JustCloned(*original)) {
            last_functions_ = FindThroughWrapper<CloneFunctions<T>>(*original);
            if (last_functions_ == nullptr) RefuseNode(*original);
            last_descriptor_ = original->descriptor;
        }
        return static_cast<const CloneFunctions<T>*>(last_functions_)->clone(original, *this);
    }

    // `room` is null unless the copy is to lie inside its machine.
    void CloneScope(HeapScope* original, HeapScope*& copy, void* room) {
        const void* functions = original->functions->find(ScopeCloneFunctions::kExtension);
        if (functions == nullptr) RefuseHere("give it a CO_SLOT, or begin with Cloneable");
        static_cast<const ScopeCloneFunctions*>(functions)->clone(original, copy, room, *this);
    }

    // Each node is linked into `copy` as soon as it exists, so that an exception leaks none.
    template <class T>
    MOVENEXT_DETAIL_INLINE void CloneStack(Node<T>* top, Node<T>*& copy) {
        for (Node<T>** link = &copy; top != nullptr; top = top->parent, link = &(*link)->parent) *link = Clone(top);
    }

    // A snapshot overrides these two. A clone knows no subclass, and shares what a shared_ptr points at.
    virtual const TargetFunctions* FindSubclass(const std::type_info& /*type*/) const { return nullptr; }
    // What the copy of a shared pointer is to point at. `functions` is null if the target is no value.
    virtual std::shared_ptr<void> Share(const std::shared_ptr<void>& target, const TargetFunctions* /*functions*/) {
        return target;
    }

    FieldName field = {nullptr, nullptr};  // of what is being copied, for messages
    bool self_contained = false;           // nothing in the originals points at anything else in them
    const Purpose purpose;
    // How many container keys enclose the value that is being copied.
    size_t key_depth = 0;
    std::vector<RangeLoop> loops;
    std::vector<MachineWithRegions> machines_with_regions;  // each after the machine that holds it
    const void* const* saved_elements = nullptr;            // each loop's `copied_element` in the snapshot

private:
    struct Element : Extent {
        Element(RangeLoop& its_loop) : Extent(its_loop.element), loop(&its_loop) {}
        RangeLoop* loop;
    };
    struct Opaque {
        const void* original;
        const void* copy;
        size_t bytes;
        FieldName field;
    };
    struct HiddenArray : Extent {
        HiddenArray(Extent elements, FieldName its_field) : Extent(elements), field(its_field) {}
        FieldName field;
    };

    template <class T>
    [[noreturn]] static void RefuseNode(const Node<T>& node) {
        RefuseWith(Cause::CannotClone,
                   "cannot clone " + (OriginOf(node).name + (": " + WhyNotOptedIn(node, "Cloneable"))));
    }

    void FindHiddenArrays() {
        for (const Opaque& each : opaque_) {
            ForEachOwnedArray(each.original, each.copy, each.bytes,
                              [&](Extent elements) { hidden_.emplace_back(elements, each.field); });
        }
        std::sort(hidden_.begin(), hidden_.end(), [](const Extent& a, const Extent& b) { return a.end < b.end; });
        std::sort(array_ends_.begin(), array_ends_.end());
    }

    RangeLoop* LoopAt(const void* address) {
        const auto found = FindExtent(elements_.begin(), elements_.end(), address);
        return found != elements_.end() ? found->loop : nullptr;
    }

    // Positions every copied loop. A loop over the element of another loop is positioned after that other loop.
    MOVENEXT_DETAIL_NOINLINE void SeekAll() {
        std::vector<Element> all(loops.begin(), loops.end());
        std::sort(all.begin(), all.end(), [](const Element& a, const Element& b) {
            return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
        });
        for (const Element& each : all) {
            if (each.begin != each.end && (elements_.empty() || each.begin >= elements_.back().end))
                elements_.push_back(each);
        }

        std::vector<RangeLoop*> waiting;
        for (RangeLoop& first : loops) {
            for (RangeLoop* loop = &first; loop != nullptr && !Exchange(loop->reached, true);
                 loop = LoopAt(loop->source)) {
                waiting.push_back(loop);
            }
            for (; !waiting.empty(); waiting.pop_back()) {
                RangeLoop& loop = *waiting.back();
                void* const moved = CopyOf(loop.source, loop.source_size);
                if (moved == nullptr) RequireOutside({Rule::Redirect, loop.source, nullptr, loop.field, 0});
                loop.copied_element = loop.seek(loop, moved, purpose);
            }
        }
    }

    AddressMap blocks_;
    std::vector<Link> links_;
    std::vector<Element> elements_;                         // in order, without those that lie inside another
    std::vector<std::pair<uintptr_t, size_t>> array_ends_;  // each with the size of an element
    std::vector<Opaque> opaque_;
    std::vector<HiddenArray> hidden_;
    bool searched_ = false;
    const void* last_descriptor_ = nullptr;
    const void* last_functions_ = nullptr;
};

}  // namespace detail
}  // namespace movenext

#endif
