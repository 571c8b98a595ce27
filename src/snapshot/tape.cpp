#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include "tape.hpp"

namespace movenext {
namespace detail {

void Tape::Recorder::Reference(const char* /*key*/, void*& target, Referent /*referent*/) {
    if (!Has(nullptr, target != nullptr)) return;
    tape_.pointers_.push_back({target, cloner_.field});
    cloner_.Follow(static_cast<void*>(&tape_.pointers_.back().target));
}

Tape::Watch& Tape::Recorder::AddWatched(void* target) {
    Reference(nullptr, target, Referent::Value);
    tape_.watches_.emplace_back();
    tape_.watches_.back().original = target;
    return tape_.watches_.back();
}

void Tape::Recorder::Beat(const char* /*key*/, PeriodicWait*& periodic) {
    Watch& watch = AddWatched(periodic);
    if (periodic != nullptr) watch.of_periodic.Watch(periodic->watched);
}

void Tape::Recorder::Event(EventState*& event, bool /*needed*/) {
    Watch& watch = AddWatched(event);
    if (event != nullptr) watch.in_event.LinkBefore(event->watchers);
    values_ = cloner_.ValuesOf(event);
}

void Tape::Recorder::Channel(ChannelState*& channel, bool /*waits*/) {
    items_ = cloner_.UseChannel(*channel);
    tape_.channels_.push_back(channel);
    Has(nullptr, !channel->closed);
}

void Tape::Recorder::Raise(Raised*& raised) {
    KeptRaise kept = {std::unique_ptr<Raised, Deleter>(NotNull(raised->Copy())), values_};
    tape_.raises_.push_back(std::move(kept));
    if (values_ != nullptr) values_(*tape_.raises_.back().raised, *raised, cloner_);
}

void Tape::Recorder::Item(ChannelItem*& item) {
    KeptItem kept = {std::unique_ptr<ChannelItem, Deleter>(MakeItemCopy(*item, items_)), items_};
    tape_.items_.push_back(std::move(kept));
    CompleteItemCopy(*tape_.items_.back().item, *item, items_, cloner_);
}

Tape::Player::Player(const Tape& tape, Installation& its_installation, Cloner& cloner)
    : Archive(its_installation.core, &its_installation),
      number_(tape.numbers_.data()),
      handle_(tape.handles_.data()),
      target_(tape.targets_.data()),
      channel_(tape.channels_.data()),
      saved_pointer_(tape.pointers_.begin()),
      watch_(tape.watches_.begin()) {
    pointers_.reserve(tape.pointers_.size());
    for (const Pointer& each : tape.pointers_) {
        pointers_.push_back(each.target);
        cloner.Follow(static_cast<void*>(&pointers_.back()));
    }
    raises_.reserve(tape.raises_.size());
    for (const KeptRaise& each : tape.raises_) {
        raises_.emplace_back(NotNull(each.raised->Copy()));
        if (each.complete != nullptr) each.complete(*raises_.back(), *each.raised, cloner);
    }
    items_.reserve(tape.items_.size());
    for (const KeptItem& each : tape.items_) {
        items_.emplace_back(MakeItemCopy(*each.item, each.functions));
        CompleteItemCopy(*items_.back(), *each.item, each.functions, cloner);
    }
}

void Tape::Player::Reference(const char* /*key*/, void*& target, Referent /*referent*/) {
    target = Has(nullptr, false) ? (++saved_pointer_, pointers_[next_pointer_++]) : nullptr;
}

void* Tape::Player::NextWatched() {
    const Watch& watch = *watch_++;
    const bool was_copied = watch.original != nullptr && saved_pointer_->target != watch.original;
    void* target = nullptr;
    Reference(nullptr, target, Referent::Value);
    return was_copied || watch.in_event.Linked() || watch.of_periodic.IsAlive() ? target : nullptr;
}

void Tape::Player::Beat(const char* /*key*/, PeriodicWait*& periodic) {
    periodic = static_cast<PeriodicWait*>(NextWatched());
}

void Tape::Player::Event(EventState*& event, bool needed) {
    const auto pointer = saved_pointer_;
    event = static_cast<EventState*>(NextWatched());
    if (event != nullptr || !needed) return;
    RefuseWith(Cause::CannotRestore, "cannot restore " + std::string(pointer->field.name) +
                                         ": the event that it waits for has been destroyed");
}

void Tape::Player::Channel(ChannelState*& channel, bool waits) {
    const bool was_open = Has(nullptr, false);
    if (waits && was_open && (*channel_)->channels == 0)
        Refuse(Cause::CannotRestore, "cannot restore: a Channel that a routine waits on has been destroyed");
    channel = (*channel_++)->Retained();
}

}  // namespace detail
}  // namespace movenext

#endif
