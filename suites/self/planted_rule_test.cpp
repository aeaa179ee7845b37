// Each rule has a fault that trips it and a legal twin that does not, planted in a real driver.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

struct Twins {
  std::string id;
  std::string call;
  std::string faulty;
  std::string legal;
  std::string rule;  // part of the text that the failure must cite
};

Json with_device(Json faults, const Json& device) {
  faults["device"] = device;
  return faults;
}

void check_twins(const Twins& twins, const Json& device = Json::object()) {
  INFO(twins.id << ": " << twins.faulty << " against " << twins.legal);
  const std::string selection = "--case builtin/" + twins.id;
  const Finished faulty = run(selection, with_device(replacing(twins.call, twins.faulty), device));
  INFO(faulty.out << faulty.err);
  CHECK(faulty.status == 1);
  CHECK(faulty.status_of(twins.id) == "fail");
  CHECK(contains(faulty.at(twins.id).value("rule", ""), twins.rule));
  const Finished legal = run(selection, with_device(replacing(twins.call, twins.legal), device));
  INFO(legal.out << legal.err);
  CHECK(legal.status == 0);
}

// A float from the double function, which is then as good as correctly rounded, moved outward by
// `ulps` where x is near 1.2.
std::string off_by(const std::string& in_double, int ulps) {
  return "as_float(as_int((float)(" + in_double + ")) + (x > 1.1f && x < 1.3f ? " +
         std::to_string(ulps) + " : 0))";
}

Json embedded(cl_device_fp_config config) {
  return {{std::to_string(CL_DEVICE_PROFILE), "EMBEDDED_PROFILE"},
          {std::to_string(CL_DEVICE_SINGLE_FP_CONFIG), config}};
}

constexpr cl_device_fp_config kUsual = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;

TEST_CASE("cosine returning sine fails under the relaxed table, and is suspect without it") {
  const Json fault{
      {"replace",
       Json::array({Json::array({"#define PROBE_CALL cos(x)\n",
                                 "#ifdef __FAST_RELAXED_MATH__\n#define PROBE_CALL "
                                 "sin(x)\n#else\n#define PROBE_CALL cos(x)\n#endif\n"})})}};
  const Finished finished = run("--function cos --type float", fault);
  CHECK(finished.status == 1);
  CHECK(finished.status_of("cos/float/default") == "pass");
  for (const std::string type : {"float", "float4"}) {
    CHECK(finished.status_of("cos/" + type + "/fast-relaxed") == "fail");
    CHECK(finished.status_of("cos/" + type + "/fast-relaxed+no-std") == "suspect");
    CHECK(contains(finished.diagnosis_of("cos/" + type + "/fast-relaxed"), "results match sin(x)"));
    CHECK(contains(finished.diagnosis_of("cos/" + type + "/fast-relaxed+no-std"),
                   "results match sin(x)"));
  }
  CHECK_FALSE(finished.at("cos/float/fast-relaxed+no-std").contains("rule"));
}

TEST_CASE("planted: bounds in ulps") {
  check_twins({"log/float/default", "log(x)", off_by("log((double)x)", 4),
               off_by("log((double)x)", 2), "within 3 ulp"});
  check_twins({"log/float/default", "log(x)", off_by("log((double)x)", 5),
               off_by("log((double)x)", 3), "within 4 ulp"},
              embedded(kUsual));
  check_twins({"half_log/float/default", "half_log(x)", off_by("log((double)x)", 8194),
               off_by("log((double)x)", 8190), "within 8192 ulp"});
  check_twins({"cbrt/double/default", "cbrt(x)", "x == 27 ? 3 + 0x3p-51 : cbrt(x)",
               "x == 27 ? 3 + 0x2p-51 : cbrt(x)", "within 2 ulp"});
}

TEST_CASE("planted: overflow within the bound") {
  check_twins(
      {"hypot/float/default", "hypot(x, y)", "hypot(x, y) > 0x1.ffffp127f ? INFINITY : hypot(x, y)",
       "hypot(x, y) == FLT_MAX && x != 0 && y != 0 ? INFINITY : hypot(x, y)", "within 4 ulp"});
}

TEST_CASE("planted: correct rounding") {
  const std::string by_reciprocal =
      "fabs(y) > 1 && fabs(y) < 9 && fabs(x) < 9 && fabs(x) > 1 ? x * (1 / y) : x / y";
  check_twins({"divide/float/correctly-rounded", "x / y", by_reciprocal, "(float)((double)x / y)",
               "correctly rounded under"});
  CHECK(run("--case builtin/divide/float/default", replacing("x / y", by_reciprocal)).status == 0);
  check_twins({"fma/float/default", "fma(x, y, z)", "(float)((double)x * y) + z", "fma(y, x, z)",
               "correctly rounded"});
  check_twins({"mad/float/default", "mad(x, y, z)",
               "x > 1 && x < 2 ? nextafter(fma(x, y, z), 0) : fma(x, y, z)", "fma(x, y, -0.0f) + z",
               "multiply and add"});
}

TEST_CASE("planted: rounding toward zero") {
  const std::string truncated = "convert_float_rtz((double)x * y)";
  check_twins({"multiply/float/default", "x * y", "x * y", truncated, "toward zero"},
              embedded(CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_ZERO));
  check_twins({"multiply/float/default", "x * y", truncated, "x * y", "correctly rounded"});
}

TEST_CASE("planted: what embedded devices may leave out") {
  const std::string saturating = "clamp(x * y, -FLT_MAX, FLT_MAX)";
  CHECK(run("--case builtin/multiply/float/default",
            with_device(replacing("x * y", saturating), embedded(kUsual)))
            .status == 1);
  CHECK(run("--case builtin/multiply/float/default",
            with_device(replacing("x * y", saturating), embedded(kUsual & ~CL_FP_INF_NAN)))
            .status == 0);
  check_twins({"multiply/float/default", "x * y", "x * y == 0 ? -0.0f : x * y",
               "x * y == 0 ? 0.0f : x * y", "correctly rounded"},
              embedded(kUsual));
}

TEST_CASE("planted: relaxed bounds") {
  check_twins({"sin/float/fast-relaxed", "sin(x)", "sin(x) + 0x1.1p-11f",
               "sin(x) + (fabs(x) > 3.2f ? 0x1p-9f : 0x1.ep-12f)", "within 2^-11"});
  check_twins({"log/float/fast-relaxed", "log(x)",
               "(float)(log((double)x) + (x > 0.9f && x < 1.1f ? 0x1.1p-21 : 0))",
               "(float)(log((double)x) + (x > 0.9f && x < 1.1f ? 0x1.ep-22 : 0))", "within 2^-21"});
  check_twins({"exp/float/fast-relaxed", "exp(x)", off_by("exp((double)x)", 6),
               off_by("exp((double)x)", 4), "floor(|2x|)"});
  check_twins({"atan/float/unsafe-math", "atan(x)", off_by("atan((double)x)", 4098),
               off_by("atan((double)x)", 4094), "within 4096 ulp"});
}

TEST_CASE("planted: derived forms") {
  // For small x both are millions of ulps out, but only one is the formula.
  check_twins({"log1p/float/fast-relaxed", "log1p(x)", "log(x + 1) + 0x1p-19f", "log(x + 1)",
               "derived form"});
  check_twins(
      {"expm1/float/fast-relaxed", "expm1(x)", "exp(x) - 0.99999f", "exp(x) - 1", "derived form"});
}

TEST_CASE("planted: prescribed results and signs of zero") {
  check_twins({"exp2/float/default", "exp2(x)", "x == 0 ? 0x1.000002p0f : exp2(x)",
               "x == 1 ? 0x1.000002p1f : exp2(x)", "prescribed"});
  check_twins({"sqrt/float/default", "sqrt(x)", "x < 0 ? 0 : sqrt(x)", "x < 0 ? -NAN : sqrt(x)",
               "prescribed"});
  check_twins(
      {"ceil/float/default", "ceil(x)", "ceil(x) + 0.0f", "-floor(-x)", "correctly rounded"});
  CHECK(run("--case builtin/ceil/float/no-signed-zeros",
            replacing("ceil(x)", "as_float(ceil(x) == 0 ? 0 : as_int(ceil(x)))"))
            .status == 0);
}

TEST_CASE("planted: flushing") {
  const std::string flushed = "fabs(x * y) < FLT_MIN ? x * y * 0 : x * y";
  check_twins({"multiply/float/denorms-zero", "x * y",
               "fabs(x * y) < 4 * FLT_MIN ? x * y * 0 : x * y", flushed, "correctly rounded"});
  const Json no_subnormals{{std::to_string(CL_DEVICE_SINGLE_FP_CONFIG), kUsual & ~CL_FP_DENORM}};
  CHECK(run("--case builtin/multiply/float/default",
            with_device(replacing("x * y", flushed), no_subnormals))
            .status == 0);
  const Finished unlicensed =
      run("--case builtin/multiply/float/default", replacing("x * y", flushed));
  CHECK(unlicensed.diagnosis_of("multiply/float/default") == "subnormals are flushed to zero");
}

TEST_CASE("planted: several right answers") {
  check_twins({"fmax/float/default", "fmax(x, y)", "x < y ? y : x",
               "x == 0 && y == 0 ? y : fmax(x, y)", "exact"});
  check_twins({"ilogb/float/default", "ilogb(x)", "x == 0 ? FP_ILOGB0 ^ 1 : ilogb(x)",
               "x == 0 ? FP_ILOGB0 : ilogb(x)", "FP_ILOGB0"});
  check_twins({"nan/float/default", "nan(x)", "as_float(0x7f800000 | x)",
               "as_float(0xff800001 | x)", "a NaN"});
  const auto quotient = [](const std::string& change) {
    return "({ const float r = remquo(x, y, &second); second = " + change + "; r; })";
  };
  check_twins({"remquo/float/default", "remquo(x, y, &second)", quotient("second % 8"),
               quotient("second + 128 * clamp(second, -1, 1)"), "exact"});
}

TEST_CASE("planted: an option that the device must refuse") {
  const Json incapable{{std::to_string(CL_DEVICE_SINGLE_FP_CONFIG), kUsual}};
  const std::string id = "sqrt/float/correctly-rounded";
  const Finished accepted =
      run("--case builtin/" + id,
          with_device({{"drop_option", "-cl-fp32-correctly-rounded-divide-sqrt"}}, incapable));
  CHECK(accepted.status_of(id) == "fail");
  CHECK(contains(accepted.at(id)["rule"], "must fail"));
  const Finished refused =
      run("--case builtin/" + id,
          with_device({{"build", {{"if", "correctly-rounded"}, {"do", "error"}}}}, incapable));
  CHECK(refused.status_of(id) == "skip");
  CHECK(refused.status == 3);
}

TEST_CASE("planted: without a bound, low accuracy is measured and nonsense is suspect") {
  const auto status = [](const std::string& id, const std::string& call,
                         const std::string& planted) {
    return run("--case builtin/" + id, replacing(call, planted)).status_of(id);
  };
  CHECK(status("native_exp/float/default", "native_exp(x)", "exp(x) * 1.005f") == "measured");
  CHECK(status("native_exp/float/default", "native_exp(x)", "exp(x) * 1.05f") == "suspect");
  CHECK(status("exp/float/fast-relaxed+no-std", "exp(x)", off_by("exp((double)x)", 1545)) ==
        "measured");
  CHECK(status("exp/float/finite-math", "exp(x)", off_by("exp((double)x)", 100)) == "measured");
  CHECK(status("exp/double/fast-relaxed", "exp(x)", "(double)exp((float)x)") == "measured");
  CHECK(status("native_log/float/default", "native_log(x)", "log(x) + 0x1p-12f") == "measured");
  CHECK(status("lgamma/float/default", "lgamma(x)", "x > 3 && x < 99 ? tgamma(x) : lgamma(x)") ==
        "suspect");
}

TEST_CASE("planted: a kernel is never given what it may assume absent") {
  // Legal, since each fault needs a lane that the program promised not to pass.
  CHECK(run("--case builtin/log/float4/fast-relaxed",
            replacing("log(x)",
                      "any(x <= 0 && as_int4(x) != 0 && fabs(x) >= FLT_MIN) ? (float4)9 : log(x)"))
            .status == 0);
  CHECK(run("--case builtin/half_cos/float4/default",
            replacing("half_cos(x)", "any(fabs(x) > 65536) ? (float4)9 : half_cos(x)"))
            .status == 0);
  CHECK(run("--case builtin/log/float4/default",
            replacing("log(x)", "any(x < 0) ? (float4)NAN : log(x)"))
            .status == 1);
}

}  // namespace
}  // namespace clgauge::test
