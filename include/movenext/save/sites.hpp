// What the macros tell a save about a body: its yields, its locals and its regions.
#ifndef MOVENEXT_SAVE_SITES_HPP
#define MOVENEXT_SAVE_SITES_HPP

#include <movenext/regions/foreach.hpp>
#include <movenext/save/notes.hpp>
#include <movenext/save/target.hpp>

namespace movenext {
namespace detail {

// The functions of one field's Codec.
struct FieldType {
    std::string (*kind)();
    Target (*content)(void* field);  // what a reference to its name leads to
    Json (*write)(void* field, Writer& writer);
    void (*complete)(void* field, const Json& saved, Reader& reader);
};

// A CO_USING or a CO_FOREACH that has no slot.
struct ScopeType {
    struct Parts {
        void* slot;
        int16_t* inner_region;
    };

    const FieldType* field;
    HeapScope* (*make)(void** loop_rooms);
    Parts (*parts)(HeapScope* scope);
};

// One of the regions around a yield.
struct RegionAround {
    int number;
    Block block;
    int inner_region;  // an index in the machine's array of inner regions, if it has one
};

struct SiteFacts {
    enum class Sort : uint8_t { Yield, Slot, Scope };  // at state 0, a yield is a CO_LOCAL

    Sort sort;
    int number;
    const char* text;  // of a yield, or the variable of a scope
    uint32_t slot;     // the hash of its name; for a scope of a lowered class, its rank among the unnamed fields
    const ScopeType* scope;
    int depth;
    int enclosing_try;
    int finallies;  // how many finally blocks are around
    int line;
    RegionAround (*region_at)(int depth);  // from the outermost
};

template <class Fields>
MOVENEXT_DETAIL_PER_MODULE const Note<SiteFacts>*& FirstSiteOf() {
    static const Note<SiteFacts>* first = nullptr;
    return first;
}

inline int RegionIn(const BodyScope* /*scope*/, int /*depth*/) { return 0; }

// A lowered class has only the numbers, which it gives through RegionIn.
inline RegionAround RegionOf(const void* /*lowered*/, int /*depth*/, int number) { return {number, Block::Body, 0}; }
template <class Outer, int Number, Block Kind, bool ByValue>
RegionAround RegionOf(const RegionScope<Outer, Number, Kind, ByValue>* /*scope*/, int depth, int /*number*/) {
    return depth == Outer::kDepth ? RegionAround{Number, Kind, InnerRegionIndex<Outer>(Kind)}
                                  : RegionOf(static_cast<const Outer*>(nullptr), depth, 0);
}
template <class TheScope>
RegionAround RegionAt(int depth) {
    const TheScope* const scope = nullptr;
    return RegionOf(scope, depth, RegionIn(scope, depth));
}

template <class AnySite>
struct SiteOf;

template <class Fields, int State, class TheScope, int Line, class Text>
struct SiteOf<Site<Fields, State, TheScope, Line, Text>> {
    using Body = Fields;
    static SiteFacts Facts() noexcept {
        return {SiteFacts::Sort::Yield, State,          Text::Get(),          0,    nullptr,
                TheScope::kDepth,       TheScope::kTry, TheScope::kFinallies, Line, RegionAt<TheScope>};
    }
};

template <class Fields, int Number, uint32_t SlotName>
struct SiteOf<SlotSite<Fields, Number, SlotName>> {
    using Body = Fields;
    static SiteFacts Facts() noexcept {
        return {SiteFacts::Sort::Slot, Number, nullptr, SlotName, nullptr, 0, 0, 0, 0, nullptr};
    }
};

template <class Fields, int Number, uint32_t Index, class Name>
struct SiteOf<FieldRegionSite<Fields, Number, Index, Name>> {
    using Body = Fields;
    static SiteFacts Facts() noexcept {
        return {SiteFacts::Sort::Scope, Number, Name::Get(), Index, nullptr, 0, 0, 0, 0, nullptr};
    }
};

template <class AnySite>
struct Noted {
    MOVENEXT_DETAIL_PER_MODULE static const Note<SiteFacts> kNote;
};
template <class AnySite>
const Note<SiteFacts> Noted<AnySite>::kNote MOVENEXT_DETAIL_EARLY(FirstSiteOf<typename SiteOf<AnySite>::Body>(),
                                                                  SiteOf<AnySite>::Facts());

}  // namespace detail
}  // namespace movenext

#endif
