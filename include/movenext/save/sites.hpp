// What the macros tell a save about a body. It is noted when the program starts, since a save may be loaded before the
// body has ever run. The notes allocate nothing and are never destroyed, so they serve before and after main() too.
#ifndef MOVENEXT_SAVE_SITES_HPP
#define MOVENEXT_SAVE_SITES_HPP

#include <movenext/machine/features.hpp>
#include <movenext/regions/block.hpp>

// Ahead of the user's own globals, whose constructors may load a game.
#if MOVENEXT_DETAIL_GNU
#define MOVENEXT_DETAIL_EARLY __attribute__((init_priority(101)))
#else
#define MOVENEXT_DETAIL_EARLY
#endif

namespace movenext {
namespace detail {

// Links itself into a list.
template <class Facts>
struct Note {
    Note(const Note*& first, const Facts& its_facts) noexcept : next(first), facts(its_facts) { first = this; }

    const Note* next;
    Facts facts;
};

// A yield; at state 0, a CO_LOCAL; or without text, a region that has a slot.
struct SiteFacts {
    int number;
    const char* text;
    uint32_t slot_hash;
    int depth;
    int enclosing_try;
    int line;
    void (*reopen)(int16_t* inner_regions);
    int (*region_at)(int depth);  // the number of each region around it, from the outermost
};

template <class Fields>
MOVENEXT_DETAIL_PER_MODULE const Note<SiteFacts>*& FirstSiteOf() {
    static const Note<SiteFacts>* first = nullptr;
    return first;
}

inline int RegionIn(const BodyScope* /*scope*/, int /*depth*/) { return 0; }
template <class Outer, int Number, Block Kind>
int RegionIn(const RegionScope<Outer, Number, Kind>* /*scope*/, int depth) {
    return depth == Outer::kDepth ? Number : RegionIn(static_cast<const Outer*>(nullptr), depth);
}
template <class TheScope>
int RegionAt(int depth) {
    return RegionIn(static_cast<const TheScope*>(nullptr), depth);
}

// Notes each region around a yield as entering it would have. Returns where the innermost notes the next.
inline int16_t* EnterRegions(const BodyScope* /*scope*/, int16_t* inner_regions) { return inner_regions; }
template <class Outer, int Number, Block Kind>
int16_t* EnterRegions(const RegionScope<Outer, Number, Kind>* /*scope*/, int16_t* inner_regions) {
    int16_t* const outer = EnterRegions(static_cast<const Outer*>(nullptr), inner_regions);
    if (Kind != Block::Switch && Kind != Block::InSlot) return outer;
    int16_t* const own = inner_regions + InnerRegionIndex<Outer>(Kind);
    *outer = *own = Number;
    return own;
}
template <class TheScope>
void ReopenAt(int16_t* inner_regions) {
    EnterRegions(static_cast<const TheScope*>(nullptr), inner_regions);
}

template <class AnySite>
struct Noted;
template <class Fields, int State, class TheScope, int Line, class Text>
struct Noted<Site<Fields, State, TheScope, Line, Text>> {
    MOVENEXT_DETAIL_PER_MODULE static const Note<SiteFacts> kNote;
};
template <class Fields, int State, class TheScope, int Line, class Text>
const Note<SiteFacts> Noted<Site<Fields, State, TheScope, Line, Text>>::kNote MOVENEXT_DETAIL_EARLY(
    FirstSiteOf<Fields>(),
    {State, Text::Get(), 0, TheScope::kDepth, TheScope::kTry, Line, ReopenAt<TheScope>, RegionAt<TheScope>});

template <class Fields, int Number, uint32_t SlotName>
struct Noted<SlotSite<Fields, Number, SlotName>> {
    MOVENEXT_DETAIL_PER_MODULE static const Note<SiteFacts> kNote;
};
template <class Fields, int Number, uint32_t SlotName>
const Note<SiteFacts> Noted<SlotSite<Fields, Number, SlotName>>::kNote MOVENEXT_DETAIL_EARLY(
    FirstSiteOf<Fields>(), {Number, nullptr, SlotName, 0, 0, 0, nullptr, nullptr});

}  // namespace detail
}  // namespace movenext

#endif
