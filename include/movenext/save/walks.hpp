// Saving a CO_FOREACH that is suspended in the middle of its loop. A load never evaluates its source again.
#ifndef MOVENEXT_SAVE_WALKS_HPP
#define MOVENEXT_SAVE_WALKS_HPP

#include <movenext/save/fields.hpp>

namespace movenext {
namespace detail {

// The source of a walk: kept, or borrowed.
template <class Source>
struct SourceCodec : Codec<Bare<Source>> {};

template <class Element, size_t N>
struct SourceCodec<Element[N]> : Codec<Bare<Element[N]>> {
    static ArrayField<Bare<Element[N]>> First(const Json& /*saved*/, Reader& /*reader*/) { return {}; }
};

template <class Source>
struct SourceCodec<Source&> : Flawless {
    static std::string Kind() { return "reference"; }
    static Json Write(const Source& source, Writer& writer) {
        return writer.WritePointer(const_cast<Source*>(AddressOf(source)));
    }
    static Source& First(const Json& saved, Reader& reader) { return reader.ReadTarget<Source>(saved); }
    static void Complete(const Source& /*source*/, const Json& /*saved*/, Reader& /*reader*/) {}
};

// The element, if it comes by value.
template <class Element>
struct ElementCacheCodec : WithFlaw<Codec<Bare<Element>>::kFlaw> {
    static void Write(ElementCache<Element>& cache, Json& saved, Writer& writer) {
        saved["element"] = WriteValue(cache.element.Get(), writer);
    }
    static void Read(ElementCache<Element>& cache, const Json& saved, Reader& reader) {
        cache.element.Emplace(Codec<Bare<Element>>::First(Member(saved, "element"), reader));
        CompleteValue(cache.element.Get(), Member(saved, "element"), reader);
    }
};
template <class Element>
struct ElementCacheCodec<Element&> : Flawless {
    static void Write(ElementCache<Element&>& /*cache*/, Json& /*saved*/, Writer& /*writer*/) {}
    static void Read(ElementCache<Element&>& /*cache*/, const Json& /*saved*/, Reader& /*reader*/) {}
};
template <class Element>
ElementCacheCodec<Element> CodecOfCache(ElementCache<Element>* cache);

template <class Walk>
struct WalkCodec : WithFlaw<Flaw::WalkedClass> {};

template <class Pass>
struct WalkCodec<EnumeratorWalk<Pass>> : WithFlaw<SourceCodec<Pass>::kFlaw> {
    static std::string Kind() { return SourceCodec<Pass>::Kind(); }
    static void Write(EnumeratorWalk<Pass>& walk, Json& saved, Writer& writer) {
        saved["source"] = SourceCodec<Pass>::Write(Unconst(walk.kept.Get()), writer);
    }
    template <class Source>
    static void Read(Slot<Foreach<Source>>& slot, const Json& saved, Reader& reader) {
        slot.Emplace(FromParts(), SourceCodec<Pass>::First(Member(saved, "source"), reader));
        SourceCodec<Pass>::Complete(Unconst(slot.Get().kept.Get()), Member(saved, "source"), reader);
    }
};

template <class Source>
struct WalkCodec<EnumerableWalk<Source>> : WalkCodec<EnumeratorWalk<EnumeratorOf<Source>>> {};

template <class Source, class Walk>
struct RangeCodec : WithFlaw<Has<Hasher, Bare<Source>>::value ? Flaw::UnorderedWalk : SourceCodec<Source>::kFlaw> {
    static std::string Kind() { return SourceCodec<Source>::Kind(); }
    static void Write(Walk& walk, Json& saved, Writer& writer) {
        if (walk.EndsEarly()) Writer::Refuse("it walks a string literal, or a container that has grown");
        saved["source"] = SourceCodec<Source>::Write(Unconst(walk.kept.Get()), writer);
        saved["index"] = walk.Index();
    }

    // The walk is built before a source that it keeps has its elements, so it finds its place afterwards.
    static void Read(Slot<Foreach<Source>>& slot, const Json& saved, Reader& reader) {
        slot.Emplace(SourceCodec<Source>::First(Member(saved, "source"), reader), false);
        Walk& walk = slot.Get();
        SourceCodec<Source>::Complete(Unconst(walk.kept.Get()), Member(saved, "source"), reader);
        walk.Restart();
        const size_t index = AsIndex(Member(saved, "index"), ~size_t{0});
        for (size_t step = 0; step <= index; ++step) {
            if (!walk.Advance()) Refuse(Cause::SaveOutOfDate, "what it walks is too short for its place");
        }
    }
};
template <class Source>
struct WalkCodec<RangeWalk<Source>> : RangeCodec<Source, RangeWalk<Source>> {};
template <class Source>
struct WalkCodec<ContainerWalk<Source>> : RangeCodec<Source, ContainerWalk<Source>> {};
template <class Source>
struct WalkCodec<VectorWalk<Source>> : RangeCodec<Source, VectorWalk<Source>> {};

template <class Source>
struct ForeachCodec {
    using Walk = WalkCodec<typename WalkChoice<Source>::Type>;
    using Element = decltype(detail::CodecOfCache(declval<Foreach<Source>*>()));
};

// A foreach is saved as null, or as an object while its loop is open.
template <class Source>
struct Codec<Slot<Foreach<Source>>>
    : ForeachCodec<Source>,
      FilledCodec<Slot<Foreach<Source>>,
                  FirstFlaw(ForeachCodec<Source>::Walk::kFlaw, ForeachCodec<Source>::Element::kFlaw)> {
    static std::string Kind() { return "foreach over " + Codec::Walk::Kind(); }
    static Json Write(Slot<Foreach<Source>>& slot, Writer& writer) {
        if (!slot.Full()) return {};
        Document saved(Json::object());
        Codec::Walk::Write(slot.Get(), saved.json, writer);
        Codec::Element::Write(slot.Get(), saved.json, writer);
        return std::move(saved.json);
    }
    static void Complete(Slot<Foreach<Source>>& slot, const Json& saved, Reader& reader) {
        if (saved.is_null()) return;
        Codec::Walk::Read(slot, saved, reader);
        Codec::Element::Read(slot.Get(), saved, reader);
    }
};

}  // namespace detail
}  // namespace movenext

#endif
