// The contract of docs/scheduler.md, written the slow and obvious way: no queues, only stamps and searches.
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <functional>
#include <limits>
#include <map>

#include "scheduler/model/script.hpp"

using movenext::Cause;
using movenext::CoroutineStatus;

namespace model {
namespace {

constexpr Nanoseconds kNever = std::numeric_limits<Nanoseconds>::max();
constexpr Nanoseconds kTolerance = 1000;
constexpr Fault kGoesOn = std::numeric_limits<Fault>::min();
constexpr long kLater = -1;  // in place of a stop's stamp: once the outermost call ends

Nanoseconds Scaled(Nanoseconds length, int halves) { return (length * halves + 1) / 2; }
Nanoseconds Unscaled(Nanoseconds length, int halves) {
    return length == 0 ? 0 : length == kNever || halves == 0 ? kNever : (length * 2 + halves / 2) / halves;
}

struct Co;

// WhenAll, WhenAny or WithTimeout.
struct Race {
    std::vector<Co*> branches;
    Co* decider = nullptr;
    bool over = false;
    bool gave_way = false;  // its limit has fallen, and has let those inside its work go first
    bool postponed = false;
};

struct Co {
    int owner = 0;
    bool has_handle = false;
    CoroutineStatus status = CoroutineStatus::Running;
    Fault fault = 0;
    std::vector<int> stack;  // routines; a branch that only waits has its leader's, negated
    bool running = false;
    bool paused = false;
    bool lost = false;  // stopped by a race, and not yet cleaned up
    long asked = 0;     // the frame in which its condition was last asked
    long met = -1;      // the frame in which a condition last resumed it
    long cleaner = 0;   // the stamp of the stop that is to clean it up

    Wait wait = Wait::Null;
    bool woken = false;
    Co* target = nullptr;
    int event = 0;
    Fault delayed = 0;
    long yielded = 0;       // a stamp
    Nanoseconds order = 0;  // a stamp, or a timer's deadline
    Nanoseconds left = 0;   // of a timer that is paused or stands still
    Race race;

    // Of a branch.
    Co* leader = nullptr;  // from its start until its end has been judged
    Co* joined = nullptr;
    Choice next = {};
    bool only_waits = false;
    bool finished = false;
};

struct OwnerState {
    bool active = true;
    bool enabled = true;
    bool started = false;
    bool destroyed = false;
    bool paused = false;
    bool made_in_fixed_step = false;
    int halves = 2;
    int calls = 0;
    long created = 0;
};

class Naive : public Subject {
public:
    explicit Naive(Script& script) : script_(script) { actors_[0] = {}; }

private:
    using Filter = std::function<bool(const Co&)>;

    void Start(int coroutine, int owner) override {
        Co& co = all_[coroutine];
        co.owner = owner;
        if (closing_ || !actors_[owner].active || actors_[owner].destroyed) {
            co.status = CoroutineStatus::Refused;
            co.fault = FaultOf(closing_ ? Cause::NoScheduler : Cause::OwnerInactive);
            if (!closing_) script_.OnError(co.fault);
        } else {
            live_.push_back(&co);
            co.stack.push_back(script_.Begin());
            Call([&] { Run(co, 0); });
        }
        co.has_handle = true;
    }

    Co* Handle(int coroutine) { return all_[coroutine].has_handle ? &all_[coroutine] : nullptr; }
    static bool Going(const Co* co) { return co != nullptr && co->status == CoroutineStatus::Running; }
    int Status(int coroutine) override {
        return static_cast<int>(Handle(coroutine) != nullptr ? Handle(coroutine)->status : CoroutineStatus::Completed);
    }

    void Stop(int coroutine) override {
        const Co* co = Handle(coroutine);
        if (Going(co) || (IsLive(co) && co->lost)) StopThose([co](const Co& each) { return &each == co; });
    }
    void StopAll(int owner) override {
        StopThose([owner](const Co& each) { return owner == 0 || each.owner == owner; });
    }
    void StopThose(const Filter& chosen) {
        StopInOrder(Those(chosen, [](const Co& co) { return co.owner; }));
    }
    void StopInOrder(const std::vector<Co*>& stopped) {
        const long stop = ++stamp_;
        for (Co* co : stopped) {
            Settle(*co, CoroutineStatus::Stopped);
            if (!co->running) co->cleaner = stop;
        }
        for (Co* co : stopped) {
            if (co->cleaner == stop) CleanUp(*co);
        }
    }

    void SetPaused(int coroutine, bool paused) override { SetPaused({Handle(coroutine)}, paused); }
    void SetPaused(std::vector<Co*> reached, bool paused) {
        for (std::size_t i = 0; i < reached.size(); ++i) {
            Co* co = reached[i];
            if (!IsLive(co) || !Going(co) || co->paused == paused) continue;
            const bool was_held = Held(*co);
            co->paused = paused;
            if (!co->running && IsRace(co->wait)) {
                reached.insert(reached.end(), co->race.branches.begin(), co->race.branches.end());
            }
            NoteHold(*co, was_held);
        }
    }
    void SetOwnerPaused(int owner, bool paused) override {
        if (actors_[owner].paused == paused) return;
        actors_[owner].paused = paused;
        for (Co* co : live_) {
            if (co->owner == owner && Going(co)) NoteHold(*co, co->paused || !paused);
        }
    }
    bool Held(const Co& co) const { return co.paused || actors_.at(co.owner).paused; }
    void NoteHold(Co& co, bool was_held) {
        if (co.running || Held(co) == was_held || (WaitsForOthers(co) && !co.woken)) return;
        was_held ? Stamp(co) : NoteTimeLeft(co);
        if (was_held) co.asked = frame_;
    }
    void NoteTimeLeft(Co& co) {
        if (!IsTimer(co.wait) || co.order == kNever) return;
        co.left = Scaled(std::max<Nanoseconds>(0, co.order - Clock(co.wait)), HalvesOf(co));
    }
    int HalvesOf(const Co& co) { return co.wait == Wait::Game ? actors_[co.owner].halves : 2; }

    void SetScale(int owner, int halves) override {
        if (halves == actors_[owner].halves) return;
        const Filter ticking = [&](const Co& co) {
            return co.owner == owner && Waits(co, Wait::Game) && co.order - kTolerance > game_;
        };
        const std::vector<Co*> timers = Those(ticking, [](const Co& /*co*/) { return 0; });
        for (Co* co : timers) NoteTimeLeft(*co);
        actors_[owner].halves = halves;
        for (Co* co : timers) Stamp(*co);
    }

    void Create(int owner) override {
        actors_[owner].created = ++stamp_;
        actors_[owner].made_in_fixed_step = in_fixed_steps_;
    }
    void SetEnabled(int owner, bool enabled) override { actors_[owner].enabled = enabled; }
    void SetActive(int owner, bool active) override {
        actors_[owner].active = active;
        if (!active) StopAll(owner);
    }
    void Destroy(int owner) override {
        if (actors_[owner].destroyed) return;
        actors_[owner].destroyed = true;
        Using(owner, [&] { StopAll(owner); });
    }
    void Using(int owner, const std::function<void()>& action) {
        ++actors_[owner].calls;
        action();
        --actors_[owner].calls;
        DeleteIfIdle(owner);
    }
    void DeleteIfIdle(int owner) {
        const auto owned = [owner](const Co* co) { return co->owner == owner; };
        if (!actors_[owner].destroyed || actors_[owner].calls != 0) return;
        if (std::any_of(live_.begin(), live_.end(), owned)) return;
        actors_.erase(owner);
        script_.OnDeleted(owner);
    }

    void Raise() override {
        const int event = script_.raises++;
        Wake([event](const Co& co) { return co.wait == Wait::Event && co.event == event; });
    }
    void Wake(const Filter& chosen) {
        for (Co* co : Those(chosen, [](const Co& each) { return each.yielded; })) {
            if (co->woken || co->running || !Going(co)) continue;
            co->woken = true;
            co->order = ++stamp_;
            if (co->only_waits) Finish(*co, co->wait == Wait::Join && co->target->fault != 0);
        }
    }

    void Close() override {
        closing_ = true;
        StopAll(0);
        while (actors_.size() > 1) Destroy(actors_.rbegin()->first);
    }

    int MillisecondsToSleep() override {
        for (const auto& each : actors_) {
            if (each.first != 0 && HasHooks(each.second)) return 0;
        }
        Nanoseconds game = kNever;
        Nanoseconds real = kNever;
        for (const Co* co : live_) {
            if (co->lost && co->woken) return 0;
            if (Held(*co) || co->lost) continue;
            if (co->woken || co->wait == Wait::Null || co->wait == Wait::Polled || co->wait == Wait::End) return 0;
            if (co->wait == Wait::Fixed) game = std::min(game, Until(fixed_ + kFixedStep, game_));
            if (co->wait == Wait::Game) game = std::min(game, Until(co->order, game_));
            if (co->wait == Wait::Real) real = std::min(real, Until(co->order, real_));
        }
        game = Unscaled(game, halves_);
        if (game != kNever) real = std::min({real, game, kMaximumDelta});
        return real == kNever ? -1 : static_cast<int>((real + kMillisecond - 1) / kMillisecond);
    }
    static Nanoseconds Until(Nanoseconds deadline, Nanoseconds now) {
        return deadline == kNever ? kNever : deadline - kTolerance <= now ? 0 : deadline - now;
    }

    void Tick(Nanoseconds length, int halves_of_scale) override {
        const long frame = ++stamp_;
        halves_ = halves_of_scale;
        ++frame_;
        real_before_ = real_;
        game_before_ = game_;
        real_ += length;
        game_ += Scaled(std::min(length, kMaximumDelta), halves_);
        RunHooks(Hook::Start);
        const long fixed_steps_began = ++stamp_;
        in_fixed_steps_ = true;
        for (; Until(fixed_ + kFixedStep, game_) == 0; fixed_ += kFixedStep) {
            RunHooks(Hook::Fixed);
            RunSlot(Wait::Fixed, ++stamp_);
            RunJoiners(++stamp_, fixed_steps_began);
        }
        in_fixed_steps_ = false;
        RunHooks(Hook::Update);
        for (const Wait wait : {Wait::Null, Wait::Game, Wait::Real, Wait::Polled}) RunSlot(wait, frame);
        RunJoinersAndLimits(false);
        RunHooks(Hook::Late);
        RunSlot(Wait::End, ++stamp_);
        RunJoinersAndLimits(true);
    }

    static bool HasHooks(const OwnerState& actor) {
        return actor.active && actor.enabled && !actor.destroyed && !actor.paused;
    }
    void RunHooks(Hook hook) {
        const long began = ++stamp_;
        for (const Hook each : {Hook::Start, hook}) {
            for (int owner = 0; actors_.upper_bound(owner) != actors_.end();) {
                owner = actors_.upper_bound(owner)->first;
                OwnerState& actor = actors_[owner];
                if (actor.created > began || !HasHooks(actor)) continue;
                if (actor.started == (each == Hook::Start)) continue;
                if (each != hook && hook == Hook::Fixed && !actor.made_in_fixed_step) continue;
                actor.started = true;
                Call([&] { Using(owner, [&] { Report(script_.OnHook(owner, each)); }); });
            }
            if (hook == Hook::Start) return;
        }
    }

    void RunSlot(Wait wait, long began) {
        const Filter due = [this, wait, began](const Co& co) {
            return Waits(co, wait) && co.yielded < began && (!IsTimer(wait) || Until(co.order, Clock(wait)) == 0);
        };
        for (Co* co : InOrder(due)) {
            if (!IsLive(co) || !due(*co)) continue;
            Call([&] { wait == Wait::Polled && co->delayed == 0 ? Poll(*co) : Resume(*co); });
        }
    }

    void RunJoiners(long began, long woken_after) {
        const Filter due = [&](const Co& co) {
            return co.woken && (co.lost || !Held(co)) && co.yielded < began && co.order > woken_after;
        };
        while (!InOrder(due).empty()) {
            Co& co = *InOrder(due).front();
            co.lost ? CleanUp(co) : Call([&] { Resume(co); });
        }
    }

    // A limit is judged when the work has had every turn that it can have in this frame.
    void RunJoinersAndLimits(bool last_of_frame) {
        const long began = ++stamp_;
        RunJoiners(began, 0);
        for (Co* leader : limits_) leader->race.postponed = false;
        while (!limits_.empty() && !limits_.front()->race.postponed) {
            Co& leader = *limits_.front();
            leader.race.gave_way = true;
            const bool later = !leader.race.over && OrderNestedLimits(leader);
            if (limits_.front() != &leader) continue;
            limits_.erase(limits_.begin());
            leader.race.postponed = later && !last_of_frame;
            if (leader.race.postponed) {
                limits_.push_back(&leader);
                continue;
            }
            Call([&] { Resolve(*leader.race.branches[1], leader); });
            RunJoiners(began, 0);
        }
    }
    bool OrderNestedLimits(const Co& leader) {
        bool later = false;
        const auto survey = [&](Co* co) {
            if (!IsLive(co) || !Going(co) || Held(*co)) return false;
            later = later || co->woken || co->wait == Wait::End;
            const auto fallen = std::find(limits_.begin(), limits_.end(), co);
            if (fallen != limits_.end() && !co->race.gave_way) {
                limits_.erase(fallen);
                limits_.insert(limits_.begin(), co);
            }
            return true;
        };
        std::vector<Co*> work = leader.race.branches;
        for (std::size_t i = 0; i < work.size(); ++i) {
            Co* co = work[i];
            if (!survey(co)) continue;
            if (Awaited(*co) != nullptr && !co->woken) survey(co->target);
            if (IsRace(co->wait)) {
                work.insert(work.end(), co->race.branches.begin(), co->race.branches.end());
            }
        }
        return later;
    }

    // Before a coroutine's step, the conditions that it races against are asked.
    void Resume(Co& co) {
        co.running = true;
        std::vector<Co*> rivals;
        if (!co.only_waits || (!co.finished && co.wait != Wait::Polled)) rivals = UnseenRivals(co);
        std::vector<long> stamps;
        stamps.reserve(rivals.size());
        for (const Co* rival : rivals) stamps.push_back(rival->yielded);
        for (std::size_t i = 0; i < rivals.size(); ++i) {
            Co& rival = *rivals[i];
            const auto unmoved = [&] {
                return IsLive(&rival) && Waits(rival, rival.wait) && rival.yielded == stamps[i];
            };
            if (!unmoved()) continue;
            Call([&] {
                rival.wait == Wait::Polled ? Poll(rival) : Resume(rival);
                if (unmoved()) Stamp(rival);
            });
        }
        if (!Going(&co)) return CleanUp(co);
        if (co.wait == Wait::Polled && co.delayed == 0) co.met = frame_;
        Run(co, co.wait == Wait::Join ? co.target->fault : IsRace(co.wait) ? Outcome(co) : co.delayed);
    }
    std::vector<Co*> UnseenRivals(const Co& co) {
        std::vector<Co*> rivals;
        const Co* outermost = CollectOutwards(&co, rivals);
        const Filter joins_it = [&](const Co& each) {
            return Awaited(each) == outermost && each.joined == outermost && each.leader->wait == Wait::Any;
        };
        for (const Co* joiner : Those(joins_it, [](const Co& each) { return each.yielded; }))
            CollectOutwards(joiner, rivals);
        if (co.wait != Wait::Game || co.leader == nullptr || co.leader->wait != Wait::Any) return rivals;
        const Nanoseconds own = Unscaled(std::max<Nanoseconds>(0, co.order - game_before_), halves_);
        for (Co* rival : co.leader->race.branches) {
            if (!IsLive(rival) || !rival->only_waits || !Waits(*rival, Wait::Real)) continue;
            const Nanoseconds its = rival->order - real_before_ + kTolerance;
            if (Until(rival->order, real_) == 0 && its < (own > 0 ? own : co.order - game_before_))
                rivals.push_back(rival);
        }
        return rivals;
    }
    const Co* CollectOutwards(const Co* co, std::vector<Co*>& rivals) {
        for (; co->leader != nullptr; co = co->leader) {
            if (co->leader->wait != Wait::Any || co->leader->race.over) continue;
            std::vector<Co*> parts = co->leader->race.branches;
            for (std::size_t i = 0; i < parts.size(); ++i) {
                Co* part = parts[i];
                if (!IsLive(part) || !Going(part) || !part->only_waits || part->finished) continue;
                if (IsRace(part->wait))
                    parts.insert(parts.end(), part->race.branches.begin(), part->race.branches.end());
                if (!Waits(*part, Wait::Polled) || part->asked == frame_) continue;
                part->asked = frame_;
                rivals.push_back(part);
            }
        }
        return co;
    }

    void Call(const std::function<void()>& action) {
        ++calls_;
        action();
        const Filter doomed = [](const Co& co) { return co.cleaner == kLater; };
        while (calls_ == 1 && !InOrder(doomed).empty()) CleanUp(*InOrder(doomed).front());
        --calls_;
    }

    void Poll(Co& co) {
        co.running = true;
        co.asked = frame_;
        const Answer answer = script_.Poll(std::abs(co.stack.back()));
        if (answer.fault != 0) return Fail(co, answer.fault);
        if (!Going(&co)) return CleanUp(co);
        co.running = false;
        if (answer.done && !Held(co)) Resume(co);
    }

    // One turn. `fault` is thrown in at the innermost yield.
    void Run(Co& co, Fault fault) {
        co.running = true;
        co.woken = false;
        co.delayed = 0;
        co.wait = Wait::Null;
        std::size_t waited = co.yielded == 0 ? 1 : co.stack.size();  // routines that were there before this turn
        bool caught = false;
        for (;;) {
            const Choice choice = Step(co, fault);
            if (choice.wait == Wait::Finish) {
                const bool never_waited = co.stack.size() > waited;
                const Fault from_finally = PopRoutine(co);
                fault = from_finally != 0 ? from_finally : choice.value;
                waited = std::min(waited, co.stack.size());
                if (co.stack.empty() || !Going(&co)) return End(co, fault);
                if (fault == 0 && never_waited) return Suspend(co, Wait::Null);
            } else {
                caught = caught || fault != 0;
                if (!Going(&co)) return CleanUp(co);
                fault = Yield(co, choice);
                if (fault == 0 && choice.wait != Wait::Child) return;
                if (fault == kGoesOn) fault = 0;
            }
            if (fault != 0 && caught) {
                co.delayed = fault;
                return Suspend(co, Wait::Polled);
            }
        }
    }

    Choice Step(Co& co, Fault fault) {
        const int routine = co.stack.back();
        if (fault != 0 && (routine < 0 || !script_.Survives(routine, fault))) return {Wait::Finish, fault};
        if (routine > 0) return script_.Next(routine);
        const Choice only = co.next;
        co.next = {Wait::Finish, 0};
        return only;
    }

    // Gives the fault if the yield fails at once, or kGoesOn.
    Fault Yield(Co& co, Choice choice) {
        co.left = choice.value * kMillisecond;
        co.event = choice.value;
        if (IsRace(choice.wait)) return BeginRace(co, choice);
        if (choice.wait == Wait::Child) return co.stack.push_back(script_.Begin()), 0;
        if (choice.wait == Wait::Polled) {
            const Answer answer = script_.Poll(std::abs(co.stack.back()));
            if (answer.fault != 0 || !Going(&co)) return End(co, answer.fault), 0;
            if (answer.done && co.only_waits) return OverAtOnce(co), 0;
            if (answer.done && !Held(co) && co.met != frame_) return co.met = frame_, kGoesOn;
        } else if (choice.wait == Wait::Join || choice.wait == Wait::JoinAny) {
            co.target = Handle(choice.value);
            if (!IsLive(co.target)) {
                if (co.target != nullptr && co.target->fault != 0 && choice.wait == Wait::Join) return co.target->fault;
                return OverAtOnce(co), 0;
            }
            if (IsLive(co.target) && CannotEndBefore(*co.target, co)) return FaultOf(Cause::JoinCycle);
        }
        return Suspend(co, choice.wait), 0;
    }

    void OverAtOnce(Co& co) {
        co.wait = Wait::Null;
        if (co.only_waits) Finish(co, false);
        Going(&co) ? Suspend(co, Wait::Null) : CleanUp(co);
    }

    static const Co* Awaited(const Co& co) {
        return Going(&co) && (co.wait == Wait::Join || co.wait == Wait::JoinAny) ? co.target : nullptr;
    }
    bool CannotEndBefore(const Co& co, const Co& other) const {
        const auto holds_it = [&](const Co* each) { return IsLive(each) && CannotEndBefore(*each, other); };
        return &co == &other || holds_it(Awaited(co)) ||
               (co.wait == Wait::All && std::any_of(co.race.branches.begin(), co.race.branches.end(), holds_it));
    }

    Fault BeginRace(Co& co, Choice choice) {
        co.wait = choice.wait;
        co.race = {};
        for (const Choice awaited : script_.races[static_cast<std::size_t>(choice.value)]) {
            branches_.emplace_back();
            Co& branch = branches_.back();
            branch.owner = co.owner;
            branch.next = awaited;
            branch.only_waits = awaited.wait != Wait::Child;
            branch.asked = frame_;
            if (awaited.wait == Wait::Join) branch.joined = Handle(awaited.value);
            co.race.branches.push_back(&branch);
        }
        for (Co* branch : co.race.branches) {
            if (co.race.over || !Going(&co)) break;
            branch->leader = &co;
            live_.push_back(branch);
            branch->stack.push_back(branch->next.wait == Wait::Child ? script_.Begin() : -std::abs(co.stack.back()));
            Run(*branch, 0);
        }
        if (!Going(&co)) return CleanUp(co), 0;
        if (HasBranches(co)) {
            if (co.paused) SetPaused(co.race.branches, true);
            return Suspend(co, co.wait), 0;
        }
        const Fault fault = Outcome(co);
        co.wait = Wait::Null;
        if (fault == 0) OverAtOnce(co);
        return fault;
    }
    bool HasBranches(const Co& co) const {
        const std::vector<Co*>& all = co.race.branches;
        return std::any_of(all.begin(), all.end(), [](const Co* each) { return each->leader != nullptr; });
    }
    static Fault Outcome(const Co& co) {
        const Co* decider = co.race.decider;
        if (decider == nullptr) return 0;
        const bool late = co.wait == Wait::Timeout && decider == co.race.branches[1];
        return decider->fault == 0 && late ? FaultOf(Cause::TimedOut) : decider->fault;
    }
    static bool IsLimit(const Co& branch) {
        return branch.leader->wait == Wait::Timeout && &branch == branch.leader->race.branches[1];
    }

    // A part has ended, whether or not its branch has run since.
    void Finish(Co& branch, bool failed) {
        Co& leader = *branch.leader;
        const bool known = branch.finished;
        branch.finished = true;
        if (leader.race.over || (known && !failed)) return;
        const std::vector<Co*>& all = leader.race.branches;
        if (leader.wait != Wait::All || failed) {
            leader.race.over = true;
            leader.race.decider = &branch;
            for (Co* each : all) {
                if (each != &branch) Lose(each);
            }
            if (leader.wait == Wait::Any && Going(&leader)) {
                for (const Co* each : all) LoseJoined(each->joined);
            }
        } else if (!std::all_of(all.begin(), all.end(), [](const Co* each) { return each->finished; })) {
            return;
        }
        if (leader.only_waits && Going(&leader)) Finish(leader, failed || IsLimit(branch));
    }
    void Lose(Co* co) {
        if (!IsLive(co) || !Going(co)) return;
        co->status = CoroutineStatus::Stopped;
        co->lost = !co->running;
        co->woken = false;
        if (!IsRace(co->wait)) return;
        co->race.over = true;
        for (Co* each : co->race.branches) Lose(each);
    }
    void LoseJoined(Co* co) {
        if (!IsLive(co) || !Going(co)) return;
        Lose(co);
        co->woken = co->lost;
        co->yielded = ++stamp_;
        co->order = stamp_;
    }

    void BranchEnded(Co& branch, Co& leader) {
        if (!IsLimit(branch) || leader.race.over || branch.status != CoroutineStatus::Completed)
            return Resolve(branch, leader);
        limits_.push_back(&leader);
        if (leader.only_waits && Going(&leader)) Finish(leader, false);
    }
    void Resolve(Co& branch, Co& leader) {
        Finish(branch, branch.fault != 0);
        if (leader.race.decider == &branch) {
            StopBranches(leader);
        } else if (leader.race.over) {
            ReportUnseen(branch);
        }
        branch.leader = nullptr;
        if (leader.running || HasBranches(leader)) return;
        leader.order = ++stamp_;
        leader.woken = Going(&leader);
        if (!Going(&leader)) leader.cleaner = kLater;
    }
    void StopBranches(Co& leader) {
        leader.race.over = true;
        const auto fallen = std::find(limits_.begin(), limits_.end(), &leader);
        if (fallen != limits_.end()) {
            limits_.erase(fallen);
            leader.race.branches[1]->leader = nullptr;
        }
        std::vector<Co*> stopped;
        for (Co* branch : leader.race.branches) {
            if (IsLive(branch)) stopped.push_back(branch);
            if (IsLive(branch->joined) && branch->joined->lost) stopped.push_back(branch->joined);
        }
        StopInOrder(stopped);
    }
    // What a joined coroutine threw was reported when it failed.
    void ReportUnseen(const Co& branch) {
        if (branch.joined == nullptr || branch.joined->fault == 0) Report(branch.fault);
    }

    void Suspend(Co& co, Wait wait) {
        co.running = false;
        co.wait = wait;
        Stamp(co);
    }
    void Stamp(Co& co) {
        co.yielded = ++stamp_;
        co.order = stamp_;
        if (!IsTimer(co.wait)) return;
        const Nanoseconds length = Unscaled(co.left, HalvesOf(co));
        co.order = length == kNever ? kNever : Clock(co.wait) + length;
    }

    static void Settle(Co& co, CoroutineStatus status) {
        if (Going(&co)) co.status = status;
    }
    void End(Co& co, Fault fault) {
        if (fault != 0) return Fail(co, fault);
        Settle(co, CoroutineStatus::Completed);
        CleanUp(co);
    }
    void Fail(Co& co, Fault fault) {
        const bool leader_hears = Going(&co) && co.leader != nullptr;
        if (Going(&co)) co.fault = fault;
        Settle(co, CoroutineStatus::Failed);
        if (!leader_hears) Report(fault);
        CleanUp(co);
    }
    void CleanUp(Co& co) {
        Call([&] {
            co.cleaner = 0;
            co.lost = false;
            co.woken = false;
            co.running = true;
            if (IsRace(co.wait)) {
                StopBranches(co);
                if (co.race.decider != nullptr) ReportUnseen(*co.race.decider);
                co.race.decider = nullptr;
                co.running = !HasBranches(co);  // else the last of them brings it back here
                if (!co.running) return;
            }
            while (!co.stack.empty()) Report(PopRoutine(co));
            live_.erase(std::find(live_.begin(), live_.end(), &co));
            Wake([&co](const Co& each) { return Awaited(each) == &co; });
            Using(co.owner, [&] {
                if (co.leader != nullptr) BranchEnded(co, *co.leader);
            });
        });
    }
    Fault PopRoutine(Co& co) {
        const int routine = co.stack.back();
        co.stack.pop_back();
        return routine > 0 ? script_.Finally(routine) : 0;
    }
    void Report(Fault fault) {
        if (fault != 0) script_.OnError(fault);
    }

    static bool IsTimer(Wait wait) { return wait == Wait::Game || wait == Wait::Real; }
    static bool WaitsForOthers(const Co& co) { return co.wait >= Wait::Join; }
    bool Waits(const Co& co, Wait wait) const { return co.wait == wait && Going(&co) && !co.running && !Held(co); }
    Nanoseconds Clock(Wait wait) const { return wait == Wait::Game ? game_ : real_; }
    bool IsLive(const Co* co) const { return std::find(live_.begin(), live_.end(), co) != live_.end(); }

    template <class Key>
    std::vector<Co*> Those(const Filter& chosen, Key key) {
        const auto before = [&](const Co* a, const Co* b) { return key(*a) < key(*b); };
        std::vector<Co*> those;
        for (Co* co : live_) {
            if (chosen(*co)) those.insert(std::upper_bound(those.begin(), those.end(), co, before), co);
        }
        return those;
    }
    std::vector<Co*> InOrder(const Filter& chosen) {
        return Those(chosen, [](const Co& co) { return std::make_pair(co.order, co.yielded); });
    }

    Script& script_;
    std::map<int, Co> all_;
    std::deque<Co> branches_;
    std::vector<Co*> live_;  // in order of starting
    std::map<int, OwnerState> actors_;
    std::vector<Co*> limits_;  // the leaders of those that have fallen, until they are judged
    long stamp_ = 0;
    long frame_ = 0;
    bool in_fixed_steps_ = false;
    Nanoseconds game_before_ = 0;  // this frame
    Nanoseconds real_before_ = 0;
    int calls_ = 0;
    int halves_ = 2;
    Nanoseconds game_ = 0;
    Nanoseconds real_ = 0;
    Nanoseconds fixed_ = 0;
    bool closing_ = false;
};

}  // namespace

std::unique_ptr<Subject> NewNaiveScheduler(Script& script) { return std::unique_ptr<Subject>(new Naive(script)); }

}  // namespace model
