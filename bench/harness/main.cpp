// Times every case in short samples that take turns, so that a round's samples meet the same noise and can be paired.
// A benchmark is named WORK/CASE/ROUND. Besides Google Benchmark's flags there are two that time nothing:
// --check compares results, and --sizes prints the gauges as JSON.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <set>
#include <string_view>

#include "harness/work.hpp"

namespace bench {
namespace {

constexpr uint32_t kRounds = 11;
constexpr uint32_t kQuarterRounds = 2;  // on a quarter of the input, to show that time follows the work
constexpr uint32_t kSeed = 20011;

[[noreturn]] void Fail(const std::string& message) {
    std::cerr << "bench: " << message << '\n';
    std::exit(EXIT_FAILURE);
}

// Runs the cases of one work, and ends the program when two with the same history of inputs disagree.
class Referee {
public:
    Referee(const Work& work, uint32_t seed) : work_(work), seed_(seed) {}

    bool Judges(const Work& work) const { return &work == &work_; }

    // `around` is given the call to make, so that it can time that alone.
    template <class Around>
    uint32_t Play(const Case& which, uint32_t count, Around around) {
        Player& player = players_[&which];
        if (!player.run) player.run = which.prepare(seed_);
        Input input = {count, seed_};
        uint32_t checksum = 0;
        around([&] {
            benchmark::DoNotOptimize(input);
            checksum = player.run(input);
        });

        player.history.push_back(count);
        const auto& [first, expected] = results_.try_emplace(player.history, &which, checksum).first->second;
        if (checksum != expected) {
            Fail(work_.name + ": for a count of " + std::to_string(count) + ", " + which.name + " gives " +
                 std::to_string(checksum) + " and " + first->name + " gives " + std::to_string(expected));
        }
        return checksum;
    }

    uint32_t Play(const Case& which, uint32_t count) {
        return Play(which, count, [](auto call) { call(); });
    }

private:
    struct Player {
        Run run;
        std::vector<uint32_t> history;
    };

    const Work& work_;
    uint32_t seed_;
    std::map<const Case*, Player> players_;
    std::map<std::vector<uint32_t>, std::pair<const Case*, uint32_t>> results_;
};

// Sums that agree for each count in turn come from the same elements in the same order.
void Check(const Work& work) {
    std::set<uint32_t> last_checksums;
    for (const uint32_t seed : {kSeed, ~kSeed}) {
        Referee referee(work, seed);
        std::set<uint32_t> checksums;
        uint32_t last = 0;
        for (const Case& which : work.cases) {
            for (uint32_t count = 0; count <= std::clamp(work.count / 64, 2U, 600U); ++count) {
                checksums.insert(referee.Play(which, count));
            }
            last = referee.Play(which, work.count);
            checksums.insert(last);
        }
        if (checksums.size() < 2) Fail(work.name + ": the result does not depend on the count");
        last_checksums.insert(last);
    }
    if (last_checksums.size() < 2) Fail(work.name + ": the result does not depend on the seed");
    std::cout << work.name << ": " << work.cases.size() << " cases agree" << std::endl;  // NOLINT(*-avoid-endl)
}

void Sample(benchmark::State& state, const Work& work, const Case& which, uint32_t count) {
    static std::unique_ptr<Referee> referee;
    if (!referee || !referee->Judges(work)) referee = std::make_unique<Referee>(work, kSeed);

    referee->Play(which, work.count / 4);  // takes the caches and the predictors back from the last rival
    const uint32_t checksum = referee->Play(which, count, [&](auto call) {
        while (state.KeepRunning()) call();
    });
    state.counters["count"] = count;
    state.counters["seed"] = kSeed;
    state.counters["items"] = count * work.items_per_count;
    state.SetLabel(std::to_string(checksum));
}

void Register(const Work& work) {
    for (uint32_t round = 0; round < kRounds + kQuarterRounds; ++round) {
        const uint32_t count = round < kRounds ? work.count : work.count / 4;
        for (std::size_t turn = 0; turn < work.cases.size(); ++turn) {
            const Case& which = work.cases[(round + turn) % work.cases.size()];
            const std::string name = work.name + '/' + which.name + '/' + std::to_string(round);
            const auto sample = [&work, &which, count](benchmark::State& state) { Sample(state, work, which, count); };
            benchmark::RegisterBenchmark(name.c_str(), sample)->Iterations(1);
        }
    }
}

// The names are our own, and need no escaping.
void PrintSizes() {
    char separator = '{';
    for (const Gauge& gauge : AllGauges()) {
        std::cout << std::exchange(separator, ',') << '"' << gauge.name << "\": " << gauge.bytes();
    }
    std::cout << "}\n";
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (argc == 2 && std::string_view(argv[1]) == "--check") {
        for (const bench::Work& work : bench::AllWork()) {
            if (!work.has_smaller_twin) bench::Check(work);
        }
        return EXIT_SUCCESS;
    }
    if (argc == 2 && std::string_view(argv[1]) == "--sizes") {
        bench::PrintSizes();
        return EXIT_SUCCESS;
    }
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return EXIT_FAILURE;
    for (const bench::Work& work : bench::AllWork()) bench::Register(work);
    return benchmark::RunSpecifiedBenchmarks() == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
