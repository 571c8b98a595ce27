// Saves or loads a crowd of coroutines, and prints the processor time and the memory that it took.
#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>

using namespace movenext;

namespace {

Routine Wander(int& steps, int id, double pace) {
    CO_BEGIN_WITH(Saveable, Yield, CO_REF(steps), id, pace)
    for (;; steps += id % 2) CO_YIELD(WaitForSeconds(pace));
    CO_END
}

double PeakMegabytes() {
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 2 && count != 3) throw std::runtime_error("usage: scale FILE COUNT to save, scale FILE to load");
    Scheduler scheduler;
    int steps = 0;
    SaveRegistry save(scheduler);
    save.AddRoutine("wander", "Wander");
    save.AddVariable("steps", steps);
    const int crowd = count == 3 ? std::stoi(arguments[2]) : 0;
    for (int id = 0; id < crowd; ++id) scheduler.StartCoroutine(Wander(steps, id, 1 + id % 100 / 8.0));

    const double memory = PeakMegabytes();
    const std::clock_t start = std::clock();
    try {
        count == 3 ? save.Save(arguments[1]) : void(save.Load(arguments[1]));
    } catch (const Error& error) {
        std::printf("refused (%s): ", error.what());
    }
    std::printf("%.2f s, %.0f MB\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
                PeakMegabytes() - memory);
    return 0;
} catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
