// The types of a lowered class's members, and the functions that its MoveNext() calls on them.
#ifndef MOVENEXT_LOWERED_MEMBERS_HPP
#define MOVENEXT_LOWERED_MEMBERS_HPP

#include <movenext/sequences/yield_from.hpp>

namespace movenext {
namespace detail {
namespace lowered {

using detail::Bare;
using detail::HashOf;
using detail::move;
using detail::Origin;
using detail::Slot;
using Field = FieldEntry;

// An exception that waits while a finally block runs: Catch(), RethrowIfPending().
using Thrown = PendingException;

// The fields of the names that C++ cannot keep in a plain member.

template <class T>
using Local = LocalField<T>;
template <class Pointer>
using This = ThisField<Unreferenced<decltype(*declval<Pointer>())>>;
template <class T>
using Ref = RefField<Unreferenced<T>>;
template <class Items>
using Array = ArrayField<Bare<Items>>;

template <class T>
Ref<T> Refer(T& target) {
    return {detail::AddressOf(target)};
}
template <class Items>
Array<Items> MoveArray(Items& items) {
    return Listed<Items>::Take(items);
}

// `current`, for a type whose copies are observable: an assigned value goes straight to the enumerator.
template <class T>
struct Current {
    Current() = default;
    Current(const Current&) = default;
    // NOLINTBEGIN(*-unconventional-assign-operator)
    void operator=(const volatile Current&) = delete;  // takes no temporary, so that `current = {}` means a T
    void operator=(const T& value) { output->Put(value); }
    void operator=(T&& value) { output->Put(static_cast<T&&>(value)); }
    // NOLINTEND(*-unconventional-assign-operator)

    detail::Current<T>* output = nullptr;
};

template <class T>
struct Current<T&> {
    void operator=(T& value) { output->Put(value); }  // NOLINT(*-unconventional-assign-operator)

    detail::Current<T&>* output = nullptr;
};

// The sequence that the engine is to run to its end before it calls MoveNext() again.
template <class T>
struct Inner {
    Node<T>* sequence = nullptr;
};

template <class... Each, class T, class Source>
void Delegate(Inner<T>& inner, Source&& source, bool literal = false) {
    inner.sequence = NewChild<T, Features<Each...>>(Evaluated(static_cast<Source&&>(source)), literal, &inner);
}
template <class... Each, class T, class Element, size_t N>
void Delegate(Inner<T>& inner, Element (&&list)[N]) {
    inner.sequence = NewChild<T, Features<Each...>>(MaybeEvaluated<Element[N]>(&list), false, &inner);
}

// The object of a using, and the state of a foreach.

template <class T>
At Room(Slot<T>& slot) {
    if (slot.Full()) Refuse(Cause::SlotInUse);
    return slot.Address();
}

// `Source` has a default for a braced list, whose type is not deduced.
template <class Declared, class Source = Declared>
void Walk(Slot<Foreach<Declared>>& slot, Source&& source, bool literal = false) {
    ::new (lowered::Room(slot)) Foreach<Declared>(static_cast<Source&&>(source), literal);
    slot.Filled();
}

// On the way back to a yield in a loop. If its container has changed, the error waits in `thrown` for that yield.
template <class T>
bool Resume(Slot<T>& slot, bool in_region, bool disposing, Thrown* thrown = nullptr) {
    MOVENEXT_DETAIL_TRY {
        const bool goes_on = !disposing && (thrown == nullptr || !thrown->Pending());
        if (goes_on && slot.Get().ElementMayBeGone() && !slot.Get().FollowChange(in_region))
            Refuse(Cause::CollectionChanged);
    } MOVENEXT_DETAIL_CATCH_ALL {
        thrown->Catch();
    }
    return true;
}

template <class T>
void Close(Slot<T>& slot) {
    Thrown(detail::Close(slot, {})).RethrowIfPending();
}

// A slot in the allocator's memory, for a type that has no name where the fields are declared.
template <class... Each>
struct AnySlot {
    AnySlot() = default;
    AnySlot(const AnySlot& /*unstarted*/) noexcept {}
    AnySlot& operator=(const AnySlot&) = delete;
    ~AnySlot() {
        if (scope != nullptr) destroy(scope);
    }

    HeapScope* scope = nullptr;
    void (*destroy)(HeapScope* scope) = nullptr;
};

template <class T, class... Each>
Slot<T>& SlotFor(AnySlot<Each...>& any) {
    if (any.scope == nullptr) any.scope = ScopeNode<T>::template Make<Features<Each...>, false>(nullptr);
    any.destroy = ScopeNode<T>::Destroy;
    return static_cast<ScopeNode<T>*>(any.scope)->slot;
}

// `resuming ? Unevaluated() : Evaluated(source)` has the source's type either way.
using detail::Evaluated;
using detail::Unevaluated;

template <class Source, class... Each>
Slot<Foreach<Source>>& Walk(AnySlot<Each...>& any, MaybeEvaluated<Source> source, bool literal = false) {
    Slot<Foreach<Source>>& slot = SlotFor<Foreach<Source>>(any);
    if (source.source != nullptr) lowered::Walk(slot, static_cast<Source&&>(*source.source), literal);
    return slot;
}

template <class Source, class... Each, class T = typename decay<Source>::type>
Slot<T>& Hold(AnySlot<Each...>& any, MaybeEvaluated<Source> value) {
    Slot<T>& slot = SlotFor<T>(any);
    if (value.source != nullptr) slot.Emplace(static_cast<Source&&>(*value.source));
    return slot;
}

}  // namespace lowered

#if !MOVENEXT_FREESTANDING
template <class... Each>
struct Ties<lowered::AnySlot<Each...>> {
    static constexpr bool kHasReference = false, kHasEnumerator = true;
    static void Visit(lowered::AnySlot<Each...>& any, TieVisitor& visitor) {
        if (any.scope != nullptr && any.scope->functions->visit_ties != nullptr)
            any.scope->functions->visit_ties(any.scope, visitor);
    }
};
#endif

// Defined by clone.hpp, and used only where that is included.
template <class T, class>
struct Copier;

template <class... Each, class Void>
struct Copier<lowered::AnySlot<Each...>, Void> {
    using Any = lowered::AnySlot<Each...>;

    enum : int { kFlaw = 0 };
    static constexpr bool kValue = true;

    static const Any& First(Any& original) { return original; }
    template <class TheCloner>
    static void Complete(Any& copy, Any& original, TheCloner& cloner) {
        copy.destroy = original.destroy;
        if (original.scope != nullptr) cloner.CloneScope(original.scope, copy.scope, nullptr);
    }
};

}  // namespace detail
}  // namespace movenext

#endif
