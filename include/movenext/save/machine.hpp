// All that is compiled for each Saveable body: the tables through which the compiled code saves its machines.
#ifndef MOVENEXT_SAVE_MACHINE_HPP
#define MOVENEXT_SAVE_MACHINE_HPP

#include <movenext/clone/clone.hpp>
#include <movenext/save/walks.hpp>
#include <movenext/scheduler/task.hpp>

namespace movenext {
namespace detail {

template <class Fields>
long LineOfBody() {
    return Fields::movenext_line();
}

struct ReadFirstValues {
    template <class Field>
    Field operator()(const char* name, Field& /*not_built*/) const {
        return Read<Field>(first.Next(name), Rank<1>());
    }

    template <class Field, Require<is_default_constructible<Field>::value> = 0>
    Field Read(const Json& saved, Rank<1> /*may_be_hoisted*/) const {
        return IsAbsent(saved) ? Field() : Codec<Field>::First(saved, first.reader);
    }
    template <class Field>
    Field Read(const Json& saved, Rank<0> /*other*/) const {
        return Codec<Field>::First(saved, first.reader);
    }

    FirstFields& first;
};

template <class Class, class... Rest>
Bare<Class>* ClassOfThis(TypeList<ThisField<Class>, Rest...>* fields);
void* ClassOfThis(const void* fields_without_this);

template <class T>
struct TaskTypeOf {
    static constexpr const TaskType* Get() { return nullptr; }
};

// A result need be saveable only while a finally block waits after the Return.
template <class Result>
struct TaskTypeOf<Returns<Result>> {
    static constexpr const TaskType* Get() { return &kType; }

private:
    using Inner = Node<Returns<Result>>;

    static TaskParts Parts(Node<Yield>* node) {
        auto& task = *static_cast<TaskNode<Result>*>(node);
        return {task.inner.Get(), task.destination, &task.stopped};
    }
    static Node<Yield>* Wrap(void* inner, void* destination) {
        auto* const task =
            NotNull(New<TaskNode<Result>>(OwnedNode<Returns<Result>>(), static_cast<Result*>(destination)));
        task->inner = OwnedNode<Returns<Result>>(static_cast<Inner*>(inner));
        task->may_be_in_body = false;
        return task;
    }
    static void* PendingResult(void* inner) {
        return &Access::Inside(static_cast<Inner*>(inner)->current.value).result;
    }
    static bool HasPendingResult(void* inner) { return static_cast<Slot<Result>*>(PendingResult(inner))->Full(); }

    template <class Same, Require<Codec<Same>::kFlaw == Flaw::NoFlaw &&
                                  (!Codec<Same>::kStartsEmpty || is_default_constructible<Same>::value)> = 0>
    static constexpr const FieldType* PendingResultType(Rank<1> /*saveable*/) {
        return &FieldTypeOf<Slot<Same>>::kType;
    }
    template <class Same>
    static constexpr const FieldType* PendingResultType(Rank<0> /*not*/) {
        return nullptr;
    }

    MOVENEXT_DETAIL_PER_MODULE static const TaskType kType;
};
template <class Result>
const TaskType TaskTypeOf<Returns<Result>>::kType = {
    Want<Result>, Parts, Wrap, PendingResultType<Result>(Rank<1>()), PendingResult, HasPendingResult};

// What follows the function's name in a save. This is empty except for a ready-made routine: see helpers.hpp.
template <class TheFeatures>
struct VariantOf {
    static std::string Get() { return {}; }
};

template <class P, class Types = FieldTypes<typename P::Fields>>
class MachineCodec;

template <class P, class... Types>
class MachineCodec<P, TypeList<void, Types...>> {
public:
    static constexpr Flaw kFlaw = FirstFlaw(Codec<typename VisitedAs<Types>::Type>::kFlaw...);

    static const SaveFunctions* Functions() {
        (void)&kListed;
        return &kFunctions;
    }

private:
    using T = typename P::T;
    using Fields = typename P::Fields;
    using AnyEngine = Engine<Node<T>, P>;
    using Class = typename std::remove_pointer<decltype(detail::ClassOfThis(declval<TypeList<Types...>*>()))>::type;

    static AnyEngine& EngineOf(void* node) { return *static_cast<AnyEngine*>(static_cast<Node<T>*>(node)); }
    static void* Make() { return static_cast<Node<T>*>(NotNull(New<MachineNode<P, OnHeap>>())); }

    static void Build(void* node, FirstFields& first) {
        Fields& fields = EngineOf(node).GetFields();
        FieldsOf<Fields>(fields).Build(fields, ReadFirstValues{first});
    }

    // Listing only takes addresses, so the fields need not be alive.
    static MachineParts Parts(void* node, FieldEntry* fields) {
        AnyEngine& engine = EngineOf(node);
        engine.GetFields().movenext_list(fields);
        return {&engine.state,
                engine.OpenTry(),
                engine.InnerRegions(),
                engine.Scopes(),
                engine.LoopRooms(),
                engine.Handlers(),
                CurrentCodec<T>::RequestIn(engine),
                static_cast<void*>(engine.Chain())};
    }

    MOVENEXT_DETAIL_PER_MODULE static const FieldType* const kFields[sizeof...(Types) + 1];
    MOVENEXT_DETAIL_PER_MODULE static const SaveFunctions kFunctions;
    MOVENEXT_DETAIL_PER_MODULE static const Note<BodyFacts> kListed;
};

template <class P, class... Types>
const FieldType* const MachineCodec<P, TypeList<void, Types...>>::kFields[sizeof...(Types) + 1] = {
    &FieldTypeOf<typename VisitedAs<Types>::Type>::kType..., nullptr};

template <class P, class... Types>
const SaveFunctions MachineCodec<P, TypeList<void, Types...>>::kFunctions = {&NodeTypeOf<T>::kType,
                                                                             TaskTypeOf<T>::Get(),
                                                                             Fields::movenext_origin,
                                                                             Fields::movenext_signature,
                                                                             TypeIdOf<Class>,
                                                                             ClassName<Class>,
                                                                             VariantOf<typename P::Features>::Get,
                                                                             FirstSiteOf<Fields>,
                                                                             kFields,
                                                                             sizeof...(Types),
                                                                             Make,
                                                                             Build,
                                                                             Parts};

template <class P, class... Types>
const Note<BodyFacts> MachineCodec<P, TypeList<void, Types...>>::kListed MOVENEXT_DETAIL_EARLY(
    ThisProgram().bodies, {Fields::movenext_origin, LineOfBody<Fields>, &kFunctions});

template <class Storage>
struct ScopeTypeOf;

template <class T, class TheFeatures, int Room>
struct ScopeTypeOf<InScope<T, TheFeatures, Room>> {
    MOVENEXT_DETAIL_PER_MODULE static const ScopeType kType;

private:
    static HeapScope* Make(void** loop_rooms) {
        void* const room = Room >= 0 ? static_cast<void*>(loop_rooms + Room * ptrdiff_t{kLoopRoomWords}) : nullptr;
        return ScopeNode<T>::template Make<TheFeatures, (Room >= 0)>(room);
    }
    static ScopeType::Parts Parts(HeapScope* scope) {
        auto& slot = static_cast<ScopeNode<T>*>(scope)->slot;
        return {static_cast<Slot<T>*>(&slot), &slot.inner_region};
    }
};
template <class T, class TheFeatures, int Room>
const ScopeType ScopeTypeOf<InScope<T, TheFeatures, Room>>::kType = {&FieldTypeOf<Slot<T>>::kType, Make, Parts};

template <class Fields, int Number, class Storage, class Name>
struct SiteOf<RegionSite<Fields, Number, Storage, Name>> {
    using Body = Fields;
    static SiteFacts Facts() noexcept {
        return {SiteFacts::Sort::Scope, Number, Name::Get(), 0, &ScopeTypeOf<Storage>::kType, 0, 0, 0, 0, nullptr};
    }
};

}  // namespace detail
}  // namespace movenext

#endif
