// Saving one machine: its state, its fields, and what it delegates to.
#ifndef MOVENEXT_SAVE_MACHINE_HPP
#define MOVENEXT_SAVE_MACHINE_HPP

#include <movenext/clone/clone.hpp>
#include <movenext/save/walks.hpp>

namespace movenext {
namespace detail {

template <class Field>
struct FieldTable {
    using Its = FieldCodec<Field>;

    static Target Content(void* at) { return Its::Content(*static_cast<Field*>(at)); }
    static Datum Write(void* at, Writer& writer) { return Its::Write(*static_cast<Field*>(at), writer); }
    static void Complete(void* at, const Datum& saved, Reader& reader) {
        Its::Complete(*static_cast<Field*>(at), saved, reader);
    }
    MOVENEXT_DETAIL_PER_MODULE static const FieldFunctions kFunctions;
};
template <class Field>
const FieldFunctions FieldTable<Field>::kFunctions = {IsInstance<Field, Slot>::value, Its::Kind, Content, Write,
                                                      Complete};

struct ReadFirstValues {
    template <class Field>
    Field operator()(const char* name, Field& /*not_built*/) const {
        reader.NowAt(routine, name);
        return FieldCodec<Field>::First(Member(saved, name), reader);
    }
    const KnownRoutine& routine;
    const Datum& saved;
    Reader& reader;
};

template <class Class, class... Rest>
Bare<Class>* ClassOfThis(TypeList<ThisField<Class>, Rest...>* fields);
void* ClassOfThis(const void* fields_without_this);

template <class P, class = void>
struct TaskCodec {
    static constexpr const NodeFunctions* Functions() { return nullptr; }
};

template <class P, class Types = FieldTypes<typename P::Fields>>
class MachineCodec;

template <class P, class... Types>
class MachineCodec<P, TypeList<void, Types...>> {
public:
    static constexpr Flaw kFlaw = FirstFlaw(FieldCodec<typename Shown<Types>::Type>::kFlaw...);

    static const SaveFunctions* Functions() {
        (void)&kListed;
        return &kFunctions;
    }

    static void Write(void* node, SavedMachine& saved, Writer& writer) {
        AnyEngine& engine = EngineOf(node);
        FieldEntry entries[sizeof...(Types) + 1] = {};
        engine.GetFields().movenext_list(entries);
        writer.WriteFields(saved, engine.state, entries);
        if (engine.WaitsInHandler()) Writer::Refuse("it waits in a CO_CATCH or a CO_FINALLY: try in a later frame");
        if (engine.state >= 0) WriteChain(engine.Chain(), saved, writer, Delegates());
        writer.NowAt(*saved.routine, "Current()");
        saved.current = CurrentCodec<T>::Write(engine, writer);
    }

    static void* Read(const Datum& saved, const KnownRoutine& routine, Reader& reader) {
        const SiteFacts* site = nullptr;
        const int16_t state = reader.ReadState(saved, routine, site);
        DetachedStack<T> node(NotNull(New<MachineNode<P, OnHeap>>()));
        AnyEngine& engine = EngineOf(node.top);
        if (state >= 0) {
            const Datum& fields = Member(saved, "fields");
            FieldsOf<Fields>(engine.GetFields()).Build(engine.GetFields(), ReadFirstValues{routine, fields, reader});
            engine.state = state;
            FieldEntry entries[sizeof...(Types) + 1] = {};
            engine.GetFields().movenext_list(entries);
            reader.ReadFields(fields, routine, state > 0, entries);
            if (state > 0) ReadChain(saved, engine.Chain(), reader, Delegates());
        }
        reader.NowAt(routine, "Current()");
        CurrentCodec<T>::Read(engine, Member(saved, "current"), reader);
        if (site != nullptr) {
            engine.Reopen({site->enclosing_try, site->reopen});
            YieldTraits<T>::SetLine(&engine.current, static_cast<uint32_t>(site->line));
        }
        return node.Take();
    }

private:
    using T = typename P::T;
    using Fields = typename P::Fields;
    using AnyEngine = Engine<Node<T>, P>;
    using Delegates = BoolConstant<(P::kMarks & kDelegates) != 0>;
    using Class = typename std::remove_pointer<decltype(detail::ClassOfThis(declval<TypeList<Types...>*>()))>::type;

    static AnyEngine& EngineOf(void* node) { return *static_cast<AnyEngine*>(static_cast<Node<T>*>(node)); }

    static void WriteChain(Node<T>** /*chain*/, SavedMachine& /*saved*/, Writer& /*writer*/, false_type /*has*/) {}
    static void WriteChain(Node<T>** chain, SavedMachine& saved, Writer& writer, true_type /*has*/) {
        if (*chain != nullptr) saved.delegates = writer.WriteStack(*chain);
    }
    static void ReadChain(const Datum& /*saved*/, Node<T>** /*chain*/, Reader& /*reader*/, false_type /*has*/) {}
    static void ReadChain(const Datum& saved, Node<T>** chain, Reader& reader, true_type /*has*/) {
        if (const Datum* delegates = saved.Find("delegates")) reader.ReadStack(*delegates, *chain);
    }

    // Listing only takes addresses, so a machine that has no fields yet will do.
    static void NameFields(FieldEntry* entries) {
        const DetachedStack<T> node(NotNull(New<MachineNode<P, OnHeap>>()));
        EngineOf(node.top).GetFields().movenext_list(entries);
    }

    MOVENEXT_DETAIL_PER_MODULE static const FieldFunctions* const kFields[sizeof...(Types) + 1];
    MOVENEXT_DETAIL_PER_MODULE static const SaveFunctions kFunctions;
    MOVENEXT_DETAIL_PER_MODULE static const BodyNote kListed;
};

template <class P, class... Types>
const FieldFunctions* const MachineCodec<P, TypeList<void, Types...>>::kFields[sizeof...(Types) + 1] = {
    &FieldTable<typename Shown<Types>::Type>::kFunctions..., nullptr};

template <class P, class... Types>
const SaveFunctions MachineCodec<P, TypeList<void, Types...>>::kFunctions = {{TypeIdOf<T>, Write, Read},
                                                                             TaskCodec<P>::Functions(),
                                                                             Fields::movenext_origin,
                                                                             TypeIdOf<Class>,
                                                                             CurrentCodec<T>::Kind,
                                                                             FirstSiteOf<Fields>,
                                                                             NameFields,
                                                                             kFields,
                                                                             sizeof...(Types)};

template <class P, class... Types>
const BodyNote MachineCodec<P, TypeList<void, Types...>>::kListed MOVENEXT_DETAIL_EARLY(FirstSaveableBody(),
                                                                                        &kFunctions);

// A Task, as the routine that Into() or Discard() made of it. One object in the save holds both.
template <class P>
struct TaskCodec<P, typename enable_if<Has<WrapperOf, typename P::T>::value>::type> {
    static constexpr const NodeFunctions* Functions() { return &kFunctions; }

private:
    using T = typename P::T;
    using Wrapper = WrapperOf<T>;
    using Outer = typename Wrapper::Yielded;
    using Result = Unreferenced<decltype(*declval<Wrapper&>().destination)>;

    static void Write(void* node, SavedMachine& saved, Writer& writer) {
        auto& task = *static_cast<Wrapper*>(static_cast<Node<Outer>*>(node));
        writer.NowAt(*saved.routine, "Into()");
        saved.into = writer.WritePointer(task.destination);
        saved.relayed = CurrentCodec<Outer>::Write(task, writer);
        MachineCodec<P>::Write(task.inner.Get(), saved, writer);
    }

    static void* Read(const Datum& saved, const KnownRoutine& routine, Reader& reader) {
        reader.NowAt(routine, "Into()");
        auto* const destination = reader.ReadPointer<Result>(Member(saved, "into"));
        DetachedStack<Outer> detached(NotNull(New<Wrapper>(OwnedNode<T>(), destination)));
        auto& task = *static_cast<Wrapper*>(detached.top);
        CurrentCodec<Outer>::Read(task, Member(saved, "relayed"), reader);
        task.inner = OwnedNode<T>(static_cast<Node<T>*>(MachineCodec<P>::Read(saved, routine, reader)));
        task.state = task.inner.Get()->state;
        YieldTraits<Outer>::SetLine(&task.current, YieldTraits<T>::RequestIn(task.inner.Get()->current.value).Line());
        return detached.Take();
    }

    MOVENEXT_DETAIL_PER_MODULE static const NodeFunctions kFunctions;
};

template <class P>
const NodeFunctions TaskCodec<P, typename enable_if<Has<WrapperOf, typename P::T>::value>::type>::kFunctions = {
    TypeIdOf<Outer>, Write, Read};

}  // namespace detail
}  // namespace movenext

#endif
