// Cloning a CO_FOREACH that is suspended in the middle of its loop.
#ifndef MOVENEXT_CLONE_WALKS_HPP
#define MOVENEXT_CLONE_WALKS_HPP

#include <movenext/clone/members.hpp>

namespace movenext {
namespace detail {

template <class Source>
Source& FirstSource(OwnedOrBorrowed<Source&>& kept) {
    return kept.Get();
}
template <class Source, Require<!is_reference<Source>::value> = 0>
auto FirstSource(OwnedOrBorrowed<Source>& kept) -> decltype(Copier<decltype(kept.source)>::First(kept.source)) {
    return Copier<decltype(kept.source)>::First(kept.source);
}

template <class Element>
void CompleteElementCache(ElementCache<Element>& copy, ElementCache<Element>& original, Cloner& cloner) {
    CompleteCopy(copy.element, original.element, cloner);
}
template <class Element>
void CompleteElementCache(ElementCache<Element&>& /*copy*/, ElementCache<Element&>& /*original*/, Cloner& /*cloner*/) {}

// Two loops cannot share one enumerator, so a borrowed enumerator must be among what is copied.
template <class Pass>
void CompletePass(EnumeratorWalk<Pass>& copy, EnumeratorWalk<Pass>& original, Cloner& cloner) {
    static_assert(is_same<Bare<decltype(detail::Pointee(declval<Pass&>(), Rank<1>()))>, Bare<Pass>>::value,
                  "a Cloneable coroutine cannot walk an enumerator through a pointer: both copies would step it");
    CompleteCopy(copy.kept, original.kept, cloner);
    CompleteElementCache(copy, original, cloner);
    if (is_reference<Pass>::value) cloner.AddLink(Cloner::Rule::EnumeratorCopied, RawAddressOf(original.kept.Get()));
}

template <class Source, class Pass>
void CloneWalk(Slot<Foreach<Source>>& copy, EnumeratorWalk<Pass>& original, Cloner& cloner) {
    copy.Emplace(FromParts(), FirstSource(original.kept));
    CompletePass(copy.Get(), original, cloner);
}

// A hand-written enumerator holds a pointer to its collection that cannot be redirected, so the collection must not be
// among what is copied.
template <class Source>
void CloneWalk(Slot<Foreach<Source>>& copy, CollectionWalk<Source>& original, Cloner& cloner) {
    OwnedOrBorrowed<Source>& collection = original;
    copy.Emplace(FromParts(), FirstSource(collection), FirstSource(original.kept));
    CompleteCopy<OwnedOrBorrowed<Source>>(copy.Get(), collection, cloner);
    CompletePass(copy.Get(), original, cloner);
    if (IsInstance<EnumeratorOf<Source>, Enumerator>::value) return;
    cloner.AddLink(Cloner::Rule::CollectionNotCopied, RawAddressOf(collection.Get()));
}

template <class Walk, Require<is_lvalue_reference<decltype(declval<Walk&>().Read())>::value> = 0>
void* ElementAddress(Walk& walk, Rank<1> /*by_reference*/) {
    return RawAddressOf(walk.Read());
}
template <class Walk>
void* ElementAddress(Walk& /*walk*/, Rank<0> /*by_value*/) {
    return nullptr;
}

// The copy's `steps` becomes its true position, so that a restore needs no iterator of the snapshot's.
template <class Walk>
void* SeekInCopy(const Cloner::RangeLoop& loop, void* moved, Cloner::Purpose purpose) {
    auto& copy = *static_cast<Walk*>(loop.copy);
    auto& original = *static_cast<Walk*>(loop.original);
    using Source = Unreferenced<decltype(copy.kept.Get())>;
    if (moved == nullptr && purpose == Cloner::Purpose::Clone) return nullptr;
    if (Has<Hasher, Bare<Source>>::value) {
        Cloner::RefuseAt(loop.field, "it walks an unordered container, whose copy may have another order");
    }
    const bool restoring = purpose == Cloner::Purpose::Restore;
    if (!copy.SeekToPositionOf(original, moved != nullptr ? *static_cast<Source*>(moved) : original.kept.Get(),
                               restoring)) {
        RefuseWith(Cause::CannotRestore, "cannot restore " + std::string(loop.field.origin().name) +
                                             ": what it walks is shorter than it was; put your own objects back first");
    }
    return ElementAddress(copy, Rank<1>());
}

template <class Iterator>
using SinglePass = Require<!is_base_of<std::forward_iterator_tag, IteratorCategory<Iterator>>::value>;

// A RangeWalk, a VectorWalk or a ContainerWalk.
template <class Source, class Walk, class = decltype(&Walk::SeekToPositionOf)>
void CloneWalk(Slot<Foreach<Source>>& slot, Walk& original, Cloner& cloner) {
    static_assert(!Has<SinglePass, IteratorOf<Source>>::value,
                  "a Cloneable coroutine cannot walk a range that can be read only once");
    slot.Emplace(FromParts(), FirstSource(original.kept), original);
    Walk& copy = slot.Get();
    CompleteCopy(copy.kept, original.kept, cloner);
    CompleteElementCache(copy, original, cloner);

    const void* const source = RawAddressOf(original.kept.Get());
    const void* const element = cloner.purpose == Cloner::Purpose::Restore ? cloner.saved_elements[cloner.loops.size()]
                                                                           : ElementAddress(original, Rank<1>());
    const bool apart = element != nullptr && !ExtentOf(source, sizeof(Source)).Holds(element);
    cloner.loops.push_back({SeekInCopy<Walk>, source, sizeof(Source), &copy, &original, cloner.field,
                            ExtentOf(element, apart ? sizeof(decltype(original.Read())) : 0), nullptr, false});
}

template <class Source>
struct Copier<Slot<Foreach<Source>>> {
    using Walk = Slot<Foreach<Source>>;
    using Owned = If<is_reference<Source>::value || IsEnumerable<Bare<Source>>::value, int, Bare<Source>>;

    static constexpr bool kValue = true;
    enum : int { kFlaw = Copier<Owned>::kFlaw };

    static const Walk& First(Walk& original) { return original; }
    static void Complete(Walk& copy, Walk& original, Cloner& cloner) {
        if (original.Full()) CloneWalk(copy, static_cast<typename WalkChoice<Source>::Type&>(original.Get()), cloner);
    }
};

}  // namespace detail
}  // namespace movenext

#endif
