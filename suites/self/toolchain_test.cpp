// Offline compilers, prebuilt images, and devices that behave like FPGA boards.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "harness/base/text.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

constexpr const char* kOldHelp = "--board <name>\n--fpc\n--fp-relaxed\n-march=emulator";

// PoCL, answering as the DE5-Net board does.
Json board(Json faults = Json::object()) {
  faults["board"] = true;
  faults["platform"] = "Intel(R) FPGA SDK for OpenCL(TM)";
  for (const auto& [query, answer] :
       std::map<int, Json>{{CL_DEVICE_VERSION, "OpenCL 1.0 Intel(R) FPGA SDK"},
                           {CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"},
                           {CL_DEVICE_TYPE, CL_DEVICE_TYPE_ACCELERATOR},
                           {CL_DEVICE_EXTENSIONS, "cl_khr_byte_addressable_store"},
                           {CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST},
                           {CL_DEVICE_DOUBLE_FP_CONFIG, 0},
                           {CL_DEVICE_GLOBAL_MEM_SIZE, 0},
                           {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0}})
    faults["device"][std::to_string(query)] = answer;
  return faults;
}

// Has an `aoc` that records its arguments, and whose image is the source itself.
class ToolchainSandbox : public Sandbox {
 public:
  explicit ToolchainSandbox(const std::string& help = kOldHelp) {
    write(*this, "help", help);
    write(*this, "version", "Version 17.0.2");
    write(*this, "aoc",
          "#!/bin/sh\nhome=$(dirname \"$0\")\ncase $1 in\n-*version) cat \"$home/version\"; "
          "exit;;\n-*help) cat \"$home/help\"; exit;;\nesac\n"
          "printf '[%s]' \"$@\" >>\"$home/calls\"; echo >>\"$home/calls\"\n"
          "if [ -e \"$home/full\" ]; then echo 'Error: does not fit the chip'; exit 1; fi\ncp "
          "kernel.cl kernel.aocx\n");
    shell("chmod +x aoc; touch calls");
  }

  [[nodiscard]] Finished clgauge(const std::string& arguments, const Json& faults = board()) const {
    return shell("rm -rf out; PATH=$PWD:$PATH clgauge " + arguments, faults);
  }
  [[nodiscard]] std::size_t lines_in(const std::string& name) const {
    return std::ranges::count(read(*this, name), '\n');
  }
};

const std::string kForBoard = " --toolchain aoc --board de5net --images images";

TEST_CASE("toolchains: aoc's spellings come from its help text") {
  const auto [help, line] = GENERATE(table<std::string, std::string>({
      {kOldHelp, "[--board][a b;$(c)][--fpc][--fp-relaxed]"},
      {"-board=<name> -fpc -fp-relaxed (--fpc is deprecated)",
       "[-board=a b;$(c)][-fpc][-fp-relaxed]"},
      {"-board=<name> -ffp-contract=<fast|off> -ffp-reassoc -fpc",
       "[-board=a b;$(c)][-ffp-contract=fast][-ffp-reassoc]"},
      {"-board=<name> -ffp-contract=fast -ffp-reassociate",
       "[-board=a b;$(c)][-ffp-contract=fast][-ffp-reassociate]"},
  }));
  const ToolchainSandbox sandbox(help);
  const std::string selection =
      "build --case builtin/add/float/fpc+fp-relaxed --toolchain aoc --images images";
  CHECK(sandbox.clgauge(selection + " --board 'a b;$(c)'").status == 0);
  CHECK(read(sandbox, "calls") == line + "[kernel.cl][-o][kernel.aocx]\n");
  CHECK(sandbox.clgauge(selection).status == 0);
  CHECK(contains(read(sandbox, "calls"), "\n[-march=emulator]"));
}

TEST_CASE("toolchains: an image is reused only if source, options, compiler and board all match") {
  const ToolchainSandbox sandbox;
  const auto compilations = [&](const std::string& arguments) {
    const std::size_t before = sandbox.lines_in("calls");
    CHECK(sandbox.clgauge("build " + arguments).status == 0);
    return sandbox.lines_in("calls") - before;
  };
  const std::string two = "--case builtin/cos/float/default,builtin/sin/float/default";
  CHECK(
      contains(sandbox.clgauge("build --suite fpga --dry-run" + kForBoard).out, "needs 4 images"));
  CHECK(sandbox.lines_in("calls") == 0);
  CHECK(compilations(two + kForBoard) == 1);
  CHECK(compilations(two + kForBoard) == 0);
  CHECK(compilations(two + kForBoard + " --cases-per-image 1") == 2);
  CHECK(compilations("--case builtin/cos/float/mad-enable" + kForBoard) == 1);
  CHECK(compilations(two + " --toolchain aoc --board other --images images") == 1);
  CHECK(compilations(two + kForBoard) == 0);
  write(sandbox, "version", "Version 18.1.0");
  CHECK(compilations(two + kForBoard) == 1);
}

TEST_CASE("toolchains: an OpenCL 1.0 board runs prebuilt images, one by one, doubles too") {
  const ToolchainSandbox sandbox;
  REQUIRE(sandbox.clgauge("build --suite fpga" + kForBoard).status == 0);
  const Finished finished =
      sandbox.shell("clgauge run --suite fpga --samples 500 --images images --out out", board());
  INFO(finished.out << finished.err);
  CHECK(finished.status == 0);
  CHECK(sandbox.lines_in("loads") == 4);
  CHECK(finished.status_of("builtin/exp/float/default") == "pass");
  CHECK(finished.status_of("builtin/exp/double/default") == "measured");
  CHECK(finished.at("kernel/struct-doubles/default")["checked"] == 32);
  CHECK(finished.status_of("builtin/add/float/fpc") == "skip");
  CHECK(contains(finished.at("kernel/horner/fp-relaxed")["reason"], "ignores --fp-relaxed"));
}

TEST_CASE("toolchains: all the shipped probes fit in one image without disturbing each other") {
  const ToolchainSandbox sandbox;
  const Finished finished = sandbox.clgauge(
      "run --kernel '*' --flags default --cases-per-image 99 --out out" + kForBoard);
  INFO(finished.out << finished.err);
  CHECK(finished.status == 0);
  CHECK(sandbox.lines_in("calls") == 1);
}

TEST_CASE(
    "toolchains: results rounded as fpc rounds them are legal with the flag, and fail without") {
  Json faults =
      board(replacing("x + y", "isfinite(x + y) ? convert_float_rtz((double)x + y) : x + y"));
  faults["replace"].push_back(
      Json::array({"= v[7] + v[2];", "= convert_float_rtz((double)v[7] + v[2]);"}));
  faults["replace"].push_back(
      Json::array({"= v[0] + v[1] + v[2];", "= convert_float_rtz((double)v[0] + v[1] + v[2]);"}));
  const Finished finished = ToolchainSandbox().clgauge(
      "run --case 'builtin/add/float/*,kernel/fpga-flags/*' --flags default,fpc --samples 500 "
      "--out out" +
          kForBoard,
      faults);
  INFO(finished.out << finished.err);
  for (const std::string subject : {"builtin/add/float/", "kernel/fpga-flags/"}) {
    CHECK(finished.status_of(subject + "fpc") == "pass");
    CHECK(finished.status_of(subject + "default") == "fail");
  }
  CHECK(contains(finished.out, "under fpc, the compiler keeps extra bits, rounds toward zero"));
}

TEST_CASE("toolchains: a reordered chain is legal with fp-relaxed, and fails without") {
  Json faults = rewriting("v[0] + v[3] + v[4] + v[5]", "(v[0] + v[3]) + (v[4] + v[5])");
  faults["replace"].push_back(
      rewriting("v.x + v.y + v.z + v.w", "(v.x + v.y) + (v.z + v.w)")["replace"][0]);
  const Finished finished = ToolchainSandbox().clgauge(
      "run --kernel reassociation --flags default,fp-relaxed --out out" + kForBoard, board(faults));
  CHECK(finished.status_of("kernel/reassociation/fp-relaxed") == "pass");
  CHECK(finished.status_of("kernel/reassociation/default") == "fail");
}

TEST_CASE("toolchains: what goes wrong is named") {
  const ToolchainSandbox sandbox;
  const std::string cosine = " --case builtin/cos/float/default";
  const auto expect = [](const Finished& finished, int status, const std::string& words) {
    INFO(finished.out << finished.err);
    CHECK(finished.status == status);
    CHECK(contains(finished.err + finished.out, words));
  };
  expect(sandbox.shell("clgauge build" + cosine + kForBoard), 3, "aoc is not installed");
  expect(sandbox.shell("clgauge run --toolchain acc"), 2, "did you mean 'aoc'");
  expect(sandbox.shell("clgauge run --case builtin/add/float/fpc"), 3,
         "the compiler refused the options");
  write(sandbox, "full", "");
  expect(sandbox.clgauge("build" + cosine + kForBoard), 3, "does not fit the chip");
  sandbox.shell("rm full");
  REQUIRE(sandbox.clgauge("build" + cosine + kForBoard).status == 0);
  expect(sandbox.clgauge("run --case builtin/sin/float/default --images images"), 2,
         "no image for builtin/sin/float/default");
  expect(sandbox.clgauge("run --images images --board other" + cosine), 2,
         "for the board 'de5net'");
  expect(sandbox.clgauge("run --images images" + cosine, Json::object()), 3,
         "for a platform named FPGA");
  sandbox.shell("truncate -s 100 images/*.aocx");
  expect(sandbox.clgauge("run --images images" + cosine), 2, "truncated");
}

TEST_CASE("toolchains: a user's own description serves check and repro") {
  const ToolchainSandbox sandbox;
  write(sandbox, "copy.toml",
        "\xEF\xBB\xBF"
        "Commands = [['cp', 'kernel.cl', 'kernel.bin']]\r\nimage = 'kernel.bin'\r\nversion = "
        "[['cp', '--version']]\r\n");
  const Json faults = board(rewriting("cbrt(", "sqrt("));
  CHECK(sandbox
            .clgauge("check --expr 'cbrt(x)' --var 'float x={2,3,5}' --flags default --toolchain "
                     "copy.toml --out kept",
                     faults)
            .status == 1);
  const Finished finished =
      sandbox.clgauge("repro kept check/expr/default --toolchain copy.toml --out bundle", faults);
  INFO(finished.out << finished.err);
  CHECK(finished.status == 0);
  CHECK(contains(read(sandbox, "bundle/REPORT.md"), "It loads program.bin"));
}

TEST_CASE("toolchains: Debian's PoCL does not load SPIR-V, which is no finding") {
  const Finished finished = run("--toolchain spirv --case builtin/cos/float/default");
  INFO(finished.out << finished.err);
  CHECK(finished.status_of("cos/float/default") == "skip");
}

TEST_CASE("toolchains: Intel's emulator runs real images, and refuses the FPGA flags") {
  const char* const emulator = std::getenv("CLGAUGE_EMULATOR");
  if (emulator == nullptr) {
    WARN("SKIPPED: CLGAUGE_EMULATOR does not name a folder that scripts/install-emulator filled");
    return;
  }
  const Finished finished =
      Sandbox().shell("unset OPENCL_LAYERS; . " + shell_word(emulator) +
                      "/activate; "
                      "clgauge build --suite fpga --toolchain intel-emulator --images images && "
                      "clgauge run --suite fpga --samples 500 --images images --out out");
  INFO(finished.out << finished.err);
  CHECK(finished.status_of("builtin/exp/double/default") == "pass");
  CHECK(finished.status_of("kernel/struct-doubles/default") == "pass");
  CHECK(contains(finished.at("builtin/add/float/fpc")["reason"], "refused"));
}

}  // namespace
}  // namespace clgauge::test
