// Links only if the compiled part of saves does.
#include <cstdio>
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>

int main() try {
    movenext::Scheduler scheduler;
    movenext::SaveRegistry save(scheduler);
    int gold = 7;
    save.AddVariable("gold", gold);
    const std::string saved = save.SaveText();
    gold = 0;
    save.LoadText(saved);
    return gold == 7 ? 0 : 1;
} catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
