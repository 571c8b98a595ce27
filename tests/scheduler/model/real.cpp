// Plays a script on the library's scheduler.
#include <chrono>
#include <map>
#include <movenext/movenext.hpp>

#include "scheduler/model/script.hpp"

#if MOVENEXT_DETAIL_EXCEPTIONS

using namespace movenext;

namespace model {
namespace {

struct Thrown : std::exception {
    explicit Thrown(Fault its_fault) : fault(its_fault) {}
    Fault fault;
};

void Throw(Fault fault) {
    if (fault != 0) throw Thrown(fault);
}

Fault FaultIn(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const Thrown& thrown) {
        return thrown.fault;
    } catch (const Error& error) {
        return FaultOf(error.Why());
    }
}

void NoteFrame(Script& script, const Scheduler& scheduler) {
    script.OnSeen(static_cast<int>(scheduler.CurrentPhase()));
    script.OnSeen(static_cast<int>(scheduler.DeltaTime() * 1e6));
    script.OnSeen(static_cast<int>(scheduler.Time() * 1e3));
}

class Actor : public Behaviour {
public:
    Actor(Script& script, int id) : script_(script), id_(id) {}
    ~Actor() override { script_.OnDeleted(id_); }

private:
    void Start() override {
        NoteFrame(script_, GetScheduler());
        Throw(script_.OnHook(id_, Hook::Start));
    }
    void FixedUpdate() override { Throw(script_.OnHook(id_, Hook::Fixed)); }
    void Update() override { Throw(script_.OnHook(id_, Hook::Update)); }
    void LateUpdate() override { Throw(script_.OnHook(id_, Hook::Late)); }

    Script& script_;
    int id_;
};

class Real : public Subject {
public:
    Real(Script& script, std::size_t start_depth_limit, Nanoseconds fixed_step)
        : script_(script), scheduler_(new Scheduler) {
        scheduler_->SetFixedDeltaTime(std::chrono::nanoseconds(fixed_step));
        scheduler_->SetStartDepthLimit(start_depth_limit);
        scheduler_->SetMaximumDeltaTime(std::chrono::nanoseconds(kMaximumDelta));
        scheduler_->SetErrorHandler([&script](const ErrorReport& report) {
            script.OnError(report.exception ? FaultIn(report.exception) : FaultOf(report.cause));
        });
    }

private:
    // A coroutine has no handle until its start returns, and meanwhile counts as a default one.
    void Start(int coroutine, int owner) override {
        const Coroutine handle =
            owner == 0 ? scheduler_->StartCoroutine(Body()) : actors_[owner]->StartCoroutine(Body());
        handles_[coroutine] = handle;
    }
    void Stop(int coroutine) override { handles_[coroutine].Stop(); }
    void SetPaused(int coroutine, bool paused) override {
        paused ? handles_[coroutine].Pause() : handles_[coroutine].Resume();
    }
    int Status(int coroutine) override { return static_cast<int>(handles_[coroutine].Status()); }
    void StopAll(int owner) override {
        owner == 0 ? scheduler_->StopAllCoroutines() : actors_[owner]->StopAllCoroutines();
    }
    void Create(int owner) override { actors_[owner] = &scheduler_->Create<Actor>(script_, owner); }
    void SetActive(int owner, bool active) override { actors_[owner]->SetActive(active); }
    void SetEnabled(int owner, bool enabled) override { actors_[owner]->SetEnabled(enabled); }
    void SetOwnerPaused(int owner, bool paused) override { actors_[owner]->SetPaused(paused); }
    void SetScale(int owner, int halves) override { actors_[owner]->SetTimeScale(halves / 2.0); }
    void Destroy(int owner) override { actors_[owner]->Destroy(); }
    void Raise() override { events_[script_.raises++].Raise(); }
    void Tick(Nanoseconds length, int halves_of_scale) override {
        scheduler_->SetTimeScale(halves_of_scale / 2.0);
        scheduler_->Tick(std::chrono::nanoseconds(length));
    }
    int MillisecondsToSleep() override { return static_cast<int>(scheduler_->MillisecondsToNextDeadline()); }
    void Close() override { delete scheduler_; }

    Routine Body() {
        int id = 0;
        Choice choice = {};
        CO_BEGIN(Yield, this, id, choice)
        id = script_.Begin();
        CO_TRY {
            while ((choice = script_.Next(id)).wait != Wait::Finish) {
                CO_TRY {
                    CO_YIELD(Awaited(id, choice));
                } CO_CATCH(...) {
                    if (!script_.Survives(id, FaultIn(std::current_exception()))) throw;
                } CO_END_TRY
                NoteFrame(script_, *scheduler_);
            }
            Throw(choice.value);
        } CO_FINALLY {
            Throw(script_.Finally(id));
        } CO_END_TRY
        CO_END
    }

    Yield Awaited(int routine, Choice choice) {
        const std::chrono::milliseconds length(choice.value);
        switch (choice.wait) {
        case Wait::Game:
            return WaitForSeconds(length);
        case Wait::Real:
            return WaitForSecondsRealtime(length);
        case Wait::Polled:
            return WaitUntil([this, routine] {
                const Answer answer = script_.Poll(routine);
                return Throw(answer.fault), answer.done;
            });
        case Wait::Fixed:
            return WaitForFixedUpdate();
        case Wait::End:
            return WaitForEndOfFrame();
        case Wait::Child:
            return Body();
        case Wait::Join:
            return handles_[choice.value];
        case Wait::JoinAny:
            return WaitForEnd(handles_[choice.value]);
        case Wait::Event:
            return events_[choice.value];
        default:
            return IsRace(choice.wait) ? Race(routine, choice) : nullptr;
        }
    }

    Yield Race(int routine, Choice choice) {
        const std::array<Choice, 2> branches = script_.races[static_cast<std::size_t>(choice.value)];
        Yield first = Awaited(routine, branches[0]);
        if (choice.wait == Wait::All) return WhenAll(std::move(first), Awaited(routine, branches[1]));
        if (choice.wait == Wait::Any) return WhenAny(std::move(first), Awaited(routine, branches[1]));
        return WithTimeout(std::move(first), std::chrono::milliseconds(branches[1].value));
    }

    Script& script_;
    std::map<int, Event> events_;
    Scheduler* scheduler_;  // plain, since the script goes on using it while it is destroyed
    std::map<int, Coroutine> handles_;
    std::map<int, Actor*> actors_;
};

}  // namespace

std::unique_ptr<Subject> NewRealScheduler(Script& script, std::size_t start_depth_limit, Nanoseconds fixed_step) {
    return std::unique_ptr<Subject>(new Real(script, start_depth_limit, fixed_step));
}

}  // namespace model

#endif
