// Saving a CO_FOREACH_IN that is suspended in the middle of its loop.
#ifndef MOVENEXT_SAVE_WALKS_HPP
#define MOVENEXT_SAVE_WALKS_HPP

#include <movenext/save/fields.hpp>

namespace movenext {
namespace detail {

// The source of a walk: kept, or borrowed.
template <class Source>
struct SourceCodec : FieldCodec<Bare<Source>> {};
template <class Element, size_t N>
struct SourceCodec<Element[N]> : FieldCodec<ArrayField<Bare<Element[N]>>> {
    static void Complete(Element (& /*source*/)[N], const Datum& /*saved*/, Reader& /*reader*/) {}
};
template <class Source>
struct SourceCodec<Source&> : Flawless {
    static std::string Kind() { return "reference"; }
    static Datum Write(Source& source, Writer& writer) { return writer.WritePointer(AddressOf(source)); }
    static Source& First(const Datum& saved, Reader& reader) { return reader.ReadTarget<Source>(saved); }
    static void Complete(Source& /*source*/, const Datum& /*saved*/, Reader& /*reader*/) {}
};

template <class Element>
Datum WriteLatest(Latest<Element>& latest, Writer& writer) {
    return WriteValue(latest.element.Get(), writer);
}
template <class Element>
Datum WriteLatest(Latest<Element&>& /*latest*/, Writer& /*writer*/) {
    return {};
}

template <class Element>
Codec<Bare<Element>> CodecOfLatest(Latest<Element>* latest);
template <class Element>
Flawless CodecOfLatest(Latest<Element&>* latest);

template <class Element>
void ReadLatest(Latest<Element>& latest, const Datum& saved, Reader& reader) {
    latest.element.Emplace(ReadValue<Element>(Member(saved, "element"), reader));
}
template <class Element>
void ReadLatest(Latest<Element&>& /*latest*/, const Datum& /*saved*/, Reader& /*reader*/) {}

template <class Walk>
struct WalkCodec : WithFlaw<Flaw::WalkedClass> {};

template <class Pass>
struct WalkCodec<EnumeratorWalk<Pass>> : WithFlaw<SourceCodec<Pass>::kFlaw> {
    static std::string Kind() { return SourceCodec<Pass>::Kind(); }
    static Datum Write(EnumeratorWalk<Pass>& walk, Writer& writer) {
        return SourceCodec<Pass>::Write(walk.kept.Get(), writer);
    }
    static Datum Index(EnumeratorWalk<Pass>& /*walk*/) { return {}; }
    template <class Source>
    static void Read(Slot<Foreach<Source>>& slot, const Datum& saved, Reader& reader) {
        slot.Emplace(FromParts(), SourceCodec<Pass>::First(Member(saved, "source"), reader));
        SourceCodec<Pass>::Complete(slot.Get().kept.Get(), Member(saved, "source"), reader);
    }
};

template <class Source>
struct WalkCodec<EnumerableWalk<Source>> : WalkCodec<EnumeratorWalk<EnumeratorOf<Source>>> {};

template <class Source, class Walk>
struct RangeCodec : WithFlaw<Has<Hasher, Bare<Source>>::value ? Flaw::UnorderedWalk : SourceCodec<Source>::kFlaw> {
    static std::string Kind() { return SourceCodec<Source>::Kind(); }
    static Datum Write(Walk& walk, Writer& writer) {
        if (walk.EndsEarly()) Writer::Refuse("it walks a string literal, or a container that has grown");
        return SourceCodec<Source>::Write(walk.kept.Get(), writer);
    }
    static Datum Index(Walk& walk) { return Datum::Natural(walk.Index()); }
    static void Read(Slot<Foreach<Source>>& slot, const Datum& saved, Reader& reader) {
        slot.Emplace(SourceCodec<Source>::First(Member(saved, "source"), reader), false);
        const size_t index = AsIndex(Member(saved, "index"), ~size_t{0});
        for (size_t step = 0; step <= index; ++step) {
            if (!slot.Get().Advance()) Refuse(Cause::SaveOutOfDate, "what it walks is too short for its place");
        }
    }
};

template <class Source>
struct WalkCodec<RangeWalk<Source>> : RangeCodec<Source, RangeWalk<Source>> {};
template <class Source>
struct WalkCodec<ContainerWalk<Source>> : RangeCodec<Source, ContainerWalk<Source>> {};
template <class Source>
struct WalkCodec<VectorWalk<Source>> : RangeCodec<Source, VectorWalk<Source>> {};

// A reference to the slot's name leads to the element.
template <class Source>
struct FieldCodec<Slot<Foreach<Source>>> {
    using Walk = Slot<Foreach<Source>>;
    using Inner = WalkCodec<typename WalkChoice<Source>::Type>;
    static constexpr Flaw kFlaw =
        FirstFlaw(Inner::kFlaw, decltype(detail::CodecOfLatest(declval<Foreach<Source>*>()))::kFlaw);

    static std::string Kind() { return "foreach over " + Inner::Kind(); }
    static Datum Write(Walk& slot, Writer& writer) {
        if (!slot.Full()) return nullptr;
        const Datum source = Inner::Write(slot.Get(), writer);
        return writer.Object(
            {{"element", WriteLatest(slot.Get(), writer)}, {"index", Inner::Index(slot.Get())}, {"source", source}});
    }
    static Walk First(const Datum& /*saved*/, Reader& /*reader*/) { return {}; }
    static void Complete(Walk& slot, const Datum& saved, Reader& reader) {
        if (saved.IsNull()) return;
        Inner::Read(slot, saved, reader);
        ReadLatest(slot.Get(), saved, reader);
    }
    static Target Content(Walk& slot) { return slot.Full() ? TargetOf(slot.Get().Current()) : Target{}; }
};

}  // namespace detail
}  // namespace movenext

#endif
