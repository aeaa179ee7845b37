// Every kind of file that the program reads: damaged, huge, and as Windows saves it.
#include <sys/socket.h>

#include <boost/algorithm/string/replace.hpp>
#include <thread>

#include "harness/base/errors.hpp"
#include "harness/cases/kernel/argument_spec.hpp"
#include "harness/plan/selection.hpp"
#include "harness/qualify/expectations.hpp"
#include "harness/record/results_folder.hpp"
#include "harness/report/report_files.hpp"
#include "harness/system/channel.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

std::string times(std::size_t count, const std::string& piece) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i)
    text += boost::replace_all_copy(piece, "$", std::to_string(i));
  return text;
}

std::string in_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : text) bytes += {letter, '\0'};
  return bytes;
}

// Leaves results in the folder `found`, and the same as a journal in `stopped`.
void record_a_finding(const Sandbox& sandbox) {
  sandbox.shell("clgauge run --case builtin/fabs/float2/default --samples 9 --out found",
                replacing("fabs(x)", "x"));
  RunResults results = read_results(sandbox.path("found"));
  const std::vector<CaseResult> cases = std::exchange(results.devices.at(0).cases, {});
  ResultsFolder stopped(sandbox.path("stopped"));
  stopped.start_journal(results);
  stopped.append(0, cases.at(0));
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

struct FileKind {
  std::string file;
  std::string command;  // which reads it
};

void check_variants(const Sandbox& sandbox, const FileKind& kind) {
  INFO(kind.file);
  const std::string good = read(sandbox, kind.file);
  const auto run_on = [&](const std::string& text) {
    write(sandbox, kind.file, text);
    Finished finished = sandbox.shell("rm -rf made; clgauge " + kind.command);
    CHECK((read(sandbox, kind.file) == text));
    return finished;
  };
  const Finished expected = run_on(good);
  REQUIRE_FALSE(expected.err.contains("clgauge:"));
  for (const std::string& same :
       {"\xEF\xBB\xBF" + boost::replace_all_copy(good, "\n", " \r\n") + "\r\n",
        boost::replace_all_copy(good.substr(0, good.size() - 1), "\n", "\r")}) {
    const Finished finished = run_on(same);
    CHECK(finished.status == expected.status);
    CHECK(finished.out == expected.out);
  }
  CHECK(contains(run_on(in_utf16(good)).err, "save it as UTF-8"));
  for (const std::string& bad :
       {std::string(), good.substr(0, 5), std::string(60000, '['), std::string(60000, 'x'),
        times(1000, "a.") + "a=1", std::string("\xC3\xA9 = 1"),
        R"({"format":1,"kernel":)" + std::string(200000, '[') + std::string(200000, ']') +
            R"(,"a":1})",
        "{" + times(30000, R"("$":0,)") + R"("format":2})"}) {
    const Finished finished = run_on(bad);
    INFO(bad.substr(0, 40) << '\n' << finished.err.substr(0, 2000));
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, kind.file));
    CHECK(finished.err.size() < 500);
  }
  write(sandbox, kind.file, good);
}

TEST_CASE("every kind of file reads the same from Windows, and is refused briefly if damaged") {
  const Sandbox sandbox;
  record_a_finding(sandbox);
  write(sandbox, "suite.toml", "[[matrix]]\nfunctions = ['cos']\n");
  write(sandbox, "copy.toml",
        "commands = [['cp', 'kernel.cl', 'a.bin']]\nimage = 'a.bin'\nversion = [['true']]\n");
  write(sandbox, "k.cl",
        '#' + std::string(500000, ' ') + "\n__kernel void k(__global int* y) { *y = 1; }");
  const std::string build =
      "build --case builtin/cos/float/default --toolchain copy.toml --images ";
  REQUIRE(sandbox
              .shell("clgauge baseline found --out known.txt && clgauge translate k.cl --out "
                     "k.json && clgauge " +
                     build + "images")
              .status == 0);
  for (const FileKind& kind : std::vector<FileKind>{
           {"found/results.json", "report found"},
           {"stopped/journal.jsonl", "report stopped"},
           {"suite.toml", "list --suite suite.toml"},
           {"copy.toml", build + "made"},
           {"known.txt", "run --case builtin/fabs/half/default --baseline known.txt --out made"},
           {"k.json", "translate k.json --out again.json"},
           {"images/images.json", build + "images --dry-run"}})
    check_variants(sandbox, kind);
}

TEST_CASE("a journal that is cut anywhere in a line keeps the lines before it") {
  const Sandbox sandbox;
  record_a_finding(sandbox);
  const std::string whole = read(sandbox, "stopped/journal.jsonl");
  const std::string line = whole.substr(whole.find('\n') + 1);
  const auto cases_with = [&](const std::string& tail) {
    write(sandbox, "stopped/journal.jsonl", whole + tail);
    return read_results(sandbox.path("stopped")).devices.at(0).cases.size();
  };
  const std::string another = boost::replace_all_copy(line, "float2", "float4");
  for (std::size_t length = 0; length + 1 < another.size(); length += 97)
    CHECK(cases_with(another.substr(0, length) + std::string(length % 2 * 512, '\0')) == 1);
  CHECK(cases_with(another.substr(0, another.size() - 1)) == 2);
  CHECK(contains(refusal_of([&] { cases_with(line.substr(0, 50) + '\n' + line); }), "line 3"));
}

TEST_CASE("results with any one value changed are refused, or can be reported") {
  const Sandbox sandbox;
  record_a_finding(sandbox);
  Json good = Json::parse(read(sandbox, "found/results.json"));
  Json& trace = good["devices"][0]["traces"].front();
  trace.erase(trace.begin() + 1, trace.end());
  const Json values = good.flatten();
  for (const auto& [path, old] : values.items()) {
    const Json::json_pointer pointer(path);
    for (const Json& other : Json::parse(R"([null, "", "/", -1, 1e300, 9999999999, []])")) {
      Json changed = good;
      changed[other.is_array() && old.is_string() ? pointer.parent_pointer() : pointer] = other;
      write(sandbox, "changed.json", json_text(changed));
      INFO(path << " = " << other);
      const std::string refusal = refusal_of([&] {
        const RunResults results = read_results(sandbox.path("changed.json"));
        write_reports(sandbox.path(""), results);
        Baseline baseline;
        update_baseline(baseline, results);
      });
      if (path.ends_with("/checked")) CHECK((refusal == "accepted") == (other == 9999999999));
    }
  }
}

TEST_CASE("a small file cannot stand for more than the limits") {
  const std::string thousand = "{" + times(999, "$,") + "x}";
  const auto [lines, limit] = GENERATE_COPY(table<std::string, std::string>({
      {"ok a/" + times(17, "{}"), "16 lists"},
      {"flake */" + thousand + "{" + times(11, "$,") + "}", "10,000 patterns"},
      {"ok a/" + thousand + "{a,b} #" + std::string(600000, 'x'), "1 GiB"},
  }));
  const std::string text = "format 1\nplatform P\n" + lines;
  CHECK(contains(refusal_of([&] { parse_baseline(text, "b"); }), limit));
}

TEST_CASE("a suite cannot stand for more than two million cases") {
  const Sandbox sandbox;
  write(sandbox, "s.toml", times(1000, "[[matrix]]\nkernels = ['generated-1..99999']\n"));
  Selection selection;
  selection.suite = sandbox.path("s.toml");
  CHECK(contains(refusal_of([&] { make_plan(selection); }), "two million"));
}

TEST_CASE("a worker gets a message as large as the largest data file, and then the next") {
  std::array<int, 2> sockets{};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()) == 0);
  Channel receiver(sockets[0]);
  const std::string hexadecimal(std::size_t{128} << 20U, 'f');
  const std::jthread sender([&] { Channel(sockets[1]).send(hexadecimal + "\nnext"); });
  CHECK((receiver.receive() == hexadecimal));
  CHECK((receiver.receive() == "next"));
}

TEST_CASE("a baseline knows a user's kernel whose name has capitals") {
  RunResults results{};
  results.devices.push_back(
      {{}, {{.id = "check/Blur/no-std", .status = Status::Crash, .options = ""}}});
  Baseline baseline;
  for (int update = 0; update < 2; ++update) {
    update_baseline(baseline, results);
    baseline = parse_baseline(baseline_text(baseline), "b");
  }
  CaseResult& crash = results.devices[0].cases[0];
  Expectations(baseline.sections.at(0), results.settings).mark(crash);
  CHECK(crash.standing == Standing::Known);
}

TEST_CASE("writing follows a link that the user named, and never replaces a pipe") {
  const Sandbox sandbox;
  record_a_finding(sandbox);
  sandbox.shell(
      "echo format 1 >real; ln -s real link; mkfifo pipe; clgauge baseline found --out link");
  CHECK(contains(read(sandbox, "real"), "platform"));
  CHECK_THROWS_AS(write(sandbox, "pipe", "text"), UsageError);
}

}  // namespace
}  // namespace clgauge::test
