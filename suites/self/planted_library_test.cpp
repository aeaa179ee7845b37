// Faults and their legal twins for the functions that are judged call by call, and for literals.
#include "harness/base/errors.hpp"
#include "harness/cases/calls/call_source.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

struct PlantedCall {
  std::string id;
  std::string call;
  std::string faulty;
  std::string legal;
  std::string evidence;  // part of the failure's rule or diagnosis
};

// All in one run, which also shows that no fault is blamed on a case that shares its kernel.
Finished run_planted(const std::vector<PlantedCall>& plants, std::string PlantedCall::* version) {
  Json faults{{"replace", Json::array()}};
  std::string ids = "builtin/clz/int/default";
  for (const PlantedCall& plant : plants) {
    faults["replace"].push_back(replacing(plant.call, plant.*version)["replace"][0]);
    ids += "," + (plant.id.starts_with("literal/") ? plant.id : "builtin/" + plant.id);
  }
  return run("--case " + ids, faults);
}

void check_twins(const std::vector<PlantedCall>& plants) {
  const Finished faulty = run_planted(plants, &PlantedCall::faulty);
  const Finished legal = run_planted(plants, &PlantedCall::legal);
  CHECK(faulty.status_of("clz/int/default") == "pass");
  for (const PlantedCall& plant : plants) {
    INFO(faulty.at(plant.id) << '\n' << legal.at(plant.id));
    CHECK(faulty.status_of(plant.id) == "fail");
    CHECK(contains(faulty.at(plant.id).value("rule", "") + faulty.diagnosis_of(plant.id),
                   plant.evidence));
    CHECK(legal.status_of(plant.id) == "pass");
  }
}

// clang-format off
TEST_CASE("planted: integer and relational functions") {
  check_twins({
    {"hadd/int/default", "hadd(x, y)", "rhadd(x, y)", "(x & y) + ((x ^ y) >> 1)", "results match rhadd(x, y)"},
    {"mad_sat/long/default", "mad_sat(x, y, z)", "x == 1 && y == 1 ? (long)((ulong)z + 1) : mad_sat(x, y, z)", "x == 0 ? z : mad_sat(x, y, z)", "6.15.3"},
    {"mul24/int/default", "mul24(x, y)", "x == -8388608 ? 0 : mul24(x, y)", "x == 8388608 ? 0 : mul24(x, y)", "6.15.3"},
    {"shift_left/char/default", "x << y", "x << (y & 7)", "x << (y & 31)", "modulo the width"},
    {"popcount/uchar/default", "popcount(x)", "x == 9 ? PROBE_OUT(uchar, PROBE_RESULT_AT)[i] : popcount(x)", "8 - popcount((uchar)~x)", "never written"},
    {"abs/char/default", "abs(x)", "abs(max(x, (char)-127))", "x < 0 ? -x : x", "6.15.3"},
    {"isless/float4/default", "isless(x, y)", "-isless(x, y)", "x < y", "-1 for a vector"},
    {"isequal/float/default", "isequal(x, y)", "x == y || fabs(x) + fabs(y) < 0x1p-140f", "x == y", "subnormal"},
    {"isgreater/float/denorms-zero", "isgreater(x, y)", "!(x <= y)", "x > y && fabs(x) + fabs(y) >= 0x1p-140f", "NaN"},
    {"select/int2/default", "select(x, y, z)", "select(x, y, z != 0)", "select(x, y, z < 0)", "6.15.6"},
    {"bitselect/float/default", "bitselect(x, y, z)", "bitselect(y, x, z)", "isnan(bitselect(x, y, z)) ? NAN : bitselect(x, y, z)", "6.15.6"},
    {"all/short8/default", "all(x)", "all(x.lo)", "all(x.lo) && all(x.hi)", "6.15.6"},
  });
}

TEST_CASE("planted: conversions and constants") {
  check_twins({
    {"convert_int_rte/float/default", "convert_int_rte(x)", "convert_int(round(x))", "fabs(x) > 0x1p31f ? 5 : convert_int(rint(x))", "correctly rounded"},
    {"convert_uint_sat/float/default", "convert_uint_sat(x)", "isinf(x) ? 0x80000000 : convert_uint_sat(x)", "x > 0 ? convert_uint_sat(x) : 0", "argument is infinite"},
    {"convert_float_rtp/long/default", "convert_float_rtp(x)", "convert_float_rtn(x)", "x == LONG_MIN ? -0x1p63f : 0 - convert_float_rtn(-x)", "results match convert_float_rtn(x)"},
    {"convert_uchar/int/default", "convert_uchar(x)", "convert_uchar_sat(x)", "x & 255", "results match convert_uchar_sat(x)"},
    {"convert_float/double/denorms-zero", "convert_float(x)", "fabs(x) < 0x1p-125 ? 0 : (float)x", "fabs(x) < 0x1p-126 && x != 0 ? 0 : (float)x", "correctly rounded"},
    {"vstore_half_rtz/float3/default", "vstore_half3_rtz(x, i, result)", "vstore_half3_rte(x, i, result)", "vstore_half2_rtz(x.xy, 0, result + 3 * i), vstore_half_rtz(x.z, 3 * i + 2, result)", "6.15.7"},
    {"vloada_half/float3/default", "vloada_half3(i, x)", "vload_half3(i, x)", "vload_half4(i, x).xyz", "6.15.7"},
    {"m_pi_f/float/default", "M_PI_F", "3.141593f", "0x1.921fb4p+1f", "within the precision"},
    {"flt_min_exp/float/default", "FLT_MIN_EXP", "-126", "-125", "lists"},
  });
}

TEST_CASE("planted: common and geometric functions") {
  check_twins({
    {"clamp/float/default", "clamp(x, y, z)", "isnan(x) ? x : fmin(fmax(x, y), z)", "y > z ? 7 : fmin(fmax(x, y), z)", "argument is a NaN"},
    {"max.scalar/float2/default", "max(x, y)", "min(x, y)", "isinf(y) ? (float2)0 : fmax(x, y)", "results match fmin(x, y)"},
    {"mix/float/default", "mix(x, y, z)", "mix(x, y, z) + 0.0011f", "x * (1 - z) + y * z + 0.0004f", "within 0.001"},
    {"smoothstep/float/default", "smoothstep(x, y, z)", "smoothstep(x, y, z) + 1.1e-5f", "smoothstep(x, y, z) + 0.9e-5f", "within 1e-05"},
    {"sign/float/default", "sign(x)", "x == 0 ? 0 : sign(x)", "isnan(x) ? -0.0f : sign(x)", "sign of zero"},
    {"step/float/default", "step(x, y)", "y > x", "!(y < x)", "exact"},
    {"degrees/float/default", "degrees(x)", "x * 57.2958f", "(float)(x * (180 / M_PI))", "within 2 ulp"},
    {"dot/float2/default", "dot(x, y)", "dot(x, y) * (1 + 0x1p-20f)", "fma(x.y, y.y, x.x * y.x)", "absolute bound"},
    {"cross/float4/default", "cross(x, y)", "(float4)(cross(x.xyz, y.xyz), 1)", "(float4)(-cross(y.xyz, x.xyz), 0)", "absolute bound"},
    {"length/float2/default", "length(x)", "sqrt(dot(x, x))", "hypot(x.x, x.y)", "no overflow"},
    {"normalize/float/default", "normalize(x)", "isinf(x) ? sign(x) : x / fabs(x)", "isnan(x) ? x : sign(x)", "prescribed"},
    {"fast_length/float2/default", "fast_length(x)", "sqrt(dot(x, x)) * (1 + 0x1p-9f)", "sqrt(dot(x, x)) * (1 + 0x1p-12f)", "6.15.5"},
  });
}

TEST_CASE("planted: rewrites of a literal operand") {
  check_twins({
    {"literal/powr/float/default", "powr(x, y)", "__builtin_constant_p(y) && y == 2 ? x * x : powr(x, y)", "__builtin_constant_p(y) && y == 2 && x >= 0 ? x * x : powr(x, y)", "for literals only"},
    {"literal/add/float/default", "x + y", "__builtin_constant_p(y) && y == 0 ? x : x + y", "__builtin_constant_p(y) && y == 0 && signbit(y) ? x : x + y", "for literals only, only the sign of zero"},
    {"literal/divide/int/default", "x / y", "__builtin_constant_p(y) && y == 2 ? x >> 1 : x / (y == 0 || (y == -1 && x == INT_MIN) ? 1 : y)", "y == 0 || (y == -1 && x == INT_MIN) ? 7 : x / y", "for literals only"},
  });
}
// clang-format on

TEST_CASE("planted: a literal must be rounded to float under single-constant") {
  const std::string id = "literal/multiply/double/single-constant";
  const auto with_literal = [&](const std::string& literal) {
    return run("--case " + id,
               {{"replace", Json::array({Json::array({"y 0.1\n", "y " + literal + "\n"})})}});
  };
  const Finished faulty = with_literal("as_double(0x3fb999999999999aL)");
  CHECK(faulty.at(id)["worst"]["call"] == "x * 0.1");
  CHECK(faulty.status == 1);
  CHECK(with_literal("0.1f").status == 0);
}

TEST_CASE("without a bound, a wrong geometric function or literal call is suspect") {
  Json faults = replacing("length(x)", "dot(x, x)");
  faults["replace"].push_back(replacing(
      "native_divide(x, y)", "__builtin_constant_p(y) && y == 2 ? x * 2 : x / y")["replace"][0]);
  const Finished finished =
      run("--case "
          "builtin/length/float2/fast-relaxed+no-std,builtin/distance/float2/fast-relaxed+no-std,"
          "literal/native_divide/float/default",
          faults);
  CHECK(finished.status_of("length/float2/fast-relaxed+no-std") == "suspect");
  CHECK(finished.status_of("distance/float2/fast-relaxed+no-std") == "measured");
  CHECK(finished.status_of("literal/native_divide/float/default") == "suspect");
}

constexpr const char* kLiteralCase = "literal/fabs/float/default";

Json literal_result(const Json& faults) {
  return run(std::string("--case ") + kLiteralCase, faults).at(kLiteralCase);
}

TEST_CASE("a literal call that erases the calls after it takes the blame alone") {
  const Json result = literal_result(replacing("fabs(x)", "{ if (x == 3) return; fabs(x); }"));
  CHECK(result["failed"] == 1);
  CHECK(result["checked"] > 20);
  CHECK(result["worst"]["call"] == "fabs(0x1.8p+1f)");
  CHECK(result["worst"]["got"] == "unwritten");
}

TEST_CASE("a literal call that only spoils another is named") {
  const Json result =
      literal_result(replacing("fabs(x)", "x == 3 ? PROBE_OUT(float, 0)[i] = 7 : 0, fabs(x)"));
  CHECK(result["failed"] == 1);
  CHECK(contains(result["diagnosis"], "only in one kernel with fabs(0x1.8p+1f)"));
}

TEST_CASE("a crash or a failed build is narrowed to the literal call") {
  const std::string action = GENERATE("crash", "error");
  const Json result = literal_result({{"build", {{"if", "#define x INFINITY"}, {"do", action}}}});
  CHECK(result["status"] == action);
  CHECK(result["worst"]["call"] == "fabs(INFINITY)");
}

TEST_CASE("a compiler that is too slow only for a whole batch of literals is not blamed") {
  const std::string id = "literal/clz/uchar/default";
  const Json slow_with_two_calls{
      {"build", {{"if", "#define PROBE_RESULT_AT 1\n"}, {"do", "hang"}}}};
  CHECK(run_hastily("--case " + id, slow_with_two_calls).status_of(id) == "pass");
}

TEST_CASE("a call that hangs the compiler is found among several cases") {
  const Finished finished = run_hastily(
      "--suite nightly --function fabs,clz --type float,uchar --width 1 --case "
      "'literal/*/default'",
      {{"build", {{"if", "#define x INFINITY"}, {"do", "hang"}}}});
  CHECK(finished.status_of("literal/fabs/float/default") == "timeout");
  CHECK(finished.at("literal/fabs/float/default")["worst"]["call"] == "fabs(INFINITY)");
  CHECK(finished.status_of("literal/clz/uchar/default") == "pass");
}

TEST_CASE("an embedded device without long skips what needs it, and threads change no result") {
  const Json embedded{{"device", {{"4142", "EMBEDDED_PROFILE"}}}};  // CL_DEVICE_PROFILE
  CHECK(run("--case builtin/upsample/int/default", embedded).status_of("upsample/int/default") ==
        "skip");
  const auto with_jobs = [](const std::string& jobs) {
    return run("--case builtin/length/double3/default --samples 20000 --jobs " + jobs)
        .at("length/double3/default");
  };
  CHECK(with_jobs("1") == with_jobs("16"));
}

}  // namespace
}  // namespace clgauge::test
