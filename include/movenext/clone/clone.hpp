// Forking a suspended machine: CO_BEGIN_WITH(Cloneable, ...) and Clone(). docs/snapshots.md has the rules.
#ifndef MOVENEXT_CLONE_CLONE_HPP
#define MOVENEXT_CLONE_CLONE_HPP

#include <movenext/clone/walks.hpp>
#include <movenext/reflect/visit.hpp>
#include <movenext/regions/storage.hpp>

namespace movenext {
namespace detail {

template <class T>
void CloneCurrent(Current<T, CurrentKind::Pointer>& copy, Current<T>& original, Cloner& cloner, false_type /*wait*/) {
    copy.value = original.value;
    cloner.Follow(RawAddressOf(copy.value));
}

template <class T, CurrentKind Kind, Require<Kind != CurrentKind::Pointer> = 0>
void CloneCurrent(Current<T, Kind>& copy, Current<T>& original, Cloner& cloner, false_type /*wait*/) {
    if (!original.Readable()) return;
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
        return Copier<Field>::First(original);
    }
};

// Visits the fields of the original. Each one's copy is at the same offset in the copy.
struct CompleteFields {
    template <class Field>
    MOVENEXT_DETAIL_INLINE void operator()(const char* name, Field& field) const {
        if (is_arithmetic<Field>::value) return;
        cloner.field = {origin, name};
        void* const its_copy = static_cast<char*>(copy) + ExtentOf(original, 0).OffsetOf(RawAddressOf(field));
        Copier<Field>::Complete(*static_cast<Field*>(its_copy), field, cloner);
    }

    void* copy;
    void* original;
    Origin (*origin)();
    Cloner& cloner;
};

// `copy` is new. If this throws, it is left in a state in which it can be destroyed.
template <class Base, class P>
MOVENEXT_DETAIL_INLINE void CloneEngine(Engine<Base, P>& copy, Engine<Base, P>& original, Cloner& cloner) {
    if (original.state < 0) RequireFinished(original.state);
    if (original.WaitsInHandler()) {
        RefuseWith(Cause::CannotClone, "cannot clone " + std::string(P::Fields::movenext_origin().name) +
                                           ": it waits in a CO_CATCH or a CO_FINALLY: try in a later frame");
    }
    cloner.field = {P::Fields::movenext_origin, "Current()"};
    CloneCurrent(copy.current, original.current, cloner, Has<CarriesRequest, typename P::T>());
    if (original.state < 0) return;
    using ItsHead = Head<typename P::T>;
    if (P::kMarks != 0) cloner.NoteRegions(static_cast<ItsHead*>(&original), static_cast<ItsHead*>(&copy));

    const FieldsOf<typename P::Fields> fields(original.GetFields());
    fields.Build(copy.GetFields(), FirstValues());
    copy.state = original.state;
    copy.place = original.place;
    copy.CopyPlaceFrom(original);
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
    static constexpr bool kOpaque = false;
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
                if (engine != nullptr) engine->EndLife();
            }
        } unfinished = {&copy};
        Cloner cloner;
        cloner.Map(&original, sizeof original, &copy);
        CloneEngine(copy, original, cloner);
        cloner.Finish();
        unfinished.engine = nullptr;
    }
};

}  // namespace detail

// A feature for CO_BEGIN_WITH: an Enumerator of it has Clone(), and a scheduler that runs it can have a Snapshot.
struct Cloneable {
    template <class MachineNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForMachine(detail::Extension extension) {
        using T = typename MachineNode::T;
        static const detail::CloneFunctions<T> functions = {CloneMachine<MachineNode, T>};
        if (extension == functions.kForWrapper) return ForWrapper<T>(detail::Has<detail::WrapperOf, T>());
        return detail::Offer(functions, extension);
    }
    template <class ScopeNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForScope(detail::Extension extension) {
        static const detail::ScopeCloneFunctions functions = {CloneScope<ScopeNode>};
        return detail::Offer(functions, extension);
    }

private:
    template <class MachineNode, class T>
    static detail::Node<T>* CloneMachine(detail::Node<T>* node, detail::Cloner& cloner) {
        auto& original = *static_cast<MachineNode*>(node);
        using Copy = detail::MachineNode<typename MachineNode::P, detail::OnHeap>;
        detail::DetachedStack<T> copy(detail::NotNull(detail::New<Copy>()));
        cloner.Map(node, sizeof original, copy.top);
        detail::CloneEngine(*static_cast<Copy*>(copy.top), original, cloner);
        return copy.Take();
    }

    template <class ScopeNode>
    static void CloneScope(detail::HeapScope* original, detail::HeapScope*& link, void* room, detail::Cloner& cloner) {
        auto* copy = room != nullptr ? ::new (detail::At{room}) ScopeNode : detail::NotNull(detail::New<ScopeNode>());
        copy->functions = original->functions;
        copy->slot.inner_region = static_cast<ScopeNode*>(original)->slot.inner_region;
        link = copy;
        if (room == nullptr) cloner.Map(original, sizeof(ScopeNode), copy);
        detail::CompleteCopy<typename ScopeNode::Stored>(copy->slot, static_cast<ScopeNode*>(original)->slot, cloner);
    }

    template <class T>
    static const void* ForWrapper(detail::false_type /*has_wrapper*/) {
        return nullptr;
    }
    template <class T, class Wrapper = detail::WrapperOf<T>, class Outer = typename Wrapper::Yielded>
    MOVENEXT_DETAIL_PER_MODULE static const void* ForWrapper(detail::true_type /*has_wrapper*/) {
        static const detail::CloneFunctions<Outer> functions = {[](detail::Node<Outer>* node, detail::Cloner& cloner) {
            auto& original = *static_cast<Wrapper*>(node);
            if (original.state < 0) detail::RequireFinished(original.state);
            detail::DetachedStack<Outer> detached(
                detail::NotNull(detail::New<Wrapper>(detail::OwnedNode<T>(), original.destination)));
            auto& copy = *static_cast<Wrapper*>(detached.top);
            copy.inner = detail::OwnedNode<T>(cloner.Clone(original.inner.Get()));
            copy.state = original.state;
            cloner.field = {original.inner.Get()->descriptor->origin, "Into()"};
            cloner.Follow(detail::RawAddressOf(copy.destination));
            detail::CloneCurrent(copy.current, original.current, cloner, detail::true_type());
            return detached.Take();
        }};
        return &functions;
    }
};

}  // namespace movenext

#endif
