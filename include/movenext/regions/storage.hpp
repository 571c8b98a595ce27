// Where a region keeps the object of a CO_USING or the state of a CO_FOREACH, which outlasts yields but not its block.
#ifndef MOVENEXT_REGIONS_STORAGE_HPP
#define MOVENEXT_REGIONS_STORAGE_HPP

#include <movenext/regions/block.hpp>
#include <movenext/regions/sources.hpp>
#include <movenext/support/allocator.hpp>

namespace movenext {
namespace detail {

// Storage in a CO_SLOT, inside `Index` other regions with slots.
template <class T, int Index>
struct InSlot {
    using Type = T;

    MOVENEXT_DETAIL_INLINE static Slot<T>& Open(ResumeContext& context, const Level& outer, Level& own, Slot<T>& slot) {
        if (MOVENEXT_DETAIL_UNLIKELY(context.entering == slot.Full())) {
            Refuse(context.entering ? Cause::SlotInUse : Cause::BadSave);  // only a forged save leaves it empty
        }
        own.inner_region = context.inner_region + kInnerOfSlots + Index;
        own.next_scope = outer.next_scope;
        return slot;
    }
    MOVENEXT_DETAIL_INLINE static void Release(const Level& /*outer*/, Slot<T>& slot) { slot.Clear(); }
};

template <int Index, class T>
InSlot<T, Index> StorageIn(Slot<T>& slot);

template <class T>
struct ScopeNode : HeapScope {
    using Stored = Slot<T>;

    // Built in `room` if `InRoom`, and otherwise allocated. Only a trivial object is given a room.
    template <class TheFeatures, bool InRoom>
    MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_INLINE static ScopeNode* Make(void* room) {
        ScopeNode* scope = InRoom ? ::new (At{room}) ScopeNode : Allocate();
#if !MOVENEXT_FREESTANDING
        static const ScopeFunctions table = {InRoom ? Forget : Destroy, TheFeatures::template FindForScope<ScopeNode>,
                                             Ties<Stored>::kHasEnumerator ? VisitTies : nullptr};
        scope->functions = &table;
#endif
        return scope;
    }

    // Out of line, since a body has a copy of its clean-up on each way out.
    MOVENEXT_DETAIL_NOINLINE static ScopeNode* Allocate() { return NotNull(New<ScopeNode>()); }
    MOVENEXT_DETAIL_NOINLINE static void Destroy(HeapScope* scope) noexcept { Delete(static_cast<ScopeNode*>(scope)); }
    static void Forget(HeapScope* /*scope*/) {}
    static void VisitTies(HeapScope* scope, TieVisitor& visitor) {
        Ties<Stored>::Visit(static_cast<ScopeNode*>(scope)->slot, visitor);
    }

    struct : Stored {  // derived, so that the number lies in the slot's padding
        int16_t inner_region;
    } slot;
};

// Storage in the machine's list of scopes. Regions are entered outermost first, so each finds its scope at the next
// link. `Room` is an index into the machine's LoopRooms(), or -1 to allocate.
template <class T, class TheFeatures, int Room = -1>
struct InScope {
    using Type = T;

    template <class AnyMark>
    MOVENEXT_DETAIL_INLINE static Slot<T>& Open(ResumeContext& context, const Level& outer, Level& own,
                                                AnyMark& /*in_place_of_a_slot*/) {
        void* const room =
            Room >= 0 ? static_cast<void*>(context.loop_rooms + Room * ptrdiff_t{kLoopRoomWords}) : nullptr;
        if (context.entering) *outer.next_scope = ScopeNode<T>::template Make<TheFeatures, (Room >= 0)>(room);
        auto* const scope =
            Room >= 0 ? static_cast<ScopeNode<T>*>(room) : static_cast<ScopeNode<T>*>(*outer.next_scope);
        own.inner_region = &scope->slot.inner_region;
        own.next_scope = &scope->inner;
        return scope->slot;
    }
    MOVENEXT_DETAIL_INLINE static void Release(const Level& outer, Slot<T>& /*slot*/) {
        auto* const scope = Exchange<HeapScope*>(*outer.next_scope, nullptr);
        if (Room < 0) ScopeNode<T>::Destroy(scope);
    }
};

// Disposes the object if it is an enumerator, and destroys it. Returns what either throws, or else `earlier`.
template <class T>
PendingException::Bytes Close(Slot<T>& slot, PendingException::Bytes earlier) noexcept {
    PendingException failure(earlier);
    MOVENEXT_DETAIL_TRY {
        if (slot.Full()) DisposeIfAble(slot.Get(), Rank<1>());
    } MOVENEXT_DETAIL_CATCH_ALL {
        failure.Catch();
    }
    MOVENEXT_DETAIL_TRY {
        slot.Clear();
    } MOVENEXT_DETAIL_CATCH_ALL {
        failure.Catch();
    }
    return failure.Take();
}

// Close() for a body. An object whose end cannot throw is just destroyed with its storage.
template <class T, Require<!Has<Disposal, T>::value && noexcept(declval<T&>().~T())> = 0>
MOVENEXT_DETAIL_INLINE void CloseInBody(Slot<T>& /*slot*/, ResumeContext& /*context*/, Rank<1> /*rank*/) {}
template <class T>
MOVENEXT_DETAIL_INLINE void CloseInBody(Slot<T>& slot, ResumeContext& context, Rank<0> /*rank*/) {
    context.failure.bytes = detail::Close(slot, context.failure.bytes);
    if (MOVENEXT_DETAIL_UNLIKELY(context.failure.Pending())) context.part |= kCleanUpThrew;
}

template <class Walk>
MOVENEXT_DETAIL_INLINE auto BeforeYield(Walk& walk, Rank<1> /*rank*/) -> decltype(walk.NoteChangeByTheBody()) {
    walk.NoteChangeByTheBody();
}
template <class Object>
MOVENEXT_DETAIL_INLINE void BeforeYield(Object& /*object*/, Rank<0> /*rank*/) {}

// Closes the object when its block is left for good. A destructor cannot throw, so an exception waits in the context
// for the next check of its `part`.
template <class Storage>
class RegionGuard : public RegionLevel {
public:
    using Type = typename Storage::Type;

    template <class Place>
    MOVENEXT_DETAIL_INLINE RegionGuard(ResumeContext& context, const Level& outer, int outer_number, int number,
                                       Place& place)
        : RegionLevel(context, outer, outer_number, number), slot(Storage::Open(context, outer, *this, place)) {
        if (context.entering) NoteEntered();
    }
    RegionGuard(const RegionGuard&) = delete;
    RegionGuard& operator=(const RegionGuard&) = delete;

    // A call out of line, even on an exception's path, would keep the context out of registers.
    MOVENEXT_DETAIL_INLINE_CLEAN_UP ~RegionGuard() {
        if (context_.exit == Exit::Yield) detail::BeforeYield(slot.Get(), Rank<1>());
        if (!NoteLeft()) return;
        detail::CloseInBody(slot, context_, Rank<1>());
        Storage::Release(outer_, slot);
    }

    Slot<Type>& slot;
};

}  // namespace detail
}  // namespace movenext

// Tells the features that ask which slot a region uses. It makes no code.
// clang-format off
#define MOVENEXT_DETAIL_NOTE_SLOT(number, slot) \
    MoveNextSites::Note( \
        static_cast< ::movenext::detail::SlotSite<MoveNextFields, number, ::movenext::detail::HashOf(#slot)>*>(nullptr))
// The same for a region's variable. The first declares a class.
#define MOVENEXT_DETAIL_REGION_NAME(name) struct MoveNextName { static const char* Get() { return #name; } }
#define MOVENEXT_DETAIL_NOTE_REGION(number, guard) \
    MoveNextSites::Note( \
        static_cast< ::movenext::detail::RegionSite<MoveNextFields, number, decltype(guard), MoveNextName>*>(nullptr))
// clang-format on

#endif
