// The program as its users meet it: mistakes, exit statuses and what it prints.
#include <boost/program_options/parsers.hpp>

#include "harness/base/text.hpp"
#include "harness/cli/command_line.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

TEST_CASE("a mistake gets one clear line, before any work") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"", "no command"},
      {"rnu", "choose from devices, list, run"},
      {"run --fucntion cos", "did you mean '--function'?"},
      {"run --function coss", "did you mean 'cos'?"},
      {"run --function cos exp", "lists take commas"},
      {"run --type float4", "4 as the width"},
      {"run --width 5", "choose from 1, 2, 3, 4, 8, 16"},
      {"run --flags fast-relaxed-math", "did you mean 'fast-relaxed'?"},
      {"run --board de5net", "--toolchain"},
      {"run --flags custom", "needs --options"},
      {"run --options -cl-correctly-rounded-divide-sqrt", "-cl-fp32-correctly-rounded-divide-sqrt"},
      {"run --suite nighty", "did you mean 'nightly'?"},
      {"run --suite ./absent.toml", "No such file"},
      {"run --suite /dev/zero", "larger than the limit"},
      {"run --suite ./tmp", "Is a directory"},
      {"run --case builtin/cos", "not a case id"},
      {"run --case builtin/native_cos/double/default", "no double overload"},
      {"run --case 'builtin/zz*'", "no selected case"},
      {"run --samples -1", "whole number"},
      {"run --samples 2^41", "whole number"},
      {"run --range 2:1", "LO <= HI"},
      {"run --range 0:nan", "LO <= HI"},
      {"run --timeout 0", "--timeout"},
      {"run --timeout soon", "--timeout"},
      {"run --out vendors/pocl.icd/below", "cannot write results"},
      {"run --out /proc/self", "cannot write results"},
      {"run --shard 0/2", "from 1 to 2"},
      {"run --shard 2", "not I/N"},
      {"run --resume", "needs --out"},
      {"run --baseline absent.txt", "cannot read absent.txt"},
      {"baseline tmp", "'--out' is required"},
      {"compare tmp", "usage: clgauge compare OLD_DIR NEW_DIR"},
      {"report tmp", "cannot read tmp/results.json"},
      {"worker tmp", "own use"},
  }));
  const Sandbox sandbox;
  const Finished finished = sandbox.shell("clgauge " + arguments);
  INFO(arguments << ": " << finished.err);
  CHECK(finished.status == 2);
  CHECK(contains(finished.err, message));
  CHECK(std::ranges::count(finished.err, '\n') == 1);
  CHECK(finished.out.empty());
  CHECK_FALSE(std::filesystem::exists(sandbox.path("clgauge-results")));
}

TEST_CASE("every command's help has examples, which parse and select something") {
  std::istringstream overview(parse_command_line({"--help"}).help);
  std::size_t commands = 0;
  for (std::string entry; std::getline(overview, entry);) {
    if (!entry.starts_with("  ")) continue;
    ++commands;
    const std::string command = words_of(entry).front();
    const std::string help = parse_command_line({command, "--help"}).help;
    CHECK(parse_command_line({"help", command}).help == help);
    CHECK(contains(help, "Examples:\n  clgauge " + command));
    for (const std::string& example : split(help, '\n')) {
      if (!example.starts_with("clgauge ")) continue;
      INFO(example);
      const std::vector<std::string> words = boost::program_options::split_unix(example);
      const CommandLine line = parse_command_line({words.begin() + 1, words.end()});
      CHECK_FALSE(make_plan(line.selection).cases.empty());
    }
  }
  CHECK(commands >= 12);
}

TEST_CASE("a run that checks nothing is never green") {
  CHECK(run("--device no-such-thing").status == 3);
  CHECK(run("--device 7").status == 3);
  CHECK(Sandbox().shell("rm vendors/*; clgauge run").status == 3);
  const Finished skipped = run("--case builtin/nan/float/fast-relaxed");
  CHECK(skipped.status == 3);
  CHECK(contains(skipped.out, "Nothing was checked"));
  CHECK(run("--case builtin/cos/float/default --range 1.00000001:1.00000002").status == 3);
  CHECK(run("--case builtin/native_cos/float/default").status == 0);
}

TEST_CASE("earlier results are never overwritten") {
  const Sandbox sandbox;
  const Finished first = sandbox.shell("clgauge run --case builtin/fabs/float/default --out out");
  const Finished second = sandbox.shell("clgauge run --case builtin/ceil/float/default --out out");
  CHECK(first.status == 0);
  CHECK(second.status == 2);
  CHECK(second.results == first.results);
  CHECK(sandbox.shell("echo mine > junit.xml; clgauge run --out . --resume").status == 2);
  CHECK(read(sandbox, "junit.xml") == "mine\n");
}

TEST_CASE("a folder of results is not taken for a baseline") {
  const std::string run = "clgauge run --case builtin/fabs/float/default ";
  const Finished finished = Sandbox().shell(run + "--out old; " + run + "--baseline old");
  CHECK(finished.status == 2);
  CHECK(contains(finished.err, "clgauge baseline old --out"));
}

TEST_CASE("devices lists PoCL, as text and as JSON") {
  const Sandbox sandbox;
  CHECK(contains(sandbox.shell("clgauge devices").out, "Portable Computing Language"));
  const Json listed = Json::parse(sandbox.shell("clgauge devices --json").out);
  CHECK(listed["devices"][0]["platform"] == "Portable Computing Language");
}

TEST_CASE("raw options reach the driver as typed, and rules follow from them") {
  const Finished finished =
      run("--function sin --type float --width 1 --options '-cl-std=CL3.0  -D SHIFT=0x1p-13f "
          "-cl-fast-relaxed-math'",
          replacing("sin(x)", "sin(x) + SHIFT"));
  const Json& result = finished.at("sin/float/custom");
  CHECK(result["options"] == "-cl-std=CL3.0  -D SHIFT=0x1p-13f -cl-fast-relaxed-math");
  CHECK(result["status"] == "pass");
  CHECK(result["max_ulp"] > 1000);
}

TEST_CASE("one fault in many cases is one entry, whose rerun command repeats it") {
  const Sandbox sandbox;
  Json faults = replacing("fabs(x)", "-fabs(x)");
  faults["device"]["4139"] = "it's a $(touch owned) device";  // CL_DEVICE_NAME
  const Finished first = sandbox.shell(
      "clgauge run --function fabs --flags default,opt-disable --seed 7 --range=-3:9 --samples 999 "
      "--out out",
      faults);
  CHECK(contains(first.out, "8 cases: 8 fail; 1 distinct fault"));
  CHECK(contains(first.out, "  expected  0x"));
  CHECK(contains(first.out, "  actual    -0x"));
  const std::size_t start = first.out.find("clgauge run --device");
  const std::string command = first.out.substr(start, first.out.find('\n', start) - start);
  const Finished again = sandbox.shell("rm -r out; " + command + " --out out", faults);
  CHECK(again.at("fabs/float/default") == first.at("fabs/float/default"));
  CHECK_FALSE(std::filesystem::exists(sandbox.path("owned")));
}

TEST_CASE("every signature builds and passes at every width") {
  const Finished finished =
      run("--function fma,modf,frexp,remquo,pown,fmin,ilogb,nan,reciprocal --type float --width "
          "2,3,16 --flags default");
  INFO(finished.out);
  CHECK(finished.status == 0);
  CHECK(contains(finished.out, "30 cases: 30 pass"));
}

}  // namespace
}  // namespace clgauge::test
