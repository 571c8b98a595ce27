// The ground that the guard examples share.
#ifndef MOVENEXT_EXAMPLES_LEVEL_HPP
#define MOVENEXT_EXAMPLES_LEVEL_HPP

#include <cmath>

struct Point {
    double x, y;
};

constexpr double kLevelWidth = 32;
constexpr double kLevelHeight = 18;
constexpr int kWaypointCount = 5;
constexpr Point kWaypoints[kWaypointCount] = {{4, 4}, {13, 3}, {20, 8}, {14, 14}, {5, 12}};

constexpr double kGuardSpeed = 3;
constexpr double kSight = 6;

inline double Distance(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

// The last stride is cut short, or the walker would jitter around its goal for ever.
inline Point MoveTowards(Point from, Point goal, double stride) {
    const double distance = Distance(from, goal);
    if (distance <= stride) return goal;
    return {from.x + (goal.x - from.x) * stride / distance, from.y + (goal.y - from.y) * stride / distance};
}

// A hero who comes near, lingers and runs.
inline Point ScriptedHero(double time) {
    const Point entrance = {30, 15};
    const Point lookout = {21, 9};
    const Point hideout = {1, 17};
    return time < 9 ? MoveTowards(entrance, lookout, 2 * time) : MoveTowards(lookout, hideout, 5 * (time - 9));
}

#endif
