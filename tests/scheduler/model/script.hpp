// A random program for a scheduler. Each choice is drawn at the moment that it is needed, so two schedulers
// give the same trace only if they run everything in the same order.
#ifndef MOVENEXT_TESTS_SCHEDULER_MODEL_SCRIPT_HPP
#define MOVENEXT_TESTS_SCHEDULER_MODEL_SCRIPT_HPP

#include <array>
#include <cstdint>
#include <memory>
#include <movenext/movenext.hpp>
#include <random>
#include <vector>

namespace model {

// 0 for none, positive for an exception of the script's, and negative for a movenext::Cause.
using Fault = int;
inline Fault FaultOf(movenext::Cause cause) { return -static_cast<int>(cause); }

using Nanoseconds = std::int64_t;
constexpr Nanoseconds kMillisecond = 1000000;
constexpr Nanoseconds kFixedStep = 20 * kMillisecond;
constexpr Nanoseconds kMaximumDelta = 40 * kMillisecond;

// clang-format off
enum class Wait : std::uint8_t {
    Null, Polled, End, Fixed, Game, Real, Child, Join, JoinAny, Event, All, Any, Timeout, Finish
};
// clang-format on
inline bool IsRace(Wait wait) { return wait == Wait::All || wait == Wait::Any || wait == Wait::Timeout; }

enum class Hook : std::uint8_t { Start, Fixed, Update, Late };

struct Choice {
    Wait wait;
    int value;  // milliseconds, a coroutine, a race's place in Script::races, or for Finish a fault
};

struct Answer {
    bool done;
    Fault fault;
};

// Coroutines and owners are numbered in order of creation. Owner 0 is the scheduler itself.
class Subject {
public:
    virtual ~Subject() = default;
    virtual void Start(int coroutine, int owner) = 0;
    virtual void Stop(int coroutine) = 0;
    virtual void SetPaused(int coroutine, bool paused) = 0;
    virtual int Status(int coroutine) = 0;
    virtual void StopAll(int owner) = 0;
    virtual void Create(int owner) = 0;
    virtual void SetActive(int owner, bool active) = 0;
    virtual void SetEnabled(int owner, bool enabled) = 0;
    virtual void SetOwnerPaused(int owner, bool paused) = 0;
    virtual void SetScale(int owner, int halves) = 0;
    virtual void Destroy(int owner) = 0;
    virtual void Raise() = 0;
    virtual void Tick(Nanoseconds length, int halves_of_scale) = 0;
    virtual int MillisecondsToSleep() = 0;  // -1 for ever
    virtual void Close() = 0;
};

class Script {
public:
    // Without `fixed_steps` it never waits for a fixed step, and its FixedUpdate hooks do nothing.
    explicit Script(unsigned seed, bool fixed_steps = true)
        : random_(seed), sleepy_(seed % 5 == 0), fixed_steps_(fixed_steps) {}

    void Play(Subject& subject, long operations);

    // What the subject calls. Next, Finally, Poll and OnHook may do anything to it in turn.
    int Begin();
    Choice Next(int routine);
    bool Survives(int routine, Fault fault);
    Fault Finally(int routine);
    Answer Poll(int routine);
    Fault OnHook(int owner, Hook hook);
    void OnError(Fault fault) { Note('e', fault); }
    // What the running code can see of the frame. The naive model has none of this.
    void OnSeen(int value) {
        if (!fixed_steps_) Note('s', value);
    }
    void OnDeleted(int owner);

    std::vector<std::array<Choice, 2>> races;
    std::vector<int> trace;
    // Each raise is of a new event, so that none is kept for a later wait. ../conservation_test.cpp is about those.
    int raises = 0;
    long operations_done = 0;
    int open_routines = 0;  // begun, and their finally blocks not yet run

private:
    void Note(char what, int value);
    void Act(int percent);
    void Operate();
    Choice AnyWait();
    int AnyScale();
    int Below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
    int RecentCoroutine() { return coroutines_ - 1 - Below(coroutines_ < 12 ? coroutines_ : 12); }
    Fault MaybeFault(int one_in) { return Below(one_in) == 0 ? ++faults_ : 0; }

    std::mt19937 random_;
    bool sleepy_;  // it has no hooks and no waits of one frame, so that the host may often sleep
    bool fixed_steps_;
    Subject* subject_ = nullptr;
    std::vector<int> owners_ = {0};  // not yet deleted
    int owners_made_ = 0;
    int coroutines_ = 0;
    int routines_ = 0;
    int faults_ = 0;
    int depth_ = 0;
    bool closing_ = false;
};

std::unique_ptr<Subject> NewRealScheduler(Script& script, std::size_t start_depth_limit,
                                          Nanoseconds fixed_step = kFixedStep);
std::unique_ptr<Subject> NewNaiveScheduler(Script& script);

}  // namespace model

#endif
