// A kind of work, and the rival ways of doing it. Each file in work/ declares some.
#ifndef MOVENEXT_BENCH_HARNESS_WORK_HPP
#define MOVENEXT_BENCH_HARNESS_WORK_HPP

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bench {

using std::uint32_t;

// Known only at run time.
struct Input {
    uint32_t count;  // how much to do: elements, walks or frames
    uint32_t seed;
};

// Does the work and returns a checksum of all that it produced.
using Run = std::function<uint32_t(Input)>;

struct Case {
    Case(std::string its_name, uint32_t (*run)(Input))
        : name(std::move(its_name)), prepare([run](uint32_t /*seed*/) { return Run(run); }) {}
    Case(std::string its_name, std::function<Run(uint32_t seed)> its_preparation)
        : name(std::move(its_name)), prepare(std::move(its_preparation)) {}

    std::string name;
    std::function<Run(uint32_t seed)> prepare;  // not timed
};

// For a case that keeps something between runs: a Fixture(seed, arguments...) with Run(Input).
template <class Fixture, class... Arguments>
std::function<Run(uint32_t)> With(Arguments... arguments) {
    return [=](uint32_t seed) -> Run {
        return [fixture = std::make_shared<Fixture>(seed, arguments...)](Input input) { return fixture->Run(input); };
    };
}

// Given the same inputs in the same order, all of its cases must return the same checksums.
struct Work {
    std::string name;
    uint32_t count;          // of one timed run
    double items_per_count;  // times are reported per item
    std::vector<Case> cases;
    bool has_smaller_twin = false;  // the same code, which --check runs in its place
};

inline std::vector<Work>& AllWork() {
    static std::vector<Work> all;
    return all;
}

// A measure of memory.
struct Gauge {
    std::string name;
    double (*bytes)();
};

inline std::vector<Gauge>& AllGauges() {
    static std::vector<Gauge> all;
    return all;
}

struct Declare {
    explicit Declare(Work work) { AllWork().push_back(std::move(work)); }
    Declare(std::string name, double (*bytes)()) { AllGauges().push_back({std::move(name), bytes}); }
};

// For checksums that depend on order.
inline uint32_t Fold(uint32_t checksum, uint32_t value) { return checksum * 5 + value; }

// Small enough to live in a coroutine, which a standard engine and distribution are not.
inline uint32_t NextRandom(uint32_t& state) {
    state = state * 1664525U + 1013904223U;
    return state >> 8U;
}

}  // namespace bench

#endif
