// Copier<T>: how each kind of value is copied. First() gives the copy its first value, and Complete() does the rest
// in place, once the copy has its address.
#ifndef MOVENEXT_CLONE_COPIER_HPP
#define MOVENEXT_CLONE_COPIER_HPP

#include <movenext/clone/cloner.hpp>
#include <movenext/reflect/builders.hpp>
#include <movenext/regions/walk.hpp>
#include <movenext/sequences/enumerable.hpp>

namespace movenext {
namespace detail {

// Why a coroutine may not keep a value. A listed member may be anything that can be copied.
enum CopyFlaw : int { kNoFlaw, kMoveOnly, kClosure, kIterator, kOperation, kTupleOfReferences };

constexpr int FirstCopyFlaw() { return kNoFlaw; }
template <class... Rest>
constexpr int FirstCopyFlaw(int first, Rest... rest) {
    return first != kNoFlaw ? first : FirstCopyFlaw(rest...);
}

template <class T, bool ByConstructor, int Flaw = kNoFlaw, bool Value = true>
struct CopierBase {
    static constexpr bool kByConstructor = ByConstructor;  // otherwise First() gives a default-constructed value
    static constexpr bool kPlain = false;                  // its bytes are all there is to copy
    static constexpr bool kValue = Value;                  // copying and destroying it has no effect on the game
    enum : int { kFlaw = Flaw };

    template <class Same = T, Require<ByConstructor && is_same<Same, T>::value> = 0>
    MOVENEXT_DETAIL_INLINE static const Same& First(T& original) {
        return original;
    }
    template <class Same = T, Require<!ByConstructor && is_same<Same, T>::value> = 0>
    static Same First(T& /*original*/) {
        return Same();
    }
};

// The first parameter of any to_json, without the library that defines it.
struct AnyJson {
    template <class Json>
    operator Json&() const;
};
template <class T>
using ToJsonFunction = decltype(to_json(declval<AnyJson&>(), declval<const T&>()));

template <class T>
using OfThisLibrary = decltype(Access::Inside(declval<T&>()));

// Argument-dependent lookup finds this only for a type of the standard library, or a template instantiated with such a
// type.
template <class T>
using OfStandardLibrary = decltype(addressof(declval<T&>()));

// A type whose parts are not known.
template <class T, class = void>
struct Copier : CopierBase<T, is_copy_constructible<T>::value,
                           !is_copy_constructible<T>::value   ? kMoveOnly
                           : IsClosure<T>::value              ? kClosure
                           : Has<IteratorCategory, T>::value  ? kIterator
                           : Has<SharedWithThreads, T>::value ? kOperation
                                                              : kNoFlaw,
                           is_trivially_destructible<T>::value || Has<ToJsonFunction, T>::value ||
                               Has<OfThisLibrary, T>::value || Has<OfStandardLibrary, T>::value> {
    static constexpr bool kPlain = is_copy_constructible<T>::value && std::is_trivially_copyable<T>::value;

    MOVENEXT_DETAIL_INLINE static void Complete(T& copy, T& original, Cloner& cloner) {
        if (is_base_of<OwnerBase, ClassOrInt<T>>::value)
            cloner.RefuseHere(
                "an owner cannot be in a container or a smart pointer: use Scheduler::Create and a WeakRef");
        if (!is_copy_constructible<T>::value) cloner.RefuseHere("its type is move-only, and has no Members(keep)");
        if (!kPlain && sizeof(T) >= sizeof(std::vector<char>) && !Has<OfThisLibrary, T>::value)
            cloner.NoteOpaque(RawAddressOf(original), RawAddressOf(copy), sizeof(T));
    }
};

template <class T>
MOVENEXT_DETAIL_INLINE void CompleteCopy(T& copy, T& original, Cloner& cloner) {
    Copier<Bare<T>>::Complete(Unconst(copy), Unconst(original), cloner);
}

template <class T>
struct Copier<T*, typename enable_if<!std::is_function<T>::value>::type> : CopierBase<T*, true> {
    MOVENEXT_DETAIL_INLINE static void Complete(T*& copy, T*& /*original*/, Cloner& cloner) {
        cloner.Follow(RawAddressOf(copy), SizeIfKnown<If<std::is_void<T>::value, char, T>>(Rank<1>()));
    }
};

// One pointer, which names a whole object.
template <class Reference>
struct ReferenceCopier : CopierBase<Reference, true> {
    static_assert(sizeof(Reference) == sizeof(void*), "");

    MOVENEXT_DETAIL_INLINE static void Complete(Reference& copy, Reference& /*original*/, Cloner& cloner) {
        cloner.Follow(RawAddressOf(copy));
    }
};
template <class T>
struct Copier<T, typename enable_if<IsInstanceOfAny<T, RefField, ThisField, std::reference_wrapper>::value>::type>
    : ReferenceCopier<T> {};
template <class Source>
struct Copier<OwnedOrBorrowed<Source&>> : ReferenceCopier<OwnedOrBorrowed<Source&>> {};

template <class T>
void CloneOwned(OwnedNode<T>& copy, OwnedNode<T>& original, Cloner& cloner) {
    const Cloner::FieldName outer = cloner.field;
    copy = !original.IsEmpty() ? OwnedNode<T>(cloner.Clone(original.Get())) : OwnedNode<T>();
    cloner.field = outer;
}

template <class T>
struct Copier<Enumerator<T>> : CopierBase<Enumerator<T>, false> {
    static void Complete(Enumerator<T>& copy, Enumerator<T>& original, Cloner& cloner) {
        CloneOwned(Access::Inside(copy), Access::Inside(original), cloner);
    }
};

// An Enumerable's machine never starts, but may refer to what is being copied.
template <class T>
struct Copier<Enumerable<T>> : CopierBase<Enumerable<T>, true> {
    static void Complete(Enumerable<T>& copy, Enumerable<T>& original, Cloner& cloner) {
        if (original) CloneOwned(Access::Inside(copy), Access::Inside(original), cloner);
    }
};

// The source that a CO_FOREACH or CO_YIELD_FROM owns.
template <class Source>
struct Copier<OwnedOrBorrowed<Source>> {
    using Owned = OwnedOrBorrowed<Source>;
    using Inner = Copier<decltype(Owned::source)>;

    static constexpr bool kValue = true;
    enum : int { kFlaw = Inner::kFlaw };

    static Owned First(Owned& original) { return Owned(Inner::First(original.source), Rank<0>()); }
    static void Complete(Owned& copy, Owned& original, Cloner& cloner) {
        Inner::Complete(copy.source, original.source, cloner);
    }
};

// Calls `build` with the arguments of a constructor that gives a copy its first value. False if there are none.
template <class T, class Build, Require<Copier<T>::kByConstructor> = 0>
bool BuildCopy(T& original, Build build, Rank<2> /*copied*/) {
    return build(static_cast<const T&>(original)), true;
}
template <class T, class Build, Require<is_default_constructible<T>::value> = 0>
bool BuildCopy(T& /*original*/, Build build, Rank<1> /*empty*/) {
    return build(), true;
}
template <class T, class Build>
bool BuildCopy(T& /*original*/, Build /*build*/, Rank<0> /*neither*/) {
    return false;
}

template <class T, class Build>
void RequireCopyBuilt(T& original, Build build, const Cloner& cloner) {
    if (!BuildCopy(Unconst(original), build, Rank<2>()))
        cloner.RefuseHere("it holds a type that has neither a copy constructor nor a default one");
}

template <class T>
struct Copier<Slot<T>> {
    static constexpr bool kValue = Copier<Bare<T>>::kValue;
    enum : int { kFlaw = Copier<Bare<T>>::kFlaw };

    static const Slot<T>& First(Slot<T>& original) { return original; }  // the copy of a slot is empty
    static void Complete(Slot<T>& copy, Slot<T>& original, Cloner& cloner) {
        if (!original.Full()) return;
        RequireCopyBuilt(original.Get(), BuildInSlot<T>{copy}, cloner);
        CompleteCopy(copy.Get(), original.Get(), cloner);
    }
};

}  // namespace detail
}  // namespace movenext

#endif
