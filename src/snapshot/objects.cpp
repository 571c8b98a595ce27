#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <map>
#include <movenext/snapshot/objects.hpp>
#include <set>

namespace movenext {
namespace detail {
namespace {

void VisitMembers(OwnerGroup& owner, MemberVisitor visitor) {
    if (owner.visit_members != nullptr) owner.visit_members(const_cast<void*>(owner.object), visitor);
}

OwnerGroup* AsRewindable(Group& group) {
    if (&group == &group.core->owners.ownerless) return nullptr;
    auto& owner = static_cast<OwnerGroup&>(group);
    return owner.visit_members != nullptr ? &owner : nullptr;
}

// Finds the owners that are members of a Rewindable: an Attached, or a CoroutineScope. Those are attached before it is.
void LinkParts(const Image& image) {
    std::map<const void*, OwnerGroup*, std::less<const void*>> candidates;
    for (const OwnerImage& each : image.owners) {
        if (each.serial == 0) continue;
        auto& owner = static_cast<OwnerGroup&>(*each.group);
        if (each.rewindable && !candidates.empty()) {
            const auto end = candidates.lower_bound(static_cast<const char*>(owner.object) + owner.object_size);
            for (auto part = candidates.lower_bound(owner.object); part != end; part = candidates.erase(part)) {
                const LifeReference whole(Life::Of(owner));
                Life* const life = Life::Of(*part->second);
                life->earlier_part = Exchange(whole.life->last_part, life);
                life->is_part = true;
            }
        }
        if (owner.created_as == nullptr && (owner.life == nullptr || !owner.life->is_part)) candidates[&owner] = &owner;
    }
}

// A destroyed object stays in memory for the snapshots, so this does what the destructors of its members would, and in
// their order. Otherwise keeping a snapshot would change the game.
void EndMembers(OwnerGroup& destroyed) {
    std::vector<MemberVisitor::Signal> members;
    VisitMembers(destroyed, MemberVisitor(members));
    for (const Life* part = destroyed.life->last_part; part != nullptr; part = part->earlier_part) {
        if (!part->Alive()) continue;
        members.push_back({part->owner, [](void* member) {
                               auto& owner = *static_cast<OwnerGroup*>(member);
                               if (owner.behaviour != nullptr) return owner.behaviour->Destroy();
                               owner.closed = true;
                               owner.End(true);
                           }});
    }
    std::sort(members.begin(), members.end(), [](const MemberVisitor::Signal& a, const MemberVisitor::Signal& b) {
        return std::less<const void*>()(b.member, a.member);
    });
    for (const MemberVisitor::Signal& each : members) each.end(each.member);
}

template <class Visitor>
void ForEachChannel(Core& core, Visitor visit) {
    for (ListLink* link = core.channels.next; link != &core.channels; link = link->next) {
        auto& channel = *static_cast<ChannelState*>(link);
        if (channel.channels != 0 || channel.reserved != 0 || channel.reserved_room != 0 || !channel.receivers.Empty())
            visit(channel);
    }
}

// A transient routine goes on through a restore, so the channel cannot be taken back under it.
void RequireNoTransient(const ChannelState& channel, Cause refusal) {
    if (channel.has_had_transients) Refuse(refusal, "a transient routine waits on a Channel that snapshots rewind");
}

}  // namespace

void VariableCopies::AddBytes(char* begin, size_t size) {
    bytes_.insert(bytes_.end(), begin, begin + size);
    if (spans_.empty() || spans_.back().begin + spans_.back().size != begin) spans_.push_back({begin, 0});
    spans_.back().size += size;
}

void VariableCopies::Assign() const {
    const char* next = bytes_.data();
    for (const Span& span : spans_) std::memcpy(span.begin, Exchange(next, next + span.size), span.size);
    for (const std::unique_ptr<Copy>& copy : others_) copy->Assign();
}

void ObjectImages::Capture(Core& core, const Image& image) {
    LinkParts(image);
    for (const OwnerImage& each : image.owners) {
        if (each.serial == 0) continue;
        auto& owner = static_cast<OwnerGroup&>(*each.group);
        if (!each.rewindable && (owner.life == nullptr || !owner.life->is_part)) continue;
        const LifeReference life(Life::Of(owner));
        lives_.push_back(life);
        ++owner.life->snapshots;
        owner.life->when_kept = EndMembers;
        VisitMembers(owner, MemberVisitor(members_, core));
    }
}

void ObjectImages::Clear() {
    members_ = VariableCopies();
    for (; !lives_.empty(); lives_.pop_back()) {
        Life& life = *lives_.back().life;
        if (--life.snapshots == 0 && life.owner != nullptr) Pin{*life.owner};  // its release deletes a destroyed owner
    }
}

VariableCopies ObjectImages::CopyMembersNow(Core& core) const {
    VariableCopies copies;
    for (const LifeReference& each : lives_) {
        if (each.life->owner != nullptr) VisitMembers(*each.life->owner, MemberVisitor(copies, core));
    }
    return copies;
}

void ObjectImages::Revive(Core& core) const {
    bool any = false;
    for (const LifeReference& each : lives_) {
        if (each.life->owner == nullptr || !each.life->owner->closed) continue;
        OwnerImage::Revive(*each.life->owner);
        any = true;
    }
    if (any) OwnerImage::OrderHooks(core);
}

void ObjectImages::DestroyOthers(Core& core) const {
    std::vector<uint64_t> kept;
    kept.reserve(lives_.size());
    for (const LifeReference& each : lives_) {
        if (each.life->owner != nullptr) kept.push_back(each.life->owner->serial);
    }
    if (!std::is_sorted(kept.begin(), kept.end())) std::sort(kept.begin(), kept.end());
    std::vector<WeakRef<Behaviour>> others;  // weak, since the destructor of one may destroy another
    for (Group& group : core.owners.groups) {
        const OwnerGroup* const owner = AsRewindable(group);
        if (owner == nullptr || owner->closed || std::binary_search(kept.begin(), kept.end(), owner->serial)) continue;
        others.emplace_back(owner->behaviour);
    }
    for (const WeakRef<Behaviour>& each : others) {
        if (each) each->Destroy();
    }
}

ChannelItem* CopyOfItem(const ChannelState& channel, const ChannelItem& item) {
    if (channel.copy_item != nullptr) return NotNull(channel.copy_item(item));
    Refuse(Cause::CannotClone,
           "cannot clone the items of a Channel: list it in the Members() of a Rewindable, or in a Cloneable routine");
}

ChannelImages::Contents::Contents(ChannelState& its_state, bool is_closed)
    : state(*its_state.Retained()), closed(is_closed) {}

ChannelImages::Contents::~Contents() {
    while (ChannelItem* item = items.PopFront()) item->Destroy();
    state.Release();
}

void ChannelImages::Contents::CopyItems(List<ChannelItem>& from) {
    for (const ChannelItem& item : from) {
        items.PushBack(*CopyOfItem(state, item));
        ++size;
    }
}

void ChannelImages::Capture(Core& core, const Image& image) {
    std::set<const ChannelState*> with_paused_waiters;  // those are in no list
    for (size_t i = 0; core.channels.Linked() && i < image.coroutines.size(); ++i) {
        const Record& record = *image.coroutines[i].record;
        const ChannelWait* const wait = record.Paused() ? ChannelWait::In(record.GetRequest()) : nullptr;
        if (wait != nullptr) with_paused_waiters.insert(&wait->channel);
    }
    serial_ = ++SharedRuntime().last_serial;
    ForEachChannel(core, [&](ChannelState& channel) {
        RequireNoTransient(channel, Cause::CannotClone);
        channels_.emplace_back(channel, channel.closed);
        channels_.back().CopyItems(channel.items);
        channels_.back().had_waiters =
            !channel.senders.Empty() || !channel.receivers.Empty() || with_paused_waiters.count(&channel) != 0;
    });
}

ChannelImages ChannelImages::Prepare(Core& core) const {
    ChannelImages prepared;
    for (const Contents& each : channels_) {
        if (each.had_waiters && !each.closed && each.state.channels == 0) {
            Refuse(Cause::CannotRestore, "cannot restore: a Channel that a routine waits on has been destroyed");
        }
        RequireNoTransient(each.state, Cause::CannotRestore);
        prepared.channels_.emplace_back(each.state, each.closed);
        prepared.channels_.back().CopyItems(each.items);
    }
    ForEachChannel(core, [&](ChannelState& channel) {
        if (channel.enlisted_at < serial_ || channel.channels == 0) return;
        RequireNoTransient(channel, Cause::CannotRestore);
        if (channel.used_at < serial_) {
            Refuse(Cause::CannotRestore,
                   "cannot restore: a Channel was in use before the snapshot, but nothing had waited on it yet, so its "
                   "items were not copied: list it in the Members() of a Rewindable");
        }
        prepared.channels_.emplace_back(channel, false);
    });
    return prepared;
}

void ChannelImages::Install() noexcept {
    for (Contents& each : channels_) {
        List<ChannelItem> old;
        each.state.items.MoveAllBefore(old);
        each.items.MoveAllBefore(each.state.items);
        old.MoveAllBefore(each.items);
        each.state.size = each.size;
        each.state.closed = each.closed || each.state.channels == 0;
    }
}

void EventWatch::Capture(const Image& image) {
    for (const auto& each : image.events) {
        watchers_.emplace_back();
        watchers_.back().waiter = each.second;
        watchers_.back().LinkBefore(each.first->watchers);
    }
}

void EventWatch::RequireAll() const {
    for (const Watcher& watcher : watchers_) {
        if (watcher.Linked()) continue;
        RefuseWith(Cause::CannotRestore, "cannot restore " + std::string(watcher.waiter) +
                                             ": the event that it waits for has been destroyed");
    }
}

}  // namespace detail
}  // namespace movenext

#endif
