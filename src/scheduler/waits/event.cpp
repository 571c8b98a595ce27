// Event: raising it, and keeping the raises for a listener until its routine resumes.
#include <movenext/scheduler/waits/event.hpp>
#include "../describe.hpp"

namespace movenext {
namespace detail {

EventState::~EventState() {
    WakeAll();
    listeners.UnlinkAll();
    watchers.UnlinkAll();
}

void EventState::Raise(const Item& raised) {
    FirstStillWaiting(waiters);
    // Each copy has the same number, so the order of the listeners does not matter.
    for (ListenerLink& link : listeners) ++link.listener.waiter->GetCore().runner.last_raise;
    for (ListenerLink& link : listeners) link.listener.KeepRaise(raised);
    WakeAll(true);
}

void EventState::WakeAll(bool by_raise) {
    List<Record> skipping;
    while (Record* const waiter = FirstStillWaiting(waiters)) {
        if (by_raise && SkipsFrame(*waiter)) {
            skipping.PushBack(*waiters.PopFront());
            continue;
        }
        waiter->GetRequest().FindWait<Listener>()->stage = Listener::Stage::Woken;
        waiter->GetCore().runner.Wake(*waiter);
    }
    if (!MOVENEXT_FREESTANDING) skipping.MoveAllBefore(waiters);
}

Listener::Listener(EventState* its_event, void* its_destination) : destination(its_destination), event_(its_event) {
    if (event_ != nullptr && !event_->stands_in) link_.LinkBefore(event_->watchers);
}

void Listener::StopListening() {
    EventState* const event = GetEvent();
    if (event == nullptr) return;
    if (event->kept == this) event->kept = nullptr;
    link_.Unlink();
    link_.LinkBefore(event->watchers);
}

// The raises that a coroutine has kept are also for the parts of its race.
Listener* Listener::KeptFor(const Record& record) const {
    Listener* const kept = GetEvent() != nullptr ? event_->kept : nullptr;
    if (kept == nullptr) return nullptr;
    for (const Record* each = &record; each != kept->waiter; each = each->FindBranch()->race->waiter) {
        if (each->FindBranch() == nullptr) return nullptr;
    }
    return kept;
}

void Listener::Listen(Record& record) {
    waiter = &record;
    if (GetEvent() == nullptr) return;
    Listener* const kept = count == 0 ? KeptFor(record) : nullptr;
    if (kept != nullptr) {
        kept->raises.MoveAllBefore(raises);
        count += Exchange<size_t>(kept->count, 0);
        kept->Unlink();
        kept->Release();
    }
    link_.Unlink();
    event_->listeners.PushBack(link_);
}

// A part that has ended keeps no more raises until the whole race has.
void Listener::KeepRaise(const Item& raised) {
    if (SkipsFrame(*waiter)) return;
    const Branch* const part = WaitingBranchOf(*waiter);
    const Race* race = holder != nullptr ? holder : part != nullptr ? part->race : nullptr;
    if (stage != Stage::Waiting && race != nullptr) {
        while (const Branch* outer = WaitingBranchOf(*race->waiter)) race = outer->race;
        if (!race->over && race->finished != race->Size()) return;
    }
    Item* const copy = raised.Copy();
    out_of_memory = out_of_memory || copy == nullptr;
    if (copy == nullptr) return;
    copy->order = waiter->GetCore().runner.last_raise;
    MOVENEXT_DETAIL_IF_HOSTED(copy->author = RunningAuthor();)
    raises.PushBack(*copy);
    ++count;
}

uint64_t Listener::KeptSignalOrder(const Record& record) const {
    const Listener* const kept = KeptFor(record);
    return kept != nullptr && kept->count != 0 ? kept->raises.Front().order + 1 : 0;
}

Place Listener::Begin(Record& record) {
    record.GetCore().NoteWait(*this);
    Listen(record);
    if (count == 0 && GetEvent() != nullptr) {
        event_->waiters.PushBack(record);
        return Place::Elsewhere;
    }
    stage = Stage::Woken;
    return count == 0 ? Place::Over : record.Paused() ? Place::Woken : Place::AlreadySignalled;
}

// A part that has lost or never began, and a listener of a routine that was a part, go on listening for the race.
void Listener::Skip(Race& race) {
    StopListening();
    Withdraw();
    holder = &race;
    race.Hold(*this);
    Listen(*race.waiter);
}

bool Listener::Cancel(Record& record) {
    const Branch* const branch = record.FindBranch();
    branch != nullptr ? Skip(*branch->race) : StopListening();
    return true;
}

bool Listener::PrepareToBeHeld(Race& race) {
    holder = &race;
    return true;
}

Cause Listener::Conclude() {
    if (count == 0 || out_of_memory) return out_of_memory ? Cause::OutOfMemory : Cause::EventDestroyed;
    CommitFor(*waiter);
    return Cause();
}

void Listener::Commit() {
    holder = nullptr;
    if (Exchange(stage, Stage::Withdrawn) == Stage::Woken) {
#if !MOVENEXT_FREESTANDING
        if (IsObserved()) {
            const std::string value = raises.Front().Text();
            TellWoken(*waiter, TextOf(Describe()), "raised", raises.Front().author,
                      value.empty() ? "" : ", with " + value);
        }
#endif
        if (destination != nullptr) raises.Front().MoveTo(destination);
        raises.PopFront()->Destroy();
        --count;
        delivered = true;
    }
    if (MOVENEXT_DETAIL_EXCEPTIONS && out_of_memory) Refuse(Cause::OutOfMemory);
    StopListening();
    KeptRaises* const step = waiter->GetCore().runner.kept_raises;
    if (step == nullptr || GetEvent() == nullptr) return;
    const Record* inside = waiter;
    while (inside != &step->record && inside->FindBranch() != nullptr) inside = inside->FindBranch()->race->waiter;
    if (inside != &step->record) return;

    // Two parts that listen to one event have heard the same raises, and one of them may have delivered the first.
    Listener* const other = KeptFor(*waiter);
    if (other != nullptr && !delivered && (other->delivered || other->count >= count)) return;
    if (other != nullptr) {
        other->Unlink();
        other->Release();
    }
    waiter = &step->record;
    event_->kept = this;
    Retain();
    step->listeners.PushBack(*this);
}

Request ListenTo(EventState& event, void* destination) { return Request::Owning(New<Listener>(&event, destination)); }

}  // namespace detail
}  // namespace movenext
