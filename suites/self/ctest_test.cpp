// The driver tests, as ctest finds and runs them.
#include <boost/property_tree/xml_parser.hpp>

#include "harness/base/text.hpp"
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

// ctest's exit status, and each test's `status` in its JUnit file, by the test's name.
using CtestOutcome = std::pair<int, std::map<std::string, std::string>>;

CtestOutcome outcome_of(const Sandbox& sandbox, const std::string& arguments,
                        const Json& faults = Json::object()) {
  CtestOutcome outcome{ctest(sandbox, arguments + " --output-junit junit.xml", faults).status, {}};
  boost::property_tree::ptree junit;
  read_xml(sandbox.path("junit.xml"), junit);
  for (const auto& [element, test] : junit.get_child("testsuite")) {
    if (element == "testcase")
      outcome.second[test.get<std::string>("<xmlattr>.name")] = test.get("<xmlattr>.status", "");
  }
  return outcome;
}

constexpr int kTestsFailed = 8;

TEST_CASE("ctest lists the devices that are there when it runs, by vendor and tier") {
  const Sandbox sandbox;
  const std::string nightly = ctest(sandbox, "-N -L pocl -L nightly").out;
  CHECK(contains(nightly, "pocl/nightly/half/math"));
  CHECK_FALSE(contains(nightly, "smoke"));
  CHECK(contains(ctest(sandbox, "--show-only=json-v1").out, "RESOURCE_LOCK"));
  // Another version has no baseline, so the project's own tests leave it alone.
  const Finished gates =
      ctest(sandbox, "--show-only=json-v1 -L gate", {{"device", {{"4141", "99.0"}}}});
  CHECK(Json::parse(gates.out).at("tests").empty());
  write_file(sandbox.path("vendors/pocl.icd"), "libgone.so\n");
  CHECK(outcome_of(sandbox, "-L nightly") ==
        CtestOutcome{kTestsFailed, {{"drivers/load", "fail"}}});
  CHECK(contains(read(sandbox, "junit.xml"), "libgone.so"));
}

TEST_CASE("a driver test passes, fails on a new fault, and skips a missing feature") {
  Json faults = replacing("x + y", "x - y");
  faults["device"] = {{"4144", ""}, {"4146", 0}, {"4141", "99.0"}};  // no doubles, no baseline
  const Sandbox sandbox;
  CHECK(outcome_of(sandbox, "-R smoke/.*/operators", faults) ==
        CtestOutcome{
            kTestsFailed,
            {{"pocl/smoke/double/operators", "notrun"}, {"pocl/smoke/float/operators", "fail"}}});
  CHECK(contains(read(sandbox, "junit.xml"), "skipped=\"1\""));
  CHECK(outcome_of(sandbox, "-R smoke/float/operators") ==
        CtestOutcome{0, {{"pocl/smoke/float/operators", "run"}}});
}

}  // namespace
}  // namespace clgauge::test
