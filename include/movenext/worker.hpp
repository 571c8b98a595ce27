// RunOnWorker and RunOn: docs/calls.md
#include <movenext/calls/worker.hpp>
