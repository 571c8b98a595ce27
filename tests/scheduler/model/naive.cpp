// The contract of docs/scheduler.md, written the slow and obvious way: no queues, only stamps and searches.
#include <algorithm>
#include <functional>
#include <map>

#include "scheduler/model/script.hpp"

using movenext::Cause;
using movenext::CoroutineStatus;

namespace model {
namespace {

struct Co {
    int owner = 0;
    bool has_handle = false;
    CoroutineStatus status = CoroutineStatus::Running;
    Fault fault = 0;
    std::vector<int> stack;
    bool running = false;
    bool paused = false;

    Wait wait = Wait::Null;
    bool woken = false;
    Co* target = nullptr;
    Fault delayed = 0;
    long yielded = 0;  // a stamp
    long order = 0;    // a stamp, or a timer's deadline
    long left = 0;     // of a paused timer
};

struct Actor {
    bool active = true;
    bool enabled = true;
    bool started = false;
    bool destroyed = false;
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
            Run(co, 0);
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
        if (Going(co)) StopThose([co](const Co& each) { return &each == co; });
    }
    void StopAll(int owner) override {
        StopThose([owner](const Co& each) { return owner == 0 || each.owner == owner; });
    }
    void StopThose(const Filter& chosen) {
        const std::vector<Co*> stopped = Those(chosen, [](const Co& co) { return co.owner; });
        for (Co* co : stopped) Settle(*co, CoroutineStatus::Stopped);
        for (Co* co : stopped) {
            if (!co->running && IsLive(co)) CleanUp(*co);
        }
    }

    void SetPaused(int coroutine, bool paused) override {
        Co* co = Handle(coroutine);
        if (!Going(co) || co->paused == paused) return;
        co->paused = paused;
        if (co->running || (WaitsForOthers(*co) && !co->woken)) return;
        if (paused) co->left = std::max(0L, co->order - Clock(co->wait));
        if (!paused) Stamp(*co);
    }

    void Create(int owner) override { actors_[owner].created = ++stamp_; }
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
        Wake([](const Co& co) { return co.wait == Wait::Event; });
    }
    void Wake(const Filter& chosen) {
        for (Co* co : Those(chosen, [](const Co& each) { return each.yielded; })) {
            if (co->woken || co->running) continue;
            co->woken = true;
            co->order = ++stamp_;
        }
    }

    void Close() override {
        closing_ = true;
        StopAll(0);
        while (actors_.size() > 1) Destroy(actors_.rbegin()->first);
    }

    void Tick(int milliseconds, int halves_of_scale) override {
        const long frame = ++stamp_;
        real_ += milliseconds;
        game_ += milliseconds * halves_of_scale / 2;
        for (; fixed_ + 20 <= game_; fixed_ += 20) {
            RunHooks(Hook::Fixed);
            RunSlot(Wait::Fixed, ++stamp_);
            RunJoiners();
        }
        RunHooks(Hook::Update);
        for (const Wait wait : {Wait::Null, Wait::Game, Wait::Real, Wait::Polled}) RunSlot(wait, frame);
        RunJoiners();
        RunHooks(Hook::Late);
        RunSlot(Wait::End, ++stamp_);
        RunJoiners();
    }

    void RunHooks(Hook hook) {
        const long began = ++stamp_;
        for (const Hook each : {Hook::Start, hook}) {
            for (int owner = 0; actors_.upper_bound(owner) != actors_.end();) {
                owner = actors_.upper_bound(owner)->first;
                Actor& actor = actors_[owner];
                if (actor.created > began || !actor.active || !actor.enabled || actor.destroyed) continue;
                if (actor.started == (each == Hook::Start)) continue;
                actor.started = true;
                Using(owner, [&] { Report(script_.OnHook(owner, each)); });
            }
        }
    }

    void RunSlot(Wait wait, long began) {
        const Filter due = [=](const Co& co) {
            return co.wait == wait && co.yielded < began && !co.paused && (!IsTimer(wait) || co.order <= Clock(wait));
        };
        for (Co* co : InOrder(due)) {
            if (!IsLive(co) || !due(*co)) continue;
            wait == Wait::Polled && co->delayed == 0 ? Poll(*co) : Run(*co, co->delayed);
        }
    }

    void RunJoiners() {
        const long began = ++stamp_;
        const Filter due = [began](const Co& co) { return co.woken && !co.paused && co.yielded < began; };
        while (!InOrder(due).empty()) {
            Co& co = *InOrder(due).front();
            Run(co, co.wait == Wait::Join ? co.target->fault : 0);
        }
    }

    void Poll(Co& co) {
        co.running = true;
        const Answer answer = script_.Poll(co.stack.back());
        if (answer.fault != 0) return Fail(co, answer.fault);
        if (!Going(&co)) return CleanUp(co);
        co.running = false;
        if (answer.done && !co.paused) Run(co, 0);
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
            const bool survives = fault == 0 || script_.Survives(co.stack.back(), fault);
            const Choice choice = survives ? script_.Next(co.stack.back()) : Choice{Wait::Finish, fault};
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
            }
            if (fault != 0 && caught) {
                co.delayed = fault;
                return Suspend(co, Wait::Polled);
            }
        }
    }

    // Gives the fault, if the yield fails at once.
    Fault Yield(Co& co, Choice choice) {
        co.left = choice.value;
        if (choice.wait == Wait::Child) return co.stack.push_back(script_.Begin()), 0;
        if (choice.wait == Wait::Polled) {
            const Answer answer = script_.Poll(co.stack.back());
            if (answer.fault != 0 || !Going(&co)) return End(co, answer.fault), 0;
            if (answer.done) choice.wait = Wait::Null;
        } else if (choice.wait == Wait::Join || choice.wait == Wait::JoinAny) {
            co.target = Handle(choice.value);
            if (!IsLive(co.target)) {
                if (co.target != nullptr && co.target->fault != 0 && choice.wait == Wait::Join) return co.target->fault;
                choice.wait = Wait::Null;
            }
            for (const Co* each = co.target; IsLive(each); each = Awaited(*each)) {
                if (each == &co) return FaultOf(Cause::JoinCycle);
            }
        }
        return Suspend(co, choice.wait), 0;
    }

    static const Co* Awaited(const Co& co) {
        return Going(&co) && (co.wait == Wait::Join || co.wait == Wait::JoinAny) ? co.target : nullptr;
    }

    void Suspend(Co& co, Wait wait) {
        co.running = false;
        co.wait = wait;
        Stamp(co);
    }
    void Stamp(Co& co) {
        co.yielded = ++stamp_;
        co.order = IsTimer(co.wait) ? Clock(co.wait) + co.left : stamp_;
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
        if (Going(&co)) co.fault = fault;
        Settle(co, CoroutineStatus::Failed);
        Report(fault);
        CleanUp(co);
    }
    void CleanUp(Co& co) {
        co.running = true;
        while (!co.stack.empty()) Report(PopRoutine(co));
        live_.erase(std::find(live_.begin(), live_.end(), &co));
        Wake([&co](const Co& each) { return Awaited(each) == &co; });
        DeleteIfIdle(co.owner);
    }
    Fault PopRoutine(Co& co) {
        const int routine = co.stack.back();
        co.stack.pop_back();
        return script_.Finally(routine);
    }
    void Report(Fault fault) {
        if (fault != 0) script_.OnError(fault);
    }

    static bool IsTimer(Wait wait) { return wait == Wait::Game || wait == Wait::Real; }
    static bool WaitsForOthers(const Co& co) { return co.wait >= Wait::Join; }
    long Clock(Wait wait) const { return wait == Wait::Game ? game_ : real_; }
    bool IsLive(const Co* co) const { return std::find(live_.begin(), live_.end(), co) != live_.end(); }

    template <class Key>
    std::vector<Co*> Those(const Filter& chosen, Key key) {
        std::vector<Co*> those;
        std::copy_if(live_.begin(), live_.end(), std::back_inserter(those), [&](const Co* co) { return chosen(*co); });
        std::stable_sort(those.begin(), those.end(), [&](const Co* a, const Co* b) { return key(*a) < key(*b); });
        return those;
    }
    std::vector<Co*> InOrder(const Filter& chosen) {
        return Those(chosen, [](const Co& co) { return std::make_pair(co.order, co.yielded); });
    }

    Script& script_;
    std::map<int, Co> all_;
    std::vector<Co*> live_;  // in order of starting
    std::map<int, Actor> actors_;
    long stamp_ = 0;
    long game_ = 0;
    long real_ = 0;
    long fixed_ = 0;
    bool closing_ = false;
};

}  // namespace

std::unique_ptr<Subject> NewNaiveScheduler(Script& script) { return std::unique_ptr<Subject>(new Naive(script)); }

}  // namespace model
