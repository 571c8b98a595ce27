// Crowds of coroutines on a scheduler: all running each frame, all on timers, or all asleep.
#include <malloc.h>

#include <movenext/movenext.hpp>

#include "harness/work.hpp"
#include "rivals/frames.hpp"
#include "rivals/scheduler.hpp"

namespace bench {
namespace {

using movenext::Scheduler;
using std::chrono::nanoseconds;
using namespace std::chrono_literals;

constexpr nanoseconds kFrame = 16666667ns;

// A sleep lasts `least`, plus 0 to 2^24 steps.
struct Sleeps {
    [[gnu::always_inline]] nanoseconds Next(uint32_t& random) const { return least + step * NextRandom(random); }
    nanoseconds least, step;
};
constexpr Sleeps kNaps = {100ms, 119ns};  // up to 2.1 s
constexpr Sleeps kBlinks = {1ms, 1ns};    // about a frame
constexpr Sleeps kDays = {24h, 5ms};      // longer than a run
constexpr double kFramesPerNap = (kNaps.least + kNaps.step * 0x1p23) / kFrame;

template <class AnyScheduler>
struct World {
    uint32_t checksum = 0;
    uint32_t frame = 0;
    AnyScheduler scheduler;
};

// The floor for any scheduler of our machines: a vector of them, with no record, queue or wait.
class MachineLoop {
public:
    void StartCoroutine(movenext::Routine routine) { routines_.emplace_back(std::move(routine)).MoveNext(); }
    void Tick(nanoseconds /*length*/) {
        for (movenext::Routine& routine : routines_) routine.MoveNext();
    }

private:
    std::vector<movenext::Routine> routines_;
};

// Each body has 16 bytes of variables.

template <class AnyScheduler>
movenext::Routine EveryFrame(World<AnyScheduler>* world, uint32_t value) {
    uint32_t steps = 0;
    CO_BEGIN(movenext::Yield, world, value, steps)
    for (;;) {
        CO_YIELD(nullptr);
        world->checksum += value ^ ++steps;
    }
    CO_END
}

template <class Frames, class AnyScheduler>
NativeRoutine<Frames> NativeEveryFrame(World<AnyScheduler>* world, uint32_t value) {
    for (uint32_t steps = 0;;) {
        co_await world->scheduler.NextFrame();
        world->checksum += value ^ ++steps;
    }
}

// The checksum shows in which frame each one woke.
template <const Sleeps& Lengths>
movenext::Routine Sleeper(World<Scheduler>* world, uint32_t random) {
    uint32_t wakes = 0;
    CO_BEGIN(movenext::Yield, world, random, wakes)
    for (;;) {
        CO_YIELD(movenext::WaitForSeconds(Lengths.Next(random)));
        world->checksum += (random + ++wakes) * world->frame;
    }
    CO_END
}

template <class Frames, const Sleeps& Lengths>
NativeRoutine<Frames> NativeSleeper(World<NativeScheduler>* world, uint32_t random) {
    for (uint32_t wakes = 0;;) {
        co_await world->scheduler.Sleep(Lengths.Next(random));
        world->checksum += (random + ++wakes) * world->frame;
    }
}

// A first nap shuffles the crowd, as a game does in time: neighbours in the queue are then far apart in memory.
movenext::Routine Scattered(World<Scheduler>* world, uint32_t value) {
    uint32_t steps = 0;
    CO_BEGIN(movenext::Yield, world, value, steps)
    CO_YIELD(movenext::WaitForSeconds(kBlinks.Next(value)));
    for (;;) {
        CO_YIELD(nullptr);
        world->checksum += value ^ ++steps;
    }
    CO_END
}

template <class Frames>
NativeRoutine<Frames> NativeScattered(World<NativeScheduler>* world, uint32_t value) {
    co_await world->scheduler.Sleep(kBlinks.Next(value));
    for (uint32_t steps = 0;;) {
        co_await world->scheduler.NextFrame();
        world->checksum += value ^ ++steps;
    }
}

template <class AnyScheduler, auto Body>
class Crowd {
public:
    Crowd(uint32_t seed, uint32_t size, uint32_t frames_to_settle) {
        world_.checksum = seed;
        for (uint32_t i = 0; i < size; ++i) world_.scheduler.StartCoroutine(Body(&world_, seed + i * 2654435761U));
        Run({frames_to_settle, seed});
    }

    uint32_t Run(Input input) {
        for (uint32_t i = 0; i < input.count; ++i) {
            ++world_.frame;
            world_.scheduler.Tick(kFrame);
        }
        return Fold(world_.checksum, world_.frame);
    }

private:
    World<AnyScheduler> world_;
};

template <class AnyScheduler, class Frames>
using NativeRunners = Crowd<AnyScheduler, NativeEveryFrame<Frames, AnyScheduler>>;
template <const Sleeps& Lengths>
using Sleepers = Crowd<Scheduler, Sleeper<Lengths>>;
template <class Frames, const Sleeps& Lengths>
using NativeSleepers = Crowd<NativeScheduler, NativeSleeper<Frames, Lengths>>;

constexpr uint32_t kLargestChecked = 10000;

Work Frames(uint32_t size) {
    const std::vector<Case> cases = {
        {"scheduler", With<Crowd<Scheduler, EveryFrame<Scheduler>>>(size, 2U)},
        {"machine-loop", With<Crowd<MachineLoop, EveryFrame<MachineLoop>>>(size, 2U)},
        {"native-loop", With<NativeRunners<BareLoop, DefaultFrames>>(size, 2U)},
        {"native-loop-pooled", With<NativeRunners<BareLoop, PooledFrames>>(size, 2U)},
        {"native-scheduler", With<NativeRunners<NativeScheduler, DefaultFrames>>(size, 2U)},
        {"native-scheduler-pooled", With<NativeRunners<NativeScheduler, PooledFrames>>(size, 2U)},
    };
    return {"frame-" + std::to_string(size), std::max(400000 / size, 4U), 1.0 * size, cases, size > kLargestChecked};
}

Work ScatteredFrames(uint32_t size) {
    const std::vector<Case> cases = {
        {"scheduler", With<Crowd<Scheduler, Scattered>>(size, 4U)},
        {"native-scheduler", With<Crowd<NativeScheduler, NativeScattered<DefaultFrames>>>(size, 4U)},
        {"native-scheduler-pooled", With<Crowd<NativeScheduler, NativeScattered<PooledFrames>>>(size, 4U)},
    };
    const uint32_t frames = std::max(400000 / size, 4U);
    return {"scattered-" + std::to_string(size), frames, 1.0 * size, cases, size > kLargestChecked};
}

// A timing wheel works in bursts, the largest here about once a second. A run is never shorter, so none escapes it.
Work Timers(uint32_t size) {
    const std::vector<Case> cases = {
        {"scheduler", With<Sleepers<kNaps>>(size, 64U)},
        {"native-scheduler", With<NativeSleepers<DefaultFrames, kNaps>>(size, 64U)},
        {"native-scheduler-pooled", With<NativeSleepers<PooledFrames, kNaps>>(size, 64U)},
    };
    const uint32_t frames = 65 * std::max(40000 / size, 1U);
    return {"timers-" + std::to_string(size), frames, size / kFramesPerNap, cases, size > kLargestChecked};
}

const Declare frames[] = {Declare(Frames(1000)), Declare(Frames(10000)), Declare(Frames(100000)),
                          Declare(Frames(1000000))};
const Declare scattered[] = {Declare(ScatteredFrames(1000)), Declare(ScatteredFrames(10000)),
                             Declare(ScatteredFrames(100000))};
const Declare timers[] = {Declare(Timers(1000)), Declare(Timers(10000)), Declare(Timers(100000)),
                          Declare(Timers(1000000))};

const std::vector<Case> idle_cases = {
    {"sleepers-1000", With<Sleepers<kDays>>(1000U, 0U)},
    {"sleepers-1000000", With<Sleepers<kDays>>(1000000U, 0U)},
    {"native-sleepers-1000000", With<NativeSleepers<PooledFrames, kDays>>(1000000U, 0U)},
};
const Declare idle({"idle", 20000, 1, idle_cases});

// All that malloc has given out, with its own headers and rounding.
double HeapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// A power of two, so that a rival's vector has no spare room.
template <class AnyCrowd>
double BytesPerSleeper() {
    constexpr uint32_t kSize = 1U << 20U;
    const double before = HeapBytes();
    const auto crowd = std::make_unique<AnyCrowd>(1, kSize, 1);
    return (HeapBytes() - before) / kSize;
}

const Declare ours("sleeper/scheduler", BytesPerSleeper<Sleepers<kDays>>);
const Declare native("sleeper/native", BytesPerSleeper<NativeSleepers<DefaultFrames, kDays>>);
const Declare pooled("sleeper/native-pooled", BytesPerSleeper<NativeSleepers<PooledFrames, kDays>>);

}  // namespace
}  // namespace bench
