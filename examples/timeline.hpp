// Prints what happens with the frame, the time and the phase in which it does.
#ifndef MOVENEXT_EXAMPLES_TIMELINE_HPP
#define MOVENEXT_EXAMPLES_TIMELINE_HPP

#include <cstdio>
#include <movenext/movenext.hpp>
#include <string>

inline void Print(const movenext::Scheduler& scheduler, const std::string& what) {
    const char* const phases[] = {"-", "fixed update", "update", "after update", "late update", "end of frame"};
    std::printf("frame %4d %6.2f s  %-13s %s\n", static_cast<int>(scheduler.FrameCount()), scheduler.UnscaledTime(),
                phases[static_cast<int>(scheduler.CurrentPhase())], what.c_str());
}

// A host that does not wait for a real clock.
inline void RunFrames(movenext::Scheduler& scheduler, int frames) {
    for (int i = 0; i < frames; ++i) scheduler.Tick(0.02);
}

#endif
