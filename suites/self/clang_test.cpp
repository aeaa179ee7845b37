// Every Clang from 15 to 22 reads a kernel the same way.
#include <format>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

// The oldest and the newest that are installed, or none unless there are two.
std::vector<int> clangs_to_compare() {
  const Sandbox sandbox;
  std::vector<int> versions;
  for (int version = 15; version <= 22; ++version) {
    if (sandbox.shell(std::format("command -v clang-{}", version)).status == 0)
      versions.push_back(version);
  }
  if (versions.size() > 1) return {versions.front(), versions.back()};
  WARN("SKIPPED: fewer than two Clangs are installed");
  return {};
}

// Requires the same cases of a command under both, but for the Clang that they name. Returns them.
Json same_under_each_clang(const Sandbox& sandbox, const std::string& command) {
  Json first = Json::array();
  for (const int version : clangs_to_compare()) {
    const Finished finished = sandbox.shell(
        std::format("rm -rf out; CLGAUGE_CLANG=clang-{} clgauge {} --out out", version, command));
    INFO("clang-" << version << ": " << command << '\n' << finished.out << finished.err);
    Json cases = finished.results.at("devices").at(0).at("cases");
    for (Json& result : cases) {
      REQUIRE(result.value("clang", "").starts_with(std::format("{}.", version)));
      result.erase("clang");
    }
    if (first.empty()) first = cases;
    CHECK(Json::diff(first, cases) == Json::array());
  }
  return first;
}

TEST_CASE("Clang: the oldest and the newest give the same results for the shipped probes") {
  const Sandbox sandbox;
  std::vector<std::string> files{shell_word(CLGAUGE_SOURCE_DIR "/suites/self/language.cl")};
  for (const std::string& name : parse_kernels("*")) files.push_back(probe_file(name));
  for (const std::string& file : files)
    same_under_each_clang(sandbox, "check " + file + " --flags no-std,fast-relaxed");
}

TEST_CASE("Clang: the oldest and the newest give the same results for generated kernels") {
  for (const Json& result :
       same_under_each_clang(Sandbox(), "run --kernel generated-1..30 --flags default"))
    CHECK(result["status"] == "pass");
}

TEST_CASE("Clang: the oldest and the newest agree where their IR or their errors differ") {
  const auto [body, status] = GENERATE(table<std::string, std::string>({
      {"vstore4(vload4(i, x) * 2.0f + (float4)0.1f, i, out);", "pass"},
      {"static __constant float4 twos[2] = {(float4)2, (float4)3}; out[i] = twos[i & 1].w;",
       "pass"},
      {"__local float t[8]; out[i] = (&t[5] - &t[1]) + ((t + i) - t);", "pass"},
      {"if (i > 3) goto end; out[i] = 1; end: return;", "pass"},
      {"float4 v = x[i]; float* lanes = &v; out[i] = 0 < i < 2 ? lanes[3] : 0;", "pass"},
      {"{\n#pragma clang fp reassociate(on)\nout[i] = (x[i] + 1e3f) - 1e3f; }", "pass"},
      {"struct S { char c; int n; } s = {i, 1}; ((global struct S*)out)[i] = s;", "pass"},
      {"union { char c; int n; } u = {i}; out[i] = u.n;", "invalid"},
      {"struct { char c; int n[4]; } s = {i, {i}}; out[i] = s.n[3];", "pass"},
      {"float a[4] = {1, 2, 3, 4}; __builtin_memset(a + 1, 0, 8); out[i] = a[i & 3];", "pass"},
      {"float t; if (i < 3) t = 1; out[i] = t;", "invalid"},
  }));
  const Sandbox sandbox;
  write(sandbox, "k.cl",
        "kernel void k(global float* out, global const float* x) {\nint i = get_global_id(0);\n" +
            body + "\n}\n");
  INFO(body);
  for (const Json& result : same_under_each_clang(sandbox,
                                                  "check k.cl --global 8 --arg 'out[32]=out' --arg "
                                                  "'x[32]=uniform(1,2)' --flags no-signed-zeros"))
    CHECK(result["status"] == status);
}

TEST_CASE("Clang: the newest one that can be read is used, whatever its name") {
  // Each stand-in fails in a way that shows which was run.
  const auto [installed, words] = GENERATE(table<std::string, std::string>({
      {"clang-16=16 clang-19=19 clang=14", "ran clang-19\n"},
      {"clang-16=16 clang=21", "ran clang\n"},
      {"clang-15=15 clang-23=23 clang=23", "ran clang-15\n"},
      {"clang-14=14 clang=14", "takes a Clang from 15 to 22, and none is installed"},
  }));
  const Sandbox sandbox;
  sandbox.shell("mkdir bin");
  for (const std::string& entry : words_of(installed)) {
    const std::vector<std::string> parts = split(entry, '=');
    write(sandbox, "bin/" + parts[0],
          std::format(
              "#!/bin/sh\n[ $1 = -dumpversion ] && echo {}.0.1 && exit\necho ran {}; exit 1\n",
              parts[1], parts[0]));
  }
  const Finished finished =
      sandbox.shell("chmod +x bin/*; program=$(command -v clgauge); PATH=$PWD/bin $program check " +
                    probe_file("dct"));
  INFO(finished.err);
  CHECK(contains(finished.err, words));
}

TEST_CASE("Clang: a translation that 0.2.0 stored is judged, and names its own Clang") {
  const std::string command =
      "CLGAUGE_CLANG=no-such-clang clgauge check " +
      shell_word(CLGAUGE_SOURCE_DIR "/suites/self/stored/translation-0.2.0.json") +
      " --flags no-std --out out";
  const Finished sound = Sandbox().shell(command);
  CHECK(sound.status_of("check/stored/no-std") == "pass");
  CHECK(sound.at("check/stored/no-std")["clang"] == "15.0.6");
  CHECK(Sandbox().shell(command, rewriting("* 2.0f", "* 3.0f")).status_of("check/stored/no-std") ==
        "fail");
}

}  // namespace
}  // namespace clgauge::test
