#include <movenext/scheduler/waits/channel.hpp>

namespace movenext {
namespace detail {

ChannelState::ChannelState(size_t its_capacity, CopyItem copy) : capacity(its_capacity), copy_item(copy) {
#if !MOVENEXT_FREESTANDING
    used_at = ++SharedRuntime().last_serial;
#endif
}

void ChannelState::Enlist(Core& core MOVENEXT_DETAIL_UNUSED) {
#if !MOVENEXT_FREESTANDING
    if (Linked()) return;
    LinkBefore(core.channels);
    enlisted_at = ++SharedRuntime().last_serial;
#endif
}

void ChannelState::NoteWaiter(Record& waiter) {
    if (waiter.transient) has_had_transients = true;
    if (!waiter.transient) Enlist(waiter.GetCore());
}

void ChannelState::Leave() {
    if (--channels == 0) {
        closed = true;
        WakeWaiters();
    }
    Release();
}

ChannelState::~ChannelState() {
    Unlink();
    while (ChannelItem* item = items.PopFront()) item->Destroy();
}

bool ChannelState::HasRoom() {
    return !closed && senders.Empty() && (Unreserved() < capacity || FirstStillWaiting(receivers) != nullptr);
}

void ChannelState::Push(ChannelItem& item) {
    items.PushBack(item);
    ++size;
}

void ChannelState::AcceptFirstSender() {
    Record& sender = senders.Front();
    Push(*Exchange<ChannelItem*>(sender.GetRequest().FindWait<SendWait>()->item, nullptr));
    sender.GetCore().runner.Wake(sender);
}

bool ChannelState::Offer() {
    if (Unreserved() == 0 && FirstStillWaiting(senders) != nullptr) AcceptFirstSender();
    return Unreserved() != 0;
}

void ChannelState::Pop(void* variable) {
    items.Front().MoveTo(variable);
    --size;
    items.PopFront()->Destroy();
}

void ChannelState::WakeWaiters() {
    while (closed && !senders.Empty()) senders.Front().GetCore().runner.Wake(senders.Front());
    while (FirstStillWaiting(receivers) != nullptr && (Offer() || !MayGiveMore())) {
        Record* const receiver = receivers.PopFront();  // null if the sender's waking has made it lose
        if (receiver == nullptr) break;
        if (Unreserved() != 0) receiver->GetRequest().FindWait<ReceiveWait>()->SetStage(ReceiveWait::Stage::Reserved);
        receiver->GetCore().runner.Wake(*receiver);
    }
    while (Unreserved() < capacity && FirstStillWaiting(senders) != nullptr) AcceptFirstSender();
}

SendWait::~SendWait() {
    if (item != nullptr) item->Destroy();
    channel.Release();
}

// A send or a receive that need not wait resumes in the next joiner round, as one that has waited does.
Place SendWait::Begin(Record& waiter) {
    channel.NoteWaiter(waiter);
    waiter.GetCore().ReadInbox();
    if (channel.closed || waiter.Ending()) return Place::Over;
    if (!channel.HasRoom()) {
        channel.senders.PushBack(waiter);
        return Place::Elsewhere;
    }
    channel.Push(*Exchange<ChannelItem*>(item, nullptr));
    channel.WakeWaiters();
    return Place::Woken;
}

ReceiveWait::~ReceiveWait() {
    SetStage(Stage::Done);
    channel.WakeWaiters();
    channel.Release();
}

void ReceiveWait::SetStage(Stage later) {
    const auto reserves = [](Stage each) -> size_t { return each == Stage::Reserved || each == Stage::Held ? 1 : 0; };
    const auto holds = [](Stage each) -> size_t { return each == Stage::Held ? 1 : 0; };
    channel.reserved += reserves(later) - reserves(stage);
    channel.held += holds(later) - holds(stage);
    stage = later;
}

Place ReceiveWait::Begin(Record& record) {
    waiter = &record;
    channel.NoteWaiter(record);
    if (record.Paused()) return Place::Elsewhere;
    if (channel.Offer()) {
        SetStage(Stage::Reserved);
        channel.WakeWaiters();
        return Place::Woken;
    }
    if (!channel.MayGiveMore()) return Place::Over;
    channel.receivers.PushBack(record);
    return Place::Elsewhere;
}

void ReceiveWait::Rejoin(Record& record) {
    SetStage(Stage::Waiting);
    if (!record.Paused()) channel.receivers.PushBack(record);
    channel.WakeWaiters();
}

Cause ReceiveWait::Conclude() {
    if (stage == Stage::Reserved) {
        CommitFor(*waiter);
    } else if (received != nullptr) {
        *received = false;
    } else {
        return Cause::ChannelClosed;
    }
    return Cause();
}

void ReceiveWait::Commit() {
    channel.Pop(destination);
    SetStage(Stage::Done);
    if (received != nullptr) *received = true;
}

void ReceiveWait::NoteHeld() {
    SetStage(Stage::Held);
    channel.WakeWaiters();
}

Yield SendTo(ChannelState* channel, ChannelItem* item) {
    SendWait* const wait = channel != nullptr && item != nullptr ? New<SendWait>(*channel, item) : nullptr;
    if (wait == nullptr && item != nullptr) item->Destroy();
    return YieldOwning(wait);
}

Yield ReceiveFrom(ChannelState* channel, void* variable, bool* received) {
    RequireLasting(variable);
    RequireLasting(received);
    return YieldOwning(channel != nullptr ? New<ReceiveWait>(*channel, variable, received) : nullptr);
}

}  // namespace detail
}  // namespace movenext
