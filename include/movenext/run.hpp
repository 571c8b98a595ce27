// RunToEnd: docs/event-loops.md
#include <movenext/scheduler/run.hpp>
