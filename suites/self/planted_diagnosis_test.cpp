// A planted mistake is counted in full and named.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

std::string diagnosis(const std::string& id, const std::string& call, const std::string& planted) {
  const Finished finished = run("--case builtin/" + id, replacing(call, planted));
  INFO(finished.out << finished.err);
  CHECK(finished.status_of(id) == "fail");
  return finished.diagnosis_of(id);
}

TEST_CASE("diagnosis: another formula") {
  CHECK(diagnosis("log/double/default", "log(x)", "log2(x)") == "results match log2(x)");
  CHECK(diagnosis("round/float/default", "round(x)", "rint(x)") == "results match rint(x)");
  CHECK(contains(diagnosis("atan2/float/default", "atan2(x, y)", "atan2(y, x)"),
                 "atan2(y, x): the arguments are swapped"));
  CHECK(contains(diagnosis("hypot/float/default", "hypot(x, y)", "hypot(x, x)"),
                 "hypot(x, x): an argument is repeated"));
  CHECK(diagnosis("cbrt/float/default", "cbrt(x)", "-cbrt(x)") == "results have the wrong sign");
  CHECK(diagnosis("log/double/default", "log(x)", "(double)log((float)x)") ==
        "results have float precision, not double");
}

TEST_CASE("diagnosis: mere inaccuracy gets no false explanation") {
  CHECK(diagnosis("cbrt/float/default", "cbrt(x)", "cbrt(x) * 1.0001f").empty());
  CHECK(diagnosis("cbrt/double/default", "cbrt(x)", "cbrt(x) * (1 + 0x1p-30)").empty());
}

TEST_CASE("diagnosis: zeros, lanes and ranges") {
  CHECK(diagnosis("cbrt/float/default", "cbrt(x)", "cbrt(x) + 0.0f") ==
        "only the sign of zero is wrong");
  CHECK(diagnosis("fabs/float8/default", "fabs(x)", "fabs(x) * (float8)(1, 1, 1, 1, 1, 3, 1, 1)") ==
        "only lane 5 is wrong");
  CHECK(diagnosis("fabs/float3/default", "fabs(x)", "fabs(x.xzy)") ==
        "results depend on the other lanes");
  CHECK(diagnosis("fabs/float/default", "fabs(x)", "x >= 8 && x <= 16 ? 0.1f : fabs(x)") ==
        "fails only where x is in [8, 16]");
}

TEST_CASE("a result that is never written fails, even where NaN is right") {
  const std::string store = "PROBE_STORE(PROBE_RESULT, results, PROBE_CALL);";
  const Finished finished =
      run("--case builtin/sqrt/float/default,builtin/sqrt/double/default",
          {{"replace", Json::array({Json::array({store, "if (!(x < 0)) " + store})})}});
  for (const std::string id : {"sqrt/float/default", "sqrt/double/default"}) {
    CHECK(finished.diagnosis_of(id) == "results were never written");
    CHECK(finished.at(id)["worst"]["got"] == "unwritten");
    CHECK(finished.at(id)["worst"]["expected"] == "nan");
  }
  CHECK(diagnosis("frexp/float2/default", "frexp(x, &second)",
                  "({ int2 lost; frexp(x, &lost); })") == "results were never written");
  const Finished idle = run("--case builtin/native_cos/float/default",
                            {{"launch", {{"if", "probe"}, {"do", "nothing"}}}});
  CHECK(idle.status_of("native_cos/float/default") == "fail");
}

TEST_CASE("a fault that only a lone work-item shows is found") {
  Json faults = replacing("cos(x)", "get_local_size(0) == 1 ? sin(x) : cos(x)");
  faults["platform"] = "A driver that vectorises across work-items";
  const Finished finished = run("--function cos --type float --width 1", faults);
  CHECK(finished.status_of("cos/float/default") == "fail");
  CHECK(finished.status_of("cos/float/fast-relaxed+no-std") == "suspect");
  CHECK(finished.diagnosis_of("cos/float/default") ==
        "results match sin(x); only in work-groups of one");
}

TEST_CASE("a fault in large groups does not hide another that only a lone work-item shows") {
  Json faults = replacing("cos(x)", "x > 1 ? 7 : get_local_size(0) == 1 && x < -1 ? NAN : cos(x)");
  faults["platform"] = "A driver that vectorises across work-items";
  const Finished finished = run("--case builtin/cos/float/default", faults);
  CHECK(contains(finished.at("cos/float/default")["symptoms"].dump(), "lone nan"));
}

TEST_CASE("a true result that looks like the poison is not taken for unwritten") {
  const Finished finished =
      run("--case builtin/copysign/float/default --range=-0x1.4b4b4ap-52:-0x1.4b4b4ap-52");
  CHECK(finished.status_of("copysign/float/default") == "pass");
  CHECK(finished.at("copysign/float/default")["worst"]["input_bits"][0] == "0xa5a5a5a5");
}

TEST_CASE("one wrong result among millions is found, in the one width that has it") {
  Json faults = replacing("exp(x)",
                          "select(exp(x), exp(x) * 1.000001f, x == 0x1.234566p+0f && "
                          "(PROBE_VECTOR(int))(PROBE_WIDTH) == 8)");
  // As a GPU, equal results are compared on the device rather than read back.
  faults["device"][std::to_string(CL_DEVICE_TYPE)] =
      GENERATE(CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU);
  const Finished finished =
      run("--function exp --type float --width 4,8,16 --flags default --range 1:2 --samples 2^32",
          faults);
  const Json& wrong = finished.at("exp/float8/default");
  CHECK(wrong["checked"] == (1 << 23) + 1);
  CHECK(wrong["failed"] == 1);
  CHECK(wrong["worst"]["inputs"][0] == "0x1.234566p+0");
  CHECK(finished.status_of("exp/float4/default") == "pass");
  CHECK(finished.status_of("exp/float16/default") == "pass");
}

TEST_CASE("a comparison kernel that misses differences is not trusted") {
  Json faults = replacing("fabs(x)",
                          "fabs(x) + select((PROBE_VECTOR(float))0, "
                          "(PROBE_VECTOR(float))(PROBE_WIDTH - 4), x == 1.3f)");
  faults["replace"].push_back({"| difference.z", ""});
  faults["replace"].push_back({"| difference.y", ""});
  faults["device"][std::to_string(CL_DEVICE_TYPE)] = CL_DEVICE_TYPE_GPU;
  const Finished finished =
      run("--function fabs --type float --width 4,8 --flags default --range 1:2 --samples 2^32",
          faults);
  CHECK(finished.at("fabs/float8/default")["failed"] == 1);
}

TEST_CASE("results depend on the seed, and not on the number of threads") {
  const auto results = [](const std::string& options) {
    return run("--function atan2 --type float --flags default --samples 2^22 " + options,
               replacing("atan2(x, y)", "select(atan2(x, y), -atan2(x, y), x > 9)"))
        .results["devices"];
  };
  const Json alone = results("--jobs 1");
  CHECK(alone[0]["cases"][0]["failed"] > 100000);
  CHECK(results("--jobs 5") == alone);
  CHECK(results("--seed 1") != alone);
}

}  // namespace
}  // namespace clgauge::test
