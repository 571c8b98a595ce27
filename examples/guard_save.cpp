// A save game. `guard_save save FILE` plays until the guard is in mid-chase, saves, and exits;
// `guard_save load FILE` goes on from there; `guard_save` plays the same with no break.
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>

#include "level.hpp"
#include "timeline.hpp"

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)

namespace {

using movenext::Routine;
using movenext::Saveable;
using movenext::Yield;

class Guard : public movenext::Behaviour {
public:
    template <class Keep>
    void Members(Keep& keep) {
        keep("position", position_);
    }

private:
    void Start() override { StartCoroutine(Patrol()); }

    Routine Patrol() {
        int waypoint = 1;
        CO_BEGIN_WITH(Saveable, Yield, this, waypoint)
        for (;; waypoint = (waypoint + 1) % kWaypointCount) {
            Say("walks to waypoint " + std::to_string(waypoint + 1));
            while (!StepTo(kWaypoints[waypoint], kGuardSpeed)) {
                CO_YIELD(nullptr);
                if (SeesHero()) CO_YIELD(Chase());
            }
            CO_YIELD(movenext::WaitForSeconds(2));
        }
        CO_END
    }

    Routine Chase() {
        int strides = 0;
        CO_BEGIN_WITH(Saveable, Yield, this, strides)
        Say("chases the hero");
        CO_TRY {
            for (; SeesHero(); ++strides) {
                StepTo(Hero(), 0.8 * kGuardSpeed);
                CO_YIELD(nullptr);
            }
        } CO_FINALLY {
            if (!SeesHero()) Say("gives up after " + std::to_string(strides) + " strides");
        } CO_END_TRY
        CO_END
    }

    bool StepTo(Point goal, double speed) {
        position_ = MoveTowards(position_, goal, speed * DeltaTime());
        return Distance(position_, goal) == 0;
    }
    Point Hero() const { return ScriptedHero(Time()); }
    bool SeesHero() const { return Distance(position_, Hero()) <= kSight; }
    void Say(const std::string& words) const { Print(GetScheduler(), "the guard " + words); }

    Point position_ = kWaypoints[0];
};

}  // namespace

int main(int count, char** arguments) try {
    const std::string mode = count == 3 ? arguments[1] : "";
    if (count != 1 && mode != "save" && mode != "load") throw std::runtime_error("usage: guard_save [save|load FILE]");

    movenext::Scheduler scheduler;
    movenext::SaveRegistry save(scheduler);
    save.AddObject("guard", scheduler.Create<Guard>());

    if (mode == "load") save.Load(arguments[2]);
    while (scheduler.Time() < (mode == "save" ? 8 : 20)) scheduler.Tick(0.02);
    if (mode == "save") save.Save(arguments[2]);
    return 0;
} catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
