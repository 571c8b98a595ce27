// The rule of every wait that has an effect: offer, then commit or withdraw.
#ifndef MOVENEXT_SCHEDULER_WAITS_OFFER_HPP
#define MOVENEXT_SCHEDULER_WAITS_OFFER_HPP

#include <movenext/scheduler/group.hpp>

namespace movenext {
namespace detail {

// A wait that is offered something when it ends: an item, room for one, a raise or a beat. The wait takes the offer
// only when a routine of the user's resumes from it. Until then, any race that the wait is a part of holds it.
class OfferedWait : public Wait, public ListLink {
public:
    // Commits now, unless `record` is a branch that only waits: then its race holds this.
    void CommitFor(Record& record);
    // Gives up the offer, because the coroutine has lost a race or is stopped. This runs no user code.
    virtual void Withdraw() = 0;
    // The rest of a withdrawal, when `record` is cleaned up or fails.
    virtual void GiveBack(Record& /*record*/) {}

    bool Cancel(Record& record) override;
    OfferedWait* AsOffer() override { return this; }

    Record* waiter = nullptr;  // the coroutine that has yielded it, or that waits for the race which holds it

protected:
    ~OfferedWait() { Unlink(); }

private:
    virtual void Commit() = 0;
    // Called before `race` holds this wait. False if the wait must commit at once instead.
    virtual bool PrepareToBeHeld(Race& /*race*/) { return true; }
};

// The listeners of the wait that a coroutine has just resumed from, for the length of that step: see event.hpp.
struct KeptRaises {
    KeptRaises(KeptRaises*& its_place, Record& its_record)
        : record(its_record), place(its_place), outer(Exchange(its_place, this)) {}
    ~KeptRaises() {
        Discard();
        place = outer;
    }
    void Discard() {
        while (OfferedWait* listener = listeners.PopFront()) listener->Release();
    }

    Record& record;
    List<OfferedWait> listeners;  // one reference to each
    KeptRaises*& place;
    KeptRaises* const outer;
};

}  // namespace detail
}  // namespace movenext

#endif
