// The files that a run leaves, read by programs other than ours.
#include <unistd.h>

#include "harness/base/text.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

const std::string kHostile =
    "</script><img src=x onerror=\"document.title='owned'\">]]>&amp;\x01\xEF\xBF\xBF\"RESULTS\"";

// A pass, a fail, a suspect, a crash and a skip, on a device with a hostile name.
Finished varied_run(const Sandbox& sandbox) {
  Json faults = replacing("native_cos(x)", "sin(x)");
  faults["replace"].push_back(replacing("fabs(x)", "x")["replace"][0]);
  faults["launch"] = {{"if", "ceil"}, {"do", "crash"}};
  faults["device"]["4139"] = kHostile;  // CL_DEVICE_NAME
  return sandbox.shell(
      "clgauge run --out out --case "
      "builtin/cbrt/float/default,builtin/fabs/float4/default,builtin/native_cos/float/default,"
      "builtin/ceil/float/default,builtin/nan/float/fast-relaxed",
      faults);
}

TEST_CASE("results.json follows its schema") {
  const Sandbox sandbox;
  varied_run(sandbox);
  const std::string validate = "/usr/bin/python3 -m jsonschema -i out/results.json " +
                               shell_word(CLGAUGE_SOURCE_DIR "/results/results.schema.json");
  const Finished valid = sandbox.shell(validate);
  INFO(valid.err);
  CHECK(valid.status == 0);
  CHECK(sandbox.shell("sed -i 's/\"got\":\"/&?/' out/results.json; " + validate).status == 1);
}

TEST_CASE("junit.xml is well formed whatever a driver says, and report rebuilds both files") {
  const Sandbox sandbox;
  varied_run(sandbox);
  const Finished parsed = sandbox.shell(
      "/usr/bin/python3 -c \"import xml.etree.ElementTree as t; s = "
      "t.parse('out/junit.xml').find('testsuite'); "
      "print(*(s.get(k) for k in ('tests', 'failures', 'errors', 'skipped')), "
      "len(s.findall('testcase/failure')), s.get('name')[:23])\"");
  CHECK(parsed.out == "5 2 1 1 2 </script><img src=x one\n");
  CHECK(sandbox
            .shell("mkdir first; mv out/junit.xml out/report.html first; clgauge report out; "
                   "cmp first/junit.xml out/junit.xml && cmp first/report.html out/report.html")
            .status == 0);
}

TEST_CASE("the page shows the verdict, faults, heat map and a case, with a driver's text as text") {
  const Sandbox sandbox;
  if (sandbox.shell("command -v chromium").status != 0) {
    WARN("SKIPPED: chromium is not installed");
    return;
  }
  varied_run(sandbox);
  const Finished page = sandbox.shell(
      std::string("unset OPENCL_LAYERS; chromium --headless --disable-gpu --disable-quic "
                  "--no-first-run --disable-background-networking "
                  "--disable-component-update --disable-sync --user-data-dir=browser --dump-dom ") +
      (geteuid() == 0 ? "--no-sandbox " : "") +
      "\"file://$PWD/out/report.html#0/builtin/native_cos/float/default\"");
  const std::string shown = page.out.substr(0, page.out.find("<script type="));
  INFO(shown << page.err);
  for (const char* part :
       {"<title>clgauge: Driver faults found, in 3 cases.</title>",
        "fabs: results have the wrong sign", "<th scope=\"row\">cbrt</th>", "<circle",
        "--case builtin/native_cos/float/default", "&lt;/script&gt;&lt;img src=x"}) {
    CHECK(contains(shown, part));
  }
  CHECK_FALSE(contains(shown, "<img"));
}

}  // namespace
}  // namespace clgauge::test
