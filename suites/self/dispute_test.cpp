// A result that only one reading of the specification forbids is shown, and is no finding.
#include <CL/cl.h>

#include "harness/base/text.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/case_names.hpp"
#include "reference/call_rule.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

struct Contested {
  std::string id;
  std::string options;
  std::vector<Real> operands;  // of every lane
  Real got;
  std::optional<Dispute> dispute;  // without one, the result is a fault
  std::size_t result = 0;
};

TEST_CASE("disputed: each reading, and the faults beside it") {
  using enum Dispute;
  // clang-format off
  const std::vector<Contested> contested{
    {"convert_int_sat/float", kStrict, {kNan}, 5, SaturatedNan},
    {"convert_int_sat/float", "-cl-std=CL3.1", {kNan}, 5, {}},
    {"convert_int_sat/float", kStrict, {kInfinity}, 5, {}},
    {"half_sin/float", kRelaxed, {0x1p-20}, 0x1p-12, RelaxedHalf},
    {"half_sin/float", kRelaxed, {100}, 0, RelaxedHalf},
    {"half_sin/float", kRelaxed, {0x1p-20}, 0x1p-10, {}},
    {"half_sin/float", kStrict, {0x1p-20}, 0x1p-12, {}},
    {"half_divide/float", kRelaxed, {0x1p127, 0x1p127}, 0, RelaxedHalf},
    {"half_sqrt/float", kRelaxed, {4}, 2.01, {}},
    {"minmag/float", kRelaxed, {0x1p-130, 0x1p-140}, 0x1p-130, UnsafeSubnormal},
    {"minmag/float", kFlushing, {0x1p-130, 0x1p-140}, 0x1p-130, {}},
    {"ldexp/float", kRelaxed, {1, -140}, 0x1p-141, UnsafeSubnormal},
    {"ldexp/float", kRelaxed, {1, -140}, 1, {}},
    {"ldexp/float", kRelaxed, {1, -126}, 0, {}},
    {"isequal/float", kRelaxed, {0x1p-140, 1}, 1, UnsafeSubnormal},
    {"lgamma_r/float", kStrict, {-0.5}, -2, GammaSignSize, 1},
    {"lgamma_r/float", kStrict, {-0.5}, 1, {}, 1},
    {"lgamma_r/float", kStrict, {3}, 0, {}, 1},
    {"lgamma_r/float", kStrict, {-3}, 1, {}, 1},
    {"length/float2", kStrict, {kNan}, 0, NanLength},
    {"normalize/float2", kStrict, {kNan}, 0, {}},
    {"divide/int4", kStrict, {6, 3}, 7, {}},
  };
  // clang-format on
  for (const auto& [id, options, values, got, dispute, result] : contested) {
    INFO(id << " under " << options << " giving " << got);
    const CallRule rule(parse_case_id("builtin/" + id + "/default").overload(), full_device(),
                        BuildOptions::parse(options));
    LaneOperands operands{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (Operands& lane : operands)
        lane[i] = rule.overload().operands[i].format->encode(values[i]);
    }
    const Verdict verdict =
        rule.judge(operands, {0, result}, rule.overload().results[result].format->encode(got));
    CHECK(verdict.outcome == (dispute ? Outcome::Disputed : Outcome::Broken));
    CHECK(verdict.dispute == dispute);
  }
}

TEST_CASE("disputed: SPIR-V is given no division whose behaviour it leaves undefined") {
  Capabilities device = full_device();
  device.from_spirv = true;
  const CallRule rule(parse_case_id("builtin/divide/int/default").overload(), device, {});
  CHECK(rule.admits({{{6, 3}}}, 0));
  CHECK_FALSE(rule.admits({{{6, 0}}}, 0));
}

const std::string kDisputedCases =
    "builtin/convert_uint_sat/float/default,builtin/divide/int4/default,"
    "builtin/half_sin/float/fast-relaxed";

// Results that are disputed, and beside them a fault wherever x is 1 if `also` is set.
Json disputed_plants(bool also) {
  const std::string fault = also ? "x == 1 ? 9 : " : "";
  Json faults = replacing("convert_uint_sat(x)", fault + "isnan(x) ? 5 : convert_uint_sat(x)");
  for (const auto& [call, planted] :
       {std::pair{"x / y", "any(y == 0) ? (int4)7 : x / select(y, 1, x == INT_MIN & y == -1)"},
        {"half_sin(x)", "(float)sin((double)x) + 0x1p-12f"}}) {
    faults["replace"].push_back(replacing(call, fault + "(" + planted + ")")["replace"][0]);
  }
  return faults;
}

TEST_CASE(
    "disputed: without a bound, a half_ function is suspect only where the plain one would be") {
  const std::string id = "builtin/half_sin/float/fast-relaxed+no-std";
  const auto status_with = [&](const std::string& error) {
    return run("--case " + id, replacing("half_sin(x)", "(float)sin((double)x) + " + error))
        .status_of(id);
  };
  CHECK(status_with("0x1p-12f") == "measured");
  CHECK(status_with("0x1p-8f") == "suspect");
}

TEST_CASE("disputed: every report names the reading, and the run is green") {
  const Sandbox sandbox;
  const Finished finished = sandbox.shell(
      "clgauge run --samples 2000 --out out --case " + kDisputedCases, disputed_plants(false));
  INFO(finished.out << finished.err);
  CHECK(finished.status == 0);
  CHECK(contains(finished.out, "3 cases: 3 disputed; 0 distinct faults"));
  for (const std::string& id : split(kDisputedCases, ',')) {
    CHECK(finished.status_of(id) == "measured");
    CHECK(finished.at(id)["failed"] == 0);
  }
  CHECK(finished.at("divide/int4/default")["disputes"][0]["name"] == "spoiled-lane");
  for (const std::string& text :
       {finished.out, read(sandbox, "out/junit.xml"), read(sandbox, "out/report.html")}) {
    for (const char* reading :
         {"a saturated conversion of a NaN", "keep 8192 ulp", "leaves the others"})
      CHECK(contains(text, reading));
  }
  CHECK(contains(read(sandbox, "out/junit.xml"), R"(failures="0" errors="0" skipped="3")"));
  CHECK(sandbox
            .shell("/usr/bin/python3 -m jsonschema -i out/results.json " +
                   shell_word(CLGAUGE_SOURCE_DIR "/results/results.schema.json"))
            .status == 0);
  CHECK(contains(sandbox.shell("clgauge repro out builtin/divide/int4/default --out bug").err,
                 "its status is disputed"));
}

TEST_CASE("disputed: a fault in the same case is still found, and is what the case shows") {
  const Finished finished = run("--case " + kDisputedCases, disputed_plants(true));
  INFO(finished.out << finished.err);
  CHECK(finished.status == 1);
  for (const std::string& id : split(kDisputedCases, ',')) {
    CHECK(finished.status_of(id) == "fail");
    CHECK(finished.at(id)["worst"]["input_bits"][0] ==
          (id.contains("int4") ? "0x00000001" : "0x3f800000"));
    CHECK(finished.at(id).contains("disputes"));
  }
}

TEST_CASE("disputed: the device's screen counts as the host does") {
  // The results become subnormal at -126, and the wrong ones lie on both sides of that.
  const std::string sweep =
      "--case builtin/exp2/float/fast-relaxed --range -140:-7 --samples 4294967296";
  const Json faults = replacing("exp2(x)", "x < -125.9f ? -0x1p-126f : exp2(x)");
  const Json on_device = run(sweep, faults).at("exp2/float/fast-relaxed");
  CHECK(on_device["disputes"][0]["count"] > 0x80000);
  CHECK(on_device["failed"] > 10000);
  CHECK(on_device == run(sweep + " --host-only", faults).at("exp2/float/fast-relaxed"));
}

// A device that lacks correct rounding, and accepts the option.
Json accepts_the_option() {
  return {{"drop_option", kCorrectlyRoundedOption},
          {"device",
           {{std::to_string(CL_DEVICE_SINGLE_FP_CONFIG),
             CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST}}}};
}

const std::string kRunWithOption =
    "clgauge run --samples 100 --flags correctly-rounded --width 1,4 --type float,double ";

TEST_CASE("an option that is wrongly accepted is one case, however the run is divided") {
  const Sandbox sandbox;
  const Finished merged =
      sandbox.shell("for i in 1 2 3; do " + kRunWithOption +
                        "--function add,divide,sqrt --shard $i/3 --out s$i; done >log; "
                        "clgauge merge s? --out out",
                    accepts_the_option());
  INFO(merged.out << merged.err);
  CHECK(contains(merged.out, "13 cases: 1 fail, 12 skip"));
  CHECK(merged.status_of("divide/float/correctly-rounded") == "fail");
  CHECK(sandbox.shell(kRunWithOption + "--function sqrt", accepts_the_option()).status == 1);
  CHECK(sandbox
            .shell("clgauge baseline out --out known.txt && " + kRunWithOption +
                       "--function sqrt --baseline known.txt",
                   accepts_the_option())
            .status == 0);
}

TEST_CASE(
    "a baseline that lists the option in every case stays green, but a lost capability is red") {
  const Sandbox sandbox;
  const std::string run_both = kRunWithOption + "--function divide,sqrt ";
  sandbox.shell(run_both + "--out capable; clgauge baseline capable --out ok.txt; " +
                "sed 's/^ok  /fail/' ok.txt > all.txt");
  CHECK(sandbox.shell(run_both + "--baseline all.txt", accepts_the_option()).status == 0);
  CHECK(sandbox.shell(run_both + "--baseline ok.txt --out out", accepts_the_option()).status == 1);
  CHECK(contains(sandbox.shell("clgauge compare capable out").out,
                 "1 new, 0 worse, 0 fixed, 0 still found, 0 no longer checked"));
}

TEST_CASE("a driver does not answer for single-constant in SPIR-V") {
  const std::string ids = "literal/multiply/double/single-constant,kernel/literals/single-constant";
  const Finished finished = run("--toolchain spirv --case " + ids);
  for (const std::string& id : split(ids, ','))
    CHECK(contains(finished.at(id)["reason"], "does not apply to SPIR-V"));
}

TEST_CASE("a timeout fails the run, and is not called a fault") {
  const Finished finished = run_hastily(" --case builtin/fabs/float/default",
                                        {{"launch", {{"if", "fabs"}, {"do", "hang"}}}});
  INFO(finished.out);
  CHECK(finished.status == 1);
  CHECK(contains(finished.out, "1 timeout; 0 distinct faults"));
  CHECK(contains(finished.out, "\n1 case timed out, which breaks no rule"));
}

}  // namespace
}  // namespace clgauge::test
