// Channel: reserving items and room for woken waiters, and moving an item when its waiter resumes.
#include <movenext/scheduler/routines.hpp>
#include <movenext/scheduler/waits/channel.hpp>
#include "../describe.hpp"

namespace movenext {
namespace detail {
namespace {

using Stage = ChannelWait::Stage;

ChannelWait& WaitOf(const Record& record) { return *static_cast<ChannelWait*>(record.GetRequest().GetWait()); }

// The WhenAny or WithTimeout that this part would decide by ending, or null.
const Race* RaceDecidedBy(const Record& part) {
    const Branch* const branch = WaitingBranchOf(part);
    return branch != nullptr && branch->race->kind != RaceKind::All ? branch->race : nullptr;
}

// Two parts of one WhenAny cannot both win, so neither part takes the other's item.
bool AreRivals(const Record& a, const Record& b) {
    for (const Race* of_a = RaceDecidedBy(a); of_a != nullptr; of_a = RaceDecidedBy(*of_a->waiter)) {
        for (const Race* of_b = RaceDecidedBy(b); of_b != nullptr; of_b = RaceDecidedBy(*of_b->waiter)) {
            if (of_a == of_b) return true;
        }
    }
    return false;
}

#if !MOVENEXT_FREESTANDING
std::string Subject(const ChannelState& channel) {
    return TextOf(WaitDescription("Channel").Called(channel.name.Get()));
}

void TellIfClosed(const ChannelWait& wait) {
    if (IsObserved() && wait.stage == Stage::Waiting)
        TellWoken(*wait.waiter, Subject(wait.channel), "closed", wait.channel.closer, "");
}

void TellContents(const ChannelWait& wait) {
    FindStepObserver()->NoteWoken(MachineOf(*wait.waiter),
                                  Subject(wait.channel) + " now holds " + ItemsText(wait.channel) + '.');
}
#endif

}  // namespace

#if !MOVENEXT_FREESTANDING
void ChannelUse::NoteWait(const Record& waiter) {
    if (waiter.transient) serves_transients = true;
    if (!waiter.transient && !Linked()) LinkBefore(waiter.GetCore().channels);
}

void ChannelUse::NoteTake() {
    Core* const core = Linked() || serves_transients ? nullptr : Running().core;
    if (core != nullptr && core->InGame()) LinkBefore(core->channels);
}
#endif

void ChannelState::Close() {
    MOVENEXT_DETAIL_IF_HOSTED(if (!closed) closer = RunningAuthor();)
    closed = true;
    WakeWaiters();
}

void ChannelState::ReleaseHandle() {
    if (--handles == 0) Close();
    Release();
}

bool ChannelState::AcceptsNow() {
    return !closed && senders.Empty() && (HasRoom() || (IsRendezvous() && FirstStillWaiting(receivers) != nullptr));
}

void ChannelState::Push(Item& item) {
#if !MOVENEXT_FREESTANDING
    if (first_sent == 0) first_sent = ++SharedRuntime().last_serial;
    if (item.author == StepObserver::kUnseen) item.author = RunningAuthor();
#endif
    items.PushBack(item);
    ++size;
}

void ChannelState::Pop(void* variable) {
    items.Front().MoveTo(variable);
    --size;
    items.PopFront()->Destroy();
}

Record* ChannelState::SenderFor(const Record* receiver) {
    if (closed || !IsRendezvous() || FirstStillWaiting(senders) == nullptr) return nullptr;
    for (Record& sender : senders) {
        if (receiver == nullptr || !AreRivals(*receiver, sender)) return &sender;
    }
    return nullptr;
}

void ChannelState::TakeFrom(Record& sender) {
    sender.Unlink();
    sender.GetRequest().FindWait<SendWait>()->PushItem();
}

bool ChannelState::TryTake(void* variable) {
    MOVENEXT_DETAIL_IF_HOSTED(NoteTake();)
    if (Record* const sender = Unreserved() == 0 ? SenderFor(nullptr) : nullptr) {
        TakeFrom(*sender);
        ++reserved;  // since waking may run WakeWaiters
        sender->GetCore().runner.Wake(*sender);
        --reserved;
    }
    if (Unreserved() == 0) return false;
    Pop(variable);
    WakeWaiters();
    return true;
}

void ChannelState::WakeWaiters() {
    const auto wake = [](Record& waiter, Stage stage) {
        WaitOf(waiter).SetStage(stage);
        waiter.GetCore().runner.Wake(waiter);
    };
    while (closed && !senders.Empty()) wake(senders.Front(), Stage::Waiting);
    while (FirstStillWaiting(receivers) != nullptr && (Unreserved() != 0 || !MayHaveMoreItems())) {
        wake(receivers.Front(), Unreserved() != 0 ? Stage::Reserved : Stage::Waiting);
    }
    while (FirstStillWaiting(senders) != nullptr && HasRoom()) wake(senders.Front(), Stage::Reserved);
    if (invited != 0 || senders.Empty() || !IsRendezvous()) return;
    for (Record& receiver : receivers) {
        if (SenderFor(&receiver) != nullptr) return wake(receiver, Stage::Invited);
    }
}

ChannelWait::~ChannelWait() {
    SetStage(Stage::Done);
    channel.WakeWaiters();
    channel.Release();
}

// A held send has only room reserved, like any other.
void ChannelWait::SetStage(Stage next_stage) {
    const auto change = [this, next_stage](Stage counted) -> size_t {
        return size_t{next_stage == counted} - size_t{stage == counted};
    };
    (sends ? channel.reserved_room : channel.reserved) += change(Stage::Reserved) + change(Stage::Held);
    if (!sends) channel.held += change(Stage::Held);
    channel.invited += change(Stage::Invited);
    stage = next_stage;
}

void ChannelWait::Finish() {
    SetStage(Stage::Done);
    if (flag != nullptr) *flag = true;
}

void ChannelWait::Withdraw() {
    if (stage == Stage::Done) return;
    SetStage(Stage::Waiting);
    channel.WakeWaiters();
}

void ChannelWait::Rejoin(Record& record) {
    SetStage(Stage::Waiting);
    if (!record.Paused()) WaitQueue().PushBack(record);
    channel.WakeWaiters();
}

// A send or a receive that need not wait resumes in the next joiner round, just as if it had waited.
Place SendWait::Begin(Record& record) {
    waiter = &record;
    if (variable != nullptr && !YieldingRoutine(record).Holds(variable)) variable = nullptr;
    MOVENEXT_DETAIL_IF_HOSTED(if (IsObserved()) item->author = FindStepObserver()->AuthorOf(MachineOf(record));)
    if (flag != nullptr) *flag = false;
    channel.NoteWait(record);
    record.GetCore().NoteWait(*this);
    record.GetCore().ReadInbox();
    if (channel.closed || record.Ending()) return Place::Over;
    if (record.Paused()) return Place::Elsewhere;
    if (channel.senders.Empty() && channel.HasRoom()) {
        SetStage(Stage::Reserved);
        return Place::Woken;
    }
    channel.senders.PushBack(record);
    channel.WakeWaiters();
    return Place::Elsewhere;
}

Cause SendWait::Conclude() {
    MOVENEXT_DETAIL_IF_HOSTED(TellIfClosed(*this);)
    if (stage == Stage::Waiting) return GiveBack(*waiter), Cause::ChannelClosed;
    if (stage != Stage::Done) CommitFor(*waiter);
    return Cause();
}

void SendWait::PushItem() {
    channel.Push(*item.Take());
    Finish();
}

void SendWait::Commit() {
    PushItem();
    MOVENEXT_DETAIL_IF_HOSTED(if (IsObserved()) TellContents(*this);)
    channel.WakeWaiters();
}

void SendWait::GiveBack(Record& record) {
    if (waiter == nullptr && flag != nullptr) *flag = false;
    if (!item || variable == nullptr || (waiter == nullptr && !YieldingRoutine(record).Holds(variable))) return;
    item->MoveTo(Exchange<void*>(variable, nullptr));
}

Place ReceiveWait::Begin(Record& record) {
    waiter = &record;
    channel.NoteWait(record);
    record.GetCore().NoteWait(*this);
    if (record.Paused()) return Place::Elsewhere;
    const bool invited = channel.Unreserved() == 0 && channel.invited == 0 && channel.SenderFor(&record) != nullptr;
    if (channel.Unreserved() != 0 || invited) {
        SetStage(invited ? Stage::Invited : Stage::Reserved);
        return Place::Woken;
    }
    if (!channel.MayHaveMoreItems()) return Place::Over;
    channel.receivers.PushBack(record);
    return Place::Elsewhere;
}

// The sender has kept its item until now, and may have gone.
bool ReceiveWait::Confirm(Record& record) {
    if (stage != Stage::Invited) return true;
    SetStage(Stage::Waiting);
    Record* const sender = channel.Unreserved() == 0 ? channel.SenderFor(&record) : nullptr;
    Core& core = record.GetCore();
    if (sender == nullptr || record.Ending()) {
        record.place = Place::Elsewhere;
        if (!record.Ending() && !record.Paused()) record.LinkBefore(*channel.receivers.next);
        channel.WakeWaiters();
        return false;
    }
    ChannelState::TakeFrom(*sender);
    SetStage(Stage::Reserved);
    core.runner.NoteWaitEnded(record);
    if (!sender->Ending()) core.runner.Wake(*sender);
    channel.WakeWaiters();
    return true;
}

Cause ReceiveWait::Conclude() {
    MOVENEXT_DETAIL_IF_HOSTED(TellIfClosed(*this);)
    if (stage == Stage::Reserved) CommitFor(*waiter);
    if (stage != Stage::Waiting) return Cause();
    if (flag == nullptr) return Cause::ChannelClosed;
    *flag = false;
    return Cause();
}

void ReceiveWait::Commit() {
#if !MOVENEXT_FREESTANDING
    const Item& item = channel.items.Front();
    if (IsObserved()) TellWoken(*waiter, "The item " + item.Text(), "sent", item.author, "");
#endif
    channel.Pop(variable);
    MOVENEXT_DETAIL_IF_HOSTED(if (IsObserved()) TellContents(*this);)
    Finish();
    channel.WakeWaiters();
}

bool ReceiveWait::PrepareToBeHeld(Race& race) {
    if (race.kind != RaceKind::All) return true;
    SetStage(Stage::Held);
    channel.WakeWaiters();
    return true;
}

Yield SendTo(ChannelState* channel, Item* item, void* origin, bool* sent) {
    RequireNotLocal(sent);
    SendWait* const wait =
        channel != nullptr && item != nullptr ? New<SendWait>(*channel, item, origin, sent) : nullptr;
    if (wait == nullptr && item != nullptr) {
        if (origin != nullptr) item->MoveTo(origin);
        item->Destroy();
    }
    return YieldOwning(wait);
}

Yield ReceiveFrom(ChannelState* channel, void* variable, bool* received) {
    RequireNotLocal(variable);
    RequireNotLocal(received);
    return YieldOwning(channel != nullptr ? New<ReceiveWait>(*channel, variable, received) : nullptr);
}

}  // namespace detail
}  // namespace movenext
