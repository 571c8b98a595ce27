// Inspectable, Inspect() and, where there is nlohmann/json, TraceRecorder: docs/tools.md
#include <movenext/inspect/machine_text.hpp>
#if __has_include(<nlohmann/json.hpp>)
#include <movenext/inspect/recording.hpp>
#endif
