// Prints all that can be seen of a sequence from outside: each state and element, for each place to stop.
#ifndef SHOW_HPP
#define SHOW_HPP

#include <cstdio>
#include <movenext/iterators.hpp>

inline void Say(const char* word, int number = 0) { std::printf(" %s%d", word, number); }

template <class Make>
void Show(const char* name, Make make) {
    for (int steps = 0, taken = 0; taken >= steps - 1; ++steps) {
        std::printf("%s, %d steps:", name, steps);
        auto pass = make();
#if MOVENEXT_DETAIL_EXCEPTIONS
        try {
#endif
            for (taken = 0; taken < steps && pass.MoveNext(); ++taken) {
                std::printf(" %d@%d", static_cast<int>(pass.Current()), pass.State());
            }
            pass.Dispose();
#if MOVENEXT_DETAIL_EXCEPTIONS
        } catch (int thrown) {
            Say("throws", thrown);
        }
#endif
        std::printf(" ended@%d\n", pass.State());
    }
}

#define SHOW(...) Show(#__VA_ARGS__, [&] { return __VA_ARGS__; })

struct Loud {
    explicit Loud(int number) : id(number) { Say("open", id); }
    Loud(const Loud&) = delete;
    ~Loud() { Say("close", id); }
    int id;
};

#endif
