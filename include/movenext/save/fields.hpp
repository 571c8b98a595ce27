// Codecs for what only routines have: slots, enumerators, and the value that a machine has yielded.
#ifndef MOVENEXT_SAVE_FIELDS_HPP
#define MOVENEXT_SAVE_FIELDS_HPP

#include <movenext/save/functions.hpp>
#include <movenext/save/value_type.hpp>

namespace movenext {
namespace detail {

template <class T>
Target ContentOf(T& field) {
    return TargetOf(field);
}
template <class Array>
Target ContentOf(ArrayField<Array>& field) {
    return TargetOf(field.items);
}
template <class T>
Target ContentOf(Slot<T>& slot) {
    return slot.Full() ? TargetOf(slot.Get()) : Target{};
}
template <class Source>
Target ContentOf(Slot<Foreach<Source>>& slot) {
    return slot.Full() && !slot.Get().ElementMayBeGone() ? TargetOf(slot.Get().Current()) : Target{};
}

template <class Field>
struct FieldTypeOf {
    MOVENEXT_DETAIL_PER_MODULE static const FieldType kType;

private:
    static Target Content(void* field) { return ContentOf(*static_cast<Field*>(field)); }
    static Json Write(void* field, Writer& writer) { return Codec<Field>::Write(*static_cast<Field*>(field), writer); }
    static void Complete(void* field, const Json& saved, Reader& reader) {
        Codec<Field>::Complete(*static_cast<Field*>(field), saved, reader);
    }
};
template <class Field>
const FieldType FieldTypeOf<Field>::kType = {Codec<Field>::Kind, Content, Write, Complete};

// A slot is saved as a list of no value or one.
template <class T>
struct Codec<Slot<T>> : FilledCodec<Slot<T>, Codec<Bare<T>>::kFlaw> {
    static std::string Kind() { return "slot for " + Codec<Bare<T>>::Kind(); }
    static Json Write(Slot<T>& slot, Writer& writer) {
        return slot.Full() ? ListOf(WriteValue(slot.Get(), writer)) : Json::array();
    }
    static void Complete(Slot<T>& slot, const Json& saved, Reader& reader) {
        if (IsAbsent(saved)) return FillEmpty<T>(slot, Rank<1>());
        if (AsList(saved).empty()) return;
        BuildValue<T>(saved[0], reader, BuildInSlot<T>{slot});
        CompleteValue(slot.Get(), saved[0], reader);
    }

private:
    template <class Same, Require<is_default_constructible<Same>::value> = 0>
    static void FillEmpty(Slot<T>& slot, Rank<1> /*able*/) {
        slot.Emplace();
    }
    template <class Same>
    static void FillEmpty(Slot<T>& /*slot*/, Rank<0> /*unable*/) {
        Refuse(Cause::SaveOutOfDate, "it is new, and has no default constructor: give it a value with Migrate().Add");
    }
};

// A machine's `current`. A value is saved as a list of one, or as an empty list if there is none.
template <class T, bool IsWait = Has<CarriesRequest, T>::value>
struct CurrentCodec : WithFlaw<Codec<Bare<T>>::kFlaw> {
    static std::string Kind() { return Codec<Bare<T>>::Kind(); }
    static Request* RequestIn(Head<T>& /*head*/) { return nullptr; }
    static Json Write(Head<T>& head, Writer& writer) {
        return head.current.Readable() ? ListOf(WriteValue(head.current.Get(), writer)) : Json::array();
    }
    static void Read(Head<T>& head, const Json& saved, Reader& reader) {
        if (AsList(saved).empty()) return;
        head.current.Put(Codec<Bare<T>>::First(saved[0], reader));
        CompleteValue(head.current.Get(), saved[0], reader);
    }
};

template <class T>
struct CurrentCodec<T&, false> : Flawless {
    static std::string Kind() { return "reference"; }
    static Request* RequestIn(Head<T&>& /*head*/) { return nullptr; }
    static Json Write(Head<T&>& head, Writer& writer) { return writer.WritePointer(head.current.value); }
    static void Read(Head<T&>& head, const Json& saved, Reader& reader) {
        head.current.value = reader.ReadPointer<T>(saved);
    }
};

// A routine's `current` is a Request, which src/save/ writes and reads itself.
template <class T>
struct CurrentCodec<T, true> : Flawless {
    static std::string Kind() { return "wait"; }
    static Request* RequestIn(Head<T>& head) { return &YieldTraits<T>::RequestIn(head.current.value); }
    static Json Write(Head<T>& /*head*/, Writer& /*writer*/) { return {}; }
    static void Read(Head<T>& /*head*/, const Json& /*saved*/, Reader& /*reader*/) {}
};

template <class T>
const SaveFunctions* FindSaveFunctions(void* untyped, bool& wrapped, const char*& name, std::string& why_not) {
    const Node<T>& node = *static_cast<Node<T>*>(untyped);
    const auto* const functions = FindThroughWrapper<SaveFunctions>(node);
    wrapped = node.template Find<SaveFunctions>() == nullptr;
    if (functions == nullptr) name = OriginOf(node).name, why_not = WhyNotOptedIn(node, "Saveable");
    return functions;
}

template <class T>
struct NodeTypeOf {
    MOVENEXT_DETAIL_PER_MODULE static const NodeType kType;

private:
    static Node<T>& At(void* node) { return *static_cast<Node<T>*>(node); }
    static void* Parent(void* node) { return At(node).parent; }
    static void Push(void* top, void* node) { At(node).parent = Exchange(*static_cast<Node<T>**>(top), &At(node)); }
    static void* Top(void* chain) { return *static_cast<Node<T>**>(chain); }
    static void Destroy(void* node) { const DetachedStack<T> dropped(&At(node)); }
    static Json WriteCurrent(void* node, Writer& writer) { return CurrentCodec<T>::Write(At(node), writer); }
    static void ReadCurrent(void* node, const Json& saved, Reader& reader) {
        CurrentCodec<T>::Read(At(node), saved, reader);
    }
};
template <class T>
const NodeType NodeTypeOf<T>::kType = {TypeIdOf<T>, CurrentCodec<T>::Kind, Parent,       Push,       Top,
                                       Destroy,     FindSaveFunctions<T>,  WriteCurrent, ReadCurrent};

template <class T>
struct Codec<Enumerator<T>> : FilledCodec<Enumerator<T>> {
    static std::string Kind() { return "enumerator"; }
    static Json Write(const Enumerator<T>& enumerator, Writer& writer) {
        return enumerator ? writer.WriteEnumerator(Access::Inside(enumerator).Get(), FindSaveFunctions<T>) : Json();
    }
    static void Complete(Enumerator<T>& enumerator, const Json& saved, Reader& reader) {
        if (!saved.is_null()) reader.Defer(Read, &enumerator, saved);
    }

private:
    static void Read(void* at, const Json& saved, Reader& reader) {
        auto* const node = static_cast<Node<T>*>(reader.ReadEnumerator(saved, TypeIdOf<T>()));
        Access::Inside(*static_cast<Enumerator<T>*>(at)) = OwnedNode<T>(node);
    }
};

template <class T>
struct Codec<Enumerable<T>> : WholeCodec<Enumerable<T>, Flaw::KeptEnumerable> {};
template <class P>
struct Codec<Machine<P>> : WholeCodec<Machine<P>, Flaw::KeptMachine> {};
template <class Source>
struct Codec<OwnedOrBorrowed<Source>> : WholeCodec<OwnedOrBorrowed<Source>, Flaw::ForeignDelegation> {};

}  // namespace detail
}  // namespace movenext

#endif
