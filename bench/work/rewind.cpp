// Rewinding 1,000 small coroutines, against one frame of the same coroutines.
#include <chrono>
#include <movenext/snapshot.hpp>

#include "harness/work.hpp"

namespace bench {
namespace {

constexpr uint32_t kCoroutines = 1000;
constexpr std::chrono::nanoseconds kFrame{16666667};

movenext::Routine EveryFrame(uint32_t* checksum, uint32_t value) {
    uint32_t steps = 0;
    CO_BEGIN_WITH(movenext::Cloneable, movenext::Yield, checksum, value, steps)
    for (;;) {
        CO_YIELD(nullptr);
        *checksum += value ^ ++steps;
    }
    CO_END
}

// The frames show that a restore kept every coroutine. The report takes their time off again.
template <bool Rewinds>
class Timeline {
public:
    explicit Timeline(uint32_t seed) {
        for (uint32_t i = 0; i < kCoroutines; ++i) scheduler_.StartCoroutine(EveryFrame(&checksum_, NextRandom(seed)));
    }

    uint32_t Run(Input input) {
        for (uint32_t i = 0; i < input.count; ++i) {
            if constexpr (Rewinds) movenext::Snapshot(scheduler_).Restore(scheduler_);
            scheduler_.Tick(kFrame);
        }
        return checksum_;
    }

private:
    uint32_t checksum_ = 0;
    movenext::Scheduler scheduler_;
};

const std::vector<Case> rewind_cases = {
    {"frame", With<Timeline<false>>()},
    {"snapshot-restore-frame", With<Timeline<true>>()},
};
const Declare rewinding({"rewind", 128, kCoroutines, rewind_cases});

}  // namespace
}  // namespace bench
