// Keeps a destroyed owner in memory, and ends its events, channels and inner owners as its destructor would have.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <list>
#include "image.hpp"
#include "keeper.hpp"

namespace movenext {
namespace detail {
namespace {

// Something that a destructor would end.
struct MemberEnd {
    const void* position;  // the member's address, or that of the direct member which holds it on the heap
    void* member;
    void (*end)(void* member);
};

class EndFinder final : public PartVisitor {
public:
    EndFinder(Extent object, std::list<MemberEnd>& found) : object_(object), found_(found) {}

private:
    // What is shared, and a global that Members() lists, outlive the object.
    void Visit(void* part, void* /*counterpart*/, const Layout& layout, bool shared) override {
        if (shared || (position_ == nullptr && !object_.Holds(part))) return;
        const void* const outer = Exchange<const void*>(position_, object_.Holds(part) ? part : position_);
        if (layout.end != nullptr) found_.push_back({position_, part, layout.end});
        layout.parts(part, nullptr, *this);
        position_ = outer;
    }

    Extent object_;
    std::list<MemberEnd>& found_;
    const void* position_ = nullptr;
};

void EndInnerOwner(void* member) {
    auto& owner = *static_cast<OwnerGroup*>(member);
    if (owner.behaviour != nullptr) owner.behaviour->Destroy();
    owner.closed = true;
    owner.End(false);
}

void CloseChannel(void* member) {
    static_cast<ChannelState*>(member)->closed = true;
    static_cast<ChannelState*>(member)->WakeWaiters();
}

}  // namespace

Keeper& Keeper::Of(OwnerGroup& owner) {
    if (!owner.keeper) owner.keeper.Reset(NotNull(New<Keeper>(owner)));
    return *static_cast<Keeper*>(owner.keeper.Get());
}

// Without memory for the note, an unlisted signal ends only when its object is deleted.
void Keeper::NoteWait(Core& core, Wait& wait) noexcept {
    const bool is_event = wait.Type() == WaitType::Event;
    if (!is_event && wait.Type() != WaitType::Send && wait.Type() != WaitType::Receive) return;
    EventState* const event = is_event ? static_cast<Listener&>(wait).GetEvent() : nullptr;
    ChannelState* const channel = is_event ? nullptr : &static_cast<ChannelWait&>(wait).channel;
    const void* const address = is_event ? event : channel->handle_address;
    OwnerGroup* owner = core.owners.index.Around(reinterpret_cast<uintptr_t>(address), 1);
    while (owner != nullptr && owner->embeddable) owner = owner->links.enclosing;
    if (owner == nullptr || !owner->keeper) return;
    MOVENEXT_DETAIL_TRY {
        Signal& signal = Of(*owner).waited_for_[address];
        if (event != nullptr && !signal.in_event.Linked()) signal.in_event.LinkBefore((signal.event = event)->watchers);
        if (channel != nullptr && !signal.channel) signal.channel = Ref<ChannelState>(*channel);
    } MOVENEXT_DETAIL_CATCH_ALL {
    }
}

bool Keeper::Keep() noexcept {
    if (holds_ == 0 || owner->embeddable || !(is_state || ended_by_restore)) return false;
    if (Exchange(members_ended_, true)) return true;
    const OwnerGuard guard(*owner);
    MOVENEXT_DETAIL_TRY {
        EndMembers();
    } MOVENEXT_DETAIL_CATCH_ALL {  // out of memory: its members end when it is deleted
    }
    return true;
}

// Does for the rest of the game what deleting the object would, and in the same order. Otherwise holding a snapshot
// would change the game.
void Keeper::EndMembers() {
    owner->End(false);
    Core& core = *owner->core;
    const Extent object = ExtentOf(owner->object, owner->object_size);
    std::list<MemberEnd> ends;
    const StateClass* const state_class = StateClassOf(*owner);
    EndFinder finder(object, ends);
    if (state_class != nullptr && state_class->members != nullptr)
        state_class->members->layout->parts(const_cast<void*>(owner->object), nullptr, finder);
    for (const auto& each : waited_for_) {
        const Signal& signal = each.second;
        if (signal.channel && signal.channel->handle_address == each.first)
            ends.push_back({each.first, signal.channel.Get(), CloseChannel});
        if (signal.in_event.Linked())
            ends.push_back({each.first, signal.event, [](void* event) { static_cast<EventState*>(event)->WakeAll(); }});
    }
    for (HeldScale& held : core.clock.held_scales) {
        if (object.Holds(&held)) ends.push_back({&held, &held, SignalEnd<HeldTimeScale>::End});
    }
    OwnerIndex& index = core.owners.index;
    OwnerGroup* inner = index.embeddable != 0 ? index.NextInside(owner->Extent(), owner->Extent()) : nullptr;
    for (; inner != nullptr; inner = index.NextInside(owner->Extent(), inner->Extent()))
        ends.push_back({inner, inner, EndInnerOwner});
    ends.sort([](const MemberEnd& a, const MemberEnd& b) { return std::less<const void*>()(b.position, a.position); });
    for (const MemberEnd& each : ends) each.end(each.member);
}

void Keeper::Revive() noexcept {
    ended_by_restore = members_ended_ = false;
    OwnerImage::Revive(*owner);
}

void Keeper::Destroy() noexcept {
    owner = nullptr;
    waited_for_.clear();
    if (holds_ == 0) Delete(this);
}

OwnerHold::~OwnerHold() {
    if (keeper_ == nullptr || --keeper_->holds_ != 0) return;
    if (keeper_->owner != nullptr) {
        const Pin delete_on_unpin(*keeper_->owner);
    } else {
        Delete(keeper_);
    }
}

}  // namespace detail
}  // namespace movenext

#endif
