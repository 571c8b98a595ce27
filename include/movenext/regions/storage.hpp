// Where a region keeps the object of a CO_USING or the state of a CO_FOREACH, which outlasts yields but not its block.
#ifndef MOVENEXT_REGIONS_STORAGE_HPP
#define MOVENEXT_REGIONS_STORAGE_HPP

#include <movenext/regions/block.hpp>
#include <movenext/regions/sources.hpp>
#include <movenext/support/allocator.hpp>

namespace movenext {
namespace detail {

// In a CO_SLOT of the machine.
template <class T>
class SlotStorage {
public:
    using Type = T;

    MOVENEXT_DETAIL_INLINE SlotStorage(ResumeContext& context, Slot<T>& slot, int slots_around)
        : slot_(slot), inner_region_(context.inner_regions + kInnerOfSlots + slots_around) {
        if (MOVENEXT_DETAIL_UNLIKELY(context.resuming != slot.Full())) {
            Refuse(context.resuming ? Cause::BadSave : Cause::SlotInUse);  // only a forged save leaves it empty
        }
    }
    MOVENEXT_DETAIL_INLINE Slot<T>& GetSlot() const { return slot_; }
    MOVENEXT_DETAIL_INLINE int16_t* InnerRegion() const { return inner_region_; }
    MOVENEXT_DETAIL_INLINE void Release(ResumeContext& /*context*/) const {}

private:
    Slot<T>& slot_;
    int16_t* inner_region_;
};

template <class T>
MOVENEXT_DETAIL_INLINE SlotStorage<T> StorageIn(ResumeContext& context, Slot<T>& slot, int slots_around) {
    return {context, slot, slots_around};
}

template <class T>
struct ScopeNode : HeapScope {
    using Stored = Slot<T>;

    // In `room` if it is Inline, and otherwise in the allocator's memory. Only a trivial one is Inline.
    template <class TheFeatures, bool Inline>
    MOVENEXT_DETAIL_PER_MODULE static ScopeNode* Make(void* room) {
        ScopeNode* scope = Inline ? ::new (At{room}) ScopeNode : NotNull(New<ScopeNode>());
#if !MOVENEXT_FREESTANDING
        static const ScopeFunctions table = {Destroy<Inline>, TheFeatures::template FindForScope<ScopeNode>};
        scope->functions = &table;
#endif
        return scope;
    }
    template <bool Inline>
    static void Destroy(HeapScope* scope) {
        if (!Inline) Delete(static_cast<ScopeNode*>(scope));
    }

    struct : Stored {  // derived, so that the number lies in the slot's padding
        int16_t inner_region;
    } slot;
};

// In the machine's list of scopes. Regions are entered outermost first, so each finds its own at the next link.
// `Room` is its place in the machine's own room, or -1 for one that is allocated.
template <class T, class TheFeatures, int Room = -1>
class ScopeStorage {
public:
    using Type = T;

    MOVENEXT_DETAIL_INLINE explicit ScopeStorage(ResumeContext& context) : link_(context.scopes) {
        void* const room = kInline ? context.loop_rooms + Room * ptrdiff_t{kLoopRoomWords} : nullptr;
        if (!context.resuming) *link_ = ScopeNode<T>::template Make<TheFeatures, kInline>(room);
        scope_ = kInline ? static_cast<ScopeNode<T>*>(room) : static_cast<ScopeNode<T>*>(*link_);
        context.scopes = &scope_->inner;
    }
    MOVENEXT_DETAIL_INLINE Slot<T>& GetSlot() const { return scope_->slot; }
    MOVENEXT_DETAIL_INLINE int16_t* InnerRegion() const { return &scope_->slot.inner_region; }
    MOVENEXT_DETAIL_INLINE void Release(ResumeContext& context) const {
        context.scopes = link_;
        *link_ = nullptr;
        ScopeNode<T>::template Destroy<kInline>(scope_);
    }

private:
    static constexpr bool kInline = Room >= 0;

    HeapScope** link_;
    ScopeNode<T>* scope_;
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

// The same in a body, which needs no handler for the usual object that cannot throw.
template <class T, Require<!Has<Disposal, T>::value && noexcept(declval<T&>().~T())> = 0>
MOVENEXT_DETAIL_INLINE void CloseInBody(Slot<T>& slot, ResumeContext& /*context*/, Rank<1> /*rank*/) {
    slot.Clear();
}
template <class T>
MOVENEXT_DETAIL_INLINE void CloseInBody(Slot<T>& slot, ResumeContext& context, Rank<0> /*rank*/) {
    context.failure.bytes = detail::Close(slot, context.failure.bytes);
}

// Closes the object when its block is left for good. A destructor cannot throw, so an exception waits in the context
// for the next Check().
template <class Storage>
class RegionGuard {
public:
    using Type = typename Storage::Type;

    MOVENEXT_DETAIL_INLINE RegionGuard(ResumeContext& context, int outer_number, int number, Storage storage)
        : context_(context),
          storage_(storage),
          level_(context, number, storage.InnerRegion()),
          outer_number_(outer_number),
          number_(number) {}
    RegionGuard(const RegionGuard&) = delete;
    RegionGuard& operator=(const RegionGuard&) = delete;

    MOVENEXT_DETAIL_INLINE_CLEAN_UP ~RegionGuard() {
        if (Level::StaysOpen(context_, number_)) return;
        detail::CloseInBody(storage_.GetSlot(), context_, Rank<1>());
        storage_.Release(context_);
        level_.Close(context_, outer_number_);
    }

    MOVENEXT_DETAIL_INLINE Slot<Type>& GetSlot() const { return storage_.GetSlot(); }

protected:
    ResumeContext& context_;

private:
    Storage storage_;
    Level level_;
    int outer_number_;
    int number_;
};

}  // namespace detail
}  // namespace movenext

// Tells the features that ask which slot a region uses. It makes no code.
// clang-format off
#define MOVENEXT_DETAIL_NOTE_SLOT(number, slot) \
    MoveNextSites::Note( \
        static_cast< ::movenext::detail::SlotSite<MoveNextFields, number, ::movenext::detail::HashOf(#slot)>*>(nullptr))
// clang-format on

#endif
