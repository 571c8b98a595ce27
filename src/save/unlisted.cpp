// The part of GameWriter that looks for state which nothing lists. C++ cannot look inside a class. But a Channel marks
// its own address, and a handle is the address of its record, among whose references it counts.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "game_writer.hpp"

namespace movenext {
namespace detail {

namespace {

constexpr uint32_t kOwnReferences = 2;  // its owner's, and the image's

MOVENEXT_DETAIL_READS_PADDING const void* WordAt(const void* address) {
    const void* word = nullptr;
    std::memcpy(static_cast<void*>(&word), address, sizeof word);
    return word;
}

bool IsMarked(const void* address) { return reinterpret_cast<uintptr_t>(WordAt(address)) == ChannelMark::At(address); }

}  // namespace

// A load would change the items under a receiver that goes on running.
void GameWriter::NoteChannel(const ChannelState& channel) {
    if (channel.serves_transients) Refuse("a transient routine uses this channel: give it to AddObject instead");
    channels_.insert(&channel);
}

void GameWriter::NoteObject(const void* object, size_t bytes) {
    const bool is_inner = !objects_.empty() && objects_.back().first.Holds(object, bytes);
    if (!is_inner) objects_.emplace_back(ExtentOf(object, bytes), where);
}

void GameWriter::RequireListed(const ChannelState& channel) const {
    if (channel.size == 0 || channels_.count(&channel) != 0 || !state_.IsUnlistedChannel(channel)) return;
    Refuse(
        "it has a Channel with items that is not listed: list that in a Members(keep), or give it to AddVariable; or "
        "to AddObject, if its items are no part of the game");
}

// The scheduler's own lists point at records too.
void GameWriter::RequireListedHandle(const void* word, const std::vector<Extent>& of_the_scheduler) {
    const Live* const live = FindLive(WordAt(word));
    if (live == nullptr || live->record->references <= kOwnReferences + live->handles) return;
    if (FindExtent(of_the_scheduler.begin(), of_the_scheduler.end(), word) != of_the_scheduler.end()) return;
    for (const ListLink* neighbour : {live->record->previous, live->record->next}) {
        if (ExtentOf(neighbour, sizeof(ListLink)).Holds(word)) return;
    }
    if (listed_handles_.count(word) != 0) return;
    Refuse("it holds the Coroutine of " + std::string(NameOf(*live->record)) +
           ", which is not listed: list that handle in a Members(keep), or give it to AddVariable");
}

void GameWriter::RequireNothingUnlisted(const Image& image) {
    std::vector<Extent> of_the_scheduler = {ExtentOf(&state_.core, sizeof(Core))};
    const auto has_others = [](const Live& live) { return live.record->references > kOwnReferences + live.handles; };
    const bool has_handles = std::any_of(live_.begin(), live_.end(), has_others);
    for (const OwnerImage& owner : image.owners) {
        if (has_handles && owner.serial != 0)
            of_the_scheduler.push_back(ExtentOf(AsOwner(*owner.group), sizeof(OwnerGroup)));
    }
    std::sort(of_the_scheduler.begin(), of_the_scheduler.end(),
              [](const Extent& a, const Extent& b) { return a.end < b.end; });

    for (const auto& each : state_.objects) {
        const Target& target = each.second.target;
        objects_.emplace_back(ExtentOf(target.address, target.type->bytes),
                              Where{"object", each.first.c_str(), nullptr});
    }
    for (const auto& object : objects_) {
        where = object.second;
        const uintptr_t first = (object.first.begin + alignof(void*) - 1) & ~uintptr_t{alignof(void*) - 1};
        for (uintptr_t address = first; address + sizeof(void*) <= object.first.end; address += sizeof(void*)) {
            const auto* const word = reinterpret_cast<const ChannelHandle*>(address);  // NOLINT(*-int-to-ptr)
            if (IsMarked(word) && word->state != nullptr) RequireListed(*word->state);
            if (has_handles) RequireListedHandle(word, of_the_scheduler);
        }
    }

    where = {nullptr, "the game", nullptr};
    for (const ChannelState& channel : state_.core.channels) RequireListed(channel);
}

}  // namespace detail
}  // namespace movenext

#endif
