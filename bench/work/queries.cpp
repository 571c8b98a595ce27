// Chained queries against the loops that they stand for. Times are per element of the source.
#include <algorithm>
#include <movenext/query.hpp>

#include "harness/work.hpp"

namespace bench {
namespace {

using movenext::From;

struct Unit {
    int health;
    int team;
    std::vector<int> loot;
};
using Units = std::vector<Unit>;

// Few enough to stay in the cache, so that the loop is what is timed.
constexpr uint32_t kUnits = 1000;

struct Army {
    Army(uint32_t seed, uint32_t (*its_ask)(const Units&)) : ask(its_ask) {
        while (units.size() < kUnits) {
            // Only the last is strong, so a search reads them all.
            const int health = static_cast<int>(NextRandom(seed) % 100) + (units.size() + 1 == kUnits ? 100 : 0);
            units.push_back({health, units.size() % 4 != 0 ? 1 : 0, std::vector<int>(4, health)});
        }
    }
    uint32_t Run(Input input) const {
        uint32_t checksum = 0;
        for (uint32_t pass = 0; pass < input.count; ++pass) checksum = Fold(checksum, ask(units));
        return checksum;
    }
    uint32_t (*ask)(const Units&);
    Units units;
};

constexpr auto kIsFoe = [](const Unit& unit) { return unit.team == 1; };
constexpr auto kThreat = [](const Unit& unit) { return unit.health * 3 + 1; };
constexpr auto kLoot = [](const Unit& unit) -> const std::vector<int>& { return unit.loot; };
constexpr auto kIsStrong = [](int threat) { return threat > 299; };
constexpr std::size_t kTaken = 700;

uint32_t SumByHand(const Units& units) {
    int sum = 0;
    for (const Unit& unit : units) {
        if (kIsFoe(unit)) sum += kThreat(unit);
    }
    return static_cast<uint32_t>(sum);
}
uint32_t SumByQuery(const Units& units) {
    return static_cast<uint32_t>(From(units).Where(kIsFoe).Select(kThreat).Sum());
}

uint32_t TakeByHand(const Units& units) {
    std::vector<int> threats;
    for (const Unit& unit : units) {
        if (!kIsFoe(unit)) continue;
        threats.push_back(kThreat(unit));
        if (threats.size() == kTaken) break;
    }
    return static_cast<uint32_t>(threats.back());
}
uint32_t TakeByQuery(const Units& units) {
    return static_cast<uint32_t>(From(units).Where(kIsFoe).Select(kThreat).Take(kTaken).ToVector().back());
}

uint32_t LoopByHand(const Units& units) {
    uint32_t checksum = 0;
    for (const Unit& unit : units) {
        if (kIsFoe(unit)) checksum = Fold(checksum, static_cast<uint32_t>(kThreat(unit)));
    }
    return checksum;
}
uint32_t LoopByQuery(const Units& units) {
    uint32_t checksum = 0;
    for (const int threat : From(units).Where(kIsFoe).Select(kThreat))
        checksum = Fold(checksum, static_cast<uint32_t>(threat));
    return checksum;
}

uint32_t ManyByHand(const Units& units) {
    int most = 0;
    for (const Unit& unit : units) {
        for (const int coins : unit.loot) most = std::max(most, coins);
    }
    return static_cast<uint32_t>(most);
}
uint32_t ManyByQuery(const Units& units) { return static_cast<uint32_t>(From(units).SelectMany(kLoot).Max()); }

uint32_t FirstByHand(const Units& units) {
    for (std::size_t i = 3; i < units.size(); ++i) {
        if (kIsStrong(kThreat(units[i]))) return static_cast<uint32_t>(kThreat(units[i]));
    }
    return 0;
}
uint32_t FirstByQuery(const Units& units) {
    return static_cast<uint32_t>(From(units).Skip(3).Select(kThreat).FirstOrDefault(kIsStrong));
}

uint32_t ZipByHand(const Units& units) {
    uint32_t pairs = 0;
    for (std::size_t i = 0; i + 1 < units.size(); ++i) pairs += units[i].health < units[i + 1].health ? 1U : 0U;
    return pairs;
}
uint32_t ZipByQuery(const Units& units) {
    const auto rises = [](const Unit& a, const Unit& b) { return a.health < b.health; };
    return static_cast<uint32_t>(From(units).Zip(From(units).Skip(1), rises).Count([](bool rise) { return rise; }));
}

Work Versus(const char* name, uint32_t (*by_hand)(const Units&), uint32_t (*by_query)(const Units&)) {
    return {name, 250, kUnits, {{"hand-loop", With<Army>(by_hand)}, {"query", With<Army>(by_query)}}};
}

const Declare queries[] = {
    Declare(Versus("query-sum", SumByHand, SumByQuery)),       Declare(Versus("query-take", TakeByHand, TakeByQuery)),
    Declare(Versus("query-loop", LoopByHand, LoopByQuery)),    Declare(Versus("query-many", ManyByHand, ManyByQuery)),
    Declare(Versus("query-first", FirstByHand, FirstByQuery)), Declare(Versus("query-zip", ZipByHand, ZipByQuery))};

}  // namespace
}  // namespace bench
