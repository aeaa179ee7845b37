// What clgauge assumes of loaders, libraries, CI servers and Slurm.
#include "harness/base/text.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

TEST_CASE("a driver that is named and loads is either listed or reported") {
  const Finished finished = Sandbox().shell(
      "export OCL_ICD_FILENAMES=$(cat vendors/pocl.icd); rm vendors/pocl.icd; clgauge devices");
  INFO(finished.out << finished.err);
  // Which of the two depends on whether this system's loader reads the variable.
  CHECK(finished.out.contains("Portable") != finished.err.contains("loader does not offer it"));
}

TEST_CASE("a driver's build changes with a library that it is linked with") {
  const Sandbox sandbox;
  const std::string resume =
      "LD_LIBRARY_PATH=$PWD/lib clgauge run --case builtin/fabs/float/default --out out --resume";
  REQUIRE(
      sandbox
          .shell("mkdir lib; cp $(/sbin/ldconfig -p | grep -om1 '/.*/libhwloc.so.[0-9]*$') lib; " +
                 resume + " && " + resume)
          .status == 0);
  CHECK(
      contains(sandbox.shell("echo >> $(ls lib/*); " + resume).err, "another build of the driver"));
}

TEST_CASE("junit.xml tells like devices apart, and has the attributes that strict readers want") {
  const Sandbox sandbox;
  sandbox.shell(
      "POCL_DEVICES='pthread pthread' clgauge run --case builtin/fabs/float/default --out out",
      replacing("fabs(x)", "x"));
  const Finished parsed = sandbox.shell(
      "/usr/bin/python3 -c \"import xml.etree.ElementTree as t; r = t.parse('out/junit.xml'); "
      "print(len({s.get('name') for s in r.iter('testsuite') if s.get('timestamp')}), "
      "len({c.get('classname') for c in r.iter('testcase') if c.get('time')}), "
      "r.find('.//failure').get('type'))\"");
  CHECK(parsed.out == "2 2 fail\n");
}

TEST_CASE("slurm-array gives shards several cores, and the merge no GPU") {
  const Sandbox sandbox;
  write(sandbox, "sbatch", R"(#!/bin/sh
    [ -z "$GPU_JOBS_ONLY" ] || [ -n "$SBATCH_GRES" ] || exit 1
    echo "[$SBATCH_GRES] $3 $4 $5" >> jobs; echo 7)");
  const auto jobs = [&](const std::string& settings) {
    return sandbox
        .shell("chmod +x sbatch; rm -f jobs; PATH=$PWD:$PATH SBATCH_GRES=gpu:1 " + settings + " " +
               shell_word(CLGAUGE_SOURCE_DIR "/scripts/slurm-array") + " 2 night >log; cat jobs")
        .out;
  };
  CHECK(jobs("") ==
        "[gpu:1] clgauge --cpus-per-task 4\n[] clgauge-merge --dependency afterany:7\n");
  CHECK(contains(jobs("CLGAUGE_CPUS=16"), "--cpus-per-task 16"));
  CHECK(contains(jobs("SBATCH_CPUS_PER_GPU=8"), "clgauge --array"));
  CHECK(contains(jobs("GPU_JOBS_ONLY=1"), "[gpu:1] clgauge-merge"));
}

}  // namespace
}  // namespace clgauge::test
