// Periodic: a repeating wait that does not drift.
#ifndef MOVENEXT_SCHEDULER_WAITS_PERIODIC_HPP
#define MOVENEXT_SCHEDULER_WAITS_PERIODIC_HPP

#include <movenext/scheduler/pointers.hpp>
#include <movenext/scheduler/waits/race.hpp>

namespace movenext {
namespace detail {

class PeriodicWait final : public Wait {
public:
    explicit PeriodicWait(Nanoseconds its_period) : period(its_period) {}

    Nanoseconds period;
    Nanoseconds origin = kNotANumber;  // the time of the first yield, in the coroutine's own time
    bool has_missed_beat = false;      // a beat came due, but lost a race
    Watched watched;

private:
    WaitDescription Describe() const override { return {"Periodic"}; }
    Place Begin(Record& waiter) override;
    uint64_t KeptSignalOrder(const Record& /*waiter*/) const override { return has_missed_beat ? 1 : 0; }
};

// The wait for one beat inside a race. Anywhere else a beat is a plain timer, since nothing can take it away.
class BeatWait final : public OfferedWait {
public:
    static constexpr WaitType kType = WaitType::Beat;

    BeatWait(PeriodicWait* its_periodic, Nanoseconds its_due) : periodic(its_periodic), due(its_due) {}

    // `record` has yielded this wait, or waits for the race that holds it.
    void Attach(Record& record) {
        waiter = &record;
        if (periodic != nullptr) watcher.Watch(periodic->watched);
    }
    void Withdraw() override;

    PeriodicWait* periodic;  // valid while `watcher` says so
    Watcher watcher;
    Nanoseconds due;

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override { return {"Periodic"}; }
    WaitType Type() const override { return kType; }
    Cause Conclude() override { return CommitFor(*waiter), Cause(); }
    void Commit() override {}
};

}  // namespace detail

// List it in CO_BEGIN and yield it again and again: the n-th wait ends n periods of game time after the
// first began, however late the frames were. Periods that have wholly passed are skipped, and time spent paused
// does not count. A beat that loses a race is kept for the next wait.
class Periodic {
public:
    explicit Periodic(detail::Length period) : inside_(period.nanoseconds) {}

private:
    friend struct detail::Access;
    detail::PeriodicWait inside_;
};

namespace detail {

inline Request AsRequest(Periodic& periodic, AsYield /*tag*/) {
    return {Kind::BorrowedWait, static_cast<Wait*>(&Access::Inside(periodic))};
}

template <class Temporary, Require<is_same<Temporary, Periodic>::value> = 0, class = void, class = void>
Request AsRequest(Temporary&& /*periodic*/, AsYield /*tag*/) {
    static_assert(Never<Temporary>::value, "a Periodic remembers its last beat: list it in CO_BEGIN and yield that");
    return Request();
}

}  // namespace detail
}  // namespace movenext

#endif
