// Prints the traces of kPrograms. generate.py pastes it below them; Runtime.cs has its twin.
#include <cstdio>

template <class Action>
void Attempt(Action action) {
#if MOVENEXT_DETAIL_EXCEPTIONS
    try {
        action();
    } catch (const Thrown& thrown) {
        Say("throws", thrown.id);
    }
#else
    action();
#endif
}

// True if the program had not ended after `steps` steps.
inline bool TraceOnce(int seed, const Enumerable<int>& sequence, bool dispose, int steps, bool states) {
    int taken = 0;
    {
        Enumerator<int> pass = sequence.GetEnumerator();
        Attempt([&] {
            for (; taken < steps && pass.MoveNext(); ++taken) {
                Say("", pass.Current());
                if (states) Say("@", pass.State());
            }
        });
        Say("stop", taken);
        if (dispose) {
            Attempt([&] { pass.Dispose(); });
            Say("last", pass.Current());
            pass.Dispose();
            Say("more", pass.MoveNext() ? 1 : 0);
            if (states) Say("@", pass.State());
        }
    }
    std::printf("%d %s %d:%s\n", seed, dispose ? "dispose" : "destroy", steps, Events().c_str());
    std::fflush(stdout);  // so that after a crash the last line shows the seed
    Events().clear();
    return taken == steps;
}

int main(int argc, char** argv) {  // NOLINT(misc-definitions-in-headers): it is pasted, not included
    const bool states = argc == 2 && std::string(argv[1]) == "--states";
    if (argc != 1 && !states) return std::fprintf(stderr, "usage: %s [--states]\n", argv[0]), 2;
    for (const Case& each : kPrograms) {
        if (each.program == nullptr) {
            std::printf("%d needs exceptions\n", each.seed);
            continue;
        }
        const Enumerable<int> sequence = each.program(each.seed % 6);
        for (int steps = 0; TraceOnce(each.seed, sequence, true, steps, states); ++steps) {
            if (!each.throws) TraceOnce(each.seed, sequence, false, steps, states);
        }
    }
}
