// The screen must never change a verdict or a maximum: compared here with MPFR on every input.
#include <algorithm>

#include "harness/cases/sweep/chunk_judge.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/case_names.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"

namespace clgauge::test {
namespace {

constexpr std::size_t kTiles = 3;
constexpr std::size_t kCount = kTiles * kTileSize - 5;

void check_same_failures(const Failures& found, const Failures& expected,
                         const Function& function) {
  CHECK(found.symptoms() == expected.symptoms());
  CHECK(found.sample() == expected.sample());
  CHECK(found.lanes(kLaneGroup) == expected.lanes(kLaneGroup));
  CHECK(found.some_argument_is_nan() == expected.some_argument_is_nan());
  for (std::size_t i = 0; i < function.arity(); ++i) {
    CHECK(found.values(i) == expected.values(i));
    CHECK(found.magnitudes(i) == expected.magnitudes(i));
  }
}

// A seeded choice from a function's inputs, with their truths.
class ScreenTrial {
 public:
  ScreenTrial(const Function& function, const Format& type)
      : inputs_(function, type, {20000, Catch::rngSeed(), {}}), results_(function.results()) {
    Random random(Catch::rngSeed(), 0);
    for (std::size_t i = 0; i < kMaxArity; ++i) columns_[i] = storage_[i].data();
    for (std::size_t i = 0; i < kCount; ++i) {
      const Operands operands =
          inputs_.at(random.between(0, static_cast<std::int64_t>(inputs_.size()) - 1));
      inputs_.store(columns_, i, operands);
      calls_.push_back(function.call(operands, type));
      for (std::size_t r = 0; r < results_.size(); ++r)
        truths_[r].push_back(results_[r]->truth(calls_[i]));
    }
  }

  void check_enclosures(InstructionSet instructions) const {
    for (std::size_t r = 0; r < results_.size(); ++r) {
      const auto screen = make_screen(*results_[r], inputs_.type(), instructions);
      screen->load(readable(columns_));
      for (std::size_t i = 0; i < kTileSize; ++i) {
        if (screen->edges().test(i) || encloses(*screen, r, i)) continue;
        FAIL_CHECK(std::hexfloat << calls_[i].x() << ", " << calls_[i].y() << ": "
                                 << screen->approximation(i) << " for " << truths_[r][i]);
      }
    }
  }

  // One result in `rarity` is wrong, or nearly so.
  void check_tallies(const Rules& rules, int rarity) {
    ResultColumns output;
    Random random(Catch::rngSeed(), rarity);
    for (std::size_t r = 0; r < rules.size(); ++r) {
      output.columns[r] = got_[r].data();
      for (std::size_t i = 0; i < kCount; ++i) {
        rules[r].result_format().store(
            got_[r].data(), i, fake_result(rules[r], calls_[i], truths_[r][i], rarity, random));
      }
    }
    const Tally expected = by_mpfr_alone(rules);
    for (const InstructionSet instructions : supported_instruction_sets()) {
      INFO("instruction set " << static_cast<int>(instructions) << ", rarity " << rarity);
      std::array judgings{Judging{&rules, &output, {}}};
      // Past the densely audited tiles, so that the audit cannot stand in for this test.
      ChunkJudge(inputs_, instructions)
          .judge({kFirstIndex, kCount, readable(columns_)}, {0, kCount}, judgings);
      const Tally& tally = judgings[0].tally;
      CHECK(tally.checked == expected.checked);
      CHECK(tally.failed == expected.failed);
      CHECK(tally.beyond_bound == expected.beyond_bound);
      CHECK(tally.disputes == expected.disputes);
      CHECK(tally.records.largest_error == expected.records.largest_error);
      CHECK(tally.records.worst_failure == expected.records.worst_failure);
      CHECK(tally.map == expected.map);
      check_same_failures(tally.failures, expected.failures, inputs_.function());
    }
  }

 private:
  static constexpr std::uint64_t kFirstIndex = 1000 * kTileSize;
  using Storage = std::array<std::byte, kTiles * kTileSize * sizeof(Bits)>;

  [[nodiscard]] bool encloses(const Screen& screen, std::size_t r, std::size_t i) const {
    const Format& format = results_[r]->result_format(inputs_.type());
    const Interval range = screen.enclosure(i, results_[r]->is_prescribed(calls_[i]));
    const Real truth = truths_[r][i];
    if (std::isnan(truth)) return std::isnan(range.low);
    if (range.low == range.high && &format != &kInt &&
        std::signbit(range.low) != std::signbit(truth))
      return false;
    // Far outside the format, only the side matters. And an exact sum is rounded to odd.
    const auto clamped = [&](Real value) {
      return std::fabs(value) < format.min_subnormal * 0x1p-20L
                 ? 0
                 : std::clamp(value, -2 * format.overflow(), 2 * format.overflow());
    };
    const Real allowance =
        screen.margins().relative == 0 ? screen.margins().slack * format.ulp(truth) : 0;
    return Interval{clamped(range.low) - allowance, clamped(range.high) + allowance}.contains(
        clamped(truth));
  }

  static Bits fake_result(const Rule& rule, const Call& call, Real truth, int rarity,
                          Random& random) {
    const Format& format = rule.result_format();
    const auto rounding = rule.may_round_to_nearest ? Rounding::Nearest : Rounding::TowardZero;
    const Bits right = format.encode(format.round(truth, rounding));
    if (random.between(1, rarity) != 1) return right;
    const Interval permitted = permitted_results(rule, call, truth);
    const Real end = random.coin() ? permitted.low : permitted.high;
    switch (random.between(0, 7)) {
      case 0: return neighbour(format, right, random.between(-2, 2));
      case 1: return format.encode(-format.round(truth));
      case 2: return format.encode(random.coin() ? 0.0 : -0.0);
      case 3: return random.bits() & format.all_bits();
      case 4:
        return &format == &kInt ? right + 128
                                : format.encode(random.one_of(
                                      std::array{kNan, kInfinity, -kInfinity, format.max_finite}));
      default:
        return std::isnan(end) ? right
                               : neighbour(format, format.encode(end), random.between(-1, 1));
    }
  }

  [[nodiscard]] Tally by_mpfr_alone(const Rules& rules) const {
    Tally tally;
    for (std::size_t i = 0; i < kCount; ++i) {
      if (rules[0].assumes_finite && !is_finite(rules[0], calls_[i], truths_[0][i])) continue;
      Tally input;
      for (std::size_t r = 0; r < rules.size(); ++r) add_result(input, rules[r], r, i);
      tally.merge(input);
    }
    return tally;
  }

  void add_result(Tally& input, const Rule& rule, std::size_t r, std::size_t i) const {
    const Bits got = rule.result_format().load(got_[r].data(), i);
    const Verdict verdict = judge(rule, calls_[i], rule.result_format().decode(got), truths_[r][i]);
    const Witness witness{kFirstIndex + i, r, got, recorded_error(verdict.error)};
    const bool fails = verdict.outcome == Outcome::Broken && rule.binds();
    if (verdict.outcome != Outcome::Unchecked) input.checked = 1;
    if (verdict.dispute) input.add_disputed(*verdict.dispute, witness);
    if (fails) {
      input.failed = 1;
      const double value = rule.result_format().decode(got);
      input.failures.add({witness.index, r, got}, symptom_of(rule, calls_[i], value, truths_[r][i]),
                         calls_[i]);
      input.map.add(r, rule.result_format(),
                    std::span(calls_[i].arguments).first(rule.function->arity()), value,
                    truths_[r][i], involves_subnormal(rule, calls_[i], truths_[r][i]));
    }
    if (!fails && (verdict.outcome == Outcome::Broken || verdict.outcome == Outcome::Unbounded))
      input.beyond_bound = 1;
    if (std::isfinite(witness.error) && witness.is_worse_than(input.records.largest_error))
      input.records.largest_error = witness;
    if (fails && witness.is_worse_than(input.records.worst_failure))
      input.records.worst_failure = witness;
  }

  Inputs inputs_;
  std::vector<const Function*> results_;
  std::array<Storage, kMaxArity> storage_{};
  std::array<Storage, kMaxResults> got_{};
  WritableColumns columns_{};
  std::vector<Call> calls_;
  std::array<std::vector<Real>, kMaxResults> truths_;
};

void check_every_function(const Format& type) {
  const std::vector<std::pair<Capabilities, std::string>> environments{
      {full_device(), kStrict},
      {full_device(), kRelaxed},
      {full_device(), kFlushing},
      {full_device(), "-cl-fp32-correctly-rounded-divide-sqrt -cl-no-signed-zeros"},
      {full_device(), "-cl-finite-math-only"},
      {truncating_device(), kStrict},
      {bare_device(), kStrict}};
  for (const Function* function : parse_functions("*")) {
    if (!function->is_screened(type)) continue;
    INFO(function->name);
    ScreenTrial trial(*function, type);
    for (const InstructionSet instructions : supported_instruction_sets())
      trial.check_enclosures(instructions);
    for (const auto& [device, options] : environments) {
      INFO(options << (device.embedded ? ", embedded" : ""));
      for (const int rarity : {2, 200, 1 << 30}) {
        trial.check_tallies(rules_for(*function, type, device, BuildOptions::parse(options)),
                            rarity);
      }
    }
  }
}

TEST_CASE("screen plus MPFR equals MPFR alone: float") { check_every_function(kFloat); }
TEST_CASE("screen plus MPFR equals MPFR alone: double") { check_every_function(kDouble); }
TEST_CASE("screen plus MPFR equals MPFR alone: half") { check_every_function(kHalf); }

TEST_CASE("the audit catches a screen that approximates the wrong thing") {
  Function mislabelled = *find_function("tanh");
  mislabelled.operation = "atan";
  const Inputs inputs(mislabelled, kFloat, {1000, 0, {{2, 3}}});
  std::array<float, kTileSize> xs{};
  std::array<float, kTileSize> got{};
  inputs.fill(0, kTileSize, {reinterpret_cast<std::byte*>(xs.data())});
  std::ranges::transform(xs, got.begin(), [](float x) { return std::atan(x); });
  const Rules rules = rules_for(mislabelled, kFloat, full_device(), {});
  const ResultColumns output{{reinterpret_cast<const std::byte*>(got.data())}};
  // With a record that no result approaches, only the audit asks MPFR.
  std::array judgings{Judging{&rules, &output, {}}};
  judgings[0].tally.records.largest_error.error = 3;
  CHECK_THROWS_AS(
      ChunkJudge(inputs).judge({0, kTileSize, {reinterpret_cast<const std::byte*>(xs.data())}},
                               {0, kTileSize}, judgings),
      AuditError);
}

}  // namespace
}  // namespace clgauge::test
