// Copying the values that have parts, which may point or be pointed at: structs, containers, tuples and smart pointers.
#ifndef MOVENEXT_CLONE_COMPOSITES_HPP
#define MOVENEXT_CLONE_COMPOSITES_HPP

#include <movenext/clone/copier.hpp>

namespace movenext {
namespace detail {

// Completes each part of a copy that has the same parts as its original.
struct CompleteParts {
    template <class Key, class Part>
    void operator()(Key /*key*/, Part& original, Part* copy) const {
        if (copy == nullptr) cloner.RefuseHere("a Members() in it lists something outside its own object");
        if (!mapped && !whole.Holds(RawAddressOf(original)))
            cloner.Map(RawAddressOf(original), sizeof(Part), RawAddressOf(*copy));  // NOLINT(bugprone-sizeof-*)
        cloner.key_depth += std::is_const<Part>::value ? 1 : 0;
        CompleteCopy(*copy, original, cloner);
        cloner.key_depth -= std::is_const<Part>::value ? 1 : 0;
    }

    template <class T>
    static void Of(T& copy, T& original, Cloner& cloner, bool mapped = false) {
        CompleteParts visit = {cloner, ExtentOf(RawAddressOf(original), sizeof(T)), mapped};
        ValueParts<T>::Each(original, AddressOf(copy), visit);
    }

    Cloner& cloner;
    Extent whole;
    bool mapped;
};

// Gives their first values to the parts of an object that could not be copied whole.
struct AssignParts {
    template <class Key, class Part>
    void operator()(Key /*key*/, Part& original, Part* copy) {
        if (copy != nullptr) Assign(Unconst(*copy), Unconst(original), Rank<2>());
    }

private:
    template <class T, Require<ValueParts<T>::kInPlace && Copier<T>::kByConstructor> = 0>
    void Assign(T& copy, T& original, Rank<2> /*by_parts*/) {
        ValueParts<T>::Each(original, AddressOf(copy), *this);
    }
    template <class T, Require<Copier<T>::kByConstructor> = 0>
    static void Assign(T& copy, T& original, Rank<1> /*whole*/) {
        copy = original;
    }
    template <class T>
    static void Assign(T& /*copy*/, T& /*original*/, Rank<0> /*Complete() fills it*/) {}
};

// For a type with a fixed set of parts.
template <class T, bool ByConstructor, int Flaw = kNoFlaw, bool Value = true>
struct FixedCopier : CopierBase<T, ByConstructor, Flaw, Value> {
    static void Complete(T& copy, T& original, Cloner& cloner) {
        Assign(copy, original, BoolConstant<ByConstructor>());
        CompleteParts::Of(copy, original, cloner);
    }

private:
    static void Assign(T& /*copy*/, T& /*original*/, true_type /*by_constructor*/) {}
    static void Assign(T& copy, T& original, false_type /*by_constructor*/) {
        AssignParts assign;
        ValueParts<T>::Each(original, AddressOf(copy), assign);
    }
};

template <class T, class... Part>
using CopierOfParts =
    FixedCopier<T, All<Copier<Bare<Part>>::kByConstructor...>::value,
                !All<!is_reference<Part>::value...>::value ? int{kTupleOfReferences}
                                                           : FirstCopyFlaw(int{Copier<Bare<Part>>::kFlaw}...),
                All<Copier<Bare<Part>>::kValue...>::value>;

template <class T>
struct Copier<T, typename enable_if<ListsMembers<T>::value>::type> : FixedCopier<T, is_copy_constructible<T>::value> {
    static void Complete(T& copy, T& original, Cloner& cloner) {
        FixedCopier<T, Copier::kByConstructor>::Complete(copy, original, cloner);
        if (Copier::kByConstructor && alignof(T) >= alignof(void*))
            RedirectSelfPointers(RawAddressOf(copy), RawAddressOf(original), sizeof(T));
    }
};

template <class T>
struct Copier<T, typename enable_if<Has<ArrayElement, T>::value>::type> : CopierOfParts<T, ArrayElement<T>> {
    static constexpr bool kPlain = Copier<Bare<ArrayElement<T>>>::kPlain;

    MOVENEXT_DETAIL_INLINE static void Complete(T& copy, T& original, Cloner& cloner) {
        if (!kPlain) CopierOfParts<T, ArrayElement<T>>::Complete(copy, original, cloner);
    }
};

template <class First, class Second>
struct Copier<std::pair<First, Second>> : CopierOfParts<std::pair<First, Second>, First, Second> {};
template <class... Part>
struct Copier<std::tuple<Part...>> : CopierOfParts<std::tuple<Part...>, Part...> {};
template <class T>
struct Copier<T, typename enable_if<IsAdapter<T>::value>::type> : CopierOfParts<T, typename T::container_type> {};

// A container's elements lie outside it, but belong to it. A view's copy has the very same elements.
template <class T, class Element = Bare<decltype(*declval<T&>().begin())>, class Inner = Copier<Element>,
          bool ByConstructor = is_copy_constructible<T>::value && (Inner::kByConstructor || !IsStdContainer<T>::value)>
struct ContainerCopier
    : CopierBase<T, ByConstructor, ByConstructor || IsStdContainer<T>::value ? int{Inner::kFlaw} : int{kMoveOnly},
                 Inner::kValue> {
    static void Complete(T& copy, T& original, Cloner& cloner) {
        Refill(copy, original, cloner, BoolConstant<ByConstructor>(), IsStdContainer<T>());
        if ((cloner.self_contained && Inner::kPlain) || original.begin() == original.end()) return;
        void* const first = RawAddressOf(*original.begin());
        if (first == RawAddressOf(*copy.begin())) return cloner.AddLink(Cloner::Rule::NotCopied, first);
        const bool contiguous = Has<ContiguousData, T>::value;
        if (contiguous && !ExtentOf(RawAddressOf(original), sizeof(T)).Holds(first))
            cloner.MapArray(first, original.size(), sizeof(Element),
                            RawAddressOf(*copy.begin()));  // NOLINT(*-sizeof-*)
        if (!contiguous || !Inner::kPlain) CompleteParts::Of(copy, original, cloner, contiguous);
    }

private:
    template <class IsStd>
    static void Refill(T& /*copy*/, T& /*original*/, Cloner& /*cloner*/, true_type /*by_constructor*/, IsStd /*std*/) {}
    static void Refill(T& /*copy*/, T& /*original*/, Cloner& cloner, false_type /*by_constructor*/,
                       false_type /*std*/) {
        cloner.RefuseHere("its type is move-only, and has no Members(keep)");
    }
    static void Refill(T& copy, T& original, Cloner& cloner, false_type /*by_constructor*/, true_type /*std*/) {
        copy.clear();
        for (auto& element : original) Append<T>(copy, element, cloner, Rank<2>());
    }

    template <class Map, class Pair, class = MappedType<Map>>
    static void Append(T& copy, Pair& original, Cloner& cloner, Rank<2> /*map*/) {
        auto position = copy.end();
        RequireCopyBuilt(original.second, BuildAtKey<T, const KeyType<Map>>{copy, original.first, position}, cloner);
    }
    template <class Set, class Key, class = KeyType<Set>>
    static void Append(T& /*copy*/, Key& /*original*/, Cloner& cloner, Rank<1> /*set*/) {
        cloner.RefuseHere("it is a set of move-only things");
    }
    template <class Sequence>
    static void Append(T& copy, Element& original, Cloner& cloner, Rank<0> /*sequence*/) {
        RequireCopyBuilt(original, BuildAtEnd<T>{copy}, cloner);
    }
};

template <class T>
struct Copier<T, typename enable_if<IsContainer<T>::value>::type> : ContainerCopier<T> {};

template <class T>
struct CopyFunctionsOf {
    MOVENEXT_DETAIL_PER_MODULE static const CopyFunctions kFunctions;

    static void Destroy(void* copy) { Free(static_cast<T*>(copy), std::is_abstract<T>()); }

private:
    static void* Make(void* original) {
        void* made = nullptr;
        BuildCopy(*static_cast<T*>(original), BuildOnHeap<T>{made}, Rank<2>());
        return made;
    }
    static void Free(T* copy, false_type /*abstract*/) { std::default_delete<T>()(copy); }
    static void Free(T* /*never_made*/, true_type /*abstract*/) {}
    static void Complete(void* copy, void* original, Cloner& cloner) {
        Copier<T>::Complete(*static_cast<T*>(copy), *static_cast<T*>(original), cloner);
    }
};
template <class T>
const CopyFunctions CopyFunctionsOf<T>::kFunctions = {sizeof(T), Make, Destroy, Complete};  // NOLINT(*-sizeof-*)

// clone/members.hpp defines this.
template <class T, class = void>
struct MemberTypeOf;

template <class T>
struct TargetFunctionsOf {
    MOVENEXT_DETAIL_PER_MODULE static const TargetFunctions kFunctions;

    // The functions for the object's own class.
    static const TargetFunctions& For(const WholeObject& whole, const Cloner& cloner) {
        const TargetFunctions* const found =
            whole.subclass != nullptr ? cloner.FindSubclass(*whole.subclass) : &kFunctions;
        if (!whole.known) cloner.RefuseHere("it may point at a subclass, which cannot be told without RTTI");
        if (found == nullptr) cloner.RefuseHere("it points at a subclass, which only a snapshot copies");
        return *found;
    }

    static std::shared_ptr<void> Share(void* made) {
        return std::shared_ptr<T>(static_cast<T*>(made), CopyFunctionsOf<T>::Destroy);
    }
};
template <class T>
const TargetFunctions TargetFunctionsOf<T>::kFunctions = {&CopyFunctionsOf<T>::kFunctions, Share,
                                                          &MemberTypeOf<T>::kType};

inline void* MakeCopy(const CopyFunctions& functions, void* original, const Cloner& cloner) {
    void* const made = functions.make(original);
    if (made == nullptr) cloner.RefuseHere("it holds a type that has neither a copy constructor nor a default one");
    return made;
}

// The base in `copy` that lies where `base` does in `original`.
template <class T>
T* SameBase(T* base, const void* original, void* copy) {
    return static_cast<T*>(static_cast<void*>(static_cast<char*>(copy) + ExtentOf(original, 0).OffsetOf(base)));
}

// Whether the target of a smart pointer is copied. An owner is never copied, since it belongs to its scheduler.
template <class T, bool = IsFollowable<T>::value>
struct IsCopiedTarget : false_type {};
template <class T>
struct IsCopiedTarget<T, true> : BoolConstant<Copier<Bare<T>>::kValue && Copier<Bare<T>>::kFlaw != int{kMoveOnly} &&
                                              !is_base_of<OwnerBase, Bare<T>>::value &&
                                              (ListsMembers<Bare<T>>::value || !std::is_polymorphic<T>::value)> {};

template <class T>
struct Copier<std::unique_ptr<T>, typename enable_if<IsCopiedTarget<T>::value>::type>
    : CopierBase<std::unique_ptr<T>, false> {
    static void Complete(std::unique_ptr<T>& copy, std::unique_ptr<T>& original, Cloner& cloner) {
        if (original == nullptr) return copy.reset();
        const WholeObject whole = WholeOf(*original);
        const CopyFunctions& functions = *TargetFunctionsOf<Bare<T>>::For(whole, cloner).copy;
        void* const made = MakeCopy(functions, whole.address, cloner);
        copy.reset(SameBase(original.get(), whole.address, made));
        cloner.Map(whole.address, functions.size, made);
        functions.complete(made, whole.address, cloner);
    }
};

// A const target never changes, so it is shared as it is.
template <class T>
std::shared_ptr<T> CopyShared(const std::shared_ptr<T>& original, Cloner& cloner, false_type /*copied*/) {
    if (!std::is_const<T>::value) cloner.Share(std::shared_ptr<void>(original, nullptr), nullptr);
    return original;
}

template <class T>
std::shared_ptr<T> CopyShared(const std::shared_ptr<T>& original, Cloner& cloner, true_type /*copied*/) {
    const WholeObject whole = WholeOf(*original);
    const std::shared_ptr<void> copy =
        cloner.Share(std::shared_ptr<void>(original, whole.address), &TargetFunctionsOf<T>::For(whole, cloner));
    return std::shared_ptr<T>(copy, SameBase(original.get(), whole.address, copy.get()));
}

template <class T>
using IsCopiedWhenShared = BoolConstant<!std::is_const<T>::value && IsCopiedTarget<T>::value>;

template <class T>
struct Copier<std::shared_ptr<T>> : CopierBase<std::shared_ptr<T>, true> {
    static void Complete(std::shared_ptr<T>& copy, std::shared_ptr<T>& original, Cloner& cloner) {
        if (original == nullptr || cloner.purpose == Cloner::Purpose::Clone) return;
        if (cloner.key_depth != 0 && IsCopiedWhenShared<T>::value) cloner.RefuseHere("a key cannot be a shared_ptr");
        copy = CopyShared(original, cloner, IsCopiedWhenShared<T>());
    }
};

template <class T>
struct Copier<std::weak_ptr<T>, typename enable_if<IsCopiedWhenShared<T>::value>::type>
    : CopierBase<std::weak_ptr<T>, true> {
    static void Complete(std::weak_ptr<T>& copy, std::weak_ptr<T>& original, Cloner& cloner) {
        const std::shared_ptr<T> target = original.lock();
        if (target != nullptr && cloner.purpose != Cloner::Purpose::Clone)
            copy = CopyShared(target, cloner, true_type());
    }
};

}  // namespace detail
}  // namespace movenext

#endif
