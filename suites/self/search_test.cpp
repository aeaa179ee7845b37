// The search for worst cases.
#include "harness/cases/sweep/error_search.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

// The product, too large by an ulp for each bit in which x agrees with a number that no sample is
// likely to come near.
double product_with_a_peak(double x, double y) {
  constexpr double kPeak = 1.2345678912345;
  const double closeness = std::clamp(-std::logb(x - kPeak), 0.0, 60.0);
  const double product = x * y;
  return std::isnormal(product) && closeness > 0
             ? std::bit_cast<double>(std::bit_cast<Bits>(product) + static_cast<Bits>(closeness))
             : product;
}

TEST_CASE("splitting the most promising ranges climbs to a peak that sampling misses") {
  const Inputs inputs(*find_function("multiply"), kDouble, {0, Catch::rngSeed(), {}});
  const Rules rules = rules_for(inputs.function(), kDouble, full_device(), {});
  ErrorSearch searcher(inputs, rules, {}, Random(Catch::rngSeed(), 0));
  std::array<std::vector<double>, 3> columns;
  columns.fill(std::vector<double>(ErrorSearch::kRoundSize));
  const auto bytes = [&](std::size_t i) { return reinterpret_cast<std::byte*>(columns[i].data()); };
  for (int round = 0; round < 75; ++round) {
    searcher.propose({bytes(0), bytes(1)});
    std::ranges::transform(columns[0], columns[1], columns[2].begin(), product_with_a_peak);
    searcher.learn({bytes(0), bytes(1)}, {{bytes(2)}});
  }
  // These 2^23 inputs, drawn blindly from [1, 2], would come within about 2^-24.
  CHECK(searcher.finds().front().error > 36);
  CHECK(searcher.finds().front().breaks_rule);
}

TEST_CASE("a search reports a lower bound, and goes on from an earlier run's worst input") {
  const Sandbox sandbox;
  const std::string id = "builtin/exp/double/default";
  const std::string command = "clgauge run --samples 0 --range -2:2 --case " + id;
  const Finished first = sandbox.shell(command + " --search 0.5 --out out");
  CHECK(contains(first.out, "largest error at least"));
  CHECK(contains(first.out, "a lower bound"));
  CHECK(first.at(id)["searched"] >= ErrorSearch::kRoundSize);
  const std::string worst = first.at(id)["worst"]["inputs"][0];
  CHECK(std::fabs(std::stod(worst)) <= 2);

  // Only that one input is wrong now, and another seed does not draw it.
  const Finished second = sandbox.shell(
      "mv out earlier && " + command + " --search 0.01 --search-from earlier --seed 1 --out out",
      replacing("exp(x)", "x == " + worst + " ? 0 : exp(x)"));
  CHECK(second.status == 1);
  CHECK(second.at(id)["worst"]["inputs"][0] == worst);

  for (const auto& [arguments, message] :
       {std::pair{"--search 0", "above 0"},
        {"--search soon", "not 'soon'"},
        {"--search-from earlier", "needs --search"},
        {"--search 1 --function clz", "would go unused"},
        {"--search 1 --search-from nowhere", "nowhere"},
        {"--search 1 --search-from earlier --function cos", "no worst input"}}) {
    const Finished refused = sandbox.shell(std::string("clgauge run --out other ") + arguments);
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, message));
  }
}

}  // namespace
}  // namespace clgauge::test
