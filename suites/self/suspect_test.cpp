// Where no bound applies, gross errors are suspect whatever their scale, and shortcuts are not.
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

struct Planted {
  std::string id;
  std::string call;
  std::string planted;
};

// All in one run, so no two may share a call.
void check_statuses(const std::vector<Planted>& plants, const std::string& status) {
  Json faults;
  std::string ids;
  for (const auto& [id, call, planted] : plants) {
    faults["replace"].push_back(replacing(call, planted)["replace"][0]);
    ids += (ids.empty() ? "" : ",") + id;
  }
  const Finished finished =
      run("--case " + ids + " --seed " + std::to_string(Catch::rngSeed()), faults);
  for (const Planted& plant : plants) {
    INFO(plant.planted << '\n' << finished.at(plant.id));
    CHECK(finished.status_of(plant.id) == status);
    CHECK(finished.at(plant.id).contains("symptoms") == (status == "suspect"));
  }
}

Planted wrong_where_small(const std::string& id, const std::string& call) {
  return {id, call, "fabs(" + call + ") < 0x1p-10f ? -3 * " + call + " : " + call};
}

TEST_CASE("without a bound, a gross error in small results is suspect") {
  check_statuses({wrong_where_small("builtin/native_exp/float/default", "native_exp(x)"),
                  wrong_where_small("builtin/native_exp10/float/default", "native_exp10(x)"),
                  wrong_where_small("builtin/native_sin/float4/default", "native_sin(x)"),
                  wrong_where_small("builtin/native_rsqrt/float/default", "native_rsqrt(x)"),
                  wrong_where_small("builtin/native_divide/float/default", "native_divide(x, y)"),
                  wrong_where_small("builtin/expm1/double/fast-relaxed", "expm1(x)"),
                  wrong_where_small("builtin/length/float2/fast-relaxed+no-std", "length(x)"),
                  {"literal/native_powr/float/default", "native_powr(x, y)",
                   "y == 10 && x < 0.5f ? -3 * powr(x, y) : powr(x, y)"}},
                 "suspect");
}

TEST_CASE("without a bound, a gross error in one range or lane is suspect") {
  check_statuses(
      {{"builtin/native_exp/float/default", "native_exp(x)", "x > 4 ? NAN : exp(x)"},
       {"builtin/native_cos/float/default", "native_cos(x)", "x > 4 ? NAN : cos(x)"},
       {"builtin/native_tan/float/default", "native_tan(x)", "x > 4 ? NAN : tan(x)"},
       {"builtin/sin/float/fast-relaxed", "sin(x)", "x > 4 ? 0 : sin(x)"},
       {"builtin/lgamma/float/default", "lgamma(x)", "x > 99 && x < 9999 ? INFINITY : lgamma(x)"},
       {"builtin/erf/float/fast-relaxed+no-std", "erf(x)",
        "fabs(x) < 0.06f ? 1.015f * erf(x) : erf(x)"},
       {"builtin/native_log/float16/default", "native_log(x)",
        "(float16)(log(x).lo, log(x).s89ab, log(x).scde, 0)"},
       {"builtin/mix/float8/finite-math", "mix(x, y, z)",
        "(float8)(0, mix(x, y, z).s123, mix(x, y, z).hi)"}},
      "suspect");
}

TEST_CASE("without a bound, honest shortcuts are measured") {
  const std::string coarse_x = "as_float(as_int(x) & ~0xff)";
  check_statuses(
      {{"builtin/native_sin/float/default", "native_sin(x)", "sin(" + coarse_x + ") + 0x1p-12f"},
       {"builtin/native_cos/float/default", "native_cos(x)",
        "fabs(x) > 1000 ? NAN : cos(x - 6.28319f * rint(x / 6.28319f))"},
       {"builtin/native_tan/float/default", "native_tan(x)",
        "(sin(x) + 0x1p-20f) / (cos(x) - 0x1p-20f)"},
       {"builtin/native_log2/float/default", "native_log2(x)", "log2(x) - 0x1p-11f"},
       {"builtin/native_exp/float/default", "native_exp(x)",
        "exp2(clamp(1.4427f * x, -126.f, 127.f))"},
       {"builtin/native_powr/float/default", "native_powr(x, y)", "exp2(y * (log2(x) + 0x1p-20f))"},
       {"builtin/expm1/double/fast-relaxed", "expm1(x)", "exp(x) - 1"},
       {"builtin/fmod/float/fast-relaxed+no-std", "fmod(x, y)", "x - y * trunc(x / y)"},
       {"builtin/hypot/float/fast-relaxed+no-std", "hypot(x, y)", "sqrt(x * x + y * y)"},
       {"builtin/mad/double/default", "mad(x, y, z)", "(float)x * (float)y + (float)z"}},
      "measured");
}

TEST_CASE("a case that fails one rule still shows what is plainly wrong where it has none") {
  const Finished finished =
      run("--case builtin/lgamma/float/default",
          replacing("lgamma(x)", "x == 1 ? 1 : x > 4 && x < 99 ? NAN : lgamma(x)"));
  CHECK(finished.status_of("lgamma/float/default") == "fail");
  CHECK(contains(finished.at("lgamma/float/default")["symptoms"].dump(),
                 R"("suspect nan","x=4..8")"));
}

TEST_CASE("a sweep, a literal and a call get the same status and cause for the same fault") {
  const std::string kind = GENERATE("builtin", "literal");
  const auto [rest, call, planted, status, cause] =
      GENERATE(table<std::string, std::string, std::string, std::string, std::string>({
          {"atan2/float/default", "atan2(x, y)", "atan2(y, x)", "fail", "swapped-arguments"},
          {"cbrt/float/default", "cbrt(x)", "-cbrt(x)", "fail", "wrong-sign"},
          {"degrees/double/default", "degrees(x)", "(double)(float)degrees(x)", "fail",
           "float-precision"},
          {"mix/float/fast-relaxed+no-std", "mix(x, y, z)", "mix(y, x, z)", "suspect", ""},
          {"native_divide/float/default", "native_divide(x, y)", "y / x", "suspect",
           "swapped-arguments"},
      }));
  const std::string id = kind + "/" + rest;
  const Json result = run("--case " + id, replacing(call, planted)).at(id);
  INFO(id << ": " << result.value("diagnosis", ""));
  CHECK(result["status"] == status);
  if (!cause.empty()) CHECK(result.value("cause", Json::object()).value("kind", "") == cause);
}

}  // namespace
}  // namespace clgauge::test
