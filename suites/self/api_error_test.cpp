// Any OpenCL call may fail, and a device may have limits. Neither is ever a pass.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <set>

#include "harness/base/text.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

Json answering(int query, const Json& answer, Json faults = Json::object()) {
  faults["device"][std::to_string(query)] = answer;
  return faults;
}

Json failing(const std::string& call) { return {{"fail", {{"call", call}}}}; }

// Cleaning up comes after the results, and a context is asked only for the way to make a queue.
bool bears_on_no_result(const std::string& call) {
  return call.starts_with("clRelease") || call == "clEnqueueUnmapMemObject" ||
         call == "clGetContextInfo";
}

TEST_CASE("an error from any OpenCL call keeps a case from passing") {
  const std::string id = GENERATE("builtin/fabs/float/default", "builtin/popcount/int/default",
                                  "kernel/horner/default");
  const Sandbox sandbox;
  // As a GPU, which gets every call that a CPU does, and more.
  const auto run_with_failing = [&](const std::string& call) {
    return sandbox.shell("rm -rf out api-*; clgauge run --out out --samples 100 --case " + id,
                         answering(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU, failing(call)));
  };
  REQUIRE(run_with_failing("none").status_of(id) == "pass");
  const std::vector<std::string> made = words_of(read(sandbox, "api-calls"));
  REQUIRE(std::ranges::contains(made, "clEnqueueNDRangeKernel"));
  for (const std::string& call : std::set(made.begin(), made.end())) {
    if (bears_on_no_result(call)) continue;
    const Finished finished = run_with_failing(call);
    INFO(id << " with " << call << '\n' << finished.out << finished.err);
    if (finished.status == 3 && finished.results.is_null()) continue;
    CHECK(finished.status != 0);
    CHECK(contains(finished.out, "CL_OUT_OF_HOST_MEMORY"));
    CHECK_FALSE(contains(json_text(finished.results), R"("status":"pass")"));
  }
}

TEST_CASE("a query that fails never changes what a device is held to") {
  const Sandbox sandbox;
  const std::string list = "clgauge devices --json";
  REQUIRE(sandbox.shell(list, failing("none")).status == 0);
  const auto queries = std::ranges::count(words_of(read(sandbox, "api-calls")), "clGetDeviceInfo");
  REQUIRE(queries > 0);
  const std::string truth = sandbox.shell(list).out;
  Json faults = failing("clGetDeviceInfo");
  for (int nth = 1; nth <= queries; ++nth) {
    faults["fail"]["nth"] = nth;
    const Finished finished = sandbox.shell(list, faults);
    INFO("query " << nth << '\n' << finished.out);
    CHECK((finished.status == 3 || finished.out == truth));
  }
}

TEST_CASE("what a conforming device may lack is a skip") {
  const std::string copy =
      "// @global 1\n// @arg a[1]=1\n// @arg b[1]=2\n// @arg y[1]=out\n"
      "__kernel void k(__constant int* a, __constant int* b, __global int* y) { *y = *a + *b; }";
  const auto [faults, reason] = GENERATE(table<Json, std::string>({
      {answering(CL_DEVICE_ENDIAN_LITTLE, CL_FALSE), "big-endian"},
      {answering(CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE,
                 answering(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE")),
       "no compiler"},
      {answering(CL_DEVICE_MAX_CONSTANT_ARGS, 1), "fewer __constant arguments"},
      {answering(CL_DEVICE_MAX_PARAMETER_SIZE, 8), "fewer bytes of arguments"},
  }));
  const Finished finished = check(copy, "", faults);
  CHECK(finished.status_of("check/k/no-std") == "skip");
  CHECK(contains(finished.at("check/k/no-std")["reason"], reason));
}

TEST_CASE("the smallest buffers that a device may offer change no result") {
  const std::string id = GENERATE("fmax/double4/default", "clamp/long16/default");
  const std::string arguments = "--samples 500000 --case builtin/" + id;
  const Json limited = run(arguments, answering(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1 << 20)).at(id);
  CHECK(limited["status"] == "pass");
  CHECK(limited == run(arguments).at(id));
}

TEST_CASE("a kernel with long need not build on an embedded device") {
  const auto status_with = [](const std::string& type) {
    const Json refusing{{"build", {{"if", "void k("}, {"do", "error"}}}};
    return check("__kernel void k(__global " + type + "* y) { *y = 1; }",
                 "--global 1 --arg 'y[1]=out'",
                 answering(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE", refusing))
        .status_of("check/k/no-std");
  };
  CHECK(status_with("long") == "inconclusive");
  CHECK(status_with("int") == "error");
}

TEST_CASE("results name a driver's quirks, and a newer version gets the check that one saves") {
  const Json wrong_alone = replacing("fabs(x)", "fabs(x) + (get_local_size(0) == 1)");
  const Finished known = run("--case builtin/fabs/float/default", wrong_alone);
  CHECK(known.results["devices"][0]["quirks"] == Json::array({"same-code-for-lone-items"}));
  const Finished newer =
      run("--case builtin/fabs/float/default", answering(CL_DRIVER_VERSION, "8.0", wrong_alone));
  CHECK(!newer.results["devices"][0].contains("quirks"));
  CHECK(newer.at("fabs/float/default")["cause"]["only_solitary"] == true);
}

TEST_CASE("in every kind of case, what only a lone work-item shows is a symptom of its own") {
  const std::string id = GENERATE("builtin/fabs/float/default", "literal/fabs/float/default",
                                  "builtin/max/float/default");
  const std::string call = contains(id, "max") ? "max(x, y)" : "fabs(x)";
  const Json result =
      run("--case " + id, answering(CL_DRIVER_VERSION, "8.0",
                                    replacing(call, "get_local_size(0) == 1 ? NAN : 2 * " + call)))
          .at(id);
  CHECK(contains(json_text(result["symptoms"]), R"(["lone nan")"));
}

}  // namespace
}  // namespace clgauge::test
