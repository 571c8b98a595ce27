// The guard and a scripted hero: as a log of events, or with --draw as a picture in the terminal.
#include "guard.hpp"

#include <chrono>
#include <thread>
#include <vector>

#include "timeline.hpp"

namespace {

std::string Doing(const Guard& guard) {
    if (guard.activity == Guard::Activity::Chasing) return "chases the hero";
    if (guard.activity == Guard::Activity::Resting) return "rests";
    return "walks to waypoint " + std::to_string(guard.waypoint + 1);
}

// Characters are about twice as tall as they are wide.
void Draw(const Guard& guard, Point hero, bool over_the_last) {
    std::vector<std::string> rows(static_cast<std::size_t>(kLevelHeight));
    for (std::size_t y = 0; y < rows.size(); ++y) {
        for (int x = 0; x < 2 * static_cast<int>(kLevelWidth); ++x) {
            rows[y] += Distance({x / 2.0, static_cast<double>(y)}, guard.position) <= kSight ? '.' : ' ';
        }
    }
    const auto put = [&](Point at, int mark) {
        rows.at(static_cast<std::size_t>(std::lround(at.y))).at(static_cast<std::size_t>(std::lround(2 * at.x))) =
            static_cast<char>(mark);
    };
    for (int i = 0; i < kWaypointCount; ++i) put(kWaypoints[i], '1' + i);
    put(hero, 'H');
    put(guard.position, 'G');
    if (over_the_last) std::printf("\033[%dA", static_cast<int>(rows.size()) + 1);
    for (const std::string& row : rows) std::printf("|%s|\n", row.c_str());
    std::printf("The guard %-30s\n", Doing(guard).c_str());
    (void)std::fflush(stdout);
}

}  // namespace

int main(int count, char** arguments) {
    const bool draw = count > 1 && std::string(arguments[1]) == "--draw";
    movenext::Scheduler scheduler;
    Point hero = ScriptedHero(0);
    auto& guard = scheduler.Create<Guard>(kWaypoints[0]);
    guard.hero = &hero;

    std::string doing;
    for (int frame = 0; frame < 1000; ++frame) {
        hero = ScriptedHero(scheduler.Time());
        scheduler.Tick(0.02);
        if (draw && frame % 4 == 0) {
            Draw(guard, hero, frame != 0);
            std::this_thread::sleep_for(std::chrono::milliseconds(40));
        } else if (!draw && Doing(guard) != doing) {
            doing = Doing(guard);
            Print(scheduler, "the guard " + doing);
        }
    }
}
