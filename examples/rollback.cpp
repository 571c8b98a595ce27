// Rollback, as in a networked game: a button press arrives eight frames late, so the game rewinds and plays
// those frames again. It ends where a game that heard the press on time ends.
#include <cstdio>
#include <deque>
#include <movenext/movenext.hpp>
#include <movenext/snapshot.hpp>

namespace {

using movenext::Cloneable;
using movenext::Routine;
using movenext::Yield;

constexpr int kPressFrame = 20;
constexpr int kDelay = 8;
constexpr int kLastFrame = 60;

struct Arena {
    bool parry_pressed = false;
    int guarding = 0;
    int health = 100;
    int parries = 0;
};

Routine Attacker(Arena& arena) {
    int damage = 10;
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(arena), damage)
    for (;; damage += 5) {
        CO_YIELD(movenext::WaitForFrames(12));
        if (arena.guarding == 0) {
            arena.health -= damage;
        } else {
            ++arena.parries;
            CO_YIELD(movenext::WaitForSeconds(0.25));  // staggered
        }
    }
    CO_END
}

Routine Defender(Arena& arena) {
    CO_BEGIN_WITH(Cloneable, Yield, CO_REF(arena))
    for (;;) {
        CO_WAIT_UNTIL(arena.parry_pressed);
        for (arena.guarding = 6; arena.guarding > 0; --arena.guarding) CO_YIELD(nullptr);
    }
    CO_END
}

// A snapshot holds the coroutines. The rest of the game is yours to copy.
struct Moment {
    movenext::Snapshot coroutines;
    Arena arena;
};

class Match {
public:
    Match() {
        scheduler_.StartCoroutine(Attacker(arena_));
        scheduler_.StartCoroutine(Defender(arena_));
    }

    int Frame() const { return static_cast<int>(scheduler_.FrameCount()); }

    void Step(bool pressed) {
        past_.push_back({movenext::Snapshot(scheduler_), arena_});
        if (past_.size() > kDelay) past_.pop_front();
        arena_.parry_pressed = pressed;
        scheduler_.Tick(1.0 / 60);
    }

    void Rewind() {
        arena_ = past_.front().arena;
        past_.front().coroutines.Restore(scheduler_);
        past_.clear();
    }

    void Report(const char* label) const {
        std::printf("%-18s frame %2d: health %3d, parries %d\n", label, Frame(), arena_.health, arena_.parries);
    }

private:
    Arena arena_;
    movenext::Scheduler scheduler_;
    std::deque<Moment> past_;
};

}  // namespace

int main() {
    Match timely;
    while (timely.Frame() < kLastFrame) timely.Step(timely.Frame() == kPressFrame);
    timely.Report("on time");

    Match late;
    while (late.Frame() < kPressFrame + kDelay) late.Step(false);
    late.Report("late, unaware");
    late.Rewind();
    late.Report("late, rewound");
    while (late.Frame() < kLastFrame) late.Step(late.Frame() == kPressFrame);
    late.Report("late, played again");
}
