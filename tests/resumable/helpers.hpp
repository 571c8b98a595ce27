// A clock, a log and small routines for the tests of stops, races and sleep.
#ifndef MOVENEXT_TESTS_RESUMABLE_HELPERS_HPP
#define MOVENEXT_TESTS_RESUMABLE_HELPERS_HPP

#include <cstdint>
#include <movenext/resumable.hpp>
#include <string>

#include "common/refusal.hpp"

namespace steps {

struct Ticks {
    static std::uint16_t& Now() {
        static std::uint16_t now = 65500;
        return now;
    }
};

inline testing::Log& TheLog() {
    static testing::Log log;
    return log;
}
inline void Say(const std::string& word) { TheLog()(word); }
inline std::string Said() { return TheLog().Take(); }

// Says "+name", yields so many times, and returns its name. Its finally block says "-name".
struct Job : movenext::Resumable<std::string> {
    explicit Job(std::string its_name = "job", int yields = 2) : name(std::move(its_name)), length(yields) {}
    void Step() {
        CO_BEGIN_STEP()
        CO_TRY {
            Say("+" + name);
            for (done = 0; done < length; ++done) CO_YIELD();
            CO_RETURN(name);
        } CO_FINALLY {
            Say("-" + name);
        } CO_END_TRY
        CO_END
    }
    std::string name;
    int length;
    int done = 0;
};

// Steps each routine, and moves the clock by one, so many times. Returns what was said meanwhile.
template <class... Routines>
std::string Passes(int count, Routines&... routines) {
    for (; count > 0; --count, ++Ticks::Now()) movenext::StepAll<Ticks>(routines...);
    return Said();
}

}  // namespace steps

#endif
