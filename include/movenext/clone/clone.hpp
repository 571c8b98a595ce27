// Forking a suspended machine: CO_BEGIN_WITH(Cloneable, ...) and Clone(). docs/snapshots.md has the rules.
#ifndef MOVENEXT_CLONE_CLONE_HPP
#define MOVENEXT_CLONE_CLONE_HPP

#include <movenext/clone/walks.hpp>
#include <movenext/machine/helper_feature.hpp>
#include <movenext/reflect/visit.hpp>
#include <movenext/regions/storage.hpp>

namespace movenext {
namespace detail {

template <class T>
struct RequireCloneable : true_type {
    static constexpr int kFlaw = Copier<T>::kFlaw;

    static_assert(kFlaw != kMoveOnly,
                  "a Cloneable coroutine copies what it lists, holds and yields, and this type is move-only");
    static_assert(kFlaw != kClosure,
                  "a Cloneable coroutine cannot keep a closure, which may refer to the original's variables: list "
                  "what it captures, and wait with CO_WAIT_UNTIL");
    static_assert(kFlaw != kIterator,
                  "a Cloneable coroutine cannot keep an iterator: keep an index, or use CO_FOREACH");
    static_assert(kFlaw != kOperation, "a Cloneable coroutine cannot keep an AsyncOperation");
    static_assert(kFlaw != kTupleOfReferences, "a Cloneable coroutine cannot keep a tuple of references");
};

// Each copy of a scope guard would undo its effect once more.
template <class Field>
struct RequireNoGuard : true_type {
    static_assert(!IsInstance<Field, Slot>::value || Copier<Field>::kValue,
                  "a Cloneable coroutine copies and destroys what a CO_USING or a CO_LOCAL holds, and this type has a "
                  "destructor: if it is a value, give it a Members(keep); if it is a guard, use CO_TRY and CO_FINALLY");
};

template <class... Types>
All<RequireNoGuard<Types>::value...> RequireNoGuards(TypeList<void, Types...> fields);

template <class T>
void CloneCurrent(Current<T, CurrentKind::Pointer>& copy, Current<T>& original, Cloner& cloner, false_type /*wait*/) {
    copy.value = original.value;
    cloner.Follow(RawAddressOf(copy.value));
}

template <class T, CurrentKind Kind, Require<Kind != CurrentKind::Pointer> = 0>
void CloneCurrent(Current<T, Kind>& copy, Current<T>& original, Cloner& cloner, false_type /*wait*/) {
    if (!RequireCloneable<Bare<T>>::value || !original.Readable()) return;
    copy.Put(Copier<Bare<T>>::First(const_cast<Bare<T>&>(original.Get())));
    CompleteCopy(copy.Get(), original.Get(), cloner);
}

template <class T>
MOVENEXT_DETAIL_INLINE void CloneCurrent(Current<T>& copy, Current<T>& original, Cloner& cloner, true_type /*wait*/) {
    const bool whole = YieldTraits<T>::RequestIn(copy.value).CopyFrom(YieldTraits<T>::RequestIn(original.value));
    if (!whole && cloner.purpose == Cloner::Purpose::Clone) {
        Cloner::RefuseAt(cloner.field, "it holds a child or a wait that no scheduler has taken");
    }
}

struct FirstValues {
    template <class Field>
    MOVENEXT_DETAIL_INLINE auto operator()(const char* /*name*/, Field& original) const
        -> decltype(Copier<Field>::First(original)) {
        static_assert(RequireCloneable<Field>::value, "");
        return Copier<Field>::First(original);
    }
};

// Visits the fields of the original. Each one's copy is at the same offset in the copy.
struct CompleteFields {
    template <class Field>
    MOVENEXT_DETAIL_INLINE void operator()(const char* name, Field& field) const {
        if (is_arithmetic<Field>::value) return;
        cloner.field = {origin, name};
        void* const field_copy = static_cast<char*>(copy) + ExtentOf(original, 0).OffsetOf(RawAddressOf(field));
        Copier<Field>::Complete(*static_cast<Field*>(field_copy), field, cloner);
    }

    void* copy;
    void* original;
    Origin (*origin)();
    Cloner& cloner;
};

// A Task keeps its result while its finally blocks wait.
template <class T>
using ResultSlot = decltype(Access::Inside(declval<T&>()).result);

template <class P>
using MayKeepResult =
    BoolConstant<Has<ResultSlot, typename P::T>::value && (P::kMarks & (kWaitsInHandler | kDelegates)) != 0>;

template <class T>
void CloneResult(Head<T>* copy, Head<T>* original, Cloner& cloner, true_type /*may_keep_result*/) {
    CompleteCopy(Access::Inside(copy->current.value).result, Access::Inside(original->current.value).result, cloner);
}
inline void CloneResult(const void* /*copy*/, const void* /*original*/, Cloner& /*cloner*/, false_type /*may_keep*/) {}

// A snapshot's machines must never run their finally blocks, so it notes each machine whose regions it must drop.
template <class AnyFrame>
void NoteRegions(AnyFrame& frame, Cloner& cloner, true_type /*has_regions*/) {
    if (cloner.purpose != Cloner::Purpose::Snapshot) return;
    cloner.machines_with_regions.push_back(
        {&frame, [](void* machine) { static_cast<AnyFrame*>(machine)->DropRegions(); }});
}
template <class AnyFrame>
void NoteRegions(AnyFrame& /*frame*/, Cloner& /*cloner*/, false_type /*has_regions*/) {}

// A lowered class keeps the state of its handlers in fields that it does not list.
template <class Fields>
using HasOwnHandlerFields = decltype(&Fields::movenext_handler);

// `copy` is new. If this throws, `copy` is left in a state in which it can be destroyed.
template <class Base, class P>
MOVENEXT_DETAIL_INLINE void CloneEngine(Engine<Base, P>& copy, Engine<Base, P>& original, Cloner& cloner) {
    if (original.state < 0) RequireFinished(original.state);
    cloner.field = {P::Fields::movenext_origin, "Current()"};
    CloneCurrent(copy.current, original.current, cloner, Has<CarriesRequest, typename P::T>());
    if (original.state < 0) return;
    if (Has<HasOwnHandlerFields, typename P::Fields>::value && original.Handlers() != nullptr &&
        original.Handlers()->suspended)
        cloner.RefuseHere("a lowered class is not copied while it waits in a handler");
    using MachineHead = Head<typename P::T>;
    CloneResult(static_cast<MachineHead*>(&copy), static_cast<MachineHead*>(&original), cloner, MayKeepResult<P>());
    NoteRegions<Frame<Base, typename P::T, P::kMarks, P::kSlots>>(copy, cloner, BoolConstant<P::kMarks != 0>());
    const FieldsOf<typename P::Fields> fields(original.GetFields());
    fields.Build(copy.GetFields(), FirstValues());
    copy.state = original.state;
    copy.place = original.place;
    copy.CopyOpenRegionsFrom(original);
    if (copy.Handlers() != nullptr && original.Handlers()->suspended) *copy.Handlers() = *original.Handlers();
    fields.Visit(CompleteFields{&copy, &original, P::Fields::movenext_origin, cloner});

    if (HeapScope** link = copy.Scopes()) {
        for (HeapScope* scope = *original.Scopes(); scope != nullptr; scope = scope->inner, link = &(*link)->inner) {
            cloner.field = {P::Fields::movenext_origin, "CO_FOREACH or CO_USING"};
            const Extent machine = ExtentOf(&original, sizeof original);
            void* const room =
                machine.Holds(scope) ? static_cast<char*>(RawAddressOf(copy)) + machine.OffsetOf(scope) : nullptr;
            cloner.CloneScope(scope, *link, room);
        }
    }
    if (copy.Chain() != nullptr) cloner.CloneStack(*original.Chain(), *copy.Chain());
}

template <class P>
struct Copier<Machine<P>> {
    static constexpr bool kByConstructor = false, kPlain = false, kValue = true;
    enum : int { kFlaw = kNoFlaw };
    static Machine<P> First(Machine<P>& /*original*/) { return Machine<P>(Rank<0>()); }
    static void Complete(Machine<P>& copy, Machine<P>& original, Cloner& cloner) {
        const Cloner::FieldName outer = cloner.field;
        if (original.State() == kMovedFrom) {
            Access::Inside(copy).state = kMovedFrom;
        } else {
            CloneEngine(Access::Inside(copy), Access::Inside(original), cloner);
        }
        cloner.field = outer;
    }
};

template <class T>
using WrapperOf = typename YieldTraits<T>::Wrapper;

template <class T>
struct Include_movenext_clone_hpp<Enumerator<T>> {
    static Enumerator<T> Clone(const Enumerator<T>& original) {
        Cloner cloner;
        DetachedStack<T> copy(cloner.Clone(Access::Inside(original).Get()));
        cloner.Finish();
        return Enumerator<T>(OwnedNode<T>(copy.Take()));
    }
};

// A machine held as a value needs no feature: its type is known.
template <class P>
struct Include_movenext_clone_hpp<Machine<P>> {
    static void Into(Engine<Head<typename P::T>, P>& copy, Engine<Head<typename P::T>, P>& original) {
        struct Unfinished {
            Engine<Head<typename P::T>, P>* engine;
            ~Unfinished() {
                const SkipFinallyBlocks skip_finally;
                if (engine != nullptr) engine->TearDown();
            }
        } unfinished = {&copy};
        Cloner cloner;
        cloner.Map(&original, sizeof original, &copy);
        CloneEngine(copy, original, cloner);
        cloner.Finish();
        unfinished.engine = nullptr;
    }
};

// The work of Cloneable, which Saveable shares.
struct CloneFeature {
    template <class MachineNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForMachine(Extension extension) {
        using T = typename MachineNode::T;
        static const CloneFunctions<T> functions = {CloneMachine<MachineNode, T>};
        if (extension == functions.kForWrapper) return ForWrapper<T>(Has<WrapperOf, T>());
        return Offer(functions, extension);
    }
    template <class ScopeNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForScope(Extension extension) {
        static const ScopeCloneFunctions functions = {CloneScope<ScopeNode>};
        return Offer(functions, extension);
    }

private:
    template <class MachineNode, class T>
    static Node<T>* CloneMachine(Node<T>* node, Cloner& cloner) {
        auto& original = *static_cast<MachineNode*>(node);
        using Copy = detail::MachineNode<typename MachineNode::P, OnHeap>;
        DetachedStack<T> copy(NotNull(New<Copy>()));
        cloner.Map(node, sizeof original, copy.top);
        CloneEngine(*static_cast<Copy*>(copy.top), original, cloner);
        return copy.Take();
    }

    template <class ScopeNode>
    static void CloneScope(HeapScope* original, HeapScope*& link, void* room, Cloner& cloner) {
        static_assert(RequireCloneable<typename ScopeNode::Stored>::value, "");
        auto* copy = room != nullptr ? ::new (At{room}) ScopeNode : NotNull(New<ScopeNode>());
        copy->functions = original->functions;
        copy->slot.inner_region = static_cast<ScopeNode*>(original)->slot.inner_region;
        link = copy;
        if (room == nullptr) cloner.Map(original, sizeof(ScopeNode), copy);
        CompleteCopy<typename ScopeNode::Stored>(copy->slot, static_cast<ScopeNode*>(original)->slot, cloner);
    }

    template <class T>
    static const void* ForWrapper(false_type /*has_wrapper*/) {
        return nullptr;
    }
    template <class T, class Wrapper = WrapperOf<T>, class Outer = typename Wrapper::Yielded>
    MOVENEXT_DETAIL_PER_MODULE static const void* ForWrapper(true_type /*has_wrapper*/) {
        static const CloneFunctions<Outer> functions = {[](Node<Outer>* node, Cloner& cloner) {
            auto& original = *static_cast<Wrapper*>(node);
            if (original.state < 0) RequireFinished(original.state);
            DetachedStack<Outer> detached(NotNull(New<Wrapper>(OwnedNode<T>(), original.destination)));
            auto& copy = *static_cast<Wrapper*>(detached.top);
            copy.inner = OwnedNode<T>(cloner.Clone(original.inner.Get()));
            copy.state = original.state;
            copy.stopped = original.stopped;
            cloner.field = {original.inner.Get()->descriptor->origin, "Into()"};
            cloner.Follow(RawAddressOf(copy.destination));
            CloneCurrent(copy.current, original.current, cloner, true_type());
            return detached.Take();
        }};
        return &functions;
    }
};

template <class... Types>
All<Copier<Types>::kFlaw == int{kNoFlaw}...> CanCloneAll(TypeList<void, Types...> fields);

// See machine/helper_feature.hpp. `WhyNotSaved` is the advice for a helper that can be cloned.
template <class Advice, class WhyNotSaved = IncludeAdvice>
struct CloneableIfAble : MachineFeature {
    template <class MachineNode>
    static const void* FindForMachine(Extension extension) {
        using Able = decltype(detail::CanCloneAll(FieldTypes<typename MachineNode::P::Fields>()));
        const void* const found =
            If<Able::value, CloneFeature, AdviceFeature<Advice>>::template FindForMachine<MachineNode>(extension);
        return found != nullptr ? found : AdviceFeature<WhyNotSaved>::template FindForMachine<MachineNode>(extension);
    }
};

template <class Advice, class... Parts>
CloneableIfAble<Advice> FeatureOf(Helper<Advice, Parts...> helper, Rank<1> clones);

}  // namespace detail

// A feature for CO_BEGIN_WITH: an Enumerator of it has Clone(), and a scheduler that runs it can have a Snapshot.
struct Cloneable {
    // For the library, which asks each feature what it can do with a machine.
    template <class MachineNode>
    static const void* FindForMachine(detail::Extension extension) {
        static_assert(decltype(detail::RequireNoGuards(detail::FieldTypes<typename MachineNode::P::Fields>()))::value,
                      "");
        return detail::CloneFeature::FindForMachine<MachineNode>(extension);
    }

    // For the library: the same, for what a CO_USING or a CO_FOREACH holds.
    template <class ScopeNode>
    static const void* FindForScope(detail::Extension extension) {
        static_assert(detail::RequireNoGuard<typename ScopeNode::Stored>::value, "");
        return detail::CloneFeature::FindForScope<ScopeNode>(extension);
    }
};

}  // namespace movenext

#endif
