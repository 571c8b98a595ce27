// Scheduler: docs/scheduler.md
#include <movenext/scheduler/held_time_scale.hpp>
#include <movenext/scheduler/scheduler.hpp>
