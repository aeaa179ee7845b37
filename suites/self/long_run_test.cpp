// Interruptions, resumption and shards: none may change or lose a result.
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

const std::string kRun =
    "clgauge run --function ceil,cos,fabs,sinpi --type float --flags default --samples 999 --jobs "
    "1 ";

Json without_time(Json results) {
  results.erase("started");
  return results;
}

Json uninterrupted() { return without_time(Sandbox().shell(kRun + "--out out").results); }

// Starts a run that hangs at its last function, once the others' results are written.
std::string until_hung() {
  return kRun + "--out out >/dev/null & run=$!; " +
         waiting_for("grep -qs fabs/float4 out/journal.jsonl");
}

Json hanging() { return {{"launch", {{"if", "sinpi"}, {"do", "hang"}}}}; }
// Shows that a finished case is not run again.
Json crashing_on_finished() { return {{"launch", {{"if", "ceil"}, {"do", "crash"}}}}; }

TEST_CASE("a killed run resumes to the same results") {
  const std::string signal = GENERATE("KILL", "TERM");
  const Sandbox sandbox;
  sandbox.shell(until_hung() + "kill -" + signal + " $run; wait", hanging());
  // As if the disk had filled in the middle of a line.
  sandbox.shell(R"([ ! -f out/journal.jsonl ] || printf '{"device":0,"ca' >> out/journal.jsonl)");
  CHECK(sandbox.shell("clgauge report out").status == 3);
  CHECK(sandbox.shell("clgauge baseline out --out known.txt").status == 2);
  CHECK(sandbox.shell(kRun + "--out out").status == 2);
  const Finished resumed = sandbox.shell(kRun + "--out out --resume", crashing_on_finished());
  CHECK(without_time(resumed.results) == uninterrupted());
  CHECK(sandbox.shell(kRun + "--out out --resume", crashing_on_finished()).results ==
        resumed.results);
}

TEST_CASE("a run that cannot write stops with the cause, and resumes to the same results") {
  const Sandbox sandbox;
  // Lowering the parent's limit on file sizes leaves its worker able to compile.
  const Finished full = sandbox.shell(
      "trap '' XFSZ; " + kRun + "--out out & run=$!; " +
          waiting_for("grep -qs ceil/float4 out/journal.jsonl") +
          "prlimit --pid $run --fsize=$(($(stat -c %s out/journal.jsonl) + 99)); touch go; wait "
          "$run",
      {{"launch", {{"if", "cos"}, {"do", "wait for go"}}}});
  CHECK(full.status == 3);
  CHECK(contains(full.err, "File too large"));
  CHECK(without_time(sandbox.shell(kRun + "--out out --resume", crashing_on_finished()).results) ==
        uninterrupted());
}

TEST_CASE("resuming keeps the kernels that --generate added, with or without that option") {
  const Sandbox sandbox;
  const std::string command = "clgauge run --kernel generated-1 --flags default --out out ";
  const auto cases_after = [&](const std::string& more) {
    return sandbox.shell(command + more).results.at("devices").at(0).at("cases");
  };
  const Json first = cases_after("--generate 1");
  REQUIRE(first.size() > 1);
  CHECK(cases_after("--resume") == first);
  for (const Json& change : Json::diff(first, cases_after("--resume --generate 1"))) {
    CHECK(change["op"] == "add");
    CHECK_FALSE(std::ranges::contains(first, change["value"]));
  }
}

TEST_CASE("two runs cannot share a folder") {
  const Finished second = Sandbox().shell(
      until_hung() + kRun + "--out out --resume; status=$?; kill $run; wait; exit $status",
      hanging());
  CHECK(second.status == 2);
  CHECK(contains(second.err, "in use by another run"));
}

TEST_CASE("resuming refuses another driver, seed or selection") {
  const Sandbox sandbox;
  const std::string run =
      "clgauge run --out out --resume --flags default --type float --width 1 --function fabs";
  const Json first = sandbox.shell(run).results;
  const auto refusal = [&](const std::string& script, const Json& faults = Json::object()) {
    const Finished finished = sandbox.shell(script, faults);
    CHECK(finished.status == 2);
    CHECK(finished.results == first);
    return finished.err;
  };
  CHECK(contains(refusal(run + " --seed 1"), "seed=1"));
  CHECK(contains(refusal(run + ",ceil"), "another selection"));
  CHECK(contains(refusal(run + " --shard 1/2"), "another shard"));
  CHECK(contains(refusal(run, {{"device", {{"4141", "99.0"}}}}), "another driver"));
  CHECK(contains(sandbox.shell("sed -i 's/\"driver_build\": \"/&0/' out/results.json; " + run).err,
                 "another build"));
}

TEST_CASE("merged shards are exactly the unsharded run") {
  // Fewer shards than sweeps; then more than there are cases.
  const std::string count = GENERATE("3", "9");
  const Finished merged =
      Sandbox().shell("for i in $(seq " + count + "); do " + kRun + "--shard $i/" + count +
                      " --out s$i; done; clgauge merge $(ls -dr s?) --out out");
  INFO(merged.err);
  CHECK(without_time(merged.results) == uninterrupted());
}

TEST_CASE("a missing, repeated or foreign shard is an error") {
  const Sandbox sandbox;
  const std::string run = "clgauge run --function fabs --type float --flags default --out ";
  sandbox.shell(run + "a --shard 1/2; " + run + "b --shard 2/2 --seed 5; " + run +
                "c --shard 2/3; " + run + "whole");
  for (const auto& [folders, message] :
       std::map<std::string, std::string>{{"a", "shard 2/2 is missing"},
                                          {"a a", "both shard 1"},
                                          {"a b", "seed=5"},
                                          {"a c", "different numbers"},
                                          {"a whole", "not a shard"}}) {
    const Finished finished = sandbox.shell("clgauge merge --out out " + folders);
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, message));
    CHECK(finished.results.is_null());
  }
}

TEST_CASE("a damaged results file gets a quick refusal") {
  const Sandbox sandbox;
  sandbox.shell("clgauge run --case builtin/fabs/float/default --out good");
  const std::string good = read(sandbox, "good/results.json");
  std::string newer = good;
  newer.replace(newer.find("\"format\": 1"), 11, "\"format\": 2");
  for (const std::string& text : {good.substr(0, good.size() / 2), std::string(1000000, '['),
                                  std::string("[]"), std::string(), newer}) {
    write_file(sandbox.path("bad.json"), text);
    const Finished finished = sandbox.shell("clgauge report bad.json");
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, "bad.json is not a readable results file"));
  }
  write_file(sandbox.path("windows.json"), "\xEF\xBB\xBF" + good);
  CHECK(sandbox.shell("sed -i 's/$/\\r/' windows.json; clgauge report windows.json").status == 0);
}

}  // namespace
}  // namespace clgauge::test
