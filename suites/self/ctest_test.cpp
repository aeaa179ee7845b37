// The driver tests, as ctest finds and runs them.
#include "harness/text.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

// ctest in the sandbox, which discovers its tests as the build folder's does.
Finished ctest(const Sandbox& sandbox, const std::string& arguments,
               const Json& faults = Json::object()) {
  std::string discovery = read_user_file(CLGAUGE_DISCOVERY, 65536);
  const std::size_t end = discovery.find("/driver-results");
  const std::size_t start = discovery.rfind('[', end) + 1;
  write_file(sandbox.path("CTestTestfile.cmake"),
             discovery.replace(start, end - start, sandbox.path(".")));
  return sandbox.shell(shell_word(CLGAUGE_CTEST) + " " + arguments, faults);
}

TEST_CASE("ctest lists the devices that are there when it runs, by vendor and tier") {
  const Sandbox sandbox;
  const std::string nightly = ctest(sandbox, "-N -L pocl -L nightly").out;
  CHECK(contains(nightly, "pocl/nightly/half/math"));
  CHECK_FALSE(contains(nightly, "smoke"));
  CHECK(contains(ctest(sandbox, "--show-only=json-v1").out, "RESOURCE_LOCK"));
  // Another version has no baseline, so the project's own tests leave it alone.
  CHECK(contains(ctest(sandbox, "-N -L gate", {{"device", {{"4141", "99.0"}}}}).out,
                 "Total Tests: 0"));
  write_file(sandbox.path("vendors/pocl.icd"), "libgone.so\n");
  const Finished lost = ctest(sandbox, "-L nightly --output-on-failure");
  CHECK(contains(lost.out, "1 tests failed out of 1"));
  CHECK(contains(lost.out, "libgone.so"));
}

TEST_CASE("a driver test passes, fails on a new fault, and skips a missing feature") {
  Json faults = replacing("x + y", "x - y");
  faults["device"] = {{"4144", ""}, {"4146", 0}, {"4141", "99.0"}};  // no doubles, no baseline
  const Sandbox sandbox;
  const Finished faulty = ctest(sandbox, "-R smoke/.*/operators --output-junit junit.xml", faults);
  INFO(faulty.out);
  CHECK(contains(faulty.out, "pocl/smoke/double/operators (Skipped)"));
  CHECK(contains(faulty.out, "pocl/smoke/float/operators (Failed)"));
  CHECK(contains(read(sandbox, "junit.xml"), "skipped=\"1\""));
  CHECK(contains(ctest(sandbox, "-R smoke/float/operators").out,
                 "100% tests passed, 0 tests failed out of 1"));
}

}  // namespace
}  // namespace clgauge::test
