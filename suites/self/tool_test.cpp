// Compilers are often scripts, whose own children do the work. None outlives its purpose.
#include "harness/system/tool.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

using namespace std::chrono_literals;

// The lock is free once all who inherited it have ended.
constexpr const char* kStartHelper = "exec 9>\"$LOCK\"; flock 9; sleep 100 & echo started";
constexpr const char* kAwaitHelper = "flock -w 30 lock true";

TEST_CASE("what a tool starts ends with it, and does not keep it waiting") {
  const auto [ending, times_out] = GENERATE(table<std::string, bool>({
      {"; exit 7", false},
      {"; wait", true},
      {"; kill $!; exec >&- 2>&-; sleep 100", true},
  }));
  const Sandbox sandbox;
  const ToolRun ran = run_tool({"sh", "-c", kStartHelper + ending}, sandbox.path(""),
                               times_out ? 2s : 60s, {"LOCK=lock"})
                          .value();
  // On a busy machine, time may run out before it prints.
  CHECK((ran.output == "started\n" || (times_out && ran.output.empty())));
  CHECK(ran.timed_out == times_out);
  CHECK(ran.status == (times_out ? 137 : 7));
  CHECK(sandbox.shell(kAwaitHelper).status == 0);
}

TEST_CASE("no compiler, nor anything that it started, outlives a killed run") {
  // These start their compiler from the parent, from a worker, as Clang and for a reproducer.
  const std::string command = GENERATE(
      "clgauge build --case builtin/fabs/float/default --toolchain ./slow.toml --images images",
      "clgauge run --case builtin/fabs/float/default --toolchain ./slow.toml",
      "env CLGAUGE_CLANG=$PWD/cc clgauge check --expr x --var 'float x=1'",
      "env PATH=$PWD:$PATH clgauge repro found --out bugs");
  const Sandbox sandbox;
  write(sandbox, "cc", std::string("#!/bin/sh\n") + kStartHelper + " >\"$LOCK.held\"; wait\n");
  write(sandbox, "slow.toml",
        "commands = [['" + sandbox.path("cc").string() +
            "']]\nimage = 'kernel.bin'\nversion = [['true']]\n");
  const Json wrong = rewriting("fabs(", "-fabs(");
  if (contains(command, "repro"))
    sandbox.shell("clgauge run --case builtin/fabs/float/default --samples 9 --out found", wrong);
  const Finished finished =
      sandbox.shell("chmod +x cc; export LOCK=$PWD/lock; " + command + " & run=$!; " +
                        waiting_for("[ -e lock.held ]") +
                        "flock -n lock true || echo held; kill -KILL $!; " + kAwaitHelper,
                    wrong);
  INFO(command << '\n' << finished.out << finished.err);
  CHECK(contains(finished.out, "held"));
  CHECK(finished.status == 0);
}

}  // namespace
}  // namespace clgauge::test
