// Copies listed members, shared objects and channel items into a snapshot, and back out of it.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include "state_copy.hpp"

#if defined(__GXX_ABI_VERSION) && !defined(_MSC_VER)
#include <cxxabi.h>

#include <cstdlib>
#endif

namespace movenext {
namespace detail {
namespace {

const TargetFunctions* FindIn(const std::vector<Subclass>& all, const std::type_info& type, const Cloner& cloner) {
    for (const Subclass& each : all) {
        if (*each.type == type) return each.functions;
    }
    const std::string name = NameOfType(type);
    Cloner::RefuseAt(cloner.field, "it points at a " + name + ": call AddClass<" + name +
                                       ">(name) on a SaveRegistry, and take the Snapshot of that");
}

// A transient routine goes on through a restore, so a channel that it waits on cannot be rewound.
void RequireNoTransient(const ChannelState& channel, Cause refusal) {
    if (channel.serves_transients) Refuse(refusal, "a transient routine waits on a Channel that snapshots rewind");
}

}  // namespace

std::string NameOfType(const std::type_info& type) {
#if defined(__GXX_ABI_VERSION) && !defined(_MSC_VER)
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                      std::free);
    if (name != nullptr) return ScopesIn(name.get()).back();
#endif
    return type.name();
}

void CopyItem(const Item& item, Items& to, ItemFunctions functions, Cloner& cloner) {
    if (functions.make == nullptr && !item.CanCopy())
        Refuse(Cause::CannotClone, "cannot clone the items of a Channel: list it in the Members() of its Behaviour");
    Item& copy = *NotNull(functions.make != nullptr ? functions.make(item) : item.Copy());
    to.PushBack(copy);
    if (functions.complete != nullptr) functions.complete(copy, item, cloner);
}

bool Roots::ManagesLifetimeOf(const OwnerGroup& owner) const {
    const StateClass* const state_class = StateClassOf(owner);
    if (state_class != nullptr && state_class->rewindable) return true;
    if (owner.class_info == nullptr || owner.embeddable) return false;
    return std::find(classes.begin(), classes.end(), owner.class_info->type()) != classes.end();
}

void StateCopy::DropRegions() {
    for (; !machines_with_regions_.empty(); machines_with_regions_.pop_back())
        machines_with_regions_.back().drop_regions(machines_with_regions_.back().machine);
}

// The machines of an unfinished copy have not all been noted, so then every finally block is skipped.
StateCopy::~StateCopy() {
    DropRegions();
    const SkipFinallyBlocks skip_finally(SkipsFinallyBlocks() || !complete_);
    channels_.clear();
    for (const Leaf& leaf : leaves_) {
        if (leaf.copy != nullptr) leaf.type->copy->destroy(leaf.copy);
    }
    for (const auto& each : shared_) each.second.functions->copy->destroy(each.second.copy);
}

StateCopy::Capture::Capture(StateCopy& copy, std::vector<Subclass> subclasses)
    : GameCloner(Purpose::Snapshot), copy_(copy) {
    copy.subclasses_ = std::move(subclasses);
    copy.serial_ = SharedRuntime().last_serial;
}

void StateCopy::Capture::Add(const Root& root) {
    copy_.roots_.push_back(root);
    field = root.name;
    Visit(nullptr, root.address, nullptr, *root.type);
}

bool StateCopy::Capture::Add(const OwnerGroup& owner) {
    if (owner.class_info == nullptr || !owner.class_info->lists_members) return false;
    const StateClass* const state_class = StateClassOf(owner);
    if (state_class == nullptr) {
        Refuse(Cause::CannotClone,
               "cannot clone a Behaviour that has a Members(): include <movenext/snapshot.hpp> in the "
               "header that defines its class");
    }
    Add({const_cast<void*>(owner.object), state_class->members, {state_class->origin, nullptr}});
    return true;
}

void StateCopy::Capture::Visit(const char* name, void* member, void* /*counterpart*/, const MemberType& type) {
    if (name != nullptr) field.name = name;
    copy_.leaves_.push_back({member, &type, nullptr});
    if (type.list != nullptr) return type.list(member, nullptr, *this);
    if (type.copy == nullptr) {
        const char* const first = static_cast<char*>(member);
        copy_.bytes_.insert(copy_.bytes_.end(), first, first + type.layout->size);
        return;
    }
    if (type.replace == nullptr) RefuseHere("a restore assigns each listed member, and this one has no assignment");
    if (!type.is_handle && !copied_.insert(member).second) return;
    void* const made = copy_.leaves_.back().copy = MakeCopy(*type.copy, member, *this);
    if (type.is_handle) return;
    Map(member, type.copy->size, made);
    type.copy->complete(made, member, *this);
}

const TargetFunctions* StateCopy::Capture::FindSubclass(const std::type_info& type) const {
    return FindIn(copy_.subclasses_, type, *this);
}

std::shared_ptr<void> StateCopy::Capture::Share(const std::shared_ptr<void>& target, const TargetFunctions* functions) {
    Holders& holders = holders_.emplace(target, Holders{field, target.get(), nullptr, 0}).first->second;
    if (holders.address != target.get()) RefuseHere("it shares ownership with a pointer to another part of its target");
    ++holders.count;
    if (functions == nullptr) return target;
    if (copy_.token_ == nullptr) copy_.token_ = std::make_shared<char>();
    if (holders.copy == nullptr) {
        const CopyFunctions& copying = *functions->copy;
        std::unique_ptr<void, void (*)(void*)> made(MakeCopy(copying, target.get(), *this), copying.destroy);
        copy_.shared_.emplace(made.get(), SharedTarget{target, made.get(), functions});
        holders.copy = made.release();
        pending_targets_.push_back(&holders);
    }
    return {copy_.token_, holders.copy};
}

void StateCopy::Capture::NoteChannel(ChannelState& channel, ItemFunctions items) {
    RequireNoTransient(channel, Cause::CannotClone);
    if (items.complete != nullptr)
        channel.first_sent = ~uint64_t{0};  // the channel is listed, so no snapshot can miss its items
    const auto added =
        copy_.channels_.emplace(std::piecewise_construct, std::make_tuple(&channel), std::tie(channel, items));
    if (added.second) pending_channels_.emplace_back(&added.first->second, field);
}

ItemFunctions StateCopy::Capture::UseChannel(ChannelState& channel) {
    NoteChannel(channel, {});
    return copy_.channels_.at(&channel).functions;
}

ItemFunctions StateCopy::Capture::RaisesOf(const EventState* event) const {
    const auto found = raises_.find(event);
    return found != raises_.end() ? found->second : ItemFunctions();
}

// Works from a list and not by recursion, since shared pointers may form a long chain.
void StateCopy::Capture::CopyPending() {
    while (!pending_targets_.empty() || !pending_channels_.empty()) {
        if (!pending_targets_.empty()) {
            const Holders& each = *pending_targets_.back();
            pending_targets_.pop_back();
            const CopyFunctions& functions = *copy_.shared_.at(each.copy).functions->copy;
            field = each.field;
            Map(each.address, functions.size, each.copy);
            functions.complete(each.copy, const_cast<void*>(each.address), *this);
            continue;
        }
        ChannelCopy& each = *pending_channels_.back().first;
        field = pending_channels_.back().second;
        pending_channels_.pop_back();
        for (const Item& item : each.channel->items) CopyItem(item, each.items, each.functions, *this);
    }
}

// Refuses an uncopied shared object that only the game's state holds. Each listed pointer to it now has a copy, so its
// use count is then twice the number of listed pointers.
void StateCopy::Capture::End() {
    for (const auto& each : holders_) {
        if (each.second.copy != nullptr || each.first.use_count() != 2 * each.second.count) continue;
        RefuseAt(
            each.second.field,
            "it is the only holder of an object that cannot be copied: give that type a Members(keep), or point at it "
            "as const");
    }
    copy_.self_contained_ = Finish();
    for (const RangeLoop& loop : loops) copy_.elements_.push_back(loop.copied_element);
    copy_.machines_with_regions_ = std::move(machines_with_regions);
    copy_.complete_ = true;
}

StateCopy::Restore::Restore(StateCopy& copy, Installation& installation)
    : GameCloner(Purpose::Restore), copy_(copy), installation_(installation) {
    self_contained = copy.self_contained_;
    saved_elements = copy.elements_.data();
}

// Each member is replaced as it is listed, so a list may depend on the members before.
void StateCopy::Restore::ReplaceMembers() {
    for (const Root& root : copy_.roots_) {
        field = root.name;
        Visit(nullptr, root.address, nullptr, *root.type);
    }
    if (next_leaf_ != copy_.leaves_.size()) RefuseList();
}

void StateCopy::Restore::RefuseList() const {
    RefuseWith(
        Cause::CannotRestore,
        "cannot restore " + std::string(field.origin().name) + ", '" + (field.name != nullptr ? field.name : "") +
            "': Members() lists other objects than it did: list the pointer or the container, and not what is in it");
}

// A shared target has a whole copy, and so a counterpart for each member.
void StateCopy::Restore::Visit(const char* name, void* member, void* counterpart, const MemberType& type) {
    if (name != nullptr) field.name = name;
    if (counterpart != nullptr) return Replace(member, counterpart, type);
    if (next_leaf_ == copy_.leaves_.size()) RefuseList();
    const Leaf& leaf = copy_.leaves_[next_leaf_++];
    if (leaf.address != member || leaf.type != &type) RefuseList();
    if (type.list != nullptr) return type.list(member, nullptr, *this);
    if (type.copy == nullptr)
        return Replace(member, &copy_.bytes_[Exchange(next_byte_, next_byte_ + type.layout->size)], type);
    if (leaf.copy == nullptr) return;
    if (!type.is_handle) Map(leaf.copy, type.copy->size, member);
    Replace(member, leaf.copy, type);
}

void StateCopy::Restore::Replace(void* live, void* saved, const MemberType& type) {
    if (type.list != nullptr) return type.list(live, saved, *this);
    if (type.copy == nullptr) return installation_.journal.ReplaceBytes(live, saved, type.layout->size);
    if (type.replace == nullptr) RefuseHere("a restore assigns each listed member, and this one has no assignment");
    type.replace(live, saved, installation_.journal);
    type.copy->complete(live, saved, *this);
}

const TargetFunctions* StateCopy::Restore::FindSubclass(const std::type_info& type) const {
    return FindIn(copy_.subclasses_, type, *this);
}

// A target that still exists is rewound where it is, so that its other holders see that too.
std::shared_ptr<void> StateCopy::Restore::Share(const std::shared_ptr<void>& target, const TargetFunctions* functions) {
    if (functions == nullptr) return target;
    std::shared_ptr<void>& live = targets_[target.get()];
    if (live != nullptr) return live;
    SharedTarget& saved = copy_.shared_.at(target.get());
    live = saved.live.lock();
    const bool is_new = live == nullptr;
    if (is_new) saved.live = live = saved.functions->share(MakeCopy(*saved.functions->copy, saved.copy, *this));
    installation_.targets.push_back(live);
    pending_.push_back({&saved, live.get(), is_new});
    return live;
}

void StateCopy::Restore::CopyPending() {
    while (!pending_.empty()) {
        const Pending each = pending_.back();
        pending_.pop_back();
        const TargetFunctions& functions = *each.saved->functions;
        Map(each.saved->copy, functions.copy->size, each.live);
        each.is_new ? functions.copy->complete(each.live, each.saved->copy, *this)
                    : Replace(each.live, each.saved->copy, *functions.in_place);
    }
}

void StateCopy::Restore::NoteNewHandle(ChannelHandle& copy) { installation_.new_channel_handles.push_back(&copy); }

void StateCopy::Restore::NoteHeldScale(HeldScale& held) {
    if (held.core == &installation_.core) installation_.held_scales.push_back(&held);
}

// A channel that the game has begun to use since the snapshot is emptied.
void StateCopy::Restore::PrepareChannels() {
    std::list<ChannelContents>& prepared = installation_.channels;
    for (const auto& each : copy_.channels_) {
        const ChannelCopy& saved = each.second;
        RequireNoTransient(*saved.channel, Cause::CannotRestore);
        prepared.emplace_back(*saved.channel, saved.closed);
        for (const Item& item : saved.items) CopyItem(item, prepared.back().items, saved.functions, *this);
    }
    for (ChannelState& channel : installation_.core.channels) {
        if (channel.handles == 0 || copy_.channels_.count(&channel) != 0) continue;
        RequireNoTransient(channel, Cause::CannotRestore);
        if (channel.first_sent != 0 && channel.first_sent <= copy_.serial_) {
            Refuse(Cause::CannotRestore,
                   "cannot restore: a Channel was in use before the snapshot, but nothing had waited on it yet, so its "
                   "items were not copied: list it in the Members() of a Behaviour");
        }
        prepared.emplace_back(channel, false);
    }
}

}  // namespace detail
}  // namespace movenext

#endif
