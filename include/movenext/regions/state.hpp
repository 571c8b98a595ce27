// What a machine keeps for its regions. Each part takes room only in the machines whose bodies need it.
#ifndef MOVENEXT_REGIONS_STATE_HPP
#define MOVENEXT_REGIONS_STATE_HPP

#include <movenext/machine/driver.hpp>
#include <movenext/regions/handlers.hpp>

namespace movenext {
namespace detail {

struct ScopeFunctions {
    void (*destroy)(HeapScope* scope);
    FindExtension find;
    void (*visit_ties)(HeapScope* scope, TieVisitor& visitor);  // null unless it holds an enumerator
};

// The base of the state of a CO_USING or CO_FOREACH that has no slot. A machine lists them outermost first.
struct HeapScope {
    HeapScope* inner = nullptr;
#if !MOVENEXT_FREESTANDING
    const ScopeFunctions* functions = nullptr;
#endif
};

#if !MOVENEXT_FREESTANDING
inline void DestroyScopes(HeapScope* outermost) {
    if (outermost == nullptr) return;
    DestroyScopes(outermost->inner);
    outermost->functions->destroy(outermost);
}
#endif

// A machine with a CO_FOREACH has room for two nested loops over containers, which then allocate nothing. Firmware has
// no RAM to spare for that.
enum : size_t { kLoopRooms = MOVENEXT_FREESTANDING ? 0 : 2, kLoopRoomWords = 7 };

// C++ cannot jump past a declaration, so a region with a variable has a switch of its own. Each switch stores its
// inner region: the number of the region that is open directly inside it, or its own number if there is none.
// A HeapScope holds its own. The machine has an array for the rest: the body's, an outermost CO_SWITCH's, one that
// all CO_SWITCHes inside another share, and one for each slot.
enum : int { kInnerOfBody = 0, kInnerOfSwitch = 1, kInnerOfNestedSwitches = 2, kInnerOfSlots = 3 };

constexpr size_t InnerRegionCount(size_t marks, size_t slot_count) {
    return (marks & kHasSwitches) != 0 ? kInnerOfSlots + slot_count : ((marks & (kHasLoops | kHasUsing)) != 0 ? 1 : 0);
}

// Get() is null if `Count` is 0. `Tag` tells two bases of one type apart.
template <class Element, size_t Count, class Tag = void>
struct OptionalArray {
    MOVENEXT_DETAIL_INLINE Element* Get() { return elements; }
    Element elements[Count] = {};
};
template <class Element, class Tag>
struct OptionalArray<Element, 0, Tag> {
    MOVENEXT_DETAIL_INLINE Element* Get() { return nullptr; }
};

// Left uninitialised, since clearing it would cost more than the rest of a machine's construction.
template <size_t Words>
struct Rooms {
    MOVENEXT_DETAIL_INLINE Rooms() {}  // NOLINT(modernize-use-equals-default): that would allow it to be cleared
    MOVENEXT_DETAIL_INLINE void** Get() { return words; }
    void* words[Words];
};
template <>
struct Rooms<0> : OptionalArray<void*, 0> {};

template <size_t Marks>
using ScopeListOf = OptionalArray<HeapScope*, (Marks & (kHasLoops | kHasUsing)) != 0 ? 1 : 0>;
template <size_t Marks>
using RoomsOf = Rooms<(Marks & kHasLoops) != 0 ? kLoopRooms * kLoopRoomWords : 0>;
template <size_t Marks>
using OpenTryOf = OptionalArray<int16_t, (Marks & kHasTry) != 0 ? 1 : 0, struct OpenTryTag>;
template <size_t Marks>
using HandlersOf = OptionalArray<SuspendedHandlers, (Marks & kWaitsInHandler) != 0 ? 1 : 0>;
template <size_t Marks, size_t Slots>
using InnerRegionsOf = OptionalArray<int16_t, InnerRegionCount(Marks, Slots)>;

template <class Base, class T, size_t Marks, size_t Slots>
struct Frame<Base, T, Marks, Slots, true> : If<(Marks & kDelegates) != 0, Delegator<Base, T>, Base>,
                                            ScopeListOf<Marks>,
                                            RoomsOf<Marks>,
                                            HandlersOf<Marks>,
                                            OpenTryOf<Marks>,
                                            InnerRegionsOf<Marks, Slots> {
    // Each of these is null in a machine without that part.
    MOVENEXT_DETAIL_INLINE Node<T>** Chain() { return (Marks & kDelegates) != 0 ? &ChainAfter<T>(*this) : nullptr; }
    MOVENEXT_DETAIL_INLINE HeapScope** Scopes() { return ScopeListOf<Marks>::Get(); }
    MOVENEXT_DETAIL_INLINE void** LoopRooms() { return RoomsOf<Marks>::Get(); }
    MOVENEXT_DETAIL_INLINE SuspendedHandlers* Handlers() { return HandlersOf<Marks>::Get(); }
    MOVENEXT_DETAIL_INLINE int16_t* OpenTry() { return OpenTryOf<Marks>::Get(); }
    MOVENEXT_DETAIL_INLINE int16_t* InnerRegions() { return InnerRegionsOf<Marks, Slots>::Get(); }

    MOVENEXT_DETAIL_INLINE bool WaitsInHandler() { return (Marks & kWaitsInHandler) != 0 && Handlers()->suspended; }

    template <class OtherFrame>
    MOVENEXT_DETAIL_INLINE void CopyOpenRegionsFrom(const OtherFrame& other) {
        static_cast<OpenTryOf<Marks>&>(*this) = other;
        static_cast<InnerRegionsOf<Marks, Slots>&>(*this) = other;
    }

#if !MOVENEXT_FREESTANDING
    // Destroys the regions without entering the body, which then has none open. Slots go with the fields.
    void DropRegions() {
        if (Node<T>** const children = Chain()) DestroyStack(Exchange<Node<T>*>(*children, nullptr));
        if (HeapScope** const scopes = Scopes()) DestroyScopes(Exchange<HeapScope*>(*scopes, nullptr));
        if (SuspendedHandlers* const handlers = Handlers()) handlers->Clear();
        CopyOpenRegionsFrom(Closed());
    }

    MOVENEXT_DETAIL_INLINE bool ScopesHaveEnumerator() {
        const HeapScope* scope = Scopes() != nullptr ? *Scopes() : nullptr;
        while (scope != nullptr && scope->functions->visit_ties == nullptr) scope = scope->inner;
        return scope != nullptr;
    }
    void VisitScopes(TieVisitor& visitor) {
        for (HeapScope* scope = Scopes() != nullptr ? *Scopes() : nullptr; scope != nullptr; scope = scope->inner) {
            if (scope->functions->visit_ties != nullptr) scope->functions->visit_ties(scope, visitor);
        }
    }
    struct Closed : OpenTryOf<Marks>, InnerRegionsOf<Marks, Slots> {};
#else
    static constexpr bool ScopesHaveEnumerator() { return false; }
#endif
};

}  // namespace detail
}  // namespace movenext

#endif
