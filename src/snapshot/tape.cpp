// Records and plays the parts of a wait that point at something: events, channels, items and Periodics.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include "tape.hpp"

namespace movenext {
namespace detail {
namespace {

// The pointer's restored target. Null if the target lay outside the snapshot, and has been destroyed.
void* Surviving(const Tape::Pointer& pointer) {
    const bool was_copied = pointer.target != pointer.original;
    return was_copied || pointer.in_event.Linked() || pointer.of_periodic.IsAlive() ? pointer.restored : nullptr;
}

}  // namespace

TapeArchive::TapeArchive(Tape& tape, Installation& its_installation, Cloner& cloner)
    : Archive(its_installation.core, &its_installation), tape_(tape), next_pointer_(tape.pointers.begin()) {
    tape.numbers.next = tape.handles.next = tape.targets.next = tape.channels.next = 0;
    for (Tape::Pointer& each : tape.pointers) cloner.Follow(static_cast<void*>(&(each.restored = each.target)));
    auto functions = tape.item_functions.begin();
    for (const Item& item : tape.items) CopyItem(item, restored_items_, *functions++, cloner);
}

Tape::Pointer& TapeArchive::PassPointer(void* target) {
    if (IsLoading()) return *next_pointer_++;
    tape_.pointers.emplace_back();
    Tape::Pointer& pointer = tape_.pointers.back();
    pointer.original = pointer.target = pointer.restored = target;
    pointer.field = capture_->field;
    capture_->Follow(static_cast<void*>(&pointer.target));
    return pointer;
}

void TapeArchive::Beat(const char* /*key*/, PeriodicWait*& periodic) {
    Tape::Pointer& pointer = PassPointer(periodic);
    if (!IsLoading() && periodic != nullptr) pointer.of_periodic.Watch(periodic->watched);
    periodic = static_cast<PeriodicWait*>(Surviving(pointer));
}

void TapeArchive::Event(EventState*& event, bool needed) {
    Tape::Pointer& pointer = PassPointer(event);
    if (!IsLoading()) {
        if (event != nullptr) pointer.in_event.LinkBefore(event->watchers);
        functions_ = capture_->RaisesOf(event);
        return;
    }
    event = static_cast<EventState*>(Surviving(pointer));
    if (event != nullptr || !needed) return;
    RefuseWith(Cause::CannotRestore, "cannot restore " + std::string(pointer.field.name) +
                                         ": the event that it waits for has been destroyed");
}

void TapeArchive::Channel(Ref<ChannelState>& channel, bool waits) {
    ChannelState* state = channel.Get();
    if (!IsLoading()) functions_ = capture_->UseChannel(*state);
    Pass(tape_.channels, state);
    const bool was_open = PassNumber(!state->closed);
    if (IsLoading() && waits && was_open && state->handles == 0)
        Refuse(Cause::CannotRestore, "cannot restore: a Channel that a routine waits on has been destroyed");
    channel = Ref<ChannelState>(*state);
}

void TapeArchive::Payload(const char* /*key*/, const Item* stored, Items& loaded) {
    if (IsLoading()) return loaded.PushBack(*restored_items_.PopFront());
    tape_.item_functions.push_back(functions_);
    CopyItem(*stored, tape_.items, functions_, *capture_);
}

}  // namespace detail
}  // namespace movenext

#endif
