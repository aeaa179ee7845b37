// A bundle fails on the faulty driver and passes on the sound one, for every kind of finding.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <numeric>

#include "harness/base/text.hpp"
#include "harness/repro/reducer.hpp"
#include "harness/repro/source_edits.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

struct Bundle {
  Sandbox sandbox;
  std::string report;
  std::string kernel;

  Bundle(const std::string& command, const Json& faults, const std::string& source = "") {
    write(sandbox, "k.cl", source);
    const Finished made = sandbox.shell(
        "clgauge " + command + " --out out; clgauge repro out --out all && mv all/01-*/ bundle",
        faults);
    INFO(made.out << made.err);
    REQUIRE(made.status == 0);
    report = read(sandbox, "bundle/REPORT.md");
    kernel = read(sandbox, "bundle/kernel.cl");
    const Finished faulty = sandbox.shell(
        "tar -xzf all/01-*.tar.gz && cd 01-* && cc -std=c99 -Wall -Werror repro.c -o ../repro "
        "-lOpenCL -lm && ../repro",
        faults);
    INFO(faulty.out << faulty.err);
    CHECK(faulty.status == 1);
    CHECK(sandbox.shell("./repro").status == 0);
  }
};

TEST_CASE("repro: a built-in's fault loses the options, lanes and digits that it does not need") {
  const Bundle bundle("run --case builtin/cos/float8/mad-enable+no-signed-zeros --samples 500",
                      rewriting("cos(x)", "sin(x)"));
  INFO(bundle.report);
  CHECK(contains(bundle.kernel, "const float x = ((__global const float*)xs)[i];"));
  for (const char* words :
       {"cos: results match sin(x)", "Built with no options", "x = 0x1p+0 (1)", "OpenCL C 7.4",
        "10 of 10 tries", "| with -cl-opt-disable | wrong", "| as float16 | wrong"})
    CHECK(contains(bundle.report, words));
  CHECK(!read(bundle.sandbox, "bundle/program.bin").empty());
  CHECK(bundle.sandbox.shell("./repro 'no such device'").status == 125);
}

TEST_CASE("repro: a suspect keeps its flag, and is worded as a likely bug") {
  const Json faults = rewriting(
      "__kernel", "\n#ifdef __FAST_RELAXED_MATH__\n#undef cos\n#define cos sin\n#endif\n__kernel");
  const Bundle bundle("run --case builtin/cos/float/fast-relaxed+no-std --samples 500", faults);
  CHECK(contains(bundle.report, "# likely bug in cos"));
  CHECK(contains(bundle.report, "| without -cl-fast-relaxed-math | no fault"));
  CHECK(!contains(bundle.report, "**Rule:**"));
}

TEST_CASE("repro: a suspect is found again in small results, large angles and single lanes") {
  const auto [id, call, planted] = GENERATE(table<std::string, std::string, std::string>({
      {"native_exp/float/default", "native_exp(x)", "(x < -9 ? -3 * exp(x) : exp(x))"},
      {"cos/float/fast-relaxed", "cos(x)", "(x > 4 ? 0 : cos(x))"},
      {"native_sin/float/default", "native_sin(x)", "(x > 4 ? NAN : sin(x))"},
      {"native_sqrt/float4/default", "native_sqrt(x)", "((float4)(1, 1, 0, 1) * sqrt(x))"},
  }));
  const Bundle bundle("run --samples 500 --case builtin/" + id, rewriting(call, planted));
  CHECK(contains(bundle.report, "# likely bug in"));
}

TEST_CASE("repro: a suspect integer result is found again") {
  const auto [function, call, planted] = GENERATE(table<std::string, std::string, std::string>({
      {"frexp", "frexp(x, &second)", "frexp(4 * x, &second)"},
      {"ilogb", "ilogb(x)", "(ilogb(x) + 2)"},
  }));
  const Bundle bundle("run --samples 500 --case builtin/" + function + "/double/fast-relaxed",
                      rewriting(call, planted));
  CHECK(contains(read(bundle.sandbox, "out/results.json"), R"("status":"suspect")"));
  CHECK(contains(bundle.kernel, call));
}

TEST_CASE("repro: a crash that needs a sweep's whole work-group is found again") {
  const Bundle bundle(
      "run --case builtin/fabs/float/default --samples 500",
      rewriting("fabs(x)", "(get_local_size(0) > 128 ? *(volatile __global float*)16 : fabs(x))"));
  CHECK(contains(bundle.report, "a local size of 256"));
}

TEST_CASE("repro: faults that need a neighbouring lane or many work-items keep them") {
  const Bundle lanes(
      "run --case builtin/fabs/float4/default --samples 500",
      rewriting("fabs(x)", "(fabs(x) + (vec_step(x) > 1 && any(x > 1000 && x < 1e6f) ? 1 : 0))"));
  CHECK(contains(lanes.kernel, "const float2 x"));
  const Bundle group("run --case builtin/fabs/float/default --samples 500",
                     rewriting("fabs(x)", "(fabs(x) + (get_local_size(0) >= 64))"));
  CHECK(contains(group.report, "a global size of 64"));
}

TEST_CASE("repro: a literal's fault keeps the literal") {
  const Json faults = rewriting("__kernel",
                                "\n#undef cbrt\n#define cbrt(v) (__builtin_constant_p(v) && (v) == "
                                "3 ? 9 : _cl_cbrt(v))\n__kernel");
  CHECK(
      contains(Bundle("run --case literal/cbrt/float/default", faults).kernel, "cbrt(0x1.8p+1f)"));
}

TEST_CASE("repro: a kernel shrinks to a few lines") {
  const std::string source =
      "// by someone\n__kernel void k(__global float* out, __global const float* x) {\n  const int "
      "i = get_global_id(0);\n"
      "  float a = exp(x[i]);\n  float b = sin(x[i]);\n  out[2 * i] = a;\n  out[2 * i + 1] = (a + "
      "cbrt(x[i])) * b;\n}\n";
  const Bundle bundle(
      "check k.cl --global 16 --arg 'out[32]=out' --arg 'x[16]=uniform(1,2)' --flags mad-enable",
      rewriting("cbrt(", "sqrt("), source);
  INFO(bundle.kernel);
  CHECK(contains(bundle.kernel, "cbrt("));
  for (const char* words : {"exp(", "sin(", "someone"}) CHECK(!contains(bundle.kernel, words));
  CHECK(contains(bundle.report, "a global size of 1 "));
}

TEST_CASE("repro: a kernel loses the parameters and conditionals that its fault does not need") {
  const std::string source = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
__kernel void k(__global float* spare, __global float* out,
                const float x, const int count) {
  spare[0] = count;
#if SCALED
  out[0] = 2 * x;
#else
  out[0] = cbrt(x);
#endif
}
)";
  const Bundle bundle(
      "check k.cl --global 1 --arg 'spare[1]=out' --arg 'out[1]=out' --arg x=3 --arg count=1 "
      "--flags no-std",
      rewriting("cbrt(", "sqrt("), source);
  CHECK(words_of(bundle.kernel) ==
        words_of("__kernel void k(__global float* out, const float x) { out[0] = cbrt(x); }"));
}

TEST_CASE("repro: no branch is dropped that holds what only the driver needs") {
  const std::vector<std::string> lines{"#ifdef cl_khr_fp64",
                                       "#pragma OPENCL EXTENSION cl_khr_fp64 : enable",
                                       "#else",
                                       "#define double float",
                                       "#endif",
                                       "double x;"};
  CHECK(without_conditional(lines, 0) ==
        std::vector<std::vector<std::string>>{{lines[1], lines[5]}});
}

TEST_CASE("repro: build errors, launch errors and crashes") {
  const auto [step, action, words] = GENERATE(
      table<std::string, std::string, std::string>({{"build", "error", "the build fails"},
                                                    {"launch", "crash", "Segmentation fault"},
                                                    {"launch", "error", "CL_OUT_OF_RESOURCES"}}));
  const Bundle bundle("run --case builtin/cbrt/float/no-std --samples 100",
                      {{step, {{"if", "cbrt"}, {"do", action}}}});
  CHECK(contains(bundle.report, words));
}

TEST_CASE("repro: every kind of case comes again without a recorded input") {
  const std::string id = GENERATE("builtin/maxfloat/float", "builtin/vload_half/float4",
                                  "builtin/dot/float3", "literal/pow/float", "kernel/horner");
  INFO(id);
  const Bundle bundle("run --samples 100 --case " + id + "/default",
                      {{"build", {{"if", "__kernel"}, {"do", "error"}}}});
  CHECK(contains(bundle.report, "the build fails"));
}

TEST_CASE("repro: a hang still shows when the shrunk kernel is merely slow") {
  const auto doing = [](const char* step, const char* action) {
    return Json{{step, {{"if", "maxfloat"}, {"do", action}}}};
  };
  const Sandbox sandbox;
  const Finished made = sandbox.shell(
      "clgauge run --case builtin/maxfloat/float/default --timeout 3 --out out; "
      "clgauge repro out builtin/maxfloat/float/default --timeout 3 --out bundle && "
      "sed 's/seconds_allowed = 3/seconds_allowed = 60/' bundle/repro.c > patient.c && "
      "cc patient.c -o patient -lOpenCL -lm",
      doing("launch", "hang"));
  INFO(made.out << made.err);
  REQUIRE(made.status == 0);
  CHECK(contains(read(sandbox, "bundle/REPORT.md"), "sets no time limit"));
  CHECK(sandbox.shell("./patient", doing("launch", "crawl")).status == 1);
  CHECK(sandbox.shell("./patient", doing("build", "crawl")).status == 0);
}

TEST_CASE("repro: patience with a hang grows with the timeout, and never passes it") {
  const auto [timeout, patience] = GENERATE(table<double, double>({{1, 1}, {20, 4}, {600, 120}}));
  CHECK(patience_with_hangs({.launch = Seconds(timeout)}).count() == patience);
}

TEST_CASE("repro: a driver's text stays text, and the user's names stay at home") {
  Json faults = rewriting("cbrt(x)", "-cbrt(x)");
  faults["device"] = {{std::to_string(CL_DEVICE_NAME), R"(a"); exit(0); /* ??/ ``` \)"},
                      {std::to_string(CL_DRIVER_VERSION), "<img src=x>\n```\n# 1"}};
  const Sandbox sandbox;
  const Finished made = sandbox.shell(
      "mkdir -p wilhelmina/tmp; export HOME=$PWD/wilhelmina USER=wilhelmina TOKEN=hunter2 "
      "POCL_NOTE=$PWD/wilhelmina/x; export TMPDIR=$HOME/tmp; "
      "clgauge run --case builtin/cbrt/float/no-std --samples 100 --out out; clgauge repro out "
      "builtin/cbrt/float/no-std --out $HOME/bundle && "
      "! (zcat $HOME/bundle.tar.gz | grep -q -a -e wilhelmina -e hunter2)",
      faults);
  INFO(made.out << made.err);
  CHECK(made.status == 0);
  const std::string report = read(sandbox, "wilhelmina/bundle/REPORT.md");
  CHECK(contains(report, "driver \\<img src=x\\>"));
  CHECK(contains(report, "````text\ndevice "));
  CHECK(contains(report, "POCL_NOTE="));
}

TEST_CASE("repro: it says plainly what it could not do") {
  const Sandbox sandbox;
  const Json faults = rewriting("cbrt(x)", "-cbrt(x)");
  sandbox.shell(
      "clgauge run --function cbrt,fabs --type float --width 1 --flags default "
      "--samples 100 --out out",
      faults);
  const auto repro = [&](const std::string& arguments, const Json& planted) {
    return sandbox.shell("clgauge repro out " + arguments, planted);
  };
  const Finished fixed = repro("--out fixed", Json::object());
  CHECK((fixed.status == 3 && contains(fixed.out, "did not reproduce")));
  CHECK(contains(repro("builtin/fabs/float/default --out b", faults).err, "is not a finding"));
  CHECK(contains(repro("--out out", faults).err, "already there"));
  const Finished no_compiler = sandbox.shell(
      "mkdir bin; for p in clgauge tar gzip ld; do ln -s $(command -v $p) bin; done; PATH=$PWD/bin "
      "clgauge repro out --out c",
      faults);
  CHECK((no_compiler.status == 3 && contains(no_compiler.out, "there is no C compiler")));

  const Finished invalid =
      sandbox.shell("clgauge check " + probe_file("dct") +
                    " --arg N=65 --out invalid; clgauge repro invalid --out d");
  CHECK((invalid.status == 2 && contains(invalid.err, "the kernel is at fault")));
}

TEST_CASE("repro: a baseline tells the last good version") {
  Json faults = rewriting("cbrt(x)", "-cbrt(x)");
  faults["device"] = {{std::to_string(CL_DRIVER_VERSION), "2.0"}};
  const Sandbox sandbox;
  const std::string run = "clgauge run --case builtin/cbrt/float/no-std --samples 100 --out ";
  sandbox.shell(run + "old && clgauge baseline old --out known.txt",
                {{"device", {{std::to_string(CL_DRIVER_VERSION), "1.9"}}}});
  sandbox.shell(
      run + "out --baseline known.txt; clgauge repro out builtin/cbrt/float/no-std --out bundle",
      faults);
  CHECK(contains(read(sandbox, "bundle/REPORT.md"), "The last version known to be good is 1.9."));
}

TEST_CASE("repro: minimising keeps exactly the items that are needed") {
  for (int count = 2; count < 40; ++count) {
    std::vector<int> items(count);
    std::ranges::iota(items, 0);
    const std::vector<int> needed{count / 3, count - 1 - count / 5};
    minimise(items, [&](const std::vector<int>& rest) {
      return std::ranges::includes(rest, needed) && !(items = rest).empty();
    });
    REQUIRE(items == needed);
  }
}

}  // namespace
}  // namespace clgauge::test
