// Drivers crash, hang and refuse; the run names the case and goes on.
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

constexpr const char* kFourCases = "--function ceil,fabs --type float --flags default --jobs 1";

Json fault(const std::string& step, const std::string& subject, const std::string& action) {
  return {{step, {{"if", subject}, {"do", action}}}};
}

void check_only_culprit_has(const Finished& finished, const std::string& status) {
  INFO(finished.out << finished.err);
  CHECK(finished.status == 1);
  CHECK(finished.status_of("ceil/float4/default") == status);
  for (const std::string id : {"ceil/float/default", "fabs/float/default", "fabs/float4/default"}) {
    CHECK(finished.status_of(id) == "pass");
  }
}

TEST_CASE("a crash is narrowed to its case, and keeps what the driver printed") {
  const std::string step = GENERATE("build", "launch");
  const Finished finished = run(kFourCases, fault(step, "probe_ceil_float4", "crash"));
  check_only_culprit_has(finished, "crash");
  CHECK(contains(finished.at("ceil/float4/default")["reason"], step + " (Segmentation fault)"));
  CHECK(contains(finished.at("ceil/float4/default")["log"], "planted last words"));
  CHECK_FALSE(contains(finished.out, "\x1b"));
}

TEST_CASE("a hang is narrowed to its case") {
  check_only_culprit_has(run_hastily(kFourCases, fault("launch", "probe_ceil_float4", "hang")),
                         "timeout");
}

TEST_CASE("a kernel that hangs on some input times out in the launch, not in the compiler") {
  Json faults = replacing("ceil(x)",
                          "({ while (PROBE_WIDTH == 4 && ((volatile __global const float*)xs)[i * "
                          "4] > 99); ceil(x); })");
  faults.update(fault("launch", "probe_ceil_float4", "time the second"));
  const Finished finished = run_hastily(kFourCases, faults);
  check_only_culprit_has(finished, "timeout");
  CHECK(finished.at("ceil/float4/default")["reason"] == "no answer for 20 s during the launch");
}

TEST_CASE("a failed build or launch is narrowed to its case") {
  check_only_culprit_has(run(kFourCases, fault("launch", "probe_ceil_float4", "error")), "error");
  const Finished finished =
      run(kFourCases,
          {{"replace", Json::array({Json::array({"probe_ceil_float4", "no such syntax"})})}});
  check_only_culprit_has(finished, "error");
  CHECK(contains(finished.at("ceil/float4/default")["log"], "error"));
}

TEST_CASE("a crash that no single case repeats is reported, and blamed on none") {
  const Finished finished = run(kFourCases, fault("build", "probe", "crash in company"));
  CHECK(finished.status == 0);
  CHECK(contains(finished.out, "note: the process died during the build"));
}

TEST_CASE("refused options are an error if standard, and a skip if the user's own") {
  const Finished standard =
      run("--case builtin/fabs/float/mad-enable", fault("build", "-cl-mad-enable", "error"));
  CHECK(standard.status_of("fabs/float/mad-enable") == "error");
  const Finished own = run("--case builtin/fabs/float/custom --options -cl-no-such-thing");
  CHECK(own.status_of("fabs/float/custom") == "skip");
  CHECK(own.status == 3);
}

TEST_CASE("a driver that leaves the thread flushing subnormals does not falsify the truth") {
  CHECK(run("--function multiply,sqrt --width 1 --flags default", {{"flush_host", true}}).status ==
        0);
}

TEST_CASE("a driver that does not load is named, and a run on all devices is not green") {
  const Sandbox sandbox;
  write_file(sandbox.path("vendors/gone.icd"), "libgone.so\n");
  write_file(sandbox.path("vendors/other.icd"), "libm.so.6\n");
  const Finished all = sandbox.shell("clgauge run --case builtin/fabs/float/default --out out");
  CHECK(all.status == 3);
  CHECK(contains(all.err, "gone.icd does not load: libgone.so: cannot open shared object file"));
  CHECK(contains(all.err, "libm.so.6 is not an OpenCL driver"));
  CHECK(all.status_of("fabs/float/default") == "pass");
  CHECK(sandbox.shell("clgauge run --case builtin/fabs/float/default --device PORTABLE").status ==
        0);
  CHECK(sandbox.shell("clgauge devices").status == 3);
}

TEST_CASE("a driver is named if it crashes as it loads, or loads only when it is alone") {
  const Sandbox sandbox;
  const std::string compile =
      "g++ -shared -fPIC -x c++ - -o $PWD/libfake.so && echo $PWD/libfake.so > vendors/fake.icd; "
      "clgauge devices";
  const Finished crashing = sandbox.shell("echo 'int dies = *(volatile int*)0;' | " + compile);
  CHECK(contains(crashing.err, "fake.icd does not load: the process died (Segmentation fault)"));
  write_file(sandbox.path("jealous.cpp"), R"(
      #include <dlfcn.h>
      int platforms(unsigned, void*, unsigned* count) { *count = !dlopen("libpocl.so.2", RTLD_NOW | RTLD_NOLOAD); return 0; }
      extern "C" void* clGetExtensionFunctionAddress(const char* name) { return name[2] == 'I' ? (void*)platforms : nullptr; })");
  const Finished jealous = sandbox.shell("<jealous.cpp " + compile);
  CHECK(contains(jealous.err, "libfake.so offers no platform"));
  CHECK(jealous.status == 3);
}

TEST_CASE("a run leaves nothing in a driver's cache for a later one") {
  const Sandbox sandbox;
  const bool has_rusticl = std::filesystem::exists("/etc/OpenCL/vendors/rusticl.icd");
  const Finished finished = sandbox.shell(
      "mkdir cache; cp /etc/OpenCL/vendors/rusticl.icd vendors; "
      "XDG_CACHE_HOME=$PWD/cache POCL_CACHE_DIR=$PWD/cache MESA_SHADER_CACHE_DIR=$PWD/cache "
      "RUSTICL_ENABLE=llvmpipe clgauge run --case builtin/fabs/float/default --out out; "
      "echo left: $(find cache tmp -type f) .");
  CHECK(finished.status_of("fabs/float/default") == "pass");
  REQUIRE(contains(finished.out, "left: ."));
  if (!has_rusticl) {
    WARN("SKIPPED: Mesa's cache is not tested, since rusticl is not installed");
  } else {
    CHECK(finished.results["devices"].size() == 2);
  }
}

// A worker's command line holds the path of its scratch folder.
const std::string kUntilHung =
    "clgauge run --case builtin/fabs/float/default --out out & run=$!; "
    "workers() { grep -ls \"$TMPDIR/clgauge-\" /proc/[0-9]*/cmdline | xargs -r grep -ls ^worker "
    "-z; }; " +
    waiting_for("[ -e hung ]");

TEST_CASE("no worker or scratch folder outlives its parent") {
  const std::string signal = GENERATE("KILL", "TERM");
  const Sandbox sandbox;
  const Finished finished =
      sandbox.shell(std::string(kUntilHung) + "workers | wc -l; kill -" + signal +
                        " $run; wait $run; status=$?; "
                        "for i in $(seq 100); do [ -z \"$(workers)\" ] || sleep 0.1; done; echo "
                        "left: $(workers) $(ls tmp) .; exit $status",
                    fault("launch", "probe", "hang"));
  CHECK(contains(finished.out, "\n1\n"));
  CHECK(contains(finished.out, "left: ."));
  CHECK(finished.status == (signal == "KILL" ? 137 : 3));
}

}  // namespace
}  // namespace clgauge::test
