// Built with -ffast-math and JSON_DISABLE_ENUM_SERIALIZATION, as is its copy of the code that reads and writes numbers.
#include "keeping.hpp"

namespace {

enum class Weather { Calm, Stormy };

struct Nearest {
    float distance;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Nearest, distance)

template <class Real, class Bits>
Real FromBits(Bits bits) {
    Real real = {};
    std::memcpy(&real, &bits, sizeof real);
    return real;
}

TEST_CASE_FIXTURE(testing::KeptGame, "infinity, NaN and enums are saved whatever the options") {
    std::vector<double> numbers = {FromBits<double>(std::uint64_t{0x7FF} << 52U),
                                   FromBits<double>(std::uint64_t{0xFFF} << 51U)};
    auto nearest = FromBits<Nearest>(std::uint32_t{0xFF800000});
    Weather weather = Weather::Stormy;
    save.AddVariable("numbers", numbers);
    save.AddVariable("nearest", nearest);
    save.AddVariable("weather", weather);
    const std::string saved = save.SaveText();
    CHECK(saved.find(R"({"nearest":{"distance":{"$real":"-inf"}},"numbers":["inf","nan"],"weather":1})") !=
          std::string::npos);
    numbers.clear();
    nearest.distance = 0;
    weather = Weather::Calm;
    save.LoadText(saved);
    CHECK(save.SaveText() == saved);
}

}  // namespace
