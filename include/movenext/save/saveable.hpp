// The feature that a coroutine opts in to, so that it can be saved.
#ifndef MOVENEXT_SAVE_SAVEABLE_HPP
#define MOVENEXT_SAVE_SAVEABLE_HPP

#include <movenext/machine/helper_feature.hpp>
#include <movenext/save/machine.hpp>

namespace movenext {

// A feature for CO_BEGIN_WITH: a scheduler that runs it can be saved. It includes Cloneable.
struct Saveable {
    // For the library, which asks each feature what it can do with a machine.
    template <class MachineNode>
    static const void* FindForMachine(detail::Extension extension) {
        using P = typename MachineNode::P;
        using Yields = detail::RequireSaveable<typename P::T, detail::CurrentCodec<typename P::T>::kFlaw>;
        // A field with a flaw has been reported under its own name.
        using IsSaveable =
            detail::BoolConstant<Yields::value && detail::MachineCodec<P>::kFlaw == detail::Flaw::NoFlaw>;
        return Find<MachineNode>(extension, IsSaveable());
    }

    // For the library: the same for what a CO_USING or a CO_FOREACH holds.
    template <class ScopeNode>
    static const void* FindForScope(detail::Extension extension) {
        return detail::CloneFeature::FindForScope<ScopeNode>(extension);
    }

private:
    template <class MachineNode>
    static const void* Find(detail::Extension extension, detail::true_type /*saveable*/) {
        if (extension == detail::SaveFunctions::kExtension || extension == detail::SaveFunctions::kForWrapper) {
            return detail::MachineCodec<typename MachineNode::P>::Functions();
        }
        return detail::CloneFeature::FindForMachine<MachineNode>(extension);
    }
    template <class MachineNode>
    static const void* Find(detail::Extension /*extension*/, detail::false_type /*saveable*/) {
        return nullptr;
    }
};

namespace detail {

template <class Storage>
Storage StorageOfGuard(const RegionGuard<Storage>& guard);

template <class TheFeatures>
struct Sites<TheFeatures, typename enable_if<HasFeature<Saveable, TheFeatures>::value>::type> {
    template <class AnySite>
    MOVENEXT_DETAIL_INLINE static void Note(const AnySite* /*site*/) {
        (void)&Noted<AnySite>::kNote;
    }

    // The check is in a function's body, which is compiled last, so a to_json may be declared below the coroutine.
    template <class Field, class Variable>
    MOVENEXT_DETAIL_INLINE static void Note(const FieldSite<Field, Variable>* /*site*/) {
        (void)sizeof(RequireSaveable<Variable, Codec<typename VisitedAs<Field>::Type>::kFlaw>);
    }

    template <class Fields, int Number, class Guard, class Name>
    MOVENEXT_DETAIL_INLINE static void Note(const RegionSite<Fields, Number, Guard, Name>* /*site*/) {
        using Storage = decltype(detail::StorageOfGuard(declval<Guard>()));
        NoteScope<RegionSite<Fields, Number, Storage, Name>>(static_cast<Storage*>(nullptr));
    }

private:
    template <class AnySite, class T, int Room, Require<RequireSaveable<T, Codec<Slot<T>>::kFlaw>::value> = 0>
    MOVENEXT_DETAIL_INLINE static void NoteScope(InScope<T, TheFeatures, Room>* /*storage*/) {
        (void)&Noted<AnySite>::kNote;
    }
    template <class AnySite>
    MOVENEXT_DETAIL_INLINE static void NoteScope(const void* /*slot*/) {}
};

// Through NotedRoutine and NotedClass, CheckProgram learns of each routine and of each Behaviour class that is created.
template <class Fields>
struct NotedRoutine {
    MOVENEXT_DETAIL_PER_MODULE static const Note<BodyFacts> kNote;
};
template <class Fields>
const Note<BodyFacts> NotedRoutine<Fields>::kNote MOVENEXT_DETAIL_EARLY(ThisProgram().bodies,
                                                                        {Fields::movenext_origin, LineOfBody<Fields>,
                                                                         nullptr});

// The user cannot opt in a routine of the library's, so CheckProgram does not ask for that.
template <class TheFeatures>
struct IsReadyMade : false_type {};
template <class Advice>
struct IsReadyMade<Features<AdviceFeature<Advice>>> : true_type {};

template <class P, Require<!IsReadyMade<typename P::Features>::value && YieldTraits<typename P::T>::kIsRoutine &&
                           !HasFeature<Saveable, typename P::Features>::value> = 0>
MOVENEXT_DETAIL_INLINE void NoteType(P* /*null*/) {
    (void)&NotedRoutine<typename P::Fields>::kNote;
}

template <class T>
struct NotedClass {
    MOVENEXT_DETAIL_PER_MODULE static const Note<ClassFacts> kNote;
};
template <class T>
const Note<ClassFacts> NotedClass<T>::kNote MOVENEXT_DETAIL_EARLY(ThisProgram().classes,
                                                                  {ClassName<T>, TypeIdOf<T>, ListsMembers<T>::value});

template <class T>
MOVENEXT_DETAIL_INLINE void NoteType(Created<T>* /*null*/) {
    (void)&NotedClass<T>::kNote;
}

}  // namespace detail

}  // namespace movenext

#endif
