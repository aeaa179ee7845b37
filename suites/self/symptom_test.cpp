// A known finding hides no new one, and the same driver on other inputs raises no alarm.
#include <format>
#include <map>

#include "harness/base/text.hpp"
#include "harness/inputs/random.hpp"
#include "harness/judge/symptom_map.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/qualify/comparison.hpp"
#include "harness/qualify/expectations.hpp"
#include "harness/qualify/symptom_limits.hpp"
#include "harness/record/results_folder.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

using Symptoms = std::vector<PlacedSymptom>;

Symptoms symptoms_in(const std::vector<std::string>& texts) {
  Symptoms all;
  for (const std::string& text : texts)
    std::ranges::move(parse_symptoms(text), std::back_inserter(all));
  return all;
}

// Through the file's text, as a baseline always goes.
std::vector<CaseResult> held_to_baseline_of(const RunResults& earlier, const RunResults& later) {
  Baseline baseline;
  update_baseline(baseline, earlier);
  const Expectations expectations(parse_baseline(baseline_text(baseline), "b").sections.at(0),
                                  later.settings);
  std::vector<CaseResult> cases = later.devices.at(0).cases;
  for (CaseResult& result : cases) expectations.mark(result);
  return cases;
}

TEST_CASE("a value lies in the place that its zone's text stands for") {
  Random random(Catch::rngSeed(), 0);
  std::vector<double> values{0.0, -0.0, kInfinity, -kInfinity, kNan, kDouble.max_finite};
  for (int exponent = -1074; exponent < 1024; ++exponent) {
    const double power = std::ldexp(random.coin() ? 1.0 : -1.0, exponent);
    values.insert(values.end(), {power, std::nextafter(power, 0), power * (1 + random.fraction())});
  }
  for (const double value : values) {
    const auto [first, last] = std::minmax({zone_of(value), zone_of(random.one_of(values))});
    const Place place{Place::Axis::Argument, "y", first, last};
    INFO(place_text(place));
    REQUIRE(parse_place(place_text(place)) == place);
    REQUIRE(
        place.contains(parse_place("y=" + hex_float(std::isnan(value) ? kNan : value)).value()));
  }
  CHECK(place_text(parse_place("x=-7..3").value()) == "x=-8..4");
  CHECK(place_text(parse_place("Out[3..7]").value()) == "Out[3..7]");
  for (const char* bad :
       {"", "x", "x=", "=1", "x=2..1", "x=--1", "o[-1]", "o[]", "o[1..]", "a#[1]"})
    CHECK(!parse_place(bad));
}

TEST_CASE("a summary is short, holds any part of its failures, and holds no further one") {
  Random random(Catch::rngSeed(), 0);
  const auto add_failure = [&](std::initializer_list<SymptomMap*> maps) {
    const std::array arguments{kFloat.decode(random.bits() >> 32U),
                               static_cast<double>(random.between(-9, 9))};
    const auto symptom = static_cast<Symptom>(random.between(2, 4));
    const auto size = static_cast<int>(random.between(-23, 9));
    for (SymptomMap* map : maps) map->add(0, symptom, arguments, size);
  };
  for (int round = 0; round < 100; ++round) {
    SymptomMap all;
    std::array<SymptomMap, 2> halves;
    for (auto left = random.between(1, 300); left > 0; --left)
      add_failure({&all, &halves.at(random.coin() ? 1 : 0)});
    const Symptoms limits = symptoms_in(symptom_texts(summarise(all.list())));
    REQUIRE(limits.size() <= 3 * 2 * 8);
    REQUIRE(beyond_limits(halves[0].list(), limits).empty());
    halves[1].merge(halves[0]);
    REQUIRE(halves[1] == all);
    REQUIRE(beyond_limits(all.list(), limits).empty());
    add_failure({&all});
    REQUIRE(!beyond_limits(all.list(), limits).empty());
  }
}

TEST_CASE("a symptom is held to its kind, place, count and size") {
  const Symptoms limits = symptoms_in(
      {"value: x=1..4 n=9 off=2^-18, x=64..inf n=9 off=2^40", "zero-sign: anywhere n=5"});
  const auto [found, is_beyond, is_surely_so] = GENERATE(table<std::string, bool, bool>({
      {"value: x=1..2 n=4 off=2^-18, x=2..4 n=5 off=2^-20", false, false},
      {"value: x=1..2 n=50 off=2^-18", true, false},
      {"value: x=1..2 n=1 off=2^-17", true, false},
      {"value: x=4..8 n=1 off=2^-22", true, false},
      {"value: x=4..8 n=63 off=2^-22", true, false},
      {"value: x=4..8 n=64 off=2^-22", true, true},
      {"value: later-samples n=999", true, false},
      {"nan: x=1..2 n=99", true, true},
      {"second value: x=1..2 n=1 off=2^-20", true, false},
      {"second zero-sign: x=-0 n=5, y=inf n=5", false, false},
      {"zero-sign: x=-0 n=3, x=0 n=3", true, false},
  }));
  INFO(found);
  CHECK(beyond_limits(parse_symptoms(found), limits).empty() == !is_beyond);
  CHECK(surely_elsewhere(parse_symptoms(found), limits, 2).empty() == !is_surely_so);
}

TEST_CASE("a mended symptom makes no room for a new one, in a run or a comparison") {
  const auto [id, call, known, second, named] =
      GENERATE(table<std::string, std::string, std::string, std::string, std::string>({
          {"builtin/sinpi/float/default", "sinpi(x)", "x == rint(x) ? -copysign(0, x) : sinpi(x)",
           "isfinite(x) && x == rint(x) ? copysign(0, x) : x > 0.26f && x < 0.49f ? NAN : sinpi(x)",
           "nan: x=0.25..0.5"},
          {"builtin/cbrt/float4/default", "cbrt(x)", "any(x > 0x1p30f) && x < 1 ? 1e30f : cbrt(x)",
           "x == 27 ? -3 : cbrt(x)", "value: x=16..32"},
          {"builtin/exp/float/default", "exp(x)", "x < -8 && x > -80 ? 0 : exp(x)",
           "x > 2 && x < 4 ? exp(x) * 1.000001f : exp(x)", "value: x=2..4"},
          {"builtin/popcount/int/default", "popcount(x)", "x < 0 ? 99 : popcount(x)",
           "x == 7 ? 2 : popcount(x)", "value: x=4..8"},
      }));
  const Sandbox sandbox;
  const std::string run = "clgauge run --samples 2000 --case " + id;
  sandbox.shell(run + " --out old; clgauge baseline old --out known.txt", replacing(call, known));
  const Finished held =
      sandbox.shell(run + " --out out --baseline known.txt", replacing(call, second));
  INFO(read(sandbox, "known.txt") << held.out << held.err);
  CHECK(held.status == 1);
  CHECK(contains(held.at(id)["excesses"].dump(), named));
  const Finished compared = sandbox.shell("clgauge compare old out");
  CHECK(compared.status == 1);
  for (const Finished* shown : {&held, &compared})
    CHECK(contains(shown->out, "worse in  " + named));
  // The totals alone would have let it through.
  CHECK(held.at(id)["failed"] < read_results(sandbox.path("old")).devices[0].cases[0].failed);
}

TEST_CASE("a whole kernel's known outputs make no room for others") {
  const Sandbox sandbox;
  write(sandbox, "k.cl",
        "kernel void k(global const float* x, global float* y) {\n"
        "  int i = get_global_id(0);\n  y[i] = x[i] + 1;\n}\n");
  const auto checked = [&](const std::string& folder, const std::string& planted) {
    sandbox.shell(
        "clgauge check k.cl --flags no-std --global 64 --arg 'x[64]=uniform(1,2)' --arg "
        "'y[64]=out' --out " +
            folder,
        rewriting("x[i] + 1", planted));
    return read_results(sandbox.path(folder));
  };
  const RunResults known = checked("known", "i < 9 ? 1e9f : x[i] + 1");
  CHECK(held_to_baseline_of(known, checked("fewer", "i < 5 ? 1e9f : x[i] + 1")).at(0).standing ==
        Standing::Known);
  CHECK(held_to_baseline_of(known, checked("moved", "i == 40 ? 0 : x[i] + 1")).at(0).excesses ==
        std::vector<std::string>{"value: y[40] n=1 off=2^0"});
}

TEST_CASE("a second fault shows in every known case of PoCL's smoke baseline") {
  const Baseline stored = read_baseline(CLGAUGE_SOURCE_DIR "/results/baselines/pocl-3.1.smoke.txt");
  std::vector<std::string> ids;
  std::map<std::string, std::pair<std::string, std::string>> plants;
  Random random(Catch::rngSeed(), 0);
  for (const auto& [id, expected] : stored.sections.at(0).cases) {
    if (expected.kind != "fail") continue;
    CHECK(!expected.symptoms.empty());
    ids.push_back(id);
    const Overload overload = parse_case_id(id).overload();
    const std::string& call = overload.expression;
    const bool is_small = random.coin() && !overload.results[0].format->is_integer();
    // Each wrong call with literals costs a kernel of its own, so few of them are made wrong.
    const std::string only = id.starts_with("literal/") ? "__builtin_constant_p(x) && " : "";
    // The first hides the second from any total: it is more common, and far larger.
    plants[call] = {std::format("{1}x < -1.5f ? 1000000 - {0} : {0}", call, only),
                    std::format("{1}x > {2:.3f}f && x < {3:.3f}f ? {0} {4} : {0}", call, only,
                                1.1 + 0.8 * random.fraction(), 2.6 + random.fraction() / 2,
                                is_small ? "* 1.03f" : "* -3 - 1")};
  }
  REQUIRE(ids.size() > 30);
  std::array<Json, 2> faults;
  for (const auto& [call, planted] : plants) {
    faults[0]["replace"].push_back(replacing(call, planted.first)["replace"][0]);
    faults[1]["replace"].push_back(replacing(call, planted.second)["replace"][0]);
  }
  const Sandbox sandbox;
  const auto results = [&](const std::string& folder, const std::string& inputs, const Json& with) {
    sandbox.shell(std::format("clgauge run --case {} {} --out {}", join(ids, ","), inputs, folder),
                  with);
    return read_results(sandbox.path(folder));
  };
  const RunResults first = results("first", "--samples 3000", faults[0]);
  const RunResults second = results("second", "--samples 3000", faults[1]);
  for (const CaseResult& result : held_to_baseline_of(first, second)) {
    INFO(result.id << ": " << join(result.excesses, "; "));
    CHECK(result.standing == Standing::Worse);
    CHECK(contains(join(result.excesses, "; "), "x="));
  }
  std::erase_if(ids, [](const std::string& id) { return !id.starts_with("builtin/"); });
  const std::string other = std::format("--samples 9000 --seed {}", random.between(1, 1000));
  for (const CaseResult& result : held_to_baseline_of(first, results("other", other, faults[0]))) {
    INFO(result.id << ": " << join(result.excesses, "; "));
    CHECK(result.standing == Standing::Known);
  }
}

}  // namespace
}  // namespace clgauge::test
